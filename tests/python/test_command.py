import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import seeded
from conftest import CHIGNOLIN, ROOT, runCommand

from openmmbioemu.commands import main

HEUN = "_target_: bioemu.shortcuts.heun_denoiser\n_partial_: true\neps_t: 2e-3\nN: 7.0\nmax_t: 0.9\nnoise: 0.25\n"


@pytest.fixture(autouse=True)
def workInScratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_upstreams_flags(smallModel):
    seeded.writeEmbedding("embeds", 7)
    Path("heun.yaml").write_text(HEUN)
    Path("p.fasta").write_text(f">p\n{seeded.sequence(7)}\n")
    flags = "--sequence p.fasta --num_samples=3 --output_dir my_out --batch_size_100 10 --denoiser_config heun.yaml "
    flags += "--cache_embeds_dir embeds --cache-so3-dir so3 --filter_samples=False --base_seed 12"
    model = "--ckpt_path", smallModel / "checkpoint.ckpt", "--model_config_path", smallModel / "config.yaml"
    result = runCommand("sample", *flags.split(), *model)
    assert result.stdout == "3 samples are in my_out\n", result.stderr
    expected = {"sampler": "heun", "numSteps": 7, "noise": 0.25, "startTime": 0.9, "endTime": 0.002, "seed": 12}
    expected |= {"dropout": 0.1, "filter": "none"}
    assert json.loads(Path("my_out/provenance.json").read_text())["settings"].items() >= expected.items()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("GYDPETGTWZ 1 out", '"Z" at position 10'),
        ("two.fasta 1 out", "2 FASTA records"),
        ("none.fasta 1 out", "no file none.fasta"),
        (f"{CHIGNOLIN} 0 out", "number of samples"),
        (f"{CHIGNOLIN} ten out", "whole number"),
        (f"{CHIGNOLIN} 1", "--output-dir is missing"),
        (f"{CHIGNOLIN} 1 two.fasta", "is a file"),
        (f"{CHIGNOLIN} 1 out --platform Abacus", "Abacus"),
        (f"{CHIGNOLIN} 1 out --sampler euler", "no sampler"),
        (f"{CHIGNOLIN} 1 out --denoiser-config twice.yaml", "N on line 7"),
        (f"{CHIGNOLIN} 1 out --denoiser-config two.fasta", "not YAML"),
        (f"{CHIGNOLIN} 1 out --denoiser-config windows.yaml", "not UTF-8"),
        (f"{CHIGNOLIN} 1 out --denoiser-config /dev/zero", "limit of 20 MB"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(words, message, capsys):
    Path("two.fasta").write_text(">a\nGYD\n>b\nPET\n")
    Path("twice.yaml").write_text(HEUN + "N: 8\n")
    Path("windows.yaml").write_text("# 5 \u00c5\n" + HEUN, encoding="cp1252")
    assert main(["sample", *words.split(), "--model", "demo"]) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert message in line
    assert not Path("out").exists()


def test_info():
    output = runCommand("info").stdout
    assert "products" in output.partition("CPU: ")[2].splitlines()[0]
    assert "bioemu-v1.1: not downloaded" in output


def test_sampling_on_the_cpu_loads_no_libtorch():
    code = (
        f"import openmmbioemu as b; b.Generator('{CHIGNOLIN}', 'demo').sample(1); print(open('/proc/self/maps').read())"
    )
    libraries = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert "libOpenMMBioEmuCPU" in libraries
    assert "libtorch" not in libraries


# The recipe of the demo model needs real data, and has a test of its own.
EXAMPLES = sorted(set(ROOT.glob("examples/*.py")) - {ROOT / "examples/rebuild_demo.py"})


@pytest.mark.parametrize("script", EXAMPLES, ids=lambda path: path.name)
def test_examples(script):
    shorter = {"seed_and_compare.py": ["--steps", "300"], "markov_model.py": ["--frames", "10"]}
    shorter["umbrella.py"] = ["--samples", "250"]
    output = subprocess.check_output([sys.executable, script, *shorter.get(script.name, [])], text=True)
    assert output
    assert "nan" not in output.lower().split()


def test_a_cpp_project_finds_the_installed_library():
    tools = Path(sys.prefix, "bin")
    environment = os.environ | {"PATH": f"{tools}{os.pathsep}{os.environ['PATH']}", "CXX": str(tools / "g++")}
    for words in (["-S", ROOT / "examples", "-B.", "-GNinja", f"-DCMAKE_PREFIX_PATH={sys.prefix}"], ["--build", "."]):
        subprocess.run(["cmake", *words], env=environment, check=True)
    distances = [float(line.split()[0]) for line in subprocess.check_output("./sample-trpcage").splitlines()]
    assert len(distances) == 10
    assert all(0.2 < distance < 8 for distance in distances)
