"""What every check does: guard the part, state its rules, and name the one that it breaks."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import asdict, is_dataclass
from typing import Any, TypeVar

import numpy as np

from zsc.contract import kinds
from zsc.contract.errors import PartError, ZscError, ZscWarning
from zsc.parts.guards import blamed_on, check_parts, guard
from zsc.parts.options import options_of
from zsc.runtime.session import Session

T = TypeVar("T")


@contextmanager
def checking(part: Any, kind: kinds.Kind) -> Iterator[Any]:
    """Yield the part in its guard, and turn whatever goes wrong into a failed assertion that names it."""
    part_class: type = type(part)
    title = f"The {kind.name} {part_class.__name__}"
    if isinstance(part, type) or kinds.missing_methods(part, kind.protocol):
        methods = " and ".join(kinds.missing_methods(None, kind.protocol))
        raise AssertionError(f"{part!r} is no {kind.name}. Pass an object with {methods}.")
    guarded = guard(part_class.__name__, kind, title, part, {}, [])
    try:
        with Session(cache=False, progress=False, reuse=False).active(), warnings.catch_warnings(), blamed_on(title):
            # Warnings about how few texts there are say nothing about the part.
            warnings.simplefilter("ignore", ZscWarning)
            options_of(part_class)
            check_parts([guarded])
            guarded.info()
            yield guarded
    except _BrokenRuleError as rule:
        raise AssertionError(f"{title} {rule}.") from None
    except (ZscError, PartError) as error:
        raise AssertionError(str(error)) from error


class _BrokenRuleError(ZscError):
    """The message completes "The part ..."."""


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise _BrokenRuleError(otherwise)


def untouched(method: Callable[..., T], *arguments: Any) -> T:
    copies = deepcopy(arguments)
    result = method(*copies)
    try:
        np.testing.assert_equal(_plain(copies), _plain(arguments))
    except AssertionError:
        raise _BrokenRuleError("changes what it is given. Work on a copy") from None
    return result


def _plain(arguments: Sequence[Any]) -> list[Any]:
    return [asdict(given) if is_dataclass(given) and not isinstance(given, type) else given for given in arguments]
