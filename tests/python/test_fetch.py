import hashlib
import os
import shutil
from pathlib import Path

import pytest
import seeded
from conftest import runCommand
from mockserver import serving


@pytest.fixture
def hub(smallModel, monkeypatch):
    """A hub that has version 1.2 alone. It lists the requests that it gets."""
    requests = []

    def respond(request):
        requests.append(request.path)
        folder, _, name = request.path.rpartition("/")
        if folder != "/microsoft/bioemu/resolve/main/checkpoints/bioemu-v1.2":
            return 403, {}, b""
        body = (smallModel / name).read_bytes()
        return 200, {"ETag": f'"{hashlib.sha256(body).hexdigest()}"', "X-Repo-Commit": "a" * 40}, body

    with serving(respond) as url:
        monkeypatch.setenv("HF_ENDPOINT", url)
        monkeypatch.delenv("HF_HUB_OFFLINE")
        yield requests


def test_a_fetched_model_needs_no_network(hub, tmp_path):
    result = runCommand("fetch", "bioemu-v1.2")
    assert os.environ["OPENMM_BIOEMU_CACHE"] in result.stdout, result.stderr
    hub.clear()
    seeded.writeEmbedding(tmp_path, 7)
    flags = "--model_name", "bioemu-v1.2", "--embedding", tmp_path, "--filter", "none"
    assert runCommand("sample", seeded.sequence(7), 1, tmp_path / "out", *flags).returncode == 0
    assert hub == []


def test_a_refusal_says_what_to_do(hub):
    result = runCommand("fetch")
    assert result.returncode == 1
    assert "403" in result.stderr
    assert "put checkpoint.ckpt and config.yaml in" in result.stderr
    assert "Traceback" not in result.stderr


def test_upstreams_download_is_reused(hub, smallModel):
    repository = Path(os.environ["HF_HOME"], "hub/models--microsoft--bioemu")
    shutil.copytree(smallModel, repository / "snapshots" / ("a" * 40) / "checkpoints/bioemu-v1.1")
    (repository / "refs").mkdir()
    (repository / "refs/main").write_text("a" * 40)
    assert runCommand("fetch", "bioemu-v1.1").returncode == 0
    assert hub == []
