"""Measure how well ensembles, generated or simulated, reach known states."""

import argparse
from typing import Any

import numpy as np
from openmm import OpenMMException, unit

from ..analyzer import EnsembleAnalyzer
from ..coverage import LENGTHS, Coverage, toThreshold
from ..ensemble import Ensemble
from ..files import getFormat
from ..loading import expand
from ..report.page import Report, abbreviate
from ..report.tables import Row, Table
from ..trajectories import TRAJECTORY_FORMATS
from .inputs import addEnsembleArguments, addOutputArgument, groupByName, loadEnsembles, quantity

# The table "runs" has a row for each metric, run and reference, so it is omitted above this size.
MAX_RUN_ROW_COUNT = 5000
DISCOVERY_COLUMNS = "reference", "runs that start in it", "runs that discover it", "run", "first hit", "time (ps)"


def addArguments(parser: argparse.ArgumentParser) -> None:
    addEnsembleArguments(parser)
    parser.add_argument(
        "--references", "--reference", "-r", action="extend", nargs="+", required=True, metavar="[NAME=]PATH"
    )
    parser.add_argument(
        "--metric",
        action="append",
        metavar="METRIC[=THRESHOLD]",
        help="rmsd (the default), tm-score, lddt, contact-distance, dssp or native-contacts; or as in rmsd=2A",
    )
    parser.add_argument("--threshold", type=quantity, help="for a single metric (default: the BioEmu paper's)")
    parser.add_argument("--region", help="the residues to measure, by the first reference's numbers, such as 5-40,52")
    parser.add_argument("--fit-region", help="the residues to superpose, or all (default: those measured)")
    parser.add_argument("--atoms", default="backbone", help="backbone (the default), ca or heavy")
    parser.add_argument(
        "--discard", type=quantity, help="the time to leave out at the start of each MD run, such as 10ns"
    )
    parser.add_argument("--discard-frames", type=int, help="the same, in frames")
    parser.add_argument(
        "--block-size", type=int, help="frames in an independent block of MD (default: from the correlation time)"
    )
    parser.add_argument("--best", type=int, default=1, metavar="K", help="the number of frames in the recall")
    parser.add_argument("--platform", help="an OpenMM platform (default: the fastest)")
    addOutputArgument(parser, "coverage")


def getThresholds(options: argparse.Namespace) -> list[tuple[str, float]]:
    words = [word for given in options.metric or ["rmsd"] for word in given.split(",")]
    if options.threshold is not None and (len(words) > 1 or "=" in words[0]):
        raise OpenMMException("--threshold is for a single metric; give each its own, as in --metric rmsd=2A.")
    thresholds = []
    for metric, _, text in (word.partition("=") for word in words):
        try:
            given = quantity(text) if text else options.threshold
        except ValueError:
            raise OpenMMException(f'"{text}" is not a number with a unit such as nm or A.') from None
        if metric in LENGTHS and isinstance(given, float) and given >= 1:
            raise OpenMMException(
                f"A threshold of {given:g} may be meant in angstroms, so write {given:g}A or {given:g}nm."
            )
        thresholds.append((metric, toThreshold(given, metric)))
    return thresholds


def loadReferences(options: argparse.Namespace) -> dict[str, Ensemble]:
    references: dict[str, Ensemble] = {}

    def addReference(label: str, ensemble: Ensemble) -> None:
        if label in references:
            raise OpenMMException(f"Two references have the name {label}. List a file once, or name it as NAME=PATH.")
        references[label] = ensemble

    for name, sources in groupByName(options.references).items():
        files = expand(sources)
        if any(getFormat(path) in TRAJECTORY_FORMATS for path, _ in files):
            words = [word for word in options.references if name in groupByName([word])]
            addReference(name, loadEnsembles(words, options, options.ensembles + options.references)[name])
            continue
        for path, chain in files:
            suffix = f":{chain}" if chain else ""
            label = name if name not in sources and len(files) == 1 else path.name + suffix
            addReference(f"{path}{suffix}" if label in references else label, Ensemble.load(path, chain=chain))
    return references


