"""Compare the time of a seed with that of PDBFixer and OpenMM's minimizer, and count the frames that become seeds.

Usage: seeding.py speed ENSEMBLE ... | seeding.py yield ENSEMBLE ...
"""

import os
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import openmm
from common import ORACLE, describeMachine, measure, printHeader, printRow
from openmm import app

FORCE_FIELDS = {"OBC": ["amber99sbildn.xml", "amber99_obc.xml"], "GBn2": ["amber14-all.xml", "implicit/gbn2.xml"]}
PEER_FRAMES, OUR_FRAMES = 3, 10
MOST_PER_PROTEIN, FRAMES_IN_ALL = 30, 200


def timePeer(name: str, *paths: str) -> float:
    """Making each frame's System and Context is not timed, which favours the peer."""
    from pdbfixer import PDBFixer

    seconds, forceField = 0.0, app.ForceField(*FORCE_FIELDS[name])
    for path in paths:
        start = time.perf_counter()
        fixer = PDBFixer(path)
        fixer.findMissingResidues()
        fixer.findMissingAtoms()
        fixer.addMissingAtoms()
        fixer.addMissingHydrogens()
        seconds += time.perf_counter() - start
        system = forceField.createSystem(fixer.topology, constraints=app.HBonds)
        context = openmm.Context(system, openmm.VerletIntegrator(0.002))
        start = time.perf_counter()
        context.setPositions(fixer.positions)
        openmm.LocalEnergyMinimizer.minimize(context)
        seconds += time.perf_counter() - start
    return seconds / len(paths)


def compareSpeed(paths: list[str]) -> None:
    from openmmbioemu import Ensemble, Seeder

    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    os.environ["OPENMM_CPU_THREADS"] = "1"
    printHeader("Residues", "Solvent", "Set-up, s", "Seconds a seed", "Peer", "Ratio")
    for path in paths:
        samples = Ensemble.load(path)
        frames = samples[samples.findValidFrames()[:OUR_FRAMES]]
        for name, files in FORCE_FIELDS.items():
            start = time.perf_counter()
            seeder = Seeder.fromForceField(frames, files, platform="CPU")
            ready = time.perf_counter()
            count = len(list(seeder.seed(frames)))
            ours = (time.perf_counter() - ready) / count
            with tempfile.TemporaryDirectory() as folder:
                names = [Path(folder, f"{index}.pdb") for index in range(PEER_FRAMES)]
                for index, file in enumerate(names):
                    frames[index].save(file)
                peer = measure(ORACLE, __file__, "timePeer", name, *names).value
            times = (f"{value:.3g}" for value in (ready - start, ours, peer))
            printRow([frames.topology.getNumResidues(), name, *times, f"{peer / ours:.1f}x"])


def countSeeds(paths: list[str]) -> None:
    """The first valid frames of each ensemble, until there are enough."""
    from openmmbioemu import Ensemble, Seeder

    printHeader("Ensemble", "Residues", "Frames", "Seeds", "Largest RMSD, nm", "Seconds a frame")
    tried = made = 0
    for path in paths:
        samples = Ensemble.load(path)
        if not (valid := samples.findValidFrames()[: min(MOST_PER_PROTEIN, FRAMES_IN_ALL - tried)]):
            continue
        seeder = Seeder.fromForceField(samples[valid], FORCE_FIELDS["OBC"], disulfides="none")
        start = time.perf_counter()
        rmsds = [seed.backboneRmsd._value for seed in seeder.seed(samples[valid])]
        seconds = (time.perf_counter() - start) / len(valid)
        printRow(
            [path, samples.topology.getNumResidues(), len(valid), len(rmsds), f"{np.max(rmsds):.3f}", f"{seconds:.2g}"]
        )
        tried, made = tried + len(valid), made + len(rmsds)
    printRow(["All", "", tried, made, "", ""])


if __name__ == "__main__":
    if sys.argv[1] == "timePeer":
        print(timePeer(*sys.argv[2:]))
    else:
        print(describeMachine())
        {"speed": compareSpeed, "yield": countSeeds}[sys.argv[1]](sys.argv[2:])
