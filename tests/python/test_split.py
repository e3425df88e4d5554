"""Relatives of test proteins are planted with an identity that is known by construction."""

import csv
import importlib
import shutil

import numpy as np
import pytest
from conftest import CHIGNOLIN

from openmmbioemu import native, split
from openmmbioemu.fasta import readFasta

pytestmark = pytest.mark.skipif(not shutil.which("mmseqs"), reason="MMseqs2 is not installed")
AMINO_ACIDS = "ACDEFGHIKLMNPQRSTVWY"


@pytest.fixture
def random():
    return np.random.default_rng(0)


def drawSequence(random, length, alphabet=AMINO_ACIDS):
    return "".join(random.choice(list(alphabet), length))


def mutateSequence(random, sequence, identicalCount):
    identicalIndices = set(random.permutation(len(sequence))[:identicalCount])
    return "".join(
        residue if index in identicalIndices else drawSequence(random, 1, AMINO_ACIDS.replace(residue, ""))
        for index, residue in enumerate(sequence)
    )


def addFlanks(random, sequence):
    return drawSequence(random, 140) + sequence + drawSequence(random, 140)


@pytest.fixture
def runSplit(tmp_path):
    def getRemovedRows(train, tests):
        """Map the index of each removed sequence to its row of removed.csv."""
        for name, sequences in (("train", train), ("test", tests)):
            (tmp_path / name).write_text("".join(f">{index}\n{one}\n" for index, one in enumerate(sequences)))
        split(tmp_path / "train", tmp_path / "test", tmp_path / "out")
        with (tmp_path / "out/removed.csv").open() as file:
            return {int(row["removed"]): row for row in csv.DictReader(file)}

    return getRemovedRows


@pytest.mark.parametrize("length", [20, 30, 60, 80, 150])
def test_every_relative_at_the_threshold_is_removed(random, runSplit, length):
    test = drawSequence(random, length)
    relatives = [mutateSequence(random, test, length * 2 // 5) for _ in range(30)]
    relatives += [addFlanks(random, relative) for relative in relatives]
    distant = [mutateSequence(random, test, length // 5) for _ in range(30)]
    assert runSplit(relatives + distant, [test]).keys() == set(range(60))


def test_relatives_with_a_gap_are_removed(random, runSplit):
    """Each half has 9 of 15 identical residues, so no alignment without gaps reaches 12 of 30 except by chance."""
    test = drawSequence(random, 30)
    relatives = [
        mutateSequence(random, test[:15], 9) + drawSequence(random, 1) + mutateSequence(random, test[15:], 9)
        for _ in range(30)
    ]
    # These raise the E-values, which must not matter.
    unrelatedTests = [drawSequence(random, 250) for _ in range(300)]
    removed = runSplit([addFlanks(random, relative) for relative in relatives], [test, *unrelatedTests])
    assert [row["test_protein"] for row in removed.values()] == ["0"] * 30


def test_a_domain_of_low_complexity_is_removed(random, runSplit):
    domain = drawSequence(random, 20, "QQQN")
    assert runSplit([addFlanks(random, domain), drawSequence(random, 300)], [addFlanks(random, domain)]).keys() == {0}


def test_relatives_of_chignolin_are_removed_where_they_exceed_chance(random, runSplit):
    peptides = [mutateSequence(random, CHIGNOLIN, 4) for _ in range(30)]
    proteins = [addFlanks(random, mutateSequence(random, CHIGNOLIN, 6)) for _ in range(30)]
    distant = [mutateSequence(random, CHIGNOLIN, 2) for _ in range(30)]
    assert runSplit(peptides + proteins + distant, [CHIGNOLIN]).keys() == set(range(60))


@pytest.mark.parametrize("length", [6, 10, 15, 19, 20, 30])
def test_unrelated_proteins_stay(random, runSplit, length):
    """At the documented 1% of chance matches, over 13 of 500 has a probability below 0.001."""
    unrelated = [drawSequence(random, 300) for _ in range(500)]
    assert len(runSplit(unrelated, [drawSequence(random, length)])) <= 13


def test_batches_keep_the_indices_of_both_sets(random, runSplit, monkeypatch, tmp_path):
    monkeypatch.setattr(importlib.import_module("openmmbioemu.curation.split"), "PAIRS_PER_BATCH", 200)
    tests = [drawSequence(random, 100) for _ in range(20)]
    train = [drawSequence(random, 100) for _ in range(45)]
    expectedTestIndices = {0: 19, 9: 3, 10: 0, 44: 7}
    for index, testIndex in expectedTestIndices.items():
        train[index] = addFlanks(random, tests[testIndex][30:65])
    assert {index: int(row["test_protein"]) for index, row in runSplit(train, tests).items()} == expectedTestIndices
    keptIndices = [int(record.header) for record in readFasta(tmp_path / "out/train.fasta")]
    assert keptIndices == [index for index in range(45) if index not in expectedTestIndices]


def test_peptides_that_resemble_dna_are_aligned_as_proteins(random, runSplit):
    domain = drawSequence(random, 30, "ACGT")
    removed = runSplit([domain], ["G" * 60 + domain + "A" * 60])
    assert (removed[0]["identity"], removed[0]["aligned_residues"]) == ("1.000", "30")


def test_pairs_without_any_alignment_stay(runSplit):
    assert runSplit(["PPPP", "XXXXX", "G", "AWWWWA"], ["WWWW", "XXXXX"]).keys() == {3}


def test_ungapped_counts_equal_the_best_diagonal_of_the_dot_matrix(random):
    queries, targets = ([drawSequence(random, length, "ACDX") for length in (1, 2, 7, 40)] for _ in range(2))

    def countBestDiagonal(query, target):
        dots = np.array([[first == second != "X" for second in target] for first in query])
        return max(dots.trace(offset) for offset in range(-len(query), len(target)))

    expected = [[countBestDiagonal(query, target) for target in targets] for query in queries]
    np.testing.assert_array_equal(native.countUngappedMatches(queries, targets, 2), expected)
