"""Test and time the plugin on a GPU machine that has no network, no conda and no current compiler.

pack   Here, after `dev.py install`: write the binaries and their dependencies to build/gpu-kit, under 64 MB.
run    There, in a checkout with that directory. It needs the CUDA 13 toolkit, and Python 3.12 or later with pip's
       PyTorch, PyTorch Geometric, SciPy, pandas, Matplotlib, huggingface_hub and pytest.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PREFIX, BUILD = ROOT / ".conda", ROOT / "build/release"
ARCHIVES, STAGING, KIT = ROOT / "build/gpu-kit", ROOT / "build/gpu-kit-staging", ROOT / "build/kit"
TESTS = KIT / "bin/TestOpenMMBioEmu"
CONDA_PACKAGES = "bzip2 clblast gtest libgcc libhwy libstdcxx libzip libzlib ocl-icd onednn openssl yaml-cpp"
SHARED_LIBRARY = re.compile(r"lib/lib[^/]*\.so")
WHEELS = {
    "site": "gemmi mdtraj openmm==8.6.1 openmm-cuda-13==8.6.1",
    "peers": "bioemu==1.4.1 biopython dm-tree hydra-core ihm modelcif omegaconf stackprinter",
}
# These have no wheels, but are pure Python.
SOURCE_PACKAGES = "antlr4-python3-runtime==4.9.3"
PIP = sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-compile", "--ignore-requires-python"
# PyTorch's own package file needs nvcc and a device.
TORCH_CONFIG = """add_library(torch INTERFACE IMPORTED)
target_include_directories(torch SYSTEM INTERFACE {0}/include {0}/include/torch/csrc/api/include)
target_link_libraries(torch INTERFACE -Wl,--no-as-needed -L{0}/lib -ltorch -ltorch_cpu -lc10 -Wl,--as-needed)
"""
SANITIZER_TOOLS = "memcheck", "racecheck", "synccheck"
SANITIZED_TESTS = "Scores.MatchUpstreamWith*CUDA*:Scores.DropOut*CUDA*:Metrics.A*CUDA*"
SANITIZED_KERNELS = "^(attend|updateState|activate|collect|convert|finishF|gateF|packP|gatherS|compare)"


def runCommand(*command: object, check: bool = True) -> bool:
    """Prints the output in one piece, since commands may run concurrently."""
    words, start = [str(word) for word in command], time.perf_counter()
    result = subprocess.run(words, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    seconds = time.perf_counter() - start
    print(f"\n$ {' '.join(words)}\n{result.stdout}({seconds:.0f} s, status {result.returncode})", flush=True)
    if check:
        result.check_returncode()
    return result.returncode == 0


def writeArchive(directory: Path, name: str) -> None:
    ARCHIVES.mkdir(parents=True, exist_ok=True)
    runCommand("tar", "-I", "xz -T0 --x86 --lzma2=preset=6", "-cf", ARCHIVES / name, "-C", directory, ".")


def getWheelOptions(pythonVersion: str) -> list[str]:
    tags = ["manylinux2014", *(f"manylinux_2_{minor}" for minor in range(5, 36))]
    return [f"--python-version={pythonVersion}", *(f"--platform={tag}_x86_64" for tag in tags)]


def packDependencies(kit: Path, pythonVersion: str) -> None:
    (kit / "lib").mkdir()
    for record in PREFIX.glob("conda-meta/*.json"):
        package = json.loads(record.read_text())
        if package["name"] in CONDA_PACKAGES.split():
            for name in filter(SHARED_LIBRARY.match, package["files"]):
                shutil.copy(PREFIX / name, kit / name, follow_symlinks=False)
    for name, wheels in WHEELS.items():
        runCommand(*PIP, "--target", kit / name, *getWheelOptions(pythonVersion), *wheels.split())
    runCommand(*PIP, "--target", kit / "peers", *SOURCE_PACKAGES.split())
    # Without its tables, the peer would start with a quarter of an hour's work.
    shutil.copytree(Path(os.environ["OPENMM_BIOEMU_TEST_DATA"], "so3-cache"), kit / "data/so3-cache")
    writeArchive(kit, "dependencies.tar.xz")


def buildTorchLibrary(pythonVersion: str, torchVersion: str) -> Path:
    """LibTorch has no stable ABI, so this one library is built again, for the GPU machine's PyTorch."""
    wheel, build = STAGING / f"torch-{torchVersion}", STAGING / f"build-{torchVersion}"
    if not wheel.exists():
        runCommand(*PIP, "--target", wheel, *getWheelOptions(pythonVersion), f"torch=={torchVersion}")
    if not build.exists():
        (wheel / "TorchConfig.cmake").write_text(TORCH_CONFIG.format(wheel / "torch"))
        settings = {
            "CMAKE_PREFIX_PATH": PREFIX,
            "CMAKE_CXX_COMPILER": PREFIX / "bin/g++",
            "CMAKE_CXX_COMPILER_LAUNCHER": "ccache",
            "BIOEMU_BUILD_PYTHON": "OFF",
            "Torch_DIR": wheel,
        }
        runCommand("cmake", "-B", build, "-G", "Ninja", *(f"-D{name}={value}" for name, value in settings.items()))
    runCommand("cmake", "--build", build, "--target", "OpenMMBioEmuReference", "--", "--quiet")
    return build / "lib/libOpenMMBioEmuReference.so"


