"""`zsc words` and `zsc lookup`."""

from typing import Any

import click

import zsc
from zsc import Word, notice
from zsc.cli import flags, inputs
from zsc.cli.display import print_json, print_table
from zsc.files.sheets.labels import check_labels_path


@click.command()
@click.argument("file", type=flags.PATH, required=False)
@flags.labels
@flags.pipeline
@flags.settings
@flags.plugin
@flags.fitting
@flags.other
@flags.reading
@flags.number("--limit", "How many words to show for a label.", default=20, show_default=True)
@flags.file("-o --output", "Write all the words as a labels file.", metavar="FILE.toml")
@flags.overwrite
@flags.as_json
@flags.machine
def words(**options: Any) -> None:
    """Show each label's words, where they came from, and which refiner dropped the rest.

    Some pipelines find or choose words by the texts in FILE. Without it they go by ordinary texts on many subjects.
    """
    file = options["file"]
    texts_and_y: tuple[Any, Any]
    if file is None and (labels := inputs.given_labels(options)) is not None:
        notice("No file is given, so the words are chosen with ordinary texts on many subjects in place of yours.")
        texts_and_y = None, None
    else:
        file, labels = inputs.file_and_labels(options)
        texts_and_y = inputs.texts_and_y(inputs.open_texts(file, options), options)
    if options["output"]:
        read = inputs.input_paths(file, options)
        check_labels_path(options["output"], read, overwrite=options["overwrite"])

    wording = inputs.make_classifier(inputs.read_replies(labels, options).labels, options).find_words(*texts_and_y)
    if options["output"]:
        zsc.write_labels(wording.labels, options["output"], overwrite=options["overwrite"])
        notice(
            f"Wrote {options['output']}. Edit it, then give it as --labels-file. To keep the words that you delete "
            "from coming back, also add --knowledge none --set expanders=names."
        )
    elif options["as_json"]:
        print_json({label: _entries(wording, label) for label in wording.words})
    else:
        _show(wording, options["limit"])


def _entries(wording: "zsc.Wording", label: str) -> list[dict[str, Any]]:
    kept = [word._asdict() | {"dropped_by": None} for word in wording.words[label]]
    return kept + [word._asdict() | {"dropped_by": refiner} for word, refiner in wording.dropped[label]]


def _show(wording: "zsc.Wording", limit: int) -> None:
    rows = []
    for label, kept in wording.words.items():
        groups: dict[str, list[Word]] = {"": kept}
        for word, refiner in wording.dropped[label]:
            groups.setdefault(refiner, []).append(word)
        for refiner, group in groups.items():
            shown = group[: max(1, limit // 4) if refiner else limit]
            rows += [(label, word.text, f"{word.score:.3f}", word.source, refiner) for word in shown]
            if len(group) > len(shown):
                rows.append((label, f"({len(group) - len(shown):,} more)", "", "", refiner))
    print_table(["label", "word", "score", "source", "dropped by"], rows, right=[2])


@click.command()
@click.argument("source")
@click.argument("term")
@flags.number("--limit", "How many words to show.", default=10, show_default=True)
@flags.settings
@flags.plugin
@flags.as_json
@flags.machine
def lookup(source: str, term: str, **options: Any) -> None:
    """Ask the knowledge SOURCE for the words related to TERM."""
    found = zsc.lookup(source, term, **inputs.keywords_for(zsc.lookup, options))
    if options["as_json"]:
        print_json([word._asdict() for word in found])
    elif found:
        print_table(["word", "score"], [(word.text, f"{word.score:.3f}") for word in found], right=[1])
    else:
        notice(f"{source} knows nothing about {term!r}.")
