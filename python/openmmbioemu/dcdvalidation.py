"""Checking the parts of a DCD file that MDTraj's reader uses without any check."""

import os
from pathlib import Path
from typing import BinaryIO, Literal

# In bytes. The first record is "CORD" and 20 integers, and each record has a marker with its size before and after it.
FIRST_RECORD_SIZE, FIXED_ATOM_COUNT_OFFSET, TITLE_LINE_SIZE = 84, 36, 80


def readInteger(file: BinaryIO, offset: int, byteOrder: Literal["little", "big"]) -> int:
    """Return 0 for an `offset` outside the file."""
    if not 0 <= offset <= file.seek(0, os.SEEK_END):
        return 0
    file.seek(offset)
    return int.from_bytes(file.read(4), byteOrder, signed=True)


def checkDcdFile(path: Path) -> None:
    """Raise ValueError for a header that can crash the reader, and for an incomplete last frame, which it skips."""
    with path.open("rb") as file:
        prefix = file.read(12)
        if b"CORD" not in (prefix[4:8], prefix[8:12]):
            raise ValueError("it has no DCD signature")
        markerSize = prefix.index(b"CORD")
        byteOrder: Literal["little", "big"] = "little" if prefix[0] == FIRST_RECORD_SIZE else "big"
        # The reader writes to the free atoms' indices unchecked, and cannot seek backward in such a file.
        if fixedAtomCount := readInteger(file, markerSize + FIXED_ATOM_COUNT_OFFSET, byteOrder):
            raise ValueError(f"its header declares {fixedAtomCount} fixed atoms, which are not supported")
        titleOffset = FIRST_RECORD_SIZE + 3 * markerSize
        titleSize = 4 + TITLE_LINE_SIZE * readInteger(file, titleOffset, byteOrder)
        if (atomCount := readInteger(file, titleOffset + titleSize + 2 * markerSize, byteOrder)) < 0:
            raise ValueError(f"its header declares {atomCount} atoms")
        if markerSize == 4:
            fileSize = file.seek(0, os.SEEK_END)
            recordSize = readInteger(file, fileSize - 4, byteOrder)
            # The last three records are the x, y and z coordinates.
            markers = {readInteger(file, fileSize - count * (recordSize + 8), byteOrder) for count in (1, 2, 3)}
            if recordSize <= 0 or markers != {recordSize}:
                raise ValueError("its last frame is incomplete")
