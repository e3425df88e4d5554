import functools
import math
import os
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, Self

import numpy as np
import openmm
from openmm import OpenMMException, Platform, app, unit

import openmmbioemu.native as native

from ..disulfides import Disulfides
from ..ensemble import Ensemble
from ..files import PathLike, toPath
from ..progress import logger
from ..shards import Shard
from ..topology import getLabel
from ..values import Array, toInteger, toNanometers, toNumber, toPlatform
from . import box, seedfolder
from .composition import findComposition
from .externalforces import ExternalForces, isExternalForce, superposePositions
from .forcefields import ForceFieldFiles
from .preparation import prepare
from .relaxation import Relaxer
from .restrained import RestrainedContext, choosePlatform
from .seed import ROOM_TEMPERATURE, Seed, SeedFailure
from .softsystem import createSoftSystem

ATTEMPTS = 4
SOFT_ITERATIONS = 100
# In kJ/mol/nm. Thermal forces at 300 K reach several thousand.
SOFT_TOLERANCE, LARGEST_FORCE = 30, 10_000


class SeedValidationError(Exception):
    """What is wrong with one attempt at a seed, and the residues to change in the next."""

    def __init__(self, reason: str, residues: Iterable[int] = ()) -> None:
        super().__init__(reason)
        self.residues = list(residues)


