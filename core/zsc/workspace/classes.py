"""A question's classes, and what its stored answers mean under them."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal, NamedTuple

import zsc
from zsc.contract.sentiment import TONES, paired, topic_and_tone
from zsc.files.sheets.label_lists import names_in_list
from zsc.model.labels.checking import SEPARATOR, label_key
from zsc.model.labels.ordinal import spelt_out
from zsc.model.labels.questions import negation_of
from zsc.workspace.store import CHECKED, CODED, Answer, Log
from zsc.workspace.waves import valid

NONE_OF_THEM = 0
"""In an answer, this number stands for a text that fits no class. Minus a class's number means "anything but it"."""
OTHER = "Other"
MOST_CLASSES, _MOST_CHARACTERS = 1000, 200
_BULLET = re.compile(r"^(?:[-*\u2022\u2013]|\d+[.)])\s+")
_BEFORE_DESCRIPTION = re.compile(r"\t|:\s|\s[-\u2013\u2014]\s")
Kind = Literal["one", "several", "tones", "scale", "unordered"]


@dataclass(frozen=True)
class Options:
    # Unless the user says, zsc looks for a scale itself.
    scale: bool | None = None
    multi_label: bool = False
    sentiment: bool = False
    other: bool = False
    about: str = ""


class Class(NamedTuple):
    number: int
    label: "zsc.Label"
    merged_into: int | None
    removed: bool


class Offer(NamedTuple):
    """What the user could choose from in the checks up to the one with the number `until`."""

    until: int
    classes: list[int]
    # 1 for several classes a row, and 2 for a tone with each.
    several: int


