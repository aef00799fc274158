"""`zsc run` and `zsc predict`."""

import time
from copy import copy
from itertools import islice
from pathlib import Path
from typing import Any

import click

import zsc
from zsc.cli import flags, inputs, teaching
from zsc.cli.destinations import check_outputs, output_path
from zsc.cli.display import duration
from zsc.cli.inputs import Options
from zsc.cli.labelling import Labeller, label_pipe, label_table
from zsc.cli.next_command import offer_prompts, show_next_step
from zsc.cli.questions import for_each_question
from zsc.cli.saved_model import load_model
from zsc.recipes.recipe import is_the_default
from zsc.runtime.console import counted, notice

_TEXTS_TIMED = 200
# From about here on, the students can save half of the time or more.
_LARGE_ROWS = 10_000
_RULES = "multi_label", "sentiment", "abstain", "other", "min_confidence", "parents", "thorough"


@click.command()
@click.argument("file", type=flags.PATH, required=False)
@flags.labels
@flags.model
@flags.questions
@flags.pipeline
@flags.settings
@flags.plugin
@flags.fitting
@flags.thorough
@flags.teaching
@flags.decisions
@flags.reading
@flags.writing
@flags.file("--save", "Keep the model in this folder, for `zsc predict`.", metavar="DIR")
@flags.machine
@flags.cluster
def run(**options: Any) -> None:
    """Label the texts in FILE.

    FILE is CSV, TSV, xlsx, JSON, Parquet, SPSS, plain text, a folder of text files, or - for standard input. The
    output is its rows, plus the columns `predicted` and `confidence`. With no file and no labels, zsc runs on a
    bundled sample.

    With --model, the saved model keeps its classes, settings and learning, and adds any labels and answers given now.
    """
    if options["sample"] and options["save"]:
        raise zsc.ZscError(
            "With --sample, the model learns from the sampled rows alone, so it is not fit to --save. "
            "Leave out one of the two. To fit on fewer rows on purpose, use --fit-rows."
        )
    for_each_question(_run, options)


def _run(options: dict[str, Any]) -> None:
    start = time.perf_counter()
    options["loaded"] = loaded = options["model"] and load_model(options, inputs.given_labels(options))
    file, labels = inputs.file_and_labels(options)
    texts = inputs.open_texts(file, options, loaded)
    options["output_column"] = options["output_column"] or (loaded and loaded.output_column_)
    options["answers"] = teaching.answers_file(options)
    check_outputs(options, inputs.input_paths(file, options), texts)
    inputs.show_labels(labels)
    labels, replied = inputs.read_replies(labels, options, texts)
    texts, row_count = _chosen_rows(texts, options)
    if "gathered" not in options:
        offer_prompts(options, len(texts))
    with teaching.kept_answers(options) as answers:
        classifier = inputs.make_classifier(labels, options)
        classifier.fit(*inputs.texts_and_y(texts, options), answers=answers, model_answers=replied)
        if options["save"]:
            habits = {name: options[name] for name in ("output_column", "encoding")}
            classifier.save(options["save"], text_columns=texts.text_columns, **habits)
            notice(f"Saved the model in {options['save']}.")
        summary = _label(classifier, texts, row_count, options, start)
    if classifier.estimate_:
        notice(str(classifier.estimate_))
    if not (options["sample"] or "gathered" in options):
        show_next_step(zsc.next_step(classifier, summary), len(answers), texts, options)


@click.command()
@click.argument("model", type=flags.PATH, metavar="DIR")
@click.argument("file", type=flags.PATH)
@flags.text(
    "--question questions", "COLUMN", f"Label only this one of the model's questions. {flags.REPEAT}", multiple=True
)
@flags.settings
@flags.plugin
@flags.thorough
@flags.decisions
@flags.reading
@flags.writing
@flags.machine
@flags.cluster
def predict(**options: Any) -> None:
    """Label the texts in FILE with the model that `zsc run --save DIR` kept.

    With - for FILE, each line of standard input is answered as it comes, and JSON Lines gives JSON Lines.

    The model remembers --multi-label, --sentiment, --abstain, --other, --min-confidence, --parents, --text-column and
    --output-column, and uses its --encoding for a file that is not UTF-8. Give one here to change it for this run.
    """
    for_each_question(_predict, options)


def _predict(options: dict[str, Any]) -> None:
    file, start = options["file"], time.perf_counter()
    classifier = zsc.SavedModel(options["model"], **inputs.keywords_for(zsc.SavedModel, options))
    for name in filter(_was_given, _RULES):
        setattr(classifier, name, options[name])
    if _can_stream(options):
        rows = label_pipe(classifier, options)
        notice(f"Labelled {counted(rows, 'row')} in {duration(time.perf_counter() - start)}.")
        return
    texts = inputs.open_texts(file, options, classifier)
    options["output_column"] = options["output_column"] or classifier.output_column_
    check_outputs(options, inputs.input_paths(file, options), texts)
    texts, row_count = _chosen_rows(texts, options)
    _label(classifier, texts, row_count, options, start)


def _can_stream(options: Options) -> bool:
    """These options need all the rows first, or write a file, which appears only when it is whole."""
    whole = "passages", "review", "report", "sample", "sheets", "texts"
    return options["file"] == Path("-") and not (output_path(options) or any(map(options.get, whole)))


def _was_given(option: str) -> bool:
    return click.get_current_context().get_parameter_source(option) is click.core.ParameterSource.COMMANDLINE


def _chosen_rows(texts: "zsc.Texts", options: Options) -> tuple["zsc.Texts", int]:
    """The rows to label, and how many the file has."""
    return texts.sample(options["sample"], options.get("seed") or 0) if options["sample"] else texts, len(texts)


def _label(classifier: Labeller, texts: "zsc.Texts", row_count: int, options: Options, start: float) -> "zsc.Summary":
    summary = label_table(classifier, texts, options)
    output = None if "gathered" in options else output_path(options)
    written = "".join(f" Wrote {path}." for path in (output, options["passages"], options["report"]) if path)
    columns = " + ".join(map(repr, texts.text_columns))
    seconds = duration(time.perf_counter() - start)
    notice(f"Labelled {counted(len(texts), 'row')} from the column {columns} in {seconds}.{written}")
    if options["sample"]:
        estimate = _seconds_a_row(classifier, texts) * row_count
        notice(
            f"That was a sample. All {counted(row_count, 'row')} would take about {duration(estimate)} on this machine."
        )
        if row_count >= _LARGE_ROWS and is_the_default(classifier.pipeline) and not classifier.thorough:
            notice("On a file this large, the default pipeline is often several times quicker than that.")
    return summary


def _seconds_a_row(classifier: Labeller, texts: "zsc.Texts") -> float:
    """Timed apart from the run, which paid for start-up and may have found its vectors cached."""
    uncached = copy(classifier)
    uncached.cache, uncached.progress, uncached.cluster = False, False, None
    timed = list(islice(texts, _TEXTS_TIMED))
    uncached.classify(["Load the models."])
    start = time.perf_counter()
    uncached.classify(timed)
    return (time.perf_counter() - start) / len(timed)
