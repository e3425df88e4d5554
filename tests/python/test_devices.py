"""The CUDA and OpenCL platforms, as Python programs meet them. GoogleTest checks their numbers."""

import os
import pickle
import shutil
import subprocess
import sys

import fragile
import numpy as np
import openmm
import pytest
from conftest import CHIGNOLIN, ROOT, TRPCAGE
from openmm import OpenMMException, app, unit

from openmmbioemu import Alignment, EnsembleAnalyzer, Generator, Seeder, SequenceEncoder, Trainer, native

SINGLE = {"Precision": "single"}


def getProblem(name):
    try:
        native.checkPlatform(name, {})
    except OpenMMException as error:
        return str(error)
    return ""


@pytest.fixture(params=["CUDA", "OpenCL"])
def platform(request):
    if request.param not in os.environ.get("OPENMM_BIOEMU_REQUIRED_PLATFORMS", "") and getProblem(request.param):
        pytest.skip(getProblem(request.param))
    return request.param


@pytest.fixture
def gpu(platform):
    if native.isEmulated(platform):
        pytest.skip("this takes too long where a CPU stands in for the GPU")
    return platform


def getArray(ensemble):
    return ensemble.getPositions().value_in_unit(unit.nanometer)


def runPython(*words, **variables):
    return subprocess.run([sys.executable, *words], env=os.environ | variables, capture_output=True, text=True)


def test_one_seed_gives_the_ensemble_that_the_cpu_does(platform):
    generator = pickle.loads(pickle.dumps(Generator(CHIGNOLIN, "demo", platform=platform, properties=SINGLE)))
    assert generator.getPlatform().getName() == platform
    ours, expected = (
        generator.sample(9, seed=3),
        Generator(CHIGNOLIN, "demo", None, None, "CPU", SINGLE).sample(9, seed=3),
    )
    assert np.median(np.abs(getArray(ours) - getArray(expected)).max(axis=(1, 2))) < 0.01


def test_a_platform_is_listed_once_and_refuses_a_forked_child(platform):
    code = f"""
import os, openmm, openmmbioemu
generator = openmmbioemu.Generator("{CHIGNOLIN}", "demo", platform="{platform}")
print([openmm.Platform.getPlatform(i).getName() for i in range(openmm.Platform.getNumPlatforms())], flush=True)
if os.fork() == 0:
    generator.sample(1)
os.wait()"""
    result = runPython("-c", code)
    assert result.stdout.count(f"'{platform}'") == 1
    assert "cannot be used after fork()" in result.stderr


def test_fast_precision_samples_the_same_distribution(gpu):
    from scipy.stats import ks_2samp

    radii = []
    for precision in ("fast", "single"):
        atoms = getArray(Generator(TRPCAGE, "demo", None, None, gpu, {"Precision": precision}).sample(4000, seed=1))
        radii.append(np.sqrt(atoms.var(axis=1).sum(axis=1)))
    assert ks_2samp(*radii).statistic < 0.02


@pytest.mark.parametrize("writeModel", [fragile.writeOverflow, fragile.writeFeedForwardCancellation])
def test_fragile_weights_keep_their_valid_fraction(gpu, tmp_path, writeModel):
    embedding = Generator(CHIGNOLIN, "demo", platform="CPU").getEmbedding()
    generator = Generator(CHIGNOLIN, writeModel(tmp_path), None, embedding, gpu)
    verdict = generator.getValidation()[0]
    assert verdict["passed"] == ("float16" not in verdict["kernel"])
    assert generator.sample(1000, seed=1).getProvenance()["attempts"] < 1060  # The demo model's 97% would need 1,031.


def test_a_rare_overflow_rejects_no_sample(gpu, tmp_path):
    embedding = Generator(CHIGNOLIN, "demo", platform="CPU").getEmbedding()
    generator = Generator(CHIGNOLIN, fragile.writeRareOverflow(tmp_path), None, embedding, gpu)
    provenance = generator.sample(1000, seed=1).getProvenance()
    assert provenance["precision"] == "fast"
    assert any(verdict.get("isForOverflow") for verdict in provenance["validation"]) == (gpu == "CUDA")
    assert "not finite" not in {rejection["reason"] for rejection in provenance["rejected"]}
    assert provenance["attempts"] < 1060


def test_sampling_takes_turns_with_a_simulation(platform):
    system = openmm.System()
    system.addParticle(1)
    context = openmm.Context(system, openmm.VerletIntegrator(0.01), openmm.Platform.getPlatform(platform))
    context.setPositions([[0, 0, 0]])
    context.setVelocities([[1, 0, 0]])
    generator = Generator(CHIGNOLIN, "demo", platform=platform)
    rounds = []
    for _ in range(2):
        context.getIntegrator().step(50)
        rounds.append(getArray(generator.sample(2, seed=1)))
    del generator
    context.getIntegrator().step(50)
    np.testing.assert_array_equal(*rounds)
    assert context.getState(positions=True).getPositions()[0].x == pytest.approx(1.5, abs=1e-4)


