import csv
import math
import os
from typing import Any, TextIO

import numpy as np
from openmm import OpenMMException, State, app, unit

import openmmbioemu.native as native

from .analyzer import EnsembleAnalyzer
from .coverage import LENGTHS, toThreshold
from .coveragelog import LEADING_COLUMNS, TRAILING_COLUMNS, CoverageLog
from .files import PathLike, toPath
from .progress import logger
from .report.tables import escapeCsvFormula
from .selection import Selection, selectFromTopology
from .topology import toNative
from .values import Array, toInteger

# The largest change of a metric value for which a restored state counts as the one that was reported
RESTART_TOLERANCE = 1e-3
# In a batch job these resolve to a regular file: its log.
STREAM_PATHS = "/dev/stdout", "/dev/stderr"


class CoverageReporter:
    """Writes a CSV row at each report: the step, the time, the metric for each reference, and the coverage so far.

    `references` is what an EnsembleAnalyzer takes, or an EnsembleAnalyzer. "Discovered" leaves out the references that
    the simulation was already within when the reporter first saw it. `coverage` and `discovered` hold the last values.

    A simulation that is restarted from a checkpoint continues its file and its cumulative coverage. `append=True` also
    continues if the step count was reset to 0 or the positions were changed, and `append=False` always starts anew.
    Rows that are not continued are moved to a backup file, such as coverage.csv.bak1. A foreign file is refused.
    """

    def __init__(
        self,
        file: PathLike | TextIO,
        reportInterval: int,
        references: Any,
        metric: str = "rmsd",
        threshold: Any = None,
        chain: str | None = None,
        *,
        append: bool | None = None,
    ) -> None:
        self._interval = toInteger(reportInterval, "The interval", 1)
        # One frame is too little work to take threads from the simulation for.
        isAnalyzer = isinstance(references, EnsembleAnalyzer)
        self._analyzer = references if isAnalyzer else EnsembleAnalyzer(references, "CPU", {"Threads": 1})
        self._metric, self._chain, self._threshold = metric, chain, np.float32(toThreshold(threshold, metric))
        self._sign = -1 if native.EnsembleAnalyzer.isHigherBetter(metric) else 1
        self._selection: Selection | None = None
        names = self._analyzer.referenceNames
        self._hits, self._numReports = np.zeros(len(names), int), 0
        self._startsIn = np.zeros(len(names), bool)
        self.coverage = self.discovered = 0.0
        suffix = f" {metric}" + (" (nm)" if metric in LENGTHS else "")
        self._columns = [*LEADING_COLUMNS, *(escapeCsvFormula(name + suffix) for name in names), *TRAILING_COLUMNS]
        self._append = append
        self._open(file)

    def _open(self, file: PathLike | TextIO) -> None:
        path = toPath(file) if isinstance(file, str | os.PathLike) else None
        isRegularFile = path is not None and (path.is_file() or not path.exists()) and str(path) not in STREAM_PATHS
        if self._append and not isRegularFile:
            raise OpenMMException("append=True needs the path of a regular file, to read the earlier rows from.")
        self._log = CoverageLog(path) if path and isRegularFile else None
        self._ownsFile = path is not None
        self._file: Any = path.open("a", encoding="utf-8", newline="") if path else file
        if self._log is None or not self._log.columns:
            self._write(self._columns)

    def _write(self, cells: list[Any]) -> None:
        csv.writer(self._file, lineterminator="\n").writerow(cells)
        self._file.flush()

    def _measure(self, selection: Selection, state: State) -> Any:
        positions = state.getPositions(asNumpy=True).value_in_unit(unit.nanometer)[None, selection.indices]
        box = state.getPeriodicBoxVectors(asNumpy=True).value_in_unit(unit.nanometer)[None]
        frame = native.Ensemble(self._topology, native.makeWhole(self._topology, positions, box))
        return self._analyzer._native.compute(frame, self._metric)[0]

    def _begin(self, simulation: app.Simulation) -> Selection:
        if self._selection is None:
            selection = selectFromTopology(simulation.topology, "The simulation", self._chain)
            self._topology = toNative(selection.topology)
            values = self._measure(selection, simulation.context.getState(positions=True))
            self._startsIn = self._findHits(values)
            if self._log is not None:
                self._prepareLog(self._log, simulation.currentStep, values)
            self._selection = selection
        return self._selection

    def _prepareLog(self, log: CoverageLog, step: int, values: Array) -> None:
        """Keep the rows that a simulation at `step` continues. `values` are those of its current state."""
        if log.columns:
            maxStep = math.inf if self._append and step == 0 else step
            lastRow, endOffset = (None, 0) if self._append is False or maxStep == 0 else log.findLastRow(maxStep)
            if lastRow is not None:
                self._checkSettings(log)
                isSameState = np.allclose(lastRow[2:-2], values, rtol=0, atol=RESTART_TOLERANCE)
                if lastRow[0] == step and not isSameState and not self._append:
                    raise OpenMMException(
                        f"The row of step {step} in {log.path} does not match the simulation's positions. Pass "
                        "append=True to continue the file, or append=False to start a new one."
                    )
                self._restoreState(log, lastRow, endOffset)
            if backupPath := log.truncate(endOffset):
                logger.warning("The rows of %s that step %d does not continue are in %s.", log.path, step, backupPath)
            if lastRow is None:
                self._write(self._columns)
        log.writeRecord({"threshold": float(self._threshold), "startsIn": np.flatnonzero(self._startsIn).tolist()})

    def _checkSettings(self, log: CoverageLog) -> None:
        if log.columns != self._columns or log.record.get("threshold", self._threshold) != self._threshold:
            raise OpenMMException(
                f"{log.path} was written with other references, another metric or another threshold. Use another "
                "file name, or pass append=False."
            )

    def _restoreState(self, log: CoverageLog, lastRow: Array, endOffset: int) -> None:
        self._hits, self._numReports = np.zeros_like(self._hits), 0
        for row, offset in log.iterateRows():
            if offset <= endOffset:
                self._addFrame(row[2:-2])
        startIndices = log.record["startsIn"] if log.record else self._inferStartIndices(log, lastRow)
        self._startsIn = np.isin(range(len(self._hits)), startIndices)
        self._updateCoverage()
        if not np.allclose([self.coverage, self.discovered], lastRow[-2:], rtol=1e-5):
            raise OpenMMException(
                f"The rows of {log.path} do not give its Coverage and Discovered at threshold={self._threshold:g}, "
                "so it cannot be continued. Use another file name, or pass append=False."
            )

    def _inferStartIndices(self, log: CoverageLog, lastRow: Array) -> Array:
        """Without the record: the covered references nearest to the first row, as many as were not discovered."""
        firstRow, _ = next(log.iterateRows())
        distances = np.where(self._findCovered(), self._sign * firstRow[2:-2], np.inf)
        return distances.argsort()[: round((lastRow[-2] - lastRow[-1]) * len(distances))]

    def _findHits(self, values: Array) -> Array:
        return self._sign * values.astype(np.float32) <= self._sign * self._threshold

    def _findCovered(self) -> Array:
        return np.array([native.Coverage.isCovered(int(hits), self._numReports) for hits in self._hits])

    def _addFrame(self, values: Array) -> None:
        self._hits += self._findHits(values)
        self._numReports += 1

    def _updateCoverage(self) -> None:
        covered = self._findCovered()
        self.coverage, self.discovered = float(covered.mean()), float((covered & ~self._startsIn).mean())

    def describeNextReport(self, simulation: app.Simulation) -> dict[str, Any]:
        self._begin(simulation)
        return {
            "steps": self._interval - simulation.currentStep % self._interval,
            "periodic": None,
            "include": ["positions"],
        }

    def report(self, simulation: app.Simulation, state: State) -> None:
        values = self._measure(self._begin(simulation), state)
        self._addFrame(values)
        self._updateCoverage()
        time = state.getTime().value_in_unit(unit.picosecond)
        # The float32 values are written exactly, so that a restart counts the same hits.
        self._write([simulation.currentStep, f"{time:.9g}", *values, f"{self.coverage:.6g}", f"{self.discovered:.6g}"])

    def __del__(self) -> None:
        if getattr(self, "_ownsFile", False) and hasattr(self, "_file"):
            self._file.close()
