"""save() replaces only its own files and keeps the filter's verdicts, and load() detects a damaged trajectory."""

import json
import shutil

import mdtraj
import numpy as np
import pytest
from conftest import TRPCAGE, snapshot
from openmm import OpenMMException

from openmmbioemu import Ensemble, loading
from openmmbioemu.samplefolder import DamagedTrajectoryError


def assertRefused(directory, message, action):
    before = snapshot(directory)
    with pytest.raises(OpenMMException, match=message):
        action()
    assert snapshot(directory) == before


@pytest.mark.parametrize("name", ["a.pdb", "a.xtc", "a.dcd.gz"])
def test_only_an_unmodified_saved_file_is_replaced(cage, tmp_path, name):
    path = tmp_path / name
    cage[:2].save(path)
    cage[:3].save(path)
    assert len(Ensemble.load(path, cage.topology)) == 3
    path.write_bytes(b"user data")
    assertRefused(tmp_path, "overwrite=True", lambda: cage[:2].save(path))
    cage[:2].save(path, overwrite=True)
    assert len(Ensemble.load(path, cage.topology)) == 2


@pytest.mark.parametrize("name", ["md.xtc", "md.pdb", "link.xtc"])
def test_a_file_that_is_being_read_is_not_replaced(cage, tmp_path, name):
    cage.save(tmp_path / "md.xtc")
    cage[0].save(tmp_path / "md.pdb")
    (tmp_path / "link.xtc").symlink_to("md.xtc")
    selection = Ensemble.load(tmp_path / "md.xtc")[:5]
    assertRefused(tmp_path, "is reading", lambda: cage[:2].save(tmp_path / name))
    del selection
    cage[:2].save(tmp_path / name)


def test_a_closed_file_keeps_its_frames_or_is_refused(cage, tmp_path, monkeypatch):
    monkeypatch.setattr(loading, "MAX_OPEN_FILE_COUNT", 1)
    monkeypatch.chdir(tmp_path)
    cage[:3].save("first")
    cage[3:6].save("second")
    loaded = Ensemble.load(["first", "second"])
    cage[10:13].save("first")
    monkeypatch.chdir("first")
    np.testing.assert_allclose(loaded.getPositions()._value, cage[:6].getPositions()._value, atol=2e-3)
    (tmp_path / "first/samples.xtc").replace(tmp_path / "second/samples.xtc")
    with pytest.raises(OpenMMException, match="was replaced"):
        loaded.getPositions()


def test_a_sample_directory_stays_consistent(cage, tmp_path):
    (tmp_path / "sequence.fasta").write_text(header := f">my construct\n{TRPCAGE}\n")
    cage[:3].save(tmp_path)
    cage[:4].save(tmp_path)
    assert (tmp_path / "sequence.fasta").read_text() == header
    for name in ("samples.xtc", "topology.pdb"):
        assertRefused(tmp_path, "part of a sample", lambda name=name: cage[:2].save(tmp_path / name, overwrite=True))
    (tmp_path / "sequence.fasta").write_text(">my construct\nGGG\n")
    assertRefused(tmp_path, "another sequence", lambda: cage.save(tmp_path))
    (tmp_path / "sequence.fasta").unlink()
    cage[4:8].toMDTraj().save(tmp_path / "samples.xtc")
    assertRefused(tmp_path, "not the file that save", lambda: cage.save(tmp_path))


@pytest.mark.parametrize("name", ["provenance.json", "seeds.json"])
def test_a_directory_with_another_record_is_refused(cage, tmp_path, name):
    (tmp_path / name).write_text('{"format": 1, "author": "another program"}')
    assertRefused(tmp_path, "another directory", lambda: cage.save(tmp_path))


@pytest.mark.parametrize("name", ["a.mol2", "a.npz", "a.PDBQT", "a.h5md", "a.pdb.bz2", "a.gz"])
def test_an_unsupported_extension_is_refused(cage, tmp_path, name):
    with pytest.raises(OpenMMException, match="unsupported extension"):
        cage.save(tmp_path / name)
    assert not list(tmp_path.iterdir())
    cage[:2].save(f"{tmp_path / name}/")
    assert len(Ensemble.load(tmp_path / name)) == 2


