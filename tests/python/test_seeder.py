import os
from concurrent.futures import ThreadPoolExecutor

import mdtraj
import numpy as np
import openmm
import pytest
from conftest import CHIGNOLIN
from openmm import OpenMMException, app, unit
from scipy.spatial.distance import cdist, pdist
from scipy.spatial.transform import Rotation
from seeds import OBC, checkSeed, createFastSystem, createModeller, getTemperature, getVolumes, toTrajectory
from sidechains import keepBackbone

from openmmbioemu import Ensemble, Generator, Seeder, native


@pytest.fixture(scope="module")
def hairpin():
    return Generator(CHIGNOLIN, "demo").sample(30, seed=2).selectDiverse(3)


@pytest.fixture(scope="module")
def cageSeeder(cage):
    topology = createModeller(cage).topology
    return Seeder(topology, createFastSystem(topology))


def getOwnBackbone(topology, positions):
    trajectory = toTrajectory(topology, positions)
    return Ensemble.fromMDTraj(
        keepBackbone(trajectory.atom_slice(trajectory.topology.select("protein and rescode != None")))
    )


def readPdb(path):
    pdb = app.PDBFile(str(path))
    return pdb.topology, pdb.getPositions(asNumpy=True)


def test_every_sample_becomes_a_seed_and_the_system_is_not_changed(cage):
    topology = createModeller(cage, variants=[None] * 8 + ["ASH"] + [None] * 11).topology
    system = createFastSystem(topology)
    # A restraint to the user's own structure must not drag the seeds there.
    system.addForce(tether := openmm.CustomExternalForce("k*(x^2+y^2+z^2)"))
    tether.addGlobalParameter("k", 1e5)
    for atom in (0, 300):
        tether.addParticle(atom)
    before = openmm.XmlSerializer.serialize(system)
    samples = cage[:40]
    samples.setWeights(np.arange(40))
    seeder = Seeder(topology, system)
    seeds = list(seeder.seed(samples))
    assert [seed.source for seed in seeds] == list(range(40))
    assert [seed.weight for seed in seeds] == pytest.approx(samples.getWeights())
    assert openmm.XmlSerializer.serialize(system) == before
    assert (seeder.failures, seeds[0].boxVectors) == ([], None)
    for seed in seeds[::8]:
        checkSeed(topology, createFastSystem(topology), seed, samples)


def test_atoms_come_in_the_users_order(cage):
    modeller, topology, copies = createModeller(cage), app.Topology(), {}
    chain, random = topology.addChain(), np.random.default_rng(0)
    for residue in modeller.topology.residues():
        own, atoms = topology.addResidue(residue.name, chain, str(residue.index + 101)), list(residue.atoms())
        for index in random.permutation(len(atoms)):
            copies[atoms[index]] = topology.addAtom(atoms[index].name, atoms[index].element, own)
    for first, second in modeller.topology.bonds():
        topology.addBond(copies[first], copies[second])
    system = createFastSystem(topology)
    checkSeed(topology, system, next(Seeder(topology, system).seed(cage[3])), cage[3])


def test_hydrogens_have_the_hands_that_their_names_have_in_the_pdb(shared, cage):
    topology, positions = readPdb(shared / "md/trpcage-nmr-formats/1l2y.pdb")
    seed = next(Seeder(topology, createFastSystem(topology)).seed(cage))
    structures = toTrajectory(topology, positions), toTrajectory(topology, seed.positions)
    for names in (
        "CB CA HB2 HB3",
        "CG CB HG2 HG3",
        "CD CG HD2 HD3",
        "CA N HA2 HA3",
        "CB CA CG1 CG2",
        "CG1 CB HG12 HG13",
    ):
        theirs, ours = (getVolumes(structure, names.split()) for structure in structures)
        assert len(ours) > 0
        assert (theirs * ours > 0).all(), names


@pytest.mark.parametrize("name", ["ACE_NME.pdb", "ACE_NH2.pdb", "all_residues_AA.pdb"])
def test_caps(shared, name):
    topology, positions = readPdb(shared / "structures/soursop" / name)
    backbone, system = getOwnBackbone(topology, positions), createFastSystem(topology)
    checkSeed(topology, system, next(Seeder(topology, system).seed(backbone)), backbone)


