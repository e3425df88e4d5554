import functools
import json
import threading
from collections.abc import Callable, Mapping
from typing import Any, Self

from numpy.typing import ArrayLike
from openmm import Force, OpenMMException, Platform, XmlSerializer, app, unit

import openmmbioemu.native as native

from . import folderrun, shardrun
from .alignment import Mutations
from .batches import Batch
from .cluster import Tasks
from .conditioning import MsaSource, describeVariant, findStoredEmbedding, prepareAlignment, takeEmbedding
from .embedding import Embedding, checkEmbeddingSource
from .encoder import SequenceEncoder
from .ensemble import Ensemble
from .files import PathLike, toPath
from .forces import formatXml, parseXml, toForce
from .metadata import identifySamples
from .models import DEFAULT_MODEL, RELEASED, ModelSource, loadModel
from .outcome import conclude
from .progress import logger, showProgress
from .protein import Label, readProtein
from .shards import Shard
from .topology import createResidue, fromNative
from .values import Array, toInteger, toNanometers, toNumber, toPlatform, toSeed

FORCE_UPDATE_LOCK = threading.Lock()


class Generator:
    """Draws independent structures of one protein from the model's equilibrium distribution.

    Parameters
    ----------
    protein
        A sequence; a FASTA, A3M, Stockholm, PDB or mmCIF file; an Alignment; a Topology; or an object with a topology
        and positions, such as a PDBFile or a Modeller. It has to be one chain with no gap.
    model
        "bioemu-v1.0", "bioemu-v1.1" or "bioemu-v1.2", which are downloaded on first use; "demo"; a folder with
        checkpoint.ckpt and config.yaml; or a tuple of the paths of those two files.
    msa
        The alignment to embed: a file or an Alignment; "colabfold", or the URL of another such server, to which the
        sequence is then sent; or "single", for the sequence alone. With none, only the caches are searched.
    embedding
        In place of `msa`: an Embedding, or a path that Embedding.load() takes.
    platform
        A Platform or its name. The default is the fastest whose scores agree with the CPU's float32 scores for this
        model and protein. One that is named is an error if it disagrees in float32 too. See getValidation().
    properties
        The platform's own, such as "Threads", and "Precision" ("fast" or "single"), "MemoryBudget" (in GB) and
        "BatchSize".
    mutations
        Such as ["L23A"], by the protein's own residue numbers. They change the query row of the wild type's alignment.
    fitAlignment
        Allow a protein that has a tag or a truncation that the alignment's query lacks.
    maxDepth
        Use a random choice of at most this many rows of the alignment.
    encoder
        A SequenceEncoder, if not the default one.
    """

    # The XML of the native Generator's forces, if it is known.
    _nativeForceTexts: list[str] | None = None

    def __init__(
        self,
        protein: Any,
        model: ModelSource = DEFAULT_MODEL,
        msa: MsaSource = None,
        embedding: Embedding | PathLike | None = None,
        platform: Platform | str | None = None,
        properties: Mapping[str, Any] | None = None,
        *,
        mutations: Mutations | None = None,
        fitAlignment: bool = False,
        maxDepth: int | None = None,
        encoder: SequenceEncoder | None = None,
    ) -> None:
        chain = readProtein(protein)
        variant, (platformName, options) = describeVariant(chain, mutations), toPlatform(platform, properties)
        if msa is not None and embedding is not None:
            raise OpenMMException("Give either an alignment (msa) or an embedding, not both.")
        msa = chain.alignment if msa is None else msa
        # What can fail quickly comes before the downloads and the encoder.
        native.parseSequence(variant.sequence)
        checkEmbeddingSource(embedding, [variant.wildType, variant.sequence])
        native.checkPlatform(platformName, options)
        network = None if model in RELEASED else loadModel(model)
        encoder = encoder or SequenceEncoder(
            None, options.get("Precision", "fast"), threads=int(options.get("Threads", 0))
        )
        found = None
        if embedding is not None or model == "demo":
            found = takeEmbedding(variant.sequence, embedding)
            if msa is not None:
                logger.warning("The alignment is not used, since the embedding is given or is the demo model's own.")
        elif msa is None and maxDepth is None:
            found = findStoredEmbedding(variant.sequence, encoder)
        source = found or prepareAlignment(variant, msa, fitAlignment, maxDepth)
        network = network or loadModel(model)
        found = source if isinstance(source, Embedding) else encoder.encode(source)
        self._native = native.Generator(network, found._native, platformName, options)
        self._forces: list[Force] = []
        self._nativeForceTexts = []
        if chain.labels:
            self._setLabels(chain.labels)

    def _setLabels(self, labels: list[Label]) -> None:
        self._native.setResidueLabels([createResidue("", *label) for label in labels])

    def getSequence(self) -> str:
        return self._native.getEmbedding().getSequence()

    def getEmbedding(self) -> Embedding:
        return Embedding._wrap(self._native.getEmbedding())

    def getTopology(self) -> app.Topology:
        """The atoms of the sampled Ensembles: N, CA, C, CB and O."""
        return fromNative(self._native.getTopology())

    def getPlatform(self) -> Platform:
        return Platform.getPlatform(self._native.getPlatformName())

    def getProperties(self) -> dict[str, str]:
        """The properties in use, defaults included, and under "Kernel" what the platform runs on this machine."""
        return dict(self._native.getProperties())

    def getValidation(self) -> list[dict[str, Any]]:
        """The verdict of each platform and precision that was tried, in order.

        Each has "platform", "precision", "kernel", "passed", "tolerance", and "errors" by noise level, relative to the
        CPU's float32 scores. One that failed also has "problem".
        """
        return json.loads(self._native.getValidation())

    def getDropout(self) -> float:
        return self._native.getDropout()

    def setDropout(self, rate: float) -> None:
        """The default is the model's own rate, with which the bioemu package samples."""
        self._native.setDropout(float(rate))

    def getSampler(self) -> str:
        return self._native.getSampler()

    def setSampler(self, name: str) -> None:
        """Choose "dpm" (the default), "heun" or "multistep"."""
        self._native.setSampler(name)

    def getNumSteps(self) -> int:
        return self._withForces().getNumSteps()

    def setNumSteps(self, steps: int) -> None:
        """The number of time points n.

        By default it is 50 for "dpm" (2n - 2 network calls), or 100 when that is steered; 100 for "heun" (2n - 1); and
        33 for "multistep" (n - 1).
        """
        self._native.setNumSteps(toInteger(steps, "The number of steps"))

    def getNoise(self) -> float:
        return self._withForces().getNoise()

    def setNoise(self, noise: float) -> None:
        """How much fresh noise a step takes, from 0 for the probability flow to 1 for the reverse diffusion.

        By default it is 0.5 for "heun" and 0 for the others, or when steered 1 for "multistep" and 0.5 for the others.
        """
        self._native.setNoise(float(noise))

    def getTimeRange(self) -> tuple[float, float]:
        return self._native.getStartTime(), self._native.getEndTime()

    def setTimeRange(self, start: float, end: float) -> None:
        """The diffusion times at which sampling starts and ends: by default 0.99 and 0.001."""
        self._native.setTimeRange(float(start), float(end))

    def getFilter(self) -> str:
        return self._native.getFilter()

    def setFilter(self, name: str) -> None:
        """Choose what a sample has to pass: "bioemu" (the default), "strict" or "none"."""
        self._native.setFilter(name)

    def getMaxAttempts(self) -> int:
        return self._native.getMaxAttempts()

    def setMaxAttempts(self, attempts: int) -> None:
        """When sampling gives up. The default, 0, means after 100 attempts plus 10 for each sample."""
        self._native.setMaxAttempts(toInteger(attempts, "The number of attempts"))

    def addForce(self, force: Force) -> int:
        """Tilt the distribution of the samples by exp(-E/kT), and return the force's index.

        Its particles are the atoms of getTopology(). As in a System, the force can still be changed: it is read and
        checked whenever sampling starts. Steered samples have weights. computeScore() and denoise() ignore forces.
        """
        if not isinstance(force, Force):
            raise TypeError(f"addForce() takes an OpenMM Force, not {type(force).__name__}.")
        self._forces.append(force)
        return len(self._forces) - 1

    def getForces(self) -> list[Force]:
        return list(self._forces)

    def getNumForces(self) -> int:
        return len(self._forces)

    def getForce(self, index: int) -> Force:
        return self._forces[index]

    def removeForce(self, index: int) -> None:
        del self._forces[index]

    def getUsePhysicalPotential(self) -> bool:
        return self._native.getUsePhysicalPotential()

    def setUsePhysicalPotential(self, use: bool) -> None:
        """Steer with ready-made walls against broken chains and clashes."""
        self._native.setUsePhysicalPotential(bool(use))

    def getTemperature(self) -> unit.Quantity:
        return self._native.getTemperature() * unit.kelvin

    def setTemperature(self, temperature: Any) -> None:
        """The T of the tilt, 300 K by default. It does not change the model's own distribution."""
        self._native.setTemperature(toNumber(temperature, unit.kelvin, "The temperature"))

    def getNumParticles(self) -> int:
        return self._native.getNumParticles()

    def setNumParticles(self, count: int) -> None:
        """How many steered attempts compete with each other, 256 by default. A run makes whole populations."""
        self._native.setNumParticles(toInteger(count, "The number of particles"))

    def _withForces(self) -> Any:
        """The native Generator, with the forces as they are now."""
        forceTexts = [XmlSerializer.serialize(force) for force in self._forces]
        # Unchanged forces are left alone, since another thread may be starting a run with them.
        with FORCE_UPDATE_LOCK:
            if forceTexts != self._nativeForceTexts:
                self._nativeForceTexts = None
                while self._native.getNumForces():
                    self._native.removeForce(0)
                for text in forceTexts:
                    self._native.addForceFromXml(text)
                self._nativeForceTexts = forceTexts
        return self._native

    def computeScore(
        self, positions: Any, rotations: ArrayLike, time: float, seed: int | None = None
    ) -> tuple[Array, Array]:
        """Evaluate the score of noisy residue frames, (B, L, 3) in nm and (B, L, 3, 3), at a time in (0, 1).

        Returns the translation score (1/nm, global axes) and the rotation score (each residue's own axes), each
        (B, L, 3). `seed` decides the dropout.
        """
        return self._native.computeScore(toNanometers(positions), rotations, float(time), toSeed(seed))

    def denoise(self, positions: Any, rotations: ArrayLike, seed: int | None = None) -> tuple[Array, Array]:
        """Run the sampler from given noise, shaped as for computeScore(). Returns the final positions and rotations."""
        return self._native.denoise(toNanometers(positions), rotations, toSeed(seed))

    def sample(self, n: int, seed: int | None = None) -> Ensemble:
        """Return the first `n` attempts that pass the filter, superposed on the first of them.

        The seed decides every attempt. By default it is fresh, and the Ensemble's provenance records it. If too few
        attempts pass, this raises a ShortfallException, whose `ensemble` holds those that did. Steering that collapses
        raises its subclass CollapseException.
        """
        run = native.SamplingRun(self._withForces(), toInteger(n, "The number of samples"), toSeed(seed))
        with showProgress("Sampling", n) as show:
            ensemble = Ensemble._wrap(run.collect(lambda done: show(run.getNumAccepted() + done)))
        identifySamples(ensemble._native)
        return conclude(run, ensemble, n)

    def sampleToFolder(self, folder: PathLike, n: int, seed: int | None = None, *, client: Any = None) -> Ensemble:
        """Like sample(), but store each batch in a sample folder as it is made.

        Called again, it resumes or extends the folder, with the folder's seed if none is given. It takes over whatever
        sampleShard() has left there. With a Dask `client`, the workers make the attempts.
        """

        def startTasks(chosenSeed: int) -> Tasks:
            return Tasks(client, functools.partial(prepareWorker, self.__getstate__(), chosenSeed))

        count = toInteger(n, "The number of samples")
        return folderrun.sampleToFolder(
            self._withForces(), toPath(folder), count, toSeed(seed), None if client is None else startTasks
        )

    def sampleShard(self, folder: PathLike, n: int, seed: int, index: int, numShards: int) -> None:
        """Do one part, from 0, of sampleToFolder(folder, n, seed). Call that after the last part, to merge them."""
        count = toInteger(n, "The number of samples")
        shardrun.sampleShard(self._withForces(), toPath(folder), count, toSeed(seed), Shard(index, numShards))

    def toXml(self) -> str:
        """The settings and the forces, with hashed references to the model and the embedding."""
        return self._withForces().toXml()

    @classmethod
    def fromXml(cls, xml: str | bytes, trustCode: bool = False) -> Self:
        """Restore the result of toXml(). Reading a PythonForce runs its code, so that requires `trustCode`."""
        root = parseXml(xml, "the Generator's XML", trustCode)
        # OpenMM would build whatever type the XML names, and take it for a Generator.
        if root.get("type") != "BioEmuGenerator":
            raise OpenMMException(f"The XML holds a {root.get('type', root.tag)}, not a Generator.")
        generator = cls.__new__(cls)
        generator._native = native.Generator.fromXml(formatXml(root))
        generator._forces = [toForce(node) for node in root.findall("Forces/Force")]
        return generator

    # A pickle carries the embedding itself, so that it works on a machine that shares only the model.
    def __getstate__(self) -> dict[str, Any]:
        model, topology = self._native.getModel(), self._native.getTopology()
        return {
            "format": 1,
            "model": (model.getName(), model.getConfigFile()) if model.getConfigFile() else model.getName(),
            "modelHash": model.getHash(),
            "embedding": self.getEmbedding(),
            "embeddingProvenance": self._native.getEmbedding().getProvenance(),
            "platform": self._native.getRequestedPlatformName(),
            "properties": dict(self._native.getRequestedProperties()),
            "settings": json.loads(self._withForces().getSettings()),
            "forces": self._forces,
            "labels": [(residue.id, residue.insertionCode, residue.chainId) for residue in topology.residues],
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state["format"] != 1:
            raise OpenMMException(f"This Generator was saved in format {state['format']}, which needs a newer version.")
        model = loadModel(state["model"])
        if model.getHash() != state["modelHash"]:
            raise OpenMMException("The model that this Generator refers to has changed since the Generator was saved.")
        state["embedding"]._native.setProvenance(state.get("embeddingProvenance", "{}"))
        self._native = native.Generator(model, state["embedding"]._native, state["platform"], state["properties"])
        self._forces = list(state["forces"])
        self._withForces().setSettings(json.dumps(state["settings"]))
        self._setLabels(state["labels"])


def prepareWorker(state: dict[str, Any], seed: int, threads: int) -> Callable[[int, int], Batch]:
    generator = Generator.__new__(Generator)
    generator.__setstate__(state | {"properties": {"Threads": str(threads)} | state["properties"]})
    run = native.SamplingRun(generator._withForces(), 1, seed)
    # The closure keeps the Generator, which has to outlive its run.
    return lambda first, end: Batch(run.generateAttempts(first, end - first), generator.getValidation())
