"""Making chains whole across a periodic box, and refusing those that stay split."""

from itertools import pairwise

import numpy as np
from openmm import OpenMMException, app

import openmmbioemu.native as native

from .topology import toNative
from .values import Array

# In nm. A smaller box is a stand-in for none, and no simulation has a longer step between CA atoms.
LEAST_BOX, LONGEST_STEP = 1.2, 1.5


def hasBox(boxes: Array | None) -> bool:
    return boxes is not None and bool(np.linalg.norm(boxes, axis=-1).min(initial=np.inf) > LEAST_BOX)


class Joiner:
    """`mayBeBroken` is for samples and models, whose chains can have real breaks."""

    def __init__(self, topology: app.Topology, source: object, mayBeBroken: bool) -> None:
        self._topology, self._source = toNative(topology), source
        centres = [atom for atom in topology.atoms() if atom.name == "CA" and native.getResidueCode(atom.residue.name)]
        steps = [
            (first.index, second.index)
            for first, second in pairwise([] if mayBeBroken else centres)
            if first.residue.chain is second.residue.chain and int(second.residue.id) == int(first.residue.id) + 1
        ]
        self._steps = np.array(steps, int).reshape(-1, 2).T

    def join(self, positions: Array, boxes: Array | None, first: int = 0) -> Array:
        if hasBox(boxes):
            positions = native.makeWhole(self._topology, positions, boxes)
        steps = np.linalg.norm(positions[:, self._steps[0]] - positions[:, self._steps[1]], axis=-1)
        if (split := (steps > LONGEST_STEP).any(axis=1)).any():
            raise OpenMMException(
                f"In frame {first + split.argmax()} (from 0) of {self._source} the chain is split and no box joins it, "
                "so it does not fit its topology, or it lost its box or was fitted before it was made whole."
            )
        return positions
