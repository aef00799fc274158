"""Each part runs inside a guard, which checks what it returns and names it in any error."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from zsc import kinds, outputs
from zsc.errors import ZscError
from zsc.protocols import ModelInfo
from zsc.task import Array, Scores, State, Task, Verbalizer, Word
from zsc.vectors import encode_once


@contextmanager
def blamed_on(title: str) -> Iterator[None]:
    try:
        yield
    except (ZscError, BrokenPipeError, Warning):
        raise
    except outputs.WrongOutputError as error:
        raise ZscError(f"{title} returned {error}.") from error
    except (Exception, SystemExit) as error:
        raise ZscError(f"{title} failed: {type(error).__name__}: {error}\nSet ZSC_DEBUG=1 to see where.") from error


@dataclass(frozen=True, eq=False, repr=False)
class Guard:
    """Stands in for `part`. `table` holds its options as a recipe would, and `held` the parts in its fields."""

    name: str
    kind: kinds.Kind
    title: str
    part: Any
    table: dict[str, Any]
    held: list["Guard"]

    def __getattr__(self, attribute: str) -> Any:
        if attribute == "part" or attribute.startswith("__"):
            raise AttributeError(attribute)
        return getattr(self.part, attribute)

    def __repr__(self) -> str:
        return repr(self.part)

    @property
    def gives_fits(self) -> bool:
        return bool(getattr(self.part, "gives_fits", False))

    def info(self) -> ModelInfo | None:
        with blamed_on(self.title):
            return ModelInfo(*self.part.model_info()) if hasattr(self.part, "model_info") else None

    def with_held(self) -> list["Guard"]:
        """This part and all that it holds, at any depth."""
        return list(dict.fromkeys([self, *(inner for held in self.held for inner in held.with_held())]))


class EncoderGuard(Guard):
    def encode(self, texts: Sequence[str]) -> Array:
        def compute(new: list[str]) -> Array:
            return outputs.checked_vectors(self.part.encode(new), len(new))

        with blamed_on(self.title):
            return encode_once(self, texts, compute)


class KnowledgeGuard(Guard):
    def related(self, terms: Sequence[str], limit: int) -> Mapping[str, Sequence[Word]]:
        with blamed_on(self.title):
            return outputs.checked_related(self.part.related(terms, limit), terms, limit)


class ExpanderGuard(Guard):
    def expand(self, task: Task) -> Verbalizer:
        with blamed_on(self.title):
            return outputs.checked_words(self.part.expand(task), task.ids, for_every_label=False)


class RefinerGuard(Guard):
    def refine(self, words: Verbalizer, task: Task) -> Verbalizer:
        own_copy = {label: list(own) for label, own in words.items()}
        with blamed_on(self.title):
            return outputs.checked_words(self.part.refine(own_copy, task), task.ids, for_every_label=True)


class FittedGuard(Guard):
    """For scorers and clusterers, which differ only in that a clusterer is also given scores."""

    def fit(self, words: Verbalizer, task: Task, *scores: Scores) -> State:
        with blamed_on(self.title):
            return outputs.checked_state(self.part.fit(words, task, *scores))

    def load(self, state: State, labels: int | None = None) -> Callable[..., Scores]:
        with blamed_on(self.title):
            function = self.part.load(state)

        def score(texts: Sequence[str], *scores: Scores) -> Scores:
            with blamed_on(self.title):
                return outputs.checked_scores(function(texts, *scores), len(texts), labels, with_fits=self.gives_fits)

        return score


_GUARDS = {
    kinds.ENCODER: EncoderGuard,
    kinds.KNOWLEDGE: KnowledgeGuard,
    kinds.EXPANDER: ExpanderGuard,
    kinds.REFINER: RefinerGuard,
    kinds.SCORER: FittedGuard,
    kinds.CLUSTERER: FittedGuard,
}


def guard(name: str, kind: kinds.Kind, title: str, part: Any, table: dict[str, Any], held: list[Guard]) -> Guard:
    return _GUARDS[kind](name, kind, title, part, table, held)
