"""Running tasks on a Dask cluster. A worker takes one at a time, with all of its threads."""

import asyncio
import functools
import json
import os
import pickle
import secrets
import threading
import time
import warnings
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from openmm import OpenMMException

from .files import toPath
from .progress import logger

POLL_SECONDS = 1
# NFS may hide a new file from other nodes for 60 s.
SCHEDULER_FILE_TIMEOUT_SECONDS = 120
# getAvailableMemory() reads it, and takes 0 as no limit.
MEMORY_LIMIT_VARIABLE = "OPENMM_BIOEMU_WORKER_MEMORY_BYTES"
# In a worker: the one task at work, and the last job's state, which may take seconds to set up.
turn = threading.Lock()
kept: dict[str, Any] = {}


@contextmanager
def connecting(scheduler: str | None) -> Iterator[Any]:
    """Give a Client for a scheduler's address or JSON file, or None for none."""
    if scheduler is None:
        yield None
        return
    try:
        from distributed import Client
    except ImportError:
        raise OpenMMException("A scheduler needs Dask's package distributed, which is not installed.") from None
    logger.info("Connecting to the Dask scheduler %s.", scheduler)
    address = readSchedulerAddress(toPath(scheduler)) if scheduler.endswith(".json") else scheduler
    try:
        asyncio.run(checkScheduler(address))
        client = Client(address)
    except Exception as error:  # The reply of a service that is no scheduler can cause an error of any type.
        source = "" if address == scheduler else f" (from {scheduler})"
        raise OpenMMException(
            f'Cannot reach a Dask scheduler at "{address}"{source}: {str(error).rstrip(".")}. Give the address of a '
            "running scheduler, not that of its dashboard or a worker, or a scheduler file whose name ends in .json."
        ) from None
    with client:
        yield client


def readSchedulerAddress(path: Path) -> str:
    """Wait for a scheduler file, since the scheduler may start later than this process, and return its address."""
    deadline = time.monotonic() + SCHEDULER_FILE_TIMEOUT_SECONDS
    if not path.exists():
        logger.info("Waiting up to %g s for the scheduler file %s.", SCHEDULER_FILE_TIMEOUT_SECONDS, path.absolute())
    while True:
        try:
            return str(json.loads(path.read_bytes())["address"])
        except FileNotFoundError:
            problem = "does not exist"
        except (ValueError, KeyError, TypeError):  # Dask does not write the file atomically.
            problem = 'is not a JSON object with an "address"'
        if time.monotonic() >= deadline:
            raise OpenMMException(
                f"After {SCHEDULER_FILE_TIMEOUT_SECONDS:g} s, the scheduler file {path.absolute()} {problem}. "
                "Give the path that `dask scheduler --scheduler-file` writes."
            )
        time.sleep(POLL_SECONDS)


async def checkScheduler(address: str) -> None:
    """Connect and disconnect. Dask's timeout omits the handshake, so a Client alone hangs on a dashboard's port."""
    from dask import config
    from dask.utils import parse_timedelta
    from distributed import Client

    connectTimeout = parse_timedelta(config.get("distributed.comm.timeouts.connect"))
    timeout = 2 * connectTimeout  # For the connection, and as long again for the handshake
    client = Client(address, asynchronous=True, set_as_default=False)
    try:
        await asyncio.wait_for(client, timeout)
    except TimeoutError:
        raise TimeoutError(f"It did not reply within {timeout:g} s") from None
    finally:
        await client.close()


@contextmanager
def limitHostMemory(byteCount: int | None) -> Iterator[None]:
    """Within the block, getAvailableMemory() is at most `byteCount`, which lowers the default MemoryBudget on a CPU."""
    os.environ[MEMORY_LIMIT_VARIABLE] = str(byteCount or 0)
    try:
        yield
    finally:  # A worker may share its process with the client.
        del os.environ[MEMORY_LIMIT_VARIABLE]


def runTask(job: str, payload: bytes, *arguments: Any) -> Any:
    from distributed import get_worker

    worker = get_worker()
    with turn, limitHostMemory(worker.memory_manager.memory_limit):
        if job not in kept:
            kept.clear()
            kept[job] = pickle.loads(payload)(worker.state.nthreads)
        return kept[job](*arguments)


class Tasks:
    """`prepare(threads)` runs once in each worker, and gives the function that its tasks call."""

    def __init__(self, client: Any, prepare: Callable[[int], Callable[..., Any]]) -> None:
        self._client, self._job = client, secrets.token_hex(8)
        self._futures: dict[Any, Hashable] = {}
        self._workers: dict[Any, str] = {}
        # As a task, which the scheduler can run again. Scattered data would die with the worker that has it.
        with warnings.catch_warnings(action="ignore"):  # Of its size
            self._payload = client.submit(bytes, pickle.dumps(prepare), key=f"payload-{self._job}")
        if not client.nthreads():
            logger.info("Waiting for Dask workers.")

    @property
    def pending(self) -> list[Any]:
        return list(self._futures.values())

    def countWorkers(self) -> int:
        return max(1, len(self._client.nthreads()))

    def submit(self, *arguments: Hashable) -> None:
        function = functools.partial(runTask, self._job)
        key = "openmm-bioemu-" + secrets.token_hex(8)
        # Left to itself the scheduler would start them all on the threads of the one worker that has the payload.
        loads = Counter(self._workers.values())
        chosen = sorted(self._client.nthreads(), key=loads.__getitem__)[:1]
        placing = {"workers": chosen, "allow_other_workers": True} if chosen else {}
        future = self._client.submit(function, self._payload, *arguments, key=key, **placing)
        self._futures[future], self._workers[future] = arguments, "".join(chosen)

    def collect(self) -> Iterator[tuple[Any, Any]]:
        """Wait a moment, and give the arguments and the result of each task that has finished."""
        from distributed import KilledWorker, wait

        try:
            done = wait(list(self._futures), POLL_SECONDS, "FIRST_COMPLETED").done
        except TimeoutError:
            return
        for future in done:
            try:
                result = future.result()
            except KilledWorker:
                raise OpenMMException(
                    "Several workers died on one task, so give them more memory or time, and run this again to go on."
                ) from None
            except CancelledError:
                raise OpenMMException("The Dask scheduler is gone, so start another and run this again.") from None
            del self._workers[future]
            yield self._futures.pop(future), result

    def map(self, items: list[Any]) -> Iterator[tuple[Any, Any]]:
        """Give each item with its result, as they finish. Few wait at a time, so that memory stays small."""
        waiting = items[::-1]
        while waiting or self._futures:
            for _ in range(min(len(waiting), 2 * self.countWorkers() - len(self._futures))):
                self.submit(waiting.pop())
            for (item,), result in self.collect():
                yield item, result
