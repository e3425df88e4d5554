"""What users stored in format 1 opens whole, and resumes. tests/oracle/recordformat1.py wrote the examples."""

import csv
import json
import os
import pickle
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import mdtraj
import numpy as np
import openmm
import pytest
import seeded
import yaml
from conftest import CHIGNOLIN, DATA, TRPCAGE
from openmm import OpenMMException, app, unit

from openmmbioemu import Embedding, Ensemble, Generator, SequenceEncoder, Trainer, colabfold, curate, fetchAlignment
from openmmbioemu.commands import main

STORED = DATA / "format1"
RECORDED_DIRECTORY = "/tmp/format1"
PEPTIDE = "GYDP"
PUBLIC_SERVER = colabfold.PUBLIC_SERVER  # Part of a cache key. The fixture `isolate` replaces it during a test.
SEED_ARGUMENTS = "samples/plain -n 2 --force-field amber99sbildn.xml amber99_obc.xml --threads 1"
# In nm. XTC rounds to 0.001, and another CPU repeats an attempt within 0.01 in the median.
XTC_TOLERANCE, ATTEMPT_TOLERANCE = 1e-3, 0.01


@pytest.fixture(autouse=True)
def copyExamples(isolate, tmp_path, monkeypatch):
    """Each test works in its own copy, as if the examples had been written there."""
    shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OPENMM_BIOEMU_CACHE", str(tmp_path / "cache"))
    for path in (*tmp_path.glob("generators/*.xml"), *tmp_path.glob("curation/*.json"), *tmp_path.glob("*/*.csv")):
        path.write_bytes(path.read_bytes().replace(RECORDED_DIRECTORY.encode(), bytes(tmp_path)))
    with closing(sqlite3.connect("curation/index.sqlite")) as index, index:
        for table in ("scanned", "structures"):
            index.execute(f"UPDATE {table} SET path = replace(path, ?, ?)", (RECORDED_DIRECTORY, str(tmp_path)))
        # Git does not keep modification times.
        for path, stamp in index.execute("SELECT path, stamp FROM scanned"):
            modificationTime = int(stamp.split()[1])
            os.utime(path, (modificationTime, modificationTime))


def runCommand(line):
    assert main(line.split()) == 0


def readJson(path):
    return json.loads(Path(path).read_text())


def readCsv(path):
    with Path(path).open(newline="") as file:
        return list(csv.DictReader(file))


def readStoredPositions(name):
    return mdtraj.load(STORED / name / "samples.xtc", top=STORED / name / "topology.pdb").xyz


def assertFileIsUnchanged(path, storedPath=None):
    assert Path(path).read_bytes() == (STORED / (storedPath or path)).read_bytes(), path


def assertEmbeddingMatchesFiles(embedding, directory):
    for part in ("single", "pair"):
        (path,) = directory.glob(f"*_{part}.npy")
        np.testing.assert_array_equal(getattr(embedding, part), np.load(path))


def computeMedianRmsd(first, second):
    pairs = zip(first.toMDTraj(), second.toMDTraj(), strict=True)
    return np.median([mdtraj.rmsd(firstFrame, secondFrame)[0] for firstFrame, secondFrame in pairs])


@pytest.mark.parametrize("name", ["samples/plain", "samples/steered", "samples/saved"])
def test_sample_directory_opens(name):
    ensemble, record = Ensemble.load(name), readJson(STORED / name / "provenance.json")
    np.testing.assert_array_equal(ensemble.getPositions()._value, readStoredPositions(name))
    assert ensemble.toMDTraj().topology.to_fasta() == [CHIGNOLIN]
    assert ensemble.getSourceIndices().tolist() == record["sourceIndices"]
    weights = np.array(record.get("weights", [1] * len(record["sourceIndices"])))
    np.testing.assert_allclose(ensemble.getWeights(), weights / weights.sum())
    for key in record.keys() - {"format", "resumable", "sourceIndices", "weights", "bias", "runs"}:
        assert ensemble.getProvenance()[key] == record[key]


