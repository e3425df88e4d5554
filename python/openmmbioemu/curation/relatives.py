"""Finding the sequences that are similar to a test protein, by comparing all pairs."""

import functools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import openmmbioemu.native as native

from ..fasta import Record, writeFasta
from ..files import createScratch
from .programs import readRows, runProgram

# A local alignment with this score indicates a shared domain, whatever part of the test protein it covers.
MIN_DOMAIN_BITS = 35
# Below this length the identity is not sufficient: most proteins match 4 of any 10 residues by chance.
MIN_PROTEIN_LENGTH = 20
# The probability that two residues of unrelated proteins are identical
BACKGROUND_IDENTITY = 0.06
# The limit on the expected number of chance matches of a shorter test peptide in one sequence
MAX_CHANCE_MATCHES = 0.01
# MMseqs2's code for a prefilter result in a .dbtype file
PREFILTER_DATABASE = 7


@dataclass(frozen=True)
class Match:
    queryIndex: int
    testIndex: int
    identicalCount: int
    alignedLength: int

    @property
    def identity(self) -> float:
        return self.identicalCount / self.alignedLength


def findMatches(
    queries: Sequence[str], tests: Sequence[str], identity: float, scratchDirectory: Path, threadCount: int
) -> Iterator[Match]:
    """Yield each alignment that makes a query a relative of a test protein. A pair can have more than one."""
    yield from findUngappedMatches(queries, tests, identity, threadCount)
    for match, bits in alignAllPairs(queries, tests, identity, scratchDirectory, threadCount):
        if match.identity < identity:
            continue
        queryLength, testLength = len(queries[match.queryIndex]), len(tests[match.testIndex])
        if bits >= MIN_DOMAIN_BITS or matchesWholeTest(match.identicalCount, queryLength, testLength, identity):
            yield match


def findUngappedMatches(
    queries: Sequence[str], tests: Sequence[str], identity: float, threadCount: int
) -> Iterator[Match]:
    """A local alignment maximizes the score, not the identity, and so can omit identical residues at its ends."""
    counts = native.countUngappedMatches(queries, tests, threadCount)
    testLengths = np.array([len(test) for test in tests])
    for queryIndex, testIndex in np.argwhere(counts / testLengths >= identity).tolist():
        identicalCount, testLength = int(counts[queryIndex, testIndex]), len(tests[testIndex])
        if matchesWholeTest(identicalCount, len(queries[queryIndex]), testLength, identity):
            yield Match(queryIndex, testIndex, identicalCount, testLength)


def matchesWholeTest(identicalCount: int, queryLength: int, testLength: int, identity: float) -> bool:
    """Whether the identical residues reach `identity` over the whole test protein, and for a peptide exceed chance."""
    if identicalCount / testLength < identity:
        return False
    if testLength >= MIN_PROTEIN_LENGTH or identicalCount == testLength:
        return True
    offsetCount = abs(queryLength - testLength) + 1
    return offsetCount * computeChanceProbability(identicalCount, testLength) <= MAX_CHANCE_MATCHES


@functools.cache
def computeChanceProbability(identicalCount: int, length: int) -> float:
    """The probability that unrelated sequences of `length` residues have at least `identicalCount` identical ones."""
    from scipy.special import bdtrc  # Here, since it would slow down every import of the package.

    return float(bdtrc(identicalCount - 1, length, BACKGROUND_IDENTITY))


def alignAllPairs(
    queries: Sequence[str], tests: Sequence[str], identity: float, scratchDirectory: Path, threadCount: int
) -> Iterator[tuple[Match, int]]:
    """Yield the best local alignment and its bit score for each pair in which it may reach `identity`."""
    # No E-value limit and no composition correction, which would hide short and low-complexity relatives.
    # --min-seq-id only shortens the output, and has a margin since MMseqs2 compares in float32.
    alignFlags = "-a", "-e", math.inf, "--comp-bias-corr", 0, "--min-seq-id", 0.99 * identity
    outputFlags = "--format-output", "query,target,nident,alnlen,bits"
    with createScratch(scratchDirectory) as name:
        directory = Path(name)
        createSequenceDatabase(directory / "queries", queries)
        createSequenceDatabase(directory / "tests", tests)
        writeAllPairsPrefilter(directory / "pairs", len(queries), len(tests))
        threadFlags = "--threads", threadCount
        runProgram("mmseqs", "align", directory, "queries", "tests", "pairs", "alignments", *alignFlags, *threadFlags)
        runProgram(
            "mmseqs", "convertalis", directory, "queries", "tests", "alignments", "out", *outputFlags, *threadFlags
        )
        for row in readRows(directory / "out"):
            queryIndex, testIndex, identicalCount, alignedLength, bits = map(int, row)
            if alignedLength > 0:  # It is 0 if no pair of residues has a positive score.
                yield Match(queryIndex, testIndex, identicalCount, alignedLength), bits


def createSequenceDatabase(path: Path, sequences: Sequence[str]) -> None:
    """Each sequence's key and header is its index, since MMseqs2 would cut and reinterpret real headers."""
    fastaPath = path.with_suffix(".fasta")
    writeFasta(fastaPath, (Record(str(index), sequence) for index, sequence in enumerate(sequences)))
    # Without --dbtype 1, peptides such as GAGAGT would be taken for DNA.
    runProgram("mmseqs", "createdb", path.parent, fastaPath.name, path.name, "--dbtype", 1, "--shuffle", 0)


def writeAllPairsPrefilter(path: Path, queryCount: int, testCount: int) -> None:
    """Write a prefilter result in which all queries share one entry, which lists every test protein.

    MMseqs2's own prefilter misses most relatives of short proteins, and version 14 has no flag that disables it.
    """
    entry = "".join(f"{key}\n" for key in range(testCount)).encode() + b"\0"
    path.write_bytes(entry)
    path.with_suffix(".index").write_text("".join(f"{key}\t0\t{len(entry)}\n" for key in range(queryCount)))
    path.with_suffix(".dbtype").write_bytes(PREFILTER_DATABASE.to_bytes(4, "little"))