def strip(value: Any) -> Any:
    return value.value_in_unit_system(unit.md_unit_system) if unit.is_quantity(value) else value


def summarize(coverage: Coverage, threshold: float, options: argparse.Namespace) -> Row:
    lower, upper = coverage.getInterval(threshold, options.block_size)
    return {
        "threshold": threshold,
        "frames": coverage.numFrames,
        "coverage": coverage.at(threshold),
        "lower": lower,
        "upper": upper,
        "discovered": coverage.getDiscovered(threshold),
        "precision": coverage.getPrecision(threshold),
        "overlap": coverage.getOverlap(threshold),
        "recall": strip(coverage.getRecall(options.best)),
    }


def describeReferences(coverage: Coverage, threshold: float) -> list[Row]:
    closest = coverage.getClosestFrames()
    # Indexed before the unit conversion, which copies its argument.
    closestValues = strip(coverage.values[closest, np.arange(len(closest))])
    hits, shares = coverage.countHits(threshold), coverage.getHitFractions(threshold)
    critical = strip(coverage.getCriticalThresholds())
    return [
        {
            "reference": name,
            "hits": hits[i],
            "share": shares[i],
            "covered from": critical[i],
            "closest frame": closest[i],
            "its value": closestValues[i],
        }
        for i, name in enumerate(coverage.referenceNames)
    ]


def describeRuns(coverage: Coverage, threshold: float) -> list[Row]:
    return [
        {
            "run": number,
            "nearest at start": run.nearestAtStart,
            "value at start": strip(run.valueAtStart),
            "reference": name,
            "starts in it": "yes" if name in starts else "no",
            "first hit": hit,
            "time (ps)": strip(time),
        }
        for number, run in enumerate(coverage.getRuns(threshold), 1)
        for starts in [set(run.startsIn)]
        for name, hit, time in zip(coverage.referenceNames, run.firstHits, run.firstHitTimes, strict=True)
    ]


def summarizeRuns(coverage: Coverage, threshold: float, ensemble: Ensemble) -> tuple[list[Row], list[Row]]:
    """One row for each run, and one for each reference. Both are empty for independent samples."""
    # Coverage.getRuns() would create a Quantity for each run and reference.
    histories = coverage._native.getRunHistories(threshold)
    if not histories:
        return [], []
    names, timeSteps = coverage.referenceNames, np.array(ensemble._native.getTimeSteps())
    firstHits = np.empty((len(histories), len(names)), np.int32)
    isInitial = np.zeros(firstHits.shape, bool)
    runRows = []
    for index, history in enumerate(histories):
        firstHits[index] = history.firstHits
        isInitial[index, list(history.startsIn)] = True
        runRows.append(
            {
                "run": index + 1,
                "nearest at start": names[history.nearestAtStart],
                "value at start": history.valueAtStart,
                "references it starts in": isInitial[index].sum(),
                "references hit": (firstHits[index] >= 0).sum(),
                "references discovered": ((firstHits[index] >= 0) & ~isInitial[index]).sum(),
            }
        )
    referenceRows = []
    for name, frames, startsIn in zip(names, firstHits.T, isInitial.T, strict=True):
        runIndices = np.flatnonzero((frames >= 0) & ~startsIn)
        row = {"reference": name, "runs that start in it": startsIn.sum(), "runs that discover it": len(runIndices)}
        if len(runIndices):
            hitFrames = frames[runIndices]
            times = hitFrames * timeSteps[runIndices]
            earliest = (hitFrames if np.isnan(times).any() else times).argmin()
            row |= {"run": runIndices[earliest] + 1, "first hit": hitFrames[earliest], "time (ps)": times[earliest]}
        referenceRows.append(dict.fromkeys(DISCOVERY_COLUMNS) | row)
    return runRows, referenceRows


