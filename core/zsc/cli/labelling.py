"""Streaming a table through a fitted classifier, into all that the user asked for."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, TypeAlias

import zsc
from zsc.cli.display import bar, one_line, print_table
from zsc.cli.inputs import Options, header_rows, keywords_for
from zsc.cli.saved_model import offer_discovery, show_changes
from zsc.files.sheets.answers import answer_cells, answer_names
from zsc.files.sheets.labelled import Columns, answer_columns, label_into, write_columns
from zsc.files.spool import Spool
from zsc.files.texts import table_of
from zsc.runtime.console import counted, notice, terminal
from zsc.runtime.shell import quoted

Labeller: TypeAlias = "zsc.Classifier | zsc.SavedModel"

_ROWS_SHOWN, _CLASSES_SHOWN = 200, 100


def label_table(classifier: Labeller, texts: "zsc.Texts", options: Options) -> "zsc.Summary":
    offer_discovery(classifier, options)
    is_shown = options["output"] is None and sys.stdout.isatty()
    compares = options["progress"] and options["model"] and not isinstance(classifier, zsc.SavedModel)
    if not (is_shown or compares or "gathered" in options or any(map(options.get, ("passages", "review", "report")))):
        given = {name: options[name] for name in ("output_column", "top_k", "verbatim", "overwrite")}
        summary = label_into(classifier, texts, options["output"] or Path("-"), **given, in_kind=_is_in_kind(options))
        _show_summary(summary, options)
        return summary

    def predictions() -> Iterator["zsc.Prediction"]:
        with zsc.progress("Labelling", len(texts)) as advance:
            for prediction in classifier.stream(
                texts, top_k=max(options["top_k"], 2), passages=bool(options["passages"])
            ):
                advance(1)
                yield prediction

    answers = Spool(predictions())
    style = {name: options[name] for name in ("output_column", "verbatim", "overwrite")}
    shape: dict[str, Any] = {
        "top_k": options["top_k"],
        "parents": classifier.parents,
        "sentiment": classifier.sentiment,
    }
    if is_shown:
        _show_rows(texts, answers, options["output_column"], shape)
    else:
        columns = answer_columns(texts, answers, options["output_column"], **shape, classifier=classifier)
        if "gathered" in options:
            options["gathered"].append(columns)
        else:
            write_output(texts, [columns], options)
    if options["passages"]:
        zsc.write_passages(
            texts, answers, options["passages"], verbatim=options["verbatim"], overwrite=options["overwrite"]
        )
    if review := options["review"]:
        rows = len(zsc.write_review(classifier, texts, review, options["review_rows"], predictions=answers, **style))
        how = f", as in {classifier.classes_[0]}=positive" * classifier.sentiment
        then = f"Fill in their column 'label'{how}, then add --examples {quoted(review)}."
        notice(f"Wrote {counted(rows, 'row')} to check. {then}" if rows else "No row is left to check.")
    summary = zsc.summarise(classifier, answers)
    _show_summary(summary, options)
    if compares and not isinstance(classifier, zsc.SavedModel):
        show_changes(classifier.changes(texts, predictions=answers), len(texts))
    if options["report"]:
        page = {"title": Path(texts.name).name, "overwrite": options["overwrite"]}
        zsc.write_report(classifier, texts, options["report"], predictions=answers, **page)
    return summary


def write_output(texts: "zsc.Texts", columns: Sequence[Columns], options: Options) -> None:
    style = options["verbatim"], options["overwrite"], _is_in_kind(options)
    write_columns(texts, columns, options["output"] or "-", *style)


def _is_in_kind(options: Options) -> bool:
    """`zsc predict DIR -` answers in the same format whether or not it can stream."""
    return options["file"] == Path("-") and "labels_file" not in options


def label_pipe(classifier: Labeller, options: Options) -> int:
    """Answer standard input as it comes, and return how many rows it had."""
    offer_discovery(classifier, options)
    given = keywords_for(zsc.label_stream, {**options, "header_rows": header_rows(options)})
    summary = zsc.label_stream(classifier, **given)
    _show_summary(summary, options)
    return summary.rows + summary.blank + summary.non_answers


def _show_rows(texts: "zsc.Texts", answers: Iterable["zsc.Prediction"], column: str | None, shape: Options) -> None:
    def shown(cell: Any) -> str:
        return "" if cell is None else f"{cell:.2f}" if isinstance(cell, float) else str(cell)

    headings = list(answer_names(table_of(texts), column, **shape))
    cells = [list(map(shown, answer_cells(one, **shape))) for one in islice(answers, _ROWS_SHOWN)]
    taken = sum(max(map(len, column)) + 2 for column in zip(headings, *cells, strict=True))
    width = max(20, terminal(stderr=False).width - taken)
    rows = [[one_line(text, width), *own] for own, text in zip(cells, texts, strict=False)]
    print_table(["text", *headings], rows, right=range(2, len(headings) + 1, 2))
    if hidden := len(texts) - len(rows):
        notice(f"{counted(hidden, 'more row')} not shown. Add -o out.csv to keep them all; no text is encoded again.")


def _show_summary(summary: "zsc.Summary", options: Options) -> None:
    if not options["progress"]:
        return
    counts = list(summary.counts.items())
    if summary.outline:
        # If there are very many labels, only their parents are shown.
        lines = [one for one in summary.outline if len(counts) <= _CLASSES_SHOWN or not (one.label and one.depth)]
        counts = [("  " * line.depth + line.name, line.rows) for line in lines]
    elif rest := counts[_CLASSES_SHOWN:]:
        counts[_CLASSES_SHOWN:] = [(f"({len(rest):,} more)", sum(count for _, count in rest))]
    counts += [("(no label)", summary.withheld)] * bool(summary.withheld)
    total, largest = max(summary.rows, 1), max(1, *(count for _, count in counts))
    rows = [(name, f"{n:,}", f"{n / total:.0%}", bar(n / largest)) for name, n in counts]
    rows += [("(empty text)", f"{summary.blank:,}", "", "")] * bool(summary.blank)
    rows += [("(non-answer)", f"{summary.non_answers:,}", "", "")] * bool(summary.non_answers)
    terminal().print()
    print_table(["class", "rows", "share", ""], rows, right=(1, 2), stderr=True)
    if toned := [(label, own) for label, own in summary.tones.items() if summary.counts[label]][:_CLASSES_SHOWN]:
        terminal().print()
        shares = [(label, *(f"{count / total:.0%}" for count in own.values())) for label, own in toned]
        print_table(["share by tone", *zsc.TONES], shares, right=(1, 2, 3), stderr=True)
    several = sum(summary.counts.values()) + summary.withheld > summary.rows
    if several or summary.blank or summary.non_answers:
        each = " A row counts for each of its labels." * several
        have = "an answer" if summary.non_answers else "a text"
        notice(f"Each share is of the {counted(summary.rows, 'row that has', 'rows that have')} {have}.{each}")
    if summary.students:
        quick = " and ".join(f"{name} {count:,}" for name, count in summary.students.items())
        notice(
            f"The full pipeline answered {counted(summary.rows - sum(summary.students.values()), 'row')}, and its "
            f"quick students the rest: {quick}. To have it read every row, add --thorough."
        )
    notice("These shares are uncorrected: they count zsc's mistakes too. `zsc audit` corrects them.")
