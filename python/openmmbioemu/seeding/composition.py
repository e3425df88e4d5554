"""Sorting a user's particles into the protein, ligands, water and free ions."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
import openmm
from openmm import OpenMMException, app

import openmmbioemu.native as native

from ..topology import createResidue, getLabel
from ..values import Array

SALT = {"Li", "Na", "K", "Rb", "Cs", "F", "Cl", "Br", "I"}
# In nm: how near the atoms are that hold an ion.
COORDINATION = 0.3
# In nm: the equilibrium lengths of amide and disulfide bonds. Urey-Bradley terms between these elements are longer.
LINK_LENGTH_RANGES = {frozenset(("C", "N")): (0.12, 0.16), frozenset(("S",)): (0.19, 0.22)}


@dataclass
class Composition:
    """Indices of particles. Virtual sites are in none of these, since OpenMM places them."""

    # The chain's atoms, and then the ligands'. `topology` and `bonds` count within these.
    solute: Array
    topology: Any
    bonds: list[tuple[int, int]]
    chainLength: int
    # (molecules, 3), with O first
    waters: Array
    ions: Array
    # (particles, 2): each Drude particle, and the atom that it sits on
    riders: Array


def findChain(topology: app.Topology) -> list[app.Residue]:
    residues = list(topology.residues())
    linked = {
        n.residue.index
        for bond in topology.bonds()
        for c, n in (bond, bond[::-1])
        if (c.name, n.name) == ("C", "N") and n.residue.index == c.residue.index + 1
    }
    chains: list[list[app.Residue]] = []
    for index in sorted(linked):
        if index - 1 not in linked:
            chains.append([residues[index - 1]])
        chains[-1].append(residues[index])
    if not chains:
        raise OpenMMException("The topology has no peptide bonds, so it has no protein, or it was made without bonds.")
    if len(chains) > 1:
        raise OpenMMException(
            f"The topology has a second chain, from {getLabel(chains[1][0])} in chain {chains[1][0].chain.id}. "
            "A sample is one chain, and says nothing of where another lies."
        )
    return chains[0]


def findSystemLinks(system: openmm.System, chain: list[app.Residue]) -> list[tuple[app.Atom, app.Atom]]:
    """The amide and disulfide bonds between residues in the System. A PDB file omits the one that closes a cycle."""
    atoms = {atom.index: atom for residue in chain for atom in residue.atoms() if atom.element is not None}
    terms = [system.getConstraintParameters(index) for index in range(system.getNumConstraints())]
    for force in system.getForces():
        if isinstance(force, openmm.HarmonicBondForce):
            terms += [force.getBondParameters(index)[:3] for index in range(force.getNumBonds())]
    links = []
    for firstIndex, secondIndex, length in terms:
        first, second = atoms.get(firstIndex), atoms.get(secondIndex)
        if first is None or second is None or first.residue is second.residue:
            continue
        minLength, maxLength = LINK_LENGTH_RANGES.get(frozenset((first.element.symbol, second.element.symbol)), (0, 0))
        if minLength < length._value < maxLength:
            links.append((first, second))
    return links


def isFreeIon(ion: app.Atom, holders: list[int], positions: Array | None) -> bool:
    """Salt is free unless it sits in a site. Another ion is free only if the positions show that nothing holds it."""
    isSalt = ion.element.symbol in SALT
    if positions is None:
        return isSalt
    contacts = (np.linalg.norm(positions[holders] - positions[ion.index], axis=1) < COORDINATION).sum()
    return bool(contacts < (4 if isSalt else 1))


def findRiders(topology: app.Topology, system: openmm.System) -> Array:
    parents = {
        force.getParticleParameters(i)[0]: force.getParticleParameters(i)[1]
        for force in system.getForces()
        if isinstance(force, openmm.DrudeForce)
        for i in range(force.getNumParticles())
    }
    for atom in topology.atoms():
        if atom.element is None and not system.isVirtualSite(atom.index) and atom.index not in parents:
            raise OpenMMException(f"{atom.name} of {getLabel(atom.residue)} has no element, and is no virtual site.")
    return np.array(list(parents.items()), int).reshape(-1, 2)


def checkLigands(ligands: list[app.Residue], choice: str, positions: Array | None) -> None:
    if choice not in ("refuse", "carry"):
        raise OpenMMException(f'ligands must be "refuse" or "carry", not "{choice}".')
    counts = Counter(residue.name for residue in ligands)
    firsts = {residue.name: getLabel(residue) for residue in reversed(ligands)}
    names = ", ".join(firsts[name] if count == 1 else f"{count} of {name}" for name, count in counts.items())
    if ligands and choice == "refuse":
        raise OpenMMException(
            f"The topology has ligands or ions that may be bound ({names}), and a sample says nothing of them. "
            "Remove them, or give positions and set ligands to carry, which moves each with its pocket."
        )
    if ligands and positions is None:
        raise OpenMMException(f"Carrying {names} needs positions that show the pocket.")


def findComposition(topology: app.Topology, system: openmm.System, positions: Array | None, choice: str) -> Composition:
    riders = findRiders(topology, system)
    skipped = set(riders[:, 0].tolist())

    def getAtoms(residue: app.Residue) -> list[app.Atom]:
        return [atom for atom in residue.atoms() if not (atom.index in skipped or system.isVirtualSite(atom.index))]

    chain = findChain(topology)
    waters, singles, ligands = [], [], []
    for residue in topology.residues():
        if chain[0].index <= residue.index <= chain[-1].index:
            continue
        atoms = sorted(getAtoms(residue), key=lambda atom: -atom.element.atomic_number)
        # Without a box, waters are the few that a crystal had.
        if [atom.element.atomic_number for atom in atoms] == [8, 1, 1] and system.usesPeriodicBoundaryConditions():
            waters.append([atom.index for atom in atoms])
        elif len(atoms) == 1:
            singles += atoms
        elif atoms:
            if choice == "carry" and not any(residue.internal_bonds()):
                raise OpenMMException(f"The topology has no bonds for {getLabel(residue)}, as CONECT records give.")
            ligands.append(residue)
    holders = [
        atom.index for one in chain + ligands for atom in getAtoms(one) if atom.element.symbol in ("N", "O", "S")
    ]
    ions = {atom.index for atom in singles if waters and isFreeIon(atom, holders, positions)}
    ligands += [atom.residue for atom in singles if atom.index not in ions]
    checkLigands(ligands, choice, positions)

    solute, places = native.Topology(), dict[int, int]()
    record = native.Atom()
    for number, residue in enumerate(chain + ligands):
        solute.residues.append(createResidue(residue.name, str(residue.id), residue.insertionCode.strip(), ""))
        for atom in getAtoms(residue):
            places[atom.index] = len(places)
            record.name, record.element, record.residue = atom.name, atom.element.symbol, number
            solute.atoms.append(record)
    pairs = (
        sorted((first.index, second.index)) for first, second in (*topology.bonds(), *findSystemLinks(system, chain))
    )
    bonds = sorted({(places[first], places[second]) for first, second in pairs if first in places and second in places})
    return Composition(
        np.array(list(places)),
        solute,
        bonds,
        len(chain),
        np.array(waters, int).reshape(-1, 3),
        np.array(sorted(ions), int),
        riders,
    )
