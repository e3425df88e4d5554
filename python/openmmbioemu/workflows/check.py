"""Validates one model and one protein on every usable platform of this machine."""

import json
import math
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Literal

import openmm
from openmm import OpenMMException, Platform, unit

import openmmbioemu.native as native

from ..alignment import Alignment
from ..analyzer import EnsembleAnalyzer
from ..embedding import Embedding
from ..encoder import SequenceEncoder
from ..ensemble import Ensemble
from ..generator import Generator
from ..models import ModelSource
from ..outcome import ShortfallException
from ..seeding.seeder import Seeder
from .knownfolds import FOLDED_RMSD, KnownFold

GPU_PLATFORMS = "CUDA", "OpenCL"
BASELINE_PLATFORM: str = native.getBaselinePlatformName()
SEED = 1
# Sampling grows until it takes this long, or has this many attempts.
SAMPLING_SECONDS, MAX_ATTEMPT_COUNT = 2.0, 1000
# On Reference or an emulated GPU, one sample of a longer protein takes minutes.
MAX_LENGTH_ON_SLOW_PLATFORMS = 30
FOLD_ATTEMPT_COUNT, MD_STEP_COUNT, ENCODER_LENGTH = 64, 50, 32
# A fraction fails only if chance explains it less often than this.
SIGNIFICANCE_LEVEL = 0.001


@dataclass
class CheckResult:
    check: str
    platform: str
    precision: str = ""
    status: Literal["passed", "failed", "skipped"] = "passed"
    kernel: str = ""
    errors: dict[str, float | None] = field(default_factory=dict)
    """Relative to the CPU's float32 path. None means that a result is not finite."""
    tolerance: float | None = None
    attemptCount: int | None = None
    validFraction: float | None = None
    samplesPerSecond: float | None = None
    detail: str = ""

    def addVerdict(self, verdict: Mapping[str, Any]) -> None:
        self.kernel, self.tolerance = verdict["kernel"], verdict["tolerance"]
        self.errors |= verdict["errors"]
        if not verdict["passed"]:
            self.markFailed(verdict["problem"])

    def markFailed(self, reason: str) -> None:
        self.status, self.detail = "failed", reason


@contextmanager
def recordFailure(result: CheckResult) -> Iterator[None]:
    try:
        yield
    except OpenMMException as error:
        result.markFailed(str(error))


def sampleAttempts(generator: Generator, attemptCount: int) -> Ensemble:
    """The valid samples among the first `attemptCount` attempts."""
    generator.setMaxAttempts(attemptCount)
    try:
        return generator.sample(attemptCount, SEED)
    except ShortfallException as shortfall:
        return shortfall.ensemble


def measureSampling(generator: Generator, result: CheckResult) -> Ensemble:
    attemptCount = 1
    while True:
        start = time.perf_counter()
        samples = sampleAttempts(generator, attemptCount)
        seconds = time.perf_counter() - start
        # The first run also prepares the kernel, so it is never the one that is timed.
        if attemptCount == MAX_ATTEMPT_COUNT or (seconds >= SAMPLING_SECONDS and attemptCount > 1):
            break
        growth = min(10, max(2, 1.2 * SAMPLING_SECONDS / seconds))
        attemptCount = min(MAX_ATTEMPT_COUNT, math.ceil(attemptCount * growth))
    result.attemptCount, result.validFraction = attemptCount, len(samples) / attemptCount
    result.samplesPerSecond = len(samples) / seconds
    return samples


def compareValidFractions(result: CheckResult, baseline: CheckResult) -> None:
    from scipy.stats import fisher_exact

    counts = []
    for row in (result, baseline):
        if row.attemptCount is None or row.validFraction is None:
            return
        validCount = round(row.attemptCount * row.validFraction)
        counts.append([validCount, row.attemptCount - validCount])
    if fisher_exact(counts).pvalue < SIGNIFICANCE_LEVEL:
        result.markFailed(f"The valid fraction differs from {baseline.validFraction:.0%}, the CPU's in float32.")


def isGpuPresent(platform: str, problem: str) -> bool:
    """Whether a platform that failed to initialize has a device, which makes that a failure of the check."""
    isDefault = platform in native.listDefaultPlatforms() and not native.isEmulated(platform)
    return isDefault and "CUDA_ERROR_NO_DEVICE" not in problem


