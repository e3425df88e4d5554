import json
import os
import shutil
import socket
import subprocess
import sys
import time

import numpy as np
import pytest
import yaml
from conftest import CHIGNOLIN, COMMAND, DATA, ROOT, TRPCAGE, runCommand, snapshot
from openmm import OpenMMException, app

from openmmbioemu import Embedding, Ensemble, Generator, Trainer, native
from openmmbioemu.training import runfolder
from openmmbioemu.training.config import readConfig
from openmmbioemu.training.datasets import getShares, holdOut, readFrameWeights
from openmmbioemu.training.trainer import createStartingModel

TINY = {"dim_model": 32, "dim_pair": 8, "dim_hidden": 32, "num_layers": 2, "num_heads": 2}


def createTrainer(model="demo", learned=(), **values):
    settings = native.TrainingSettings()
    for name, value in ({"batchSize": 4, "device": "cpu", "threads": 1} | values).items():
        setattr(settings, name, value)
    return native.Trainer.create(native.Model(str(model)), settings, learned)


def createProtein(*ensembles, sequence=TRPCAGE):
    protein = native.TrainingProtein(native.Embedding.loadDemo(sequence))
    for ensemble in ensembles:
        protein.addStructures(ensemble._native)
    return protein


def readLog(folder):
    return np.genfromtxt(folder / "log.csv", delimiter=",", names=True, ndmin=1)


