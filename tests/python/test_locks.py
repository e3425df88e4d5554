"""Directory locks on the file systems of clusters: mocks of NFS, and of mounts without flock between nodes."""

import errno
import fcntl
import gc
import gzip
import os
import secrets
import signal
import socket
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest
from openmm import OpenMMException
from seeds import OBC
from test_folder import assertSameSamples

from openmmbioemu import Ensemble, Seeder, locks
from openmmbioemu.files import cacheEntry, locking, writeText

REAL_FLOCK = fcntl.flock


@pytest.fixture(autouse=True)
def useTemporaryDirectory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(locks, "POLL_SECONDS", 0.001)


def isOpen(status):
    for descriptor in os.listdir("/proc/self/fd"):  # noqa: PTH208
        with suppress(OSError):
            if os.path.samestat(os.fstat(int(descriptor)), status):
                return True
    return False


@pytest.fixture
def nfs(monkeypatch):
    """As on NFS, unlinking an open file renames it to .nfsXXXX, which cannot be unlinked and vanishes once closed."""
    unlink, rmdir = os.unlink, os.rmdir

    def unlinkOrRename(path, *, dir_fd=None):
        if not isOpen(os.lstat(path, dir_fd=dir_fd)):
            unlink(path, dir_fd=dir_fd)
        elif Path(path).name.startswith(".nfs"):
            raise OSError(errno.EBUSY, os.strerror(errno.EBUSY), path)
        else:
            hiddenPath = Path(path).with_name(f".nfs{secrets.token_hex(12)}")
            os.rename(path, hiddenPath, src_dir_fd=dir_fd, dst_dir_fd=dir_fd)

    def removeDirectory(path, *, dir_fd=None):
        directory = Path(path) if dir_fd is None else Path(f"/proc/self/fd/{dir_fd}", path)
        for hiddenPath in directory.glob(".nfs*"):
            if not isOpen(hiddenPath.lstat()):
                unlink(hiddenPath)
        rmdir(path, dir_fd=dir_fd)

    monkeypatch.setattr(os, "unlink", unlinkOrRename)
    monkeypatch.setattr(os, "rmdir", removeDirectory)


def mockFlockError(monkeypatch, errorNumber):
    def raiseError(_descriptor, _operation):
        raise OSError(errorNumber, os.strerror(errorNumber))

    monkeypatch.setattr(fcntl, "flock", raiseError)


def mockMountTable(monkeypatch, tmp_path, typeAndOptions):
    device = tmp_path.stat().st_dev
    (tmp_path / "mountinfo").write_text(
        "20 1 4095:1 / /other rw - lustre mds:/other rw,localflock\n"
        f"21 1 {os.major(device)}:{os.minor(device)} / /my\\040scratch rw,relatime shared:7 - {typeAndOptions}\n"
    )
    monkeypatch.setattr(locks, "MOUNT_TABLE", tmp_path / "mountinfo")


@pytest.fixture
def noflock(monkeypatch):
    mockFlockError(monkeypatch, errno.ENOSYS)


@pytest.fixture(params=["ENOSYS", "ENOLCK", "lustre mds:/fs rw,localflock", "nfs host:/fs rw,vers=3,local_lock=all"])
def unsupportedMount(request, monkeypatch, tmp_path):
    if hasattr(errno, request.param):
        mockFlockError(monkeypatch, getattr(errno, request.param))
    else:  # Each caller is on another node, so its flock always succeeds.
        mockMountTable(monkeypatch, tmp_path, request.param)
        monkeypatch.setattr(fcntl, "flock", lambda _descriptor, _operation: None)


def lockAndKillProcess(directory):
    if (processId := os.fork()) == 0:
        try:
            with locking(directory):
                os.kill(os.getpid(), signal.SIGKILL)
        finally:
            os._exit(1)
    assert os.waitstatus_to_exitcode(os.waitpid(processId, 0)[1]) == -signal.SIGKILL
    return processId


def assertLockExcludesThreads(directory):
    """Without mutual exclusion, concurrent increments of a counter would be lost."""

    def incrementCounter(_index):
        with locking(directory, wait=True):
            value = int(Path("counter").read_text())
            time.sleep(0.001)
            Path("counter").write_text(str(value + 1))

    Path("counter").write_text("0")
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(incrementCounter, range(60)))
    assert Path("counter").read_text() == "60"


@pytest.mark.parametrize("fileSystem", ["nfs", "noflock"])
def test_sample_shards_merge(request, generator, tmp_path, fileSystem):
    generator.sampleToFolder("expected", 6, 1)
    request.getfixturevalue(fileSystem)
    for index in range(2):
        generator.sampleShard("merged", 6, 1, index, 2)
    generator.sampleToFolder("merged", 6)
    assertSameSamples(tmp_path / "merged", tmp_path / "expected")
    assert not Path("merged/shards").exists()
    assert not Path("merged/.lock").exists()


def test_seed_shards_merge_on_nfs(generator, nfs):
    frames = generator.sample(2, seed=1)
    seeder = Seeder.fromForceField(frames, OBC, properties={"Threads": 1})
    seeder.seedShard(frames, "seeds", 1, 2)
    assert seeder.seedToFolder(frames, "seeds") == ["seeds/seed_0000.xml", "seeds/seed_0001.xml"]
    assert not Path("seeds/shards").exists()


