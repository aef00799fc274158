"""`Recipe`: which part fills each stage, and the value of every option."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from zsc.contract.kinds import KINDS
from zsc.parts.options import NONE, as_list, plain

DEFAULT_PIPELINE = "auto"


@dataclass(frozen=True)
class Recipe:
    """A recipe that has been checked, with nothing inherited and no default left open. It never changes.

    `stages` has the parts' names under each key, and `tables` each part's options. `objects` has those parts that
    prediction needs and that no plugin offers, and `plugins` the files that may offer the others.
    """

    stages: Mapping[str, tuple[str, ...]]
    tables: Mapping[str, Mapping[str, Any]]
    objects: Mapping[str, Any] = field(default_factory=dict)
    plugins: tuple[Path, ...] = ()

    @classmethod
    def from_content(cls, content: Mapping[str, Any]) -> Self:
        """The recipe whose `content` this is. A stage that an earlier release did not have stays empty."""
        stages = {key: tuple(name for name in as_list(content.get(key, ())) if name != NONE) for key in KINDS}
        return cls(stages, {name: dict(table) for name, table in content.get("parts", {}).items()})

    def content(self) -> dict[str, Any]:
        """The recipe as a recipe file holds it."""
        stages = {key: list(names) if KINDS[key].several else (*names, NONE)[0] for key, names in self.stages.items()}
        tables = {name: {key: plain(value) for key, value in own.items()} for name, own in self.tables.items() if own}
        return stages | {"parts": tables}

    def with_options(self, tables: Mapping[str, Mapping[str, Any]]) -> Self:
        changed = {name: {**self.tables.get(name, {}), **table} for name, table in tables.items()}
        return replace(self, tables={**self.tables, **changed})
