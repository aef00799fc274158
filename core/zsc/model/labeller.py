"""All that a fitted model can do. `zsc.Classifier` adds the fit, and `zsc.SavedModel` only opens a folder."""

from collections import deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from copy import copy, deepcopy
from dataclasses import replace
from functools import partial
from itertools import tee, zip_longest
from pathlib import Path
from typing import Any, Self

import numpy as np

from zsc.contract.credentials import without_secrets
from zsc.contract.errors import ZscError
from zsc.contract.kinds import LEARNER
from zsc.contract.task import Array, State, Word
from zsc.model.cleaning import cleaned
from zsc.model.decisions import Outcome, Prediction, Rules
from zsc.model.fitting.estimate import Estimate
from zsc.model.fitting.query_strategy import rows_to_review
from zsc.model.labels.ordinal import check_one_label
from zsc.model.model import Model
from zsc.model.model_in_use import ModelInUse
from zsc.model.passages.originals import with_passages_as_written
from zsc.model.predicting.cascade import sure_enough
from zsc.model.predicting.explanations import Explanation, Reason, reasons
from zsc.model.predicting.predictor import Predictor
from zsc.model.storage import folders, identity
from zsc.model.texts import clean_text, clean_texts, in_chunks, one_column
from zsc.model.waves.novelty import Monitor
from zsc.model.waves.sketch import SKETCH_ROWS
from zsc.model.waves.unfamiliar import FEWEST_TEXTS, Unfamiliar
from zsc.old_paths import moved_out_of
from zsc.recipes.draft import PipelineSpec
from zsc.runtime.console import notice
from zsc.runtime.session import Session

__getattr__ = moved_out_of(__name__)


@Sequence.register
class _Labels(np.ndarray[Any, Any]):
    """polars types an array by its first item, even None, and a sequence by the first that has a value."""

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if return_scalar else np.asarray(array)


