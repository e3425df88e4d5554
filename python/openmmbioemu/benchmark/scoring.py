"""Scoring one case's samples by the paper's conventions."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from openmm import OpenMMException, unit

import openmmbioemu.native as native

from ..analyzer import EnsembleAnalyzer
from ..coverage import toThreshold
from ..ensemble import Ensemble
from ..report.tables import Row
from ..structures import getBox, iterateModels
from ..values import Array
from .cases import Case

METRICS = ("rmsd", "tm-score", "lddt", "contact-distance", "dssp")
ON_A_REGION = {"rmsd": "mean-distance", "tm-score": "paper-tm-score"}
POCKET_THRESHOLD, UNFOLDED_THRESHOLD = 0.15, 0.3
KCAL = (1 * unit.kilocalorie_per_mole).value_in_unit(unit.kilojoule_per_mole)


@dataclass
class CoverageScore:
    # Such as "cryptic-pockets, holo"
    group: str
    metric: str
    threshold: float
    values: Row
    curve: tuple[Array, Array]


def measure(case: Case, ensembles: list[Ensemble], reference: Path, metric: str) -> Array:
    """Each frame's value. A region goes by each reference's own numbers, so each has an analyzer of its own."""
    measured, fitted = case.getRegions() or (None, None)
    analyzer = EnsembleAnalyzer(reference, region=measured, fitRegion=fitted)
    # The package leaves mutated residues out of the contacts for folding.
    analyzer._native.setUsesMutatedResidues(metric != "soft-contacts")
    cell = next(iterateModels(reference))[1]
    if cell.is_crystal():
        analyzer._native.setCrystalCell(getBox(cell))
    name = ON_A_REGION.get(metric, metric) if measured else metric
    return np.concatenate([analyzer._native.compute(ensemble._native, name)[:, 0] for ensemble in ensembles])


def pool(ensembles: list[Ensemble]) -> Ensemble:
    """Only the weights, runs and ancestors, of frames that may be of different constructs."""
    weights = np.concatenate([len(ensemble) * ensemble.getWeights() for ensemble in ensembles])
    pooled = Ensemble(type(ensembles[0].topology)(), np.zeros((len(weights), 0, 3)), weights)
    if any(ensemble.getRunStarts() for ensemble in ensembles):
        offsets = np.cumsum([0, *map(len, ensembles[:-1])])
        # Each independent sample is a run of one frame.
        starts = [ensemble.getRunStarts() or range(len(ensemble)) for ensemble in ensembles]
        pooled.setRuns(np.concatenate(list(map(np.add, offsets, starts))).tolist())
    if any(ensemble._native.getSteering().ancestors for ensemble in ensembles):
        steering, count = native.Steering(), len(ensembles)
        steering.ancestors = np.concatenate(
            [count * one.getAncestors() + i for i, one in enumerate(ensembles)]
        ).tolist()
        steering.energies = [0.0] * len(weights)
        pooled._native.setSteering(steering)
    return pooled


def scoreCoverage(case: Case, ensembles: list[Ensemble], metrics: list[str]) -> list[CoverageScore]:
    scores, frames = [], pool(ensembles)
    for metric in ["native-contacts"] if case.benchmark == "local-unfolding" else metrics:
        values = np.stack([measure(case, ensembles, path, metric) for path in case.references], axis=1)
        threshold, higher = toThreshold(None, metric), native.EnsembleAnalyzer.isHigherBetter(metric)
        groups = [("", values, threshold, higher)]
        if case.benchmark == "local-unfolding":
            groups = [(", folded", values, threshold, True), (", unfolded", values, UNFOLDED_THRESHOLD, False)]
        elif case.benchmark == "cryptic-pockets":
            isHolo = np.array([path.stem.upper() == case.facts["holo_pdbidchain"].upper() for path in case.references])
            threshold = POCKET_THRESHOLD if metric == "rmsd" else threshold
            groups = [
                (", apo", values[:, ~isHolo], threshold, higher),
                (", holo", values[:, isHolo], threshold, higher),
            ]
        for suffix, columns, threshold, higher in groups:
            coverage = native.Coverage(columns, higher, frames._native, [1.0] * columns.shape[1])
            # For the package a frame exactly at the threshold is no hit.
            strict = float(np.nextafter(np.float32(threshold), np.float32(np.inf if higher else -np.inf)))
            row = {"coverage": coverage.at(threshold), "upstream's estimator": coverage.getChanceOfHit(strict)}
            row |= {"best": coverage.getRecall(), "best of 1000": coverage.getExpectedBest()}
            points = np.linspace(0, 10 if metric == "contact-distance" else 1, 101)
            curve = points, np.array([coverage.at(point) for point in points])
            scores.append(CoverageScore(case.benchmark + suffix, metric, threshold, row, curve))
    return scores


def project(case: Case, ensemble: Ensemble) -> Array:
    """The package's two coordinates, from the contacts of all but two residues at each end."""
    centres = np.array([atom.index for atom in ensemble.topology.atoms() if atom.name == "CA"])[2:-2]
    matrix, mean = (np.load(case.folder / f"projections_{part}.npz")[case.name] for part in ("sqrt_inv_cov", "mean"))
    first, second = np.triu_indices(len(centres))
    if len(first) != len(matrix):
        raise OpenMMException(f"The samples of {case.name} must have its {len(case.sequences[0])} residues.")
    # Neighbours count as touching, which is a pair of an atom with itself.
    second = np.where(second - first <= 2, first, second)
    atoms = centres[first].tolist(), centres[second].tolist()
    return native.Landscape.projectContacts(ensemble._native, *atoms, 0.8, matrix) - mean @ matrix


def scoreLandscape(case: Case, ensembles: list[Ensemble]) -> Row:
    landscape = native.Landscape(np.load(case.folder / "reference_projections.npz")[case.name], [])
    projection = np.concatenate([project(case, ensemble) for ensemble in ensembles])
    frames = pool(ensembles)
    error = landscape.compare(landscape.computeFreeEnergy(projection, frames.getWeights().tolist()))
    row = {"MAE (kcal/mol)": error.mae / KCAL, "RMSE (kcal/mol)": error.rmse / KCAL, "state coverage": error.coverage}
    if native.Landscape.countEffectiveFrames(projection, frames._native) < native.Landscape.MinEffectiveFrames:
        return dict.fromkeys(row, np.nan)
    return row


def scoreFolding(case: Case, ensembles: list[Ensemble]) -> Row:
    result = native.Stability.compute(
        measure(case, ensembles, case.references[0], "soft-contacts"), pool(ensembles)._native
    )
    energies = {"dG": result.paperValue, "dG lower": result.folding.lower, "dG upper": result.folding.upper}
    row: Row = {name: value / KCAL for name, value in energies.items()}
    return row | {
        "measured dG": float(case.facts["dg_exp"]),
        "folded": result.numFolded,
        "unfolded": result.numUnfolded,
    }
