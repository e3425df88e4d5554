"""Many proteins, the shards of a job array, and a Dask cluster of real worker processes."""

import json
import os
import signal
import subprocess
import time
from collections import Counter

import numpy as np
import openmm
import pytest
from conftest import CHIGNOLIN, COMMAND, TRPCAGE, snapshot
from distributed import Client, LocalCluster
from openmm import OpenMMException
from seeds import OBC
from test_folder import assertSameSamples
from test_steering import createBond

from openmmbioemu import Ensemble, Generator
from openmmbioemu.cluster import Tasks
from openmmbioemu.commands import main
from openmmbioemu.commands.proteintable import Entry, readProteinTable
from openmmbioemu.files import locking

QUICK = "--model", "demo", "--sampler", "multistep", "--seed", 7
SEEDING = "-n", 5, "--force-field", *OBC, "--threads", 1


def run(*words):
    return main(list(map(str, words)))


@pytest.fixture(autouse=True)
def workInATemporaryFolder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": None, "n_workers": 2, "threads_per_worker": 4}
    with LocalCluster(**options) as cluster, Client(cluster) as client:
        yield client


@pytest.fixture(params=["plain", "steered"])
def flags(request, tmp_path):
    (tmp_path / "bond.xml").write_text(openmm.XmlSerializer.serialize(createBond()))
    return QUICK if request.param == "plain" else (*QUICK, "--forces", "bond.xml", "--num-particles", 8)


def test_shards_merge_to_the_result_of_one_machine(tmp_path, flags, caplog):
    assert run("sample", CHIGNOLIN, 100, "whole", *flags) == 0
    words = [COMMAND, "sample", CHIGNOLIN, "100", "parts", *map(str, flags)]
    jobs = [subprocess.Popen([*words, "--shard", f"{index}/3"]) for index in range(3)]
    assert [job.wait() for job in jobs] == [0] * 3
    made = {path.name for path in tmp_path.glob("parts/shards/*/batch_*")}
    assert run(*words[1:5], *flags[:4], *flags[6:]) == 0  # With no seed
    assertSameSamples(tmp_path / "parts", tmp_path / "whole")
    stored = {path.name for path in tmp_path.glob("parts/batch_*")}
    assert made <= stored
    assert sum(len(np.load(tmp_path / "parts" / name)["pos"]) for name in stored - made) <= 8  # What the merge made
    assert not (tmp_path / "parts/shards").exists()


def test_a_merge_makes_up_for_a_lost_shard_and_waits_for_a_busy_one(generator, tmp_path):
    for index in (0, 2):
        generator.sampleShard("parts", 30, 1, index, 3)
    with locking(tmp_path / "parts/shards/2-of-3"), pytest.raises(OpenMMException, match="Another process"):
        generator.sampleToFolder("parts", 30)
    generator.sampleToFolder("parts", 30)
    generator.sampleToFolder("whole", 30, 1)
    assertSameSamples(tmp_path / "parts", tmp_path / "whole")
    generator.sampleShard("parts", 30, 1, 1, 3)
    assert not (tmp_path / "parts/shards").exists()


def test_shards_must_agree(generator, tmp_path, capsys):
    generator.sampleShard("parts", 4, 1, 0, 2)
    before = snapshot(tmp_path / "parts/shards/0-of-2")
    with pytest.raises(OpenMMException, match="another seed"):
        generator.sampleShard("parts", 4, 2, 1, 2)
    generator.setNumSteps(40)
    with pytest.raises(OpenMMException, match="another numSteps"):
        generator.sampleToFolder("parts", 4)
    assert snapshot(tmp_path / "parts/shards/0-of-2") == before
    assert run("sample", CHIGNOLIN, 4, "other", "--model", "demo", "--shard", "0/2") == 1
    assert "share a seed" in capsys.readouterr().err
    with pytest.raises(SystemExit):
        run("sample", CHIGNOLIN, 4, "other", *QUICK, "--shard", "2/2")
    assert "from 0 to N - 1" in capsys.readouterr().err


