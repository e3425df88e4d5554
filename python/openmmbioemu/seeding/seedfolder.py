"""Writing a seed directory: the topology, the System, a State for each seed, and a record from which a run resumes."""

import functools
import hashlib
from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import openmm
from openmm import OpenMMException, app, unit

from .. import shards
from ..cluster import Tasks
from ..ensemble import Ensemble
from ..files import locking, replacing, writeText
from ..forces import deserializeXml
from ..metadata import describeDependence
from ..ownership import checkFiles
from ..progress import logger, showProgress
from ..shards import Shard
from ..text import readLines
from ..values import Array
from .seed import SeedFailure
from .seedrecord import RECORD, STATES, SYSTEM, TOPOLOGY, Entry, SeedRecord, getStateName
from .systems import createVelocityContext


def checkOutcome(failures: list[SeedFailure], count: int) -> None:
    if len(failures) == count:
        raise OpenMMException(
            " ".join(map(str, failures[:3])) + (f" Nor did the other {count - 3}." if count > 3 else "")
        )


def checkOwnership(outputDirectory: Path) -> None:
    checkFiles(outputDirectory, RECORD, (TOPOLOGY, SYSTEM, STATES), "a seeding run")
    # Unmerged shards are the only files of a sampling run. After a merge, only the user's own files remain in ours.
    foreignPattern = STATES if (outputDirectory / RECORD).exists() else "[!.]*"
    for shardDirectory in shards.listShards(outputDirectory):
        checkFiles(shardDirectory, RECORD, [foreignPattern], "a seeding run")


def stripSystemTag(systemXml: str) -> str:
    """The System's own tag has OpenMM's version."""
    return systemXml.split(">", 2)[-1]


def describeSettings(seeder: Any, ensemble: Ensemble, systemXml: str) -> dict[str, Any]:
    """All that shapes the seeds."""
    system = hashlib.sha256(stripSystemTag(systemXml).encode() + seeder._pose.tobytes())
    return {"set of frames": ensemble._computeHash(), "System": system.hexdigest(), **seeder._settings}


def checkSharedFiles(outputDirectory: Path, systemXml: str, atomCount: int) -> None:
    """An existing System or topology is never replaced, so it has to match the seeds."""
    systemPath, topologyPath = outputDirectory / SYSTEM, outputDirectory / TOPOLOGY
    advice = "Move it, or use another output directory."
    if systemPath.exists() and stripSystemTag("".join(readLines(systemPath))) != stripSystemTag(systemXml):
        raise OpenMMException(f"{systemPath} is not the System of these seeds. {advice}")
    if topologyPath.exists():
        storedCount = sum(line.startswith(("ATOM", "HETATM")) for line in readLines(topologyPath))
        if storedCount != atomCount:
            raise OpenMMException(f"{topologyPath} has {storedCount} atoms, and these seeds have {atomCount}. {advice}")


@dataclass
class Outcome:
    """The result of one frame: an entry of the record, and the XML of a State unless the frame failed."""

    entry: Entry
    stateXml: str = ""


def prepareSeeding(seeder: Any, ensemble: Ensemble, frameIndices: Array) -> Callable[[int], Outcome]:
    seedFrame = seeder._prepareSeeding(ensemble, frameIndices)
    getContext = functools.cache(lambda: createVelocityContext(seeder.system))

    def createOutcome(index: int) -> Outcome:
        seed = seedFrame(index)
        if isinstance(seed, SeedFailure):
            return Outcome({"source": index, "reason": seed.reason})
        seed.apply(getContext(), seeder._settings["temperature"], index + 1)
        entry = {
            "source": index,
            "file": getStateName(index),
            "weight": seed.weight,
            "energy": seed.energy.value_in_unit(unit.kilojoule_per_mole),
            "backboneRmsd": seed.backboneRmsd._value,
        }
        return Outcome(entry, openmm.XmlSerializer.serialize(getContext().getState(positions=True, velocities=True)))

    return createOutcome


def prepareWorker(
    recipe: Callable[..., Any], ensemble: Ensemble, frameIndices: Array, threads: int
) -> Callable[[int], Outcome]:
    return prepareSeeding(recipe(threads), ensemble, frameIndices)


def writeTopology(seeder: Any, statePath: Path) -> None:
    """Write it beside a State, with that State's positions and box."""
    state = deserializeXml(statePath.read_bytes(), statePath, openmm.State)
    modeller = app.Modeller(seeder.topology, state.getPositions())
    modeller.delete([])  # This makes a copy, which can have another box.
    isPeriodic = seeder.system.usesPeriodicBoundaryConditions()
    modeller.topology.setPeriodicBoxVectors(state.getPeriodicBoxVectors() if isPeriodic else None)
    with replacing(statePath.with_name(TOPOLOGY)) as temporary, temporary.open("w", encoding="utf-8") as file:
        app.PDBFile.writeFile(modeller.topology, modeller.positions, file, keepIds=True)


