"""Taking a port, and serving on it until the user stops the program."""

import ipaddress
import socket
from contextlib import suppress

import uvicorn
from fastapi import FastAPI

from zsc.contract.errors import ZscError

LOOPBACK = "127.0.0.1"
_SECONDS_TO_FINISH = 30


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
        raise ZscError(f"Cannot listen on {host}, port {port}: {error}. Choose another with --port.") from error
    # Connections inherit this. Without it, each reply's body would wait 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address_of(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def serve_until_stopped(app: FastAPI, listener: socket.socket) -> None:
    """Ctrl-C is the ordinary way to stop. The requests that have begun are answered first."""
    # There is no access log, since an address can hold a token or a user's words.
    config = uvicorn.Config(
        app, log_level="error", access_log=False, server_header=False, timeout_graceful_shutdown=_SECONDS_TO_FINISH
    )
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])
