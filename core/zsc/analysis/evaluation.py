"""`zsc.evaluate`: measuring a classifier on labelled texts, without ever scoring a text whose label it saw."""

import time
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import zip_longest
from numbers import Integral
from statistics import fmean, stdev
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from zsc.analysis.metrics import Figures, measure, measure_tones
from zsc.contract.errors import ZscError
from zsc.contract.sentiment import paired
from zsc.contract.task import Answer, Example
from zsc.model.decisions import Prediction
from zsc.model.fitting.training_data import rows_with_labels
from zsc.model.labeller import Labeller, model_of, pipeline_name
from zsc.model.labels.checking import LabelFinder, topic_labels
from zsc.model.saved_model import SavedModel
from zsc.model.texts import clean_text, clean_texts, draw_sample, text_digest
from zsc.runtime.console import counted, notice, warn
from zsc.runtime.session import Session

if TYPE_CHECKING:
    from zsc.model.classifier import Classifier

_MEASURES = ("accuracy", "macro_f1", "micro_f1", "calibration_error", "answered", "tone_accuracy", "pair_f1")


class Case(NamedTuple):
    """A text, with its true labels. Each has a tone, which is "" where none is known."""

    text: str
    labels: tuple[str, ...]
    tones: tuple[str, ...] = ()

    @property
    def truth(self) -> dict[str, str]:
        return dict(zip_longest(self.labels, self.tones, fillvalue=""))


# A pickled evaluation of release 1.1 knows it by this name.
Row = Case


class Trial(NamedTuple):
    """One fit, and its answers for the rows that it was scored on."""

    classifier: Labeller
    rows: list[Case]
    predictions: list[Prediction]
    figures: Figures
    seconds: float


@dataclass(frozen=True)
class Evaluation:
    """The result of `evaluate`. Read its figures with `to_dict`, or pass it to `compare` or `write_comparison`."""

    _pipeline: str
    _first: Trial
    _runs: list[dict[str, Any]]
    # The other seeds' trials. Each has the first one's classifier in place of its own, which would fill the memory.
    _later: tuple[Trial, ...] = ()
    # The id of a model that was measured as it stands.
    _model: str | None = None
    _differences: list[dict[str, Any]] | None = None

    @property
    def _trials(self) -> tuple[Trial, ...]:
        return self._first, *self._later

    def to_dict(self) -> dict[str, Any]:
        """Return the mean figures. "spread" has their standard deviations, and "runs" has each seed's figures."""
        runs = self._runs
        measures = [name for name in _MEASURES if name in runs[0]]
        means = {name: fmean(run[name] for run in runs) for name in (*measures, "seconds")}
        spread = {name: stdev(run[name] for run in runs) if len(runs) > 1 else 0.0 for name in measures}
        figures = {"pipeline": self._pipeline, "model": self._model, "rows": runs[0]["rows"], **means, "spread": spread}
        figures |= {"differences": self._differences, "runs": runs}
        return {name: value for name, value in figures.items() if value is not None}

    def __repr__(self) -> str:
        figures = self.to_dict()
        return f"<Evaluation of {self._pipeline}: accuracy {figures['accuracy']:.3f} on {figures['rows']:,} rows>"


def evaluate(
    classifier: Labeller,
    texts: Iterable[Any],
    y: Iterable[Any],
    *,
    examples: Iterable[tuple[Any, Any]] = (),
    unlabelled: Iterable[Any] = (),
    model_answers: Mapping[str, Answer] | None = None,
    shots: int | None = None,
    seeds: int = 1,
    holdout: bool = False,
    name: str | None = None,
) -> Evaluation:
    """Measure a classifier against the true labels in `y`, which it never sees. The classifier is left as it is.

    A `SavedModel`, or a classifier that is fitted already, is measured as it stands. If a classifier is not fitted, or
    if any keyword but `name` is given, a copy is fitted on the texts.

    Args:
        classifier: The classifier to measure.
        texts: The texts to score it on. Those that served as examples are left out.
        y: Each text's true label or labels. A text without one is left out.
        examples: Pairs of a text and its label, to fit with.
        unlabelled: More texts to fit on.
        model_answers: A model's labels for some texts, to fit with. Those texts are still scored.
        shots: Fit with this many examples of each class, drawn from `examples` or else from the texts.
        seeds: Repeat the measurement with this many seeds, counting up from the classifier's.
        holdout: Fit on one half of the texts, and score the other half.
        name: What to call it in the results, in place of its pipeline's name.
    """
    if not isinstance(seeds, Integral) or seeds < 1 or not isinstance(shots or 0, Integral) or (shots or 0) < 0:
        raise ZscError(
            f"seeds is {seeds!r} and shots is {shots!r}. Give whole numbers: 1 or more seeds, and 0 or more shots."
        )
    with Session(progress=classifier.progress).active():
        fitted, own_name = model_of(classifier), name or pipeline_name(classifier)
        unfitted = cast("Classifier", classifier)
        other = classifier.other_ if fitted else classifier.other
        labels = fitted.labels if fitted else topic_labels(unfitted.labels, other)
        find = LabelFinder(labels, other, several=classifier._rules().multi_label, tones=classifier.sentiment)
        rows, more = _true_rows(classifier, find, texts, y), list(clean_texts(unlabelled))
        given = [Example(clean_text(text), label) for text, entry in examples for label in find.all_in(entry)]
        if fitted and not (given or more or model_answers or holdout) and shots is None and seeds == 1:
            unseen = _some([row for row in rows if text_digest(row.text).hex() not in fitted.known])
            if seen := len(rows) - len(unseen):
                notice(f"zsc leaves out {counted(seen, 'row')} that {name or 'the model'} had among its examples.")
            first = _scored(classifier, unseen, time.perf_counter())
            return Evaluation(own_name, first, [figures_of(first)], _model=classifier.id)
        if isinstance(classifier, SavedModel):
            raise ZscError("A SavedModel is measured as it stands. Leave out the keywords that would need a new fit.")
        from sklearn.base import clone

        def trial(seed: int) -> Trial:
            notice(f"Running {own_name}" + (f" with the seed {seed}." if seeds > 1 else "."))
            pool = given or [Example(row.text, pair) for row in rows for pair in map(paired, row.labels, row.tones)]
            own = given if shots is None else draw_shots(pool, shots, seed)
            return _fit_and_score(
                clone(classifier).set_params(seed=seed), rows, own, more, model_answers or {}, holdout
            )

        first = trial(classifier.seed)
        later = tuple(trial(classifier.seed + step)._replace(classifier=first.classifier) for step in range(1, seeds))
        return Evaluation(name or pipeline_name(first.classifier), first, list(map(figures_of, (first, *later))), later)


