"""Checking a TRR file's frame headers, whose sizes the xdrfile reader uses without any check."""

import struct
from pathlib import Path

# The magic number and the version string, ten block sizes, the atom count, the step and the energy count
HEADER = struct.Struct(">24s10i3i")
SIGNATURE_PREFIX = struct.pack(">3i", 1993, 13, 12)


def checkTrrHeaders(path: Path) -> None:
    """Raise ValueError unless every frame is complete, and its block sizes agree with the first frame's atom count."""
    fileSize, offset, frame, expectedAtomCount = path.stat().st_size, 0, 0, None
    with path.open("rb", buffering=0) as file:
        while offset + HEADER.size <= fileSize:
            file.seek(offset)
            signature, *blockSizes, atomCount, _, _ = HEADER.unpack(file.read(HEADER.size))
            matrixSizes, vectorSizes = set(blockSizes[2:5]), set(blockSizes[7:])
            expectedAtomCount = expectedAtomCount or atomCount
            floatSizes = [
                size for size in (4, 8) if matrixSizes <= {0, 9 * size} and vectorSizes <= {0, 3 * atomCount * size}
            ]
            hasValidSizes = len(floatSizes) == 1 and atomCount == expectedAtomCount and atomCount > 0
            if not signature.startswith(SIGNATURE_PREFIX) or not hasValidSizes:
                raise ValueError(f"frame {frame} has an invalid header")
            # The time and lambda follow the header.
            offset += HEADER.size + 2 * floatSizes[0] + sum(blockSizes[2:5]) + sum(blockSizes[7:])
            frame += 1
    if offset != fileSize:
        raise ValueError("its last frame is incomplete")
