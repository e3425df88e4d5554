"""The CSV file of a CoverageReporter, which a restarted simulation continues."""

import csv
import itertools
import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from openmm import OpenMMException

from .files import readRecord, replacing, writeRecord
from .values import Array

FORMAT = 1
LEADING_COLUMNS, TRAILING_COLUMNS = ["Step", "Time (ps)"], ["Coverage", "Discovered"]
MAX_HEADER_SIZE = 100_000_000


class CoverageLog:
    """The rows are in `path`. What they do not determine is in a JSON record, whose name is `path` plus ".json"."""

    def __init__(self, path: Path) -> None:
        """Raises if the file or its record exists and is not from a CoverageReporter."""
        self.path, self.recordPath = path, path.with_name(path.name + ".json")
        self.columns = self._readColumns()
        if self.columns and (self.columns[:2], self.columns[-2:]) != (LEADING_COLUMNS, TRAILING_COLUMNS):
            raise OpenMMException(f"{path} was not written by a CoverageReporter. Move it, or use another file name.")
        self.record = readRecord(self.recordPath, FORMAT)
        if self.recordPath.exists() and self.record.keys() != {"threshold", "startsIn"}:
            raise OpenMMException(f"{self.recordPath} was not written by a CoverageReporter. Use another file name.")

    def _readColumns(self) -> list[str]:
        if not self.path.exists() or self.path.stat().st_size == 0:
            return []
        with self.path.open(encoding="utf-8-sig", errors="replace") as file:
            header = file.readline(MAX_HEADER_SIZE)
        try:
            return next(csv.reader([header])) or [header]
        except csv.Error:
            return [header]

    def iterateRows(self) -> Iterator[tuple[Array, int]]:
        """Each row, with the byte offset of its end. A last line without a newline is incomplete, and is skipped."""
        with self.path.open("rb") as file:
            file.readline()
            for lineNumber, line in enumerate(file, 2):
                if not line.endswith(b"\n") or line.isspace():
                    continue
                try:
                    row = np.array(line.split(b","), float).reshape(len(self.columns))
                except ValueError:
                    raise OpenMMException(
                        f"Line {lineNumber} of {self.path} does not have {len(self.columns)} numbers, so the file "
                        "cannot be continued. Correct the line, or pass append=False."
                    ) from None
                yield row, file.tell()

    def findLastRow(self, maxStep: float) -> tuple[Array | None, int]:
        """The last row whose step is at most `maxStep`, and the byte offset of its end; or None and 0."""
        lastRow, endOffset = None, 0
        for row, offset in self.iterateRows():
            if row[0] <= maxStep:
                lastRow, endOffset = row, offset
        return lastRow, endOffset

    def truncate(self, offset: int) -> Path | None:
        """Cut the file at `offset`. Any rows after it are first copied to a new backup file, which is returned."""
        backupPath = None
        with self.path.open("rb") as file:
            header = file.readline()
            if max(offset, len(header)) < self.path.stat().st_size:
                candidates = (self.path.with_name(f"{self.path.name}.bak{number}") for number in itertools.count(1))
                backupPath = next(itertools.filterfalse(os.path.lexists, candidates))
                file.seek(max(offset, len(header)))
                with replacing(backupPath) as temporary, temporary.open("wb") as backup:
                    backup.write(header)
                    shutil.copyfileobj(file, backup)
        os.truncate(self.path, offset)
        return backupPath

    def writeRecord(self, record: dict[str, Any]) -> None:
        writeRecord(self.recordPath, FORMAT, record)
