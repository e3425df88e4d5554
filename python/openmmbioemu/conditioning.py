"""From a protein and the user's choices to its Embedding."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from openmm import OpenMMException

import openmmbioemu.native as native

from . import colabfold
from .alignment import Alignment, Mutations, splitMutations
from .embedding import Embedding, getSingleFile
from .encoder import SequenceEncoder
from .files import PathLike, toPath
from .progress import logger
from .protein import Protein, readAlignment

UPSTREAM_CACHE = "~/.bioemu_embeds_cache"
MsaSource = Alignment | PathLike | None


@dataclass
class Variant:
    """A protein's sequence before and after its mutations, which count from 1."""

    wildType: str
    mutations: list[str]

    @property
    def sequence(self) -> str:
        return Alignment(self.wildType).mutate(self.mutations).query


def describeVariant(protein: Protein, mutations: Mutations | None) -> Variant:
    """Mutations go by the protein's own residue numbers, and the protein may already carry all of them."""
    numbers = [number + code.upper() for number, code, _ in protein.labels or []]
    numbers = numbers or [str(index + 1) for index in range(len(protein.sequence))]
    changes = []
    for mutation in splitMutations(mutations):
        if not (match := re.fullmatch(r"([A-Z])(-?\d+[A-Z]?)([A-Z])", mutation)):
            raise OpenMMException(
                f'The mutation "{mutation}" is not an amino acid, a position and an amino acid, as L23A is.'
            )
        if numbers.count(match[2]) != 1:
            raise OpenMMException(f"The mutation {mutation} names no single residue of {numbers[0]} to {numbers[-1]}.")
        changes.append((match[1], numbers.index(match[2]), match[3]))
    letters = list(protein.sequence)
    isMutant = all(letters[index] == new for _, index, new in changes)
    for old, index, new in changes:
        if isMutant:
            letters[index] = old
        elif letters[index] != old:
            raise OpenMMException(
                f"The mutation {old}{numbers[index]}{new} does not suit the sequence, whose residue {numbers[index]} "
                f"is {letters[index]}."
            )
    return Variant("".join(letters), [f"{old}{index + 1}{new}" for old, index, new in changes])


def isServerUrl(msa: str) -> bool:
    """Whether an msa is meant as a URL. A malformed one counts, so that no error quotes it as a file name."""
    text = msa.strip()
    if re.match(r"\w+://", text):
        return True
    isAlignmentText = "\n" in text or text.startswith(">")
    if isAlignmentText or not re.search(r"://|:.*@|^https?/.*@", text):
        return False
    return not os.path.exists(toPath(msa))  # noqa: PTH110  Path.exists() raises for a long name, and quotes it.


def getServer(msa: MsaSource) -> str | None:
    """The URL of the server that an msa selects, or None."""
    if msa == "colabfold":
        return colabfold.PUBLIC_SERVER
    return msa if isinstance(msa, str) and isServerUrl(msa) else None


def isAlignmentPath(msa: str | None) -> bool:
    """Whether an msa names a file or a folder, and not a server or the sequence alone."""
    return msa not in (None, "single") and getServer(msa) is None


def findAlignment(sequence: str, msa: MsaSource) -> Alignment:
    if msa is None:
        if (cached := colabfold.getCacheFile(sequence, colabfold.PUBLIC_SERVER)).exists():
            return Alignment.load(cached)
        raise OpenMMException(
            "There is no embedding or alignment of this sequence in the caches, so choose msa (--msa): an A3M file; "
            "'colabfold', which sends the sequence to the public ColabFold server; or 'single', for the sequence alone."
        )
    if msa == "single":
        return Alignment(sequence)
    if server := getServer(msa):
        return colabfold.fetchAlignment(sequence, server)
    if isinstance(msa, str) and "\n" not in msa and not Path(msa).expanduser().exists():
        raise FileNotFoundError(f"There is no file {msa}; msa takes an alignment's file, 'colabfold' or 'single'.")
    return readAlignment(msa)


def checkQuery(alignment: Alignment, sequence: str, msa: MsaSource) -> None:
    query = alignment.query
    if query == sequence:
        return
    where = (
        f"The query in {os.fspath(msa)}"
        if isinstance(msa, os.PathLike | str) and "\n" not in str(msa) and getServer(msa) is None
        else "The alignment's query"
    )
    if len(query) != len(sequence):
        raise OpenMMException(
            f"{where} has {len(query)} residues and the sequence {len(sequence)}; for a tag or a truncation, ask for "
            "fitAlignment (--fit-alignment)."
        )
    changes = [
        f"{old}{index + 1}{new}" for index, (old, new) in enumerate(zip(query, sequence, strict=True)) if old != new
    ]
    listed = ", ".join(changes[:5]) + (", ..." if changes[5:] else "")
    raise OpenMMException(
        f"{where} differs from the sequence ({listed}); for a variant, list its mutations (--mutations)."
    )


def prepareAlignment(variant: Variant, msa: MsaSource, fit: bool, maxDepth: int | None, seed: int = 0) -> Alignment:
    alignment = findAlignment(variant.wildType, msa)
    if alignment.query == variant.sequence:  # It was made for the mutant.
        variant = Variant(variant.sequence, [])
    if fit and alignment.query != variant.wildType:
        logger.info("Fitting the alignment of %d columns to %d residues.", len(alignment.query), len(variant.wildType))
        alignment = alignment.fitTo(variant.wildType)
    if len(alignment.query) == len(variant.wildType):  # An X in the query is no difference.
        pairs = enumerate(zip(alignment.query, variant.wildType, strict=True), 1)
        alignment = alignment.mutate(f"X{position}{new}" for position, (old, new) in pairs if old == "X" != new)
    checkQuery(alignment, variant.wildType, msa)
    return (alignment if maxDepth is None else alignment.subsample(maxDepth, seed)).mutate(variant.mutations)


def findStoredEmbedding(sequence: str, encoder: SequenceEncoder) -> Embedding | None:
    """The bioemu package keys its files by the sequence alone, so they serve only when no alignment is named."""
    for folder in (encoder.getCacheDirectory(), Path(UPSTREAM_CACHE).expanduser()):
        if folder and getSingleFile(folder, sequence).exists():
            logger.info("Using the embedding in %s.", folder)
            return Embedding.load(sequence, folder)
    return None


def takeEmbedding(sequence: str, embedding: Embedding | PathLike | None) -> Embedding:
    """The one that was given, or else the demo model's own."""
    if embedding is None:
        return Embedding._wrap(native.Embedding.loadDemo(sequence))
    if not isinstance(embedding, Embedding):
        return Embedding.load(sequence, embedding)
    if embedding.sequence != sequence:
        raise OpenMMException(f"The embedding is of {embedding.sequence}, but the protein is {sequence}.")
    return embedding
