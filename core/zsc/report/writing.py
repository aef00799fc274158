"""`zsc.write_report`, `zsc.write_comparison` and `zsc.write_audit`."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from zsc.analysis.comparison import compare
from zsc.analysis.estimates.auditing import Audit
from zsc.analysis.evaluation import Evaluation
from zsc.analysis.metrics import NO_LABEL
from zsc.analysis.summary import shortfall, taught_by_model
from zsc.contract.errors import ZscError, worded
from zsc.model.decisions import Prediction
from zsc.model.labeller import Labeller, model_of, pipeline_name, reasons_for, vectors_of, with_predictions
from zsc.report.page import write_audit_page, write_page
from zsc.report.section import Section
from zsc.report.tally import Report
from zsc.runtime.console import notice
from zsc.runtime.session import current
from zsc.runtime.user_files import check_report_path, replacing


def write_report(
    classifier: Labeller,
    texts: Iterable[Any],
    path: Path | str,
    *,
    predictions: Iterable[Prediction] | None = None,
    title: str = "Labelled texts",
    overwrite: bool = False,
) -> None:
    """Write one web page from which to judge a fitted classifier's labels. Give the `predictions` if you have them.

    Only with `overwrite` does it replace a file that has been edited or that zsc did not write.
    """
    check_report_path(Path(path), overwrite=overwrite)
    report = _report(classifier, title)
    for text, prediction in with_predictions(classifier, texts, predictions):
        if len(prediction.ranking) == 1:
            raise ZscError("A report needs each text's runner-up. Make the predictions with a top_k of 2 or more.")
        report.add(text, prediction)
    noticed = shortfall(classifier, report.counts, report.rows - report.blank, report.highest_confidence)
    _write(path, [(classifier, report)], [worded(noticed)] if noticed else [], overwrite)


def write_comparison(
    evaluations: Sequence[Evaluation], path: Path | str, *, title: str = "Evaluation", overwrite: bool = False
) -> None:
    """Write a report with a section for each result of `evaluate`, which also shows where its answers were wrong."""
    if not evaluations:
        raise ZscError("There is no evaluation to report. Give a list of what zsc.evaluate returned.")
    check_report_path(Path(path), overwrite=overwrite)
    first = evaluations[0]
    if first._differences is None and all(
        (one._first.rows, len(one._trials)) == (first._first.rows, len(first._runs)) for one in evaluations
    ):
        evaluations = compare(evaluations)
    sections = []
    for evaluation in evaluations:
        report = _report((trial := evaluation._first).classifier, title)
        report.pipeline = evaluation._pipeline if evaluation._model else Path(evaluation._pipeline).name
        report.differences = evaluation._differences or []
        for (text, true, _), prediction in zip(trial.rows, trial.predictions, strict=True):
            report.add(text, prediction, prediction.label if prediction.label in true else (*true, NO_LABEL)[0])
        sections.append((trial.classifier, report))
    _write(path, sections, [], overwrite)


def write_audit(audit: Audit, path: Path | str, *, title: str = "Labelled texts", overwrite: bool = False) -> None:
    """Write one web page that draws an audit's shares with their intervals."""
    check_report_path(Path(path), overwrite=overwrite)
    with _page_at(path, overwrite) as draft:
        write_audit_page(draft, audit, title, list(dict.fromkeys(current().warnings)))


def _report(classifier: Labeller, title: str) -> Report:
    words, model = classifier.words_, model_of(classifier)
    assert model
    report = Report(title, Path(pipeline_name(classifier)).name, words, classifier.seed, model.scale)
    report.taught_by_model = taught_by_model(classifier)
    return report


def _write(path: Path | str, sections: Sequence[tuple[Labeller, Report]], noticed: list[str], overwrite: bool) -> None:
    warnings = [*current().warnings, *(one for classifier, _ in sections for one in classifier.warnings_), *noticed]
    shown = [Section(report, partial(vectors_of, own), partial(reasons_for, own)) for own, report in sections]
    notice("Writing the report. It marks the words that drove some answers, which can take a minute or two.")
    with _page_at(path, overwrite) as draft:
        write_page(draft, shown, list(dict.fromkeys(warnings)))


@contextmanager
def _page_at(path: Path | str, overwrite: bool) -> Iterator[Path]:
    try:
        with replacing(Path(path), overwrite=overwrite) as draft:
            yield draft
    except OSError as error:
        raise ZscError(f"Cannot write the report {path}: {error.strerror}. Choose another path.") from error