class Labeller:
    pipeline: PipelineSpec
    multi_label: bool
    sentiment = False
    abstain: bool
    other: str | None
    min_confidence: float
    parents: bool
    thorough: bool
    seed: int
    device: str
    cluster: str | None
    cache: bool
    progress: bool
    _fit: ModelInUse
    watches = True
    """Whether predicting warns of a group of unfamiliar texts."""

    @property
    def id(self) -> str:
        """A short digest of all that decides the answers, the rules included. A copy or an export has the same."""
        fitted = self._fitted()
        return identity.model_id(fitted.digest, self._rules(), students=bool(self._tiers(fitted.model)))

    @property
    def classes_(self) -> Array:
        """The labels, sorted."""
        return np.array(self._classes(), dtype=object)

    @property
    def other_(self) -> str | None:
        """The label for a text that fits none: `other`, or else a label such as Other that the fit took for it."""
        return self.other

    @property
    def words_(self) -> dict[str, list[Word]]:
        """The words by which the model knows each label."""
        return {label: list(own) for label, own in self._fitted().model.words.items()}

    @property
    def text_columns_(self) -> list[str]:
        """The columns that a loaded model's texts came from."""
        return list(self._fitted().model.text_columns)

    @property
    def output_column_(self) -> str | None:
        """The name that the run which saved a loaded model gave to its column of labels, if it chose one."""
        return self._fitted().model.output_column

    @property
    def encoding_(self) -> str | None:
        """The encoding of that run's file, if it named one."""
        return self._fitted().model.encoding

    @property
    def warnings_(self) -> list[str]:
        """The message of each `ZscWarning` raised since the fit began, whether or not Python showed it."""
        return list(self._fitted().session.warnings)

    @property
    def estimate_(self) -> Estimate | None:
        """What the examples say of the accuracy, and which look wrong. None without examples, or after `load`."""
        return self._fitted().estimate

    def predict(self, texts: Iterable[Any]) -> Array:
        """Each text's label, or None if the text is blank or the answer withheld. `multi_label` gives lists."""
        several = self._rules().multi_label
        answers = (list(one.labels) if several else one.label for one in without_tones(self).stream(texts))
        labels = np.fromiter(answers, dtype=object)
        return labels if isinstance(next(iter(labels), ""), str) else labels.view(_Labels)

    def predict_proba(self, texts: Iterable[Any]) -> Array:
        """A row of probabilities for each text, in the order of `classes_`.

        A blank text has the same probability for every topic. A text that gets the label `other` has 1 for it.
        """
        rules, classes, tables = self._checked_rules(), self._classes(), []
        for outcome in self._outcomes(self._fitted(), [texts]):
            table = outcome.probabilities
            if rules.other is not None:
                table = np.insert(table, classes.index(rules.other), 0, axis=1)
                table[rules.withheld(outcome)] = np.arange(len(classes)) == classes.index(rules.other)
            tables.append(table)
        return np.concatenate(tables or [np.empty((0, len(classes)))])

    def classify(self, texts: Iterable[Any], *, top_k: int = 2, passages: bool = False) -> list[Prediction]:
        """Each text's label, confidence and runner-up. `passages` adds quotations, which `sentiment` always has."""
        return list(self.stream(texts, top_k=top_k, passages=passages))

    def stream(self, texts: Iterable[Any], *, top_k: int = 2, passages: bool = False) -> Iterator[Prediction]:
        """Like `classify`, but for more texts than fit in memory. A stream keeps the model that it started with."""
        return self.stream_batches([one_column(texts, "texts")], top_k=top_k, passages=passages)

    def stream_batches(
        self, batches: Iterable[Iterable[Any]], *, top_k: int = 2, passages: bool = False
    ) -> Iterator[Prediction]:
        """Like `stream`, for texts that arrive in batches. Each batch is answered before the next is asked for."""
        fitted, rules = self._fitted(), self._checked_rules()
        quotes, originals = passages or rules.sentiment, deque[Any]()

        def noted(batch: Iterable[Any]) -> Iterator[Any]:
            for text in one_column(batch, "texts"):
                originals.append(text)
                yield text

        outcomes = self._outcomes(fitted, map(noted, batches) if quotes else batches, rules if quotes else None)
        answers = (answer for outcome in outcomes for answer in rules.decide(outcome, fitted.model.ids, top_k))
        return (with_passages_as_written(one, originals.popleft()) for one in answers) if quotes else answers

    def unfamiliar(self, texts: Iterable[Any], *, doubtful: bool = False) -> Unfamiliar | None:
        """The groups of texts unlike those that the model has met. None if it is too old or has no encoder to tell.

        With `doubtful`, there are also the groups that could be chance.
        """
        with self._session().active():
            if not (watch := self._predictor().watch(SKETCH_ROWS)):
                return None
            for chunk in in_chunks(clean_texts(texts), 10 * SKETCH_ROWS):
                watch.see(chunk)
            return watch.result(doubtful)

    def explain(self, text: str) -> Explanation:
        """Which of the text's words drove its answer. Each is deleted in turn, and the rest is scored again."""
        (answer,) = without_tones(self).classify([text])
        words = reasons_for(self, clean_text(text), answer.ranking[0][0]) if answer.ranking else ()
        return Explanation(answer.label, answer.confidence, words)

    def to_review(
        self, texts: Iterable[Any], rows: int = 20, *, predictions: Iterable[Prediction] | None = None
    ) -> list[int]:
        """The positions of the texts that are most worth a label. Give their `predictions` if you have them."""
        fitted = self._fitted()

        def views(chosen: Sequence[str]) -> list[Array]:
            with self._session().active():
                return self._predictor().views(chosen)

        answered = with_predictions(without_tones(self), texts, predictions)
        return rows_to_review(answered, rows, self.seed, views, taught=bool(fitted.model.known))

    def save(
        self,
        folder: Path | str,
        *,
        text_columns: Sequence[str] = (),
        output_column: str | None = None,
        encoding: str | None = None,
    ) -> None:
        """Write the model as JSON and safetensors. `zsc predict` will use the keywords as `zsc run` did."""
        given = {"text_columns": tuple(text_columns), "output_column": output_column, "encoding": encoding}
        changes: dict[str, Any] = {name: value for name, value in given.items() if value}
        folders.save(replace(self._fitted().model, rules=self._checked_rules(), **changes), Path(folder))

    def __getstate__(self) -> dict[str, Any]:
        """It has no secret and no text of the user's, which a warning or a doubtful example would quote."""
        state = {name: value if name == "labels" else without_secrets(value) for name, value in self._options().items()}
        if fitted := getattr(self, "_fit", None):
            state |= {"_model": fitted.model, "_estimate": fitted.estimate and fitted.estimate._replace(doubtful=())}
            state |= {"_networks": fitted.session.networks} if fitted.session.networks else {}
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        if model := state.pop("_model", None):
            session = Session(networks=state.pop("_networks", None), warnings=state.pop("_warnings", []))
            state["_fit"] = ModelInUse(model, session, estimate=state.pop("_estimate", None))
        vars(self).update(state)

    def __copy__(self) -> Self:
        """Unlike a pickle, a copy leaves nothing out."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        return twin

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = copy(self)
        vars(twin).update(deepcopy(self._options(), memo))
        return twin

    def _monitored(self) -> tuple[Self, Monitor | None]:
        """A copy that counts the unfamiliar texts among those that it is given, if the model can tell them."""
        twin = copy(self)
        twin._fit = copy(self._fitted())
        with self._session().active():
            predictor = self._predictor()
            if predictor.sketch and len(predictor.sketch.rows) >= FEWEST_TEXTS:
                twin._fit.monitor = Monitor(predictor.sketch, partial(cleaned, predictor.assembly))
        return twin, twin._fit.monitor

    def _classes(self) -> list[str]:
        return sorted({*self._fitted().model.ids, *filter(None, [self.other_])})

    def _options(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_fit"}

    def _fitted(self) -> ModelInUse:
        return self._fit

    def _session(self) -> Session:
        """The fit's session, under the options as they stand now."""
        return replace(self._fitted().session, device=self.device, cache=self.cache, progress=self.progress)

    def _rules(self) -> Rules:
        return Rules(self.multi_label, self.abstain, self.other_, self.min_confidence, self.parents, self.sentiment)

    def _checked_rules(self) -> Rules:
        """The rules can be changed after the fit, so they are checked again whenever they differ from the fit's."""
        fitted, rules = self._fitted(), self._rules()
        if rules != fitted.model.rules:
            check_one_label(rules.multi_label and bool(fitted.model.scale))
            with self._session().active():
                rules.check(fitted.model.ids, [one for one in fitted.predictor().stages if one.kind != LEARNER])
        return rules

    def _outcomes(
        self, fitted: ModelInUse, batches: Iterable[Iterable[Any]], quoting: Rules | None = None
    ) -> Iterator[Outcome]:
        if not (self.thorough or fitted.model.students_follow(self._rules())):
            with self._session().active():
                notice(
                    "This model's students learnt to give every text one label, so the full pipeline reads all the "
                    "rows. For a quicker run, fit again with the options that you use now."
                )
        tiers = self._tiers(fitted.model)
        texts = map(clean_texts, batches)
        return fitted.outcomes(self._session(), self.cluster, texts, tiers, quoting, watches=self.watches)

    def _tiers(self, model: Model) -> list[State]:
        """The students that may answer under the options as they stand now."""
        rules = self._rules()
        return (
            [] if self.thorough or not model.students_follow(rules) else sure_enough(model.tiers, rules.min_confidence)
        )

    def _predictor(self) -> Predictor:
        fitted = self._fitted()
        return fitted.predictor(self._tiers(fitted.model))


