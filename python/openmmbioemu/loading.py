"""From the paths that users give to one topology and a way to read frames."""

import glob
import json
import math
import os
import re
from bisect import bisect_right
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
from openmm import OpenMMException, app

import openmmbioemu.native as native

from . import samplefolder
from .commonatoms import findCommonAtoms
from .files import PathLike, getFormat, toPath
from .metadata import createPlaceholder, setMetadata
from .ownership import isSavedFile
from .seedframes import SEED_RECORD, readSeeds
from .selection import Selection, selectFromTopology
from .structures import STRUCTURE_FORMATS, TOPOLOGY_FORMATS, fromMDTraj, readStructure, readTopology
from .text import reading
from .topology import hasOnlySampledAtoms, isNumberedFromZero, numberResiduesFromOne, toNative
from .trajectories import TRAJECTORY_FORMATS, TrajectoryFile
from .values import Array

Sources = PathLike | Iterable[PathLike]
MAX_OPEN_FILE_COUNT = 64
# Coordinate formats that cannot be read. A directory with one of them would load as only a part of its frames.
UNSUPPORTED_TRAJECTORY_FORMATS = {".mdcrd", ".tng", ".lammpstrj", ".gsd", ".lh5", ".h5md", ".dtr", ".trz", ".binpos"}
UNSUPPORTED_STRUCTURE_FORMATS = {".xyz", ".crd", ".rst7", ".ncrst", ".mol2", ".pqr", ".pdbqt", ".mmtf", ".bcif", ".g96"}
UNSUPPORTED_COMPRESSIONS = {".bz2", ".xz", ".zst", ".zip"}
# How the bioemu package ends the names of its all-atom files
UPSTREAM_ALL_ATOM_SUFFIXES = "_sidechain_rec", "_md_equil"


@dataclass
class Part:
    """The frames of one file."""

    path: Path
    selection: Selection
    frames: Array | TrajectoryFile
    metadata: dict[str, Any] = field(default_factory=dict)

    @property
    def frameCount(self) -> int:
        return self.frames.count if isinstance(self.frames, TrajectoryFile) else len(self.frames)

    @property
    def timeStep(self) -> float:
        return self.frames.timeStep if isinstance(self.frames, TrajectoryFile) else math.nan

    def isImplicitRun(self, ordered: bool | None) -> bool:
        """Whether the frames are one run of MD that `metadata` does not describe."""
        if ordered is not None:
            return ordered and "runs" not in self.metadata
        isTrajectory = isinstance(self.frames, TrajectoryFile)
        return isTrajectory and not self.metadata and not hasOnlySampledAtoms(self.selection.topology)


def splitChain(source: PathLike) -> tuple[Path, str | None]:
    """Take "protein.pdb:B" apart."""
    match = re.fullmatch(r"(.+):(\w{1,4})", os.fspath(source))
    return (toPath(match[1]), match[2]) if match and not toPath(source).exists() else (toPath(source), None)


def sortNaturally(paths: Iterable[Path]) -> list[Path]:
    return sorted(paths, key=lambda path: re.sub(r"\d+", lambda number: number[0].zfill(20), str(path)))


def isSampleFolder(path: Path) -> bool:
    return any(any(path.glob(name)) for name in (samplefolder.FRAMES, samplefolder.RECORD, samplefolder.BATCHES))


def listFiles(folder: Path, formats: set[str]) -> list[Path]:
    return sortNaturally(
        path for path in folder.iterdir() if getFormat(path) in formats and not path.name.startswith(".")
    )


def getStem(path: Path) -> str:
    return Path(path.name.removesuffix(".gz")).stem


def listTrajectories(directory: Path) -> list[Path]:
    """GROMACS writes one run as both XTC and TRR, and the XTC usually has more frames."""
    filesByStem: dict[str, Path] = {}
    for path in sorted(listFiles(directory, TRAJECTORY_FORMATS), key=lambda path: getFormat(path) != ".xtc"):
        chosen = filesByStem.setdefault(getStem(path), path)
        if chosen != path and (getFormat(chosen), getFormat(path)) != (".xtc", ".trr"):
            raise OpenMMException(f"{chosen} and {path} may be one run or two. List the files to load.")
    return sortNaturally(filesByStem.values())


