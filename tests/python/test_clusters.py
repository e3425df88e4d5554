import subprocess
import sys
from itertools import combinations

import mdtraj
import numpy as np
import pytest
from openmm import OpenMMException, app
from scipy.spatial.distance import cdist

from openmmbioemu import Ensemble


def createFrames(count, weights=None):
    topology = app.Topology()
    topology.addAtom("CA", app.element.carbon, topology.addResidue("GLY", topology.addChain()))
    return Ensemble(topology, np.zeros((count, 1, 3)), weights)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("count", [1, 2, 4])
def test_no_swap_improves_the_medoids(seed, count):
    random = np.random.default_rng(seed)
    points, weights = random.normal(size=(25, 3)), random.random(25)
    clusters = createFrames(25, weights).findClusters(count, features=points)
    distances = cdist(points, points)
    cost = weights @ distances[:, clusters.centers].min(axis=1)
    for kept in combinations(clusters.centers, count - 1):
        assert min(weights @ distances[:, [*kept, other]].min(axis=1) for other in range(25)) > cost - 1e-4
    assert clusters.labels.tolist() == distances[:, clusters.centers].argmin(axis=1).tolist()
    assert clusters.weights == pytest.approx(np.bincount(clusters.labels, weights) / weights.sum())
    assert (np.diff(clusters.weights) <= 0).all()


def test_medoids_are_typical_and_k_centers_are_outliers():
    random = np.random.default_rng(0)
    sizes, means = [12_000, 6000, 2000], np.array([[0, 0], [10, 0], [0, 10]])
    points = np.vstack([np.repeat(means, sizes, axis=0) + random.normal(size=(20_000, 2)), [[60, 60]]])
    frames = createFrames(len(points))
    medoids = frames.selectDiverse(3, features=points + 1e9)
    assert np.abs(points[medoids.getSourceIndices()] - means).max() < 0.3
    assert medoids.getWeights() == pytest.approx([0.6, 0.3, 0.1], abs=1e-3)
    centers = frames.findClusters(8, "k-centers", features=points)
    assert 20_000 in centers.centers
    # Gonzalez's bound: no frame is further from its centre than the centres are from each other.
    assert centers.distances.max() <= (cdist(points[centers.centers], points[centers.centers]) + 99 * np.eye(8)).min()


def test_a_distant_outlier_does_not_change_the_other_medoids():
    points = np.r_[np.arange(21), 100 + np.arange(7), 1e9]
    assert sorted(createFrames(29).findClusters(3, features=points).centers) == [10, 24, 28]


@pytest.mark.parametrize("method", ["medoids", "k-centers"])
def test_equal_frames_and_frames_with_no_weight(method):
    clusters = createFrames(6, [0, 1, 1, 0, 1, 1]).findClusters(4, method, features=[9, 1, 1, -9, 1, 1])
    assert sorted(clusters.centers) == [1, 2, 4, 5]
    assert clusters.weights == pytest.approx([0.25] * 4)


@pytest.mark.parametrize(
    ("options", "atoms"), [({}, "name CA"), ({"region": "3-9", "atoms": "backbone"}, "backbone and resSeq 3 to 9")]
)
def test_rmsd_against_mdtraj(cage, options, atoms):
    clusters, trajectory = cage.findClusters(5, **options), cage.toMDTraj()
    trajectory = trajectory.atom_slice(trajectory.topology.select(atoms))
    distances = np.array([mdtraj.rmsd(trajectory, trajectory, center) for center in clusters.centers])
    assert clusters.distances == pytest.approx(distances.min(axis=0), abs=1e-3)
    chosen = cage.selectDiverse(5, **options)
    assert chosen.getSourceIndices().tolist() == cage.getSourceIndices()[clusters.centers].tolist()
    assert np.array_equal(chosen.getPositions()._value, cage.getPositions()._value[clusters.centers])


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ((0,), {}, "from 1 to 4000"),
        ((71,), {}, "71 frames of 70"),
        ((2, "means"), {}, "medoids and k-centers"),
        ((2,), {"features": np.zeros((69, 2))}, "features"),
        ((2,), {"features": np.full((70, 2), np.nan)}, "features"),
        ((2,), {"features": np.zeros(70), "region": "1-5"}, "do not go with features"),
        ((2,), {"region": "30-40"}, "region"),
    ],
)
def test_bad_input(cage, arguments, options, message):
    with pytest.raises(OpenMMException, match=message):
        cage.selectDiverse(*arguments, **options)


@pytest.mark.slow
def test_a_quarter_of_a_million_frames_fit_in_a_gigabyte(shared):
    code = f"""
import resource, numpy, openmmbioemu
samples = openmmbioemu.Ensemble.load("{shared}/ensembles/ubiquitin-200")
many = openmmbioemu.Ensemble(samples.topology, samples.getPositions())[numpy.arange(250_000) % len(samples)]
print(len(many.selectDiverse(100)), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)"""
    count, kilobytes = map(int, subprocess.check_output([sys.executable, "-c", code]).split())
    assert count == 100
    assert kilobytes < 1e6
