"""Show the versions, the platforms, the resources and the cached models."""

import argparse

from openmm import OpenMMException, Platform

import openmmbioemu.native as native

from ..alphafold import findParameters
from ..generator import Generator
from ..models import CHIGNOLIN, RELEASED, getMissingFiles


def addArguments(parser: argparse.ArgumentParser) -> None:
    """It takes none."""


def describePlatform(name: str) -> str:
    try:
        return Generator(CHIGNOLIN, "demo", platform=name).getProperties()["Kernel"]
    except OpenMMException as error:
        return str(error)


def run(options: argparse.Namespace) -> None:
    print(f"openmm-bioemu {native.getVersion()}, OpenMM {Platform.getOpenMMVersion()}")
    print(f"Resources: {native.getAvailableCores()} cores, {native.getAvailableMemory() / 1e9:.1f} GB")
    print("Platforms:")
    for name in native.getPlatformNames():
        print(f"  {name}: {describePlatform(name)}")
    print(f"Default platform: {Generator(CHIGNOLIN, 'demo').getPlatform().getName()}")
    print(f"Cache: {native.getCacheDirectory()}")
    print("Models:")
    for name in ("demo", *RELEASED):
        print(f"  {name}: {'not downloaded' if getMissingFiles(name) else native.Model.getFolder(name)}")
    print(f"  alphafold: {findParameters() or 'not downloaded'}")