def test_steered_directory_keeps_ancestors_and_energies():
    ensemble, record = Ensemble.load("samples/steered"), readJson(STORED / "samples/steered/provenance.json")
    assert ensemble.getAncestors().tolist() == record["bias"]["ancestors"]
    np.testing.assert_allclose(ensemble.getBiasEnergies()._value, record["bias"]["energies"])
    thermalEnergy = (unit.MOLAR_GAS_CONSTANT_R * 300 * unit.kelvin).value_in_unit(unit.kilojoule_per_mole)
    expected = np.array(record["weights"]) * np.exp(np.array(record["bias"]["energies"]) / thermalEnergy)
    np.testing.assert_allclose(ensemble.removeBias().getWeights(), expected / expected.sum(), rtol=1e-6)


def test_saved_ensemble_keeps_runs_and_can_be_replaced():
    ensemble = Ensemble.load("samples/saved")
    assert ensemble.getRunStarts() == [0, 4]
    assert ensemble.toMDTraj().timestep == 10
    ensemble[:2].save("samples/saved")
    np.testing.assert_allclose(Ensemble.load("samples/saved").getWeights(), [1 / 3, 2 / 3])


@pytest.mark.parametrize(
    ("name", "flags"), [("samples/plain", ""), ("samples/steered", "--forces inputs/bond.xml --num-particles 8")]
)
def test_sample_directory_extends_with_its_original_command(name, flags):
    stored = readStoredPositions(name)
    settings = readJson(STORED / name / "provenance.json")["settings"]
    runCommand(f"sample {CHIGNOLIN} {2 * len(stored)} {name} --model demo {flags}")
    extended = Ensemble.load(name)
    assert len(extended) == 2 * len(stored)
    assert extended.getProvenance()["settings"].items() >= settings.items()
    np.testing.assert_allclose(extended.getPositions()._value[: len(stored)], stored, atol=1.01 * XTC_TOLERANCE)
    (batchPath,) = (STORED / name).glob("batch_*.npz")
    assertFileIsUnchanged(f"{name}/{batchPath.name}")
    # The stored and the new attempts both belong to the sequence that the stored seed defines.
    flags += f" --sampler dpm --seed {settings['seed']}"
    runCommand(f"sample {CHIGNOLIN} {len(extended)} uninterrupted --model demo {flags}")
    expected = Ensemble.load("uninterrupted")
    for part in (slice(len(stored)), slice(len(stored), None)):
        assert computeMedianRmsd(extended[part], expected[part]) < ATTEMPT_TOLERANCE


def test_sample_shard_merges():
    runCommand(f"sample {CHIGNOLIN} 6 samples/sharded --model demo --seed 3 --shard 0/2")
    runCommand(f"sample {CHIGNOLIN} 6 samples/sharded --model demo")
    batchName = "batch_0000003_0000006.npz"
    assertFileIsUnchanged(f"samples/sharded/{batchName}", f"samples/sharded/shards/1-of-2/{batchName}")
    assert not Path("samples/sharded/shards").exists()
    merged = Ensemble.load("samples/sharded")
    assert len(merged) == 6
    assert merged.getProvenance()["settings"]["sampler"] == "dpm"
    # The shard's three attempts all pass the filter, and the CA atoms are the origins of the residue frames.
    trajectory = merged[np.isin(merged.getSourceIndices(), [3, 4, 5])].toMDTraj()
    alphaCarbons = trajectory.atom_slice(trajectory.topology.select("name CA"))
    expected = mdtraj.Trajectory(np.load(f"samples/sharded/{batchName}")["pos"], alphaCarbons.topology)
    pairs = alphaCarbons.topology.select_pairs("all", "all")
    distances = [mdtraj.compute_distances(frames, pairs) for frames in (alphaCarbons, expected)]
    np.testing.assert_allclose(*distances, atol=2 * XTC_TOLERANCE)


def test_seed_directory_starts_a_simulation():
    topology = app.PDBFile("seeds/complete/topology.pdb").topology
    simulation = app.Simulation(topology, "seeds/complete/system.xml", openmm.VerletIntegrator(0.001))
    entries = readJson("seeds/complete/seeds.json")["seeds"]
    assert len(entries) == 2
    for entry in entries:
        simulation.loadState(f"seeds/complete/{entry['file']}")
        energy = simulation.context.getState(energy=True).getPotentialEnergy()
        assert energy._value == pytest.approx(entry["energy"], rel=1e-4)


