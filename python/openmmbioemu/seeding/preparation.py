"""One Topology and one System for all of an ensemble's seeds, from a force field."""

import math
from typing import Any

import numpy as np
import openmm
from openmm import OpenMMException, app, unit

import openmmbioemu.native as native

from ..disulfides import Disulfides, resolve
from ..ensemble import Ensemble
from ..topology import getLabel
from ..values import Array, toNumber
from .forcefields import ForceFieldFiles, Parameters, isImplicit

# In nm: the cutoffs, and what hydrogens and relaxation add to the width of the heavy atoms.
CUTOFF, CHARMM_CUTOFF, CHARMM_SWITCH, MARGIN = 1.0, 1.2, 1.0, 0.25
# A water at 0.99 g/ml and a dalton of protein at 0.73 ml/g in cubic nm, and the molarity of water
WATER_VOLUME, PROTEIN_VOLUME, WATER_MOLARITY = 0.0302, 0.00121, 55.4
MOST_WATERS = 1_000_000
# In nm. A peptide bond has 0.133, and atoms that are not bonded are at least 0.25 apart.
MAX_PEPTIDE_BOND_LENGTH = 0.16
DODECAHEDRON = np.array([(1, 0, 0), (0, 1, 0), (0.5, 0.5, math.sqrt(0.5))])


def createModeller(topology: app.Topology, positions: Array) -> app.Modeller:
    return app.Modeller(topology, [openmm.Vec3(*row) for row in positions.tolist()] * unit.nanometer)


def createMolecule(parameters: Parameters, name: str, atoms: dict[str, str]) -> app.Topology:
    """With the particles that the force field adds. `atoms` maps names to elements; the others bond to the first."""
    topology = app.Topology()
    residue = topology.addResidue(name, topology.addChain())
    first, *others = (topology.addAtom(atom, app.Element.getBySymbol(atoms[atom]), residue) for atom in atoms)
    for other in others:
        topology.addBond(first, other)
    parameters.createSystem(modeller := createModeller(topology, 0.07 * np.eye(3)[: len(atoms)]))
    return modeller.topology


def addCopies(topology: app.Topology, chain: app.Chain, molecule: app.Topology, count: int) -> None:
    name, atoms, bonds = next(molecule.residues()).name, list(molecule.atoms()), list(molecule.bonds())
    for _ in range(count):
        residue = topology.addResidue(name, chain, str(len(chain) + 1))
        copies = [topology.addAtom(atom.name, atom.element, residue) for atom in atoms]
        for first, second in bonds:
            topology.addBond(copies[first.index], copies[second.index])


def getCharge(system: openmm.System) -> int:
    readers = {openmm.NonbondedForce: "getParticleParameters", openmm.AmoebaMultipoleForce: "getMultipoleParameters"}
    forces = [getattr(force, readers[type(force)]) for force in system.getForces() if type(force) in readers]
    return round(sum(read(index)[0]._value for read in forces for index in range(system.getNumParticles())))


def addSolvent(
    topology: app.Topology, system: openmm.System, parameters: Parameters, width: float, salt: float
) -> None:
    """Only the numbers of molecules are needed, since each seed places its own."""
    parameters.addUsualWater()
    water = createMolecule(parameters, "HOH", {"O": "O", "H1": "H", "H2": "H"})
    mass = sum(system.getParticleMass(index)._value for index in range(system.getNumParticles()))
    count = round((np.linalg.det(width * DODECAHEDRON) - PROTEIN_VOLUME * mass) / WATER_VOLUME)
    if count > MOST_WATERS:
        raise OpenMMException(
            f"The widest frame needs a box of {width} nm, whose {count} waters are past the limit of {MOST_WATERS}."
        )
    charge, pairs = getCharge(system), round(count * salt / WATER_MOLARITY)
    ions = {"Na": pairs + max(0, -charge), "Cl": pairs + max(0, charge)}
    names = (name for name in "BCD" if name != next(topology.chains()).id)
    addCopies(topology, topology.addChain(next(names)), water, count - sum(ions.values()))
    chain = topology.addChain(next(names)) if any(ions.values()) else None
    for symbol, number in ions.items():
        if number > 0:
            addCopies(topology, chain, createMolecule(parameters, symbol.upper(), {symbol: symbol}), number)
    topology.setPeriodicBoxVectors([openmm.Vec3(*row) for row in (width * DODECAHEDRON).tolist()] * unit.nanometer)


def findDiameter(ensemble: Ensemble, pairs: list[tuple[int, int]]) -> float:
    blocks = (ensemble[first : first + 1000] for first in range(0, len(ensemble), 1000))
    return max(native.findDiameter(native.addSideChains(block._native, pairs)) for block in blocks)


