"""Runs, time steps, ancestors and weights through selections, joins, pickles and saves."""

import json
import pickle

import numpy as np
import pytest
from conftest import CHIGNOLIN
from openmm import OpenMMException, app, unit
from seeds import createFastSystem, createModeller
from test_steering import createBond, createGenerator

from openmmbioemu import Ensemble, EnsembleAnalyzer, EnsembleComparison, Generator, Seeder, concatenateEnsembles


@pytest.fixture
def md(cage):
    ensemble = cage[:]
    ensemble.setRuns([0, 30], 10)
    return ensemble


@pytest.fixture(scope="module")
def steered():
    generator = createGenerator(createBond("40 * (r - 1.5)^2"))
    return [generator.sample(40, seed=seed) for seed in (1, 2)]


def listGroups(labels):
    return sorted(np.flatnonzero(labels == label).tolist() for label in set(labels))


def assertSameMetadata(actual, expected):
    assert actual.getRunStarts() == expected.getRunStarts()
    np.testing.assert_array_equal(actual.toMDTraj().time, expected.toMDTraj().time)
    np.testing.assert_allclose(actual.getWeights(), expected.getWeights())
    np.testing.assert_array_equal(actual.getAncestors(), expected.getAncestors())
    np.testing.assert_array_equal(actual.getSourceIndices(), expected.getSourceIndices())
    np.testing.assert_array_equal(actual.getBiasEnergies()._value, expected.getBiasEnergies()._value)
    assert actual.getEffectiveSampleSize() == pytest.approx(expected.getEffectiveSampleSize())


def test_a_mask_keeps_runs_and_frame_times(md):
    masked = md[~np.isin(np.arange(70), [1, 7, 8, 30])]
    assert masked.getRunStarts() == [0, 27]
    firstRun = masked[:27].toMDTraj()
    np.testing.assert_array_equal(firstRun.time, 10 * np.delete(np.arange(30), [1, 7, 8]))
    backbone = firstRun.atom_slice(firstRun.topology.select("backbone"))
    np.testing.assert_array_equal(Ensemble.fromMDTraj(backbone).toMDTraj().time, firstRun.time)
    masked.setRuns(masked.getRunStarts(), 2)
    assert masked.toMDTraj().time[:3].tolist() == [0, 4, 6]


def test_analyses_of_masked_md_use_frame_times(md):
    masked = md[np.delete(np.arange(30), [1, 2, 3])]
    coverage = EnsembleAnalyzer(md[9]).computeCoverage(masked, discard=50)
    assert coverage._native.getNumFrames() == 25
    assert coverage.getRuns(1e-3)[0].firstHitTimes == [90 * unit.picosecond]
    # At a lag of one step, two stretches of a run have the same pairs as two runs.
    gapped, split = md[np.r_[30:48, 52:70]], md[np.r_[30:48, 52:70]]
    split.setRuns([0, 18], 10)
    actual, expected = (EnsembleComparison(frames, md, "tica", lag=10).eigenvalues for frames in (gapped, split))
    assert actual == pytest.approx(expected)


def test_shuffled_md_has_one_ancestor_per_run_until_it_is_sorted(md):
    order = np.random.default_rng(0).permutation(70)
    shuffled = md[order]
    assert shuffled.getRunStarts() == []
    assert listGroups(shuffled.getAncestors()) == listGroups(order < 30)
    assertSameMetadata(shuffled[np.argsort(order)], md)
    assert md[np.r_[30:70, 0:30]].getRunStarts() == [0, 40]
    assert md[:30][::-1].getEffectiveSampleSize() == pytest.approx(1)


def test_cluster_centers_keep_their_ancestors(md, steered):
    centers = md.selectDiverse(8)
    assert centers.getRunStarts() == []
    assert listGroups(centers.getAncestors()) == listGroups(md.findClusters(8).centers < 30)
    centers = steered[0].selectDiverse(30)
    np.testing.assert_array_equal(
        centers.getAncestors(), steered[0].getAncestors()[steered[0].findClusters(30).centers]
    )
    with pytest.raises(OpenMMException, match="no bias"):
        centers.removeBias()


