import gzip
import shutil

import mdtraj
import numpy as np
import pytest
from conftest import TRPCAGE
from openmm import OpenMMException, unit

from openmmbioemu import Ensemble, EnsembleAnalyzer
from openmmbioemu.topology import getSequence

TRAJECTORIES = {
    "adk-dims/adk_dims.dcd": ("adk.psf", 98, 214),
    "adk-oplsaa/adk_oplsaa.xtc": (None, 10, 214),
    "cobrotoxin/cobrotoxin.trr": (None, 3, 62),
    "cobrotoxin/cobrotoxin.xtc": (None, 3, 62),
    "lysozyme-1am7/1am7_uncorrected.xtc": (None, 51, 158),
    "trpzip2/tz2.nc": ("tz2.parm7", 101, 13),
    "asp7/asp7.xtc": (None, 10001, 7),
    "glu7/glu7.xtc": (None, 10001, 7),
    "trpcage-2jof/trpcage.xtc": (None, 1001, 20),
    **{f"ala2-formats/frame0.{suffix}": ("native.pdb", 501, 3) for suffix in ("xtc", "dcd", "trr", "nc", "pdb.gz")},
}


def getArray(ensemble):
    return ensemble.getPositions().value_in_unit(unit.nanometer)


def getCentres(ensemble):
    return getArray(ensemble)[:, [atom.index for atom in ensemble.topology.atoms() if atom.name == "CA"]]


def test_every_structure_loads(shared):
    files = [
        *shared.glob("structures/*/*"),
        *shared.glob("md/*/*.pdb"),
        *shared.glob("md/*/*.gro"),
        *shared.glob("baselines/alphaflow/*/*"),
    ]
    assert len(files) == 59
    for file in files:
        ensemble = Ensemble.load(file)
        assert not {"HOH", "SOL", "NA", "CA", "DA"} & {residue.name for residue in ensemble.topology.residues()}, file
        steps = np.linalg.norm(np.diff(getCentres(ensemble), axis=1), axis=-1)
        assert steps.size == 0 or 0.36 < np.median(steps) < 0.4, file


@pytest.mark.parametrize("name", TRAJECTORIES)
def test_every_trajectory_loads_whole(shared, name):
    topology, frames, residues = TRAJECTORIES[name]
    path = shared / "md" / name
    ensemble = Ensemble.load(path, topology and path.with_name(topology))
    assert (len(ensemble), ensemble.topology.getNumResidues()) == (frames, residues)
    assert np.linalg.norm(np.diff(getCentres(ensemble), axis=1), axis=-1).max(initial=0) < 0.43
    positions, bonds = getArray(ensemble), np.array([(a.index, b.index) for a, b in ensemble.topology.bonds()])
    assert np.linalg.norm(positions[:, bonds[:, 0]] - positions[:, bonds[:, 1]], axis=-1).max() < 0.25


@pytest.mark.parametrize("suffix", ["cif", "gro", "xtc", "dcd", "trr", "netcdf"])
def test_formats_agree(shared, suffix):
    folder = shared / "md/trpcage-nmr-formats"
    ensemble, expected = Ensemble.load(folder / f"1l2y.{suffix}"), mdtraj.load(folder / "1l2y.pdb")
    assert getSequence(ensemble.topology) == TRPCAGE
    np.testing.assert_allclose(getArray(ensemble), expected.xyz[: 1 if suffix == "gro" else 38], atol=5.1e-4)


@pytest.mark.parametrize("metric", ["rmsd", "tm-score", "lddt", "contact-distance", "native-contacts"])
def test_a_split_trajectory_gives_the_values_of_the_whole_one(shared, metric):
    folder = shared / "md/lysozyme-1am7"
    analyzer = EnsembleAnalyzer(folder / "1am7_protein.pdb", atoms="heavy")
    split, whole = (
        analyzer._native.compute(Ensemble.load(folder / f"1am7_{name}.xtc")._native, metric)
        for name in ("uncorrected", "corrected")
    )
    # Each file rounds to 0.001 nm on its own, which flips a few contacts of the 158 residues.
    np.testing.assert_allclose(split, whole, atol={"contact-distance": 0.06, "native-contacts": 0.01}.get(metric, 1e-3))


