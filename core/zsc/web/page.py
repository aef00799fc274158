"""`zsc.open_workspace`: the server behind the page."""

import gc
import mimetypes
import secrets
import sys
import warnings
import webbrowser
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from threading import Thread

from fastapi import FastAPI, Request
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles

import zsc
from zsc.web.gate import Gate, is_token, new_app
from zsc.web.listening import LOOPBACK, address_of, listening_on, serve_until_stopped
from zsc.web.routes import router
from zsc.workspace.listening import for_the_page
from zsc.workspace.project import MOST_FILE_BYTES
from zsc.workspace.shelf import Shelf

_STATIC = Path(__file__).with_name("static")
_MOST_JSON_BYTES = 10**6
# Python would ask Windows' registry, which any program can change. A browser refuses a file of the wrong type.
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def open_workspace(file: Path | str | None = None, *, port: int = 0, browser: bool = True) -> None:
    """Print the page's address, open it in a browser, and serve it until Ctrl-C. The port 0 is any that is free.

    The page goes on with the project that has that file, or asks what a new file is. Without one, it goes on with the
    latest project.
    """
    # The page shows the warnings.
    quiet = warnings.catch_warnings(action="ignore", category=zsc.ZscWarning)
    with listening_on(LOOPBACK, port) as listener, _responsive(), closing(Shelf()) as shelf, quiet:
        if file is not None:
            shelf.offer(Path(file))
        token = secrets.token_urlsafe(24)
        address = f"{address_of(listener)}/?token={token}"
        print(f"zsc is open at {address}\nYour work is saved as you go. Press Ctrl-C here to stop.", flush=True)
        if browser:
            # A browser that runs in the terminal would otherwise wait for a server that has not begun.
            Thread(target=webbrowser.open, args=[address], daemon=True).start()
        serve_until_stopped(page(shelf, token), listener)


@contextmanager
def _responsive() -> Iterator[None]:
    """Keep a key press from waiting for the thread that learns, or for a search for garbage among all the rows."""
    interval, thresholds = sys.getswitchinterval(), gc.get_threshold()
    sys.setswitchinterval(0.001)
    gc.set_threshold(50_000)
    try:
        yield
    finally:
        sys.setswitchinterval(interval)
        gc.set_threshold(*thresholds)


def page(shelf: Shelf, token: str) -> FastAPI:
    for ending, kind in _TYPES.items():
        mimetypes.add_type(kind, ending)
    app = new_app(openapi_url=None)
    app.state.shelf = shelf
    app.add_middleware(
        Gate,
        token=token,
        # A browser sends no token with a page's scripts, which hold nothing of the user's.
        is_public=lambda path: path == "/" or path.startswith("/static/"),
        most_bytes=lambda request: MOST_FILE_BYTES if request.scope["path"].endswith("/upload") else _MOST_JSON_BYTES,
        only_loopback=True,
    )
    app.include_router(router, prefix="/api")
    app.mount("/static", StaticFiles(directory=_STATIC))

    @app.get("/")
    def front_page(request: Request) -> FileResponse:
        if is_token(request.query_params.get("token", ""), token):
            return FileResponse(_STATIC / "index.html")
        return FileResponse(_STATIC / "locked.html", 403)

    @app.exception_handler(zsc.ZscError)
    @app.exception_handler(OSError)
    def explain(_: Request, error: Exception) -> JSONResponse:
        return JSONResponse({"detail": for_the_page(error)}, 400)

    return app
