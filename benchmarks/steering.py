"""Measure steering.

reweighting   Steered chignolin against a large unsteered ensemble with the same tilt in its weights
rare          Network calls for an effective sample of a rare state, with steering and without
physical      The share of valid samples with the physical potential and without
overhead      What the forces add to the time, at full size
"""

import itertools
import sys
import tempfile
import time
from typing import Any

import numpy as np
import openmm
from common import build, describeMachine, printHeader, printRow
from sampling import MODEL

from openmmbioemu import Ensemble, Generator

import seeded  # isort: skip

CHIGNOLIN, TRPCAGE = "GYDPETGTWG", "NLYIQWLKDGGPSSGRPPPS"
THERMAL_ENERGY = 2.4943  # In kJ/mol, at 300 K
# The defaults when steered: time points, noise and network calls
SAMPLERS = {"multistep": (33, 1, 32), "dpm": (100, 0.5, 198)}


def createGenerator(sampler: str, sequence: str = CHIGNOLIN, model: Any = "demo", **options: Any) -> Generator:
    generator = Generator(sequence, model, **options)
    generator.setSampler(sampler)
    generator.setNumSteps(SAMPLERS[sampler][0])
    generator.setNoise(SAMPLERS[sampler][1])
    return generator


def findAlphaCarbons(topology: Any) -> list[int]:
    return [atom.index for atom in topology.atoms() if atom.name == "CA"]


def restrain(generator: Generator, energy: str, first: int = 0, second: int = -1) -> Generator:
    force, atoms = openmm.CustomBondForce(energy), findAlphaCarbons(generator.getTopology())
    force.addBond(atoms[first], atoms[second])
    generator.addForce(force)
    return generator


def measureDistance(ensemble: Ensemble, first: int = 0, second: int = -1) -> Any:
    positions = ensemble.getPositions()._value[:, findAlphaCarbons(ensemble.topology)]
    return np.linalg.norm(positions[:, first] - positions[:, second], axis=1)


def getEffectiveSize(weights: Any) -> float:
    return weights.sum() ** 2 / (weights**2).sum()


