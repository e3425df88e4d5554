"""Putting a solute in the user's periodic box, with their own waters and ions."""

from functools import cache

import numpy as np
import openmm
from openmm import OpenMMException, app, unit

import openmmbioemu.native as native

from ..values import Array
from .composition import Composition
from .forcefields import STOCK_DIRECTORY


@cache
def readWater() -> tuple[Array, float]:
    """OpenMM's cube of liquid TIP3P. Relaxation gives it any other model's shape."""
    cube = app.PDBFile(str(STOCK_DIRECTORY / "tip3p.pdb"))
    positions = cube.getPositions(asNumpy=True).value_in_unit(unit.nanometer)
    return positions.reshape(-1, 3, 3), cube.topology.getUnitCellDimensions()[0].value_in_unit(unit.nanometer)


def getCutoff(system: openmm.System) -> float:
    forces = [force for force in system.getForces() if force.usesPeriodicBoundaryConditions()]
    cutoffs = [force.getCutoffDistance() for force in forces if hasattr(force, "getCutoffDistance")]
    return max((cutoff.value_in_unit(unit.nanometer) for cutoff in cutoffs), default=0.0)


def checkImages(composition: Composition, solute: Array, box: Array, cutoff: float) -> None:
    if (distance := native.findImageDistance(solute, box, cutoff)) < cutoff:
        diameter = native.findDiameter(native.Ensemble(composition.topology, solute[None]))
        raise OpenMMException(
            f"it comes within {distance:.2f} nm of its own image, and the cutoff is {cutoff:.2f} nm. It needs a box at "
            f"least {np.ceil(10 * (diameter + cutoff)) / 10:.1f} nm wide, and this one's least width is "
            f"{np.linalg.norm(box, axis=1).min():.1f} nm"
        )


def addSolvent(composition: Composition, positions: Array, box: Array, seed: int) -> None:
    waters, ions = composition.waters.ravel(), composition.ions
    if len(waters) > 0:
        # solvate() fills the cell at the origin, and external forces may have moved the solute out of it.
        solute = positions[composition.solute]
        offset = (solute.min(axis=0) + solute.max(axis=0) - box.diagonal()) / 2
        placed = offset + native.solvate(solute - offset, box, *readWater(), len(waters) // 3, len(ions), seed)
        positions[waters], positions[ions] = placed[: len(waters)], placed[len(waters) :]
