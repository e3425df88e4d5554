"""Measure the trainer.

speed              A step at full size and 60 residues, beside the bioemu package's network under autograd
landscape MD.xtc   Train from scratch on the first half of a peptide's MD, and compare with the second
curation FOLDER    Time the curation of more and more clusters, made from the models in a folder

stability_training.py measures fine-tuning on stabilities.
"""

import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
from common import ORACLE, build, describeMachine, measure, printHeader, printRow
from sampling import MODEL

import seeded  # isort: skip

LENGTH, TIMED_STEPS = 60, 3
SMALL = {"dim_model": 128, "dim_pair": 32, "dim_hidden": 256, "num_layers": 4, "num_heads": 8, "dropout": 0}
FROM_SCRATCH = {"network": SMALL, "optimizer": "muon", "learning_rate": 3e-3, "time_exponent": 1.6, "batch_size": 64}


def timeSteps(step: Any) -> float:
    step()
    start = time.perf_counter()
    for _ in range(TIMED_STEPS):
        step()
    return (time.perf_counter() - start) / TIMED_STEPS


def timeUpstream(batch: str) -> float:
    import torch  # type: ignore[import-not-found]
    from upstream import Upstream

    upstream = Upstream(MODEL, seeded.sequence(LENGTH), *seeded.embedding(LENGTH), dropout=None)
    optimizer = torch.optim.AdamW(upstream.network.parameters(), 1e-5, fused=True)
    return timeSteps(lambda: upstream.takeStep(int(batch), optimizer))


def timeOurs(batch: str) -> float:
    from openmmbioemu import Embedding, Generator, native

    embedding = Embedding(seeded.sequence(LENGTH), *seeded.embedding(LENGTH))
    generator = Generator(embedding.sequence, MODEL, embedding=embedding)
    generator.setFilter("none")
    generator.setNumSteps(2)
    protein, settings = native.TrainingProtein(embedding._native), native.TrainingSettings()
    protein.addStructures(generator.sample(1, seed=1)._native)
    del generator
    settings.batchSize = int(batch)
    trainer = native.Trainer.create(native.Model(str(MODEL)), settings)
    return timeSteps(lambda: (trainer.addStructures(protein, 0, 1), trainer.step(1e-5)))


def speed(_: Path) -> None:
    build("seeded")
    printHeader("Batch", "Seconds a step", "Upstream", "Ratio", "Memory, GB", "Upstream", "Share")
    for batch in (4, 16):
        ours, peer = (
            measure(sys.executable, __file__, "timeOurs", batch),
            measure(ORACLE, __file__, "timeUpstream", batch),
        )
        times = f"{ours.value:.2f}", f"{peer.value:.2f}", f"{peer.value / ours.value:.1f}x"
        printRow(
            [batch, *times, f"{ours.gigabytes:.1f}", f"{peer.gigabytes:.1f}", f"{ours.gigabytes / peer.gigabytes:.2f}"]
        )


def sample(sequence: str, folder: Path, count: int) -> Any:
    from openmmbioemu import Generator

    generator = Generator(sequence, folder, embedding=folder / "embeddings")
    generator.setFilter("none")
    return generator.sample(count, seed=1)


def landscape(folder: Path, trajectory: str) -> None:
    from openmm import unit

    from openmmbioemu import Ensemble, EnsembleComparison, Trainer
    from openmmbioemu.topology import getSequence

    md = Ensemble.load(trajectory)
    sequence = getSequence(md.topology)
    dataset = {"structures": trajectory, "embedding": "learned", "validation": 0.5}
    settings = FROM_SCRATCH | {"datasets": [dataset], "steps": 3000, "checkpoint_every": 500}
    trained = sample(sequence, Trainer(settings | {"output": folder / "trained"}).train(), 5000)
    unchanged = settings | {"output": folder / "untrained", "steps": 1, "learning_rate": 0}
    untrained = sample(sequence, Trainer(unchanged).train(), 5000)
    named = {
        "Trained, valid samples": trained[trained.findValidFrames()],
        "The first half of the MD": md[: len(md) // 2],
    }
    comparison = EnsembleComparison(md[len(md) // 2 :], named | {"Untrained, all samples": untrained})
    printHeader("Against the second half", "Valid", "Free-energy MAE, kcal/mol", "States covered", "Off the map")
    for (name, summary), source in zip(comparison.summaries.items(), (trained, md, untrained), strict=True):
        error = summary.differences.freeEnergyMae.value_in_unit(unit.kilocalorie_per_mole)
        shares = f"{summary.differences.stateCoverage:.0%}", f"{summary.offMap:.0%}"
        printRow([name, f"{len(source.findValidFrames()) / len(source):.1%}", f"{error:.2f}", *shares])


def curation(folder: Path, models: str) -> None:
    """Each cluster is ten copies of a real backbone under a random sequence, half of them bent in the middle."""
    import gemmi

    from openmmbioemu import curate

    random, names = (
        np.random.default_rng(0),
        [gemmi.expand_one_letter(one, gemmi.ResidueKind.AA) for one in "ADEFIKLMNQRSTVWY"],
    )
    templates = [gemmi.read_structure(str(path)) for path in sorted(Path(models).glob("*.pdb.gz"))]
    templates = [one for one in templates if 80 <= len(one[0][0]) <= 160]
    printHeader("Clusters", "Structures", "Kept clusters", "Seconds", "Seconds for 100 clusters")
    for count in (50, 200, 800):
        (corpus := folder / f"models-{count}").mkdir()
        for cluster in range(count):
            structure = templates[cluster % len(templates)].clone()
            for residue in (chain := structure[0][0]):
                residue.name = random.choice(names)
            for copy in range(10):
                for atom in (atom for residue in list(chain)[len(chain) // 2 :] for atom in residue if copy == 5):
                    atom.pos = gemmi.Position(atom.pos.y, -atom.pos.x, atom.pos.z)
                structure.write_pdb(str(corpus / f"{cluster}-{copy}.pdb"))
        start = time.perf_counter()
        kept = curate(corpus, folder / f"curated-{count}")["low pLDDT"]["clusters"]
        seconds = time.perf_counter() - start
        printRow([count, 10 * count, kept, f"{seconds:.1f}", f"{100 * seconds / count:.1f}"])


if __name__ == "__main__":
    if sys.argv[1:2] in (["timeOurs"], ["timeUpstream"]):
        print(globals()[sys.argv[1]](*sys.argv[2:]))
    elif sys.argv[1:2] and sys.argv[1] in ("speed", "landscape", "curation"):
        print(describeMachine())
        with tempfile.TemporaryDirectory() as scratch:
            globals()[sys.argv[1]](Path(scratch), *sys.argv[2:])
    else:
        sys.exit(__doc__)
