"""Taking a port, and serving on it until the user stops the program."""

import asyncio
import ipaddress
import socket
import time
from contextlib import suppress
from threading import Thread

import uvicorn
from fastapi import FastAPI

from zsc.contract.errors import Remedy, ZscError

LOOPBACK = "127.0.0.1"
# This leaves time to end within the 30 seconds that the manual states.
_SECONDS_TO_FINISH = 25


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def listening_on(host: str, port: int) -> socket.socket:
    """The port 0 stands for any that is free. Callers wait in line from now on, so the address can be printed."""
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        raise ZscError(
            f"Cannot listen on {host}, port {port}: {error}.", Remedy("Choose another with $port.", port=...)
        ) from error
    # Connections inherit this. Without it, each reply's body would wait 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address_of(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


class _Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """What is left at the deadline, or at a second Ctrl-C, is cancelled with the loop. The gate answers it."""
        finishing, deadline = asyncio.create_task(super().shutdown(sockets)), time.monotonic() + _SECONDS_TO_FINISH
        while not (finishing.done() or self.force_exit or time.monotonic() > deadline):
            await asyncio.wait([finishing], timeout=0.1)


def serve_until_stopped(app: FastAPI, listener: socket.socket) -> None:
    """Ctrl-C is the ordinary way to stop. The requests that have begun are answered first."""
    # There is no access log, since an address can hold a token or a user's words.
    server = _Server(uvicorn.Config(app, log_level="error", access_log=False, server_header=False, lifespan="off"))
    # The caller's thread may have an event loop already, as in a notebook.
    thread = Thread(target=server.run, args=[[listener]])
    with suppress(KeyboardInterrupt), server.capture_signals():
        thread.start()
        # On Windows, a wait without a limit is deaf to Ctrl-C.
        while thread.is_alive():
            thread.join(0.1)
