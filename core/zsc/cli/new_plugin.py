"""`zsc new-plugin`."""

import shlex
from pathlib import Path

import click

from zsc.kinds import KINDS

KIND_NAMES = [key.removesuffix("s") for key in KINDS]


@click.command("new-plugin")
@click.argument("name")
@click.option("--kind", type=click.Choice(KIND_NAMES), required=True, help="The kind of part that it offers.")
def new_plugin(name: str, kind: str) -> None:
    """Start a plugin: an installable package with a working part called NAME, and its tests."""
    from zsc.scaffold import write_plugin

    folder = shlex.quote(write_plugin(name, kind, Path.cwd()).name)
    click.echo(f"Wrote {folder}. Next:\n\n  pip install --editable ./{folder}\n  pytest {folder}")
