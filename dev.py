#!/usr/bin/env python3
"""Set up, build and test openmm-bioemu in the folder .conda. It needs only Python 3."""

from __future__ import annotations

import argparse
import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
PREFIX = ROOT / ".conda"
BUILD = ROOT / "build"
PYTHON = PREFIX / "bin/python"
PIP = ("-m", "pip", "install", "--quiet", "--root-user-action=ignore")
# The CPU platform follows oneDNN's limit on the instruction set.
NARROWER_VECTORS = ("AVX2", "SSE41")
SLOW_ON_OPENCL = "*Long*OpenCL*"
DEVICE_TESTS = "tests/python/test_devices.py", "tests/python/test_clblast.py"
SANITIZER_OPTIONS = {
    "LSAN_OPTIONS": "suppressions=tests/cpp/leaks.supp",
    "TSAN_OPTIONS": "suppressions=tests/cpp/races.supp",
    "OMP_NUM_THREADS": "1",  # Some tests of other platforms compare with Reference.
}
CMAKE_SETTINGS = {
    "CMAKE_PREFIX_PATH": PREFIX,
    "CMAKE_CXX_COMPILER": PREFIX / "bin/g++",
    "CMAKE_CXX_COMPILER_LAUNCHER": "ccache",
    "BIOEMU_BUILD_TESTS": "ON",
}


def run(*command: str | Path, **variables: str) -> None:
    environment = {**os.environ, "PATH": f"{PREFIX / 'bin'}{os.pathsep}{os.environ['PATH']}", **variables}
    if status := subprocess.run(command, cwd=ROOT, env=environment, check=False).returncode:
        sys.exit(f"Failed with status {status}: {' '.join(map(str, command))}")


def createEnvironment(specification: Path, prefix: Path) -> None:
    digest = hashlib.sha256(specification.read_bytes() + bytes(prefix)).hexdigest()
    stamp = prefix / ".specification"
    if stamp.exists() and stamp.read_text() == digest:
        return
    print(f"Creating {prefix.name} from {specification.name}", flush=True)
    installer = BUILD / "installer"
    shutil.rmtree(installer, ignore_errors=True)
    run(sys.executable, "-m", "venv", installer)
    run(installer / "bin/python", "-m", "pip", "install", "--quiet", "py-rattler", "PyYAML")
    run(installer / "bin/python", "tools/create_environment.py", specification, prefix)
    stamp.write_text(digest)


def installDebianPackage(program: str, package: str) -> None:
    """For programs that conda-forge lacks. Only root can, and anyone else is told what to install."""
    if shutil.which(program):
        return
    if shutil.which("apt-get") and os.geteuid() == 0:
        run("apt-get", "update", "-qq")
        run("apt-get", "install", "-qq", "--no-install-recommends", package, DEBIAN_FRONTEND="noninteractive")
    else:
        print(f"What needs the program {program} is left out; Debian's package of it is {package}.", flush=True)


def install() -> None:
    """Create the environment, and build and install the plugin in it."""
    createEnvironment(ROOT / "environment.yml", PREFIX)
    print("Building openmm-bioemu, which takes a few minutes the first time", flush=True)
    settings = [f"-Ccmake.define.{name}={value}" for name, value in CMAKE_SETTINGS.items()]
    run(PYTHON, *PIP, "--no-build-isolation", "--no-deps", f"-Cbuild-dir={BUILD / 'release'}", *settings, ROOT)


def demo() -> None:
    """Install; then sample Trp-cage with the demo model, seed MD from the samples, and compare the two."""
    install()
    run(PYTHON, "examples/seed_and_compare.py")


def useOpenCL() -> dict[str, str]:
    """Install an OpenCL device that runs on the CPU, and return the variables that make the tests use it."""
    createEnvironment(ROOT / "tests/opencl.yml", BUILD / "opencl")
    return {
        "OCL_ICD_VENDORS": str(BUILD / "opencl/etc/OpenCL/vendors"),
        "POCL_CACHE_DIR": str(BUILD / "opencl-cache"),
        "OPENMM_BIOEMU_REQUIRED_PLATFORMS": "OpenCL",
    }


