"""`Recipe`: which part fills each stage, and the value of every option."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from zsc.contract.credentials import without_secrets
from zsc.contract.kinds import SENTIMENT, SPLITTER, STAGES, STUDENT
from zsc.parts.options import NONE, as_list, plain


class _Unchosen(str):
    """Equal to the name, but tells a default from a user's choice of the same pipeline, in copies and pickles too."""


DEFAULT_PIPELINE: str = _Unchosen("auto")
PIPELINE_FOR_OTHER_LANGUAGES = "multilingual"


def is_the_default(pipeline: object) -> bool:
    return isinstance(pipeline, _Unchosen)


@dataclass(frozen=True)
class Recipe:
    """A recipe that has been checked, with every inherited value and every default filled in. It never changes.

    `stages` names the parts of each stage, and `tables` holds each part's options. `objects` holds the parts that
    prediction needs and that no plugin offers. `plugins` lists the plugin files in which other parts may be found.
    """

    stages: Mapping[str, tuple[str, ...]]
    tables: Mapping[str, Mapping[str, Any]]
    objects: Mapping[str, Any] = field(default_factory=dict)
    plugins: tuple[Path, ...] = ()

    @classmethod
    def from_content(cls, content: Mapping[str, Any]) -> Self:
        """Rebuild a recipe from what `content` returned. A stage that an earlier release did not have stays empty."""
        stages = {key: tuple(name for name in as_list(content.get(key, ())) if name != NONE) for key in STAGES}
        return cls(stages, {name: dict(table) for name, table in content.get("parts", {}).items()})

    def content(self) -> dict[str, Any]:
        """Return the recipe as a dictionary with the keys of a recipe file."""
        stages = {key: list(names) if STAGES[key].several else (*names, NONE)[0] for key, names in self.stages.items()}
        for kind in (SPLITTER, SENTIMENT, STUDENT):
            if not self.stages.get(kind.key):
                stages.pop(kind.key, None)
        tables = {name: {key: plain(value) for key, value in own.items()} for name, own in self.tables.items() if own}
        return stages | {"parts": tables}

    def __getstate__(self) -> dict[str, Any]:
        return without_secrets(vars(self))

    def without(self, key: str) -> Self:
        """The recipe with this stage left empty."""
        tables = {name: table for name, table in self.tables.items() if name not in self.stages[key]}
        return replace(self, stages={**self.stages, key: ()}, tables=tables)

    def with_options(self, tables: Mapping[str, Mapping[str, Any]]) -> Self:
        changed = {name: {**self.tables.get(name, {}), **table} for name, table in tables.items()}
        return replace(self, tables={**self.tables, **changed})
