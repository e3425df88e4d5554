"""The ensembles, quantities and output directory of the analysis commands."""

import argparse
import math
import re
from typing import Any

from openmm import OpenMMException, unit

from ..ensemble import Ensemble
from ..loading import splitChain
from ..report.directory import ReportDirectory
from ..values import toNumber

UNITS = {"nm": unit.nanometer, "a": unit.angstrom, "\u00e5": unit.angstrom, "angstrom": unit.angstrom, "k": unit.kelvin}
UNITS |= {"fs": unit.femtosecond, "ps": unit.picosecond, "ns": unit.nanosecond, "us": unit.microsecond}


def quantity(text: str) -> Any:
    """Such as "3A", "0.3 nm" or "10ns". A bare number stays one."""
    match = re.fullmatch(r"\s*([-+]?[\d.]+(?:e[-+]?\d+)?)\s*(\w*)\s*", text.lower())
    if not match or match[2] not in ("", *UNITS):
        raise ValueError(text)
    return float(match[1]) * UNITS[match[2]] if match[2] else float(match[1])


def splitName(word: str) -> tuple[str | None, str]:
    """Take "NAME=PATH" apart, unless the whole is a path, such as T=300/md.xtc."""
    name, equals, path = word.partition("=")
    if not equals or splitChain(word)[0].exists():
        return None, word
    if not name:  # The name itself starts with "=".
        name, _, path = word.rpartition("=")
    return name, path


def groupByName(words: list[str]) -> dict[str, list[str]]:
    """Paths with one name are the runs of one ensemble. A path with no name is called what it is."""
    groups: dict[str, list[str]] = {}
    for word in words:
        name, path = splitName(word)
        groups.setdefault(name or path, []).append(path)
    return groups


def addEnsembleArguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "ensembles",
        nargs="+",
        metavar="NAME=PATH",
        help="a file, a folder or a quoted glob, with :B for chain B; repeat a name for more runs",
    )
    parser.add_argument("--topology", action="append", default=[], metavar="[NAME=]FILE", help="for trajectories")
    parser.add_argument("--timestep", type=quantity, help="the time between frames, if the files lack it, such as 10ps")
    parser.add_argument(
        "--ordered", action="append", default=[], metavar="NAME", help="these models are MD, not samples"
    )
    parser.add_argument("--stride", type=int, default=1, help="take every nth frame of each trajectory")


def addOutputArgument(parser: argparse.ArgumentParser, reportType: str) -> None:
    parser.add_argument(
        "--output-dir",
        "-o",
        type=lambda path: ReportDirectory(path, reportType),
        default=reportType,
        help=f"for the report (default: {reportType})",
    )


def loadEnsembles(words: list[str], options: argparse.Namespace, others: list[str]) -> dict[str, Ensemble]:
    """`others` are the words of the command's other ensembles, which a topology may also name."""
    groups, topologies = groupByName(words), dict(map(splitName, options.topology))
    if len(topologies) < len(set(options.topology)):
        raise OpenMMException("--topology has two files for the same ensemble. Give each as --topology NAME=FILE.")
    if unknown := {*topologies, *options.ordered} - {None, *groupByName(words + others)}:
        raise OpenMMException(f"--topology or --ordered names {unknown.pop()}, which is not an ensemble.")
    if options.stride < 1:
        raise OpenMMException("--stride must be 1 or more.")
    ensembles = {}
    for name, paths in groups.items():
        ensemble = Ensemble.load(
            paths, topologies.get(name, topologies.get(None)), ordered=name in options.ordered or None
        )
        if options.timestep is not None:
            given = toNumber(options.timestep, unit.picosecond, "--timestep")
            steps = [given if math.isnan(step) else step for step in ensemble._native.getTimeSteps()]
            ensemble._native.setRuns(ensemble.getRunStarts(), steps)
        ensembles[name] = ensemble[:: options.stride] if ensemble.getRunStarts() and options.stride > 1 else ensemble
    return ensembles
