"""How well side chains were rebuilt, by MDTraj's dihedrals. The tests and the benchmark share this."""

import csv

import mdtraj
import numpy as np
from scipy.spatial import KDTree

TOLERANCE = np.radians(40)
SYMMETRIC_CHI2 = {"ASP", "PHE", "TYR"}
BACKBONE = {"N", "CA", "C", "O", "OXT", "CB"}
# Bondi's radii in nm. Two atoms clash if they overlap by more than this, or by more than a hydrogen bond lets N and O.
RADII = {"C": 0.170, "N": 0.155, "O": 0.152, "S": 0.180}
OVERLAP, POLAR_OVERLAP = 0.06, 0.08


def listHeldOut(crystals):
    with (crystals / "index.csv").open() as file:
        return [crystals / row["file"] for row in csv.DictReader(file) if row["in_db379"] == "1"]


def keepBackbone(trajectory):
    return trajectory.atom_slice(trajectory.topology.select("name N CA C O"))


def measureChis(trajectory):
    """For chi1 and chi2, the angles of the first frame by residue index."""
    results = (mdtraj.compute_chi1(trajectory, periodic=False), mdtraj.compute_chi2(trajectory, periodic=False))
    return [
        {
            trajectory.topology.atom(atoms[1]).residue.index: angle
            for atoms, angle in zip(indices, angles[0], strict=True)
        }
        for indices, angles in results
    ]


def countRecovered(crystal, packed):
    """Right and all for chi1, and right and all for chi1+2."""
    (true1, true2), (chi1, chi2) = measureChis(crystal), measureChis(packed)

    def isNear(first, second, period=2 * np.pi):
        return abs((first - second + period / 2) % period - period / 2) <= TOLERANCE

    first = {index: isNear(chi1[index], angle) for index, angle in true1.items()}
    periods = [np.pi if residue.name in SYMMETRIC_CHI2 else 2 * np.pi for residue in crystal.topology.residues]
    both = [
        first[index] and isNear(chi2[index], angle, periods[index]) for index, angle in true2.items() if index in first
    ]
    return np.array([sum(first.values()), len(first), sum(both), len(both)])


def countClashes(trajectory):
    """Between residues, with at least one atom past CB. Disulfides and proline's bond to its neighbour are left out."""
    atoms, positions, count = list(trajectory.topology.atoms), trajectory.xyz[0], 0
    for i, j in KDTree(positions).query_pairs(2 * RADII["S"] - OVERLAP):
        first, second = atoms[i], atoms[j]
        step, names = second.residue.index - first.residue.index, {first.name, second.name}
        isBonded = names <= {"SG", "CB"} and first.residue.name == second.residue.name == "CYS"
        isBonded |= step == 1 and (second.residue.name, second.name) == ("PRO", "CD") and first.name in BACKBONE
        if step != 0 and not names <= BACKBONE and not isBonded:
            allowed = POLAR_OVERLAP if {first.name[0], second.name[0]} <= {"N", "O"} else OVERLAP
            count += (
                np.linalg.norm(positions[i] - positions[j]) < RADII[first.name[0]] + RADII[second.name[0]] - allowed
            )
    return int(count)
