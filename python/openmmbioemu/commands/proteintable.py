"""The list of proteins for one command: a table, or a FASTA file of many records."""

import csv
import difflib
import functools
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, pairwise
from pathlib import Path

from openmm import OpenMMException

from ..conditioning import isServerUrl
from ..embedding import checkEmbeddingSource
from ..fasta import readFasta
from ..files import getFormat, toPath
from ..progress import logger
from ..schema import expand
from ..text import reading, readLines

COLUMNS = "name", "sequence", "msa", "embedding", "mutations", "num_samples", "disulfides"
MOST_PROTEINS, LONGEST_NAME = 1_000_000, 200
LARGEST_TABLE, LAST_HEADER_LINE = 1_000_000_000, 1000
# What R and pandas write for an empty cell
MISSING = "NA", "N/A", "#N/A", "NaN", "nan"
# The columns that are ignored on purpose
NOTES_PATTERN = r"(notes?|comments?|remarks?|description)(_.*|\d*)"
# What R, pandas and spreadsheets call a first column of row numbers
INDEX_COLUMNS = "", "#", "unnamed:_0"
MUTATION_PATTERN = r"[A-Za-z]-?\d+[A-Za-z]{1,2}"
# For a column whose values can contain a comma: what follows that comma
CONTINUATION_PATTERNS = {
    "mutations": rf"{MUTATION_PATTERN}([\s,;:/+]+{MUTATION_PATTERN})*",
    "disulfides": r"(\w+:)?-?\d+[A-Za-z]?\s*[-\u2013]\s*(\w+:)?-?\d+[A-Za-z]?([\s,;].*)?",
    "num_samples": r"\d{3}",
}


@dataclass(frozen=True)
class Entry:
    """An empty cell leaves the command's own flag in force."""

    name: str
    """Safe as a folder's name."""
    sequence: str = ""
    msa: str = ""
    embedding: str = ""
    mutations: str = ""
    num_samples: str = ""
    disulfides: str = ""


def toColumn(cell: str) -> str:
    return re.sub(r"[\s-]+", "_", cell.strip().lower())


def splitLine(line: str, separator: str) -> list[str]:
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])]


def findHeader(lines: Iterator[str], path: Path) -> tuple[list[str], str, list[str]]:
    """The lines before the header, its separator and its columns. It is the first line with a column "name"."""
    titleLines: list[str] = []
    for line in islice(lines, LAST_HEADER_LINE):
        for separator in ",;\t|":
            cells = list(map(toColumn, splitLine(line, separator)))
            if "name" in cells and (cells[0] == "#" or not cells[0].startswith("#")):
                return titleLines, separator, cells
        titleLines.append(line)
    raise OpenMMException(f'{path} needs a header with a column "name", with commas or tabs, and no # before it.')


def checkHeader(header: list[str], path: Path) -> None:
    if repeated := [column for column in COLUMNS if header.count(column) > 1]:
        raise OpenMMException(f"{path} has the column {repeated[0]} twice.")
    for column in header[1:] if header[0] in INDEX_COLUMNS else header:
        if not column or column in COLUMNS or re.fullmatch(NOTES_PATTERN, column):
            continue
        suggestions = difflib.get_close_matches(column, set(COLUMNS) - set(header), 1)
        raise OpenMMException(
            f'{path} has the unknown column "{column}". Call it '
            f"{suggestions[0] if suggestions else 'one of ' + ', '.join(COLUMNS)}, or notes_{column} to ignore it."
        )


def checkTitleLines(titleLines: list[str], separator: str, header: list[str], path: Path) -> None:
    """Sorting a file moves its header below some rows, which must not be skipped as a title."""
    for lineNumber, line in enumerate(titleLines, 1):
        cells = splitLine(line, separator)
        if not any(cells) or cells[0].startswith(("#", "sep=")):
            continue
        hasName = any(cell for column, cell in zip(header, cells, strict=False) if column == "name")
        isOneWord = len(cells) == 1 and len(cells[0].split()) == 1
        if hasName and (sum(map(bool, cells)) > 1 or (isOneWord and len(header) == 1)):
            raise OpenMMException(
                f"Line {lineNumber} of {path} looks like a row, but is above the header. Move it, or put # before it."
            )


def checkRow(header: list[str], cells: list[str], separator: str, location: str) -> None:
    """Raise if a cell would be ignored, or could be the second half of an unquoted value."""
    if any(cells[len(header) :]):
        raise OpenMMException(f"{location} has more cells than the header, so quote any cell with a separator.")
    row = list(zip(header, cells, strict=False))
    for index, (column, cell) in enumerate(row):
        isRowLabel = index == 0 and (cell.isdecimal() or ("name", cell) in row)
        if cell and column in INDEX_COLUMNS and not isRowLabel:
            raise OpenMMException(f'{location} has "{cell}" in column {index + 1}, which has no name in the header.')
    for (column, cell), (nextColumn, nextCell) in pairwise(row if separator in ",;" else []):
        if column not in CONTINUATION_PATTERNS or cell in ("", *MISSING) or nextCell == cell:
            continue
        if re.fullmatch(CONTINUATION_PATTERNS[column], nextCell):
            raise OpenMMException(
                f'{location} has "{cell}" for {column} and "{nextCell}" for {nextColumn}. If they are one value, '
                f"quote it. If not, make {column} the last column, or separate the columns with tabs."
            )


