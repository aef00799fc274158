"""Streaming a table through a fitted classifier, into all that the user asked for."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeAlias

import zsc
from zsc.cli.inputs import Options
from zsc.cli.results import show_rows, show_summary
from zsc.files.sheets.answers import answer_cells, answer_names
from zsc.files.spool import Spool
from zsc.files.texts import table_of
from zsc.runtime.shell import quoted

Labeller: TypeAlias = "zsc.Classifier | zsc.SavedModel"


def label_table(classifier: Labeller, texts: "zsc.Texts", options: Options) -> "zsc.Summary":
    def predictions() -> Iterator["zsc.Prediction"]:
        with zsc.progress("Labelling", len(texts)) as advance:
            for prediction in classifier.stream(texts, top_k=max(options["top_k"], 2)):
                advance(1)
                yield prediction

    answers = Spool(predictions())
    style = {name: options[name] for name in ("output_column", "verbatim", "overwrite")}
    if options["output"] is None and sys.stdout.isatty():
        _show(texts, answers, options, classifier.parents)
    else:
        zsc.write_labelled(
            texts, answers, options["output"] or "-", top_k=options["top_k"], parents=classifier.parents, **style
        )
    if review := options["review"]:
        rows = len(zsc.write_review(classifier, texts, review, options["review_rows"], predictions=answers, **style))
        then = f"Fill in their column 'label', then add --examples {quoted(review)}."
        zsc.notice(f"Wrote {rows:,} rows to check. {then}" if rows else "No row is left to check.")
    summary = zsc.summarise(classifier, answers)
    if options["progress"]:
        show_summary(summary)
    if options["report"]:
        page = {"title": Path(texts.name).name, "overwrite": options["overwrite"]}
        zsc.write_report(classifier, texts, options["report"], predictions=answers, **page)
    return summary


def _show(texts: "zsc.Texts", answers: Iterable["zsc.Prediction"], options: Options, parents: bool) -> None:
    top_k = options["top_k"]
    rows = ((text, answer_cells(answer, top_k, parents)) for text, answer in zip(texts, answers, strict=True))
    show_rows(rows, list(answer_names(table_of(texts), options["output_column"], top_k, parents)))