@pytest.fixture
def md(cage):
    """With no CB, so that it does not look like samples."""
    trajectory = cage.toMDTraj()
    trajectory = trajectory.atom_slice(trajectory.topology.select("backbone"))
    trajectory.time = 5.0 * np.arange(len(trajectory))
    return trajectory


def test_a_triclinic_box_is_undone_and_a_stale_one_does_no_harm(md, tmp_path):
    box = np.array([[2.5, 0, 0], [0, 2.5, 0], [1.25, 1.25, 1.77]])
    md.unitcell_vectors = np.tile(box, (len(md), 1, 1))
    md[0].save(tmp_path / "top.pdb")
    md.save(tmp_path / "whole.trr")
    np.testing.assert_array_equal(getArray(Ensemble.load(tmp_path / "whole.trr")), md.xyz)
    whole = md.xyz.copy()
    md.xyz = whole @ np.linalg.inv(box) % 1 @ box
    md.save(tmp_path / "split.trr")
    for ensemble in (Ensemble.load(tmp_path / "split.trr"), Ensemble.fromMDTraj(md)):
        positions = getArray(ensemble)
        np.testing.assert_allclose(positions - positions[:, :1], whole - whole[:, :1], atol=1e-5)


@pytest.mark.parametrize("missing", [[], [8, 9]])
def test_chains_are_joined_across_gaps(md, missing):
    for residue in list(md.topology.residues)[10:]:
        residue.resSeq += 0 if missing else 800
    md = md.atom_slice([atom.index for atom in md.topology.atoms if atom.residue.index not in missing])
    whole = md.xyz + np.random.default_rng(0).uniform(-1, 1, (len(md), 1, 3))
    md.xyz, md.unitcell_vectors = whole % 5, np.tile(5 * np.eye(3), (len(md), 1, 1))
    positions = getArray(Ensemble.fromMDTraj(md))
    np.testing.assert_allclose(positions - positions[:, :1], whole - whole[:, :1], atol=1e-5)


def test_a_split_chain_with_no_box_is_refused(md, tmp_path):
    md.xyz[5, 40:] += 6
    md.save(tmp_path / "md.dcd")
    for load in (lambda: Ensemble.fromMDTraj(md), lambda: getArray(Ensemble.load(tmp_path / "md.dcd", md.topology))):
        with pytest.raises(OpenMMException, match=r"frame 5 .* split"):
            load()


def test_chains_with_no_names_and_the_same_numbers(cage, tmp_path):
    cage[0].save(tmp_path / "one.pdb")
    lines = [
        f"{line[:21]} {line[22:]}"
        for line in (tmp_path / "one.pdb").read_text().splitlines(True)
        if line.startswith("ATOM")
    ]
    (tmp_path / "two.pdb").write_text("".join(lines[:50] + lines))
    assert [len(chain) for chain in Ensemble.load(tmp_path / "two.pdb").topology.chains()] == [10, 20]
    assert getSequence(Ensemble.load(f"{tmp_path}/two.pdb:B").topology) == TRPCAGE


def test_names_of_files_and_unknown_times(md, tmp_path):
    md[0].save(tmp_path / "plain.gro")
    md.save(tmp_path / "md.xtc")
    md[::9].save(tmp_path / "md.trr")
    (tmp_path / "TOP.GRO.gz").write_bytes(gzip.compress((tmp_path / "plain.gro").read_bytes()))
    ensemble = Ensemble.load(tmp_path, tmp_path / "TOP.GRO.gz", chain="A")
    assert len(ensemble) == len(md)
    ensemble.save(tmp_path / "out/known.xtc")
    md.time = np.arange(len(md))
    Ensemble.fromMDTraj(md).save(tmp_path / "out/unknown.xtc")
    np.testing.assert_array_equal(Ensemble.load(tmp_path / "out", md.topology)._native.getTimeSteps(), [5, np.nan])


