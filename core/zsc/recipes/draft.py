"""Reading recipes, and laying `extends` and settings over one another."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from zsc.contract.errors import ZscError, did_you_mean
from zsc.contract.kinds import STAGES
from zsc.parts.options import as_list
from zsc.parts.registry import Registry

MAX_DEPTH = 20
MAX_BYTES = 1_000_000
SET = "A setting"

PipelineSpec: TypeAlias = str | Path | Mapping[str, Any]


class Setting(NamedTuple):
    """A value, with the recipe or flag that gave it and the folder that its paths start from."""

    value: Any
    source: str
    folder: Path


@dataclass
class Draft:
    """A recipe as it was written, before any check. `own` names the tables that were not inherited."""

    stages: dict[str, Setting] = field(default_factory=dict)
    tables: dict[str, dict[str, Setting]] = field(default_factory=dict)
    own: set[str] = field(default_factory=set)
    files: list[Path] = field(default_factory=list)

    def paths(self) -> list[Path]:
        """List the files that the recipe was read from, and every option's value that could be a path."""
        settings = (setting for table in self.tables.values() for setting in table.values())
        named = ((folder, item) for value, _, folder in settings for item in as_list(value))
        return self.files + [folder / item for folder, item in named if isinstance(item, str | Path)]

    def lay_over(self, content: Mapping[str, Any], source: str, folder: Path) -> None:
        """Apply another recipe on top of this one. Its stages replace these, and its options are merged in."""
        for key, value in content.items():
            if key in STAGES:
                self.stages[key] = Setting(value, source, folder)
            elif key != "parts":
                raise ZscError(
                    f"{source} has the unknown key {key!r}.{did_you_mean(key, STAGES)} The keys are "
                    f"{', '.join(STAGES)}; a part's option is PART.OPTION, or goes under [parts.PART] in a file."
                )
        tables = content.get("parts", {})
        if not isinstance(tables, Mapping) or not all(isinstance(table, Mapping) for table in tables.values()):
            raise ZscError(f"{source} has a stray value under `parts`. Put a part's options under [parts.PART].")
        for name, table in tables.items():
            merged = self.tables.setdefault(name, {})
            # The inherited options were meant for another class, so they are dropped.
            if "use" in table and table["use"] != (merged["use"].value if "use" in merged else name):
                merged.clear()
            merged.update({option: Setting(value, source, folder) for option, value in table.items()})
        self.own = set(tables)


def read_draft(pipeline: PipelineSpec, settings: Mapping[str, Any], registry: Registry) -> Draft:
    """The recipe of a pipeline's name, a file or a dictionary, with the settings laid over it."""
    draft = _read(pipeline, Path.cwd(), registry, ())
    if settings:
        content: dict[str, Any] = {"parts": {}}
        for key, value in settings.items():
            name, option = part_and_option(key)
            if "." in key.removeprefix("parts."):
                content["parts"].setdefault(name, {})[option] = value
            else:
                content[key] = value
        draft.lay_over(content, SET, Path.cwd())
    return draft


def part_and_option(key: str) -> tuple[str, str]:
    """Split a setting's key into the part's name and the option's. For a stage's key, the option is empty."""
    name, _, option = key.removeprefix("parts.").partition(".")
    return name, option


def summary_of(offered: Any) -> str:
    """Return a recipe's description, which is the comment on its first line."""
    if isinstance(offered, Mapping):
        return ""
    first = (offered if isinstance(offered, str) else _file_text(offered)).lstrip().partition("\n")[0]
    return first.removeprefix("#").strip() if first.startswith("#") else ""


def _read(pipeline: PipelineSpec, folder: Path, registry: Registry, extending: tuple[str, ...]) -> Draft:
    given: Any = pipeline
    if isinstance(pipeline, Mapping):
        source, identity = "The recipe", str(id(pipeline))
    elif isinstance(pipeline, Path) or pipeline.lower().endswith(".toml"):
        given = (folder / Path(pipeline).expanduser()).resolve()
        source, identity = given.name, str(given)
    else:
        if pipeline not in registry.pipelines and (folder / f"{pipeline}.toml").is_file():
            raise ZscError(f"No pipeline is named {pipeline!r}. For the recipe file, write {pipeline}.toml.")
        given = registry.pipeline(pipeline).value
        source = identity = f"The pipeline {pipeline!r}"
    if identity in extending:
        raise ZscError(f"{source} extends itself, directly or through others. Remove one `extends`.")
    if len(extending) > MAX_DEPTH:
        raise ZscError(f"{source} is more than {MAX_DEPTH} `extends` deep. Merge some of the recipes.")

    files = [given] if isinstance(given, Path) else []
    if files:
        given, folder = _file_text(given), given.parent
    try:
        content = dict(tomllib.loads(given) if isinstance(given, str) else given)
    except (ValueError, TypeError, RecursionError) as error:
        raise ZscError(f"{source} is not valid TOML: {error}. `zsc pipelines NAME` prints a recipe to copy.") from error

    parent = content.pop("extends", None)
    if parent is not None and not isinstance(parent, str | Path | Mapping):
        raise ZscError(f"{source} gives `extends` the value {parent!r}. Give one pipeline's name or one file.")
    draft = Draft() if parent is None else _read(parent, folder, registry, (*extending, identity))
    draft.lay_over(content, source, folder)
    draft.files += files
    return draft


def _file_text(file: Path) -> str:
    try:
        if file.stat().st_size > MAX_BYTES:
            raise ZscError(f"{file} is over {MAX_BYTES:,} bytes, too large for a recipe. Check the path.")
        return file.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise ZscError(f"Cannot read the recipe {file}: {error.strerror}. Check the path.") from error
    except UnicodeDecodeError as error:
        raise ZscError(f"The recipe {file} is not UTF-8. Save it as UTF-8.") from error
