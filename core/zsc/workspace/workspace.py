"""`Workspace`: one file with its classes and answers, and the model that learns from them in the background."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import zsc
from zsc.workspace import results, source
from zsc.workspace.classes import OTHER, Classes
from zsc.workspace.jobs import Jobs
from zsc.workspace.learning import learn
from zsc.workspace.listening import Listener, for_the_page, listening
from zsc.workspace.results import Results, basis_of, digest
from zsc.workspace.source import Reading
from zsc.workspace.store import CHAT, FORMAT_VERSION, TAUGHT, Store
from zsc.workspace.upgrading import upgrade

LABEL, CHAT_JOB, DISCOVER = "label", "chat", "discover"
# The model learns again after this many answers, or after a pause of this long.
_ANSWERS_A_ROUND, _PAUSE_SECONDS = 5, 2


class Workspace:
    def __init__(self, folder: Path) -> None:
        self.folder, self.store = folder, Store(folder)
        self.classes = Classes(self.store)
        needs_labels = False
        if self.store.version < FORMAT_VERSION:
            with self.store.together():
                needs_labels = upgrade(folder, self.store, self.settings())
                self.store.run(f"PRAGMA user_version = {FORMAT_VERSION}")
        self.source = source.read(folder, Reading(**self.store.get("reading", {})))
        self.jobs = Jobs()
        self._results: Results | None = None
        # It is kept, since a classifier that is fitted again reuses what the answers do not change.
        self._classifier: zsc.Classifier | None = None
        self._unlearnt = 0
        try:
            self._results = results.kept(folder)
        except zsc.ZscError as error:
            self.jobs.stopped[LABEL] = for_the_page(error)
        if needs_labels or self.is_behind():
            self.label()

    def close(self) -> None:
        self.jobs.close()
        self.store.close()

    def read_as(self, reading: Reading) -> None:
        self.store.put("reading", asdict(reading))
        self.source = source.read(self.folder, reading)

    def settings(self) -> dict[str, Any]:
        """The classes and options, as keywords of `Classifier`."""
        labels, options = self.classes.labels(), self.classes.options
        other = OTHER if OTHER in {*self.classes.choices().values()} - {label.id for label in labels} else None
        return asdict(options) | {"labels": labels, "other": other, "about": options.about.strip() or None}

    def answers(self, kinds: Sequence[str] = (CHAT, TAUGHT)) -> dict[str, tuple[str, ...]]:
        """The latest answer for each of the file's texts, in which the user overrules a chat model.

        One that the present classes cannot express is set aside.
        """
        meanings, several, found = self.classes.meanings(), self.classes.options.multi_label, {}
        for kind in kinds:
            for text, numbers in {one.text: one.classes for one in self.store.answers(kind) if one.classes}.items():
                labels = tuple(dict.fromkeys(meanings[number] for number in numbers if number in meanings))
                if text in self.source.rows_of and labels and (several or len(labels) == 1):
                    found[text] = labels
        return found

    def model_answers(self) -> dict[str, tuple[str, ...]]:
        """Those of a chat model's answers that the user has not overruled or confirmed."""
        own = self.answers([TAUGHT])
        return {text: labels for text, labels in self.answers([CHAT]).items() if text not in own}

    def current_results(self) -> Results | None:
        """The results, unless the texts, the classes or the options have changed since."""
        found = self._results
        return (
            found if found and self.source.is_ready and found.basis == basis_of(self.source, self.settings()) else None
        )

    def results(self) -> Results:
        if not (found := self.current_results()):
            raise zsc.ZscError("The texts have not been labelled with these classes yet. Go to Results to do that.")
        return found

    def predictions(self) -> list["zsc.Prediction"]:
        return self.results().corrected(self.answers(), self.source.rows_of)

    def own_predictions(self, checked: Iterable[int]) -> list["zsc.Prediction"]:
        """The predictions without the user's answers, which a check would find right by definition.

        A chat model's answers stay, since they can be wrong like any other.
        """
        found, keys = self.results(), self.source.keys
        unknown = [row for row, one in enumerate(found.untaught().predictions) if one.confidence == 1]
        if set(unknown).intersection(checked):
            classifier = zsc.Classifier(**self.settings()).set_params(scale=bool(found.scale))
            with listening():
                untaught = classifier.fit(keys).classify(keys[row] for row in unknown)
            found.own.update(zip(unknown, untaught, strict=True))
        return found.untaught().corrected(self.answers([CHAT]), self.source.rows_of)

    def explain(self, row: int) -> "zsc.Explanation":
        with listening():
            return self.results().model.explain(self.source.text_at(row))

    def is_behind(self) -> bool:
        """Whether there are results, and answers that they do not know of."""
        found = self.current_results()
        return found is not None and found.learnt != digest(self.answers())

    def label(self) -> None:
        self.check_ready()
        if not self.current_results():
            # Whatever is running is for classes that are gone.
            self.jobs.cancel()
            self.jobs.stopped.clear()
        self.jobs.start(LABEL, self._label)

    def learn_soon(self) -> None:
        self._unlearnt += 1
        self.jobs.start(LABEL, self._label, _PAUSE_SECONDS * (self._unlearnt < _ANSWERS_A_ROUND))

    def teach_by_chat(self, url: str, model: str, rows: int) -> None:
        self.check_ready()
        server = {"chat.url": url, "chat.model": model}
        with self.store.together():
            if self.jobs.has(CHAT_JOB):
                raise zsc.ZscError("A chat model is answering already. Wait until it has finished, or cancel it.")
            self.jobs.start(CHAT_JOB, partial(self._label, teacher="chat", teacher_rows=rows, settings=server))

    def discover(self) -> None:
        self.check_ready(with_classes=False)
        self.jobs.start(DISCOVER, self._discover)

    def take_themes(self, names: Sequence[str]) -> None:
        with self.store.together():
            themes = self.store.get("themes", [])
            taken = [one for one in themes if one["name"] in names]
            self.classes.add(zsc.Label(one["name"], words=one["words"], texts=one["label_texts"]) for one in taken)
            self.store.put("themes", [one for one in themes if one not in taken])

    def check_ready(self, with_classes: bool = True) -> None:
        if not self.source.is_ready:
            raise zsc.ZscError("Confirm which column holds the texts first, under File.")
        if with_classes and not self.classes.live():
            raise zsc.ZscError("Add some classes first, under Classes.")

    def _discover(self, _: Listener) -> None:
        settings = self.settings()
        themes = zsc.discover(self.source.keys, settings["labels"] or None, about=settings["about"])
        self.store.put("themes", [{**one.to_dict(), "label_texts": one.label.texts} for one in themes])

    def _label(self, listener: Listener, **teaching: Any) -> None:
        self.check_ready()
        with self.store.together():
            file, settings, answers, self._unlearnt = self.source, self.settings(), self.answers(), 0
            basis, numbers = basis_of(file, settings), {name: n for n, name in self.classes.choices().items()}
            earlier, by_model = self.current_results(), self.model_answers()
        if earlier and earlier.learnt == digest(answers) and not teaching:
            return

        def keep_answer(text: str, labels: tuple[str, ...]) -> None:
            self.store.add_answer(CHAT, None, text, [numbers[label] for label in labels])
            listener.check()

        def one_round(known: dict[str, tuple[str, ...]], earlier: Results | None, **teaching: Any) -> Results:
            self._classifier = self._classifier or zsc.Classifier(())
            self._classifier.set_params(**zsc.Classifier(**settings, **teaching).get_params())
            return learn(self.folder, self._classifier, file, known, by_model, basis, earlier, listener, keep_answer)

        if (answers or teaching) and not earlier:
            # A check scores a row that was taught by what zsc said before, which is what the names alone give.
            earlier = self._results = one_round({}, None)
            listener.warnings.clear()
        self._results = one_round(answers, earlier, **teaching)
