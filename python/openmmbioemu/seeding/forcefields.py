"""A protein force field with the solvent that was asked for."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import openmm
from openmm import OpenMMException, app

from ..files import PathLike
from ..forces import checkCodeIsTrusted
from ..topology import getLabel

type ForceFieldFiles = app.ForceField | PathLike | Iterable[PathLike]

IMPLICIT_SOLVENT = "implicit/gbn2.xml"
# By the start of the protein force field's name
WATER = {
    "amber14": "amber14/tip3p.xml",
    "amber19": "amber19/opc.xml",
    "amber99": "tip3p.xml",
    "amber03": "tip3p.xml",
    "charmm36_2024": "charmm36_2024/water.xml",
    "charmm36": "charmm36/water.xml",
}
STOCK_DIRECTORY = Path(app.__file__).with_name("data")
SOLVENT = "HOH", "NA", "CL"
GB_FORCES = openmm.GBSAOBCForce, openmm.CustomGBForce, openmm.AmoebaGeneralizedKirkwoodForce


def isImplicit(system: openmm.System) -> bool:
    return any(isinstance(force, GB_FORCES) for force in system.getForces())


def checkScripts(fileName: str, trustCode: bool, visitedPaths: set[Path]) -> None:
    """Refuse a force field file, or one that it includes, that has code and is not one of OpenMM's own."""
    path = Path(fileName if Path(fileName).is_file() else STOCK_DIRECTORY / fileName)
    resolvedPath = path.resolve()
    if not path.is_file() or resolvedPath in visitedPaths or resolvedPath.is_relative_to(STOCK_DIRECTORY.resolve()):
        return
    visitedPaths.add(resolvedPath)
    root = ElementTree.parse(path).getroot()
    for node in root:
        if node.tag in ("Script", "InitializationScript"):
            checkCodeIsTrusted(path, f"the element {node.tag}", trustCode)
        if node.get("useDispersionCorrection", "True") not in ("True", "False", "1", "0"):  # OpenMM calls eval().
            checkCodeIsTrusted(path, "the attribute useDispersionCorrection", trustCode)
    for node in root.findall("Include"):
        includedName = node.attrib["file"]
        siblingPath = path.parent / includedName
        checkScripts(str(siblingPath) if siblingPath.is_file() else includedName, trustCode, visitedPaths)


class Parameters:
    """A user's own ForceField is never changed, so it has to have its solvent already."""

    def __init__(self, source: ForceFieldFiles, trustCode: bool) -> None:
        self._trustCode = trustCode
        self._files: list[str] = []
        if isinstance(source, app.ForceField):
            self._forceField = source
            return
        names = [source] if isinstance(source, str | os.PathLike) else source
        self._files = [str(Path(name).expanduser()) for name in names]
        if not self._files:
            raise OpenMMException("No force field is named.")
        self._forceField = app.ForceField()
        self._load(*self._files)

    def _load(self, *files: str) -> None:
        try:
            for fileName in files:
                checkScripts(fileName, self._trustCode, set())
            self._forceField.loadFile(files)
        except Exception as error:  # OpenMM raises the base class itself.
            raise OpenMMException(f"Cannot read the force field {' '.join(files)}: {error}") from error

    def isCharmm(self) -> bool:
        return any("charmm" in Path(name).name.lower() for name in self._files)

    def addImplicitSolvent(self) -> None:
        if not self._files:
            raise OpenMMException(f"The ForceField has no implicit solvent, such as {IMPLICIT_SOLVENT}.")
        self._load(IMPLICIT_SOLVENT)

    def addUsualWater(self) -> None:
        """Of a stock protein force field that is named alone."""
        if len(self._files) == 1 and (starts := [start for start in WATER if self._files[0].startswith(start)]):
            self._load(WATER[starts[0]])

    def createSystem(self, modeller: app.Modeller, **options: Any) -> openmm.System:
        """The modeller gets any virtual sites and Drude particles."""
        with suppress(ValueError):  # Looking for those is slow, so it waits until they are missed.
            return self._forceField.createSystem(modeller.topology, constraints=app.HBonds, **options)
        try:
            modeller.addExtraParticles(self._forceField)
            return self._forceField.createSystem(modeller.topology, constraints=app.HBonds, **options)
        except ValueError as error:
            if not (match := re.match(r"No template found for residue (\d+)", str(error))):
                raise OpenMMException(str(error)) from error
            # An unknown residue has no bonds, so the one before it is the first not to match.
            residue, *later = list(modeller.topology.residues())[int(match[1]) :]
            if later and len(later[0]) > 1 and not any(later[0].internal_bonds()):
                residue = later[0]
            if residue.name in SOLVENT:
                raise OpenMMException(f"The force field lacks {residue.name}, so add a file that has it.") from error
            raise OpenMMException(f"The force field lacks {getLabel(residue)} as every frame has it.") from error
