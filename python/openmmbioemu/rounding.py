"""Preparing coordinates for the limited precision and range of a file format."""

from typing import Any

import numpy as np
from openmm import OpenMMException

import openmmbioemu.native as native

from .values import Array

# In nm. The other formats round to 1e-4 nm or less, or only convert units in float32.
PRECISIONS, DEFAULT_PRECISION = {".xtc": 1e-3, ".gro": 1e-3}, 1e-4
EXACT_FORMATS = {".trr", ".h5"}
# In nm. Larger values overflow the fixed columns of GRO and PDB, and a sample directory has a PDB file too.
MAX_COORDINATES, DEFAULT_MAX_COORDINATE = {".xtc": 9e4, ".gro": 999, ".pdb": 999}, 1e30
# In nm. The XTC writer overruns its table of sizes unless some consecutive atoms are this close on every axis.
MAX_XTC_STEP = 800
REMEDY = "Remove the frames that findValidFrames() does not list, or save to a .trr file."


def prepareCoordinates(topology: Any, positions: Array, fileFormat: str) -> Array:
    """Coordinates for which findValidFrames() has the same result after saving. `topology` is a native one."""
    if fileFormat in EXACT_FORMATS:
        return positions
    limit = MAX_COORDINATES.get(fileFormat, DEFAULT_MAX_COORDINATE)
    if (largest := np.abs(positions).max(initial=0)) > limit:
        raise OpenMMException(
            f"The coordinate {largest:g} nm exceeds the limit of {limit:g} for {fileFormat}. {REMEDY}"
        )
    if fileFormat == ".xtc" and largest > MAX_XTC_STEP / 2 and positions.shape[1] > 1:
        steps = np.abs(np.diff(positions, axis=1)).max(axis=2)
        if steps.min(axis=1).max() > MAX_XTC_STEP:
            raise OpenMMException(f"A frame's atom spacing exceeds the limit of {MAX_XTC_STEP} nm for .xtc. {REMEDY}")
    return native.preserveFilterVerdicts(topology, positions, PRECISIONS.get(fileFormat, DEFAULT_PRECISION))
