"""Averaging the methods' scores over the cases that they share, and putting them in a report."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

import numpy as np

import openmmbioemu.native as native

from ..coverage import LENGTHS
from ..ensemble import Ensemble
from ..report.page import Report
from ..report.tables import Row, Table
from .cases import Case
from .scoring import CoverageScore, scoreCoverage, scoreFolding, scoreLandscape


@dataclass
class Result:
    """One method on one case."""

    method: str
    case: Case
    frames: int
    valid: int
    coverages: list[CoverageScore] = field(default_factory=list)
    values: Row = field(default_factory=dict)

    @property
    def key(self) -> Row:
        return {"method": self.method, "case": self.case.name, "frames": self.frames, "valid": self.valid}


def score(method: str, case: Case, ensembles: list[Ensemble], frames: int, metrics: list[str]) -> Result:
    result = Result(method, case, frames, sum(map(len, ensembles)))
    if not ensembles:
        return result
    if case.benchmark == "md-emulation":
        result.values = scoreLandscape(case, ensembles)
    elif case.benchmark == "folding-free-energies":
        result.values = scoreFolding(case, ensembles)
    else:
        result.coverages = scoreCoverage(case, ensembles, metrics)
    return result


def keepShared(results: list[Result], cases: list[Case], methods: list[str]) -> tuple[list[Result], list[Row]]:
    """The results on cases that every method in a benchmark has valid frames of, and a row for what each lacks."""
    shared, missing = [], []
    for benchmark in dict.fromkeys(result.case.benchmark for result in results):
        own = [result for result in results if result.case.benchmark == benchmark]
        names = [case.name for case in cases if case.benchmark == benchmark]
        done = {
            method: {result.case.name for result in own if result.method == method and result.valid}
            for method in methods
        }
        everywhere = set(names).intersection(*filter(None, done.values()))
        shared += [result for result in own if result.valid and result.case.name in everywhere]
        for method in methods:
            invalid = [result.case.name for result in own if result.method == method and not result.valid]
            absent = [name for name in names if name not in done[method] and name not in invalid]
            missing += [
                {
                    "benchmark": benchmark,
                    "method": method,
                    "reason": reason,
                    "count": len(lacking),
                    "cases": " ".join(lacking),
                }
                for reason, lacking in (("no samples", absent), ("no valid frames", invalid))
                if lacking
            ]
    return shared, missing


def countFrames(results: list[Result]) -> Row:
    counts = [result.valid for result in results]
    return {"cases": len(results), "median frames": int(np.median(counts)), "least frames": min(counts)}


def average(rows: list[Row]) -> Row:
    return {column: float(np.mean([row[column] for row in rows])) for column in rows[0]}


def addCoverages(report: Report, shared: list[Result]) -> None:
    from ..report.plots import plotCoverage

    groups = defaultdict(list)
    for result in shared:
        for each in result.coverages:
            groups[each.metric, each.group, result.method].append((result, each))
    rows, figures = [], defaultdict[str, dict[str, Any]](dict)
    for (metric, group, method), members in groups.items():
        results, scores = zip(*members, strict=True)
        label, threshold = metric + (" (nm)" if metric in LENGTHS else ""), scores[0].threshold
        key = {"benchmark": group, "metric": label, "threshold": threshold, "method": method}
        rows.append(key | countFrames(list(results)) | average([each.values for each in scores]))
        panels = figures["rmsd" if metric == "native-contacts" else metric]
        curves = panels.setdefault(f"{group} ({len(results)})", (label, threshold, {}))[2]
        curves[method] = scores[0].curve[0], np.mean([each.curve[1] for each in scores], axis=0)
    note = (
        "Coverage is the exact rule: at least 0.1% of the frames, and at least one, within the threshold. Upstream's "
        "estimator is the chance of a hit in 1,000 draws. Each is averaged over a protein's references, and then over "
        "the cases that all methods share. As in the paper, on a region RMSD is a mean distance and TM-score has no "
        "search, and contacts and lDDT take each distance in a reference to the nearest copy in its crystal."
    )
    rows.sort(key=lambda row: (row["metric"] not in ("rmsd (nm)", "native-contacts"), row["benchmark"], row["metric"]))
    report.addTable(Table("coverage", "Coverage", rows, note))
    for metric, panels in figures.items():
        title = "Coverage of conformational changes" + ("" if metric == "rmsd" else f", by {metric}")
        report.addFigure(
            title, plotCoverage(panels), "In brackets, the number of cases. The dotted line is the threshold."
        )


def correlate(measured: list[float], predicted: list[float]) -> Row:
    from scipy import stats

    row: Row = {"MAE (kcal/mol)": np.abs(np.subtract(measured, predicted)).mean()}
    if len(set(measured)) > 2 and len(set(predicted)) > 1:
        row |= {"Pearson": stats.pearsonr(measured, predicted)[0], "Spearman": stats.spearmanr(measured, predicted)[0]}
    return row


def addChanges(results: list[Result]) -> None:
    energies = {(result.method, result.case.name): result.values["dG"] for result in results}
    for result in results:
        wildType = result.case.facts["name_wt"]
        if wildType != result.case.name and (result.method, wildType) in energies:
            change = result.values["dG"] - energies[result.method, wildType]
            result.values |= {"ddG": change, "measured ddG": float(result.case.facts["ddg_exp"])}


def addFolding(report: Report, shared: list[Result]) -> None:
    from ..report.plots import plotAgreement

    rows, panels = [], defaultdict[str, dict[str, Any]](dict)
    for quantity in ("dG", "ddG"):
        for method in dict.fromkeys(result.method for result in shared):
            if own := [result for result in shared if result.method == method and quantity in result.values]:
                points = [[result.values[key] for result in own] for key in (f"measured {quantity}", quantity)]
                panels[quantity][method] = np.array(points[0]), np.array(points[1])
                oneSided = sum(0 in (result.values["folded"], result.values["unfolded"]) for result in own)
                rows.append(
                    {"quantity": quantity, "method": method}
                    | countFrames(own)
                    | {"one state unseen": oneSided}
                    | correlate(*points)
                )
    note = "At 295 K. As in the paper, a case gets a value even if one state was never seen; its interval is open."
    report.addTable(Table("folding", "Folding free energies", rows, note))
    if panels:
        report.addFigure("Predicted and measured stability", plotAgreement(panels))


def createReport(results: list[Result], cases: list[Case], methods: list[str], filtering: bool) -> Report:
    def of(benchmark: str, among: list[Result]) -> list[Result]:
        return [result for result in among if result.case.benchmark == benchmark and result.valid]

    report = Report("BioEmu benchmarks", filter="bioemu" if filtering else "none")
    shared, missing = keepShared(results, cases, methods)
    addChanges(of("folding-free-energies", results))
    addCoverages(report, shared)
    rows = [
        {"method": method} | countFrames(own) | average([result.values for result in own])
        for method in methods
        if (own := [result for result in of("md-emulation", shared) if result.method == method])
    ]
    report.addTable(
        Table(
            "md-emulation",
            "MD emulation",
            rows,
            "Free-energy errors over the MD's low bins that were sampled, at 300 K. A case with fewer than "
            f"{native.Landscape.MinEffectiveFrames} effective frames has no free energy, and its method no average.",
        )
    )
    addFolding(report, of("folding-free-energies", shared))
    report.addTable(
        Table(
            "missing",
            "Missing cases",
            missing,
            "A case that one method lacks is left out of every average of its benchmark.",
        )
    )
    if not shared:
        report.addRemark(
            "The methods share no case, so there are no averages; the tables of cases have each method's own."
        )
    if few := [result for result in shared if result.valid < 0.7 * result.case.numSamples]:
        report.addRemark(
            f"{len(few)} of the {len(shared)} results rest on far fewer frames than the benchmark's authors recommend."
        )
    byCase = [
        {"benchmark": each.group, "metric": each.metric} | result.key | each.values
        for result in results
        for each in result.coverages
    ]
    report.addTable(Table("coverage-cases", "Coverage by case", byCase), show=False)
    for benchmark in ("md-emulation", "folding-free-energies"):
        report.addTable(
            Table(f"{benchmark}-cases", benchmark, [result.key | result.values for result in of(benchmark, results)]),
            show=False,
        )
    return report