def test_an_amber_file_and_frames_with_side_chains(shared):
    prmtop = app.AmberPrmtopFile(str(shared / "md/trpzip2/tz2.parm7"))
    system = prmtop.createSystem(implicitSolvent=app.OBC2, constraints=app.HBonds)
    md = Ensemble.load(shared / "md/trpzip2/tz2.nc", shared / "md/trpzip2/tz2.pdb")[[0, 50]]
    for seed in Seeder(prmtop.topology, system).seed(md):
        checkSeed(prmtop.topology, system, seed, md)
        # A frame that has its side chains keeps them.
        chis = [
            mdtraj.compute_chi1(one)[1]
            for one in (toTrajectory(prmtop.topology, seed.positions), md[seed.source].toMDTraj())
        ]
        assert (np.cos(chis[0] - chis[1]) > 0.7).all()


def test_bpti_keeps_its_disulfides(shared):
    backbone = getOwnBackbone(*readPdb(shared / "structures/mdtraj/1bpi.pdb"))
    positions = backbone.getPositions()._value + np.random.default_rng(0).normal(0, 0.015, (3, 232, 3))
    positions[1, -20:] += [0.2, 0.2, 0.2]
    frames = Ensemble(backbone.topology, positions)
    seeder = Seeder.fromForceField(frames, OBC, disulfides="5-55,14-38,30-51")
    sulfurs = {atom.residue.id: atom.index for atom in seeder.topology.atoms() if atom.name == "SG"}
    for seed in (seeds := list(seeder.seed(frames[[0, 2]]))):
        for first, second in (("5", "55"), ("14", "38"), ("30", "51")):
            distance = np.linalg.norm(seed.positions._value[sulfurs[first]] - seed.positions._value[sulfurs[second]])
            assert distance == pytest.approx(0.204, abs=0.01)
    checkSeed(seeder.topology, seeder.system, seeds[0], frames)

    # Turn the last residues about a bond, so that the chain stays whole.
    pivot, axis = positions[0, 4 * 52 + 1], positions[0, 4 * 52 + 2] - positions[0, 4 * 52 + 1]
    turn = Rotation.from_rotvec(np.pi * axis / np.linalg.norm(axis))
    positions[1] = np.vstack([positions[0, : 4 * 52 + 3], turn.apply(positions[0, 4 * 52 + 3 :] - pivot) + pivot])
    with pytest.raises(OpenMMException, match=r"Frame 0 .*CYS 5 and CYS 55 cannot form"):
        list(seeder.seed(Ensemble(backbone.topology, positions[1:2])))


@pytest.mark.parametrize("water", ["tip3p", "tip5p"])
def test_the_users_own_solvent(hairpin, water):
    forceField = app.ForceField("amber99sbildn.xml", f"{water}.xml")
    modeller = createModeller(hairpin)
    modeller.addSolvent(forceField, water, padding=1.8, boxShape="octahedron", ionicStrength=0.2 * unit.molar)
    system = forceField.createSystem(modeller.topology, app.PME, 0.9, app.HBonds)
    seeds = list(Seeder(modeller.topology, system).seed(hairpin[:2]))
    assert len(seeds) == 2
    assert np.allclose(seeds[1].boxVectors._value, [vector._value for vector in system.getDefaultPeriodicBoxVectors()])
    checkSeed(modeller.topology, system, seeds[1], hairpin)
    structure = toTrajectory(modeller.topology, seeds[1].positions)
    ions, protein = (structure.topology.select(words) for words in ("element Na Cl", "protein"))
    assert len(ions) >= 4
    assert cdist(structure.xyz[0, ions], structure.xyz[0, protein]).min() > 0.35


def test_one_box_fits_every_frame(cage):
    frames = cage[np.argsort(mdtraj.compute_rg(cage.toMDTraj()))[[0, -1]]]
    seeder = Seeder.fromForceField(frames, "amber14-all.xml", "explicit", ionicStrength=100 * unit.millimolar)
    names = [residue.name for residue in seeder.topology.residues()]
    assert names.count("CL") == names.count("NA") + 1  # Trp-cage has a charge of +1.
    assert names.count("NA") == pytest.approx(0.1 / 55.4 * names.count("HOH"), abs=1)
    for seed in seeder.seed(frames):
        structure = toTrajectory(seeder.topology, seed.positions)
        structure.unitcell_vectors = np.array(seed.boxVectors._value)[None]
        assert mdtraj.density(structure)[0] == pytest.approx(1000, abs=20)
        assert pdist(structure.xyz[0, :304]).max() + 1.0 < structure.unitcell_lengths.min()
    assert not seeder.failures
    checkSeed(seeder.topology, seeder.system, seed, frames, 50)