@pytest.mark.parametrize(
    ("name", "storedName"), [("seeds/complete", "seeds/complete"), ("seeds/sharded", "seeds/sharded/shards/1-of-2")]
)
def test_seed_directory_resumes_with_its_original_command(name, storedName):
    Path(name, "seed_0000.xml").unlink(missing_ok=True)
    storedInode = Path(storedName, "seed_0001.xml").stat().st_ino
    runCommand(f"seed {SEED_ARGUMENTS} -o {name}")
    assert Path(name, "seed_0001.xml").stat().st_ino == storedInode
    assertFileIsUnchanged(f"{name}/seed_0001.xml", f"{storedName}/seed_0001.xml")
    newEntry, storedEntry = readJson(f"{name}/seeds.json")["seeds"]
    assert storedEntry.items() >= readJson(STORED / storedName / "seeds.json")["seeds"][-1].items()
    expectedEntry = readJson(STORED / "seeds/complete/seeds.json")["seeds"][0]
    for key in ("source", "sourceIndex", "file", "weight"):
        assert newEntry[key] == expectedEntry[key]
    assert all(Path(name, fileName).exists() for fileName in ("seed_0000.xml", "system.xml", "topology.pdb"))


def test_training_state_restores_the_model_and_extends():
    def computeScore():
        generator = Generator(PEPTIDE, "training", embedding="training/embeddings", properties={"Precision": "single"})
        positions, rotations = seeded.uniform("positions", (1, 4, 3)), np.tile(np.eye(3), (1, 4, 1, 1))
        return np.array(generator.computeScore(positions, rotations, 0.5, seed=1))

    storedScore = computeScore()
    Path("training/checkpoint.ckpt").unlink()
    shutil.rmtree("training/embeddings")
    Trainer("inputs/train.yaml").train()
    np.testing.assert_array_equal(computeScore(), storedScore)
    assertEmbeddingMatchesFiles(Embedding.load(PEPTIDE, "training/embeddings"), STORED / "training/embeddings")

    settings = yaml.safe_load(Path("inputs/train.yaml").read_text())
    Path("inputs/train.yaml").write_text(yaml.safe_dump(settings | {"steps": 6}))
    Trainer("inputs/train.yaml").train()
    rows, storedRows = readCsv("training/log.csv"), readCsv(STORED / "training/log.csv")
    assert [row["step"] for row in rows] == list("123456")
    assert all(row.items() >= storedRow.items() for row, storedRow in zip(rows, storedRows, strict=False))
    assert not np.array_equal(computeScore(), storedScore)


def test_curation_directory_is_a_training_dataset(smallModel, caplog):
    Embedding(TRPCAGE, *seeded.embedding(len(TRPCAGE))).save("embeddings")
    dataset = {"clusters": "curation", "embedding": "embeddings", "validation": 0}
    Trainer({"output": "run", "model": smallModel, "datasets": [dataset], "steps": 1, "batch_size": 2}).train()
    assert float(readCsv("run/log.csv")[0]["translation"]) > 0
    assert "Skipping" not in caplog.text


@pytest.mark.skipif(not shutil.which("mmseqs"), reason="MMseqs2 is not installed")
@pytest.mark.parametrize("isInterrupted", [False, True])
def test_curation_directory_resumes(isInterrupted):
    droppedRows = readCsv("curation/dropped.csv")
    for name in ("clusters.jsonl", "sequences.fasta", "dropped.csv"):
        Path("curation", name).unlink()
    if isInterrupted:  # After the sequences were clustered
        shutil.rmtree("curation/structures")
        with closing(sqlite3.connect("curation/index.sqlite")) as index, index:
            index.execute("UPDATE structures SET fate = NULL, remark = NULL WHERE cluster IS NOT NULL")
    counts = curate("inputs/models", "curation", threads=1, minMembers=4, maxCoil=1)
    assert counts.items() >= readJson(STORED / "curation/curation.json")["counts"].items()
    assert readCsv("curation/dropped.csv") == droppedRows
    for name in ("clusters.jsonl", "sequences.fasta", *readJson(STORED / "curation/clusters.jsonl")["files"]):
        assertFileIsUnchanged(f"curation/{name}")


