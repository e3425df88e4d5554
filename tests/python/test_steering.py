import json
import pickle
import subprocess
import sys

import numpy as np
import openmm
import pytest
from conftest import CHIGNOLIN, ROOT, TRPCAGE, runCommand
from openmm import OpenMMException, XmlSerializer, unit

from openmmbioemu import (
    CollapseException,
    Ensemble,
    EnsembleAnalyzer,
    EnsembleComparison,
    Generator,
    ShortfallException,
)
from openmmbioemu.training.datasets import holdOut

THERMAL = (unit.MOLAR_GAS_CONSTANT_R * 300 * unit.kelvin).value_in_unit(unit.kilojoule_per_mole)
FIRST, LAST = 1, 44  # The CA atoms of chignolin's ends


def createGenerator(*forces, sequence=CHIGNOLIN, particles=64, **properties):
    generator = Generator(sequence, "demo", properties=properties)
    generator.setSampler("multistep")
    generator.setNumParticles(particles)
    for force in forces:
        generator.addForce(force)
    return generator


def createBond(energy="5 * (r - 1.5)^2", atoms=(FIRST, LAST)):
    force = openmm.CustomBondForce(energy)
    force.addBond(*atoms)
    return force


def measureEnds(ensemble):
    positions = ensemble.getPositions()._value
    return np.linalg.norm(positions[:, FIRST] - positions[:, LAST], axis=1)


def assertSame(first, second, tolerance=0):
    np.testing.assert_allclose(first.getPositions()._value, second.getPositions()._value, rtol=0, atol=tolerance)
    np.testing.assert_allclose(first.getWeights(), second.getWeights(), rtol=1e-12)
    np.testing.assert_array_equal(first.getAncestors(), second.getAncestors())
    np.testing.assert_array_equal(first.getBiasEnergies()._value, second.getBiasEnergies()._value)


@pytest.fixture(scope="module")
def unsteered():
    generator = createGenerator()
    generator.setNoise(1)
    return generator.sample(2500, seed=1)


def test_steering_matches_reweighting_and_can_be_undone(unsteered):
    steered = createGenerator(createBond(), particles=256).sample(1500, seed=2)
    ends, plain = measureEnds(steered), measureEnds(unsteered)
    np.testing.assert_allclose(
        steered.getBiasEnergies().value_in_unit(unit.kilojoule_per_mole), 5 * (ends - 1.5) ** 2, atol=1e-4
    )
    factors = np.exp(-5 * (plain - 1.5) ** 2 / THERMAL)
    expected = np.average(plain > 1, weights=factors)
    assert expected > np.mean(plain > 1) + 0.15

    def assertShare(ensemble, share, referenceSize):
        error = np.sqrt(share * (1 - share) * (1 / ensemble.getEffectiveSampleSize() + 1 / referenceSize))
        assert error < 0.03
        assert np.average(ends > 1, weights=ensemble.getWeights()) == pytest.approx(share, abs=3 * error)

    assertShare(steered, expected, factors.sum() ** 2 / (factors**2).sum())
    assertShare(steered.removeBias(), np.mean(plain > 1), len(plain))
    assert np.mean(ends > 1) == pytest.approx(expected, abs=0.08)
    meanFactor = factors.sum() / unsteered.getProvenance()["attempts"]
    assert steered.getProvenance()["steering"]["freeEnergy"] == pytest.approx(-THERMAL * np.log(meanFactor), abs=0.3)


@pytest.mark.slow
def test_umbrella_windows_give_back_the_free_energy():
    output = subprocess.check_output([sys.executable, ROOT / "examples/umbrella.py"], text=True)
    assert float(output.split()[-2]) < 0.3