class Classes:
    def __init__(self, log: Log, changed: Callable[[], None] = lambda: None) -> None:
        self._log, self._run, self._changed = log, log.store.run, changed

    def every(self) -> list[Class]:
        statement = (
            "SELECT number, name, description, words, texts, merged_into, removed FROM classes "
            "WHERE question = ? ORDER BY place"
        )
        return [
            Class(number, zsc.Label(name, (), about, *(tuple(json.loads(one)) for one in lists)), into, bool(removed))
            for number, name, about, *lists, into, removed in self._run(statement, self._log.question)
        ]

    def live(self) -> list[Class]:
        return [one for one in self.every() if not one.removed]

    @property
    def options(self) -> Options:
        return Options(**self._log.get("options", {}))

    def set_options(self, kind: Kind | None = None, other: bool | None = None, about: str | None = None) -> None:
        """What is not given stays as it is, so that one tab does not put back what another has changed."""
        with self._changing():
            options = asdict(self.options)
            if kind:
                options["scale"] = {"scale": True, "unordered": False}.get(kind)
                options |= {"multi_label": kind in ("several", "tones"), "sentiment": kind == "tones"}
            given = {"other": other, "about": about and valid(about)}
            self._log.put("options", options | {name: one for name, one in given.items() if one is not None})

    def settings(self) -> dict[str, Any]:
        """The classes and options, as keywords of `Classifier`."""
        with self._log.together():
            labels, options = self.labels(), self.options
            other = OTHER if OTHER in {*self.choices().values()} - {label.id for label in labels} else None
        return asdict(options) | {"labels": labels, "other": other, "about": options.about.strip() or None}

    def choices(self) -> dict[int, str]:
        """The answers that can be given, by number."""
        live = self.live()
        names = {one.number: one.label.id for one in live}
        if len(live) == 1:
            [(number, name)] = names.items()
            return names | {-number: negation_of(zsc.Label(name, (name,))).id}
        return names | ({NONE_OF_THEM: OTHER} if self.options.other else {})

    def meanings(self) -> dict[int, str]:
        """The choice that each number in a stored answer now counts for. A class that was removed counts for none."""
        choices, merges = self.choices(), {one.number: one.merged_into for one in self.every()}

        def final(number: int) -> int:
            return final(into) if (into := merges.get(number)) else number

        return {number: choices[final(number)] for number in (*merges, *choices) if final(number) in choices}

    def reader(self) -> Callable[[Answer], tuple[str, ...] | None]:
        """Gives an answer's labels, with any tones, or None if the classes can no longer express it."""
        meanings, options = self.meanings(), self.options

        def labels_in(answer: Answer) -> tuple[str, ...] | None:
            tones = dict(zip(answer.classes, answer.tones, strict=False)) if options.sentiment else {}
            found: dict[str, str] = {}
            for one in filter(meanings.__contains__, answer.classes):
                if found.setdefault(meanings[one], tone := tones.get(one, "")) != tone:
                    # Classes that were merged had different tones. Only an answer that teaches can do without one.
                    if answer.kind in (CHECKED, CODED):
                        return None
                    found[meanings[one]] = ""
            if (len(found) > 1 and not options.multi_label) or (not found and min(answer.classes) < NONE_OF_THEM):
                return None
            return tuple(map(paired, found, found.values()))

        return labels_in

    def writer(self) -> Callable[[Iterable[str]], tuple[tuple[int, ...], tuple[str, ...]]]:
        """Gives the numbers and the tones under which labels are stored."""
        numbers, has_tones = {name: number for number, name in self.choices().items()}, self.options.sentiment

        def numbers_of(labels: Iterable[str]) -> tuple[tuple[int, ...], tuple[str, ...]]:
            given = dict(map(topic_and_tone, labels)) if has_tones else dict.fromkeys(labels, "")
            return tuple(numbers[name] for name in given), tuple(given.values()) * has_tones

        return numbers_of

    def stale_checks(self) -> list[range]:
        """The numbers of the checks that were given without a choice that there is now."""
        now, stale, first = self._offer(), [], 1
        for until, classes, several in self._log.get("offers", []):
            if not set(now.classes) <= set(classes) or now.several > several:
                stale.append(range(first, until + 1))
            first = until + 1
        return stale

    def check_answer(self, numbers: Sequence[int], tones: Sequence[str], *also: int) -> None:
        choices = self.choices()
        wanted = sum(number in choices for number in numbers) * self.options.sentiment
        if not set(numbers) <= {*choices, *also} or len(tones) != wanted or not set(tones) <= set(TONES):
            raise zsc.ZscError("The classes have changed, perhaps in another tab. Please answer again.")
        if len(set(numbers)) > 1 and (min(numbers) <= NONE_OF_THEM or not self.options.multi_label):
            raise zsc.ZscError("These classes cannot be given together. Choose one.")

    def add_typed(self, text: str, at_commas: bool = False) -> None:
        """Each line has a name and perhaps a description, unless the user says that it is a list with commas."""
        lines = [_BULLET.sub("", line.strip()) for line in valid(text).splitlines() if line.strip()]
        if at_commas:
            lines = names_in_list("\n".join(lines).replace(";", ","))
        if not lines:
            raise zsc.ZscError("Type a class's name first, such as billing.")
        pairs = [[*_BEFORE_DESCRIPTION.split(line, maxsplit=1), ""][:2] for line in lines]
        labels = [zsc.Label(name.strip(" ,;:"), description=" ".join(about.split())) for name, about in pairs]
        names = [label_key(label.id) for label in labels]
        if repeated := next((label.id for label in labels if names.count(label_key(label.id)) > 1), None):
            raise zsc.ZscError(
                f"{repeated!r} is in the list twice. What follows a colon or a dash is read as the description, so "
                "write a parent and its class as in 'Billing > Refund'."
            )
        with self._log.together():
            self.add(labels if self.live() else spelt_out(labels))
            self.keep_draft("")

    @property
    def draft(self) -> str:
        """What the user has typed, and not yet added."""
        return str(self._log.get("draft", ""))

    def keep_draft(self, text: str) -> None:
        self._log.put("draft", valid(text))

    def add(self, labels: Iterable["zsc.Label"]) -> None:
        """They stand in the order given. A class that was there before comes back, with its answers."""
        with self._changing():
            known, given = {label_key(one.label.id): one for one in self.every()}, []
            for label in labels:
                if label_key(label.id) == label_key(OTHER):
                    self.set_options(other=True)
                    continue
                if same := known.get(label_key(label.id)):
                    self.change(same.number, description=label.description or None, removed=False)
                elif len(known) >= MOST_CLASSES:
                    raise zsc.ZscError(f"The page takes at most {MOST_CLASSES:,} classes. Make a second question.")
                else:
                    self._run(
                        "INSERT INTO classes (name, description, words, texts, question, place) "
                        "VALUES (?, ?, ?, ?, ?, 0)",
                        *(_checked(label.id), label.description, json.dumps(label.words), json.dumps(label.texts)),
                        self._log.question,
                    )
                    [(number,)] = self._run("SELECT last_insert_rowid()")
                    same = known[label_key(label.id)] = Class(number, label, None, removed=True)
                given.append(same.number)
            # Those that were live share out their own places, and the others come last.
            order = sorted(known.values(), key=lambda one: one.removed and one.number in given)
            typed = iter(dict.fromkeys(given))
            for place, one in enumerate(order):
                number = next(typed) if one.number in given else one.number
                self._run("UPDATE classes SET place = ? WHERE number = ?", place, number)

    def change(
        self,
        number: int,
        name: str | None = None,
        description: str | None = None,
        merge_into: int | None = None,
        removed: bool | None = None,
        move: Literal[-1, 1] | None = None,
    ) -> None:
        def update(column: str, value: object) -> None:
            self._run(f"UPDATE classes SET {column} = ? WHERE number = ?", value, number)

        with self._changing():
            live = [one.number for one in self.live()]
            allowed = [one.number for one in self.every()] if removed is False else live
            if number not in allowed or merge_into not in {None, *live} - {number}:
                raise zsc.ZscError("The classes have changed, perhaps in another tab. Please try again.")
            if name is not None:
                if (same := self._named(name)) and same.number != number:
                    fix = "Bring that one back" if same.removed else "Merge the two"
                    raise zsc.ZscError(f"There is a class {same.label.id!r} already. {fix}, or choose another name.")
                update("name", _checked(name))
            if description is not None:
                update("description", valid(description).strip())
            if merge_into or removed is not None:
                update("merged_into", merge_into)
                update("removed", bool(merge_into or removed))
            if move and 0 <= (place := live.index(number) + move) < len(live):
                places = dict(self._run("SELECT number, place FROM classes"))
                update("place", places[live[place]])
                self._run("UPDATE classes SET place = ? WHERE number = ?", places[number], live[place])

    def add_written(self, number: int, words: list[str], texts: list[str]) -> None:
        """Keep what a chat wrote for one of the choices."""
        if words or texts:
            self._log.put("written", [*self._log.get("written", []), (number, words, texts)])

    def written(self) -> list["zsc.Label"]:
        """What chats wrote, under the present names. Other is no step of a scale, and goes with no other class."""
        meanings, options = self.meanings(), self.options
        if options.scale or options.multi_label:
            meanings.pop(NONE_OF_THEM, None)
        kept = self._log.get("written", [])
        return [zsc.Label(meanings[n], words=words, texts=texts) for n, words, texts in kept if n in meanings]

    def labels(self) -> list["zsc.Label"]:
        """The classes as the model gets them. One that took in others is also known by their names and words."""
        meanings, every, written = self.meanings(), self.every(), self.written()
        merged = [
            replace(one.label, id=meanings[one.number], words=(one.label.id, *one.label.words))
            for one in every
            if one.merged_into and one.number in meanings
        ]
        labels = {one.label.id: one.label for one in every if not one.removed}
        for more in [*merged, *written]:
            # "Other" and "not X" become labels of their own once a chat has written for them.
            own = labels.get(more.id, zsc.Label(more.id))
            labels[more.id] = replace(own, words=(*own.words, *more.words), texts=(*own.texts, *more.texts))
        return list(labels.values())

    def _offer(self) -> Offer:
        numbers = [one.number for one in self.live()]
        last = max((one.number for one in self._log.every() if one.kind == CHECKED), default=0)
        return Offer(last, numbers, self.options.multi_label + self.options.sentiment)

    @contextmanager
    def _changing(self) -> Iterator[None]:
        """Note what the checks since the last change could choose from."""
        with self._log.together():
            offers = [Offer(*one) for one in self._log.get("offers", [])]
            if (now := self._offer()).until > (offers[-1].until if offers else 0):
                self._log.put("offers", [*offers, now])
            yield
        self._changed()

    def _named(self, name: str) -> Class | None:
        return next((one for one in self.every() if label_key(one.label.id) == label_key(name)), None)


def _checked(name: str) -> str:
    name = " ".join(valid(name).split())
    if not name or len(name) > _MOST_CHARACTERS:
        raise zsc.ZscError(f"A class needs a name of at most {_MOST_CHARACTERS} characters.")
    if SEPARATOR in name:
        raise zsc.ZscError(f"A class's name cannot hold {SEPARATOR!r}, which zsc puts between a row's classes.")
    if label_key(name) == label_key(OTHER):
        raise zsc.ZscError(f"The name {OTHER!r} is kept for the texts that fit no class. Turn that on under Options.")
    return name
