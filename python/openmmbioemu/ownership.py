"""Refusing an output path at which a job would overwrite, or add to, what is not its own."""

import hashlib
import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from openmm import OpenMMException

LONGEST_SHOWN = 200
DIGEST_ATTRIBUTE = "user.openmm-bioemu.sha256"


def computeDigest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def markSavedFile(path: Path) -> None:
    """Store the file's digest in an extended attribute, since formats such as XTC have no field for it."""
    with suppress(OSError):  # Without extended attributes the file stays unmarked, and so is never replaced.
        os.setxattr(path, DIGEST_ATTRIBUTE, computeDigest(path).encode())


def isSavedFile(path: Path) -> bool:
    """Whether markSavedFile() marked the file, and its content is unchanged since."""
    try:
        return os.getxattr(path, DIGEST_ATTRIBUTE) == computeDigest(path).encode()
    except OSError:
        return False


def checkFiles(folder: Path, record: str, patterns: Iterable[str], job: str) -> None:
    """Without the job's record, the folder may have no file that the patterns match."""
    if folder.exists() and not folder.is_dir():
        raise OpenMMException(f"{folder} is a file, and {job} needs a folder.")
    taken = (path for pattern in patterns for path in folder.glob(pattern))
    if not (folder / record).exists() and (path := next(taken, None)):
        raise OpenMMException(f"{folder} has a {path.name} that is not from {job}, so choose another folder.")


def checkSettings(folder: Path, stored: Mapping[str, Any], wanted: Mapping[str, Any]) -> None:
    for name, value in wanted.items():
        if stored.get(name) != value:
            values = f" ({stored.get(name)}, not {value})"
            shown = values if len(values) <= LONGEST_SHOWN else ""
            raise OpenMMException(f"{folder} was made with another {name}{shown}, so choose another folder.")
