"""A part's options: read from its dataclass fields, and checked against their types."""

import dataclasses
import types
from collections.abc import Sequence
from dataclasses import MISSING, dataclass
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from zsc.contract.errors import ZscError
from zsc.contract.kinds import Kind, kind_of
from zsc.contract.protocols import DEFAULT_PART

NONE = "none"
_SLOT = "{}"


class Typed(str):
    """A value typed on the command line, which is read according to the option's type."""


@dataclass(frozen=True)
class Option:
    """One field of a part. If the option is required, `default` is `dataclasses.MISSING`."""

    name: str
    hint: Any
    default: Any
    default_part: str | None
    # The value in a model that was saved before the part had this option.
    earlier: Any = MISSING

    @property
    def optional(self) -> bool:
        return type(None) in _alternatives(self.hint)

    @property
    def several(self) -> bool:
        return any(_is_sequence(hint) for hint in _alternatives(self.hint))

    @property
    def item_types(self) -> list[Any]:
        """The types that the value, or each of its items, can have."""
        hints = [get_args(hint)[0] if _is_sequence(hint) else hint for hint in _alternatives(self.hint)]
        return [item for hint in hints for item in _alternatives(hint) if item is not type(None)]

    @property
    def kind(self) -> Kind | None:
        """The kind of part that the field holds, if it holds parts."""
        return kind_of(self.item_types[0])

    def describe(self) -> str:
        """The type and the default, as in "int, default 1"."""
        names = [self.kind.name] if self.kind else [name for hint in self.item_types for name in _type_names(hint)]
        described = ("list of " if self.several else "") + " or ".join(names)
        if self.default_part:
            return f"{described}, default {self.default_part}"
        if self.kind and self.kind.key in ("splitter", "encoder", "knowledge"):
            return f"{described}, default the recipe's"
        return f"{described}, " + ("required" if self.default is MISSING else f"default {_shown(self.default)}")

    def parse(self, given: Any, folder: Path) -> Any:
        """Convert a value to the option's type, or raise ValueError with the reason. Paths start from `folder`."""
        from pydantic import ConfigDict, TypeAdapter, ValidationError

        if self.optional and (given is None or given == NONE):
            return None
        if self.several:
            given = [self._with_path(item, folder) for item in as_list(given)]
        else:
            given = self._with_path(given, folder)
        if isinstance(given, bool) and not {bool, Any} & set(self.item_types):
            raise ValueError("input should not be true or false")
        config = ConfigDict(arbitrary_types_allowed=True, allow_inf_nan=False)
        try:
            return TypeAdapter(tuple[self.hint], config=config).validate_python((given,))[0]  # type: ignore[name-defined]
        except ValidationError as error:
            reason = error.errors()[0]["msg"]
            raise ValueError(reason[0].lower() + reason[1:]) from error

    def _with_path(self, given: Any, folder: Path) -> Any:
        if Path in self.item_types and isinstance(given, str | Path):
            path = (folder / Path(given).expanduser()).resolve()
            # An option that takes text too, such as a model's name, is a path only if something is there.
            if str not in self.item_types or isinstance(given, Path) or path.exists():
                return path
        return str(given) if isinstance(given, str) else given


@cache
def options_of(part_class: type) -> dict[str, Option]:
    if not dataclasses.is_dataclass(part_class):
        return {}
    try:
        hints = get_type_hints(part_class, include_extras=True)
    except NameError as error:
        raise ZscError(f"Cannot read the options of {part_class.__name__}: {error}. Import it at run time.") from error
    return {
        field.name: Option(
            field.name,
            hints[field.name],
            field.default if field.default_factory is MISSING else field.default_factory(),
            field.metadata.get(DEFAULT_PART),
            field.metadata.get("earlier", MISSING),
        )
        for field in dataclasses.fields(part_class)
        if field.init
    }


def as_list(given: Any) -> list[Any]:
    """Make a list of one value or several. Typed text can be a TOML array or a list with commas."""
    if isinstance(given, Typed):
        import tomllib

        try:
            if given.startswith("["):
                return list(tomllib.loads(f"value = {given}")["value"])
        except (ValueError, RecursionError):
            pass  # Not an array after all, as in a template that opens with a bracket.
        items = [item.strip() for item in given.strip("" if _SLOT in given else "[]").split(",") if item.strip()]
        # A piece without a slot is no template, so its comma belongs to the sentence.
        return [str(given)] if _SLOT in given and not all(_SLOT in item for item in items) else items
    return list(given) if isinstance(given, list | tuple) else [given]


def plain(value: Any) -> Any:
    """Convert an option's value to a form that TOML and JSON can hold."""
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return NONE if value is None else str(value) if isinstance(value, Path) else value


def _alternatives(hint: Any) -> list[Any]:
    if get_origin(hint) is Annotated:
        return _alternatives(get_args(hint)[0])
    if get_origin(hint) in (Union, types.UnionType):
        return [alternative for member in get_args(hint) for alternative in _alternatives(member)]
    return [hint]


def _is_sequence(hint: Any) -> bool:
    return get_origin(hint) in (tuple, list, Sequence)


def _type_names(hint: Any) -> list[str]:
    if get_origin(hint) is Literal:
        return [str(choice) for choice in get_args(hint)]
    return [{Path: "path", str: "text"}.get(hint) or getattr(hint, "__name__", str(hint))]


def _shown(value: Any) -> str:
    import json

    return NONE if value is None else json.dumps(plain(value), ensure_ascii=False, default=str)
