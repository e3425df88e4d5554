"""Finding predicted structures in files, folders and tar shards, and reading their sequences and confidence."""

import gzip
import io
import re
import tarfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import batched
from pathlib import Path

import numpy as np
from openmm import OpenMMException

import openmmbioemu.native as native

from ..files import getFormat
from ..structures import CIF_FORMATS, PDB_FORMATS, cleanAtom
from ..text import reading

LARGEST_STRUCTURE = 200_000_000
FILES_PER_TASK = 64
# A tar ends with two blocks of zeros, and is filled up to a record of 20 blocks.
LONGEST_PADDING = 2 * tarfile.BLOCKSIZE + tarfile.RECORDSIZE


@dataclass
class Entry:
    """Where a structure lies, and what it is. One with a problem has nothing else."""

    path: str
    member: str
    offset: int
    size: int
    problem: str | None = None
    sequence: str = ""
    plddt: float = 0
    spread: float = 0

    @property
    def fileName(self) -> str:
        return Path(self.member).name

    @property
    def name(self) -> str:
        return re.sub(r"\s", "_", re.sub(r"(?i)\.\w+(\.gz)?$", "", self.fileName))

    def read(self) -> bytes:
        with Path(self.path).open("rb") as file:
            file.seek(self.offset)
            return file.read(min(self.size, LARGEST_STRUCTURE + 1))


def isStructure(name: str) -> bool:
    return getFormat(Path(name)) in PDB_FORMATS | CIF_FORMATS and not Path(name).name.startswith("._")


def listTasks(sources: Iterable[Path]) -> Iterator[tuple[str, ...]]:
    """A shard is a task, and so are some loose files."""
    for source in sources:
        if not source.exists():
            raise FileNotFoundError(f"There is no file or folder {source}.")
        paths = sorted(source.rglob("*", recurse_symlinks=True)) if source.is_dir() else [source]
        for path in paths:
            if path.name.lower().endswith((".tar.gz", ".tgz")):
                raise OpenMMException(f"{path} is a compressed tar, which cannot be read in parts, so gunzip it.")
        yield from ((str(path),) for path in paths if path.suffix.lower() == ".tar")
        loose = (str(path) for path in paths if isStructure(path.name) and not path.is_dir())
        yield from batched(loose, FILES_PER_TASK)  # noqa: B911


def describe(entry: Entry) -> None:
    import gemmi

    data = entry.read()
    if entry.member.lower().endswith(".gz"):
        with gzip.open(io.BytesIO(data)) as file:
            data = file.read(LARGEST_STRUCTURE + 1)
    if len(data) > LARGEST_STRUCTURE:
        raise OpenMMException(f"It is past the limit of {LARGEST_STRUCTURE // 10**6} MB.")
    text = data.decode("utf-8-sig", errors="replace")
    if getFormat(Path(entry.member)) in CIF_FORMATS:
        structure = gemmi.make_structure_from_block(gemmi.cif.read_string(text)[0])
    else:
        lines = (
            line for line in text.splitlines() if line.startswith(("ATOM", "HETATM")) and line[12:16].strip() == "CA"
        )
        structure = gemmi.read_pdb_string("".join(map(cleanAtom, lines)))
    structure.remove_alternative_conformations()
    found = [
        (chain.name, code, residue["CA"][0].b_iso)
        for chain in (structure[0] if len(structure) else ())
        for residue in chain
        if (code := native.getResidueCode(residue.name)) and "CA" in residue
    ]
    chains = {chain for chain, _, _ in found}
    if len(chains) != 1:
        raise OpenMMException(f"It has {len(chains)} protein chains, not one.")
    plddt = np.array([value for _, _, value in found])
    plddt *= 100 if plddt.max() <= 1 else 1  # As ESMFold writes it
    entry.sequence = "".join(code for _, code, _ in found)
    entry.plddt, entry.spread = float(plddt.mean()), float(plddt.std())


def listEntries(path: str) -> Iterator[Entry]:
    size = Path(path).stat().st_size
    if not path.lower().endswith(".tar"):
        yield Entry(path, Path(path).name, 0, size)
        return
    with tarfile.open(path, "r:") as shard:
        for member in shard:
            if member.isfile() and isStructure(member.name):
                if member.offset_data + member.size > size:
                    break
                yield Entry(path, member.name, member.offset_data, member.size)
        # The library takes a header that is missing or damaged for the end.
        rest = Entry(path, "", shard.offset, LONGEST_PADDING + 1).read()
    if not tarfile.BLOCKSIZE <= len(rest) <= LONGEST_PADDING or any(rest):
        raise OpenMMException(
            f"The shard is cut short or damaged at byte {shard.offset}, so the rest of it is missing."
        )


def scan(paths: tuple[str, ...]) -> list[Entry]:
    entries: list[Entry] = []
    for path in paths:
        try:
            with reading(path):
                entries.extend(listEntries(path))
        except (OpenMMException, OSError) as error:
            entries.append(Entry(path, Path(path).name, -1, 0, str(error)))
    for entry in entries:
        try:
            with reading(entry.fileName):
                if entry.problem is None:
                    describe(entry)
        except (OpenMMException, OSError) as error:
            entry.problem = str(error)
    return entries
