from dataclasses import dataclass
from typing import Any

import openmm
from openmm import OpenMMException, unit

from ..values import toNumber

ROOM_TEMPERATURE = 300


@dataclass(frozen=True, repr=False, eq=False)
class Seed:
    """A starting structure for MD."""

    positions: unit.Quantity
    """Of shape (particles, 3), in the order of the System."""
    boxVectors: unit.Quantity | None
    """None unless the System is periodic."""
    source: int
    """The frame's index in the ensemble that was passed to the Seeder, which may be a selection."""
    weight: float
    """The frame's weight there."""
    energy: unit.Quantity
    """The potential energy, without position restraints and other external forces."""
    backboneRmsd: unit.Quantity
    """From the frame."""
    frameIndex: int
    """The frame's index in the ensemble as it was loaded or sampled, before any selection."""

    def apply(self, context: openmm.Context, temperature: Any = None, randomSeed: int | None = None) -> None:
        """Set a Context's box and positions, and draw velocities. The temperature is by default its thermostat's."""
        if (count := context.getSystem().getNumParticles()) != len(self.positions):
            raise OpenMMException(f"The seed has {len(self.positions)} particles, and the Context has {count}.")
        if temperature is None:
            integrator, parameters = context.getIntegrator(), dict(context.getParameters())
            temperature = parameters.get(openmm.AndersenThermostat.Temperature(), ROOM_TEMPERATURE)
            if isinstance(integrator, openmm.CompoundIntegrator):
                integrator = integrator.getIntegrator(integrator.getCurrentIntegrator())
            if hasattr(integrator, "getTemperature"):
                temperature = integrator.getTemperature()
        kelvins = toNumber(temperature, unit.kelvin, "The temperature")
        if self.boxVectors is not None:
            context.setPeriodicBoxVectors(*self.boxVectors)
        context.setPositions(self.positions)
        context.setVelocitiesToTemperature(kelvins, *([] if randomSeed is None else [randomSeed]))

    def __repr__(self) -> str:
        return f"<Seed; from frame {self.frameIndex}, {len(self.positions)} particles>"


@dataclass(frozen=True)
class SeedFailure:
    """A frame that gave no seed. `source` and `frameIndex` are as in a Seed."""

    source: int
    reason: str
    frameIndex: int

    def __str__(self) -> str:
        return f"Frame {self.frameIndex} (from 0) gave no seed: {self.reason}."
