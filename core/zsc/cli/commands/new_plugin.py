"""`zsc new-plugin`."""

from pathlib import Path

import click

from zsc.scaffold import KINDS_BY_NAME, next_commands, write_plugin


@click.command("new-plugin")
@click.argument("name")
@click.option("--kind", type=click.Choice(list(KINDS_BY_NAME)), required=True, help="The kind of part to write.")
def new_plugin(name: str, kind: str) -> None:
    """Start a new plugin in the folder NAME.

    The folder is a Python package that you can install. It holds a working part called NAME, and tests for it.
    """
    write_plugin(name, kind, Path.cwd())
    click.echo(f"Wrote the folder {name}. Next:\n")
    for command in next_commands(name, kind):
        click.echo(f"  {command}")
