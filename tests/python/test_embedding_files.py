"""An embedding file serves one sequence, and is never overwritten."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from conftest import TRPCAGE, snapshot
from openmm import OpenMMException

from openmmbioemu import Embedding, Generator, Trainer
from openmmbioemu.commands import main
from openmmbioemu.embedding import getSingleFile

MUTANT = TRPCAGE.replace("W", "A")


def createEmbedding(sequence, value=1):
    return Embedding(sequence, np.full((20, 384), value), np.full((20, 20, 128), value))


@pytest.fixture(autouse=True)
def writeFiles(cage, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    embedding = createEmbedding(TRPCAGE)
    np.save("wt_single.npy", embedding.single)
    np.save("wt_pair.npy", embedding.pair)
    embedding.save("embeddings")
    cage[0].save("folded.pdb")


@pytest.mark.parametrize("path", ["wt_single.npy", "wt_pair.npy"])
@pytest.mark.parametrize("protein", [TRPCAGE, MUTANT])
def test_an_unlabeled_file_is_refused_for_a_mutant(smallModel, path, protein):
    with pytest.raises(OpenMMException, match="belongs to one sequence"):
        Generator(protein, smallModel, embedding=path, mutations="W6A")


def test_a_labeled_file_serves_its_mutant(smallModel):
    createEmbedding(MUTANT, 2).save("embeddings")
    for path in ("embeddings", getSingleFile(Path("embeddings"), MUTANT)):
        assert (Generator(TRPCAGE, smallModel, embedding=path, mutations="W6A").getEmbedding().pair == 2).all()


def test_an_unlabeled_file_serves_one_sequence_until_it_is_rewritten(smallModel):
    for sequence in (TRPCAGE, TRPCAGE.lower()):
        assert Generator(sequence, smallModel, embedding="wt_single.npy").getSequence() == TRPCAGE
    with pytest.raises(OpenMMException, match=f"both {TRPCAGE} and {MUTANT}"):
        Embedding.load(MUTANT, Path("wt_single.npy").absolute(), "wt_pair.npy")
    np.save("wt_single.npy", createEmbedding(MUTANT, 2).single)
    assert Embedding.load(MUTANT, "wt_single.npy").sequence == MUTANT


def test_a_pair_file_of_another_sequence_is_refused():
    with pytest.raises(OpenMMException, match="another sequence"):
        Embedding.load(MUTANT, "wt_single.npy", next(Path("embeddings").glob("*_pair.npy")))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (f"sample {TRPCAGE} --mutations W6A --embedding wt_single.npy", "belongs to one sequence"),
        ("sample --proteins list.fasta --embedding wt_single.npy", "belongs to one sequence"),
        ("sample --proteins list.fasta --embedding wt_single.npy --shard 1/2", "belongs to one sequence"),
        ("sample --proteins list.csv", "belongs to one sequence"),
        ("stability -r folded.pdb --mutations W6A --embedding wt_single.npy", "belongs to one sequence"),
        ("stability -r folded.pdb --mutations W6A --embedding embeddings", "no embedding of this sequence"),
        ("benchmark out --sample --benchmarks ood60 --data . --embedding wt_single.npy", "belongs to one sequence"),
    ],
)
def test_commands_refuse_a_shared_file_before_sampling(smallModel, capsys, words, message):
    Path("list.fasta").write_text(f">a\n{TRPCAGE}\n>b\n{MUTANT}\n")
    Path("list.csv").write_text(f"name,sequence,embedding\na,{TRPCAGE},wt_single.npy\nb,{MUTANT},./wt_single.npy\n")
    Path("multiconf_benchmark_0.1/ood60").mkdir(parents=True)
    Path("multiconf_benchmark_0.1/ood60/testcases.csv").write_text(f"test_case,sequence\na,{TRPCAGE}\nb,{MUTANT}\n")
    assert main([*words.split(), "--model", str(smallModel), "--num-samples", "1", "--output-dir", "out"]) == 1
    assert message in capsys.readouterr().err
    assert not Path("out").exists()


@pytest.mark.parametrize("variants", [[{"mutations": "W6A"}], [{}, {"sequence": MUTANT}]])
def test_training_refuses_a_shared_file(smallModel, variants):
    dataset = {"reference": "folded.pdb", "folding_free_energy": "1 kJ/mol", "embedding": "wt_single.npy"}
    with pytest.raises(OpenMMException, match="belongs to one sequence"):
        Trainer({"output": "run", "model": smallModel, "datasets": [dataset | variant for variant in variants]})


def test_save_completes_the_same_embedding_and_refuses_another():
    before = snapshot("embeddings")
    createEmbedding(TRPCAGE).save("embeddings")
    with pytest.raises(OpenMMException, match="exists and differs"):
        createEmbedding(TRPCAGE, 2).save("embeddings")
    assert snapshot("embeddings") == before
    singlePath = getSingleFile(Path("embeddings"), TRPCAGE)
    singlePath.unlink()
    createEmbedding(TRPCAGE).save("embeddings")
    assert Embedding.load(TRPCAGE, "embeddings").getHash() == createEmbedding(TRPCAGE).getHash()
    shutil.copy("folded.pdb", singlePath)
    with pytest.raises(OpenMMException, match="exists and differs"):
        createEmbedding(TRPCAGE).save("embeddings")
