"""What comes before a fit: checking the options, reading the texts, and choosing the pipeline that suits them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from zsc.contract.errors import Remedy
from zsc.contract.kinds import LEARNER, SCORING, SENTIMENT, TEACHER
from zsc.contract.task import Example, Label, Task
from zsc.model.cleaning import cleaned
from zsc.model.decisions import Rules
from zsc.model.fitting.continuing import goes_on, is_new
from zsc.model.fitting.framing import check_scale, framed, with_catch_all, with_catch_all_as_a_topic
from zsc.model.fitting.training_data import make_task
from zsc.model.labels.checking import labels_in_order
from zsc.model.languages import TEXTS_READ, other_language, refuse_english_tones
from zsc.model.model import Examples, Known, Model
from zsc.parts.guards import check_parts
from zsc.recipes.assembly import Assembly
from zsc.recipes.draft import PipelineSpec, part_and_option
from zsc.recipes.recipe import PIPELINE_FOR_OTHER_LANGUAGES, is_the_default
from zsc.recipes.resolving import assemble_with_teacher, own_or_default, warn_of_an_idle_encoder
from zsc.runtime.console import notice


class Prepared(NamedTuple):
    """`teaching` is the pipeline that teaches this one, if any. `given` are the user's examples, new or recalled."""

    pipeline: PipelineSpec
    assembly: Assembly
    teaching: Assembly | None
    task: Task
    given: Examples
    # The new examples in their order, with any tones.
    as_given: Sequence[Example]
    known: Known
    rules: Rules
    fit_rows: int
    # The loaded model, if the fit is to go on from it.
    start: Model | None


def prepare(
    options: Mapping[str, Any],
    rules: Rules,
    loaded: Model | None,
    texts: Iterable[Any],
    y: Iterable[Any] | None,
    answered: bool,
    must_go_on: bool = False,
) -> Prepared:
    """`options` are a classifier's parameters, and `answered` says that a teacher's earlier answers will be added."""
    named, pipeline = labels_in_order(options["labels"], rules.other), options["pipeline"]
    assembly, teaching = _assemble(pipeline, options)
    in_order, rules = with_catch_all(assembly, named, rules, loaded.ids if loaded else ())
    labels = sorted(in_order, key=lambda label: label.id)
    if options["scale"]:
        check_scale(assembly, in_order, rules)
    _check(assembly, labels, rules, options["cluster"])

    reading = {name: options[name] for name in ("fit_rows", "seed", "balanced", "about")}
    earlier = loaded.known if loaded else {}
    task, given, as_given, known = make_task(labels, texts, y, rules=rules, earlier=earlier, **reading)
    if len(in_order) < len(named) and (taught := with_catch_all_as_a_topic(task, given, as_given)):
        in_order, labels, rules = named, sorted(named, key=lambda label: label.id), replace(rules, other=None)
        task, given = replace(task, labels=labels, other=None), taught
    if better := pipeline_for_language(pipeline, options["settings"], assembly, [*task.texts[:TEXTS_READ], *given]):
        pipeline = better
        assembly, teaching = _assemble(pipeline, options)
        _check(assembly, labels, rules, options["cluster"])
    has_teacher = bool(answered or teaching or assembly.stage(TEACHER))
    task = framed(assembly, task, in_order, options["scale"], taught=has_teacher or bool(given or known))

    start = None
    if loaded and goes_on(loaded, assembly, task, given, must=must_go_on):
        changed = {name: value for name in ("about", "seed") if (value := getattr(task, name)) != getattr(loaded, name)}
        start = replace(loaded, **changed) if changed else loaded
    if rules.sentiment and not assembly.stage(SENTIMENT):
        refuse_english_tones(task.texts)
    # Without a learner, a saved model could learn the new examples only by forgetting the old.
    needed = [LEARNER] * bool(start and (has_teacher or is_new(start.known, given))) + [SENTIMENT] * rules.sentiment
    if added := {kind.key: own_or_default(assembly, kind).name for kind in needed if not assembly.stage(kind)}:
        assembly, teaching = _assemble(pipeline, {**options, "settings": {**(options["settings"] or {}), **added}})
    for own in filter(None, (assembly, teaching)):
        own.adapt_cleaners(task)
    return Prepared(pipeline, assembly, teaching, task, given, as_given, known, rules, options["fit_rows"], start)


def pipeline_for_language(
    pipeline: PipelineSpec, settings: Mapping[str, Any] | None, assembly: Assembly, texts: Sequence[str]
) -> str | None:
    """The pipeline that takes the default's place, if the texts are not in English."""
    if not is_the_default(pipeline) or _sets_the_method(settings or {}, assembly):
        return None
    if not (found := other_language(cleaned(assembly, texts[:TEXTS_READ]))):
        return None
    notice(
        f"About {found[1]:.0%} of the texts are not in English (most often {found[0]!r}), so zsc uses the "
        f"pipeline {PIPELINE_FOR_OTHER_LANGUAGES}.",
        Remedy("To use the English models, add $pipeline.", pipeline=str(pipeline)),
    )
    return PIPELINE_FOR_OTHER_LANGUAGES


def check_before_fitting(assembly: Assembly, labels: Sequence[Label], rules: Rules) -> None:
    """Find every mistake that shows without a model."""
    assembly.recipe()
    assembly.registry.warn_of_failures()
    warn_of_an_idle_encoder(assembly)
    check_parts(assembly.built.values())
    rules.check([label.id for label in labels], assembly.first_stages())


def plugin_files(plugins: Iterable[Path | str] | Path | str) -> tuple[Path, ...]:
    return tuple(Path(file).resolve() for file in ([plugins] if isinstance(plugins, str | Path) else plugins))


def _assemble(pipeline: PipelineSpec, options: Mapping[str, Any]) -> tuple[Assembly, Assembly | None]:
    assembly, teaching = assemble_with_teacher(
        pipeline, options["settings"], plugin_files(options["plugins"]), options["knowledge"], options["teacher"]
    )
    assembly.recipe()
    return assembly, teaching


def _check(assembly: Assembly, labels: list[Label], rules: Rules, cluster: str | None) -> None:
    check_before_fitting(assembly, labels, rules)
    if cluster:
        from zsc.distributed.driver import check_cluster

        check_cluster(cluster, assembly.recipe().without(TEACHER.key))


def _sets_the_method(settings: Mapping[str, Any], assembly: Assembly) -> bool:
    """Such settings were meant for the default's own parts, which another pipeline may not have."""
    method = {
        "encoder",
        *(kind.key for kind in SCORING[:2]),
        *(one.name for one in assembly.parts_of(assembly.first_stages(), fit_only=True)),
    }
    return any(part_and_option(key)[0] in method for key in settings)