def reweighting() -> None:
    """The largest gap between the two cumulative distributions of a distance, restrained or not."""
    printHeader("Sampler", "Well, nm", "Effective samples", "Reweighted", "Gap, ends", "Gap, CA 3 to 8", "Limit at 5%")
    for sampler, count in (("multistep", 10000), ("dpm", 3000)):
        plain = createGenerator(sampler).sample(count, seed=1)
        for center in (0.5, 1.2, 2.0):
            steered = restrain(createGenerator(sampler), f"50 * (r - {center})^2").sample(count // 3, seed=2)
            factors = np.exp(-50 * (measureDistance(plain) - center) ** 2 / THERMAL_ENERGY)
            weights, gaps = np.concatenate([factors / factors.sum(), -steered.getWeights()]), []
            for pair in ((0, -1), (2, 7)):
                order = np.concatenate([measureDistance(one, *pair) for one in (plain, steered)]).argsort()
                gaps.append(f"{np.abs(weights[order].cumsum()).max():.3f}")
            sizes = steered.getEffectiveSampleSize(), getEffectiveSize(factors)
            limit = 1.36 * np.sqrt(1 / sizes[0] + 1 / sizes[1])
            printRow([sampler, center, *(f"{size:.0f}" for size in sizes), *gaps, f"{limit:.3f}"])


def measureWorth(ensemble: Ensemble) -> float:
    """How many independent frames would give the mean CA distances as exactly (Chan and Lai's estimate of variance)."""
    pairs = itertools.combinations(range(ensemble.topology.getNumResidues()), 2)
    distances = np.transpose([measureDistance(ensemble, *pair) for pair in pairs if pair[1] - pair[0] > 2])
    weights = ensemble.getWeights()
    distances -= weights @ distances
    families = np.zeros((ensemble.getAncestors().max() + 1, distances.shape[1]))
    np.add.at(families, ensemble.getAncestors(), weights[:, None] * distances)
    return (weights @ distances**2).sum() / (families**2).sum()


def rare() -> None:
    """The state is the chain stretched beyond some length. A steered sample counts only if it is in the state."""
    count, calls = 12000, SAMPLERS["multistep"][2]
    lengths = measureDistance(plain := createGenerator("multistep").sample(20000, seed=1))
    printHeader("Length, nm", "Share", "By steering", "Ancestors", "Effective samples", "Gain", "On dpm")
    for length in np.quantile(lengths, [0.993, 0.998]):
        steered = restrain(createGenerator("multistep"), f"500 * max(0, {length + 0.05} - r)^2").sample(count, seed=2)
        record, isInside = steered.getProvenance(), measureDistance(steered) > length
        share = np.sum(lengths > length) / plain.getProvenance()["attempts"]
        unbiased = steered.getWeights() * np.exp(steered.getBiasEnergies()._value.clip(max=100) / THERMAL_ENERGY)
        estimate = unbiased[isInside].sum() * np.exp(-record["steering"]["freeEnergy"] / THERMAL_ENERGY)
        inside = steered[isInside].removeBias()
        sizes = inside.getEffectiveSampleSize(), measureWorth(inside)
        gain, shares = sizes[1] / record["attempts"] / share, (f"{share:.2%}", f"{estimate:.2%}")
        printRow([f"{length:.2f}", *shares, *map(round, sizes), f"{gain:.1f}x", f"{gain * 98 / calls:.0f}x"])


def physical() -> None:
    printHeader("Sampler", "Dropout", "Valid without", "Valid with")
    for sampler in SAMPLERS:
        for dropout in (0, 0.1):
            generator, shares = createGenerator(sampler, TRPCAGE), []
            generator.setDropout(dropout)
            generator.setFilter("none")
            for isUsed in (False, True):
                generator.setUsePhysicalPotential(isUsed)
                shares.append(f"{len(generator.sample(512, seed=1).findValidFrames()) / 512:.1%}")
            printRow([sampler, dropout, *shares])


def overhead() -> None:
    """The faster of two runs each, with the sampler that leaves the forces the largest share."""
    build("seeded")
    printHeader("Residues", "Seconds a sample", "With a distance and an RMSD", "With the physical potential")
    for length, count in ((20, 64), (100, 16)):
        with tempfile.TemporaryDirectory() as folder:
            seeded.writeEmbedding(folder, length)
            generators = [createGenerator("multistep", seeded.sequence(length), MODEL, embedding=folder) for _ in "abc"]
        for generator in generators:
            generator.setFilter("none")
            generator.setNumParticles(count)
        # So soft that stand-in weights, whose samples are not proteins, do not collapse.
        rmsd = openmm.CustomCVForce("0.1 * rmsd^2")
        rmsd.addCollectiveVariable("rmsd", openmm.RMSDForce(generators[0].sample(1).getPositions(0)))
        restrain(generators[1], "0.1 * r^2").addForce(rmsd)
        generators[2].setUsePhysicalPotential(True)
        plain, *steered = np.min([[timeAttempts(one, count) for one in generators] for _ in range(2)], axis=0)
        printRow([length, f"{plain / count:.3f}", *(f"{seconds / plain - 1:+.1%}" for seconds in steered)])


def timeAttempts(generator: Generator, count: int) -> float:
    from openmmbioemu import native

    start = time.perf_counter()
    run = native.SamplingRun(generator._withForces(), count, 1)
    run.add(*run.generateAttempts(0, count))
    return time.perf_counter() - start


if __name__ == "__main__":
    if sys.argv[1:] not in (["reweighting"], ["rare"], ["physical"], ["overhead"]):
        sys.exit(__doc__)
    print(describeMachine())
    globals()[sys.argv[1]]()
