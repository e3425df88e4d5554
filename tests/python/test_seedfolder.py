import gzip
import json
import os
import signal
import subprocess
import time
from pathlib import Path

import mdtraj
import numpy as np
import openmm
import pytest
from conftest import CHIGNOLIN, COMMAND, runCommand, snapshot
from openmm import app
from seeds import OBC, createFastSystem, createModeller, getBackbone, getTemperature, toTrajectory
from sidechains import keepBackbone

from openmmbioemu import Ensemble, Generator, Seeder
from openmmbioemu.commands import main
from openmmbioemu.commands.seed import readSystem


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")
    generator = Generator(CHIGNOLIN, "demo", properties={"Precision": "single"})
    generator.setFilter("strict")  # So that every frame gives a seed
    generator.sample(40, seed=2).save(folder)
    return folder


@pytest.fixture(autouse=True)
def workInATemporaryFolder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def seed(*words):
    return main(["seed", *map(str, words)])


def readRecord(folder):
    return json.loads((folder / "seeds.json").read_text())


def startAll(folder, steps=20):
    """As the manual says to."""
    topology = app.PDBFile(str(folder / "topology.pdb")).topology
    simulation = app.Simulation(topology, str(folder / "system.xml"), openmm.LangevinMiddleIntegrator(300, 1, 0.002))
    assert topology.getNumAtoms() == simulation.system.getNumParticles()
    for entry in readRecord(folder)["seeds"]:
        simulation.loadState(str(folder / entry["file"]))
        state = simulation.context.getState(energy=True)
        assert state.getPotentialEnergy()._value == pytest.approx(entry["energy"], rel=1e-4, abs=1)
        assert (state.getTime()._value, simulation.currentStep) == (0, 0)
        assert getTemperature(simulation.context) == pytest.approx(300, rel=0.3)
        simulation.step(steps)


def test_the_defaults(samples, tmp_path, capsys):
    assert seed(samples) == 0
    assert capsys.readouterr().out == "10 seeds are in seeds\n"
    record, chosen = readRecord(tmp_path / "seeds"), Ensemble.load(samples).selectDiverse(10)
    assert record["format"] == 1
    assert [entry["weight"] for entry in record["seeds"]] == pytest.approx(chosen.getWeights())
    assert [entry["sourceIndex"] for entry in record["seeds"]] == chosen.getSourceIndices().tolist()
    startAll(tmp_path / "seeds")


