"""Sample a protein's ensemble into a folder.

It takes the flags of `python -m bioemu.sample`, with - or _ alike. Run it again to resume, or to add samples.
"""

import argparse

from openmm import OpenMMException

from ..cluster import connecting
from ..files import toPath
from ..outcome import CollapseException, ShortfallException
from ..progress import logger
from ..protein import readAlignment, readProtein
from ..urls import maskUrlCredentials
from .prefetch import applyEntry, prefetchForWorker, restrictShard
from .proteintable import Entry
from .sampling import addSamplingArguments, createGenerator, getModel, trySettings
from .scaling import addScalingArguments, runEach
from .steering import addSteeringArguments, steer

REQUIRED = ("sequence", "num_samples", "output_dir")


def addArguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("values", nargs="*", metavar="SEQUENCE NUM_SAMPLES OUTPUT_DIR", help="the next three, unnamed")
    parser.add_argument("--sequence", help="one-letter codes, or a FASTA, A3M, Stockholm, PDB or mmCIF file")
    parser.add_argument("--num-samples", help="the number of valid samples")
    parser.add_argument("--output-dir", help="the sample folder")
    addSamplingArguments(parser)
    addSteeringArguments(parser)
    addScalingArguments(parser)
    group = parser.add_argument_group("accepted, but not needed")
    group.add_argument("--batch-size-100", help="the batch follows from the memory budget")
    group.add_argument("--cache-so3-dir", help="there are no tables to build")


def takeUnnamed(options: argparse.Namespace) -> None:
    unnamed = list(options.values)
    if options.proteins and (options.sequence or unnamed):
        raise OpenMMException("With --proteins, give no sequence, and name --num-samples and --output-dir.")
    for name in ("output_dir",) if options.proteins else REQUIRED:
        if getattr(options, name) is None:
            if not unnamed:
                raise OpenMMException(f"--{name.replace('_', '-')} is missing.")
            setattr(options, name, unnamed.pop(0))
    if unnamed:
        extraValue = maskUrlCredentials(unnamed[0])
        raise OpenMMException(f'"{extraValue}" is one value too many; put quotes around a sequence that has spaces.')


def toCount(text: str | None) -> int:
    if text is None:
        raise OpenMMException("--num-samples is missing.")
    try:
        return int(text)
    except ValueError:
        raise OpenMMException(f'The number of samples must be a whole number, not "{text}".') from None


def sampleOne(options: argparse.Namespace) -> str:
    count, folder = toCount(options.num_samples), options.output_dir
    if options.shard and options.base_seed is None:
        raise OpenMMException("Shards have to share a seed, so give --seed.")
    with connecting(options.scheduler) as client:
        generator = createGenerator(readProtein(options.sequence), options, options.mutations)
        steer(generator, options)
        if options.forces or options.physical_potential:
            logger.info("Each population of %d attempts is stored when it is done.", generator.getNumParticles())
            if generator.getNoise() == 0:
                logger.warning("With no noise nothing is resampled, so only the weights in provenance.json are tilted.")
        if options.shard:
            generator.sampleShard(folder, count, options.base_seed, options.shard.index, options.shard.count)
            return f"This shard is done. After the last, the same command without --shard merges them in {folder}"
        try:
            ensemble = generator.sampleToFolder(folder, count, options.base_seed, client=client)
        except CollapseException:
            raise
        except ShortfallException as shortfall:
            raise OpenMMException(
                f"{shortfall} The run is kept in {folder}, and a larger --max-attempts goes on."
            ) from None
    return f"{len(ensemble)} samples are in {folder}"


def sampleEntry(options: argparse.Namespace, entry: Entry) -> str:
    entryOptions = applyEntry(options, entry)
    if not entry.sequence:
        entryOptions.sequence = readAlignment(toPath(entryOptions.msa))
    entryOptions.num_samples = entry.num_samples or options.num_samples
    entryOptions.output_dir = toPath(options.output_dir) / entry.name
    return sampleOne(entryOptions)


def run(options: argparse.Namespace) -> None:
    takeUnnamed(options)
    steer(trySettings(options), options)
    with restrictShard(options):
        if options.proteins:
            usesAlignments = getModel(options) != "demo"
            runEach(sampleEntry, options, prefetchForWorker if usesAlignments else None)
        else:
            print(sampleOne(options))