def test_a_box_that_is_too_small_names_the_one_that_is_needed(cage):
    frames = cage[np.argsort(mdtraj.compute_rg(cage.toMDTraj()))[[0, -1]]]
    topology = createModeller(frames).topology

    def seedIn(width):
        topology.setUnitCellDimensions(openmm.Vec3(width, width, width))
        seeder = Seeder(topology, app.ForceField("amber14-all.xml").createSystem(topology, app.PME))
        return [seed.source for seed in seeder.seed(frames)], seeder.failures

    sources, (failure,) = seedIn(2.9)
    assert (sources, failure.source) == ([0], 1)
    assert "of its own image" in failure.reason
    assert seedIn(float(failure.reason.partition("at least ")[2].split()[0])) == ([0, 1], [])


@pytest.fixture(scope="module")
def calciumSite(shared):
    """Trypsin, with its calcium."""
    pdb = app.PDBxFile(str(shared / "structures/biopython/1GBT.cif"))
    modeller = app.Modeller(pdb.topology, pdb.positions)
    modeller.delete(residue for residue in pdb.topology.residues() if residue.name in ("HOH", "SO4", "GBS"))
    modeller.delete(
        bond for bond in modeller.topology.bonds() if "Ca" in (bond[0].element.symbol, bond[1].element.symbol)
    )
    modeller.addHydrogens()
    return modeller.topology, createFastSystem(modeller.topology), np.array(modeller.positions._value) * unit.nanometer


def test_a_bound_ion_is_refused_by_name_or_carried(calciumSite):
    topology, system, positions = calciumSite
    for options, message in [({}, r"CA \d+.* carry"), ({"ligands": "carry"}, "needs positions")]:
        with pytest.raises(OpenMMException, match=message):
            Seeder(topology, system, **options)
    backbone = getOwnBackbone(topology, positions)
    moved = Ensemble(
        backbone.topology, Rotation.from_rotvec([1, 2, 0]).apply(backbone.getPositions(0)._value)[None] + 9
    )
    seed = next(Seeder(topology, system, positions=positions, ligands="carry").seed(moved))
    oxygens = [atom.index for atom in topology.atoms() if atom.element.symbol == "O"]
    before, after = (
        np.linalg.norm(one._value[oxygens] - one._value[-1], axis=1) for one in (positions, seed.positions)
    )
    assert (before < 0.28).sum() == 4
    assert after[before < 0.28].max() < 0.3


def test_a_ligand_is_carried_unless_its_pocket_is_gone(shared):
    topology, positions = readPdb(shared / "structures/openmm/T4-lysozyme-L99A-p-xylene-implicit.pdb")
    protein = app.Modeller(topology, positions)
    ligand = list(topology.residues())[-1]
    protein.delete([ligand])
    system, atoms = createFastSystem(protein.topology), [atom.index for atom in ligand.atoms()]
    forces = {type(force): force for force in system.getForces()}
    for atom in ligand.atoms():  # An elastic, uncharged xylene
        system.addParticle(atom.element.mass)
        forces[openmm.NonbondedForce].addParticle(0, 0.34 if atom.element.symbol == "C" else 0.26, 0.2)
        for other in range(atoms[0], atom.index):
            forces[openmm.NonbondedForce].addException(atom.index, other, 0, 1, 0)
            length = np.linalg.norm(positions._value[atom.index] - positions._value[other])
            forces[openmm.HarmonicBondForce].addBond(atom.index, other, length, 10_000)
            if length < 0.16:
                topology.addBond(atom, list(ligand.atoms())[other - atoms[0]])
    with pytest.raises(OpenMMException, match=ligand.name):
        Seeder(topology, system, positions=positions)

    backbone = getOwnBackbone(topology, positions)
    frames = np.repeat(backbone.getPositions()._value, 3, axis=0)
    carbonyl = 4 * np.linalg.norm(frames[0, 3::4] - positions._value[atoms[0]], axis=1).argmin() + 3
    frames[1, carbonyl] = positions._value[atoms[0]]
    frames[2] *= [1.6, 1.6, 1]
    seeder = Seeder(topology, system, positions=positions, ligands="carry")
    (seed,) = seeder.seed(Ensemble(backbone.topology, frames))
    assert ["collapsed" in seeder.failures[0].reason, "not formed" in seeder.failures[1].reason] == [True, True]
    given, made = toTrajectory(topology, positions), toTrajectory(topology, seed.positions)
    made.superpose(given, atom_indices=given.topology.select("name CA"))
    assert np.linalg.norm(made.xyz[0, atoms] - given.xyz[0, atoms], axis=1).max() < 0.12