@pytest.mark.parametrize("seed", range(8))
def test_metadata_survives_splitting_storing_and_joining(md, steered, tmp_path, seed):
    random = np.random.default_rng(seed)
    source = steered[0] if seed % 2 else md
    source = source[:]
    source.setWeights(random.random(len(source)) * (random.random(len(source)) < 0.7))
    indices = random.choice(len(source), 25, replace=False)
    expected = source[indices if seed % 4 > 1 else np.sort(indices)]
    parts = [expected[:1], expected[1:10], expected[10:]]
    for index, part in enumerate(parts):
        part.save(tmp_path / f"part{index}")
    joined = concatenateEnsembles(pickle.loads(pickle.dumps(part)) for part in parts)
    np.testing.assert_array_equal(joined.getPositions()._value, expected.getPositions()._value)
    assertSameMetadata(joined, expected)
    assertSameMetadata(Ensemble.load(tmp_path / "part*"), expected)
    assertSameMetadata(concatenateEnsembles(part.addSideChains() for part in parts), expected)


def test_separate_ensembles_stay_independent(md, cage, steered):
    first, second = steered[0], steered[1][:20]
    joined = concatenateEnsembles([first, second])
    assert listGroups(joined.getAncestors()) == listGroups(np.r_[first.getAncestors(), 1000 + second.getAncestors()])
    np.testing.assert_array_equal(joined[45:].getAncestors(), joined.getAncestors()[45:])
    np.testing.assert_allclose(joined[:40].removeBias().getWeights(), first.removeBias().getWeights())
    assert [part["settings"]["seed"] for part in joined.getProvenance()["parts"]] == [1, 2]
    other = cage[:10]
    other.setRuns([0], 4)
    other.setWeights([3] * 5 + [1] * 5)
    runs = concatenateEnsembles([md, other])
    assert (runs.getRunStarts(), runs._native.getTimeSteps()) == ([0, 30, 70], (10, 10, 4))
    np.testing.assert_allclose(80 * runs.getWeights(), [1] * 70 + [1.5] * 5 + [0.5] * 5)


def test_repeated_inputs_count_once(md, tmp_path):
    assert concatenateEnsembles([md, md]).getEffectiveSampleSize() == pytest.approx(1 / ((3 / 7) ** 2 + (4 / 7) ** 2))
    generator = Generator(CHIGNOLIN, "demo")
    for name, seed in [("first", 1), ("same", 1), ("other", 2)]:
        generator.sampleToFolder(tmp_path / name, 5, seed=seed)
    assert Ensemble.load([tmp_path / "first", tmp_path / "same"]).getEffectiveSampleSize() == pytest.approx(5)
    assert Ensemble.load([tmp_path / "first", tmp_path / "other"]).getEffectiveSampleSize() == pytest.approx(10)
    inMemory = [generator.sample(5, seed=1), Ensemble.load(tmp_path / "first")]
    assert concatenateEnsembles(inMemory).getEffectiveSampleSize() == pytest.approx(5)


def test_a_trajectory_stays_a_run_when_joined_with_other_kinds(md, tmp_path):
    packed = md[:12].addSideChains()
    packed[0].save(tmp_path / "start.pdb")
    packed[:5].save(tmp_path / "run.xtc")
    packed[5:].save(tmp_path / "saved")
    joined = Ensemble.load([tmp_path / name for name in ("start.pdb", "run.xtc", "saved")])
    assert joined.getRunStarts() == [0, 1, 6]
    np.testing.assert_array_equal(joined._native.getTimeSteps(), [np.nan, 10, 10])


