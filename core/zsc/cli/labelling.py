"""Streaming a table through a fitted classifier, into all that the user asked for."""

import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from zsc import files
from zsc.cli.destinations import output_path
from zsc.cli.inputs import Options, Texts
from zsc.cli.messages import warnings_so_far
from zsc.cli.summary import show_rows, summarise
from zsc.console import notice, progress
from zsc.decisions import SEPARATOR, Prediction
from zsc.review import Review

if TYPE_CHECKING:
    from zsc.classifier import Classifier

Labelled = tuple[str, list[Any], Prediction]


def label_table(classifier: "Classifier", texts: Texts, row_count: int, options: Options) -> None:
    counts = Counter[str | None]()
    blank = 0
    review = Review(options["review_rows"], classifier.seed) if options["review"] else None
    report = start_report(classifier, texts, options)

    def labelled() -> Iterator[Labelled]:
        nonlocal blank
        predictions = classifier.stream(texts, top_k=max(options["top_k"], 2))
        with progress("Labelling", row_count) as advance:
            for prediction, row in zip(predictions, texts.table.rows(), strict=True):
                text = files.text_of(row, texts.columns)
                if prediction.confidence is None:
                    blank += 1
                else:
                    counts.update(prediction.labels or [None])
                if review:
                    review.add(text, row, prediction)
                if report:
                    report.add(text, prediction)
                advance(1)
                yield text, row, prediction

    neutralised = _write(labelled(), texts, options)
    if review:
        _write_review(review, texts, options)
    summarise(classifier, counts, blank, options)
    if report:
        from zsc.report import write_reports

        write_reports(options["report"], [(report, classifier._map_encoder())], warnings_so_far())
    if neutralised:
        notice(f"Put ' before {neutralised:,} cells that a spreadsheet would run as formulas. --verbatim leaves them.")


def start_report(classifier: "Classifier", texts: Texts, options: Options) -> Any:
    if not options["report"]:
        return None
    from zsc.report import Report

    pipeline = Path(classifier.pipeline).name if isinstance(classifier.pipeline, str | Path) else "a saved model"
    return Report(Path(texts.table.name).name, pipeline, classifier.words_, classifier.seed)


def _added_columns(top_k: int) -> dict[str, type]:
    columns: dict[str, type] = {"predicted": str, "confidence": float}
    for rank in range(2, top_k + 1):
        columns |= {f"predicted_{rank}": str, f"confidence_{rank}": float}
    return columns


def _added_cells(prediction: Prediction, top_k: int) -> list[Any]:
    runners_up = [pair for pair in prediction.ranking if pair[0] != prediction.label]
    ranked = [(SEPARATOR.join(prediction.labels) or None, prediction.confidence), *runners_up[: top_k - 1]]
    ranked += [(None, None)] * (top_k - len(ranked))
    return [cell for label, chance in ranked for cell in (label, None if chance is None else round(chance, 4))]


def _write(labelled: Iterator[Labelled], texts: Texts, options: Options) -> int:
    top_k = options["top_k"]
    added = _added_columns(top_k)
    if options["output"] is None and sys.stdout.isatty():
        show_rows(((text, _added_cells(answer, top_k)) for text, _, answer in labelled), list(added))
        return 0
    named = dict(zip(files.added_names(texts.table, added), added.values(), strict=True))
    rows = ([*row, *_added_cells(prediction, top_k)] for _, row, prediction in labelled)
    return files.write_table(output_path(options), texts.table, named, rows, verbatim=options["verbatim"])


def _write_review(review: Review, texts: Texts, options: Options) -> None:
    # `label` is for the reviewer to fill in, so a column of the user's by that name makes way.
    taken = texts.table.matching("label")
    names = [f"original_{name.strip()}" if index in taken else name for index, name in enumerate(texts.table.columns)]
    chosen = review.chosen()
    table = replace(texts.only([candidate.row for candidate in chosen]).table, columns=names)
    added = _added_columns(2)
    named = dict(zip(files.added_names(table, added), added.values(), strict=True)) | {"label": str}
    rows = ([*candidate.row, *_added_cells(candidate.prediction, 2), None] for candidate in chosen)
    files.write_table(options["review"], table, named, rows, verbatim=options["verbatim"])
    notice(f"Wrote {len(chosen)} rows to check. Fill in their column 'label', then add --examples {options['review']}.")
