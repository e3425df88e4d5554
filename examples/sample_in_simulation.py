"""An ordinary OpenMM script in water, to which three lines add starts from BioEmu.

With no arguments this is chignolin and the demo model. For your own protein, give a PDB file, a model and an alignment.
"""

import argparse

from openmm import LangevinMiddleIntegrator, app, unit

from openmmbioemu import Generator, Seeder

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("pdb", nargs="?")
parser.add_argument("--model", default="demo", help="such as bioemu-v1.1")
parser.add_argument("--msa", help="an A3M file")
options = parser.parse_args()

if options.pdb is None:  # Something to stand in for your file
    options.pdb = "chignolin.pdb"
    Generator("GYDPETGTWG", "demo").sample(1, seed=1).addSideChains().save(options.pdb)

pdb = app.PDBFile(options.pdb)
forceField = app.ForceField("amber14-all.xml", "amber14/tip3p.xml")
modeller = app.Modeller(pdb.topology, pdb.positions)
modeller.addHydrogens(forceField)
# More room than usual, since samples may be wider than this structure.
modeller.addSolvent(forceField, padding=2 * unit.nanometer, boxShape="dodecahedron")
system = forceField.createSystem(modeller.topology, app.PME, constraints=app.HBonds)
integrator = LangevinMiddleIntegrator(300 * unit.kelvin, 1 / unit.picosecond, 2 * unit.femtoseconds)
simulation = app.Simulation(modeller.topology, system, integrator)

ensemble = Generator(modeller.topology, options.model, msa=options.msa).sample(100, seed=1)
for seed in Seeder(modeller.topology, system).seed(ensemble.selectDiverse(3)):
    seed.apply(simulation.context)
    simulation.step(200)
    energy = simulation.context.getState(energy=True).getPotentialEnergy()
    print(f"Sample {seed.frameIndex}, with a weight of {seed.weight:.0%}: {energy.format('%.0f')} after 200 steps")
