"""Reading the protein in each seed of a seed directory."""

import json
from itertools import islice
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
from openmm import OpenMMException

from . import shards
from .selection import Selection, selectFromTopology
from .structures import readTopology
from .text import reading
from .values import Array

SEED_RECORD = "seeds.json"


def readStatePositions(path: Path, atomIndices: Array) -> Array:
    """It stops after the last requested atom. XmlSerializer is avoided, since it can unpickle a PythonForce."""
    with reading(path), path.open("rb") as file:
        elements = (element for _, element in ElementTree.iterparse(file) if element.tag == "Position")
        positions = [[element.attrib[axis] for axis in "xyz"] for element in islice(elements, atomIndices.max() + 1)]
        return np.array(positions, float)[atomIndices]


def selectSeedMetadata(record: dict[str, Any]) -> dict[str, Any]:
    """The record's optional "dependence" describes all frames of the seeding run, including those without a seed."""
    entries, metadata = record["seeds"], {}
    if dependence := record.get("dependence"):
        selected = {key: [dependence[key][entry["source"]] for entry in entries] for key in ("origins", "indices")}
        metadata["dependence"] = dependence | selected | {"totalWeight": len(entries)}
    return metadata | {
        "sourceIndices": [entry["sourceIndex"] for entry in entries],
        "weights": [entry["weight"] for entry in entries],
    }


def readSeeds(recordPath: Path, chainId: str | None) -> tuple[Selection, Array, dict[str, Any]]:
    """The protein's atoms, its positions in each seed, and the seeds' metadata."""
    directory = recordPath.parent
    topologyPath = directory / "topology.pdb"
    with reading(recordPath):
        record = json.loads(recordPath.read_bytes())
        statePaths = [directory / entry["file"] for entry in record["seeds"]]
        metadata = selectSeedMetadata(record) | {"source": str(directory)}
    if not statePaths or shards.listShards(directory) or not all(path.exists() for path in (topologyPath, *statePaths)):
        raise OpenMMException(f"The seed directory {directory} is incomplete. Run the same seed command again.")
    selection = selectFromTopology(readTopology(topologyPath), topologyPath, chainId)
    return selection, np.array([readStatePositions(path, selection.indices) for path in statePaths]), metadata
