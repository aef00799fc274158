"""`zsc.serve`: a fitted model behind HTTP, for programs."""

import asyncio
import gc
import sys
from collections.abc import Awaitable, Iterator
from contextlib import contextmanager
from contextvars import copy_context
from copy import copy
from importlib import metadata
from pathlib import Path
from typing import Annotated, Any, TypeVar

import prometheus_client as prometheus
from fastapi import Body, FastAPI, HTTPException, Request
from fastapi.responses import JSONResponse, PlainTextResponse

import zsc
from zsc.contract.errors import worded
from zsc.files.sheets.feedback import FeedbackTable
from zsc.parts.registry import DISTRIBUTION
from zsc.web import bodies
from zsc.web.batching import Batcher
from zsc.web.bodies import MOST_BYTES
from zsc.web.gate import Gate, new_app
from zsc.web.listening import LOOPBACK, address_of, is_loopback, listening_on, serve_until_stopped
from zsc.web.metrics import ID_HEADER, Metered, Metrics

T = TypeVar("T")

_ROUTES = ("/classify", "/feedback", "/health", "/metrics")
_TOO_LARGE: dict[int | str, Any] = {413: {"description": f"The body is over {MOST_BYTES:,} bytes."}}


def serve(
    model: "zsc.SavedModel | zsc.Classifier",
    *,
    host: str = LOOPBACK,
    port: int = 8000,
    token: str | None = None,
    feedback: Path | str | None = None,
) -> None:
    """Print the address, and answer `POST /classify` there until Ctrl-C. The port 0 stands for any that is free.

    With a `token`, a request must have the header `Authorization: Bearer TOKEN`. Any host but this machine's own
    loopback address needs one. The corrections that are posted to `/feedback` go to the table `feedback`. Nothing else
    of the callers' texts is kept, whatever the model's `cache` says.
    """
    check_exposure(host, token)
    table = None if feedback is None else FeedbackTable(Path(feedback), model)
    model = copy(model)
    # It writes no vectors, prints nothing and sends no text to a cluster.
    model.cache, model.progress, model.cluster = False, False, None
    # A batch is no file.
    model.watches = False
    with listening_on(host, port) as listener:
        # So that the first caller does not wait for the models, and a missing one stops the start.
        model.classify(zsc.background_texts()[:20])
        app = service(model, token, table)
        print(f"Serving on {address_of(listener)}", flush=True)
        with _without_long_pauses():
            serve_until_stopped(app, listener)


@contextmanager
def _without_long_pauses() -> Iterator[None]:
    """A short request takes Python's lock hundreds of times, and a full garbage collection holds it for long."""
    usual = sys.getswitchinterval()
    sys.setswitchinterval(usual / 25)
    gc.freeze()
    try:
        yield
    finally:
        gc.unfreeze()
        sys.setswitchinterval(usual)


def check_exposure(host: str, token: str | None) -> None:
    if not token and not is_loopback(host):
        raise zsc.ZscError(
            f"Other machines can reach {host!r}, so the server needs a token. "
            "Put a long random one in the environment variable ZSC_SERVE_TOKEN."
        )


def service(model: "zsc.SavedModel | zsc.Classifier", token: str | None, table: FeedbackTable | None = None) -> FastAPI:
    model, monitor = model._monitored()
    if not monitor:
        zsc.notice(
            "/metrics has no share of unfamiliar texts, since this model keeps too few vectors of its own texts. "
            "One from release 1.0 or 1.1 keeps none until it is fitted again."
        )
    app = new_app(title="zsc", version=metadata.version(DISTRIBUTION))
    metrics, model_id = Metrics(model, monitor), model.id
    app.add_middleware(
        Gate, token=token, is_public="/health".__eq__, most_bytes=lambda _: MOST_BYTES, only_loopback=not token
    )
    app.add_middleware(Metered, metrics=metrics, model_id=model_id, routes=_ROUTES)
    # The model runs in other threads, and its messages are for whoever started the server.
    context = copy_context()
    batched = Batcher(lambda texts, top_k: context.copy().run(model.classify, texts, top_k=top_k))

    @app.exception_handler(Exception)
    def fault(*_: object) -> JSONResponse:
        return JSONResponse({"detail": "The server failed. Its error output says why."}, 500, {ID_HEADER: model_id})

    @app.get("/health")
    async def health() -> bodies.Health:
        """Say that the server is running, and with which model. This needs no token."""
        return {"status": "ok", "model": model_id}

    @app.get("/metrics", response_class=PlainTextResponse)
    async def counts() -> PlainTextResponse:
        """Give the counts since the start, in Prometheus' text format."""
        return PlainTextResponse(prometheus.generate_latest(metrics), media_type="text/plain; version=0.0.4")

    @app.post("/classify", responses=_TOO_LARGE)
    async def classify(asked: bodies.Texts, request: Request) -> bodies.Predictions:
        """Give each text the label and the confidence that `zsc predict` gives it."""
        # A withheld answer comes before all the labels.
        top_k = asked.top_k and min(asked.top_k, len(model.classes_) + 1)
        try:
            answers = await _while_connected(request, batched([text or "" for text in asked.texts], top_k or 1))
        except (zsc.ZscError, zsc.PartError) as error:
            raise HTTPException(500, str(error)) from error
        metrics.count(answers)
        return {"predictions": [bodies.prediction(one, top_k, model.sentiment) for one in answers], "model": model_id}

    if table is None:
        refusal = ["This server keeps no corrections.", zsc.Remedy("Start it with $feedback.", feedback="feedback.csv")]

        @app.post("/feedback", include_in_schema=False)
        async def refuse() -> None:
            raise HTTPException(404, context.copy().run(worded, refusal))

        return app

    @app.post("/feedback", responses=_TOO_LARGE)
    def feedback(corrections: Annotated[bodies.Corrections, Body()]) -> bodies.Saved:
        """Keep the right label of one text, or of each in a list. If one is refused, none is kept."""
        try:
            answers = table.checked([(one.text, one.label) for one in corrections])
        except zsc.ZscError as error:
            # The caller can set none of the server's options.
            raise HTTPException(422, bodies.encodable(worded(error.pieces, lambda *_: None))) from error
        try:
            context.copy().run(table.add, answers)
        except (zsc.ZscError, OSError) as error:
            # The cause may quote the table, which is not the caller's to read.
            context.copy().run(zsc.notice, f"A correction was not saved. {error}", always=True)
            raise HTTPException(500, "The table cannot be written. The server's error output says why.") from error
        metrics.corrections.inc(len(answers))
        return {"saved": len(answers), "model": model_id}

    return app


async def _while_connected(request: Request, work: Awaitable[T]) -> T:
    # After the body, the only message that can come is that the caller has left.
    working, leaving = asyncio.ensure_future(work), asyncio.ensure_future(request.receive())
    try:
        await asyncio.wait([working, leaving], return_when=asyncio.FIRST_COMPLETED)
        if not working.done():
            raise HTTPException(499, "The caller left.")
        return working.result()
    finally:
        working.cancel()
        leaving.cancel()
