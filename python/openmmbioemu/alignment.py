import os
import re
from collections.abc import Iterable
from typing import Any, Self

import openmmbioemu.native as native

from .files import PathLike, toPath, writeText
from .values import toInteger, toSeed

Mutations = str | Iterable[str]


def splitMutations(mutations: Mutations | None) -> list[str]:
    """From "L23A", "L23A, G5V", "L23A/G5V" or a list of such."""
    text = mutations if isinstance(mutations, str) else " ".join(mutations or [])
    return re.findall(r"[^\s,;:/+]+", text.upper())


class Alignment:
    """A multiple sequence alignment with a column for each residue of its first row, the query.

    Made from a sequence, it has that row alone. The methods that change something return a new Alignment.
    """

    def __init__(self, sequence: str) -> None:
        self._native, self._source = native.Alignment(sequence), "the sequence alone"

    @classmethod
    def _wrap(cls, wrapped: Any, source: str) -> Self:
        """`source` is the path or the description that an Embedding's provenance records."""
        alignment = cls.__new__(cls)
        alignment._native, alignment._source = wrapped, source
        return alignment

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """Read A3M, aligned FASTA or Stockholm, gzipped or not."""
        if not toPath(path).exists():
            raise FileNotFoundError(f"There is no file {os.fspath(path)}.")
        return cls._wrap(native.Alignment.load(str(toPath(path))), str(toPath(path).absolute()))

    @classmethod
    def parse(cls, text: str, source: str = "the alignment") -> Self:
        """Read the text of such a file. Messages call it `source`."""
        return cls._wrap(native.Alignment.parse(text, source), source)

    def toA3m(self) -> str:
        """Only the number of inserted residues is kept, so each is written as x."""
        return self._native.toA3m().encode(errors="replace").decode()

    def save(self, path: PathLike) -> None:
        writeText(toPath(path), self.toA3m())

    @property
    def query(self) -> str:
        return self._native.getQuery()

    @property
    def names(self) -> list[str]:
        return [self._native.getName(row) for row in range(len(self))]

    @property
    def rows(self) -> list[str]:
        """Capital letters and "-", without insertions."""
        return [self._native.getRow(row) for row in range(len(self))]

    def __len__(self) -> int:
        return self._native.getNumRows()

    def getHash(self) -> str:
        """A SHA-256 digest of all that the encoder reads."""
        return self._native.getHash()

    def select(self, rows: Iterable[int]) -> Self:
        """The query, and then the given rows. They count from 0, which is the query."""
        return self._wrap(self._native.select([toInteger(row, "A row") for row in rows]), self._source)

    def subsample(self, depth: int, seed: int = 0) -> Self:
        """The query and a random choice of the other rows: at most `depth` in all."""
        return self._wrap(self._native.subsample(toInteger(depth, "The depth"), toSeed(seed)), self._source)

    def mutate(self, mutations: Mutations) -> Self:
        """Change the query row. A mutation such as "L23A" counts from 1, and its first letter is checked."""
        return self._wrap(self._native.mutate(splitMutations(mutations)), self._source)

    def fitTo(self, sequence: str) -> Self:
        """Suit a construct that differs from the query at its ends: a tag adds gaps, and a truncation cuts columns."""
        return self._wrap(self._native.fitTo(sequence), self._source)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).parse, (self.toA3m(), self._source)

    def __repr__(self) -> str:
        return f"<Alignment; {len(self)} rows, {len(self.query)} columns>"
