import copy
import multiprocessing
import os
import pickle
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import openmm
import pytest
import seeded
from conftest import CHIGNOLIN, DATA, TRPCAGE
from openmm import OpenMMException, unit

from openmmbioemu import Embedding, Generator, ShortfallException


def sampleArray(generator, count=3, seed=1):
    return generator.sample(count, seed).getPositions().value_in_unit(unit.nanometer)


@pytest.fixture
def custom(smallModel):
    generator = Generator(
        seeded.sequence(33), smallModel, embedding=Embedding(seeded.sequence(33), *seeded.embedding(33))
    )
    generator.setFilter("none")
    generator.setNumSteps(5)
    return generator


def test_sample_is_an_ensemble_in_nanometers(generator):
    ensemble = generator.sample(5, seed=1)
    positions = ensemble.getPositions().value_in_unit(unit.angstrom)
    assert positions.shape == (5, 47, 3)
    assert [atom.name for atom in ensemble.topology.atoms()][:9] == ["N", "CA", "C", "O", "N", "CA", "C", "CB", "O"]
    assert [residue.id for residue in ensemble.topology.residues()] == [str(i) for i in range(1, 11)]
    assert ensemble.topology.getNumBonds() == 46
    assert np.linalg.norm(positions[:, 2] - positions[:, 1], axis=1) == pytest.approx(1.517, abs=1e-3)


def test_scores_take_units_and_any_float_type(smallModel):
    table = np.load(DATA / "scores/odd-33.npy")
    single, pair = seeded.embedding(33)
    embedding = Embedding(seeded.sequence(33), np.asfortranarray(single, float), pair)
    platform = openmm.Platform.getPlatform("Reference")
    generator = Generator(seeded.sequence(33), smallModel, embedding=embedding, platform=platform)
    generator.setDropout(0)
    rotations = table[..., 3:12].reshape(3, 33, 3, 3)
    scores = np.concatenate(generator.computeScore(10 * table[..., :3] * unit.angstrom, rotations, 0.99), axis=-1)
    assert np.linalg.norm(scores - table[..., 12:]) < 1e-4 * np.linalg.norm(table[..., 12:])
    assert generator.getPlatform().getName() == "Reference"
    with pytest.raises(TypeError):
        generator.computeScore(table[..., :3] * unit.picosecond, rotations, 0.5)


@pytest.mark.parametrize(
    "restore", [copy.deepcopy, lambda g: pickle.loads(pickle.dumps(g)), lambda g: Generator.fromXml(g.toXml())]
)
def test_copies_sample_the_same(custom, generator, restore):
    custom.setSampler("heun")
    custom.setDropout(0.2)
    for original in (custom, generator):
        np.testing.assert_array_equal(sampleArray(restore(original)), sampleArray(original))


def test_foreign_xml_is_refused():
    with pytest.raises(OpenMMException, match="holds a System"):
        Generator.fromXml(openmm.XmlSerializer.serialize(openmm.System()))
    with pytest.raises(OpenMMException, match="Cannot read"):
        Generator.fromXml("<Generator")


def test_shortfall_keeps_what_passed(generator):
    generator.setMaxAttempts(8)
    with pytest.raises(ShortfallException, match=r"Only \d of 20 samples from 8 attempts") as caught:
        generator.sample(20, seed=1)
    ensemble = pickle.loads(pickle.dumps(caught.value)).ensemble
    assert 0 < len(ensemble) == 8 - len(ensemble.getProvenance()["rejected"])


def test_threads_and_forked_children_share_a_generator(generator):
    expected = sampleArray(generator, 20)
    with ThreadPoolExecutor(3) as pool:
        for result in pool.map(lambda _: sampleArray(generator, 20), range(3)):
            np.testing.assert_array_equal(result, expected)
    child = multiprocessing.get_context("fork").Process(
        target=lambda: np.testing.assert_array_equal(sampleArray(generator, 20), expected), daemon=True
    )
    child.start()
    child.join(60)
    assert child.exitcode == 0


def test_ctrl_c_stops_a_long_call(generator):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job starts with it ignored.
    generator.setNumSteps(100000)
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        generator.denoise(np.zeros((1000, 10, 3)), np.tile(np.eye(3), (1000, 10, 1, 1)))


def test_embeddings_come_from_upstreams_cache(smallModel):
    sequence = seeded.sequence(7)
    with pytest.raises(OpenMMException, match="no embedding"):
        Generator(sequence, smallModel)
    seeded.writeEmbedding(os.environ["HOME"] + "/.bioemu_embeds_cache", 7)
    np.testing.assert_array_equal(Generator(sequence, smallModel).getEmbedding().pair, seeded.embedding(7)[1])


def test_a_cached_file_of_another_sequence_is_refused(smallModel, tmp_path):
    seeded.writeEmbedding(tmp_path, 7)
    with pytest.raises(OpenMMException, match="another sequence"):
        Generator(seeded.sequence(7), smallModel, embedding=next(tmp_path.glob("*_single.npy")), mutations="A1G")


def test_real_embedding_samples_at_full_size(shared, tmp_path):
    model = seeded.writeModel(tmp_path)
    (model / "config.yaml").write_bytes((shared / "checkpoint/bioemu-v1.0-config.yaml").read_bytes())
    [file] = shared.glob("embeddings/trp*single.npy")
    generator = Generator(TRPCAGE, model, embedding=file)
    np.testing.assert_array_equal(generator.getEmbedding().single, np.load(file))
    generator.setFilter("none")
    assert generator.getPlatform().getName() != "Reference"
    assert np.isfinite(sampleArray(generator, 1)).all()


@pytest.mark.parametrize(
    ("action", "error", "message"),
    [
        (lambda: Generator("", "demo"), OpenMMException, "empty"),
        (lambda: Generator("GYDPEBGTWG", "demo"), OpenMMException, '"B" at position 6'),
        (lambda: Generator("GYDPE/TGTWG", "demo"), OpenMMException, "several chains"),
        (lambda: Generator("protien.fasta", "demo"), FileNotFoundError, "no file protien.fasta"),
        (lambda: Generator("data/protein", "demo"), FileNotFoundError, "no file data/protein"),
        (lambda: Generator(5, "demo"), TypeError, "not a int"),
        (lambda: Generator("ACDEF", "demo"), OpenMMException, "knows only"),
        (lambda: Generator(CHIGNOLIN, "demo", platform="Abacus"), OpenMMException, "Abacus"),
        (
            lambda: Generator(CHIGNOLIN, "demo", embedding=Embedding("A", *seeded.embedding(1))),
            OpenMMException,
            "is of A",
        ),
        (lambda: Generator(CHIGNOLIN, "demo").sample(2.5), TypeError, "whole number"),
        (lambda: Generator(CHIGNOLIN, "demo").sample(1, seed=-1), OpenMMException, "seed must be from 0"),
        (lambda: Embedding("AG", *seeded.embedding(3)), OpenMMException, r"\(2, 384\), not \(3, 384\)"),
        (lambda: Embedding("A", np.full((1, 384), np.nan), np.ones((1, 1, 128))), OpenMMException, "NaN"),
        (lambda: Embedding("A", "single.npy", "pair.npy"), OpenMMException, "real numbers"),
    ],
)
def test_bad_input_names_its_cause(action, error, message):
    with pytest.raises(error, match=message):
        action()
