"""Checking that a trajectory's atoms are those of its topology, which the same number of them does not prove."""

from itertools import pairwise
from pathlib import Path

import numpy as np
from openmm import OpenMMException, app

from .progress import logger
from .residues import LAST_OXYGENS
from .values import Array

# In nm
BONDS = {("N", "CA"): 0.146, ("CA", "C"): 0.152, ("C", "O"): 0.123, ("CA", "CB"): 0.153}
CA_STEP = 0.38


def findMisfit(topology: app.Topology, frame: Array) -> str | None:
    """It goes by medians, so that it holds for a frame that is split across its box."""
    residues = [{atom.name: atom.index for atom in residue.atoms()} for residue in topology.residues()]
    steps = [(first["CA"], second["CA"]) for first, second in pairwise(residues) if "CA" in first and "CA" in second]
    kinds = [("neighbouring CA atoms", CA_STEP, steps)]
    for (a, b), length in BONDS.items():
        kinds.append(
            (f"{a} and {b}", length, [(atoms[a], atoms[b]) for atoms in residues if a in atoms and b in atoms])
        )
    for name, expected, pairs in kinds:
        if len(pairs) > 2:
            found = np.median(np.linalg.norm(np.subtract(*frame[np.transpose(pairs)]), axis=-1))
            if abs(found / expected - 1) > 0.25:
                return f"{name} are {found:.2f} nm apart, not {expected:.2f}"
    return None


def findAtomOrder(topology: app.Topology, frame: Array, path: Path) -> Array | None:
    """Where the topology's atoms are in the frame, or None if they are in order."""
    misfit = findMisfit(topology, frame)
    if misfit is None:
        return None
    # The PDB has C and O after CA, and GROMACS moves them to the end of the residue.
    keys = [(atom.residue.index, atom.name in {"C", "O"} | LAST_OXYGENS) for atom in topology.atoms()]
    order = np.argsort(sorted(range(len(keys)), key=keys.__getitem__))
    if findMisfit(topology, frame[order]):
        raise OpenMMException(f"{path} does not fit its topology: {misfit}.")
    logger.warning("%s has C and O last in each residue, unlike its topology, so its atoms are put in order.", path)
    return order
