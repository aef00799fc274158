"""`Question`: a column's texts, classes and answers, and the model that learns from them in the background."""

import threading
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import zsc
from zsc.workspace import results
from zsc.workspace.classes import Classes
from zsc.workspace.jobs import Jobs
from zsc.workspace.learning import extend, learn
from zsc.workspace.listening import Listener, for_the_page, listening
from zsc.workspace.results import Results, basis_of
from zsc.workspace.store import CHAT, CHECKED, TAUGHT, Answer, Log
from zsc.workspace.waves import Corpus, Part, digest, folder_of, valid

LABEL, CHAT_JOB, DISCOVER = "label", "chat", "discover"
# The model learns again after this many answers, or after a pause of this long.
_ANSWERS_A_ROUND, _PAUSE_SECONDS = 5, 2
_MOVES_SHOWN = 5


class Question:
    """The questions of a project take `turns` at slow work."""

    def __init__(self, project: Path, log: Log, name: str, corpus: Corpus, turns: threading.Lock) -> None:
        self.project, self.log, self.name, self.corpus = project, log, name, corpus
        self.folder = folder_of(project, "results", log.question)
        self.jobs = Jobs(turns)
        self.classes = Classes(log, self.jobs.stopped.clear)
        # For each kind of answer and each row that was handed out, the tab that has it and since when.
        self.lent: dict[tuple[str, int], tuple[str, float]] = {}
        self._results: Results | None = None
        # It is kept, since a classifier that is fitted again reuses what the answers do not change.
        self._classifier: zsc.Classifier | None = None
        self._unlearnt = 0
        try:
            self._results = results.kept(self.folder)
        except zsc.ZscError as error:
            self.jobs.stopped[LABEL] = for_the_page(error)
        self.use(corpus)

    def use(self, corpus: Corpus) -> None:
        """A model that there is labels any new wave at once, and learns any answers that it lacks."""
        self.corpus = corpus
        if corpus.parts and self._with_these_classes() and (self.is_behind() or not self.current_results()):
            self.label()

    def said(self, *kinds: str) -> dict[str, tuple[Answer, tuple[str, ...]]]:
        """The latest answer for each text, with its labels. A person overrules a chat model.

        One that the present classes cannot express is set aside.
        """
        found, labels_in = {}, self.classes.reader()
        for is_chat in True, False:
            own = [one for one in self.log.answers(*kinds) if one.classes and (one.kind == CHAT) == is_chat]
            for text, one in {one.text: one for one in own}.items():
                labels = labels_in(one)
                if text in self.corpus.rows_of and labels is not None and (labels or one.kind == CHECKED):
                    found[text] = one, labels
        return found

    def answers(self, kinds: Sequence[str] = (CHAT, TAUGHT)) -> dict[str, tuple[str, ...]]:
        """By default, those that the model learns from."""
        return {text: labels for text, (_, labels) in self.said(*kinds).items()}

    def model_answers(self) -> dict[str, tuple[str, ...]]:
        """Those of a chat model's answers that no person has overruled or confirmed."""
        return {text: labels for text, (one, labels) in self.said(CHAT, TAUGHT).items() if one.kind == CHAT}

    def current_results(self) -> Results | None:
        """The results, unless the texts, the classes or the options have changed since."""
        found = self._with_these_classes()
        return found if found and found.facts.waves == self.corpus.waves else None

    def results(self) -> Results:
        if not (found := self.current_results()):
            raise zsc.ZscError("The texts have not been labelled with these classes yet. Go to Results to do that.")
        return found

    def predictions(self) -> list["zsc.Prediction"]:
        """Each row's label, as the user takes it away: with every answer and every check in its place."""
        found, corpus, answers = self.results(), self.corpus, self.answers([CHAT, TAUGHT, CHECKED])
        # The model may still know an answer that has been undone.
        return found.corrected(found.untaught(corpus, but=answers), answers, corpus)

    def own_predictions(self, judged: Iterable[int]) -> list["zsc.Prediction"]:
        """The predictions without people's answers, which a check of the rows `judged` would find right by definition.

        A chat model's answers stay, since they can be wrong like any other.
        """
        found, corpus = self.results(), self.corpus
        predictions = found.untaught(corpus)
        if any(predictions[row].confidence == 1 for row in judged):
            unknown = list({key: 0 for key, one in zip(corpus.keys, predictions, strict=True) if one.confidence == 1})
            classifier = zsc.Classifier(**self.classes.settings()).set_params(scale=bool(found.scale))
            with listening():
                found.own.update(zip(unknown, classifier.fit(corpus.keys).classify(unknown), strict=True))
            predictions = found.untaught(corpus)
        return found.corrected(predictions, self.answers([CHAT]), corpus)

    def is_behind(self) -> bool:
        """Whether there are results, and answers that they do not know of."""
        found = self.current_results()
        return found is not None and found.facts.learnt != digest(self.answers())

    def label(self) -> None:
        self.check_ready()
        wanted = basis_of(self.classes.settings()), self.corpus.waves
        if self.jobs.purpose != wanted:
            # Whatever is running is for classes or texts that are gone.
            self.jobs.cancel()
            self.jobs.stopped.clear()
            self.jobs.purpose = wanted
        self.jobs.start(LABEL, self._label)

    def learn_soon(self) -> None:
        self._unlearnt += 1
        self.jobs.start(LABEL, self._label, _PAUSE_SECONDS * (self._unlearnt < _ANSWERS_A_ROUND))

    def cancel(self) -> None:
        self.jobs.cancel()

    def teach_by_chat(self, url: str, model: str, rows: int) -> None:
        self.results()
        if not 1 <= rows <= 5000:
            raise zsc.ZscError("Choose from 1 to 5,000 texts.")

        def ask(listener: Listener) -> None:
            try:
                server = {"chat.url": url, "chat.model": model}
                self._label(listener, valid(model), teacher="chat", teacher_rows=rows, settings=server)
            finally:
                # The answers that came before a failure or a cancel count too.
                if self.is_behind():
                    self.learn_soon()

        with self.log.together():
            if self.jobs.has(CHAT_JOB):
                raise zsc.ZscError("A chat model is answering already. Wait until it has finished, or cancel it.")
            self.jobs.purpose = basis_of(self.classes.settings()), self.corpus.waves
            self.jobs.start(CHAT_JOB, ask)

    def discover(self) -> None:
        def find(_: Listener) -> None:
            settings = self.classes.settings()
            self._propose(zsc.discover(self.corpus.keys, settings["labels"] or None, about=settings["about"]), None)

        self.check_ready(with_classes=False)
        self.jobs.start(DISCOVER, find)

    def take_themes(self, names: dict[str, str]) -> None:
        """Each of these themes becomes a class with the name given for it, or is dropped if that is empty."""
        with self.log.together():
            themes = self.log.get("themes", [])
            taken = [(names[one["name"]].strip(), one) for one in themes if one["name"] in names]
            self.classes.add(
                zsc.Label(name, words=one["words"], texts=one["label_texts"]) for name, one in taken if name
            )
            self.log.put("themes", [one for one in themes if one["name"] not in names])

    def check_ready(self, with_classes: bool = True) -> None:
        if not self.corpus.parts:
            raise zsc.ZscError("No file has this question's column. Choose it under Files.")
        if with_classes and not self.classes.live():
            raise zsc.ZscError("Add some classes first, under Classes.")

    def _with_these_classes(self) -> Results | None:
        found = self._results
        return found if found and found.facts.basis == basis_of(self.classes.settings()) else None

    def _propose(self, themes: Iterable["zsc.Theme"], wave: int | None) -> None:
        """Those of a `wave` are unfamiliar to the model."""
        new = [{**one.to_dict(), "label_texts": one.label.texts, "wave": wave} for one in themes]
        with self.log.together():
            names = {one["name"] for one in new}
            old = [one for one in self.log.get("themes", []) if one.get("wave") != wave and one["name"] not in names]
            self.log.put("themes", old + new)

    def _meet(self, model: "zsc.SavedModel", part: Part) -> None:
        texts = list(part.opened)
        found = model.unfamiliar(texts)
        self._propose(zsc.discover(texts, model=model) if found and found.groups else [], part.wave.number)

    def _label(self, listener: Listener, teacher_name: str = "", **teaching: Any) -> None:
        self.check_ready()
        with self.log.together():
            corpus, settings, answers, self._unlearnt = self.corpus, self.classes.settings(), self.answers(), 0
            earlier, by_model, numbers_of = self._with_these_classes(), self.model_answers(), self.classes.writer()
        basis, before, began = basis_of(settings), self._results, time.time()
        if earlier and earlier.facts.waves != corpus.waves:
            if set(earlier.facts.fitted) <= {part.digest for part in corpus.parts}:
                for part in corpus.parts:
                    if part.digest not in dict(earlier.facts.waves):
                        self._meet(earlier.model, part)
                earlier = self._results = extend(self.folder, earlier, corpus)
            else:
                earlier = None
        if earlier and earlier.facts.learnt == digest(answers) and not teaching:
            return

        def keep_answer(text: str, labels: tuple[str, ...]) -> None:
            self.log.add([Answer(CHAT, text, *numbers_of(labels), teacher_name, time=began)])
            listener.check()

        def one_round(known: dict[str, tuple[str, ...]], earlier: Results | None, **teaching: Any) -> Results:
            self._classifier = self._classifier or zsc.Classifier(())
            self._classifier.set_params(**zsc.Classifier(**settings, **teaching).get_params()).watches = False
            return learn(self.folder, self._classifier, corpus, known, by_model, basis, earlier, listener, keep_answer)

        if answers and not earlier:
            # A check scores a row that was taught by what zsc said before, which is what the names alone give.
            earlier = one_round({}, None)
            listener.warnings.clear()
        after = one_round(answers, earlier, **teaching)
        if before and before.facts.basis != basis:
            self.log.put("moves", _moves(before, after))
        self._results = after


def _moves(before: Results, after: Results) -> list[tuple[str, str, int]]:
    """How many rows the classes that were added took, and from where."""
    added = set(after.model.classes_) - set(before.model.classes_)
    if before.facts.waves != after.facts.waves or not set(before.model.classes_) <= set(after.model.classes_):
        return []
    pairs = zip(before.predictions, after.predictions, strict=True)
    moves = Counter((old.label or "", label) for old, new in pairs for label in added.intersection(new.labels))
    return [(*pair, rows) for pair, rows in moves.most_common(_MOVES_SHOWN)]
