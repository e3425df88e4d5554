"""Time sampling at full size beside the bioemu package, on the same cores.

It needs `python3 dev.py oracle`, and takes about half an hour on two cores, most of it the peer's.
"""

import argparse
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

from common import BUILD, COMMAND, ORACLE, build, describeMachine, measure, printHeader, printRow

import seeded  # isort: skip

MODEL = BUILD / "seeded/plain"


def timeOurs(
    length: str, count: str, steps: str, embeddings: str, precision: str, budget: str = "", sampler: str = "dpm"
) -> float:
    """The preparation for the sequence counts. Seeded weights make no valid structures, so nothing is filtered."""
    from openmmbioemu import Generator

    properties = {"Precision": precision} | ({"MemoryBudget": budget} if budget else {})
    generator = Generator(
        seeded.sequence(int(length)), MODEL, embedding=embeddings, platform="CPU", properties=properties
    )
    generator.setFilter("none")
    generator.setSampler(sampler)
    generator.setNumSteps(int(steps))
    print(generator.getProperties()["Kernel"])
    start = time.perf_counter()
    generator.sample(int(count), seed=1)
    return time.perf_counter() - start


def timeUpstream(length: str, count: str, steps: str) -> float:
    from upstream import Upstream

    upstream = Upstream(MODEL, seeded.sequence(int(length)), *seeded.embedding(int(length)), dropout=None)
    start = time.perf_counter()
    upstream.sample(int(count), steps=int(steps))
    return time.perf_counter() - start


def compare(lengths: list[int], steps: int, embeddings: str, withPeer: bool) -> None:
    printHeader(
        "Residues", "Run", "Kernel", "s a sample", "Upstream, s", "Ratio", "Peak, GFLOP/s", "Share", "Memory, GB"
    )
    runs = [(precision, "dpm", steps, 2 * steps - 2) for precision in ("single", "fast")]
    runs += [("fast", "multistep", calls + 1, calls) for calls in (32, 24) if steps == 50]
    for length in lengths:
        # The peer's default batch, but no more than 1,000 residues: more is slower for it on a CPU.
        peerCount = max(1, min(int(10 * (100 / length) ** 2), 1000 // length))
        peer = measure(ORACLE, __file__, "timeUpstream", length, peerCount, steps) if withPeer else None
        peerSeconds = peer.value / peerCount if peer else float("nan")
        count = max(16, 2000 // length)
        for precision, sampler, ourSteps, calls in runs:
            peaks = [measure(BUILD / "bin/measure-peak").value for _ in range(2)]
            ours = measure(
                sys.executable, __file__, "timeOurs", length, count, ourSteps, embeddings, precision, "", sampler
            )
            peak = statistics.median(peaks + [measure(BUILD / "bin/measure-peak").value for _ in range(2)])
            seconds = ours.value / count
            work = calls * (60e6 * length + 50e3 * length**2)
            times = f"{seconds:.3g}", f"{peerSeconds:.3g}", f"{peerSeconds / seconds:.1f}x"
            memory = f"{ours.gigabytes:.2f}" + (f" (upstream {peer.gigabytes:.2f})" if peer else "")
            share = f"{peak:.0f}", f"{work / seconds / 1e9 / peak:.0%}"
            printRow(
                [length, f"{precision}, {sampler}, {calls} calls", ours.output.splitlines()[0], *times, *share, memory]
            )


def checkBudgets(embeddings: str) -> None:
    length, count = 1000, 16
    seeded.writeEmbedding(embeddings, length)
    printHeader("Residues", "Precision", "Budget, GB", "Memory, GB", f"s for {count} samples and 4 calls")
    for precision in ("single", "fast"):
        for budget in (12, 4):
            ours = measure(sys.executable, __file__, "timeOurs", length, count, 3, embeddings, precision, budget)
            printRow([length, precision, budget, f"{ours.gigabytes:.1f}", f"{ours.value:.0f}"])


def compareInterfaces(steps: int, scratch: str) -> None:
    printHeader("Residues", "Samples", "C++, s", "Python, s", "Command, s")
    for length, count in ((10, 1), (57, 40)):
        seeded.writeEmbedding(scratch, length)
        sequence, output = seeded.sequence(length), Path(scratch, "samples")
        flags = "--model", MODEL, "--embedding", scratch, "--filter", "none", "--num-steps", steps, "--platform", "CPU"
        commands: list[tuple[object, ...]] = [
            (BUILD / "bin/time-sampling", MODEL, scratch, sequence, "fast", count, steps, "CPU"),
            (sys.executable, __file__, "timeOurs", length, count, steps, scratch, "fast"),
            (COMMAND, "sample", sequence, count, output, *flags),
        ]
        printRow([length, count, *(f"{measure(*command).seconds:.2f}" for command in commands)])
        shutil.rmtree(output)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lengths", type=int, nargs="+", default=[20, 100, 300])
    parser.add_argument("--steps", type=int, default=50, help="50 is 98 network calls")
    parser.add_argument("--no-peer", action="store_true")
    parser.add_argument("--all", action="store_true", help="also 1,000 residues, and whole processes in each interface")
    options = parser.parse_args()
    build("measure-peak", "time-sampling", "seeded")
    print(describeMachine())
    with tempfile.TemporaryDirectory() as scratch:
        for length in options.lengths:
            seeded.writeEmbedding(scratch, length)
        compare(options.lengths, options.steps, scratch, not options.no_peer)
        if options.all:
            compareInterfaces(options.steps, scratch)
            checkBudgets(scratch)


if __name__ == "__main__":
    if sys.argv[1:2] in (["timeOurs"], ["timeUpstream"]):
        print(globals()[sys.argv[1]](*sys.argv[2:]))
    else:
        main()
