"""The program of the child process that decodes HDF5 and NetCDF files. See decoder.py.

It runs as a script, and imports nothing of this package, so that it starts quickly.
"""

import os
import pickle
import resource
import signal
import sys
from types import SimpleNamespace
from typing import Any

import mdtraj
import numpy as np

type FileId = tuple[int, int]

# HDF5 shares its cache between the handles of one file, so each file has only one.
OPEN_FILES: dict[FileId, Any] = {}


def closeFile(fileId: FileId) -> None:
    if fileId in OPEN_FILES:
        OPEN_FILES.pop(fileId).close()


def openFile(fileId: FileId, path: str) -> tuple[int, int]:
    """Return the frame count and the atom count."""
    closeFile(fileId)
    file = OPEN_FILES[fileId] = mdtraj.open(path)
    isHdf5 = isinstance(file, mdtraj.formats.HDF5TrajectoryFile)
    return len(file), int(file.root.coordinates.shape[1] if isHdf5 else file.n_atoms)


def readFrames(fileId: FileId, first: int, count: int, atomIndices: list[int] | None) -> Any:
    """Return an MDTraj Trajectory without a topology."""
    file, indices = OPEN_FILES[fileId], None if atomIndices is None else np.array(atomIndices)
    file.seek(first)
    if not isinstance(file, mdtraj.formats.HDF5TrajectoryFile):
        noTopology = None if indices is None else SimpleNamespace(subset=lambda _: None)
        return file.read_as_traj(noTopology, n_frames=count, atom_indices=indices)
    # read_as_traj() would parse the topology for each block.
    frames = file.read(n_frames=count, atom_indices=indices)
    if len(frames) == 0:
        raise ValueError(f"it has no frame {first}")
    return mdtraj.Trajectory(frames.coordinates, None, frames.time, frames.cell_lengths, frames.cell_angles)


def readTopology(path: str) -> Any:
    with mdtraj.open(path) as file:
        if (topology := file.topology) is None:
            raise ValueError("it has no topology")
        return topology


def refusePickledObjects(event: str, arguments: tuple[Any, ...]) -> None:
    """PyTables unpickles a file's attributes, which could otherwise call any function."""
    if event == "pickle.find_class":
        raise pickle.UnpicklingError(f"it contains a pickled {'.'.join(arguments)}")


def serveRequests() -> None:
    """Reply to each request but closeFile with an error message or None, and a result."""
    functions: dict[str, Any] = {function.__name__: function for function in (openFile, readFrames, readTopology)}
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # The libraries print to standard output.
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    sys.addaudithook(refusePickledObjects)
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        name, cpuTimeout, arguments = pickle.load(sys.stdin.buffer)
        # SIGPROF terminates the process. It counts CPU time, so a slow file system does not trigger it.
        signal.setitimer(signal.ITIMER_PROF, cpuTimeout)
        if name == "closeFile":
            closeFile(*arguments)
            continue
        try:
            reply: tuple[str | None, Any] = None, functions[name](*arguments)
        except Exception as error:
            reply = str(error) or type(error).__name__, None
        pickle.dump(reply, replies)
        replies.flush()


if __name__ == "__main__":
    serveRequests()
