"""External forces: those that depend on the protein's location or orientation, or on reference positions.

They refer to the user's own structure, so relaxing with them would deform a seed. Instead they decide its placement.
"""

import copy
import math
import re
from xml.etree import ElementTree

import numpy as np
import openmm
from openmm import OpenMMException

from ..values import Array
from .systems import copySystem, createReferenceContext

ALWAYS_EXTERNAL = openmm.CustomExternalForce, openmm.OrientationRestraintForce, openmm.RMSDForce
# These classes can read absolute coordinates. Plugin forces have the Python type Force.
POSSIBLY_EXTERNAL = (
    openmm.CustomCentroidBondForce,
    openmm.CustomCompoundBondForce,
    openmm.CustomManyParticleForce,
    openmm.Force,
    openmm.PythonForce,
)
# In nm. The long translations leave the flat bottom of a restraint.
PROBE_TRANSLATIONS = 0.5, 1, 2, 5, 20, 50
# In nm: the mean distance between atoms in water.
PROBE_SPACING = 0.215
# Allows for a force that is computed in float32.
PROBE_RELATIVE_TOLERANCE = 1e-3
# In nm. Only an energy with no minimum, such as that of a uniform field, reaches it.
MAX_TRANSLATION = 100


def usesCoordinates(expression: str) -> bool:
    """Whether a custom expression reads x, y or z without defining it."""
    return bool(set(re.findall(r"\b[xyz]\b", expression)) - set(re.findall(r"\b([xyz])\s*=", expression)))


def checkForceIsSupported(force: openmm.Force) -> None:
    """Refuse a force that depends on the coordinate frame and cannot be separated from the force field."""
    if isinstance(force, openmm.CustomGBForce):
        expressions = [force.getComputedValueParameters(index)[1] for index in range(force.getNumComputedValues())]
        expressions += [force.getEnergyTermParameters(index)[0] for index in range(force.getNumEnergyTerms())]
        if any(usesCoordinates(expression) for expression in expressions):
            raise OpenMMException(
                "The System's CustomGBForce depends on x, y or z, like an implicit membrane, and a sample does not "
                "define the protein's position in it. Seed with a System that lacks this force."
            )
    if isinstance(force, openmm.ATMForce):
        particles = ElementTree.fromstring(openmm.XmlSerializer.serialize(force)).findall("Particles/Particle")
        if any(float(value) for particle in particles for key, value in particle.items() if key.startswith("d")):
            raise OpenMMException(
                "The System's ATMForce has fixed displacements, which are valid only for the original orientation of "
                "the protein. Seed with a System that lacks this force."
            )


def changesUnderRigidMotion(force: openmm.Force, system: openmm.System) -> bool:
    """Compare the energy of a synthetic configuration with the energies of translated and rotated copies."""
    from scipy.spatial.transform import Rotation

    random = np.random.default_rng(0)
    particleCount = system.getNumParticles()
    gridSize = math.ceil(math.cbrt(particleCount))
    gridPoints = np.column_stack(np.unravel_index(np.arange(particleCount), (gridSize,) * 3))
    positions = PROBE_SPACING * (gridPoints + random.uniform(-0.2, 0.2, gridPoints.shape))

    probe = openmm.System()
    for index in range(particleCount):
        probe.addParticle(system.getParticleMass(index))
    probe.addForce(copy.deepcopy(force))
    # No periodic image is in range in this box, so an internal energy is also invariant under rotation.
    boxWidth = 4 * PROBE_SPACING * gridSize + max(
        max(vector._value) for vector in system.getDefaultPeriodicBoxVectors()
    )
    probe.setDefaultPeriodicBoxVectors(*boxWidth * np.eye(3))

    def computeEnergy(movedPositions: Array) -> float:
        context.setPositions(movedPositions)
        return context.getState(energy=True).getPotentialEnergy()._value

    rotations = Rotation.random(len(PROBE_TRANSLATIONS), random)
    try:
        context = createReferenceContext(probe)
        for name, value in dict(context.getParameters()).items():
            context.setParameter(name, value or 1)  # A restraint with a strength of 0 may be enabled later.
        initialEnergy = computeEnergy(positions)
        energies = [
            computeEnergy(rotations[index].apply(positions + distance))
            for index, distance in enumerate(PROBE_TRANSLATIONS)
        ]
    except OpenMMException:  # The force rejects the synthetic configuration. Relaxation reports any real error.
        return False
    return not np.allclose(energies, initialEnergy, PROBE_RELATIVE_TOLERANCE, 1e-6, equal_nan=True)


