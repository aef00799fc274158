"""From a command's options to labels, texts and a classifier."""

import inspect
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from itertools import chain, tee
from pathlib import Path
from typing import Any

import zsc
from zsc import files
from zsc.cli.sheets import sheets_by_use
from zsc.contract.errors import ZscError
from zsc.parts.registry import Registry
from zsc.recipes.draft import read_draft
from zsc.runtime.console import notice
from zsc.runtime.session import Session

Options = Mapping[str, Any]

SAMPLE = Path(__file__).with_name("sample.csv")
SAMPLE_LABELS = ("business", "health", "politics", "sports", "technology")
_LABELS_SHOWN = 30


def speaking(options: Options) -> AbstractContextManager[None]:
    """A session for the whole command, which honours --quiet and gathers the warnings for the report."""
    return Session(progress=options["progress"]).active()


def keywords_for(function: Any, options: Options) -> dict[str, Any]:
    """The options that were given and that `function` takes, under the same names."""
    taken = inspect.signature(function).parameters
    return {name: value for name, value in options.items() if name in taken and value not in (None, (), {})}


def make_classifier(labels: Sequence[zsc.Label], options: Options) -> "zsc.Classifier":
    return zsc.Classifier(labels, **keywords_for(zsc.Classifier, options))


def _reading(options: Options, given_as: str, place: int = 0) -> files.ReadOptions:
    return files.ReadOptions(options["encoding"], sheets_by_use(options).get((given_as, place)))


def given_labels(options: Options) -> list[zsc.Label] | None:
    listed, singles, file = options["label_list"], options["single_labels"], options["labels_file"]
    if file and (listed is not None or singles):
        raise ZscError("The labels are given both in a file and on the command line. Use one or the other.")
    if file:
        return files.read_labels(file, _reading(options, "labels_file"))
    if listed is None and not singles:
        return None
    names = [name.strip() for name in (listed or "").replace("\uff0c", ",").split(",") if name.strip()]
    return [zsc.Label(name) for name in (*names, *singles)]


def file_and_labels(options: Options) -> tuple[Path, list[zsc.Label]]:
    """With neither, the bundled sample."""
    file, labels = options["file"], given_labels(options)
    if file is None and labels is None:
        notice("No file given, so this runs on a bundled sample of 60 made-up headlines.")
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
        return f"{label.id} ({'; '.join(extras)})" if extras else label.id

    more = f" | and {len(labels) - _LABELS_SHOWN:,} more" if len(labels) > _LABELS_SHOWN else ""
    notice(f"{len(labels):,} classes: {' | '.join(map(described, labels[:_LABELS_SHOWN]))}{more}")


def input_paths(file: Path, options: Options) -> list[Path]:
    """Every file that the command reads."""
    named = [*options["settings"].values(), options.get("labels_file")]
    listed = [path for name in ("examples", "unlabelled", "plugins") for path in options.get(name, ())]
    for pipeline in filter(None, options.get("pipelines") or [options.get("pipeline")]):
        listed += read_draft(pipeline, {}, Registry(options["plugins"])).paths()
    return [file, *listed, *(Path(name) for name in named if name)]


@dataclass(frozen=True)
class Texts:
    """A table, and the columns that hold its texts."""

    table: files.Table
    columns: list[int]

    @classmethod
    def open(cls, file: Path, options: Options, usual: Sequence[str] = (), expect: Sequence[str] = ()) -> "Texts":
        """`usual` names the text columns of an earlier file, and `expect` other columns that this one must have."""
        requested = options["text_columns"]
        table = files.open_table(file, _reading(options, "file"), [*(requested or usual), *expect])
        # A file of one column, such as plain text, leaves no doubt.
        return cls(table, table.text_columns(requested or (usual if len(table.columns) > 1 else ())))

    @property
    def column_names(self) -> list[str]:
        return [self.table.columns[column].strip() for column in self.columns]

    def __iter__(self) -> Iterator[str]:
        return (files.text_of(row, self.columns) for row in self.table.rows())

    def only(self, rows: list[list[Any]]) -> "Texts":
        return Texts(replace(self.table, rows=lambda: iter(rows)), self.columns)


def read_examples(options: Options, text_columns: Sequence[str]) -> list[tuple[str, str]]:
    examples = []
    for place, file in enumerate(options["examples"]):
        found = files.read_examples(file, _reading(options, "examples", place), text_columns)
        if not found:
            raise ZscError(f"No row of {file} has both a text and a label. Fill in its column 'label'.")
        examples += found
    return examples


def unlabelled_texts(options: Options, text_columns: Sequence[str]) -> Iterator[str]:
    for place, file in enumerate(options["unlabelled"]):
        table = files.open_table(file, _reading(options, "unlabelled", place), text_columns)
        yield from Texts(table, table.text_columns_like(text_columns))


def texts_and_y(texts: Texts, options: Options) -> tuple[Iterator[str], Iterator[str | None]]:
    """What `fit` takes: the examples, the file's texts and the unlabelled ones, all as they stream by."""
    unknown = chain(texts, unlabelled_texts(options, texts.column_names))
    first, second = tee(chain(read_examples(options, texts.column_names), ((text, None) for text in unknown)))
    return (text for text, _ in first), (label for _, label in second)
