"""From a dataset's settings to the proteins that are drawn from it."""

import functools
import hashlib
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
from openmm import OpenMMException

import openmmbioemu.native as native

from ..conditioning import describeVariant, findStoredEmbedding, isAlignmentPath, prepareAlignment, takeEmbedding
from ..curation.layout import Cluster, readClusters
from ..embedding import Embedding, checkEmbeddingSource, getSingleFile
from ..encoder import SequenceEncoder
from ..ensemble import Ensemble
from ..fasta import readFasta
from ..progress import logger
from ..protein import Protein, readAlignment, readProtein
from ..text import reading, readLines
from ..urls import removeCredentials
from ..values import Array
from .config import Config, Dataset

# As in the BioEmu paper's fine-tuning
CLUSTER_SHARE = 0.05
VALIDATION_FRAMES, VALIDATION_CLUSTERS = 0.1, 0.02
LARGEST_WEIGHTS = 1_000_000_000


@dataclass
class Source:
    """Each member makes a native TrainingProtein."""

    training: list[Callable[[], Any]]
    validation: list[Callable[[], Any]] = field(default_factory=list)
    isStability: bool = False
    digest: str = ""
    """Of the data, to tell whether a run may be resumed."""


def getShares(datasets: list[Dataset]) -> Array:
    if datasets[0].weight is not None:
        weights = np.array([dataset.weight for dataset in datasets])
    else:
        areClusters = np.array([dataset.clusters is not None for dataset in datasets])
        sizes = np.where(areClusters, areClusters.sum(), (~areClusters).sum())
        weights = np.where(areClusters, CLUSTER_SHARE, 1 - CLUSTER_SHARE) / sizes
    return weights / weights.sum()


def holdOut(ensemble: Ensemble, share: float) -> Array:
    """Which frames are for validation: the last whole runs if some come near the share, else the end of each run.

    Steered frames go by their ancestors, so that none has a relative on the other side.
    """
    if ensemble._native.getSteering().ancestors:
        return ensemble.getAncestors() > np.quantile(ensemble.getAncestors(), 1 - share)
    bounds = np.array([*(ensemble.getRunStarts() or [0]), len(ensemble)])
    frames, wanted = np.arange(len(ensemble)), share * len(ensemble)
    start = bounds[np.abs(len(ensemble) - bounds - wanted).argmin()]
    if 0 < start < len(ensemble) and wanted / 2 <= len(ensemble) - start <= 2 * wanted:
        return frames >= start
    sizes = np.diff(bounds)
    return frames >= np.repeat(bounds[1:] - (share * sizes + 1e-9).astype(int), sizes)


def readFrameWeights(path: Path, count: int) -> Array:
    with reading(path):
        if path.suffix.lower() == ".npy":
            weights = np.atleast_1d(np.load(path, mmap_mode="r").squeeze())  # Mapped, so that its shape comes first.
        else:
            weights = np.loadtxt(readLines(path, LARGEST_WEIGHTS), comments=["#", "@", "&"], ndmin=1)
        if weights.shape != (count,):
            raise OpenMMException(f"{path} must have one weight for each of the {count} frames, not {weights.shape}.")
        return np.array(weights, float)


