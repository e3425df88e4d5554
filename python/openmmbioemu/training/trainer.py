import dataclasses
import hashlib
import json
import math
import os
import tempfile
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np
import yaml
from openmm import OpenMMException

import openmmbioemu.native as native

from ..conditioning import takeEmbedding
from ..embedding import Embedding
from ..files import PathLike, createScratch, locking
from ..models import loadModel
from ..progress import logger, showProgress
from ..text import readLines
from ..values import Array, toInteger
from . import runfolder
from .config import Config, readConfig
from .datasets import Loader, getShares
from .feedback import SamplingSchedule, describeMeasurement, logFinalMeasurements

# These may differ when a run is resumed. The model and the data are compared by their contents.
FREE_SETTINGS = {"output", "model", "steps", "checkpoint_every", "validation_draws", "device", "threads"}
FREE_SETTINGS |= {"alphafold_parameters", "cache_embeddings", "datasets", "stability_feedback"}
DATASET_SETTINGS = "weight", "validation", "stride", "folding_free_energy", "temperature", "contact_threshold"


class Trainer:
    """Trains or fine-tunes a model, as a YAML file or a dict of the same keys says.

    Parameters
    ----------
    rank, numProcesses, address
        For several processes that share the work of each step. The one of rank 0 listens at the address, "host:port",
        and writes the output.
    device
        This process's, such as "cuda:1", in place of the one in the settings.
    """

    def __init__(
        self,
        settings: PathLike | Mapping[str, Any],
        *,
        rank: int = 0,
        numProcesses: int = 1,
        address: str = "",
        device: str | None = None,
    ) -> None:
        self._config = config = readConfig(settings)
        config.device = device or config.device
        assert config.output is not None
        self.folder: Path = config.output
        self._count = toInteger(numProcesses, "The number of processes", 1)
        self._rank = toInteger(rank, "The rank", 0, self._count - 1)
        if config.draws_per_step < self._count:
            raise OpenMMException(f"draws_per_step must be at least the number of processes, {self._count}.")
        runfolder.checkOwnership(self.folder)
        model, self._modelConfig = createStartingModel(config)
        loader = Loader(config)
        self._sources = []
        for number, dataset in enumerate(config.datasets, 1):
            try:
                self._sources.append(loader.load(dataset))
            except OpenMMException as error:
                raise OpenMMException(f"Dataset {number}: {error}") from error
            if not self._sources[-1].training:
                raise OpenMMException(f"Dataset {number} has nothing to train on.")
        self._shares, self._learned = getShares(config.datasets), list(loader.learned)
        self._record = describe(config, model.getHash(), [source.digest for source in self._sources])
        runfolder.checkSettings(self.folder, self._record)
        options = createSettings(config, self._rank, self._count, address)
        self._native = native.Trainer.create(model, options, [one._native for one in loader.learned.values()])

    def getNumSteps(self) -> int:
        """Those that are done."""
        return self._native.getNumSteps()

    def train(self) -> Path:
        """Go on from the last checkpoint to the last step, and give the folder, which a Generator takes as a model."""
        config, isWriter = self._config, self._rank == 0
        with ExitStack() as stack:
            if isWriter:
                stack.enter_context(locking(self.folder))
                runfolder.checkOwnership(self.folder)
                runfolder.checkSettings(self.folder, self._record)
            if (self.folder / runfolder.STATE).exists():
                self._native.loadState(str(self.folder / runfolder.STATE))
                logger.info("Going on from step %d.", self.getNumSteps())
            if isWriter:
                hasStabilities = any(source.isStability for source in self._sources)
                runfolder.start(self.folder, self._record, self._modelConfig, self.getNumSteps(), hasStabilities)
                if self.getNumSteps() > 0:  # A kill may have come between the state and the rest.
                    self._publish()
            schedule = SamplingSchedule(config)
            for step in range(1, self.getNumSteps() + 1):
                schedule.recordStep(step, self._listStabilityDraws(step))
            show = stack.enter_context(showProgress("Training", config.steps)) if isWriter else lambda done: None
            for step in range(self.getNumSteps() + 1, config.steps + 1):
                row = self._takeStep(step)
                if isCheckpoint := step % config.checkpoint_every == 0 or step == config.steps:
                    row |= self._validate()
                stabilityRows = self._sampleStabilities(schedule.recordStep(step, self._listStabilityDraws(step)))
                if isWriter:
                    runfolder.addRow(self.folder / runfolder.LOG, row)
                    for stabilityRow in stabilityRows:
                        runfolder.addRow(self.folder / runfolder.STABILITY_LOG, stabilityRow)
                    if step == config.steps:
                        logFinalMeasurements(stabilityRows)
                    if isCheckpoint:
                        self._native.saveState(str(self.folder / runfolder.STATE))
                        self._publish()
                show(step)
        return self.folder

    def _choose(self, step: int, draw: int, shares: Array) -> tuple[int, float]:
        """The index of a source, and a number in [0, 1) to choose within it."""
        digest = hashlib.sha256(f"{self._config.seed} {step} {draw}".encode()).digest()
        first, second = np.frombuffer(digest, "<u4", 2) / 2**32
        return int(np.searchsorted(shares.cumsum(), first * shares.cumsum()[-1], "right")), second

    def _listStabilityDraws(self, step: int) -> list[int]:
        """The dataset index of each stability that any process draws in `step`."""
        indices = (self._choose(step, draw, self._shares)[0] for draw in range(self._config.draws_per_step))
        return [index for index in indices if self._sources[index].isStability]

    def _takeStep(self, step: int) -> dict[str, float]:
        config = self._config
        for draw in range(self._rank, config.draws_per_step, self._count):
            index, fraction = self._choose(step, draw, self._shares)
            source = self._sources[index]
            protein = source.training[int(fraction * len(source.training))]()
            if source.isStability:
                self._native.addStability(protein, draw, config.rollout.loss_weight / config.draws_per_step)
            else:
                self._native.addStructures(protein, draw, 1 / config.draws_per_step)
        losses, rate = self._native.collectLosses(), config.getLearningRate(step)
        row = {name: getattr(losses, name) for name in ("translation", "rotation", "stability", "foldedness")}
        return row | {"step": step, "learning_rate": rate, "gradient_norm": self._native.step(rate)}

    def _validate(self) -> dict[str, float]:
        """With nothing held out, training data still shows whether the weights are fit to be saved."""
        isHeldOut = any(source.validation for source in self._sources)
        shares = self._shares * [bool(one.validation) if isHeldOut else not one.isStability for one in self._sources]
        count = 0 if not shares.any() else self._config.validation_draws if isHeldOut else 1
        for draw in range(self._rank, count, self._count):
            index, fraction = self._choose(0, draw, shares)
            members = self._sources[index].validation or self._sources[index].training
            self._native.validate(members[int(fraction * len(members))](), draw)
        losses = self._native.collectLosses()
        if count > 0 and not math.isfinite(losses.translation + losses.rotation):
            raise OpenMMException(f"The loss is not finite at step {self.getNumSteps()}, so try a lower learning rate.")
        return (
            {"validation_translation": losses.translation, "validation_rotation": losses.rotation} if isHeldOut else {}
        )

    def _sampleStabilities(self, attemptCounts: dict[int, int]) -> list[dict[str, float]]:
        """Sample the averaged weights for each dataset index, correct its rollout's target, and return the log rows."""
        if not attemptCounts:
            return []
        with createScratch(self.folder) as scratchDirectory:
            checkpointFile = str(Path(scratchDirectory, runfolder.CHECKPOINT))
            self._native.saveCheckpoint(checkpointFile)
            model = native.Model(checkpointFile, str(self.folder / runfolder.CONFIG))
        step, rows = self.getNumSteps(), []
        for index, attemptCount in attemptCounts.items():
            dataset, protein = self._config.datasets[index], self._sources[index].training[0]()
            sampled = self._native.sampleStability(model, protein, attemptCount, dataset.temperature)
            if step < self._config.steps:
                self._native.correctRolloutTarget(protein, sampled)
            row = {"step": step, "dataset": index + 1, "attempts": attemptCount}
            row["rollout_target"] = self._native.getRolloutTarget(protein)
            rows.append(describeMeasurement(dataset, sampled) | row)
        return rows

    def _publish(self) -> None:
        for sequence in self._learned:
            runfolder.replaceEmbedding(self.folder, Embedding._wrap(self._native.getEmbedding(sequence)))
        if self._config.model == "demo":  # Only under that name does a model find them by itself.
            for sequence in set(native.Embedding.getDemoSequences()) - set(self._learned):
                takeEmbedding(sequence, None).save(self.folder / runfolder.EMBEDDINGS)
        runfolder.replaceCheckpoint(self.folder, self._native.saveCheckpoint)
        runfolder.plotLosses(self.folder)


