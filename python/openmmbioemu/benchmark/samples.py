"""Finding each case's samples in a folder, whatever made them."""

import functools
from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from openmm import OpenMMException, unit

from ..analyzer import EnsembleAnalyzer
from ..ensemble import Ensemble
from ..files import getFormat
from ..loading import findTopologyFile, sortNaturally
from ..progress import showProgress
from ..structures import STRUCTURE_FORMATS
from ..topology import getSequence
from ..trajectories import TRAJECTORY_FORMATS
from .cases import BENCHMARKS, Case

# What the bioemu-benchmarks package calls each benchmark's folder
OTHER_NAMES = {
    "multiconf_ood60": "ood60",
    "multiconf_oodval": "oodval",
    "multiconf_domainmotion": "domain-motion",
    "multiconf_crypticpocket": "cryptic-pockets",
    "singleconf_localunfolding": "local-unfolding",
    "md_emulation": "md-emulation",
    "folding_free_energies": "folding-free-energies",
}
# A frame within this CA RMSD of a reference is a copy of it. File formats round coordinates by less.
MAX_COPY_RMSD = 0.01 * unit.nanometer
MAX_CACHED_ANALYZER_COUNT = 16


@dataclass
class SampleFile:
    path: Path
    sequence: str
    # The folders between it and the top, and its own name without the extension
    names: list[str]
    frameCount: int
    # The indices of the frames that are copies of a benchmark's reference, and so not samples
    referenceFrames: list[int] = field(default_factory=list)

    @property
    def hasSamples(self) -> bool:
        return len(self.referenceFrames) < self.frameCount

    def belongsTo(self, case: Case, known: Container[str]) -> bool:
        """By its sequence; or if that is no case's, by a folder or a file that is named after the case."""
        benchmarks = {OTHER_NAMES.get(name, name) for name in self.names} & {*BENCHMARKS, "oodval"}
        if benchmarks and case.benchmark not in benchmarks:
            return False
        return self.sequence in case.sequences or (self.sequence not in known and case.name in self.names)


def listCoordinateFiles(directory: Path) -> list[Path]:
    """Trajectories, and the structures that are not their topologies. Hidden files and directories are skipped."""
    if not directory.is_dir():
        raise FileNotFoundError(f"There is no directory {directory}.")
    paths = sortNaturally(
        path
        for path in directory.rglob("*", recurse_symlinks=True)
        if not any(part.startswith(".") for part in path.relative_to(directory).parts)
    )
    trajectories = [path for path in paths if getFormat(path) in TRAJECTORY_FORMATS]
    topologies = {findTopologyFile(path) for path in trajectories}
    paths = trajectories + [path for path in paths if getFormat(path) in STRUCTURE_FORMATS and path not in topologies]
    if not paths:
        raise OpenMMException(f"{directory} has no trajectories or structures.")
    return paths


def findReferenceFrames(
    ensemble: Ensemble, references: Iterable[Path], getAnalyzer: Callable[[Path], EnsembleAnalyzer]
) -> list[int]:
    """Compares coordinates, so that a copy is found under any name, in any format and at any position in a file."""
    isCopy = np.zeros(len(ensemble), bool)
    for reference in references:
        try:
            getAnalyzer(reference).match(ensemble)
        except OpenMMException:  # Another benchmark's reference may be another domain of the protein.
            continue
        isCopy |= (getAnalyzer(reference).compute(ensemble) / MAX_COPY_RMSD < 1).any(axis=1)
    return np.flatnonzero(isCopy).tolist()


def findSampleFiles(directory: Path, cases: Sequence[Case] = (), known: Container[str] = ()) -> list[SampleFile]:
    """Each file is searched for the references of those `cases` that it belongs to. `known` is as in belongsTo()."""
    paths, files = listCoordinateFiles(directory), []
    getAnalyzer = functools.lru_cache(MAX_CACHED_ANALYZER_COUNT)(functools.partial(EnsembleAnalyzer, atoms="ca"))
    with showProgress("Reading", len(paths)) as show:
        for path in paths:
            ensemble = Ensemble.load(path, ordered=False)
            names = [*path.relative_to(directory).parent.parts, path.name.partition(".")[0]]
            file = SampleFile(path, getSequence(ensemble.topology), names, len(ensemble))
            if "settings" not in ensemble.getProvenance():  # A Generator's frames are never copies.
                references = {each for case in cases if file.belongsTo(case, known) for each in case.relatedReferences}
                file.referenceFrames = findReferenceFrames(ensemble, sorted(references), getAnalyzer)
            files.append(file)
            show(len(files))
    return files


def loadSamples(files: list[SampleFile]) -> Ensemble:
    ensemble = Ensemble.load([file.path for file in files], ordered=False)
    isSample = np.concatenate([~np.isin(range(file.frameCount), file.referenceFrames) for file in files])
    return ensemble if isSample.all() else ensemble[isSample]


def removeDuplicatePaths(files: list[SampleFile]) -> list[SampleFile]:
    """Overlapping directories and symbolic links can give one file twice."""
    return list({file.path.resolve(): file for file in files}.values())


def loadValid(files: list[SampleFile], filtering: bool) -> tuple[list[Ensemble], int]:
    """An Ensemble for each sequence that has valid frames, and the number of samples before the filter."""
    ensembles, total = [], 0
    for sequence in dict.fromkeys(file.sequence for file in files):
        ensemble = loadSamples([file for file in files if file.sequence == sequence])
        total += len(ensemble)
        ensembles.append(ensemble[ensemble.findValidFrames()] if filtering else ensemble)
    return [ensemble for ensemble in ensembles if len(ensemble)], total
