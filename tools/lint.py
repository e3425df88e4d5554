"""Run clang-format, clang-tidy, ruff and mypy on everything.

Usage: lint.py BUILD_FOLDER. A file that passed clang-tidy is not checked again until its input changes.
"""

import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
FOLDERS = ("openmmapi", "platforms", "serialization", "wrappers", "tests", "examples", "benchmarks", "tools", "cmake")
# The environment's compiler searches its own include folder unasked, so the compile commands leave that out.
TIDY = ("clang-tidy", "--quiet", f"--extra-arg=-isystem{sys.prefix}/include")
VERDICTS = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "openmm-bioemu-lint")


def capture(*command: str | Path) -> bytes:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout


def tidy(entry: dict[str, str], build: Path, setup: bytes) -> bool:
    command = shlex.split(entry["command"])
    del command[command.index("-o") : command.index("-o") + 2]
    # The preprocessed text has every header, and with -C every comment that silences a check.
    text = capture(*command, "-E", "-C", "-P", "-dD") + setup + entry["command"].encode()
    verdict = VERDICTS / hashlib.sha256(text.replace(bytes(ROOT), b"")).hexdigest()
    if verdict.exists():
        return True
    result = subprocess.run([*TIDY, "-p", build, entry["file"]], capture_output=True, text=True)
    if result.returncode == 0:
        verdict.touch()
    else:
        print(result.stdout or result.stderr, flush=True)
    return result.returncode == 0


def main(build: Path) -> bool:
    sources = [path for folder in FOLDERS for path in (ROOT / folder).rglob("*") if path.suffix in (".h", ".cpp")]
    checks: list[list[str | Path]] = [
        ["clang-format", "--dry-run", "--Werror", *sources],
        ["ruff", "format", "--check", "--quiet"],
        ["ruff", "check", "--quiet"],
        ["mypy"],
    ]
    passed = [subprocess.run(check, cwd=ROOT).returncode == 0 for check in checks]

    VERDICTS.mkdir(parents=True, exist_ok=True)
    setup = capture("clang-tidy", "--version").partition(b"Host")[0] + (ROOT / ".clang-tidy").read_bytes()
    # SWIG's output is not ours to tidy.
    entries = [
        entry for entry in json.loads((build / "compile_commands.json").read_text()) if Path(entry["file"]) in sources
    ]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        passed += pool.map(lambda entry: tidy(entry, build, setup), entries)
    return all(passed)


if __name__ == "__main__":
    sys.exit(not main(Path(sys.argv[1])))
