"""`zsc.discover`."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np

from zsc.analysis.themes.grouping import missed_groups, natural_groups, typical_first
from zsc.analysis.themes.naming import name_from, telling_words
from zsc.contract.capabilities import NamesThemes
from zsc.contract.errors import Remedy, ZscError
from zsc.contract.geometry import unit_length
from zsc.contract.kinds import ENCODER, TEACHER
from zsc.contract.task import Array, Label
from zsc.model.cleaning import cleaned
from zsc.model.fitting.preparation import pipeline_for_language, plugin_files
from zsc.model.fitting.training_data import check_sampling
from zsc.model.labeller import Labeller
from zsc.model.labels.checking import SEPARATOR, label_key, named_labels
from zsc.model.texts import clean_texts, draw_sample
from zsc.model.waves.sketch import SKETCH_ROWS
from zsc.parts.guards import check_parts
from zsc.recipes.assembly import Assembly
from zsc.recipes.draft import PipelineSpec, part_and_option
from zsc.recipes.recipe import DEFAULT_PIPELINE, Recipe
from zsc.recipes.resolving import assemble
from zsc.runtime.console import notice, warn
from zsc.runtime.session import Session

_MOST_THEMES = 200
_FEWEST_TEXTS, _TEXTS_A_THEME = 10, 2
_TEXTS_SHOWN, _TEXTS_KEPT = 5, 20
_CHARACTERS_KEPT = 600
_MOST_DOUBTFUL = 3
_CHAT = "chat"


@dataclass(frozen=True)
class Theme:
    """Texts that are about the same thing, as `zsc.discover` finds them."""

    name: str
    """A short name, which no other theme and no label has."""
    words: tuple[str, ...]
    """The words that set its texts apart, the most telling first."""
    rows: int
    """How many rows belong to it. This is an estimate if there are more distinct texts than `fit_rows`."""
    texts: tuple[str, ...]
    """Its five most typical texts."""
    label: Label = field(repr=False)
    """The theme as a class for `Classifier` and `write_labels`. It holds up to 20 of your texts."""

    def to_dict(self) -> dict[str, Any]:
        """The theme as plain values, which `zsc discover` can print as JSON."""
        return {"name": self.name, "words": list(self.words), "rows": self.rows, "texts": list(self.texts)}


def discover(
    texts: Iterable[Any],
    labels: Iterable[str | Label] | None = None,
    *,
    model: Labeller | None = None,
    themes: int | None = None,
    pipeline: PipelineSpec = DEFAULT_PIPELINE,
    settings: Mapping[str, Any] | None = None,
    plugins: Sequence[Path | str] = (),
    teacher: Any = None,
    about: str | None = None,
    other: str | None = None,
    fit_rows: int = 3000,
    seed: int = 0,
    device: str = "auto",
    cache: bool = True,
    progress: bool = True,
) -> list[Theme]:
    """The themes of the texts with the largest first or, given labels, those that the labels are likeliest to miss.

    Given a fitted or saved `model`, they are the groups of texts that are unfamiliar to it, or else those that its
    labels are likeliest to miss.

    `themes` says how many to find. The pipeline's cleaners and encoder read the texts. If `settings` name a chat model,
    as `chat.url` and `chat.model`, it writes the names. The other keywords mean the same as in `Classifier`.
    """
    check_sampling(about, fit_rows, seed)
    if themes is not None and not (isinstance(themes, Integral) and 1 <= themes <= _MOST_THEMES):
        raise ZscError(f"The number of themes is {themes}. Give a whole number from 1 to {_MOST_THEMES}.")
    with Session(device, cache, progress).active():
        known = [] if labels is None else named_labels(labels, other)
        if model:
            saved = model._fitted().model
            known, other, fit_rows = [*saved.labels, *known], other or model.other_, min(fit_rows, SKETCH_ROWS)
        assembly = _assembled(saved.recipe if model else pipeline, settings or {}, plugin_files(plugins), teacher)
        repeats = Counter(filter(None, clean_texts(texts)))
        sample = draw_sample(repeats, fit_rows, seed)
        if better := not model and pipeline_for_language(pipeline, settings, assembly, sample):
            assembly = _assembled(better, settings or {}, plugin_files(plugins), teacher)
        if len(sample) < len(repeats):
            notice(f"Reading {len(sample):,} of the {len(repeats):,} different texts, so the counts are estimates.")
        originals, clean, rows = _answers(assembly, sample, repeats)
        _check_enough(len(clean), themes)

        (encoder,) = assembly.stage(ENCODER)
        vectors = unit_length(encoder.encode(clean))
        groups = _unfamiliar(model, list(originals))[:themes] if model else []
        rest = np.delete(np.arange(len(clean)), [row for group in groups for row in group])
        more = themes and min(themes - len(groups), len(rest) // _TEXTS_A_THEME)
        if known and (more or not groups):
            names = np.stack([_vector_of(label, encoder) for label in known])
            groups += [rest[group] for group in missed_groups(vectors[rest], names, more, seed)]
        elif not known:
            groups = sorted(natural_groups(vectors, themes, seed), key=lambda group: -rows[group].sum())
        groups = [typical_first(group, vectors) for group in groups]
        drafts = [
            Label(name_from(words), words=tuple(words), texts=_excerpts(clean, group))
            for group, words in zip(groups, telling_words(clean, groups, vectors, encoder.encode), strict=True)
        ]
        taken = [label.id for label in known] + [other] * (other is not None)
        named = _named(drafts, list(map(str, taken)), assembly, (about or "").strip())
        return [
            Theme(own.id, own.words, round(rows[group].sum()), tuple(originals[group[:_TEXTS_SHOWN]]), own)
            for own, group in zip(named, groups, strict=True)
        ]


def _unfamiliar(model: Labeller, texts: list[str]) -> list[Array]:
    found, rows = model.unfamiliar(texts), {text: row for row, text in enumerate(texts)}
    if found and not found.groups and (found := model.unfamiliar(texts, doubtful=True)) and found.groups:
        notice("No group is clearly unfamiliar to the model. These come nearest, but a label may cover them.")
        found = found._replace(groups=found.groups[:_MOST_DOUBTFUL])
    if not (found and found.groups):
        why = "The model has met texts like all of these" if found else "This model keeps no sketch of its texts"
        notice(f"{why}, so the themes are those farthest from its labels. Read their texts: a label may cover them.")
    return [np.array([rows[text] for text in group]) for group in (found.groups if found else ())]


def _assembled(
    pipeline: PipelineSpec | Recipe, settings: Mapping[str, Any], plugins: Sequence[Path], teacher: Any
) -> Assembly:
    if teacher is None and any(part_and_option(key)[0] == _CHAT for key in settings):
        teacher = _CHAT
    assembly = assemble(pipeline, {**settings, **({} if teacher is None else {TEACHER.key: teacher})}, plugins)
    assembly.recipe()
    assembly.registry.warn_of_failures()
    check_parts(assembly.built.values())
    if not assembly.stage(ENCODER):
        raise ZscError(
            "Themes are found by an encoder, and this pipeline has none.",
            Remedy("Add $settings.", settings={"encoder": "sentence"}),
        )
    if teacher is not None and not _namer(assembly):
        raise ZscError(
            f"The teacher {teacher!r} cannot name themes.", Remedy("Leave it out, or use $teacher.", teacher=_CHAT)
        )
    return assembly


def _namer(assembly: Assembly) -> Any:
    return next((teacher for teacher in assembly.stage(TEACHER) if isinstance(teacher.part, NamesThemes)), None)


def _answers(assembly: Assembly, sample: Sequence[str], repeats: Counter[str]) -> tuple[Array, list[str], Array]:
    """The sampled texts that say something, as written and as cleaned, and how many rows each stands for."""
    written: dict[str, str] = {}
    rows: Counter[str] = Counter()
    for text, clean in zip(sample, cleaned(assembly, sample), strict=True):
        if clean:
            written.setdefault(clean, text)
            rows[clean] += repeats[text]
    scale = repeats.total() / max(1, sum(repeats[text] for text in sample))
    return np.array(list(written.values()), dtype=object), list(written), scale * np.array(list(rows.values()))


def _check_enough(texts: int, themes: int | None) -> None:
    if texts < _FEWEST_TEXTS:
        raise ZscError(
            f"Finding themes takes at least {_FEWEST_TEXTS} different texts, and there are {texts}. "
            "Check that the right column is read."
        )
    if themes and themes * _TEXTS_A_THEME > texts:
        raise ZscError(f"{texts:,} different texts are too few for {themes} themes. Ask for {texts // 2} or fewer.")


def _vector_of(label: Label, encoder: Any) -> Array:
    kinds = label.names, [label.description] * bool(label.description), label.words, label.texts
    return unit_length(np.mean([unit_length(unit_length(encoder.encode(own)).mean(axis=0)) for own in kinds if own], 0))


def _excerpts(texts: Sequence[str], group: Array) -> tuple[str, ...]:
    """Spread over the more typical rows, since the most typical alone are much alike."""
    typical = group[: max(_TEXTS_KEPT, 3 * len(group) // 4)]
    rows = typical[np.linspace(0, len(typical) - 1, min(_TEXTS_KEPT, len(typical))).round().astype(int)]
    return tuple(" ".join(texts[row].split())[:_CHARACTERS_KEPT] for row in rows)


def _named(drafts: list[Label], taken: list[str], assembly: Assembly, about: str) -> list[Label]:
    names = [draft.id for draft in drafts]
    if namer := _namer(assembly):
        written = namer.theme_names(drafts, taken, about)
        if missing := sum(not name.strip() for name in written):
            warn(f"{namer.title} gave no name for {missing} of {len(drafts)} themes. Those are named by their words.")
        names = [" ".join(new.replace(SEPARATOR, " ").split()) or old for new, old in zip(written, names, strict=True)]
    used, labels = set(map(label_key, taken)), []
    for draft, name in zip(drafts, names, strict=True):
        free, number = name, 1
        while label_key(free) in used:
            number += 1
            free = f"{name} {number}"
        used.add(label_key(free))
        labels.append(replace(draft, id=free))
    return labels
