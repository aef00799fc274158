"""`zsc.Classifier`."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import asdict, replace
from itertools import tee
from pathlib import Path
from typing import Any, Self, cast

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError

from zsc.contract.background import background_texts
from zsc.contract.credentials import without_secrets
from zsc.contract.errors import Remedy, ZscError
from zsc.contract.kinds import TEACHER
from zsc.contract.task import Array, Label
from zsc.model.cleaning import Cleaning
from zsc.model.decisions import Prediction, Rules
from zsc.model.fitting.active_learning import Answers, check_teacher_rows
from zsc.model.fitting.continuing import with_more_labels
from zsc.model.fitting.estimate import with_estimate
from zsc.model.fitting.label_words import Wording, credited, find_words, with_written_labels
from zsc.model.fitting.preparation import Prepared, prepare
from zsc.model.fitting.steps import fit
from zsc.model.fitting.tones import with_tones
from zsc.model.fitting.training_data import rows_with_labels, with_examples
from zsc.model.label_codes import codes_in
from zsc.model.labeller import Labeller, with_predictions, without_tones
from zsc.model.labels.checking import LabelFinder, topic_labels
from zsc.model.model_in_use import ModelInUse
from zsc.model.predicting.predictor import Predictor
from zsc.model.saved_model import SavedModel
from zsc.model.storage.old_pickles import upgraded_pickle
from zsc.model.texts import clean_texts
from zsc.recipes.draft import PipelineSpec
from zsc.recipes.recipe import DEFAULT_PIPELINE
from zsc.runtime.console import warn
from zsc.runtime.session import Session

_TEACHER_ROWS = 200


class Classifier(Labeller, ClassifierMixin, BaseEstimator):  # type: ignore[misc]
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
        scale: Say whether the labels are the steps of one scale, with the lowest first. By default zsc recognises
            the usual scales, such as stars.
        parents: For labels written `Parent > Child`, also give each text's parent and the confidence in that.
        multi_label: Give a text every label that fits it.
        sentiment: Take the labels as topics, and give a text each that fits it together with its tone.
        abstain: Give no label to a text that fits none.
        other: Give this label to a text that fits none. By default it is any label named Other or the like.
        min_confidence: Also withhold the answers whose confidence is lower than this.
        thorough: Have the full pipeline read every text, however many there are.
        fit_rows: Fit on at most this many distinct unlabelled texts. Every example is used as well.
        seed: The number that decides that sample, and all else that is random.
        device: "cpu", "cuda", "cuda:1", "mps", or "auto" for the best that the machine has.
        cluster: The address of a dask.distributed scheduler to predict on.
        cache: Keep the texts' vectors on disk, so that a later run need not work them out again.
        progress: Show progress bars and notices on standard error.
    """

    # A loaded model, whose texts are gone, is not thrown away by a new fit.
    _goes_on = _must_go_on = False
    _catch_all: str | None = None
    # scikit-learn's meta-estimators fit clones, and give them each label as one of these numbers.
    _is_clone, _codes = False, cast("Mapping[str, int]", {})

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
        scale: bool | None = None,
        parents: bool = False,
        multi_label: bool = False,
        sentiment: bool = False,
        abstain: bool = False,
        other: str | None = None,
        min_confidence: float = 0.0,
        thorough: bool = False,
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
        self.sentiment = sentiment
        self.abstain = abstain
        self.other = other
        self.min_confidence = min_confidence
        self.thorough = thorough
        self.fit_rows = fit_rows
        self.seed = seed
        self.device = device
        self.cluster = cluster
        self.cache = cache
        self.progress = progress

    def fit(
        self,
        texts: Iterable[Any],
        y: Iterable[Any] | None = None,
        *,
        answers: Answers | None = None,
        model_answers: Answers | None = None,
    ) -> Self:
        """Learn from the texts, which are read once. `y` may label some of them, and has None for the others.

        `answers` is a dictionary from text to label, or a `zsc.AnswersFile`. Each of the teacher's answers is put
        there as it comes, and a text that is there already is an example and is not asked about again.
        `model_answers` is such a dictionary of labels that a model gave. `y` and `answers` overrule it.
        """
        session, earlier = Session(self.device, self.cache, self.progress), getattr(self, "_fit", None)
        with session.active(fitting=True):
            check_teacher_rows(self.teacher_rows)
            prepared = self._prepared(texts, self._read_codes(y), bool(answers or model_answers))
            if self.teacher_rows != _TEACHER_ROWS and not (prepared.teaching or prepared.assembly.stage(TEACHER)):
                warn(Remedy("$teacher_rows has no effect without $teacher.", teacher_rows=..., teacher=...))
            kept, base = {} if answers is None else answers, earlier and earlier.base
            model, base, estimate = fit(
                prepared, kept, model_answers or {}, self.teacher_rows, thorough=self.thorough, earlier=base
            )
            if self.sentiment:
                known = self._fit.model.tones if self._goes_on else {}
                model = with_tones(prepared, model, [model_answers or {}, kept], known)
            model = with_estimate(model, estimate, prepared.start)
            predictor = None if model is prepared.start else Predictor(model, prepared.assembly)
            self._catch_all = prepared.rules.other if self.other is None else None
            before = ModelInUse(prepared.start, session) if prepared.start else None
            self._fit = ModelInUse(model, session, predictor, estimate, base, prepared.pipeline, before)
        return self

    def add_labels(self, labels: Iterable[str | Label]) -> Self:
        """Have the next `fit` add these classes to the fitted or loaded model, which keeps all that it has learnt."""
        self._fitted()
        self.labels, self._goes_on, self._must_go_on = with_more_labels(self.labels, labels), True, True
        return self

    def changes(
        self, texts: Iterable[Any], *, predictions: Iterable[Prediction] | None = None
    ) -> dict[tuple[tuple[str, ...], tuple[str, ...]], int]:
        """How many texts went from which labels to which in a fit that went on from a model. The most come first."""
        if not (before := self._fitted().before):
            raise ZscError("The last fit did not go on from a model. Use Classifier.load or add_labels, and then fit.")
        if before.model is self._fit.model and before.model.rules == self._rules():
            return {}
        old, (now, asked) = copy(self), tee(with_predictions(without_tones(self), texts, predictions))
        old.set_params(**asdict(replace(before.model.rules, sentiment=False)), progress=False)
        old._fit, old._catch_all, old.watches = before, None, False
        pairs = zip(old.stream(text for text, _ in asked), now, strict=True)
        moves = Counter((was.labels, new.labels) for was, (_, new) in pairs if {*was.labels} != {*new.labels})
        return dict(moves.most_common())

    @property
    def classes_(self) -> Array:
        """The labels, sorted."""
        return np.array(sorted(self._codes.values())) if self._codes else super().classes_

    @property
    def other_(self) -> str | None:
        """The label for a text that fits none: `other`, or else a label such as Other that the fit took for it."""
        return self._catch_all if self.other is None else self.other

    def predict(self, texts: Iterable[Any]) -> Array:
        """Each text's label, or None if the text is blank or the answer withheld. `multi_label` gives lists."""
        labels = super().predict(texts)
        return np.array([self._codes.get(label) for label in labels]) if self._codes else labels

    def predict_proba(self, texts: Iterable[Any]) -> Array:
        """A row of probabilities for each text, in the order of `classes_`.

        A blank text has the same probability for every topic. A text that gets the label `other` has 1 for it.
        """
        table = super().predict_proba(texts)
        return table[:, np.argsort([self._codes[label] for label in self._classes()])] if self._codes else table

    def fit_predict(self, texts: Iterable[Any], y: Iterable[Any] | None = None) -> Array:
        """The same as `fit(texts, y).predict(texts)`."""
        texts = list(clean_texts(texts))
        return self.fit(texts, y).predict(texts)

    def score(self, texts: Iterable[Any], y: Iterable[Any], sample_weight: Iterable[float] | None = None) -> float:
        """The share of texts whose whole answer is right. `y` is read as `fit` reads it."""
        find = LabelFinder(
            self._fitted().model.labels, self.other_, several=self._rules().multi_label, tones=self.sentiment
        )
        for_texts, for_truth = tee(rows_with_labels(texts, self._decoded(y)))
        pairs = zip(self.stream(text for text, _ in for_texts), for_truth, strict=True)
        truths = ((answer, set(find.all_in(true, strict=False))) for answer, (_, true) in pairs)
        # A tone counts only where y gives one.
        right = [
            {find.apart(one)[0] for one in true} == {*answer.labels} and true <= {*answer.labels, *answer.pairs}
            for answer, true in truths
        ]
        weights = None if sample_weight is None else np.fromiter(sample_weight, float)
        if weights is not None and len(weights) != len(right):
            raise ZscError("The texts and sample_weight differ in length. Give one weight for each text.")
        return float(np.average(right, weights=weights))

    def find_words(self, texts: Iterable[Any] | None = None, y: Iterable[Any] | None = None) -> Wording:
        """The words that a fit would give each label, without the fit. By default the texts are ordinary ones."""
        with Session(self.device, self.cache, self.progress).active():
            prepared = self._prepared(background_texts() if texts is None else texts, y)
            assembly, task, examples, rules = prepared.assembly, prepared.task, prepared.given, prepared.rules
            cleaning = Cleaning(assembly)
            task = cleaning.task(cleaning.without_non_answers(task, examples))
            task, sources = with_written_labels(assembly, with_examples(task, cleaning.examples(examples)))
            wording = credited(find_words(assembly, task), sources)
            # A catch-all that was among the labels has no words, but stays among them.
            catch_all = [Label(rules.other)] if rules.other and self.other is None else []
            return wording._replace(labels=[*wording.labels, *catch_all])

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
        machine: dict[str, Any] = {"device": device, "cluster": cluster, "cache": cache, "progress": progress}
        saved = SavedModel(folder, settings=settings, plugins=plugins, **machine)
        model = saved._fit.model
        options = {"balanced": model.balanced, "fit_rows": model.fit_rows, "seed": model.seed, **asdict(model.rules)}
        options |= {"about": model.about or None, "scale": bool(model.scale)}
        labels = [model.labels[model.ids.index(step)] for step in model.scale] or list(model.labels)
        loaded = cls(labels, pipeline=saved.pipeline, settings=settings, plugins=plugins)
        loaded._fit, loaded._goes_on = saved._fit, True
        return loaded.set_params(**options, **machine)  # type: ignore[no-any-return]

    def __repr__(self, *arguments: Any, **options: Any) -> str:
        return without_secrets(str(BaseEstimator.__repr__(self, *arguments, **options)))

    # Jupyter would otherwise show scikit-learn's table of the parameters, with any password in them.
    _repr_html_ = _repr_mimebundle_ = None

    def __getstate__(self) -> dict[str, Any]:
        state = super().__getstate__()
        if "_model" in state and any(getattr(label, "texts", ()) for label in self.labels):
            labels = [replace(label, texts=()) if isinstance(label, Label) else label for label in self.labels]
            state |= {"labels": labels, "_goes_on": True}
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        # A pickle from an earlier release lacks the parameters that came later.
        super().__setstate__(Classifier(()).get_params() | upgraded_pickle(state))

    def __sklearn_clone__(self) -> Self:
        clone: Self = super().__sklearn_clone__()
        clone._is_clone = True
        return clone

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_fit")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array, tags.target_tags.required = True, False, False
        return tags

    def _prepared(self, texts: Iterable[Any], y: Iterable[Any] | None, answered: bool = False) -> Prepared:
        rules = Rules(self.multi_label, self.abstain, self.other, self.min_confidence, self.parents, self.sentiment)
        loaded = self._fit.model if self._goes_on else None
        return prepare(self.get_params(deep=False), rules, loaded, texts, y, answered, self._must_go_on)

    def _read_codes(self, y: Iterable[Any] | None) -> Iterable[Any] | None:
        if self._is_clone and not self._rules().multi_label:
            classes = {*(label.id for label in topic_labels(self.labels, self.other)), *filter(None, [self.other])}
            self._codes = codes_in(y, sorted(classes))
        return self._decoded(y)

    def _decoded(self, y: Iterable[Any] | None) -> Iterable[Any] | None:
        labels = {code: label for label, code in self._codes.items()}
        return [labels.get(one, one) for one in y] if labels and y is not None else y

    def _fitted(self) -> ModelInUse:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError("This Classifier has not been fitted. Call fit(texts) first, or Classifier.load.")
        return self._fit
