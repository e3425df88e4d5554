"""A System of the solute whose atoms are soft, in which overlaps come apart with no huge force, and at little cost."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import combinations
from typing import Any

import openmm

from .composition import Composition

# In nm. A polar hydrogen is small, so that hydrogen bonds stay, and so is a metal.
RADII = {"H": 0.11, "D": 0.11, "C": 0.175, "N": 0.15, "O": 0.145, "S": 0.175, "P": 0.175, "Cl": 0.17, "F": 0.14}
POLAR_HYDROGEN, OTHER_RADIUS = 0.04, 0.06
# In kJ/mol per nm or radian, squared
BOND_STIFFNESS, ANGLE_STIFFNESS, REPULSION = 300_000, 400, 8000


def copyTerms(
    system: openmm.System, kind: type, term: str, width: int, places: dict[int, int]
) -> Iterator[tuple[Any, ...]]:
    """The parameters of each bond, angle or torsion that lies within the solute, with its atoms renumbered."""
    for force in system.getForces():
        if isinstance(force, kind):
            read: Callable[[int], list[Any]] = getattr(force, f"get{term}Parameters")
            for index in range(getattr(force, f"getNum{term}s")()):
                values = read(index)
                if all(atom in places for atom in values[:width]):
                    yield *(places[atom] for atom in values[:width]), *values[width:]


def createBonds(system: openmm.System, places: dict[int, int], composition: Composition, builder: Any) -> openmm.Force:
    force, missing = openmm.HarmonicBondForce(), {frozenset(bond) for bond in composition.bonds}
    constraints = map(system.getConstraintParameters, range(system.getNumConstraints()))
    terms = [(places[a], places[b], length, BOND_STIFFNESS) for a, b, length in constraints if a in places]
    for term in (*copyTerms(system, openmm.HarmonicBondForce, "Bond", 2, places), *terms):
        force.addBond(*term)
        missing.discard(frozenset(term[:2]))
    for first, second in sorted(map(sorted, missing)):  # AMOEBA's bonds have another form.
        force.addBond(first, second, builder.getBondLength(first, second), BOND_STIFFNESS)
    return force


def createAngles(system: openmm.System, places: dict[int, int], neighbors: dict[int, list[int]]) -> openmm.Force:
    force = openmm.HarmonicAngleForce()
    for term in copyTerms(system, openmm.HarmonicAngleForce, "Angle", 3, places):
        force.addAngle(*term)
    if force.getNumAngles() == 0:
        for center, around in neighbors.items():
            for first, second in combinations(around, 2):
                force.addAngle(first, center, second, math.radians(120 if len(around) == 3 else 109.5), ANGLE_STIFFNESS)
    return force


def createTorsions(
    system: openmm.System, places: dict[int, int], neighbors: dict[int, list[int]], elements: list[str]
) -> openmm.Force:
    force = openmm.PeriodicTorsionForce()
    for term in copyTerms(system, openmm.PeriodicTorsionForce, "Torsion", 4, places):
        if term[-1]._value != 0:
            force.addTorsion(*term)
    for center, around in neighbors.items():  # Not every force field keeps a carbon flat with this kind of torsion.
        if len(around) == 3 and elements[center] == "C":
            force.addTorsion(around[0], around[1], center, around[2], 2, math.pi, 20)
    return force


def createRepulsion(composition: Composition, neighbors: dict[int, list[int]], elements: list[str]) -> openmm.Force:
    force = openmm.CustomNonbondedForce(f"{REPULSION}*max(0, radius1+radius2-r)^2")
    force.addPerParticleParameter("radius")
    force.setNonbondedMethod(force.CutoffNonPeriodic)
    force.setCutoffDistance(2 * max(RADII.values()))
    for atom, element in enumerate(elements):
        isPolar = element in ("H", "D") and any(elements[other] != "C" for other in neighbors[atom])
        force.addParticle([POLAR_HYDROGEN if isPolar else RADII.get(element, OTHER_RADIUS)])
    force.createExclusionsFromBonds(composition.bonds, 3)
    return force


def createSoftSystem(system: openmm.System, composition: Composition, builder: Any) -> openmm.System:
    """It has the bonds, angles and torsions of the user's System, so that little is left to relax in that."""
    places = {atom: place for place, atom in enumerate(composition.solute.tolist())}
    elements = [atom.element for atom in composition.topology.atoms]
    neighbors = defaultdict(list)
    for first, second in composition.bonds:
        neighbors[first].append(second)
        neighbors[second].append(first)
    soft = openmm.System()
    for _ in places:
        soft.addParticle(1)
    soft.addForce(createBonds(system, places, composition, builder))
    soft.addForce(createAngles(system, places, neighbors))
    soft.addForce(createTorsions(system, places, neighbors, elements))
    soft.addForce(createRepulsion(composition, neighbors, elements))
    return soft
