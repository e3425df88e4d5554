"""Compare ensembles with MD: free-energy surfaces, flexibility, size, contacts and secondary structure."""

import argparse
import math

import numpy as np
from openmm import OpenMMException, app, unit

import openmmbioemu.native as native

from ..analyzer import countDiscarded
from ..comparison import Differences, EnsembleComparison, Summary
from ..ensemble import Ensemble
from ..report.page import Report
from ..report.tables import Row, Table
from .inputs import addEnsembleArguments, addOutputArgument, loadEnsembles, quantity, splitName


def addArguments(parser: argparse.ArgumentParser) -> None:
    addEnsembleArguments(parser)
    parser.add_argument(
        "--md", "--reference", action="extend", nargs="+", required=True, metavar="[NAME=]PATH", help="its runs"
    )
    parser.add_argument("--method", default="pca", help="pca (the default) or tica")
    parser.add_argument("--lag", type=quantity, help="for TICA, such as 10ns")
    parser.add_argument("--lag-frames", type=int, help="the same, in frames")
    parser.add_argument("--discard", type=quantity, help="the time to leave out at the start of each MD run")
    parser.add_argument("--discard-frames", type=int, help="the same, in frames")
    parser.add_argument("--temperature", type=quantity, default=300, help="in kelvin (default: 300)")
    addOutputArgument(parser, "comparison")


def dropStarts(ensemble: Ensemble, options: argparse.Namespace) -> Ensemble:
    counts = countDiscarded(ensemble, options.discard, options.discard_frames)
    starts = ensemble.getRunStarts()
    spans = zip(starts, counts, [*starts[1:], len(ensemble)], strict=False)
    kept = np.concatenate([np.arange(0), *(np.arange(start + count, end) for start, count, end in spans)])
    if counts and len(kept) == 0:
        raise OpenMMException("No frames are left after those that are discarded.")
    return ensemble[kept] if counts else ensemble


def toRow(differences: Differences) -> Row:
    return {
        "free-energy MAE (kcal/mol)": differences.freeEnergyMae.value_in_unit(unit.kilocalorie_per_mole),
        "free-energy RMSE (kcal/mol)": differences.freeEnergyRmse.value_in_unit(unit.kilocalorie_per_mole),
        "state coverage": differences.stateCoverage,
        "RMSF (nm)": differences.rmsf.value_in_unit(unit.nanometer),
        "radius (nm)": differences.radius.value_in_unit(unit.nanometer),
        "contacts": differences.contacts,
        "secondary structure": differences.secondaryStructure,
    }


def formatResidueNumber(residue: app.Residue) -> str:
    return residue.id + residue.insertionCode.strip()


def describeSignificance(name: str, summary: Summary, referenceName: str) -> str:
    if math.isnan(summary.pValue):
        return f"{name} cannot be tested against {referenceName}: one of them has too few effective frames."
    if not summary.isSignificant:
        return f"{name} does not differ significantly from {referenceName} (p = {summary.pValue:.2g})."
    residues = ", ".join(map(formatResidueNumber, summary.significantResidues)) or "none"
    return f"{name} differs from {referenceName} (p = {summary.pValue:.2g}). Significant residues: {residues}."


def addSignificance(report: Report, comparison: EnsembleComparison, referenceName: str) -> None:
    rows = [
        {"ensemble": name, "significant": None if math.isnan(summary.pValue) else summary.isSignificant}
        | {"p-value": summary.pValue}
        | toRow(summary.noiseFloor)
        for name, summary in comparison.summaries.items()
    ]
    note = (
        f"The 95th percentile of each difference if the ensemble and {referenceName} sampled one distribution, at "
        "their effective sizes; for state coverage, the 5th. Significance is one 5% test over all measures."
    )
    report.addTable(Table("noise-floor", "Noise floor and significance", rows, note))
    for name, summary in comparison.summaries.items():
        report.addRemark(describeSignificance(name, summary, referenceName))