def without_tones(classifier: Labeller) -> Labeller:
    """It gives the same labels, and saves the time that the tones would take."""
    if classifier.sentiment:
        classifier = copy(classifier)
        classifier.multi_label, classifier.sentiment = True, False
    return classifier


def model_of(classifier: Labeller) -> Model | None:
    return classifier._fit.model if hasattr(classifier, "_fit") else None


def pipeline_name(classifier: Labeller) -> str:
    pipeline = (hasattr(classifier, "_fit") and classifier._fit.pipeline) or classifier.pipeline
    return str(pipeline) if isinstance(pipeline, str | Path) else "a recipe"


def vectors_of(classifier: Labeller, texts: Iterable[Any]) -> Array | None:
    with classifier._session().active():
        return next(iter(classifier._predictor().views(list(clean_texts(texts)), 1)), None)


def reasons_for(
    classifier: Labeller, text: str, label: str, ignored: Collection[str] = (), characters: int | None = None
) -> tuple[Reason, ...]:
    # A text with a word missing is never seen again, so its vectors are not kept.
    with replace(classifier._session(), cache=False, progress=False).active():
        predictor = classifier._predictor()
        chance = partial(predictor.chance_of, label, predictor.clean(text))
        return reasons(text, chance, ignored, lambda one: predictor.clean(one)[:characters])


def with_predictions(
    classifier: Labeller, texts: Iterable[Any], predictions: Iterable[Prediction] | None
) -> Iterator[tuple[str, Prediction]]:
    """Each clean text with its prediction, which the classifier makes unless it is given."""
    own = clean_texts(texts)
    if predictions is None:
        own, asked = tee(own)
        predictions = classifier.stream(asked)
    for text, prediction in zip_longest(own, predictions):
        if text is None or prediction is None:
            raise ZscError("The texts and the predictions differ in length. Give one prediction for each text.")
        yield text, prediction
