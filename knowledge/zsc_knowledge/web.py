"""What the sources that use the network share."""

from contextlib import suppress
from typing import TYPE_CHECKING
from urllib.parse import unquote, unquote_to_bytes

import zsc

if TYPE_CHECKING:
    from requests import Session

BACKOFF_SECONDS = 0.5
LONGEST_WAIT_SECONDS = 60


def status_in_words(status: int, option: str) -> str:
    if status not in (401, 403):
        return f"status {status}"
    return f"status {status}, so {option} needs a valid password or key (zsc never saves one with a model)"


def retrying_session(address: zsc.WebAddress, retries: int, connections: int = 1) -> "Session":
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
    if address.parts.username is not None:
        session.auth = _login(address.parts.username, address.parts.password or "")  # type: ignore[assignment]
    if address.is_local:
        session.proxies = {f"{address.parts.scheme}://{address.parts.hostname}": ""}
    for scheme in "http://", "https://":
        session.mount(scheme, HTTPAdapter(max_retries=retry, pool_maxsize=connections))
    return session


def _login(user: str, password: str) -> tuple[bytes, bytes]:
    # Servers expect Latin-1, which is all that requests would send.
    with suppress(UnicodeEncodeError):
        return unquote(user).encode("latin-1"), unquote(password).encode("latin-1")
    return unquote_to_bytes(user), unquote_to_bytes(password)
