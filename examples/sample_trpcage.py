"""Samples Trp-cage with the demo model, saves the ensemble, and measures it with MDTraj."""

import mdtraj

from openmmbioemu import Generator

generator = Generator("NLYIQWLKDGGPSSGRPPPS", model="demo")
ensemble = generator.sample(50, seed=1)
ensemble.save("trpcage-ensemble")

radius = mdtraj.compute_rg(ensemble.toMDTraj())
print(f"{len(ensemble)} samples from {ensemble.getProvenance()['attempts']} attempts")
print(f"Radius of gyration: {radius.mean():.2f} +- {radius.std():.2f} nm")
