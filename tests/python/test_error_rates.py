"""Seeded simulations of the rates of intervals and tests. benchmarks/error_rates.py measures them more precisely."""

import numpy as np
import pytest
from conftest import CHIGNOLIN
from scipy import stats
from simulations import (
    DESIGNS,
    Draw,
    Population,
    computeCoverageInterval,
    computeStability,
    createVibrations,
    drawDiffusion,
    drawIndependent,
    getFoldingEnergy,
)

from openmmbioemu import EnsembleComparison, Generator

QUICK_DESIGNS = [name for name in DESIGNS if "large" not in name]


@pytest.fixture(scope="module")
def population():
    generator = Generator(CHIGNOLIN, "demo", properties={"Precision": "single"})
    generator.setSampler("multistep")
    return Population(generator.sample(200, seed=1))


@pytest.mark.parametrize("design", QUICK_DESIGNS)
def test_stability_intervals_contain_the_true_value(design):
    random = np.random.default_rng(0)
    draws = [DESIGNS[design](random) for _ in range(200)]
    for probability in (0.5, 0.2, 0.05):
        energies = [computeStability(draw, probability).folding for draw in draws]
        assert np.mean([energy.lower <= getFoldingEnergy(probability) <= energy.upper for energy in energies]) >= 0.92


@pytest.mark.parametrize("design", QUICK_DESIGNS)
def test_coverage_intervals_contain_the_true_value(design):
    random = np.random.default_rng(0)
    # Half of the references are just below the limit of 0.001, where chance hits are most frequent.
    probabilities = np.concatenate([np.full(10, 0.00099), np.full(10, 0.5)])
    intervals = [computeCoverageInterval(DESIGNS[design](random), probabilities) for _ in range(100)]
    assert np.mean([lower <= 0.5 <= upper for lower, upper in intervals]) >= 0.92
    if design != "MD, 3 correlation times":
        assert np.median([lower for lower, _ in intervals]) == 0.5


def test_effective_frames_match_the_correlation_time():
    random = np.random.default_rng(0)
    sizes = [computeStability(DESIGNS["MD, jumps"](random), 0.5).effectiveFrames for _ in range(50)]
    # The autocorrelation is 0.95^lag, which sums to 39 over all lags. Its uncertainty must cost less than a third.
    assert 2 / 3 < np.median(sizes) / (2000 / 39) < 1


def test_noise_floor_is_the_95th_percentile(population):
    random = np.random.default_rng(0)

    def drawPair():
        return [population.createEnsemble(drawIndependent(random, frameCount)) for frameCount in (2000, 100)]

    radii = np.sqrt(
        population.positions[:, [a.index for a in population.topology.atoms() if a.name == "CA"]].var(1).sum(1)
    )
    distances = [stats.wasserstein_distance(random.choice(radii, 2000), random.choice(radii, 100)) for _ in range(500)]
    floors = [EnsembleComparison(*drawPair()).noiseFloor.radius._value for _ in range(3)]
    # Each side's percentile has a Monte Carlo error of about 4%.
    assert np.mean(floors) == pytest.approx(np.quantile(distances, 0.95), rel=0.15)


@pytest.mark.parametrize("trialCount", [12, pytest.param(500, marks=pytest.mark.slow)])
@pytest.mark.parametrize("design", ["independent, small", "MD, jumps", "random weights", "steered"])
def test_false_positives_and_power(population, design, trialCount):
    random = np.random.default_rng(0)

    def isSignificant(shift):
        reference = population.createEnsemble(DESIGNS[design](random))
        ensemble = population.createEnsemble(drawIndependent(random, 15), shift)
        return EnsembleComparison(reference, ensemble)["ensemble"].isSignificant

    assert sum(isSignificant(0) for _ in range(trialCount)) <= stats.binom.ppf(0.975, trialCount, 0.05)
    assert isSignificant(3)


def test_overfitted_coordinates_are_not_a_difference(cage):
    random = np.random.default_rng(0)
    reference, ensemble = (createVibrations(cage, drawIndependent(random, size), random, 0) for size in (60, 2000))
    result = EnsembleComparison(reference, ensemble)["ensemble"]
    # The two largest of many equal variances are overestimated, so other frames are far narrower along them.
    assert result.projection.std(axis=0).max() < 0.8
    assert result.differences.freeEnergyMae < result.noiseFloor.freeEnergyMae
    assert not result.isSignificant


def test_significant_residues_are_those_that_differ(cage):
    random = np.random.default_rng(0)
    reference, same, mobile = (
        createVibrations(cage, drawIndependent(random, 300), random, amplitude) for amplitude in (0, 0, 0.05)
    )
    comparison = EnsembleComparison(reference, {"same": same, "mobile": mobile, "few": same[:30]})
    assert (comparison["same"].isSignificant, comparison["same"].significantResidues) == (False, [])
    assert comparison["mobile"].isSignificant
    indices = {residue.index for residue in comparison["mobile"].significantResidues}
    # Their partners in contacts also differ.
    partners = np.flatnonzero(comparison["mobile"].contacts[9:12].any(axis=0))
    assert {9, 10, 11} <= indices <= {9, 10, 11, *partners}
    assert comparison.noiseFloor.rmsf == comparison["few"].noiseFloor.rmsf > comparison["same"].noiseFloor.rmsf
    assert comparison.noiseFloor.stateCoverage == min(
        each.noiseFloor.stateCoverage for each in comparison.summaries.values()
    )


def test_too_few_effective_frames_give_no_free_energy(population):
    random = np.random.default_rng(0)
    many = population.createEnsemble(drawIndependent(random, 300))
    draws = {
        "five": drawIndependent(random, 5),
        "five weights": Draw(random.normal(size=500), np.where(np.arange(500) < 5, 1, 1e-6)),
        "five families": Draw(random.normal(size=5).repeat(100), ancestors=np.arange(5).repeat(100)),
        "slow MD": drawDiffusion(random, 500, 200),
    }
    comparison = EnsembleComparison(many, {name: population.createEnsemble(draw) for name, draw in draws.items()})
    assert comparison.reference.hasFreeEnergy
    for name, summary in comparison.summaries.items():
        assert not summary.hasFreeEnergy, name
        assert np.isnan([*summary.freeEnergy._value.ravel(), summary.differences.freeEnergyMae._value]).all(), name
        assert np.isfinite([*summary.projection.ravel(), summary.differences.contacts]).all(), name
    assert np.isnan(EnsembleComparison(many[:5], many)["ensemble"].differences.stateCoverage)


def test_one_drifting_run_supports_no_test(population):
    drift = population.createEnsemble(Draw(np.linspace(-2, 2, 500), runStarts=range(1)))
    result = EnsembleComparison(drift, population.createEnsemble(Draw(np.full(100, 2.0))))["ensemble"]
    assert np.isnan([result.pValue, result.noiseFloor.contacts]).all()
    assert (result.isSignificant, result.significantResidues) == (False, [])