def test_explicit_solvent_with_equilibration(samples, tmp_path):
    words = samples, "-n", 2, "--solvent", "explicit", "--force_field", "amber19-all.xml", "--equilibrate", "0.2ps"
    assert seed(*words) == 0
    startAll(tmp_path / "seeds")
    before = snapshot(tmp_path / "seeds")
    assert seed(*words) == 0
    assert {name for name, value in snapshot(tmp_path / "seeds").items() if value != before[name]} <= {"seeds.json"}


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_goes_on(samples, tmp_path, how):
    words, folder = [samples, "-n", "all", "--force-field", *OBC], tmp_path / "seeds"
    with subprocess.Popen(
        [COMMAND, "seed", *words], preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as process:
        while not (folder / "seed_0002.xml").exists() and process.poll() is None:
            time.sleep(0.005)
        process.send_signal(how)
    assert process.returncode != 0
    first = snapshot(folder)["seed_0000.xml"]
    (folder / "seed_0001.xml").unlink()
    assert seed(*words) == 0
    assert snapshot(folder)["seed_0000.xml"] == first
    assert [entry["source"] for entry in readRecord(folder)["seeds"]] == list(range(40))
    assert len(list(folder.iterdir())) == 43
    startAll(folder, 0)


def test_the_users_own_system_and_a_frame_that_fails(samples, tmp_path, capsys):
    frames = Ensemble.load(samples)[:3]
    positions = frames.getPositions()._value
    positions[1, -9:] += 2
    Ensemble(frames.topology, positions).save("broken")
    modeller = createModeller(frames)
    app.PDBFile.writeFile(modeller.topology, modeller.positions, "mine.pdb")
    xml = openmm.XmlSerializer.serialize(createFastSystem(modeller.topology))
    (tmp_path / "mine.xml").write_text(xml, encoding="utf-8-sig", newline="\r\n")
    words = "broken", "--topology", "mine.pdb", "--system", "mine.xml"
    assert seed(*words, "-n", "all") == 0
    assert "2 seeds are in seeds; seeds.json says why 1 frames gave none" in capsys.readouterr().out
    (failure,) = readRecord(tmp_path / "seeds")["failures"]
    assert (failure["source"], "THR 8" in failure["reason"]) == (1, True)
    assert (tmp_path / "seeds/system.xml").read_text() == xml
    startAll(tmp_path / "seeds")

    # A selection passes over frames that could give no seed, though they are the most diverse.
    assert seed(*words, "-n", 2, "--method", "k-centers", "-o", "chosen") == 0
    assert sorted(entry["sourceIndex"] for entry in readRecord(tmp_path / "chosen")["seeds"]) == [0, 2]

    (tmp_path / "mine.xml").write_text(xml[: len(xml) // 2])
    assert seed(*words, "-o", "other") == 1
    assert "mine.xml, which is not XML or is truncated" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["-n", "3"], "another set of frames"),
        (["--ph", "2"], "another System"),
        (["--equilibrate", "1ps"], "another equilibration"),
        (["-n", "ten"], "whole number or all"),
        (["-n", "41"], "41 frames of 40"),
        (["--solvent", "water"], "implicit"),
        (["--system", "system.xml"], "go together"),
        (["--system", "a.xml", "--topology", "a.pdb"], "--force-field does not apply"),
        (["--disulfides", "2-9"], "TYR 2 cannot form"),
        (["--temperature", "5nm"], "kelvin"),
        (["--ligands", "carry"], "--ligands"),
    ],
)
def test_a_refusal_changes_nothing(samples, tmp_path, capsys, words, message):
    assert seed(samples, "--force-field", *OBC, "-n", 1) == 0
    before = snapshot(tmp_path / "seeds")
    assert seed(samples, "--force-field", *OBC, "-n", 1, *words) == 1
    assert message in capsys.readouterr().err
    assert snapshot(tmp_path / "seeds") == before


def test_a_failure_of_the_machine_is_tried_again(samples, tmp_path, monkeypatch):
    def failOnFirst(seeder, builder, frame, index, *others):
        if index == 0:
            raise openmm.OpenMMException("CUDA_ERROR_OUT_OF_MEMORY")
        return attempt(seeder, builder, frame, index, *others)

    attempt = Seeder._attempt
    for replacement, counts in ((failOnFirst, [1, 1]), (attempt, [2, 0])):
        monkeypatch.setattr(Seeder, "_attempt", replacement)
        assert seed(samples, "--force-field", *OBC, "-n", 2) == 0
        assert [len(readRecord(tmp_path / "seeds")[key]) for key in ("seeds", "failures")] == counts


def test_other_files_are_not_overwritten(samples):
    before = snapshot(samples)
    result = runCommand("seed", samples, "-o", samples)
    assert "has a topology.pdb that is not from a seeding run" in result.stderr
    assert snapshot(samples) == before


