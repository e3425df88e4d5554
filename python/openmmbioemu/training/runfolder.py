"""The folder of a training run. It is a model folder too."""

import csv
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

from openmm import OpenMMException

from .. import ownership
from ..embedding import Embedding
from ..files import createScratch, readRecord, removeLeftovers, replacing, writeRecord, writeText
from ..ownership import computeDigest

FORMAT = 1
RECORD, STATE, CHECKPOINT, CONFIG, LOG = "training.json", "state.ckpt", "checkpoint.ckpt", "config.yaml", "log.csv"
PLOT, EMBEDDINGS, STABILITY_LOG = "loss.png", "embeddings", "stabilities.csv"
LOSSES = ("translation", "rotation", "stability", "validation_translation", "validation_rotation")
COLUMNS = ("step", "learning_rate", "gradient_norm", "foldedness", *LOSSES)
STABILITY_COLUMNS = "step", "dataset", "target", "sampled", "lower", "upper", "valid", "attempts", "rollout_target"
LOG_COLUMNS = {LOG: COLUMNS, STABILITY_LOG: STABILITY_COLUMNS}
PLOTTED_POINTS = 300
DIGESTS_KEY = "checkpointDigests"


def readCheckpointDigests(directory: Path) -> list[str]:
    return readRecord(directory / RECORD, FORMAT).get(DIGESTS_KEY, [])


def replaceCheckpoint(directory: Path, saveCheckpoint: Callable[[str], None]) -> None:
    """The digest is recorded before the rename and earlier ones are kept, so a kill never makes the file foreign."""
    with replacing(directory / CHECKPOINT) as temporary:
        saveCheckpoint(str(temporary))
        digests = list(dict.fromkeys([*readCheckpointDigests(directory), computeDigest(temporary)]))
        writeRecord(directory / RECORD, FORMAT, readRecord(directory / RECORD, FORMAT) | {DIGESTS_KEY: digests})


def checkOwnership(directory: Path) -> None:
    """Raise if a run in `directory` would replace a file that no run wrote."""
    ownership.checkFiles(directory, RECORD, (CHECKPOINT, CONFIG, STATE, LOG, PLOT, EMBEDDINGS), "a training run")
    if not (directory / RECORD).exists():
        return
    if "starting weights" not in readRecord(directory / RECORD, FORMAT):
        raise OpenMMException(f"{directory / RECORD} is not from a training run. Use another output directory.")
    if not (directory / CHECKPOINT).exists():  # A run writes these files only after its first state.
        ownership.checkFiles(directory, STATE, (PLOT, f"{EMBEDDINGS}/*.npy"), "a training run")
    elif (digests := readCheckpointDigests(directory)) and computeDigest(directory / CHECKPOINT) not in digests:
        raise OpenMMException(f"{directory / CHECKPOINT} was not written by this run. Move it away to resume.")
    if (directory / CONFIG).exists() and b"score_model" not in (directory / CONFIG).read_bytes():
        raise OpenMMException(f"{directory / CONFIG} is not a model's configuration. Use another output directory.")


def checkSettings(folder: Path, settings: dict[str, Any]) -> None:
    if (folder / STATE).exists() or (folder / CHECKPOINT).exists():
        ownership.checkSettings(folder, readRecord(folder / RECORD, FORMAT), settings)
        if not (folder / STATE).exists():
            raise OpenMMException(f"{folder} has a model but no {STATE} to go on from, so choose another output.")


def readLogUntil(path: Path, lastStep: int) -> str:
    """The text of a log, without the rows after `lastStep` and without a row that a kill has truncated."""
    header = ",".join(LOG_COLUMNS[path.name])
    lines = path.read_text("utf-8-sig", "replace").splitlines() if path.exists() else []
    if lines and lines[0] != header:
        raise OpenMMException(f"{path} was saved by another program, so move it away to go on.")
    keptLines = [header]
    for line in lines[1:]:
        step, separator, _ = line.partition(",")
        if separator and step.isdecimal() and int(step) <= lastStep:
            keptLines.append(line)
    return "\n".join(keptLines) + "\n"


def start(folder: Path, settings: dict[str, Any], configText: str, step: int, hasStabilities: bool = False) -> None:
    """Forget what the logs say of steps after the last checkpoint."""
    removeLeftovers(folder / EMBEDDINGS)
    logNames = [LOG, STABILITY_LOG] if hasStabilities else [LOG]
    logTexts = {name: readLogUntil(folder / name, step) for name in logNames}
    writeRecord(folder / RECORD, FORMAT, settings | {DIGESTS_KEY: readCheckpointDigests(folder)})
    if step == 0 or not (folder / CONFIG).exists():  # A resumed run keeps the user's edits, such as of dropout.
        writeText(folder / CONFIG, configText)
    for name, text in logTexts.items():
        writeText(folder / name, text)


def replaceEmbedding(directory: Path, embedding: Embedding) -> None:
    """Embedding.save() never overwrites, but a learned embedding changes at each checkpoint."""
    (directory / EMBEDDINGS).mkdir(exist_ok=True)
    with createScratch(directory / EMBEDDINGS) as scratchDirectory:
        embedding.save(scratchDirectory)
        for path in sorted(Path(scratchDirectory).iterdir()):  # The pair file first, as in Embedding.save()
            path.replace(directory / EMBEDDINGS / path.name)


def addRow(path: Path, values: dict[str, float]) -> None:
    columns = LOG_COLUMNS[path.name]
    cells = ("" if math.isnan(value := values.get(name, math.nan)) else f"{value:.9g}" for name in columns)
    with path.open("a") as file:
        file.write(",".join(cells) + "\n")


def plotLosses(folder: Path) -> None:
    import numpy as np

    from ..report.plots import createPanels, getColours

    with (folder / LOG).open(newline="") as file:
        rows = list(csv.DictReader(file))
    figure, (panel,) = createPanels(1, size=(6.5, 4))
    for name, colour in getColours(LOSSES).items():
        if points := [(float(row["step"]), float(row[name])) for row in rows if row[name]]:
            means = [part.mean(axis=0) for part in np.array_split(points, min(len(points), PLOTTED_POINTS))]
            style = "o--" if name.startswith("validation") else "-"
            panel.plot(*np.transpose(means), style, color=colour, label=name.replace("_", ": "), markersize=3)
    panel.set(xlabel="Step", ylabel="Loss")
    panel.legend(frameon=False)
    with replacing(folder / PLOT) as temporary:
        figure.savefig(temporary, format="png", dpi=130)
