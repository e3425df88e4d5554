"""A seed keeps the stereocenters and the peptide bonds of the user's molecule."""

import mdtraj
import numpy as np
import openmm
import pytest
from conftest import CHIGNOLIN
from openmm import OpenMMException, app, unit
from seeds import OBC, checkSeed, createFastSystem, createModeller, toTrajectory

from openmmbioemu import Ensemble, Generator, Seeder

# A center and three neighbors, whose signed volume is positive in the natural amino acid
ALPHA, ISOLEUCINE_BETA, THREONINE_BETA = "CA N C CB", "CB CA CG1 CG2", "CB CA OG1 CG2"


@pytest.fixture(scope="module")
def chignolin():
    return Generator(CHIGNOLIN, "demo", properties={"Precision": "single"}).sample(12, seed=2)


def findAtoms(topology, residueIndex, names):
    indices = {atom.name: atom.index for atom in list(topology.residues())[residueIndex].atoms()}
    return [indices[name] for name in names.split()]


def getVolume(positions, atoms):
    points = np.asarray(positions._value)[atoms]
    return np.linalg.det(points[1:] - points[0])


def getDihedral(topology, positions, atoms):
    return abs(np.degrees(mdtraj.compute_dihedrals(toTrajectory(topology, positions), [atoms])[0, 0]))


def forceDihedrals(topology, positions, atoms, angles):
    """Minimize with a stiff restraint on one dihedral, at each of `angles` in turn, and then without it."""
    system = createFastSystem(topology)
    system.addForce(restraint := openmm.CustomTorsionForce("-strength*cos(theta-angle)"))
    restraint.addGlobalParameter("strength", 5000)
    restraint.addGlobalParameter("angle", 0)
    restraint.addTorsion(*atoms)
    context = openmm.Context(system, openmm.VerletIntegrator(1), openmm.Platform.getPlatform("CPU"), {"Threads": "1"})
    context.setPositions(positions)
    for angle in angles:
        context.setParameter("angle", np.radians(angle))
        openmm.LocalEnergyMinimizer.minimize(context, 10, 150)
    context.setParameter("strength", 0)
    openmm.LocalEnergyMinimizer.minimize(context, 10, 150)
    return context.getState(positions=True).getPositions(asNumpy=True)


def createEpimer(frames, residueIndex, names):
    """A topology, and positions in which one center is inverted."""
    topology = createModeller(frames).topology
    natural = next(Seeder(topology, createFastSystem(topology)).seed(frames)).positions
    atoms = findAtoms(topology, residueIndex, names)
    improper = np.degrees(mdtraj.compute_dihedrals(toTrajectory(topology, natural), [atoms])[0, 0])
    # Move the center's hydrogen to the other side, so that it does not resist the inversion.
    (hydrogen,) = findAtoms(topology, residueIndex, "H" + names[1])
    natural._value[hydrogen] = 2 * natural._value[atoms[0]] - natural._value[hydrogen]
    epimer = forceDihedrals(topology, natural, atoms, [-improper])
    assert getVolume(epimer, atoms) < 0
    return topology, epimer, atoms


@pytest.mark.parametrize(
    ("protein", "residueIndex", "names"),
    [("chignolin", 1, ALPHA), ("chignolin", 5, ALPHA), ("chignolin", 7, THREONINE_BETA), ("cage", 3, ISOLEUCINE_BETA)],
)
def test_an_inverted_center_is_kept(request, protein, residueIndex, names):
    samples = request.getfixturevalue(protein)[:2]
    topology, epimer, atoms = createEpimer(samples, residueIndex, names)
    system, epimerFrames = createFastSystem(topology), Ensemble(topology, epimer._value[None])
    # The positions define the center whatever the frames have. Without positions the frames define it.
    for positions, frames in ((epimer, samples), (epimer, epimerFrames), (None, epimerFrames)):
        seed = next(Seeder(topology, system, positions=positions).seed(frames))
        assert getVolume(seed.positions, atoms) < -0.002
        checkSeed(topology, system, seed, frames, steps=20, dResidueCount=int(names == ALPHA))
        if residueIndex == 5:  # D-threonine's CA must not take CB with it.
            assert getVolume(seed.positions, findAtoms(topology, residueIndex, THREONINE_BETA)) > 0.002


