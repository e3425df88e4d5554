"""What the benchmarks share: the programs that they compare, and how a run is measured."""

import os
import re
import subprocess
import sys
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / "build/release"
ORACLE = Path(os.environ.get("OPENMM_BIOEMU_ORACLE", ROOT / ".conda-oracle/bin/python"))
COMMAND = Path(sys.executable).with_name("openmm-bioemu")
sys.path.append(str(ROOT / "tests/oracle"))


@dataclass
class Run:
    output: str
    seconds: float
    gigabytes: float

    @property
    def value(self) -> float:
        """The number that the program printed last."""
        return float(self.output.split()[-1])


def measure(*command: object) -> Run:
    """Run a program in a process of its own, and take its time and its peak memory."""
    start = time.perf_counter()
    with subprocess.Popen([str(word) for word in command], stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"Failed: {command}")
    return Run(output, time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e9)


def build(*targets: str) -> None:
    path = f"{COMMAND.parent}{os.pathsep}{os.environ['PATH']}"
    subprocess.run(
        ["cmake", "--build", BUILD, "--target", *targets],
        env=os.environ | {"PATH": path},
        check=True,
        stdout=sys.stderr,
    )


def describeMachine() -> str:
    details = dict(re.findall(r"^(model name|cpu family|model)\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.M))
    return f"{', '.join(f'{key} {value}' for key, value in details.items())}; {len(os.sched_getaffinity(0))} cores"


def printHeader(*columns: str) -> None:
    print()
    printRow(columns)
    printRow("---" for _ in columns)


def printRow(cells: Iterable[object]) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)
