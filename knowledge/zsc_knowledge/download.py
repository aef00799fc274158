"""Downloading a large file, with resumption."""

from pathlib import Path
from typing import TYPE_CHECKING

import zsc
from zsc_knowledge.web import retrying_session, root_cause

if TYPE_CHECKING:
    from requests import Session

TIMEOUT_SECONDS = 30
RETRIES = 3
BYTES_AT_ONCE = 1 << 16


class DownloadError(Exception):
    """Why a download stopped. What has arrived is kept for the next try."""


def download(url: str, partial: Path) -> None:
    """Complete the file `partial`, which may hold the first bytes from an earlier try."""
    from requests import RequestException
    from urllib3.exceptions import HTTPError

    partial.touch()
    with retrying_session(RETRIES) as session:
        for tries_left in range(RETRIES, -1, -1):
            try:
                _fetch_rest(session, url, partial)
                return
            except RequestException as error:  # the session has retried these already
                raise DownloadError(root_cause(error)) from error
            except HTTPError as error:  # the body broke off
                if not tries_left:
                    raise DownloadError(root_cause(error)) from error


def _fetch_rest(session: "Session", url: str, partial: Path) -> None:
    have = partial.stat().st_size
    # Byte offsets hold only if the bytes are neither compressed nor unpacked on the way.
    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={have}-"} if have else {})
    with session.get(url, headers=headers, stream=True, timeout=TIMEOUT_SECONDS) as response:
        if have and response.status_code == 416:  # nothing is left to fetch
            return
        if response.status_code not in (200, 206):
            raise DownloadError(f"status {response.status_code}")
        # A server that ignores the range sends the whole file again.
        with (
            partial.open("ab" if response.status_code == 206 else "wb") as file,
            zsc.progress(f"Downloading {url.rpartition('/')[2]}", response.raw.length_remaining) as advance,
        ):
            for chunk in response.raw.stream(BYTES_AT_ONCE, decode_content=False):
                advance(file.write(chunk))
