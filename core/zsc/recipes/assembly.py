"""Building and checking the parts that a recipe names. No model is loaded here."""

import dataclasses
from collections.abc import Iterable, Mapping
from dataclasses import MISSING
from pathlib import Path
from typing import Any, cast

from zsc.contract import kinds
from zsc.contract.capabilities import DependsOnLabels, Traits
from zsc.contract.errors import Remedy, ZscError, did_you_mean
from zsc.contract.kinds import Kind, missing_methods
from zsc.contract.protocols import MaskedModel, Splitter
from zsc.contract.task import Task
from zsc.parts.combined_sources import Combined
from zsc.parts.guards import Guard, KnowledgeGuard, blamed_on, guard
from zsc.parts.options import NONE, Option, as_list, options_of, plain
from zsc.parts.registry import Registry
from zsc.recipes.draft import Draft, Setting
from zsc.recipes.recipe import Recipe
from zsc.recipes.teaching_pipeline import teaching_pipeline
from zsc.runtime.console import notice

# A field for one of these takes the recipe's, unless it is given its own.
_SHARED = (kinds.SPLITTER, kinds.ENCODER, kinds.KNOWLEDGE)


class Assembly:
    """Builds a recipe's parts when they are asked for, each once. `objects` are those of a resolved `Recipe`."""

    def __init__(self, draft: Draft, registry: Registry, objects: Mapping[str, Any] | None = None) -> None:
        self.draft, self.registry = draft, registry
        # A resolved recipe has every option that its parts had when it was made.
        self._is_resolved = objects is not None
        self.built: dict[str, Guard] = {}
        # The values so far of the parts that are being built, the outermost first.
        self._building: dict[str, dict[str, Any]] = {}
        # The parts that came as objects of classes which no plugin offers, by name.
        self._objects = dict(objects or {})
        self._adopted_by_id: dict[int, Guard] = {}
        # The parts and options that took the recipe's encoder or knowledge.
        self.following: list[tuple[str, str]] = []
        # The parts and options that took their holder's value, which a recipe does not repeat.
        self._inherited: set[tuple[str, str]] = set()
        # The parts whose options another part takes for those that it was not given, such as a server's address.
        self.lenders: set[str] = set()

    def stage(self, kind: Kind) -> list[Any]:
        """Return the parts that the recipe names for one stage."""
        setting = self.draft.stages.get(kind.key)
        if kind == kinds.TEACHER and teaching_pipeline(self.draft, self.registry):
            return []
        parts = self._parts(setting, kinds.LEARNER if kind == kinds.STUDENT else kind) if setting else []
        if setting and len(parts) > 1 and not kind.several:
            hint = " To add up several, use the scorer blend." if kind == kinds.SCORER else ""
            raise ZscError(f"{setting.source} names {len(parts)} {kind.name}s, but a recipe has only one.{hint}")
        return parts

    def first_stages(self) -> list[Any]:
        """The scorer and the clusterer, which run with or without examples."""
        return [*self.stage(kinds.SCORER), *self.stage(kinds.CLUSTERER)]

    def scoring_stages(self) -> list[Any]:
        return [part for kind in kinds.SCORING for part in self.stage(kind)]

    def scoring_parts(self, *, fit_only: bool = False) -> list[Any]:
        """The parts that prediction may need."""
        needed = kinds.CLEANER, kinds.SPLITTER, *kinds.SCORING, kinds.STUDENT, kinds.SENTIMENT
        return self.parts_of((part for kind in needed for part in self.stage(kind)), fit_only=fit_only)

    @staticmethod
    def parts_of(stages: Iterable[Guard], *, fit_only: bool = False) -> list[Any]:
        return list(dict.fromkeys(part for stage in stages for part in stage.with_held(fit_only=fit_only)))

    def adapt_cleaners(self, task: Task) -> None:
        """Let each cleaner that needs to know the labels set its own options, which the recipe then keeps."""
        for old in self.stage(kinds.CLEANER):
            if isinstance(old.part, DependsOnLabels):
                with blamed_on(old.title):
                    options = old.part.options_for(task)
                    part = dataclasses.replace(cast("Any", old.part), **options)
                table = old.table | {name: plain(value) for name, value in options.items()}
                new = self.built[old.name] = dataclasses.replace(old, part=part, table=table)
                self._adopted_by_id = {key: new if one is old else one for key, one in self._adopted_by_id.items()}
                self._objects |= {old.name: part} if old.name in self._objects else {}

    def held(self) -> set[Guard]:
        """The parts that are in a field of another."""
        return {inner for part in self.built.values() for inner in part.held}

    def recipe(self) -> Recipe:
        """Build and check every part, and give the recipe that they make."""
        stages = {key: tuple(part.name for part in self.stage(kind)) for key, kind in kinds.STAGES.items()}
        for key, usual in (("expanders", '["names"]'), ("scorer", '"anchors"')):
            if not stages[key]:
                raise ZscError(f"The recipe has no {key}. Add {key} = {usual}, or extend a pipeline.")
        self.check_tables_are_used()
        tables = {name: dict(part.table) for name, part in self.built.items()}
        for name, option in self._inherited:
            tables[name].pop(option)
        for name, part in self._objects.items():
            # An object carries its own options, which may be of any type.
            plain_options = {option.name for option in options_of(part.__class__).values() if not option.kind}
            tables[name] = {key: value for key, value in tables[name].items() if key not in plain_options}
        kept = self.scoring_parts(fit_only=True)
        objects = {part.name: self._objects[part.name] for part in kept if part.name in self._objects}
        return Recipe(stages, tables, objects, self.registry.files)

    def check_tables_are_used(self) -> None:
        for name, table in self.draft.tables.items():
            unknown = "use" not in table and name not in self.registry.parts
            if name not in {*self.built, *self.lenders} and table and (unknown or name in self.draft.own):
                kind = None if unknown or "use" in table else self.registry.parts[name][0].kind
                raise ZscError(
                    f"{next(reversed(table.values())).source} sets options for {name!r}, which this pipeline does not "
                    f"use.{did_you_mean(name, self.built)} Its parts: {', '.join(sorted(self.built))}.",
                    Remedy("To use it, add $settings.", settings={kind.key: name}) if kind else "",
                )

    def _parts(self, setting: Setting, kind: Kind) -> list[Guard]:
        given = [item for item in as_list(setting.value) if item is not None and item != NONE]
        for item in given:
            if isinstance(item, type) or (not isinstance(item, str) and missing_methods(item, kind.protocol)):
                raise ZscError(f"{setting.source} gives {item!r} as the {kind.name}. Give a name, or a part object.")
        return [self._named(str(item), kind) if isinstance(item, str) else self._adopted(item, kind) for item in given]

    def _named(self, name: str, kind: Kind) -> Guard:
        if name in self.built and self.built[name].kind == kind and not self.built[name].traits.inherits_options:
            return self.built[name]
        table = dict(self.draft.tables.get(name, {}))
        used = str(table.pop("use").value) if "use" in table else name
        if name in self._objects:
            return self._with_held_parts(name, used, kind, self._objects[name], table)
        offer = self.registry.part(used, kind)
        if used != name and name in self.registry.parts:
            notice(f"Using the recipe's {name!r}, a copy of {used!r}, in place of the installed one.")

        options, traits = options_of(offer.value), Traits.of(offer.value)
        if lender := traits.shares_options_with:
            self.lenders.add(lender)
            # An option that neither part has stays, to be refused.
            lenders_own = {
                "use",
                *(key for one in self.registry.parts.get(lender, ()) for key in options_of(one.value)),
            }
            lent = self.draft.tables.get(lender, {})
            table = {key: value for key, value in lent.items() if key in options or key not in lenders_own} | table
        for key, setting in table.items():
            if key not in options:
                known = "; ".join(f"{option.name} ({option.describe()})" for option in options.values())
                none = "It has no options: a part's options are the fields of a @dataclass."
                raise ZscError(
                    f"{setting.source} gives {kind.name} {name!r} the unknown option {key!r}."
                    f"{did_you_mean(key, options)}\n" + (f"Its options: {known}." if known else none)
                )
        holder = next(reversed(self._building.values()), {}) if traits.inherits_options else {}
        inherited = {key: value for key, value in holder.items() if key in options and key not in table}
        self._inherited |= {(name, key) for key in inherited}
        values = self._values(name, kind, [options[key] for key in options if key not in inherited], table, inherited)
        title = f"The {kind.name} {name!r}" + ("" if offer.plugin.built_in else f" of the plugin {offer.plugin.name}")
        with blamed_on(title, (ValueError,)):
            part = offer.value(**values)
        return self._finish(name, used, kind, title, part, values)

    def _adopted(self, part: Any, kind: Kind) -> Guard:
        """Take in a part that was passed as an object. Its fields for other parts may still hold names or None."""
        if id(part) not in self._adopted_by_id:
            offered = self.registry.name_of(type(part))
            used = offered or type(part).__name__
            name = f"{used}-{len(self._adopted_by_id) + 1}"
            # An object inside another of the same class would otherwise get the same number.
            while name in self._building:
                name += "+"
            if not offered:
                self._objects[name] = part
            values = {field: getattr(part, field) for field in options_of(part.__class__)}
            given = {field: Setting(value, used, Path.cwd()) for field, value in values.items() if value is not None}
            self._adopted_by_id[id(part)] = self._with_held_parts(name, used, kind, part, given)
        return self._adopted_by_id[id(part)]

    def _with_held_parts(self, name: str, used: str, kind: Kind, part: Any, table: dict[str, Setting]) -> Guard:
        options = options_of(part.__class__)
        values = {field: getattr(part, field) for field in options}
        if holders := [option for option in options.values() if option.kind]:
            values = self._values(name, kind, holders, table, values)
            part = dataclasses.replace(part, **values)
        return self._finish(name, used, kind, f"The {kind.name} {used}", part, values)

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

    def _values(
        self, name: str, kind: Kind, options: list[Option], table: dict[str, Setting], known: dict[str, Any]
    ) -> dict[str, Any]:
        if name in self._building:
            raise ZscError(
                f"The part {name!r} contains itself: {' > '.join([*self._building, name])}. Break the circle."
            )
        values = self._building[name] = dict(known)
        try:
            for option in options:
                values[option.name] = self._value(name, kind, option, table.get(option.name))
            return values
        finally:
            del self._building[name]

    def _value(self, name: str, kind: Kind, option: Option, setting: Setting | None) -> Any:
        if option.kind:
            return self._held(name, kind, option, option.kind, setting)
        if setting is None:
            if self._is_resolved and option.earlier is not MISSING:
                return option.earlier
            if option.default is MISSING:
                raise ZscError(
                    f"The {kind.name} {name!r} needs the option {option.name} ({option.describe()}).",
                    Remedy("Give it as $settings, or in the recipe.", settings={f"{name}.{option.name}": "VALUE"}),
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
        """Build the part or parts that belong in one field of another part."""
        protocol = option.item_types[0]
        if setting is None and (kind, wanted) == (kinds.LEARNER, kinds.ENCODER) and option.several:
            # The encoders whose vectors are at hand, so that a learner costs no further model.
            parts = [part for part in self.parts_of(self.first_stages()) if part.kind == kinds.ENCODER]
            self.following.append((name, option.name))
        elif setting is None and (kind, wanted) == (kinds.REFINER, kinds.KNOWLEDGE) and option.several:
            # The sources that the words came from.
            parts = [part for part in self.parts_of(self.stage(kinds.EXPANDER)) if part.kind == kinds.KNOWLEDGE]
            self.following.append((name, option.name))
        else:
            parts = self._parts(setting, wanted) if setting else self._by_default(name, option, wanted)
        for part in parts:
            if missing := missing_methods(part.part, protocol):
                raise ZscError(
                    f"The {kind.name} {name!r} needs a {protocol.__name__}, but {part.name!r} has no method "
                    f"{missing[0]}. Set {name}.{option.name} to another {wanted.name}."
                )
        if not parts and (option.optional or option.default == ()):
            return None if option.optional else ()
        if not parts:
            key = wanted.key if wanted in _SHARED else f"{name}.{option.name}"
            fix = Remedy("Add $settings.", settings={key: "NAME"})
            raise ZscError(f"The {kind.name} {name!r} needs its {wanted.name}, and has none.", fix)
        if option.several:
            return tuple(parts)
        if len(parts) > 1 and wanted != kinds.KNOWLEDGE:
            raise ZscError(f"{name}.{option.name} takes one {wanted.name}, not {len(parts)}.")
        return parts[0] if len(parts) == 1 else Combined(tuple(cast("list[KnowledgeGuard]", parts)))

    def _by_default(self, name: str, option: Option, wanted: Kind) -> list[Guard]:
        protocol = option.item_types[0]
        recipes = self.stage(wanted) if wanted in _SHARED and not self._stage_is_building(wanted) else []
        # A recipe whose encoder is a masked model means it for every part that needs one. So with a splitter.
        shared = protocol in (MaskedModel, Splitter) and recipes and not missing_methods(recipes[0].part, protocol)
        if option.default_part and not shared:
            return [self._named(option.default_part, wanted)]
        self.following.append((name, option.name))
        return recipes

    def _stage_is_building(self, kind: Kind) -> bool:
        setting = self.draft.stages.get(kind.key)
        return setting is not None and any(name in self._building for name in as_list(setting.value))
