import hashlib
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

from numpy.typing import ArrayLike
from openmm import OpenMMException

import openmmbioemu.native as native

from .files import PathLike, toPath
from .values import Array

# For each unlabeled file that this process has loaded, by resolved path and digest: the sequence it was loaded for
_loadedSequences: dict[tuple[Path, bytes], str] = {}


def getSingleFile(folder: Path, sequence: str) -> Path:
    """Where a folder of embeddings has a sequence's single representation, which is written after the pair."""
    return folder / f"{hashlib.sha256(sequence.encode()).hexdigest()}_single.npy"


def isUnlabeledFile(path: Path) -> bool:
    """Whether `path` is an embedding file whose name lacks the hash of a sequence. The arrays do not store one."""
    return path.is_file() and not re.fullmatch(r"[0-9a-f]{64}_(single|pair)\.npy", path.name)


def checkEmbeddingSource(source: "Embedding | PathLike | None", sequences: Iterable[str]) -> None:
    """Raise if `source` is an unlabeled file and `sequences`, any of which it could belong to, are not all the same."""
    if not isinstance(source, str | os.PathLike) or not isUnlabeledFile(toPath(source)):
        return
    if len(distinctSequences := list(dict.fromkeys(sequences))) > 1:
        raise OpenMMException(
            f"The embedding file {source} belongs to one sequence and does not record which, so it cannot be used "
            f"with both {distinctSequences[0]} and {distinctSequences[1]}. Give a directory with an embedding of each "
            "mutant or protein, as `embed --output-dir` and Embedding.save() write."
        )


class Embedding:
    """A sequence with the single (L, 384) and pair (L, L, 128) representations on which the model is conditioned."""

    def __init__(self, sequence: str, single: ArrayLike, pair: ArrayLike) -> None:
        self._native = native.Embedding(sequence, single, pair)

    @classmethod
    def _wrap(cls, wrapped: Any) -> Self:
        embedding = cls.__new__(cls)
        embedding._native = wrapped
        return embedding

    @classmethod
    def load(cls, sequence: str, path: PathLike, pairFile: PathLike | None = None) -> Self:
        """Read an embedding from NumPy's .npy files.

        `path` is a folder with the layout of the bioemu package's embedding cache, or the file of the single
        representation. The pair's file is `pairFile`, or by default has "_pair.npy" in place of "_single.npy".
        A file that is not named after its sequence's hash can be loaded for only one sequence in a process.
        """
        single = toPath(path)
        if pairFile is None and single.name.endswith(("_single.npy", "_pair.npy")):
            stem = single.name.rpartition("_")[0]
            single, pairFile = (single.with_name(f"{stem}_{part}.npy") for part in ("single", "pair"))
        if pairFile is not None:
            embedding = cls._wrap(native.Embedding.load(sequence, str(single), str(toPath(pairFile))))
            if isUnlabeledFile(single):
                key = single.resolve(), hashlib.sha256(embedding.single).digest()
                checkEmbeddingSource(single, [_loadedSequences.setdefault(key, embedding.sequence), embedding.sequence])
            return embedding
        if not single.is_dir():
            raise FileNotFoundError(f"The embedding {single} is neither a folder nor a file named *_single.npy.")
        return cls._wrap(native.Embedding.loadFromFolder(sequence, str(single)))

    def save(self, folder: PathLike) -> None:
        """Add this embedding to a folder that load(), and the bioemu package, can read.

        If the folder already has a different embedding of the sequence, this raises and writes nothing.
        """
        self._native.save(str(toPath(folder)))

    @property
    def sequence(self) -> str:
        return self._native.getSequence()

    @property
    def single(self) -> Array:
        """A float32 copy."""
        return self._native.getSingle()

    @property
    def pair(self) -> Array:
        """A float32 copy."""
        return self._native.getPair()

    def getHash(self) -> str:
        """A SHA-256 digest of the sequence and the values."""
        return self._native.getHash()

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.sequence, self.single, self.pair)
