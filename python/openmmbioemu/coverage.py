import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from openmm import OpenMMException, unit

import openmmbioemu.native as native

from .values import Array, toInteger, toNumber

LENGTHS = {"rmsd", "mean-distance"}
# The BioEmu paper's
THRESHOLDS = {"rmsd": 0.3, "mean-distance": 0.3, "contact-distance": 1.0, "native-contacts": 0.7, "soft-contacts": 0.7}
SIMILARITY_THRESHOLD = 0.75


def withUnit(values: Any, metric: str) -> Any:
    return unit.Quantity(values, unit.nanometer) if metric in LENGTHS else values


def toThreshold(threshold: Any, metric: str) -> float:
    """In nm for a length. None is the BioEmu paper's."""
    if threshold is None:
        return THRESHOLDS.get(metric, SIMILARITY_THRESHOLD)
    value = toNumber(threshold, unit.nanometer if metric in LENGTHS else unit.dimensionless, f"A threshold of {metric}")
    if value < 0 or (value > 1 and native.EnsembleAnalyzer.isHigherBetter(metric)):
        raise OpenMMException(f"{metric} is never {value}, so that is no threshold for it.")
    return value


@dataclass
class Run:
    """What one MD run did. Frames and times count from its start."""

    # The reference nearest to its first frame, the metric there, and the references within whose threshold it starts
    nearestAtStart: str
    valueAtStart: Any
    startsIn: list[str]
    # For each reference, the first hit that is not discarded, or None; and its time, if that is known
    firstHits: list[int | None]
    firstHitTimes: list[unit.Quantity | None]


class Coverage:
    """How well an ensemble reaches the references.

    A hit is a frame whose value is at a threshold or better, and a reference is covered when hits carry at least 0.1%
    of the weight. A threshold that is left out is the BioEmu paper's: 0.3 nm for RMSD, 1 for contact distance, 0.7 for
    native contacts, and else 0.75.
    """

    def __init__(
        self,
        wrapped: Any,
        metric: str,
        names: list[str],
        matches: list[Any],
        timeSteps: Sequence[float],
        stepIndices: Sequence[Array] = (),
    ) -> None:
        self._native, self._timeSteps, self._stepIndices = wrapped, timeSteps, stepIndices
        self.metric, self.referenceNames, self.matches = metric, names, matches
        self.numFrames: int = wrapped.getNumFrames()

    @property
    def values(self) -> Any:
        """The metric, as a read-only array of shape (frames, references)."""
        return withUnit(self._native.getValues(), self.metric)

    def at(self, threshold: Any = None) -> float:
        """The covered fraction of the references."""
        return self._native.at(toThreshold(threshold, self.metric))

    def getCurve(self, thresholds: Any = None) -> tuple[Any, Array]:
        """Thresholds, by default 101 over the metric's usual range, and the coverage at each."""
        if thresholds is None:
            end = (
                1.0
                if native.EnsembleAnalyzer.isHigherBetter(self.metric)
                else max(10 / 3 * toThreshold(None, self.metric), 1.05 * max(self._native.getCriticalThresholds()))
            )
            thresholds = withUnit(np.linspace(0, end, 101), self.metric)
        return thresholds, np.array([self.at(threshold) for threshold in thresholds])

    def getCriticalThresholds(self) -> Any:
        """For each reference, the strictest threshold at which it is covered."""
        return withUnit(np.array(self._native.getCriticalThresholds()), self.metric)

    def countHits(self, threshold: Any = None) -> Array:
        return np.array(self._native.countHits(toThreshold(threshold, self.metric)))

    def getHitFractions(self, threshold: Any = None) -> Array:
        """For each reference, the hits' share of the weight."""
        return np.array(self._native.getHitFractions(toThreshold(threshold, self.metric)))

    def getInterval(self, threshold: Any = None, blockSize: int | None = None) -> tuple[float, float]:
        """A 95% interval for the coverage of the sampled distribution. It is (0, 1) if the frames show nothing.

        The correlation time of MD is measured, unless blocks of `blockSize` frames are to count as independent.
        """
        size = 0 if blockSize is None else toInteger(blockSize, "The size of a block", 1)
        return self._native.getInterval(toThreshold(threshold, self.metric), size)

    def getDiscovered(self, threshold: Any = None) -> float:
        """Like at(), but for each reference only the MD runs count that did not start within it."""
        return self._native.getDiscovered(toThreshold(threshold, self.metric))

    def getRuns(self, threshold: Any = None) -> list[Run]:
        runs: list[Run] = []
        for history, step in zip(
            self._native.getRunHistories(toThreshold(threshold, self.metric)), self._timeSteps, strict=True
        ):
            hits = [None if frame < 0 else frame for frame in history.firstHits]
            steps = self._stepIndices[len(runs)].tolist() if self._stepIndices else range(max(history.firstHits) + 1)
            times = [None if hit is None or math.isnan(step) else steps[hit] * step * unit.picosecond for hit in hits]
            start = self.referenceNames[history.nearestAtStart], withUnit(history.valueAtStart, self.metric)
            runs.append(Run(*start, [self.referenceNames[index] for index in history.startsIn], hits, times))
        return runs

    def getPrecision(self, threshold: Any = None) -> float:
        """The share of the weight in frames that hit some reference."""
        return self._native.getPrecision(toThreshold(threshold, self.metric))

    def getOverlap(self, threshold: Any = None) -> float:
        """The share of the weight in frames that hit several references, which this threshold cannot tell apart."""
        return self._native.getPrecision(toThreshold(threshold, self.metric), 2)

    def getRecall(self, k: int = 1) -> Any:
        """The mean value of each reference's best k frames, averaged over the references."""
        return withUnit(self._native.getRecall(toInteger(k, "k")), self.metric)

    def getClosestFrames(self) -> Array:
        """For each reference, the index of the best frame."""
        return np.array(self._native.getClosestFrames())

    def __repr__(self) -> str:
        threshold = withUnit(toThreshold(None, self.metric), self.metric)
        return f"<Coverage; {self.at():.0%} of {len(self.referenceNames)} references at {self.metric} {threshold}>"
