"""Sampling into a folder, so that a run can be resumed, extended and shared among machines.

The batch files hold every attempt, and are the only state. The trajectory is made anew from them each time.
"""

import json
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from openmm import OpenMMException

import openmmbioemu.native as native

from . import ownership, samplefolder, shards
from .batches import Batch, BatchStore
from .cluster import Tasks
from .ensemble import Ensemble
from .files import locking
from .outcome import conclude
from .progress import logger, showProgress
from .samplerepair import readIntactTopology, setAsideDamagedTrajectory, setAsideFailedBatches
from .topology import fromNative

# Of a task on a cluster: a few minutes on a CPU, and enough to fill a GPU.
MOST_TASK_RESIDUES = 30_000


def checkSettings(run: Any, folder: Path, record: dict[str, Any]) -> None:
    if record:
        ownership.checkSettings(folder, record.get("settings", {}), json.loads(run.getProvenance())["settings"])


def startRun(generator: Any, folder: Path, count: int, seed: int | None) -> tuple[Any, dict[str, Any]]:
    """A run that continues the folder and its shards, and the folder's record. Nothing is written."""
    samplefolder.checkOwnership(folder, generator.getEmbedding().getSequence())
    records = {path: samplefolder.readRecord(path) for path in (folder, *shards.listShards(folder))}
    if records[folder] and not records[folder].get("resumable"):
        raise OpenMMException(f"{folder} holds a saved ensemble, not a run that can go on, so choose another folder.")
    seeds = (record.get("settings", {}).get("seed") for record in records.values() if record)
    run = native.SamplingRun(generator, count, next(seeds, None) if seed is None else seed)
    for path, record in records.items():
        checkSettings(run, path, record)
    return run, records[folder]


def getRecord(run: Any) -> dict[str, Any]:
    record = json.loads(run.getProvenance()) | {"resumable": True, "sourceIndices": run.getAcceptedAttempts()}
    weights = run.getWeights()
    return record | ({"weights": weights} if weights else {}) | samplefolder.describeSteering(run.getSteering())


def claim(run: Any, folder: Path) -> None:
    """Record the settings, which has to come before the first batch."""
    if not samplefolder.readRecord(folder):
        samplefolder.writeRecord(folder, getRecord(run) | {"unfinished": True})


def countStoredSamples(record: dict[str, Any]) -> int:
    return 0 if record.get("unfinished") else len(record.get("sourceIndices", []))


def roundUp(run: Any, count: float) -> int:
    return run.getAttemptMultiple() * max(1, math.ceil(count / run.getAttemptMultiple()))


def generateHere(
    generator: Any, run: Any, store: BatchStore, first: int, most: int, progress: Callable[[float], None]
) -> None:
    """Store the next batch from an attempt on, of up to `most` attempts."""
    count = run.planBatch(min(run.estimateRemainingAttempts(), store.findGap(first)[1] - first, most))
    arrays = run.generateAttempts(first, count, progress)
    claim(run, store.folder)
    store.write(first, Batch(arrays, json.loads(generator.getValidation())))


def generateOnCluster(run: Any, store: BatchStore, tasks: Tasks, length: int) -> None:
    """Keep the workers busy with the attempts that are likely to be needed, and store what they have finished."""
    first, numWorkers = run.getNumAttempts(), tasks.countWorkers()
    remaining = run.estimateRemainingAttempts()
    size = roundUp(run, min(remaining / numWorkers / 2, MOST_TASK_RESIDUES / length))
    while len(tasks.pending) < 2 * numWorkers:
        start, end = store.findGap(first, tasks.pending)
        if start >= first + remaining:
            break
        tasks.submit(start, min(end, start + size))
    for (start, _), batch in tasks.collect():
        claim(run, store.folder)
        store.write(start, batch)


def sampleToFolder(
    generator: Any, folder: Path, count: int, seed: int | None, startTasks: Callable[[int], Tasks] | None
) -> Ensemble:
    """`startTasks` takes the seed, and gives the tasks that generate ranges of attempts."""
    startRun(generator, folder, count, seed)  # A folder that is refused should not even get a lock file.
    sequence, topology = generator.getEmbedding().getSequence(), fromNative(generator.getTopology())
    with locking(folder):
        run, record = startRun(generator, folder, count, seed)
        if countStoredSamples(record) > count:  # A run that has to be rebuilt never shrinks.
            count = countStoredSamples(record)
            run, _ = startRun(generator, folder, count, seed)
        setAsideDamagedTrajectory(folder, record)
        setAsideFailedBatches(generator, folder, folder, getRecord(run))
        existing = countStoredSamples(samplefolder.readRecord(folder))
        for shard in shards.lockEachShard(folder):
            checkSettings(run, shard, samplefolder.readRecord(shard))
            setAsideFailedBatches(generator, shard, folder, getRecord(run))
            claim(run, folder)
            for path in shard.glob(samplefolder.BATCHES):
                path.replace(folder / path.name)
            (shard / samplefolder.RECORD).unlink(missing_ok=True)  # Last, since it identifies the batches' settings.
        storedTopology = readIntactTopology(folder, topology.getNumAtoms())
        if existing == count and storedTopology and (folder / samplefolder.FRAMES).exists():
            logger.info("%s already has %d samples.", folder, existing)
            return Ensemble.load(folder)
        topology = storedTopology or topology  # Its residues keep their numbers.

        store = BatchStore(folder, sequence)
        if store.countAttempts() > 0:
            logger.info("Going on from %d stored attempts.", store.countAttempts())
        tasks = startTasks(json.loads(run.getProvenance())["settings"]["seed"]) if startTasks else None
        with samplefolder.writingFrames(folder, topology) as append, showProgress("Sampling", count) as show:

            def showBatchProgress(attemptCount: float) -> None:
                show(run.getNumAccepted() + attemptCount)

            while not run.isFinished():
                if (batch := store.read(first := run.getNumAttempts())) is not None:
                    append(run.add(*batch))
                    show(run.getNumAccepted())
                elif tasks:
                    generateOnCluster(run, store, tasks, len(sequence))
                else:
                    generateHere(generator, run, store, first, run.getMaxAttempts(), showBatchProgress)
            if run.getNumAccepted() < max(existing, 1) or run.hasCollapsed():  # There is nothing new to publish.
                empty = Ensemble(topology, np.empty((0, topology.getNumAtoms(), 3)))
                empty.__setstate__(json.loads(run.getProvenance()))
                conclude(run, Ensemble.load(folder) if existing else empty, count)  # It raises.
            samplefolder.writeRecord(folder, getRecord(run) | {"unfinished": True})
        if not (folder / samplefolder.SEQUENCE).exists():
            samplefolder.writeSequence(folder, sequence)
        validation: dict[str, Any] = {"validation": store.verdicts}
        if store.hasUnvalidatedBatches:
            validation["hasUnvalidatedBatches"] = True
        samplefolder.writeRecord(folder, getRecord(run) | validation)
        return conclude(run, Ensemble.load(folder), count)
