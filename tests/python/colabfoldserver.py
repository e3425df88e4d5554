"""A mock of the ColabFold API, following backend/server.go and backend/ratelimit.go of soedinglab/MMseqs2-App."""

import base64
import hashlib
import io
import json
import tarfile
import time
import urllib.parse
from contextlib import contextmanager

import pytest
from mockserver import serving

from openmmbioemu import colabfold, web

RATE_LIMIT_REASON = "The server is a shared resource"


def packResult(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name, content in zip(colabfold.MEMBERS, files, strict=False):
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


def createRateLimitResponse(headers=None):
    body = json.dumps({"status": "RATELIMIT", "reason": RATE_LIMIT_REASON}).encode()
    return 429, {"Content-Type": "application/json; charset=utf-8"} | (headers or {}), body


def createErrorResponse(status, text):
    return status, {"Content-Type": "text/plain; charset=utf-8"}, text.encode() + b"\n"


def addCredentials(url, credentials):
    return url.replace("://", f"://{credentials}@")


class ColabFoldServer:
    """Each job is PENDING when submitted, and COMPLETE when polled. Its alignment has the query alone."""

    def __init__(self, credentials=None):
        self.authorization = credentials and "Basic " + base64.b64encode(credentials.encode()).decode()
        self.url = ""
        self.scriptedResponses = []
        """Returned in order, before any request is handled normally."""
        self.failingSequences = set()
        self.pollDelaySeconds = 0
        self.requests = []
        self.submittedSequences = []
        self.maxActiveJobCount = 0
        self._jobSequences, self._activeJobIds = {}, set()

    def respond(self, request):
        self.requests.append(request)
        if self.scriptedResponses:
            return self.scriptedResponses.pop(0)
        if self.authorization and request.headers.get("Authorization") != self.authorization:
            return createErrorResponse(401, "Unauthorized")
        if (request.command, request.path) == ("POST", "/ticket/msa"):
            return self._submitJob(urllib.parse.parse_qs(request.body.decode())["q"][0].split()[1])
        jobId = request.path.rpartition("/")[2]
        if jobId not in self._jobSequences:
            return createErrorResponse(400, "invalid ID")
        sequence = self._jobSequences[jobId]
        if request.path.startswith("/result/download/"):
            self._activeJobIds.discard(jobId)
            return 200, {}, packResult([f">101\n{sequence}\n\0".encode()] * 2)
        time.sleep(self.pollDelaySeconds)
        status = "ERROR" if sequence in self.failingSequences else "COMPLETE"
        return 200, {}, json.dumps({"id": jobId, "status": status}).encode()

    def _submitJob(self, sequence):
        jobId = base64.urlsafe_b64encode(hashlib.sha224(sequence.encode()).digest()).decode().rstrip("=")
        self._jobSequences[jobId] = sequence
        self.submittedSequences.append(sequence)
        if sequence not in self.failingSequences:
            self._activeJobIds.add(jobId)
        self.maxActiveJobCount = max(self.maxActiveJobCount, len(self._activeJobIds))
        return 200, {}, json.dumps({"id": jobId, "status": "PENDING"}).encode()


@contextmanager
def runServer(credentials=None):
    server = ColabFoldServer(credentials)
    with serving(server.respond) as server.url:
        yield server


@pytest.fixture(autouse=True)
def shortenDelays(monkeypatch):
    monkeypatch.setattr(web, "RETRY_SECONDS", (0.001,) * 3)
    monkeypatch.setattr(colabfold, "MIN_POLL_SECONDS", 0.001)
    monkeypatch.setattr(colabfold, "MAX_POLL_SECONDS", 0.01)
