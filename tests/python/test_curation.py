import csv
import gzip
import json
import shutil
import sqlite3
import subprocess
import sys
import tarfile
import time

import gemmi
import numpy as np
import pytest
import seeded
from conftest import COMMAND, TRPCAGE, runCommand
from openmm import OpenMMException
from scipy.spatial.transform import Rotation

from openmmbioemu import Embedding, Trainer, curate, split
from openmmbioemu.curation.corpus import scan
from openmmbioemu.fasta import readFasta

pytestmark = pytest.mark.skipif(not shutil.which("mmseqs"), reason="MMseqs2 is not installed")
# A regulator and an actin, each the most confident of a real family of ten or more, and three unrelated proteins
REGULATOR, ACTIN, RIGID, COIL, UNSURE = "A0A0D6T5D1", "Q6QAQ1", "A0A1C0SX42", "A0A1V4G4X8", "A0A2E8XMS9"


def plant(source, target, hinge=0.0, keep=1.0, unwind=0, plddt=85.0):
    """Copy a model: bent in the middle, cut short, or with its residues drawn apart."""
    structure = gemmi.read_structure(str(source))
    chain = structure[0][0]
    del chain[int(keep * len(chain)) :]
    pivot, turn = np.array(chain[len(chain) // 2]["CA"][0].pos.tolist()), Rotation.from_euler("x", hinge, degrees=True)
    for index, residue in enumerate(chain):
        own = np.array(residue["CA"][0].pos.tolist())
        for atom in residue:
            place = np.array(atom.pos.tolist())
            place = turn.apply(place - pivot) + pivot if index > len(chain) // 2 else place
            place = place - own + [6 * index, unwind * np.sin(index / 5), 0] if unwind else place
            atom.pos, atom.b_iso = gemmi.Position(*place), plddt
    structure.write_pdb(str(target))


def plantFamily(shared, folder):
    """The least that curation keeps: ten models of one protein, in two shapes."""
    if not shutil.which("mmseqs"):
        pytest.skip("MMseqs2 is not installed")
    folder.mkdir()
    for copy in range(10):
        plant(shared / f"afdb-families/{REGULATOR}.pdb.gz", folder / f"{copy}.pdb", hinge=70 * (copy % 2))


@pytest.fixture(scope="module")
def corpus(shared, tmp_path_factory):
    folder, real = tmp_path_factory.mktemp("AFDB models"), shared / "afdb-families"

    def add(name, suffix, **changes):
        plant(real / f"{name}.pdb.gz", folder / f"{name}-{suffix}.pdb", **changes)

    add(REGULATOR, "hinged", hinge=70)
    add(ACTIN, "hinged", hinge=70)
    add(ACTIN, "truncated", keep=0.8)
    for copy in range(9):
        add(RIGID, copy)
        add(UNSURE, copy, hinge=70 * (copy % 2), plddt=60)
    for copy in range(10):
        add(COIL, copy, unwind=1 + 30 * (copy % 2), plddt=99)
    gemmi.read_structure(str(real / f"{ACTIN}.pdb.gz")).make_mmcif_document().write_file(str(folder / f"{ACTIN}.cif"))
    (folder / "=cut.pdb.gz").write_bytes((real / f"{ACTIN}.pdb.gz").read_bytes()[:3000])
    (folder / "empty.cif").touch()
    # The two that have copies with other structures or confidence must not be there themselves.
    with tarfile.open(folder / "shard.tar", "w") as shard:
        shard.add(real, "proteome", filter=lambda one: None if COIL in one.name or UNSURE in one.name else one)
    add(UNSURE, "last", plddt=60)
    return folder


@pytest.fixture(scope="module")
def curated(corpus, tmp_path_factory):
    folder = tmp_path_factory.mktemp("output") / "curated set"
    return folder, curate(corpus, folder)


def readTable(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def readClusters(folder):
    return {entry["name"]: entry for entry in map(json.loads, (folder / "clusters.jsonl").read_text().splitlines())}


def test_every_stage_drops_what_was_planted_for_it(shared, curated):
    folder, counts = curated
    reasons = {row["name"]: row["reason"] for row in readTable(folder / "dropped.csv")}
    expected = {
        "'=cut": "unreadable",
        "empty": "unreadable",
        ACTIN: "repeated name",
        "A0A024FV10": "small cluster",
        "P60709": "represented by another",
        RIGID: "one representative",
        f"{COIL}-0": "all coil",
        f"{COIL}-1": "all coil",
        f"{ACTIN}-truncated": "similar to a kept one",
        f"{UNSURE}-0": "low pLDDT",
    }
    assert {name: reasons.get(name) for name in expected} == expected
    # The regulators have many families, of which only the largest stays.
    index = readTable(shared / "afdb-families/index.csv")
    assert any(reasons.get(row["uniprot"]) == "smaller cluster of its family" for row in index if row["family"])
    clusters = readClusters(folder)
    assert clusters.keys() == {REGULATOR, ACTIN}
    for name, cluster in clusters.items():
        assert any(file.endswith(f"{name}-hinged.pdb") for file in cluster["files"])
        assert all((folder / file).exists() for file in cluster["files"])
    assert counts["found"]["structures"] == 308 + 3 + 29 + 3
    assert counts["low pLDDT"] == {"structures": sum(len(one["files"]) for one in clusters.values()), "clusters": 2}


def test_a_stopped_curation_resumes(corpus, curated, tmp_path):
    folder = shutil.copytree(curated[0], tmp_path / "copy", ignore=shutil.ignore_patterns("structures", "*.jsonl"))
    with sqlite3.connect(folder / "index.sqlite") as index:
        index.execute(
            "UPDATE structures SET fate = NULL WHERE cluster IN (SELECT cluster FROM structures WHERE fate = 'kept')"
        )
    index.close()
    assert runCommand("curate", corpus, "-o", folder, "--threads", 1).returncode == 0
    for name in ("clusters.jsonl", "dropped.csv", "curation.json"):
        assert (folder / name).read_text() == (curated[0] / name).read_text()
    assert (
        "made with another minMembers (10, not 3)"
        in runCommand("curate", corpus, "-o", folder, "--min-members", 3).stderr
    )


def test_foldseek_is_asked_with_the_papers_thresholds(corpus, tmp_path, monkeypatch):
    with pytest.raises(OpenMMException, match="foldseek is not on the PATH"):
        curate(corpus, tmp_path / "out", structureClusterer="foldseek")
    # A stand-in, which finds every structure to be one of a kind.
    (tmp_path / "foldseek").write_text(
        f"#!{sys.executable}\nimport os, sys\n"
        "assert sys.argv[1] == 'easy-cluster' and sys.argv[5:9] == ['--min-seq-id', '0.7', '-c', '0.9']\n"
        "open(sys.argv[3] + '_cluster.tsv', 'w').writelines(f'{one}\\t{one}\\n' for one in os.listdir(sys.argv[2]))\n"
    )
    (tmp_path / "foldseek").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    counts = curate(corpus.glob(f"{RIGID}-*"), tmp_path / "out", minMembers=9, structureClusterer="foldseek")
    assert [counts[stage]["structures"] for stage in ("one representative", "similar to a kept one")] == [9, 1]


def test_pretraining_draws_from_the_clusters_that_a_split_keeps(curated, smallModel, tmp_path):
    folder, sequence = curated[0], next(iter(readClusters(curated[0])[REGULATOR]["files"].values()))
    (tmp_path / "test.fasta").write_text(">actin\n" + next(iter(readClusters(folder)[ACTIN]["files"].values()))[50:200])
    sizes = tuple(len(readClusters(folder)[name]["files"]) for name in (REGULATOR, ACTIN))
    assert split(folder / "sequences.fasta", tmp_path / "test.fasta", tmp_path / "split") == {"train": sizes}
    # Actin has no embedding, so it would be an error to draw it.
    Embedding(sequence, *seeded.embedding(len(sequence))).save(tmp_path / "embeddings")
    dataset = {"clusters": folder, "only": tmp_path / "split/train.fasta", "embedding": tmp_path / "embeddings"}
    settings = {"output": tmp_path / "run", "model": smallModel, "datasets": [dataset], "steps": 5, "batch_size": 2}
    assert all(float(row["translation"]) > 0 for row in readTable(Trainer(settings).train() / "log.csv"))
    with pytest.raises(OpenMMException, match="Dataset 1 has nothing to train on"):
        Trainer(settings | {"output": tmp_path / "other", "datasets": [dataset | {"only": tmp_path / "test.fasta"}]})


def test_a_split_removes_relatives_whole_or_as_domains(tmp_path):
    random, letters = np.random.default_rng(0), np.array(list("ACDEFGHIKLMNPQRSTVWY"))
    test, short, tiny, *others = ("".join(random.choice(letters, size)) for size in (150, 20, 19, 200, 200, 200))

    def mutate(share):
        isChanged = np.diff(np.floor(share * np.arange(151))) > 0
        return "".join(
            letters[letters != old][random.integers(19)] if new else old
            for old, new in zip(test, isChanged, strict=True)
        )

    train = {
        "=whole": mutate(0.5),
        "sp|P1|domain of two": others[0] + mutate(0.5) + others[1],
        "peptide": others[2][:90] + short + others[2][90:],
        "distant": mutate(0.67),
        "unrelated": others[0],
        "tiny": others[1] + tiny,
    }
    (tmp_path / "train.fa").write_text(
        "".join(f">{name}\r\n{one.lower()}*\r\n" for name, one in train.items()), "utf-8-sig"
    )
    (tmp_path / "test.fa.gz").write_bytes(gzip.compress(f">long\n{test}\n\n>short\n{short}\n>tiny\n{tiny}".encode()))
    files = "--train", tmp_path / "train.fa", "--test", tmp_path / "test.fa.gz", "--validation", tmp_path / "train.fa"
    result = runCommand("split", *files, "--output-dir", tmp_path / "D")
    assert result.returncode == 0, result.stderr
    for name in ("train", "validation"):
        kept = {record.header: record.sequence for record in readFasta(tmp_path / f"D/{name}.fasta")}
        assert kept == {name: train[name] for name in ("distant", "unrelated")}
    reasons = {row["removed"]: row["test_protein"] for row in readTable(tmp_path / "D/removed.csv")}
    assert reasons == {"'=whole": "long", "sp|P1|domain of two": "long", "peptide": "short", "tiny": "tiny"}
    assert split(tmp_path / "train.fa", tmp_path / "test.fa.gz", tmp_path / "E", identity=0.6) == {"train": (4, 2)}
    with pytest.raises(OpenMMException, match="would replace an input"):
        split(tmp_path / "D/train.fasta", tmp_path / "test.fa.gz", tmp_path / "D")


def test_a_missing_program_or_empty_input_is_named(tmp_path, monkeypatch):
    (tmp_path / "in").mkdir()
    with pytest.raises(OpenMMException, match="no structure that can be read"):
        curate(tmp_path / "in", tmp_path / "out")
    monkeypatch.setenv("PATH", "")
    with pytest.raises(OpenMMException, match="mmseqs is not on the PATH"):
        split("a", "b", tmp_path)


def test_relatives_of_a_short_protein_are_found_among_many_test_proteins(tmp_path):
    random, letters = np.random.default_rng(1), list("ACDEFGHIKLMNPQRSTVWY")
    tests = [TRPCAGE, *("".join(random.choice(letters, 200)) for _ in range(500))]
    variants = ["".join(np.where(random.permutation(20) < 7, "A", list(TRPCAGE))) for _ in range(10)]
    unrelated = ["".join(random.choice(letters, 200)) for _ in range(50)]
    for name, sequences in (("test", tests), ("train", variants + unrelated)):
        (tmp_path / name).write_text("".join(f">{index}\n{one}\n" for index, one in enumerate(sequences)))
    split(tmp_path / "train", tmp_path / "test", tmp_path / "out")
    assert [record.sequence for record in readFasta(tmp_path / "out/train.fasta")] == unrelated


@pytest.mark.parametrize("damage", ["cut", "cut within", "overwritten", "zeros"])
def test_a_damaged_shard_is_listed(corpus, tmp_path, damage):
    with tarfile.open(corpus / "shard.tar") as shard:
        start = shard.getmembers()[4].offset
    data = (corpus / "shard.tar").read_bytes()[:1_000_000]
    rest = {"cut": b"", "cut within": data[start : start + 3000], "overwritten": b"x" * 9000, "zeros": bytes(50000)}
    (tmp_path / "a.tar").write_bytes(data[:start] + rest[damage])
    assert [entry.problem is None for entry in scan((str(tmp_path / "a.tar"),))] == [True, True, True, False]


def test_a_killed_curation_leaves_no_worker_to_hold_its_folder(corpus, curated, tmp_path):
    with subprocess.Popen([COMMAND, "curate", corpus, "-o", tmp_path / "out"]) as process:
        while process.poll() is None and not (tmp_path / "out/index.sqlite").exists():
            time.sleep(0.01)
        time.sleep(0.2)
        process.kill()
    assert runCommand("curate", corpus, "-o", tmp_path / "out").returncode == 0
    assert (tmp_path / "out/clusters.jsonl").read_text() == (curated[0] / "clusters.jsonl").read_text()


def test_an_endless_fasta_file_is_refused(tmp_path):
    (tmp_path / "endless.fasta").symlink_to("/dev/zero")
    with pytest.raises(OpenMMException, match="line over the limit of 100 MB"):
        next(readFasta(tmp_path / "endless.fasta"))
