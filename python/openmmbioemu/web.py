"""HTTP requests with timeouts, retries and size limits. httpx is imported on first use, to keep start-up fast."""

from __future__ import annotations

import email.utils
import functools
import json
import time
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from openmm import OpenMMException

import openmmbioemu.native as native

from .progress import logger
from .urls import Url

if TYPE_CHECKING:
    import ssl

    import httpx

TIMEOUT_SECONDS = 60
RETRY_SECONDS = (2, 4, 8, 16, 32)
DEADLINE_SECONDS = 3600.0
MAX_REDIRECT_COUNT = 10
MAX_ERROR_BYTES, MAX_QUOTE_LENGTH = 10_000, 300


@dataclass
class RequestFailure:
    reason: str
    isRetryable: bool
    isRateLimit: bool = False
    retryAfterSeconds: float = 0


def request[Result](
    url: Url,
    readResponse: Callable[[httpx.Response], Result],
    *,
    headers: dict[str, str] | None = None,
    form: dict[str, str] | None = None,
    deadline: float | None = None,
) -> Result:
    """Send a GET request, or a POST request if there is a `form`, and return `readResponse` of the 2xx response.

    A transient failure is retried once for each delay in RETRY_SECONDS. HTTP 429 is retried until `deadline`, a value
    of time.monotonic() that is DEADLINE_SECONDS from now by default.
    """
    deadline = deadline or time.monotonic() + DEADLINE_SECONDS
    retryCount = errorCount = 0
    while True:
        result = attemptRequest(url, readResponse, headers or {}, form)
        if not isinstance(result, RequestFailure):
            return result
        # Raised here, outside any handler, because httpx's exceptions reference the request and its credentials.
        message = f"The request to {url} failed ({result.reason})"
        errorCount += not result.isRateLimit
        if not result.isRetryable or errorCount > len(RETRY_SECONDS):
            raise OpenMMException(f"{message}.")
        remainingSeconds = deadline - time.monotonic()
        if remainingSeconds <= 0:
            raise OpenMMException(f"{message} and its deadline has passed. Try again later.")
        if result.retryAfterSeconds > remainingSeconds:
            raise OpenMMException(
                f"{message}. The server's Retry-After of {result.retryAfterSeconds:.0f} s exceeds the "
                f"{remainingSeconds:.0f} s until the deadline. Try again later."
            )
        backoffSeconds = RETRY_SECONDS[min(retryCount, len(RETRY_SECONDS) - 1)]
        delaySeconds = max(min(backoffSeconds, remainingSeconds), result.retryAfterSeconds)
        logger.warning("%s. Retrying in %.0f s.", message, delaySeconds)
        time.sleep(delaySeconds)
        retryCount += 1


def attemptRequest[Result](
    url: Url, readResponse: Callable[[httpx.Response], Result], headers: dict[str, str], form: dict[str, str] | None
) -> Result | RequestFailure:
    import httpx

    client = createClient()
    if client is None:
        reason = "http_proxy, https_proxy, all_proxy or no_proxy is invalid, or names a SOCKS proxy without socksio"
        return RequestFailure(reason, isRetryable=False)
    try:
        with client:
            # httpx logs each URL, so the credentials go in a header only.
            message = client.build_request(
                "GET" if form is None else "POST", url.address, headers=headers | url.getAuthHeaders(), data=form
            )
            with closing(sendWithRedirects(client, message)) as response:
                return readResponse(response) if response.is_success else describeErrorResponse(response, url)
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        transientErrors = httpx.TimeoutException, httpx.NetworkError, httpx.RemoteProtocolError, httpx.ProxyError
        reason = formatServerText(str(error) or type(error).__name__, url)
        return RequestFailure(reason, isRetryable=isinstance(error, transientErrors))


@functools.cache
def getSslContext() -> ssl.SSLContext:
    """The system's certificate store, which has a site's own authorities, unlike httpx's default."""
    import ssl

    return ssl.create_default_context()


def createClient() -> httpx.Client | None:
    """Return None if httpx rejects the proxy variables. Its exception is dropped, since it may quote a password."""
    import httpx

    # Ranges and size limits refer to the stored bytes, so responses are neither compressed nor decompressed.
    headers = {"User-Agent": f"openmm-bioemu/{native.getVersion()}", "Accept-Encoding": "identity"}
    try:
        return httpx.Client(headers=headers, timeout=TIMEOUT_SECONDS, verify=getSslContext())
    except (ImportError, ValueError, httpx.InvalidURL):
        return None


def sendWithRedirects(client: httpx.Client, message: httpx.Request) -> httpx.Response:
    """Return the final response, unread. httpx's follow_redirects would read each redirect's body with no size limit.

    httpx builds each next request: it keeps the method and body for 307 and 308, and drops the Authorization header
    when the origin changes, except from HTTP to HTTPS on one host.
    """
    import httpx

    for _ in range(MAX_REDIRECT_COUNT + 1):
        response = client.send(message, stream=True)
        if response.next_request is None:
            return response
        response.close()
        redirected = response.next_request
        redirected.url = redirected.url.copy_with(userinfo=b"")
        if redirected.method != message.method:
            raise httpx.RequestError(
                f"HTTP {response.status_code} redirects to {redirected.url} without the POST data; use the new URL"
            )
        message = redirected
    raise httpx.TooManyRedirects(f"more than {MAX_REDIRECT_COUNT} redirects")


def describeErrorResponse(response: httpx.Response, url: Url) -> RequestFailure:
    import httpx

    status = response.status_code
    reason = f"HTTP {status} {httpx.codes.get_reason_phrase(status)}".rstrip()
    if serverReason := formatServerText(readErrorReason(response), url):
        reason += f": {serverReason}"
    return RequestFailure(
        reason,
        isRetryable=status >= 500 or status in (408, 429),
        isRateLimit=status == 429,
        retryAfterSeconds=parseRetryAfter(response.headers.get("Retry-After", "")),
    )


def readErrorReason(response: httpx.Response) -> str:
    """Return the "reason" of a JSON body, or else the body, unless it is an HTML page."""
    if "html" in response.headers.get("Content-Type", ""):
        return ""
    text = next(response.iter_raw(MAX_ERROR_BYTES), b"").decode(errors="replace")
    with suppress(ValueError, KeyError, TypeError, RecursionError):
        return str(json.loads(text)["reason"])
    return text


def parseRetryAfter(value: str) -> float:
    """Return the delay in seconds for a number of seconds or an HTTP date, and 0 for any other value."""
    if value.isdecimal():
        return float(value)
    with suppress(ValueError, OverflowError):
        if date := email.utils.parsedate_tz(value):
            return max(0.0, email.utils.mktime_tz(date) - time.time())
    return 0.0


def formatServerText(text: str, url: Url) -> str:
    """Return text from a server as one short line with no credentials and no control characters."""
    printable = "".join(character if character.isprintable() else " " for character in url.maskCredentials(text))
    return " ".join(printable.split())[:MAX_QUOTE_LENGTH]


def readBody(response: httpx.Response, maxBytes: int) -> bytes:
    """Return the body as it was sent, ignoring any Content-Encoding."""
    body = bytearray()
    for chunk in response.iter_raw():
        body += chunk
        if len(body) > maxBytes:
            raise OpenMMException(f"The response from {response.url} exceeds the limit of {maxBytes} bytes.")
    return bytes(body)
