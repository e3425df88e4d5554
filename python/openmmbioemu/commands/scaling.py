"""The flags that spread a command over many proteins and many machines."""

import argparse
import functools
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import chdir
from dataclasses import replace
from pathlib import Path
from typing import Any

from openmm import OpenMMException

from ..cluster import Tasks, connecting
from ..conditioning import isServerUrl
from ..files import toPath
from ..progress import logger
from ..shards import Shard
from ..urls import removeCredentials
from .options import USER_ERRORS
from .proteintable import Entry, readProteinTable

Job = Callable[[argparse.Namespace, Entry], str]
Prefetch = Callable[[argparse.Namespace, Entry], Entry]


def shard(text: str) -> Shard:
    match = re.fullmatch(r"\s*(\d+)\s*/\s*(\d+)\s*", text)
    try:
        return Shard(int(match[1]), int(match[2])) if match else Shard(0, 0)
    except OpenMMException:
        raise argparse.ArgumentTypeError(f'"{text}" is not I/N with I from 0 to N - 1') from None


def addScalingArguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("many proteins and machines")
    group.add_argument("--proteins", type=toPath, metavar="FILE", help="a CSV, TSV or FASTA file; each gets a folder")
    choice = group.add_mutually_exclusive_group()
    choice.add_argument("--scheduler", help="a Dask scheduler's address, or its JSON file")
    choice.add_argument("--shard", type=shard, metavar="I/N", help="do part I, from 0, of N; a run without this merges")


def change(options: argparse.Namespace, **values: object) -> argparse.Namespace:
    return argparse.Namespace(**vars(options) | values)


def attempt(job: Job, options: argparse.Namespace, entry: Entry) -> tuple[bool, str]:
    try:
        return True, job(options, entry)
    except USER_ERRORS as error:
        return False, str(error)


def prepareWorker(
    job: Job, options: argparse.Namespace, folder: Path, threads: int
) -> Callable[[Entry], tuple[bool, str]]:
    def work(entry: Entry) -> tuple[bool, str]:
        with chdir(folder):
            return attempt(job, change(options, threads=options.threads or threads), entry)

    return work


def removeUrlCredentials(values: Entry | argparse.Namespace) -> dict[str, str]:
    """Return the fields that hold a server's URL, without credentials. Dask logs task arguments and spills them."""
    fields = {name: getattr(values, name, None) for name in ("msa", "msa_host_url")}
    return {name: removeCredentials(value) for name, value in fields.items() if value and isServerUrl(value)}


def runOnWorkers(
    client: Any, job: Job, options: argparse.Namespace, entries: list[Entry], prefetch: Prefetch | None
) -> Iterator[tuple[Entry, tuple[bool, str]]]:
    """Yield each entry with its result. All prefetching is done, serially, before the first task is submitted."""
    workerEntries = []
    for entry in entries:
        try:
            prefetched = prefetch(options, entry) if prefetch else entry
        except USER_ERRORS as error:
            yield entry, (False, str(error))
        else:
            workerEntries.append(replace(prefetched, **removeUrlCredentials(prefetched)))
    workerOptions = change(options, **removeUrlCredentials(options))
    yield from Tasks(client, functools.partial(prepareWorker, job, workerOptions, Path.cwd())).map(workerEntries)


def runEach(job: Job, options: argparse.Namespace, prefetch: Prefetch | None = None) -> None:
    """Run a job for each protein of the list. A shard or a worker takes whole proteins. One failure stops no other.

    With a scheduler, `prefetch` runs in this process for each entry, and returns the entry that the worker receives.
    """
    entries = readProteinTable(options.proteins, getattr(options, "embedding", None))
    if options.shard:
        entries = entries[options.shard.index :: options.shard.count]
    alone = change(options, scheduler=None, shard=None)
    failed = []
    with connecting(options.scheduler) as client:
        results: Iterable[tuple[Entry, tuple[bool, str]]] = ((entry, attempt(job, alone, entry)) for entry in entries)
        if client is not None:
            results = runOnWorkers(client, job, alone, entries, prefetch)
        for entry, (isDone, message) in results:
            if isDone:
                print(message, flush=True)
            else:
                failed.append(entry.name)
                logger.error("%s: %s", entry.name, message)
    if failed:
        names = ", ".join(failed[:10]) + (", ..." if len(failed) > 10 else "")
        raise OpenMMException(f"{len(failed)} of the {len(entries)} proteins failed ({names}); the others are done.")
