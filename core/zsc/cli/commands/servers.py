"""`zsc open` and `zsc serve`."""

import os
from pathlib import Path
from typing import Any

import click

import zsc
from zsc.cli import flags, inputs

_PORT = click.IntRange(0, 65535)


@click.command("open")
@click.argument("file", type=click.Path(path_type=Path), required=False)
@click.option("--port", type=_PORT, default=0, metavar="PORT", help="Listen on this port. [default: any that is free]")
@click.option("--no-browser", is_flag=True, help="Only print the address, and open no browser.")
def open_page(file: Path | None, port: int, no_browser: bool) -> None:
    """Do the whole job in your browser: name the classes, teach, check and export.

    Your work is saved as you go. With no FILE, the page goes on from where you stopped, and you can drop a file on it.
    """
    zsc.open_workspace(file, port=port, browser=not no_browser)


@click.command()
@click.argument("model", type=flags.PATH, metavar="DIR")
@click.option("--host", default="127.0.0.1", metavar="HOST", show_default=True, help="Listen on this address.")
@flags.text("--port", "PORT", "Listen on this port, or 0 for any.", type=_PORT, default=8000, show_default=True)
@flags.file(
    "--feedback", "Keep the corrections that are posted to /feedback in this .csv or .jsonl table.", metavar="FILE"
)
@flags.settings
@flags.plugin
@flags.device
def serve(model: Path, host: str, port: int, feedback: Path | None, **options: Any) -> None:
    """Answer programs over HTTP with the model that `zsc run --save DIR` kept.

    POST {"texts": [...]} to /classify. If the variable ZSC_SERVE_TOKEN is set, a request must give its value as a
    bearer token. It must be set if other machines can reach the host.
    """
    saved = zsc.SavedModel(model, **inputs.keywords_for(zsc.SavedModel, options), progress=False)
    token = os.environ.get("ZSC_SERVE_TOKEN", "").strip() or None
    zsc.serve(saved, host=host, port=port, token=token, feedback=feedback)
