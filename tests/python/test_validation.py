"""Fragile weights on the real kernels. tests/validation checks the mechanism with a deliberately wrong kernel."""

import dataclasses
import json
import zipfile
from pathlib import Path

import fragile
import numpy as np
import pytest
from conftest import CHIGNOLIN, TRPCAGE, runCommand
from test_folder import assertSameSamples

from openmmbioemu import Alignment, Ensemble, Generator, SequenceEncoder, native
from openmmbioemu.workflows.check import checkKnownFold
from openmmbioemu.workflows.knownfolds import KNOWN_FOLDS

SINGLE = {"Precision": "single"}


@pytest.fixture(scope="module")
def fragileModel(tmp_path_factory):
    return fragile.writeAttentionCancellation(tmp_path_factory.mktemp("fragile"), 3000)


def createGenerator(model, properties=None, sequence=CHIGNOLIN):
    embedding = Generator(sequence, "demo", properties=SINGLE).getEmbedding()
    return Generator(sequence, model, embedding=embedding, platform="CPU", properties=properties)


def getPositions(ensemble):
    return ensemble.getPositions()._value


def getOutcomes(verdicts):
    return [(verdict["precision"], verdict["passed"]) for verdict in verdicts]


@pytest.mark.parametrize("sequence", [CHIGNOLIN, TRPCAGE])
def test_the_demo_model_keeps_the_fast_path(sequence, caplog):
    (verdict,) = Generator(sequence, "demo", platform="CPU").getValidation()
    assert getOutcomes([verdict]) == [("fast", True)]
    assert len(verdict["errors"]) == 3
    assert all(0 < error < verdict["tolerance"] for error in verdict["errors"].values())
    assert not caplog.records


def test_cancellation_in_attention_falls_back_to_float32(fragileModel, caplog):
    generator = createGenerator(fragileModel)
    assert "failed validation" in caplog.text
    ensemble = generator.sample(20, seed=1)
    np.testing.assert_array_equal(
        getPositions(ensemble), getPositions(createGenerator(fragileModel, SINGLE).sample(20, 1))
    )
    assert generator.getProperties()["Precision"] == ensemble.getProvenance()["precision"] == "single"
    assert getOutcomes(ensemble.getProvenance()["validation"]) == [("fast", False), ("single", True)]


def test_cancellation_in_a_feed_forward_layer_falls_back_where_products_are_rounded(tmp_path):
    generator = createGenerator(fragile.writeFeedForwardCancellation(tmp_path))
    isRounded = "bfloat16" in generator.getValidation()[0]["kernel"]
    assert generator.getProperties()["Precision"] == ("single" if isRounded else "fast")