def test_a_cluster_gives_the_result_of_one_machine(client, tmp_path, flags):
    assert run("sample", CHIGNOLIN, 60, "whole", *flags) == 0
    (tmp_path / "scheduler.json").write_text(json.dumps({"address": client.scheduler.address}))
    assert run("sample", CHIGNOLIN, 60, "cluster", *flags, "--scheduler", "scheduler.json") == 0
    assertSameSamples(tmp_path / "cluster", tmp_path / "whole")
    assert len(list(tmp_path.glob("cluster/batch_*"))) >= 4


def prepareToNameTheProcess(_threads):
    return lambda _item: time.sleep(0.05) or os.getpid()


def test_every_worker_gets_tasks(client):
    counts = Counter(result for _, result in Tasks(client, prepareToNameTheProcess).map(list(range(12))))
    assert len(counts) == 2
    assert min(counts.values()) >= 3


def test_shards_extend_a_folder_without_repeating_it(generator, tmp_path):
    generator.sampleToFolder("parts", 40, 1)
    for index in range(2):
        generator.sampleShard("parts", 50, 1, index, 2)
    assert min(path.name for path in tmp_path.glob("parts/shards/*/batch_*")) > "batch_0000039"


def test_a_killed_worker_loses_nothing(client, tmp_path):
    words = ["sample", CHIGNOLIN, "700", *map(str, QUICK), "--output-dir"]
    workers = client.run(os.getpid)
    with subprocess.Popen([COMMAND, *words, "cluster", "--scheduler", client.scheduler.address]) as job:
        while not list(tmp_path.glob("cluster/batch_*")):
            assert job.poll() is None
            time.sleep(0.005)
        busy = [address for address, tasks in client.processing().items() if tasks]
        os.kill(workers[busy[0]], signal.SIGKILL)
    assert job.returncode == 0
    assert run(*words, "whole") == 0
    assertSameSamples(tmp_path / "cluster", tmp_path / "whole")


def test_a_workers_error_is_the_users(client):
    generator = Generator(CHIGNOLIN, "demo")
    generator.addForce(createBond("sqrt(0.6 - r)"))
    generator.setNumParticles(4)
    with pytest.raises(OpenMMException, match="energy of NaN"):
        generator.sampleToFolder("out", 4, client=client)


def test_seeds_are_the_same_from_shards_and_from_a_cluster(client, generator, tmp_path):
    generator.sampleToFolder("samples", 12, 1)
    assert run("seed", "samples", *SEEDING, "-o", "whole") == 0
    assert run("seed", "samples", *SEEDING, "-o", "cluster", "--scheduler", client.scheduler.address) == 0
    for index in (1, 0):
        assert run("seed", "samples", *SEEDING, "-o", "parts", "--shard", f"{index}/2") == 0
    assert len(list(tmp_path.glob("parts/shards/*/seed_*.xml"))) == 5
    assert run("seed", "samples", *SEEDING, "-o", "parts") == 0

    def read(folder):
        return {name: content for name, (content, _) in snapshot(folder).items()}

    assert len(read("whole")) == 8
    assert read("cluster") == read("whole")
    assert read("parts") == read("whole")


@pytest.mark.parametrize("way", ["alone", "shards", "cluster"])
def test_each_protein_of_a_table_gets_its_folder(request, tmp_path, capsys, caplog, way):
    rows = "name,sequence,num_samples", f"chignolin,{CHIGNOLIN},", "unknown,ACDEF,", f"trp cage,{TRPCAGE},3"
    (tmp_path / "list.csv").write_text("\n".join(rows))
    ways = {"alone": [[]], "shards": [["--shard", "0/2"], ["--shard", "1/2"]]}
    for extra in ways.get(way) or [["--scheduler", request.getfixturevalue("client").scheduler.address]]:
        run("sample", "--proteins", "list.csv", "--num-samples", 5, "--output-dir", "out", *QUICK, *extra)
        status = run("seed", "out", "--proteins", "list.csv", "-o", "seeds", *SEEDING, "-n", 1, *extra)
    assert status == 1
    assert capsys.readouterr().err.count("proteins failed (unknown)") == 2
    assert "unknown: The demo model knows only" in caplog.text
    assert run("sample", CHIGNOLIN, 5, "single", *QUICK) == 0
    assertSameSamples(tmp_path / "out/chignolin", tmp_path / "single")
    assert len(Ensemble.load("out/trp_cage")) == 3
    for name in ("chignolin", "trp_cage"):
        assert len(json.loads((tmp_path / "seeds" / name / "seeds.json").read_text())["seeds"]) == 1


