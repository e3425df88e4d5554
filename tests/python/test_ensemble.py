import pickle

import mdtraj
import numpy as np
import pytest
from conftest import CHIGNOLIN, snapshot
from openmm import OpenMMException

from openmmbioemu import Ensemble, Generator


@pytest.fixture(scope="module")
def ensemble():
    ensemble = Generator(CHIGNOLIN, "demo").sample(6, seed=2)
    ensemble.setWeights([1, 2, 3, 4, 5, 5])
    return ensemble


def assertSame(first, second, tolerance=0.0):
    np.testing.assert_allclose(first.getPositions()._value, second.getPositions()._value, atol=tolerance, rtol=0)
    np.testing.assert_allclose(first.getWeights(), second.getWeights())
    np.testing.assert_array_equal(first.getSourceIndices(), second.getSourceIndices())
    assert first.getProvenance() == second.getProvenance()


def test_indexing(ensemble):
    positions = ensemble.getPositions()._value
    for frames in (slice(1, 4), slice(None, None, -2), [5, 0, 0], np.arange(6) > 3):
        np.testing.assert_array_equal(ensemble[frames].getPositions()._value, positions[frames])
    np.testing.assert_array_equal(ensemble.getPositions(-1)._value, positions[5])
    assert ensemble[:2].getWeights() == pytest.approx([1 / 3, 2 / 3])
    assert ensemble[3:3].getPositions().shape == (0, 47, 3)
    assert [len(frame) for frame in ensemble] == [1] * 6


def test_pickles_and_folders_keep_everything(ensemble, tmp_path):
    assertSame(pickle.loads(pickle.dumps(ensemble)), ensemble)
    ensemble.save(tmp_path / "run.1")
    assertSame(Ensemble.load(tmp_path / "run.1"), ensemble, 5.1e-4)
    assert sorted(snapshot(tmp_path / "run.1")) == ["provenance.json", "samples.xtc", "sequence.fasta", "topology.pdb"]


def test_saving_over_its_own_folder_loses_nothing(ensemble, tmp_path):
    ensemble.save(tmp_path)
    loaded = Ensemble.load(tmp_path)
    loaded[::-2].save(tmp_path)
    assertSame(loaded, ensemble, 5.1e-4)
    assertSame(Ensemble.load(tmp_path), ensemble[::-2], 5.1e-4)


@pytest.mark.parametrize("name", ["a.pdb", "a.pdb.gz", "a.xtc", "a.dcd", "a.trr", "a.gro", "a.nc", "a.cif"])
def test_extensions_name_formats(ensemble, tmp_path, name):
    ensemble.save(tmp_path / name)
    expected = ensemble.toMDTraj()
    topology = {} if name.startswith(("a.pdb", "a.cif")) else {"top": expected.topology}
    np.testing.assert_allclose(mdtraj.load(str(tmp_path / name), **topology).xyz, expected.xyz, atol=5.1e-4)
    assert list(snapshot(tmp_path)) == [name]


def test_mdtraj_round_trip(ensemble):
    copy = Ensemble.fromMDTraj(ensemble.toMDTraj())
    np.testing.assert_array_equal(copy.getPositions()._value, ensemble.getPositions()._value)
    assert [residue.id for residue in copy.topology.residues()] == [str(i) for i in range(1, 11)]


def test_other_peoples_files_are_not_overwritten(ensemble, generator, tmp_path):
    (tmp_path / "foreign").mkdir()
    (tmp_path / "foreign/samples.xtc").write_text("precious")
    generator.sampleToFolder(tmp_path / "run", 1)
    for name in ("foreign", "run"):
        before = snapshot(tmp_path / name)
        with pytest.raises(OpenMMException, match="another folder"):
            ensemble.save(tmp_path / name)
        assert snapshot(tmp_path / name) == before
