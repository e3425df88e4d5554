"""Alignments from a ColabFold (MMseqs2) server."""

import hashlib
import io
import json
import shlex
import tarfile
import time
import urllib.parse
import zlib
from contextlib import nullcontext
from pathlib import Path

from openmm import OpenMMException

import openmmbioemu.native as native

from . import web
from .alignment import Alignment
from .files import cacheEntry, writeText
from .progress import logger
from .publicserver import findParallelJob, lockServer
from .urls import Url, parseUrl, removeCredentials

PUBLIC_SERVER = "https://api.colabfold.com"
# The second is the default of older ColabFold clients.
PUBLIC_HOSTS = ("api.colabfold.com", "a3m.mmseqs.com")
# UniRef and the environmental databases, filtered: the search whose alignments the model was trained with.
MODE, MEMBERS = "env", ("uniref.a3m", "bfd.mgnify30.metaeuk30.smag30.a3m")
MIN_POLL_SECONDS, MAX_POLL_SECONDS = 5.0, 60.0
MAX_UNKNOWN_COUNT = 10
MAX_TICKET_BYTES, MAX_RESULT_BYTES = 1_000_000, 500_000_000


def getCacheFile(sequence: str, server: str) -> Path:
    """The key excludes the credentials in `server`. Earlier versions included them, and such an entry is still read."""

    def getPath(address: str) -> Path:
        key = hashlib.sha256(f"1 {address.rstrip('/')} {MODE} {sequence}".encode(errors="replace")).hexdigest()
        return Path(native.getCacheDirectory(), "alignments", key, "alignment.a3m")

    return getPath(server) if getPath(server).exists() else getPath(removeCredentials(server.strip()))


def fetchAlignment(sequence: str, server: str | None = None) -> Alignment:
    """Send a sequence to a server, by default ColabFold's public one, unless its reply is in the cache."""
    sequence, server = native.parseSequence(sequence), server or PUBLIC_SERVER
    path = getCacheFile(sequence, server)
    with cacheEntry(path) as writable:
        if path.exists():
            return Alignment.load(path)
        return queryServer(parseServer(server), sequence, path if writable else None)


def cacheAlignment(sequence: str, server: str) -> Path:
    """Fetch an alignment for other processes to read, unless it is cached, and return its file."""
    path = getCacheFile(sequence, server)
    with cacheEntry(path) as writable:
        if writable and not path.exists():
            queryServer(parseServer(server), sequence, path)
    if not path.exists():
        raise OpenMMException(f"Cannot write to {path.parent}. Set OPENMM_BIOEMU_CACHE to a writable directory.")
    return path


def parseServer(server: str) -> Url:
    return parseUrl(server.strip().rstrip("/"), "The URL of the ColabFold server")


def isPublicServer(server: Url) -> bool:
    host = urllib.parse.urlsplit(server.address).hostname or ""
    return server.address == PUBLIC_SERVER or host.rstrip(".") in PUBLIC_HOSTS


def checkPublicQueryAllowed(server: Url, sequence: str) -> None:
    job = findParallelJob()
    if job is None:
        return
    msa = "colabfold" if server.address == PUBLIC_SERVER else server.address
    arguments = shlex.join(job.fetchArguments or ("--sequence", sequence, "--msa", msa))
    raise OpenMMException(
        f"The alignment is not in the cache, and {job.description} must not query {server}, whose terms allow only "
        "serial queries from one machine. Fetch it first, on one machine that shares the cache: "
        f"OPENMM_BIOEMU_CACHE={shlex.quote(native.getCacheDirectory())} openmm-bioemu fetch {arguments}"
    )


def queryServer(server: Url, sequence: str, cacheFile: Path | None) -> Alignment:
    isPublic = isPublicServer(server)
    if isPublic:
        checkPublicQueryAllowed(server, sequence)
    with lockServer(PUBLIC_SERVER) if isPublic else nullcontext():
        logger.info("Sending the sequence to %s for an alignment.", server)
        text = downloadResult(server, runSearch(server, sequence))
    alignment = Alignment.parse(text, f"the reply from {server}")
    if alignment.query != sequence:
        raise OpenMMException(f"{server} replied with the alignment of another sequence.")
    if cacheFile:
        writeText(cacheFile, text.replace("\0", ""))
    return alignment


def requestTicket(url: Url, deadline: float, form: dict[str, str] | None = None) -> dict[str, str]:
    body = web.request(url, lambda response: web.readBody(response, MAX_TICKET_BYTES), form=form, deadline=deadline)
    try:
        ticket = {key: str(value) for key, value in json.loads(body).items()}
    except (ValueError, AttributeError, RecursionError):
        ticket = {}
    if "status" not in ticket:
        text = web.formatServerText(body.decode(errors="replace"), url)
        raise OpenMMException(f"{url} is not a ColabFold server: it replied {text[:80]!r}.")
    return ticket


def runSearch(server: Url, sequence: str) -> str:
    """Submit a search, poll it until it is complete, and return its job id."""
    form = {"q": f">101\n{sequence}\n", "mode": MODE}
    deadline = time.monotonic() + web.DEADLINE_SECONDS
    pollSeconds, unknownCount, jobId = MIN_POLL_SECONDS, 0, ""
    while True:
        if jobId:
            ticket = requestTicket(server.appendPath(f"/ticket/{jobId}"), deadline)
        else:
            ticket = requestTicket(server.appendPath("/ticket/msa"), deadline, form)
            jobId = urllib.parse.quote(ticket.get("id", ""), safe="=")
        status = ticket["status"] or "PENDING"
        description = web.formatServerText(f"{status}: {ticket['reason']}" if ticket.get("reason") else status, server)
        if status == "COMPLETE" and jobId:
            return jobId
        if status in ("ERROR", "MAINTENANCE"):
            raise OpenMMException(
                f"The search on {server} failed ({description}). Try again later or give an A3M file."
            )
        if status not in ("PENDING", "RUNNING", "UNKNOWN", "RATELIMIT"):
            raise OpenMMException(f"{server} replied with an invalid ticket (status {description}).")
        if status == "UNKNOWN":  # The server has no such job, so it has to be submitted again.
            jobId = ""
            unknownCount += 1
        if time.monotonic() > deadline or unknownCount == MAX_UNKNOWN_COUNT:
            raise OpenMMException(
                f"The search on {server} did not finish (it is still {description}). Try again later."
            )
        logger.info("The search is %s. Polling again in %.0f s.", description, pollSeconds)
        time.sleep(pollSeconds)
        pollSeconds = min(1.5 * pollSeconds, MAX_POLL_SECONDS)


def downloadResult(server: Url, jobId: str) -> str:
    """Both databases' alignments, one after the other. Each starts with the query."""
    url = server.appendPath(f"/result/download/{jobId}")
    body = web.request(url, lambda response: web.readBody(response, MAX_RESULT_BYTES))
    parts = []
    try:
        with tarfile.open(fileobj=io.BytesIO(body)) as archive:
            for name in MEMBERS:
                member = archive.getmember(name)
                file = archive.extractfile(member)
                if file is None or member.size > MAX_RESULT_BYTES:
                    raise tarfile.TarError(f"{name} is not a file, or exceeds the limit of {MAX_RESULT_BYTES} bytes")
                parts.append(file.read().decode(errors="replace"))
    except (tarfile.TarError, KeyError, EOFError, OSError, zlib.error) as error:
        reason = str(error).partition("\n")[0].rstrip(":")
        raise OpenMMException(f"Cannot read the result from {server} ({reason}).") from error
    return "\n".join(parts)