def test_a_chain_break_names_its_residue_and_frame_and_a_small_one_is_closed(cage, cageSeeder, caplog):
    positions = cage[[0, 0, 0]].getPositions()._value
    start = next(atom.index for atom in cage.topology.atoms() if atom.residue.id == "18")
    outward = positions[0, start] - positions[0, start - 3]
    positions[1, start:] += 1.0 * outward / np.linalg.norm(outward)
    positions[2, start:] += 0.2 * outward / np.linalg.norm(outward)
    frames = Ensemble(cage.topology, positions)
    seeds = list(cageSeeder.seed(frames))
    assert [seed.source for seed in seeds] == [0, 2]
    assert "Frame 1 (from 0) gave no seed: the chain is broken too widely to close: C of PRO 17 is 1.1" in caplog.text
    assert [failure.source for failure in cageSeeder.failures] == [1]
    checkSeed(cageSeeder.topology, cageSeeder.system, seeds[1], frames)


def test_a_flaw_is_retried_and_then_reported(cage, cageSeeder, caplog):
    shrunken = Ensemble(cage.topology, cage[0].getPositions()._value * 0.5)
    with caplog.at_level("DEBUG", "openmmbioemu"), pytest.raises(OpenMMException, match=r"Frame 0 .*after 4 attempts"):
        list(cageSeeder.seed(shrunken))
    assert "attempt 4" in caplog.text


def test_each_check_finds_its_fault(cage, cageSeeder):
    good, frame = next(cageSeeder.seed(cage)).positions._value, cage.getPositions(0)._value
    atoms = {(int(atom.residue.id), atom.name): atom.index for atom in cageSeeder.topology.atoms()}
    builder = cageSeeder._createBuilder(cage)

    def select(*keys):
        return [atoms[key] for key in keys]

    def check(indices, points):
        positions = good.copy()
        positions[indices] = points
        return builder.check(positions, frame).reason

    assert check([], np.empty((0, 3))) == ""
    assert "NaN" in check([5], np.nan)
    assert "wrong chirality" in check(slice(None), -good)
    ring = good[select(*((3, name) for name in ("CG", "CD1", "CE1", "CZ", "CE2", "CD2")))]
    normal = np.linalg.svd(ring - ring.mean(axis=0))[2][2]
    assert "through the ring of TYR 3" in check(
        select((20, "CB"), (20, "OG")), ring.mean(axis=0) + np.outer([0.07, -0.07], normal)
    )
    assert "HH of TYR 3" in check(select((3, "HH")), 2 * good[atoms[3, "HH"]] - good[atoms[3, "OH"]])
    # Turning the end of the chain about the last peptide bond makes that cis, and harms nothing else.
    tail, origin = list(range(atoms[20, "N"], len(good))), good[atoms[20, "N"]]
    axis = (origin - good[atoms[19, "C"]]) / np.linalg.norm(origin - good[atoms[19, "C"]])
    reasons = [
        check(tail, Rotation.from_rotvec(angle * axis).apply(good[tail] - origin) + origin)
        for angle in (1.3, -1.3, 2.2, -2.2)
    ]
    assert any("N of SER 20 is twisted" in reason for reason in reasons), reasons
    assert any("N of SER 20 has become cis" in reason for reason in reasons), reasons
    assert "backbone has moved" in builder.check(good, frame * 1.3).reason


def test_cis_proline_stays_cis(shared):
    crystal = Ensemble.load(shared / "structures/biotite/1dix.pdb")
    backbone = Ensemble.fromMDTraj(keepBackbone(crystal.toMDTraj()))
    topology = createModeller(crystal).topology
    seed = next(Seeder(topology, createFastSystem(topology)).seed(backbone))
    before, after = (
        np.abs(mdtraj.compute_omega(one)[1][0]) < 1.57
        for one in (crystal.toMDTraj(), toTrajectory(topology, seed.positions))
    )
    assert before.any()
    assert after.tolist() == before.tolist()


