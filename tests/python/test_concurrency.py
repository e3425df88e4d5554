"""One lazily read Ensemble in several threads or processes, and damaged files that could crash a decoder."""

import multiprocessing
import subprocess
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from openmmbioemu import Ensemble, EnsembleAnalyzer, loading


@pytest.mark.parametrize("suffix", ["xtc", "dcd", "trr", "nc", "h5"])
@pytest.mark.parametrize("maxOpenFileCount", [1, 64])
def test_threads_share_one_ensemble(cage, tmp_path, monkeypatch, suffix, maxOpenFileCount):
    monkeypatch.setattr(loading, "MAX_OPEN_FILE_COUNT", maxOpenFileCount)
    for run in range(2):
        cage[35 * run : 35 * run + 35].save(tmp_path / f"run{run}.{suffix}")
    ensemble, analyzer = Ensemble.load(tmp_path, cage.topology), EnsembleAnalyzer(cage[0])
    positions, rmsd, filters = ensemble.getPositions()._value, analyzer.compute(ensemble)._value, warnings.filters[:]

    def useEnsemble(seed):
        indices = np.random.default_rng(seed).integers(0, 70, 4)
        ensemble.setRuns(range(0, 70, 1 + seed), 10)
        ensemble.setWeights(1 + np.arange(70) * seed)
        np.testing.assert_array_equal(ensemble[indices].getPositions()._value, positions[indices])
        np.testing.assert_array_equal(analyzer.compute(ensemble)._value, rmsd)

    with ThreadPoolExecutor(4) as executor:
        list(executor.map(useEnsemble, range(16)))
    assert warnings.filters == filters


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_forked_processes_share_one_ensemble(cage, tmp_path):
    cage.save(tmp_path)
    ensemble = Ensemble.load(tmp_path)
    expected = ensemble.getPositions()._value

    def readFrames(seed):
        for frame in np.random.default_rng(seed).permutation(70):
            np.testing.assert_array_equal(ensemble.getPositions(frame)._value, expected[frame])

    processes = [multiprocessing.get_context("fork").Process(target=readFrames, args=(seed,)) for seed in range(3)]
    for process in processes:
        process.start()
    readFrames(3)
    for process in processes:
        process.join()
    assert [process.exitcode for process in processes] == [0, 0, 0]


CORRUPT_AND_LOAD = """
import sys, numpy, openmm, openmmbioemu, pathlib
path, random, errorCount = pathlib.Path(sys.argv[1]), numpy.random.default_rng(0), 0
original, topology = path.read_bytes(), openmm.app.PDBFile(sys.argv[2]).topology
for case in range(int(sys.argv[3])):
    content = bytearray(original)
    start, size = random.integers(len(content) if case % 2 else 120), random.choice([1, 4, 40, 60])
    content[start : start + size] = [random.bytes(size), bytes(size), bytes([255]) * size][case % 3]
    path.write_bytes(content)
    try:
        openmmbioemu.Ensemble.load(path, topology).getPositions()
    except openmm.OpenMMException:
        errorCount += 1
print(errorCount)
"""


# Each error in an HDF5 or NetCDF file restarts the decoder process.
@pytest.mark.parametrize(("suffix", "caseCount"), [("xtc", 300), ("trr", 300), ("dcd", 300), ("nc", 6), ("h5", 6)])
def test_a_corrupt_trajectory_does_not_crash_the_interpreter(cage, tmp_path, suffix, caseCount):
    cage[:3].save(tmp_path / f"md.{suffix}")
    cage[0].save(tmp_path / "md.pdb")
    command = [sys.executable, "-c", CORRUPT_AND_LOAD, tmp_path / f"md.{suffix}", tmp_path / "md.pdb", str(caseCount)]
    result = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=300)
    assert result.returncode == 0, result.stderr[-1000:]
    assert int(result.stdout.split()[-1]) > 0