def test_frame_indices_index_the_input_and_are_added_to_an_old_record(samples, tmp_path):
    positions = Ensemble.load(samples)[:8].getPositions()._value
    positions[[0, 2], -9:] += 2  # These fail the filter, so the selection is made from a subset.
    frames = Ensemble(Ensemble.load(samples).topology, positions)
    frames._native.setSourceIndices(list(range(100, 108)))
    frames.save("input")
    arguments, outputDirectory = ("input", "-n", 2, "--force-field", *OBC), tmp_path / "seeds"
    assert seed(*arguments) == 0
    record = readRecord(outputDirectory)
    topology, trajectory = app.PDBFile("seeds/topology.pdb").topology, frames.toMDTraj()
    for entry in record["seeds"]:
        state = openmm.XmlSerializer.deserialize((outputDirectory / entry["file"]).read_text())
        structure = toTrajectory(topology, state.getPositions(asNumpy=True))
        assert entry["frameIndex"] == mdtraj.rmsd(getBackbone(trajectory), getBackbone(structure)).argmin()
        assert entry["sourceIndex"] == 100 + entry["frameIndex"]

    # An interrupted run of the first release has no frameIndex, and may have a State that is not listed yet.
    firstEntry = {key: value for key, value in record["seeds"][0].items() if key != "frameIndex"}
    (outputDirectory / "seeds.json").write_text(json.dumps(record | {"seeds": [firstEntry]}))
    (outputDirectory / "topology.pdb").unlink()
    firstState = snapshot(outputDirectory)["seed_0000.xml"]
    assert seed(*arguments) == 0
    assert snapshot(outputDirectory)["seed_0000.xml"] == firstState
    assert readRecord(outputDirectory)["seeds"][0] == record["seeds"][0]
    assert readRecord(outputDirectory)["seeds"][1]["frameIndex"] == record["seeds"][1]["frameIndex"]
    startAll(outputDirectory, 0)


def test_state_files_have_cold_drude_pairs_and_static_massless_atoms(samples, tmp_path):
    frames = Ensemble.load(samples)[:1]
    modeller = createModeller(frames)
    system = createFastSystem(modeller.topology)
    nonbonded = next(force for force in system.getForces() if isinstance(force, openmm.NonbondedForce))
    system.addForce(drudeForce := openmm.DrudeForce())
    residue = modeller.topology.addResidue("DRU", modeller.topology.addChain())
    for atom in [atom for atom in modeller.topology.atoms() if atom.element.symbol == "C"]:
        modeller.topology.addAtom(f"D{atom.index}", None, residue)
        nonbonded.addException(atom.index, nonbonded.addParticle(0, 1, 0), 0, 1, 0)
        drudeForce.addParticle(system.addParticle(0.4), atom.index, -1, -1, -1, -2, 0.001, 1, 1)
    frozenIndex = next(atom.index for atom in modeller.topology.atoms() if atom.name == "OXT")
    system.setParticleMass(frozenIndex, 0)
    (statePath,) = Seeder(modeller.topology, system).seedToFolder(frames, tmp_path / "seeds")
    integrator = openmm.DrudeLangevinIntegrator(300, 5, 1, 20, 0.001)
    simulation = app.Simulation(modeller.topology, system, integrator)
    simulation.loadState(statePath)
    velocities = simulation.context.getState(velocities=True).getVelocities(asNumpy=True)._value
    assert not np.any(velocities[frozenIndex])
    # 48 pairs have 144 degrees of freedom, so the temperature's relative standard deviation is 0.12.
    assert integrator.computeDrudeTemperature()._value == pytest.approx(1, rel=0.5)
    assert integrator.computeSystemTemperature()._value == pytest.approx(300, rel=0.3)


@pytest.fixture(scope="module")
def frames(samples):
    return Ensemble.load(samples)[:2]


@pytest.fixture(scope="module")
def seeder(frames):
    topology = createModeller(frames).topology
    return Seeder(topology, createFastSystem(topology))


def readTree(directory):
    """The content of each file, and None for each directory."""
    paths = Path(directory).rglob("*")
    return {str(path.relative_to(directory)): path.read_bytes() if path.is_file() else None for path in paths}


def test_a_shard_that_is_repeated_after_the_merge_changes_nothing(seeder, frames):
    for index in range(2):
        seeder.seedShard(frames, "seeds", index, 2)
    seeder.seedToFolder(frames, "seeds")
    expectedTree = readTree("seeds")
    assert sorted(expectedTree) == ["seed_0000.xml", "seed_0001.xml", "seeds.json", "system.xml", "topology.pdb"]
    seeder.seedShard(frames, "seeds", 0, 2)
    assert readTree("seeds") == expectedTree


