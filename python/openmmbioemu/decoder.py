"""Decoding HDF5 and NetCDF files in a child process, because their C libraries can crash or hang on a corrupt file.

Everything here requires trajectories.LOCK.
"""

import atexit
import os
import pickle
import signal
import subprocess
import sys
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

from .values import Array

# In seconds of CPU time, for each request and for each atom position that it decodes
CPU_TIMEOUT, CPU_TIMEOUT_PER_POSITION = 60, 1e-5


class Decoder:
    """The child process. It is stopped after any error, since a corrupt file may have corrupted its memory."""

    def __init__(self) -> None:
        # A lock would outlive close(), which does not wait for the child.
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path)), "HDF5_USE_FILE_LOCKING": "FALSE"}
        self._process: Any = subprocess.Popen(
            [sys.executable, "-P", Path(__file__).with_name("decoderprocess.py")],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=environment,
            process_group=0,  # Ctrl+C in an interactive session must not close its files.
        )
        self.referenceCounts: Counter[tuple[int, int]] = Counter()

    def isRunning(self) -> bool:
        return self._process.poll() is None

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()
        self._process.stdout.close()
        with suppress(BrokenPipeError):
            self._process.stdin.close()

    def sendRequest(self, name: str, *arguments: Any, positionCount: int = 0) -> None:
        """One write() keeps the request whole if garbage collection closes a file meanwhile."""
        cpuTimeout = CPU_TIMEOUT + CPU_TIMEOUT_PER_POSITION * positionCount
        self._process.stdin.write(pickle.dumps((name, cpuTimeout, arguments)))
        self._process.stdin.flush()

    def callFunction(self, name: str, *arguments: Any, positionCount: int = 0) -> Any:
        """Call a function of decoderprocess.py. Any failure raises ValueError."""
        try:
            self.sendRequest(name, *arguments, positionCount=positionCount)
            errorMessage, result = pickle.load(self._process.stdout)
        except (EOFError, BrokenPipeError, pickle.UnpicklingError):
            self.stop()
            raise ValueError(describeExit(self._process.returncode)) from None
        except BaseException:  # After KeyboardInterrupt, the next request would get this one's reply.
            self.stop()
            raise
        if errorMessage is not None:
            self.stop()
            raise ValueError(errorMessage)
        return result


def describeExit(returnCode: int) -> str:
    if returnCode == -signal.SIGPROF:
        return "the decoder process exceeded its CPU time limit"
    cause = signal.strsignal(-returnCode) if returnCode < 0 else f"exit status {returnCode}"
    return f"the decoder process crashed: {cause}"


# By the ID of the process that started it, so that a forked process starts its own.
DECODERS: dict[int, Decoder] = {}


@atexit.register
def stopDecoder() -> None:
    if decoder := DECODERS.pop(os.getpid(), None):
        decoder.stop()


def getDecoder() -> Decoder:
    decoder = DECODERS.get(os.getpid())
    if decoder is None or not decoder.isRunning():
        stopDecoder()
        decoder = DECODERS[os.getpid()] = Decoder()
    return decoder


class DecoderFile:
    """A trajectory that is open in the child process."""

    def __init__(self, path: Path) -> None:
        self._decoder, status = getDecoder(), path.stat()
        self._fileId = status.st_dev, status.st_ino
        # This comes first, because another DecoderFile of this file can be garbage collected during the call.
        self._decoder.referenceCounts[self._fileId] += 1
        self._frameCount, self._atomCount = self._decoder.callFunction("openFile", self._fileId, str(path))

    def __len__(self) -> int:
        return self._frameCount

    def isOpen(self) -> bool:
        return self._decoder.isRunning()

    def readFrames(self, first: int, count: int, atomIndices: Array | None) -> Any:
        """Return an MDTraj Trajectory without a topology."""
        indices = None if atomIndices is None else atomIndices.tolist()
        return self._decoder.callFunction(
            "readFrames", self._fileId, first, count, indices, positionCount=count * self._atomCount
        )

    def close(self) -> None:
        self._decoder.referenceCounts[self._fileId] -= 1
        if self._decoder.referenceCounts[self._fileId] == 0 and self.isOpen():
            # RuntimeError is for a reentrant write. The file then stays open until the child exits.
            with suppress(BrokenPipeError, RuntimeError):
                self._decoder.sendRequest("closeFile", self._fileId)
