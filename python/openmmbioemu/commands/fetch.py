"""Download weights or alignments into the cache, for shards and for machines that will have no network.

With --sequence or --proteins, it fetches the alignments that `sample` needs with the same flags, one at a time.
"""

import argparse

from openmm import OpenMMException

from ..alphafold import fetchParameters
from ..colabfold import cacheAlignment
from ..files import toPath
from ..models import DEFAULT_MODEL, RELEASED, fetchModel, loadModel
from .options import addAlignmentSourceArguments
from .prefetch import applyEntry, findAlignmentQuery
from .proteintable import Entry, readProteinTable
from .scaling import runEach

DEFAULTS = [DEFAULT_MODEL, "alphafold"]


def addArguments(parser: argparse.ArgumentParser) -> None:
    choices = f"{', '.join(RELEASED)} or alphafold (default without a protein: {' and '.join(DEFAULTS)})"
    parser.add_argument("names", nargs="*", metavar="NAME", help=choices)
    group = parser.add_argument_group("alignments")
    proteins = group.add_mutually_exclusive_group()
    proteins.add_argument("--sequence", help="one-letter codes, or a FASTA, A3M, Stockholm, PDB or mmCIF file")
    proteins.add_argument("--proteins", type=toPath, metavar="FILE", help="a CSV, TSV or FASTA file")
    addAlignmentSourceArguments(group)
    # The flags of `sample` that the shared functions read and this command lacks
    parser.set_defaults(embedding=None, shard=None, scheduler=None)


def fetchWeights(name: str) -> None:
    if name == "alphafold":
        print(f"AlphaFold2's parameters are in {fetchParameters()}")
    else:
        directory = fetchModel(name)
        loadModel(name)
        print(f"{name} is in {directory}")


def fetchProteinAlignment(options: argparse.Namespace) -> str:
    query = findAlignmentQuery(options)
    if query is None:
        return "The protein needs no alignment from a server"
    return f"The alignment is in {cacheAlignment(query.sequence, query.server)}"


def fetchEntryAlignment(options: argparse.Namespace, entry: Entry) -> str:
    return f"{entry.name}: {fetchProteinAlignment(applyEntry(options, entry))}"


def checkAlignmentOptions(options: argparse.Namespace) -> None:
    hasSource = bool(options.msa or options.msa_host_url)
    if options.sequence is None and options.proteins is None:
        if hasSource or options.mutations:
            raise OpenMMException("--msa, --msa-host-url and --mutations require --sequence or --proteins.")
        return
    if options.proteins and not hasSource:
        hasSource = any(entry.msa for entry in readProteinTable(options.proteins))
    if not hasSource:
        raise OpenMMException("No server is selected. Give --msa colabfold for the public server, or --msa-host-url.")


def run(options: argparse.Namespace) -> None:
    checkAlignmentOptions(options)
    hasProteins = options.sequence is not None or options.proteins is not None
    for name in options.names or ([] if hasProteins else DEFAULTS):
        fetchWeights(name)
    if options.proteins:
        runEach(fetchEntryAlignment, options)
    elif hasProteins:
        print(fetchProteinAlignment(options))
