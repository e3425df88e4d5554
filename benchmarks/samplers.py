"""Measure each sampler's error against its number of network calls, for any model and protein.

The truth is a converged run, dpm with 250 steps. Every run has the same seed, and so the same starting noise. Errors
are taken over the valid samples. The states are four clusters of the truth, and their error is the share of the
population that is in another state.
"""

import argparse
import time
from typing import Any

import numpy as np
from common import describeMachine, printHeader, printRow
from matplotlib.figure import Figure

from openmmbioemu import Ensemble, EnsembleAnalyzer, EnsembleComparison, Generator

MEASURES = "Valid fraction", "Radius of gyration, nm", "Contacts", "Secondary structure", "States"
NUM_STATES = 4


def sample(generator: Generator, sampler: str, calls: int, count: int) -> tuple[Ensemble, float, float]:
    """The valid samples, their share of the attempts, and their number a second."""
    generator.setSampler(sampler)
    generator.setNumSteps(1 + (calls // 2 if sampler == "dpm" else calls))
    start = time.perf_counter()
    attempts = generator.sample(count, seed=1)
    seconds = time.perf_counter() - start
    valid = attempts[attempts.findValidFrames()]
    return valid, len(valid) / count, len(valid) / seconds


def plot(curves: dict[str, dict[int, Any]], path: str, title: str) -> None:
    figure = Figure(figsize=(12, 2.8), layout="constrained")
    for index, (axes, measure) in enumerate(zip(figure.subplots(1, len(MEASURES)), MEASURES, strict=True)):
        for sampler, curve in curves.items():
            axes.loglog(list(curve), [max(1e-4, errors[index]) for errors in curve.values()], "o-", label=sampler)
        axes.set(title=measure, xlabel="Network calls", ylabel="" if index else "Error")
        axes.set_xticks([16, 32, 64, 98], ["16", "32", "64", "98"])
        axes.set_xticks([], minor=True)
    figure.axes[0].legend()
    figure.suptitle(title)
    figure.savefig(path, dpi=90)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("protein", help="a sequence, or a FASTA, A3M or PDB file")
    parser.add_argument("--model", default="bioemu-v1.1")
    parser.add_argument("--msa")
    parser.add_argument("--embedding")
    parser.add_argument("--dropout", type=float, help="default: the model's")
    parser.add_argument("--attempts", type=int, default=2000)
    parser.add_argument("--dpm", type=int, nargs="+", default=[32, 48, 64, 98], help="numbers of calls")
    parser.add_argument("--multistep", type=int, nargs="+", default=[16, 20, 24, 32, 48, 64])
    parser.add_argument("--plot", help="an image file for the curves")
    options = parser.parse_args()
    generator = Generator(options.protein, options.model, options.msa, options.embedding)
    generator.setFilter("none")
    if options.dropout is not None:
        generator.setDropout(options.dropout)

    truth, validShare, _ = sample(generator, "dpm", 498, options.attempts)
    centers = EnsembleAnalyzer(truth[truth.findClusters(NUM_STATES).centers])

    def getPopulations(ensemble: Ensemble) -> Any:
        nearest = centers.compute(ensemble, "rmsd")._value.argmin(axis=1)
        return np.bincount(nearest, minlength=NUM_STATES) / len(ensemble)

    print(f"{describeMachine()}. The truth is {validShare:.1%} valid, with states of {getPopulations(truth).round(2)}.")
    printHeader("Sampler", "Calls", *MEASURES, "Valid samples a second")
    curves: dict[str, dict[int, Any]] = {"dpm": {}, "multistep": {}}
    for sampler, curve in curves.items():
        for calls in getattr(options, sampler):
            valid, share, rate = sample(generator, sampler, calls, options.attempts)
            if len(valid) < 2 * NUM_STATES:
                printRow([sampler, calls, f"{validShare - share:.4f}", *[""] * len(MEASURES)])
                continue
            found = EnsembleComparison(truth, valid)["ensemble"].differences
            moved = np.abs(getPopulations(valid) - getPopulations(truth)).sum() / 2
            curve[calls] = abs(share - validShare), found.radius._value, found.contacts, found.secondaryStructure, moved
            printRow([sampler, calls, *(f"{error:.4f}" for error in curve[calls]), f"{rate:.3g}"])
    if options.plot:
        plot(curves, options.plot, f"{generator.getSequence()[:40]}, model {options.model}")


if __name__ == "__main__":
    main()
