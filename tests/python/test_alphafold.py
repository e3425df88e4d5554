import base64
import io
import logging
import os
import tarfile
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from conftest import runCommand
from mockserver import serving
from openmm import OpenMMException

from openmmbioemu import alphafold, fetchParameters, web


def createNpz(seed):
    buffer = io.BytesIO()
    np.savez(buffer, values=np.random.default_rng(seed).random(12000))
    return buffer.getvalue()


def createTar(wanted):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name in ("params_model_1.npz", "params_model_3_ptm.npz", alphafold.MEMBER, "params_model_5.npz"):
            member = tarfile.TarInfo(name)
            member.size = len(wanted)
            archive.addfile(member, io.BytesIO(wanted if name == alphafold.MEMBER else createNpz(9)))
    return buffer.getvalue()


WANTED = createNpz(0)


@pytest.fixture
def store(monkeypatch):
    """A server of the archive that counts the bytes it sends, and cuts each reply short once they pass its limit."""
    state = SimpleNamespace(tar=createTar(WANTED), tag='"1"', sent=0, limit=10**9, ranges=True, requests=[], headers={})

    def respond(request):
        state.requests.append(request)
        if not state.ranges:
            return 200, {}, b"everything"
        first, last = map(int, request.headers["Range"].removeprefix("bytes=").split("-"))
        body = state.tar[first : last + 1]
        headers = {
            "Content-Range": f"bytes {first}-{last}/{len(state.tar)}",
            "ETag": state.tag,
            "Content-Length": len(body),
        }
        body = body[: max(0, state.limit - state.sent)]
        state.sent += len(body)
        return 206, headers | state.headers, body

    monkeypatch.setattr(web, "RETRY_SECONDS", (0.001,))
    monkeypatch.setattr(alphafold, "PIECE_BYTES", 10000)
    with serving(respond) as url:
        state.url = url
        monkeypatch.setenv("OPENMM_BIOEMU_ALPHAFOLD_URL", url + "/params.tar")
        yield state


def test_only_the_one_member_is_downloaded_once(store):
    assert runCommand("fetch", "alphafold").returncode == 0
    assert fetchParameters().read_bytes() == WANTED
    assert store.sent < len(WANTED) + 3000
    assert list(alphafold.getOwnPath().parent.iterdir()) == [alphafold.getOwnPath()]


@pytest.mark.parametrize("changed", [False, True])
def test_a_broken_download_resumes_unless_the_archive_changed(store, changed):
    store.limit = 65000
    with pytest.raises(OpenMMException, match="fetch alphafold"):
        fetchParameters()
    assert alphafold.findParameters() is None
    store.limit, store.sent = 10**9, 0
    if changed:
        store.tar, store.tag = createTar(createNpz(1)), '"2"'
    assert fetchParameters().read_bytes() == createNpz(int(changed))
    assert (store.sent > len(WANTED) / 2) == changed


def test_damage_is_caught(store):
    store.tar = createTar(WANTED[:5000] + bytes(8) + WANTED[5008:])
    with pytest.raises(OpenMMException, match="fails its checksums"):
        fetchParameters()
    assert list(alphafold.getOwnPath().parent.iterdir()) == []


def test_a_server_without_ranges_is_named(store):
    store.ranges = False
    with pytest.raises(OpenMMException, match="does not answer range requests"):
        fetchParameters()


def test_colabfolds_copy_is_reused_if_it_is_whole(store):
    theirs = Path(os.environ["HOME"], ".cache/colabfold/params", alphafold.MEMBER)
    theirs.parent.mkdir(parents=True)
    theirs.write_bytes(WANTED)
    assert (fetchParameters(), store.sent) == (theirs, 0)
    theirs.write_bytes(WANTED[:5000])
    assert fetchParameters() == alphafold.getOwnPath()


def test_ranges_are_neither_compressed_nor_decompressed(store):
    store.headers = {"Content-Encoding": "gzip"}
    assert fetchParameters().read_bytes() == WANTED
    assert {request.headers["Accept-Encoding"] for request in store.requests} == {"identity"}


def test_a_mirror_with_credentials_redirects_to_another_origin(store, monkeypatch, caplog):
    caplog.set_level(logging.DEBUG)
    authorizations = set()

    def redirect(request):
        authorizations.add(request.headers["Authorization"])
        return 302, {"Location": store.url + request.path}, b""

    with serving(redirect) as mirror:
        monkeypatch.setenv("OPENMM_BIOEMU_ALPHAFOLD_URL", mirror.replace("://", "://user:hunter2@") + "/params.tar")
        assert fetchParameters().read_bytes() == WANTED
    assert authorizations == {"Basic " + base64.b64encode(b"user:hunter2").decode()}
    assert {request.headers["Authorization"] for request in store.requests} == {None}
    assert "hunter2" not in caplog.text
