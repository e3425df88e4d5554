"""Converting between OpenMM's Topology, which exists only in Python, and the plugin's."""

from typing import Any

from openmm import app

import openmmbioemu.native as native


def createResidue(name: str, number: str, insertionCode: str, chain: str) -> Any:
    residue = native.Residue()
    residue.name, residue.id, residue.insertionCode, residue.chainId = name, number, insertionCode, chain
    return residue


def getLabel(residue: app.Residue) -> str:
    return f"{residue.name} {residue.id}{residue.insertionCode.strip()}"


def getSequence(topology: app.Topology) -> str:
    """Of the amino acids, so without caps or solvent."""
    return "".join(native.getResidueCode(residue.name) for residue in topology.residues())


def hasOnlySampledAtoms(topology: app.Topology) -> bool:
    """BioEmu's own five atoms, which no simulation has."""
    return {atom.name for atom in topology.atoms()} == {"N", "CA", "C", "CB", "O"}


def isNumberedFromZero(topology: app.Topology) -> bool:
    """Whether there is one chain, and each residue's number is its index, as in the bioemu package's files."""
    return topology.getNumChains() == 1 and all(residue.id == str(residue.index) for residue in topology.residues())


def numberResiduesFromOne(topology: app.Topology) -> None:
    for residue in topology.residues():
        residue.id = str(residue.index + 1)


def toNative(topology: app.Topology) -> Any:
    result = native.Topology()
    residues, atoms = result.residues, result.atoms
    for residue in topology.residues():
        residues.append(
            createResidue(residue.name, str(residue.id), residue.insertionCode.strip(), str(residue.chain.id))
        )
    atom = native.Atom()
    for source in topology.atoms():
        atom.name, atom.residue = source.name, source.residue.index
        atom.element = source.element.symbol if source.element else ""
        atoms.append(atom)
    return result


def fromNative(source: Any) -> app.Topology:
    topology = app.Topology()
    chain, residues = None, []
    for residue in source.residues:
        if chain is None or chain.id != residue.chainId:
            chain = topology.addChain(residue.chainId)
        residues.append(topology.addResidue(residue.name, chain, residue.id, residue.insertionCode))
    for atom in source.atoms:
        element = app.Element.getBySymbol(atom.element) if atom.element else None
        topology.addAtom(atom.name, element, residues[atom.residue])
    topology.createStandardBonds()
    return topology
