"""`zsc plugins` and `zsc pipelines`."""

from pathlib import Path
from typing import Any

import click

from zsc.cli import flags
from zsc.cli.display import print_table
from zsc.contract.errors import ZscError, did_you_mean
from zsc.contract.kinds import KINDS
from zsc.parts.docstrings import option_notes, summary_of_part
from zsc.parts.guards import check_parts
from zsc.parts.options import options_of
from zsc.parts.registry import Offer, Registry
from zsc.recipes.draft import summary_of
from zsc.recipes.recipe import DEFAULT_PIPELINE
from zsc.recipes.resolving import assemble, editable
from zsc.runtime.console import printable, warn


@click.command()
@click.argument("part", required=False)
@flags.plugin
def plugins(part: str | None, plugins: tuple[Path, ...]) -> None:
    """List the installed parts and their options. Name a PART to see what each of its options does."""
    registry = _registry(plugins)
    if part and part not in registry.parts:
        raise ZscError(f"No part is named {part!r}.{did_you_mean(part, registry.parts)} `zsc plugins` lists them.")
    offers = [offer for name in ([part] if part else sorted(registry.parts)) for offer in registry.parts[name]]
    for kind in KINDS.values():
        if own := [offer for offer in offers if offer.kind == kind]:
            click.secho(f"{kind.name.capitalize()}s", bold=True)
            for offer in own:
                _describe(offer, with_notes=bool(part))
            click.echo()


def _describe(offer: Offer, *, with_notes: bool) -> None:
    origin = "" if offer.plugin.built_in else f" [{offer.plugin.name}]"
    name = click.style(printable(offer.name), fg="cyan")
    click.echo(f"  {name}{printable(f'{origin}: {summary_of_part(offer.value)}').removesuffix(': ')}")
    notes = option_notes(offer.value) if with_notes else {}
    for option in options_of(offer.value).values():
        click.secho(printable(f"      {option.name} ({option.describe()})"), dim=not with_notes)
        if option.name in notes:
            click.secho(printable(f"          {notes[option.name]}"), dim=True)


@click.command()
@click.argument("name", required=False)
@flags.text("--knowledge", "SOURCE", "Put this knowledge source in the recipe. Can be repeated.", multiple=True)
@flags.settings
@flags.plugin
def pipelines(
    name: str | None, knowledge: tuple[str, ...], settings: dict[str, Any], plugins: tuple[Path, ...]
) -> None:
    """List the pipelines. Give a pipeline's NAME or a recipe file to check it and print its full recipe."""
    if name:
        import tomli_w

        assembly = assemble(name, settings, plugins, knowledge or None)
        click.echo(tomli_w.dumps(editable(assembly)), nl=False)
        try:
            check_parts(assembly.built.values())
        except ZscError as error:
            # A recipe may be printed just to fill in what it lacks, such as a source's path.
            warn("This recipe cannot run as it stands.", str(error))
        return
    rows = [
        (f"{offer.name} (default)" if offer.name == DEFAULT_PIPELINE else offer.name, summary_of(offer.value))
        for _, offers in sorted(_registry(plugins).pipelines.items())
        for offer in offers
    ]
    print_table(["pipeline", "what it is"], rows)


def _registry(files: tuple[Path, ...]) -> Registry:
    registry = Registry(files)
    registry.warn_of_failures()
    return registry
