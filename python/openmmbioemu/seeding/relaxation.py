"""Relaxing and warming a structure in a copy of the user's System."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import openmm
from openmm import OpenMMException, unit

from ..values import Array
from .restrained import RestrainedContext
from .systems import copySystem

WARMING_STAGES = 5
# In ps and nm, and the share of a step that the next one keeps
DESCENT_STEP, LONGEST_MOVE, MOMENTUM = 0.004, 0.015, 0.75
# In daltons. Stiff bonds to anything lighter would not be stable at that step.
LEAST_FREE_MASS = 12


def createDescent() -> openmm.CustomIntegrator:
    """Damped dynamics with a limit on each move.

    It needs no more forces than L-BFGS does. But the long steps of that throw the charges that have no repulsion of
    their own, such as lone pairs and Drude particles, on to others.
    """
    integrator = openmm.CustomIntegrator(DESCENT_STEP)
    for name in ("before", "inertia"):
        integrator.addPerDofVariable(name, 0)
    integrator.addComputePerDof("before", "x")
    integrator.addComputePerDof("x", f"x+max(-{LONGEST_MOVE}, min({LONGEST_MOVE}, dt*({MOMENTUM}*v+dt*f/inertia)))")
    integrator.addConstrainPositions()
    integrator.addComputePerDof("v", "(x-before)/dt")
    return integrator


def prepareSystem(
    system: openmm.System, forceIndices: list[int], temperature: float, pressure: float | None
) -> openmm.System:
    own = copySystem(system, forceIndices)
    for force in own.getForces():
        force.setForceGroup(0)
        if isinstance(force, openmm.NonbondedForce):
            force.setReciprocalSpaceForceGroup(-1)
    for index in range(own.getNumParticles()):  # A frozen atom has to move too.
        if own.getParticleMass(index)._value == 0 and not own.isVirtualSite(index):
            own.setParticleMass(index, 12)
    if pressure is not None:
        if not own.usesPeriodicBoundaryConditions():
            raise OpenMMException("A pressure needs a periodic System.")
        if not any("Barostat" in type(force).__name__ for force in own.getForces()):
            own.addForce(openmm.MonteCarloBarostat(pressure, temperature))
    return own


class Relaxer:
    """Uses the forces of `system` whose indices are in `forceIndices`."""

    def __init__(
        self,
        system: openmm.System,
        forceIndices: list[int],
        anchors: Array,
        peptides: Array,
        platform: Any,
        temperature: float,
        pressure: Any,
    ) -> None:
        own = prepareSystem(system, forceIndices, temperature, pressure)
        self.box = np.array([vector.value_in_unit(unit.nanometer) for vector in own.getDefaultPeriodicBoxVectors()])
        self._temperature = temperature
        masses = np.array([own.getParticleMass(index)._value for index in range(own.getNumParticles())])
        isFree = masses > 0
        isFree[[atom for i in range(own.getNumConstraints()) for atom in own.getConstraintParameters(i)[:2]]] = False
        self._timestep = 0.0005 if (masses[isFree] < 2).any() else 0.002
        self._integrator = openmm.CompoundIntegrator()
        self._descent, self._dynamics = createDescent(), openmm.LangevinMiddleIntegrator(temperature, 5, self._timestep)
        self._integrator.addIntegrator(self._descent)
        self._integrator.addIntegrator(self._dynamics)
        self._restrained = RestrainedContext(own, self._integrator, anchors, peptides, platform)
        self.context = self._restrained.context
        inertia = np.where(isFree, np.maximum(masses, LEAST_FREE_MASS), masses)
        self._descent.setPerDofVariableByName("inertia", np.repeat(inertia[:, None], 3, axis=1))

    def relax(self, positions: Array, omegas: Sequence[float], steps: int, caution: int) -> None:
        """More caution takes shorter steps, and many more."""
        self._integrator.setCurrentIntegrator(0)
        self._descent.setStepSize(DESCENT_STEP / (1 + caution / 3))
        self.context.setPeriodicBoxVectors(*self.box)
        self._restrained.hold(positions, omegas)
        self.context.applyConstraints(self._descent.getConstraintTolerance())
        self.context.setVelocities(np.zeros_like(positions))
        self._advance(steps << caution)

    def equilibrate(self, duration: float) -> None:
        """Warm up over the first half."""
        self._integrator.setCurrentIntegrator(1)
        self.context.setVelocitiesToTemperature(self._temperature / WARMING_STAGES)
        for stage in range(1, 2 * WARMING_STAGES + 1):
            self._dynamics.setTemperature(self._temperature * min(1, stage / WARMING_STAGES))
            self._advance(math.ceil(duration / self._timestep / (2 * WARMING_STAGES)))

    def _advance(self, steps: int) -> None:
        for _ in range(steps):  # Ctrl-C is seen between these.
            self._integrator.step(1)

    def getState(self) -> openmm.State:
        """With the energy and forces of the user's System alone."""
        return self.context.getState(positions=True, energy=True, forces=True, groups={0})
