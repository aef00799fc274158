"""Downloading a large file, with resumption."""

from pathlib import Path
from typing import TYPE_CHECKING

import zsc
from zsc_knowledge.web import retrying_session, status_in_words

if TYPE_CHECKING:
    from requests import Session

TIMEOUT_SECONDS = 30
RETRIES = 3
BYTES_AT_ONCE = 1 << 16


class DownloadError(Exception):
    """Why a download stopped. What has arrived is kept for the next try."""


def file_name(address: zsc.WebAddress) -> str:
    return address.parts.path.rstrip("/").rpartition("/")[2].partition(";")[0]


def download(address: zsc.WebAddress, partial: Path) -> None:
    """Complete the file `partial`, which may hold the first bytes from an earlier try."""
    from requests import RequestException
    from urllib3.exceptions import HTTPError

    partial.touch()
    with retrying_session(address, RETRIES) as session:
        # No error is chained, since a traceback would show the address with its key.
        for tries_left in range(RETRIES, -1, -1):
            try:
                _fetch_rest(session, address, partial)
                return
            except (RequestException, ValueError) as error:  # The session has retried what is worth retrying.
                raise DownloadError(address.cause_of(error)) from None
            except HTTPError as error:  # The body broke off.
                if not tries_left:
                    raise DownloadError(address.cause_of(error)) from None


def _fetch_rest(session: "Session", address: zsc.WebAddress, partial: Path) -> None:
    have = partial.stat().st_size
    # Byte offsets hold only if the bytes are neither compressed nor unpacked on the way.
    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={have}-"} if have else {})
    with session.get(address.without_login, headers=headers, stream=True, timeout=TIMEOUT_SECONDS) as response:
        if have and response.status_code == 416:  # Nothing is left to fetch.
            return
        if response.status_code not in (200, 206):
            raise DownloadError(status_in_words(response.status_code, "the option url"))
        # A server that ignores the range sends the whole file again.
        with (
            partial.open("ab" if response.status_code == 206 else "wb") as file,
            zsc.progress(f"Downloading {file_name(address)}", response.raw.length_remaining) as advance,
        ):
            for chunk in response.raw.stream(BYTES_AT_ONCE, decode_content=False):
                advance(file.write(chunk))
