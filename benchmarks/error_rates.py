"""Simulate how often intervals contain the true value, and the false-positive rate and power of comparisons.

The designs are in tests/oracle/simulations.py. Comparisons draw their frames from samples of chignolin's demo model.
"""

import argparse
import time
from collections.abc import Callable
from functools import partial

import numpy as np
from common import describeMachine, printHeader, printRow  # It also puts tests/oracle on the path.
from openmm import unit
from simulations import (
    DESIGNS,
    Population,
    computeCoverageInterval,
    computeStability,
    createVibrations,
    getFoldingEnergy,
)

from openmmbioemu import Ensemble, EnsembleComparison, Generator

UNFOLDED_PROBABILITIES = (0.5, 0.2, 0.05, 0.005)
# The hit probabilities of 20 references. Those at the rule's limit of 0.001 are the hardest cases.
HIT_PROBABILITIES = (np.geomspace(1e-4, 0.3, 20), np.full(20, 0.00099), np.full(20, 0.00101))
# The designs of the reference and of the ensemble
COMPARISONS = [
    ("independent", "independent"),
    ("independent", "independent, small"),
    ("independent, small", "independent, small"),
    ("MD", "independent"),
    ("MD, short", "independent"),
    ("MD, jumps", "MD, 100 segments"),
    ("MD, 40 short runs", "independent"),
    ("independent", "importance weights"),
    ("random weights", "independent"),
    ("independent", "steered"),
    ("independent", "steered, small"),
    ("independent, large", "independent"),
]
SHIFTS = (0.5, 1.5)
Random = np.random.Generator


def measureIntervals(trialCount: int, random: Random) -> None:
    energyColumns = [f"dG, {probability:.1%} unfolded" for probability in UNFOLDED_PROBABILITIES]
    coverageColumns = ["Coverage, mixed", "Coverage, all at 0.099%", "Coverage, all at 0.101%"]
    printHeader("Design", *energyColumns, "ddG", *coverageColumns, "Width of coverage, mixed")
    for name, drawDesign in DESIGNS.items():
        outcomes, widths = [], []
        for _ in range(trialCount):
            draw = drawDesign(random)
            energies = [computeStability(draw, probability).folding for probability in UNFOLDED_PROBABILITIES]
            expected = [getFoldingEnergy(probability) for probability in UNFOLDED_PROBABILITIES]
            energies.append(computeStability(drawDesign(random), UNFOLDED_PROBABILITIES[0]).folding.minus(energies[1]))
            expected.append(expected[0] - expected[1])
            intervals = [(energy.lower, energy.upper) for energy in energies]
            intervals += [computeCoverageInterval(draw, probabilities) for probabilities in HIT_PROBABILITIES]
            expected += [np.mean(probabilities >= 0.001) for probabilities in HIT_PROBABILITIES]
            lower, upper = np.transpose(intervals)
            outcomes.append((lower - 1e-9 <= expected) & (expected <= upper + 1e-9))
            widths.append((upper - lower)[len(energies)])
        printRow([name, *(f"{rate:.1%}" for rate in np.mean(outcomes, axis=0)), f"{np.mean(widths):.2f}"])


def measureComparison(name: str, compare: Callable[[float], EnsembleComparison], trialCount: int) -> None:
    """`compare` takes the shift of the ensemble's latent variable."""
    results = [compare(0)["ensemble"] for _ in range(trialCount)]
    differences, floors = (
        np.array([[strip(value) for value in vars(getattr(result, key)).values()] for result in results])
        for key in ("differences", "noiseFloor")
    )
    # A lower state coverage is the larger difference.
    isBeyondFloor = (differences - floors) * [1, 1, -1, 1, 1, 1, 1] > 0
    rates = [
        np.mean([result.isSignificant for result in results]),
        np.mean([bool(result.significantResidues) for result in results]),
        isBeyondFloor.sum() / np.isfinite(floors).sum(),
        np.mean([np.isnan(result.pValue) for result in results]),
    ]
    powers = [np.mean([compare(shift)["ensemble"].isSignificant for _ in range(trialCount // 5)]) for shift in SHIFTS]
    printRow([name, *(f"{rate:.1%}" for rate in rates), *(f"{power:.0%}" for power in powers)])


def strip(value: unit.Quantity | float) -> float:
    return value.value_in_unit_system(unit.md_unit_system) if unit.is_quantity(value) else value


def measureComparisons(trialCount: int, rowIndices: list[int]) -> None:
    generator = Generator("GYDPETGTWG", "demo")
    generator.setSampler("multistep")
    population = Population(generator.sample(3000, seed=1))
    structure = Generator("NLYIQWLKDGGPSSGRPPPS", "demo").sample(1, seed=5)

    def compareDesigns(referenceDesign: str, ensembleDesign: str, random: Random, shift: float) -> EnsembleComparison:
        reference = population.createEnsemble(DESIGNS[referenceDesign](random))
        return EnsembleComparison(reference, population.createEnsemble(DESIGNS[ensembleDesign](random), shift))

    def compareVibrations(random: Random, shift: float) -> EnsembleComparison:
        def createEnsemble(design: str, offset: float) -> Ensemble:
            draw = DESIGNS[design](random)
            draw.latent += offset
            return createVibrations(structure, draw, random, 0.03)

        return EnsembleComparison(createEnsemble("MD", 0), createEnsemble("independent", shift), "tica", lagFrames=5)

    powerColumns = [f"Power at {shift} SD" for shift in SHIFTS]
    printHeader("Reference; ensemble", "False positives", "Any residue", "Beyond the floor", "No test", *powerColumns)
    rows = [("; ".join(designs), partial(compareDesigns, *designs)) for designs in COMPARISONS]
    rows.append(("MD of a slow loop in fast noise, with TICA; independent", compareVibrations))
    for index in rowIndices or range(len(rows)):
        name, compare = rows[index]
        measureComparison(name, partial(compare, np.random.default_rng(index)), trialCount)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--interval-trials", type=int, default=500, help="for each design (default: 500)")
    parser.add_argument("--comparison-trials", type=int, default=100, help="a fifth as many measure each power")
    parser.add_argument("--rows", type=int, nargs="+", help="only these comparisons, from 0, and no intervals")
    options = parser.parse_args()
    print(describeMachine())
    if not options.rows:
        measureIntervals(options.interval_trials, np.random.default_rng(1))
    measureComparisons(options.comparison_trials, options.rows)
    print(f"\n{time.process_time():.0f} CPU seconds")


if __name__ == "__main__":
    main()
