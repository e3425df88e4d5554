"""The CUDA packages that environment.yml selects for each NVIDIA driver. An empty version means no driver."""

import json
import os
import subprocess

import pytest
import yaml
from conftest import ROOT

INSTALLER_PYTHON = ROOT / "build/installer/bin/python"
pytestmark = pytest.mark.skipif(not INSTALLER_PYTHON.exists(), reason="dev.py has not created build/installer")


def loadEnvironment():
    return yaml.safe_load((ROOT / "environment.yml").read_text())


def runSolver(environment, driverVersion, directory):
    (directory / "environment.yml").write_text(yaml.safe_dump(environment))
    arguments = ROOT / "tools/create_environment.py", directory / "environment.yml", directory / "prefix", "--dry-run"
    variables = os.environ | {"CONDA_OVERRIDE_CUDA": driverVersion}
    return subprocess.run([INSTALLER_PYTHON, *arguments], env=variables, capture_output=True, text=True)


def solveEnvironment(environment, driverVersion, directory):
    """Return NVRTC's major and minor version, and whether CUDA is reported as usable."""
    result = runSolver(environment, driverVersion, directory)
    assert result.returncode == 0, result.stderr
    report, *packages = result.stdout.splitlines()
    assert f"supports CUDA {driverVersion}" in report if driverVersion else "No NVIDIA driver" in report
    nvrtcVersion = dict(package.split("=") for package in packages)["cuda-nvrtc"].rpartition(".")[0]
    isCudaUsable = "Usable platforms: CUDA" in report
    assert isCudaUsable or f"needs a driver for CUDA {nvrtcVersion}" in report
    return nvrtcVersion, isCudaUsable


def writeChannel(directory, openmmCudaVersions):
    """Write a local channel whose CUDA dependencies have the same form as conda-forge's."""
    records = []
    for version in ("12.4", "12.9", "13.0", "13.2"):
        records.append({"name": "cuda-version", "version": version, "constrains": [f"__cuda >={version[:2]}"]})
        records.append({"name": "cuda-nvrtc", "version": f"{version}.1", "depends": [f"cuda-version {version}.*"]})
    for version in openmmCudaVersions:
        versionRange = f">={version},<{int(version[:2]) + 1}"
        dependencies = [f"cuda-version {versionRange}", f"cuda-nvrtc {versionRange}"]
        records.append({"name": "openmm", "version": "1", "depends": dependencies})
    packages = {}
    for index, record in enumerate(records):
        defaults = {"build": f"h{index}", "build_number": 0, "depends": [], "subdir": "noarch"}
        packages[f"{record['name']}-{record['version']}-h{index}.tar.bz2"] = defaults | record
    (directory / "noarch").mkdir(parents=True)
    (directory / "noarch/repodata.json").write_text(json.dumps({"info": {"subdir": "noarch"}, "packages": packages}))
    return directory.as_uri()


@pytest.mark.parametrize(
    ("driverVersion", "openmmCudaVersions", "expected"),
    [
        ("", ["12.9", "13.0"], ("13.0", False)),
        ("11.8", ["12.9", "13.0"], ("13.0", False)),
        ("12.4", ["12.9", "13.0"], ("13.0", False)),
        ("12.9", ["12.9", "13.0"], ("12.9", True)),
        ("12.9", ["13.0"], ("13.0", False)),
        ("13.0", ["12.9", "13.0"], ("13.0", True)),
        ("13.2", ["12.9", "13.0"], ("13.0", True)),
    ],
)
def test_cuda_is_selected_for_the_driver(driverVersion, openmmCudaVersions, expected, tmp_path):
    [cudaRequirement] = (line for line in loadEnvironment()["dependencies"] if line.startswith("cuda-version"))
    channel = writeChannel(tmp_path / "channel", openmmCudaVersions)
    environment = {"channels": [channel], "dependencies": ["openmm", cudaRequirement]}
    assert solveEnvironment(environment, driverVersion, tmp_path) == expected


def test_a_conflict_that_is_not_the_drivers_is_reported(tmp_path):
    environment = {"channels": [writeChannel(tmp_path / "channel", ["13.0"])], "dependencies": ["openmm", "absent"]}
    result = runSolver(environment, "12.4", tmp_path)
    assert result.returncode != 0
    assert "absent" in result.stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    ("driverVersion", "allowedResults"),
    [
        ("", [("13.0", False)]),
        ("11.8", [("13.0", False)]),
        ("12.4", [("13.0", False)]),
        ("12.9", [("12.9", True), ("13.0", False)]),  # By whether conda-forge has that build of OpenMM
        ("13.0", [("13.0", True)]),
        ("13.2", [("13.0", True)]),
    ],
)
def test_the_environment_solves_on_conda_forge(driverVersion, allowedResults, tmp_path):
    assert solveEnvironment(loadEnvironment(), driverVersion, tmp_path) in allowedResults
