"""Calls to CLBlast never overlap, since its process-wide caches are not thread-safe."""

import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from conftest import CHIGNOLIN
from test_devices import SINGLE, getProblem

from openmmbioemu import Generator

# A race rarely shows in the results, so this library wraps two of CLBlast's functions and reports each call.
WRAPPER_SOURCE = r"""
#include <atomic>
#include <clblast.h>
#include <cstdio>
#include <dlfcn.h>
#include <unistd.h>

static std::atomic<int> activeCallCount;

template <class Function, class... Arguments> auto forwardCall(const char* name, Function* wrapper, Arguments... args) {
    std::printf("%s %s\n", name, activeCallCount++ == 0 ? "exclusive" : "overlapping");
    usleep(2000);
    Dl_info symbol;
    dladdr(reinterpret_cast<void*>(wrapper), &symbol);
    const auto status = reinterpret_cast<Function*>(dlsym(RTLD_NEXT, symbol.dli_sname))(args...);
    activeCallCount--;
    return status;
}

namespace clblast {
StatusCode ClearCache() { return forwardCall("ClearCache", ClearCache); }

template <>
StatusCode Gemm(Layout layout, Transpose aTranspose, Transpose bTranspose, size_t m, size_t n, size_t k, float alpha,
                cl_mem a, size_t aOffset, size_t aStride, cl_mem b, size_t bOffset, size_t bStride, float beta,
                cl_mem c, size_t cOffset, size_t cStride, cl_command_queue* queue, cl_event* event, cl_mem scratch) {
    return forwardCall("Gemm", Gemm<float>, layout, aTranspose, bTranspose, m, n, k, alpha, a, aOffset, aStride, b,
                       bOffset, bStride, beta, c, cOffset, cStride, queue, event, scratch);
}
}
"""


def runGeneratorsInThreads():
    """Each thread deletes its Generator when it is done, while those with more calls are still running."""
    positions, rotations = np.linspace(0, 1, 30).reshape(1, 10, 3), np.tile(np.eye(3), (1, 10, 1, 1))
    expected = np.array(Generator(CHIGNOLIN, "demo", None, None, "CPU", SINGLE).computeScore(positions, rotations, 0.5))
    barrier = threading.Barrier(3, timeout=300)

    def checkScores(callCount):
        generator = Generator(CHIGNOLIN, "demo", None, None, "OpenCL", SINGLE)
        barrier.wait()
        for _ in range(callCount):
            error = np.linalg.norm(generator.computeScore(positions, rotations, 0.5) - expected)
            assert error < 1e-3 * np.linalg.norm(expected)

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(checkScores, (1, 4, 8)))


def test_generators_in_several_threads_never_overlap_in_clblast(tmp_path):
    if "OpenCL" not in os.environ.get("OPENMM_BIOEMU_REQUIRED_PLATFORMS", "") and getProblem("OpenCL"):
        pytest.skip(getProblem("OpenCL"))
    (tmp_path / "wrapper.cpp").write_text(WRAPPER_SOURCE)
    flags = "-shared", "-fPIC", "-DCL_TARGET_OPENCL_VERSION=120", f"-I{sys.prefix}/include", "-Wl,--no-as-needed"
    libraries = f"-L{sys.prefix}/lib", f"-Wl,-rpath,{sys.prefix}/lib", "-lclblast", "-ldl"
    command = f"{sys.prefix}/bin/g++", *flags, "wrapper.cpp", *libraries, "-o", "wrapper.so"
    subprocess.run(command, cwd=tmp_path, check=True)
    variables = {"LD_PRELOAD": str(tmp_path / "wrapper.so"), "PYTHONPATH": os.pathsep.join(sys.path)}
    result = subprocess.run([sys.executable, __file__], env=os.environ | variables, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    calls = {line for line in result.stdout.splitlines() if line.startswith(("Gemm ", "ClearCache "))}
    assert calls == {"Gemm exclusive", "ClearCache exclusive"}


if __name__ == "__main__":
    runGeneratorsInThreads()
