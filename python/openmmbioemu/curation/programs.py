"""Running MMseqs2 and Foldseek."""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from openmm import OpenMMException

from ..files import createScratch, watchingRoom

ADVICE = {"mmseqs": "install MMseqs2, as with `apt install mmseqs2`", "foldseek": "install Foldseek"}


def findProgram(name: str) -> str:
    if found := shutil.which(name) or shutil.which(name, path=Path(sys.executable).parent):
        return found
    raise OpenMMException(f"The program {name} is not on the PATH, so {ADVICE[name]}.")


def runProgram(name: str, command: str, directory: Path, *arguments: object) -> None:
    """Run a subcommand with `directory` as its working directory. A failure raises with the end of its output."""
    commandLine = [findProgram(name), command, *map(str, arguments), "-v", "1"]
    with watchingRoom(directory):
        outcome = subprocess.run(commandLine, cwd=directory, capture_output=True, text=True, errors="replace")
    if outcome.returncode != 0:
        raise OpenMMException(f"{name} {command} failed: {' '.join((outcome.stdout + outcome.stderr).split())[-500:]}")


def readRows(path: Path) -> Iterator[list[str]]:
    with path.open() as file:
        yield from (line.rstrip("\n").split("\t") for line in file)


def cluster(name: str, source: Path, identity: float, coverage: float, threads: int) -> Iterator[list[str]]:
    """Give each member's representative, and then the member."""
    flags = "--min-seq-id", identity, "-c", coverage, "--threads", threads
    with createScratch(source.parent) as directory:
        # The workflow is a shell script, which a space in a path would break, so all paths are plain and relative.
        alias = f"input{source.suffix}"
        Path(directory, alias).symlink_to(source.absolute())
        runProgram(name, "easy-cluster", Path(directory), alias, "out", "tmp", *flags)
        yield from readRows(Path(directory, "out_cluster.tsv"))