def trainInTwoProcesses(path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    group = {"WORLD_SIZE": "2", "MASTER_ADDR": "127.0.0.1", "MASTER_PORT": str(port), "GLOO_SOCKET_IFNAME": "lo"}
    processes = [subprocess.Popen([COMMAND, "train", path], env=os.environ | group | {"RANK": rank}) for rank in "01"]
    assert [process.wait(120) for process in processes] == [0, 0]


@pytest.fixture
def settings(cage, tmp_path):
    cage.save(tmp_path / "data")
    cage[0].save(tmp_path / "folded.pdb")
    datasets = [
        {"structures": "data", "embedding": "learned"},
        {"reference": "folded.pdb", "folding_free_energy": "1 kJ/mol", "embedding": "learned"},
    ]
    rollout = {"samples": 2, "steps": 3, "recorded_steps": [1]}
    values = {
        "steps": 6,
        "batch_size": 3,
        "draws_per_step": 2,
        "checkpoint_every": 2,
        "validation_draws": 3,
        "threads": 1,
    }
    return values | {"output": "run", "network": TINY, "datasets": datasets, "rollout": rollout, "learning_rate": 1e-3}


@pytest.fixture
def write(tmp_path, settings):
    def writeFile(name="run", **changes):
        (tmp_path / f"{name}.yaml").write_text(yaml.safe_dump(settings | {"output": name} | changes, sort_keys=False))
        return tmp_path / f"{name}.yaml"

    return writeFile


@pytest.mark.parametrize("objective", ["structures", "stability"])
def test_gradients_match_finite_differences(cage, smallModel, objective):
    # Every step of the rollout is recorded, so that the gradient is the whole derivative.
    rollout = {"rolloutSamples": 3, "rolloutSteps": 3, "rolloutTime": 0.9}
    model = smallModel if objective == "structures" else "demo"
    trainer = createTrainer(model, [native.Embedding.loadDemo(TRPCAGE)], **rollout)
    protein = createProtein(Ensemble.fromMDTraj(cage.toMDTraj().atom_slice(range(14, 80))))
    protein.setStability(cage[0]._native, 0.1, 0.95)

    def getLoss():
        (trainer.addStructures if objective == "structures" else trainer.addStability)(protein, 3, 1)
        losses = trainer.collectLosses()
        return losses.translation + losses.rotation if objective == "structures" else losses.stability

    def getSlope(name, start, direction, step):
        ends = []
        for sign in (1, -1):
            trainer.setParameter(name, start + sign * step * direction)
            ends.append(getLoss())
        trainer.setParameter(name, start)
        return (ends[0] - ends[1]) / (2 * step)

    getLoss()
    gradients = {name: trainer.getGradient(name) for name in trainer.getParameterNames()}
    names = [name for name in gradients if ".layers." not in name or ".layers.1." in name]
    for name in names if objective == "structures" else names[::5]:
        start, size = trainer.getParameter(name), np.linalg.norm(gradients[name])
        # ReLU has kinks and float32 has noise, so no one step suits every parameter.
        slopes = (getSlope(name, start, gradients[name] / size, step) for step in (1e-3, 3e-3, 3e-4, 1e-2, 1e-4))
        assert pytest.approx(size, rel=0.02, abs=3e-5) in slopes, name


def test_the_stability_loss_and_its_gradient_match_upstream():
    recorded, topology = np.load(DATA / "stability.npz"), app.Topology()
    chain = topology.addChain()
    for residue in Generator(CHIGNOLIN, "demo").getTopology().residues():
        topology.addAtom("CA", app.element.carbon, topology.addResidue(residue.name, chain))
    published = {"rolloutSteps": 7, "rolloutTime": 0.786, "recordedSteps": [3, 4, 5], "rolloutAsPublished": True}
    trainer, protein = createTrainer(**published), createProtein(sequence=CHIGNOLIN)
    protein.setStability(Ensemble(topology, recorded["reference"][None])._native, 0.2, 0.9)
    trainer.addStabilityFrom(protein, recorded["positions"], recorded["rotations"], 0, 1)
    assert trainer.collectLosses().stability == pytest.approx(recorded["loss"], rel=1e-3)
    norms = json.loads(recorded["norms"].item())
    assert {name: np.linalg.norm(trainer.getGradient(name)) for name in norms} == pytest.approx(norms, rel=0.01)
    for name in norms.keys() & recorded.keys():
        assert np.linalg.norm(trainer.getGradient(name) - recorded[name]) < 0.01 * norms[name]


def test_a_masked_residue_has_no_effect(cage):
    trainer, whole = createTrainer(learned=[native.Embedding.loadDemo(TRPCAGE)]), cage.toMDTraj()
    holed = whole.atom_slice(whole.topology.select("not (resid 7 8 or (resid 15 and name N))"))
    trainer.addStructures(createProtein(Ensemble.fromMDTraj(holed)), 0, 1)
    isUsed = ~np.isin(np.arange(20), [7, 8, 15])
    assert (trainer.getGradient(f"embedding.{TRPCAGE}.single").any(axis=1) == isUsed).all()
    assert (trainer.getGradient(f"embedding.{TRPCAGE}.pair").any(axis=2) == np.outer(isUsed, isUsed)).all()


def test_frames_are_drawn_by_weight(cage):
    weighted, losses = cage[:3], []
    weighted.setWeights([0, 1, 0])
    for ensemble in (weighted, cage[1], cage[:3]):
        (trainer := createTrainer()).addStructures(createProtein(ensemble), 0, 1)
        losses.append(trainer.collectLosses().translation)
    assert losses[0] == losses[1] != losses[2]


def test_a_step_follows_adamw_with_clipping_averaging_and_frozen_layers(cage, tmp_path):
    trainer = createTrainer(frozen=["*.layers.0.*"], weightDecay=0.5, clipNorm=1e-6)
    before = {name: trainer.getParameter(name) for name in trainer.getParameterNames()}
    trainer.addStructures(createProtein(cage), 0, 1)
    gradients = {name: trainer.getGradient(name).astype(float) for name in before}
    norm = np.sqrt(sum(np.sum(gradient**2) for gradient in gradients.values()))
    assert trainer.step(0.01) == pytest.approx(norm, rel=1e-4)
    trainer.saveCheckpoint(str(tmp_path / "checkpoint.ckpt"))
    shutil.copy(ROOT / "models/demo/config.yaml", tmp_path)
    averaged = createTrainer(tmp_path)
    for name, start in before.items():
        clipped, decay = 1e-6 * gradients[name] / norm, 1 - 0.005 * (start.ndim == 2)
        expected = start if ".layers.0." in name else decay * start - 0.01 * clipped / (np.abs(clipped) + 1e-8)
        np.testing.assert_allclose(trainer.getParameter(name), expected, atol=2e-6, err_msg=name)
        np.testing.assert_allclose(averaged.getParameter(name), 0.1 * start + 0.9 * expected, atol=2e-6)


def test_a_run_gives_a_model_a_log_and_a_plot(write):
    folder = Trainer(write(warmup_steps=2, schedule="linear")).train()
    log = readLog(folder)
    np.testing.assert_allclose(log["learning_rate"], [5e-4, 1e-3, 1e-3, 7.5e-4, 5e-4, 2.5e-4])
    assert np.isfinite(log["validation_rotation"]).tolist() == [False, True] * 3
    assert np.isfinite(log["stability"]).any()
    assert (folder / "loss.png").read_bytes().startswith(b"\x89PNG")
    generator = Generator(TRPCAGE, folder, embedding=folder / "embeddings")
    generator.setFilter("none")
    assert len(generator.sample(1)) == 1


@pytest.mark.parametrize("optimizer", ["adamw", "muon"])
def test_a_killed_run_resumes_exactly(write, tmp_path, optimizer):
    changes = {"steps": 30, "checkpoint_every": 7, "optimizer": optimizer}
    whole, path = Trainer(write("whole", **changes)).train(), write(**changes)
    with subprocess.Popen([COMMAND, "train", path]) as process:
        while process.poll() is None and not (tmp_path / "run/state.ckpt").exists():
            time.sleep(0.005)
        process.kill()
    assert len(readLog(tmp_path / "run")) < 30
    assert "Going on from step" in runCommand("train", path).stderr
    for name in ("checkpoint.ckpt", "state.ckpt", "log.csv", "stabilities.csv"):
        assert (tmp_path / "run" / name).read_bytes() == (whole / name).read_bytes()


def test_two_processes_match_one(write, tmp_path):
    alone, path = Trainer(write("alone", draws_per_step=3, threads=1)).train(), write(draws_per_step=3, threads=1)
    trainInTwoProcesses(path)
    np.testing.assert_allclose(readLog(tmp_path / "run").tolist(), readLog(alone).tolist(), rtol=1e-3, atol=1e-6)
    first, second = createTrainer(alone), createTrainer(tmp_path / "run")
    for name in first.getParameterNames():
        np.testing.assert_allclose(first.getParameter(name), second.getParameter(name), atol=1e-4)


@pytest.mark.parametrize("interval", [1, 10])
def test_a_loss_that_is_not_finite_stops_the_run_and_spares_the_checkpoint(write, tmp_path, interval):
    trainer = Trainer(write(steps=2, checkpoint_every=interval))
    before = (trainer.train() / "checkpoint.ckpt").read_bytes()
    trainer._config.steps, trainer._config.learning_rate = 20, 1e9
    with pytest.raises(OpenMMException, match=r"not finite at step \d+, so try a lower"):
        trainer.train()
    assert (tmp_path / "run/checkpoint.ckpt").read_bytes() == before


def test_a_distorted_frame_is_named_at_the_start_unless_it_has_no_weight(cage):
    positions = cage.getPositions()._value.copy()
    positions[41, 0] += 1
    with pytest.raises(OpenMMException, match="Residue 1 of the sequence is distorted in frame 41"):
        createProtein(spoiled := Ensemble(cage.topology, positions))
    spoiled.setWeights(np.arange(70) != 41)
    createProtein(spoiled)


def test_a_folder_of_other_work_is_refused_and_left_alone(write, tmp_path):
    folder = Trainer(write()).train()
    before = snapshot(folder)
    with pytest.raises(OpenMMException, match="made with another seed"):
        Trainer(write(seed=1))
    (folder / "training.json").unlink()
    with pytest.raises(OpenMMException, match=r"checkpoint\.ckpt that is not from a training run"):
        Trainer(write())
    assert snapshot(folder).items() <= before.items()


@pytest.mark.parametrize(
    ("name", "hasRecord"),
    [
        ("training.json", False),
        ("loss.png", False),
        *((name, True) for name in ("loss.png", "log.csv", "config.yaml", "embeddings/wt_single.npy")),
    ],
)
def test_a_foreign_file_is_not_replaced(write, tmp_path, name, hasRecord):
    path = tmp_path / "run" / name
    path.parent.mkdir(parents=True)
    if hasRecord:  # As after a kill before the first checkpoint
        (tmp_path / "run/training.json").write_text('{"format": 1, "starting weights": ""}')
    path.write_text('{"format": 1}')
    before = snapshot(tmp_path / "run")
    with pytest.raises(OpenMMException, match=path.name):
        Trainer(write()).train()
    assert snapshot(tmp_path / "run") == before


def test_a_resumed_run_does_not_replace_a_foreign_checkpoint(write):
    checkpoint = Trainer(write(steps=2)).train() / "checkpoint.ckpt"
    checkpoint.write_bytes(b"other weights")
    with pytest.raises(OpenMMException, match="was not written by this run"):
        Trainer(write(steps=4)).train()
    assert checkpoint.read_bytes() == b"other weights"
    checkpoint.unlink()
    Trainer(write(steps=4)).train()
    assert checkpoint.exists()


def test_a_resumed_run_keeps_an_edited_configuration_and_updates_its_embedding(write):
    directory = Trainer(write(steps=2)).train()
    firstHash = Embedding.load(TRPCAGE, directory / "embeddings").getHash()
    text = "# Edited\n" + (directory / "config.yaml").read_text()
    (directory / "config.yaml").write_text(text)
    Trainer(write(steps=4)).train()
    assert (directory / "config.yaml").read_text() == text
    assert Embedding.load(TRPCAGE, directory / "embeddings").getHash() != firstHash
    assert len(list((directory / "embeddings").iterdir())) == 2


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("learning_rate", "learnig_rate", r"Line \d+ of .*no key \"learnig_rate\" \(did you mean learning_rate"),
        ("steps: 6", "steps: six", "steps must be a whole number"),
        ("steps: 6", "steps: 6\nsteps: 7", "steps is repeated"),
        ("steps: 6", "steps: 0", "steps must be from 1"),
        ("steps: 6", "steps: [6", "is not YAML"),
        ("steps: 6", "optimizer: sgd", "must be adamw or muon"),
        ("steps: 6", "freeze: [5]", "No parameter matches"),
        ("steps: 6", "freeze: '*'", "nothing to train"),
        ("steps: 6", "model: demo", "either the model"),
        ("steps: 6", "device: tpu", "no device"),
        ("1 kJ/mol", "1", "with its unit"),
        ("structures: data", "structures: data\n  weight: 2", "every dataset a weight"),
        ("structures: data", "structures: data\n  temperature: 300", "temperature goes with reference"),
        ("structures: data", "structures: data\n  sequence: MKWVTFISLLFLFSSAYS", "not the same protein"),
        ("structures: data", "structures: data\n  frame_weights: folded.pdb", "Cannot read"),
        (
            "structures: data",
            f"structures: data\n  sequence: {TRPCAGE[:-1]}A",
            "Residue 20 of the sequence is A, but S",
        ),
        ("output: run", "output: $NOT_SET/run", "NOT_SET, which is not defined"),
        ("structures: data", "structures: nothing.xtc", "nothing.xtc"),
    ],
)
def test_a_mistake_is_named_before_any_work(write, tmp_path, old, new, message):
    path = write()
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises((OpenMMException, FileNotFoundError), match=message):
        Trainer(path)
    assert not (tmp_path / "run").exists()