def test_frames_that_disagree_on_a_center(chignolin):
    topology, epimer, atoms = createEpimer(chignolin, 1, ALPHA)
    seeder = Seeder(topology, createFastSystem(topology))
    natural = next(seeder.seed(chignolin)).positions
    frames = Ensemble(topology, np.array([epimer._value, natural._value, epimer._value]))
    assert [getVolume(seed.positions, atoms) < 0 for seed in seeder.seed(frames)] == [True, True]
    assert "frames disagree on the chirality of CA of TYR 2" in seeder.failures[0].reason
    seeds = Seeder(topology, seeder.system, positions=natural).seed(frames)
    assert [getVolume(seed.positions, atoms) > 0 for seed in seeds] == [True] * 3

    prepared = Seeder.fromForceField(frames[0], OBC)
    assert getVolume(next(prepared.seed(frames[0])).positions, findAtoms(prepared.topology, 1, ALPHA)) < 0

    # A periodic boundary through a residue inverts its signed volume, but not its chirality.
    wrapped = natural._value.copy()
    wrapped[atoms[3]] += 20 * (wrapped[atoms[0]] - wrapped[atoms[3]])
    assert getVolume(wrapped * unit.nanometer, atoms) < 0
    assert getVolume(next(Seeder(topology, seeder.system, positions=wrapped).seed(chignolin)).positions, atoms) > 0


def test_hydroxyproline_is_4r_unless_the_positions_say_otherwise(chignolin):
    modeller = createModeller(chignolin)
    topology = app.Topology()
    chain, copies = topology.addChain(), {}
    for residue in modeller.topology.residues():
        ownResidue = topology.addResidue("HYP" if residue.name == "PRO" else residue.name, chain)
        for atom in residue.atoms():
            if (residue.name, atom.name) == ("PRO", "HG3"):
                copies[atom] = topology.addAtom("OD1", app.element.oxygen, ownResidue)
                topology.addBond(copies[atom], topology.addAtom("HD1", app.element.hydrogen, ownResidue))
            else:
                copies[atom] = topology.addAtom(atom.name, atom.element, ownResidue)
    for first, second in modeller.topology.bonds():
        topology.addBond(copies[first], copies[second])
    system = createFastSystem(topology)

    def isHydroxylTransToCarbonyl(positions):
        ring = positions[findAtoms(topology, 3, "N CA CB CG CD")]
        normal = np.linalg.svd(ring - ring.mean(axis=0))[2][2]
        oxygen, gamma, carbonyl, alpha = positions[findAtoms(topology, 3, "OD1 CG C CA")]
        return ((oxygen - gamma) @ normal) * ((carbonyl - alpha) @ normal) < 0

    positions = next(Seeder(topology, system).seed(chignolin)).positions._value
    assert isHydroxylTransToCarbonyl(positions)
    gamma, oxygen, hydrogen = findAtoms(topology, 3, "CG OD1 HG2")
    positions[oxygen] = positions[gamma] + 1.3 * (positions[hydrogen] - positions[gamma])
    assert not isHydroxylTransToCarbonyl(
        next(Seeder(topology, system, positions=positions).seed(chignolin)).positions._value
    )


