"""The record of a seed directory, seeds.json, and the checks that keep a run from overwriting other files."""

from pathlib import Path
from typing import Any

from openmm import OpenMMException

from ..files import readRecord, writeRecord
from ..forces import parseXml
from ..ownership import checkSettings

FORMAT = 1
TOPOLOGY, SYSTEM, RECORD, STATES = "topology.pdb", "system.xml", "seeds.json", "seed_*.xml"

type Entry = dict[str, Any]


def getStateName(index: int) -> str:
    return f"seed_{index:04d}.xml"


def isSeedState(path: Path) -> bool:
    """Whether a file has the exact form of a seed. Simulation.saveState() adds parameters, and MD advances the time."""
    try:
        root = parseXml(path.read_bytes(), path)
    except OpenMMException:
        return False
    isInitialState = (root.tag, root.get("time"), root.get("stepCount")) == ("State", "0", "0")
    return isInitialState and [node.tag for node in root] == ["PeriodicBoxVectors", "Positions", "Velocities"]


def isValidRecord(record: dict[str, Any]) -> bool:
    try:
        hasStateNames = all(entry["file"] == getStateName(entry["source"]) for entry in record["seeds"])
        hasReasons = all(isinstance(entry["source"], int) and "reason" in entry for entry in record["failures"])
        return hasStateNames and hasReasons and isinstance(record["settings"], dict)
    except (KeyError, TypeError, ValueError):
        return False


class SeedRecord:
    """The seeds and failures in the output directory or in a shard's directory, by their `source` index.

    `frameIdentifiers` has the keys that identify each frame of the run, and `dependence` has their runs of MD and their
    ancestors. The constructor only reads. It refuses a directory that has other `settings`, or a file of the user's
    under the name of a seed.
    """

    def __init__(
        self, directory: Path, settings: dict[str, Any], frameIdentifiers: list[Entry], dependence: dict[str, Any]
    ) -> None:
        self.directory, self._settings = directory, settings
        self._frameIdentifiers, self._dependence = frameIdentifiers, dependence
        self.seeds: dict[int, Entry] = {}
        self.failures: dict[int, Entry] = {}
        if not (directory / RECORD).exists():
            return
        stored = readRecord(directory / RECORD, FORMAT)
        if not isValidRecord(stored):
            raise OpenMMException(f"{directory / RECORD} is damaged, or is not from a seeding run.")
        hasOutput = any(any(directory.glob(pattern)) for pattern in (STATES, SYSTEM, TOPOLOGY))
        if not hasOutput and stored["settings"] != settings:
            return
        checkSettings(directory, stored["settings"], settings)
        if not all(0 <= entry["source"] < len(frameIdentifiers) for entry in stored["seeds"] + stored["failures"]):
            raise OpenMMException(f"{directory / RECORD} has a source index outside [0, {len(frameIdentifiers)}).")
        self.seeds = {entry["source"]: entry for entry in stored["seeds"] if (directory / entry["file"]).exists()}
        self.failures = {entry["source"]: entry for entry in stored["failures"]}
        for path in self.findUnlistedStates():
            if not isSeedState(path):
                raise OpenMMException(f"{path} is not from a seeding run. Move it, or use another output directory.")

    def findUnlistedStates(self) -> list[Path]:
        """Files with the name of a pending seed. A run that is killed between a seed and its entry leaves one."""
        pendingNames = {getStateName(index) for index in range(len(self._frameIdentifiers)) if index not in self.seeds}
        return [path for path in self.directory.glob(STATES) if path.name in pendingNames]

    def addEntry(self, entry: Entry) -> None:
        """A seed replaces a failure of the same frame, and never the reverse."""
        index = entry["source"]
        if "file" in entry:
            self.seeds[index] = entry
            self.failures.pop(index, None)
        elif index not in self.seeds:
            self.failures[index] = entry

    def save(self) -> None:
        """This also adds `frameIndex` and `dependence` to a record that was stored without them."""

        def listEntries(entries: dict[int, Entry]) -> list[Entry]:
            return [entries[index] | self._frameIdentifiers[index] for index in sorted(entries)]

        record = {"settings": self._settings, "seeds": listEntries(self.seeds), "failures": listEntries(self.failures)}
        writeRecord(self.directory / RECORD, FORMAT, record | {"dependence": self._dependence})