def test_settings_are_read_as_people_type_them(tmp_path):
    text = "output: 2024\nmodel: demo\nlearning-rate: 1e-4\nsteps: 1e3\ndatasets:\n  reference: a.pdb\n"
    (tmp_path / "a.yaml").write_text(text + "  folding_free_energy: \u22121.0 kcal/mol\n", "utf-16", newline="\r\n")
    config = readConfig(tmp_path / "a.yaml")
    assert (config.output, config.learning_rate, config.steps) == (tmp_path / "2024", 1e-4, 1000)
    assert config.datasets[0].getFoldedShare() == pytest.approx(1 / (1 + np.exp(-4.184 / (0.0083144626 * 295))))


def test_settings_may_share_keys_and_use_variables(tmp_path, monkeypatch):
    monkeypatch.setenv("SCRATCH", "/scratch")
    datasets = "- &base {structures: a, stride: 2}\n- <<: *base\n  stride: 3\n"
    (tmp_path / "a.yaml").write_text(f"output: ${{SCRATCH}}/o\nmodel: demo\ndatasets:\n{datasets}")
    config = readConfig(tmp_path / "a.yaml")
    assert str(config.output) == "/scratch/o"
    assert [(one.structures, one.stride) for one in config.datasets] == [([tmp_path / "a"], 2), ([tmp_path / "a"], 3)]


