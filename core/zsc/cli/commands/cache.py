"""`zsc cache`."""

import shutil
from pathlib import Path

import click

from zsc.cli.display import print_table
from zsc.runtime.session import cache_dir
from zsc.runtime.vector_cache import FILE, limit_bytes


@click.command()
@click.argument("action", type=click.Choice(["clear"]), required=False)
def cache(action: str | None) -> None:
    """Show what is in the cache, or empty it with `zsc cache clear`.

    The cache holds work that zsc can do again, such as the vectors of your texts and the knowledge sources'
    downloads. Clearing it does not remove the models downloaded from Hugging Face, which has a cache of its own.
    """
    folder = cache_dir()
    entries = sorted(folder.iterdir()) if folder.is_dir() else []
    sizes = {entry.name: _size(entry) for entry in entries}
    if action == "clear":
        if entries:
            shutil.rmtree(folder)
        click.echo(f"Cleared {_megabytes(sum(sizes.values()))} from {folder}.")
        return
    click.echo(
        f"The cache is in {folder}.\n"
        f"The file {FILE} holds at most {limit_bytes() / 1e9:g} GB. To change that, set the variable ZSC_CACHE_GB."
    )
    print_table(["content", "size"], [(name, _megabytes(size)) for name, size in sizes.items()], right=[1])


def _size(entry: Path) -> int:
    return sum(file.stat().st_size for file in [entry, *entry.rglob("*")] if file.is_file())


def _megabytes(size: int) -> str:
    return f"{size / 1e6:,.1f} MB"
