"""Finding a model's files, and downloading the released ones."""

import shutil
from pathlib import Path
from typing import Any

from openmm import OpenMMException

import openmmbioemu.native as native

from .files import PathLike, replacing, toPath

REPOSITORY = "microsoft/bioemu"
DEFAULT_MODEL = "bioemu-v1.1"
CHIGNOLIN, TRPCAGE = native.Embedding.getDemoSequences()
RELEASED: tuple[str, ...] = native.Model.getReleasedNames()

ModelSource = PathLike | tuple[PathLike, PathLike]


def getMissingFiles(name: str) -> list[Path]:
    paths = (Path(native.Model.getFolder(name), file) for file in ("config.yaml", "checkpoint.ckpt"))
    return [path for path in paths if not path.exists()]


def fetchModel(name: str = DEFAULT_MODEL) -> Path:
    """Download a released model, unless it is in the cache, and return its folder."""
    if name not in (*RELEASED, "demo"):
        raise OpenMMException(f'There is no released model "{name}"; the choices are {", ".join(RELEASED)}.')
    for path in getMissingFiles(name):
        import huggingface_hub  # It takes half a second.

        remote = f"checkpoints/{name}/{path.name}"
        # The bioemu package leaves its downloads in the hub's own cache.
        if isinstance(cached := huggingface_hub.try_to_load_from_cache(REPOSITORY, remote), str):
            path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path) as temporary:
                shutil.copyfile(cached, temporary)
            continue
        try:
            huggingface_hub.hf_hub_download(REPOSITORY, remote, local_dir=native.getCacheDirectory())
        except Exception as error:  # The hub's client lets errors of several libraries through.
            reason = str(error.__cause__ or error).strip().partition("\n")[0].rstrip(".")
            raise OpenMMException(
                f"Cannot download {name} from {REPOSITORY} on Hugging Face ({reason}), so run `openmm-bioemu fetch "
                f"{name}` where it can be reached, or put checkpoint.ckpt and config.yaml in {path.parent}."
            ) from error
    return Path(native.Model.getFolder(name))


def loadModel(source: ModelSource) -> Any:
    if isinstance(source, tuple):
        return native.Model(*(str(toPath(path)) for path in source))
    if source in RELEASED:
        fetchModel(str(source))
    # A path object is a folder even if it is called "demo".
    return native.Model(source if source in (*RELEASED, "demo", "") else str(toPath(source).absolute()))
