"""What the tests of seeding share. Its checks use MDTraj and OpenMM, and none of the product's own."""

import mdtraj
import numpy as np
import openmm
from openmm import app, unit

OBC = ["amber99sbildn.xml", "amber99_obc.xml"]


def toTrajectory(topology, positions):
    return mdtraj.Trajectory(np.asarray(positions._value)[None], mdtraj.Topology.from_openmm(topology))


def getBackbone(trajectory):
    residues = [residue for residue in trajectory.topology.residues if residue.code and residue.is_protein]
    atoms = [residue.atom(name).index for residue in residues for name in ("N", "CA", "C", "O")]
    return mdtraj.Trajectory(trajectory.xyz[:, atoms], None)


def getVolumes(trajectory, names):
    residues = [{atom.name: atom.index for atom in residue.atoms} for residue in trajectory.topology.residues]
    points = trajectory.xyz[0][[[atoms[name] for name in names] for atoms in residues if atoms.keys() >= set(names)]]
    return np.linalg.det(points[:, 1:] - points[:, :1]) if len(points) else np.array([])


def getTemperature(context):
    system = context.getSystem()
    freedoms = sum(3 for i in range(system.getNumParticles()) if system.getParticleMass(i)._value > 0)
    energy = context.getState(energy=True).getKineticEnergy()
    return (2 * energy / (freedoms - system.getNumConstraints()) / unit.MOLAR_GAS_CONSTANT_R).value_in_unit(unit.kelvin)


def checkSeed(topology, system, seed, ensemble, steps=100, dResidueCount=0):
    """It is near its frame, is L apart from `dResidueCount` residues, holds its constraints, and starts stable MD."""
    structure = toTrajectory(topology, seed.positions)
    rmsd = mdtraj.rmsd(getBackbone(structure), getBackbone(ensemble[seed.source].toMDTraj()))[0]
    assert rmsd < 0.1
    assert abs(rmsd - seed.backboneRmsd._value) < 1e-3
    volumes = getVolumes(structure, ("CA", "N", "C", "CB"))
    assert (np.abs(volumes) > 0.002).all()
    assert (volumes < 0).sum() == dResidueCount
    for first, second, length in map(system.getConstraintParameters, range(system.getNumConstraints())):
        assert (
            abs(np.linalg.norm(seed.positions._value[first] - seed.positions._value[second]) / length._value - 1) < 1e-4
        )
    integrator = openmm.LangevinMiddleIntegrator(300, 1, 0.002)
    context = openmm.Context(system, integrator)
    seed.apply(context)
    energy = context.getState(energy=True).getPotentialEnergy()
    assert abs(energy - seed.energy)._value < 1 + 1e-4 * abs(energy._value)
    integrator.step(steps)
    assert 80 < getTemperature(context) < 400


def createModeller(ensemble, **options):
    packed = ensemble[0].addSideChains()
    modeller = app.Modeller(
        packed.topology, [openmm.Vec3(*row) for row in packed.getPositions(0)._value.tolist()] * unit.nanometer
    )
    modeller.addHydrogens(**options)
    return modeller


def createFastSystem(topology, *files):
    """In a vacuum with a cutoff, for tests that are about geometry."""
    forceField = app.ForceField(*files or ["amber14-all.xml", "amber14/tip3p.xml"])
    return forceField.createSystem(topology, app.CutoffNonPeriodic, constraints=app.HBonds)