def test_alignments_come_from_the_table_or_from_a_folder(tmp_path, smallModel, installedParameters):
    (tmp_path / "msas").mkdir()
    (tmp_path / "msas/first.a3m").write_text(">q\nACDEF\n>s\nACDEW\n")
    (tmp_path / "tables").mkdir()
    (tmp_path / "tables/own.a3m").write_text(">q\nKLMNP\n")
    (tmp_path / "tables/list.tsv").write_text("name\tmsa\tmutations\nfirst\nsecond\town.a3m\tK1A/L2G\n")
    flags = "--model", smallModel, "--filter", "none", "--num-steps", 2, "--num-samples", 1, "--output-dir", "out"
    assert run("sample", "--proteins", "tables/list.tsv", "--msa", "msas", *flags) == 0
    sequences = [(tmp_path / "out" / name / "sequence.fasta").read_text().split()[1] for name in ("first", "second")]
    np.testing.assert_equal(sequences, ["ACDEF", "AGMNP"])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("list.csv", "name,sequence\na,AC\nb_c,DE\n"),
        ("list.CSV", '\ufeffsep=;\r\nMy list;\r\n Sequence ;Name;Notes\r\n"AC";a;"x;y"\r\n;;\r\nDE ;b c\r\n'),
        ("list.txt", "# comment\nname\tsequence\t\na\tAC\t\n\nb/c\tDE"),
        ("list.fasta", ">a first\nac\n>b|c\nD\nE*\n"),
        ("list.txt", ">a\nAC\n>b_c\nDE\n"),
        ("list.csv", '# columns: id, name, notes\nname, "sequence"\na, AC\n\ufeffname,sequence\nb_c, DE\n'),
        ("list.csv", '"","name","sequence","msa","num_samples"\n"1","a","AC",NA,NA\n"2","b_c","DE",NA,NA\n'),
    ],
)
def test_tables_as_people_save_them(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    assert readProteinTable(tmp_path / name) == [Entry("a", "AC"), Entry("b_c", "DE")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,AC\n", 'column "name"'),
        ("name,sequence\n", "from 1 to"),
        ("name,sequence\na,AC\nA,DE\n", "Line 3 .* repeats"),
        ("name,sequence\n,AC\n", "Line 2 .* needs a name"),
        ("name,mutations\na,A1G,C2G\n", "more cells"),
        ("name;num_samples\na;1.000\n", "plain digits"),
        ("name,mutations,\na,A1G,C2G\n", "more cells"),
        ("name,sequence,Mutation\na,AC,A1G\n", "Call it mutations"),
        ("name,sequence\na,AC\nsequence,name\nDE,b\n", "Line 3 .* second header"),
        ('name,mutations\na,"A1G" \n', "quotes up to line 2"),
        ("name,msa\na,$NOT_SET/a.a3m\n", "NOT_SET, which is not defined"),
        ("name\na\n".encode("utf-16-le").decode(), "UTF-16"),
    ],
)
def test_a_bad_table_is_refused(tmp_path, text, message):
    (tmp_path / "list.csv").write_text(text)
    with pytest.raises(OpenMMException, match=message):
        readProteinTable(tmp_path / "list.csv")


def test_names_and_paths_in_a_table(tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("MSAS", str(tmp_path))
    (tmp_path / "a.a3m").touch()
    (tmp_path / "list.csv").write_text("name,msa\nNA,$MSAS/a.a3m\n#1,single\nprote\u0301ine,\n")
    assert readProteinTable(tmp_path / "list.csv") == [Entry("NA", msa=str(tmp_path / "a.a3m")), Entry("prot\u00e9ine")]
    assert "left out, such as #1" in caplog.text


def test_a_capped_peptide_does_not_pass_for_a_longer_one(tmp_path):
    (tmp_path / "list.fasta").write_text(">a\nAce-GYD-NH2\n")
    with pytest.raises(OpenMMException, match="character '-'"):
        readProteinTable(tmp_path / "list.fasta")


def test_a_name_stays_inside_the_output_folder(tmp_path):
    (tmp_path / "list.csv").write_text("name\n..\n../up\n/root\n")
    assert [entry.name for entry in readProteinTable(tmp_path / "list.csv")] == ["_.", "_._up", "_root"]