def test_bad_set_ups(cage, hairpin, cageSeeder, shared):
    topology, system = cageSeeder.topology, cageSeeder.system
    dimer = createModeller(cage)
    dimer.add(topology, dimer.positions)
    lysozyme = Ensemble.load(shared / "structures/pdbfixer/1BHL.pdb")
    for action, message in [
        (lambda: cageSeeder.seed(hairpin), "position 1 the topology has ASN 1 and the ensemble has GLY 1"),
        (lambda: cageSeeder.seed(cage[:0]), "no frames"),
        (lambda: Seeder(dimer.topology, createFastSystem(dimer.topology)), "second chain, from ASN 1"),
        (lambda: Seeder(dimer.topology, system), "608 atoms, and the System has 304"),
        (lambda: Seeder(topology, system, "Abacus"), "Reference"),
        (lambda: Seeder(topology, system, pressure=1), "periodic"),
        (lambda: Seeder(topology, system, equilibration=1 * unit.nanometer), "picosecond"),
        (lambda: Seeder.fromForceField(lysozyme), "force field lacks CAS 65"),
        (lambda: Seeder.fromForceField(cage, "amber41.xml"), "Cannot read the force field amber41.xml"),
        (lambda: Seeder.fromForceField(cage, OBC, "explicit"), "has an implicit solvent"),
        (lambda: Seeder.fromForceField(cage, app.ForceField("amber14-all.xml")), "no implicit solvent"),
        (lambda: Seeder.fromForceField(cage, app.ForceField("amber14-all.xml"), "explicit"), "lacks HOH"),
        (lambda: Seeder.fromForceField(cage, solvent="explicit", padding=12), "padding"),
        (lambda: Seeder.fromForceField(cage, ionicStrength=0.1), "for explicit solvent"),
    ]:
        with pytest.raises(OpenMMException, match=message):
            action()


def test_the_ph_sets_the_protons(hairpin):
    neutral, acid = (Seeder.fromForceField(hairpin, OBC, pH=pH).topology.getNumAtoms() for pH in (7, 2))
    assert (neutral, acid) == (138, 140)  # Chignolin has an Asp and a Glu.


@pytest.mark.parametrize("platform", ["Reference", "CPU"])
def test_equilibration_warms_the_seed(hairpin, platform):
    cold = Seeder.fromForceField(hairpin, OBC, platform=platform, properties={"Precision": "fast"})
    warm = Seeder(cold.topology, cold.system, platform, equilibration=1 * unit.picosecond)
    assert warm.getPlatform().getName() == platform
    before, after = (next(seeder.seed(hairpin)) for seeder in (cold, warm))
    checkSeed(cold.topology, cold.system, after, hairpin)
    # Equipartition gives about 430 kJ/mol, less what is gained by settling further.
    assert 150 < (after.energy - before.energy)._value < 550


def test_apply_draws_velocities_at_the_thermostats_temperature(cage, cageSeeder):
    seed, integrator = next(cageSeeder.seed(cage)), openmm.LangevinMiddleIntegrator(500, 1, 0.002)
    context = openmm.Context(cageSeeder.system, integrator)
    for temperature, expected in ((None, 500), (100 * unit.kelvin, 100)):
        seed.apply(context, temperature, randomSeed=1)
        assert getTemperature(context) == pytest.approx(expected, rel=0.2)


def test_apply_uses_the_current_integrator_of_a_compound_integrator(cage, cageSeeder):
    integrator = openmm.CompoundIntegrator()
    for temperature in (100, 500):
        integrator.addIntegrator(openmm.LangevinMiddleIntegrator(temperature, 1, 0.002))
    context = openmm.Context(cageSeeder.system, integrator)
    integrator.setCurrentIntegrator(1)
    next(cageSeeder.seed(cage)).apply(context, randomSeed=1)
    assert getTemperature(context) == pytest.approx(500, rel=0.2)


def test_frame_indices_refer_to_the_ensemble_before_any_selection(cage, cageSeeder, caplog):
    positions = cage[:12].getPositions()._value
    positions[9, -9:] += 2
    selection = Ensemble(cage.topology, positions)[3:][[4, 6, 0]].addSideChains()
    seeds = list(cageSeeder.seed(selection))
    assert [(seed.source, seed.frameIndex) for seed in seeds] == [(0, 7), (2, 3)]
    assert [(failure.source, failure.frameIndex) for failure in cageSeeder.failures] == [(1, 9)]
    assert "Frame 9 (from 0) gave no seed" in caplog.text


