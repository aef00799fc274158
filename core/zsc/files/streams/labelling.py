"""`zsc.label_stream`: from standard input to standard output, a line at a time."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING, Any

from zsc.analysis.summary import Summary, Tally
from zsc.files.sheets.answers import answer_cells
from zsc.files.sheets.labelled import STANDARD_OUTPUT, label_into, new_columns, report_formulas
from zsc.files.sheets.own_answers import Ledger
from zsc.files.source import ReadOptions
from zsc.files.steady import STANDARD_INPUT
from zsc.files.streams.pipe import Pipe
from zsc.files.streams.readers import Records, Rows, reader_for
from zsc.files.texts import names_in, texts_in
from zsc.runtime.console import without_bars

if TYPE_CHECKING:
    from zsc.model.labeller import Labeller


def label_stream(
    classifier: "Labeller",
    text_columns: str | Sequence[str] = (),
    *,
    format: str | None = None,
    encoding: str | None = None,
    header_rows: int | None = None,
    output_column: str | None = None,
    top_k: int = 1,
    verbatim: bool = False,
) -> Summary:
    """Answer each line of standard input on standard output as it comes, as `zsc predict DIR -` does.

    JSON Lines gives JSON Lines, and any other input gives CSV. The keywords are those of `read_texts` and
    `write_labelled`, and by default those that the model remembers.
    """
    options = ReadOptions(encoding, None, format, header_rows, usual_encoding=classifier.encoding_)
    pipe, requested, usual = Pipe(options), names_in(text_columns), classifier.text_columns_
    shape = top_k, classifier.parents, classifier.sentiment
    output_column = output_column or classifier.output_column_
    # A cluster holds several batches before it answers the first.
    if not classifier.cluster and (reader := reader_for(pipe, requested, usual, verbatim)):
        pipe.speak()
        added = list(new_columns(reader.table, output_column, *shape))
        # Whatever reads the answers may be writing to the same terminal.
        with without_bars():
            return _answer(classifier, reader, added, shape)
    texts = texts_in(STANDARD_INPUT, replace(options, piped=pipe.blocks()), requested, usual)
    return label_into(classifier, texts, STANDARD_OUTPUT, output_column, top_k, verbatim, overwrite=False, in_kind=True)


def _answer(classifier: "Labeller", reader: Rows | Records, added: list[str], shape: tuple[int, bool, bool]) -> Summary:
    asked, ledger, tally = deque[Any](), Ledger(), Tally(classifier)
    answers = classifier.stream_batches(iter(asked.pop, None), top_k=max(shape[0], 2))
    try:
        for rows, texts in reader.batches(added):
            asked.append(texts)
            predictions = list(islice(answers, len(texts)))
            asked.clear()
            cells = [answer_cells(one, *shape) for one in predictions]
            ledger.add(texts, predictions, cells)
            reader.write(rows, cells)
            tally.add(predictions)
    finally:
        ledger.keep()
    # The classifier's remarks on all the texts come at their end.
    asked.append(None)
    next(answers, None)
    report_formulas(reader.guarded)
    return tally.summary()
