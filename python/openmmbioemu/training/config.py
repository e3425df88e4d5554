"""The settings of a training run. docs/training.md says what each means."""

import json
import math
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import yaml
from openmm import OpenMMException, unit

from ..files import PathLike, toPath
from ..models import RELEASED
from ..schema import Reader, bounded, compose, composeFile, expand

ENERGY_UNITS = {"kcal/mol": unit.kilocalorie_per_mole, "kj/mol": unit.kilojoule_per_mole}


@dataclass
class Network:
    """The keys of the bioemu package's score_model, with the released sizes."""

    dim_model: int = 512
    dim_pair: int = 256
    dim_hidden: int = 1024
    num_layers: int = 8
    num_heads: int = 32
    num_buckets: int = 64
    max_distance_relative: int = 128
    dropout: float = 0.1
    extra_residue_embeds: bool = False


@dataclass
class Rollout:
    samples: int = 32
    steps: int = 12
    end_time: float = 0.2
    recorded_steps: list[int] = field(default_factory=list)
    as_published: bool = False
    loss_weight: float = bounded(1.0, 0, 1e6)


@dataclass
class Dataset:
    weight: float | None = bounded(None, 1e-9, 1e9)
    validation: float | None = bounded(None, 0, 0.9)
    # The protein
    sequence: str | None = None
    msa: str | None = None
    embedding: str | None = None
    mutations: list[str] = field(default_factory=list)
    # Structures
    structures: list[Path] = field(default_factory=list)
    topology: Path | None = None
    chain: str | None = None
    stride: int = bounded(1, 1, 10**9)
    frame_weights: Path | None = None
    # A stability
    reference: Path | None = None
    folding_free_energy: str | None = None
    temperature: float = bounded(295.0, 100, 1000)
    contact_threshold: float = 0.5
    # Curated clusters
    clusters: Path | None = None
    only: Path | None = None
    max_length: int = bounded(500, 1, 10**6)

    def __post_init__(self) -> None:
        if sum(map(bool, (self.structures, self.reference, self.clusters))) != 1:
            raise ValueError("a dataset needs one of structures, reference and clusters")
        if self.msa and self.embedding:
            raise ValueError("a dataset takes an msa or an embedding, not both")
        unused = {
            "structures": ("topology", "frame_weights", "stride"),
            "reference": ("folding_free_energy", "temperature", "contact_threshold"),
            "clusters": ("only", "max_length"),
        }
        for kind, keys in unused.items():
            if not getattr(self, kind) and (given := [k for k in keys if getattr(self, k) != getattr(Dataset, k)]):
                raise ValueError(f"{given[0]} goes with {kind}")
        if self.clusters and (self.sequence or self.mutations or self.chain or self.embedding == "learned"):
            raise ValueError("clusters take no sequence, mutations, chain or learned embedding")
        if self.clusters and not (self.msa or self.embedding):
            raise ValueError("clusters need an msa (a folder of alignments, or single) or a folder as their embedding")
        if self.reference:
            if self.validation:
                raise ValueError("a stability is one number, so none of it can be held out for validation")
            self.getFoldedShare()

    def getFoldingFreeEnergy(self) -> unit.Quantity:
        text = (self.folding_free_energy or "").replace("\u2212", "-").lower()
        match = re.fullmatch(r"([-+]?(?:\d+\.?\d*|\.\d+))\s*(kcal/mol|kj/mol)", text)
        if not match:
            raise ValueError('a reference needs a folding_free_energy with its unit, such as "-1.5 kcal/mol"')
        return float(match[1]) * ENERGY_UNITS[match[2]]

    def getFoldedShare(self) -> float:
        thermal = unit.MOLAR_GAS_CONSTANT_R * self.temperature * unit.kelvin
        return (1 - math.tanh(self.getFoldingFreeEnergy() / thermal / 2)) / 2


@dataclass
class Config:
    output: Path | None = None
    model: str | None = None
    network: Network | None = None
    datasets: list[Dataset] = field(default_factory=list)
    seed: int = bounded(0, 0, 2**64 - 1)
    steps: int = bounded(1000, 1, 10**9)
    draws_per_step: int = bounded(1, 1, 65536)
    batch_size: int = 16
    optimizer: Literal["adamw", "muon"] = "adamw"
    learning_rate: float = bounded(1e-5, 0, 1e9)
    warmup_steps: int = bounded(100, 0, 10**9)
    schedule: Literal["cosine", "linear", "constant"] = "cosine"
    weight_decay: float = 0.01
    clip_norm: float = 1.0
    ema_decay: float = 0.999
    dropout: float | None = bounded(None, 0, 0.99)
    time_exponent: float = 1.0
    freeze: list[str] = field(default_factory=list)
    rollout: Rollout = field(default_factory=Rollout)
    stability_feedback: bool = True
    checkpoint_every: int = bounded(200, 1, 10**9)
    validation_draws: int = bounded(8, 1, 65536)
    device: str | None = None
    threads: int | None = bounded(None, 1, 4096)
    alphafold_parameters: Path | None = None
    cache_embeddings: bool = True

    def __post_init__(self) -> None:
        if (self.model is None) == (self.network is None):
            raise ValueError("give either the model to start from, or a network to train from scratch")
        if not self.output or not self.datasets:
            raise ValueError("there is no output folder" if self.datasets else "there are no datasets")
        if len({dataset.weight is None for dataset in self.datasets}) > 1:
            raise ValueError("give every dataset a weight, or none of them")

    def getLearningRate(self, step: int) -> float:
        """For the step of this number, from 1. The warm-up takes at most half of the run."""
        warmup = min(self.warmup_steps, self.steps // 2)
        if step <= warmup:
            return self.learning_rate * step / warmup
        done = (step - 1 - warmup) / (self.steps - warmup)
        shapes = {"constant": 1, "linear": 1 - done, "cosine": (1 + math.cos(math.pi * done)) / 2}
        return self.learning_rate * shapes[self.schedule]


def readConfig(source: PathLike | Mapping[str, Any]) -> Config:
    if isinstance(source, Mapping):
        name, folder = "the settings, as YAML", Path.cwd()
        root = compose(yaml.safe_dump(json.loads(json.dumps(source, default=os.fspath)), sort_keys=False), name)
    else:
        name, folder, root = str(source), toPath(source).absolute().parent, composeFile(toPath(source))
    config: Config = Reader(name, folder).read(root, Config, "the file")

    def locate(word: str | None, *keywords: str) -> str | None:
        return word if word is None or word in keywords or "://" in word else str(folder / expand(word))

    config.model = locate(config.model, "demo", *RELEASED)
    for dataset in config.datasets:
        dataset.msa = locate(dataset.msa, "single", "colabfold")
        dataset.embedding = locate(dataset.embedding, "learned")
        if dataset.sequence and re.search(r"[./]", dataset.sequence):
            dataset.sequence = locate(dataset.sequence)
    if config.model == "demo" and any(dataset.msa for dataset in config.datasets):
        raise OpenMMException("The demo model has embeddings of its own, so its datasets take no msa.")
    return config