@pytest.mark.parametrize("name", ["directory", "a.xtc", "a.pdb", "a.gro"])
def test_coordinates_beyond_the_range_of_a_format_are_refused(cage, tmp_path, name):
    with pytest.raises(OpenMMException, match="exceeds the limit"):
        Ensemble(cage.topology, 1e20 * cage.getPositions()).save(tmp_path / name)
    with pytest.raises(OpenMMException, match="exceeds the limit"):
        Ensemble(cage.topology, 2e4 * cage.getPositions()).save(tmp_path / name)


def createBorderlineFrames(samples):
    """One distance in each frame is within 1e-4 nm of a limit of the filter, on either side."""
    random, atoms = np.random.default_rng(0), list(samples.topology.atoms())
    indices = {(atom.residue.index, atom.name): atom.index for atom in atoms}
    positions = samples.getPositions()._value.astype(float)
    pairs = [((9, "CA"), (10, "CA"), 0.45), ((9, "C"), (10, "N"), 0.2), ((5, "CB"), (19, "O"), 0.1)]
    for index, frame in enumerate(positions):
        first, second, limit = pairs[index % 3]
        offset = frame[indices[second]] - frame[indices[first]]
        distance = limit + random.choice([-1, 1]) * 10 ** random.uniform(-6.5, -4)
        frame[indices[second]] = frame[indices[first]] + distance * offset / np.linalg.norm(offset)
    return Ensemble(samples.topology, positions)


@pytest.mark.parametrize("name", ["directory", "a.xtc", "a.pdb", "a.gro", "a.cif", "a.dcd", "a.nc", "a.trr"])
def test_filter_verdicts_survive_saving(cage, tmp_path, name):
    frames = createBorderlineFrames(cage)
    expected = frames.findValidFrames()
    rounded = Ensemble(frames.topology, frames.getPositions()._value.round(3))
    assert set(expected) - set(rounded.findValidFrames())
    frames.save(tmp_path / name)
    loaded = Ensemble.load(tmp_path / name, cage.topology)
    assert loaded.findValidFrames() == expected
    np.testing.assert_allclose(loaded.getPositions()._value, frames.getPositions()._value, atol=1.5e-3, rtol=0)


@pytest.mark.parametrize("hasDigest", [True, False])
@pytest.mark.parametrize("damage", ["empty", "partial frame", "whole frames", "zeros"])
def test_a_damaged_sample_trajectory_is_detected_on_load(cage, tmp_path, damage, hasDigest):
    cage.save(tmp_path)
    if not hasDigest:
        record = json.loads((tmp_path / "provenance.json").read_text())
        del record["trajectorySha256"]
        (tmp_path / "provenance.json").write_text(json.dumps(record))
    with mdtraj.open(str(tmp_path / "samples.xtc")) as file:
        offset = file.offsets[30]
    content = (tmp_path / "samples.xtc").read_bytes()
    damaged = {
        "empty": b"",
        "partial frame": content[:-100],
        "whole frames": content[:offset],
        "zeros": content[:offset] + bytes(512) + content[offset + 512 :],
    }
    (tmp_path / "samples.xtc").write_bytes(damaged[damage])
    with pytest.raises(DamagedTrajectoryError, match="save the ensemble again"):
        Ensemble.load(tmp_path)


def test_one_changed_bit_in_a_sampling_run_is_detected(generator, tmp_path):
    generator.sampleToFolder(tmp_path, 3, seed=1)
    content = bytearray((tmp_path / "samples.xtc").read_bytes())
    content[93] ^= 1  # In the first atom's position
    (tmp_path / "samples.xtc").write_bytes(content)
    with pytest.raises(DamagedTrajectoryError, match=r"digest.*Remove it and run the same sample command"):
        Ensemble.load(tmp_path)
    (tmp_path / "samples.xtc").unlink()
    assert len(generator.sampleToFolder(tmp_path, 3)) == 3
    assert len(Ensemble.load(shutil.copytree(tmp_path, tmp_path / "copy"))) == 3