def test_with_no_noise_the_weights_alone_carry_the_tilt():
    generator = createGenerator()
    plain = generator.sample(70, seed=1)
    generator.addForce(createBond())
    generator.setNoise(0)
    generator.setTemperature(150 * unit.kelvin)
    steered = generator.sample(70, seed=1)
    np.testing.assert_array_equal(steered.getPositions()._value, plain.getPositions()._value)
    factors = np.exp(-5 * (measureEnds(plain) - 1.5) ** 2 / (THERMAL / 2))
    np.testing.assert_allclose(steered.getWeights(), factors / factors.sum(), rtol=1e-4)
    assert steered.getEffectiveSampleSize() == pytest.approx(factors.sum() ** 2 / (factors**2).sum(), rel=1e-4)
    np.testing.assert_allclose(steered.removeBias().removeBias().getWeights(), 1 / 70)


def test_frames_of_one_ancestor_count_once():
    steered = createGenerator(createBond("40 * (r - 1.5)^2")).sample(100, seed=1)
    ancestors = steered.getAncestors()
    assert len(set(ancestors)) < 80
    np.testing.assert_array_equal(ancestors // 64, steered.getSourceIndices() // 64)
    assert steered.getEffectiveSampleSize() == pytest.approx(
        1 / (np.bincount(ancestors, steered.getWeights()) ** 2).sum()
    )
    assert len(np.unique(steered.getPositions()._value, axis=0)) == 100
    for derived in (steered.addSideChains(), pickle.loads(pickle.dumps(steered))):
        np.testing.assert_array_equal(derived[10:20].getAncestors(), ancestors[10:20])


def test_error_bars_count_relatives_once(unsteered, tmp_path):
    """Ten copies of each frame are worth no more than the frames themselves."""
    frames = unsteered[:60]
    frames[np.repeat(np.arange(60), 10)].save(tmp_path)
    record = json.loads((tmp_path / "provenance.json").read_text())
    record["bias"] = {"ancestors": np.repeat(np.arange(60), 10).tolist(), "energies": [0] * 600, "temperature": 300}
    (tmp_path / "provenance.json").write_text(json.dumps(record))
    copies = Ensemble.load(tmp_path)
    frames, analyzer = Ensemble(frames.topology, copies[::10].getPositions()), EnsembleAnalyzer(unsteered[100:140])
    assert analyzer.computeCoverage(copies).getInterval(0.1) == analyzer.computeCoverage(frames).getInterval(0.1)
    assert EnsembleAnalyzer(frames[0]).computeStability(copies).effectiveFrames == pytest.approx(60)
    floors = [EnsembleComparison(one, one).noiseFloor.contacts for one in (copies, frames)]
    # Each is a percentile of random splits, with a Monte Carlo error of about 4%.
    assert floors[0] == pytest.approx(floors[1], rel=0.15)
    isHeld = holdOut(copies[np.random.default_rng(0).permutation(600)], 0.1)
    assert isHeld.sum() == 60


def test_a_selection_has_no_bias_to_remove():
    with pytest.raises(OpenMMException, match="before selecting"):
        createGenerator(createBond()).sample(20, seed=1).selectDiverse(3).removeBias()


def test_denoise_ignores_forces():
    noise = np.random.default_rng(0).normal(size=(1, 10, 3)), np.broadcast_to(np.eye(3), (1, 10, 3, 3))
    steered = createGenerator(createBond())
    steered.toXml()
    np.testing.assert_array_equal(steered.denoise(*noise)[0], createGenerator().denoise(*noise)[0])


def test_batch_size_and_threads_change_nothing():
    expected = createGenerator(createBond(), particles=16).sample(40, seed=1)
    assertSame(createGenerator(createBond(), particles=16, BatchSize=5, Threads=1).sample(40, seed=1), expected)


def createRmsd(positions):
    force = openmm.CustomCVForce("100 * rmsd^2")
    force.addCollectiveVariable("rmsd", openmm.RMSDForce(positions))
    return force


def createPeriodic(_):
    force = createBond("20 * (r - 2)^2")
    force.setUsesPeriodicBoundaryConditions(True)
    return force


def createCentroids(_):
    force = openmm.CustomCentroidBondForce(2, "20 * (distance(g1, g2) - 1.5)^2")
    force.addBond([force.addGroup(range(9)), force.addGroup(range(38, 47))])
    return force


@pytest.mark.parametrize("create", [createRmsd, createPeriodic, createCentroids])
def test_energies_are_those_of_openmm(unsteered, create):
    force = create(unsteered.getPositions(int(measureEnds(unsteered).argmax())))
    steered = createGenerator(force).sample(60, seed=1)
    assert np.average(measureEnds(steered), weights=steered.getWeights()) > measureEnds(unsteered).mean() + 0.2
    system = openmm.System()
    system.setDefaultPeriodicBoxVectors(*(50 * np.eye(3)))
    for atom in steered.topology.atoms():
        system.addParticle(atom.element.mass)
    system.addForce(force)
    context = openmm.Context(system, openmm.VerletIntegrator(1), openmm.Platform.getPlatform("Reference"))
    context.setPositions(steered.getPositions(7))
    assert steered.getBiasEnergies()[7]._value == pytest.approx(
        context.getState(energy=True).getPotentialEnergy()._value, abs=2e-3
    )


def computeConstant(state):
    return 3.0, np.zeros((len(state.getPositions()), 3))


def test_a_python_force_is_called():
    steered = createGenerator(openmm.PythonForce(computeConstant), particles=4).sample(3, seed=1)
    np.testing.assert_allclose(steered.getBiasEnergies()._value, 3)


def test_a_force_can_change_after_it_is_added():
    force = openmm.CustomBondForce("k")
    generator = createGenerator(force, particles=4)
    force.addGlobalParameter("k", 1)
    force.addBond(0, 1)
    for value in (2, 7):
        force.setGlobalParameterDefaultValue(0, value)
        np.testing.assert_allclose(generator.sample(2, seed=1).getBiasEnergies()._value, value)
    generator.removeForce(0)
    assert generator.getNoise() == 0
    assert "steering" not in generator.sample(1).getProvenance()


def test_the_physical_potential_leaves_fewer_invalid_samples():
    counts = []
    for isUsed in (False, True):
        generator = createGenerator(sequence=TRPCAGE, particles=256)
        generator.setDropout(0.1)
        generator.setNoise(1)
        generator.setFilter("none")
        generator.setUsePhysicalPotential(isUsed)
        samples = generator.sample(256, seed=1)
        counts.append(1 - samples.getWeights()[samples.findValidFrames()].sum())
    assert counts[0] > 0.05
    assert counts[1] < counts[0] / 10


@pytest.mark.parametrize("copy", [lambda g: Generator.fromXml(g.toXml()), lambda g: pickle.loads(pickle.dumps(g))])
def test_forces_are_saved_with_the_generator(copy):
    generator = createGenerator(createBond(), particles=16)
    generator.setTemperature(280)
    generator.setUsePhysicalPotential(True)
    restored = copy(generator)
    assert isinstance(restored.getForce(0), openmm.CustomBondForce)
    assertSame(restored.sample(10, seed=1), generator.sample(10, seed=1))


@pytest.mark.parametrize(("old", "new"), [('default=".5"', 'default="0,5"'), ('noise="1.0"', 'noise="0,5"')])
def test_a_decimal_comma_in_a_generators_xml_is_refused(old, new):
    force = createBond("k * r")
    force.addGlobalParameter("k", 0.5)
    with pytest.raises(OpenMMException, match=r"number.*0,5|0,5.*number"):
        Generator.fromXml(createGenerator(force).toXml().replace(old, new).encode())


def test_a_folder_is_extended_as_if_in_one_run(tmp_path):
    generator = createGenerator(createBond(), particles=16)
    generator.sampleToFolder(tmp_path, 10, seed=1)
    assertSame(generator.sampleToFolder(tmp_path, 40), generator.sample(40, seed=1), 1e-3)
    generator.getForce(0).setEnergyFunction("r")
    with pytest.raises(OpenMMException, match="another forces"):
        generator.sampleToFolder(tmp_path, 50)


def createExternal():
    force = openmm.CustomExternalForce("x^2")
    force.addParticle(3)
    return force


@pytest.mark.parametrize(
    ("force", "message"),
    [
        (createBond(atoms=(1, 47)), r"Force 1 \(CustomBondForce\) does not fit .* 47 atoms.*47"),
        (openmm.RMSDForce(np.zeros((10, 3))), "does not fit"),
        (createBond("k * r"), "does not fit.*k"),
        (createBond("sqrt(0.6 - r)"), r"Force 1 \(CustomBondForce\) gives an energy of NaN"),
        (createBond("log(0 * r)"), "minus infinity"),
        (createExternal(), "depends on where the protein lies"),
    ],
)
def test_a_bad_force_is_named(force, message):
    with pytest.raises(OpenMMException, match=message):
        createGenerator(createBond(), force).sample(5, seed=1)


def test_infinite_energies_are_rejected():
    steered = createGenerator(createBond("-log(step(r - 0.8))")).sample(20, seed=1)
    assert measureEnds(steered).min() >= 0.8
    with pytest.raises(ShortfallException, match=r"Only 0 .*infinite energy"):
        createGenerator(createBond("-log(step(r - 50))")).sample(2, seed=1)


def test_a_collapse_is_never_a_normal_ensemble(tmp_path):
    generator = createGenerator(createBond("1000 * (r - 8)^2"))
    generator.setFilter("none")  # Or it would reject the broken chains that come nearest.
    with pytest.raises(CollapseException, match="collapsed") as caught:
        generator.sample(100, seed=1)
    assert caught.value.ensemble.getEffectiveSampleSize() < 2
    for _ in range(2):
        with pytest.raises(CollapseException, match="collapsed"):
            generator.sampleToFolder(tmp_path, 30, seed=1)
    assert not (tmp_path / "samples.xtc").exists()


def test_the_command_takes_forces_as_xml(tmp_path):
    system = openmm.System()
    system.addForce(createBond("r"))
    (tmp_path / "system.xml").write_text(XmlSerializer.serialize(system))
    (tmp_path / "bond.xml").write_text(XmlSerializer.serialize(createBond()), encoding="utf-16")
    flags = ["--model", "demo", "--sampler", "multistep", "--seed", 1, "--num-particles", 16]
    files = ["--forces", tmp_path / "bond.xml", "--force", tmp_path / "system.xml"]
    assert "independent ones" in runCommand("sample", CHIGNOLIN, 20, tmp_path / "out", *flags, *files).stderr
    expected = createGenerator(createBond(), createBond("r"), particles=16).sample(20, seed=1)
    assertSame(Ensemble.load(tmp_path / "out"), expected, 1e-3)
    assert json.loads((tmp_path / "out/provenance.json").read_text())["settings"]["numParticles"] == 16


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("k = 5", "is not XML"),
        (XmlSerializer.serialize(openmm.VerletIntegrator(1)), "must hold a Force"),
        ('<Force type="CustomBondForce"/>', "Cannot read the force"),
        *(
            (
                XmlSerializer.serialize(createBond()).replace(f'"{LAST}"', f'"{typed}"'),
                f'p2="{typed}" in a Bond must be',
            )
            for typed in ("4,4", "1_000", "4 nm", "last")
        ),
        (XmlSerializer.serialize(openmm.PythonForce(computeConstant)), "would run its code"),
    ],
)
def test_the_command_refuses_other_files(tmp_path, capsys, text, message):
    from openmmbioemu.commands import main

    (tmp_path / "force.xml").write_text(text)
    assert main(["sample", CHIGNOLIN, "1", str(tmp_path / "out"), "--forces", str(tmp_path / "force.xml")]) == 1
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