def test_clusters_get_a_twentieth_by_default():
    datasets = [{"structures": "a"}, {"clusters": "b", "msa": "single"}, {"structures": "c"}]
    shares = getShares(readConfig({"output": "o", "model": "m", "datasets": datasets}).datasets)
    np.testing.assert_allclose(shares, [0.475, 0.05, 0.475])


@pytest.mark.parametrize(
    ("starts", "held"),
    [([0], range(63, 70)), ([0, 30, 60], range(60, 70)), ([0, 30], [27, 28, 29, 66, 67, 68, 69]), ([], range(63, 70))],
)
def test_validation_holds_out_whole_runs_or_the_end_of_each(cage, starts, held):
    (ensemble := cage[:]).setRuns(starts)
    assert np.flatnonzero(holdOut(ensemble, 0.1)).tolist() == list(held)


def test_the_recipe_of_the_demo_model_runs(shared, tmp_path):
    entries = shared / "structures/chignolin/1UAO.pdb", shared / "md/trpcage-nmr-formats/1l2y.pdb"
    command = sys.executable, ROOT / "examples/rebuild_demo.py", *entries, "--scale", "0.002"
    subprocess.run(command, cwd=tmp_path, check=True)
    assert snapshot(tmp_path / "rebuilt-demo/demo").keys() == snapshot(ROOT / "models/demo").keys()


