"""The parts of a job array. Each works in a folder of its own, and the next whole run takes over what they made."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .files import locking, removeIfEmpty
from .values import toInteger

FOLDER = "shards"
MOST_SHARDS = 100_000


@dataclass(frozen=True)
class Shard:
    index: int
    """From 0."""
    count: int

    def __post_init__(self) -> None:
        toInteger(self.count, "The number of shards", 1, MOST_SHARDS)
        toInteger(self.index, "The shard's index", 0, self.count - 1)

    def getFolder(self, whole: Path) -> Path:
        return whole / FOLDER / f"{self.index}-of-{self.count}"


def listShards(whole: Path) -> list[Path]:
    return sorted(whole.glob(f"{FOLDER}/[0-9]*-of-[0-9]*/"))


def lockEachShard(outputDirectory: Path) -> Iterator[Path]:
    """Yield each shard's directory while it is locked, and then remove it if the caller has left it empty.

    A shard that is still running is an error.
    """
    for directory in listShards(outputDirectory):
        with locking(directory):
            yield directory
        removeIfEmpty(directory)  # Only now is the lock file closed, as NFS requires.
    removeIfEmpty(outputDirectory / FOLDER)
