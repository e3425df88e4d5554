"""The paper's benchmarks, against the recorded answers of the bioemu-benchmarks package."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from conftest import DATA, TRPCAGE

from openmmbioemu import Ensemble
from openmmbioemu.benchmark import scoring
from openmmbioemu.benchmark.cases import BENCHMARKS, findData, readCases
from openmmbioemu.benchmark.samples import findSampleFiles, loadValid
from openmmbioemu.commands import main

RECORDED = np.load(DATA / "analysis/values.npz")
SUMMARIES = json.loads((DATA / "analysis/summaries.json").read_text())
TOLERANCES = {"rmsd": 1e-4, "tm-score": 0.005}
# docs/validation.md says why these differ.
DIFFERENT = {"ood60/K0JNC6/7OZ3_A", "cryptic-pockets/Q16539/3HL7_A", "domain-motion/P24182/1DV1_A"}


@pytest.fixture(scope="module")
def samples(shared, benchmarkData):
    """Each case that has samples, with its files."""
    files = sorted(findSampleFiles(shared / "benchmark-samples"), key=lambda file: file.path)
    cases = [case for benchmark in BENCHMARKS for case in readCases(findData(benchmarkData), benchmark)]
    return [(case, own) for case in cases if (own := [file for file in files if file.belongsTo(case, set())])]


def findDeviations(samples):
    """The largest difference from the package, in tolerances, for each reference and metric."""
    for case, files in samples:
        ensembles, key = [Ensemble.load(file.path) for file in files], f"{case.benchmark}/{case.name}"
        for metric in (*scoring.METRICS, "native-contacts"):
            for column, reference in enumerate(case.references if f"{key}/{metric}" in RECORDED else []):
                error = np.abs(
                    scoring.measure(case, ensembles, reference, metric) - RECORDED[f"{key}/{metric}"][:, column]
                ).max()
                tolerance = 1e-3 if metric == "tm-score" and case.getRegions() else TOLERANCES.get(metric, 1e-3)
                yield f"{key}/{reference.stem}", metric, error / tolerance


def test_values_of_each_frame(samples):
    deviations = list(findDeviations(samples))
    assert len(deviations) > 700
    assert {reference for reference, _, error in deviations if error > 1} <= DIFFERENT


def test_the_filter(samples):
    for case, files in samples:
        if (key := f"{case.benchmark}/{case.name}/valid") in RECORDED:
            valid = [
                np.isin(range(len(each)), each.findValidFrames())
                for each in (Ensemble.load(file.path) for file in files)
            ]
            np.testing.assert_array_equal(np.concatenate(valid), RECORDED[key])


def test_projections_and_soft_contacts(samples):
    checked = 0
    for case, files in samples:
        if case.benchmark in ("md-emulation", "folding-free-energies"):
            [ensemble], _ = loadValid(files, True)
            if case.benchmark == "md-emulation":
                ours, name = scoring.project(case, ensemble), "projection"
            else:
                ours, name = scoring.measure(case, [ensemble], case.references[0], "soft-contacts"), "soft-contacts"
            np.testing.assert_allclose(ours, RECORDED[f"{case.benchmark}/{case.name}/{name}"], atol=1e-3)
            checked += 1
    assert checked == 3


def test_landscape_errors_need_enough_frames(samples):
    case, files = next((case, files) for case, files in samples if case.benchmark == "md-emulation")
    [ensemble], _ = loadValid(files, True)
    assert np.isnan(list(scoring.scoreLandscape(case, [ensemble]).values())).all()
    # The package scores these five frames. Four copies of each give the same surface, and count as enough.
    copies = Ensemble(ensemble.topology, np.repeat(ensemble.getPositions()._value, 4, axis=0))
    expected = [SUMMARIES["md-emulation"][key] for key in ("mae", "rmse", "coverage")]
    assert list(scoring.scoreLandscape(case, [copies]).values()) == pytest.approx(expected, abs=0.03)


def test_pooling_keeps_runs(cage):
    md = cage[:10]
    md.setRuns([0, 6])
    assert scoring.pool([cage[10:12], md]).getRunStarts() == [0, 1, 2, 8]


def runBenchmark(data, *words):
    assert main(["benchmark", *map(str, words), "--data", str(data), "-o", "out"]) == 0
    return json.loads(Path("out/results.json").read_text())


def test_summaries(shared, benchmarkData, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    results = runBenchmark(benchmarkData, f"BioEmu={shared}/benchmark-samples")
    names = {"dssp": "dssp_acc", "local-unfolding, folded": "fnc_unfold_f", "local-unfolding, unfolded": "fnc_unfold_u"}
    rows = [row for row in results["coverage"] if "pockets" not in row["benchmark"]]
    assert len(rows) == 12
    for row in rows:
        metric, scale = row["metric"].split()[0], 10 if "nm" in row["metric"] else 1
        expected = SUMMARIES[
            f"{row['benchmark'].split(',')[0]}/{names.get(row['benchmark']) or names.get(metric, metric)}"
        ]
        # The package has only the curve, at 100 thresholds, so ours has to lie between two of its points.
        place = int(99 * scale * row["threshold"] / expected["end"])
        lower, upper = sorted(expected["curve"][place : place + 2])
        assert lower - 1e-3 <= row["upstream's estimator"] <= upper + 1e-3, row
        assert scale * row["best of 1000"] == pytest.approx(expected["best"], rel=0.01), row
    [emulation] = results["md-emulation"]
    assert (emulation["least frames"], emulation["MAE (kcal/mol)"]) == (5, None)
    assert {row["case"]: row["dG"] for row in results["folding-free-energies-cases"]} == pytest.approx(
        SUMMARIES["folding-free-energies"], abs=1e-3
    )


def test_methods_in_any_format_are_averaged_over_shared_cases(samples, benchmarkData, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    chosen = [
        (case, files[0].path) for case, files in samples if case.benchmark == "domain-motion" and len(files) == 1
    ][:3]
    for number, (case, path) in enumerate(chosen):
        ensemble = Ensemble.load(path)
        ensemble.save(f"bioemu/{case.name}")
        if number > 0:
            ensemble.save(f"alphaflow/{case.name}.pdb")
            for index in range(len(ensemble)):
                ensemble[index].save(f"afcluster/{case.name}/cluster{index}.pdb")
    results = runBenchmark(
        benchmarkData,
        "BioEmu=bioemu",
        "AFCluster=afcluster",
        "AlphaFlow=alphaflow",
        "--benchmarks=domain-motion",
        "--metrics=rmsd",
    )
    assert [row["cases"] for row in results["coverage"]] == [2, 2, 2]
    assert [row["best"] for row in results["coverage"]] == pytest.approx([results["coverage"][0]["best"]] * 3, abs=1e-4)
    assert [chosen[0][0].name in row["cases"].split() for row in results["missing"]] == [False, True, True]


def test_cases_can_be_sampled_first(cage, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder = Path("data/multiconf_benchmark_0.1/domainmotion")
    for index in range(2):
        cage[index].save(folder / f"reference/cage/{index}.pdb")
    (folder / "testcases.csv").write_text(f"test_case,sequence\ncage,{TRPCAGE}\n")
    flags = "Demo=samples", "--benchmarks=domain-motion", "--sample", "--model=demo", "--seed=5", "--precision=single"
    runBenchmark("data", *flags, "--num-samples=1")
    shutil.rmtree("out")
    row = runBenchmark("data", *flags, "--num-samples=4")["coverage"][0]
    assert (row["median frames"], row["coverage"]) == (4, 1)
    assert row["best"] < 0.001
