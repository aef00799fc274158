"""Pins what programs may rely on. A released line of the list never changes or goes; new lines are added on purpose."""

import dataclasses
import inspect
from pathlib import Path

import zsc
from zsc import testing
from zsc.cli import cli
from zsc.contract.hooks import Hooks
from zsc.contract.kinds import STAGES
from zsc.parts.options import options_of
from zsc.parts.registry import Registry

PINNED = Path(__file__).parent / "fixtures" / "public_surface.txt"


def parameters(name, function):
    """A line for each parameter, so that a new optional one changes no old line."""
    yield name
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        if parameter.name != "self":
            where = "keyword" if parameter.kind is parameter.KEYWORD_ONLY else f"place {place}"
            default = "" if parameter.default is parameter.empty else f" = {parameter.default!r}"
            yield f"{name}({parameter.name}{default}) {where}"


def python_names(module):
    for name in module.__all__:
        value, full = getattr(module, name), f"{module.__name__}.{name}"
        own = getattr(value, "__module__", "").startswith("zsc")
        yield full
        if own and (inspect.isfunction(inspect.unwrap(value)) or _is_built_by_users(value)):
            yield from parameters(full, value)
        classes = [base for base in getattr(value, "__mro__", ()) if base is value or base.__name__ == "Labeller"]
        for member, held in (pair for one in classes if own for pair in vars(one).items()):
            # scikit-learn adds the set_*_request methods.
            if member.startswith("_") or member.endswith("_request"):
                continue
            if inspect.isfunction(held) or isinstance(held, classmethod):
                yield from parameters(f"{full}.{member}", getattr(value, member))
            elif isinstance(held, property):
                yield f"{full}.{member}"


def _is_built_by_users(value):
    return value in (zsc.Classifier, zsc.SavedModel) or dataclasses.is_dataclass(value) or hasattr(value, "_fields")


def command_line():
    for name, command in cli.commands.items():
        yield f"zsc {name}"
        for parameter in command.params:
            # An option that can be repeated still takes a single value.
            kinds = ["flag"] if getattr(parameter, "is_flag", False) else ["value", *["values"] * parameter.multiple]
            yield from (f"zsc {name} {spelling} {kind}" for spelling in parameter.opts for kind in kinds)


def recipes():
    registry = Registry()
    yield from (f"hook {name}" for name in vars(Hooks) if name.startswith("zsc_"))
    yield from (f"recipe key {key}" for key in STAGES)
    yield from (f"pipeline {name}" for name, offers in registry.pipelines.items() if offers[0].plugin.built_in)
    for offer in (offer for offers in registry.parts.values() for offer in offers if offer.plugin.built_in):
        yield f"{offer.kind.name} {offer.name}"
        yield from (f"{offer.kind.name} {offer.name}.{option}" for option in options_of(offer.value))


def surface():
    return {*python_names(zsc), *python_names(testing), *command_line(), *recipes()}


def test_nothing_public_has_changed_or_gone():
    assert sorted(set(PINNED.read_text().splitlines()) - surface()) == []


def test_nothing_has_become_public_by_accident():
    assert sorted(surface() - set(PINNED.read_text().splitlines())) == []
