"""Solve a conda environment file and install it into a directory, with no conda client.

It needs py-rattler and PyYAML, which dev.py provides. CONDA_OVERRIDE_CUDA replaces the detected driver version.
"""

import argparse
import asyncio
import contextlib
import os
import subprocess
import sys
from pathlib import Path

import yaml
from rattler import (
    GenericVirtualPackage,
    RepoDataRecord,
    Version,
    VirtualPackage,
    VirtualPackageOverrides,
    exceptions,
    install,
    solve,
)


def findVersion(packages: list[RepoDataRecord] | list[GenericVirtualPackage], name: str) -> Version | None:
    return next((package.version for package in packages if package.name.normalized == name), None)


async def solveForDriver(specification: Path, virtualPackages: list[GenericVirtualPackage]) -> list[RepoDataRecord]:
    """Select CUDA packages that the NVIDIA driver can run. If there are none, solve as if there were no driver."""
    environment = yaml.safe_load(specification.read_text())
    channels, dependencies = environment["channels"], environment["dependencies"]
    if (driverVersion := findVersion(virtualPackages, "__cuda")) is not None:
        # The packages constrain only the driver's major version, but it also rejects PTX from a newer minor version.
        constraints = [f"cuda-version <={driverVersion}"]
        with contextlib.suppress(exceptions.SolverError):
            return await solve(channels, dependencies, virtual_packages=virtualPackages, constraints=constraints)
    withoutDriver = [package for package in virtualPackages if package.name.normalized != "__cuda"]
    return await solve(channels, dependencies, virtual_packages=withoutDriver)


def describePlatforms(cudaVersion: Version, driverVersion: Version | None) -> str:
    if driverVersion is None:
        driver = "No NVIDIA driver was found"
    else:
        driver = f"The NVIDIA driver supports CUDA {driverVersion}"
    if driverVersion is not None and cudaVersion <= driverVersion:
        return f"{driver}, and the packages use CUDA {cudaVersion}. Usable platforms: CUDA, OpenCL, CPU and Reference."
    gpuPlatform = "OpenCL (with a driver for it)" if driverVersion is None else "OpenCL"
    return (
        f"{driver}. Usable platforms: {gpuPlatform}, CPU and Reference. "
        f"The CUDA platform needs a driver for CUDA {cudaVersion} or later."
    )


async def createEnvironment(specification: Path, prefix: Path, isDryRun: bool) -> None:
    virtualPackages = [package.into_generic() for package in VirtualPackage.detect(VirtualPackageOverrides.from_env())]
    records = await solveForDriver(specification, virtualPackages)
    if (cudaVersion := findVersion(records, "cuda-version")) is not None:
        print(describePlatforms(cudaVersion, findVersion(virtualPackages, "__cuda")), flush=True)
    if isDryRun:
        print(*sorted(f"{record.name.normalized}={record.version}" for record in records), sep="\n", flush=True)
        return
    await install(records, target_prefix=prefix, show_progress=sys.stderr.isatty())
    # As conda does. Without it every start would compile these modules, if the directory is read-only.
    for library in prefix.glob("lib/python3.*[0-9][0-9]"):
        subprocess.run([prefix / "bin/python", "-m", "compileall", "-qq", "-j0", "-x", "/tests?/", library])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("specification", type=Path, help="the environment file")
    parser.add_argument("prefix", type=Path, help="the directory to install into")
    parser.add_argument("--dry-run", action="store_true", help="list the selected packages, and install nothing")
    options = parser.parse_args()
    asyncio.run(createEnvironment(options.specification, options.prefix.absolute(), options.dry_run))
    # py-rattler's threads can abort the process while the interpreter finalizes, so finalization is skipped.
    os._exit(0)
