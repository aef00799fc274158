"""Streaming a table through a fitted classifier, into all that the user asked for."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import zsc
from zsc import files
from zsc.cli.destinations import output_path
from zsc.cli.inputs import Options, Texts
from zsc.cli.results import show_rows, show_summary
from zsc.cli.spool import spooled


def label_table(classifier: "zsc.Classifier", texts: Texts, row_count: int, options: Options) -> None:
    def predictions() -> Iterator["zsc.Prediction"]:
        with zsc.progress("Labelling", row_count) as advance:
            for prediction in classifier.stream(texts, top_k=max(options["top_k"], 2)):
                advance(1)
                yield prediction

    with spooled(predictions()) as answers:
        neutralised = _write(answers, texts, options)
        if options["review"]:
            _write_review(
                classifier.to_review(texts, options["review_rows"], predictions=answers), answers, texts, options
            )
        summary = zsc.summarise(classifier, answers)
        if options["progress"]:
            show_summary(summary)
        if options["report"]:
            zsc.write_report(
                classifier, texts, options["report"], predictions=answers, title=Path(texts.table.name).name
            )
    if neutralised:
        zsc.notice(
            f"Put ' before {neutralised:,} cells that a spreadsheet would run as formulas. --verbatim leaves them."
        )


def _added_columns(top_k: int) -> dict[str, type]:
    columns: dict[str, type] = {"predicted": str, "confidence": float}
    for rank in range(2, top_k + 1):
        columns |= {f"predicted_{rank}": str, f"confidence_{rank}": float}
    return columns


def _added_cells(prediction: "zsc.Prediction", top_k: int) -> list[Any]:
    runners_up = [pair for pair in prediction.ranking if pair[0] != prediction.label]
    ranked = [("|".join(prediction.labels) or None, prediction.confidence), *runners_up[: top_k - 1]]
    ranked += [(None, None)] * (top_k - len(ranked))
    return [cell for label, chance in ranked for cell in (label, None if chance is None else round(chance, 4))]


def _write(answers: Iterable["zsc.Prediction"], texts: Texts, options: Options) -> int:
    top_k = options["top_k"]
    added = _added_columns(top_k)
    if options["output"] is None and sys.stdout.isatty():
        show_rows(
            ((text, _added_cells(answer, top_k)) for text, answer in zip(texts, answers, strict=True)), list(added)
        )
        return 0
    named = dict(zip(files.added_names(texts.table, added), added.values(), strict=True))
    rows = (
        [*row, *_added_cells(prediction, top_k)] for row, prediction in zip(texts.table.rows(), answers, strict=True)
    )
    return files.write_table(output_path(options), texts.table, named, rows, verbatim=options["verbatim"])


def _write_review(positions: list[int], answers: Iterable["zsc.Prediction"], texts: Texts, options: Options) -> None:
    # `label` is for the reviewer to fill in, so a column of the user's by that name makes way.
    taken = texts.table.matching("label")
    names = [f"original_{name.strip()}" if index in taken else name for index, name in enumerate(texts.table.columns)]
    found = {at: pair for at, pair in enumerate(zip(texts.table.rows(), answers, strict=True)) if at in positions}
    chosen = [found[at] for at in positions]
    table = replace(texts.only([row for row, _ in chosen]).table, columns=names)
    added = _added_columns(2)
    named = dict(zip(files.added_names(table, added), added.values(), strict=True)) | {"label": str}
    rows = ([*row, *_added_cells(prediction, 2), None] for row, prediction in chosen)
    files.write_table(options["review"], table, named, rows, verbatim=options["verbatim"])
    zsc.notice(
        f"Wrote {len(chosen)} rows to check. Fill in their column 'label', then add --examples {options['review']}."
    )
