"""Rebuilds the demo model from nothing but two PDB entries: it simulates both proteins, and trains on those frames.

Download 1UAO (chignolin) and 1L2Y (Trp-cage) from the Protein Data Bank. Run it again to resume. The runs are far too
short for their populations to mean anything.
"""

import argparse
import shutil
from pathlib import Path

from openmm import LangevinMiddleIntegrator, app, unit

from openmmbioemu import Embedding, Generator, Trainer
from openmmbioemu.embedding import getSingleFile

SEQUENCES = {"chignolin": "GYDPETGTWG", "trpcage": "NLYIQWLKDGGPSSGRPPPS"}
# The temperature in K, the weight in the training data, and the number of frames
RUNS = {"chignolin": [(300, 0.7, 1600), (500, 0.3, 1600)], "trpcage": [(285, 1.05, 950), (620, 0.45, 1000)]}
STEPS_PER_FRAME = 150

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("chignolin", help="1UAO.pdb")
parser.add_argument("trpcage", help="1L2Y.pdb")
parser.add_argument("--output-dir", type=Path, default=Path("rebuilt-demo"))
parser.add_argument("--scale", type=float, default=1, help="of the simulations' and the training's length")
options = parser.parse_args()
folder = options.output_dir
(folder / "demo").mkdir(parents=True, exist_ok=True)


def simulate(pdb: app.PDBFile, kelvin: float, frames: int, path: Path) -> None:
    """A folded run starts anew from each NMR model. A hot one goes on, so that it unfolds."""
    forceField = app.ForceField("amber99sbildn.xml", "amber99_obc.xml")
    system = forceField.createSystem(pdb.topology, constraints=app.HBonds, hydrogenMass=3 * unit.amu)
    integrator = LangevinMiddleIntegrator(kelvin * unit.kelvin, 1 / unit.picosecond, 3 * unit.femtoseconds)
    simulation = app.Simulation(pdb.topology, system, integrator)
    partial = path.with_name("unfinished.xtc")
    partial.unlink(missing_ok=True)
    simulation.reporters.append(app.XTCReporter(str(partial), STEPS_PER_FRAME))
    numStarts = min(frames, pdb.getNumFrames()) if kelvin < 400 else 1
    for model in range(numStarts):
        simulation.context.setPositions(pdb.getPositions(frame=model))
        simulation.minimizeEnergy(maxIterations=100)
        simulation.context.setVelocitiesToTemperature(kelvin)
        simulation.step(STEPS_PER_FRAME * (frames // numStarts))
    partial.replace(path)


datasets = []
for name, runs in RUNS.items():
    source = getattr(options, name)
    for kelvin, weight, frames in runs:
        if not (path := folder / f"{name}-{kelvin}.xtc").exists():
            print(f"Simulating {name} at {kelvin} K", flush=True)
            simulate(app.PDBFile(source), kelvin, max(2, int(options.scale * frames)), path)
        datasets.append({"structures": path, "topology": source, "weight": weight, "embedding": "learned"})

settings = {
    "output": folder / "training",
    "network": {"dim_model": 128, "dim_pair": 32, "dim_hidden": 256, "num_layers": 4, "num_heads": 8, "dropout": 0},
    "datasets": datasets,
    "steps": max(1, int(options.scale * 14000)),
    "draws_per_step": 4,
    "batch_size": 12,
    "optimizer": "muon",
    "learning_rate": 4e-3,
    "schedule": "linear",
    "time_exponent": 1.8,
    "checkpoint_every": 500,
}
trained = Trainer(settings).train()

for file in ("checkpoint.ckpt", "config.yaml"):
    shutil.copy(trained / file, folder / "demo")
for name, sequence in SEQUENCES.items():
    single = getSingleFile(trained / "embeddings", sequence)
    for part in ("single", "pair"):
        shutil.copy(single.with_name(single.name.replace("single", part)), folder / f"demo/{name}_{part}.npy")
    generator = Generator(sequence, folder / "demo", embedding=Embedding.load(sequence, trained / "embeddings"))
    generator.setFilter("none")
    samples = generator.sample(max(10, int(options.scale * 2000)), seed=1)
    print(f"{name}: {len(samples.findValidFrames()) / len(samples):.1%} of {len(samples)} samples are valid")
print(f"{folder / 'demo'} has the files of models/demo")
