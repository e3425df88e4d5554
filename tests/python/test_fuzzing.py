"""libFuzzer on the parsers of checkpoints, NumPy files, alignments and sequences, under ASan and UBSan."""

import gzip
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from conftest import DATA, ROOT

A3M = "#5\t1\n>query\nACDEF\n>other words\nA-kDEwF\n\0>query\nACDEF\n>last\n--DE-\n"
STOCKHOLM = "# STOCKHOLM 1.0\n#=GS a DE x\na AC.D\nb A-kD\n#=GC RF xx.x\n\na EF\nb E-\n//\n"


@pytest.fixture(scope="module")
def fuzzer():
    tools, build = Path(sys.prefix, "bin"), ROOT / "build/fuzz"
    settings = {"PREFIX_PATH": sys.prefix, "CXX_COMPILER": tools / "clang++-22", "CXX_COMPILER_LAUNCHER": "ccache"}
    definitions = [f"-DCMAKE_{name}={value}" for name, value in settings.items()]
    for words in (["-S", ROOT / "tests/fuzz", "-B", build, "-GNinja", *definitions], ["--build", build]):
        subprocess.run(["cmake", *words], env=os.environ | {"PATH": f"{tools}:{os.environ['PATH']}"}, check=True)
    return build / "fuzz-parsers"


@pytest.mark.parametrize("runs", [20_000, pytest.param(1_000_000, marks=pytest.mark.slow)])
def test_no_input_breaks_a_parser(fuzzer, tmp_path, runs):
    corpus = Path(shutil.copytree(DATA / "checkpoints", tmp_path / "corpus"))
    array = np.arange(6.0).reshape(2, 3)
    np.save(corpus / "plain.npy", array.astype(np.float16).T)
    for save in (np.savez, np.savez_compressed):
        save(corpus / save.__name__, **{"alphafold/alphafold_iteration/evoformer/weights": array})
    for name, text in {"a3m": A3M, "stockholm": STOCKHOLM, "fasta": "\ufeff>one\r\nac de\r\nF*\r\n"}.items():
        (corpus / name).write_text(text)
    (corpus / "gzipped").write_bytes(gzip.compress(A3M.encode(), mtime=0))
    limits = f"-runs={runs}", "-seed=1", "-max_len=4096", "-timeout=10", "-malloc_limit_mb=200"
    result = subprocess.run([fuzzer, corpus, *limits], cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert result.returncode == 0, result.stderr[-5000:]
    assert f"Done {runs} runs" in result.stderr
