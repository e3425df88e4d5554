"""The attempts that a sample folder has stored. They may come in any order, with gaps and overlaps."""

import json
import re
import zipfile
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from openmm import OpenMMException

from .files import replacing
from .samplefolder import BATCHES
from .values import Array

ARRAYS = "pos", "node_orientations", "lineage"
NO_END = 2**31 - 1


class Batch(NamedTuple):
    arrays: tuple[Array, ...]
    verdicts: list[dict[str, Any]]
    """Of the Generator that made it, since each machine that shares a run validates its own kernels."""


class BatchStore:
    def __init__(self, folder: Path, sequence: str) -> None:
        self.folder, self._sequence = folder, sequence
        self.verdicts: list[dict[str, Any]] = []
        """The distinct verdicts of the batches that have been read."""
        self.hasUnvalidatedBatches = False
        self._paths = {
            (int(match[1]), int(match[2])): path
            for path in folder.glob(BATCHES)
            if (match := re.fullmatch(r"batch_(\d+)_(\d+)\.npz", path.name))
        }

    def countAttempts(self) -> int:
        return sum(end - start for start, end in self._paths)

    def findGap(self, first: int, promised: list[tuple[int, int]] | None = None) -> tuple[int, int]:
        """The first range, from an attempt on, that is neither stored nor promised."""
        for start, end in sorted([*self._paths, *(promised or [])]):
            if start > first:
                return first, start
            first = max(first, end)
        return first, NO_END

    def read(self, first: int) -> list[Array] | None:
        """The arrays from an attempt to the end of a batch that has it, if one does."""
        # The newest first, since a run reads each batch as soon as it has written it.
        span = next((span for span in reversed(self._paths) if span[0] <= first < span[1]), None)
        if span is None:
            return None
        try:
            with np.load(self._paths[span]) as batch:
                arrays = [batch[name] for name in ARRAYS if name != "lineage" or name in batch]
                verdicts = json.loads(batch["validation"].item()) if "validation" in batch else []
            if len(arrays[0]) != span[1] - span[0]:
                raise ValueError
        except (ValueError, KeyError, EOFError, TypeError, zipfile.BadZipFile) as error:
            raise OpenMMException(
                f"{self._paths[span]} is damaged, so remove it, and it will be made again."
            ) from error
        self.verdicts += [verdict for verdict in verdicts if verdict not in self.verdicts]
        self.hasUnvalidatedBatches |= not verdicts
        return [array[first - span[0] :] for array in arrays]

    def write(self, first: int, batch: Batch) -> None:
        end = first + len(batch.arrays[0])
        arrays = dict(zip(ARRAYS, batch.arrays, strict=False))
        path = self.folder / f"batch_{first:07d}_{end:07d}.npz"
        with replacing(path) as temporary, temporary.open("wb") as file:
            np.savez(file, allow_pickle=False, sequence=self._sequence, validation=json.dumps(batch.verdicts), **arrays)
        self._paths[first, end] = path
