"""The memory limits of SLURM and Dask, and the errors for a Dask scheduler that cannot be reached."""

import gc
import json
import os
import socket
from pathlib import Path
from types import SimpleNamespace

import dask
import pytest
from conftest import CHIGNOLIN
from distributed import Client, LocalCluster
from openmm import OpenMMException

from openmmbioemu import Generator, cluster, native

MEBIBYTE = 2**20
WORKER_MEMORY_BYTES = 1_500_000_000


@pytest.fixture(autouse=True)
def removeSlurmVariables(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.startswith("SLURM_")]:
        monkeypatch.delenv(name)


@pytest.fixture(scope="module")
def localCluster():
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "n_workers": 1, "threads_per_worker": 1}
    with LocalCluster(memory_limit=WORKER_MEMORY_BYTES, **options) as localCluster:
        yield localCluster


def getMemoryBudget(properties=None):
    return float(Generator(CHIGNOLIN, "demo", platform="CPU", properties=properties).getProperties()["MemoryBudget"])


@pytest.mark.parametrize(
    ("variables", "expectedMebibytes"),
    [
        ({"MEM_PER_NODE": "1000", "CPUS_ON_NODE": "4"}, 1000),
        ({"MEM_PER_CPU": "300", "CPUS_ON_NODE": "4"}, 1200),
        ({"MEM_PER_GPU": "700", "GPUS_ON_NODE": "2"}, 1400),
        # Inherited from the job that submitted this one
        ({"MEM_PER_NODE": "100", "MEM_PER_CPU": "300", "CPUS_ON_NODE": "4"}, 1200),
        # A step with --mem=0 has its job's memory.
        ({"MEM_PER_NODE": "0", "MEM_PER_CPU": "300", "CPUS_ON_NODE": "4"}, 1200),
        ({"MEM_PER_NODE": "0"}, None),
        # The shell that salloc starts on a login node
        ({"MEM_PER_CPU": "300"}, None),
        *(({"MEM_PER_NODE": text}, None) for text in ("", "4G", "-1", "nan", "9" * 15, "9" * 30)),
    ],
)
def test_available_memory_follows_slurm(monkeypatch, variables, expectedMebibytes):
    expected = native.getAvailableMemory() if expectedMebibytes is None else expectedMebibytes * MEBIBYTE
    for name, value in variables.items():
        monkeypatch.setenv(f"SLURM_{name}", value)
    assert native.getAvailableMemory() == expected


def test_slurm_lowers_only_the_default_budget(monkeypatch):
    monkeypatch.setenv("SLURM_MEM_PER_NODE", "1000")
    assert getMemoryBudget() == pytest.approx(0.6 * 1000 * MEBIBYTE / 1e9, abs=1e-3)
    assert getMemoryBudget({"MemoryBudget": 2}) == 2


def prepareMemoryBudgetTask(_threadCount):
    """Sampling creates its Generator here, and a list of proteins creates one in each task."""
    budget = getMemoryBudget()
    return lambda _item: (budget, getMemoryBudget(), getMemoryBudget({"MemoryBudget": 2}))


def test_a_dask_worker_lowers_only_the_default_budget(localCluster):
    with Client(localCluster) as client:
        ((_, budgets),) = cluster.Tasks(client, prepareMemoryBudgetTask).map([0])
    expected = 0.6 * WORKER_MEMORY_BYTES / 1e9
    assert budgets == pytest.approx((expected, expected, 2))


def test_the_lower_of_both_limits_applies_during_a_task_only(monkeypatch):
    monkeypatch.setenv("SLURM_MEM_PER_NODE", "1000")
    for workerLimit, expected in ((None, 1000 * MEBIBYTE), (10**12, 1000 * MEBIBYTE), (10**8, 10**8)):
        with cluster.limitHostMemory(workerLimit):
            assert native.getAvailableMemory() == expected
    assert native.getAvailableMemory() == 1000 * MEBIBYTE


def mockClock(monkeypatch, onSleep):
    """Time passes only in sleep(), which calls `onSleep` with the seconds elapsed."""
    clock = SimpleNamespace(seconds=0)

    def sleep(seconds):
        clock.seconds += seconds
        onSleep(clock.seconds)

    monkeypatch.setattr(cluster, "time", SimpleNamespace(monotonic=lambda: clock.seconds, sleep=sleep))
    return clock


def test_a_scheduler_file_may_be_written_late(localCluster, monkeypatch):
    text = json.dumps({"type": "Scheduler", "address": localCluster.scheduler_address})

    def writeFileSlowly(seconds):
        if seconds >= 60:
            Path("scheduler.json").write_text(text[: 10 * (seconds - 60)])

    mockClock(monkeypatch, writeFileSlowly)
    with cluster.connecting("scheduler.json") as client:
        assert len(client.nthreads()) == 1


@pytest.mark.parametrize(
    ("text", "problem"), [(None, "does not exist"), *((text, "is not a JSON object") for text in ("", "{}", "[1]"))]
)
def test_a_wrong_scheduler_file_times_out(monkeypatch, tmp_path, text, problem):
    if text is not None:
        Path("scheduler.json").write_text(text)
    clock = mockClock(monkeypatch, lambda _seconds: None)
    message = f"After 120 s, the scheduler file {tmp_path}/scheduler.json {problem}"
    with pytest.raises(OpenMMException, match=message), cluster.connecting("scheduler.json"):
        pass
    assert clock.seconds == 120


def assertConnectionFails(scheduler, message):
    with (
        dask.config.set({"distributed.comm.timeouts.connect": "0.3s"}),
        pytest.raises(OpenMMException, match=f"Cannot reach a Dask scheduler at .*{message}"),
        cluster.connecting(scheduler),
    ):
        pass


@pytest.mark.parametrize(
    ("scheduler", "message"), [("scheduler.jsn", "missing port"), ("", "missing port"), ("tpc://127.0.0.1:1", "scheme")]
)
def test_a_malformed_address_is_an_error(scheduler, message):
    assertConnectionFails(scheduler, message)


def test_a_scheduler_that_has_exited_is_an_error():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        Path("old.json").write_text(json.dumps({"address": f"tcp://127.0.0.1:{reserved.getsockname()[1]}"}))
        assertConnectionFails("old.json", r"\(from old\.json\)")


@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
def test_the_port_of_another_service_is_an_error(localCluster):
    assertConnectionFails(f"127.0.0.1:{localCluster.scheduler.http_server.port}", "did not reply within 0.6 s")
    (workerAddress,) = localCluster.scheduler.workers
    assertConnectionFails(workerAddress, "not that of its dashboard or a worker")
    gc.collect()  # A Client that was left open would print a traceback here.