def test_runs_times_and_their_selections(md, cage, tmp_path):
    md[0].save(tmp_path / "top.pdb")
    md[:30].save(tmp_path / "run2.xtc")
    md[30:].save(tmp_path / "plain.xtc")
    (tmp_path / "run10.xtc.gz").write_bytes(gzip.compress((tmp_path / "plain.xtc").read_bytes()))
    runs = Ensemble.load(tmp_path / "run*")
    np.testing.assert_allclose(getArray(runs), md.xyz, atol=5.1e-4)
    assert (runs.getRunStarts(), runs._native.getTimeSteps()) == ([0, 30], (5, 5))
    assert (runs[10::4].getRunStarts(), runs[10::4]._native.getTimeSteps()) == ([0, 5], (20, 20))
    assert (runs[::-1].getRunStarts(), runs[[0, 1, 3]].getRunStarts()) == ([], [0])
    runs.save(tmp_path / "saved")
    assert Ensemble.load(tmp_path / "saved").getRunStarts() == [0, 30]
    md.save(tmp_path / "all.h5")
    assert Ensemble.load(tmp_path / "all.h5")._native.getTimeSteps() == (5,)
    cage.save(tmp_path / "samples.dcd")
    assert Ensemble.load(tmp_path / "samples.dcd", cage.topology).getRunStarts() == []


def test_models_in_a_folder_or_one_file(cage, tmp_path):
    (tmp_path / "models").mkdir()
    for index in range(12):
        frame = cage[index].toMDTraj()
        (frame.atom_slice(frame.top.select("backbone")) if index == 3 else frame).save(
            tmp_path / f"models/m{index}.pdb"
        )
    folder = Ensemble.load(tmp_path / "models")
    assert (folder.topology.getNumAtoms(), folder.getRunStarts()) == (80, [])
    np.testing.assert_allclose(getCentres(folder), getCentres(cage[:12]), atol=1e-4)
    texts = [(tmp_path / f"models/m{index}.pdb").read_text().splitlines() for index in range(3)]
    frames = ["".join(f"{line}\r\n" for line in text if line.startswith("ATOM")) + "END\r\n" for text in texts]
    (tmp_path / "ends.pdb").write_text("\ufeff" + "".join(frames))
    np.testing.assert_allclose(getCentres(Ensemble.load(tmp_path / "ends.pdb")), getCentres(cage[:3]), atol=1e-4)


@pytest.mark.parametrize("suffix", ["xtc", "dcd", "trr", "nc", "pdb", "pdb.gz", "gro", "cif"])
def test_a_file_that_is_cut_short_is_refused(md, tmp_path, suffix):
    path = tmp_path / f"cut.{suffix}"
    md.save(str(path))
    path.write_bytes(path.read_bytes()[: int(0.61 * path.stat().st_size)])
    with pytest.raises(OpenMMException, match=f"cut.{suffix}"):
        getArray(Ensemble.load(path, md.topology))


def test_other_bad_input(md, cage, tmp_path):
    md.save(tmp_path / "md.trr")
    with pytest.raises(OpenMMException, match="give its topology"):
        Ensemble.load(tmp_path / "md.trr")
    with pytest.raises(OpenMMException, match="has 80 atoms, but its topology has 97"):
        Ensemble.load(tmp_path / "md.trr", cage.topology)
    with pytest.raises(OpenMMException, match="no protein chain Q"):
        Ensemble.load(tmp_path / "md.trr", md.topology, chain="Q")
    with pytest.raises(FileNotFoundError):
        Ensemble.load(tmp_path / "*.dcd")
    md.xyz[41, 7] = np.nan
    md.save(tmp_path / "nan.trr")
    with pytest.raises(OpenMMException, match=r"Frame 41 .*NaN"):
        EnsembleAnalyzer(cage[0]).compute(Ensemble.load(tmp_path / "nan.trr", md.topology))
    md.xyz = md.xyz[:, np.random.default_rng(0).permutation(80)]
    md[:9].save(tmp_path / "shuffled.trr")
    with pytest.raises(OpenMMException, match="does not fit its topology"):
        Ensemble.load(tmp_path / "shuffled.trr", md.topology)
    shutil.copy(tmp_path / "md.trr", tmp_path / "binary.pdb")
    with pytest.raises(OpenMMException, match=r"binary\.pdb"):
        Ensemble.load(tmp_path / "binary.pdb")


def test_mdanalysis_round_trip(cage):
    copy = Ensemble.fromMDAnalysis(cage.toMDAnalysis())
    np.testing.assert_allclose(getArray(copy), getArray(cage), atol=1e-6)
    assert [(residue.name, residue.id) for residue in copy.topology.residues()] == [
        (r.name, r.id) for r in cage.topology.residues()
    ]
