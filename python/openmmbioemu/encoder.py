import hashlib
import json
from functools import cached_property
from pathlib import Path
from typing import Any

from openmm import OpenMMException

import openmmbioemu.native as native

from .alignment import Alignment
from .alphafold import fetchParameters
from .embedding import Embedding, getSingleFile
from .files import PathLike, cacheEntry, readRecord, toPath, writeRecord
from .progress import logger, showProgress
from .protein import readAlignment
from .values import toInteger, toSeed

# A change to what the encoder computes has to change this.
CACHE_FORMAT = 1
PROVENANCE_FILE = "provenance.json"


class SequenceEncoder:
    """Computes Embeddings from alignments with AlphaFold2's Evoformer, and caches them.

    Parameters
    ----------
    parameters
        The path of DeepMind's params_model_3.npz. By default it comes from our cache or ColabFold's, or is downloaded
        on first use.
    precision
        "fast" uses bfloat16 products where the hardware has them, and "single" float32 throughout. A device or a
        precision that disagrees with the CPU's float32 path falls back, as a Generator's does.
    device
        "cpu", or a GPU such as "cuda:1". The default is a GPU if LibTorch has one.
    threads
        By default all that the process may use.
    cache
        The folder of the cached embeddings, if not the usual one, or False for none.
    """

    def __init__(
        self,
        parameters: PathLike | None = None,
        precision: str = "fast",
        *,
        device: str | None = None,
        threads: int | None = None,
        cache: PathLike | bool = True,
    ) -> None:
        self._parameters = None if parameters is None else toPath(parameters).absolute()
        self._precision = "single" if precision in ("mixed", "double") else precision
        self._device, self._threads = device or "", toInteger(threads or 0, "The number of threads")
        self._cache = cache if isinstance(cache, bool) else toPath(cache).absolute()
        if self._precision not in ("fast", "single"):
            raise OpenMMException(f'The precision must be "fast" or "single", not "{precision}".')
        if parameters is not None:
            self._native  # noqa: B018  A bad file is reported at once, while a download waits until it is needed.

    @cached_property
    def _native(self) -> Any:
        return native.SequenceEncoder(
            str(self._parameters or fetchParameters()), self._precision, self._device, self._threads
        )

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_native"}

    def getCacheDirectory(self) -> Path | None:
        if self._cache is True:
            return Path(native.getCacheDirectory(), "embeddings")
        return self._cache or None

    def encode(self, msa: Alignment | PathLike, seed: int = 0, maskFraction: float = 0.15) -> Embedding:
        """Embed an Alignment, an alignment's file or text, or a sequence alone.

        `seed` decides which rows are clustered and which of their cells are masked; `maskFraction` is the share that
        is masked.
        """
        alignment, settings = readAlignment(msa), (toSeed(seed) or 0, float(maskFraction))
        cache = self.getCacheDirectory()
        embedding = self._compute(alignment, settings) if cache is None else self._getCached(cache, alignment, settings)
        # An entry of the cache serves every alignment with that hash, and may have no provenance of its own.
        origin = {
            "alignment": alignment._source,
            "alignmentHash": alignment.getHash(),
            "alignmentDepth": len(alignment),
        }
        embedding._native.setProvenance(json.dumps(origin | json.loads(embedding._native.getProvenance())))
        return embedding

    def _getCached(self, cache: Path, alignment: Alignment, settings: tuple[int, float]) -> Embedding:
        key = CACHE_FORMAT, alignment.getHash(), self._native.getParametersHash(), self._precision, *settings
        folder = cache / hashlib.sha256(" ".join(map(str, key)).encode()).hexdigest()
        file = getSingleFile(folder, alignment.query)
        with cacheEntry(file) as writable:
            if not file.exists():
                embedding = self._compute(alignment, settings)
                if not writable:
                    return embedding
                writeRecord(folder / PROVENANCE_FILE, CACHE_FORMAT, json.loads(embedding._native.getProvenance()))
                for orphan in folder.glob("*_pair.npy"):  # From a process killed between the two files.
                    orphan.unlink()
                embedding.save(folder)
        try:
            embedding = Embedding.load(alignment.query, folder)
            embedding._native.setProvenance(json.dumps(readRecord(folder / PROVENANCE_FILE, CACHE_FORMAT)))
            return embedding
        except OpenMMException as error:
            raise OpenMMException(f"{error} Remove {folder}, and it will be computed again.") from None

    def _compute(self, alignment: Alignment, settings: tuple[int, float]) -> Embedding:
        logger.info("Embedding %d residues from an alignment of depth %d.", len(alignment.query), len(alignment))
        with showProgress("Embedding", 100) as show:
            return Embedding._wrap(self._native.encode(alignment._native, *settings, lambda done: show(100 * done)))
