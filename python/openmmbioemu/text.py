"""Reading the text files that users give, with errors that name them."""

import gzip
import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from openmm import OpenMMException

LONGEST_LINE = 100_000_000


@contextmanager
def reading(path: object) -> Iterator[None]:
    """Name the file in whatever a library's reader raises, and keep its remarks on unusual but harmless files quiet."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (OpenMMException, FileNotFoundError, MemoryError):
        raise
    except Exception as error:
        reason = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
        raise OpenMMException(
            f"Cannot read {path}, which is cut short, damaged or in another format ({reason})."
        ) from error


def openText(path: Path) -> Any:
    return (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rt", encoding="utf-8-sig", errors="replace")


def readLines(path: Path, limit: float = math.inf) -> Iterator[str]:
    """The lines of a user's text file of up to `limit` bytes. The wrong file must not fill the memory."""
    size, stored = 0, path.stat().st_size
    with reading(path), openText(path) as file:
        while line := file.readline(LONGEST_LINE + 1):
            if max(size := size + len(line), stored) > limit:
                raise OpenMMException(f"{path} is over the limit of {limit / 10**6:.0f} MB for this kind of file.")
            if len(line) > LONGEST_LINE:
                raise OpenMMException(f"{path} has a line over the limit of {LONGEST_LINE // 10**6} MB.")
            if "\0" in line:
                raise OpenMMException(f"{path} is UTF-16, a workbook or other binary data, so save it as UTF-8 text.")
            yield line.lstrip("\ufeff")  # Files joined with cat keep their byte-order marks.
