"""Running the stages over an index on disk, from which a stopped run goes on."""

import dataclasses
import json
import multiprocessing
import os
import signal
import sqlite3
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing, contextmanager
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

from openmm import OpenMMException

from ..fasta import Record, writeFasta
from ..files import PathLike, locking, readRecord, removeLeftovers, replacing, toPath, watchingRoom, writeRecord
from ..ownership import checkFiles, checkSettings
from ..progress import logger, showProgress
from ..report.tables import writeCsv
from ..values import toThreads
from . import layout, programs
from .corpus import Entry, listTasks, scan
from .settings import CurationSettings
from .structural import FATES, KEPT, REPEATED, SMALL, SMALLER, UNREADABLE, filterCluster

TABLES = """
    CREATE TABLE IF NOT EXISTS scanned (path TEXT PRIMARY KEY, stamp TEXT);
    CREATE TABLE IF NOT EXISTS structures (
        id INTEGER PRIMARY KEY, name TEXT, path TEXT, member TEXT, offset INTEGER, size INTEGER, problem TEXT,
        sequence TEXT, plddt REAL, spread REAL, cluster INTEGER, fate TEXT, remark TEXT);
    CREATE INDEX IF NOT EXISTS byName ON structures (name);
    CREATE INDEX IF NOT EXISTS byCluster ON structures (cluster);
"""
ENTRY = ", ".join(field.name for field in dataclasses.fields(Entry))
TASKS_AHEAD = 8


def startWorker() -> None:
    """A worker has inherited the folder's lock, so it must not outlive its parent."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


def getStamp(path: str) -> str:
    status = Path(path).stat() if Path(path).exists() else None
    return f"{status.st_size} {int(status.st_mtime)}" if status else ""


def mapInOrder(function: Callable[[Any], Any], tasks: Iterable[Any], workers: int) -> Iterator[tuple[Any, Any]]:
    """Give each task with its result. Unlike the pool's own map(), it does not take all tasks at once."""
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), startWorker)
    pending: deque[Any] = deque()
    try:
        for task in tasks:
            pending.append((task, pool.submit(function, task)))
            if len(pending) > TASKS_AHEAD * workers:
                yield (first := pending.popleft())[0], first[1].result()
        yield from ((task, future.result()) for task, future in pending)
    except BrokenProcessPool as error:
        raise OpenMMException("A worker process died, perhaps for lack of memory. Run again to go on.") from error
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


class Curation:
    def __init__(self, index: sqlite3.Connection, folder: Path, settings: CurationSettings, threads: int) -> None:
        self.index, self.folder, self.settings, self.threads = index, folder, settings, threads
        index.executescript(TABLES)

    def _has(self, query: str, *values: Any) -> bool:
        return self.index.execute(f"SELECT 1 FROM {query} LIMIT 1", values).fetchone() is not None

    def scan(self, sources: list[Path]) -> None:
        for path, stamp in self.index.execute("SELECT path, stamp FROM scanned"):
            if getStamp(path) != stamp:
                raise OpenMMException(f"{path} has changed since {self.folder} was begun, so choose another folder.")
        unread = (
            tuple(one for one in task if not self._has("scanned WHERE path = ?", one)) for task in listTasks(sources)
        )
        tasks = list(filter(None, unread))
        if tasks and self._has("structures WHERE cluster IS NOT NULL"):
            raise OpenMMException(f"There are new structures since {self.folder} was begun, so choose another folder.")
        with showProgress("Reading", len(tasks)) as show:
            for done, (paths, entries) in enumerate(mapInOrder(scan, tasks, self.threads), 1):
                with self.index:
                    for entry in entries:
                        self._add(entry)
                    self.index.executemany(
                        "INSERT OR IGNORE INTO scanned VALUES (?, ?)", ((one, getStamp(one)) for one in paths)
                    )
                show(done)

    def _add(self, entry: Entry) -> None:
        # AlphaFold DB's shards hold each model in two formats.
        isRepeat = self._has("structures WHERE name = ? AND sequence = ?", entry.name, entry.sequence)
        fate = UNREADABLE if entry.problem else REPEATED if isRepeat else None
        values = entry.name, fate, entry.problem, *dataclasses.astuple(entry)
        self.index.execute(f"INSERT INTO structures (name, fate, remark, {ENTRY}) VALUES ({'?, ' * 10}?)", values)

    def _clusterSequences(self, condition: str, identity: float) -> Iterator[tuple[int, int]]:
        path = self.folder / ".sequences.fasta"
        rows = self.index.execute(f"SELECT id, sequence FROM structures WHERE {condition}")
        if writeFasta(path, (Record(*row) for row in rows)) == 0:
            raise OpenMMException("There is no structure that can be read, in PDB or mmCIF format.")
        for first, second in programs.cluster("mmseqs", path, identity, self.settings.coverage, self.threads):
            yield int(first), int(second)
        path.unlink()

    def clusterSequences(self) -> None:
        if self._has("structures WHERE cluster IS NOT NULL"):
            return
        logger.info("Clustering the sequences.")
        with self.index as index:
            pairs = self._clusterSequences("fate IS NULL", self.settings.identity)
            index.executemany("UPDATE structures SET cluster = ? WHERE id = ?", pairs)
            families = self._clusterSequences("id = cluster", self.settings.familyIdentity)
            for _, family in groupby(families, lambda pair: pair[0]):
                count = "SELECT count(*), cluster, min(name) FROM structures WHERE cluster = ?"
                sizes = sorted(
                    (index.execute(count, pair[1:]).fetchone() for pair in family), key=lambda row: (-row[0], row[1])
                )
                drop = "UPDATE structures SET fate = ?, remark = ? WHERE cluster = ?"
                index.executemany(drop, ((SMALLER, sizes[0][2], row[1]) for row in sizes[1:]))
                if sizes[0][0] < self.settings.minMembers:
                    index.execute(drop, (SMALL, f"size {sizes[0][0]}", sizes[0][1]))

    def _getMembers(self, cluster: int, condition: str = "1") -> dict[int, Entry]:
        query = f"SELECT id, {ENTRY} FROM structures WHERE cluster = ? AND {condition} ORDER BY plddt DESC, id"
        return {row[0]: Entry(*row[1:]) for row in self.index.execute(query, [cluster])}

    def _listClusters(self, condition: str) -> list[int]:
        return [
            row[0]
            for row in self.index.execute(f"SELECT DISTINCT cluster FROM structures WHERE {condition} ORDER BY 1")
        ]

    def filterStructures(self) -> None:
        for folder in self.folder.glob(f"{layout.STRUCTURES}/*/"):
            removeLeftovers(folder)
        clusters = self._listClusters("fate IS NULL")
        results = mapInOrder(partial(filterCluster, self.settings), map(self._getMembers, clusters), self.threads)
        with showProgress("Comparing structures", len(clusters)) as show:
            for done, (entries, fates) in enumerate(results, 1):
                for key in (key for key, (fate, _) in fates.items() if fate == KEPT):
                    (path := self.folder / getFile(key, entries[key])).parent.mkdir(parents=True, exist_ok=True)
                    with replacing(path) as temporary:
                        temporary.write_bytes(entries[key].read())
                with self.index:
                    update = "UPDATE structures SET fate = ?, remark = ? WHERE id = ?"
                    self.index.executemany(update, ((*outcome, key) for key, outcome in fates.items()))
                show(done)

    def report(self) -> dict[str, dict[str, int]]:
        sequences = []
        with replacing(self.folder / layout.CLUSTERS) as temporary, temporary.open("w", encoding="utf-8") as file:
            for cluster in self._listClusters(f"fate = '{KEPT}'"):
                members = self._getMembers(cluster, f"fate = '{KEPT}'")
                files = {getFile(key, entry): entry.sequence for key, entry in members.items()}
                print(json.dumps({"name": next(iter(members.values())).name, "files": files}), file=file)
                sequences += [Record(entry.name, entry.sequence) for entry in members.values()]
        writeFasta(self.folder / layout.SEQUENCES, sequences)
        dropped = self.index.execute(
            "SELECT name, path, fate, coalesce(remark, '') FROM structures WHERE fate != ?", [KEPT]
        )
        writeCsv(self.folder / layout.DROPPED, ("name", "file", "reason", "remark"), dropped)
        counts = {}
        for stage, fate in enumerate(("found", *FATES)):
            query = (
                f"SELECT count(*), count(DISTINCT cluster) FROM structures WHERE fate NOT IN ({','.join('?' * stage)})"
            )
            counts[fate] = dict(
                zip(("structures", "clusters"), self.index.execute(query, FATES[:stage]).fetchone(), strict=True)
            )
        return counts


