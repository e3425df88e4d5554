"""Remove from training and validation every protein that is similar to a test protein, and list why."""

import argparse

from ..curation.split import split
from ..files import toPath
from ..values import toThreads


def addArguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--train", required=True, metavar="FASTA")
    parser.add_argument("--validation", metavar="FASTA")
    parser.add_argument("--test", required=True, metavar="FASTA")
    parser.add_argument("--output-dir", "-o", type=toPath, default="split", help="default: split")
    parser.add_argument("--identity", type=float, default=0.4, help="from which a protein is removed (default: 0.4)")
    parser.add_argument("--threads", type=int, help="default: the cores that the job may use")


def run(options: argparse.Namespace) -> None:
    threads = toThreads(options.threads)
    counts = split(options.train, options.test, options.output_dir, options.validation, options.identity, threads)
    for name, (kept, removed) in counts.items():
        print(f"{options.output_dir / name}.fasta keeps {kept} of {kept + removed}")
