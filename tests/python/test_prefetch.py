"""The public server gets serial queries from one machine, and none from shards or Dask workers."""

import os
import pickle
import shlex
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from colabfoldserver import addCredentials, runServer, shortenDelays  # noqa: F401
from conftest import CHIGNOLIN
from distributed import Client, LocalCluster
from openmm import OpenMMException

from openmmbioemu import colabfold, fetchAlignment, publicserver, web
from openmmbioemu.cluster import Tasks
from openmmbioemu.commands import main

# The second row is a mutant of the first, and the third needs no server.
TABLE = "name,sequence,mutations,msa\nfirst,ACDEF,,\nmutant,GCDEF,A1G,\nalone,MNPQR,,single\nlast,KLMNP,,\n"


def runMain(*words):
    return main(list(map(str, words)))


@pytest.fixture(autouse=True)
def publicServer(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    Path("my list.csv").write_text(TABLE)
    with runServer() as server:
        monkeypatch.setattr(colabfold, "PUBLIC_SERVER", server.url)
        yield server


@pytest.fixture
def samplingFlags(smallModel, installedParameters):
    counts = "--num-steps", 2, "--num-samples", 2, "--seed", 1, "--threads", 1
    return "--model", smallModel, "--filter", "none", "--output-dir", "out", *counts


@pytest.fixture(scope="module")
def client():
    """The worker is a thread of this process, so that it too has the mock as its public server."""
    options = {"processes": False, "dashboard_address": None, "n_workers": 1, "threads_per_worker": 1}
    with LocalCluster(host="127.0.0.1", protocol="tcp", **options) as cluster, Client(cluster) as client:
        yield client


@pytest.fixture
def requestThreads(monkeypatch):
    threads, request = [], web.request

    def recordThread(*arguments, **options):
        threads.append(threading.current_thread())
        return request(*arguments, **options)

    monkeypatch.setattr(web, "request", recordThread)
    return threads


def runSuggestedCommand(message):
    line = message[message.index("OPENMM_BIOEMU_CACHE=") :].splitlines()[0]
    variable, program, *words = shlex.split(line)
    assert (variable, program) == (f"OPENMM_BIOEMU_CACHE={os.environ['OPENMM_BIOEMU_CACHE']}", "openmm-bioemu")
    assert main(words) == 0


def listSampledProteins():
    return sorted(path.parent.name for path in Path("out").glob("*/samples.xtc"))


def test_a_shard_of_a_list_gives_the_fetch_command(publicServer, samplingFlags, caplog):
    words = "sample", "--proteins", "my list.csv", "--msa", "colabfold", *samplingFlags
    assert runMain(*words, "--shard", "0/2") == 1
    assert (publicServer.requests, listSampledProteins()) == ([], ["alone"])
    runSuggestedCommand(caplog.text)
    assert publicServer.submittedSequences == ["ACDEF", "KLMNP"]
    publicServer.requests.clear()
    assert [runMain(*words, "--shard", f"{index}/2") for index in range(2)] == [0, 0]
    assert (publicServer.requests, listSampledProteins()) == ([], ["alone", "first", "last", "mutant"])


def test_a_shard_of_one_protein_gives_the_fetch_command(publicServer, samplingFlags, capsys):
    words = "sample", "GCDEF", "--mutations", "A1G", "--msa-host-url", publicServer.url + "/", "--shard", "0/2"
    assert runMain(*words, *samplingFlags) == 1
    assert publicServer.requests == []
    runSuggestedCommand(capsys.readouterr().err)
    assert runMain(*words, *samplingFlags) == 0
    assert publicServer.submittedSequences == ["ACDEF"]


def test_a_shard_may_query_a_private_server(samplingFlags):
    with runServer("user:xk9pass") as server:
        url = addCredentials(server.url, "user:xk9pass")
        assert runMain("sample", "ACDEF", "--msa-host-url", url, "--shard", "0/2", *samplingFlags) == 0
    assert server.submittedSequences == ["ACDEF"]
    contents = [path.read_bytes() for path in Path("out").rglob("*") if path.is_file()]
    assert contents
    assert not any(b"xk9" in content for content in contents)


def test_the_client_fetches_for_dask_workers(publicServer, client, samplingFlags, requestThreads, caplog):
    publicServer.failingSequences = {"KLMNP"}
    words = "--proteins", "my list.csv", "--msa", "colabfold", "--scheduler", client.scheduler.address
    assert runMain("sample", *words, *samplingFlags) == 1
    assert "last: The search on" in caplog.text
    assert listSampledProteins() == ["alone", "first", "mutant"]
    assert publicServer.submittedSequences == ["ACDEF", "KLMNP"]
    assert set(requestThreads) == {threading.main_thread()}


@pytest.mark.parametrize("credentials", [None, "user:xk9pass"])
def test_workers_query_a_private_server_unless_it_has_credentials(
    client, samplingFlags, requestThreads, monkeypatch, credentials
):
    payloads, mapTasks = [], Tasks.map

    def recordPayloads(tasks, entries):
        payloads.extend([tasks._payload.result(), pickle.dumps(entries)])
        return mapTasks(tasks, entries)

    monkeypatch.setattr(Tasks, "map", recordPayloads)
    with runServer(credentials) as server:
        url = addCredentials(server.url, credentials) if credentials else server.url
        Path("urls.csv").write_text(f"name,sequence,msa\nflag,ACDEF,\ncell,ACDEF,{url}\n")
        words = "--proteins", "urls.csv", "--msa-host-url", url, "--scheduler", client.scheduler.address
        assert runMain("sample", *words, *samplingFlags) == 0
    assert listSampledProteins() == ["cell", "flag"]
    assert {thread is threading.main_thread() for thread in requestThreads} == {credentials is not None}
    assert [b"xk9" in payload for payload in payloads] == [False, False]


def test_the_demo_model_sends_no_sequence(publicServer, client):
    Path("demo.csv").write_text(f"name,sequence\nchignolin,{CHIGNOLIN}\n")
    words = "--proteins", "demo.csv", "--msa", "colabfold", "--scheduler", client.scheduler.address
    assert runMain("sample", *words, "--model", "demo", "--num-samples", 1, "--output-dir", "out") == 0
    assert publicServer.requests == []


def test_any_dask_task_reads_the_cache_but_does_not_query(publicServer, client):
    with pytest.raises(OpenMMException, match="a Dask worker must not query") as raised:
        client.submit(fetchAlignment, "ACDEF", pure=False).result()
    assert publicServer.requests == []
    runSuggestedCommand(str(raised.value))
    assert client.submit(lambda: fetchAlignment("ACDEF").query).result() == "ACDEF"


@pytest.mark.parametrize(
    ("url", "isPublic"),
    [
        ("https://api.colabfold.com", True),
        ("HTTP://user:password@API.ColabFold.com.:443/", True),
        ("https://a3m.mmseqs.com", True),
        ("https://api.colabfold.com.example.org", False),
        ("https://api.colabfold.com@example.org", False),
    ],
)
def test_each_spelling_of_the_public_server_is_recognized(url, isPublic):
    assert colabfold.isPublicServer(colabfold.parseServer(url)) == isPublic


def test_threads_query_the_public_server_serially(publicServer, monkeypatch):
    monkeypatch.setattr(publicserver, "LOCK_POLL_SECONDS", 0.005)
    publicServer.pollDelaySeconds = 0.05
    sequences = ["ACDEF", "KLMNP", "MNPQR"]
    with ThreadPoolExecutor(3) as executor:
        assert [alignment.query for alignment in executor.map(fetchAlignment, sequences)] == sequences
    assert publicServer.maxActiveJobCount == 1


def test_a_process_with_another_cache_blocks_queries_until_it_is_killed(publicServer, tmp_path):
    """The other process is killed while it waits to poll its search."""
    code = (
        "import sys; from openmmbioemu import colabfold; colabfold.PUBLIC_SERVER = sys.argv[1];"
        "colabfold.time.sleep = lambda _: (print(flush=True), input()); colabfold.fetchAlignment('KLMNP')"
    )
    environment = os.environ | {"OPENMM_BIOEMU_CACHE": str(tmp_path / "other"), "TMPDIR": str(tmp_path)}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with (
        ThreadPoolExecutor(1) as executor,
        subprocess.Popen([sys.executable, "-c", code, publicServer.url], env=environment, **pipes) as process,
    ):
        process.stdout.readline()
        future = executor.submit(fetchAlignment, "ACDEF")
        with pytest.raises(TimeoutError):
            future.result(0.5)
        assert publicServer.submittedSequences == ["KLMNP"]
        with runServer() as privateServer:
            assert fetchAlignment("MNPQR", privateServer.url).query == "MNPQR"
        process.kill()
        assert future.result().query == "ACDEF"


def test_fetch_continues_after_a_failure_and_resumes(publicServer, capsys):
    publicServer.failingSequences = {"ACDEF"}
    words = "fetch", "--proteins", "my list.csv", "--msa", "colabfold"
    assert runMain(*words) == 1
    assert "2 of the 4 proteins failed (first, mutant)" in capsys.readouterr().err
    publicServer.failingSequences, publicServer.submittedSequences = set(), []
    assert runMain(*words) == 0
    assert publicServer.submittedSequences == ["ACDEF"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--sequence", "ACDEF"], "No server is selected"),
        (["--proteins", "list.fasta"], "No server is selected"),
        (["--msa", "colabfold"], "require --sequence or --proteins"),
    ],
)
def test_fetch_requires_a_protein_and_a_server(publicServer, words, message, capsys):
    Path("list.fasta").write_text(">first\nACDEF\n")
    assert runMain("fetch", *words) == 1
    assert message in capsys.readouterr().err
    assert publicServer.requests == []


def test_fetch_does_not_query_if_the_cache_is_not_writable(publicServer, monkeypatch, tmp_path, capsys):
    monkeypatch.setenv("OPENMM_BIOEMU_CACHE", str(tmp_path / "my list.csv"))
    assert runMain("fetch", "--sequence", "ACDEF", "--msa", "colabfold") == 1
    assert "writable directory" in capsys.readouterr().err
    assert publicServer.requests == []
