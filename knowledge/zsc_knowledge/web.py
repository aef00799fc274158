"""What the sources that use the network share."""

import ipaddress
import re
from contextlib import suppress
from typing import TYPE_CHECKING
from urllib.parse import unquote, unquote_to_bytes, urlsplit

import zsc

if TYPE_CHECKING:
    from requests import Session

BACKOFF_SECONDS = 0.5
LONGEST_WAIT_SECONDS = 60


class Address:
    """A web address that may hold a password or a key. As text it shows neither, so it is safe in any message."""

    def __init__(self, url: str) -> None:
        self._url = url
        self._parts = parts = urlsplit(url)
        self.without_login = parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
        self.file_name = parts.path.rstrip("/").rpartition("/")[2].partition(";")[0]

    def __str__(self) -> str:
        return re.split("[?#;]", self.without_login)[0]

    @property
    def login(self) -> tuple[bytes, bytes] | None:
        if self._parts.username is None:
            return None
        user, password = self._parts.username, self._parts.password or ""
        # Servers expect Latin-1, which is all that requests would send.
        with suppress(UnicodeEncodeError):
            return unquote(user).encode("latin-1"), unquote(password).encode("latin-1")
        return unquote_to_bytes(user), unquote_to_bytes(password)

    def without_secrets(self, text: str) -> str:
        """A server's or a library's words, less whatever they repeat of the password and the query."""
        return zsc.without_secrets(text, self._url)

    @property
    def proxies(self) -> dict[str, str]:
        """For requests, so that what is meant for this machine does not leave it through a proxy."""
        host = self._parts.hostname or ""
        try:
            is_local = ipaddress.ip_address(host).is_loopback or ipaddress.ip_address(host).is_unspecified
        except ValueError:
            is_local = host == "localhost"
        return {f"{self._parts.scheme}://{host}": ""} if is_local else {}


def require_address(url: str, option: str) -> None:
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
        # In `https://user:12/34@host`, the user's name would pass for a host, and be sent the rest of the password.
        if parts.port and "@" in url and "@" not in parts.netloc:
            usable = usable and (parts.hostname == "localhost" or bool({".", ":"} & set(parts.hostname or "")))
    except ValueError:
        usable = False
    if not usable:
        # The value is not shown, since nothing can tell which part of a faulty address is secret.
        raise zsc.ZscError(
            f"The value of {option} is not a web address. Write it like https://host:port/path. "
            "In a password, write / as %2F, ? as %3F, # as %23, @ as %40, [ as %5B and ] as %5D."
        )


def status_in_words(status: int, option: str) -> str:
    if status not in (401, 403):
        return f"status {status}"
    return f"status {status}, so {option} needs a valid password or key (zsc never saves one with a model)"


def retrying_session(address: Address, retries: int, connections: int = 1) -> "Session":
    """A session that waits and tries again after a time-out, a failed connection, or status 429 or 5xx."""
    from requests import Session
    from requests.adapters import HTTPAdapter
    from urllib3 import Retry

    retry = Retry(
        total=retries,
        status_forcelist=[429, *range(500, 600)],
        raise_on_status=False,
        backoff_factor=BACKOFF_SECONDS,
        backoff_max=LONGEST_WAIT_SECONDS,
        retry_after_max=LONGEST_WAIT_SECONDS,
    )
    session = Session()
    session.auth = address.login  # type: ignore[assignment]
    session.proxies = address.proxies
    for scheme in "http://", "https://":
        session.mount(scheme, HTTPAdapter(max_retries=retry, pool_maxsize=connections))
    return session


def root_cause(error: BaseException) -> str:
    """The innermost error's message, such as "Connection refused", which requests buries under three others."""
    for inner in error.__cause__, *error.args, error.__context__:
        if isinstance(inner, BaseException):
            return root_cause(inner)
    return getattr(error, "strerror", None) or str(error)
