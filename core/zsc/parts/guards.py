"""Each part runs inside a guard, which checks what it returns and names it in any error."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from zsc.contract import capabilities as can
from zsc.contract import kinds
from zsc.contract.credentials import without_secrets
from zsc.contract.errors import PartError, ZscError
from zsc.contract.protocols import LabelWriter, ModelInfo, TrainableEncoder
from zsc.contract.sentiment import TONES, Mention
from zsc.contract.task import Array, Label, Passage, Scores, State, Task, Verbalizer, Word
from zsc.parts import outputs
from zsc.parts.encoding import encode_once
from zsc.parts.options import as_list
from zsc.parts.scoring import scoring_once
from zsc.runtime.console import progress
from zsc.runtime.session import current

# Where a state says which of its part's layouts it has. A state without the key has the first.
_VERSION = "zsc.state_version"
_TEXTS_CLEANED_AT_ONCE = 64


@contextmanager
def blamed_on(title: str, mistakes: tuple[type[Exception], ...] = ()) -> Iterator[None]:
    """Name the part in whatever it raises. All is a bug but for the `mistakes`, and the failures of files and disks."""
    try:
        yield
    except (ZscError, PartError, BrokenPipeError, MemoryError, Warning):
        raise
    except outputs.WrongOutputError as error:
        raise ZscError(f"{title} returned {error}.") from error
    except (Exception, SystemExit) as error:
        if isinstance(error, ModuleNotFoundError) and current().networks:
            raise ZscError(
                f"{title} cannot do this in an export, since it needs the library {error.name}. "
                "Use the saved model itself with the full zsc, or fit one without that part."
            ) from error
        message = without_secrets(f"{title} failed: {type(error).__name__}: {error}")
        raise (ZscError if isinstance(error, (OSError, *mistakes)) else PartError)(message) from error


@dataclass(frozen=True, eq=False, repr=False)
class Guard:
    """Stands in for `part`. `table` holds its options as a recipe would, and `held` the parts in its fields."""

    name: str
    kind: kinds.Kind
    title: str
    part: Any
    table: dict[str, Any]
    held: list["Guard"]

    def __post_init__(self) -> None:
        # A holder may ask whether its encoder is one, and since Python 3.12 `isinstance` does not call `__getattr__`.
        if isinstance(self.part, TrainableEncoder):
            object.__setattr__(self, "trainable", self.part.trainable)

    def __getattr__(self, attribute: str) -> Any:
        if attribute == "part" or attribute.startswith("__"):
            raise AttributeError(attribute)
        return getattr(self.part, attribute)

    def __repr__(self) -> str:
        return repr(self.part)

    @cached_property
    def traits(self) -> can.Traits:
        return can.Traits.of(self.part)

    @cached_property
    def _can(self) -> set[type]:
        """Asking a protocol is slow beside a quick student."""
        return {one for one in (can.HasModel, can.Truncates) if isinstance(self.part, one)}

    def info(self) -> ModelInfo | None:
        with blamed_on(self.title):
            return ModelInfo(*self.part.model_info()) if can.HasModel in self._can else None

    def identity(self) -> str:
        """All that the part's results depend on, as far as it says."""
        # The options `revision` and `precision` only ask; `info` has what came of them.
        options = sorted(item for item in self.table.items() if item[0] not in ("use", "revision", "precision"))
        # The package keeps two plugins' classes of one name apart, and stays the same when a module moves.
        owner = type(self.part).__module__.partition(".")[0], type(self.part).__qualname__
        held = [part.identity() for part in self.held]
        return json.dumps([owner, self.traits.vector_version, self.info(), options, held], default=repr)

    def cache_key(self) -> str | None:
        """The part's results are kept on disk only if it and all that it holds name their models."""
        is_kept = current().cache and not current().networks
        return self.identity() if is_kept and all(part.info() for part in self.with_held()) else None

    def too_long(self, texts: Sequence[str]) -> Array:
        with blamed_on(self.title):
            return self.part.too_long(texts) if can.Truncates in self._can else np.zeros(len(texts), bool)

    def with_held(self, *, fit_only: bool = False) -> list["Guard"]:
        """This part and all that it holds, at any depth, less those that only a fit needs unless they are asked for."""
        held = Counter(self.held)
        if not fit_only:
            held -= Counter(part for option in self.traits.fit_only for part in as_list(getattr(self.part, option)))
        return list(dict.fromkeys([self, *(inner for part in held for inner in part.with_held(fit_only=fit_only))]))

    def _stamped(self, state: State) -> State:
        version = self.traits.state_version
        return outputs.checked_state(state) | ({_VERSION: version} if version > 1 else {})

    def _up_to_date(self, state: State) -> State:
        own = dict(state)
        if (version := own.pop(_VERSION, 1)) > self.traits.state_version:
            raise ZscError(f"{self.title} is older than the one that this model was fitted with. Upgrade it.")
        return own if version == self.traits.state_version else self.part.upgrade(own, version)