def test_the_example_fine_tunes_on_a_solvated_trajectory(shared, smallModel, installedParameters, tmp_path):
    for extension in ("pdb", "xtc"):
        shutil.copy(shared / f"md/cobrotoxin/cobrotoxin.{extension}", tmp_path / f"md.{extension}")
    sequence = "".join(
        native.getResidueCode(one.name) for one in Ensemble.load(tmp_path / "md.pdb").topology.residues()
    )
    (tmp_path / "protein.a3m").write_text(f">query\nGS{sequence}\n")
    text = (ROOT / "examples/finetune.yaml").read_text().replace("bioemu-v1.1", str(smallModel))
    (tmp_path / "finetune.yaml").write_text(text.replace("steps: 2000", "steps: 2"))
    assert runCommand("train", tmp_path / "finetune.yaml").returncode == 0
    assert np.isfinite(readLog(tmp_path / "finetuned")["translation"]).tolist() == [True, True]


@pytest.mark.parametrize("gates", [False, True])
def test_upstream_loads_a_checkpoint_and_gives_the_same_scores(oracle, write, tmp_path, gates):
    folder = Trainer(write(network=TINY | {"extra_residue_embeds": gates})).train()
    embedding, frames = Embedding.load(TRPCAGE, folder / "embeddings"), np.load(DATA / "backbone/frames.npy")
    positions, rotations = frames[..., :3], frames[..., 3:].reshape(2, 20, 3, 3)
    np.savez(tmp_path / "in.npz", embedding.single, embedding.pair, positions, rotations)
    code = (
        "import sys, numpy, upstream; a = list(numpy.load(sys.argv[3]).values());"
        "print(upstream.Upstream(*sys.argv[1:3], *a[:2]).score(*a[2:], 0.5)[0].tolist())"
    )
    expected = json.loads(oracle(code, folder, TRPCAGE, tmp_path / "in.npz").splitlines()[-1])
    generator = Generator(TRPCAGE, folder, embedding=embedding, properties={"Precision": "single"})
    generator.setDropout(0)
    np.testing.assert_allclose(generator.computeScore(positions, rotations, 0.5)[0], expected, atol=1e-4)


def test_frame_weights_as_people_save_them(tmp_path):
    np.save(tmp_path / "column.npy", [[0.5], [2]])
    (tmp_path / "w.xvg").write_bytes(b"\xef\xbb\xbf# weights\r\n@ title\r\n0.5\r\n2\r\n&\r\n")
    for name in ("column.npy", "w.xvg"):
        assert readFrameWeights(tmp_path / name, 2).tolist() == [0.5, 2]
    (tmp_path / "w.txt").write_text("0.5\n2\n", encoding="utf-16")
    with pytest.raises(OpenMMException, match="UTF-16"):
        readFrameWeights(tmp_path / "w.txt", 2)
    os.truncate(tmp_path / "w.txt", 10**10)
    with pytest.raises(OpenMMException, match="limit of 1000 MB"):
        readFrameWeights(tmp_path / "w.txt", 2)


def test_a_comment_from_windows_in_the_starting_model(tmp_path):
    text = (shutil.copytree(ROOT / "models/demo", tmp_path / "model") / "config.yaml").read_text()
    (tmp_path / "model/config.yaml").write_text("# 5 \u00c5\n" + text, encoding="cp1252")
    config = readConfig({"output": tmp_path / "run", "model": tmp_path / "model", "datasets": {"structures": "a.pdb"}})
    assert yaml.safe_load(createStartingModel(config)[1]) == yaml.safe_load(text)


def test_a_log_that_a_spreadsheet_saved(tmp_path):
    text = ",".join(runfolder.COLUMNS) + "\n1,0.5,2,,3,4,,,\n"
    (tmp_path / "log.csv").write_text(text.rstrip(), encoding="utf-8-sig", newline="\r\n")
    runfolder.start(tmp_path, {}, "", 1)
    assert (tmp_path / "log.csv").read_bytes() == text.encode()
    (tmp_path / "log.csv").write_text(text.replace(",", ";").replace(".", ","))
    with pytest.raises(OpenMMException, match="saved by another program"):
        runfolder.start(tmp_path, {}, "", 1)
