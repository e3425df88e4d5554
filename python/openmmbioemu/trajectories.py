"""Reading trajectories a block at a time, through MDTraj."""

import gc
import math
import os
import threading
import weakref
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
from openmm import OpenMMException

import openmmbioemu.native as native

from .atomorder import findAtomOrder
from .dcdvalidation import checkDcdFile
from .decoder import DecoderFile, getDecoder
from .files import getFormat, unpacking
from .periodic import Joiner
from .selection import Selection
from .text import reading
from .trrvalidation import checkTrrHeaders
from .values import Array

NETCDF_FORMATS = {".nc", ".ncdf", ".netcdf"}
DECODER_FORMATS = {".h5"} | NETCDF_FORMATS
TRAJECTORY_FORMATS = {".xtc", ".trr", ".dcd"} | DECODER_FORMATS
# MDTraj would cut its topology down for each block, which takes longer than reading the block.
NO_TOPOLOGY = SimpleNamespace(subset=lambda _: None)
# Some of MDTraj's readers and writers are not safe to use from two threads, even on different files. The lock is
# reentrant because garbage collection can close a file at any time.
LOCK = threading.RLock()
os.register_at_fork(before=LOCK.acquire, after_in_parent=LOCK.release, after_in_child=LOCK.release)
READERS: "weakref.WeakSet[TrajectoryFile]" = weakref.WeakSet()


def getFileIdentity(path: Path) -> tuple[Path, int]:
    return path.resolve(), path.stat().st_ino


def findReaders(path: Path) -> list["TrajectoryFile"]:
    """The live readers in this process that use `path` as their trajectory or their topology."""
    if not path.exists():
        return []
    identity = getFileIdentity(path)
    with LOCK:
        if any(identity in reader.sourceIdentities for reader in READERS):
            gc.collect()  # A reference cycle, such as a traceback's, can keep a discarded Ensemble alive.
        return [reader for reader in READERS if identity in reader.sourceIdentities]


def readHdf5Topology(path: Path) -> Any:
    """Return an MDTraj Topology."""
    with LOCK:
        return getDecoder().callFunction("readTopology", str(path.absolute()))


@contextmanager
def convertValidationError() -> Iterator[None]:
    """XtcValidator's messages name only the frame, and reading() adds the path to a ValueError."""
    try:
        yield
    except OpenMMException as error:
        raise ValueError(error) from None


class TrajectoryFile:
    """The selected atoms of one file, made whole. Several threads may read it."""

    _file: Any = None
    _validator: Any = None

    def __init__(self, path: Path, selection: Selection, mayBeBroken: bool, topologyPath: Path | None) -> None:
        """`mayBeBroken` is for samples, whose first frame says nothing of whether they fit their topology."""
        self.path, temporaries = path, ExitStack()
        weakref.finalize(self, temporaries.close)
        self.sourceIdentities = {getFileIdentity(source) for source in (path, topologyPath or path)}
        self._selection, self._joiner = selection, Joiner(selection.topology, path, mayBeBroken)
        self._isKeptOpen, self._processId = False, os.getpid()
        with LOCK, reading(path):
            self._plain = temporaries.enter_context(unpacking(path.absolute(), getFormat(path)))
            self._identity = getFileIdentity(self._plain)
            if getFormat(path) == ".trr":
                checkTrrHeaders(self._plain)
            elif getFormat(path) == ".dcd":
                checkDcdFile(self._plain)
            start = self._readRaw(0, 2, None)
            self.count = len(self._file)
            # The NetCDF library reads zeros past the end of the file.
            if getFormat(path) in NETCDF_FORMATS and not self._readRaw(self.count - 1, 1, None).xyz[0, -1].any():
                raise ValueError("its last frame is incomplete")
            READERS.add(self)
        if self.count == 0:
            raise OpenMMException(f"{path} has no frames.")
        if start.n_atoms != selection.total:
            raise OpenMMException(f"{path} has {start.n_atoms} atoms, but its topology has {selection.total}.")
        # A DCD file's own times cannot be trusted, since many programs write 1 for them.
        step = float(start.time[1] - start.time[0]) if len(start) > 1 and getFormat(path) != ".dcd" else 0
        self.timeStep = step if step > 0 else math.nan
        self._order = None if mayBeBroken else findAtomOrder(selection.topology, start.xyz[0, selection.indices], path)
        self.read(self.count - 1, 1)

    def _open(self) -> None:
        """Requires LOCK."""
        import mdtraj

        if self._processId != os.getpid():
            # A forked child shares the inherited handle's file offset with its parent, and even closing can move it.
            self._inheritedFile, self._file, self._processId = self._file, None, os.getpid()
        if isinstance(self._file, DecoderFile) and not self._file.isOpen():
            self._file = None
        if self._file is not None:
            return
        if getFileIdentity(self._plain) != self._identity:
            raise OpenMMException(f"{self.path} was replaced after it was loaded. Load it again.")
        if getFormat(self.path) == ".xtc":
            with convertValidationError():
                self._validator = native.XtcValidator(str(self._plain))
        isDecoderFormat = getFormat(self.path) in DECODER_FORMATS
        self._file = DecoderFile(self._plain) if isDecoderFormat else mdtraj.open(str(self._plain))

    def _readRaw(self, first: int, count: int, indices: Array | None) -> Any:
        """Requires LOCK."""
        self._open()
        if self._validator is not None:
            with convertValidationError():
                self._validator.checkFrames(first, count)
        if isinstance(self._file, DecoderFile):
            return self._file.readFrames(first, count, indices)
        self._file.seek(first)
        return self._file.read_as_traj(None if indices is None else NO_TOPOLOGY, n_frames=count, atom_indices=indices)

    def read(self, first: int, count: int) -> Array:
        indices = self._selection.indices
        # reading() changes the process-wide warning filters, so it is inside the lock too.
        with LOCK, reading(self.path):
            frames = self._readRaw(first, count, None if len(indices) == self._selection.total else indices)
            if len(frames) != count:
                raise ValueError(f"frame {first + len(frames)} is incomplete")
        if self._order is not None:
            frames.xyz = frames.xyz[:, self._order]
        if not np.isfinite(frames.xyz).all():
            bad = first + np.isfinite(frames.xyz).all(axis=(1, 2)).argmin()
            hint = " or has only velocities or forces" if getFormat(self.path) == ".trr" else ""
            raise OpenMMException(
                f"Frame {bad} (from 0) of {self.path} has coordinates that are NaN or infinite{hint}."
            )
        return self._joiner.join(
            frames.xyz, None if frames.unitcell_lengths is None else frames.unitcell_vectors, first
        )

    def keepOpen(self) -> None:
        """Hold the file open from now on, so that its frames remain readable after its path is replaced."""
        with LOCK, reading(self.path):
            self._open()
            self._isKeptOpen = True

    def close(self) -> None:
        """Release the file descriptors, unless keepOpen() was called. The next read opens the file again."""
        with LOCK:
            if self._file is not None and not self._isKeptOpen and self._processId == os.getpid():
                self._file.close()
                self._file = self._validator = None

    def __del__(self) -> None:
        # Otherwise the library would close the file without LOCK.
        self._isKeptOpen = False
        self.close()
