"""Rate limits, redirects and credentials, through the alignment client."""

import base64
import email.utils
import hashlib
import logging
import os
import subprocess
import sys
import traceback
from pathlib import Path
from types import SimpleNamespace

import pytest
from colabfoldserver import (
    RATE_LIMIT_REASON,
    addCredentials,
    createErrorResponse,
    createRateLimitResponse,
    runServer,
    shortenDelays,  # noqa: F401
)
from mockserver import serving
from openmm import OpenMMException

from openmmbioemu import Generator, colabfold, fetchAlignment, fetchParameters, web
from openmmbioemu.commands import main

SEQUENCE = "MKVLAG"
CREDENTIALS = "zq7user:xk9pass"
TOKEN = base64.b64encode(CREDENTIALS.encode()).decode()
DEFAULT_RETRY_SECONDS = web.RETRY_SECONDS
START_TIME = 1_800_000_000


@pytest.fixture
def delays(monkeypatch):
    """The delays between attempts, at the default settings, on a simulated clock."""
    delays = []
    clock = SimpleNamespace(sleep=delays.append, monotonic=lambda: sum(delays), time=lambda: START_TIME + sum(delays))
    monkeypatch.setattr(web, "RETRY_SECONDS", DEFAULT_RETRY_SECONDS)
    monkeypatch.setattr(web, "time", clock)
    monkeypatch.setattr(colabfold, "time", SimpleNamespace(sleep=lambda _: None, monotonic=clock.monotonic))
    return delays


@pytest.fixture
def assertNoCredentials(caplog, capsys):
    """Check the exceptions' chains, all log records, the output and the cache."""
    caplog.set_level(logging.DEBUG)

    def check(*errors):
        texts = [caplog.text, *(repr(record.args) for record in caplog.records), *capsys.readouterr()]
        for error in errors:
            while error is not None:  # A suppressed context is still reachable.
                texts += [repr(vars(error)), *traceback.format_exception_only(error)]
                error = error.__cause__ or error.__context__
        files = [path for path in Path(os.environ["OPENMM_BIOEMU_CACHE"]).rglob("*") if path.is_file()]
        texts += [f"{path} {path.read_text()}" for path in files]
        assert [secret for secret in ("zq7", "xk9", TOKEN) if secret in "\n".join(texts)] == []

    return check


def getFormat1File(server):
    key = hashlib.sha256(f"1 {server} env {SEQUENCE}".encode()).hexdigest()
    return Path(os.environ["OPENMM_BIOEMU_CACHE"], "alignments", key, "alignment.a3m")


def test_a_rate_limit_is_retried_beyond_the_retry_count(delays, caplog):
    with runServer() as server:
        server.scriptedResponses = [createRateLimitResponse()] * 20 + [createErrorResponse(502, "")]
        assert fetchAlignment(SEQUENCE, server.url).query == SEQUENCE
    assert delays == [2, 4, 8, 16] + [32] * 17
    assert caplog.text.count(RATE_LIMIT_REASON) == 20


def test_a_rate_limit_is_retried_until_the_deadline(delays):
    with runServer() as server:
        server.scriptedResponses = [createRateLimitResponse()] * 200
        with pytest.raises(OpenMMException, match=f"{RATE_LIMIT_REASON}.*deadline"):
            fetchAlignment(SEQUENCE, server.url)
    assert sum(delays) == 3600


@pytest.mark.parametrize("status", [429, 503])
@pytest.mark.parametrize(
    ("value", "expectedDelay"),
    [
        ("120", 120),
        (email.utils.formatdate(START_TIME + 300, usegmt=True), 300),
        (email.utils.formatdate(START_TIME - 300, usegmt=True), 2),
        *((value, 2) for value in ("0", "-5", "nan", "soon", "1 Jan 99999999999999999999 00:00:00 GMT")),
    ],
)
def test_retry_after_is_honoured(delays, status, value, expectedDelay):
    with runServer() as server:
        server.scriptedResponses = [(status, {"Retry-After": value}, b"")]
        fetchAlignment(SEQUENCE, server.url)
    assert delays == [expectedDelay]