class CleanerGuard(Guard):
    def clean(self, texts: Sequence[str]) -> list[str]:
        if not self.held:
            return self._clean(texts)
        # Its parts may make many vectors of each text, which must not pile up in memory.
        cleaned: list[str] = []
        with progress(f"Cleaning with {self.name}", len(texts)) as advance:
            for start in range(0, len(texts), _TEXTS_CLEANED_AT_ONCE):
                with current().scratch():
                    cleaned += self._clean(chunk := texts[start : start + _TEXTS_CLEANED_AT_ONCE])
                advance(len(chunk))
        return cleaned

    def _clean(self, texts: Sequence[str]) -> list[str]:
        with blamed_on(self.title):
            return outputs.checked_texts(self.part.clean(list(texts)), len(texts))


class SplitterGuard(Guard):
    def split(self, texts: Sequence[str]) -> list[list[Passage]]:
        with blamed_on(self.title):
            return outputs.checked_passages(self.part.split(list(texts)), texts)


class EncoderGuard(Guard):
    def encode(self, texts: Sequence[str]) -> Array:
        def compute(new: list[str]) -> Array:
            return outputs.checked_vectors(self.part.encode(new), len(new))

        if len(texts) == 0:
            return self.encode(["a"])[:0]
        with blamed_on(self.title):
            return encode_once(self, self.name, self.cache_key(), texts, compute)


class KnowledgeGuard(Guard):
    def related(self, terms: Sequence[str], limit: int) -> Mapping[str, Sequence[Word]]:
        with blamed_on(self.title):
            return outputs.checked_related(self.part.related(terms, limit), terms, limit)

    def related_in(self, texts: Sequence[str], terms: Sequence[str], limit: int) -> Mapping[str, Sequence[Word]]:
        if not isinstance(self.part, can.ReadsTexts):
            return self.related(terms, limit)
        with blamed_on(self.title):
            return outputs.checked_related(self.part.related_in(texts, terms, limit), terms, limit)

    def written(self, labels: Sequence[Label], about: str) -> list[Label]:
        """The labels, with whatever this source writes for them if it is a `LabelWriter`."""
        if not isinstance(self.part, LabelWriter):
            return list(labels)
        with blamed_on(self.title):
            return outputs.checked_labels(self.part.write_labels(list(labels), about), labels)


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
    """For the parts that learn a state. All but a scorer are also given the scores of the stage before."""

    def fit(self, words: Verbalizer, task: Task, *scores: Scores) -> State:
        with blamed_on(self.title):
            return self._stamped(self.part.fit(words, task, *scores))

    def load(self, state: State, labels: int | None = None) -> Callable[..., Scores]:
        with blamed_on(self.title):
            function, gives_fits = self.part.load(self._up_to_date(state)), self.traits.gives_fits

        def score(texts: Sequence[str], *scores: Scores) -> Scores:
            with blamed_on(self.title):
                return outputs.checked_scores(function(texts, *scores), len(texts), labels, with_fits=gives_fits)

        # A blend's own work is one sum, and its scorers keep their results themselves.
        if self.kind == kinds.SCORER and all(held.kind != kinds.SCORER for held in self.held):
            return scoring_once(self, self.name, self.cache_key, state, score)
        return score


