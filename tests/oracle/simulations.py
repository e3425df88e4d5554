"""Simulated ensembles with known distributions, for measuring the error rates of intervals and tests.

A design draws a latent variable for each frame. Under the frames' weights it is standard normal in every design, so
every true value is known, and any two designs satisfy the null hypothesis of a comparison.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np
from openmm import app
from scipy import signal, special

from openmmbioemu import Ensemble, native


@dataclass
class Draw:
    latent: np.ndarray
    weights: np.ndarray | None = None
    runStarts: range = range(0)
    ancestors: np.ndarray | None = None

    def createEnsemble(self, topology=None, positions=None):
        if topology is None:
            topology, positions = app.Topology(), np.zeros((len(self.latent), 0, 3))
        ensemble = Ensemble(topology, positions, self.weights)
        ensemble.setRuns(self.runStarts, 10)
        if self.ancestors is not None:
            steering = native.Steering()
            steering.ancestors, steering.energies = self.ancestors.tolist(), [0.0] * len(self.latent)
            ensemble._native.setSteering(steering)
        return ensemble


def drawIndependent(random, frameCount):
    return Draw(random.normal(size=frameCount))


def drawDiffusion(random, frameCount, correlationTime, runCount=1, segmentCount=1):
    """Independent Ornstein-Uhlenbeck runs, each stored as `segmentCount` consecutive runs."""
    decay = np.exp(-1 / correlationTime)
    noise = random.normal(size=(runCount, frameCount // runCount))
    noise[:, 1:] *= np.sqrt(1 - decay**2)
    latent = signal.lfilter([1], [1, -decay], noise).ravel()
    return Draw(latent, runStarts=range(0, frameCount, frameCount // (runCount * segmentCount)))


def drawJumps(random, frameCount, dwellTime):
    """One run that jumps to an independent value after geometrically distributed dwell times."""
    visitIndices = np.cumsum(random.random(frameCount) < 1 / dwellTime)
    return Draw(random.normal(size=frameCount + 1)[visitIndices], runStarts=range(1))


def drawImportanceSample(random, frameCount, shift):
    """The weights depend on the state, as after removing a bias."""
    latent = random.normal(shift, size=frameCount)
    return Draw(latent, np.exp(-shift * latent))


def drawRandomWeights(random, frameCount):
    return Draw(random.normal(size=frameCount), random.lognormal(size=frameCount))


def drawFamilies(random, familyCount):
    """Families of unequal sizes and weights in random order, whose members have a correlation of 0.9."""
    ancestors = random.permutation(np.repeat(np.arange(familyCount), random.geometric(0.2, familyCount)))
    latent = np.sqrt(0.9) * random.normal(size=familyCount)[ancestors]
    latent += np.sqrt(0.1) * random.normal(size=len(ancestors))
    return Draw(latent, random.lognormal(0, 0.3, familyCount)[ancestors], ancestors=ancestors)


DESIGNS = {
    "independent": partial(drawIndependent, frameCount=500),
    "independent, large": partial(drawIndependent, frameCount=5000),
    "independent, small": partial(drawIndependent, frameCount=10),
    "MD": partial(drawDiffusion, frameCount=2000, correlationTime=10),
    "MD, short": partial(drawDiffusion, frameCount=600, correlationTime=20),
    "MD, 3 correlation times": partial(drawDiffusion, frameCount=600, correlationTime=200),
    "MD, jumps": partial(drawJumps, frameCount=2000, dwellTime=20),
    "MD, 40 short runs": partial(drawDiffusion, frameCount=1000, correlationTime=100, runCount=40),
    "MD, 100 segments": partial(drawDiffusion, frameCount=2000, correlationTime=20, segmentCount=100),
    "importance weights": partial(drawImportanceSample, frameCount=500, shift=1.0),
    "heavy-tailed weights": partial(drawImportanceSample, frameCount=200, shift=1.5),
    "random weights": partial(drawRandomWeights, frameCount=100),
    "steered": partial(drawFamilies, familyCount=100),
    "steered, small": partial(drawFamilies, familyCount=12),
}


def computeStability(draw, unfoldedProbability):
    contacts = 1.0 * (special.ndtr(draw.latent) > unfoldedProbability)
    return native.Stability.compute(contacts, draw.createEnsemble()._native, 295)


def getFoldingEnergy(unfoldedProbability):
    """The true value in kJ/mol. Contacts of 0 and 1 have a foldedness of sigmoid(-10) and sigmoid(10)."""
    foldedness = np.dot([unfoldedProbability, 1 - unfoldedProbability], special.expit([-10, 10]))
    return -0.0083144626 * 295 * special.logit(foldedness)


def computeCoverageInterval(draw, hitProbabilities):
    """Each reference is hit in one range of the latent variable's quantiles."""
    starts = np.arange(len(hitProbabilities)) / len(hitProbabilities)
    isHit = (special.ndtr(draw.latent)[:, None] - starts) % 1 < hitProbabilities
    coverage = native.Coverage(1.0 - isHit, False, draw.createEnsemble()._native, [1.0] * len(hitProbabilities))
    return coverage.getInterval(0.5)


class Population:
    """Maps the latent variable to the frames of an ensemble, by the rank of their radius of gyration."""

    def __init__(self, ensemble):
        positions = ensemble.getPositions()._value
        self.topology, self.positions = ensemble.topology, positions[positions.var(axis=1).sum(axis=1).argsort()]

    def createEnsemble(self, draw, shift=0.0):
        """A `shift`, in standard deviations of the latent variable, favors expanded frames."""
        ranks = (special.ndtr(draw.latent + shift) * (len(self.positions) - 1e-6)).astype(int)
        return draw.createEnsemble(self.topology, self.positions[ranks])


def createVibrations(structure, draw, random, localAmplitude):
    """Uncorrelated noise of 0.03 nm on each atom. The latent variable only displaces residues 9 to 11 (from 0)."""
    positions = structure.getPositions(0)._value
    isLocal = np.array([9 <= atom.residue.index <= 11 for atom in structure.topology.atoms()])
    frames = positions + 0.03 * random.standard_normal((len(draw.latent), *positions.shape), np.float32)
    frames[:, isLocal, 0] += localAmplitude * draw.latent[:, None]
    return draw.createEnsemble(structure.topology, frames)
