"""Samples a protein, seeds MD from diverse samples, runs it, and compares the two ensembles. It takes about a minute.

With no arguments this is Trp-cage and the demo model, whose populations mean nothing physically.
"""

import argparse
from pathlib import Path

from openmm import LangevinMiddleIntegrator, app, unit

from openmmbioemu import Ensemble, EnsembleAnalyzer, EnsembleComparison, Generator, Seeder

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("protein", nargs="?", default="NLYIQWLKDGGPSSGRPPPS", help="a sequence, or an A3M file")
parser.add_argument("--model", default="demo", help="such as bioemu-v1.1")
parser.add_argument("--steps", type=int, default=5000, help="of 2 fs, from each seed")
parser.add_argument("--output-dir", type=Path, default=Path("seeded-md"))
options = parser.parse_args()
folder = options.output_dir

samples = Generator(options.protein, options.model).sample(200, seed=1)
samples.save(folder / "samples")
starts = samples.selectDiverse(6)
print(f"Chose {len(starts)} of {len(samples)} samples")

seeder = Seeder.fromForceField(starts, ["amber99sbildn.xml", "amber99_obc.xml"])
integrator = LangevinMiddleIntegrator(300 * unit.kelvin, 1 / unit.picosecond, 2 * unit.femtoseconds)
simulation = app.Simulation(seeder.topology, seeder.system, integrator)
runs = []
for seed in seeder.seed(starts):
    seed.apply(simulation.context)
    if not runs:
        app.PDBFile.writeFile(seeder.topology, seed.positions, str(folder / "md.pdb"))
    runs.append(folder / f"md-{seed.source}.xtc")
    simulation.reporters = [app.XTCReporter(str(runs[-1]), 50)]
    simulation.step(options.steps)
    print(f"Ran {runs[-1]}, whose seed stands for {seed.weight:.0%} of the samples", flush=True)

md = Ensemble.load(runs, topology=seeder.topology)
coverage = EnsembleAnalyzer(samples).computeCoverage(md, "rmsd")
print(f"The MD comes within 3 A of {coverage.at(3 * unit.angstrom):.0%} of the samples")
comparison = EnsembleComparison(md, {"samples": samples})
for name, summary in (("MD", comparison.reference), ("Samples", comparison["samples"])):
    print(f"{name}: radius of gyration {summary.radii.mean().format('%.2f')}, {summary.helix.mean():.0%} helix")