def test_threads_that_share_a_seeder_get_the_seeds_of_their_own_frames(cage, cageSeeder):
    seeder = Seeder(cageSeeder.topology, cageSeeder.system, "CPU", {"Threads": 1})

    def seedFrame(index):
        return next(seeder.seed(cage[index])).positions._value

    expectedPositions = list(map(seedFrame, range(4)))
    with ThreadPoolExecutor(4) as executor:
        assert np.array_equal(list(executor.map(seedFrame, range(4))), expectedPositions)


def test_a_forked_process_gets_an_error(cage, cageSeeder, monkeypatch):
    monkeypatch.setattr(os, "getpid", lambda: -1)
    with pytest.raises(OpenMMException, match="forked process"):
        next(cageSeeder.seed(cage))


def test_a_platform_that_fails_to_initialize_is_skipped_with_its_reason(cageSeeder, monkeypatch, caplog):
    createContext = openmm.Context

    def createContextOnReferenceOnly(system, integrator, platform, *properties):
        if platform.getName() != "Reference":
            raise OpenMMException("CUDA_ERROR_UNSUPPORTED_PTX_VERSION")
        return createContext(system, integrator, platform, *properties)

    monkeypatch.setattr(openmm, "Context", createContextOnReferenceOnly)
    assert Seeder(cageSeeder.topology, cageSeeder.system).getPlatform().getName() == "Reference"
    assert "skips the CPU platform, which failed to initialize: CUDA_ERROR_UNSUPPORTED_PTX_VERSION" in caplog.text


@pytest.mark.parametrize("seed", range(3))
def test_image_distances_against_brute_force(seed):
    random = np.random.default_rng(seed)
    points, box = random.normal(0, 0.5, (60, 3)), np.array([[3, 0, 0], [1, 3.2, 0], [-1.4, 1.5, 2.6]])
    shifts = [np.array(index) - 2 for index in np.ndindex(5, 5, 5) if index != (2, 2, 2)]
    expected = min(cdist(points, points + shift @ box).min() for shift in shifts)
    assert native.findImageDistance(points, box, 9) == pytest.approx(expected, abs=1e-5)
    placed = native.placeInBox(points, box)
    assert pdist(placed) == pytest.approx(pdist(points), abs=1e-5)
    assert np.linalg.det(placed[1:4] - placed[0]) == pytest.approx(np.linalg.det(points[1:4] - points[0]), abs=1e-4)


@pytest.mark.slow
@pytest.mark.parametrize("forceField", ["amber14-all.xml", "charmm36.xml"])
@pytest.mark.parametrize(("solvent", "count"), [("implicit", 8), ("explicit", 2)])
def test_real_samples_run_a_thousand_steps(shared, forceField, solvent, count):
    samples = Ensemble.load(shared / "ensembles/6obk-500")
    samples = samples[samples.findValidFrames()]
    if solvent == "explicit":  # The compact half, whose box is small enough for a CPU
        radii = mdtraj.compute_rg(samples.toMDTraj())
        samples = samples[radii < np.median(radii)]
    frames = samples.selectDiverse(count)
    seeder = Seeder.fromForceField(frames, forceField, solvent)
    for seed in seeder.seed(frames):
        checkSeed(seeder.topology, seeder.system, seed, frames, 1000)
    assert not seeder.failures


@pytest.mark.slow
@pytest.mark.parametrize(
    ("files", "solvent"),
    [
        ("amber19-all.xml", "explicit"),
        ("charmm_polar_2019.xml", "explicit"),
        (["amoeba2018.xml", "amoeba2018_gk.xml"], "implicit"),
    ],
)
def test_other_stock_force_fields(hairpin, files, solvent):
    seeder = Seeder.fromForceField(hairpin[0], files, solvent)
    (seed,) = seeder.seed(hairpin[0])
    isDrude = "polar" in files
    integrator = (
        openmm.DrudeLangevinIntegrator(300, 5, 1, 20, 0.001)
        if isDrude
        else openmm.LangevinMiddleIntegrator(300, 5, 0.001)
    )
    seed.apply(context := openmm.Context(seeder.system, integrator))
    integrator.step(100)
    assert context.getState(energy=True).getPotentialEnergy()._value < 0