def findUsableFrames(ensemble: Ensemble, pairs: list[tuple[int, int]]) -> Ensemble:
    """Those that pass the filter and can form the disulfides. If none does it is all, which then say what they lack."""
    usable = ensemble[native.findBondableFrames(ensemble._native, pairs) or slice(None)] if pairs else ensemble
    return usable[usable.findValidFrames() or slice(None)]


def findCyclizingBond(ensemble: Ensemble) -> tuple[app.Atom, app.Atom] | None:
    """A C-N bond between amino acids that are not consecutive, from the topology's bonds or the termini's distance."""
    topology = ensemble.topology
    aminoAcids = {residue.index for residue in topology.residues() if native.getResidueCode(residue.name)}
    for first, second in topology.bonds():
        isCarbonNitrogen = {first.element, second.element} == {app.element.carbon, app.element.nitrogen}
        residueIndices = {first.residue.index, second.residue.index}
        if isCarbonNitrogen and residueIndices <= aminoAcids and max(residueIndices) - min(residueIndices) > 1:
            return first, second
    # Loading a file discards its bonds.
    atoms = {(atom.residue.index, atom.name): atom for atom in topology.atoms()}
    carbon, nitrogen = atoms.get((max(aminoAcids), "C")), atoms.get((min(aminoAcids), "N"))
    if carbon is None or nitrogen is None:
        return None
    positions = ensemble[[0, len(ensemble) // 2, -1]].getPositions()._value
    distances = np.linalg.norm(positions[:, carbon.index] - positions[:, nitrogen.index], axis=1)
    return (carbon, nitrogen) if distances.max() < MAX_PEPTIDE_BOND_LENGTH else None


def prepare(
    ensemble: Ensemble,
    forceField: ForceFieldFiles,
    solvent: str,
    pH: float,
    disulfides: Disulfides,
    padding: Any,
    ionicStrength: Any,
    trustCode: bool,
) -> tuple[app.Topology, openmm.System]:
    if solvent not in ("implicit", "explicit"):
        raise OpenMMException(f'The solvent must be "implicit" or "explicit", not "{solvent}".')
    if solvent == "implicit" and (padding, ionicStrength) != (None, None):
        raise OpenMMException("The padding and the ionic strength are for explicit solvent.")
    if not 0 <= pH <= 14:
        raise OpenMMException(f"The pH must be from 0 to 14, not {pH}.")
    if (
        not 0
        <= (salt := 0.15 if ionicStrength is None else toNumber(ionicStrength, unit.molar, "The ionic strength"))
        <= 5
    ):
        raise OpenMMException(f"The ionic strength must be from 0 to 5 molar, not {salt}.")
    parameters = Parameters(forceField, trustCode)
    cutoff, switch = (CHARMM_CUTOFF, CHARMM_SWITCH) if parameters.isCharmm() else (CUTOFF, None)
    if (
        not cutoff
        <= (gap := cutoff + 0.2 if padding is None else toNumber(padding, unit.nanometer, "The padding"))
        <= 10
    ):
        raise OpenMMException(f"The padding must be from the cutoff, {cutoff} nm, to 10 nm, not {gap}.")

    pairs = resolve(ensemble, disulfides)
    usable = findUsableFrames(ensemble, pairs)  # A broken chain must not set the size of the box.
    first = usable[0]._addSideChains(pairs)
    if bond := findCyclizingBond(usable):
        labels = " and ".join(f"{atom.name} of {getLabel(atom.residue)}" for atom in bond)
        raise OpenMMException(
            f"The frames are cyclic, with a bond between {labels}, and only a linear chain can be prepared from a "
            "force field. Give your own topology and System."
        )
    modeller = createModeller(first.topology, first._native.getPositions()[0])
    modeller.addHydrogens(pH=pH, platform=openmm.Platform.getPlatform("CPU"))
    system = parameters.createSystem(modeller)
    if solvent == "implicit":
        if not isImplicit(system):
            parameters.addImplicitSolvent()
            system = parameters.createSystem(modeller)
        return modeller.topology, system
    if isImplicit(system):
        raise OpenMMException("The force field has an implicit solvent, and explicit solvent was asked for.")
    # A dodecahedron's least height is 0.71 of its width, and has to be twice the cutoff even after it has shrunk.
    width = math.ceil(100 * max(findDiameter(usable, pairs) + MARGIN + gap, 3.1 * cutoff)) / 100
    addSolvent(modeller.topology, system, parameters, width, salt)
    switching = {} if switch is None else {"switchDistance": switch}
    system = parameters.createSystem(modeller, nonbondedMethod=app.PME, nonbondedCutoff=cutoff, **switching)
    return modeller.topology, system