def draw_shots(pool: Iterable[Example], shots: int, seed: int) -> list[Example]:
    """Draw `shots` different texts for each label at random."""
    by_label = defaultdict(list)
    for text, label in pool if shots else ():
        by_label[label].append(text)
    drawn = {label: draw_sample(texts, shots, seed) for label, texts in by_label.items()}
    if short := sorted(label for label, texts in drawn.items() if len(texts) < shots):
        warn(f"These labels have fewer than {shots} texts to draw from, so all of them are used: {', '.join(short)}.")
    return [Example(text, label) for label, texts in drawn.items() for text in texts]


def _true_rows(classifier: Labeller, find: LabelFinder, texts: Iterable[Any], y: Iterable[Any]) -> list[Case]:
    def true_labels(names: tuple[str, ...]) -> tuple[str, ...]:
        if not (classifier.abstain or classifier.other):
            return tuple(find(name, "A row") for name in names)
        # Where answers can be withheld, that is the right answer for a row of any other class.
        return tuple(filter(find.find, names)) or tuple(filter(None, [classifier.other]))

    read = [(text, find.all_in(entry, "A row", strict=False)) for text, entry in rows_with_labels(texts, y)]
    apart = [(text, dict(map(find.apart, true_labels(names)))) for text, names in read if text and names]
    rows = [Case(text, tuple(true), tuple(true.values())) for text, true in apart]
    if not rows:
        raise ZscError("No row has both a text and a true label. Check which columns are read.")
    if len(rows) < len(read):
        notice(f"{len(read) - len(rows):,} rows lack a text or a label, and are left out.")
    return rows


def _fit_and_score(
    classifier: "Classifier",
    rows: list[Case],
    examples: Sequence[Example],
    unlabelled: list[str],
    answers: Mapping[str, Answer],
    holdout: bool,
) -> Trial:
    # Texts are compared instead of rows, because a repeat of an example has been seen too.
    seen = {example.text for example in examples}
    scored = _some([row for row in rows if row.text not in seen])
    texts = [*(row.text for row in scored), *unlabelled]
    if holdout:
        distinct = sorted({row.text for row in scored}, key=lambda text: text_digest(text, ~classifier.seed))
        held = set(distinct[::2])
        scored, texts = [row for row in scored if row.text in held], [text for text in texts if text not in held]
        answers = {text: answer for text, answer in answers.items() if clean_text(text) not in held}
    start, y = time.perf_counter(), [None] * len(texts) + [label for _, label in examples]
    classifier.fit([*texts, *(text for text, _ in examples)], y, model_answers=dict(answers))
    return _scored(classifier, scored, start)


def _some(rows: list[Case]) -> list[Case]:
    if not rows:
        raise ZscError("No row is left to score: every text served as an example. Keep some labelled rows apart.")
    return rows


def _scored(classifier: Labeller, rows: list[Case], start: float) -> Trial:
    predictions = classifier.classify(row.text for row in rows)
    seconds = time.perf_counter() - start
    return Trial(classifier, rows, predictions, measure([row.labels for row in rows], predictions), seconds)


def figures_of(trial: Trial) -> dict[str, Any]:
    figures = asdict(trial.figures) | {"seconds": trial.seconds}
    if not any(any(row.tones) for row in trial.rows):
        return figures
    return figures | measure_tones([row.truth for row in trial.rows], trial.predictions)
