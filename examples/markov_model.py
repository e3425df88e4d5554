"""Estimates populations from many short seeded runs, through a Markov model. It needs the deeptime package.

The runs start where the samples are, so their frames alone would repeat the model's populations. A Markov model of the
transitions gives the force field's. With no arguments this is chignolin and the demo model, with runs that are far too
short to converge: real ones take a hundred times as long or more.
"""

import argparse

import mdtraj
import numpy as np
from deeptime.markov import TransitionCountEstimator
from deeptime.markov.msm import MaximumLikelihoodMSM
from openmm import Context, LangevinMiddleIntegrator, unit

from openmmbioemu import Ensemble, Generator, Seeder

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("protein", nargs="?", default="GYDPETGTWG", help="a sequence, or an A3M file")
parser.add_argument("--model", default="demo", help="such as bioemu-v1.1")
parser.add_argument("--seeds", type=int, default=16)
parser.add_argument("--frames", type=int, default=40, help="of 0.2 ps, from each seed")
parser.add_argument("--lag", type=int, default=3, help="in frames")
parser.add_argument("--states", type=int, default=4)
options = parser.parse_args()


def measureSpan(ensemble: Ensemble) -> np.ndarray:
    """From end to end. A real study would use more features, such as those of TICA."""
    trajectory = ensemble.toMDTraj()
    return mdtraj.compute_distances(trajectory, [trajectory.topology.select("name CA")[[0, -1]]])


samples = Generator(options.protein, options.model).sample(200, seed=1)
# Seeds that are spread evenly cover the ground between the states too, which connects them.
starts = samples.selectDiverse(options.seeds, "k-centers", features=measureSpan(samples))
seeder = Seeder.fromForceField(starts, ["amber99sbildn.xml", "amber99_obc.xml"])
integrator = LangevinMiddleIntegrator(340 * unit.kelvin, 1 / unit.picosecond, 2 * unit.femtoseconds)
context = Context(seeder.system, integrator)
positions = []
for seed in seeder.seed(starts):
    seed.apply(context)
    for _ in range(options.frames):
        integrator.step(100)
        positions.append(context.getState(positions=True).getPositions(asNumpy=True))

md = Ensemble(seeder.topology, positions)
states = md.findClusters(options.states, features=measureSpan(md))
runs = list(states.labels.reshape(-1, options.frames))
counts = TransitionCountEstimator(options.lag, "sliding", n_states=options.states).fit_fetch(runs)
# Only states that the runs both enter and leave can be weighed against each other.
connected = counts.submodel_largest()
model = MaximumLikelihoodMSM().fit_fetch(connected)
populations = dict(zip(connected.state_symbols, model.stationary_distribution, strict=True))

print("State    Span, nm  Frames  Markov model")
for span, state in sorted(zip(measureSpan(md[states.centers])[:, 0], range(options.states), strict=True)):
    estimate = f"{populations[state]:.0%}" if state in populations else "not connected"
    print(f"{state:5}  {span:10.2f}  {states.weights[state]:6.0%}  {estimate:>12}")

# With these weights, every analysis of the MD uses the Markov model's populations.
md.setWeights(np.array([populations.get(state, 0) / states.weights[state] for state in states.labels]))
print(f"Mean radius of gyration: {md.getWeights() @ mdtraj.compute_rg(md.toMDTraj()):.2f} nm")