def createStartingModel(config: Config) -> tuple[Any, str]:
    """The model, and the text of its configuration."""
    model = None if config.model is None else loadModel(config.model)
    text = "".join(readLines(Path(native.Model.getFolder(config.model or "demo"), runfolder.CONFIG)))
    if config.network is None:
        return model, text
    # The demo model has the released diffusion processes.
    settings, sizes = yaml.safe_load(text), dataclasses.asdict(config.network)
    settings["score_model"] |= {key: value for key, value in sizes.items() if value is not False}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, runfolder.CONFIG).write_text(text := yaml.safe_dump(settings))
        native.Trainer.writeUntrained(f"{folder}/{runfolder.CONFIG}", config.seed, f"{folder}/{runfolder.CHECKPOINT}")
        return native.Model(folder), text


def createSettings(config: Config, rank: int, count: int, address: str) -> Any:
    settings, rollout = native.TrainingSettings(), config.rollout
    host, _, port = address.rpartition(":") if ":" in address else (address, "", str(settings.port))
    if not port.isdecimal():
        raise OpenMMException(f'The address must be a host, or host:port, not "{address}".')
    values = {
        "device": config.device or "",
        "threads": config.threads or 0,
        "batchSize": config.batch_size,
        "timeExponent": config.time_exponent,
        "dropout": -1.0 if config.dropout is None else config.dropout,
        "optimizer": config.optimizer,
        "weightDecay": config.weight_decay,
        "clipNorm": config.clip_norm,
        "emaDecay": config.ema_decay,
        "frozen": [f"*.layers.{word}.*" if word.isdecimal() else word for word in config.freeze],
        "rolloutSamples": rollout.samples,
        "rolloutSteps": rollout.steps,
        "rolloutTime": rollout.end_time,
        "recordedSteps": [toInteger(step, "A recorded step", 0) for step in rollout.recorded_steps],
        "rank": rank,
        "numProcesses": count,
        "host": host,
        "port": int(port),
    }
    for name, value in values.items():
        setattr(settings, name, toInteger(value, name) if isinstance(value, int) else value)
    settings.seed, settings.rolloutAsPublished = config.seed, rollout.as_published
    return settings


def describe(config: Config, modelHash: str, digests: list[str]) -> dict[str, Any]:
    settings = {name: value for name, value in dataclasses.asdict(config).items() if name not in FREE_SETTINGS}
    datasets = [
        {name: getattr(dataset, name) for name in DATASET_SETTINGS} | {"digest": digest}
        for dataset, digest in zip(config.datasets, digests, strict=True)
    ]
    return json.loads(json.dumps(settings | {"starting weights": modelHash, "datasets": datasets}, default=os.fspath))