def test_default_generator_xml_keeps_its_sampler():
    generator = Generator.fromXml(Path("generators/default.xml").read_text())
    assert (generator.getSampler(), generator.getNumSteps(), generator.getNoise()) == ("dpm", 50, 0)
    assert computeMedianRmsd(generator.sample(6, seed=1), Ensemble.load("samples/plain")) < ATTEMPT_TOLERANCE


@pytest.mark.parametrize(("name", "load"), [("steered.xml", Generator.fromXml), ("steered.pickle", pickle.loads)])
def test_steered_generator_keeps_every_setting(name, load):
    generator = load(Path("generators", name).read_bytes())
    assert generator.getSequence() == CHIGNOLIN
    assert generator.getEmbedding().getHash() == Generator(CHIGNOLIN, "demo").getEmbedding().getHash()
    assert (generator.getPlatform().getName(), generator.getProperties()["Precision"]) == ("CPU", "single")
    assert (generator.getSampler(), generator.getNumSteps(), generator.getNoise()) == ("heun", 12, 0.75)
    assert (generator.getTimeRange(), generator.getDropout()) == ((0.98, 0.002), 0.05)
    assert (generator.getFilter(), generator.getMaxAttempts()) == ("strict", 500)
    assert (generator.getTemperature(), generator.getNumParticles()) == (310 * unit.kelvin, 16)
    assert generator.getUsePhysicalPotential()
    (force,) = generator.getForces()
    assert (force.getEnergyFunction(), force.getBondParameters(0)[:2]) == ("2 * (r - 0.8)^2", [1, 45])


def test_generator_xml_finds_its_model_and_embedding():
    cached, fromFiles = (Generator.fromXml(Path(f"generators/{name}.xml").read_text()) for name in ("cached", "files"))
    np.testing.assert_array_equal(cached.getEmbedding().pair, seeded.embedding(len(PEPTIDE))[1])
    assertEmbeddingMatchesFiles(fromFiles.getEmbedding(), STORED / "training/embeddings")


def test_caches_are_hit(parameters, monkeypatch):
    def refuseNetworkAccess(*_arguments, **_options):
        raise OpenMMException("The alignment cache was missed.")

    monkeypatch.setattr("socket.getaddrinfo", refuseNetworkAccess)
    monkeypatch.setattr("socket.socket.connect", refuseNetworkAccess)
    alignment = fetchAlignment(PEPTIDE, PUBLIC_SERVER)
    assert alignment.rows == ["GYDP", "GF-P", "GYDP", "A-DP"]

    entries = sorted(Path("cache/embeddings").iterdir())
    monkeypatch.setattr(SequenceEncoder, "_compute", None)
    embedding = SequenceEncoder(parameters).encode(alignment)
    assert sorted(Path("cache/embeddings").iterdir()) == entries
    (storedEntry,) = STORED.glob("cache/embeddings/7206c72f*")
    assertEmbeddingMatchesFiles(embedding, storedEntry)


def test_benchmark_results_keep_their_keys_and_values():
    runCommand("benchmark Demo=samples/plain --benchmarks domain-motion --data inputs/benchmark -o benchmark")
    results, stored = readJson("benchmark/results.json"), readJson(STORED / "benchmark/results.json")
    assert results.keys() >= stored.keys()
    for table in stored["tables"]:
        assert len(readCsv(f"benchmark/{table}.csv")) == len(stored[table])
        for row, storedRow in zip(results[table], stored[table], strict=True):
            assert {column: row[column] for column in storedRow} == pytest.approx(storedRow, abs=1e-4)


def test_a_stored_report_is_not_replaced_by_another_type():
    stored = Path("benchmark/results.json").read_bytes()
    assert main(["coverage", "Demo=samples/plain", "-r", "samples/steered/topology.pdb", "-o", "benchmark"]) == 1
    assert Path("benchmark/results.json").read_bytes() == stored
