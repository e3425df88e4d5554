"""A benchmark scores each sample once, and no reference."""

import json
import shutil
from pathlib import Path

import pytest
from conftest import TRPCAGE

from openmmbioemu import Ensemble, EnsembleAnalyzer
from openmmbioemu.commands import main

DATA_DIRECTORY = Path("data/multiconf_benchmark_0.1")
REFERENCE = DATA_DIRECTORY / "ood60/reference/cage/first.pdb"


@pytest.fixture(autouse=True)
def writeBenchmark(cage, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cage[0].save(REFERENCE)
    cage[1].save(DATA_DIRECTORY / "oodval/reference/cage/second.pdb")
    (DATA_DIRECTORY / "ood60/testcases.csv").write_text(f"test_case,sequence\ncage,{TRPCAGE}\n")


def runBenchmark(*methods):
    return main(["benchmark", *methods, "--benchmarks=ood60", "--metrics=rmsd", "--filter=none", "--data=data"])


def test_copies_of_references_and_of_paths_are_not_scored(cage):
    cage[[2, 3]].save("samples/models.pdb")
    cage[2].save("samples/.ipynb_checkpoints/models-checkpoint.pdb")
    cage[[4, 0, 5]].save("samples/md/run.xtc")
    cage[4].save("samples/md/run.pdb")
    cage[1].save("samples/other-benchmark.pdb")
    Ensemble(cage.topology, cage[0].getPositions()._value[..., [1, 2, 0]] + 1).save("samples/rotated.cif")
    Ensemble.load(REFERENCE).save("samples/converted")
    assert runBenchmark("A=samples", "A=samples/md") == 0
    results = json.loads(Path("benchmark/results.json").read_text())
    [row] = results["coverage-cases"]
    assert row["frames"] == 4
    assert row["best"] == pytest.approx(EnsembleAnalyzer(REFERENCE).compute(cage[2:6])._value.min(), abs=1e-3)
    assert any(remark.startswith("4 frames of A are copies") for remark in results["remarks"])


def test_a_directory_of_references_alone_is_refused(capsys):
    shutil.copytree(REFERENCE.parent, "samples")
    assert runBenchmark("A=samples") == 1
    assert "samples/first.pdb" in capsys.readouterr().err