@pytest.mark.parametrize("cap", ["ACE", "NME"])
def test_a_cis_cap_is_kept(shared, cap):
    pdb = app.PDBFile(str(shared / "structures/soursop/ACE_NME.pdb"))
    topology, system, last = pdb.topology, createFastSystem(pdb.topology), pdb.topology.getNumResidues() - 1
    if cap == "ACE":
        atoms = findAtoms(topology, 0, "CH3 C") + findAtoms(topology, 1, "N CA")
    else:
        atoms = findAtoms(topology, last - 1, "CA C") + findAtoms(topology, last, "N C")
    cisPositions = forceDihedrals(topology, pdb.positions, atoms, [90, 0])
    cisFrames, transFrames = (Ensemble(topology, [positions]) for positions in (cisPositions, pdb.positions))
    trajectory = transFrames.toMDTraj()
    uncapped = Ensemble.fromMDTraj(trajectory.atom_slice(trajectory.topology.select("not resname ACE NME")))
    # The frame decides. The positions decide only if the frame has no cap.
    for positions, frames, expectedOmega in [
        (None, cisFrames, 0),
        (cisPositions, uncapped, 0),
        (cisPositions, transFrames, 180),
        (None, uncapped, 180),
        (np.zeros_like(cisPositions._value), uncapped, 180),
    ]:
        seed = next(Seeder(topology, system, positions=positions).seed(frames))
        assert getDihedral(topology, seed.positions, atoms) == pytest.approx(expectedOmega, abs=30)


@pytest.fixture(scope="module")
def cyclicChignolin(chignolin):
    """A topology, its positions with the closing bond stretched, and the atoms of that bond's omega."""
    distances = np.linalg.norm(np.diff(chignolin.getPositions()._value[:, [0, -2]], axis=1)[:, 0], axis=1)
    modeller = createModeller(chignolin[int(distances.argmin())])
    residues = list(modeller.topology.residues())
    modeller.delete([atom for atom in residues[0].atoms() if atom.name in ("H2", "H3")])
    modeller.delete([atom for atom in modeller.topology.atoms() if atom.name == "OXT"])
    atoms = findAtoms(modeller.topology, 9, "CA C") + findAtoms(modeller.topology, 0, "N CA")
    allAtoms = list(modeller.topology.atoms())
    modeller.topology.addBond(allAtoms[atoms[1]], allAtoms[atoms[2]])
    return modeller.topology, modeller.positions, atoms


@pytest.mark.parametrize("frameOmega", [180, 0])
def test_the_closing_bond_of_a_cyclic_chain_keeps_its_isomer(cyclicChignolin, tmp_path, frameOmega):
    topology, openPositions, atoms = cyclicChignolin
    positions, system = forceDihedrals(topology, openPositions, atoms, [frameOmega] * 2), createFastSystem(topology)
    app.PDBFile.writeFile(topology, positions, str(tmp_path / "cyclic.pdb"))
    frames, fileTopology = Ensemble.load(tmp_path / "cyclic.pdb"), app.PDBFile(str(tmp_path / "cyclic.pdb")).topology
    assert fileTopology.getNumBonds() == topology.getNumBonds() - 1  # Only the System has the closing bond.
    for ownTopology in (topology, fileTopology):
        seeder = Seeder(ownTopology, system)
        seed = next(seeder.seed(frames))
        assert getDihedral(topology, seed.positions, atoms) == pytest.approx(frameOmega, abs=30)
        checkSeed(topology, system, seed, frames, steps=20)
        otherIsomer = forceDihedrals(topology, seed.positions, atoms, [90, 180 - frameOmega])
        reason = seeder._createBuilder(frames).check(otherIsomer._value, frames.getPositions(0)._value).reason
        assert "the peptide bond at N of GLY 1" in reason
    for ensemble in (frames, Ensemble(topology, [openPositions])):
        with pytest.raises(OpenMMException, match="cyclic, with a bond between C of GLY 10 and N of GLY 1"):
            Seeder.fromForceField(ensemble)


def test_linear_samples_close_with_a_trans_bond_or_are_refused(cyclicChignolin, chignolin):
    topology, _, atoms = cyclicChignolin
    seeder = Seeder(topology, createFastSystem(topology))
    gaps = np.linalg.norm(np.diff(chignolin.getPositions()._value[:, [0, -2]], axis=1)[:, 0], axis=1)
    omegas = [getDihedral(topology, seed.positions, atoms) for seed in seeder.seed(chignolin)]
    assert min(omegas) > 130
    openIndices = [failure.source for failure in seeder.failures if "the topology is cyclic" in failure.reason]
    assert openIndices == np.flatnonzero(gaps > 0.5).tolist() != []