def checkSkippedFiles(directory: Path, files: list[Path]) -> None:
    """Refuse a directory in which `files` would stand in for other coordinate files."""
    isTrajectory = getFormat(files[0]) in TRAJECTORY_FORMATS
    supportedFormats = TRAJECTORY_FORMATS | (set() if isTrajectory else STRUCTURE_FORMATS)
    unsupportedFormats = UNSUPPORTED_TRAJECTORY_FORMATS | (set() if isTrajectory else UNSUPPORTED_STRUCTURE_FORMATS)
    compressedFiles = listFiles(directory, UNSUPPORTED_COMPRESSIONS)
    skippedFiles = [path for path in compressedFiles if getFormat(path.with_suffix("")) in supportedFormats]
    skippedFiles += listFiles(directory, unsupportedFormats)
    if skippedFiles:
        raise OpenMMException(f"{skippedFiles[0]} has an unsupported format. Convert it, or list the files to load.")
    if len(files) == 1 and not isTrajectory:
        for path in directory.glob("[!.]*/*"):
            if getFormat(path) in TRAJECTORY_FORMATS:
                raise OpenMMException(
                    f"{directory} would load as {files[0].name} alone, without {path}. List the files to load."
                )


def listDirectory(directory: Path) -> list[Path]:
    """The files with a directory's frames. A seed directory's record stands for its seeds."""
    if isSampleFolder(directory):
        return [samplefolder.getFrames(directory)]
    files = listTrajectories(directory)
    if not files and (directory / SEED_RECORD).exists():
        return [directory / SEED_RECORD]
    if files := files or listFiles(directory, STRUCTURE_FORMATS):
        checkSkippedFiles(directory, files)
    return files


def isSupported(path: Path) -> bool:
    return getFormat(path) in TRAJECTORY_FORMATS | STRUCTURE_FORMATS or path.name == SEED_RECORD


def expand(sources: Sources) -> list[tuple[Path, str | None]]:
    """Each file, with the chain that was chosen of it."""
    result = []
    for source in [sources] if isinstance(sources, str | os.PathLike) else sources:
        path, chain = splitChain(source)
        matches = [path] if path.exists() else sortNaturally(map(Path, glob.glob(str(path), recursive=True)))  # noqa: PTH207
        if not matches:
            raise FileNotFoundError(f"There is no file or folder {path}.")
        for match in matches:
            if match.is_dir():
                files = listDirectory(match)
            else:
                files = [samplefolder.getFrames(match.parent) if match.name == samplefolder.FRAMES else match]
            if not files or not isSupported(files[0]):
                formats = ", ".join(sorted(TRAJECTORY_FORMATS | STRUCTURE_FORMATS))
                raise OpenMMException(f"{match} has no coordinates in a format that we read ({formats}).")
            result += [(file, chain) for file in files]
    if not result:
        raise OpenMMException("No files were given.")
    return result


def findTopologyFile(path: Path) -> Path:
    """The file itself, one of the same name, a sample folder's, or the only one beside it."""
    if getFormat(path) == ".h5":
        return path
    candidates = listFiles(path.parent, TOPOLOGY_FORMATS)
    for matches in (
        [file for file in candidates if getStem(file) == getStem(path)],
        [file for file in candidates if file.name == samplefolder.TOPOLOGY],
    ):
        if matches:
            return min(matches, key=lambda file: getFormat(file) != ".pdb")
    if len(candidates) != 1:
        raise OpenMMException(
            f"{path} has no atom names, so give its topology (a PDB, mmCIF, GRO, PSF or prmtop file)."
        )
    return candidates[0]


def toTopology(given: Any) -> app.Topology:
    given = getattr(given, "topology", given)
    if isinstance(given, app.Topology):
        return given
    if hasattr(given, "to_openmm"):
        return fromMDTraj(given)
    return readTopology(toPath(given))


def renumberUpstreamSamples(topology: app.Topology, path: Path) -> None:
    """The bioemu package numbers residues from 0. Files that this package wrote keep the user's numbers."""
    if not isNumberedFromZero(topology):
        return
    isSample = hasOnlySampledAtoms(topology) or getStem(path).endswith(UPSTREAM_ALL_ATOM_SUFFIXES)
    isInOwnDirectory = (
        path.name in (samplefolder.FRAMES, samplefolder.TOPOLOGY) and path.with_name(samplefolder.RECORD).exists()
    )
    if isSample and not isInOwnDirectory and not isSavedFile(path):
        numberResiduesFromOne(topology)


