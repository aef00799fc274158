"""A web address that the user gave as an option."""

import ipaddress
import os
import re
from urllib.parse import urlsplit

from zsc.contract.credentials import without_secrets
from zsc.contract.errors import ZscError


class WebAddress:
    """It may hold a password or a key. As text it shows neither, so it is safe in any message.

    A faulty one is an error that names `option`. Unless it is `strict`, an @ may follow a plain host and its port.
    """

    def __init__(self, url: str, option: str, *, strict: bool = True) -> None:
        if not _is_usable(url.strip(), strict):
            # The value is not shown, since nothing can tell which part of a faulty address is secret.
            raise ZscError(
                f"The value of {option} is not a web address. Write it like http://host:port/path, or with https. "
                "In a password, write / as %2F, ? as %3F, # as %23, @ as %40, [ as %5B and ] as %5D."
            )
        self.parts = urlsplit(url.strip())
        self.host = self.parts.netloc.rpartition("@")[2]
        self.without_login = self.parts._replace(netloc=self.host).geturl()
        self.secrets = [url]
        """What a server might repeat. Add any key that is sent to it."""

    def __repr__(self) -> str:
        return re.split("[?#;]", self.without_login)[0]

    @property
    def is_local(self) -> bool:
        """What is meant for this machine must not leave it through a proxy."""
        try:
            address = ipaddress.ip_address(self.parts.hostname or "")
        except ValueError:
            return self.parts.hostname == "localhost"
        # Servers that listen on 0.0.0.0 print that as their address.
        return address.is_loopback or address.is_unspecified

    def cause_of(self, error: BaseException) -> str:
        """Why a request failed, such as "Connection refused", which the libraries bury under several other errors."""
        return without_secrets(_innermost_message(error), *self.secrets).rstrip(".")


def _is_usable(url: str, strict: bool) -> bool:
    try:
        parts = urlsplit(url)
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError:
        return False
    # In `https://user:12/34@host`, the user's name would pass for a host, and be sent the rest of the password.
    is_doubtful = port and "@" in url and "@" not in parts.netloc
    if is_doubtful and (strict or not re.search(r"^localhost$|[.:]", host)):
        return False
    return parts.scheme in ("http", "https") and bool(host) and port != 0 and url.isprintable()


def _innermost_message(error: BaseException) -> str:
    if isinstance(error, ConnectionError) and error.errno:
        return os.strerror(error.errno)
    grouped = error.exceptions if isinstance(error, BaseExceptionGroup) else ()
    for inner in *grouped, error.__cause__, *error.args, error.__context__:
        if isinstance(inner, Exception):
            return _innermost_message(inner)
    return getattr(error, "strerror", None) or str(error) or type(error).__name__
