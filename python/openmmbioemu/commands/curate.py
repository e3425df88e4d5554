"""Make clusters of diverse structures for pre-training from AlphaFold DB's models. Run it again to resume."""

import argparse
import dataclasses
import re

from ..curation.pipeline import curate
from ..curation.settings import CurationSettings
from ..files import toPath


def addArguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sources", nargs="+", help="PDB or mmCIF files, tar shards, or folders of them")
    parser.add_argument("--output-dir", "-o", type=toPath, default="curated", help="default: curated")
    parser.add_argument("--threads", type=int, help="default: the cores that the job may use")
    group = parser.add_argument_group("thresholds")
    for field in dataclasses.fields(CurationSettings):
        flag = "--" + re.sub("([A-Z])", r"-\1", field.name).lower()
        meaning = f"{field.metadata['help']} (default: {field.default})"
        group.add_argument(
            flag, dest=field.name, type=type(field.default), default=field.default, metavar="X", help=meaning
        )


def run(options: argparse.Namespace) -> None:
    thresholds = {field.name: getattr(options, field.name) for field in dataclasses.fields(CurationSettings)}
    counts = curate(options.sources, options.output_dir, options.threads, **thresholds)
    print(f"{'':42}{'Structures':>12}{'Clusters':>12}")
    for stage, left in counts.items():
        title = "Found" if stage == "found" else f"Without: {stage}"
        print(f"{title:42}{left['structures']:>12}{left['clusters']:>12}")
