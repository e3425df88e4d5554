"""The public ColabFold server's terms of use: queries must be serial, and must come from one machine."""

import errno
import socket
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from .progress import logger

LOCK_POLL_SECONDS = 0.2


@dataclass(frozen=True)
class ParallelJob:
    """A shard or a Dask task, which may be one of many on different machines."""

    description: str
    fetchArguments: tuple[str, ...] = ()
    """The arguments of `openmm-bioemu fetch` for the job's protein list, if it has one."""


currentJob: ContextVar[ParallelJob | None] = ContextVar("currentJob", default=None)


@contextmanager
def forbidPublicQueries(job: ParallelJob) -> Iterator[None]:
    token = currentJob.set(job)
    try:
        yield
    finally:
        currentJob.reset(token)


def findParallelJob() -> ParallelJob | None:
    """Return the job of forbidPublicQueries(), or the calling Dask task, which may be a user's own function."""
    if job := currentJob.get():
        return job
    if "distributed" not in sys.modules:
        return None
    try:
        sys.modules["distributed"].get_worker()
    except ValueError:
        return None
    return ParallelJob("a Dask worker")


@contextmanager
def lockServer(server: str) -> Iterator[None]:
    """Wait until no other process or thread on this machine is querying `server`.

    The lock is a name in Linux's abstract socket namespace. Unlike a lock file, it is shared by jobs with different
    users, caches and temporary directories. The kernel releases it when the process ends. The socket never listens.
    """
    with socket.socket(socket.AF_UNIX) as lock:
        name = f"\0openmm-bioemu {server}"
        if not tryBind(lock, name):
            logger.info("Waiting for another process on this machine to finish its query to %s.", server)
            while not tryBind(lock, name):
                time.sleep(LOCK_POLL_SECONDS)
        yield


def tryBind(lock: socket.socket, name: str) -> bool:
    try:
        lock.bind(name)
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            raise
        return False
    return True