def readRows(path: Path) -> Iterator[tuple[str, dict[str, str]]]:
    """Each row's place and its cells."""
    lines, comments = readLines(path, LARGEST_TABLE), []
    with reading(path):
        titleLines, separator, header = findHeader(lines, path)
        while not header[-1]:
            header.pop()
        checkHeader(header, path)
        checkTitleLines(titleLines, separator, header, path)
    first = len(titleLines) + 1
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for cells in rows:
            place, cells = f"Line {first + rows.line_num} of {path}", [cell.strip() for cell in cells]
            words = list(map(toColumn, cells))
            if not any(cells) or words[: len(header)] == header:
                continue
            if cells[0].startswith("#"):
                comments += [cells[0]] if any(cells[1:]) else []
                continue
            if "name" in words and len(set(words) & set(COLUMNS)) > 1:
                raise OpenMMException(f"{place} is a second header, which differs from that on line {first}.")
            checkRow(header, cells, separator, place)
            pairs = zip(header, cells, strict=False)
            yield place, {key: cell for key, cell in pairs if key == "name" or (key in COLUMNS and cell not in MISSING)}
    except csv.Error as error:
        raise OpenMMException(f"Check the quotes up to line {first + rows.line_num} of {path} ({error}).") from None
    if comments:  # A construct may be called "#1".
        logger.warning("%d rows start with # and are left out, such as %s.", len(comments), comments[0])


def locate(cell: str, folder: Path) -> str:
    """A file's name starts from the table's folder."""
    if isServerUrl(cell):  # expand() would quote a password that contains "$".
        return cell
    return str(path) if cell and len(cell) < LONGEST_NAME and (path := folder / expand(cell)).exists() else cell


def checkEmbeddingFiles(entries: Iterable[Entry], defaultEmbedding: str | None) -> None:
    """Checked on the whole list, because shards and workers each load only their own proteins' embeddings."""
    resolvePath = functools.cache(lambda source: toPath(source).resolve())
    variantsByPath = defaultdict[Path, list[str]](list)
    for entry in entries:
        if source := entry.embedding or (None if entry.msa else defaultEmbedding):
            variantsByPath[resolvePath(source)].append(f"{entry.sequence} {entry.mutations}".strip())
    for path, variants in variantsByPath.items():
        checkEmbeddingSource(path, variants)


def readProteinTable(path: Path, defaultEmbedding: str | None = None) -> list[Entry]:
    """`defaultEmbedding` is the value of --embedding, which applies to rows with neither msa nor embedding."""
    isFastaText = getFormat(path) == ".txt" and next(readLines(path, LARGEST_TABLE), "").startswith(">")
    if getFormat(path) in (".csv", ".tsv", ".tab", ".txt") and not isFastaText:
        rows = readRows(path)
    else:
        # As strict as for one protein, or "Ace-GYD-NH2" would pass for ACEGYDNH.
        records = enumerate(readFasta(path, ignored=r"\s"), 1)
        rows = (
            (f"Record {number} of {path}", {"name": (record.header.split() or [""])[0], "sequence": record.sequence})
            for number, record in records
        )
    entries: dict[str, Entry] = {}
    for place, cells in islice(rows, MOST_PROTEINS + 1):
        name = re.sub(r"^[.-]|[^\w.+-]", "_", unicodedata.normalize("NFC", cells.get("name", "")))
        if not 0 < len(name.encode()) <= LONGEST_NAME:
            raise OpenMMException(f"{place} needs a name of up to {LONGEST_NAME} characters, for its folder.")
        if name.casefold() in entries:
            raise OpenMMException(f"{place} repeats the name {name}.")
        count = cells.get("num_samples", "")
        if count and not re.fullmatch(r"[1-9][0-9]*(\.0)?", count):
            raise OpenMMException(f'{place} has "{count}" for num_samples, which must be plain digits, such as 1000.')
        files = {
            key: locate(cells[key], path.absolute().parent) for key in ("sequence", "msa", "embedding") if key in cells
        }
        entries[name.casefold()] = Entry(**cells | files | {"name": name, "num_samples": count.removesuffix(".0")})
    if not 0 < len(entries) <= MOST_PROTEINS:
        raise OpenMMException(f"{path} must list from 1 to {MOST_PROTEINS} proteins.")
    checkEmbeddingFiles(entries.values(), defaultEmbedding)
    return list(entries.values())
