"""The flags that steer sampling."""

import argparse

from openmm import OpenMMException

from ..files import toPath
from ..forces import readForces
from ..generator import Generator
from .trust import addTrustCodeArgument


def addSteeringArguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("steering")
    group.add_argument("--forces", action="append", metavar="XML", help="a Force from XmlSerializer; may be repeated")
    addTrustCodeArgument(group)
    group.add_argument("--physical-potential", action="store_true", help="steer against broken chains and clashes")
    group.add_argument("--temperature", type=float, metavar="K", help="of the tilt exp(-E/kT) (default: 300)")
    group.add_argument("--num-particles", type=int, help="attempts that compete with each other (default: 256)")


def steer(generator: Generator, options: argparse.Namespace) -> None:
    for path in options.forces or []:
        for force in readForces(toPath(path), options.trust_code):
            generator.addForce(force)
    generator.setUsePhysicalPotential(options.physical_potential)
    for setter, value in (
        (generator.setTemperature, options.temperature),
        (generator.setNumParticles, options.num_particles),
    ):
        if value is not None and not (options.forces or options.physical_potential):
            raise OpenMMException("--temperature and --num-particles go with --forces or --physical-potential.")
        if value is not None:
            setter(value)
