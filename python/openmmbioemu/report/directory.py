"""The output directory of a report, which may also contain the user's own files."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from openmm import OpenMMException

from ..files import PathLike, createScratch, locking, toPath, writeText
from .tables import Table

FORMAT = 1
RESULTS, PAGE = "results.json", "report.html"
RESULTS_PREFIX = b'{"tables": ['
PAGE_PREFIX = (
    '<!doctype html>\n<html lang="en"><meta charset="utf-8">'
    '<meta name="viewport" content="width=device-width">\n<title>'
)
PAGE_SUFFIX = "\n</html>\n"
# A results.json without "checksums" has no "type" either. Each of these keys occurs in one type of report.
LEGACY_TYPE_KEYS = {"coverage": "settings", "comparison": "eigenvalues", "stability": "model", "benchmark": "filter"}


def hashText(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def hashFile(path: Path) -> str | None:
    """None for anything but a regular file."""
    if path.is_symlink() or not path.is_file():
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def readResults(path: Path) -> dict[str, Any]:
    if not path.is_file():
        return {}
    with path.open("rb") as file:
        # The prefix avoids parsing a large file of another program.
        return json.loads(RESULTS_PREFIX + file.read()) if file.read(len(RESULTS_PREFIX)) == RESULTS_PREFIX else {}


def computeLegacyChecksums(results: dict[str, Any], pagePath: Path) -> dict[str, str]:
    """Reconstruct the checksums of a report that stored none. Its results.json determines each CSV file."""
    checksums = {f"{name}.csv": hashText(Table(name, "", results[name]).toCsv()) for name in results["tables"]}
    page = pagePath.read_text("utf-8", "replace") if pagePath.is_file() else ""
    if page.startswith(PAGE_PREFIX) and page.endswith(PAGE_SUFFIX):
        checksums[PAGE] = hashText(page)
    return checksums


def renameReversibly(source: Path, target: Path, rollback: ExitStack) -> None:
    def undoRename() -> None:
        if not source.exists():
            target.replace(source)

    rollback.callback(undoRename)  # Registered first, because Ctrl-C can arrive directly after the rename.
    source.replace(target)


class ReportDirectory:
    """results.json has the checksum of each file of the report. A file that does not match is never modified."""

    def __init__(self, path: PathLike, reportType: str) -> None:
        self.path, self.reportType = toPath(path), reportType

    def checkOwnership(self, fileNames: Iterable[str] = ()) -> list[str]:
        """Raise if a report with `fileNames` would replace a foreign file. Returns the previous report's files."""
        if self.path.exists() and not self.path.is_dir():
            raise OpenMMException(f"{self.path} is a file, but --output-dir must be a directory.")
        previousType, checksums = self._readPreviousReport()
        if previousType != self.reportType:
            raise OpenMMException(f"{self.path} contains a {previousType} report. Use another output directory.")
        names = dict.fromkeys([RESULTS, PAGE, *checksums, *fileNames])
        existingNames = [name for name in names if os.path.lexists(self.path / name)]
        for name in existingNames:
            checksum = hashFile(self.path / name)
            if checksum is None or checksum != checksums.get(name):
                raise OpenMMException(
                    f"{self.path / name} was not written by a {self.reportType} report, or was modified since. "
                    "Move it, or use another output directory."
                )
        return existingNames

    def replaceReport(self, results: dict[str, Any], files: dict[str, str]) -> None:
        """`results` is the content of results.json, and `files` maps each other file name to its text."""
        checksums = {name: hashText(text) for name, text in files.items()}
        results = results | {"format": FORMAT, "type": self.reportType, "checksums": checksums}
        results["checksum"] = hashText(json.dumps(results))
        with locking(self.path), createScratch(self.path) as scratchDirectory:
            for name, text in (files | {RESULTS: json.dumps(results) + "\n"}).items():
                writeText(Path(scratchDirectory, name), text)
            self._commitFiles(Path(scratchDirectory), self.checkOwnership(files), list(files))

    def _readPreviousReport(self) -> tuple[str, dict[str, str | None]]:
        """The report's type, and its checksums by file name. An unrecognized results.json gives no checksums."""
        try:
            results = readResults(self.path / RESULTS)
            if "checksums" in results:
                isUnmodified = results.pop("checksum") == hashText(json.dumps(results))
                reportType, checksums = results["type"], dict(results["checksums"])
            else:
                isUnmodified = {"version", "remarks"} <= results.keys()
                [reportType] = (name for name, key in LEGACY_TYPE_KEYS.items() if key in results)
                checksums = computeLegacyChecksums(results, self.path / PAGE)
            if isUnmodified and results["format"] == FORMAT and all(Path(name).name == name for name in checksums):
                return reportType, checksums | {RESULTS: hashFile(self.path / RESULTS)}
        except (ValueError, KeyError, TypeError, AttributeError):
            pass
        return self.reportType, {}

    def _commitFiles(self, scratchDirectory: Path, previousNames: list[str], newNames: list[str]) -> None:
        """The rename of results.json is the commit point. An exception restores the previous report.

        The previous files are removed before it and the new ones added after it. So even after SIGKILL, results.json
        is complete and every other file belongs to it.
        """
        backupDirectory = scratchDirectory / "previous"
        backupDirectory.mkdir()
        with ExitStack() as rollback:
            for name in previousNames:
                if name != RESULTS:
                    renameReversibly(self.path / name, backupDirectory / name, rollback)
            if RESULTS in previousNames:
                shutil.copy2(self.path / RESULTS, backupDirectory)
                rollback.callback((backupDirectory / RESULTS).replace, self.path / RESULTS)
            for name in (RESULTS, *newNames):
                renameReversibly(scratchDirectory / name, self.path / name, rollback)
            rollback.pop_all()
