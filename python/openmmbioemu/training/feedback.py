"""When a training run samples its stabilities, and how it reports the results."""

import math
from collections import Counter
from collections.abc import Iterable
from typing import Any

from openmm import unit

from ..analyzer import FreeEnergy
from ..progress import logger
from .config import Config, Dataset

# Stabilities are sampled at the end of each of these intervals of a run. The native controller's gain assumes 20.
INTERVAL_COUNT = 20
# Before this interval the error is mostly that of the starting model, and integrating it would overshoot.
FIRST_SAMPLED_INTERVAL = 8
# A stability gets one attempt for each rollout sample, so the relative cost is the same for any number of stabilities.
# Draws count in whole blocks, since a smaller batch would not justify creating a Generator.
DRAWS_PER_BLOCK = 4
MAX_FEEDBACK_ATTEMPTS, MAX_FINAL_ATTEMPTS = 256, 1000
TOLERANCE = 0.1  # In kcal/mol


class SamplingSchedule:
    """Decides which stabilities to sample after each step. It depends only on the settings and on the draws."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self._drawCounts: Counter[int] = Counter()
        self._previousDrawCounts: Counter[int] = Counter()

    def recordStep(self, step: int, datasetIndices: Iterable[int]) -> dict[int, int]:
        """Count the stability draws of all processes, and return the attempts that are now due, by dataset index.

        Call it for every step in order, from 1.
        """
        config = self._config
        self._drawCounts.update(datasetIndices)
        if step == config.steps:
            return {
                index: min(MAX_FINAL_ATTEMPTS, math.ceil(drawCount / DRAWS_PER_BLOCK) * config.rollout.samples)
                for index, drawCount in sorted(self._drawCounts.items())
            }
        interval = step * INTERVAL_COUNT // config.steps
        if interval == (step - 1) * INTERVAL_COUNT // config.steps:
            return {}
        previousDrawCounts, self._previousDrawCounts = self._previousDrawCounts, self._drawCounts.copy()
        if interval < FIRST_SAMPLED_INTERVAL or not config.stability_feedback or config.rollout.as_published:
            return {}
        attemptCounts = {}
        for index, drawCount in sorted(self._drawCounts.items()):
            if blockCount := drawCount // DRAWS_PER_BLOCK - previousDrawCounts[index] // DRAWS_PER_BLOCK:
                attemptCounts[index] = min(MAX_FEEDBACK_ATTEMPTS, blockCount * DRAWS_PER_BLOCK * config.rollout.samples)
        return attemptCounts


def describeMeasurement(dataset: Dataset, sampled: Any) -> dict[str, float]:
    """The columns of stabilities.csv that describe a native Stability. Energies are in kcal/mol."""
    folding = FreeEnergy._wrap(sampled.folding)
    energies = {
        "target": dataset.getFoldingFreeEnergy(),
        "sampled": folding.value,
        "lower": folding.lower,
        "upper": folding.upper,
    }
    return {"valid": sampled.numFolded + sampled.numUnfolded} | {
        name: math.nan if energy is None else energy.value_in_unit(unit.kilocalorie_per_mole)
        for name, energy in energies.items()
    }


def logFinalMeasurements(rows: list[dict[str, float]]) -> None:
    """Log each row of stabilities.csv, and warn once of those that have no valid sample or miss the target."""
    missedCount = 0
    for row in rows:
        if row["valid"] == 0:
            logger.info("Dataset %(dataset)d: none of %(attempts)d attempts is valid.", row)
        else:
            logger.info(
                "Dataset %(dataset)d: the sampled folding free energy is %(sampled).2f kcal/mol (95%% interval "
                "%(lower).2f to %(upper).2f, %(valid)d valid of %(attempts)d attempts). The target is %(target).2f.",
                row,
            )
        isInRange = row["lower"] - TOLERANCE <= row["target"] <= row["upper"] + TOLERANCE
        missedCount += row["valid"] == 0 or not isInRange
    if missedCount:
        logger.warning(
            "%d of %d stabilities miss their target by more than %g kcal/mol, or have no valid sample. See "
            "stabilities.csv, and raise steps or learning_rate.",
            missedCount,
            len(rows),
            TOLERANCE,
        )
