"""`zsc export`."""

from pathlib import Path
from typing import Any

import click

import zsc
from zsc.cli import flags
from zsc.runtime.console import notice
from zsc.runtime.shell import as_argument, quoted


@click.command()
@click.argument("model", type=flags.PATH)
@flags.file("-o --output", "Write the export in this folder.", metavar="DIR", required=True)
@flags.settings
@flags.plugin
@flags.quiet
def export(model: Path, output: Path, **options: Any) -> None:
    """Make a folder that predicts and serves with no network, no cache and no torch.

    MODEL is a folder that `zsc run --save` kept. The export holds the model, its converted networks and zsc's own
    code, with a Dockerfile and a README that says what the model is.
    """
    zsc.export(model, output, **options)
    size = sum(file.stat().st_size for file in output.rglob("*") if file.is_file())
    notice(f"Wrote {output}, which takes {size / 1e6:,.0f} MB. To use it, in a new virtual environment:")
    notice(f"cd {quoted(as_argument(str(output)))} && pip install -r requirements.txt && zsc predict . FILE")
