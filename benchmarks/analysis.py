"""Time each metric beside its peer, on the same cores and the same frames in memory.

Give it a trajectory and its topology; the frames are repeated to make enough. It needs `python3 dev.py oracle`.
"""

import argparse
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import mdtraj
import numpy as np
from common import COMMAND, ORACLE, describeMachine, measure, printHeader, printRow

# The metric, its peer, the number of references, and the frames for us and for the peer
CASES = [
    ("rmsd", "mdtraj.rmsd", 1, 20000, 20000),
    ("rmsd", "mdtraj.rmsd", 200, 5000, 5000),
    ("lddt", "bioemu-benchmarks", 1, 5000, 500),
    ("contact-distance", "bioemu-benchmarks", 1, 20000, 2000),
    ("native-contacts", "bioemu-benchmarks", 1, 20000, 2000),
    ("tm-score", "TM-align (tmtools)", 1, 2000, 50),
    ("dssp", "mdtraj.compute_dssp", 1, 5000, 2000),
]


def loadFrames(folder: str, count: int) -> Any:
    frames = mdtraj.load(f"{folder}/frames.xtc", top=f"{folder}/frames.pdb")
    return frames[np.arange(count) % len(frames)]


def timeBest(action: Callable[[], object]) -> float:
    seconds = []
    for _ in range(3):
        start = time.perf_counter()
        action()
        seconds.append(time.perf_counter() - start)
    return min(seconds)


def timePeer(folder: str, metric: str, numReferences: int, count: int) -> float:
    import tmtools
    from bioemu_benchmarks.eval.multiconf import metrics

    frames = loadFrames(folder, count)
    pairs = [(residue.resSeq, residue.resSeq) for residue in frames.top.residues]
    centres, sequence = 10.0 * frames.xyz[:, frames.top.select("name CA")], frames.top.to_fasta()[0]

    def rmsd() -> object:
        """As fast as MDTraj goes: for many references the frames are centred once."""
        if numReferences > 1:
            frames.center_coordinates()
        return [mdtraj.rmsd(frames, frames, index, precentered=numReferences > 1) for index in range(numReferences)]

    actions: dict[str, Callable[[], object]] = {
        "rmsd": rmsd,
        "lddt": partial(metrics.lddt, frames[0], frames, pairs),
        "contact-distance": partial(metrics.contact_distances, frames[0], frames, pairs),
        "native-contacts": partial(metrics.fraction_native_contacts, frames[0], frames, pairs, exclude_n_neighbours=3),
        "tm-score": lambda: [tmtools.tm_align(centres[0], frame, sequence, sequence) for frame in centres],
        "dssp": partial(mdtraj.compute_dssp, frames),
    }
    return timeBest(actions[metric]) / count


def timeOurs(folder: str, metric: str, numReferences: int, count: int) -> float:
    from openmmbioemu import Ensemble, EnsembleAnalyzer

    frames = Ensemble.fromMDTraj(loadFrames(folder, count))
    references = frames[:numReferences]
    return timeBest(lambda: EnsembleAnalyzer(references).compute(frames, metric)) / count


def streamMillion(folder: str) -> None:
    """An XTC file is its frames one after another, so copies of it can be joined."""
    count = len(mdtraj.load(f"{folder}/frames.xtc", top=f"{folder}/frames.pdb"))
    content, copies = Path(folder, "frames.xtc").read_bytes(), -(-1_000_000 // count)
    with Path(folder, "million.xtc").open("wb") as file:
        file.writelines(content for _ in range(copies))
    reference = f"{folder}/frames.pdb"
    run = measure(COMMAND, "coverage", f"{folder}/million.xtc", "--topology", reference, "-r", reference, "-o", folder)
    printHeader("Frames", "Seconds of `coverage`", "Memory, GB")
    printRow([copies * count, f"{run.seconds:.0f}", f"{run.gigabytes:.2f}"])


def main() -> None:
    from openmmbioemu import Ensemble

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trajectory")
    parser.add_argument("topology")
    parser.add_argument("--million", action="store_true", help="also stream a million frames from a file")
    options = parser.parse_args()
    frames = Ensemble.load(options.trajectory, options.topology).toMDTraj()
    frames = frames.atom_slice(frames.top.select("name N CA C O"))
    print(f"{describeMachine()}; {frames.n_residues} residues")
    printHeader("Metric", "References", "Microseconds a frame", "Peer", "Its microseconds", "Ratio")
    with tempfile.TemporaryDirectory() as folder:
        frames.save(f"{folder}/frames.xtc")
        frames[0].save(f"{folder}/frames.pdb")
        for metric, peer, numReferences, count, peerCount in CASES:
            ours = 1e6 * measure(sys.executable, __file__, "timeOurs", folder, metric, numReferences, count).value
            theirs = 1e6 * measure(ORACLE, __file__, "timePeer", folder, metric, numReferences, peerCount).value
            printRow([metric, numReferences, f"{ours:.3g}", peer, f"{theirs:.4g}", f"{theirs / ours:.1f}x"])
        if options.million:
            streamMillion(folder)


if __name__ == "__main__":
    if sys.argv[1:2] in (["timeOurs"], ["timePeer"]):
        print(globals()[sys.argv[1]](*sys.argv[2:4], *map(int, sys.argv[4:])))
    else:
        main()
