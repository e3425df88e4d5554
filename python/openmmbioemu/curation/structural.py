"""The stages that look at the structures of one sequence cluster."""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from openmm import OpenMMException

import openmmbioemu.native as native

from ..analyzer import EnsembleAnalyzer
from ..ensemble import Ensemble
from . import programs
from .corpus import Entry
from .settings import CurationSettings

# Why a structure can be dropped, in the order of the stages
FATES = (
    UNREADABLE := "unreadable",
    REPEATED := "repeated name",
    SMALLER := "smaller cluster of its family",
    SMALL := "small cluster",
    REPRESENTED := "represented by another",
    ALONE := "one representative",
    COIL := "all coil",
    SIMILAR := "similar to a kept one",
    UNSURE := "low pLDDT",
)
KEPT = "kept"


@dataclass
class Member:
    id: int
    entry: Entry
    structure: Ensemble


class ClusterFilter:
    """Members come in falling order of pLDDT, so that the more confident one of any pair stays."""

    def __init__(self, settings: CurationSettings) -> None:
        self.settings = settings
        self.fates: dict[int, tuple[str, str]] = {}
        self._members: dict[int, Member] = {}
        self._compare = cache(self._measure)
        self._getAnalyzer = cache(lambda key: EnsembleAnalyzer(self._members[key].structure, "CPU", {"Threads": 1}))

    def _measure(self, kept: int, other: int) -> tuple[float, float, float]:
        """The TM-score, the identity, and the share of the longer chain that is aligned."""
        analyzer, structure = self._getAnalyzer(kept), self._members[other].structure
        try:
            match = analyzer._native.match(structure._native)[0]
        except OpenMMException:  # They are too far apart to be aligned.
            return 0, 0, 0
        count = len(match.referenceResidues)
        score = float(analyzer.compute(structure[0], "tm-score")[0, 0])
        return score, 1 - len(match.mutations) / count, count / max(match.referenceLength, match.ensembleLength)

    def _thin(self, members: list[Member], fate: str, areAlike: Callable[[int, int], bool]) -> list[Member]:
        kept: list[Member] = []
        for member in members:
            if twin := next((one for one in kept if areAlike(one.id, member.id)), None):
                self.fates[member.id] = fate, twin.entry.name
            else:
                kept.append(member)
        return kept

    def _isSameState(self, kept: int, other: int) -> bool:
        limits = self.settings.structureTmScore, self.settings.structureIdentity, self.settings.structureCoverage
        return all(value >= limit for value, limit in zip(self._compare(kept, other), limits, strict=True))

    def _runFoldseek(self, members: list[Member], folder: Path) -> list[Member]:
        limits = self.settings.structureIdentity, self.settings.structureCoverage
        for names in programs.cluster("foldseek", folder, *limits, 1):
            # Its versions add the extension or the chain to a file's name.
            first, second = (int(name.partition(".")[0].partition("_")[0]) for name in names)
            if first != second:
                self.fates[second] = REPRESENTED, self._members[first].entry.name
        return [member for member in members if member.id not in self.fates]

    def _load(self, key: int, entry: Entry, folder: Path) -> None:
        path = folder / f"{key}{entry.fileName[len(entry.name) :]}"
        try:
            path.write_bytes(entry.read())
            self._members[key] = Member(key, entry, Ensemble.load(path))
        except (OpenMMException, FileNotFoundError) as error:
            path.unlink(missing_ok=True)
            self.fates[key] = UNREADABLE, str(error).replace(str(path), entry.fileName)

    def run(self, entries: dict[int, Entry]) -> dict[int, tuple[str, str]]:
        """Give each member's fate, and a remark on it."""
        settings = self.settings
        with tempfile.TemporaryDirectory() as scratch:
            (folder := Path(scratch, "structures")).mkdir()
            for key, entry in entries.items():
                self._load(key, entry, folder)
            members = list(self._members.values())
            if settings.structureClusterer == "foldseek" and members:
                members = self._runFoldseek(members, folder)
            else:
                members = self._thin(members, REPRESENTED, self._isSameState)
        fate = KEPT
        if len(members) < settings.minRepresentatives:
            fate = ALONE
        elif all(getCoil(member.structure) > settings.maxCoil for member in members):
            fate = COIL
        else:
            members = self._thin(members, SIMILAR, lambda *pair: self._compare(*pair)[0] > settings.maxTmScore)
            if not any(
                one.entry.plddt > settings.minPlddt and one.entry.spread < settings.maxPlddtSpread for one in members
            ):
                fate = UNSURE
        return self.fates | {member.id: (fate, "") for member in members}


def getCoil(structure: Ensemble) -> float:
    states = native.assignSecondaryStructure(structure._native, 0)
    return 1 - (states.count("H") + states.count("E")) / len(states)


def filterCluster(settings: CurationSettings, entries: dict[int, Entry]) -> dict[int, tuple[str, str]]:
    return ClusterFilter(settings).run(entries)
