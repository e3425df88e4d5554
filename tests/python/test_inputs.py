"""No input of Ensemble.load() is ignored or stands in for another, and residue numbers mean what users expect."""

import json

import numpy as np
import openmm
import pytest
from conftest import TRPCAGE
from openmm import OpenMMException, app
from seeds import OBC

from openmmbioemu import Ensemble, EnsembleAnalyzer, Seeder


def listNumbers(ensemble):
    return [int(residue.id) for residue in ensemble.topology.residues()]


def selectAtoms(trajectory, selection):
    return trajectory.atom_slice(trajectory.topology.select(selection))


@pytest.mark.parametrize("selection", ["name CA", "backbone", "backbone or name CB", "not (resid 4 and name N)"])
def test_a_coarser_file_does_not_strip_the_others(cage, tmp_path, selection):
    model = cage[0].addSideChains().toMDTraj()
    model.save(tmp_path / "full.pdb")
    (coarse := selectAtoms(model, selection)).save(tmp_path / "reduced.pdb")
    with pytest.raises(OpenMMException, match=r"reduced\.pdb lacks"):
        Ensemble.load(tmp_path)
    assert Ensemble.load(tmp_path, commonAtoms=True).topology.getNumAtoms() == coarse.n_atoms


@pytest.mark.parametrize(("selection", "warningCount"), [("not name OXT", 0), ("not name NZ", 1)])
def test_a_few_missing_atoms_are_dropped(cage, tmp_path, caplog, selection, warningCount):
    model = cage[0].addSideChains().toMDTraj()
    model.save(tmp_path / "full.pdb")
    selectAtoms(model, selection).save(tmp_path / "reduced.pdb")
    assert Ensemble.load(tmp_path).topology.getNumAtoms() == model.n_atoms - 1
    assert len(caplog.messages) == warningCount


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["md.lammpstrj"], "md.lammpstrj has an unsupported format"),
        (["other.pdb.bz2"], "other.pdb.bz2 has an unsupported format"),
        (["md.xtc", "second.mdcrd"], "second.mdcrd has an unsupported format"),
        (["md.xtc", "md.dcd"], "md.xtc and .*md.dcd may be one run or two"),
        (["run1/md.xtc"], "topology.pdb alone"),
        (["batch_0000000_0000010.npz"], "has no samples.xtc"),
    ],
)
def test_a_directory_does_not_load_in_part(cage, tmp_path, names, message):
    cage[0].save(tmp_path / "topology.pdb")
    for name in names:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    with pytest.raises((OpenMMException, FileNotFoundError), match=message):
        Ensemble.load(tmp_path)


def test_a_time_step_is_not_ignored(cage, tmp_path):
    cage[:3].save(tmp_path / "movie.pdb")
    with pytest.raises(OpenMMException, match="ordered=True"):
        Ensemble.load(tmp_path / "movie.pdb", timestep=5)
    assert Ensemble.load(tmp_path / "movie.pdb", ordered=True, timestep=5).toMDTraj().time.tolist() == [0, 5, 10]


def test_a_seed_directory_loads_as_its_seeds(generator, tmp_path):
    frames = generator.sample(4, seed=1)[[3, 1]]
    frames.setWeights([3, 1])
    paths = Seeder.fromForceField(frames, OBC).seedToFolder(frames, tmp_path)
    seeds = Ensemble.load(tmp_path)
    for frame, entry in enumerate(json.loads((tmp_path / "seeds.json").read_text())["seeds"]):
        state = openmm.XmlSerializer.deserialize((tmp_path / entry["file"]).read_text())
        np.testing.assert_allclose(seeds.getPositions(frame)._value, state.getPositions(True)._value, atol=1e-6)
    assert seeds.getWeights() == pytest.approx([0.75, 0.25])
    assert (seeds.getSourceIndices().tolist(), seeds.getRunStarts()) == (frames.getSourceIndices().tolist(), [])
    assert len(EnsembleAnalyzer(tmp_path).referenceNames) == 2
    (tmp_path / paths[1]).unlink()
    with pytest.raises(OpenMMException, match="is incomplete"):
        Ensemble.load(tmp_path)


@pytest.mark.parametrize("name", ["", "topology.pdb", "clustered_topology.pdb", "hpacker-openmm_sidechain_rec.xtc"])
def test_upstream_residues_count_from_one(shared, name):
    assert listNumbers(Ensemble.load(shared / "ensembles/ubiquitin-colab" / name)) == list(range(1, 77))


def test_only_upstream_samples_are_renumbered(cage, tmp_path):
    topology = app.Modeller(cage.topology, cage.getPositions(0))
    topology.delete([])  # Copies the topology
    for residue in topology.topology.residues():
        residue.id = str(residue.index)
    ours = Ensemble(topology.topology, cage[:2].getPositions())
    ours.save(tmp_path / "saved")
    ours.save(tmp_path / "saved.pdb")
    ours.addSideChains().toMDTraj().save(tmp_path / "crystal.pdb")
    for name in ("saved", "saved:A", "saved/topology.pdb", "saved.pdb", "crystal.pdb"):
        assert listNumbers(Ensemble.load(tmp_path / name)) == list(range(len(TRPCAGE)))
    ours.toMDTraj().save(tmp_path / "upstream.pdb")
    for upstream in (Ensemble.load(tmp_path / "upstream.pdb"), Ensemble.fromMDTraj(ours.toMDTraj())):
        assert listNumbers(upstream) == list(range(1, len(TRPCAGE) + 1))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"region": "0-10"}, "residue 0,"),
        ({"region": "15-25"}, "residue 25,"),
        ({"region": "2-8,40"}, "residue 40,"),
        ({"region": "2-8,11"}, "residue 11,"),
        ({"fitRegion": "11-16"}, "residue 11,"),
        ({"region": "2-8,19-20"}, "residues 19 to 20, which the ensemble lacks"),
    ],
)
def test_a_region_with_missing_residues_is_refused(cage, options, message):
    reference, frames = selectAtoms(cage[0].toMDTraj(), "resSeq != 11"), selectAtoms(cage.toMDTraj(), "resSeq < 19")
    with pytest.raises(OpenMMException, match=message):
        EnsembleAnalyzer(reference, **options).compute(frames)
    assert EnsembleAnalyzer(reference, region="9-13,16-99?,200?").match(frames)[0].numMeasured == 7
