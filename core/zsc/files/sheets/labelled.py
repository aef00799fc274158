"""`zsc.write_labelled`: the user's table again, with zsc's answers beside its rows."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from zsc.analysis.summary import Summary, Tally
from zsc.contract.errors import Remedy, ZscError
from zsc.files.cells import quoted
from zsc.files.destination import check_destination
from zsc.files.formats.writing import check_format, is_written_by_line, write_table
from zsc.files.sheets.answers import answer_cells, answer_codes, answer_names
from zsc.files.sheets.own_answers import Ledger
from zsc.files.table import Codes, Table
from zsc.files.texts import Texts, in_step, table_of
from zsc.model.texts import in_chunks
from zsc.runtime.console import notice, progress

if TYPE_CHECKING:
    from zsc.model.decisions import Prediction
    from zsc.model.labeller import Labeller

STANDARD_OUTPUT = Path("-")
_BLOCK_ROWS = 256
Columns: TypeAlias = tuple[dict[str, type], Iterator[list[Any]], dict[str, Codes]]
"""The names and types of some new columns, each row's cells in them, and the codes of those with labels."""


def write_labelled(
    texts: Texts,
    predictions: Iterable["Prediction"],
    file: Path | str,
    *,
    output_column: str | None = None,
    top_k: int = 1,
    parents: bool = False,
    sentiment: bool = False,
    classifier: "Labeller | None" = None,
    verbatim: bool = False,
    overwrite: bool = False,
) -> None:
    """Write the rows that the texts came from, with each row's label and confidence in new columns.

    Args:
        texts: What `read_texts` gave.
        predictions: One for each text, as `Classifier.stream` or `Classifier.classify` gives them.
        file: A path whose extension picks the format, or "-" for CSV on standard output. It is never the input.
        output_column: A name such as "topic", which gives the columns `topic` and `topic_confidence` in place of
            `predicted` and `confidence`.
        top_k: How many labels to write for each row. Make the predictions with a `top_k` at least as large.
        parents: Add the columns `predicted_parent` and `confidence_parent`, from a classifier with `parents`.
        sentiment: Add the column `sentiment`, from a classifier with `sentiment`.
        classifier: What made the predictions. With it, a .sav file has the labels as numbers with value labels.
        verbatim: In CSV and TSV, leave the cells that a spreadsheet would run as formulas as they are.
        overwrite: Replace the file even if it has been edited or zsc did not write it.
    """
    columns = answer_columns(texts, predictions, output_column, top_k, parents, sentiment, classifier)
    write_columns(texts, [columns], file, verbatim, overwrite)


def label_into(
    classifier: "Labeller",
    texts: Texts,
    file: Path,
    output_column: str | None,
    top_k: int,
    verbatim: bool,
    overwrite: bool,
    in_kind: bool,
) -> Summary:
    """Label, write and count in one pass, for a caller that needs the predictions for nothing else."""

    def blocks() -> Iterator[list["Prediction"]]:
        with progress("Labelling", len(texts)) as advance:
            for block in in_chunks(classifier.stream(shared, top_k=max(top_k, 2)), _BLOCK_ROWS):
                tally.add(block)
                advance(len(block))
                yield block

    # The classifier, the ledger and a writer of lines each read the rows once. Other writers have their own ways.
    shared, tally = in_step(texts, 3) if is_written_by_line(file) else texts, Tally(classifier)
    predictions, shape = chain.from_iterable(blocks()), (top_k, classifier.parents, classifier.sentiment)
    columns = answer_columns(shared, predictions, output_column, *shape, classifier)
    write_columns(shared, [columns], file, verbatim, overwrite, in_kind)
    # The classifier's remarks on all the texts come at their end.
    next(predictions, None)
    return tally.summary()


def answer_columns(
    texts: Texts,
    predictions: Iterable["Prediction"],
    output_column: str | None,
    top_k: int,
    parents: bool,
    sentiment: bool,
    classifier: "Labeller | None",
) -> Columns:
    def blocks() -> Iterator[list[list[Any]]]:
        ledger, own, left = Ledger(), iter(texts), len(texts)
        for block in in_chunks(one_for_each(texts, predictions), _BLOCK_ROWS):
            cells = [answer_cells(one, top_k, parents, sentiment) for one in block]
            ledger.add(list(islice(own, len(block))), block, cells)
            # A writer need not ask for more than the last.
            if not (left := left - len(block)):
                ledger.keep()
            yield cells

    added = new_columns(table_of(texts), output_column, top_k, parents, sentiment)
    codes = answer_codes(list(added), top_k, sentiment, classifier) if classifier else {}
    return added, chain.from_iterable(blocks()), codes


def new_columns(table: Table, output_column: str | None, top_k: int, parents: bool, sentiment: bool) -> dict[str, type]:
    added = answer_names(table, output_column, top_k, parents, sentiment)
    if output_column is None and (first := next(iter(added))) != "predicted":
        notice(
            f"{table.name} already has a column that zsc would add, so the new labels are in {quoted(first)}.",
            Remedy("You can name the new columns yourself, as in $output_column.", output_column="topic"),
        )
    return added


def write_columns(
    texts: Texts, columns: Sequence[Columns], file: Path | str, verbatim: bool, overwrite: bool, in_kind: bool = False
) -> None:
    """Write the rows with the columns of one question, or of several. `in_kind`, JSON Lines is printed as it came."""
    table, path = table_of(texts), Path(file)
    added = {name: kind for names, _, _ in columns for name, kind in names.items()}
    if path != STANDARD_OUTPUT:
        check_destination(path, [table.path], overwrite=overwrite)
        check_format(path, table, len(added))
    each = [own for _, own, _ in columns]
    cells = each[0] if len(each) == 1 else (list(chain(*row)) for row in zip(*each, strict=True))
    codes = {name: one for _, _, own in columns for name, one in own.items()}
    target = None if path == STANDARD_OUTPUT else path
    style = {"verbatim": verbatim, "overwrite": overwrite, "as_json": in_kind and table.is_json_lines}
    report_formulas(write_table(target, table, added, cells, codes=codes, draft=None, choices=None, **style))


def one_for_each(texts: Texts, predictions: Iterable["Prediction"]) -> Iterator["Prediction"]:
    count, expected = 0, len(texts)
    for count, prediction in enumerate(predictions, 1):
        if not hasattr(prediction, "ranking"):
            raise ZscError(
                f"One of the predictions is a {type(prediction).__name__}, which has no confidence. "
                "Give what Classifier.stream or Classifier.classify returns."
            )
        if count > expected:
            break
        yield prediction
    if count != expected:
        raise ZscError("The texts and the predictions differ in length. Give one prediction for each text.")


def report_formulas(count: int) -> None:
    if count:
        cells = "one cell" if count == 1 else f"{count:,} cells"
        notice(
            f"zsc put an apostrophe before {cells} that a spreadsheet would otherwise run as a formula.",
            Remedy("To leave such cells as they are, add $verbatim.", verbatim=True),
        )
