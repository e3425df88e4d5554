"""Keeping test proteins and their relatives out of training and validation."""

from itertools import batched
from pathlib import Path

from openmm import OpenMMException

from ..fasta import Record, readFasta, writeFasta
from ..files import PathLike, locking, toPath
from ..progress import showProgress
from ..report.tables import writeCsv
from ..values import toThreads
from .programs import findProgram
from .relatives import findMatches

# This bounds the memory, the temporary files and the time between progress reports.
PAIRS_PER_BATCH = 1_000_000
COLUMNS = "set", "removed", "test_protein", "identity", "aligned_residues"


def findRelatives(
    path: Path, tests: list[Record], identity: float, scratchDirectory: Path, threadCount: int
) -> dict[int, list[str]]:
    """Map the index of each relative in `path` to its best match's test protein, identity and length."""
    testSequences = [test.sequence for test in tests]
    batchSize = max(threadCount, PAIRS_PER_BATCH // len(tests))
    bestMatches: dict[int, tuple[float, int, int]] = {}
    startIndex = 0
    with showProgress(f"Comparing {path.name}", sum(1 for _ in readFasta(path))) as updateProgress:
        for queries in batched((record.sequence for record in readFasta(path)), batchSize, strict=False):
            for match in findMatches(queries, testSequences, identity, scratchDirectory, threadCount):
                index = startIndex + match.queryIndex
                candidate = match.identity, match.alignedLength, match.testIndex
                bestMatches[index] = max(candidate, bestMatches.get(index, candidate))
            startIndex += len(queries)
            updateProgress(startIndex)
    return {
        index: [tests[testIndex].header, f"{bestIdentity:.3f}", str(alignedLength)]
        for index, (bestIdentity, alignedLength, testIndex) in bestMatches.items()
    }


def split(
    train: PathLike,
    test: PathLike,
    folder: PathLike,
    validation: PathLike | None = None,
    identity: float = 0.4,
    threads: int | None = None,
) -> dict[str, tuple[int, int]]:
    """Write train.fasta, validation.fasta and removed.csv, and give the numbers that each set keeps and loses."""
    if not 0 < identity <= 1:
        raise OpenMMException(f"The identity is a share above 0 and at most 1, such as 0.4, not {identity}.")
    findProgram("mmseqs")
    target = toPath(folder)
    sets = {"train": toPath(train)} | ({} if validation is None else {"validation": toPath(validation)})
    outputs = {(target / f"{name}.fasta").resolve() for name in sets}
    if any(path.resolve() in outputs for path in (*sets.values(), toPath(test))):
        raise OpenMMException(f"The output would replace an input, so choose another folder than {target}.")
    tests = list(readFasta(toPath(test)))
    threadCount = toThreads(threads)
    counts, rows = {}, []
    with locking(target):
        found = {name: findRelatives(path, tests, identity, target, threadCount) for name, path in sets.items()}
        for name, path in sets.items():
            hits = found[name]
            rows += [[name, one.header, *hits[index]] for index, one in enumerate(readFasta(path)) if index in hits]
            kept = (record for index, record in enumerate(readFasta(path)) if index not in hits)
            counts[name] = writeFasta(target / f"{name}.fasta", kept), len(hits)
        writeCsv(target / "removed.csv", COLUMNS, rows)
    return counts