def runCppTests(build: Path, selection: str = "*", **variables: str) -> None:
    run("cmake", "--build", build, "--target", "TestOpenMMBioEmu")
    run(build / "bin/TestOpenMMBioEmu", "--gtest_brief=1", f"--gtest_filter={selection}", **variables)


def test() -> None:
    """Install, and run the tests."""
    install()
    openCL = useOpenCL()
    runCppTests(BUILD / "release", f"-{SLOW_ON_OPENCL}", **openCL)
    run("cmake", "--build", BUILD / "release", "--target", "TestCudaCompilation", "TestHalfProducts", "TestValidation")
    run(BUILD / "release/bin/TestValidation", "--gtest_brief=1")
    run(
        BUILD / "release/bin/TestHalfProducts",
        "--gtest_brief=1",
        "--gtest_filter=*OpenCL_fast:Fragile*-*Long*",
        **openCL,
    )
    run(BUILD / "release/bin/TestCudaCompilation", "--gtest_brief=1")
    for limit in NARROWER_VECTORS:
        runCppTests(BUILD / "release", "*CPU*:Vector*-*Long*", ONEDNN_MAX_CPU_ISA=limit)
    if "OPENMM_BIOEMU_TEST_DATA" in os.environ and not (BUILD / "benchmark-data").exists():
        run(
            PYTHON,
            *PIP,
            "--no-deps",
            "--ignore-requires-python",
            "--target",
            BUILD / "benchmark-data",
            "bioemu-benchmarks",
        )
    installDebianPackage("mmseqs", "mmseqs2")
    run(PYTHON, *PIP, "deeptime")  # For an example. On conda-forge it has no build for this Python.
    # The other tests create Contexts as users do, and OpenMM would put those on that slow device.
    run(PYTHON, "-m", "pytest", "--quiet", *(f"--ignore={path}" for path in DEVICE_TESTS))
    run(PYTHON, "-m", "pytest", "--quiet", *DEVICE_TESTS, **openCL)
    for limit in NARROWER_VECTORS:
        run(PYTHON, "-m", "pytest", "--quiet", "tests/python/test_metrics.py", ONEDNN_MAX_CPU_ISA=limit)


def lint() -> None:
    """Install, and check the format, the style and the types."""
    install()
    run(PYTHON, "tools/lint.py", BUILD / "release")


def slow() -> None:
    """Run the C++ tests under sanitizers and Oclgrind, the NEON kernels under QEMU, and the long statistical tests."""
    install()
    for name, sanitizers in (("address", "address,undefined"), ("thread", "thread")):
        settings = CMAKE_SETTINGS | {"BIOEMU_SANITIZE": sanitizers, "BIOEMU_BUILD_PYTHON": "OFF"}
        run("cmake", "-S", ROOT, "-B", BUILD / name, "-G", "Ninja", *(f"-D{key}={settings[key]}" for key in settings))
        # LibTorch's own threads are not built for the thread sanitizer.
        selection = "-*Long*" + (":*Reference*" if name == "thread" else "")
        runCppTests(BUILD / name, selection, **SANITIZER_OPTIONS)
    runCppTests(BUILD / "release", SLOW_ON_OPENCL, **useOpenCL())
    run("cmake", "--build", BUILD / "release", "--target", "TestHalfProducts")
    installDebianPackage("oclgrind", "oclgrind")
    run(PYTHON, "-m", "pytest", "--quiet", "-m", "slow")


def oracle() -> None:
    """Install the peers in .conda-oracle, for recording their answers and for the benchmarks."""
    prefix = ROOT / ".conda-oracle"
    createEnvironment(ROOT / "tests/oracle/environment.yml", prefix)
    run(prefix / "bin/python", *PIP, "-r", "tests/oracle/requirements.txt")
    # Their own lists of dependencies would bring gigabytes of CUDA.
    run(prefix / "bin/python", *PIP, "--no-deps", "--ignore-requires-python", "bioemu==1.4.1", "bioemu-benchmarks")


if __name__ == "__main__":
    tasks = {task.__name__: task for task in (install, demo, test, lint, slow, oracle)}
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="\n".join(f"{name:8} {task.__doc__}" for name, task in tasks.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("task", choices=tasks)
    tasks[parser.parse_args().task]()
