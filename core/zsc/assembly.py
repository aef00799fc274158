"""From a recipe to checked parts. No model is loaded here."""

import dataclasses
from dataclasses import MISSING
from pathlib import Path
from typing import Any

from zsc.console import notice, warn
from zsc.errors import ZscError, did_you_mean
from zsc.guards import Guard, blamed_on, guard
from zsc.kinds import ENCODER, KINDS, KNOWLEDGE, SCORER, Kind, missing_methods
from zsc.options import NONE, Option, as_list, options_of, plain
from zsc.protocols import MaskedModel
from zsc.recipes import SET, Recipe, Setting
from zsc.registry import Registry
from zsc.sources import Combined


class Assembly:
    """Builds a recipe's parts when they are asked for, each once."""

    def __init__(self, recipe: Recipe, registry: Registry) -> None:
        self.recipe, self.registry = recipe, registry
        self.built: dict[str, Guard] = {}
        self._building: list[str] = []
        self._objects: dict[int, Guard] = {}
        # The parts and options that took the recipe's encoder or knowledge.
        self._following: list[tuple[str, str]] = []

    def stage(self, kind: Kind) -> list[Any]:
        """The parts under one of the recipe's keys."""
        setting = self.recipe.stages.get(kind.key)
        parts = self._parts(setting, kind) if setting else []
        if setting and len(parts) > 1 and not kind.several:
            hint = " The scorer blend adds up several." if kind == SCORER else ""
            raise ZscError(f"{setting.source} names {len(parts)} {kind.name}s. A recipe has one.{hint}")
        return parts

    def resolved(self) -> dict[str, Any]:
        """Check the whole recipe, and give it with nothing inherited and every option's value."""
        content: dict[str, Any] = {}
        for kind in KINDS.values():
            names = [part.name for part in self.stage(kind)]
            content[kind.key] = names if kind.several else (names or [NONE])[0]
        for key, usual in (("expanders", '["names"]'), ("scorer", '"anchors"')):
            if content[key] in ([], NONE):
                raise ZscError(f"The recipe has no {key}. Add {key} = {usual}, or extend a pipeline.")
        self.check_tables_are_used()
        return content | {"parts": {name: part.table for name, part in self.built.items() if part.table}}

    def editable(self) -> dict[str, Any]:
        """The resolved recipe, in which a change of the encoder or the knowledge still reaches the parts."""
        content = self.resolved()
        tables = {
            name: {option: value for option, value in table.items() if (name, option) not in self._following}
            for name, table in content["parts"].items()
        }
        return content | {"parts": {name: table for name, table in tables.items() if table}}

    def check_tables_are_used(self) -> None:
        for name, table in self.recipe.tables.items():
            unknown = "use" not in table and name not in self.registry.parts
            if name not in self.built and table and (unknown or name in self.recipe.own):
                kind = None if unknown or "use" in table else self.registry.parts[name][0].kind
                raise ZscError(
                    f"{next(reversed(table.values())).source} sets options for {name!r}, which this pipeline does not "
                    f"use.{did_you_mean(name, self.built)} Its parts: {', '.join(sorted(self.built))}."
                    + (f" To use it, add --set {kind.key}={name}." if kind else "")
                )

    def warn_of_an_idle_encoder(self) -> None:
        """Some recipes name an encoder only for the parts that a user may add."""
        held = {inner for part in self.built.values() for inner in part.held}
        for encoder in set(self.stage(ENCODER)) - held:
            if any(setting.source == SET for setting in self.recipe.tables.get(encoder.name, {}).values()):
                others = sorted(name for name, part in self.built.items() if part.kind == ENCODER and part in held)
                warn(
                    f"The options for {encoder.name!r} have no effect: no part of this pipeline asks it for vectors."
                    + (f" Set those of {' or '.join(others)}." if others else "")
                )

    def _parts(self, setting: Setting, kind: Kind) -> list[Guard]:
        given = [item for item in as_list(setting.value) if item is not None and item != NONE]
        for item in given:
            if isinstance(item, type) or (not isinstance(item, str) and missing_methods(item, kind.protocol)):
                raise ZscError(f"{setting.source} gives {item!r} as the {kind.name}. Give a name, or a part object.")
        return [self._named(str(item), kind) if isinstance(item, str) else self._adopted(item, kind) for item in given]

    def _named(self, name: str, kind: Kind) -> Guard:
        if name in self.built and self.built[name].kind == kind:
            return self.built[name]
        table = dict(self.recipe.tables.get(name, {}))
        used = str(table.pop("use").value) if "use" in table else name
        offer = self.registry.part(used, kind)
        if used != name and name in self.registry.parts:
            notice(f"Using the recipe's {name!r}, a copy of {used!r}, in place of the installed one.")

        options = options_of(offer.value)
        for key, setting in table.items():
            if key not in options:
                known = "; ".join(f"{option.name} ({option.describe()})" for option in options.values())
                none = "It has no options: a part's options are the fields of a @dataclass."
                raise ZscError(
                    f"{setting.source} gives {kind.name} {name!r} the unknown option {key!r}."
                    f"{did_you_mean(key, options)}\n" + (f"Its options: {known}." if known else none)
                )
        values = self._values(name, kind, list(options.values()), table)
        title = f"The {kind.name} {name!r}" + ("" if offer.plugin.built_in else f" of the plugin {offer.plugin.name}")
        with blamed_on(title):
            part = offer.value(**values)
        return self._finish(name, used, kind, title, part, values)

    def _adopted(self, part: Any, kind: Kind) -> Guard:
        """A part that came as an object. Those of its fields that hold parts can still hold names, or None."""
        key = id(part)
        part_type: type = type(part)
        if key not in self._objects:
            used = self.registry.name_of(part_type) or part_type.__name__
            name, options = f"{used}-{len(self._objects) + 1}", options_of(part_type)
            values = {field: getattr(part, field) for field in options}
            holders = [option for option in options.values() if option.kind]
            if holders:
                given = {
                    field: Setting(value, used, Path.cwd()) for field, value in values.items() if value is not None
                }
                values |= self._values(name, kind, holders, given)
                part = dataclasses.replace(part, **values)
            self._objects[key] = self._finish(name, used, kind, f"The {kind.name} {used}", part, values)
        return self._objects[key]

    def _finish(self, name: str, used: str, kind: Kind, title: str, part: Any, values: dict[str, Any]) -> Guard:
        table: dict[str, Any] = {} if used == name else {"use": used}
        held: list[Guard] = []
        part_type: type = type(part)
        for field, value in values.items():
            if options_of(part_type)[field].kind and value is not None:
                members: Any = value.sources if isinstance(value, Combined) else value
                held += as_list(members)
                value = [member.name for member in members] if isinstance(members, tuple) else members.name
            table[field] = plain(value)
        self.built[name] = guard(name, kind, title, part, table, held)
        return self.built[name]

    def _values(self, name: str, kind: Kind, options: list[Option], table: dict[str, Setting]) -> dict[str, Any]:
        if name in self._building:
            raise ZscError(
                f"The part {name!r} contains itself: {' > '.join([*self._building, name])}. Break the circle."
            )
        self._building.append(name)
        try:
            return {option.name: self._value(name, kind, option, table.get(option.name)) for option in options}
        finally:
            self._building.pop()

    def _value(self, name: str, kind: Kind, option: Option, setting: Setting | None) -> Any:
        if option.kind:
            return self._held(name, kind, option, option.kind, setting)
        if setting is None:
            if option.default is MISSING:
                raise ZscError(
                    f"The {kind.name} {name!r} needs the option {option.name} ({option.describe()}). "
                    f"Give it as --set {name}.{option.name}=VALUE, or in the recipe."
                )
            return option.default
        try:
            return option.parse(setting.value, setting.folder)
        except ValueError as error:
            raise ZscError(
                f"{setting.source} gives {name}.{option.name} the value {setting.value!r}, but {error}. "
                f"The option is: {option.describe()}."
            ) from error

    def _held(self, name: str, kind: Kind, option: Option, wanted: Kind, setting: Setting | None) -> Any:
        """The value of a field that holds parts."""
        protocol = option.item_types[0]
        parts = self._parts(setting, wanted) if setting else self._by_default(name, option, wanted)
        for part in parts:
            if missing := missing_methods(part.part, protocol):
                raise ZscError(
                    f"The {kind.name} {name!r} needs a {protocol.__name__}, and {part.name!r} is none: it has no "
                    f"{missing[0]}. Give {name}.{option.name} another {wanted.name}."
                )
        if not parts and (option.optional or option.default == ()):
            return None if option.optional else ()
        if not parts:
            fix = f"{wanted.key}=NAME" if wanted in (ENCODER, KNOWLEDGE) else f"{name}.{option.name}=NAME"
            raise ZscError(f"The {kind.name} {name!r} needs its {wanted.name}, and has none. Add --set {fix}.")
        if option.several:
            return tuple(parts)
        if len(parts) > 1 and wanted != KNOWLEDGE:
            raise ZscError(f"{name}.{option.name} takes one {wanted.name}, not {len(parts)}.")
        return parts[0] if len(parts) == 1 else Combined(tuple(parts))

    def _by_default(self, name: str, option: Option, wanted: Kind) -> list[Guard]:
        protocol = option.item_types[0]
        recipes = self.stage(wanted) if wanted in (ENCODER, KNOWLEDGE) and not self._stage_is_building(wanted) else []
        # A recipe whose encoder is a masked model means it for every part that needs one.
        shared = protocol is MaskedModel and recipes and not missing_methods(recipes[0].part, protocol)
        if option.default_part and not shared:
            return [self._named(option.default_part, wanted)]
        self._following.append((name, option.name))
        return recipes

    def _stage_is_building(self, kind: Kind) -> bool:
        setting = self.recipe.stages.get(kind.key)
        return setting is not None and any(name in self._building for name in as_list(setting.value))
