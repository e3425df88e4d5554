"""Time whole processes of each feature through C++, Python and the command, on a small input and on a large one.

Give it a trajectory of a protein and its topology. Its backbones are repeated, with noise, to each size.
"""

import os
import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
import openmm
import yaml
from common import BUILD, COMMAND, build, describeMachine, measure, printHeader, printRow

from openmmbioemu import Ensemble, native
from openmmbioemu.topology import fromNative, getSequence

import seededalphafold  # isort: skip

CHIGNOLIN = "GYDPETGTWG"
SAMPLE = f"g = Generator('{CHIGNOLIN}', 'demo'); g.setSampler('multistep'); "
FORCE = "g.addForce(openmm.XmlSerializer.deserialize(open('force.xml').read())); "
SAMPLE_FLAGS = f"sample {CHIGNOLIN} {{size}} out --model demo --sampler multistep --seed 1"
LOAD = "e = Ensemble.load('frames'); "
# The sizes, whether C++ has it, the Python, and the command. Sizes count samples, rows, frames, seeds or steps.
FEATURES = {
    "sample": ((10, 10_000), True, SAMPLE + "g.sample({size}, 1)", SAMPLE_FLAGS),
    "steer": ((10, 10_000), True, SAMPLE + FORCE + "g.sample({size}, 1)", SAMPLE_FLAGS + " --forces force.xml"),
    "embed": (
        (10, 100_000),
        True,
        "SequenceEncoder('params.npz', cache=False).encode('rows.a3m')",
        "embed rows.a3m --parameters params.npz --cache-embeds-dir out",
    ),
    "coverage": (
        (100, 100_000),
        True,
        LOAD + "EnsembleAnalyzer(e[:2]).computeCoverage(e)",
        "coverage frames -r two.pdb -o out",
    ),
    "compare": ((100, 100_000), True, LOAD + "EnsembleComparison(e, e)", "compare frames --md frames -o out"),
    "select": ((100, 100_000), True, LOAD + "e.selectDiverse(10)", None),
    "pack": ((10, 2000), True, LOAD + "e.addSideChains()", None),
    "seed": (
        (100, 100_000),
        False,
        LOAD + "s = e.selectDiverse(1); list(Seeder.fromForceField(s, ['amber99sb.xml', 'amber99_obc.xml']).seed(s))",
        "seed frames -n 1 --force-field amber99sb.xml amber99_obc.xml -o out",
    ),
    "train": ((100, 100_000), False, "Trainer('train.yaml').train()", "train train.yaml"),
}


def writeFrames(source: Ensemble, count: int) -> str:
    sequence = getSequence(source.topology)
    topology = fromNative(native.Topology.createBackbone(sequence))
    places = {(atom.residue.index, atom.name): atom.index for atom in source.topology.atoms()}
    # A last residue may call its O something else, and that comes last.
    atoms = [places.get((atom.residue.index, atom.name), len(places) - 1) for atom in topology.atoms()]
    positions = source.getPositions()._value[:, atoms][np.arange(count) % len(source)]
    positions += 0.002 * np.random.default_rng(0).standard_normal(positions.shape, np.float32)
    np.save("frames.npy", positions)
    (ensemble := Ensemble(topology, positions)).save("frames")
    ensemble[:2].save("two.pdb")
    return sequence


def writeRows(count: int) -> None:
    letters = np.random.default_rng(0).choice(list("ACDEFGHIKLMNPQRSTVWY"), (count, 30))
    Path("rows.a3m").write_text("".join(f">row\n{''.join(row)}\n" for row in letters))


def main(trajectory: Path, topology: Path, chosen: list[str]) -> None:
    source = Ensemble.load(trajectory, topology)
    (force := openmm.CustomBondForce("5 * (r - 1.5)^2")).addBond(1, 44)
    Path("force.xml").write_text(openmm.XmlSerializer.serialize(force))
    seededalphafold.writeParameters(Path("params.npz"))
    network = {"dim_model": 128, "dim_pair": 32, "dim_hidden": 256, "num_layers": 4, "num_heads": 8}
    settings = {"output": "out", "network": network, "steps": 3, "batch_size": 4, "validation_draws": 1}
    Path("train.yaml").write_text(
        yaml.safe_dump(settings | {"datasets": [{"structures": "frames", "embedding": "learned"}]})
    )
    printHeader("Feature", "Size", "C++, s", "Python, s", "Command, s")
    for feature in chosen or FEATURES:
        sizes, hasCpp, code, flags = FEATURES[feature]
        for size in sizes:
            arguments: tuple[object, ...] = CHIGNOLIN, size
            if feature == "embed":
                writeRows(size)
                arguments = "", "rows.a3m", "params.npz"
            elif "frames" in code or feature == "train":
                arguments = writeFrames(source, size), "frames.npy"
            commands = (
                (BUILD / "bin/time-features", feature, *arguments) if hasCpp else None,
                (sys.executable, "-c", "import openmm; from openmmbioemu import *; " + code.format(size=size)),
                (COMMAND, *flags.format(size=size).split()) if flags else None,
            )
            runs = []
            for command in commands:
                shutil.rmtree("out", ignore_errors=True)
                runs.append(measure(*command) if command else None)
            printRow([feature, size, *(f"{run.seconds:.2f}" if run else "" for run in runs)])


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(f"Usage: interfaces.py TRAJECTORY TOPOLOGY [FEATURE ...]\n{__doc__}")
    build("time-features")
    print(describeMachine())
    paths = [Path(word).absolute() for word in sys.argv[1:3]]
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        main(*paths, sys.argv[3:])