class MachineCheck:
    """Each method yields results as they become known. `properties` are a Generator's, for every platform."""

    def __init__(self, model: ModelSource, embedding: Embedding, properties: Mapping[str, Any]) -> None:
        self._model, self._embedding, self._properties = model, embedding, dict(properties)
        self._baseline = CheckResult("sampling", BASELINE_PLATFORM, "single")
        self._samples: Ensemble | None = None

    def _getProperties(self, platform: str, precision: str) -> dict[str, str]:
        properties = self._properties | {"Precision": precision}
        if platform not in GPU_PLATFORMS:
            properties.pop("DeviceIndex", None)
        return {name: str(value) for name, value in properties.items()}

    def _createGenerator(self, platform: str, precision: str) -> Generator:
        properties = self._getProperties(platform, precision)
        return Generator(self._embedding.sequence, self._model, None, self._embedding, platform, properties)

    def checkBaseline(self) -> Iterator[CheckResult]:
        """This comes first, since the other checks use its samples."""
        with recordFailure(self._baseline):
            generator = self._createGenerator(BASELINE_PLATFORM, "single")
            self._baseline.addVerdict(generator.getValidation()[0])
            self._samples = measureSampling(generator, self._baseline)
            if len(self._samples) == 0:  # A disordered protein may need more attempts than were timed.
                generator.setMaxAttempts(0)
                self._samples = generator.sample(1, SEED)
        yield self._baseline

    def checkPlatform(self, platform: str, isRequested: bool) -> Iterator[CheckResult]:
        try:
            native.checkPlatform(platform, self._getProperties(platform, "single"))
        except OpenMMException as error:
            isFailure = isRequested or isGpuPresent(platform, str(error))
            yield CheckResult("platform", platform, status="failed" if isFailure else "skipped", detail=str(error))
            return
        isEmulated = native.isEmulated(platform)
        isTooSlow = (isEmulated or platform == "Reference") and (
            len(self._embedding.sequence) > MAX_LENGTH_ON_SLOW_PLATFORMS
        )
        if platform != BASELINE_PLATFORM:
            yield self._checkSampling(platform, "single", isTooSlow)
        if platform != "Reference" and self._properties.get("Precision", "fast") == "fast":
            yield self._checkSampling(platform, "fast", isTooSlow)
        if not self._samples:
            return
        if platform in GPU_PLATFORMS:
            yield self._checkAnalyzer(platform, self._samples)
        if isTooSlow or isEmulated:
            yield CheckResult("seed and MD", platform, status="skipped", detail="The platform is too slow.")
        else:
            yield self._checkSeeding(platform, self._samples)

    def _checkSampling(self, platform: str, precision: str, isTooSlow: bool) -> CheckResult:
        result = CheckResult("sampling", platform, precision)
        with recordFailure(result):
            generator = self._createGenerator(platform, precision)
            result.addVerdict(generator.getValidation()[0])
            if result.status == "passed" and isTooSlow:
                result.detail = "Only the scores are checked, since the platform is too slow to sample this protein."
            elif result.status == "passed":
                measureSampling(generator, result)
                compareValidFractions(result, self._baseline)
                if generator.getValidation()[-1].get("isForOverflow"):
                    result.markFailed("Some scores overflowed, and were recomputed in float32.")
        return result

    def _checkAnalyzer(self, platform: str, samples: Ensemble) -> CheckResult:
        result = CheckResult("analyzer", platform, "single")
        with recordFailure(result):
            analyzer = EnsembleAnalyzer(samples[:4], platform, self._getProperties(platform, "single"))
            for metric in ("rmsd", "lddt", "contact-distance"):
                analyzer.compute(samples, metric)
                result.addVerdict(json.loads(analyzer._native.getValidation())[0])
        return result

    def _checkSeeding(self, platform: str, samples: Ensemble) -> CheckResult:
        result = CheckResult("seed and MD", platform)
        properties = {name: value for name, value in self._getProperties(platform, "").items() if name == "DeviceIndex"}
        with recordFailure(result):
            seeder = Seeder.fromForceField(samples[:3], disulfides=[], platform=platform, properties=properties)
            seed = next(seeder.seed(samples[:3]))
            integrator = openmm.LangevinMiddleIntegrator(300, 1, 0.002)
            context = openmm.Context(seeder.system, integrator, Platform.getPlatform(platform), properties)
            seed.apply(context, randomSeed=SEED)
            integrator.step(MD_STEP_COUNT)
            energy = context.getState(energy=True).getPotentialEnergy().value_in_unit(unit.kilojoule_per_mole)
            if not math.isfinite(energy):
                result.markFailed(f"The energy after {MD_STEP_COUNT} steps is not finite.")
        return result


def checkEncoder(encoder: SequenceEncoder, sequence: str) -> Iterator[CheckResult]:
    """`encoder` must have no cache, which would supply an earlier verdict."""
    failure = CheckResult("encoder", "")
    with recordFailure(failure):
        embedding = encoder.encode(Alignment(sequence[:ENCODER_LENGTH]))
        for verdict in json.loads(embedding._native.getProvenance())["validation"]:
            result = CheckResult("encoder", verdict["platform"], verdict["precision"])
            result.addVerdict(verdict)
            yield result
    if failure.status == "failed":
        yield failure


def checkKnownFold(fold: KnownFold, generator: Generator) -> CheckResult:
    """Fails if significantly fewer than half of the attempts are valid, or of the samples are near the structure."""
    from scipy.stats import binomtest

    properties = generator.getProperties()
    result = CheckResult(fold.name, generator.getPlatform().getName(), properties["Precision"])
    with recordFailure(result):
        samples = sampleAttempts(generator, FOLD_ATTEMPT_COUNT)
        result.attemptCount, result.validFraction = FOLD_ATTEMPT_COUNT, len(samples) / FOLD_ATTEMPT_COUNT
        if binomtest(len(samples), FOLD_ATTEMPT_COUNT, alternative="less").pvalue < SIGNIFICANCE_LEVEL:
            raise OpenMMException("Most attempts should be valid.")
        analyzer = EnsembleAnalyzer(fold.createReference(samples.topology), BASELINE_PLATFORM, atoms="ca")
        foldedCount = int((analyzer.compute(samples, "rmsd") < FOLDED_RMSD * unit.nanometer).sum())
        result.detail = f"{foldedCount / len(samples):.0%} are within {FOLDED_RMSD} nm of the NMR structure."
        if binomtest(foldedCount, len(samples), alternative="less").pvalue < SIGNIFICANCE_LEVEL:
            result.markFailed(f"Only {result.detail}")
    return result
