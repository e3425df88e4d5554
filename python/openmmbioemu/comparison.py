from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from openmm import OpenMMException, app, unit

import openmmbioemu.native as native

from .analyzer import countFrames, toEnsemble
from .progress import showProgress
from .values import Array, toInteger, toNumber


@dataclass
class Differences:
    """How far two ensembles are apart. A value that cannot be had is NaN."""

    # Over the reference's low free-energy bins that were sampled, after the best offset; and the share of those bins
    freeEnergyMae: unit.Quantity
    freeEnergyRmse: unit.Quantity
    stateCoverage: float
    # The root mean square difference of the RMSF, and the Wasserstein distance of the radius of gyration
    rmsf: unit.Quantity
    radius: unit.Quantity
    # The mean difference in the frequency of contacts, and the share of time in another secondary structure
    contacts: float
    secondaryStructure: float

    @classmethod
    def _wrap(cls, values: Any) -> "Differences":
        energies = (value * unit.kilojoule_per_mole for value in (values.landscape.mae, values.landscape.rmse))
        lengths = (value * unit.nanometer for value in (values.rmsf, values.radius))
        return cls(*energies, values.landscape.coverage, *lengths, values.contacts, values.secondaryStructure)  # type: ignore[call-arg]


class Summary:
    """Weighted averages over one ensemble, for the L residues that all share.

    `rmsf`, `helix` and `strand` are (L), `contacts` (L, L), `radii` (frames), `projection` (frames, 2) and `freeEnergy`
    (50, 50). `differences` are from the reference, and `betweenHalves` between its own first and second half.
    `offMap` is the share of its weight outside the range of the landscape, which the free energies do not see.
    `effectiveFrames` is the number of independent frames that its projection is worth. Below 20, `hasFreeEnergy` is
    False and its free energies are NaN.

    `noiseFloor` has the 95th percentile of each difference if it and the reference sample one distribution (for
    `stateCoverage`, the 5th). `isSignificant` is one test over all measures at the 5% level, with its `pValue`, and
    `significantResidues` are the residues that differ, at the same family-wise rate. With too few effective frames for
    a test, `noiseFloor` and `pValue` are NaN and nothing is significant.
    """

    def __init__(self, wrapped: Any, weights: Array, extent: tuple[float, ...], residues: list[app.Residue]) -> None:
        self.weights = weights
        self.rmsf, self.radii = (unit.Quantity(values, unit.nanometer) for values in (wrapped.rmsf, wrapped.radii))
        self.helix: Array = wrapped.helix
        self.strand: Array = wrapped.strand
        self.contacts: Array = wrapped.contacts
        self.projection: Array = wrapped.projection
        self.offMap = float(weights @ ((self.projection < extent[::2]) | (self.projection > extent[1::2])).any(axis=1))
        self.freeEnergy = unit.Quantity(wrapped.freeEnergy, unit.kilojoule_per_mole)
        self.effectiveFrames: float = wrapped.effectiveFrames
        self.hasFreeEnergy: bool = wrapped.hasFreeEnergy
        self.differences = Differences._wrap(wrapped.differences)
        self.betweenHalves = Differences._wrap(wrapped.betweenHalves)
        self.noiseFloor = Differences._wrap(wrapped.noiseFloor)
        self.pValue: float = wrapped.pValue
        self.isSignificant: bool = wrapped.isSignificant
        self.significantResidues = [residues[index] for index in wrapped.significantResidues]


class EnsembleComparison:
    """How some ensembles differ from a reference, which is usually MD.

    `ensembles` is one, or a dict by name. The landscape's coordinates are fitted on the reference by `method`: "pca",
    or "tica" with a `lag` time or `lagFrames`. `comparison[name]` and `comparison.reference` are Summaries, and
    `noiseFloor` has, for each measure, the widest noise floor of any ensemble.
    """

    def __init__(
        self,
        reference: Any,
        ensembles: Any,
        method: str = "pca",
        lag: Any = None,
        lagFrames: int | None = None,
        temperature: Any = 300,
    ) -> None:
        md = toEnsemble(reference)
        named = ensembles if isinstance(ensembles, Mapping) else {"ensemble": ensembles}
        others = [toEnsemble(source) for source in named.values()]
        if method not in ("pca", "tica") or (lag is not None) + (lagFrames is not None) != (method == "tica"):
            raise OpenMMException('The method is "pca", with no lag, or "tica", with one lag as a time or in frames.')
        if lag is not None:
            counts = {round(count) for count in countFrames(md, lag, "the lag")} or {1}
            if len(counts) > 1 or min(counts) < 1:
                raise OpenMMException("The lag has to be one frame or more, and the same number in every run.")
            lagFrames = counts.pop()
        frames = 0 if lagFrames is None else toInteger(lagFrames, "The lag", 1)
        kelvin = toNumber(temperature, unit.kelvin, "The temperature")
        with showProgress("Comparing", 2 * len(md) + sum(map(len, others))) as show:
            result = native.EnsembleComparison.compute(
                md._native, [other._native for other in others], frames, kelvin, show
            )
        residues = list(md.topology.residues())
        self.method, self.temperature = method, kelvin * unit.kelvin
        self.residues: list[app.Residue] = [residues[index] for index in result.residues]
        self.eigenvalues: tuple[float, float] = result.eigenvalues
        self.extent: tuple[float, float, float, float] = result.extent
        self.reference, *summaries = (
            Summary(own, each.getWeights(), self.extent, residues)
            for own, each in zip(result.summaries, [md, *others], strict=True)
        )
        self.summaries: dict[str, Summary] = dict(zip(named, summaries, strict=True))
        self.noiseFloor = Differences._wrap(result.noiseFloor)

    def __getitem__(self, name: str) -> Summary:
        return self.summaries[name]
