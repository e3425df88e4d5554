import csv
import io

import numpy as np
import openmm
import pytest
from openmm import OpenMMException, app, unit
from scipy import special, stats

from openmmbioemu import Coverage, CoverageReporter, Ensemble, EnsembleAnalyzer, native
from openmmbioemu.analyzer import Stability

KT = 0.0083144626 * 295


def createFrames(count, weights=None, runs=()):
    frames = Ensemble(app.Topology(), np.zeros((count, 0, 3)), weights)
    frames.setRuns(runs, 10)
    return frames


def createCoverage(values, metric="rmsd", **options):
    values = np.reshape(values, (len(values), -1))
    frames, columns = createFrames(len(values), **options)._native, values.shape[1]
    wrapped = native.Coverage(values, metric != "rmsd", frames, [1.0] * columns)
    return Coverage(wrapped, metric, list("abc"[:columns]), [], frames.getTimeSteps())


@pytest.mark.parametrize(
    ("frames", "needed"), [(1, 1), (999, 1), (1000, 1), (1001, 2), (3000, 3), (10000, 10), (10001, 11)]
)
def test_the_exact_rule(frames, needed):
    for hits in (needed - 1, needed):
        isHit = np.arange(frames) >= frames - hits
        assert createCoverage(np.where(isHit, 0.3, 0.31)).at() == (hits == needed)
        assert createCoverage(np.where(isHit, 0.75, 0.7), "lddt").at() == (hits == needed)


def test_weights_count_as_repeated_frames():
    random = np.random.default_rng(0)
    values, repeats = random.random((900, 3)), random.integers(0, 9, 900)
    weighted, repeated = createCoverage(values, weights=repeats), createCoverage(np.repeat(values, repeats, axis=0))
    np.testing.assert_array_equal(weighted.getCriticalThresholds()._value, repeated.getCriticalThresholds()._value)
    np.testing.assert_allclose(weighted.getHitFractions(), repeats @ (values <= 0.3) / repeats.sum())
    assert weighted.getPrecision() == pytest.approx(np.average((values <= 0.3).any(1), weights=repeats))
    assert weighted.getOverlap() == pytest.approx(np.average((values <= 0.3).sum(1) > 1, weights=repeats))
    assert weighted._native.getExpectedBest() == pytest.approx(repeated._native.getExpectedBest())
    np.testing.assert_array_equal(weighted.getClosestFrames(), np.where(repeats[:, None], values, 9).argmin(0))
    assert repeated.getRecall(7)._value == pytest.approx(np.sort(np.repeat(values, repeats, axis=0), axis=0)[:7].mean())
    thresholds, curve = repeated.getCurve()
    assert (curve[0], curve[-1], len(thresholds)) == (0, 1, 101)