def isExternalForce(force: openmm.Force, system: openmm.System) -> bool:
    checkForceIsSupported(force)
    if isinstance(force, openmm.CustomCVForce):
        variables = map(force.getCollectiveVariable, range(force.getNumCollectiveVariables()))
        return any(isExternalForce(variable, system) for variable in variables)
    # AMOEBA's bonded terms read coordinates, but are internal, and compiling them takes many seconds.
    if type(force) in POSSIBLY_EXTERNAL and not force.getName().startswith("Amoeba"):
        return changesUnderRigidMotion(force, system)
    return isinstance(force, ALWAYS_EXTERNAL)


class ExternalForces:
    """Evaluates the forces of `system` that have these indices."""

    def __init__(self, system: openmm.System, forceIndices: list[int]) -> None:
        self.classNames = sorted({type(system.getForce(index)).__name__ for index in forceIndices})
        self._context = createReferenceContext(copySystem(system, forceIndices, keepConstraints=False))

    def computeForces(self, positions: Array) -> tuple[float, Array]:
        """The energy in kJ/mol, and the force on each particle in kJ/mol/nm."""
        self._context.setPositions(positions)
        self._context.computeVirtualSites()
        state = self._context.getState(energy=True, forces=True)
        return state.getPotentialEnergy()._value, state.getForces(asNumpy=True)._value

    def minimizeRigidBody(self, positions: Array, bodyIndices: Array) -> Array:
        """Return `positions` with the particles `bodyIndices` translated and rotated to minimize the energy."""
        from scipy.optimize import minimize
        from scipy.spatial.transform import Rotation

        center = positions[bodyIndices].mean(axis=0)

        def moveBody(translation: Array, quaternion: Array) -> Array:
            moved = positions.copy()
            moved[bodyIndices] = Rotation.from_quat(quaternion).apply(positions[bodyIndices] - center)
            moved[bodyIndices] += center + translation
            return moved

        def computeEnergyAndGradient(parameters: Array) -> tuple[float, Array]:
            translation, quaternion = parameters[:3], parameters[3:]
            moved = moveBody(translation, quaternion)
            energy, forces = self.computeForces(moved)
            torque = np.cross(moved[bodyIndices] - center - translation, forces[bodyIndices]).sum(axis=0)
            # The derivative with respect to an unnormalized quaternion q is -2 torque q / |q|^2, a quaternion product.
            vector, scalar = quaternion[:3], quaternion[3]
            product = np.append(scalar * torque + np.cross(torque, vector), -torque @ vector)
            return energy, -np.append(forces[bodyIndices].sum(axis=0), 2 * product / (quaternion @ quaternion))

        # Translation comes first, so that the orientation changes only if the energy depends on it.
        parameters = np.array([0, 0, 0, 0, 0, 0, 1.0])
        for rotationBounds in ([(0, 0)] * 3 + [(1, 1)], [(None, None)] * 4):
            bounds = [(-MAX_TRANSLATION, MAX_TRANSLATION)] * 3 + rotationBounds
            parameters = minimize(computeEnergyAndGradient, parameters, method="L-BFGS-B", jac=True, bounds=bounds).x
        hasMinimum = np.abs(parameters[:3]).max() < MAX_TRANSLATION
        return moveBody(parameters[:3], parameters[3:]) if hasMinimum else positions


def superposePositions(positions: Array, reference: Array, atomIndices: Array) -> Array:
    """Return `positions`, moved rigidly so that the atoms `atomIndices` fit those of `reference`."""
    from scipy.spatial.transform import Rotation

    center, referenceCenter = positions[atomIndices].mean(axis=0), reference[atomIndices].mean(axis=0)
    rotation, _ = Rotation.align_vectors(reference[atomIndices] - referenceCenter, positions[atomIndices] - center)
    return rotation.apply(positions - center) + referenceCenter
