import os
import subprocess
import sys
from pathlib import Path

import pytest
import seeded
import seededalphafold

from openmmbioemu import Generator, alphafold, colabfold

ROOT = Path(__file__).parents[2]
DATA = ROOT / "tests/data"
CHIGNOLIN, TRPCAGE = "GYDPETGTWG", "NLYIQWLKDGGPSSGRPPPS"
COMMAND = Path(sys.executable).with_name("openmm-bioemu")


def runCommand(*words, **options):
    return subprocess.run([COMMAND, *map(str, words)], capture_output=True, text=True, timeout=600, **options)


def snapshot(folder):
    return {
        path.name: (path.read_bytes(), path.stat().st_mtime_ns) for path in Path(folder).iterdir() if path.is_file()
    }


@pytest.fixture(autouse=True)
def isolate(request, tmp_path_factory, monkeypatch):
    """No test sees the user's caches, or can reach a server that it did not start."""
    monkeypatch.setenv("OPENMM_BIOEMU_ALPHAFOLD_URL", "nowhere")
    monkeypatch.setattr(colabfold, "PUBLIC_SERVER", "nowhere")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    if not request.node.get_closest_marker("released"):
        home = tmp_path_factory.mktemp("home")
        for name, path in {
            "HOME": "",
            "OPENMM_BIOEMU_CACHE": "cache",
            "XDG_CACHE_HOME": "xdg",
            "HF_HOME": "hf",
        }.items():
            monkeypatch.setenv(name, str(home / path))
        monkeypatch.delenv("HF_HUB_CACHE", raising=False)


@pytest.fixture(scope="session")
def shared():
    if "OPENMM_BIOEMU_TEST_DATA" not in os.environ:
        pytest.skip("OPENMM_BIOEMU_TEST_DATA is not set")
    return Path(os.environ["OPENMM_BIOEMU_TEST_DATA"])


@pytest.fixture(scope="session")
def oracle():
    """Runs Python code with the peers, and with tests/oracle to import from."""
    python = ROOT / ".conda-oracle/bin/python"
    if not python.exists():
        pytest.skip("the peers are not installed (python3 dev.py oracle)")
    return lambda code, *arguments: (
        subprocess.run(
            [python, "-c", code, *arguments], cwd=ROOT / "tests/oracle", check=True, stdout=subprocess.PIPE, text=True
        ).stdout
    )


@pytest.fixture(scope="session")
def smallModel(tmp_path_factory):
    return seeded.writeModel(tmp_path_factory.mktemp("model"), **seeded.MODELS["odd"])


@pytest.fixture
def generator():
    return Generator(CHIGNOLIN, "demo", platform="CPU")


@pytest.fixture(scope="session")
def parameters(tmp_path_factory):
    path = seededalphafold.writeParameters(tmp_path_factory.mktemp("alphafold") / alphafold.MEMBER)
    yield path
    path.unlink()


@pytest.fixture
def installedParameters(parameters):
    alphafold.getOwnPath().parent.mkdir(parents=True)
    alphafold.getOwnPath().symlink_to(parameters)


@pytest.fixture(scope="session")
def benchmarkData(shared):
    folder = ROOT / "build/benchmark-data"
    if not folder.exists():
        pytest.skip("the benchmarks' reference data is not installed (python3 dev.py test)")
    return folder


@pytest.fixture(scope="session")
def cage():
    """Samples of Trp-cage, folded and unfolded. Take a slice before changing it. Every CPU gives the same."""
    return Generator(TRPCAGE, "demo", properties={"Precision": "single"}).sample(70, seed=5)