def run(options: argparse.Namespace) -> None:
    from ..report.plots import plotCoverage

    options.output_dir.checkOwnership(["summary.csv", "references.csv", "matches.csv", "curves.csv"])
    thresholds, ensembles = getThresholds(options), loadEnsembles(options.ensembles, options, options.references)
    regions = {"region": options.region, "fitRegion": options.fit_region, "atoms": options.atoms}
    references = loadReferences(options)
    if options.stride > 1 and not any(each.getRunStarts() for each in (*ensembles.values(), *references.values())):
        raise OpenMMException("--stride applies to MD, but all inputs are independent samples. See --ordered.")
    analyzer = EnsembleAnalyzer(references, options.platform, **regions)
    matches = [
        {"ensemble": name, "match": str(match)}
        for name, frames in ensembles.items()
        for match in analyzer.match(frames)
    ]
    discard = options.discard, options.discard_frames
    runCount = sum(len(ensemble.getRunStarts()) for ensemble in ensembles.values())
    hasRuns, runRowCount = runCount > 0, len(thresholds) * runCount * len(analyzer.referenceNames)
    summary, byReference, runs, byRun, discoveries, curves, remarks, panels = [], [], [], [], [], [], [], {}
    for metric, threshold in thresholds:
        label, lines = metric + (" (nm)" if metric in LENGTHS else ""), {}
        for name, ensemble in ensembles.items():
            coverage = analyzer.computeCoverage(
                ensemble, metric, *(discard if ensemble.getRunStarts() or not hasRuns else ())
            )
            key = {"ensemble": name, "metric": label}
            summary.append(key | summarize(coverage, threshold, options))
            byReference += [key | row for row in describeReferences(coverage, threshold)]
            if runRowCount <= MAX_RUN_ROW_COUNT:
                runs += [key | row for row in describeRuns(coverage, threshold)]
            runRows, referenceRows = summarizeRuns(coverage, threshold, ensemble)
            byRun += [key | row for row in runRows]
            discoveries += [key | row for row in referenceRows]
            points, fractions = coverage.getCurve()
            lines[name] = strip(points), fractions
            curves += [key | {"threshold": x, "coverage": y} for x, y in zip(*lines[name], strict=True)]
            if starts := [row["reference"] for row in referenceRows if row["runs that start in it"]]:
                remarks.append(f"By {metric}, {name} starts within {abbreviate(starts)}, which is no discovery.")
            if overlap := coverage.getOverlap(threshold):
                remarks.append(f"By {metric}, {100 * overlap:.3g}% of {name} hits several references at once.")
            del coverage  # Frees its matrix before the next one is allocated.
        panels[f"{metric} at {threshold:g}"] = label, threshold, lines

    if (
        hasRuns
        and (any(discard) or options.stride > 1)
        and (others := [n for n in ensembles if not ensembles[n].getRunStarts()])
    ):
        remarks.append(
            f"All frames of {abbreviate(others)} count, as independent samples; --ordered would make them MD."
        )
    if runRowCount > MAX_RUN_ROW_COUNT:
        remarks.append(
            f"The table of first hits by run and reference is omitted: it has {runRowCount} rows, and the limit is "
            f"{MAX_RUN_ROW_COUNT}. Coverage.getRuns() returns its values."
        )
    report = Report("Coverage of known states", settings=regions)
    note = (
        "A reference is covered when at least 0.1% of the frames are within the threshold. Lower and upper bound a 95% "
        "interval. Discovered leaves out MD runs that start within a reference. Precision is the share of "
        "frames that hit a reference, and overlap several. Recall is the mean value of each reference's best "
        + ("frame." if options.best == 1 else f"{options.best} frames.")
    )
    report.addTable(Table("summary", "Summary", summary, note))
    for remark in remarks:
        report.addRemark(remark)
    report.addFigure("Coverage over thresholds", plotCoverage(panels), "The dotted line is the threshold.")
    report.addTable(Table("references", "References", byReference, "Frames count from 0, after any stride."))
    note = "A run discovers a reference if it hits it and did not start within it."
    report.addTable(Table("run-summary", "MD runs", byRun, note))
    note = "The run that discovers each reference earliest. A first hit counts frames from the run's start."
    report.addTable(Table("discoveries", "Discoveries", discoveries, note))
    report.addTable(Table("runs", "First hits by run and reference", runs))
    report.addTable(Table("matches", "What was matched", matches))
    report.addTable(Table("curves", "Curves", curves), show=False)
    report.write(options.output_dir)
