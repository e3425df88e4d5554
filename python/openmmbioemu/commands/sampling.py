"""The flags of every command that samples, and the Generator that they describe."""

import argparse
from typing import Any

from openmm import OpenMMException

import openmmbioemu.native as native

from ..files import toPath
from ..generator import Generator
from ..models import CHIGNOLIN, DEFAULT_MODEL, ModelSource
from ..progress import logger
from ..protein import Protein
from .denoiserconfig import readDenoiserConfig
from .options import (
    MUTATIONS,
    addAlignmentArguments,
    addPlatformArguments,
    boolean,
    createEncoder,
    getMsa,
    getProperties,
)


def addModelArguments(parser: argparse.ArgumentParser, mutationsHelp: str | None) -> None:
    group = parser.add_argument_group("model")
    group.add_argument("--model-name", "--model", default=DEFAULT_MODEL, help="a released name, demo or a folder")
    group.add_argument("--ckpt-path", help="a checkpoint, in place of --model-name")
    group.add_argument("--model-config-path", help="its configuration (default: config.yaml beside it)")
    group.add_argument("--embedding", help="in place of an alignment: a folder of embeddings, or a *_single.npy file")
    addAlignmentArguments(parser, mutationsHelp)


def addSamplingArguments(parser: argparse.ArgumentParser, mutationsHelp: str | None = MUTATIONS) -> None:
    parser.add_argument("--base-seed", "--seed", type=int, help="default: the folder's, or a fresh one")
    addModelArguments(parser, mutationsHelp)

    group = parser.add_argument_group("sampler")
    group.add_argument("--denoiser-type", "--sampler", help="dpm (the default), heun or multistep")
    group.add_argument("--denoiser-config", help="a YAML file of the bioemu package, in place of --denoiser-type")
    group.add_argument("--num-steps", type=int, help="default: 50 for dpm, 100 for heun, 33 for multistep")
    group.add_argument("--dropout", type=float, help="default: the model's")
    group.add_argument("--filter", help="bioemu (the default), strict or none")
    group.add_argument("--filter-samples", type=boolean, nargs="?", const=True, help="False means --filter none")
    group.add_argument("--nofilter-samples", dest="filter_samples", action="store_false", help=argparse.SUPPRESS)
    group.add_argument("--max-attempts", type=int, help="default: 100, plus 10 for each sample")

    addPlatformArguments(parser)


def getModel(options: argparse.Namespace) -> ModelSource:
    if options.ckpt_path is not None:
        return options.ckpt_path, options.model_config_path or toPath(options.ckpt_path).parent / "config.yaml"
    if options.model_config_path is not None:
        raise OpenMMException("--model-config-path needs --ckpt-path.")
    return options.model_name


def configure(generator: Generator, options: argparse.Namespace) -> None:
    config: dict[str, Any] = readDenoiserConfig(toPath(options.denoiser_config)) if options.denoiser_config else {}
    if options.filter_samples is False and options.filter not in (None, "none"):
        raise OpenMMException(f"--filter {options.filter} contradicts --filter-samples False.")
    start, end = generator.getTimeRange()
    generator.setTimeRange(config.get("max_t", start), config.get("eps_t", end))
    settings: list[tuple[Any, Any]] = [
        (generator.setSampler, config.get("sampler", options.denoiser_type)),
        (generator.setNumSteps, config.get("N") if options.num_steps is None else options.num_steps),
        (generator.setNoise, config.get("noise")),
        (generator.setDropout, options.dropout),
        (generator.setFilter, "none" if options.filter_samples is False else options.filter),
        (generator.setMaxAttempts, options.max_attempts),
    ]
    for setter, value in settings:
        if value is not None:
            setter(value)


def trySettings(options: argparse.Namespace) -> Generator:
    """On the demo model, so that a mistake does not wait for the encoder."""
    configure(
        trial := Generator(
            CHIGNOLIN, "demo", properties={"Precision": "single"}, platform=native.getBaselinePlatformName()
        ),
        options,
    )
    return trial


def loadGenerator(
    protein: Protein,
    options: argparse.Namespace,
    mutations: list[str] | None,
    platform: str | None,
    properties: dict[str, Any],
) -> Generator:
    """From the flags of addModelArguments()."""
    return Generator(
        protein,
        getModel(options),
        msa=None if options.embedding and options.msa is None else getMsa(options, protein),
        embedding=options.embedding,
        platform=platform,
        properties=properties,
        mutations=mutations,
        fitAlignment=options.fit_alignment,
        maxDepth=options.max_depth,
        encoder=createEncoder(options),
    )


def createGenerator(protein: Protein, options: argparse.Namespace, mutations: list[str] | None) -> Generator:
    model = getModel(options)
    generator = loadGenerator(protein, options, mutations, options.platform, getProperties(options))
    configure(generator, options)
    logger.info(
        "Sampling %d residues with the model %s on the %s platform (%s).",
        len(generator.getSequence()),
        options.ckpt_path or model,
        generator.getPlatform().getName(),
        generator.getProperties()["Kernel"],
    )
    if model == "demo":
        logger.info("The demo model shows how things work; its populations mean nothing physically.")
    return generator
