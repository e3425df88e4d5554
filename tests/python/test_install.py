import itertools
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import openmm
import pytest
import yaml
from conftest import CHIGNOLIN, ROOT, TRPCAGE
from test_environment import solveEnvironment

import openmmbioemu


def runPython(code, python=sys.executable):
    return subprocess.run([python, "-c", code], capture_output=True, text=True)


def test_another_openmm_is_named():
    result = runPython("import openmm; openmm.Platform.getOpenMMVersion = lambda: '9.1.2'; import openmmbioemu")
    assert f"built for OpenMM {openmm.Platform.getOpenMMVersion()}, but this is OpenMM 9.1.2" in result.stderr


def test_importing_openmm_loads_nothing_of_ours():
    libraries = runPython("import openmm; print(open('/proc/self/maps').read())").stdout
    assert "libOpenMMCPU" in libraries
    assert not any(name in libraries for name in ("BioEmu", "libtorch", "libdnnl"))


def test_the_recipe_has_the_projects_version():
    assert yaml.safe_load((ROOT / "recipe/recipe.yaml").read_text())["package"]["version"] == openmmbioemu.__version__


@pytest.mark.parametrize("project", [".", "examples"])
def test_cmake_refuses_an_older_gcc(project, tmp_path):
    """CMake identifies the compiler by its macros, so the environment's own GCC can pose as version 15."""
    tools = Path(sys.prefix, "bin")
    environment = os.environ | {"CXX": str(tools / "g++"), "CXXFLAGS": "-U__GNUC__ -D__GNUC__=15"}
    command = [tools / "cmake", "-S", ROOT / project, "-B", tmp_path, "-GNinja", f"-DCMAKE_PREFIX_PATH={sys.prefix}"]
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert result.returncode != 0
    assert re.search(r"requires GCC 16 or later, but \S+ is GCC 15\.", " ".join(result.stderr.split()))


def test_a_home_that_cannot_be_written(installedParameters, smallModel, tmp_path):
    """Not even root can create anything below /proc."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("XDG_", "HF_HOME"))}
    flags = "--msa", "single", "--model", smallModel, "--filter", "none", "--num-steps", "2"
    for words in (["sample", CHIGNOLIN, "2", "out", *flags], ["coverage", "out", "--references", "out/topology.pdb"]):
        command = [sys.executable, "-m", "openmmbioemu", *words]
        subprocess.run(command, cwd=tmp_path, env=environment | {"HOME": "/proc/self"}, check=True)
    assert list(Path(os.environ["OPENMM_BIOEMU_CACHE"]).rglob("*_pair.npy"))
    assert (tmp_path / "coverage/report.html").exists()


@pytest.fixture
def createEnvironment(tmp_path, monkeypatch):
    """These tests fetch packages, so they keep the user's caches."""
    monkeypatch.setenv("HOME", str(Path("~" + os.environ.get("USER", "root")).expanduser()))
    monkeypatch.delenv("XDG_CACHE_HOME")

    def create(dependencies, channels=("conda-forge",)):
        prefix = tmp_path / f"environment-{len(list(tmp_path.glob('environment-*')))}"
        (tmp_path / "needs.yml").write_text(yaml.safe_dump({"channels": list(channels), "dependencies": dependencies}))
        installer = ROOT / "build/installer/bin/python", ROOT / "tools/create_environment.py"
        subprocess.run([*installer, tmp_path / "needs.yml", prefix], check=True)
        return prefix

    yield create
    for prefix in tmp_path.glob("environment-*"):
        shutil.rmtree(prefix)


def checkInstallation(prefix, folder):
    """The main job, and the three packages in each order with LibTorch in use on both sides."""
    subprocess.run(
        [prefix / "bin/python", ROOT / "examples/seed_and_compare.py", "--steps", "300"], cwd=folder, check=True
    )
    work = f"openmmbioemu.Generator('{TRPCAGE}', 'demo', platform='Reference').sample(1); "
    work += "print(torch.ones(2).sum().item())"
    for order in itertools.permutations(["torch", "openmm", "openmmbioemu"]):
        result = runPython(f"import {', '.join(order)}; {work}", prefix / "bin/python")
        assert result.stdout == "2.0\n", (order, result.stderr)


@pytest.mark.slow
def test_pip_installs_from_a_git_url(createEnvironment, tmp_path):
    prefix = createEnvironment([*yaml.safe_load((ROOT / "environment.yml").read_text())["dependencies"], "pytorch"])
    activated = os.environ | {"PATH": f"{prefix / 'bin'}:{os.environ['PATH']}"}
    subprocess.run([prefix / "bin/python", "-m", "pip", "install", f"git+{ROOT.as_uri()}"], env=activated, check=True)
    checkInstallation(prefix, tmp_path)


@pytest.mark.slow
def test_the_conda_package_works(createEnvironment, tmp_path):
    builder = createEnvironment(["rattler-build"]) / "bin/rattler-build"
    options = "--recipe", ROOT / "recipe", "--channel", "conda-forge", "--output-dir", tmp_path / "channel"
    subprocess.run([builder, "build", *options], check=True)
    channels = (tmp_path / "channel").as_uri(), "conda-forge"
    checkInstallation(createEnvironment(["openmm-bioemu", "pytorch"], channels), tmp_path)


@pytest.mark.slow
def test_the_conda_package_keeps_the_nvrtc_of_its_build(createEnvironment, tmp_path, monkeypatch):
    monkeypatch.setenv("CONDA_OVERRIDE_CUDA", "13.2")
    builder = createEnvironment(["rattler-build"]) / "bin/rattler-build"
    options = "--recipe", ROOT / "recipe", "--channel", "conda-forge", "--output-dir", tmp_path
    [output] = json.loads(subprocess.check_output([builder, "build", *options, "--render-only", "--with-solve"]))
    requirements = [
        entry.get("spec") or entry["source"] for entry in output["finalized_dependencies"]["run"]["depends"]
    ]
    for driverVersion in ("", "13.0", "13.2"):
        environment = {"channels": ["conda-forge"], "dependencies": requirements}
        assert solveEnvironment(environment, driverVersion, tmp_path) == ("13.0", driverVersion != "")
