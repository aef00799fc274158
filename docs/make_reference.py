"""Write docs/reference.md from the code: python docs/make_reference.py"""

import inspect
from collections.abc import Iterable, Iterator
from pathlib import Path

import click

from zsc.cli import cli
from zsc.contract.kinds import KINDS
from zsc.parts.docstrings import option_notes, summary_of_part
from zsc.parts.options import options_of
from zsc.parts.registry import Registry
from zsc.recipes.draft import summary_of

PAGE = Path(__file__).with_name("reference.md")


def table(header: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    lines = [header, ("---",) * len(header), *([cell.replace("|", "\\|") for cell in row] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def commands() -> Iterator[str]:
    yield "## Commands"
    described: dict[tuple[str, str], str] = {}
    for name, command in cli.commands.items():
        context = click.Context(command, info_name=name)
        yield f"### zsc {name}"
        yield f"`zsc {name} {' '.join(command.collect_usage_pieces(context))}`"
        yield inspect.cleandoc(command.help or "")
        flags = [option for option in command.params if isinstance(option, click.Option)]
        options = [record for flag in flags if (record := flag.get_help_record(context))]
        if own := [(f"`{flag}`", " ".join(text.split())) for flag, text in options if (flag, text) not in described]:
            yield table(("option", "meaning"), own)
        if shared := [f"`{flag.split(', ')[-1].split()[0]}`" for flag, text in options if (flag, text) in described]:
            yield f"As above: {', '.join(shared)}."
        described |= dict.fromkeys(options, name)


def parts(registry: Registry) -> Iterator[str]:
    offers = [offer for _, own in sorted(registry.parts.items()) for offer in own if offer.plugin.built_in]
    for kind in KINDS.values():
        yield f"## {kind.name.capitalize()}s"
        for offer in (offer for offer in offers if offer.kind == kind):
            yield f"### {offer.name}"
            yield summary_of_part(offer.value)
            notes = option_notes(offer.value)
            if options := options_of(offer.value):
                rows = [(f"`{name}`", f"`{own.describe()}`", notes.get(name, "")) for name, own in options.items()]
                yield table(("option", "takes", "meaning"), rows)


def reference() -> str:
    registry = Registry()
    pipelines = [offer for _, own in sorted(registry.pipelines.items()) for offer in own if offer.plugin.built_in]
    blocks = [
        "# Reference",
        "`python docs/make_reference.py` makes this page from the code.",
        *commands(),
        "## Pipelines",
        table(("pipeline", "what it is"), [(f"`{offer.name}`", summary_of(offer.value)) for offer in pipelines]),
        *parts(registry),
    ]
    return "\n\n".join(blocks) + "\n"


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
