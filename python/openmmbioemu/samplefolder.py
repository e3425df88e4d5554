"""The files of a sample folder: the bioemu package's, and a record of how they were made."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from openmm import OpenMMException, app

import openmmbioemu.native as native

from . import files, shards
from .files import aliasing, locking, replacing, watchingRoom, writeText
from .ownership import checkFiles, computeDigest
from .rounding import prepareCoordinates
from .seedframes import SEED_RECORD
from .topology import toNative
from .trajectories import findReaders
from .values import Array

FORMAT = 1
TOPOLOGY, FRAMES, SEQUENCE, RECORD = "topology.pdb", "samples.xtc", "sequence.fasta", "provenance.json"
BATCHES = "batch_*_*.npz"


class DamagedTrajectoryError(OpenMMException):
    """A sample directory's trajectory is truncated, corrupt, or not the one that its record describes."""


def readRecord(folder: Path) -> dict[str, Any]:
    """The provenance, with the source indices and any weights. It is empty if the folder is not ours."""
    return files.readRecord(folder / RECORD, FORMAT)


def writeRecord(folder: Path, record: dict[str, Any]) -> None:
    """Unless the record is marked unfinished, it gets the digest of the directory's current trajectory."""
    if not record.get("unfinished") and (folder / FRAMES).exists():
        record = record | {"trajectorySha256": computeDigest(folder / FRAMES)}
    files.writeRecord(folder / RECORD, FORMAT, record)


def describeSteering(steering: Any) -> dict[str, Any]:
    values = {"ancestors": steering.ancestors, "energies": steering.energies, "temperature": steering.temperature}
    return {"bias": values} if steering.energies else {}


def checkOwnership(folder: Path, sequence: str) -> None:
    """The user's own FASTA file may be there, if it is of this protein."""
    isOther = (
        (folder / SEQUENCE).exists()
        and not (folder / RECORD).exists()
        and native.readSequence(str(folder / SEQUENCE)) != sequence
    )
    checkFiles(folder, RECORD, [FRAMES, TOPOLOGY, BATCHES, *([SEQUENCE] if isOther else [])], "an openmm-bioemu run")


@contextmanager
def writingFrames(folder: Path, topology: app.Topology) -> Iterator[Callable[[Array], None]]:
    """Give a function that appends frames. The trajectory and the topology appear when all are written."""
    from mdtraj.formats import XTCTrajectoryFile

    count, nativeTopology = 0, toNative(topology)

    def append(frames: Array) -> None:
        nonlocal count
        if len(frames) == 0:
            return
        frames = prepareCoordinates(nativeTopology, frames, ".xtc")
        if count == 0:
            with structure.open("w", encoding="utf-8") as file:
                app.PDBFile.writeModel(topology, 10 * frames[0].astype(float), file, keepIds=True)
                app.PDBFile.writeFooter(topology, file)
        indices = np.arange(count, count + len(frames), dtype=np.int32)
        trajectory.write(frames, time=indices.astype(np.float32), step=indices)
        count += len(frames)

    with replacing(folder / FRAMES) as frames, replacing(folder / TOPOLOGY) as structure, aliasing(folder) as plain:
        with watchingRoom(folder), XTCTrajectoryFile(str(plain / frames.name), "w") as trajectory:
            yield append
        # The library's last write is not checked, and the disk may have room again by now.
        with XTCTrajectoryFile(str(plain / frames.name)) as written:
            written.seek(count - 1)
            if len(written) != count or len(written.read(1)[0]) != 1:
                raise OSError(f"Cannot write all of {folder / FRAMES}.")
        for reader in findReaders(folder / FRAMES):
            reader.keepOpen()


def writeSequence(folder: Path, sequence: str) -> None:
    writeText(folder / SEQUENCE, f">0\n{sequence}\n")


def hasUserSequenceFile(directory: Path) -> bool:
    """Whether the FASTA file differs from all that writeSequence() writes."""
    return (directory / SEQUENCE).exists() and not re.fullmatch(rb">0\n[A-Z]*\n", (directory / SEQUENCE).read_bytes())


def checkSaveTarget(directory: Path, sequence: str) -> None:
    """Refuse a directory in which save() would replace or contradict a file that it did not write."""
    checkOwnership(directory, sequence)
    record = readRecord(directory)
    if any(directory.glob(BATCHES)) or record.get("resumable") or shards.listShards(directory):
        raise OpenMMException(f"{directory} holds a sampling run, so save to another folder.")
    if (directory / SEED_RECORD).exists():
        raise OpenMMException(f"{directory} is a seed directory. Save to another directory.")
    if (directory / RECORD).exists() and not record.keys() & {"sourceIndices", "unfinished"}:
        raise OpenMMException(f"{directory / RECORD} was not written by save(). Save to another directory.")
    if hasUserSequenceFile(directory) and native.readSequence(str(directory / SEQUENCE)) != sequence:
        raise OpenMMException(f"{directory / SEQUENCE} has another sequence. Save to another directory.")
    if record and (directory / FRAMES).exists() and (damage := findDamage(directory / FRAMES, record)):
        raise OpenMMException(
            f"{directory / FRAMES} is not the file that save() wrote ({damage}). "
            "Delete it, or save to another directory."
        )


def save(folder: Path, topology: app.Topology, sequence: str, blocks: Iterable[Array], record: dict[str, Any]) -> None:
    checkOwnership(folder, sequence)
    with locking(folder):
        checkSaveTarget(folder, sequence)
        with writingFrames(folder, topology) as append:
            for block in blocks:
                append(block)
            # From here a kill leaves a folder that is ours, and that says it is not whole.
            writeRecord(folder, {"unfinished": True})
        if not hasUserSequenceFile(folder):
            writeSequence(folder, sequence)
        writeRecord(folder, record)


def getFrames(folder: Path) -> Path:
    if readRecord(folder).get("unfinished"):
        raise OpenMMException(f"Writing {folder} has not finished, so run the same command again.")
    if not (folder / FRAMES).exists():
        raise FileNotFoundError(f"The sample folder {folder} has no {FRAMES}.")
    return folder / FRAMES


def findDamage(path: Path, record: dict[str, Any]) -> str | None:
    """Why a trajectory is not the one that `record` describes. Without a stored digest, its structure is checked."""
    if "trajectorySha256" in record and computeDigest(path) == record["trajectorySha256"]:
        return None
    try:
        with aliasing(path) as alias:
            validator = native.XtcValidator(str(alias))
        validator.checkFrames(0, frameCount := validator.getNumFrames())
    except OpenMMException as error:
        return str(error)
    if frameCount == 0:
        return "it is empty"
    if isinstance(indices := record.get("sourceIndices"), list) and len(indices) != frameCount:
        return f"it has {frameCount} frames, but {RECORD} lists {len(indices)}"
    return f"its SHA-256 digest differs from that in {RECORD}" if "trajectorySha256" in record else None


def checkTrajectory(directory: Path, record: dict[str, Any]) -> None:
    """Raise DamagedTrajectoryError, with the remedy, unless the trajectory is intact and agrees with `record`."""
    if (damage := findDamage(directory / FRAMES, record)) is None:
        return
    if any(directory.glob(BATCHES)):
        remedy = "Remove it and run the same sample command again, which rebuilds it from the batch files."
    else:
        remedy = "Restore it from a copy, or remove it and save the ensemble again."
    if record:
        remedy += f" If you changed it on purpose, load a copy of it and {TOPOLOGY} from another directory."
    raise DamagedTrajectoryError(f"{directory / FRAMES} is truncated, damaged or modified ({damage}). {remedy}")
