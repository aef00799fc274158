"""Reading the true labels for `zsc eval`."""

from collections.abc import Sequence

import zsc
from zsc import files
from zsc.cli import inputs
from zsc.cli.inputs import Options, Texts
from zsc.console import notice
from zsc.errors import ZscError
from zsc.evaluation import Row
from zsc.files.cells import label_text
from zsc.labels import LabelFinder, label_key
from zsc.texts import normalised


def labelled_rows(texts: Texts, options: Options) -> tuple[list[zsc.Label], list[Row]]:
    column = texts.table.column(options["label_column"], "--label-column")
    if column in texts.columns:
        raise ZscError(f"The column {options['label_column']!r} is both the texts and the labels. Give --text-column.")
    read = [(normalised(files.text_of(row, texts.columns)), label_text(row[column])) for row in texts.table.rows()]
    usable = [(text, inputs.labels_in(cell, options)) for text, cell in read if text and cell]
    if not usable:
        raise ZscError(f"No row of {texts.table.name} has both a text and a label. Check --label-column.")
    if len(usable) < len(read):
        notice(f"{len(read) - len(usable):,} rows lack a text or a label, and are left out.")

    found = {label_key(name): name.strip() for _, names in reversed(usable) for name in names}
    labels = inputs.given_labels(options) or [zsc.Label(name) for name in sorted(found.values())]
    ids = with_catch_all(labels, options)
    find, known = LabelFinder(ids), set(map(label_key, ids))

    def true_labels(names: list[str]) -> tuple[str, ...]:
        # Where answers can be withheld, that is the right answer for a row of any other class.
        if options["abstain"] or options["other"]:
            names = [name for name in names if label_key(name) in known] or list(filter(None, [options["other"]]))
        return tuple(dict.fromkeys(find(name, f"A row of {texts.table.name}") for name in names))

    return labels, [Row(text, true_labels(names)) for text, names in usable]


def with_catch_all(labels: Sequence[zsc.Label], options: Options) -> list[str]:
    return [label.id for label in labels] + list(filter(None, [options["other"]]))
