"""Measure run-time validation: its cost at full size, and the effect on samples of errors around its tolerance."""

import argparse
import json
import logging
import os
import tempfile
import time
from pathlib import Path

import numpy as np
from common import build, describeMachine, printHeader, printRow
from sampling import MODEL
from scipy.stats import ks_2samp

from openmmbioemu import EnsembleAnalyzer, Generator
from openmmbioemu.workflows.check import sampleAttempts
from openmmbioemu.workflows.knownfolds import FOLDED_RMSD, KNOWN_FOLDS

import fragile  # isort: skip
import seeded  # isort: skip

FRAGILE_MODELS = {
    "Feed-forward terms": (fragile.writeFeedForwardCancellation, (30, 100, 300, 1000)),
    "Attention terms": (fragile.writeAttentionCancellation, (10, 30, 100, 300)),
}


def timeFirstSample(length: int, directory: Path, platform: str) -> tuple[float, Generator]:
    """Two network calls are included, since validation may do the kernel's preparation that they otherwise would."""
    start = time.perf_counter()
    generator = Generator(seeded.sequence(length), MODEL, None, directory, platform)
    generator.setFilter("none")
    generator.setNumSteps(2)
    generator.sample(1, seed=1)
    return time.perf_counter() - start, generator


def measureCost(options: argparse.Namespace, directory: Path) -> None:
    if not MODEL.exists():
        build("seeded")
    printHeader("Residues", "Kernel", "Largest error", "Validation, s", "1,000 samples, s", "Fraction")
    for length in options.lengths:
        seeded.writeEmbedding(directory, length)
        times = []
        for isCached in (False, False, True, False, True):  # The first also compiles kernels, and does not count.
            if not isCached:
                for entry in directory.glob("validation/*"):
                    entry.unlink()
            generator = None
            seconds, generator = timeFirstSample(length, directory, options.platform)
            times.append(seconds)
        cost = min(times[1::2]) - min(times[2::2])
        assert generator is not None
        # The CPU makes fewer samples and calls, and its time is scaled.
        sampleCount, stepCount = (max(4, 1000 // length), 3) if options.platform == "CPU" else (1000, 50)
        generator.setNumSteps(stepCount)
        start = time.perf_counter()
        generator.sample(sampleCount, seed=1)
        runSeconds = (time.perf_counter() - start) * (1000 / sampleCount) * 49 / (stepCount - 1)
        verdict = generator.getValidation()[-1]
        error = max(verdict["errors"].values(), default=0)
        printRow([length, verdict["kernel"], error, f"{cost:.2f}", f"{runSeconds:.4g}", f"{cost / runSeconds:.2%}"])


def measureTolerance(options: argparse.Namespace, directory: Path) -> None:
    """Samples with `fast` whatever its verdict, by overwriting that verdict in the cache."""
    fold = KNOWN_FOLDS[0]
    baseline = Generator(fold.sequence, "demo", platform="CPU", properties={"Precision": "single"})
    analyzer = EnsembleAnalyzer(fold.createReference(baseline.getTopology()), "CPU", atoms="ca")

    def sampleRmsds(generator: Generator) -> np.ndarray:
        samples = sampleAttempts(generator, options.attempts)
        return analyzer.compute(samples, "rmsd")._value[:, 0] if len(samples) else np.empty(0)

    def printResult(name: str, errors: dict[str, float], rmsds: np.ndarray) -> None:
        levels = [errors.get(f"{level} noise", "") for level in ("high", "middle", "low")]
        shape = [np.mean(rmsds < FOLDED_RMSD), ks_2samp(rmsds, expected).statistic] if len(rmsds) else [np.nan] * 2
        printRow([name, *levels, f"{len(rmsds) / options.attempts:.1%}", f"{shape[0]:.1%}", f"{shape[1]:.3f}"])

    models = {"demo": "demo"}
    for name, (writeModel, magnitudes) in FRAGILE_MODELS.items():
        models |= {f"{name} of {size}": writeModel(directory / f"{name}{size}", size) for size in magnitudes}
    printHeader("Weights", "Error at high noise", "middle", "low", "Valid", "Folded", "KS distance of RMSD")
    printResult("demo in float32", {}, expected := sampleRmsds(baseline))
    for name, model in models.items():
        arguments = fold.sequence, model, None, baseline.getEmbedding(), options.platform
        errors = Generator(*arguments).getValidation()[0]["errors"]
        for entry in directory.glob("validation/*"):
            entry.write_text(json.dumps({"errors": {"ignored": 0}}))
        printResult(name, errors, sampleRmsds(generator := Generator(*arguments)))
    print(generator.getProperties()["Kernel"])


def main() -> None:
    measurements = {"cost": measureCost, "tolerance": measureTolerance}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measurement", choices=measurements)
    parser.add_argument("--platform", default="CPU")
    parser.add_argument("--lengths", type=int, nargs="+", default=[20, 100, 300, 1000], help="for cost")
    parser.add_argument("--attempts", type=int, default=2000, help="for tolerance")
    options = parser.parse_args()
    logging.disable()
    print(describeMachine())
    with tempfile.TemporaryDirectory() as directory:
        os.environ["OPENMM_BIOEMU_CACHE"] = directory
        measurements[options.measurement](options, Path(directory))


if __name__ == "__main__":
    main()
