"""Validate a model on every platform of this machine.

It compares each platform and precision with the CPU's float32 path, samples, makes a seed and runs a few steps of MD.
The exit status is 0 only if every check passes. check.json holds no sequence or path, so it suits a bug report.
"""

import argparse
import dataclasses
import json
import logging
import platform
import re
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from openmm import OpenMMException, Platform

import openmmbioemu.native as native

from ..alphafold import findParameters
from ..encoder import SequenceEncoder
from ..files import readRecord, toPath, writeText
from ..generator import Generator
from ..models import RELEASED, TRPCAGE
from ..progress import logger
from ..protein import readProtein
from ..workflows.check import BASELINE_PLATFORM, CheckResult, MachineCheck, checkEncoder, checkKnownFold
from ..workflows.knownfolds import KNOWN_FOLDS
from .options import addPlatformArguments, createEncoder, getProperties
from .sampling import addModelArguments, getModel, loadGenerator

FORMAT = 1
COLUMN_WIDTHS = {"Check": 12, "Platform": 10, "Precision": 10, "Error": 11, "Valid": 12, "Samples/s": 10, "Result": 0}


def addArguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("protein", nargs="?", help="a sequence or a file, as for sample (default: Trp-cage)")
    parser.add_argument("--output", "-o", type=toPath, default=Path("check.json"), help="default: check.json")
    addModelArguments(parser, None)
    addPlatformArguments(parser)


def checkOutputPath(path: Path) -> None:
    if not path.parent.is_dir():
        raise OpenMMException(f"The directory {path.parent} does not exist.")
    if path.exists() and (path.is_dir() or "checks" not in readRecord(path, FORMAT)):
        raise OpenMMException(f"{path} was not written by this command, so choose another --output.")


def runChecks(options: argparse.Namespace, generator: Generator) -> Iterator[CheckResult]:
    model, properties = getModel(options), getProperties(options)
    machineCheck = MachineCheck(model, generator.getEmbedding(), properties)
    yield from machineCheck.checkBaseline()
    for name in [options.platform] if options.platform else native.getPlatformNames():
        yield from machineCheck.checkPlatform(name, isRequested=bool(options.platform))

    if parameters := options.alphafold_parameters or findParameters():
        encoder = SequenceEncoder(
            parameters, options.precision or "fast", device=options.encoder_device, threads=options.threads, cache=False
        )
        yield from checkEncoder(encoder, generator.getSequence())
    else:
        yield CheckResult("encoder", "", status="skipped", detail="AlphaFold2's parameters are not downloaded.")

    for fold in KNOWN_FOLDS if model in ("demo", *RELEASED) else ():
        msa = None if model == "demo" else "single"
        try:
            foldGenerator = Generator(
                fold.sequence, model, msa, None, options.platform, properties, encoder=createEncoder(options)
            )
        except OpenMMException as error:
            yield CheckResult(fold.name, options.platform or "", status="failed", detail=str(error))
        else:
            yield checkKnownFold(fold, foldGenerator)


def printRow(cells: list[str]) -> None:
    print("".join(cell.ljust(width) for cell, width in zip(cells, COLUMN_WIDTHS.values(), strict=True)), flush=True)


def printResult(result: CheckResult) -> None:
    errors = [error for error in result.errors.values() if error is not None]
    largestError = "not finite" if len(errors) < len(result.errors) else f"{max(errors):.1e}" if errors else ""
    valid = "" if result.validFraction is None else f"{result.validFraction:.0%} of {result.attemptCount}"
    speed = "" if result.samplesPerSecond is None else f"{result.samplesPerSecond:.3g}"
    outcome = f"{result.status}: {' '.join(result.detail.split())}" if result.detail else result.status
    printRow([result.check, result.platform, result.precision, largestError, valid, speed, outcome])


def removePrivateText(text: str, sequence: str) -> str:
    """Messages of the loader and of drivers name files. A known directory may contain spaces."""
    for directory in (native.getCacheDirectory(), sys.prefix, Path.cwd(), Path.home()):
        text = text.replace(f"{directory}/", "/")
    return re.sub(r"\S*/\S*", "<path>", text.replace(sequence, "<sequence>"))


def writeReport(options: argparse.Namespace, generator: Generator, results: list[CheckResult]) -> None:
    model, sequence = getModel(options), generator.getSequence()
    report = {
        "format": FORMAT,
        "passed": all(result.status != "failed" for result in results),
        "versions": {
            "openmm-bioemu": native.getVersion(),
            "openmm": Platform.getOpenMMVersion(),
            "python": platform.python_version(),
        },
        "machine": {
            "system": platform.platform(),
            "coreCount": native.getAvailableCores(),
            "memoryBytes": native.getAvailableMemory(),
        },
        "model": model if model in ("demo", *RELEASED) else "custom",
        "modelHash": generator._native.getModel().getHash(),
        "residueCount": len(sequence),
        "checks": [
            dataclasses.asdict(result) | {"detail": removePrivateText(result.detail, sequence)} for result in results
        ],
    }
    writeText(options.output, json.dumps(report, indent=2) + "\n")


def run(options: argparse.Namespace) -> None:
    checkOutputPath(options.output)
    protein = readProtein(options.protein or TRPCAGE)
    hasEmbeddingSource = options.msa or options.msa_host_url or options.embedding or getModel(options) == "demo"
    if options.protein is None and not hasEmbeddingSource:
        options.msa = "single"
    # The verdicts are measured again, since a driver or a device may have failed since they were cached.
    shutil.rmtree(Path(native.getCacheDirectory(), "validation"), ignore_errors=True)
    generator = loadGenerator(protein, options, None, BASELINE_PLATFORM, {"Precision": "single"})

    logger.setLevel(logging.ERROR)  # The table has every warning.
    printRow(list(COLUMN_WIDTHS))
    results = []
    for result in runChecks(options, generator):
        printResult(result)
        results.append(result)
    writeReport(options, generator, results)
    if failedCount := sum(result.status == "failed" for result in results):
        raise OpenMMException(f"{failedCount} of the checks failed. The results are in {options.output}.")
    print(f"Every check passed. The results are in {options.output}.")
