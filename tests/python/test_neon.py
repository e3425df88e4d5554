import shutil
import subprocess
import sys

import pytest
from conftest import ROOT

COMPILER, EMULATOR = "aarch64-linux-gnu-g++", "qemu-aarch64"
SOURCES = [
    "tests/cpp/TestVectorKernels.cpp",
    "platforms/cpu/vectors/VectorKernels.cpp",
    "openmmapi/src/runtime/Random.cpp",
]
# Debian's googletest. The environment's own is built for this machine.
GOOGLETEST = "/usr/src/googletest/googletest"


@pytest.mark.slow
def test_vector_kernels_on_neon(tmp_path):
    if not (shutil.which(COMPILER) and shutil.which(EMULATOR) and (ROOT / GOOGLETEST).exists()):
        pytest.skip("Debian's g++-aarch64-linux-gnu, qemu-user and googletest are not installed")
    (tmp_path / "hwy").symlink_to(f"{sys.prefix}/include/hwy")
    folders = [tmp_path, "platforms/cpu", "openmmapi/src", "openmmapi/include", GOOGLETEST, f"{GOOGLETEST}/include"]
    sources = [*SOURCES, f"{GOOGLETEST}/src/gtest-all.cc", f"{GOOGLETEST}/src/gtest_main.cc"]
    # Debian's cross-compiler is older than GCC 16, so these sources stay within C++20.
    flags = ["-std=c++20", "-O1", "-static", "-DHWY_COMPILE_ONLY_STATIC", *(f"-I{folder}" for folder in folders)]
    subprocess.run([COMPILER, *flags, *sources, "-o", tmp_path / "tests"], cwd=ROOT, check=True)
    subprocess.run([EMULATOR, tmp_path / "tests"], check=True)
