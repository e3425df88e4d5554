"""Umbrella sampling of chignolin's end-to-end distance, recombined by MBAR, beside plain sampling. It needs pymbar."""

import argparse

import numpy as np
from openmm import CustomBondForce, unit
from pymbar import MBAR

from openmmbioemu import Ensemble, Generator

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--samples", type=int, default=2000, help="of each window; plain sampling gets as many as all")
count = parser.parse_args().samples

generator = Generator("GYDPETGTWG", model="demo")
generator.setSampler("multistep")
generator.setNoise(1)
ends = [atom.index for atom in generator.getTopology().atoms() if atom.name == "CA"][::9]
thermal = (unit.MOLAR_GAS_CONSTANT_R * generator.getTemperature()).in_units_of(unit.kilojoule_per_mole)
centers, stiffness = np.linspace(0.5, 2.5, 6), 100


def measure(ensemble: Ensemble) -> np.ndarray:
    first, last = ensemble.getPositions().value_in_unit(unit.nanometer)[:, ends].swapaxes(0, 1)
    return np.linalg.norm(first - last, axis=1)


plain = measure(generator.sample(len(centers) * count, seed=0))

umbrella = CustomBondForce(f"0.5 * {stiffness} * (r - center)^2")
umbrella.addGlobalParameter("center", 0)
umbrella.addBond(*ends)
generator.addForce(umbrella)
windows = []
for seed, center in enumerate(centers, 1):
    umbrella.setGlobalParameterDefaultValue(0, center)
    window = generator.sample(count, seed=seed)
    # MBAR takes no weights, so draw by them.
    windows.append(np.random.default_rng(seed).choice(measure(window), count, p=window.getWeights()))

distances = np.concatenate(windows)
energies = 0.5 * stiffness * (distances - centers[:, None]) ** 2 / thermal._value
# The last state is the unbiased one, which has no samples.
weights = MBAR([*energies, np.zeros(len(distances))], [count] * len(centers) + [0]).weights()[:, -1]

edges = np.linspace(0.4, 2.6, 12)
shares = np.histogram(distances, edges, weights=weights)[0], np.histogram(plain, edges)[0] / len(plain)
recombined, direct = -thermal.value_in_unit(unit.kilocalorie_per_mole) * np.log(shares)
print("Distance, nm   Free energy, kcal/mol: MBAR   plain")
for row in zip((edges[1:] + edges[:-1]) / 2, recombined, direct, strict=True):
    print("{:12.1f} {:29.2f} {:7.2f}".format(*row))
print(f"The largest difference is {np.abs(recombined - direct).max():.2f} kcal/mol.")
