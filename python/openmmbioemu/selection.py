"""Picking the protein out of a structure's residues."""

import string
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain as concatenate
from itertools import count

import numpy as np
from openmm import OpenMMException, app

import openmmbioemu.native as native

from .residues import CAPS, LAST_OXYGENS, LOOKALIKES
from .values import Array


@dataclass
class ResidueRecord:
    chain: str
    name: str
    id: str
    insertionCode: str
    # Each atom's name, and its index in the file
    atoms: list[tuple[str, int]]


@dataclass
class Selection:
    """The protein's topology, and where its atoms are among a file's."""

    topology: app.Topology
    indices: Array
    total: int


def listResidues(topology: app.Topology) -> Iterable[ResidueRecord]:
    for residue in topology.residues():
        atoms = [(atom.name, atom.index) for atom in residue.atoms()]
        yield ResidueRecord(
            str(residue.chain.id or "").strip(), residue.name, str(residue.id), residue.insertionCode.strip(), atoms
        )


def isProtein(residue: ResidueRecord) -> bool:
    names = {name for name, _ in residue.atoms}
    if names >= {"N", "CA", "C"}:
        return residue.name not in LOOKALIKES
    return residue.name in CAPS or ("CA" in names and bool(native.getResidueCode(residue.name)))


def splitChains(residues: Iterable[ResidueRecord]) -> list[list[ResidueRecord]]:
    """Formats without chain names still show a chain's end, by its last oxygen, its caps or a repeated number."""
    chains: list[list[ResidueRecord]] = []
    labels: set[tuple[str, str]] = set()
    for residue in filter(isProtein, residues):
        label = residue.id, residue.insertionCode
        last = chains[-1][-1] if chains else None
        ended = last and (
            LAST_OXYGENS & {name for name, _ in last.atoms} or (last.name in CAPS and len(chains[-1]) > 1)
        )
        isRepeat = label in labels and last and label != (last.id, last.insertionCode)
        if last is None or ended or last.chain != residue.chain or residue.name == "ACE" or isRepeat:
            chains.append([])
            labels.clear()
        labels.add(label)
        chains[-1].append(residue)
    # A lone amino acid or cap beside a protein is a ligand.
    return [chain for chain in chains if len(chain) > 1] or [chain for chain in chains if chain[0].name not in CAPS]


def getElement(name: str) -> app.Element | None:
    """A protein's atom names say this more reliably than a file's own column does."""
    symbol = "Se" if name == "SE" else name.lstrip(string.digits)[:1]
    return app.Element.getBySymbol(symbol) if symbol in ("H", "D", "C", "N", "O", "S", "P", "Se") else None


def selectProtein(
    residues: Iterable[ResidueRecord], total: int, source: object, chainId: str | None = None
) -> Selection:
    chains, topology, indices, ids = splitChains(residues), app.Topology(), [], list[str]()
    taken = {chain[0].chain for chain in chains}
    spare = (name for name in concatenate(string.ascii_uppercase, map(str, count(1))) if name not in taken)
    for members in chains:
        ids.append(members[0].chain if members[0].chain not in ("", *ids) else next(spare))
        if chainId in (None, ids[-1]):
            chain = topology.addChain(ids[-1])
            for member in members:
                residue = topology.addResidue(member.name, chain, member.id, member.insertionCode)
                for name, index in member.atoms:
                    topology.addAtom(name, getElement(name), residue)
                    indices.append(index)
    if not indices:
        raise OpenMMException(
            f"{source} has no protein" + (f" chain {chainId}, only {', '.join(ids)}." if ids else ".")
        )
    return Selection(topology, np.array(indices), total)


def selectFromTopology(topology: app.Topology, source: object, chainId: str | None = None) -> Selection:
    return selectProtein(listResidues(topology), topology.getNumAtoms(), source, chainId)
