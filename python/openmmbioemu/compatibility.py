"""Refuses another OpenMM than the plugin was built for, before loading the plugin's library could crash."""

from pathlib import Path

from openmm import Platform

BUILT_FOR, FOUND = Path(__file__).with_name("openmm-version.txt").read_text().strip(), Platform.getOpenMMVersion()

if BUILT_FOR.split(".")[:2] != FOUND.split(".")[:2]:
    raise ImportError(
        f"openmm-bioemu was built for OpenMM {BUILT_FOR}, but this is OpenMM {FOUND}. "
        "Install that OpenMM, or install openmm-bioemu again."
    )
