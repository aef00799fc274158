"""Turning a pipeline's name, a recipe file or a saved recipe into checked parts."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from zsc.contract.credentials import without_secrets
from zsc.contract.errors import ZscError, did_you_mean
from zsc.contract.kinds import ENCODER, KNOWLEDGE, STAGES, Kind
from zsc.contract.task import Label, Word
from zsc.parts.guards import check_parts
from zsc.parts.options import NONE
from zsc.parts.registry import Registry
from zsc.recipes.assembly import Assembly
from zsc.recipes.draft import SET, PipelineSpec, part_and_option, read_draft
from zsc.recipes.recipe import DEFAULT_PIPELINE, Recipe
from zsc.recipes.teaching_pipeline import teaching_pipeline
from zsc.runtime.console import warn
from zsc.runtime.session import Session

_OPTIONS_OF_PLACE = ("model", "path", "url", "revision", "precision")


def assemble(
    pipeline: PipelineSpec | Recipe,
    settings: Mapping[str, Any] | None = None,
    plugins: Iterable[Path | str] = (),
    knowledge: Any = None,
) -> Assembly:
    """The pipeline with the settings laid over it. Its parts are built when they are first asked for."""
    changes = dict(settings or {}) | ({} if knowledge is None else {"knowledge": knowledge})
    if isinstance(pipeline, Recipe):
        registry = Registry(pipeline.plugins)
        return Assembly(read_draft(pipeline.content(), changes, registry), registry, pipeline.objects)
    registry = Registry(plugins)
    return Assembly(read_draft(pipeline, changes, registry), registry)


def own_or_default(assembly: Assembly, kind: Kind) -> Any:
    """The recipe's part for a stage that only some options need, or the default pipeline's if it names none."""
    return (assembly.stage(kind) or assemble(DEFAULT_PIPELINE).stage(kind))[0]


def assemble_with_teacher(
    pipeline: PipelineSpec, settings: Mapping[str, Any] | None, plugins: Sequence[Path], knowledge: Any, teacher: Any
) -> tuple[Assembly, Assembly | None]:
    """The pipeline, and any other that teaches it. The teacher gets the settings for parts that only it has."""
    settings = dict(settings or {}) | ({} if teacher is None else {"teacher": teacher})
    student = assemble(pipeline, settings, plugins, knowledge)
    if (teaching := teaching_pipeline(student.draft, student.registry)) is None:
        return student, None
    options = {key: value for key, value in settings.items() if "." in key}
    only_teachers = _part_names(assemble(teaching, options | {"teacher": NONE}, plugins)) - _part_names(student)
    theirs = {key: value for key, value in options.items() if part_and_option(key)[0] in only_teachers}
    own = {key: value for key, value in settings.items() if key not in theirs}
    return assemble(pipeline, own, plugins, knowledge), assemble(teaching, theirs | {"teacher": NONE}, plugins)


def _part_names(assembly: Assembly) -> set[str]:
    for kind in STAGES.values():
        assembly.stage(kind)
    return {*assembly.built, *assembly.lenders}


def editable(assembly: Assembly) -> dict[str, Any]:
    """The recipe's content for editing. Parts that follow its encoder or knowledge still do so."""
    recipe = assembly.recipe()
    tables = {
        name: {option: value for option, value in table.items() if (name, option) not in assembly.following}
        for name, table in recipe.tables.items()
    }
    return without_secrets(replace(recipe, tables=tables).content())


def warn_of_an_idle_encoder(assembly: Assembly) -> None:
    """Some recipes name an encoder only for the parts that a user may add."""
    held = assembly.held()
    for encoder in set(assembly.stage(ENCODER)) - held:
        if any(setting.source == SET for setting in assembly.draft.tables.get(encoder.name, {}).values()):
            others = sorted({part.name for part in held if part.kind == ENCODER})
            warn(
                f"The options for {encoder.name!r} have no effect: no part of this pipeline asks it for vectors."
                + (f" Set the options of {' or '.join(others)} instead." if others else "")
            )


def reopen(recipe: Recipe, settings: Mapping[str, Any]) -> tuple[Recipe, Assembly]:
    """Apply settings to a saved model's recipe and build its parts. Refuse any setting that would need a new fit."""
    advice = "Fit again to change that. In a saved model, you can set only a model's location or its precision."
    for key in settings:
        if "." not in key:
            raise ZscError(f"The setting {key} would change the saved model's pipeline. {advice}")
    assembly = assemble(recipe, settings)
    try:
        parts = {part.name: part for part in assembly.scoring_parts()}
    except ZscError as error:
        if settings:
            raise
        raise ZscError(f"The saved model needs a plugin that is missing or has changed. {error}") from error
    assembly.registry.warn_of_failures()
    for key in settings:
        name, option = part_and_option(key)
        if name not in parts:
            raise ZscError(
                f"The setting {key} names no part that the saved model scores with.{did_you_mean(name, parts)} "
                f"Its parts: {', '.join(sorted(parts))}."
            )
        if option not in _OPTIONS_OF_PLACE and parts[name].traits.fixed_options:
            raise ZscError(f"The setting {key} would change what the saved model was fitted with. {advice}")
        recipe = recipe.with_options({name: {option: parts[name].table[option]}})
    return recipe, assembly


def share_settings(
    pipelines: Sequence[str], settings: Mapping[str, Any], plugins: Sequence[Path], knowledge: Any = None
) -> dict[str, dict[str, Any]]:
    """Give each pipeline the settings that concern it, and check every recipe before the first one runs."""
    shares = {}
    for pipeline in pipelines:
        used = {*_part_names(assemble(pipeline, settings, plugins, knowledge)), *STAGES}
        shares[pipeline] = {key: value for key, value in settings.items() if part_and_option(key)[0] in used}
    # A setting that no pipeline uses is passed on all the same, so that it is reported as a mistake.
    stray = {key: value for key, value in settings.items() if not any(key in share for share in shares.values())}
    return {pipeline: share | stray for pipeline, share in shares.items()}


def lookup(
    source: Any,
    term: str,
    limit: int = 10,
    *,
    settings: Mapping[str, Any] | None = None,
    plugins: Sequence[Path | str] = (),
    device: str = "auto",
    cache: bool = True,
    progress: bool = True,
) -> list[Word]:
    """Ask a knowledge source for the words related to a term, best first. Keywords mean the same as in `Classifier`."""
    with Session(device, cache, progress).active():
        assembly = assemble({"knowledge": [source]}, settings, plugins)
        sources = assembly.stage(KNOWLEDGE)
        if len(sources) != 1 or not term.strip():
            raise ZscError("Give one knowledge source and a term, as in `zsc lookup wordnet dog`.")
        assembly.check_tables_are_used()
        check_parts(assembly.built.values())
        (label,) = sources[0].written([Label(term, (term,))], "")
        written = [Word(word, 1.0, sources[0].name) for word in label.words]
        return [*written, *sources[0].related([term], limit).get(term, ())][:limit]