def test_retry_after_beyond_the_deadline_fails_immediately(delays):
    with runServer() as server:
        server.scriptedResponses = [createRateLimitResponse({"Retry-After": "86400"})]
        with pytest.raises(OpenMMException, match=f"{RATE_LIMIT_REASON}.*Retry-After of 86400 s"):
            fetchAlignment(SEQUENCE, server.url)
    assert delays == []


@pytest.mark.parametrize("status", [307, 308])
def test_a_redirect_within_the_origin_keeps_the_form_and_the_credentials(status):
    with runServer(CREDENTIALS) as server:
        server.scriptedResponses = [(status, {"Location": "/ticket/msa"}, b"")]
        assert fetchAlignment(SEQUENCE, addCredentials(server.url, CREDENTIALS)).query == SEQUENCE
    assert [request.command for request in server.requests] == ["POST", "POST", "GET", "GET"]
    assert server.submittedSequences == [SEQUENCE]


@pytest.mark.parametrize("status", [307, 308])
def test_a_redirect_to_another_origin_drops_the_credentials(status, assertNoCredentials):
    with runServer() as target, serving(lambda request: (status, {"Location": target.url + request.path}, b"")) as url:
        target.scriptedResponses = [(status, {"Location": "/ticket/msa"}, b"")]
        assert fetchAlignment(SEQUENCE, addCredentials(url, CREDENTIALS)).query == SEQUENCE
    assert [request.headers["Authorization"] for request in target.requests] == [None] * 4
    assertNoCredentials()


def test_credentials_in_a_redirect_are_not_used_or_logged(caplog):
    caplog.set_level(logging.INFO)
    with runServer() as server:
        server.scriptedResponses = [(307, {"Location": addCredentials(server.url, CREDENTIALS) + "/ticket/msa"}, b"")]
        fetchAlignment(SEQUENCE, server.url)
    assert server.requests[1].headers["Authorization"] is None
    assert "xk9" not in caplog.text


@pytest.mark.parametrize(
    ("status", "location", "message"),
    [(301, "/new", "without the POST data"), (307, "/", "more than 10 redirects"), (307, "file:///x", "protocol")],
)
def test_an_unusable_redirect_is_not_retried(delays, status, location, message):
    with serving(lambda _: (status, {"Location": location}, b"")) as url, pytest.raises(OpenMMException, match=message):
        fetchAlignment(SEQUENCE, url)
    assert delays == []


def test_a_response_over_the_limit_is_rejected(monkeypatch):
    monkeypatch.setattr(colabfold, "MAX_RESULT_BYTES", 50)
    with runServer() as server, pytest.raises(OpenMMException, match="exceeds the limit of 50 bytes"):
        fetchAlignment(SEQUENCE, server.url)


@pytest.mark.parametrize(
    ("urlCredentials", "expectedCredentials"),
    [
        (CREDENTIALS, CREDENTIALS),
        ("zq7%40lab:xk9%2F%3F%23%25", "zq7@lab:xk9/?#%"),
        ("zq7@lab:xk9@:[ é", "zq7@lab:xk9@:[ é"),
        ("zq7token", "zq7token:"),
    ],
)
def test_credentials_are_sent_as_basic_auth_only(urlCredentials, expectedCredentials, assertNoCredentials, caplog):
    with runServer(expectedCredentials) as server:
        server.scriptedResponses = [createRateLimitResponse(), createErrorResponse(500, "")]
        assert fetchAlignment(SEQUENCE, addCredentials(server.url, urlCredentials) + "/").query == SEQUENCE
    assert {"openmmbioemu", "httpx", "httpcore.http11"} <= {record.name for record in caplog.records}
    assert list(getFormat1File(server.url).parents[1].glob("*/*")) == [getFormat1File(server.url)]
    assertNoCredentials()


@pytest.mark.parametrize(
    ("response", "message"),
    [
        (createErrorResponse(401, "Unauthorized"), "HTTP 401"),
        (createErrorResponse(500, f"{CREDENTIALS} from Basic {TOKEN}"), "HTTP 500"),
        ((200, {}, TOKEN.encode()), "not a ColabFold server"),
        ((200, {}, f'{{"status": "ERROR", "reason": "{CREDENTIALS}"}}'.encode()), "ERROR"),
        ((200, {"Content-Length": 10}, b""), "without sending complete message body"),
    ],
)
def test_failures_do_not_reveal_credentials(response, message, assertNoCredentials):
    with serving(lambda _: response) as url, pytest.raises(OpenMMException, match=message) as raised:
        fetchAlignment(SEQUENCE, addCredentials(url, CREDENTIALS))
    assertNoCredentials(raised.value)


