"""Exclusive locks on directories, between processes on any node that mounts them.

The lock is an flock on an empty file, so it ends with its process. Where flock does not work between nodes, the lock is
the file's existence instead: the process that creates it is the owner, and writes its identity into it. Nothing can
prove that such an owner has exited, so only the user deletes a file that a killed process left.
"""

import errno
import fcntl
import os
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from openmm import OpenMMException

LOCK_FILE = ".lock"
MOUNT_TABLE = Path("/proc/self/mountinfo")
# With these options of Lustre and NFS, flock succeeds but excludes only the processes of one node.
LOCAL_LOCK_OPTIONS = {"localflock", "nolock", "local_lock=flock", "local_lock=all"}
# Lustre mounted with noflock gives ENOSYS, and NFS without its lock daemon gives ENOLCK.
UNSUPPORTED_ERRORS = errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP
# The previous owner deleted the lock file or its directory. NFS gives ESTALE if that happened on another node.
DELETED_ERRORS = errno.ENOENT, errno.ESTALE
# Those errors are permanent in a working directory that was deleted.
MAX_RETRY_COUNT = 1000
POLL_SECONDS, HEARTBEAT_SECONDS, HEARTBEAT_TIMEOUT_SECONDS = 0.5, 10.0, 300.0
MAX_OWNER_BYTES = 300


@contextmanager
def lockDirectory(directory: Path, wait: bool) -> Iterator[None]:
    """Create and lock `directory`. If another process has locked it, wait, or without `wait` raise OpenMMException.

    The lock file stays open until the block ends, so on NFS the directory can be removed only after that.
    """
    retryCount = 0
    while True:
        with ExitStack() as cleanup:
            try:
                directory.mkdir(parents=True, exist_ok=True)
                isAcquired = tryAcquireLock(directory / LOCK_FILE, wait, cleanup)
            except OSError as error:
                retryCount += 1
                if error.errno in DELETED_ERRORS and retryCount <= MAX_RETRY_COUNT:
                    continue
                raise
            if isAcquired:
                yield
                return
        time.sleep(POLL_SECONDS)


def tryAcquireLock(path: Path, wait: bool, cleanup: ExitStack) -> bool:
    """Return whether the lock was acquired. `cleanup` gets the steps that release it."""
    descriptor, isCreated = openLockFile(path)
    cleanup.callback(os.close, descriptor)
    hasFlock = acquireFlock(descriptor, path.parent, wait)
    if not os.path.samestat(status := os.fstat(descriptor), path.stat()):
        raise FileNotFoundError(errno.ENOENT, "The lock file was replaced", str(path))
    # A file that is not empty has an owner on a node without flock.
    isAcquired = status.st_size == 0 if hasFlock else isCreated
    if not isAcquired:
        checkCanWaitForOwner(descriptor, path, wait)
        return False
    cleanup.callback(path.unlink, missing_ok=True)
    if not hasFlock:
        os.write(descriptor, f"process {os.getpid()} on {socket.gethostname()}".encode())
        os.fsync(descriptor)
        if wait:  # Those who contend for this directory wait too.
            cleanup.enter_context(sendHeartbeats(descriptor))
    return True


def openLockFile(path: Path) -> tuple[int, bool]:
    """Return a descriptor, and whether this call created the file."""
    flags = os.O_RDWR | os.O_NOFOLLOW
    try:
        return os.open(path, flags | os.O_CREAT | os.O_EXCL, 0o666), True
    except FileExistsError:
        return os.open(path, flags), False


def acquireFlock(descriptor: int, directory: Path, wait: bool) -> bool:
    """Return False if the file system has no flock that works between nodes."""
    if LOCAL_LOCK_OPTIONS & getMountOptions(os.fstat(descriptor).st_dev):
        return False
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
    except BlockingIOError:
        raise OpenMMException(f"Another process is writing to {directory}.") from None
    except OSError as error:
        if error.errno in UNSUPPORTED_ERRORS:
            return False
        raise
    return True


def getMountOptions(device: int) -> set[str]:
    """The options of the file system on `device`, which are the last field of its line in the mount table."""
    lines = MOUNT_TABLE.read_bytes().splitlines() if MOUNT_TABLE.exists() else []
    for line in map(os.fsdecode, lines):
        fields = line.split(" ")
        if fields[2] == f"{os.major(device)}:{os.minor(device)}":
            return set(fields[-1].split(","))
    return set()


def checkCanWaitForOwner(descriptor: int, path: Path, wait: bool) -> None:
    """Raise unless `wait` is set and the lock file's owner is still sending heartbeats."""
    idleSeconds = time.time() - os.fstat(descriptor).st_mtime
    if wait and idleSeconds < HEARTBEAT_TIMEOUT_SECONDS:
        return
    owner = os.pread(descriptor, MAX_OWNER_BYTES, 0).decode(errors="replace") or "another process"
    message = (
        f"{path.parent} is locked by {owner}. Its file system is mounted without flock between nodes (Lustre needs the "
        f"mount option flock), so a lock outlives a killed process. If that process has exited, delete {path}."
    )
    raise TimeoutError(message) if wait else OpenMMException(message)


@contextmanager
def sendHeartbeats(descriptor: int) -> Iterator[None]:
    """Keep updating the lock file's modification time, so that waiting processes can tell that the owner is running."""
    stopEvent = threading.Event()

    def updateModificationTime() -> None:
        while not stopEvent.wait(HEARTBEAT_SECONDS):
            with suppress(OSError):  # A missed heartbeat can only make a waiting process time out.
                os.utime(descriptor)

    thread = threading.Thread(target=updateModificationTime, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopEvent.set()
        thread.join()