def run(options: argparse.Namespace) -> None:
    from ..report import plots

    options.output_dir.checkOwnership(["summary.csv", "profiles.csv"])
    mdName, *otherNames = dict.fromkeys(filter(None, (splitName(word)[0] for word in options.md))) or ["MD"]
    if otherNames:
        raise OpenMMException(f"--md takes the runs of one reference, but names {mdName} and {otherNames[0]}.")
    words = [f"{mdName}={splitName(word)[1]}" for word in options.md]
    md = dropStarts(loadEnsembles(words, options, options.ensembles)[mdName], options)
    loaded = loadEnsembles(options.ensembles, options, words)
    if mdName in loaded:
        raise OpenMMException(f"The reference and an ensemble are both called {mdName}.")
    ensembles = {name: dropStarts(each, options) if each.getRunStarts() else each for name, each in loaded.items()}
    comparison = EnsembleComparison(md, ensembles, options.method, options.lag, options.lag_frames, options.temperature)
    summaries, numbers = {mdName: comparison.reference} | comparison.summaries, [int(r.id) for r in comparison.residues]

    surfaces = {
        name: summary.freeEnergy.value_in_unit(unit.kilocalorie_per_mole)
        for name, summary in summaries.items()
        if summary.hasFreeEnergy
    }
    report = Report(
        f"Comparison with {mdName}",
        method=options.method,
        eigenvalues=comparison.eigenvalues,
        extent=comparison.extent,
        temperature=comparison.temperature.value_in_unit(unit.kelvin),
        freeEnergyInKcalPerMol=surfaces,
    )
    frameCounts = {
        name: {"frames": len(each.weights), "effective frames": round(each.effectiveFrames)}
        for name, each in summaries.items()
    }
    rows = [
        {"ensemble": name, "against": mdName}
        | frameCounts[name]
        | toRow(each.differences)
        | {"off the map": each.offMap}
        for name, each in comparison.summaries.items()
    ]
    rows += [
        {"ensemble": name, "against": "its other half"} | frameCounts[name] | toRow(each.betweenHalves)
        for name, each in summaries.items()
    ]
    note = (
        "An ensemble against its other half shows its convergence. The next table has the noise floor. Free "
        "energies are compared over the reference's bins within 4 kcal/mol of its minimum that were sampled. State "
        "coverage is the share of those, and off the map the share of the frames that lie where the reference never "
        "went. RMSF is a root mean square difference, radius a Wasserstein distance, contacts a mean difference in "
        "frequency, and secondary structure the share of time in another state."
    )
    report.addTable(Table("summary", "Differences", rows, note))
    addSignificance(report, comparison, mdName)
    for name, summary in summaries.items():
        if not summary.hasFreeEnergy:
            report.addRemark(
                f"{name} has {math.floor(summary.effectiveFrames)} effective frames and a free energy needs "
                f"{native.Landscape.MinEffectiveFrames}, so its frames are plotted as points."
            )
    report.addRemark(f"The {len(numbers)} residues that every ensemble has are compared, by the numbers of {mdName}.")
    meaning = "shares of the variance" if options.method == "pca" else "autocorrelations"
    first, second = comparison.eigenvalues
    note = f"Fitted on the CA distances of {mdName}, with {meaning} of {first:.2f} and {second:.2f}."
    report.addFigure("Free-energy surfaces", plots.plotLandscapes(summaries, comparison), note)
    report.addFigure("Profiles", plots.plotProfiles(summaries, numbers))
    report.addFigure(
        "Contacts", plots.plotContacts(summaries, numbers), f"CA atoms within 0.8 nm, and each ensemble less {mdName}."
    )
    profiles = [
        {
            "ensemble": name,
            "residue": formatResidueNumber(residue),
            "RMSF (nm)": rmsf,
            "helix": helix,
            "strand": strand,
            "significant": None if math.isnan(each.pValue) else residue in each.significantResidues,
        }
        for name, each in summaries.items()
        for residue, rmsf, helix, strand in zip(
            comparison.residues, each.rmsf.value_in_unit(unit.nanometer), each.helix, each.strand, strict=True
        )
    ]
    for row in profiles:
        row["residue"] = int(row["residue"]) if row["residue"].lstrip("-").isdigit() else row["residue"]
    report.addTable(Table("profiles", "Profiles", profiles), show=False)
    report.write(options.output_dir)
