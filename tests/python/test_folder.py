import json
import signal
import subprocess
import time

import numpy as np
import pytest
from conftest import CHIGNOLIN, COMMAND, TRPCAGE, runCommand, snapshot
from openmm import OpenMMException
from test_protein import NAMES, createTopology

from openmmbioemu import Ensemble, Generator, ShortfallException


def assertSameSamples(first, second):
    for name in ("samples.xtc", "topology.pdb", "sequence.fasta", "provenance.json"):
        assert (first / name).read_bytes() == (second / name).read_bytes(), name


def test_folder_has_upstreams_files_and_every_attempt(generator, tmp_path):
    ensemble = generator.sampleToFolder(tmp_path, 30, seed=4)
    np.testing.assert_allclose(
        ensemble.getPositions()._value, generator.sample(30, 4).getPositions()._value, atol=5.1e-4
    )
    batches = [np.load(file) for file in sorted(tmp_path.glob("batch_*.npz"))]
    record = json.loads((tmp_path / "provenance.json").read_text())
    assert sum(len(batch["pos"]) for batch in batches) >= record["attempts"] == 30 + len(record["rejected"])
    assert batches[0]["node_orientations"].shape[1:] == (10, 3, 3)
    assert batches[0]["sequence"].item() == CHIGNOLIN
    assert record["settings"]["embeddingHash"] == generator.getEmbedding().getHash()
    assert not list(tmp_path.glob(".*"))


def test_extending_adopts_the_seed_and_never_shrinks(generator, tmp_path):
    seed = generator.sampleToFolder(tmp_path / "parts", 5).getProvenance()["settings"]["seed"]
    generator.sampleToFolder(tmp_path / "parts", 12)
    generator.sampleToFolder(tmp_path / "whole", 12, seed)
    assertSameSamples(tmp_path / "parts", tmp_path / "whole")
    before = snapshot(tmp_path / "parts")
    assert len(generator.sampleToFolder(tmp_path / "parts", 3)) == 12
    generator.setMaxAttempts(2)
    with pytest.raises(ShortfallException):
        generator.sampleToFolder(tmp_path / "parts", 13)
    assert snapshot(tmp_path / "parts") == before


def test_killed_run_resumes_to_the_same_result(generator, tmp_path):
    words = ["sample", CHIGNOLIN, "120", tmp_path / "killed", "--model=demo", "--batch-size=4"]
    with subprocess.Popen([COMMAND, *words, "--seed=9"], stderr=subprocess.DEVNULL) as process:
        while not list(tmp_path.glob("killed/batch_*.npz")):
            assert process.poll() is None
            time.sleep(0.005)
        process.send_signal(signal.SIGSTOP)
        rival = runCommand(*words)
        process.kill()
    assert rival.returncode == 1
    assert "Another process is writing" in rival.stderr
    assert (tmp_path / "killed/.lock").exists()
    with pytest.raises(OpenMMException, match="has not finished"):
        Ensemble.load(tmp_path / "killed")

    assert "Going on from" in runCommand(*words).stderr
    generator.sampleToFolder(tmp_path / "whole", 120, 9)
    assertSameSamples(tmp_path / "killed", tmp_path / "whole")
    assert not list(tmp_path.glob("killed/.*"))


@pytest.mark.parametrize(
    ("change", "name"),
    [
        (lambda generator: generator.setNumSteps(40), "numSteps"),
        (lambda generator: generator.setFilter("strict"), "filter"),
        (lambda generator: generator.setDropout(0.1), "dropout"),
        (lambda generator: generator.__init__(TRPCAGE, "demo"), "sequence"),
        (lambda generator: None, "seed"),
    ],
)
def test_other_settings_are_refused(generator, tmp_path, change, name):
    generator.sampleToFolder(tmp_path, 2, seed=1)
    before = snapshot(tmp_path)
    change(generator)
    with pytest.raises(OpenMMException, match=f"another {name}"):
        generator.sampleToFolder(tmp_path, 4, seed=2 if name == "seed" else None)
    assert snapshot(tmp_path) == before