class Seeder:
    """Turns sampled backbones into starting structures for a Topology and its System, which are not changed.

    Threads may share a Seeder. It relaxes one frame at a time.

    Parameters
    ----------
    positions
        The user's own structure. It defines the stereocenters, the pockets of ligands, and which ions are bound.
    ligands
        "refuse" makes a ligand or a bound ion an error. "carry" moves each with its pocket.
    iterations
        The steps of minimization in the System itself. A retry takes more.
    equilibration
        How long to run MD with the backbone restrained, warming to `temperature`, and at `pressure` if that is given.
    """

    def __init__(
        self,
        topology: app.Topology,
        system: openmm.System,
        platform: Platform | str | None = None,
        properties: Mapping[str, Any] | None = None,
        *,
        positions: Any = None,
        ligands: str = "refuse",
        iterations: int = 25,
        equilibration: Any = 0,
        temperature: Any = ROOM_TEMPERATURE,
        pressure: Any = None,
    ) -> None:
        count = system.getNumParticles()
        if topology.getNumAtoms() != count:
            raise OpenMMException(f"The topology has {topology.getNumAtoms()} atoms, and the System has {count}.")
        pose = None if positions is None else toNanometers(positions)
        if pose is not None and pose.shape != (count, 3):
            raise OpenMMException(f"The positions have the shape {pose.shape}, not {(count, 3)}.")
        self._settings: dict[str, Any] = {
            "iterations": toInteger(iterations, "The number of iterations", 1, 10**6),
            "equilibration": toNumber(equilibration, unit.picosecond, "The equilibration"),
            "temperature": toNumber(temperature, unit.kelvin, "The temperature"),
            "pressure": None if pressure is None else toNumber(pressure, unit.bar, "The pressure"),
        }
        if not (0 <= self._settings["equilibration"] < math.inf and 0 < self._settings["temperature"] < math.inf):
            raise OpenMMException("The equilibration must not be negative, and the temperature must be above 0 K.")
        self.topology, self.system = topology, system
        options = self._settings | {"positions": pose, "ligands": ligands}
        self._recipe = functools.partial(recreate, topology, system, *toPlatform(platform, properties), options)
        self.failures: list[SeedFailure] = []
        """The frames that gave no seed in the latest call to seed()."""
        self._parts = parts = findComposition(topology, system, pose, ligands)
        if len(parts.riders) > 0 and self._settings["equilibration"] > 0:
            raise OpenMMException("Equilibration has no thermostat for Drude particles.")
        self._pose = np.empty((0, 3)) if pose is None else pose[parts.solute]
        builder = self._createBuilder(None)
        anchors, peptides = np.array(builder.getAnchorAtoms()), np.array(builder.getPeptideAtoms(), int)
        self._anchorIndices = anchors
        externalIndices = [index for index, force in enumerate(system.getForces()) if isExternalForce(force, system)]
        self._externalForces = ExternalForces(system, externalIndices) if externalIndices else None
        # The Contexts hold the state of one attempt, and OpenMM releases the GIL while they run.
        self._contextLock, self._processId = threading.RLock(), os.getpid()
        hardware = choosePlatform(platform, properties)
        self._soft = RestrainedContext(
            createSoftSystem(system, parts, builder), openmm.VerletIntegrator(1), anchors, peptides, hardware
        )
        self._relaxer = Relaxer(
            system,
            [index for index in range(system.getNumForces()) if index not in externalIndices],
            parts.solute[anchors],
            parts.solute[peptides],
            hardware,
            self._settings["temperature"],
            self._settings["pressure"],
        )
        self._cutoff = box.getCutoff(system) if system.usesPeriodicBoundaryConditions() else None

    @classmethod
    def fromForceField(
        cls,
        ensemble: Ensemble,
        forceField: ForceFieldFiles = "amber14-all.xml",
        solvent: str = "implicit",
        pH: float = 7.0,
        *,
        disulfides: Disulfides = None,
        padding: Any = None,
        ionicStrength: Any = None,
        trustCode: bool = False,
        **options: Any,
    ) -> Self:
        """Make one `topology` and one `system` that suit every frame. `options` are the constructor's.

        Parameters
        ----------
        forceField
            A ForceField, or its files. Files with no implicit solvent get GBn2, and a stock file alone its usual water.
        padding, ionicStrength
            For explicit solvent: the least distance of the widest frame from its images, by default 0.2 nm more than
            the cutoff; and the molarity of NaCl, by default 0.15.
        trustCode
            Allow force field files that contain Python code. OpenMM's own files are always allowed.
        """
        if len(ensemble) == 0:
            raise OpenMMException("The ensemble has no frames.")
        return cls(
            *prepare(ensemble, forceField, solvent, pH, disulfides, padding, ionicStrength, trustCode), **options
        )

    def getPlatform(self) -> Platform:
        return self._relaxer.context.getPlatform()

    def seed(self, ensemble: Ensemble) -> Iterator[Seed]:
        """Make a seed of each frame in turn.

        A frame that gives none is logged, and added to `failures`. It is an error if no frame gives one.
        """
        return self._iterateSeeds(self._prepareSeeding(ensemble, ensemble.getFrameIndices()), len(ensemble))

    def seedToFolder(self, ensemble: Ensemble, folder: PathLike, *, client: Any = None) -> list[str]:
        """Write the topology, the System and a State for each seed, and give the States' paths.

        It can be resumed, and takes over whatever seedShard() has left there. With a Dask `client`, the workers make
        the seeds.
        """
        return seedfolder.SeedingRun(self, ensemble, toPath(folder)).writeAll(client)

    def seedShard(self, ensemble: Ensemble, folder: PathLike, index: int, numShards: int) -> None:
        """Do one part, from 0, of seedToFolder(ensemble, folder). Call that after the last part, to merge them."""
        shard = Shard(index, numShards)
        seedfolder.SeedingRun(self, ensemble, toPath(folder)).writeShard(shard)

    def _createBuilder(self, ensemble: Ensemble | None) -> Any:
        parts = self._parts
        if ensemble is not None and len(ensemble) == 0:
            raise OpenMMException("The ensemble has no frames.")
        source = native.Topology() if ensemble is None else ensemble._native.getTopology()
        builder = native.SeedBuilder(parts.topology, parts.bonds, parts.chainLength, source, self._pose)
        if ensemble is not None:
            builder.inferChirality(ensemble._native)
        return builder

    def _prepareSeeding(self, ensemble: Ensemble, frameIndices: Array) -> Callable[[int], Seed | SeedFailure]:
        """Return a function that seeds the frame with a given index in `ensemble`."""
        builder, weights = self._createBuilder(ensemble), ensemble.getWeights()

        def seedFrame(index: int) -> Seed | SeedFailure:
            if os.getpid() != self._processId:  # The threads of the Contexts do not exist in the child.
                raise OpenMMException("A Seeder cannot be used in a forked process. Create it in that process.")
            frame, frameIndex = ensemble._native.getPositions(index, 1)[0], int(frameIndices[index])
            try:
                with self._contextLock:
                    state = self._relaxWithRetries(builder, frame, index, frameIndex)
            except OpenMMException as error:
                logger.warning("%s", failure := SeedFailure(index, str(error).rstrip("."), frameIndex))
                return failure
            positions = state.getPositions(asNumpy=True)
            rmsd = builder.getBackboneRmsd(positions._value[self._parts.solute], frame) * unit.nanometer
            vectors = None if self._cutoff is None else state.getPeriodicBoxVectors()
            return Seed(positions, vectors, index, float(weights[index]), state.getPotentialEnergy(), rmsd, frameIndex)

        return seedFrame

    def _iterateSeeds(self, seedFrame: Callable[[int], Seed | SeedFailure], frameCount: int) -> Iterator[Seed]:
        self.failures = failures = []
        for result in map(seedFrame, range(frameCount)):
            if isinstance(result, Seed):
                yield result
            else:
                failures.append(result)
        seedfolder.checkOutcome(failures, frameCount)

    def _relaxWithRetries(self, builder: Any, frame: Array, index: int, frameIndex: int) -> openmm.State:
        failedResidueIndices: list[int] = []
        for attempt in range(ATTEMPTS):
            try:
                state = self._attempt(builder, frame, index, attempt, failedResidueIndices)
            except SeedValidationError as error:
                logger.debug("Frame %d, attempt %d: %s", frameIndex, attempt + 1, error)
                reason = str(error)
                failedResidueIndices += error.residues
            else:
                self._reportExternalForces(state, frameIndex)
                return state
        raise OpenMMException(f"{reason}, after {ATTEMPTS} attempts")

    def _attempt(
        self, builder: Any, frame: Array, index: int, attempt: int, failedResidueIndices: list[int]
    ) -> openmm.State:
        parts, relaxer, omegas = self._parts, self._relaxer, builder.getOmegas(frame)
        self._soft.hold(builder.build(frame, attempt, failedResidueIndices), omegas)
        openmm.LocalEnergyMinimizer.minimize(self._soft.context, SOFT_TOLERANCE, SOFT_ITERATIONS << attempt)
        positions = self._placeSolute(check(builder, self._soft.getPositions(), frame))
        if self._cutoff is not None:
            box.checkImages(parts, positions[parts.solute], relaxer.box, self._cutoff)
            box.addSolvent(parts, positions, relaxer.box, ATTEMPTS * index + attempt)
        positions[parts.riders[:, 0]] = positions[parts.riders[:, 1]]
        try:
            relaxer.relax(positions, omegas, self._settings["iterations"], attempt)
            self._checkForces(state := relaxer.getState())
            if self._settings["equilibration"] > 0:
                relaxer.equilibrate(self._settings["equilibration"])
                state = relaxer.getState()
            solute = check(builder, state.getPositions(asNumpy=True)._value[parts.solute], frame)
            if self._cutoff is not None:
                box.checkImages(parts, solute, state.getPeriodicBoxVectors(asNumpy=True)._value, self._cutoff)
        except OpenMMException as error:  # As when a coordinate becomes NaN
            raise SeedValidationError(str(error).partition(".  ")[0].rstrip(".")) from error
        return state

    def _placeSolute(self, solute: Array) -> Array:
        """Return positions for all particles. Those outside the solute are at its center."""
        parts, boxVectors = self._parts, self._relaxer.box
        if self._cutoff is not None:
            solute = native.placeInBox(solute, boxVectors).astype(float)
        if self._externalForces is not None and len(self._pose) > 0:
            superposed = superposePositions(solute, self._pose, self._anchorIndices)
            if self._cutoff is None or native.findImageDistance(superposed, boxVectors, self._cutoff) >= self._cutoff:
                solute = superposed
        positions = np.tile(solute.mean(axis=0), (self.system.getNumParticles(), 1))
        positions[parts.solute] = solute
        if self._externalForces is None:
            return positions
        drudePairs = parts.riders[np.isin(parts.riders[:, 1], parts.solute)]
        positions[drudePairs[:, 0]] = positions[drudePairs[:, 1]]
        return self._externalForces.minimizeRigidBody(positions, np.append(parts.solute, drudePairs[:, 0]))

    def _describeExcessiveForce(self, forces: Array) -> str | None:
        """The largest force on an atom, unless it is below the limit."""
        atomIndices = np.concatenate([self._parts.solute, self._parts.waters.ravel(), self._parts.ions])
        magnitudes = np.linalg.norm(forces[atomIndices], axis=1)
        if magnitudes.max() < LARGEST_FORCE:
            return None
        atom = list(self.topology.atoms())[atomIndices[magnitudes.argmax()]]
        return f"a force of {magnitudes.max():.0f} kJ/mol/nm is left on {atom.name} of {getLabel(atom.residue)}"

    def _checkForces(self, state: openmm.State) -> None:
        if not math.isfinite(state.getPotentialEnergy()._value):
            raise SeedValidationError("the energy is not finite")
        if description := self._describeExcessiveForce(state.getForces(asNumpy=True)._value):
            raise SeedValidationError(description)

    def _reportExternalForces(self, state: openmm.State, frameIndex: int) -> None:
        """This is not a failure, because restraints from equilibration are usually disabled in the production run."""
        if self._externalForces is None:
            return
        _, forces = self._externalForces.computeForces(state.getPositions(asNumpy=True)._value)
        if description := self._describeExcessiveForce(forces):
            logger.warning(
                "No placement of frame %d satisfies the System's %s: %s. Disable or update the restraint before MD.",
                frameIndex,
                " and ".join(self._externalForces.classNames),
                description,
            )


def recreate(
    topology: app.Topology, system: openmm.System, platform: str, properties: Any, options: Any, threads: int
) -> Seeder:
    """In a worker of a cluster."""
    return Seeder(topology, system, platform, {"Threads": threads} | properties, **options)


def check(builder: Any, solute: Array, frame: Array) -> Array:
    if (defect := builder.check(solute, frame)).reason:
        raise SeedValidationError(defect.reason, defect.residues)
    return solute
