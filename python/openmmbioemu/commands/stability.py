"""Sample a protein and its mutants, and tabulate their folding free energies.

Run it again to resume, or with more samples or more mutants to extend it.
"""

import argparse
import os
import re
import string
from pathlib import Path
from typing import Any

import numpy as np
from openmm import OpenMMException, unit

import openmmbioemu.native as native

from ..alignment import splitMutations
from ..analyzer import EnsembleAnalyzer, FreeEnergy, Stability
from ..conditioning import describeVariant, isAlignmentPath
from ..embedding import Embedding, checkEmbeddingSource
from ..ensemble import Ensemble
from ..files import toPath
from ..progress import logger
from ..protein import readAlignment, readProtein
from ..report.page import Report
from ..report.tables import Row, Table
from ..text import readLines
from ..topology import fromNative
from ..values import toNumber
from .inputs import addOutputArgument, quantity
from .proteintable import MUTATION_PATTERN
from .sampling import addSamplingArguments, createGenerator, trySettings

WILD_TYPE, MAX_FILE_SIZE = "wild-type", 10_000_000
HEADER_NAMES = "variant", "variants", "mutant", "mutants", "mutation", "mutations"


def addArguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--reference", "-r", required=True, help="the folded structure")
    parser.add_argument(
        "--sequence", help="the wild type, whose numbers the mutations use (default: the alignment's query)"
    )
    parser.add_argument("--num-samples", type=int, default=1000, help="for each variant (default: 1000)")
    parser.add_argument(
        "--temperature", type=quantity, default=295, help="in kelvin (default: 295, as the model was trained)"
    )
    addOutputArgument(parser, "stability")
    addSamplingArguments(parser, "variants such as L23A,G5V/K7E, where / joins the mutations of one; or a file of them")


def readVariantFile(path: Path) -> list[str]:
    """One variant on each line. A second column could hold variants, mutations or notes, so it is refused."""
    variants = []
    for lineNumber, line in enumerate(readLines(path, MAX_FILE_SIZE), 1):
        text = line.partition("#")[0].replace('"', "").strip(",;" + string.whitespace)
        if not text or text.lower() in HEADER_NAMES:
            continue
        if not re.fullmatch(rf"{MUTATION_PATTERN}(\s*[/+:]\s*{MUTATION_PATTERN})*", text):
            raise OpenMMException(
                f'Line {lineNumber} of {path} is "{text[:60]}". The file must have one variant on each line, such as '
                "L23A or G5V/K7E, and no other column. Put # before a title or a note."
            )
        variants.append(text)
    if not variants:
        raise OpenMMException(f"{path} has no variants.")
    return variants


def readVariants(words: list[str]) -> dict[str, list[str]]:
    # Path.is_file() would raise for a list that is longer than a file's name may be.
    texts = [",".join(readVariantFile(toPath(word))) if os.path.isfile(toPath(word)) else word for word in words]  # noqa: PTH113
    text = re.sub(r"\s*[/+:]\s*", "/", " ".join(texts))  # "L2A / Y3F" is one variant.
    variants = (splitMutations(variant) for variant in re.findall(r"[^\s,;]+", text))
    return {WILD_TYPE: []} | {"_".join(mutations): mutations for mutations in variants if mutations}


def toColumns(name: str, energy: FreeEnergy) -> Row:
    def convert(value: Any) -> float:
        return np.nan if value is None else value.value_in_unit(unit.kilocalorie_per_mole)

    return {
        f"{name} (kcal/mol)": convert(energy.value),
        f"{name} lower": convert(energy.lower),
        f"{name} upper": convert(energy.upper),
    }


def run(options: argparse.Namespace) -> None:
    from ..report.plots import plotStabilities

    options.output_dir.checkOwnership(["stability.csv"])
    if options.sequence is None and isAlignmentPath(options.msa):
        protein = readProtein(readAlignment(toPath(options.msa)))
    else:
        protein = readProtein(options.sequence or options.reference)
    variants, analyzer = readVariants(options.mutations or []), EnsembleAnalyzer(options.reference)
    kelvin = toNumber(options.temperature, unit.kelvin, "The temperature")
    # Every mistake should show before the hours of sampling.
    trySettings(options)
    for mutations in variants.values():
        variant = describeVariant(protein, mutations)
        if variant.sequence == protein.sequence and mutations:
            raise OpenMMException(f"The sequence already has {'/'.join(mutations)}, so it is not the wild type.")
        if options.embedding:
            checkEmbeddingSource(options.embedding, [protein.sequence, variant.sequence])
            Embedding.load(variant.sequence, options.embedding)
    topology = fromNative(native.Topology.createBackbone(protein.sequence))
    analyzer.computeStability(Ensemble(topology, np.zeros((1, topology.getNumAtoms(), 3))), kelvin)

    results: dict[str, Stability] = {}
    rows: list[Row] = []
    for name, mutations in variants.items():
        logger.info("Variant %d of %d: %s", len(results) + 1, len(variants), name)
        generator = createGenerator(protein, options, mutations)
        ensemble = generator.sampleToFolder(
            options.output_dir.path / "samples" / name, options.num_samples, options.base_seed
        )
        result = results[name] = analyzer.computeStability(ensemble, kelvin)
        change = toColumns("ddG", result.relativeTo(results[WILD_TYPE])) if mutations else {}
        counts = {"folded": result.numFolded, "unfolded": result.numUnfolded, "temperature (K)": kelvin}
        rows.append({"variant": "/".join(mutations) or name} | toColumns("dG", result.folding) | change | counts)

    report = Report("Folding free energies", model=options.ckpt_path or options.model_name, reference=options.reference)
    columns = list(rows[-1])
    table = Table(
        "stability",
        "Stability",
        [{column: row.get(column) for column in columns} for row in rows],
        f"Sampled with the model {report.data['model']}.",
    )
    report.addTable(table)
    report.addRemark(
        "dG is G(folded) - G(unfolded), so negative is stable, and ddG is the mutant's less the wild type's, so "
        "positive destabilizes. Lower and upper bound a 95% interval of the sampling error alone. Where a state was "
        "never seen there is no value, only a bound."
    )
    energies = np.array([[row[key] for key in ("dG (kcal/mol)", "dG lower", "dG upper")] for row in rows])
    report.addFigure("Variants", plotStabilities([row["variant"] for row in rows], energies), "A triangle is a bound.")
    report.write(options.output_dir)
