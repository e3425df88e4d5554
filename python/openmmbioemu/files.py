"""Writing files so that a crash, or a second process, cannot spoil them."""

import gzip
import json
import operator
import os
import secrets
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from openmm import OpenMMException

from .locks import lockDirectory
from .progress import logger

PathLike = str | os.PathLike[str]
LARGEST_RECORD = 8_000_000_000


def toPath(path: PathLike) -> Path:
    if not os.fspath(path):  # As an unset variable in a script gives; it would mean the working folder.
        raise OpenMMException("A file or folder has an empty name.")
    return Path(os.path.expanduser(path))  # noqa: PTH111  Path's own raises for a user that it does not know.


def getFormat(path: Path) -> str:
    """The extension in small letters, before any ".gz"."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


@contextmanager
def unpacking(path: Path, suffix: str) -> Iterator[Path]:
    """Give a file as MDTraj can read it: not compressed, and with an ASCII name that ends in `suffix`."""
    if path.suffix.lower() != ".gz":
        with aliasing(path, suffix) as alias:
            yield alias
        return
    # A reader may still have the file open at cleanup, and NFS cannot remove its directory then.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        with gzip.open(path) as source, Path(folder, "plain" + suffix).open("wb") as target:
            shutil.copyfileobj(source, target)
        yield Path(folder, "plain" + suffix)


@contextmanager
def aliasing(path: Path, suffix: str = "") -> Iterator[Path]:
    """Give another name for a file or a folder, since MDTraj's readers and writers take only ASCII."""
    if str(path.absolute()).isascii() and path.name.endswith(suffix):
        yield path
        return
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "alias" + suffix).symlink_to(path.absolute())
        yield Path(folder, "alias" + suffix)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a temporary path to write to, which takes the place of `path` if all goes well."""
    temporary = path.with_name(f".{secrets.token_hex(8)}.partial")
    try:
        yield temporary
        with temporary.open("rb") as file:
            os.fsync(file.fileno())
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


@contextmanager
def watchingRoom(folder: Path) -> Iterator[None]:
    """Around a library that hides a full disk, or reports it as something else."""
    try:
        yield
    finally:
        with tempfile.TemporaryFile(dir=folder, buffering=0) as probe:
            try:
                probe.write(bytes(1))
                os.fsync(probe.fileno())
            except OSError as error:
                raise OSError(error.errno, error.strerror, str(folder)) from None


def createScratch(folder: Path) -> tempfile.TemporaryDirectory[str]:
    """A temporary folder within one that is locked, so that the next owner clears it away after a kill."""
    return tempfile.TemporaryDirectory(".partial", ".scratch-", folder)


def removeLeftovers(folder: Path) -> None:
    """Of a killed process, in a folder that is now ours."""
    for leftover in folder.glob(f".{'[0-9a-f]' * 16}.partial"):
        leftover.unlink()
    for leftover in folder.glob(".scratch-*.partial"):
        shutil.rmtree(leftover, ignore_errors=True)


def writeText(path: Path, text: str) -> None:
    with replacing(path) as temporary:
        temporary.write_text(text, encoding="utf-8", errors="replace", newline="")


def readRecord(path: Path, version: int) -> dict[str, Any]:
    """A folder's JSON file, or nothing if there is none."""
    if not path.exists():
        return {}
    if path.stat().st_size > LARGEST_RECORD:
        raise OpenMMException(f"{path} is over the limit of {LARGEST_RECORD // 10**9} GB for a record.")
    try:
        record = json.loads(path.read_bytes())
        found = operator.index(record.pop("format"))
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise OpenMMException(f"{path} is damaged, or is not from openmm-bioemu ({error}).") from error
    if found != version:
        raise OpenMMException(f"{path} is in format {found}, which needs a newer openmm-bioemu.")
    return record


def writeRecord(path: Path, version: int, record: dict[str, Any]) -> None:
    lines = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in ({"format": version} | record).items())
    writeText(path, "{\n  " + ",\n  ".join(lines) + "\n}\n")


@contextmanager
def locking(folder: Path, wait: bool = False) -> Iterator[None]:
    """Lock a directory as lockDirectory() does, and delete the temporary files that a killed process left in it."""
    with lockDirectory(folder, wait):
        removeLeftovers(folder)
        yield


@contextmanager
def cacheEntry(path: Path) -> Iterator[bool]:
    """Wait for any job that is making a cache's file, and give whether we may write it. Each file has its own folder.

    A file that exists is whole, so reading it takes no lock, and works in a cache that is read-only.
    """
    with ExitStack() as stack:
        writable = False
        if not path.exists():
            stack.callback(removeIfEmpty, path.parent)  # It runs after the lock file is closed, as NFS requires.
            try:
                stack.enter_context(locking(path.parent, wait=True))
                writable = True
            except OSError as error:
                logger.warning("The result will not be cached: %s", error)
        yield writable


def removeIfEmpty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