def test_a_saved_copy_is_not_taken_for_the_run(generator, tmp_path):
    generator.sampleToFolder(tmp_path / "run", 6, seed=1)[[4, 1]].save(tmp_path / "picked")
    with pytest.raises(OpenMMException, match="holds a saved ensemble"):
        generator.sampleToFolder(tmp_path / "picked", 3)


def test_upstreams_folder_is_refused(generator, tmp_path):
    (tmp_path / "batch_0000000_0000010.npz").touch()
    with pytest.raises(OpenMMException, match="not from an openmm-bioemu run"):
        generator.sampleToFolder(tmp_path, 1)


def test_damaged_batch_is_named(generator, tmp_path):
    generator.sampleToFolder(tmp_path, 2, seed=1)
    first = min(tmp_path.glob("batch_*.npz"))
    first.write_bytes(first.read_bytes()[:300])
    with pytest.raises(OpenMMException, match=f"{first.name} is damaged"):
        generator.sampleToFolder(tmp_path, 4)
    assert len(Ensemble.load(tmp_path)) == 2


@pytest.mark.parametrize("name", ["samples.xtc", "topology.pdb"])
@pytest.mark.parametrize("keptFraction", [0, 0.5, 0.9])
def test_a_truncated_file_is_rebuilt_from_the_batches(generator, tmp_path, name, keptFraction):
    for directory in ("truncated", "intact"):
        generator.sampleToFolder(tmp_path / directory, 6, seed=1)
    path = tmp_path / "truncated" / name
    path.write_bytes(truncated := path.read_bytes()[: int(keptFraction * path.stat().st_size)])
    assert len(generator.sampleToFolder(tmp_path / "truncated", 3)) == 6
    assertSameSamples(tmp_path / "truncated", tmp_path / "intact")
    if name == "samples.xtc":
        assert path.with_suffix(".xtc.bak1").read_bytes() == truncated


def test_merging_keeps_a_foreign_file_in_a_shard(generator, tmp_path):
    generator.sampleShard(tmp_path, 4, 1, 0, 2)
    (tmp_path / "shards/0-of-2/job.log").write_text("text")
    for count in (4, 8):
        assert len(generator.sampleToFolder(tmp_path, count, 1)) == count
    assert [path.name for path in tmp_path.glob("shards/*/*")] == ["job.log"]


def test_a_missing_batch_is_made_again(tmp_path):
    generator = Generator(CHIGNOLIN, "demo", properties={"BatchSize": 4})
    generator.sampleToFolder(tmp_path / "holed", 12, seed=1)
    sorted(tmp_path.glob("holed/batch_*.npz"))[1].unlink()
    for name in ("holed", "whole"):
        generator.sampleToFolder(tmp_path / name, 14, seed=1)
    assertSameSamples(tmp_path / "holed", tmp_path / "whole")


def test_shortfall_is_kept_and_can_go_on(tmp_path):
    generator = Generator(CHIGNOLIN, "demo")
    generator.setMaxAttempts(5)
    with pytest.raises(ShortfallException) as caught:
        generator.sampleToFolder(tmp_path, 10, seed=1)
    assert 0 < len(caught.value.ensemble) == len(Ensemble.load(tmp_path))
    generator.setMaxAttempts(0)
    assert len(generator.sampleToFolder(tmp_path, 10)) == 10


def test_names_need_not_be_ascii(generator, tmp_path, monkeypatch):
    (tmp_path / "Müller").mkdir()
    monkeypatch.chdir(tmp_path / "Müller")
    ensemble = generator.sampleToFolder("données", 3, seed=1)
    for name in ("é.xtc", "é.dcd"):
        ensemble.save(name)
        loaded = Ensemble.load(name, "données/topology.pdb")
        np.testing.assert_allclose(loaded.getPositions()._value, ensemble.getPositions()._value, atol=1e-5)
    with pytest.raises(OpenMMException, match="empty name"):
        generator.sampleToFolder("", 1)


def test_extending_keeps_the_residue_numbers(generator, tmp_path):
    Generator(createTopology(NAMES, numbers=range(100, 110)), "demo").sampleToFolder(tmp_path, 1, seed=1)
    assert next(generator.sampleToFolder(tmp_path, 2).topology.residues()).id == "100"
