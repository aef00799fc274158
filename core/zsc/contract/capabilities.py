"""What a part may do beyond the methods of its kind. zsc treats its own parts and a plugin's by these alone."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Protocol, Self, runtime_checkable

from zsc.contract.protocols import ModelInfo
from zsc.contract.task import Array, Label, Scores, State, Task, Verbalizer, Word


@dataclass(frozen=True)
class Traits:
    """What a part declares about itself, as class attributes or properties with these names."""

    gives_fits: bool = False
    """Its scores have `fits`."""
    reads_axes: bool = False
    """As a scorer, it heeds `task.scale` and `task.question`."""
    reads_negation: bool = False
    """As a scorer, it understands a label such as "not urgent" by itself."""
    reads_one_aspect: bool = False
    """As an encoder, it shows one thing about a text, such as its tone, and so cannot say which texts are alike."""
    needs_examples: bool = False
    """It must be shown the examples, so the recipe's learner is left out."""
    examples_wanted: int = 0
    """As a student, it gets this many examples if the file has them."""
    general_source: str | None = None
    """As a knowledge source that knows only everyday meanings, its words' `source`. They never define a code."""
    trusted_source: str | None = None
    """As a knowledge source of words that the user chose, its words' `source`. They need no trial on the texts."""
    is_model: bool = False
    """As a teacher, it is a model and not a person, so zsc allows for its mistakes."""
    runs_in_any_thread: bool = False
    fixed_options: bool = False
    """A saved model may change only where the part's model is, and its precision."""
    shares_options_with: str | None = None
    """The part whose settings give it any option that it was not given."""
    inherits_options: bool = False
    """An option that it was not given is taken from the part that holds it, if that has one of the name."""
    fit_only: tuple[str, ...] = ()
    """Its options that hold a part which only `fit` calls. A saved model runs without that part's model."""
    state_version: int = 1
    """The layout of its state. Above 1, it has a method `upgrade(state, version)` for the earlier layouts."""
    vector_version: int = 1
    """Raising it keeps the vectors or scores that are in the cache from being used."""

    @classmethod
    def of(cls, part: object) -> Self:
        return cls(**{field.name: getattr(part, field.name) for field in fields(cls) if hasattr(part, field.name)})


@runtime_checkable
class ChecksOptions(Protocol):
    def check(self) -> None:
        """Raise `ZscError` for a bad option or a missing file. It is called before any model loads."""


@runtime_checkable
class HasModel(Protocol):
    def model_info(self) -> ModelInfo:
        """The model behind the part. With it, an encoder's vectors and a scorer's scores are cached on disk."""


@runtime_checkable
class Exports(Protocol):
    def export(self, folder: Path) -> str:
        """Put the model in the folder that `zsc.exported_networks` will give, and return its licence if it is known."""


@runtime_checkable
class Truncates(Protocol):
    def too_long(self, texts: Sequence[str]) -> Array:
        """Whether the part shortens each text."""


@runtime_checkable
class DependsOnLabels(Protocol):
    def options_for(self, task: Task) -> Mapping[str, Any]:
        """New values for a cleaner's options, which the model then keeps."""


@runtime_checkable
class ReadsTexts(Protocol):
    def related_in(self, texts: Sequence[str], terms: Sequence[str], limit: int) -> Mapping[str, Sequence[Word]]:
        """As a knowledge source's `related`, but learnt from the user's texts."""


@runtime_checkable
class Incremental(Protocol):
    def go_on(self, state: State, words: Verbalizer, task: Task, scores: Scores) -> State:
        """A learner's state with the task's examples added. The texts of its earlier examples are gone."""


@runtime_checkable
class GivesLessons(Protocol):
    def lesson(self, task: Task) -> AbstractContextManager[Any]:
        """It lasts from before a teacher's first round to after the last. Its value answers in the teacher's place."""


@runtime_checkable
class NamesThemes(Protocol):
    def name_themes(self, themes: Sequence[Label], taken: Sequence[str], about: str) -> Sequence[str]:
        """A teacher's name for each theme, or "" where it has none. Other classes have the names that are `taken`."""
