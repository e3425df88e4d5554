"""A Context in which the backbone is held in place, and the peptide bonds are held flat."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import openmm
from openmm import OpenMMException, Platform, unit

import openmmbioemu.native as native

from ..progress import logger
from ..values import Array, toPlatform

OWN_FORCES = 31
# In kJ/mol/nm^2 and kJ/mol/radian^2; omega is free within the slack.
POSITION_STIFFNESS, OMEGA_STIFFNESS, OMEGA_SLACK = 1000, 500, math.radians(15)


def canRun(platform: Platform) -> bool:
    system = openmm.System()
    system.addParticle(1)
    try:
        if native.isEmulated(platform.getName()):
            return False
        openmm.Context(system, openmm.VerletIntegrator(1), platform)
    except OpenMMException as error:
        logger.warning("Seeding skips the %s platform, which failed to initialize: %s", platform.getName(), error)
        return False
    return True


def choosePlatform(platform: Platform | str | None, properties: Mapping[str, Any] | None) -> tuple[Platform, Any]:
    name, settings = toPlatform(platform, properties)
    known = sorted(map(Platform.getPlatform, range(Platform.getNumPlatforms())), key=lambda one: -one.getSpeed())
    if name not in ("", *(one.getName() for one in known)):
        native.checkPlatform(name, {})  # It knows why.
    chosen = Platform.getPlatform(name) if name else next(filter(canRun, known))
    # As in a Generator's properties, so that one dictionary serves both.
    if "Precision" not in chosen.getPropertyNames() or settings.get("Precision") == "fast":
        settings.pop("Precision", None)
    if chosen.getName() == "CPU":  # OpenMM's own default ignores the job's share of the cores.
        settings.setdefault("Threads", str(native.getDefaultThreads()))
    else:
        settings.pop("Threads", None)
    return chosen, settings


class RestrainedContext:
    """It takes over `system`. `peptides` has the four atoms of each omega, one after another."""

    def __init__(
        self,
        system: openmm.System,
        integrator: openmm.Integrator,
        anchors: Array,
        peptides: Array,
        platform: tuple[Platform, Any],
    ) -> None:
        self._anchors, self._peptides = anchors.tolist(), peptides.reshape(-1, 4).tolist()
        isPeriodic = system.usesPeriodicBoundaryConditions()
        square = "periodicdistance(x, y, z, x0, y0, z0)^2" if isPeriodic else "((x-x0)^2+(y-y0)^2+(z-z0)^2)"
        self._tether = openmm.CustomExternalForce(f"{POSITION_STIFFNESS / 2}*{square}")
        for name in ("x0", "y0", "z0"):
            self._tether.addPerParticleParameter(name)
        for atom in self._anchors:
            self._tether.addParticle(atom, [0, 0, 0])
        self._flatness = openmm.CustomTorsionForce(
            f"{OMEGA_STIFFNESS / 2}*max(0, abs(abs(theta)-omega)-{OMEGA_SLACK})^2"
        )
        self._flatness.addPerTorsionParameter("omega")
        for atoms in self._peptides:
            self._flatness.addTorsion(*atoms, [0])
        for force in (self._tether, self._flatness):
            force.setForceGroup(OWN_FORCES)
            system.addForce(force)
        self.context = openmm.Context(system, integrator, *platform)

    def hold(self, positions: Array, omegas: Sequence[float]) -> None:
        """Start from these positions, and restrain the anchors to them."""
        for index, (atom, point) in enumerate(zip(self._anchors, positions[self._anchors].tolist(), strict=True)):
            self._tether.setParticleParameters(index, atom, point)
        for index, (atoms, omega) in enumerate(zip(self._peptides, omegas, strict=True)):
            self._flatness.setTorsionParameters(index, *atoms, [omega])
        self._tether.updateParametersInContext(self.context)
        self._flatness.updateParametersInContext(self.context)
        self.context.setPositions(np.asarray(positions, float))
        self.context.computeVirtualSites()

    def getPositions(self) -> Array:
        return self.context.getState(positions=True).getPositions(asNumpy=True).value_in_unit(unit.nanometer)
