"""`zsc.Classifier`."""

import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import asdict
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError

from zsc import storage
from zsc.assembly import Assembly
from zsc.console import notice
from zsc.decisions import Outcome, Prediction, Rules
from zsc.errors import ZscError
from zsc.guards import EncoderGuard
from zsc.job import DEFAULT_PIPELINE, Blueprint, checked_assembly, make_task, reopened_assembly, with_knowledge
from zsc.labels import topic_labels
from zsc.pipeline import Fitted, Predictor, fit, scoring_parts, unnamed_parts
from zsc.recipes import PipelineSpec
from zsc.runtime import Runtime, running, sharing_vectors
from zsc.task import Array, Label, Task
from zsc.texts import clean_texts, in_chunks

_CHUNK_ROWS = 2048
_loading = threading.Lock()


class Classifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Sorts texts into classes, given only the classes' names. It follows scikit-learn's conventions.

    Args:
        labels: Strings, or `zsc.Label`s with more names, a description or words.
        pipeline: A pipeline's name, a recipe file, or a recipe as a dictionary.
        knowledge: One knowledge source or several, in place of the recipe's.
        settings: Changes to the recipe, as `{"clusterer": "kmeans", "nearest.keep": 30}`. Wherever a part's name
            goes, so does a part object.
        plugins: Python files to load as plugins.
        balanced: The classes are known to be about equally common.
        multi_label: Give a text every label that fits.
        abstain: Give no label to a text that fits none.
        other: The label for such texts. It is never read as a topic.
        min_confidence: Also withhold answers less sure than this.
        fit_rows: Fit on at most this many distinct texts.
        seed: Decides that sample, and all else that is random.
        device: "cpu", "cuda", "cuda:1", "mps", or "auto" for the best there is.
        cluster: The address of a dask.distributed scheduler to predict on.
        cache: Keep vectors on disk.
        progress: Show progress bars and notices on standard error.

    Attributes:
        classes_: The labels, sorted.
        words_: Each label's words.
        text_columns_: The columns that a loaded model's texts came from.
    """

    _fitted_from: Blueprint

    def __init__(
        self,
        labels: Iterable[str | Label],
        *,
        pipeline: PipelineSpec = DEFAULT_PIPELINE,
        knowledge: Any = None,
        settings: Mapping[str, Any] | None = None,
        plugins: Sequence[Path | str] = (),
        balanced: bool = False,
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
        self.balanced = balanced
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

    def fit(self, texts: Iterable[Any], y: Iterable[Any] | None = None) -> Self:
        """Learn from the texts, which are read once. `y` may label some of them; None in it means unlabelled."""
        with self._running():
            assembly, task, misfits = self._prepare(texts, y)
            fitted = fit(assembly, task, misfits)
            self._adopt(fitted, Predictor(assembly, fitted))
            # A recipe file can change or go, so a pickled classifier is built again from what the file said.
            if not unnamed_parts(assembly):
                self._fitted_from = Blueprint(fitted.recipe, {}, self._fitted_from.plugins)
        return self

    def fit_predict(self, texts: Iterable[Any], y: Iterable[Any] | None = None) -> Array:
        """The same as `fit(texts, y).predict(texts)`."""
        texts = list(clean_texts(texts))
        # The fit holds that many texts' vectors anyway, so with the cache off too, none is encoded twice.
        with sharing_vectors() if len(texts) <= self.fit_rows else nullcontext():
            return self.fit(texts, y).predict(texts)

    def predict(self, texts: Iterable[Any]) -> Array:
        """Each text's label; None for a blank text or an abstention. With `multi_label`, a list of labels each."""
        answers = (list(answer.labels) if self.multi_label else answer.label for answer in self.stream(texts))
        return np.fromiter(answers, dtype=object)

    def predict_proba(self, texts: Iterable[Any]) -> Array:
        """Probabilities (n, K), in the order of `classes_`. Even for a blank text; 1 for `other` where it is given."""
        tables = []
        for outcome in self._outcomes(texts):
            table = outcome.probabilities
            if self.other is not None:
                column = list(self.classes_).index(self.other)
                table = np.insert(table, column, 0, axis=1)
                table[self._rules.withheld(outcome)] = np.arange(len(self.classes_)) == column
            tables.append(table)
        return np.concatenate(tables or [np.empty((0, len(self.classes_)))])

    def classify(self, texts: Iterable[Any], *, top_k: int = 2) -> list[Prediction]:
        """Each text's label, confidence and runner-up."""
        return list(self.stream(texts, top_k=top_k))

    def stream(self, texts: Iterable[Any], *, top_k: int = 2) -> Iterator[Prediction]:
        """Like `classify`, but reads and answers a chunk at a time, so any number of texts fits in memory."""
        for outcome in self._outcomes(texts):
            yield from self._rules.decide(outcome, self._fitted.ids, top_k)

    def score(self, texts: Iterable[Any], y: Iterable[Any]) -> float:
        """The share of texts whose label is right. A withheld answer is wrong."""
        return float(np.mean([given == true for given, true in zip(self.predict(texts), y, strict=True)]))

    def save(self, folder: Path | str, *, text_columns: Sequence[str] = ()) -> None:
        """Write the model as JSON and safetensors. `zsc predict` will look for texts in `text_columns`."""
        self._require_fit()
        with self._running():
            for part in unnamed_parts(self._fitted_from.assemble()):
                raise ZscError(
                    f"{part.title} came as an object, which a saved model could not find again. "
                    "Offer its class in a plugin, or pickle the classifier."
                )
        columns = list(text_columns or self.text_columns_)
        saved = storage.Saved(self._fitted, self._rules, self.balanced, self.seed, self.fit_rows, columns)
        storage.save(saved, Path(folder))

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
        saved = storage.load(Path(folder))
        loaded = cls(
            saved.fitted.labels,
            pipeline=saved.fitted.recipe,
            settings=settings,
            plugins=plugins,
            balanced=saved.balanced,
            fit_rows=saved.fit_rows,
            seed=saved.seed,
            device=device,
            cluster=cluster,
            cache=cache,
            progress=progress,
            **asdict(saved.rules),
        )
        with loaded._running():
            loaded._adopt(saved.fitted, Predictor(reopened_assembly(loaded._blueprint), saved.fitted))
        loaded.text_columns_ = saved.text_columns
        return loaded

    def __getstate__(self) -> dict[str, Any]:
        # Models are loaded again on first use.
        return {**super().__getstate__(), "_predictor": None}

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array, tags.target_tags.required = True, False, False
        return tags

    @property
    def _rules(self) -> Rules:
        return Rules(self.multi_label, self.abstain, self.other, self.min_confidence)

    @property
    def _blueprint(self) -> Blueprint:
        settings = with_knowledge(self.settings, self.knowledge)
        files = [self.plugins] if isinstance(self.plugins, str | Path) else self.plugins
        return Blueprint(self.pipeline, settings, [Path(file).resolve() for file in files])

    def _running(self) -> AbstractContextManager[None]:
        return running(Runtime(self.device, self.cache, self.progress))

    def _prepare(self, texts: Iterable[Any], y: Iterable[Any] | None) -> tuple[Assembly, Task, list[str]]:
        labels = topic_labels(self.labels, self.other)
        assembly = checked_assembly(self._blueprint, labels, self._rules)
        if self.cluster:
            from zsc.cluster import check_cluster

            check_cluster(self.cluster, self._blueprint)
        return assembly, *make_task(
            labels, texts, y, rules=self._rules, fit_rows=self.fit_rows, seed=self.seed, balanced=self.balanced
        )

    def _adopt(self, fitted: Fitted, predictor: Predictor) -> None:
        self._fitted, self._fitted_from = fitted, self._blueprint
        self._predictor: Predictor | None = predictor
        self.classes_ = np.array(sorted(fitted.ids + ([] if self.other is None else [self.other])), dtype=object)
        self.words_ = fitted.words
        self.text_columns_: list[str] = []

    def _require_fit(self) -> None:
        if not hasattr(self, "classes_"):
            raise NotFittedError("This Classifier has not been fitted. Call fit(texts) first, or Classifier.load.")

    def _outcomes(self, texts: Iterable[Any]) -> Iterator[Outcome]:
        self._require_fit()
        chunks = in_chunks(clean_texts(texts), _CHUNK_ROWS)
        outcomes: Iterable[Outcome] = map(self._outcome, chunks)
        if self.cluster:
            from zsc.cluster import outcomes_on_cluster

            runtime = Runtime(self.device, self.cache, progress=False)
            outcomes = outcomes_on_cluster(self.cluster, self._fitted_from, self._fitted, runtime, clean_texts(texts))
        shortened = 0
        for outcome in outcomes:
            shortened += outcome.shortened
            yield outcome
        if shortened:
            were = "texts were" if shortened > 1 else "text was"
            with self._running():
                notice(f"{shortened:,} long {were} shortened to head and tail for the model.")

    def _map_encoder(self) -> Callable[[Sequence[str]], Array] | None:
        """What places texts on a report's map: the first encoder that prediction uses, if it uses any."""
        with self._running():
            encoders = [part for part in scoring_parts(self._fitted_from.assemble()) if isinstance(part, EncoderGuard)]

        def encode(texts: Sequence[str]) -> Array:
            with self._running():
                return encoders[0].encode(list(clean_texts(texts)))

        return encode if encoders else None

    def _outcome(self, texts: list[str]) -> Outcome:
        with self._running():
            with _loading:
                self._predictor = self._predictor or Predictor(self._fitted_from.assemble(), self._fitted)
            return self._predictor.outcome(texts)