class LearnerGuard(FittedGuard):
    def learn(
        self, words: Verbalizer, task: Task, scores: Scores, earlier: State | None = None
    ) -> tuple[State, Array | None]:
        """The state, which adds to any `earlier` one, and the examples' left-out probabilities if it gives them."""
        state = dict(self.fit(words, task, scores) if earlier is None else self._go_on(earlier, words, task, scores))
        if (left_out := state.pop("left_out", None)) is not None:
            with blamed_on(self.title):
                left_out = outputs.checked_left_out(left_out, task)
        return state, left_out

    def _go_on(self, state: State, words: Verbalizer, task: Task, scores: Scores) -> State:
        if not isinstance(self.part, can.Incremental):
            raise ZscError(
                f"{self.title} cannot add examples to what it has learnt, and a saved model holds no texts. "
                "Give the earlier texts and examples again, or fit a new Classifier."
            )
        with blamed_on(self.title):
            return self._stamped(self.part.go_on(self._up_to_date(state), words, task, scores))

    def load(self, state: State, labels: int | None = None) -> Callable[..., Scores]:
        correct = super().load(state, labels)

        def score(texts: Sequence[str], earlier: Scores) -> Scores:
            scores = correct(texts, earlier)
            if scores.fits is not None or earlier.fits is None:
                return scores
            # The earlier stage still says whether anything fits, and which further labels do.
            fits, rows = earlier.fits.copy(), range(len(texts))
            fits[rows, earlier.logits.argmax(axis=1)] = False
            fits[rows, scores.logits.argmax(axis=1)] = earlier.fits.any(axis=1)
            return Scores(scores.logits, fits)

        return score


class SentimentGuard(Guard):
    def fit(self, mentions: Sequence[Mention], tones: Sequence[str], earlier: State | None) -> State:
        with blamed_on(self.title):
            return self._stamped(self.part.fit(list(mentions), list(tones), earlier and self._up_to_date(earlier)))

    def load(self, state: State) -> Callable[[Sequence[Mention]], Scores]:
        with blamed_on(self.title):
            function = self.part.load(self._up_to_date(state))

        def score(mentions: Sequence[Mention]) -> Scores:
            with blamed_on(self.title):
                return outputs.checked_scores(function(list(mentions)), len(mentions), len(TONES), with_fits=False)

        return score


class TeacherGuard(Guard):
    @contextmanager
    def lesson(self, task: Task) -> Iterator["TeacherGuard"]:
        with ExitStack() as stack:
            with blamed_on(self.title):
                has_lessons = isinstance(self.part, can.GivesLessons)
                part = stack.enter_context(self.part.lesson(task)) if has_lessons else self.part
            yield replace(self, part=part)

    def answer(self, texts: Sequence[str], task: Task) -> Iterator[tuple[str, ...]]:
        """Each text's labels as they come, none where the teacher cannot tell. They end early if the teacher stops."""
        with blamed_on(self.title):
            answers = self.part.answer(list(texts), task)
            outputs.check_answers(answers, len(texts))
            for _, answer in zip(texts, answers, strict=False):
                yield outputs.checked_answer(answer, task)

    def theme_names(self, themes: Sequence[Label], taken: Sequence[str], about: str) -> list[str]:
        with blamed_on(self.title):
            return outputs.checked_texts(self.part.name_themes(list(themes), list(taken), about), len(themes))


_GUARDS = {
    kinds.CLEANER: CleanerGuard,
    kinds.SPLITTER: SplitterGuard,
    kinds.ENCODER: EncoderGuard,
    kinds.KNOWLEDGE: KnowledgeGuard,
    kinds.EXPANDER: ExpanderGuard,
    kinds.REFINER: RefinerGuard,
    kinds.LEARNER: LearnerGuard,
    kinds.SENTIMENT: SentimentGuard,
    kinds.TEACHER: TeacherGuard,
}


def guard(name: str, kind: kinds.Kind, title: str, part: Any, table: dict[str, Any], held: list[Guard]) -> Guard:
    return _GUARDS.get(kind, FittedGuard)(name, kind, title, part, table, held)


def check_parts(parts: Iterable[Guard]) -> None:
    """Let each part refuse its options before any model loads."""
    for part in parts:
        if isinstance(part.part, can.ChecksOptions):
            with blamed_on(part.title, (ValueError,)):
                part.part.check()
