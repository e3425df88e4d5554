"""FASTA files of many sequences."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from openmm import OpenMMException

from .files import replacing
from .text import readLines


@dataclass
class Record:
    header: str
    sequence: str


def readFasta(path: Path, ignored: str = r"[\s\d.-]") -> Iterator[Record]:
    """A closing "*" is left out, and so is what `ignored` matches: by default gaps, spaces and numbers."""

    def finish(header: str, lines: list[str]) -> Record:
        sequence = re.sub(ignored, "", "".join(lines)).upper().removesuffix("*")
        if not re.fullmatch(r"[A-Z]+", sequence):
            found = re.search(r"[^A-Z]", sequence)
            problem = f"has the character {found[0]!r}, which is no amino acid" if found else "has no sequence"
            raise OpenMMException(f"The record {header[:60]} in {path} {problem}.")
        return Record(header, sequence)

    header, lines = None, list[str]()
    for line in map(str.strip, readLines(path)):
        if line.startswith(">"):
            if header is not None:
                yield finish(header, lines)
            header, lines = line[1:].strip(), []
        elif line and not line.startswith((";", "#")):
            if header is None:
                raise OpenMMException(f'{path} is not FASTA in UTF-8, whose first line starts with ">".')
            lines.append(line)
    if header is None:
        raise OpenMMException(f"{path} has no sequences.")
    yield finish(header, lines)


def writeFasta(path: Path, records: Iterable[Record]) -> int:
    count = 0
    with replacing(path) as temporary, temporary.open("w", encoding="utf-8") as file:
        for record in records:
            file.write(f">{record.header}\n{record.sequence}\n")
            count += 1
    return count