def packPlugin(kit: Path, pythonVersion: str, torchVersion: str) -> None:
    runCommand("cmake", "--build", BUILD, "--target", "all", TESTS.name, "--", "--quiet")
    for name in ("lib", "share"):
        shutil.copytree(BUILD / name, kit / name, ignore=shutil.ignore_patterns("*.a", "*Faulty.so", "_native.so"))
    shutil.copy(buildTorchLibrary(pythonVersion, torchVersion), kit / "lib")
    (kit / "bin").mkdir()
    shutil.copy(BUILD / "bin" / TESTS.name, kit / "bin")
    package = shutil.copytree(ROOT / "python/openmmbioemu", kit / "site/openmmbioemu")
    for name in ("lib/_native.so", "wrappers/native.py", "wrappers/openmm-version.txt"):
        shutil.copy(BUILD / name, package)
    writeArchive(kit, "plugin.tar.xz")


def packKit(pythonVersion: str, torchVersion: str) -> None:
    os.environ["PATH"] = f"{PREFIX / 'bin'}{os.pathsep}{os.environ['PATH']}"
    if not (ARCHIVES / "dependencies.tar.xz").exists():
        with tempfile.TemporaryDirectory() as directory:
            packDependencies(Path(directory), pythonVersion)
    with tempfile.TemporaryDirectory() as directory:
        packPlugin(Path(directory), pythonVersion, torchVersion)
    print(f"{ARCHIVES}: {sum(path.stat().st_size for path in ARCHIVES.glob('*.tar.xz')) / 1e6:.0f} MB")


def unpackKit() -> None:
    """Unpack the kit, and point every program that is started from here at it."""
    KIT.mkdir(parents=True, exist_ok=True)
    for archive in ARCHIVES.glob("*.tar.xz"):
        runCommand("tar", "-I", "xz -T0", "-xf", archive, "-C", KIT)
    packages, openmm = Path(sysconfig.get_path("purelib")), KIT / "site/OpenMM.libs/lib"
    toolkit = Path(os.environ.get("CUDA_HOME", "/usr/local/cuda"))
    # A pip PyTorch must find its own CUDA libraries first.
    libraries = KIT / "lib", openmm, openmm / "plugins", packages / "torch/lib", packages / "nvidia/cu13/lib"
    os.environ.update(
        LD_LIBRARY_PATH=os.pathsep.join(map(str, [*libraries, toolkit / "lib64", os.getenv("LD_LIBRARY_PATH", "")])),
        PYTHONPATH=str(KIT / "site"),
        OPENMM_BIOEMU_ORACLE=str(KIT / "peer-python"),
        OPENMM_BIOEMU_SOURCE_DIRECTORY=str(ROOT),
        OPENMM_BIOEMU_REQUIRED_PLATFORMS="CUDA,OpenCL",
    )
    (KIT / "peer-python").write_text(
        '#!/bin/sh\nkit=$(dirname "$0")\nexport PYTHONPATH="$kit/peers:$kit/site" OPENMM_BIOEMU_TEST_DATA="$kit/data"\n'
        f'exec "{sys.executable}" "$@"\n'
    )
    (KIT / "peer-python").chmod(0o755)
    # The kit's loader would look in the conda environment. Containers have NVIDIA's driver, but do not register it.
    vendors = Path("/etc/OpenCL/vendors")
    os.environ.setdefault("OCL_ICD_VENDORS", str(vendors) if any(vendors.glob("*.icd")) else "libnvidia-opencl.so.1")
    runCommand(sys.executable, "tests/oracle/seeded.py", BUILD / "seeded")


def listCommands() -> dict[str, list[list[object]]]:
    """The commands of each step. Those of one step run concurrently."""
    command = [sys.executable, "-m", "openmmbioemu"]
    tests = [
        [TESTS, "--gtest_brief=1", f"--gtest_filter={selection}"]
        for selection in ("*CUDA*", "*OpenCL*", "Properties.*:SamplingRuns.*")
    ]
    # OpenMM looks for each compiled kernel in its cache by trying to load it, which is an API error.
    sanitizer = "compute-sanitizer", "--error-exitcode=1", "--report-api-errors=no", "--print-limit=5"
    sanitized = "--kernel-name", f"regex={SANITIZED_KERNELS}", TESTS, "--gtest_brief=1"
    return {
        "check": [[*command, "check", "--model", "demo", "--output", KIT / "check.json"]],
        "test": [*tests, [sys.executable, "-m", "pytest", "--quiet", "--tb=short", "tests/python/test_devices.py"]],
        "sanitize": [
            [*sanitizer, "--tool", tool, *sanitized, f"--gtest_filter={SANITIZED_TESTS}"] for tool in SANITIZER_TOOLS
        ],
        "validation": [
            [sys.executable, "benchmarks/validation.py", "cost", "--platform=CUDA", "--lengths", 20, 100, 300]
        ],
        "profile": [[sys.executable, "benchmarks/gpu.py", "--profile"]],
        "compare": [[sys.executable, "benchmarks/gpu.py"]],
    }


def runStep(commands: list[list[object]], timeout: int) -> bool:
    with ThreadPoolExecutor(len(commands)) as pool:
        return all(list(pool.map(lambda command: runCommand("timeout", timeout, *command, check=False), commands)))


if __name__ == "__main__":
    steps = listCommands()
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("action", choices=("pack", "run"))
    parser.add_argument("--python", default="3.12", help="for pack: the version of Python on the GPU machine")
    parser.add_argument("--torch", default="2.11.0", help="for pack: the version of PyTorch on the GPU machine")
    parser.add_argument("--steps", nargs="*", choices=steps, default=list(steps), help="for run: the steps, in order")
    parser.add_argument("--timeout", type=int, default=240, help="for run: the limit of each step, in seconds")
    arguments = parser.parse_args()
    if arguments.action == "pack":
        packKit(arguments.python, arguments.torch)
    else:
        unpackKit()
        failed = [name for name in arguments.steps if not runStep(steps[name], arguments.timeout)]
        sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)
