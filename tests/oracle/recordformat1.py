"""Writes tests/data/format1, one small example of each stored format 1. It needs MMseqs2.

The examples show what users have on disk, so only the release that defined format 1 (commit 03520d9) may write them.
Later versions must read them as they are. The inputs are the demo model's samples and made-up data.
"""

import gzip
import os
import pickle
import shutil
import sys
from pathlib import Path

import mdtraj
import numpy as np
import openmm
import seeded
import seededalphafold
import yaml

from openmmbioemu import Embedding, Ensemble, Generator, SequenceEncoder, colabfold, curate
from openmmbioemu.commands import main

# Some formats store absolute paths. The tests replace this prefix with that of their own copy.
WORK_DIRECTORY = Path("/tmp/format1")
OUTPUT_DIRECTORY = Path(__file__).absolute().parents[1] / "data/format1"
CHIGNOLIN, TRPCAGE, PEPTIDE = "GYDPETGTWG", "NLYIQWLKDGGPSSGRPPPS", "GYDP"


def runCommand(line):
    if main(line.split()) != 0:
        sys.exit(f"The command failed: {line}")


def createBondForce():
    force = openmm.CustomBondForce("2 * (r - 0.8)^2")
    force.addBond(1, 45)
    return force


def writeSampleDirectories():
    Path("inputs/bond.xml").write_text(openmm.XmlSerializer.serialize(createBondForce()))
    runCommand(f"sample {CHIGNOLIN} 6 samples/plain --model demo --seed 1")
    runCommand(f"sample {CHIGNOLIN} 8 samples/steered --model demo --seed 2 --forces inputs/bond.xml --num-particles 8")
    runCommand(f"sample {CHIGNOLIN} 6 samples/sharded --model demo --seed 3 --shard 1/2")
    plain = Ensemble.load("samples/plain")
    saved = Ensemble(plain.topology, plain.getPositions(), [1, 2, 3, 4, 5, 5])
    saved.setRuns([0, 4], 10 * openmm.unit.picosecond)
    saved.save("samples/saved")


def writeSeedDirectories():
    arguments = "samples/plain -n 2 --force-field amber99sbildn.xml amber99_obc.xml --threads 1"
    runCommand(f"seed {arguments} -o seeds/complete")
    runCommand(f"seed {arguments} -o seeds/sharded --shard 1/2")


def writeTrainingDirectory():
    trajectory = Ensemble.load("samples/plain").toMDTraj()
    Ensemble.fromMDTraj(trajectory.atom_slice(trajectory.topology.select("resid 0 to 3"))).save("inputs/peptide")
    settings = {
        "output": "../training",
        "network": {"dim_model": 4, "dim_pair": 2, "dim_hidden": 4, "num_layers": 1, "num_heads": 1},
        "datasets": [{"structures": "peptide", "embedding": "learned", "validation": 0.34}],
        "steps": 4,
        "batch_size": 2,
        "learning_rate": 0.001,
        "checkpoint_every": 2,
        "validation_draws": 1,
        "threads": 1,
    }
    Path("inputs/train.yaml").write_text(yaml.safe_dump(settings, sort_keys=False))
    runCommand("train inputs/train.yaml")
    Path("training/loss.png").unlink()  # It is large, and no program reads it.


def writeCurationDirectory():
    samples = Generator(TRPCAGE, "demo").sample(3, seed=4).toMDTraj()
    Path("inputs/models").mkdir()
    for name, frameIndex, plddt in (("first", 0, 95), ("second", 1, 90), ("third", 2, 85), ("duplicate", 0, 82)):
        samples[frameIndex].save_pdb("model.pdb", bfactors=np.full(samples.n_atoms, plddt))
        Path(f"inputs/models/{name}.pdb.gz").write_bytes(gzip.compress(Path("model.pdb").read_bytes(), mtime=0))
    Path("model.pdb").unlink()
    Path("inputs/models/empty.pdb").touch()
    curate("inputs/models", "curation", threads=1, minMembers=4, maxCoil=1)


def writeGenerators():
    generator = Generator(CHIGNOLIN, "demo")
    Path("generators/default.xml").write_text(generator.toXml())
    generator = Generator(CHIGNOLIN, "demo", platform="CPU", properties={"Precision": "single"})
    generator.setSampler("heun")
    generator.setNumSteps(12)
    generator.setNoise(0.75)
    generator.setTimeRange(0.98, 0.002)
    generator.setDropout(0.05)
    generator.setFilter("strict")
    generator.setMaxAttempts(500)
    generator.setTemperature(310)
    generator.setNumParticles(16)
    generator.setUsePhysicalPotential(True)
    generator.addForce(createBondForce())
    Path("generators/steered.xml").write_text(generator.toXml())
    Path("generators/steered.pickle").write_bytes(pickle.dumps(generator))
    # An embedding that has no file is written to the cache, and one that has is stored by its path.
    for name, embedding in (("cached", Embedding(PEPTIDE, *seeded.embedding(4))), ("files", "training/embeddings")):
        Path(f"generators/{name}.xml").write_text(Generator(PEPTIDE, "training", embedding=embedding).toXml())


def writeCaches():
    """The server's reply is made up, so nothing is sent."""
    colabfold.search = lambda _server, _sequence: "job"
    colabfold.download = lambda _server, _job: ">101\nGYDP\n>one\nGF-P\n\0\n>101\nGYDP\n>two\nA-DaP\n\0"
    alignment = colabfold.fetchAlignment(PEPTIDE)
    parameters = seededalphafold.writeParameters(Path("parameters.npz"))
    SequenceEncoder(parameters).encode(alignment)
    parameters.unlink()


def writeBenchmarkResults():
    benchmarkDirectory = Path("inputs/benchmark/multiconf_benchmark_0.1/domainmotion")
    (benchmarkDirectory / "reference/chignolin").mkdir(parents=True)
    (benchmarkDirectory / "testcases.csv").write_text(f"test_case,sequence\nchignolin,{CHIGNOLIN}\n")
    references = mdtraj.load("samples/steered/samples.xtc", top="samples/steered/topology.pdb")
    for index in range(2):
        references[index].save_pdb(str(benchmarkDirectory / f"reference/chignolin/{index}.pdb"))
    runCommand("benchmark Demo=samples/plain --benchmarks domain-motion --data inputs/benchmark -o benchmark")
    Path("benchmark/report.html").unlink()  # Its images are large, and no program reads it.


if __name__ == "__main__":
    WORK_DIRECTORY.mkdir()
    os.chdir(WORK_DIRECTORY)
    os.environ["OPENMM_BIOEMU_CACHE"] = str(WORK_DIRECTORY / "cache")
    Path("inputs").mkdir()
    Path("generators").mkdir()
    writeSampleDirectories()
    writeSeedDirectories()
    writeTrainingDirectory()
    writeCurationDirectory()
    writeGenerators()
    writeCaches()
    writeBenchmarkResults()
    shutil.move(WORK_DIRECTORY, OUTPUT_DIRECTORY)