@pytest.mark.parametrize("metric", ["tm-score", "dssp"])
def test_the_analyzer_leaves_some_metrics_to_the_cpu(cage, platform, metric):
    ours, expected = (EnsembleAnalyzer(cage[:2], name).compute(cage, metric) for name in (platform, "CPU"))
    np.testing.assert_array_equal(ours, expected)


def test_seeds_relax_on_a_gpu(cage, gpu):
    for solvent in ("implicit", "explicit"):
        seeder = Seeder.fromForceField(cage[:4], solvent=solvent, platform=gpu)
        seeds = list(seeder.seed(cage[:4]))
        assert (len(seeds), seeder.getPlatform().getName()) == (4, gpu)
        integrator = openmm.LangevinMiddleIntegrator(300, 1, 0.002)
        simulation = app.Simulation(seeder.topology, seeder.system, integrator, openmm.Platform.getPlatform(gpu))
        for seed in seeds:
            seed.apply(simulation.context)
            simulation.step(1000)
            assert simulation.context.getState(energy=True).getPotentialEnergy() < 0 * unit.kilojoule_per_mole


@pytest.mark.parametrize(("precision", "tolerance"), [("single", 1e-3), ("fast", 5e-2)])
def test_the_encoder_gives_on_a_gpu_what_it_does_on_the_cpu(request, precision, tolerance):
    if getProblem("CUDA"):
        pytest.skip(getProblem("CUDA"))
    parameters, alignment = request.getfixturevalue("parameters"), Alignment(TRPCAGE)
    try:
        ours = SequenceEncoder(parameters, precision, device="cuda", cache=False).encode(alignment)
    except OpenMMException as error:
        if "this LibTorch finds no CUDA device" not in str(error):
            raise
        pytest.skip(str(error))
    expected = SequenceEncoder(parameters, "single", device="cpu", cache=False).encode(alignment)
    assert 0 < np.linalg.norm(ours.pair - expected.pair) < tolerance * np.linalg.norm(expected.pair)


def test_a_gpu_trains_as_the_cpu_does(cage, tmp_path):
    cage.save(tmp_path / "data")
    cage[0].save(tmp_path / "folded.pdb")
    stability = {"reference": tmp_path / "folded.pdb", "folding_free_energy": "0 kcal/mol"}
    settings = {"model": "demo", "datasets": [{"structures": tmp_path / "data"}, stability], "steps": 4}
    logs = []
    for device in ("cuda", "cpu"):
        try:
            folder = Trainer(settings | {"output": tmp_path / device, "draws_per_step": 4, "device": device}).train()
        except OpenMMException as error:
            if "this LibTorch finds no CUDA device" not in str(error):
                raise
            pytest.skip(str(error))
        logs.append(np.genfromtxt(folder / "log.csv", delimiter=",", skip_header=1))
    np.testing.assert_allclose(*logs, rtol=0.01, atol=1e-4)


def test_a_cpu_that_stands_in_for_a_gpu_is_never_chosen_unasked(cage, platform):
    if not native.isEmulated(platform):
        pytest.skip("the device is real")
    assert Generator(CHIGNOLIN, "demo").getPlatform().getName() != platform
    assert Seeder.fromForceField(cage[:1], solvent="implicit").getPlatform().getName() != platform


def test_a_platform_that_does_not_work_says_why_and_is_passed_over(tmp_path):
    hidden = {"CUDA_VISIBLE_DEVICES": "", "OCL_ICD_VENDORS": str(tmp_path)}
    lines = dict(
        line.strip().partition(": ")[::2]
        for line in runPython("-m", "openmmbioemu", "info", **hidden).stdout.splitlines()
    )
    assert "libcuda.so.1" in lines["CUDA"] or "CUDA_ERROR_NO_DEVICE" in lines["CUDA"]
    assert "found no driver" in lines["OpenCL"]
    assert lines["Default platform"] == "CPU"
    create = f"import openmmbioemu; openmmbioemu.Generator('{CHIGNOLIN}', 'demo', platform='CUDA')"
    assert lines["CUDA"] in runPython("-c", create, **hidden).stderr


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("oclgrind"), reason="Oclgrind is not installed")
def test_the_kernels_have_no_race_and_no_bad_access(tmp_path):
    # Its products are done on the host, since CLBlast's would take Oclgrind hours.
    variables = {
        "OCL_ICD_VENDORS": "/usr/lib/oclgrind/liboclgrind-rt-icd.so",
        "OCLGRIND_DATA_RACES": "1",
        "OCLGRIND_LOG": str(tmp_path / "log"),
        "OPENMM_BIOEMU_REQUIRED_PLATFORMS": "OpenCL",
    }
    selections = {
        "TestHalfProducts": "*OddWidths/OpenCL*:*Shared*OpenCL_fast",
        "TestOpenMMBioEmu": "Metrics.*Known/OpenCL*:Metrics.Count*OpenCL*",
    }
    for program, selection in selections.items():
        command = ROOT / "build/release/bin" / program, f"--gtest_filter={selection}"
        output = subprocess.run(command, env=os.environ | variables, check=True, capture_output=True, text=True).stdout
        assert output.count("[       OK ]") >= 2
        assert (tmp_path / "log").read_text() == ""
