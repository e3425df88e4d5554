import math
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from openmm import OpenMMException, Platform, unit

import openmmbioemu.native as native

from .coverage import Coverage, withUnit
from .ensemble import Ensemble
from .files import getFormat
from .loading import expand
from .metadata import countFramesBefore, listStepIndices
from .progress import showProgress
from .structures import STRUCTURE_FORMATS
from .values import toInteger, toNumber, toPlatform

Region = str | Iterable[int | tuple[int, int]] | None


@dataclass
class Match:
    """How the residues of one reference were paired with an ensemble's. Residues are indices into the topologies."""

    reference: str
    referenceChain: str
    ensembleChain: str
    referenceLength: int
    ensembleLength: int
    referenceResidues: tuple[int, ...]
    ensembleResidues: tuple[int, ...]
    mutations: tuple[str, ...]
    numMeasured: int

    def __str__(self) -> str:
        count = len(self.referenceResidues)
        return (
            f"{self.reference}: {count} of the {self.referenceLength} residues of its chain {self.referenceChain} "
            f"match the {self.ensembleLength} of chain {self.ensembleChain}"
            + (f", and {self.numMeasured} are measured" if self.numMeasured != count else "")
            + (f"; they differ at {', '.join(self.mutations)}" if self.mutations else "")
        )


@dataclass
class FreeEnergy:
    """A value with its 95% interval. If a state was never seen, the value is None and one end is infinite."""

    value: unit.Quantity | None
    lower: unit.Quantity
    upper: unit.Quantity

    @property
    def hasInterval(self) -> bool:
        """False if the data support no bound at all, so that both ends are infinite."""
        return any(math.isfinite(end.value_in_unit(unit.kilojoule_per_mole)) for end in (self.lower, self.upper))

    @classmethod
    def _wrap(cls, energy: Any) -> "FreeEnergy":
        value, lower, upper = (part * unit.kilojoule_per_mole for part in (energy.value, energy.lower, energy.upper))
        return cls(None if math.isnan(energy.value) else value, lower, upper)


class Stability:
    """`folding` is G(folded) - G(unfolded), which is negative for a stable protein."""

    def __init__(self, wrapped: Any) -> None:
        self._native = wrapped
        self.folding = FreeEnergy._wrap(wrapped.folding)
        self.temperature = wrapped.temperature * unit.kelvin
        self.numFolded: int = wrapped.numFolded
        self.numUnfolded: int = wrapped.numUnfolded
        self.effectiveFrames: float = wrapped.effectiveFrames

    def relativeTo(self, wildType: "Stability") -> FreeEnergy:
        """ddG, which is positive if this protein is the less stable."""
        return FreeEnergy._wrap(self._native.folding.minus(wildType._native.folding))


def toEnsemble(source: Any) -> Ensemble:
    if isinstance(source, Ensemble):
        return source
    if hasattr(source, "xyz"):
        return Ensemble.fromMDTraj(source)
    if hasattr(source, "universe"):
        return Ensemble.fromMDAnalysis(source)
    if hasattr(source, "topology") and hasattr(source, "positions"):
        return Ensemble(source.topology, [source.positions])
    return Ensemble.load(source)


def readReferences(references: Any) -> list[tuple[str, Ensemble]]:
    if isinstance(references, Mapping):
        return [(str(name), toEnsemble(source)) for name, source in references.items()]
    named: list[tuple[str, Ensemble]] = []
    for source in references if isinstance(references, list | tuple) else [references]:
        files = expand(source) if isinstance(source, str | os.PathLike) else []
        if not files:
            named.append((f"reference {len(named) + 1}", toEnsemble(source)))
        # Crystal structures seldom have the same residues, so each file stands alone.
        for path, chain in files:
            name = path.name if getFormat(path) in STRUCTURE_FORMATS else f"{path.parent.name}/{path.name}"
            named.append((name + (f":{chain}" if chain else ""), Ensemble.load(path, chain=chain)))
    return named


def formatRegion(region: Region) -> str:
    if region is None or isinstance(region, str):
        return "all" if region is None else region.replace("\u2013", "-")
    return ",".join(f"{part[0]}-{part[1]}" if isinstance(part, tuple | list) else str(part) for part in region)