def test_concatenation_matches_atoms_by_name(cage):
    packed = cage[:3].addSideChains()
    with pytest.raises(OpenMMException, match=r"ensemble 1 .* lacks"):
        concatenateEnsembles([packed, cage])
    joined = concatenateEnsembles([cage[:3], packed], commonAtoms=True)
    isFixed = [atom.name != "CB" for atom in cage.topology.atoms()]
    np.testing.assert_array_equal(
        joined[3:].getPositions()._value[:, isFixed], cage[:3].getPositions()._value[:, isFixed]
    )
    with pytest.raises(OpenMMException, match="no ensembles"):
        concatenateEnsembles([])


def test_repeated_slicing_does_not_overflow_the_stack():
    selection = Ensemble(app.Topology(), np.zeros((2, 0, 3)))._native
    for _ in range(200_000):
        selection = selection.select([1, 0])
    assert selection.getPositions().shape == (2, 0, 3)


def test_a_file_names_the_metadata_that_it_cannot_store(md, cage, steered, tmp_path, caplog):
    run = md[:10].addSideChains()
    for ensemble, name, expected in [
        (run, "run.xtc", None),
        (run[0], "frame.pdb", None),
        (cage, "samples.pdb", None),
        (run, "run.dcd", "time step"),
        (run[[0, 2, 3]], "gaps.xtc", "time step"),
        (run, "run.pdb", "MD runs, time step"),
        (md[25:35].addSideChains(), "runs.xtc", "MD runs, time step"),
        (md[:10], "backbone.xtc", "MD runs, time step"),
        (steered[0], "steered.xtc", "weights, ancestors, bias energies"),
    ]:
        caplog.clear()
        ensemble.save(tmp_path / name)
        messages = [f"{tmp_path / name} cannot store the frames' {expected}. A sample directory can."]
        assert caplog.messages == (messages if expected else [])


@pytest.fixture(scope="module")
def seeder(cage):
    topology = createModeller(cage).topology
    return Seeder(topology, createFastSystem(topology))


def test_seeds_keep_their_runs_when_a_frame_fails(md, seeder, tmp_path):
    positions = md[:5].getPositions()._value
    positions[1, -9:] += 2
    frames = Ensemble(md.topology, positions)
    frames.setRuns([0, 4], 10)
    seeder.seedToFolder(frames, tmp_path)
    seeds = Ensemble.load(tmp_path)
    assert (seeds.getRunStarts(), seeds[:3].toMDTraj().time.tolist()) == ([0, 3], [0, 20, 30])

    record = json.loads((tmp_path / "seeds.json").read_text())
    del record["dependence"]  # The first release did not store it.
    (tmp_path / "seeds.json").write_text(json.dumps(record))
    assert Ensemble.load(tmp_path).getRunStarts() == []
    seeder.seedToFolder(frames, tmp_path)
    assert Ensemble.load(tmp_path).getRunStarts() == [0, 3]


def test_seeds_of_one_run_share_an_ancestor_across_directories(md, seeder, tmp_path):
    seeder.seedToFolder(md[[9, 40, 2]], tmp_path / "first")
    seeder.seedShard(md[[41]], tmp_path / "second", 0, 1)
    seeder.seedToFolder(md[[41]], tmp_path / "second")
    assert Ensemble.load(tmp_path / "first").getEffectiveSampleSize() == pytest.approx(1 / (4 / 9 + 1 / 9))
    assert listGroups(Ensemble.load([tmp_path / "first", tmp_path / "second"]).getAncestors()) == [[0, 2], [1, 3]]


@pytest.mark.parametrize("method", ["medoids", "k-centers"])
def test_frame_indices_after_select_diverse(md, seeder, method):
    joined = concatenateEnsembles([md[50:], md[10:20]])
    for parent in (md, joined):
        centers = parent[::-1][3:].selectDiverse(2, method)
        for selection in (centers, pickle.loads(pickle.dumps(centers))):
            frames = parent[selection.getFrameIndices()]
            np.testing.assert_array_equal(frames.getPositions()._value, centers.getPositions()._value)
    assert [seed.frameIndex for seed in seeder.seed(centers)] == centers.getFrameIndices().tolist()
