"""Compute a protein's embedding ahead of sampling.

It goes into the cache, where `sample` finds it if it is given the same protein and alignment flags. `sample`
embeds with the default seed and masking, so pass any other embedding on by --output-dir and --embedding.
"""

import argparse

from openmm import OpenMMException

from ..conditioning import describeVariant, prepareAlignment
from ..protein import readProtein
from .options import addAlignmentArguments, createEncoder, getMsa


def addArguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("protein", nargs="?", metavar="SEQUENCE", help="--sequence, unnamed")
    parser.add_argument("--sequence", help="one-letter codes, or a FASTA, A3M, Stockholm, PDB or mmCIF file")
    parser.add_argument("--output-dir", help="also write it here, for `sample --embedding` or the bioemu package")
    parser.add_argument("--seed", type=int, default=0, help="of the choice of rows and of the masking (default: 0)")
    parser.add_argument("--mask-fraction", type=float, default=0.15, help="default: 0.15")
    parser.add_argument("--precision", help="fast (the default) or single")
    parser.add_argument("--threads", type=int, help="default: the cores that the job may use")
    addAlignmentArguments(parser)


def run(options: argparse.Namespace) -> None:
    if (options.protein is None) == (options.sequence is None):
        raise OpenMMException("Give one protein, with --sequence.")
    protein = readProtein(options.protein or options.sequence or "")
    variant, encoder = describeVariant(protein, options.mutations), createEncoder(options)
    msa = getMsa(options, protein) or protein.alignment
    alignment = prepareAlignment(variant, msa, options.fit_alignment, options.max_depth, options.seed)
    embedding = encoder.encode(alignment, options.seed, options.mask_fraction)
    if options.output_dir:
        embedding.save(options.output_dir)
    print(f"The embedding {embedding.getHash()[:16]} is in {options.output_dir or encoder.getCacheDirectory()}")
