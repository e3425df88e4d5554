import json

import mdtraj
import numpy as np
import pytest
from openmm import OpenMMException, unit
from scipy import stats
from test_loading import getArray, getCentres

from openmmbioemu import Ensemble, EnsembleComparison, native
from openmmbioemu.commands import main


def test_profiles_follow_their_definitions(cage):
    other = cage[:40]
    comparison = EnsembleComparison(cage, {"part": other})
    summary, centres = comparison.reference, getCentres(cage)
    radii = np.sqrt(centres.var(axis=1).sum(-1))
    np.testing.assert_allclose(summary.radii._value, radii, atol=1e-5)
    isFar = np.abs(np.subtract.outer(range(20), range(20))) >= 3
    np.testing.assert_allclose(
        summary.contacts,
        isFar * (np.linalg.norm(centres[:, None] - centres[:, :, None], axis=-1) < 0.8).mean(0),
        atol=1e-6,
    )
    np.testing.assert_allclose(summary.helix, (mdtraj.compute_dssp(cage.toMDTraj()) == "H").mean(0), atol=1e-6)
    fitted = mdtraj.Trajectory(centres, None)
    for _ in range(10):
        fitted.superpose(mdtraj.Trajectory(fitted.xyz.mean(0), None))
    np.testing.assert_allclose(summary.rmsf._value, np.sqrt(fitted.xyz.var(axis=0).sum(-1)), rtol=0.02)
    assert comparison["part"].differences.radius._value == pytest.approx(
        stats.wasserstein_distance(radii, radii[:40]), abs=1e-5
    )
    assert summary.betweenHalves.radius._value == pytest.approx(
        stats.wasserstein_distance(radii[:35], radii[35:]), abs=1e-5
    )

    first, second = np.triu_indices(20, 2)
    distances = np.linalg.norm(centres[:, first] - centres[:, second], axis=-1)
    left, singular, _ = np.linalg.svd(distances - distances.mean(0), full_matrices=False)
    np.testing.assert_allclose(np.abs(summary.projection), np.sqrt(70) * np.abs(left[:, :2]), atol=1e-3)
    assert comparison.eigenvalues == pytest.approx(singular[:2] ** 2 / (singular**2).sum(), rel=1e-4)


def test_weights_count_as_repeated_frames(cage):
    weighted, repeats = cage[:], np.arange(70) % 4
    weighted.setWeights(repeats)
    differences = EnsembleComparison(weighted, cage[np.repeat(range(70), repeats)])["ensemble"].differences
    assert differences.stateCoverage == 1
    assert (
        max(differences.freeEnergyRmse._value, differences.rmsf._value, differences.radius._value, differences.contacts)
        < 1e-3
    )
    assert differences.secondaryStructure < 1e-6


def test_frames_beyond_the_map_are_counted(cage):
    swollen = Ensemble(cage.topology, np.concatenate([getArray(cage), 50 * getArray(cage[:10])]))
    assert EnsembleComparison(cage, swollen)["ensemble"].offMap == pytest.approx(10 / 80)


def createDynamics(cage, runs, count):
    """A small slow motion and two large fast ones. Returns the ensemble and the slow coordinate."""
    random = np.random.default_rng(0)
    slow = np.zeros((runs, count))
    slow[:, 0] = random.normal(size=runs)
    for step in range(1, count):
        slow[:, step] = 0.9 * slow[:, step - 1] + np.sqrt(1 - 0.81) * random.normal(size=runs)
    amplitudes = np.column_stack([0.004 * slow.ravel(), 0.012 * random.normal(size=(slow.size, 2))])
    ensemble = Ensemble(cage.topology, getArray(cage[0]) + np.tensordot(amplitudes, random.normal(size=(3, 97, 3)), 1))
    ensemble.setRuns(range(0, slow.size, count), 5)
    return ensemble, slow.ravel()


def test_tica_finds_the_slow_motion_and_never_pairs_runs(cage):
    md, slow = createDynamics(cage, 2000, 3)
    tica, pca = EnsembleComparison(md, cage, "tica", lag=10 * unit.picosecond), EnsembleComparison(md, cage)
    assert abs(np.corrcoef(tica.reference.projection[:, 0], slow)[0, 1]) > 0.99
    assert abs(np.corrcoef(pca.reference.projection[:, 0], slow)[0, 1]) < 0.3
    # Pairs across runs would cut this to a third.
    assert tica.eigenvalues[0] == pytest.approx(0.81, abs=0.03)
    with pytest.raises(OpenMMException, match="longer than the lag"):
        EnsembleComparison(md, cage, "tica", lagFrames=3)
    with pytest.raises(OpenMMException, match="independent samples"):
        EnsembleComparison(cage, md, "tica", lagFrames=1)
    with pytest.raises(OpenMMException, match="does not vary"):
        EnsembleComparison(cage[[0] * 9], cage)


def test_landscape_errors_of_two_known_states():
    states = np.array([[-2.0, 0], [2, 0]])
    landscape = native.Landscape(states, [0.5, 0.5], 300)
    error = landscape.compare(landscape.computeFreeEnergy(states, [0.8, 0.2]))
    # Half of the bins rise by kT ln 4 against the other half.
    assert [error.mae, error.rmse] == pytest.approx([0.0083145 * 300 * np.log(4) / 2] * 2, rel=0.03)
    assert error.coverage == 1
    assert landscape.compare(landscape.computeFreeEnergy(states, [1, 0])).coverage == pytest.approx(0.5, abs=0.02)


def test_report_has_significance_and_no_surface_of_five_frames(cage, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cage.save("reference")
    cage[:5].save("five")
    Ensemble(cage.topology, 1.5 * getArray(cage)).save("expanded")
    assert main(["compare", "five=five", "expanded=expanded", "--md", "reference"]) == 0
    results = json.loads((tmp_path / "comparison/results.json").read_text())
    assert [(row["ensemble"], row["significant"]) for row in results["noise-floor"]] == [
        ("five", False),
        ("expanded", True),
    ]
    assert list(results["freeEnergyInKcalPerMol"]) == ["MD", "expanded"]
    assert (results["summary"][0]["effective frames"], results["summary"][0]["free-energy MAE (kcal/mol)"]) == (5, None)
    assert {row["ensemble"] for row in results["profiles"] if row["significant"]} == {"expanded"}
    assert any("five has 5 effective frames" in remark for remark in results["remarks"])
    assert any("Significant residues: 1, 2, 3" in remark for remark in results["remarks"])
