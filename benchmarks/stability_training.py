"""Fine-tune a folding free energy, and measure the result by independent sampling.

asp7 asp7.xtc       Train a network on two states of the peptide mixed 80:20, and fine-tune it to +0.15 kcal/mol
chignolin 1UAO.pdb  Fine-tune the demo model to +0.45 kcal/mol, with its own samples as the structures
trpcage 1L2Y.pdb    The same, to +0.25 kcal/mol

Each target is about 1 kcal/mol above the starting model's free energy. Run it again to resume.
"""

import argparse
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from common import describeMachine, printHeader, printRow
from openmm import unit

from openmmbioemu import Ensemble, EnsembleAnalyzer, Generator, Trainer
from openmmbioemu.topology import getSequence

TARGETS = {"asp7": 0.15, "chignolin": 0.45, "trpcage": 0.25}  # In kcal/mol
STAGES = "start", "open-loop", "feedback"
ONE_THREAD = {"Threads": "1"}
DATASET_SIZE, DATASET_SEED, EVALUATION_SEED = 1000, 2, 1


@dataclass
class System:
    """The starting model, its structures dataset, and the settings of the fine-tuning."""

    reference: Ensemble
    model: Path | str
    embeddingDirectory: Path | None
    structures: dict[str, Any]
    settings: dict[str, Any]


def prepareAsp7(trajectory: Path, directory: Path, stepCount: int) -> System:
    """The two states are the frames with over 80%, and with under 20%, of the contacts of a compact frame."""
    md = Ensemble.load(trajectory)
    reference = md[np.argsort(md.getPositions()._value.var(axis=1).sum(axis=1))[len(md) // 20]]
    contacts = EnsembleAnalyzer(reference).compute(md, "soft-contacts")[:, 0]
    isFolded, isUnfolded = contacts > 0.8, contacts < 0.2
    np.save(directory / "weights.npy", 0.8 * isFolded / isFolded.sum() + 0.2 * isUnfolded / isUnfolded.sum())
    structures = {"structures": trajectory, "frame_weights": directory / "weights.npy", "validation": 0}
    # A state is chosen at late times, where the loss is noisy, so a large batch serves better than a wide network.
    network = {"dim_model": 64, "dim_pair": 32, "dim_hidden": 128, "num_layers": 4, "num_heads": 4, "dropout": 0}
    pretraining = {
        "network": network,
        "optimizer": "muon",
        "learning_rate": 5e-3,
        "steps": stepCount,
        "batch_size": 128,
    }
    pretraining |= {"datasets": [structures | {"embedding": "learned"}], "threads": 1, "output": directory / "start"}
    model = Trainer(pretraining).train()
    settings = {"steps": 150, "batch_size": 64, "learning_rate": 2e-4}
    return System(reference, model, model / "embeddings", structures, settings)


def prepareDemo(structureFile: Path, directory: Path) -> System:
    reference = Ensemble.load(structureFile)[0]
    generator = Generator(getSequence(reference.topology), "demo", properties=ONE_THREAD)
    generator.sampleToFolder(directory / "samples", DATASET_SIZE, DATASET_SEED)
    structures = {"structures": directory / "samples", "validation": 0}
    # The product of steps and learning_rate is that of the defaults.
    return System(reference, "demo", None, structures, {"steps": 100, "learning_rate": 1e-4})


def fineTune(system: System, target: float, hasFeedback: bool, seed: int, outputDirectory: Path) -> Path:
    referenceFile = outputDirectory.with_suffix(".pdb")
    if not referenceFile.exists():
        system.reference.save(referenceFile)
    stability = {"reference": referenceFile, "folding_free_energy": f"{target} kcal/mol"}
    embedding = {"embedding": system.embeddingDirectory} if system.embeddingDirectory else {}
    settings = system.settings | {"model": system.model, "output": outputDirectory, "seed": seed, "threads": 1}
    settings |= {"datasets": [system.structures | embedding, stability | embedding], "draws_per_step": 2}
    return Trainer(settings | {"warmup_steps": 10, "stability_feedback": hasFeedback}).train()


def measureStability(system: System, model: Path | str, sampleCount: int) -> list[str]:
    """Return the table cells of the valid fraction, the folding free energy and its 95% interval."""
    embedding = system.embeddingDirectory or (None if model == "demo" else Path(model, "embeddings"))
    generator = Generator(getSequence(system.reference.topology), model, embedding=embedding, properties=ONE_THREAD)
    samples = generator.sample(sampleCount, EVALUATION_SEED)
    folding = EnsembleAnalyzer(system.reference).computeStability(samples).folding
    value, lower, upper = (
        np.nan if energy is None else energy.value_in_unit(unit.kilocalorie_per_mole)
        for energy in (folding.value, folding.lower, folding.upper)
    )
    return [
        f"{sampleCount / samples.getProvenance()['attempts']:.1%}",
        f"{value:+.2f}",
        f"{lower:+.2f} to {upper:+.2f}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("system", choices=TARGETS)
    parser.add_argument("file", type=Path)
    parser.add_argument("--output-dir", type=Path, default=Path("stability-training"))
    parser.add_argument("--stages", nargs="+", choices=STAGES, default=STAGES)
    parser.add_argument("--num-samples", type=int, default=1500)
    parser.add_argument("--seed", type=int, default=0, help="of the fine-tuning")
    parser.add_argument("--steps", type=int, help="of the fine-tuning; a larger number extends a finished run")
    parser.add_argument("--pretraining-steps", type=int, default=4000, help="for asp7")
    options = parser.parse_args()
    directory, target = options.output_dir / options.system, TARGETS[options.system]
    directory.mkdir(parents=True, exist_ok=True)
    if options.system == "asp7":
        system = prepareAsp7(options.file, directory, options.pretraining_steps)
    else:
        system = prepareDemo(options.file, directory)
    if options.steps:
        system.settings["steps"] = options.steps

    print(describeMachine())
    printHeader(options.system, "Valid", "Folding free energy, kcal/mol", "95% interval", "Target", "Training, CPU s")
    for stage in options.stages:
        model, startTime = system.model, time.process_time()
        if stage != "start":
            model = fineTune(system, target, stage == "feedback", options.seed, directory / f"{stage}-{options.seed}")
        seconds = time.process_time() - startTime
        printRow([stage, *measureStability(system, model, options.num_samples), f"{target:+.2f}", f"{seconds:.0f}"])


if __name__ == "__main__":
    main()