def test_one_visit_of_md_is_not_many_independent_hits():
    values = np.where(np.arange(4000) // 40 == 50, 0.1, 1.0)
    assert createCoverage(values).getInterval() == (1, 1)
    assert createCoverage(values, runs=[0]).getInterval() == (0, 1)
    assert createCoverage(values, runs=[0]).getInterval(blockSize=2) == (1, 1)


@pytest.mark.parametrize("frameCount", [10, 1000, 5000, 200_000])
def test_interval_of_one_reference_is_the_binomial_test(frameCount):
    lowest, highest = stats.binom.interval(0.95, frameCount, 0.001)
    for hitCount in {max(0, lowest - 1), lowest, highest, highest + 1}:
        interval = createCoverage(np.where(np.arange(frameCount) < hitCount, 0.1, 1.0)).getInterval()
        assert interval == (hitCount > highest, hitCount >= lowest)


def test_a_seed_on_a_reference_is_no_discovery(cage):
    distances = EnsembleAnalyzer(cage[0]).compute(cage)._value[:, 0]
    far = int(distances.argmax())
    md = cage[[0, 0, far, far, far, far]][:]
    md.setRuns([0, 4], 2 * unit.nanosecond)
    analyzer = EnsembleAnalyzer({"start": cage[0], "far": cage[far]})
    coverage = analyzer.computeCoverage(md)
    first, second = coverage.getRuns(0.01)
    assert (coverage.at(0.01), coverage.getDiscovered(0.01)) == (1, 0.5)
    assert (first.startsIn, first.firstHits, first.firstHitTimes[1]) == (["start"], [0, 2], 4000 * unit.picosecond)
    assert (second.nearestAtStart, second.firstHits) == ("far", [None, 0])
    later = analyzer.computeCoverage(md, discard=3 * unit.nanosecond)
    assert (later.numFrames, later.at(0.01), later.getRuns(0.01)[0].startsIn) == (2, 0.5, ["start"])
    for options, message in [
        ({"discardFrames": 4}, "No frames are left"),
        ({"discard": 1 * unit.nanometer}, "picosecond"),
    ]:
        with pytest.raises(OpenMMException, match=message):
            analyzer.computeCoverage(md, **options)
    with pytest.raises(OpenMMException, match="samples, not MD"):
        analyzer.computeCoverage(cage, discard=1)


@pytest.mark.parametrize(
    ("metric", "threshold"),
    [("rmsd", 3 * unit.picosecond), ("lddt", 3 * unit.angstrom), ("lddt", 75), ("rmsd", -1), ("rmsd", np.nan)],
)
def test_thresholds_are_checked(metric, threshold):
    with pytest.raises(OpenMMException, match="threshold"):
        createCoverage([0.5], metric).at(threshold)


def computeStability(contacts, **options):
    return Stability(native.Stability.compute(np.array(contacts), createFrames(len(contacts), **options)._native))


def test_stability_has_the_sign_and_interval_of_its_counts():
    wildType, mutant = computeStability([1.0] * 900 + [0.0] * 100), computeStability([1.0, 0.0] * 500)
    assert wildType.folding.value._value == pytest.approx(-KT * np.log(9), abs=2e-3)
    interval = stats.binomtest(900, 1000).proportion_ci(method="exact")
    assert [wildType.folding.upper._value, wildType.folding.lower._value] == pytest.approx(
        -KT * special.logit(interval), abs=2e-3
    )
    change = mutant.relativeTo(wildType)
    assert change.lower < change.value < change.upper
    assert change.value._value == pytest.approx(KT * np.log(9), abs=2e-3)
    assert computeStability([1.0, 0.0], weights=[9, 1]).folding.value._value == pytest.approx(
        wildType.folding.value._value
    )


def test_md_without_repeated_transitions_has_no_interval():
    for contacts in ([1.0] * 900 + [0.0] * 100, [1.0] * 1000):
        folding = computeStability(contacts, runs=[0]).folding
        assert (folding.hasInterval, folding.lower._value, folding.upper._value) == (False, -np.inf, np.inf)
    # Ten runs that stay folded are ten trials.
    folding = computeStability([1.0] * 1000, runs=range(0, 1000, 100)).folding
    assert folding.hasInterval
    assert folding.upper._value == pytest.approx(-KT * special.logit(0.025**0.1), abs=2e-3)


def test_an_unseen_state_gives_only_a_bound():
    folded, unfolded = computeStability([1.0] * 300), computeStability([0.0] * 300)
    assert (folded.folding.value, folded.folding.lower._value, folded.numUnfolded) == (None, -np.inf, 0)
    bound = stats.binomtest(300, 300).proportion_ci(method="exact").low
    assert folded.folding.upper._value == pytest.approx(-KT * special.logit(bound), rel=0.005)
    # The bound is on the mean foldedness, which is sigmoid(6) at Q = 0.8 however many frames there are.
    assert computeStability([0.8] * 10_000).folding.upper._value > -KT * 6
    change = unfolded.relativeTo(folded)
    assert (change.value, change.upper._value) == (None, np.inf)
    assert change.lower._value == pytest.approx(-2 * folded.folding.upper._value)


def test_reporter_follows_a_simulation(cage):
    system = openmm.System()
    for _ in cage.topology.atoms():
        system.addParticle(1)
    simulation = app.Simulation(
        cage.topology, system, openmm.VerletIntegrator(1), openmm.Platform.getPlatform("Reference")
    )
    system.setDefaultPeriodicBoxVectors((20, 0, 0), (0, 20, 0), (0, 0, 20))
    start, end = cage.getPositions(0), cage.getPositions(1)
    simulation.context.setPeriodicBoxVectors((20, 0, 0), (0, 20, 0), (0, 0, 20))
    simulation.context.setPositions(start)
    simulation.context.setVelocities((end - start) / (100 * unit.picosecond))
    text = io.StringIO()
    simulation.reporters.append(CoverageReporter(text, 1, {"=start": cage[0], "end": cage[1]}, threshold=0.02))
    simulation.step(100)
    rows = list(csv.DictReader(io.StringIO(text.getvalue())))
    assert [(row["Coverage"], row["Discovered"]) for row in (rows[0], rows[-1])] == [("0.5", "0"), ("1", "0.5")]
    assert float(rows[-1]["'=start rmsd (nm)"]) == pytest.approx(
        EnsembleAnalyzer(cage[0]).compute(cage[1])._value[0, 0], abs=1e-4
    )
