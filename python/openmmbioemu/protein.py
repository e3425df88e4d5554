"""From what users call a protein to its sequence and residue numbers."""

import os
import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from openmm import OpenMMException, app

import openmmbioemu.native as native

from .alignment import Alignment
from .files import PathLike, getFormat, toPath
from .residues import CAPS, LAST_OXYGENS, LOOKALIKES
from .structures import CIF_FORMATS, PDB_FORMATS, readWithOpenMM
from .topology import getLabel
from .values import Array, toNanometers

# A residue's id, its insertion code and its chain's id
Label = tuple[str, str, str]
ALIGNMENT_FORMATS = {".a3m", ".a2m", ".afa", ".sto", ".stk", ".stockholm"}
# In nm. No peptide bond, or step between CA atoms, is longer.
BREAKS = {("C", "N"): 0.25, ("CA", "CA"): 0.45}


@dataclass
class Protein:
    sequence: str
    labels: list[Label] | None = None
    alignment: Alignment | None = None


def readProtein(protein: Any) -> Protein:
    """Take a sequence, a file, an Alignment, a Topology, or an object with a topology and positions."""
    if isinstance(protein, Protein):
        return protein
    if isinstance(protein, Alignment):
        return Protein(protein.query, alignment=protein)
    if isinstance(protein, app.Topology):
        return readTopology(protein, None)
    if isinstance(getattr(protein, "topology", None), app.Topology):
        positions = getattr(protein, "positions", None)
        return readTopology(protein.topology, None if positions is None else toNanometers(positions))
    if not isinstance(protein, str | os.PathLike):
        raise TypeError(f"A protein is a sequence, a file or an OpenMM Topology, not a {type(protein).__name__}.")
    if isinstance(protein, str) and not namesFile(protein):
        return Protein(native.parseSequence(protein.encode(errors="replace").decode()))
    path = toPath(protein)
    if not path.exists():
        raise FileNotFoundError(f"There is no file {path}.")
    if getFormat(path) in ALIGNMENT_FORMATS:
        return readProtein(Alignment.load(path))
    if getFormat(path) in PDB_FORMATS | CIF_FORMATS:
        return readProtein(readWithOpenMM(path))
    return Protein(native.readSequence(str(path)))


def readAlignment(source: Alignment | PathLike) -> Alignment:
    """Take an Alignment, an alignment's file or text, or a sequence alone."""
    if isinstance(source, Alignment):
        return source
    if source in ("single", "colabfold"):  # The first would pass for a peptide.
        raise OpenMMException(
            f"'{source}' is a Generator's choice of msa; the encoder takes an alignment or a sequence."
        )
    if not isinstance(source, str) or namesFile(source):
        return Alignment.load(source)
    return Alignment.parse(source) if ">" in source or "#" in source else Alignment(source)


def namesFile(text: str) -> bool:
    """Whether text is meant as a path. Capitals joined by "/" are chains."""
    if "\n" in text or text.startswith(">"):
        return False
    return os.path.isfile(text) or bool(re.search(r"\.[A-Za-z]\w*$|^[/~]|/.*[^A-Z/]|[^A-Z/].*/", text))  # noqa: PTH113


def getAtoms(residue: app.Residue) -> dict[str, int]:
    return {atom.name: atom.index for atom in residue.atoms()}


def findPeptide(chain: app.Chain, positions: Array | None) -> list[app.Residue]:
    """A chain's residues from its first amino acid to its last, with unknown ones that continue it at either end."""
    residues = list(chain.residues())
    known = [index for index, residue in enumerate(residues) if native.getResidueCode(residue.name)]
    if not known:
        return []

    def areJoined(first: app.Residue, second: app.Residue) -> bool:
        carbon, nitrogen = getAtoms(first).get("C"), getAtoms(second).get("N")
        if positions is None or carbon is None or nitrogen is None:
            return areNumberedInOrder(first, second)
        return bool(np.linalg.norm(positions[carbon] - positions[nitrogen]) < BREAKS["C", "N"])

    def continues(index: int, pair: int) -> bool:
        return (
            0 <= index < len(residues)
            and residues[index].name not in CAPS | LOOKALIKES
            and getAtoms(residues[index]).keys() >= {"N", "CA", "C"}
            and areJoined(*residues[pair : pair + 2])
        )

    first, last = known[0], known[-1]
    return residues[first - continues(first - 1, first - 1) : last + 1 + continues(last + 1, last)]


def areNumberedInOrder(first: app.Residue, second: app.Residue) -> bool:
    if not all(re.fullmatch(r"\s*-?\d+\s*", str(residue.id)) for residue in (first, second)):
        return False
    step = int(second.id) - int(first.id)
    return step == 1 or (step == 0 and first.insertionCode != second.insertionCode)


def checkContinuity(topology: app.Topology, residues: list[app.Residue], positions: Array | None) -> None:
    # OpenMM's readers bond the residues on both sides of a missing loop, so a bond proves nothing; a missing one does.
    linked = {frozenset((bond[0].residue.index, bond[1].residue.index)) for bond in topology.bonds()}
    hasLinks = any(len(link) == 2 for link in linked)
    for first, second in pairwise(residues):
        before, after = getAtoms(first), getAtoms(second)
        where = f"between {getLabel(first)} and {getLabel(second)}"
        if before.keys() & LAST_OXYGENS and areNumberedInOrder(first, second):
            raise OpenMMException(f"The topology has several chains (one ends {where}), but BioEmu samples one.")
        isLinked = frozenset((first.index, second.index)) in linked
        ends = next(((a, b) for a, b in BREAKS if a in before and b in after), None)
        if positions is not None and ends is not None:
            if np.linalg.norm(positions[before[ends[0]]] - positions[after[ends[1]]]) > BREAKS[ends]:
                raise OpenMMException(f"The chain has a gap {where}, so give the full sequence instead.")
        elif not areNumberedInOrder(first, second):
            raise OpenMMException(
                f"The numbering has a gap {where}, so give the full sequence instead (or, if no residue is missing, "
                "the PDBFile or Modeller, whose positions show that)."
            )
        elif hasLinks and ends == ("C", "N") and second.name in app.PDBFile._standardResidues and not isLinked:
            raise OpenMMException(f"The chain has a gap {where} (no bond), so give the full sequence instead.")


def readTopology(topology: app.Topology, positions: Array | None) -> Protein:
    peptides = [peptide for chain in topology.chains() if (peptide := findPeptide(chain, positions))]
    # A lone amino acid beside a protein is a ligand.
    peptides = [peptide for peptide in peptides if len(peptide) > 1] or peptides
    if not peptides:
        raise OpenMMException("The topology has no amino acids.")
    if len(peptides) > 1:
        chains = ", ".join(f"{peptide[0].chain.id.strip() or '?'}: {len(peptide)} residues" for peptide in peptides)
        raise OpenMMException(
            f"The topology has {len(peptides)} protein chains ({chains}), but BioEmu samples one, so delete the others "
            "or give the full sequence."
        )
    residues = peptides[0]
    for residue in residues:
        if not native.getResidueCode(residue.name):
            raise OpenMMException(
                f"The residue {getLabel(residue)} is no amino acid that we know, so give the sequence instead."
            )
    checkContinuity(topology, residues, positions)
    return Protein(
        native.parseSequence("".join(native.getResidueCode(residue.name) for residue in residues)),
        [(str(residue.id), residue.insertionCode.strip(), str(residue.chain.id)) for residue in residues],
    )
