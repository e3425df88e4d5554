"""What several commands take."""

import argparse
from typing import Any, NoReturn

from openmm import OpenMMException

from ..encoder import SequenceEncoder
from ..protein import Protein
from ..urls import checkScheme, maskUrlCredentials
from ..values import DimensionError

# What a user's input or machine can cause, and so gets a message and no traceback.
USER_ERRORS = OpenMMException, DimensionError, OSError, MemoryError
MUTATIONS = "such as L23A,G5V"


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {maskUrlCredentials(message)} (see --help).\n")


def boolean(text: str) -> bool:
    values = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
    if text.lower() not in values:
        raise ValueError(text)
    return values[text.lower()]


def addPlatformArguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("hardware")
    group.add_argument("--platform", help="an OpenMM platform (default: the fastest)")
    group.add_argument("--device-index", help="of a GPU, or of several, such as 0,1")
    group.add_argument("--precision", help="fast (the default) or single")
    group.add_argument("--threads", type=int, help="default: the cores that the job may use")
    group.add_argument("--memory-budget", type=float, metavar="GB", help="default: 60%% of the GPU's or the job's")
    group.add_argument("--batch-size", type=int, help="samples denoised together (default: from the budget)")


def getProperties(options: argparse.Namespace) -> dict[str, Any]:
    properties = {
        "DeviceIndex": options.device_index,
        "Precision": options.precision,
        "Threads": options.threads,
        "MemoryBudget": options.memory_budget,
        "BatchSize": options.batch_size,
    }
    return {name: value for name, value in properties.items() if value is not None}


def addAlignmentSourceArguments(group: argparse._ArgumentGroup, mutationsHelp: str | None = MUTATIONS) -> None:
    """The flags that determine which sequence is sent to which server."""
    group.add_argument("--msa", help="an alignment's file; colabfold, which sends the sequence there; or single")
    group.add_argument("--msa-host-url", help="send the sequence to this ColabFold server")
    if mutationsHelp:
        group.add_argument("--mutations", action="extend", nargs="+", help=mutationsHelp)


def addAlignmentArguments(parser: argparse.ArgumentParser, mutationsHelp: str | None = MUTATIONS) -> None:
    group = parser.add_argument_group("alignment")
    addAlignmentSourceArguments(group, mutationsHelp)
    group.add_argument("--fit-alignment", action="store_true", help="allow a tag or a truncation")
    group.add_argument("--max-depth", type=int, help="use a random choice of at most this many rows")
    group.add_argument("--alphafold-parameters", "--parameters", help="params_model_3.npz (default: from the cache)")
    group.add_argument("--encoder-device", help="cpu, cuda or cuda:N (default: a GPU if LibTorch has one)")
    group.add_argument("--cache-embeds-dir", help="the folder of cached embeddings, ours or the bioemu package's")


def getMsa(options: argparse.Namespace, protein: Protein) -> str | None:
    if options.msa_host_url is None or options.msa not in (None, "colabfold"):
        return options.msa
    checkScheme(options.msa_host_url, "--msa-host-url")
    # As in the bioemu package, an alignment that is given needs no server.
    return None if protein.alignment and options.msa is None else options.msa_host_url


def createEncoder(options: argparse.Namespace) -> SequenceEncoder:
    return SequenceEncoder(
        options.alphafold_parameters,
        options.precision or "fast",
        device=options.encoder_device,
        threads=options.threads,
        cache=options.cache_embeds_dir or True,
    )
