"""Streaming a table through a fitted classifier, into all that the user asked for."""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from zsc import files
from zsc.cli.display import one_line, print_table
from zsc.cli.inputs import Options, Texts
from zsc.console import notice, progress, terminal, warn
from zsc.decisions import SEPARATOR, Prediction
from zsc.errors import ZscError
from zsc.review import Review

if TYPE_CHECKING:
    from zsc.classifier import Classifier

_ROWS_SHOWN = 200
_CLASSES_SHOWN = 100
_BAR_WIDTH = 24

Labelled = tuple[str, list[Any], Prediction]


def output_path(options: Options) -> Path | None:
    return None if options["output"] in (None, Path("-")) else Path(options["output"])


def check_outputs(options: Options, inputs: Sequence[Path], table: files.Table | None = None) -> None:
    """Refuse, before any encoding, an output that cannot be written or that would destroy something."""
    paths = {name: options[name] for name in ("output", "review", "report", "save") if options.get(name)}
    if paths.get("output") == Path("-"):
        del paths["output"]
    for name, path in paths.items():
        if name == "save":
            from zsc.storage import check_model_folder

            check_model_folder(path)
        else:
            files.check_output(path, inputs, table=None if name == "report" else table)
    for (first, one), (second, other) in combinations(paths.items(), 2):
        if one.resolve().is_relative_to(other.resolve()):
            raise ZscError(f"--{first} {one} would be replaced by --{second} {other}. Give each a place of its own.")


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
    if report:
        from zsc.report import write_reports

        write_reports(options["report"], [(report, classifier._map_encoder())])
    _summarise(classifier, counts, blank, options)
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
    ranked = [(SEPARATOR.join(prediction.labels) or None, prediction.confidence), *prediction.ranking[1:top_k]]
    ranked += [(None, None)] * (top_k - len(ranked))
    return [cell for label, chance in ranked for cell in (label, None if chance is None else round(chance, 4))]


def _write(labelled: Iterator[Labelled], texts: Texts, options: Options) -> int:
    top_k = options["top_k"]
    added = _added_columns(top_k)
    if options["output"] is None and sys.stdout.isatty():
        _show(labelled, list(added), top_k)
        return 0
    named = dict(zip(files.added_names(texts.table, added), added.values(), strict=True))
    rows = ([*row, *_added_cells(prediction, top_k)] for _, row, prediction in labelled)
    return files.write_table(output_path(options), texts.table, named, rows, verbatim=options["verbatim"])


def _show(labelled: Iterator[Labelled], headings: list[str], top_k: int) -> None:
    def shown(cell: Any) -> str:
        return "" if cell is None else f"{cell:.2f}" if isinstance(cell, float) else str(cell)

    first = [(text, list(map(shown, _added_cells(answer, top_k)))) for text, _, answer in islice(labelled, _ROWS_SHOWN)]
    hidden = sum(1 for _ in labelled)
    taken = sum(max(map(len, column)) + 2 for column in zip(headings, *(cells for _, cells in first), strict=True))
    width = max(20, terminal(stderr=False).width - taken)
    rows = [[one_line(text, width), *cells] for text, cells in first]
    print_table(["text", *headings], rows, right=range(2, len(headings) + 1, 2))
    if hidden:
        notice(f"{hidden:,} more rows are not shown. Add -o out.csv to keep them all; the texts are not encoded again.")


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


def _summarise(classifier: "Classifier", counts: Counter[str | None], blank: int, options: Options) -> None:
    rows = [(label, counts[label]) for label in sorted(classifier.classes_, key=lambda label: -counts[label])]
    if len(rows) > _CLASSES_SHOWN:
        rows[_CLASSES_SHOWN:] = [(f"({len(rows) - _CLASSES_SHOWN:,} more)", sum(n for _, n in rows[_CLASSES_SHOWN:]))]
    rows += [(name, count) for name, count in (("(no label)", counts[None]), ("(empty text)", blank)) if count]
    if options["progress"]:
        total, largest = sum(count for _, count in rows), max(count for _, count in rows)
        block = "\u2588" if terminal().encoding.startswith("utf") else "#"
        table = [(name, f"{n:,}", f"{n / total:.0%}", block * round(_BAR_WIDTH * n / largest)) for name, n in rows]
        terminal().print()
        print_table(["class", "rows", "share", ""], table, right=(1, 2), stderr=True)

    empty = [repr(label) for label in classifier.words_ if not counts[label]]
    # With fewer rows than labels, some labels must go without.
    if empty and counts.total() >= len(classifier.words_):
        listed = ", ".join(empty[:10]) + (f" and {len(empty) - 10:,} more" if len(empty) > 10 else "")
        warn(f"No rows got the label {listed}. If some should have, use a plainer name, a description or --examples.")