def test_a_cache_that_cannot_be_written_does_not_stop_validation(fragileModel, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("OPENMM_BIOEMU_CACHE", str(tmp_path / "file"))
    assert getOutcomes(createGenerator(fragileModel).getValidation()) == [("fast", False), ("single", True)]


def test_shards_and_extensions_of_a_fallback_equal_one_run(fragileModel, tmp_path):
    for index in range(2):
        createGenerator(fragileModel).sampleShard(tmp_path / "parts", 6, 1, index, 2)
    for count in (6, 12):
        createGenerator(fragileModel).sampleToFolder(tmp_path / "parts", count)
    createGenerator(fragileModel).sampleToFolder(tmp_path / "whole", 12, 1)
    assertSameSamples(tmp_path / "parts", tmp_path / "whole")


def test_a_run_records_the_verdicts_of_every_machine(tmp_path):
    """The cached verdict is changed, as if the fast kernel failed on the second machine alone."""
    createGenerator("demo").sampleToFolder(tmp_path / "run", 4, 1)
    (entry,) = Path(native.getCacheDirectory()).glob("validation/*")
    entry.write_text(json.dumps({"errors": {"low noise": 0.5}}))
    provenance = createGenerator("demo").sampleToFolder(tmp_path / "run", 12).getProvenance()
    assert getOutcomes(provenance["validation"]) == [("fast", True), ("fast", False), ("single", True)]


def removeValidation(directory):
    """Leave a directory as format 1 had it, with the fast kernel in its record."""
    record = json.loads((directory / "provenance.json").read_text())
    del record["validation"], record["precision"]
    record["kernel"] = createGenerator("demo").getProperties()["Kernel"]
    (directory / "provenance.json").write_text(json.dumps(record))
    for path in directory.glob("batch_*.npz"):
        with np.load(path) as batch:
            arrays = {name: batch[name] for name in batch if name != "validation"}
        np.savez(path, **arrays | {"pos": 1.01 * arrays["pos"]})


def test_unvalidated_samples_of_a_sound_kernel_are_kept(tmp_path):
    createGenerator("demo").sampleToFolder(tmp_path, 4, 1)
    removeValidation(tmp_path)
    stored = {path: path.read_bytes() for path in tmp_path.glob("batch_*.npz")}
    assert createGenerator("demo").sampleToFolder(tmp_path, 12).getProvenance()["hasUnvalidatedBatches"]
    assert stored == {path: path.read_bytes() for path in stored}


@pytest.mark.parametrize("isShard", [False, True])
def test_unvalidated_samples_of_a_failing_kernel_are_generated_again(fragileModel, tmp_path, isShard):
    generator, directory = createGenerator(fragileModel), tmp_path / "old"
    if isShard:
        generator.sampleShard(directory, 8, 1, 0, 2)
    else:
        generator.sampleToFolder(directory, 8, 1)
    storedDirectory = directory / "shards/0-of-2" if isShard else directory
    removeValidation(storedDirectory)
    stored = sorted(path.read_bytes() for path in storedDirectory.glob("batch_*.npz"))
    generator.sampleToFolder(directory, 8 if isShard else 3)
    generator.sampleToFolder(tmp_path / "new", 8, 1)
    assertSameSamples(directory, tmp_path / "new")
    assert sorted(path.read_bytes() for path in directory.glob("failed-validation/**/batch_*.npz")) == stored
    assert len(Ensemble.load(directory)) == 8


def test_samples_of_the_biased_steered_heun_are_generated_again(generator, tmp_path):
    generator.setSampler("heun")
    generator.setUsePhysicalPotential(True)
    generator.setNumParticles(16)
    for name in ("old", "new"):
        generator.sampleToFolder(tmp_path / name, 8, 1)
    removeValidation(tmp_path / "old")
    generator.sampleToFolder(tmp_path / "old", 8)
    assertSameSamples(tmp_path / "old", tmp_path / "new")


def writeFragileParameters(source, target):
    """The hidden units of the pair transition get a large offset, which the output's bias removes."""
    with np.load(source) as archive:
        prefix = next(name for name in archive if "evoformer_iteration/pair_transition/" in name).split("pair_trans")[0]
        first, second = (f"{prefix}pair_transition/transition{index}//" for index in (1, 2))
        changed = {
            f"{first}bias": archive[f"{first}bias"] + 1000,
            f"{second}bias": archive[f"{second}bias"] - 1000 * archive[f"{second}weights"].sum(axis=1),
        }
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w") as new:
        for name in old.namelist():
            with new.open(name, "w") as member:
                if (array := changed.get(name.removesuffix(".npy"))) is None:
                    member.write(old.read(name))
                else:
                    np.save(member, array)


def test_a_fragile_encoder_falls_back_to_float32(parameters, tmp_path, caplog):
    # This device has bfloat16 products on every CPU.
    writeFragileParameters(parameters, tmp_path / "fragile.npz")
    fast, single = (
        SequenceEncoder(tmp_path / "fragile.npz", precision, device="reference", cache=False).encode(Alignment("GYDPE"))
        for precision in ("fast", "single")
    )
    (tmp_path / "fragile.npz").unlink()
    assert fast.getHash() == single.getHash()
    assert "The encoder on reference in fast precision" in caplog.text


def test_the_provenance_names_the_alignment_and_the_encoders_verdict(smallModel, installedParameters, tmp_path):
    (tmp_path / "protein.a3m").write_text(">query\nGYDPE\n>other\nGYEPE\n")
    provenances = []
    for _ in ("computed", "cached"):
        generator = Generator(tmp_path / "protein.a3m", smallModel)
        generator.setFilter("none")
        provenances.append(generator.sample(1, seed=1).getProvenance()["embedding"])
    assert provenances[0] == provenances[1]
    assert provenances[0]["alignment"] == str(tmp_path / "protein.a3m")
    assert provenances[0]["alignmentHash"] == Alignment.load(tmp_path / "protein.a3m").getHash()
    assert provenances[0]["alignmentDepth"] == 2
    assert provenances[0]["file"].startswith(native.getCacheDirectory())
    assert getOutcomes(provenances[0]["validation"]) == [("fast", True)]


def test_check_passes_with_the_demo_model(tmp_path):
    result = runCommand("check", CHIGNOLIN, "--model", "demo", cwd=tmp_path)
    assert result.returncode == 0, result.stdout + result.stderr
    text = (tmp_path / "check.json").read_text()
    assert CHIGNOLIN not in text
    assert "/" not in text
    report = json.loads(text)
    assert report["passed"]
    passed = {
        (row["check"], row["platform"], row["precision"]) for row in report["checks"] if row["status"] == "passed"
    }
    assert passed >= {("sampling", "CPU", "fast"), ("sampling", "Reference", "single"), ("seed and MD", "CPU", "")}
    assert {"chignolin", "Trp-cage"} <= {check for check, _, _ in passed}


def test_check_fails_with_a_fragile_model(fragileModel, tmp_path):
    createGenerator("demo").getEmbedding().save(tmp_path)
    words = "check", CHIGNOLIN, "--model", fragileModel, "--embedding", tmp_path, "--platform", "CPU"
    result = runCommand(*words, cwd=tmp_path)
    assert result.returncode == 1
    text = (tmp_path / "check.json").read_text()
    assert "/" not in text
    (failed,) = (row for row in json.loads(text)["checks"] if row["status"] == "failed")
    assert (failed["check"], failed["precision"]) == ("sampling", "fast")
    assert max(failed["errors"].values()) > failed["tolerance"]


def test_check_does_not_replace_another_file(tmp_path):
    (tmp_path / "check.json").write_text('{"format": 1}')
    assert "was not written by this command" in runCommand("check", "--model", "demo", cwd=tmp_path).stderr
    assert (tmp_path / "check.json").read_text() == '{"format": 1}'


def test_a_known_fold_that_is_not_sampled_fails():
    fold = dataclasses.replace(KNOWN_FOLDS[0], caPositions=" ".join(f"{0.35 * i} {i % 2 / 10} 0" for i in range(10)))
    assert checkKnownFold(fold, createGenerator("demo")).status == "failed"
