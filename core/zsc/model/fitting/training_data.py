"""Reading the texts and labels that `fit` is given, once, into a task."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import repeat, zip_longest
from numbers import Integral
from typing import Any

from zsc.contract.errors import ZscError
from zsc.contract.task import Example, Label, Task
from zsc.model.decisions import Rules
from zsc.model.labels.checking import LabelFinder
from zsc.model.model import Examples, Known
from zsc.model.texts import clean_texts, draw_sample, one_column, text_digest
from zsc.runtime.console import warn

_END = object()
_MOST_ABOUT = 4000


def rows_with_labels(texts: Iterable[Any], y: Iterable[Any] | None) -> Iterator[tuple[str, Any]]:
    """Each clean text, with its entry of `y` as it was given."""
    if y is None:
        yield from zip(clean_texts(texts), repeat(None))
        return
    for text, given in zip_longest(clean_texts(texts), one_column(y, "labels in y"), fillvalue=_END):
        if not isinstance(text, str) or given is _END:
            raise ZscError("The texts and y differ in length. Give y an entry for each text, None where it is unknown.")
        yield text, given


def with_examples(task: Task, examples: Examples) -> Task:
    pairs = sorted(Example(text, label) for text, own in examples.items() for label in own)
    return replace(task, examples=pairs, strays=sorted(text for text, own in examples.items() if not own))


def check_sampling(about: str | None, fit_rows: int, seed: int) -> None:
    if not isinstance(about, str | None) or len(about or "") > _MOST_ABOUT:
        raise ZscError(f"`about` must be a text of at most {_MOST_ABOUT:,} characters. Say it in a sentence or two.")
    if not isinstance(fit_rows, Integral) or fit_rows < 1:
        raise ZscError(f"fit_rows is {fit_rows}. Give a whole number, 1 or more.")
    if not isinstance(seed, Integral) or not 0 <= seed < 2**32:
        raise ZscError(f"The seed is {seed}. Give a whole number from 0 to {2**32 - 1}.")


def make_task(
    labels: Sequence[Label],
    texts: Iterable[Any],
    y: Iterable[Any] | None,
    *,
    rules: Rules,
    fit_rows: int,
    seed: int,
    balanced: bool,
    about: str | None,
    earlier: Known,
) -> tuple[Task, Examples, list[Example], Known]:
    """A task with a sample of the unlabelled texts, the examples by text and as given, and a loaded model's."""
    check_sampling(about, fit_rows, seed)
    find = LabelFinder(labels, rules.other, several=rules.multi_label, tones=rules.sentiment)
    known = {digest: tuple(dict.fromkeys(map(find, own))) for digest, own in earlier.items()}
    given: list[Example] = []
    recalled: dict[str, tuple[str, ...]] = {}

    def unlabelled() -> Iterator[str]:
        for text, entry in rows_with_labels(texts, y):
            if own := find.all_in(entry):
                given.extend(Example(text, label) for label in own if text)
            elif known and (digest := text_digest(text).hex()) in known:
                recalled[text] = known[digest]
            else:
                yield text

    sample = draw_sample(unlabelled(), fit_rows, seed)
    by_text = recalled | _labels_by_text([Example(text, find.apart(label)[0]) for text, label in given], rules)
    sample = sample or draw_sample(by_text, fit_rows, seed)
    if not sample:
        raise ZscError("There is nothing to fit on: every text is blank. Check that the right column is read.")
    task = Task(labels, sample, (), seed, balanced, (about or "").strip(), rules.multi_label, rules.other)
    return replace(task, abstain=rules.abstain, sentiment=rules.sentiment), by_text, given, known


def _labels_by_text(examples: list[Example], rules: Rules) -> dict[str, tuple[str, ...]]:
    by_text = defaultdict(set)
    for text, label in examples if rules.multi_label else _last_of_each_text(examples):
        by_text[text].add(label)
    return {text: tuple(sorted(own - {rules.other})) for text, own in by_text.items()}


def _last_of_each_text(examples: list[Example]) -> list[Example]:
    """So that a later round of corrections can mend an earlier one."""
    last = dict(examples)
    if overruled := [(text, label) for text, label in examples if label != last[text]]:
        text, label = overruled[0]
        warn(
            f"The examples disagree on {len(dict(overruled)):,} of their texts, and the last label counts: "
            f"{text[:60]!r} is {last[text]!r}, not {label!r}."
        )
    return [Example(*pair) for pair in last.items()]