class Loader:
    def __init__(self, config: Config) -> None:
        self.config = config
        self.encoder = SequenceEncoder(
            config.alphafold_parameters, device=config.device, threads=config.threads, cache=config.cache_embeddings
        )
        self.learned: dict[str, Embedding] = {}
        self._fixed: set[str] = set()

    def load(self, dataset: Dataset) -> Source:
        if dataset.clusters:
            return self._loadClusters(dataset, dataset.clusters)
        ensemble = Ensemble.load(dataset.reference or dataset.structures, dataset.topology, chain=dataset.chain)
        embedding = self._embed(dataset, self._findProtein(dataset, ensemble), dataset.msa)
        if dataset.embedding != "learned":
            self._fixed.add(embedding.sequence)
        if both := self._fixed & self.learned.keys():
            raise OpenMMException(f"The embedding of {both.pop()} is learned in one dataset, so it must be in all.")
        if dataset.frame_weights:
            ensemble.setWeights(readFrameWeights(dataset.frame_weights, len(ensemble)))
        ensemble = ensemble[:: dataset.stride]
        digest = embedding.getHash() + ensemble._computeHash()
        if dataset.reference:
            protein = native.TrainingProtein(embedding._native)
            protein.setStability(ensemble._native, dataset.getFoldedShare(), dataset.contact_threshold)
            return Source([lambda: protein], isStability=True, digest=digest)

        def prepare(isChosen: Array) -> list[Callable[[], Any]]:
            if not ensemble.getWeights()[isChosen].any():
                return []
            protein = native.TrainingProtein(embedding._native)
            if masked := protein.addStructures(ensemble[np.flatnonzero(isChosen)]._native):
                logger.info("%s lacks %d residues of the sequence, which are masked.", dataset.structures[0], masked)
            return [lambda: protein]

        isHeld = holdOut(ensemble, VALIDATION_FRAMES if dataset.validation is None else dataset.validation)
        return Source(prepare(~isHeld), prepare(isHeld), digest=digest)

    def _findProtein(self, dataset: Dataset, ensemble: Ensemble) -> Protein:
        if dataset.sequence:
            return readProtein(dataset.sequence)
        if dataset.msa and Path(dataset.msa).is_file():
            return readProtein(readAlignment(Path(dataset.msa)))
        return readProtein(
            SimpleNamespace(topology=ensemble.topology, positions=ensemble._native.getPositions(0, 1)[0])
        )

    def _embed(self, dataset: Dataset, protein: Protein, msa: str | None) -> Embedding:
        variant = describeVariant(protein, dataset.mutations)
        sequence, length = variant.sequence, len(variant.sequence)
        if dataset.embedding == "learned":
            # NumPy keeps this generator's stream the same in every version.
            normal = np.random.RandomState(zlib.crc32(f"{self.config.seed} {sequence}".encode())).standard_normal
            start = Embedding(sequence, normal((length, 384)), normal((length, length, 128)))
            return self.learned.setdefault(sequence, start)
        if dataset.embedding or self.config.model == "demo":
            checkEmbeddingSource(dataset.embedding, [variant.wildType, sequence])
            return takeEmbedding(sequence, dataset.embedding)
        found = None if msa or protein.alignment else findStoredEmbedding(sequence, self.encoder)
        return found or self.encoder.encode(prepareAlignment(variant, msa or protein.alignment, False, None))

    def _chooseClusters(self, dataset: Dataset, folder: Path) -> list[Cluster]:
        clusters = readClusters(folder)
        if dataset.only:
            allowed = {record.sequence for record in readFasta(dataset.only)}
            clusters = [cluster for cluster in clusters if allowed.issuperset(cluster.sequences)]
        short = [cluster for cluster in clusters if len(cluster.sequences[0]) <= dataset.max_length]
        if len(short) < len(clusters):
            logger.warning("%d clusters are longer than max_length, and are left out.", len(clusters) - len(short))
        if dataset.msa and self.config.cache_embeddings:
            size = sum(512 * len(cluster.sequences[0]) ** 2 for cluster in short) / 1e9
            logger.info("Their embeddings will take up to %.3g GB in %s.", size, self.encoder.getCacheDirectory())
        return short

    def _loadClusters(self, dataset: Dataset, folder: Path) -> Source:
        """A cluster is read, and embedded, only when it is drawn."""
        hasFiles = isAlignmentPath(dataset.msa)

        def getMsa(cluster: Cluster) -> str | None:
            return f"{dataset.msa}/{cluster.name}.a3m" if hasFiles else dataset.msa

        def load(cluster: Cluster) -> Any:
            protein = native.TrainingProtein(
                self._embed(dataset, Protein(cluster.sequences[0]), getMsa(cluster))._native
            )
            for path in cluster.files:
                try:
                    protein.addStructures(Ensemble.load(path)._native, 1, True)
                except OpenMMException as error:  # It must not end a run that has gone on for days.
                    logger.warning("Skipping %s: %s", path, error)
            return protein

        share = VALIDATION_CLUSTERS if dataset.validation is None else dataset.validation
        msa = removeCredentials(dataset.msa) if dataset.msa and not hasFiles else dataset.msa
        source, digest = Source([]), hashlib.sha256(Path(msa or dataset.embedding or "").name.encode())
        for cluster in self._chooseClusters(dataset, folder):
            needed = [*cluster.files, *([Path(str(getMsa(cluster)))] if hasFiles else [])]
            needed += [getSingleFile(Path(dataset.embedding), cluster.sequences[0])] if dataset.embedding else []
            if missing := next((path for path in needed if not path.exists()), None):
                raise FileNotFoundError(f"The cluster {cluster.name} needs the file {missing}, which is missing.")
            digest.update(" ".join(cluster.sequences).encode())
            isHeld = int.from_bytes(hashlib.sha256(cluster.sequences[0].encode()).digest()[:4]) < share * 2**32
            (source.validation if isHeld else source.training).append(functools.partial(load, cluster))
        source.digest = digest.hexdigest()
        return source
