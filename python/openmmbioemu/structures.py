"""Reading files that have a topology: PDB and mmCIF through gemmi, and the force fields' formats through MDTraj."""

import string
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from openmm import OpenMMException, app

import openmmbioemu.native as native

from .files import getFormat, unpacking
from .periodic import Joiner, hasBox
from .selection import ResidueRecord, Selection, selectFromTopology, selectProtein
from .text import openText, reading
from .trajectories import readHdf5Topology
from .values import Array

PDB_FORMATS, CIF_FORMATS = {".pdb", ".ent", ".pdb1"}, {".cif", ".mmcif", ".pdbx"}
STRUCTURE_FORMATS = PDB_FORMATS | CIF_FORMATS | {".gro"}
TOPOLOGY_FORMATS = STRUCTURE_FORMATS | {".psf", ".prmtop", ".parm7"}


def readWithOpenMM(path: Path) -> app.PDBFile | app.PDBxFile:
    """It keeps every atom in its place, as a trajectory's topology has to."""
    with reading(path), openText(path) as file:
        return app.PDBFile(file) if getFormat(path) in PDB_FORMATS else app.PDBxFile(file)


def readTopology(path: Path) -> app.Topology:
    if not path.exists():
        raise FileNotFoundError(f"There is no file {path}.")
    if getFormat(path) in PDB_FORMATS | CIF_FORMATS:
        return readWithOpenMM(path).topology
    import mdtraj

    if getFormat(path) not in TOPOLOGY_FORMATS | {".top", ".h5"}:
        raise OpenMMException(f"{path} is no topology that we read ({', '.join(sorted(TOPOLOGY_FORMATS))}).")
    if getFormat(path) == ".top":  # Amber and GROMACS both use this extension.
        with openText(path) as file:
            if not file.read(1) == "%":
                raise OpenMMException(f"{path} is not Amber's, so for GROMACS give a GRO or PDB file as the topology.")
    with reading(path), unpacking(path, getFormat(path).replace(".top", ".prmtop")) as plain:
        return fromMDTraj(readHdf5Topology(plain) if getFormat(path) == ".h5" else mdtraj.load_topology(str(plain)))


def fromMDTraj(source: Any) -> app.Topology:
    topology = source.to_openmm()
    for chain, original in zip(topology.chains(), source.chains, strict=True):
        chain.id = (original.chain_id or "").strip() or string.ascii_uppercase[chain.index % 26]
    return topology


def cleanAtom(line: str) -> str:
    """Leave out the last columns, which programs fill in many ways, and the fourth letter of CHARMM's residue names."""
    import gemmi

    if line[20:21].strip() and (code := native.getResidueCode(line[17:21])):
        line = f"{line[:17]}{gemmi.expand_one_letter(code, gemmi.ResidueKind.AA)} {line[21:]}"
    return line[:66].rstrip() + "\n"


def splitModels(file: Iterable[str]) -> Iterator[tuple[str, list[list[str]]]]:
    """Each model's cell and atoms, in parts that gemmi reads rightly.

    Some programs end each frame with END, where gemmi would stop. Some name no chains, and gemmi would take a number
    that comes again for an alternate location, so that starts a new part.
    """
    cell, parts, seen, last, isOpen = "", list[list[str]](), set[str](), "", False
    for line in file:
        if line.startswith(("ATOM", "HETATM")):
            residue = line[21:27]
            isRepeat = residue != last and residue in seen and line[16:17] == " " and native.getResidueCode(line[17:20])
            if isRepeat or not parts:
                parts.append([])
                seen.clear()
            parts[-1].append(cleanAtom(line))
            seen.add(last := residue)
        elif line.startswith("CRYST1"):
            cell = line
        elif line.startswith(("END", "MODEL")):
            if parts:
                yield cell, parts
            parts, isOpen = [], line.startswith("MODEL")
    if isOpen and parts:
        raise ValueError("its last model has no ENDMDL")
    if parts:
        yield cell, parts


def iterateModels(path: Path) -> Iterator[tuple[list[Any], Any]]:
    """Give each model's chains and its cell, as gemmi has them."""
    import gemmi

    with openText(path) as file:
        if getFormat(path) in CIF_FORMATS:
            structure = gemmi.make_structure_from_block(gemmi.cif.read_string(file.read())[0])
            structure.remove_alternative_conformations()
            yield from ((list(model), structure.cell) for model in structure)
            return
        for cell, parts in splitModels(file):
            structures = [gemmi.read_pdb_string(cell + "".join(lines)) for lines in parts]
            for structure in structures:
                structure.remove_alternative_conformations()
            yield [chain for structure in structures for chain in structure[0]], structures[0].cell


def getBox(cell: Any) -> Array:
    """A cell's vectors as rows, in nm."""
    return np.array(cell.orth.mat.tolist()).T / 10


def readStructure(path: Path, chainId: str | None) -> tuple[Selection, Array]:
    """The protein in each model of a file, made whole."""
    with reading(path):
        if getFormat(path) == ".gro":
            import mdtraj

            with unpacking(path, ".gro") as plain:
                trajectory = mdtraj.load(str(plain))
            selection = selectFromTopology(fromMDTraj(trajectory.topology), path, chainId)
            positions, boxes = trajectory.xyz[:, selection.indices], trajectory.unitcell_vectors
        else:
            selection, positions, boxes = readModels(path, chainId)
    if not np.isfinite(positions).all():
        raise OpenMMException(f"{path} has coordinates that are NaN or infinite.")
    isSimulation = len(positions) > 1 and hasBox(boxes)
    return selection, Joiner(selection.topology, path, not isSimulation).join(positions, boxes)


def readModels(path: Path, chainId: str | None) -> tuple[Selection, Array, Array]:
    selection, names, frames, boxes = None, None, [], []
    for number, (model, cell) in enumerate(iterateModels(path), 1):
        residues, positions = [], list[list[float]]()
        for chain in model:
            for residue in chain:
                if not residue.is_water():
                    atoms = [(atom.name, len(positions) + index) for index, atom in enumerate(residue)]
                    residues.append(
                        ResidueRecord(
                            chain.name, residue.name, str(residue.seqid.num), residue.seqid.icode.strip(), atoms
                        )
                    )
                    positions += [atom.pos.tolist() for atom in residue]
        if selection is None or residues != names:
            names, other = residues, selectProtein(residues, len(positions), path, chainId)
            if selection and [atom.name for atom in other.topology.atoms()] != [
                atom.name for atom in selection.topology.atoms()
            ]:
                raise ValueError(f"model {number} has other atoms than the first")
            selection = other
        frames.append(np.array(positions, np.float32)[selection.indices] / 10)
        boxes.append(getBox(cell))
    if selection is None:
        raise OpenMMException(f"{path} has no atoms.")
    return selection, np.array(frames), np.array(boxes)
