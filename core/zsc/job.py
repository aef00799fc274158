"""A classifier's options, checked and turned into parts and a task before any model loads."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import repeat, zip_longest
from numbers import Integral
from pathlib import Path
from typing import Any

from zsc.assembly import Assembly
from zsc.console import warn
from zsc.decisions import Rules
from zsc.errors import ZscError, did_you_mean
from zsc.labels import LabelFinder
from zsc.pipeline import check_parts, scoring_parts, scoring_stages
from zsc.recipes import PipelineSpec, read_recipe
from zsc.registry import Registry
from zsc.task import Example, Label, Task
from zsc.texts import clean_texts, draw_sample

DEFAULT_PIPELINE = "auto"
_OPTIONS_OF_PLACE = ("model", "path", "url", "revision", "precision")


@dataclass(frozen=True)
class Blueprint:
    """All that is needed to build a pipeline's parts again, in another process too."""

    pipeline: PipelineSpec
    settings: Mapping[str, Any]
    plugins: Sequence[Path | str]

    def assemble(self) -> Assembly:
        registry = Registry(self.plugins)
        return Assembly(read_recipe(self.pipeline, self.settings, registry), registry)


def with_knowledge(settings: Mapping[str, Any] | None, knowledge: Any) -> dict[str, Any]:
    return dict(settings or {}) | ({} if knowledge is None else {"knowledge": knowledge})


def checked_assembly(blueprint: Blueprint, labels: Sequence[Label], rules: Rules) -> Assembly:
    assembly = blueprint.assemble()
    assembly.resolved()
    assembly.registry.warn_of_failures()
    assembly.warn_of_an_idle_encoder()
    check_parts(list(assembly.built.values()))
    last = scoring_stages(assembly)[-1]
    rules.check([label.id for label in labels], last.name, last.gives_fits)
    return assembly


def reopened_assembly(blueprint: Blueprint) -> Assembly:
    """The parts of a saved model. Its settings may change nothing that the fit depended on."""
    advice = "Fit again to change that. A saved model takes only the model, path or precision of a part that scores."
    for key in blueprint.settings:
        if "." not in key:
            raise ZscError(f"--set {key} would change the saved model's pipeline. {advice}")
    assembly = blueprint.assemble()
    try:
        parts = {part.name: part for part in scoring_parts(assembly)}
    except ZscError as error:
        if blueprint.settings:
            raise
        raise ZscError(f"The saved model needs a plugin that is missing or has changed. {error}") from error
    assembly.registry.warn_of_failures()
    for key in blueprint.settings:
        name, _, option = key.removeprefix("parts.").partition(".")
        if name not in parts:
            raise ZscError(
                f"--set {key} names no part that the saved model scores with.{did_you_mean(name, parts)} "
                f"Its parts: {', '.join(sorted(parts))}."
            )
        # Which of a plugin's options are safe to change, such as a server's address, only its author knows.
        if option not in _OPTIONS_OF_PLACE and assembly.registry.is_built_in(type(parts[name].part)):
            raise ZscError(f"--set {key} would change what the saved model was fitted with. {advice}")
    return assembly


def make_task(
    labels: Sequence[Label],
    texts: Iterable[Any],
    y: Iterable[Any] | None,
    *,
    rules: Rules,
    fit_rows: int,
    seed: int,
    balanced: bool,
) -> tuple[Task, list[str]]:
    """Read the texts once, keeping the examples and a sample of the rest. Also gives the catch-all's examples."""
    if not isinstance(fit_rows, Integral) or fit_rows < 1:
        raise ZscError(f"fit_rows is {fit_rows}. Give a whole number, 1 or more.")
    if not isinstance(seed, Integral) or not 0 <= seed < 2**32:
        raise ZscError(f"The seed is {seed}. Give a whole number from 0 to {2**32 - 1}.")
    ids, other = [label.id for label in labels], rules.other
    find = LabelFinder(ids if other is None else [*ids, other])
    examples: list[Example] = []

    def unlabelled() -> Iterator[str]:
        cleaned = clean_texts(texts)
        for text, given in (
            zip(cleaned, repeat("")) if y is None else zip_longest(cleaned, clean_texts(y, "labels in y"))
        ):
            if text is None or given is None:
                raise ZscError("The texts and y differ in length. Give one entry of y a text, None where unknown.")
            if not given:
                yield text
            elif (label := find(given)) and text:
                examples.append(Example(text, label))

    sample = draw_sample(unlabelled(), fit_rows, seed) or draw_sample((text for text, _ in examples), fit_rows, seed)
    if not sample:
        raise ZscError("There is nothing to fit on: every text is blank. Check that the right column is read.")
    kept = sorted(set(examples) if rules.multi_label else _last_of_each_text(examples))
    of_topics = [example for example in kept if example.label != other]
    return Task(labels, sample, of_topics, seed, balanced), [text for text, label in kept if label == other]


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
