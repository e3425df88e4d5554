import hashlib
import json
import math
import operator
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from openmm import OpenMMException, app, unit

import openmmbioemu.native as native

from . import mdanalysis, samplefolder
from .commonatoms import findCommonAtoms
from .disulfides import Disulfides, addBonds, resolve
from .files import PathLike, toPath
from .loading import Sources, openEnsemble
from .metadata import computeTimes, getMetadata, setMetadata, setRunFromTimes
from .periodic import Joiner
from .progress import showProgress
from .saving import isDirectoryPath, saveFile
from .structures import fromMDTraj
from .topology import (
    fromNative,
    getSequence,
    hasOnlySampledAtoms,
    isNumberedFromZero,
    numberResiduesFromOne,
    toNative,
)
from .values import Array, toInteger, toNanometers, toNumber

BLOCK_ATOMS = 2_000_000
UPDATE_LOCK = threading.RLock()


class Clusters(NamedTuple):
    """Groups of frames, the heaviest first."""

    centers: Array
    """The frame that stands for each group."""
    weights: Array
    labels: Array
    """Each frame's group."""
    distances: Array
    """Each frame's distance from its group's centre: in nm, or in the features' unit."""


class Ensemble:
    """Conformations of one molecule, with their weights and their origin.

    `positions` has the shape (frames, atoms, 3). Slicing an Ensemble, or indexing it with a list or a mask, gives
    another that shares its frames and keeps their weights, ancestors and runs of MD. If frames of MD are taken out of
    time order, each run becomes one ancestor. Several threads may use one Ensemble.
    """

    # Set only in a selection.
    _frameIndices: Array | None = None

    def __init__(self, topology: app.Topology, positions: Any, weights: ArrayLike | None = None) -> None:
        self._native = native.Ensemble(toNative(topology), toNanometers(positions))
        self._topology: app.Topology | None = topology
        if weights is not None:
            self.setWeights(weights)

    @classmethod
    def _wrap(cls, wrapped: Any, topology: app.Topology | None = None) -> Self:
        ensemble = cls.__new__(cls)
        ensemble._native, ensemble._topology = wrapped, topology
        return ensemble

    @contextmanager
    def _updateNative(self) -> Iterator[Any]:
        """Copy on write: another thread may be reading the native Ensemble without the GIL."""
        with UPDATE_LOCK:
            updated = self._native.copyWithMetadata(self._native)
            yield updated
            self._native = updated

    @classmethod
    def load(
        cls,
        path: Sources,
        topology: Any = None,
        *,
        chain: str | None = None,
        ordered: bool | None = None,
        timestep: Any = None,
        commonAtoms: bool = False,
    ) -> Self:
        """Open the protein in structures, trajectories, or sample or seed directories. Trajectories are read lazily.

        Parameters
        ----------
        path
            A file, a folder or a glob, or a list of them, which are joined as concatenateEnsembles() does. Each
            trajectory is one run.
        topology
            For trajectories: a file or a Topology. By default the file of the same name beside them, or the only one.
        chain
            Take only this chain, as a path such as "protein.pdb:B" does too.
        ordered
            Whether the frames follow each other in time. By default trajectories do, and models and samples do not.
        timestep
            The time between frames, if the files lack it or have it wrong.
        commonAtoms
            Keep only the atoms that all files have, even if that drops backbone atoms or many side chains.
        """
        ensemble = cls._wrap(*openEnsemble(path, topology, chain, ordered, commonAtoms))
        if timestep is not None:
            if not ensemble.getRunStarts() and ordered is None:
                raise OpenMMException("timestep was given, but the frames load as samples. For MD pass ordered=True.")
            ensemble.setRuns(ensemble.getRunStarts(), timestep)
        return ensemble

    @classmethod
    def fromMDTraj(cls, trajectory: Any) -> Self:
        """Take every atom, with the protein made whole. It is one run, unless it has only the atoms of a sample."""
        hasTimes = not np.array_equal(trajectory.time, np.arange(len(trajectory)))  # MDTraj's stand-in for none
        times = trajectory.time if hasTimes else np.zeros(len(trajectory))
        return cls._fromArrays(fromMDTraj(trajectory.topology), trajectory.xyz, trajectory.unitcell_vectors, times)

    @classmethod
    def fromMDAnalysis(cls, atoms: Any) -> Self:
        """Take a Universe or an AtomGroup, as fromMDTraj() takes a trajectory."""
        topology, positions, boxes, timeStep = mdanalysis.read(atoms)
        return cls._fromArrays(topology, positions, boxes, timeStep * np.arange(len(positions)))

    @classmethod
    def _fromArrays(cls, topology: app.Topology, positions: Array, boxes: Array | None, times: Array) -> Self:
        areSamples = hasOnlySampledAtoms(topology)
        if areSamples and isNumberedFromZero(topology):
            numberResiduesFromOne(topology)
        isRun = len(positions) > 1 and not areSamples
        ensemble = cls(topology, Joiner(topology, "the trajectory", not isRun).join(positions, boxes))
        if isRun:
            setRunFromTimes(ensemble._native, times)
        return ensemble

    def toMDAnalysis(self) -> Any:
        return mdanalysis.createUniverse(self.topology, self._native.getPositions())

    def toMDTraj(self) -> Any:
        import mdtraj

        topology = mdtraj.Topology.from_openmm(self.topology)
        return mdtraj.Trajectory(self._native.getPositions(), topology, computeTimes(self._native))

    @property
    def topology(self) -> app.Topology:
        if self._topology is None:
            self._topology = fromNative(self._native.getTopology())
        return self._topology

    def __len__(self) -> int:
        return self._native.getNumFrames()

    def __getitem__(self, frames: int | slice | Sequence[int] | Array) -> Self:
        if isinstance(frames, slice):
            chosen = list(range(len(self))[frames])
        elif np.ndim(frames) == 0:
            chosen = [range(len(self))[operator.index(frames)]]  # type: ignore[arg-type]
        else:
            chosen = np.arange(len(self))[frames,].tolist()
        selection = self._wrap(self._native.select(chosen), self._topology)
        selection._frameIndices = np.array(chosen, int) if self._frameIndices is None else self._frameIndices[chosen]
        return selection

    def getPositions(self, frame: int | None = None) -> unit.Quantity:
        """Every frame as an array of shape (frames, atoms, 3), or one as (atoms, 3)."""
        values = self._native.getPositions() if frame is None else self[frame]._native.getPositions()[0]
        return unit.Quantity(values, unit.nanometer)

    def getWeights(self) -> Array:
        """Each frame's weight. They sum to 1, and are equal unless they were set."""
        return np.array(self._native.getWeights())

    def setWeights(self, weights: ArrayLike) -> None:
        """Give each frame a weight of zero or more, on any scale."""
        values = np.asarray(weights, float).tolist()
        with self._updateNative() as updated:
            updated.setWeights(values)

    def getAncestors(self) -> Array:
        """For steered frames, the attempt whose starting noise each descends from. Others give their source indices.

        Frames of MD that are out of time order give their run. In a concatenation the values are only labels.
        """
        return np.array(self._native.getSteering().ancestors or self._native.getSourceIndices(), int)

    def getBiasEnergies(self) -> unit.Quantity:
        """The energy that steered each frame, or zeros."""
        return unit.Quantity(
            np.array(self._native.getSteering().energies or [0.0] * len(self)), unit.kilojoule_per_mole
        )

    def getEffectiveSampleSize(self) -> float:
        """1 over the sum of the squared weights, with the frames of one ancestor counted as one.

        That errs on the low side for steered samples. It knows nothing of the correlation within MD.
        """
        return self._native.getEffectiveSampleSize()

    def removeBias(self) -> Self:
        """The same frames with their weights times exp(E/kT). It holds only where the steering let samples go."""
        unbiased = self._wrap(self._native.removeBias(), self._topology)
        unbiased._frameIndices = self._frameIndices
        return unbiased

    def getFrameIndices(self) -> Array:
        """Each frame's index in the Ensemble as it was loaded, sampled or constructed, before any selection."""
        return np.arange(len(self)) if self._frameIndices is None else self._frameIndices.copy()

    def getSourceIndices(self) -> Array:
        """Where each frame came from: the number of its attempt if it was generated, else its first index."""
        return np.array(self._native.getSourceIndices(), int)

    def getRunStarts(self) -> list[int]:
        """The first frame of each run of MD. Independent samples have none."""
        return list(self._native.getRunStarts())

    def setRuns(self, starts: Sequence[int], timestep: Any = None) -> None:
        """Say where runs of MD start, and the time between their frames if it is known."""
        step = math.nan if timestep is None else toNumber(timestep, unit.picosecond, "The time step")
        indices = [toInteger(start, "A run's start") for start in starts]
        with self._updateNative() as updated:
            updated.setRuns(indices, [step] * len(indices))

    def findValidFrames(self) -> list[int]:
        """The frames that pass the "bioemu" filter."""
        return list(native.findValidFrames(self._native))

    def findBondableFrames(self, disulfides: Disulfides) -> list[int]:
        """The frames whose backbone lets these disulfides form."""
        return list(native.findBondableFrames(self._native, resolve(self, disulfides)))

    def addSideChains(self, disulfides: Disulfides = None, threads: int | None = None) -> Self:
        """An Ensemble with every heavy atom. N, CA, C and O stay, side chains are rebuilt, and hydrogens are dropped.

        Parameters
        ----------
        disulfides
            Pairs of residue numbers, as [(5, 55)] or "5-55"; "auto" to guess them from the backbone; or "none". By
            default they are those of the ensemble's own SG atoms. A frame that cannot form one is an error.
        threads
            By default the cores that the process may use.
        """
        count = 0 if threads is None else toInteger(threads, "The number of threads", 1)
        return self._addSideChains(resolve(self, disulfides), count)

    def _addSideChains(self, disulfides: list[tuple[int, int]], threads: int = 0) -> Self:
        with showProgress("Packing", len(self)) as show:
            packed = self._wrap(native.addSideChains(self._native, disulfides, threads, show))
        packed._frameIndices = self._frameIndices
        if disulfides:
            addBonds(packed.topology, disulfides)
        return packed

    def findClusters(
        self, count: int, method: str = "medoids", *, region: str = "all", atoms: str = "ca", features: Any = None
    ) -> Clusters:
        """Group the frames around `count` of them.

        Parameters
        ----------
        method
            "medoids" picks typical frames, by weight. "k-centers" picks frames far apart, which tend to be outliers.
        region, atoms
            What RMSD is taken over: residue numbers such as "5-40,52", and "ca", "backbone" or "heavy".
        features
            Go by Euclidean distance between these, of shape (frames, features), and not by RMSD.
        """
        found = self._findNativeClusters(count, method, region=region, atoms=atoms, features=features)
        return Clusters(*map(np.array, (found.centers, found.weights, found.labels, found.distances)))

    def _findNativeClusters(
        self, count: int, method: str, *, region: str = "all", atoms: str = "ca", features: Any = None
    ) -> Any:
        count = toInteger(count, "The number of frames to select")
        if features is None:
            return native.findClusters(self._native, count, method, region, atoms)
        if (region, atoms) != ("all", "ca"):
            raise OpenMMException("A region and atoms choose what RMSD is taken over, so they do not go with features.")
        table = np.asarray(features._value if unit.is_quantity(features) else features, float)
        # Centred, so that an offset such as an energy's does not use up float32.
        table = table - np.nan_to_num(table[:1], posinf=0, neginf=0)
        return native.findFeatureClusters(self._native, table[:, None] if table.ndim == 1 else table, count, method)

    def selectDiverse(self, count: int, method: str = "medoids", **options: Any) -> Self:
        """The centres of findClusters(), each with its source index and the weight of its cluster.

        Centres from one run of MD, or from one steered ancestor, share an ancestor.
        """
        clusters = self._findNativeClusters(count, method, **options)
        selection = self[list(clusters.centers)]
        selection._native = native.selectClusterCenters(self._native, clusters)
        return selection

    def getProvenance(self) -> dict[str, Any]:
        """How the frames were made. For samples it has the settings, the attempts, and why each reject was rejected."""
        return json.loads(self._native.getProvenance())

    def save(self, path: PathLike, *, overwrite: bool = False) -> None:
        """Write a sample directory, or the format that an extension names. Only a directory keeps all metadata.

        Parameters
        ----------
        path
            A name with an unsupported extension is refused, unless it ends with "/" to name a directory.
        overwrite
            Replace a file even if save() did not write it, or an Ensemble is reading it. In a directory, only what
            save() wrote is ever replaced, and an Ensemble that was loaded from it keeps its frames.
        """
        if len(self) == 0:
            raise OpenMMException("The ensemble has no frames to save.")
        if isDirectoryPath(path):
            sequence = getSequence(self.topology)
            samplefolder.save(toPath(path), self.topology, sequence, self._iterateBlocks(), self.__getstate__())
        else:
            saveFile(self, toPath(path), overwrite)

    def _iterateBlocks(self) -> Iterator[Array]:
        size = max(1, BLOCK_ATOMS // max(1, self.topology.getNumAtoms()))
        for first in range(0, len(self), size):
            yield self._native.getPositions(first, min(size, len(self) - first))

    def _computeHash(self) -> str:
        """Of the frames and their weights."""
        digest = hashlib.sha256(self.getWeights().round(12).tobytes())
        for block in self._iterateBlocks():
            digest.update(block.tobytes())
        return digest.hexdigest()

    def __reduce__(self) -> tuple[Any, ...]:
        state = self.__getstate__()
        if self._frameIndices is not None:
            state["frameIndices"] = self._frameIndices.tolist()
        return type(self), (self.topology, self._native.getPositions()), state

    def __getstate__(self) -> dict[str, Any]:
        return getMetadata(self._native)

    def __setstate__(self, state: dict[str, Any]) -> None:
        metadata = dict(state)
        if "frameIndices" in metadata:
            self._frameIndices = np.array(metadata.pop("frameIndices"), int)
        setMetadata(self._native, metadata)

    def __repr__(self) -> str:
        return f"<Ensemble; {len(self)} frames, {self.topology.getNumResidues()} residues>"


def selectAtoms(source: Any, topology: Any, atomIndices: Array | None) -> Any:
    """A lazy view of some atoms of a native Ensemble, or of all of them, with another native topology."""

    def readFrames(first: int, count: int) -> Array:
        return source.getPositions(first, count)[:, slice(None) if atomIndices is None else atomIndices]

    return native.Ensemble.fromReader(topology, readFrames, source.getNumFrames()).copyWithMetadata(source)


def concatenateEnsembles(ensembles: Iterable[Ensemble], *, commonAtoms: bool = False) -> Ensemble:
    """The frames of several ensembles of one protein, with their runs, ancestors and weights. Nothing is copied.

    Each ensemble has a share of the weight in proportion to its number of frames. A selection keeps its frames' share
    of its parent, so concatenating consecutive slices restores the parent. `commonAtoms` is as in Ensemble.load().
    """
    parts = list(ensembles)
    if not parts:
        raise OpenMMException("There are no ensembles to concatenate.")
    for part in parts:
        if not isinstance(part, Ensemble):
            raise TypeError(f"concatenateEnsembles() takes Ensembles, not {type(part).__name__}.")
    names = [f"ensemble {index} (from 0)" for index in range(len(parts))]
    topology, atomIndices = findCommonAtoms([part.topology for part in parts], names, commonAtoms)
    nativeTopology, natives = toNative(topology), []
    for part, indices in zip(parts, atomIndices, strict=True):
        # Force fields differ in residue names, such as HID for HIS.
        isUnchanged = indices is None and part._native.getTopology().getSequence() == nativeTopology.getSequence()
        natives.append(part._native if isUnchanged else selectAtoms(part._native, nativeTopology, indices))
    return Ensemble._wrap(native.concatenateEnsembles(natives), topology)
