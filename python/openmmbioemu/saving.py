"""Saving an Ensemble as one structure or trajectory file."""

import gzip
import os
import re
import shutil
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from openmm import OpenMMException

from . import samplefolder
from .files import PathLike, aliasing, getFormat, toPath, watchingRoom
from .metadata import hasGaps
from .ownership import isSavedFile, markSavedFile
from .progress import logger
from .rounding import prepareCoordinates
from .seedframes import SEED_RECORD
from .topology import hasOnlySampledAtoms
from .trajectories import LOCK, TRAJECTORY_FORMATS, findReaders

FILE_FORMATS = {".pdb", ".cif", ".gro", ".xyz"} | TRAJECTORY_FORMATS
# A suffix that starts with a letter and has a second one. "run.1" and "model.v2" are directory names.
EXTENSION_PATTERN = re.compile(r"\.[a-z]\d*[a-z][a-z\d]*", re.IGNORECASE)


def isDirectoryPath(path: PathLike) -> bool:
    """Whether `path` names a sample directory as opposed to a file. An unsupported extension is an error."""
    target = toPath(path)
    if os.fspath(path).endswith(os.sep):
        return True
    if getFormat(target) in FILE_FORMATS:
        return False
    if EXTENSION_PATTERN.fullmatch(target.suffix) and not target.is_dir():
        raise OpenMMException(
            f"{target} has an unsupported extension. The formats are {', '.join(sorted(FILE_FORMATS))}. "
            'For a sample directory of this name, end the path with "/".'
        )
    return True


def checkTarget(target: Path, overwrite: bool) -> None:
    isManagedName = target.name in (samplefolder.FRAMES, samplefolder.TOPOLOGY)
    if isManagedName and any(target.with_name(name).exists() for name in (samplefolder.RECORD, SEED_RECORD)):
        raise OpenMMException(f"{target} is part of a sample or seed directory. Save to another path.")
    if target.is_dir():
        raise OpenMMException(f"{target} is a directory. Save to another path.")
    if overwrite or not target.exists():
        return
    if findReaders(target):
        raise OpenMMException(f"An Ensemble is reading {target}. Save to another path, or pass overwrite=True.")
    if not isSavedFile(target):
        raise OpenMMException(
            f"{target} exists, and is not an unmodified file from save(). Save to another path, or pass overwrite=True."
        )


def listLostMetadata(ensemble: Any, fileFormat: str) -> list[str]:
    """What Ensemble.load() cannot recover from a file of this format."""
    wrapped, runCount = ensemble._native, len(ensemble.getRunStarts())
    steering = wrapped.getSteering()
    loadsAsRun = fileFormat in TRAJECTORY_FORMATS and not hasOnlySampledAtoms(ensemble.topology)
    keepsTimeStep = loadsAsRun and fileFormat != ".dcd" and runCount == 1 and not hasGaps(wrapped)
    hasTimeOrder = 0 < runCount < len(ensemble)
    isLost = {
        "weights": not np.allclose(len(ensemble) * ensemble.getWeights(), 1),
        "ancestors": len(set(steering.ancestors)) < len(steering.ancestors),
        "bias energies": any(steering.energies) and len(ensemble) > 1,
        "MD runs": hasTimeOrder and (runCount > 1 or not loadsAsRun),
        "time step": hasTimeOrder and not keepsTimeStep and not np.isnan(wrapped.getTimeSteps()).all(),
    }
    return [name for name, value in isLost.items() if value]


def saveFile(ensemble: Any, target: Path, overwrite: bool) -> None:
    checkTarget(target, overwrite)
    fileFormat, trajectory = getFormat(target), ensemble.toMDTraj()
    trajectory.xyz = prepareCoordinates(ensemble._native.getTopology(), trajectory.xyz, fileFormat)
    if hasGaps(ensemble._native):  # Readers take the time step from the first two frames.
        trajectory.time = np.zeros(len(trajectory))
    target.parent.mkdir(parents=True, exist_ok=True)
    # MDTraj selects the format by the file's name.
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".") as directory, aliasing(Path(directory)) as alias:
        written = alias / f"frames{fileFormat}"
        with watchingRoom(target.parent), LOCK:
            trajectory.save(str(written), **({"keepIds": True} if fileFormat == ".cif" else {}))
        if target.suffix.lower() == ".gz":
            with written.open("rb") as source, gzip.open(alias / "frames.gz", "wb") as compressed:
                shutil.copyfileobj(source, compressed)
            written = alias / "frames.gz"
        markSavedFile(written)
        for reader in findReaders(target):
            reader.keepOpen()
        written.replace(target)
    if lostMetadata := listLostMetadata(ensemble, fileFormat):
        logger.warning("%s cannot store the frames' %s. A sample directory can.", target, ", ".join(lostMetadata))