class EnsembleAnalyzer:
    """Measures each frame of an ensemble against references. Residues are paired by sequence, and atoms by name.

    The metrics are "rmsd", "tm-score", "lddt", "contact-distance", "dssp", "native-contacts" and "soft-contacts".

    Parameters
    ----------
    references
        Paths, Ensembles or MDTraj trajectories: one, a list, or a dict by name. Each frame of each is a reference.
    platform, properties
        As a Generator takes them.
    region
        The residues to measure, by the first reference's numbers: "5-40,52", or [(5, 40), 52].
    fitRegion
        The residues to superpose, or "all", if they are others than those measured.
    atoms
        For RMSD and lDDT: "backbone" (N, CA, C and O), "ca" or "heavy".
    """

    def __init__(
        self,
        references: Any,
        platform: Platform | str | None = None,
        properties: Mapping[str, Any] | None = None,
        *,
        region: Region = None,
        fitRegion: Region = None,
        atoms: str = "backbone",
    ) -> None:
        self._references = readReferences(references)
        ensembles = [ensemble._native for _, ensemble in self._references]
        self._native = native.EnsembleAnalyzer(ensembles, *toPlatform(platform, properties))
        if fitRegion is not None and not formatRegion(fitRegion):
            raise OpenMMException("The region to fit is empty.")
        self._native.setRegion(formatRegion(region), "" if fitRegion is None else formatRegion(fitRegion))
        self._native.setAtoms(atoms)

    @property
    def referenceNames(self) -> list[str]:
        """One for each column of the results."""
        return [
            name + (f"[{i}]" if len(frames) > 1 else "")
            for name, frames in self._references
            for i in range(len(frames))
        ]

    def getPlatform(self) -> Platform:
        return Platform.getPlatform(self._native.getPlatformName())

    def match(self, ensemble: Any) -> list[Match]:
        """What is compared with what, for each file or Ensemble of references."""
        fields = list(Match.__annotations__)[1:]
        matches = self._native.match(toEnsemble(ensemble)._native)
        return [
            Match(name, *(getattr(match, key) for key in fields))
            for (name, _), match in zip(self._references, matches, strict=True)
        ]

    def compute(self, ensemble: Any, metric: str = "rmsd") -> Any:
        """An array of shape (frames, references), which for a length is a Quantity."""
        frames = toEnsemble(ensemble)
        with showProgress("Measuring", len(frames)) as show:
            return withUnit(self._native.compute(frames._native, metric, show), metric)

    def computeCoverage(
        self, ensemble: Any, metric: str = "rmsd", discard: Any = None, discardFrames: int | None = None
    ) -> Coverage:
        """For MD, `discard` leaves out a time at the start of each run, or `discardFrames` a number of frames."""
        frames = toEnsemble(ensemble)
        counts = countDiscarded(frames, discard, discardFrames)
        with showProgress("Measuring", len(frames)) as show:
            result = self._native.computeCoverage(frames._native, metric, counts, show)
        timeSteps = frames._native.getTimeSteps()
        return Coverage(
            result, metric, self.referenceNames, self.match(frames), timeSteps, listStepIndices(frames._native)
        )

    def computeStability(self, ensemble: Any, temperature: Any = 295) -> Stability:
        """The folding free energy, from each frame's soft native contacts with the one reference."""
        if self._native.getNumReferences() != 1:
            raise OpenMMException(f"Stability needs one folded reference, not {self._native.getNumReferences()}.")
        frames = toEnsemble(ensemble)
        contacts = self.compute(frames, "soft-contacts")[:, 0]
        return Stability(
            native.Stability.compute(contacts, frames._native, toNumber(temperature, unit.kelvin, "The temperature"))
        )


def countFrames(ensemble: Ensemble, time: Any, what: str) -> list[float]:
    """A time as a number of frames of each run."""
    steps = np.array(ensemble._native.getTimeSteps())
    if np.isnan(steps).any():
        raise OpenMMException(f"The time between frames is unknown, so give it (timestep), or give {what} in frames.")
    return (toNumber(time, unit.picosecond, what.capitalize()) / steps).tolist()


def countDiscarded(ensemble: Ensemble, time: Any, frames: int | None) -> list[int]:
    if time is None and frames is None:
        return []
    if not ensemble.getRunStarts():
        raise OpenMMException("These frames are samples, not MD, so they have no start to discard.")
    if frames is None:
        # Times are stored in float32, so a whole number of frames can seem a little more.
        counts = [
            min(len(ensemble), math.ceil(count * (1 - 1e-5)))
            for count in countFrames(ensemble, time, "the time to discard")
        ]
    else:
        counts = [toInteger(frames, "The number of frames")] * len(ensemble.getRunStarts())
    if min(counts) < 0 or (time is not None and frames is not None):
        raise OpenMMException("Give one time or one number of frames to discard, which is not negative.")
    return counts if frames is not None else countFramesBefore(ensemble._native, counts)
