"""Forces that depend on where the protein lies decide a seed's placement, and do not deform it."""

import copy

import numpy as np
import openmm
import pytest
from conftest import CHIGNOLIN
from openmm import OpenMMException, app
from scipy.spatial.distance import pdist
from scipy.spatial.transform import Rotation
from seeds import createFastSystem, createModeller

from openmmbioemu import Generator, Seeder
from openmmbioemu.seeding.externalforces import isExternalForce

TARGET = np.array([3.0, -4.0, 5.0])
SQUARED_DISTANCE = "((x{0}-3)^2+(y{0}+4)^2+(z{0}-5)^2)"
HARMONIC_TETHER = "20000*" + SQUARED_DISTANCE.format(1)


@pytest.fixture(scope="module")
def frames():
    return Generator(CHIGNOLIN, "demo", properties={"Precision": "single"}).sample(2, seed=2)


@pytest.fixture(scope="module")
def topology(frames):
    return createModeller(frames).topology


@pytest.fixture(scope="module")
def freePositions(topology, frames):
    return next(Seeder(topology, createFastSystem(topology)).seed(frames)).positions._value


def findAlphaCarbons(topology):
    return [atom.index for atom in topology.atoms() if atom.name == "CA"]


def createCentroidForce(atoms, expression=HARMONIC_TETHER):
    force = openmm.CustomCentroidBondForce(1, expression)
    force.addGroup(atoms)
    force.addBond([0], [])
    return force


def createFlatBottomForce(atoms):
    return createCentroidForce(atoms, f"20000*max(0, sqrt{SQUARED_DISTANCE.format(1)}-1)^2")


def createCompoundForce(atoms):
    force = openmm.CustomCompoundBondForce(1, HARMONIC_TETHER)
    force.addBond(atoms[:1], [])
    return force


def createNestedForce(atoms):
    inner = openmm.CustomExternalForce(SQUARED_DISTANCE.format(""))
    inner.addParticle(atoms[0])
    force = openmm.CustomCVForce("20000*square")
    force.addCollectiveVariable("square", inner)
    return force


def computeTether(state):
    offsets = state.getPositions(asNumpy=True)._value - TARGET
    return 20000 * np.sum(offsets**2), -40000 * offsets


def createPythonForce(atoms):
    force = openmm.PythonForce(computeTether)
    force.setParticles(atoms[:1])
    return force


def computeEnergy(force, positions, boxVectors=None):
    system = openmm.System()
    for _ in positions:
        system.addParticle(1)
    system.addForce(copy.deepcopy(force))
    context = openmm.Context(system, openmm.VerletIntegrator(1), openmm.Platform.getPlatform("Reference"))
    if boxVectors is not None:
        context.setPeriodicBoxVectors(*boxVectors)
    context.setPositions(positions)
    return context.getState(energy=True).getPotentialEnergy()._value


def seedWithForce(topology, frames, force, **options):
    system = createFastSystem(topology)
    system.addForce(copy.deepcopy(force))
    return next(Seeder(topology, system, **options).seed(frames)).positions._value


@pytest.mark.parametrize(
    "createForce",
    [createCentroidForce, createFlatBottomForce, createCompoundForce, createNestedForce, createPythonForce],
)
def test_a_seed_satisfies_a_restraint_to_a_point(topology, frames, freePositions, createForce, caplog):
    force = createForce(findAlphaCarbons(topology))
    positions = seedWithForce(topology, frames, force)
    assert computeEnergy(force, freePositions) > 1e5
    # The relaxation moves an atom by up to about 0.05 nm.
    assert computeEnergy(force, positions) < 20000 * 0.05**2
    # The descent limits each coordinate's step, so it depends slightly on the orientation.
    assert np.sqrt(np.mean((pdist(positions) - pdist(freePositions)) ** 2)) < 0.01
    assert not caplog.records


def test_a_seed_satisfies_an_orientation_restraint(topology, frames, freePositions):
    reference = Rotation.from_rotvec([1, 2, 0]).apply(freePositions)
    force = openmm.OrientationRestraintForce(1000, reference, findAlphaCarbons(topology))
    assert computeEnergy(force, freePositions) > 1000
    assert computeEnergy(force, seedWithForce(topology, frames, force)) < 1


def test_a_disabled_restraint_leaves_the_seed_at_the_users_positions(topology, frames, freePositions):
    force = createCentroidForce(findAlphaCarbons(topology), "strength*" + SQUARED_DISTANCE.format(1))
    force.addGlobalParameter("strength", 0)
    reference = Rotation.from_rotvec([1, 2, 0]).apply(freePositions) + TARGET
    assert np.abs(seedWithForce(topology, frames, force, positions=reference) - reference).mean() < 0.01


def test_a_restraint_to_another_conformation_does_not_deform_the_seed(topology, frames, freePositions, caplog):
    force = openmm.CustomCVForce("1e6*rmsd^2")
    force.addCollectiveVariable("rmsd", openmm.RMSDForce(2 * freePositions, findAlphaCarbons(topology)))
    assert np.abs(seedWithForce(topology, frames, force) - freePositions).max() < 0.01
    assert "No placement of frame 0 satisfies the System's CustomCVForce" in caplog.text


def test_a_uniform_field_does_not_displace_the_seed(topology, frames, freePositions):
    force = createCentroidForce(findAlphaCarbons(topology), "10*z1")
    assert np.abs(seedWithForce(topology, frames, force) - freePositions).max() < 0.01


def test_the_solvent_surrounds_a_restrained_protein(frames):
    prepared = Seeder.fromForceField(frames[0], solvent="explicit")
    force = createCentroidForce(findAlphaCarbons(prepared.topology))
    prepared.system.addForce(copy.deepcopy(force))
    seed = next(Seeder(prepared.topology, prepared.system).seed(frames))
    assert computeEnergy(force, seed.positions, seed.boxVectors) < 20000 * 0.05**2
    assert np.linalg.norm(seed.positions._value.mean(axis=0) - TARGET) < 0.5


def test_internal_forces_stay_in_the_relaxation(topology):
    system = app.ForceField("amoeba2018.xml").createSystem(topology)
    assert any(isinstance(force, openmm.CustomCompoundBondForce) for force in system.getForces())
    for isPeriodic in (False, True):
        force = openmm.CustomCentroidBondForce(2, "1000*pointdistance(x1, y1, z1, x2, y2, z2)^2")
        force.addBond([force.addGroup([0, 1]), force.addGroup([130, 131])], [])
        force.setUsesPeriodicBoundaryConditions(isPeriodic)
        system.addForce(force)
    system.addForce(openmm.RGForce())
    assert not any(isExternalForce(force, system) for force in system.getForces())


def test_forces_that_cannot_be_separated_are_refused_by_name(topology):
    membrane, transfer = openmm.CustomGBForce(), openmm.ATMForce("u0")
    membrane.addEnergyTerm("step(1.5-abs(z))", openmm.CustomGBForce.SingleParticle)
    transfer.addParticle(openmm.Vec3(2, 0, 0))
    for force in (membrane, transfer):
        system = createFastSystem(topology)
        system.addForce(copy.deepcopy(force))
        with pytest.raises(OpenMMException, match=type(force).__name__):
            Seeder(topology, system)