def test_a_shard_file_that_is_open_on_nfs_does_not_fail_merges(generator, nfs):
    generator.sampleShard("merged", 2, 1, 0, 1)
    with Path("merged/shards/0-of-1/provenance.json").open():
        for sampleCount in (2, 3):
            assert len(generator.sampleToFolder("merged", sampleCount)) == sampleCount
            assert Path("merged/shards/0-of-1").exists()
    generator.sampleToFolder("merged", 3)
    assert not Path("merged/shards").exists()


def test_a_failed_cache_entry_leaves_no_directory_on_nfs(nfs):
    with pytest.raises(ZeroDivisionError), cacheEntry(Path("cache/key/value")):
        raise ZeroDivisionError
    assert list(Path("cache").iterdir()) == []


@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
def test_a_gzipped_trajectory_is_released_on_nfs(generator, nfs, tmp_path, monkeypatch):
    generator.sample(2, seed=1).save("samples")
    Path("samples/run.xtc.gz").write_bytes(gzip.compress(Path("samples/samples.xtc").read_bytes()))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    assert len(Ensemble.load("samples/run.xtc.gz")) == 2
    gc.collect()
    assert not list(tmp_path.glob("*/plain.xtc"))


def test_a_waiting_process_retries_after_another_node_deleted_the_lock_file(monkeypatch, caplog):
    def raiseStaleHandleOnce(_descriptor, _operation):
        monkeypatch.setattr(fcntl, "flock", REAL_FLOCK)
        Path("cache/key/.lock").unlink()
        Path("cache/key").rmdir()
        raise OSError(errno.ESTALE, os.strerror(errno.ESTALE))

    monkeypatch.setattr(fcntl, "flock", raiseStaleHandleOnce)
    with cacheEntry(Path("cache/key/value")) as writable:
        assert writable
    assert caplog.text == ""


def test_a_deleted_working_directory_is_an_error(monkeypatch, tmp_path):
    (tmp_path / "deleted").mkdir()
    monkeypatch.chdir("deleted")
    (tmp_path / "deleted").rmdir()
    with pytest.raises(FileNotFoundError), locking(Path()):
        pass


def test_flock_excludes_others_and_ends_with_its_process(monkeypatch, tmp_path):
    mockMountTable(monkeypatch, tmp_path, "nfs host:/fs rw,vers=4.2,local_lock=none")
    lockAndKillProcess(Path("output"))
    assert Path("output/.lock").exists()
    assertLockExcludesThreads(Path("output"))


def test_a_lock_without_flock_excludes_others(unsupportedMount):
    with locking(Path("output")):
        for _ in range(2):  # A refusal must leave the lock in place.
            with pytest.raises(OpenMMException, match=f"locked by process {os.getpid()} "), locking(Path("output")):
                pass
    assertLockExcludesThreads(Path("output"))
    assert list(Path("output").iterdir()) == []


def test_nodes_with_and_without_flock_exclude_each_other(monkeypatch):
    with locking(Path("output")), monkeypatch.context() as otherNode:
        mockFlockError(otherNode, errno.ENOSYS)
        with pytest.raises(OpenMMException, match="locked by another process"), locking(Path("output")):
            pass
    mockFlockError(monkeypatch, errno.ENOSYS)
    with locking(Path("output")):
        monkeypatch.setattr(fcntl, "flock", REAL_FLOCK)
        with pytest.raises(OpenMMException, match="locked by process"), locking(Path("output")):
            pass


def test_a_lock_that_outlives_its_process_names_the_cause_and_the_remedy(generator, noflock):
    processId = lockAndKillProcess(Path("output"))
    message = rf"process {processId} on {socket.gethostname()}\..* without flock .* delete output/\.lock"
    with pytest.raises(OpenMMException, match=message):
        generator.sampleToFolder("output", 1)
    Path("output/.lock").unlink()
    assert len(generator.sampleToFolder("output", 1)) == 1


def test_a_cache_entry_is_computed_once_without_flock(unsupportedMount, caplog):
    path, barrier, writerIndices = Path("cache/key/value"), threading.Barrier(4), []

    def readOrCompute(index):
        barrier.wait()
        with cacheEntry(path) as writable:
            if not path.exists():
                assert writable
                writerIndices.append(index)
                time.sleep(0.02)
                writeText(path, str(index))
        return int(path.read_text())

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(readOrCompute, range(4))) == 4 * writerIndices
    assert caplog.text == ""


def test_a_cache_lock_without_heartbeats_is_reported_and_kept(noflock, caplog):
    lockAndKillProcess(Path("cache/key"))
    os.utime("cache/key/.lock", (0, time.time() - locks.HEARTBEAT_TIMEOUT_SECONDS))
    with cacheEntry(Path("cache/key/value")) as writable:
        assert not writable
    assert "will not be cached" in caplog.text
    assert "delete cache/key/.lock" in caplog.text
    assert Path("cache/key/.lock").exists()


def test_the_owner_of_a_cache_lock_sends_heartbeats(noflock, monkeypatch):
    heartbeatReceived = threading.Event()
    monkeypatch.setattr(locks, "HEARTBEAT_SECONDS", 0.001)
    with cacheEntry(Path("cache/key/value")):
        os.utime("cache/key/.lock", (0, 0))
        utime = os.utime
        monkeypatch.setattr(os, "utime", lambda descriptor: utime(descriptor) or heartbeatReceived.set())
        assert heartbeatReceived.wait(60)
        assert Path("cache/key/.lock").stat().st_mtime > 0
