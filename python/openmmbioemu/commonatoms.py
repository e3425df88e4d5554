"""Finding the atoms that joined files or ensembles have in common."""

from collections.abc import Sequence

import numpy as np
from openmm import OpenMMException, app

import openmmbioemu.native as native

from .progress import logger
from .values import Array

# A residue's index and an atom's name
AtomKey = tuple[int, str]
BACKBONE_ATOMS = {"N", "CA", "C", "O"}
# The names vary between force fields, and many structures lack these atoms.
TERMINAL_OXYGENS = {"O", "OXT", "OT1", "OT2", "OC1", "OC2", "O1", "O2"}
# Experimental structures lack a few disordered side chains. More means a coarser representation.
MAX_DROPPED_SIDE_CHAIN_FRACTION = 0.1


def listAtoms(topology: app.Topology) -> list[AtomKey]:
    return [(atom.residue.index, atom.name) for atom in topology.atoms()]


def listResidueCodes(topology: app.Topology) -> list[str]:
    return [native.getResidueCode(residue.name) for residue in topology.residues()]


def listMeasuredAtoms(topology: app.Topology) -> set[AtomKey]:
    """The heavy atoms, without the oxygens of each chain's last residue."""
    lastResidues = {residue for chain in topology.chains() for residue in list(chain.residues())[-1:]}
    return {
        (atom.residue.index, atom.name)
        for atom in topology.atoms()
        if atom.element is not None
        and atom.element.atomic_number > 1
        and not (atom.residue in lastResidues and atom.name in TERMINAL_OXYGENS)
    }


def checkDroppedAtoms(topologies: dict[app.Topology, object], commonAtoms: set[AtomKey], isAccepted: bool) -> None:
    """Refuse to change the measurements of some inputs because another one lacks atoms. The values name the inputs."""
    heavyAtoms = set[AtomKey]().union(*map(listMeasuredAtoms, topologies))
    droppedAtoms = heavyAtoms - commonAtoms
    if isAccepted or not droppedAtoms:
        return
    smallest = max(topologies, key=lambda topology: len(droppedAtoms.difference(listAtoms(topology))))
    description = (
        f"Joining drops {len(droppedAtoms)} of the {len(heavyAtoms)} heavy atoms from every frame, since "
        f"{topologies[smallest]} lacks {len(droppedAtoms.difference(listAtoms(smallest)))} of them."
    )
    sideChainAtoms = {(residue, name) for residue, name in heavyAtoms if name not in {*BACKBONE_ATOMS, "CB"}}
    dropsBackbone = any(name in BACKBONE_ATOMS for _, name in droppedAtoms)
    dropsSideChains = len(droppedAtoms & sideChainAtoms) > MAX_DROPPED_SIDE_CHAIN_FRACTION * len(sideChainAtoms)
    if dropsBackbone or dropsSideChains:
        raise OpenMMException(f"{description} Use it separately, or in Python pass commonAtoms=True to accept that.")
    logger.warning("%s", description)


def findCommonAtoms(
    topologies: Sequence[app.Topology], names: Sequence[object], isDroppingAccepted: bool
) -> tuple[app.Topology, list[Array | None]]:
    """The topology of the common atoms, and their indices in each input, or None if it has just those in order."""
    first, nameByTopology = topologies[0], dict(zip(topologies, names, strict=True))
    expectedCodes, firstAtoms = listResidueCodes(first), listAtoms(first)
    indexMaps = {}
    for topology, name in nameByTopology.items():
        if listResidueCodes(topology) != expectedCodes:
            raise OpenMMException(f"{name} has other residues than {names[0]}, so they are not one ensemble.")
        if (atoms := listAtoms(topology)) != firstAtoms:
            indexMaps[topology] = {atom: index for index, atom in enumerate(atoms)}
    if not indexMaps:
        return first, [None] * len(topologies)
    commonAtoms = set(firstAtoms).intersection(*indexMaps.values())
    checkDroppedAtoms(nameByTopology, commonAtoms, isDroppingAccepted)
    modeller = app.Modeller(first, np.zeros((len(firstAtoms), 3)))
    modeller.delete([atom for atom, key in zip(first.atoms(), firstAtoms, strict=True) if key not in commonAtoms])
    firstMap = {atom: index for index, atom in enumerate(firstAtoms)}
    keptAtoms = [atom for atom in firstAtoms if atom in commonAtoms]
    indices = {
        topology: np.array([indexMaps.get(topology, firstMap)[atom] for atom in keptAtoms], int)
        for topology in nameByTopology
    }
    return modeller.topology, [indices[topology] for topology in topologies]
