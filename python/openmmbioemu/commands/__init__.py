"""The openmm-bioemu command. Each module has `addArguments` and `run`, and its docstring is its help."""

import logging
import re
import signal
import sys
from collections.abc import Sequence

import openmmbioemu.native as native

from ..progress import logger
from . import benchmark, check, compare, coverage, curate, embed, fetch, info, sample, seed, split, stability, train
from .options import USER_ERRORS, Parser

COMMANDS = {
    module.__name__.rpartition(".")[2]: module
    for module in (
        sample,
        embed,
        fetch,
        seed,
        coverage,
        compare,
        stability,
        benchmark,
        train,
        curate,
        split,
        check,
        info,
    )
}


def createParser() -> Parser:
    parser = Parser(prog="openmm-bioemu", description="Protein ensembles from BioEmu, inside OpenMM.")
    parser.add_argument("--version", action="version", version=native.getVersion())
    subparsers = parser.add_subparsers(dest="command", required=True)
    for name, module in COMMANDS.items():
        summary = (module.__doc__ or "").partition("\n")[0]
        module.addArguments(subparsers.add_parser(name, help=summary, description=module.__doc__))
    return parser


def useHyphens(flag: re.Match[str]) -> str:
    return flag[0].replace("_", "-")


def main(arguments: Sequence[str] | None = None) -> int:
    words = sys.argv[1:] if arguments is None else arguments
    options = createParser().parse_args([re.sub(r"^--[\w-]+", useHyphens, word) for word in words])
    logging.basicConfig(format="%(message)s")
    logger.setLevel(logging.INFO)
    # A scheduler's polite kill gets the same tidy exit as Ctrl-C.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        COMMANDS[options.command].run(options)
    except USER_ERRORS as error:
        print(f"openmm-bioemu: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("openmm-bioemu: stopped; the same command goes on from here.", file=sys.stderr)
        return 130
    return 0
