"""Telling whether a recipe's teacher is a part or another pipeline."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from zsc.contract.errors import ZscError, did_you_mean
from zsc.contract.kinds import TEACHER
from zsc.parts.options import NONE
from zsc.parts.registry import Registry
from zsc.recipes.draft import Draft


def teaching_pipeline(draft: Draft, registry: Registry) -> Any:
    """The pipeline that the key `teacher` names, if it names no part."""
    setting = draft.stages.get(TEACHER.key)
    given = setting.value if setting else None
    if setting is None or not isinstance(given, str | Path | Mapping) or given == NONE:
        return None
    if isinstance(given, Mapping):
        return given
    if isinstance(given, Path) or given.lower().endswith(".toml"):
        return setting.folder / Path(given).expanduser()
    teachers = [name for name, offers in registry.parts.items() if any(one.kind == TEACHER for one in offers)]
    if given in teachers or "use" in draft.tables.get(given, {}):
        return None
    if given not in registry.pipelines:
        registry.warn_of_failures()
        guess = did_you_mean(given, [*teachers, *registry.pipelines])
        raise ZscError(
            f"No teacher or pipeline is named {given!r}.{guess} "
            f"The teachers are {', '.join(sorted(teachers))}, and `zsc pipelines` lists the pipelines."
        )
    return str(given)