def mergeShard(shardRecord: SeedRecord, record: SeedRecord) -> None:
    """Move a shard's seeds to the output directory, and delete only its own files. Requires both directory locks."""
    obsoletePaths = shardRecord.findUnlistedStates()
    for index, entry in shardRecord.seeds.items():
        statePath = shardRecord.directory / entry["file"]
        if index in record.seeds:
            obsoletePaths.append(statePath)
        else:
            statePath.replace(record.directory / entry["file"])
            record.addEntry(entry)
    for entry in shardRecord.failures.values():
        record.addEntry(entry)
    record.save()
    for path in (*obsoletePaths, shardRecord.directory / RECORD):
        path.unlink(missing_ok=True)


class SeedingRun:
    """Seeds `ensemble` into `outputDirectory`. The constructor refuses a directory that belongs to anything else."""

    def __init__(self, seeder: Any, ensemble: Ensemble, outputDirectory: Path) -> None:
        self._seeder, self._ensemble, self._outputDirectory = seeder, ensemble, outputDirectory
        self._frameIndices = ensemble.getFrameIndices()
        self._createOutcome = prepareSeeding(seeder, ensemble, self._frameIndices)
        checkOwnership(outputDirectory)
        self._systemXml = openmm.XmlSerializer.serialize(seeder.system)
        identifiers = [
            {"frameIndex": int(frameIndex), "sourceIndex": int(sourceIndex)}
            for frameIndex, sourceIndex in zip(self._frameIndices, ensemble.getSourceIndices(), strict=True)
        ]
        settings = describeSettings(seeder, ensemble, self._systemXml)
        self._readRecord = functools.partial(
            SeedRecord, settings=settings, frameIdentifiers=identifiers, dependence=describeDependence(ensemble._native)
        )
        for directory in (outputDirectory, *shards.listShards(outputDirectory)):
            self._readRecord(directory)
        checkSharedFiles(outputDirectory, self._systemXml, seeder.topology.getNumAtoms())

    def writeShard(self, shard: Shard) -> None:
        mergedSeeds = self._readRecord(self._outputDirectory).seeds
        indices = [index for index in range(shard.index, len(self._ensemble), shard.count) if index not in mergedSeeds]
        self._seeder.failures = []
        if not indices:
            logger.info("%s already has every frame of this shard.", self._outputDirectory)
            return
        with locking(shard.getFolder(self._outputDirectory)):
            record = self._readRecord(shard.getFolder(self._outputDirectory))
            self._seedFrames(record, indices, record.seeds.keys())
        self._seeder.failures = self._listFailures(record)

    def writeAll(self, client: Any) -> list[str]:
        """Merge the shards, seed the remaining frames, and return the paths of the States."""
        with locking(self._outputDirectory):
            record = self._readRecord(self._outputDirectory)
            record.save()
            # An earlier failure may have been the machine's, so it is retried, unless a shard has just done so.
            failedIndices = self._mergeShards(record)
            self._seedFrames(record, range(len(self._ensemble)), record.seeds.keys() | failedIndices, client)
            statePaths = [self._outputDirectory / getStateName(index) for index in sorted(record.seeds)]
            self._writeSystem(record)
            if statePaths and not (self._outputDirectory / TOPOLOGY).exists():
                writeTopology(self._seeder, statePaths[0])
        self._seeder.failures = failures = self._listFailures(record)
        checkOutcome(failures, len(self._ensemble))
        return list(map(str, statePaths))

    def _mergeShards(self, record: SeedRecord) -> set[int]:
        """Return the indices of the frames that failed in a shard. A shard that is still running is an error."""
        failedIndices: set[int] = set()
        for shardDirectory in shards.lockEachShard(self._outputDirectory):
            shardRecord = self._readRecord(shardDirectory)
            failedIndices |= shardRecord.failures.keys()
            mergeShard(shardRecord, record)
        return failedIndices

    def _seedFrames(
        self, record: SeedRecord, indices: Sequence[int], finishedIndices: Container[int], client: Any = None
    ) -> None:
        # The frames may fail this time, and then their unlisted States would contradict the record.
        for path in record.findUnlistedStates():
            path.unlink()
        record.save()
        pendingIndices = [index for index in indices if index not in finishedIndices]
        if finishedCount := len(indices) - len(pendingIndices):
            logger.info("%s already has %d of the %d frames.", record.directory, finishedCount, len(indices))
        outcomes: Iterable[tuple[int, Outcome]] = ((index, self._createOutcome(index)) for index in pendingIndices)
        if client is not None:
            prepare = functools.partial(prepareWorker, self._seeder._recipe, self._ensemble, self._frameIndices)
            outcomes = Tasks(client, prepare).map(pendingIndices)
        with showProgress("Seeding", len(indices)) as show:
            for count, (index, outcome) in enumerate(outcomes, finishedCount + 1):
                if outcome.stateXml:
                    writeText(record.directory / getStateName(index), outcome.stateXml)
                record.addEntry(outcome.entry)
                record.save()
                self._writeSystem(record)
                show(count)

    def _writeSystem(self, record: SeedRecord) -> None:
        """This waits for the first seed, so that a run in which all frames fail can be repeated with other settings."""
        systemPath = self._outputDirectory / SYSTEM
        if record.seeds and record.directory == self._outputDirectory and not systemPath.exists():
            writeText(systemPath, self._systemXml)

    def _listFailures(self, record: SeedRecord) -> list[SeedFailure]:
        return [
            SeedFailure(index, entry["reason"], int(self._frameIndices[index]))
            for index, entry in sorted(record.failures.items())
        ]
