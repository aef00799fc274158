"""From a command's options to labels, texts and a classifier."""

import inspect
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, tee
from pathlib import Path
from typing import Any, cast

import zsc
from zsc.cli.sheets import sheets_by_use
from zsc.contract.errors import ZscError
from zsc.files.sample import SAMPLE, SAMPLE_LABELS
from zsc.files.sheets.label_lists import names_in_list
from zsc.files.texts import read_more_texts
from zsc.parts.registry import Registry
from zsc.recipes.draft import read_draft
from zsc.runtime.console import notice

Options = Mapping[str, Any]

_LABELS_SHOWN = 30


def keywords_for(function: Any, options: Options) -> dict[str, Any]:
    """The options that were given and that `function` takes, under the same names."""
    taken = inspect.signature(function).parameters
    return {name: value for name, value in options.items() if name in taken and value not in (None, (), {})}


def make_classifier(labels: Sequence[zsc.Label], options: Options) -> "zsc.Classifier":
    if loaded := options.get("loaded"):
        return cast("zsc.Classifier", loaded).add_labels(labels)
    return zsc.Classifier(labels, **keywords_for(zsc.Classifier, options))


def read_replies(labels: Sequence[zsc.Label], options: Options, texts: "zsc.Texts | None" = None) -> "zsc.Replies":
    """The labels with what --reply says of them, and its answers for the `texts` and the unlabelled ones."""
    if not options["replies"]:
        return zsc.Replies(list(labels), {})
    every = None if texts is None else chain(texts, unlabelled_texts(options, texts.text_columns))
    return zsc.read_replies(make_classifier(labels, options), options["replies"], every)


def _sheet(options: Options, given_as: str, place: int = 0) -> str | None:
    return sheets_by_use(options).get((given_as, place))


def given_labels(options: Options) -> list[zsc.Label] | None:
    listed, singles, file = options["label_list"], options["single_labels"], options["labels_file"]
    if file and (listed or singles):
        raise ZscError("The labels are given both in a file and on the command line. Use one or the other.")
    if file:
        return zsc.read_labels(file, sheet=_sheet(options, "labels_file"), encoding=options["labels_encoding"])
    if not listed and not singles:
        return None
    return [zsc.Label(name) for name in (*chain.from_iterable(map(names_in_list, listed)), *singles)]


def file_and_labels(options: Options) -> tuple[Path, list[zsc.Label]]:
    """With neither, the bundled sample."""
    file, labels = options["file"], list(options["loaded"].labels) if options.get("loaded") else given_labels(options)
    if file is None and labels is None:
        notice("No file is given, so this runs on a bundled sample of 60 made-up headlines.")
        return SAMPLE, [zsc.Label(name) for name in SAMPLE_LABELS]
    if labels is None:
        raise ZscError('No labels are given. Add --labels "billing,shipping,returns", or --labels-file.')
    if file is None:
        raise ZscError("No file of texts is given. Name one, as in `zsc run tickets.csv`, or - for standard input.")
    return file, labels


def show_labels(labels: Sequence[zsc.Label]) -> None:
    def described(label: zsc.Label) -> str:
        extras = [] if label.names in ((), (label.id,)) else [" / ".join(label.names)]
        extras += ["described"] * bool(label.description) + [f"{len(label.words)} words"] * bool(label.words)
        extras += [f"{len(label.texts)} texts"] * bool(label.texts)
        return f"{label.id} ({'; '.join(extras)})" if extras else label.id

    if len(labels) == 1:
        notice(f"One label: {described(labels[0])}")
        return
    more = f" | and {len(labels) - _LABELS_SHOWN:,} more" if len(labels) > _LABELS_SHOWN else ""
    notice(f"{len(labels):,} classes: {' | '.join(map(described, labels[:_LABELS_SHOWN]))}{more}")


def input_paths(file: Path | None, options: Options) -> list[Path]:
    """Every file that the command reads."""
    named = [file, *options["settings"].values(), options.get("labels_file")]
    listed = [path for name in ("examples", "unlabelled", "plugins", "replies") for path in options.get(name, ())]
    listed += options["model"].glob("*") if options.get("model") else ()
    for pipeline in filter(None, options.get("pipelines") or [options.get("pipeline")]):
        listed += read_draft(pipeline, {}, Registry(options["plugins"])).paths()
    return [*listed, *(Path(name) for name in named if name)]


def open_texts(
    file: Path, options: Options, model: "zsc.Classifier | zsc.SavedModel | None" = None, expect: Sequence[str] = ()
) -> "zsc.Texts":
    """A `model` remembers how an earlier file was read, and `expect` names other columns that this one must have."""
    if "texts" in options:
        return cast("zsc.Texts", options["texts"])
    return zsc.read_texts(
        file,
        options["text_columns"],
        format=options["format"],
        encoding=options["encoding"],
        sheet=_sheet(options, "file"),
        header_rows=header_rows(options),
        usual_columns=model.text_columns_ if model else (),
        usual_encoding=model.encoding_ if model else options.get("usual_encoding"),
        other_columns=expect,
    )


def header_rows(options: Options) -> int | None:
    if options["no_header"] and options["header_rows"]:
        raise ZscError("--no-header and --header-rows contradict each other. Leave out one of the two.")
    return 0 if options["no_header"] else options["header_rows"]


def read_examples(options: Options, text_columns: Sequence[str]) -> list[tuple[str, str]]:
    examples = []
    columns = {"label_column": options["examples_column"], "output_column": options.get("output_column")}
    columns["sentiment"] = options.get("sentiment") or getattr(options.get("loaded"), "sentiment", False)
    columns["questions"] = options.get("all_questions", ())
    for place, file in enumerate(options["examples"]):
        sheet = _sheet(options, "examples", place)
        found = zsc.read_examples(file, text_columns, sheet=sheet, encoding=options["examples_encoding"], **columns)
        if len(columns["questions"]) > 1:
            options["examples_used"].extend([file] * bool(found))
        elif not found:
            column = options["examples_column"] or "label"
            raise ZscError(
                f"No row of {file} has both a text and a label. Fill in its column {column!r}, or, if your labels "
                "are in another column, name that with --examples-column."
            )
        examples += found
    return examples


def unlabelled_texts(options: Options, text_columns: Sequence[str]) -> Iterator[str]:
    for place, file in enumerate(options["unlabelled"]):
        sheet = _sheet(options, "unlabelled", place)
        yield from read_more_texts(file, text_columns, sheet, options["unlabelled_encoding"])


def texts_and_y(texts: "zsc.Texts", options: Options) -> tuple[Iterator[str], Iterator[str | None]]:
    """What `fit` takes: the examples, the file's texts and the unlabelled ones, all as they stream by."""
    unknown = chain(texts, unlabelled_texts(options, texts.text_columns))
    first, second = tee(chain(read_examples(options, texts.text_columns), ((text, None) for text in unknown)))
    return (text for text, _ in first), (label for _, label in second)
