"""What comes before a fit: checking the options, reading the texts, and choosing the pipeline that suits them."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from zsc.contract.kinds import SCORING, TEACHER
from zsc.contract.task import Label, Task
from zsc.model.cleaning import cleaned
from zsc.model.decisions import Rules
from zsc.model.fitting import check_before_fitting
from zsc.model.framing import check_reads_a_scale, framed
from zsc.model.labels import labels_in_order
from zsc.model.languages import TEXTS_READ, other_language
from zsc.model.scales import check_steps
from zsc.model.training_data import Examples, Known, make_task
from zsc.recipes.assembly import Assembly
from zsc.recipes.draft import PipelineSpec, part_and_option
from zsc.recipes.recipe import PIPELINE_FOR_OTHER_LANGUAGES, is_the_default
from zsc.recipes.resolving import assemble_with_teacher
from zsc.runtime.console import notice


class Prepared(NamedTuple):
    """`teaching` is the pipeline that teaches this one, if any. `given` are the user's examples."""

    pipeline: PipelineSpec
    assembly: Assembly
    teaching: Assembly | None
    task: Task
    given: Examples
    known: Known


def prepare(
    options: Mapping[str, Any],
    rules: Rules,
    earlier: Known,
    texts: Iterable[Any],
    y: Iterable[Any] | None,
    answered: bool,
) -> Prepared:
    """`options` are a classifier's parameters, and `answered` says that a teacher's earlier answers will be added."""
    in_order = labels_in_order(options["labels"], rules.other)
    labels, pipeline = sorted(in_order, key=lambda label: label.id), options["pipeline"]
    if options["scale"]:
        check_steps(in_order, rules.multi_label)
    assembly, teaching = _assemble(pipeline, options, labels, rules)

    reading = {name: options[name] for name in ("fit_rows", "seed", "balanced", "about")}
    task, given, known = make_task(labels, texts, y, rules=rules, earlier=earlier, **reading)
    if better := pipeline_for_language(pipeline, options["settings"], assembly, [*task.texts[:TEXTS_READ], *given]):
        pipeline = better
        assembly, teaching = _assemble(pipeline, options, labels, rules)
    taught = bool(given or known or answered or teaching or assembly.stage(TEACHER))
    task = framed(assembly, task, in_order if options["scale"] else (), taught=taught)
    return Prepared(pipeline, assembly, teaching, task, given, known)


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
        f"pipeline {PIPELINE_FOR_OTHER_LANGUAGES}. To use the English models, add --pipeline {pipeline}."
    )
    return PIPELINE_FOR_OTHER_LANGUAGES


def plugin_files(plugins: Iterable[Path | str] | Path | str) -> tuple[Path, ...]:
    return tuple(Path(file).resolve() for file in ([plugins] if isinstance(plugins, str | Path) else plugins))


def _assemble(
    pipeline: PipelineSpec, options: Mapping[str, Any], labels: list[Label], rules: Rules
) -> tuple[Assembly, Assembly | None]:
    assembly, teaching = assemble_with_teacher(
        pipeline, options["settings"], plugin_files(options["plugins"]), options["knowledge"], options["teacher"]
    )
    check_before_fitting(assembly, labels, rules)
    if options["scale"]:
        check_reads_a_scale(assembly)
    if options["cluster"]:
        from zsc.distributed.driver import check_cluster

        check_cluster(options["cluster"], assembly.recipe().without(TEACHER.key))
    return assembly, teaching


def _sets_the_method(settings: Mapping[str, Any], assembly: Assembly) -> bool:
    """Such settings were meant for the default's own parts, which another pipeline may not have."""
    method = {
        "encoder",
        *(kind.key for kind in SCORING[:2]),
        *(one.name for one in assembly.parts_of(assembly.first_stages())),
    }
    return any(part_and_option(key)[0] in method for key in settings)
