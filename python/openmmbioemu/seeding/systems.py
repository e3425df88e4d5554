"""Partial copies of the user's System."""

import copy
from collections.abc import Container

import openmm

# In K: the usual temperature of the relative motion within Drude pairs.
DRUDE_TEMPERATURE = 1
# In ps, for integrators that never step. OpenMM shifts new velocities by the forces over half a step.
NEGLIGIBLE_STEP_SIZE = 1e-9


def copySystem(system: openmm.System, forceIndices: Container[int], keepConstraints: bool = True) -> openmm.System:
    """Copy the particles, the virtual sites, the box, and the forces that have these indices."""
    result = copy.deepcopy(system)
    for index in reversed(range(result.getNumForces())):
        if index not in forceIndices:
            result.removeForce(index)
    if not keepConstraints:
        for index in reversed(range(result.getNumConstraints())):
            result.removeConstraint(index)
    return result


def createReferenceContext(system: openmm.System, integrator: openmm.Integrator | None = None) -> openmm.Context:
    integrator = integrator or openmm.VerletIntegrator(NEGLIGIBLE_STEP_SIZE)
    return openmm.Context(system, integrator, openmm.Platform.getPlatform("Reference"))


def createVelocityContext(system: openmm.System) -> openmm.Context:
    """A Context whose setVelocitiesToTemperature() respects the masses, constraints and Drude pairs of `system`."""
    drudeIndices = [index for index, force in enumerate(system.getForces()) if isinstance(force, openmm.DrudeForce)]
    if not drudeIndices:
        return createReferenceContext(copySystem(system, []))
    integrator = openmm.DrudeSCFIntegrator(NEGLIGIBLE_STEP_SIZE)
    integrator.setDrudeTemperature(DRUDE_TEMPERATURE)
    return createReferenceContext(copySystem(system, drudeIndices), integrator)
