"""Separating the credentials in a URL from the part that may be logged and stored."""

import base64
import re
import urllib.parse
from dataclasses import dataclass, field, replace
from typing import Self

from openmm import OpenMMException

MASK = "***"


@dataclass(frozen=True)
class Url:
    """A validated HTTP or HTTPS URL. Neither str() nor repr() includes the credentials."""

    address: str
    """The URL without its credentials."""
    credentials: bytes = field(default=b"", repr=False)
    """The percent-decoded "user:password", or empty."""

    def __str__(self) -> str:
        return self.address

    def appendPath(self, path: str) -> Self:
        return replace(self, address=self.address + path)

    def getAuthHeaders(self) -> dict[str, str]:
        return {"Authorization": f"Basic {self._encodeCredentials()}"} if self.credentials else {}

    def maskCredentials(self, text: str) -> str:
        """Mask this URL's credentials in text from the server, which may echo them."""
        secrets = [self._encodeCredentials(), *self.credentials.decode(errors="replace").split(":", 1)]
        for secret in sorted(filter(None, secrets), key=len, reverse=True):
            text = text.replace(secret, MASK)
        return text

    def _encodeCredentials(self) -> str:
        return base64.b64encode(self.credentials).decode()


def splitCredentials(text: str) -> tuple[str, str]:
    """Return the URL without its credentials, and the credentials. The URL may be malformed.

    The credentials end at the last "@". A standard parser would end them at an unescaped "/", "?" or "#" in the
    password, and return the rest of the password as the path.
    """
    scheme = match[0] if (match := re.match(r"\w+://", text)) else ""
    credentials, _, remainder = text.removeprefix(scheme).rpartition("@")
    return scheme + remainder, credentials


def removeCredentials(text: str) -> str:
    return splitCredentials(text)[0]


def maskUrlCredentials(message: str) -> str:
    """Mask the credentials of any URL, well-formed or not, in a message that quotes the user's input."""
    return re.sub(r"""[^\s'"]*:\S.*@""", f"{MASK}@", message, flags=re.DOTALL)


def checkScheme(text: str, description: str) -> None:
    if not text.strip().lower().startswith(("http://", "https://")):
        raise OpenMMException(f"{description} must start with https:// or http://.")


def hasValidHostAndPort(address: str) -> bool:
    try:
        parts = urllib.parse.urlsplit(address)
        return bool(parts.hostname) and parts.port != 0 and not re.search(r"\s", parts.netloc)
    except ValueError:
        return False


def parseUrl(text: str, description: str) -> Url:
    """Errors name the URL by `description` and never quote it: any part of a malformed URL may be a password."""
    checkScheme(text, description)
    address, credentials = splitCredentials(text.strip())
    if re.search(r"[/?#]", credentials):
        raise OpenMMException(
            f'{description} has "/", "?" or "#" before an "@". In a user name or password, write them as %2F, %3F and '
            '%23. In a path, write "@" as %40.'
        )
    if not hasValidHostAndPort(address):
        raise OpenMMException(
            f"{description} has an invalid host or port. Expected https://[user:password@]host[:port]."
        )
    if credentials and ":" not in credentials:  # Basic Auth requires the separator even if the password is empty.
        credentials += ":"
    return Url(address, urllib.parse.unquote_to_bytes(credentials.encode(errors="surrogateescape")))
