import json
import os
import time
import urllib.parse
from contextlib import contextmanager
from pathlib import Path

import pytest
from colabfoldserver import RATE_LIMIT_REASON, createErrorResponse, createRateLimitResponse, shortenDelays  # noqa: F401
from colabfoldserver import packResult as pack
from conftest import runCommand
from mockserver import serving
from openmm import OpenMMException

from openmmbioemu import Generator, colabfold, fetchAlignment, web

JOB = "Zr5-_" + "a" * 32 + "="
REPLIES = [b">101\nMKVLAG\n>one\nMR-LAG\n\0", b">101\nMKVLAG\n>two\nM-VLaAG\n\0"]


@contextmanager
def server(*script, result=None):
    """Each ticket request gets the script's next step, and then its last: a ticket status, an HTTP status, a
    delay, a body or a whole response.
    """
    steps, requests = list(script), []

    def respond(request):
        requests.append((request.path, urllib.parse.parse_qs(request.body.decode())))
        if request.path == f"/result/download/{JOB}":
            return 200, {}, pack(REPLIES) if result is None else result
        step = steps.pop(0) if len(steps) > 1 else steps[0]
        if isinstance(step, float):
            time.sleep(step)
        if step == "RATELIMIT":
            return createRateLimitResponse()
        if isinstance(step, tuple):
            return step
        if isinstance(step, str):
            ticket = {"status": step} | ({} if step == "MAINTENANCE" else {"id": JOB})
            return 200, {}, json.dumps(ticket).encode()
        return (step, {}, b"") if isinstance(step, int) else (200, {}, step if isinstance(step, bytes) else b"")

    with serving(respond) as url:
        yield url, requests


def test_every_passing_state_is_waited_out():
    with server("RATELIMIT", 429, 502, "PENDING", "UNKNOWN", "PENDING", 503, "RUNNING", "COMPLETE") as (url, requests):
        assert fetchAlignment("mkvlag", url).rows == ["MKVLAG", "MR-LAG", "MKVLAG", "M-VLAG"]
        assert requests[0] == ("/ticket/msa", {"q": [">101\nMKVLAG\n"], "mode": ["env"]})
        kinds = "".join({"/ticket/msa": "s", f"/ticket/{JOB}": "p"}.get(path, "d") for path, _ in requests)
        assert kinds == "sssspspppd"
        assert len(fetchAlignment("MKVLAG", url + "/")) == 4
        assert len(requests) == 10


def test_real_replies(shared):
    files = [(shared / "msa/colabfold-raw" / name).read_bytes() for name in colabfold.MEMBERS]
    with server("COMPLETE", result=pack(files)) as (url, _):
        fresh, cached = (fetchAlignment(files[0].split()[1].decode(), url) for _ in range(2))
    assert len(fresh) == 4282 + 4079
    assert cached.getHash() == fresh.getHash()


@pytest.mark.parametrize(
    ("script", "result", "message"),
    [
        (["PENDING", "ERROR"], None, "ERROR"),
        (["MAINTENANCE"], None, "MAINTENANCE"),
        (["RATELIMIT"], None, f"429 Too Many Requests: {RATE_LIMIT_REASON}.*deadline"),
        ([b'{"status": "RATELIMIT", "reason": "Quota"}'], None, "still RATELIMIT: Quota"),
        ([(503, {}, b'{"status": "MAINTENANCE", "reason": "Until noon"}')], None, "Until noon"),
        ([createErrorResponse(400, "invalid mode")], None, r"HTTP 400 Bad Request: invalid mode\)"),
        ([(502, {"Content-Type": "text/html"}, b"<html>")], None, r"HTTP 502 Bad Gateway\)"),
        ([createErrorResponse(403, "a\x1b[2J\nb")], None, r"Forbidden: a \[2J b\)"),
        (["UNKNOWN"], None, "still UNKNOWN"),
        (["RUNNING"], None, "did not finish"),
        (["DANCING"], None, "DANCING"),
        ([500], None, "500"),
        ([404], None, "404"),
        ([0.5], None, "timed out"),
        ([b"<html>"], None, "not a ColabFold server"),
        (["COMPLETE"], pack(REPLIES)[:60], "Cannot read the result"),
        (["COMPLETE"], pack(REPLIES[:1]), "bfd"),
        (["COMPLETE"], pack([b">101\nGGG\n"] * 2), "another sequence"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_failures_are_named_and_not_cached(script, result, message, monkeypatch):
    monkeypatch.setattr(web, "DEADLINE_SECONDS", 0.5)
    if script == [0.5]:
        monkeypatch.setattr(web, "TIMEOUT_SECONDS", 0.05)
    with server(*script, result=result) as (url, _), pytest.raises(OpenMMException, match=message):
        fetchAlignment("MKVLAG", url)
    assert not list(Path(os.environ["OPENMM_BIOEMU_CACHE"]).glob("alignments/*"))


def test_the_server_is_asked_only_on_request(installedParameters, smallModel, monkeypatch, tmp_path):
    with server("COMPLETE") as (url, requests):
        monkeypatch.setattr(colabfold, "PUBLIC_SERVER", url)
        with pytest.raises(OpenMMException, match="colabfold"):
            Generator("MKVLAG", smallModel)
        (tmp_path / "a.a3m").write_bytes(REPLIES[0])
        runCommand("embed", tmp_path / "a.a3m", "--msa_host_url", url, check=True)
        assert requests == []
        digest = Generator("MKVLAG", smallModel, msa="colabfold").getEmbedding().getHash()
    assert Generator("MKVLAG", smallModel).getEmbedding().getHash() == digest
    assert digest[:16] in runCommand("embed", "MKVLAG", "--msa_host_url", url).stdout
