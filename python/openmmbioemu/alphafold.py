"""Finding AlphaFold2's parameters, and downloading the one file that we need from DeepMind's archive."""

import hashlib
import io
import os
import tarfile
import zipfile
from pathlib import Path
from typing import TYPE_CHECKING

from openmm import OpenMMException

import openmmbioemu.native as native

from . import web
from .files import locking
from .progress import logger, showProgress
from .urls import Url, parseUrl

if TYPE_CHECKING:
    import httpx

ARCHIVE = "https://storage.googleapis.com/alphafold/alphafold_params_2021-07-14.tar"
URL_VARIABLE = "OPENMM_BIOEMU_ALPHAFOLD_URL"
MEMBER = "params_model_3.npz"
PIECE_BYTES = 8_000_000


def getOwnPath() -> Path:
    return Path(native.getCacheDirectory(), "alphafold", MEMBER)


def findParameters() -> Path | None:
    """Our own copy, or the one that ColabFold or the bioemu package downloaded."""
    caches = (Path(folder).expanduser() for folder in (os.environ.get("XDG_CACHE_HOME"), "~/.cache") if folder)
    paths = [getOwnPath(), *(cache / "colabfold/params" / MEMBER for cache in caches)]
    # Theirs is cut short if its download was.
    return next((path for path in paths if zipfile.is_zipfile(path)), None)


class RemoteFile(io.RawIOBase):
    """A file on a server, read by range requests."""

    def __init__(self, url: Url) -> None:
        self.url, self.position = url, 0
        self.version: str | None = None

    def tell(self) -> int:
        return self.position

    def seek(self, position: int, whence: int = 0) -> int:
        self.position = position
        return position

    def read(self, count: int = -1) -> bytes:
        span = f"{self.position}-{self.position + count - 1}"

        def readRange(response: "httpx.Response") -> bytes:
            contentRange = response.headers.get("Content-Range", "")
            if response.status_code != 206 or not contentRange.startswith(f"bytes {self.position}-"):
                raise OpenMMException(f"{self.url} does not answer range requests, so take {MEMBER} from it yourself.")
            version = f"{contentRange.partition('/')[2]} {response.headers.get('ETag')}"
            if self.version not in (None, version):
                raise OpenMMException(f"{self.url} changed during the download, so run this again.")
            self.version = version
            return web.readBody(response, count)

        data = web.request(self.url, readRange, headers={"Range": f"bytes={span}"})
        self.position += len(data)
        return data


def findMember(remote: RemoteFile) -> tarfile.TarInfo:
    try:
        with tarfile.open(fileobj=remote, mode="r:") as archive:
            return next(member for member in archive if Path(member.name).name == MEMBER)
    except (tarfile.TarError, StopIteration):
        raise OpenMMException(f"{remote.url} is not a tar archive with {MEMBER} in it.") from None


def isIntact(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.testzip() is None
    except zipfile.BadZipFile:
        return False


def download(url: Url, target: Path) -> None:
    remote = RemoteFile(url)
    member = findMember(remote)
    # A part of another archive must not be continued.
    partial = target.with_suffix(f".{hashlib.sha256(f'{url} {remote.version}'.encode()).hexdigest()[:16]}.part")
    for stale in set(target.parent.glob("*.part")) - {partial}:
        stale.unlink()
    logger.info("Downloading AlphaFold2's parameters (%d MB, CC BY 4.0) to %s.", member.size // 10**6, target.parent)
    with partial.open("ab") as file, showProgress("Downloading MB", member.size // 10**6) as show:
        while (done := file.tell()) < member.size:
            remote.seek(member.offset_data + done)
            file.write(remote.read(min(PIECE_BYTES, member.size - done)))
            file.flush()
            show(file.tell() / 10**6)
        os.fsync(file.fileno())
    if not isIntact(partial):
        partial.unlink()
        raise OpenMMException(f"The {MEMBER} from {url} fails its checksums, so it was removed; run this again.")
    partial.replace(target)


def fetchParameters() -> Path:
    """Download params_model_3.npz, unless it is on this machine, and return its path. A broken download resumes."""
    if found := findParameters():
        return found
    target = getOwnPath()
    with locking(target.parent, wait=True):
        if not findParameters():
            try:
                download(parseUrl(os.environ.get(URL_VARIABLE, ARCHIVE), URL_VARIABLE), target)
            except OpenMMException as error:
                raise OpenMMException(
                    f"{error} AlphaFold2's parameters belong in {target}; `openmm-bioemu fetch alphafold` gets them."
                ) from error
    return target
