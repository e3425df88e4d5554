"""The folder that curation writes, and training reads."""

import json
from dataclasses import dataclass
from pathlib import Path

from openmm import OpenMMException

from ..files import readRecord

FORMAT = 1
RECORD, CLUSTERS, SEQUENCES, DROPPED = "curation.json", "clusters.jsonl", "sequences.fasta", "dropped.csv"
INDEX, STRUCTURES = "index.sqlite", "structures"


@dataclass
class Cluster:
    """Its name is that of the first member, which has the highest pLDDT."""

    name: str
    files: list[Path]
    sequences: list[str]


def readClusters(folder: Path) -> list[Cluster]:
    if "counts" not in readRecord(folder / RECORD, FORMAT):
        raise OpenMMException(f"{folder} is not a finished output of `openmm-bioemu curate`.")
    with (folder / CLUSTERS).open(encoding="utf-8") as file:
        entries = map(json.loads, file)
        return [
            Cluster(one["name"], [folder / name for name in one["files"]], [*one["files"].values()]) for one in entries
        ]
