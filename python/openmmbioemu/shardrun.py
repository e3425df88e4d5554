"""One shard's part of sampling into a folder."""

import math
from collections.abc import Iterator
from itertools import count as countUp
from pathlib import Path
from typing import Any

from openmm import OpenMMException

import openmmbioemu.native as native

from .batches import BatchStore
from .files import locking
from .folderrun import claim, generateHere, getRecord, roundUp, startRun
from .progress import showProgress
from .samplerepair import setAsideFailedBatches
from .shards import Shard


def dealAttempts(run: Any, shard: Shard, share: int) -> Iterator[tuple[int, int]]:
    """A shard's ranges: its share at once, and then small ones in turn with the others, to make up for rejects."""
    large, small = roundUp(run, share), roundUp(run, share / 16)
    yield shard.index * large, (shard.index + 1) * large
    for start in countUp(shard.count * large + shard.index * small, shard.count * small):
        yield start, start + small


def sampleShard(generator: Any, whole: Path, count: int, seed: int | None, shard: Shard) -> None:
    if seed is None:
        raise OpenMMException("Shards have to share a seed, so give one.")
    run, record = startRun(generator, whole, count, seed)
    if len(record.get("sourceIndices", [])) >= count:
        return
    share, folder = math.ceil(count / shard.count), shard.getFolder(whole)
    # This run only counts. It takes the shard's attempts as if they followed each other.
    counter = native.SamplingRun(generator, count, seed)

    def countMissing() -> int:
        """With a margin, since the merge needs every shard to have come as far as the luckiest could stop."""
        margin = 2 * math.sqrt(counter.getNumAttempts() - counter.getNumAccepted())
        return 0 if counter.isFinished() else math.ceil(share + margin) - counter.getNumAccepted()

    with locking(folder), showProgress("Sampling", share) as show:
        setAsideFailedBatches(generator, folder, whole, getRecord(run))
        claim(run, folder)
        store, merged = (BatchStore(path, generator.getEmbedding().getSequence()) for path in (folder, whole))
        for first, end in dealAttempts(run, shard, share):
            if countMissing() <= 0 or first >= run.getMaxAttempts():
                break
            while first < end:
                if (batch := merged.read(first) or store.read(first)) is None:
                    generateHere(
                        generator, run, store, first, end - first, lambda done: show(counter.getNumAccepted() + done)
                    )
                else:
                    counter.add(*(array[: end - first] for array in batch))
                    first += len(batch[0])
