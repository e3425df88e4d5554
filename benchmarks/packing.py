"""Compare the side-chain packer with FASPR: accuracy on the held-out crystals, and speed on ensembles.

Usage: packing.py CRYSTALS ENSEMBLE ...
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import mdtraj
import numpy as np
from common import ORACLE, describeMachine, printHeader, printRow
from sidechains import countClashes, countRecovered, keepBackbone, listHeldOut

from openmmbioemu import Ensemble

PEER_FRAMES, OUR_RESIDUES = 20, 200_000


def findFaspr() -> str:
    """pyfaspr's own program. Its Python wrapper would only add to the time."""
    code = "from pyfaspr.faspr_utils import FASPR_BINARY; print(FASPR_BINARY)"
    return subprocess.run([ORACLE, "-c", code], check=True, capture_output=True, text=True).stdout.strip()


def runFaspr(faspr: str, frame: Any, folder: Path) -> tuple[Any, float]:
    for residue in frame.topology.residues:  # FASPR would merge those that differ by an insertion code.
        residue.resSeq = residue.index + 1
    frame.save_pdb(str(folder / "in.pdb"))
    start = time.perf_counter()
    subprocess.run([faspr, "-i", folder / "in.pdb", "-o", folder / "out.pdb"], check=True, capture_output=True)
    seconds = time.perf_counter() - start
    return mdtraj.load(folder / "out.pdb"), seconds


def compareAccuracy(faspr: str, crystals: Path, folder: Path) -> None:
    """Both get only N, CA, C and O, and neither is told of disulfides."""
    names = listHeldOut(crystals)
    totals = np.zeros((3, 6))
    for name in names:
        crystal = Ensemble.load(name).toMDTraj()
        backbone = Ensemble.fromMDTraj(keepBackbone(crystal))
        start = time.perf_counter()
        ours = backbone.addSideChains("none", threads=1)
        seconds = time.perf_counter() - start
        results = (ours.toMDTraj(), seconds), runFaspr(faspr, keepBackbone(crystal), folder), (crystal, 0)
        totals += [[*countRecovered(crystal, packed), countClashes(packed), taken] for packed, taken in results]
    printHeader(f"{len(names)} chains", "chi1", "chi1+2", "Clashes", "Seconds")
    for title, row in zip(("openmm-bioemu", "FASPR", "The crystals"), totals, strict=True):
        printRow([title, f"{row[0] / row[1]:.1%}", f"{row[2] / row[3]:.1%}", f"{row[4]:.0f}", f"{row[5]:.1f}"])


def compareSpeed(faspr: str, paths: list[str], folder: Path) -> None:
    cores = len(os.sched_getaffinity(0))
    printHeader("Residues", "Milliseconds a frame", f"On {cores} cores", "FASPR", "Ratio", "Clashes a frame (FASPR)")
    for path in paths:
        samples = Ensemble.load(path)
        samples = Ensemble.fromMDTraj(keepBackbone(samples[samples.findValidFrames()].toMDTraj()))
        length = samples.topology.getNumResidues()
        many, times = samples[np.arange(OUR_RESIDUES // length) % len(samples)], []
        for threads in (1, cores):
            start = time.perf_counter()
            packed = many.addSideChains("none", threads)
            times.append(1000 * (time.perf_counter() - start) / len(many))
        theirs, seconds = zip(*(runFaspr(faspr, frame, folder) for frame in many[:PEER_FRAMES].toMDTraj()), strict=True)
        peer = 1000 * np.mean(seconds)
        clashes = [np.mean([countClashes(one) for one in side]) for side in (packed[:PEER_FRAMES].toMDTraj(), theirs)]
        printRow(
            [
                length,
                *(f"{value:.3g}" for value in (*times, peer)),
                f"{peer / times[0]:.1f}x",
                "{:.1f} ({:.1f})".format(*clashes),
            ]
        )


if __name__ == "__main__":
    print(describeMachine())
    with tempfile.TemporaryDirectory() as scratch:
        compareAccuracy(findFaspr(), Path(sys.argv[1]), Path(scratch))
        compareSpeed(findFaspr(), sys.argv[2:], Path(scratch))
