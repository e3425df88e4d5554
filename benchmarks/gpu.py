"""Time a GPU: sampling at full size beside the bioemu package on the same card, and the analyzer beside the CPU.

The peers' environment needs a CUDA build of PyTorch; OPENMM_BIOEMU_ORACLE names its Python. It takes three minutes.
"""

import argparse
import functools
import json
import re
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable

from common import ORACLE, build, describeMachine, measure, printHeader, printRow
from sampling import MODEL

import seeded  # isort: skip

# The peer's default batch leaves part of a large GPU idle, so it is also given one this many times larger.
LARGER = 8


def clock(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def timeUpstream(length: int) -> list[float]:
    """Seconds a sample, with each batch size. Its first call is not counted."""
    from upstream import Upstream

    upstream = Upstream(MODEL, seeded.sequence(length), *seeded.embedding(length), dropout=None)
    batch = max(1, int(10 * (100 / length) ** 2))
    upstream.sample(batch, steps=2, device="cuda")
    return [clock(lambda: upstream.sample(count, device="cuda")) / count for count in (batch, LARGER * batch)]  # noqa: B023


def timeOurs(length: int, count: int, embeddings: str, platform: str, precision: str) -> tuple[str, float]:
    """The preparation for the sequence counts, but not compiling the kernels, which is done once on a machine."""
    from openmmbioemu import Generator

    for samples, steps in ((1, 2), (count, 50)):
        generator = Generator(seeded.sequence(length), MODEL, None, embeddings, platform, {"Precision": precision})
        generator.setFilter("none")
        generator.setNumSteps(steps)
        seconds = clock(lambda: generator.sample(samples, seed=1))  # noqa: B023
    return generator.getProperties()["Kernel"], seconds / count


def compareSampling(lengths: list[int], embeddings: str) -> None:
    peer = json.loads(measure(ORACLE, __file__, "--upstream", "--lengths", *lengths).output.splitlines()[-1])
    printHeader("Residues", "Platform", "Kernel", "s for 1,000", "Upstream, s", "Ratio", f"With {LARGER}x its batch")
    for length, (byDefault, larger) in zip(lengths, peer, strict=True):
        seeded.writeEmbedding(embeddings, length)
        # The slower ways take fewer samples, which still fill the device.
        for platform, precision, rows in (
            ("CUDA", "fast", 300000),
            ("CUDA", "single", 50000),
            ("OpenCL", "fast", 25000),
        ):
            kernel, seconds = timeOurs(length, min(1000, rows // length), embeddings, platform, precision)
            ratios = f"{byDefault / seconds:.0f}x", f"{larger / seconds:.0f}x"
            printRow([length, platform, kernel, f"{1000 * seconds:.3g}", f"{1000 * byDefault:.4g}", *ratios])


def profileSampling(lengths: list[int], embeddings: str) -> None:
    """Each CUDA kernel's fraction of the wall time of 1,000 samples, after the preparation. It needs PyTorch."""
    from torch.profiler import ProfilerActivity, profile

    from openmmbioemu import Generator

    printHeader("Residues", "Wall time, s", "GPU busy", "Kernels")
    for length in lengths:
        seeded.writeEmbedding(embeddings, length)
        generator = Generator(seeded.sequence(length), MODEL, None, embeddings, "CUDA")
        generator.setFilter("none")
        generator.sample(1, seed=1)
        with profile(activities=[ProfilerActivity.CUDA]) as profiler:
            seconds = clock(functools.partial(generator.sample, 1000, seed=1))
        fractions: Counter[str] = Counter()
        for event in profiler.profiler.kineto_results.events():
            if event.device_type().name == "CUDA":
                name = "products" if re.search("gemm|nvjet|cutlass", event.name()) else event.name()
                fractions[name] += event.duration_ns() / 1e9 / seconds
        kernels = ", ".join(f"{name} {fraction:.0%}" for name, fraction in fractions.most_common(6))
        printRow([length, f"{seconds:.2f}", f"{fractions.total():.0%}", kernels])


def compareAnalysis() -> None:
    import numpy as np

    from openmmbioemu import Ensemble, EnsembleAnalyzer, Generator

    samples = Generator("NLYIQWLKDGGPSSGRPPPS", "demo").sample(2000, seed=1)
    frames = Ensemble.fromMDTraj(samples.toMDTraj()[np.arange(200000) % len(samples)])
    platforms = "CPU", "CUDA", "OpenCL"
    printHeader("Metric", "References", *(f"{name}, s" for name in platforms))
    for metric, count in (("rmsd", 1), ("rmsd", 1000), ("lddt", 1), ("lddt", 100), ("contact-distance", 100)):
        analyzers = [EnsembleAnalyzer(samples[:count], name) for name in platforms]
        times = [min(clock(lambda: one.compute(frames, metric)) for _ in range(2)) for one in analyzers]  # noqa: B023
        printRow([metric, count, *(f"{seconds:.3f}" for seconds in times)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lengths", type=int, nargs="+", default=[20, 100, 300])
    parser.add_argument("--profile", action="store_true", help="only show the time of each CUDA kernel")
    parser.add_argument("--upstream", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.upstream:
        print(json.dumps([timeUpstream(length) for length in options.lengths]))
        return
    if not MODEL.exists():
        build("seeded")
    print(describeMachine())
    with tempfile.TemporaryDirectory() as scratch:
        if options.profile:
            profileSampling(options.lengths, scratch)
        else:
            compareSampling(options.lengths, scratch)
            compareAnalysis()


if __name__ == "__main__":
    sys.exit(main())