MALFORMED_URLS = [
    "http://zq7:xk9/xk9@{host}",
    "http://{host}/xk9@{host}",
    "http://zq7:xk9#xk9@{host}",
    "http://zq7:xk9?xk9@{host}",
    "http://zq7:xk9%40{host}",
    "http://zq7:xk9@{host}x",
    "http://zq7:xk9@[{host}",
    "http://zq7:xk9@",
    "http://zq7:xk9",
    "http:/zq7:xk9@{host}",
    "http//zq7@{host}",
    "htp://zq7:xk9@{host}",
    "git+http://zq7:xk9@{host}",
    "zq7:xk9@{host}",
    "zq7:" + "xk9" * 100 + "@{host}",
]


@pytest.mark.parametrize("template", MALFORMED_URLS, ids=lambda template: template[:40])
def test_a_malformed_url_is_neither_requested_nor_quoted(template, smallModel, monkeypatch, assertNoCredentials):
    with runServer() as server:
        url = template.format(host=server.url.removeprefix("http://"))
        monkeypatch.setenv("OPENMM_BIOEMU_ALPHAFOLD_URL", url)
        for call in (
            lambda: fetchAlignment(SEQUENCE, url),
            lambda: Generator(SEQUENCE, smallModel, url),
            fetchParameters,
        ):
            with pytest.raises(OpenMMException, match="URL") as raised:
                call()
            assertNoCredentials(raised.value)
        for flag in ("--msa", "--msa-host-url"):
            assert main(["embed", SEQUENCE, flag, url]) == 1
    assert server.requests == []
    assertNoCredentials()


def test_usage_errors_do_not_reveal_credentials(assertNoCredentials):
    url = "https://zq7:xk9 xk9@host"
    for words in (["--msa-url", url], [f"--ms={url}"], ["--max-depth", url]):
        with pytest.raises(SystemExit):
            main(["embed", SEQUENCE, *words])
    assert main(["sample", SEQUENCE, "1", "out", url]) == 1
    assertNoCredentials()


def test_an_invalid_proxy_is_reported_without_its_credentials(monkeypatch, assertNoCredentials):
    with runServer() as server:
        monkeypatch.setenv("all_proxy", "http://zq7:xk9/xk9@" + server.url.removeprefix("http://"))
        with pytest.raises(OpenMMException, match="all_proxy") as raised:
            fetchAlignment(SEQUENCE, server.url)
    assertNoCredentials(raised.value)


@pytest.mark.parametrize(
    ("storedUrl", "requestedUrl"),
    [
        ("{url}/API", "{url}/API/"),
        ("{url}", "{authenticatedUrl}"),
        ("{authenticatedUrl}", "{authenticatedUrl}"),
        ("{url}/a@b", "{url}/a@b"),
    ],
)
def test_format_1_cache_entries_are_found(storedUrl, requestedUrl):
    with runServer() as server:
        urls = {"url": server.url, "authenticatedUrl": addCredentials(server.url, CREDENTIALS)}
        path = getFormat1File(storedUrl.format(**urls))
        path.parent.mkdir(parents=True)
        path.write_text(f">101\n{SEQUENCE}\n>hit\nMR-LAG\n")
        assert fetchAlignment(SEQUENCE, requestedUrl.format(**urls)).rows == [SEQUENCE, "MR-LAG"]
    assert server.requests == []


def test_start_up_does_not_import_httpx():
    code = "import sys, openmmbioemu.commands; print(sorted({'httpx', 'distributed'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


def test_a_password_in_a_protein_list_is_not_expanded(tmp_path, assertNoCredentials):
    with runServer("zq7:$xk9") as server:
        url = addCredentials(server.url, "zq7:$xk9")
        (tmp_path / "list.csv").write_text(f"name,sequence,msa\nfirst,{SEQUENCE},{url}\n")
        assert main(["fetch", "--proteins", str(tmp_path / "list.csv")]) == 0
    assert server.submittedSequences == [SEQUENCE]
    assertNoCredentials()
