"""Setting aside the parts of a sample directory that are wrong or damaged, so that a run can rebuild them."""

import json
from itertools import count
from pathlib import Path
from typing import Any

from openmm import OpenMMException, app

from . import samplefolder
from .progress import logger
from .structures import readTopology

FAILED_BATCHES = "failed-validation"


def findStoredFault(generator: Any, record: dict[str, Any]) -> str:
    """Why the samples of a record that has no verdicts are known to be wrong, or "" if they are not."""
    if not record or "validation" in record:
        return ""
    settings = record["settings"]
    if settings["sampler"] == "heun" and "numParticles" in settings:
        return "a steered heun sampler that passed the end time"
    storedKernel = record.get("platform"), settings["precision"], record.get("kernel")
    failedKernels = [
        (verdict["platform"], verdict["precision"], verdict["kernel"])
        for verdict in json.loads(generator.getValidation())
        if verdict["errors"] and not verdict["passed"]
    ]
    return "a kernel that fails validation" if storedKernel in failedKernels else ""


def setAsideFailedBatches(generator: Any, directory: Path, outputDirectory: Path, newRecord: dict[str, Any]) -> None:
    """Move batches that are known to be wrong, so that they are generated again and not mixed with correct ones.

    `directory` is `outputDirectory` or one of its shards, and has to be locked.
    """
    fault = findStoredFault(generator, samplefolder.readRecord(directory))
    if not fault:
        return
    target = outputDirectory / FAILED_BATCHES / directory.relative_to(outputDirectory)
    target.mkdir(parents=True, exist_ok=True)
    for path in directory.glob(samplefolder.BATCHES):
        path.replace(target / path.name)
    samplefolder.writeRecord(directory, newRecord | {"unfinished": True})
    message = "The samples in %s came from %s, so they are generated again. Their batches are kept in %s."
    logger.warning(message, directory, fault, target)


def setAsideDamagedTrajectory(directory: Path, record: dict[str, Any]) -> None:
    """Rename a trajectory that differs from its record, since the user may have modified it on purpose."""
    path = directory / samplefolder.FRAMES
    if record.get("unfinished") or not path.exists() or not (damage := samplefolder.findDamage(path, record)):
        return
    backups = (path.with_name(f"{path.name}.bak{index}") for index in count(1))
    backup = path.replace(next(backup for backup in backups if not backup.exists()))
    logger.warning("%s is rebuilt from the batches (%s). The old file is %s.", path, damage, backup.name)


def readIntactTopology(directory: Path, atomCount: int) -> app.Topology | None:
    """None if the file is missing or truncated."""
    try:
        topology = readTopology(directory / samplefolder.TOPOLOGY)
    except (OpenMMException, OSError):
        return None
    return topology if topology.getNumAtoms() == atomCount else None
