"""What the sources that use the network share."""

from typing import TYPE_CHECKING
from urllib.parse import urlsplit

import zsc

if TYPE_CHECKING:
    from requests import Session

BACKOFF_SECONDS = 0.5
LONGEST_WAIT_SECONDS = 60


def require_address(url: str, option: str) -> None:
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        usable = False
    if not usable:
        raise zsc.ZscError(f"{option} is {url!r}, which is not a web address. Write it like https://host:port/path.")


def retrying_session(retries: int, connections: int = 1) -> "Session":
    """A session that backs off and tries again after a time-out, a failed connection, or status 429 or 5xx."""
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
    for scheme in "http://", "https://":
        session.mount(scheme, HTTPAdapter(max_retries=retry, pool_maxsize=connections))
    return session


def root_cause(error: BaseException) -> str:
    """The innermost error's message, such as "Connection refused", which requests buries under three others."""
    for inner in error.__cause__, *error.args, error.__context__:
        if isinstance(inner, BaseException):
            return root_cause(inner)
    return getattr(error, "strerror", None) or str(error)
