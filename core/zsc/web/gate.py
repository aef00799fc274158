"""What both servers refuse before a request reaches a route, and how they say what went wrong."""

import asyncio
import secrets
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from fastapi import FastAPI, HTTPException, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from zsc.web.listening import is_loopback

_HEADERS = {
    "content-security-policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    "cache-control": "no-store",
}


@dataclass(frozen=True)
class Gate:
    """`is_public` says which paths need no token, and `most_bytes` how large a request's body may be."""

    app: ASGIApp
    token: str | None
    is_public: Callable[[str], bool]
    most_bytes: Callable[[Request], int]
    only_loopback: bool

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        request, received, replying = Request(scope), 0, False

        async def send_with_headers(message: Message) -> None:
            nonlocal replying
            if message["type"] == "http.response.start":
                replying = True
                message["headers"] = [*message["headers"], *((k.encode(), v.encode()) for k, v in _HEADERS.items())]
            await send(message)

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            self._check_size(request, received)
            return message

        try:
            self._check_caller(request)
            self._check_size(request, int(request.headers.get("content-length", 0)))
            await self.app(scope, receive_within_limit, send_with_headers)
        except HTTPException as refusal:
            reply = JSONResponse({"detail": refusal.detail}, refusal.status_code, refusal.headers)
            await reply(scope, receive, send_with_headers)
        except asyncio.CancelledError:
            if not replying:
                reply = JSONResponse({"detail": "The server stopped before it had finished. Ask again."}, 503)
                await reply(scope, receive, send_with_headers)

    def _check_caller(self, request: Request) -> None:
        host = request.headers.get("host", "")
        name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
        # A web site can point a name of its own at this machine, and can send requests from its own pages.
        if self.only_loopback and not is_loopback(name):
            raise HTTPException(403, "This server answers only to 127.0.0.1 and localhost.")
        if self.only_loopback and request.headers.get("origin", f"http://{host}") != f"http://{host}":
            raise HTTPException(403, "This server takes no requests from other web sites.")
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        if self.token and not self.is_public(request.scope["path"]):
            check_token(given.strip() if scheme.lower() == "bearer" else "", self.token)

    def _check_size(self, request: Request, size: int) -> None:
        if size > (limit := self.most_bytes(request)):
            raise HTTPException(413, f"The request is larger than the limit of {limit // 10**6:,} MB.")


def is_token(given: str, token: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), token.encode(errors="replace"))


def check_token(given: str, token: str) -> None:
    if not is_token(given, token):
        raise HTTPException(
            401,
            "The token is missing or wrong. Send it as 'Authorization: Bearer TOKEN'.",
            {"www-authenticate": "Bearer"},
        )


def new_app(**options: Any) -> FastAPI:
    # FastAPI's own documentation pages load their scripts from another site.
    app = FastAPI(docs_url=None, redoc_url=None, **options)

    @app.exception_handler(RequestValidationError)
    def explain(_: Request, error: RequestValidationError) -> JSONResponse:
        """The usual reply repeats the input, which may be huge or not be valid Unicode."""
        details = [{key: one[key] for key in ("loc", "msg", "type")} for one in error.errors()[:10]]
        return JSONResponse({"detail": details}, 422)

    return app
