"""Converting to and from MDAnalysis, which is imported only here."""

from typing import Any

import numpy as np
from openmm import app

from .selection import getElement
from .values import Array


def read(source: Any) -> tuple[app.Topology, Array, Array, float]:
    """The topology, the positions, the boxes and the time step of a Universe or an AtomGroup."""
    group, topology = source.atoms, app.Topology()
    chain = residue = last = None
    for atom in group:
        chainId = getattr(atom, "chainID", "") or atom.segid
        if chain is None or chain.id != chainId:
            chain, last = topology.addChain(chainId), None
        if atom.resindex != last:
            last = atom.resindex
            residue = topology.addResidue(atom.resname, chain, str(atom.resid), getattr(atom, "icode", ""))
        topology.addAtom(atom.name, getElement(atom.name) if len(atom.residue.atoms) > 1 else None, residue)
    topology.createStandardBonds()
    trajectory, positions, boxes = group.universe.trajectory, [], []
    current = trajectory.frame
    for step in trajectory:
        positions.append(group.positions / 10)
        boxes.append(np.zeros((3, 3)) if step.dimensions is None else step.triclinic_dimensions / 10)
    trajectory[current]  # Put the user's Universe back where it was.
    return topology, np.array(positions), np.array(boxes), trajectory.dt if len(positions) > 1 else 0


def createUniverse(topology: app.Topology, positions: Array) -> Any:
    import MDAnalysis

    universe = MDAnalysis.Universe(topology, topology_format="OPENMMTOPOLOGY")
    universe.residues.resids = universe.residues.resnums = [int(residue.id) for residue in topology.residues()]
    return universe.load_new(10 * positions, order="fac")