def getFile(key: int, entry: Entry) -> str:
    return f"{layout.STRUCTURES}/{key // 1000}/{key}-{entry.fileName}"


@contextmanager
def openIndex(folder: Path) -> Iterator[sqlite3.Connection]:
    try:
        with watchingRoom(folder), closing(sqlite3.connect(folder / layout.INDEX)) as index:
            yield index
    except sqlite3.DatabaseError as error:
        raise OpenMMException(f"Cannot use {folder / layout.INDEX}: {error}.") from error


def curate(
    sources: PathLike | Iterable[PathLike], folder: PathLike, threads: int | None = None, **thresholds: Any
) -> dict[str, dict[str, int]]:
    """Make clusters for pre-training, and give the numbers of structures and clusters that are left after each stage.

    Parameters
    ----------
    sources
        PDB and mmCIF files, which may be gzipped, tar shards of them, and folders of either.
    thresholds
        Those of CurationSettings.
    """
    settings, target = CurationSettings(**thresholds), toPath(folder).absolute()
    paths = [
        toPath(one).absolute()
        for one in (sources if isinstance(sources, Iterable) and not isinstance(sources, str) else [sources])
    ]
    workers = toThreads(threads)
    for name in ("mmseqs", "foldseek")[: 1 + (settings.structureClusterer == "foldseek")]:
        programs.findProgram(name)
    if any(target.resolve().is_relative_to(path.resolve()) for path in paths):
        raise OpenMMException(f"{target} lies among the structures, so choose a folder outside them.")
    record: dict[str, Any] = {"settings": dataclasses.asdict(settings), "sources": list(map(str, paths))}
    checkFiles(target, layout.RECORD, ["[!.]*"], "a curation")
    with locking(target):
        stored = readRecord(target / layout.RECORD, layout.FORMAT)
        writeRecord(target / layout.RECORD, layout.FORMAT, stored or record)
        with openIndex(target) as index:
            curation = Curation(index, target, settings, workers)
            if curation._has("structures WHERE problem IS NULL"):
                checkSettings(target, stored["settings"], record["settings"])
                checkSettings(target, {"list of sources": stored["sources"]}, {"list of sources": record["sources"]})
            else:  # There is nothing to lose.
                writeRecord(target / layout.RECORD, layout.FORMAT, record)
            curation.scan(paths)
            curation.clusterSequences()
            curation.filterStructures()
            counts = curation.report()
        writeRecord(target / layout.RECORD, layout.FORMAT, record | {"counts": counts})
    if unreadable := counts["found"]["structures"] - counts[UNREADABLE]["structures"]:
        logger.warning("%d structures could not be read. %s lists them.", unreadable, target / layout.DROPPED)
    return counts
