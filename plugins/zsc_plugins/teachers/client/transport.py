"""One request over HTTP, and pauses, both of which end as soon as the user cancels."""

import json
import math
import time
from concurrent.futures import Future, wait
from functools import cache
from typing import Any

import anyio
import httpx2
from anyio.from_thread import start_blocking_portal

import zsc
from zsc_plugins.teachers.client.endpoint import Endpoint
from zsc_plugins.teachers.client.failures import NoResponse

_WAITING = "Waiting for the chat model"
_SECONDS_TO_CONNECT = 10
# The page cancels by raising from a bar, so the bar is touched this often.
_GLANCE_SECONDS = 0.1
# Reading the certificates is too slow to repeat for each request.
_ssl_context = cache(httpx2.create_ssl_context)


def post(endpoint: Endpoint, body: dict[str, Any], timeout: float) -> httpx2.Response | NoResponse:
    """Any exception in this thread, such as Ctrl-C, drops the connection, so the server can stop its work too."""
    with zsc.progress(_WAITING, None) as advance, start_blocking_portal() as portal:
        response: Future[httpx2.Response | NoResponse]
        response = portal.start_task_soon(_post, _client(endpoint, timeout), endpoint, body, timeout)
        while not wait([response], _GLANCE_SECONDS).done:
            advance(0)
        return response.result()


def pause(seconds: float) -> None:
    glances = math.ceil(seconds / _GLANCE_SECONDS)
    with zsc.progress(_WAITING, None) as advance:
        for _ in range(glances):
            time.sleep(seconds / glances)
            advance(0)


def _client(endpoint: Endpoint, timeout: float) -> httpx2.AsyncClient:
    headers = {"Accept": "application/json", "Content-Type": "application/json", "User-Agent": "zsc"}
    if endpoint.authorization:
        headers["Authorization"] = endpoint.authorization
    try:
        return httpx2.AsyncClient(
            headers=headers,
            params=endpoint.query,
            verify=_ssl_context(),
            timeout=httpx2.Timeout(None, connect=min(timeout / 2, _SECONDS_TO_CONNECT)),
            # What is meant for this machine must not leave it. A client that is given a transport reads no proxy.
            transport=httpx2.AsyncHTTPTransport(verify=_ssl_context()) if endpoint.is_local else None,
        )
    except (ImportError, ValueError, httpx2.InvalidURL) as error:
        reason = str(error).rstrip(".")
    raise zsc.ZscError(
        f"The proxy in ALL_PROXY, HTTPS_PROXY or HTTP_PROXY cannot be used: {reason}. Correct it, or unset it."
    )


async def _post(
    client: httpx2.AsyncClient, endpoint: Endpoint, body: dict[str, Any], timeout: float
) -> httpx2.Response | NoResponse:
    content = json.dumps(body, ensure_ascii=False).encode(errors="replace")
    try:
        async with client:
            # One limit for the whole reply, since some servers send blanks to keep the connection alive.
            with anyio.fail_after(timeout):
                return await client.post(f"{endpoint.base}/chat/completions", content=content)
    except TimeoutError:
        return NoResponse.too_slow(endpoint, timeout)
    except (httpx2.HTTPError, OSError) as error:
        return NoResponse.unreachable(endpoint, error)
