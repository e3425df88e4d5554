"""Fetching alignments in one process, before shards or Dask workers need them."""

import argparse
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace

from openmm import OpenMMException

from .. import colabfold
from ..conditioning import describeVariant, getServer, isAlignmentPath
from ..files import toPath
from ..protein import readProtein
from ..publicserver import ParallelJob, forbidPublicQueries
from .options import getMsa
from .proteintable import Entry
from .scaling import change, removeUrlCredentials


@dataclass(frozen=True, repr=False)
class AlignmentQuery:
    sequence: str
    server: str
    """A URL, which may have credentials."""


def applyEntry(options: argparse.Namespace, entry: Entry) -> argparse.Namespace:
    """Return a copy of the options with the entry's sequence, mutations, and alignment or embedding."""
    msa, embedding = options.msa, options.embedding
    if entry.msa or entry.embedding:
        msa, embedding = entry.msa or None, entry.embedding or None
    elif isAlignmentPath(msa) and toPath(msa).is_dir():
        msa = str(toPath(msa) / f"{entry.name}.a3m")
    if not entry.sequence and not isAlignmentPath(msa):
        raise OpenMMException("It has neither a sequence nor an alignment's file.")
    mutations = [entry.mutations] if entry.mutations else options.mutations
    return change(options, sequence=entry.sequence, msa=msa, embedding=embedding, mutations=mutations)


def findAlignmentQuery(options: argparse.Namespace) -> AlignmentQuery | None:
    """Return the query that sampling one protein with these options sends, or None if it uses no server."""
    if options.embedding or getServer(options.msa or options.msa_host_url) is None:
        return None
    protein = readProtein(options.sequence)
    server = getServer(getMsa(options, protein))
    return AlignmentQuery(describeVariant(protein, options.mutations).wildType, server) if server else None


def prefetchForWorker(options: argparse.Namespace, entry: Entry) -> Entry:
    """Fetch the entry's alignment if a worker cannot, and return an entry whose msa is the cached file.

    A worker must not query the public server, and it receives no credentials for any other.
    """
    query = findAlignmentQuery(applyEntry(options, entry))
    if query is None:
        return entry
    server = colabfold.parseServer(query.server)
    if not colabfold.isPublicServer(server) and not server.credentials:
        return entry
    return replace(entry, msa=str(colabfold.cacheAlignment(query.sequence, query.server)))


def getFetchArguments(options: argparse.Namespace) -> tuple[str, ...]:
    """The arguments with which `fetch` sends the same queries as these options do for the whole protein list."""
    options = change(options, **removeUrlCredentials(options))
    arguments = ["--proteins", str(options.proteins.absolute())]
    if options.msa:
        arguments += ["--msa", str(toPath(options.msa).absolute()) if isAlignmentPath(options.msa) else options.msa]
    if options.msa_host_url:
        arguments += ["--msa-host-url", options.msa_host_url]
    if options.mutations:
        arguments += ["--mutations", *options.mutations]
    return tuple(arguments)


def restrictShard(options: argparse.Namespace) -> AbstractContextManager[None]:
    """Forbid queries to the public server if the options select a shard."""
    if not options.shard:
        return nullcontext()
    return forbidPublicQueries(ParallelJob("a shard", getFetchArguments(options) if options.proteins else ()))
