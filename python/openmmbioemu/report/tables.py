"""Tables as CSV, JSON and text."""

import csv
import io
import math
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import Any, TextIO

from ..files import replacing

Row = dict[str, Any]
NO_VALID_INTERVAL = "no valid interval"


def escapeCsvFormula(cell: Any) -> Any:
    """Keep a spreadsheet from evaluating text as a formula."""
    return "'" + cell if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def writeCsvRows(file: TextIO, columns: Iterable[str], rows: Iterable[Iterable[Any]]) -> None:
    csv.writer(file).writerows(map(escapeCsvFormula, row) for row in chain([columns], rows))


def writeCsv(path: Path, columns: Iterable[str], rows: Iterable[Iterable[Any]]) -> None:
    with replacing(path) as temporary, temporary.open("w", encoding="utf-8", errors="replace", newline="") as file:
        writeCsvRows(file, columns, rows)


def toPlain(value: Any) -> Any:
    """Built-in types for JSON, with None for a number that is not finite."""
    if isinstance(value, dict):
        return {key: toPlain(item) for key, item in value.items()}
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return [toPlain(item) for item in value]
    if isinstance(value, float):
        return float(f"{value:.7g}") if math.isfinite(value) else None
    return value


def isInvalidBound(row: Row, column: str) -> bool:
    """A column whose last word is "lower" or "upper" holds interval bounds. At least one of a pair must be finite."""
    lastWord = column.rpartition(" ")[2]
    if lastWord not in ("lower", "upper"):
        return False
    bounds = [row.get(column.removesuffix(lastWord) + word) for word in ("lower", "upper")]
    return all(isinstance(bound, float) and not math.isfinite(bound) for bound in bounds)


def toCell(row: Row, column: str) -> Any:
    return NO_VALID_INTERVAL if isInvalidBound(row, column) else toPlain(row.get(column))


def formatCell(cell: Any) -> str:
    if cell is None:
        return ""
    return f"{cell:.3g}" if isinstance(cell, float) else str(cell)


class Table:
    """`name` is the stem of the CSV file and the key in results.json, which stores `rows`."""

    def __init__(self, name: str, title: str, rows: list[Row], note: str = "") -> None:
        self.name, self.title, self.note = name, title, note
        self.rows: list[Row] = toPlain(rows)
        self.columns = list(dict.fromkeys(column for row in rows for column in row))
        self._cells = [[toCell(row, column) for column in self.columns] for row in rows]

    def formatRows(self, maxRowCount: int | None = None) -> list[list[str]]:
        return [list(map(formatCell, cells)) for cells in self._cells[:maxRowCount]]

    def toCsv(self) -> str:
        text = io.StringIO()
        writeCsvRows(text, self.columns, self._cells)
        return text.getvalue()

    def toText(self) -> str:
        lines = [self.columns, *self.formatRows()]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)