def test_a_merge_keeps_foreign_files_and_prefers_a_seed_to_a_failure(seeder, frames, tmp_path, monkeypatch):
    def raiseOutOfMemory(*_):
        raise openmm.OpenMMException("CUDA_ERROR_OUT_OF_MEMORY")

    seeder.seedShard(frames, "seeds", 0, 1)
    seeder.seedShard(frames, "seeds", 0, 2)
    with monkeypatch.context() as patch:
        patch.setattr(Seeder, "_attempt", raiseOutOfMemory)
        seeder.seedShard(frames, "seeds", 1, 2)
    assert len(seeder.failures) == 1
    (tmp_path / "seeds/shards/0-of-1/job.log").write_text("log")
    for _ in range(2):
        assert len(seeder.seedToFolder(frames, "seeds")) == 2
        assert readRecord(tmp_path / "seeds")["failures"] == []
        assert readTree("seeds/shards") == {"0-of-1": None, "0-of-1/job.log": b"log"}


def test_unmerged_shards_of_samples_are_refused(seeder, frames, generator):
    generator.sampleShard("output", 2, 1, 0, 2)
    expectedTree = readTree("output")
    with pytest.raises(openmm.OpenMMException, match="not from a seeding run"):
        seeder.seedToFolder(frames, "output")
    assert readTree("output") == expectedTree


@pytest.mark.parametrize("fileName", ["system.xml", "topology.pdb", "seed_0001.xml", "seeds.json"])
def test_a_users_file_in_an_unfinished_directory_is_not_replaced(seeder, frames, tmp_path, fileName):
    firstPath, _ = seeder.seedToFolder(frames, "seeds")
    simulation = app.Simulation(seeder.topology, seeder.system, openmm.VerletIntegrator(0.001), state=firstPath)
    simulation.saveState("state.xml")
    record = readRecord(tmp_path / "seeds") | {"seeds": []}
    for path in (tmp_path / "seeds").iterdir():
        path.unlink()
    (tmp_path / "seeds/seeds.json").write_text(json.dumps(record))
    content = {
        "system.xml": openmm.XmlSerializer.serialize(openmm.System()),
        "topology.pdb": "END\n",
        "seed_0001.xml": (tmp_path / "state.xml").read_text(),
        "seeds.json": json.dumps({"format": 1, "seeds": [17, 42]}),
    }[fileName]
    (tmp_path / "seeds" / fileName).write_text(content)
    expectedTree = readTree("seeds")
    with pytest.raises(openmm.OpenMMException, match=fileName):
        seeder.seedToFolder(frames, "seeds")
    assert readTree("seeds") == expectedTree


def test_a_run_without_any_seed_can_be_repeated_with_other_frames(seeder, frames):
    with pytest.raises(openmm.OpenMMException, match="gave no seed"):
        seeder.seedToFolder(Ensemble(frames.topology, 9 * frames.getPositions()._value), "seeds")
    assert list(readTree("seeds")) == ["seeds.json"]
    assert len(seeder.seedToFolder(frames, "seeds")) == 2


def test_undeclared_disulfides_stop_the_command(shared, tmp_path, capsys):
    Ensemble.fromMDTraj(keepBackbone(Ensemble.load(shared / "structures/mdtraj/1bpi.pdb").toMDTraj())).save("bpti")
    assert seed("bpti") == 1
    assert '(--disulfides) to "5-55,14-38,30-51"' in capsys.readouterr().err
    assert not (tmp_path / "seeds").exists()


def test_a_system_that_cannot_be_read_gets_the_cause(tmp_path):
    xml = openmm.XmlSerializer.serialize(openmm.System())
    (tmp_path / "cut.xml.gz").write_bytes(gzip.compress(xml.encode())[:-20])
    (tmp_path / "wide.xml").write_text(xml, encoding="utf-16")
    (tmp_path / "huge.xml").write_text(xml)
    os.truncate(tmp_path / "huge.xml", 10**10)
    for name, message in {"cut.xml.gz": "cut short", "wide.xml": "UTF-16", "huge.xml": "limit of 2000 MB"}.items():
        with pytest.raises(openmm.OpenMMException, match=message):
            readSystem(tmp_path / name)