class PartOpener:
    """Opens the files of one load() call, and reads each topology once."""

    def __init__(self, topology: Any, areSamples: bool) -> None:
        self._topology, self._areSamples = topology, areSamples
        self._selections: dict[tuple[Path | None, str | None], Selection] = {}

    def openPart(self, path: Path, chainId: str | None) -> Part:
        if path.name == SEED_RECORD:
            return Part(path, *readSeeds(path, chainId))
        if getFormat(path) in STRUCTURE_FORMATS:
            part = Part(path, *readStructure(path, chainId))
        else:
            part = self._openTrajectory(path, chainId)
        renumberUpstreamSamples(part.selection.topology, path)
        return part

    def _openTrajectory(self, path: Path, chainId: str | None) -> Part:
        metadata = samplefolder.readRecord(path.parent) if path.name == samplefolder.FRAMES else {}
        isInSampleDirectory = path.name == samplefolder.FRAMES and path.with_name(samplefolder.TOPOLOGY).exists()
        if isInSampleDirectory or metadata:
            samplefolder.checkTrajectory(path.parent, metadata)
        source = self._topology
        if source is None or isInSampleDirectory or getFormat(path) == ".h5":
            source = findTopologyFile(path)
        topologyPath = source if isinstance(source, Path) else None
        if (topologyPath, chainId) not in self._selections:
            topology = toTopology(source)
            if isInSampleDirectory and metadata and chainId is None:  # A saved ensemble keeps all of its atoms.
                selection = Selection(topology, np.arange(topology.getNumAtoms()), topology.getNumAtoms())
            else:
                selection = selectFromTopology(topology, topologyPath or "The topology", chainId)
            self._selections[topologyPath, chainId] = selection
        selection = self._selections[topologyPath, chainId]
        mayBeBroken = isInSampleDirectory or self._areSamples or hasOnlySampledAtoms(selection.topology)
        return Part(path, selection, TrajectoryFile(path, selection, mayBeBroken, topologyPath), metadata)


def releaseFile(part: Part, partCount: int) -> None:
    if isinstance(part.frames, TrajectoryFile) and partCount > MAX_OPEN_FILE_COUNT:
        part.frames.close()


def createReader(parts: list[Part], atomIndices: list[Array | None]) -> Callable[[int, int], Array]:
    """A function of the first frame and the frame count."""
    starts = [0, *accumulate(part.frameCount for part in parts)]

    def readFrames(first: int, count: int) -> Array:
        blocks = []
        for index in range(bisect_right(starts, first) - 1, bisect_right(starts, first + count - 1)):
            frames, begin = parts[index].frames, max(first, starts[index]) - starts[index]
            end = min(first + count, starts[index + 1]) - starts[index]
            block = frames.read(begin, end - begin) if isinstance(frames, TrajectoryFile) else frames[begin:end]
            releaseFile(parts[index], len(parts))
            blocks.append(block if atomIndices[index] is None else block[:, atomIndices[index]])
        return blocks[0] if len(blocks) == 1 else np.concatenate(blocks)

    return readFrames


def joinMetadata(parts: list[Part], ordered: bool | None) -> Any:
    """A native Ensemble without atoms that has the weights, the dependence and the provenance of all parts."""
    placeholders = []
    for part in parts:
        placeholder = createPlaceholder(part.frameCount)
        with reading(part.path if part.path.name == SEED_RECORD else part.path.with_name(samplefolder.RECORD)):
            setMetadata(placeholder, part.metadata)
        if ordered is False:
            placeholder.setRuns([], [])
        elif part.isImplicitRun(ordered):
            placeholder.setRuns([0], [part.timeStep])
        placeholders.append(placeholder)
    joined = native.concatenateEnsembles(placeholders) if len(parts) > 1 else placeholders[0]
    areSnapshots = all(part.frameCount == 1 and part.isImplicitRun(ordered) for part in parts)
    if areSnapshots:
        joined.setRuns([0], [parts[0].timeStep])
    if len(parts) > 1 or not parts[0].metadata:
        name = str(parts[0].path) + (f" and {len(parts) - 1} more" if len(parts) > 1 else "")
        joined.setProvenance(json.dumps(json.loads(joined.getProvenance()) | {"source": name}))
    return joined


def openEnsemble(
    sources: Sources, topology: Any, chain: str | None, ordered: bool | None, commonAtoms: bool
) -> tuple[Any, app.Topology]:
    """A native Ensemble and its topology. The arguments are those of Ensemble.load()."""
    if isinstance(topology, str | os.PathLike):
        topology, topologyChain = splitChain(topology)
        chain = chain or topologyChain
    files, opener, parts = expand(sources), PartOpener(topology, ordered is False), []
    for path, fileChainId in files:
        parts.append(opener.openPart(path, fileChainId or chain))
        releaseFile(parts[-1], len(files))
    commonTopology, atomIndices = findCommonAtoms(
        [part.selection.topology for part in parts], [part.path for part in parts], commonAtoms
    )
    if commonTopology.getNumBonds() == 0:
        commonTopology.createStandardBonds()
    readFrames, frameCount = createReader(parts, atomIndices), sum(part.frameCount for part in parts)
    if any(isinstance(part.frames, TrajectoryFile) for part in parts):
        frames = native.Ensemble.fromReader(toNative(commonTopology), readFrames, frameCount)
    else:
        frames = native.Ensemble(toNative(commonTopology), readFrames(0, frameCount))
    return frames.copyWithMetadata(joinMetadata(parts, ordered)), commonTopology
