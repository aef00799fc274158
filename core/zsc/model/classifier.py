"""`zsc.Classifier`."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from functools import partial
from itertools import tee, zip_longest
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError

from zsc.contract.background import background_texts
from zsc.contract.errors import PartError, ZscError, without_credentials
from zsc.contract.kinds import LEARNER
from zsc.contract.task import Array, Label, Word
from zsc.model import storage
from zsc.model.choosing import rows_to_review
from zsc.model.cleaning import Cleaning
from zsc.model.decisions import Outcome, Prediction, Rules
from zsc.model.estimate import Estimate
from zsc.model.fitting import Fitter
from zsc.model.label_words import Wording, credited, find_words, with_written_labels
from zsc.model.labels import LabelFinder
from zsc.model.model import Model
from zsc.model.model_in_use import ModelInUse
from zsc.model.old_pickles import upgraded_pickle
from zsc.model.pipeline_teacher import teacher_of
from zsc.model.predictor import Predictor
from zsc.model.preparation import Prepared, plugin_files, prepare
from zsc.model.reasons import Explanation, Reason, reasons
from zsc.model.scales import check_one_label
from zsc.model.teaching import Answers, check_teacher_rows, taught_examples
from zsc.model.texts import clean_text, clean_texts
from zsc.model.training_data import Known, rows_with_labels, with_examples
from zsc.recipes.draft import PipelineSpec
from zsc.recipes.recipe import DEFAULT_PIPELINE
from zsc.recipes.resolving import reopen
from zsc.runtime.console import warn
from zsc.runtime.session import Session

_TEACHER_ROWS = 200


class Classifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Sorts texts into classes, given only the classes' names. It follows scikit-learn's conventions.

    Args:
        labels: The classes, as strings, or as `zsc.Label`s with more names, a description or words. A single
            label X asks whether a text is X, and the other answer is "not X".
        pipeline: A pipeline's name, a recipe file, or a recipe as a dictionary. If you leave it out, zsc uses
            "auto", or "multilingual" for texts that are not in English.
        knowledge: One knowledge source or several, in place of the recipe's.
        settings: Changes to the recipe, as `{"clusterer": "kmeans", "nearest.keep": 30}`. A part object can stand
            wherever a part's name can.
        plugins: Python files to load as plugins.
        teacher: Who labels a few of the texts during the fit: "chat", "ask", a pipeline's name or a teacher object.
        teacher_rows: The most texts that the teacher is asked about.
        about: A sentence that says what the texts are and what the labels mean. A chat model reads it, and for
            the labels "yes" and "no" it is the question.
        balanced: Say that the classes are about equally common.
        scale: Say that the labels are the steps of one scale, with the lowest first.
        parents: For labels written `Parent > Child`, also give each text's parent and the confidence in that.
        multi_label: Give a text every label that fits it.
        abstain: Give no label to a text that fits none.
        other: Give this label to a text that fits none. It is never read as a topic.
        min_confidence: Also withhold the answers whose confidence is lower than this.
        fit_rows: Fit on at most this many distinct unlabelled texts. Every example is used as well.
        seed: The number that decides that sample, and all else that is random.
        device: "cpu", "cuda", "cuda:1", "mps", or "auto" for the best that the machine has.
        cluster: The address of a dask.distributed scheduler to predict on.
        cache: Keep the texts' vectors on disk, so that a later run need not work them out again.
        progress: Show progress bars and notices on standard error.
    """

    # The examples of a loaded model, which a new fit keeps.
    _earlier: Known = {}  # noqa: RUF012

    def __init__(
        self,
        labels: Iterable[str | Label],
        *,
        pipeline: PipelineSpec = DEFAULT_PIPELINE,
        knowledge: Any = None,
        settings: Mapping[str, Any] | None = None,
        plugins: Sequence[Path | str] = (),
        teacher: Any = None,
        teacher_rows: int = _TEACHER_ROWS,
        about: str | None = None,
        balanced: bool = False,
        scale: bool = False,
        parents: bool = False,
        multi_label: bool = False,
        abstain: bool = False,
        other: str | None = None,
        min_confidence: float = 0.0,
        fit_rows: int = 20_000,
        seed: int = 0,
        device: str = "auto",
        cluster: str | None = None,
        cache: bool = True,
        progress: bool = True,
    ) -> None:
        self.labels = labels
        self.pipeline = pipeline
        self.knowledge = knowledge
        self.settings = settings
        self.plugins = plugins
        self.teacher = teacher
        self.teacher_rows = teacher_rows
        self.about = about
        self.balanced = balanced
        self.scale = scale
        self.parents = parents
        self.multi_label = multi_label
        self.abstain = abstain
        self.other = other
        self.min_confidence = min_confidence
        self.fit_rows = fit_rows
        self.seed = seed
        self.device = device
        self.cluster = cluster
        self.cache = cache
        self.progress = progress

    @property
    def classes_(self) -> Array:
        """The labels, sorted."""
        return np.array(sorted({*self._fitted().model.ids, *filter(None, [self.other])}), dtype=object)

    @property
    def words_(self) -> dict[str, list[Word]]:
        """The words by which the model knows each label."""
        return {label: list(own) for label, own in self._fitted().model.words.items()}

    @property
    def text_columns_(self) -> list[str]:
        """The columns that a loaded model's texts came from."""
        return list(self._fitted().model.text_columns)

    @property
    def warnings_(self) -> list[str]:
        """The message of each `ZscWarning` raised since the fit began, whether or not Python showed it."""
        return list(self._fitted().session.warnings)

    @property
    def estimate_(self) -> Estimate | None:
        """What the examples say of the accuracy, and which look wrong. None without examples, or after `load`."""
        return self._fitted().estimate

    def fit(self, texts: Iterable[Any], y: Iterable[Any] | None = None, *, answers: Answers | None = None) -> Self:
        """Learn from the texts, which are read once. `y` may label some of them, and has None for the others.

        `answers` is a dictionary from text to label, or a `zsc.AnswersFile`. Each of the teacher's answers is put
        there as it comes, and a text that is there already is an example and is not asked about again.
        """
        session, earlier = Session(self.device, self.cache, self.progress), getattr(self, "_fit", None)
        with session.active(fitting=True):
            check_teacher_rows(self.teacher_rows)
            pipeline, assembly, teaching, task, given, known = self._prepared(texts, y, answered=bool(answers))
            teacher = teacher_of(assembly, teaching, task.labels, given)
            if not teacher and self.teacher_rows != _TEACHER_ROWS:
                warn("--teacher-rows has no effect without a teacher. Add --teacher ask, or --teacher chat.")
            fitter = Fitter(assembly, task, given, self.fit_rows, earlier and earlier.groundwork, taught=bool(teacher))
            examples = taught_examples(fitter, teacher, self.teacher_rows, given, {} if answers is None else answers)
            fitted = fitter.fit(examples, known, self._rules(), chosen=len(examples) > len(given))
            predictor = Predictor(fitted.model, assembly)
            self._fit = ModelInUse(fitted.model, session, predictor, fitted.estimate, fitted.groundwork, pipeline)
        return self

    def fit_predict(self, texts: Iterable[Any], y: Iterable[Any] | None = None) -> Array:
        """The same as `fit(texts, y).predict(texts)`."""
        texts = list(clean_texts(texts))
        return self.fit(texts, y).predict(texts)

    def predict(self, texts: Iterable[Any]) -> Array:
        """Each text's label, or None if the text is blank or the answer withheld. `multi_label` gives lists."""
        answers = (list(answer.labels) if self.multi_label else answer.label for answer in self.stream(texts))
        return np.fromiter(answers, dtype=object)

    def predict_proba(self, texts: Iterable[Any]) -> Array:
        """A row of probabilities for each text, in the order of `classes_`.

        A blank text has the same probability for every topic. A text that gets the label `other` has 1 for it.
        """
        rules, classes, tables = self._checked_rules(), list(self.classes_), []
        for outcome in self._outcomes(self._fitted(), texts):
            table = outcome.probabilities
            if rules.other is not None:
                table = np.insert(table, classes.index(rules.other), 0, axis=1)
                table[rules.withheld(outcome)] = np.arange(len(classes)) == classes.index(rules.other)
            tables.append(table)
        return np.concatenate(tables or [np.empty((0, len(classes)))])

    def classify(self, texts: Iterable[Any], *, top_k: int = 2) -> list[Prediction]:
        """Each text's label, confidence and runner-up."""
        return list(self.stream(texts, top_k=top_k))

    def stream(self, texts: Iterable[Any], *, top_k: int = 2) -> Iterator[Prediction]:
        """Like `classify`, but for more texts than fit in memory. A stream keeps the model that it started with."""
        fitted, rules = self._fitted(), self._checked_rules()
        outcomes = self._outcomes(fitted, texts)
        return (answer for outcome in outcomes for answer in rules.decide(outcome, fitted.model.ids, top_k))

    def explain(self, text: str) -> Explanation:
        """Which of the text's words drove its answer. Each is deleted in turn, and the rest is scored again."""
        (answer,) = self.classify([text])
        words = reasons_for(self, clean_text(text), answer.ranking[0][0]) if answer.ranking else ()
        return Explanation(answer.label, answer.confidence, words)

    def score(self, texts: Iterable[Any], y: Iterable[Any], sample_weight: Iterable[float] | None = None) -> float:
        """The share of texts whose whole answer is right. `y` is read as `fit` reads it."""
        find = LabelFinder(self._fitted().model.labels, self.other, several=self.multi_label)
        for_texts, for_truth = tee(rows_with_labels(texts, y))
        pairs = zip(self.stream(text for text, _ in for_texts), for_truth, strict=True)
        right = [set(answer.labels) == set(find.all_in(true, strict=False)) for answer, (_, true) in pairs]
        weights = None if sample_weight is None else np.fromiter(sample_weight, float)
        if weights is not None and len(weights) != len(right):
            raise ZscError("The texts and sample_weight differ in length. Give one weight for each text.")
        return float(np.average(right, weights=weights))

    def to_review(
        self, texts: Iterable[Any], rows: int = 20, *, predictions: Iterable[Prediction] | None = None
    ) -> list[int]:
        """The positions of the texts that are most worth a label. Give their `predictions` if you have them."""
        fitted = self._fitted()

        def views(chosen: Sequence[str]) -> list[Array]:
            with self._session().active():
                return fitted.predictor().views(chosen)

        answered = with_predictions(self, texts, predictions)
        return rows_to_review(answered, rows, self.seed, views, taught=bool(fitted.model.known))

    def find_words(self, texts: Iterable[Any] | None = None, y: Iterable[Any] | None = None) -> Wording:
        """The words that a fit would give each label, without the fit. By default the texts are ordinary ones."""
        with Session(self.device, self.cache, self.progress).active():
            _, assembly, _, task, examples, _ = self._prepared(background_texts() if texts is None else texts, y)
            cleaning = Cleaning(assembly)
            task = cleaning.task(cleaning.without_non_answers(task, examples))
            task, sources = with_written_labels(assembly, with_examples(task, cleaning.examples(examples)))
            return credited(find_words(assembly, task), sources)

    def save(self, folder: Path | str, *, text_columns: Sequence[str] = ()) -> None:
        """Write the model as JSON and safetensors. `zsc predict` will look for texts in `text_columns`."""
        columns = tuple(text_columns or self.text_columns_)
        storage.save(replace(self._fitted().model, rules=self._checked_rules(), text_columns=columns), Path(folder))

    @classmethod
    def load(
        cls,
        folder: Path | str,
        *,
        settings: Mapping[str, Any] | None = None,
        plugins: Sequence[Path | str] = (),
        device: str = "auto",
        cluster: str | None = None,
        cache: bool = True,
        progress: bool = True,
    ) -> Self:
        """Open a saved model. `settings` can say where a model that it names has moved to, or set a precision."""
        session = Session(device, cache, progress)
        with session.active():
            model = storage.load(Path(folder), plugin_files(plugins))
            recipe, assembly = reopen(model.recipe, settings or {})
            try:
                predictor = Predictor(replace(model, recipe=recipe), assembly)
            except PartError as error:
                # The part did load this state when it was fitted.
                raise storage.damaged(Path(folder), f"or a plugin has changed: {error}") from error
        options = {"balanced": model.balanced, "fit_rows": model.fit_rows, "seed": model.seed, **asdict(model.rules)}
        options |= {"about": model.about or None, "scale": bool(model.scale)}
        labels = [model.labels[model.ids.index(step)] for step in model.scale] or list(model.labels)
        machine = {"device": device, "cluster": cluster, "cache": cache, "progress": progress}
        loaded = cls(labels, pipeline=model.recipe.content(), settings=settings, plugins=plugins)
        loaded._fit, loaded._earlier = ModelInUse(predictor.model, session, predictor), model.known
        return loaded.set_params(**options, **machine)  # type: ignore[no-any-return]

    def __repr__(self, *arguments: Any, **options: Any) -> str:
        return without_credentials(BaseEstimator.__repr__(self, *arguments, **options))

    def __getstate__(self) -> dict[str, Any]:
        state = dict(super().__getstate__())
        if fitted := state.pop("_fit", None):
            state |= {"_model": fitted.model, "_warnings": list(fitted.session.warnings), "_estimate": fitted.estimate}
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        # A pickle from an earlier release lacks the parameters that came later.
        state = Classifier(()).get_params() | upgraded_pickle(state)
        if model := state.pop("_model", None):
            session = Session(warnings=state.pop("_warnings", []))
            state["_fit"] = ModelInUse(model, session, estimate=state.pop("_estimate", None))
        super().__setstate__(state)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_fit")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array, tags.target_tags.required = True, False, False
        return tags

    def _prepared(self, texts: Iterable[Any], y: Iterable[Any] | None, *, answered: bool = False) -> Prepared:
        return prepare(self.get_params(deep=False), self._rules(), self._earlier, texts, y, answered)

    def _fitted(self) -> ModelInUse:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError("This Classifier has not been fitted. Call fit(texts) first, or Classifier.load.")
        return self._fit

    def _session(self) -> Session:
        """The fit's session, under the options as they stand now."""
        return replace(self._fitted().session, device=self.device, cache=self.cache, progress=self.progress)

    def _rules(self) -> Rules:
        return Rules(self.multi_label, self.abstain, self.other, self.min_confidence, self.parents)

    def _checked_rules(self) -> Rules:
        """The rules can be changed after the fit, so they are checked again whenever they differ from the fit's."""
        fitted, rules = self._fitted(), self._rules()
        if rules != fitted.model.rules:
            check_one_label(rules.multi_label and bool(fitted.model.scale))
            with self._session().active():
                rules.check(fitted.model.ids, [one for one in fitted.predictor().stages if one.kind != LEARNER])
        return rules

    def _outcomes(self, fitted: ModelInUse, texts: Iterable[Any]) -> Iterator[Outcome]:
        return fitted.outcomes(self._session(), self.cluster, clean_texts(texts))


def model_of(classifier: Classifier) -> Model | None:
    return classifier._fit.model if classifier.__sklearn_is_fitted__() else None


def pipeline_name(classifier: Classifier) -> str:
    pipeline = (classifier.__sklearn_is_fitted__() and classifier._fit.pipeline) or classifier.pipeline
    return str(pipeline) if isinstance(pipeline, str | Path) else "a recipe"


def vectors_of(classifier: Classifier, texts: Iterable[Any]) -> Array | None:
    with classifier._session().active():
        return next(iter(classifier._fitted().predictor().views(list(clean_texts(texts)), 1)), None)


def reasons_for(
    classifier: Classifier, text: str, label: str, ignored: Collection[str] = (), characters: int | None = None
) -> tuple[Reason, ...]:
    # A text with a word missing is never seen again, so its vectors are not kept.
    with replace(classifier._session(), cache=False, progress=False).active():
        predictor = classifier._fitted().predictor()
        return reasons(
            text, partial(predictor.chance_of, label), ignored, lambda one: predictor.clean(one)[:characters]
        )


def with_predictions(
    classifier: Classifier, texts: Iterable[Any], predictions: Iterable[Prediction] | None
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
