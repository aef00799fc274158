"""The choices that the teacher `ask` offers, and what a typed line means."""

import re
from difflib import get_close_matches
from enum import Enum

import zsc
from zsc_plugins.teachers.classes import Spellings, key_of, other_names, with_catch_all

_MOST_SUGGESTIONS = 8
_NUMBERS = re.compile(r"[0-9]{1,9}(\s+[0-9]{1,9})*")


class Command(Enum):
    SKIP = "skip"
    QUIT = "quit"
    HELP = "help"


class Menu:
    def __init__(self, task: zsc.Task) -> None:
        self._task, self._labels = task, with_catch_all(task)
        self._spellings = Spellings(self._labels)
        # Beside the labels 0, 1 and 5, or "2 stars", a number in a list would be mistaken for another label.
        self.is_numbered = not any(re.match(r"[-+]?\d", key) for key in self._spellings.by_key)
        self._numbers = {label.id: number for number, label in enumerate(self._labels, 1)}

    def __len__(self) -> int:
        return len(self._labels)

    def in_short(self) -> str:
        return "   ".join(self._entry(label.id) for label in self._labels)

    def in_full(self) -> list[str]:
        notes = ("; ".join(filter(None, [*other_names(label), label.description.strip()])) for label in self._labels)
        entries = (self._entry(label.id) for label in self._labels)
        return [f"{entry}: {note}" if note else entry for entry, note in zip(entries, notes, strict=True)]

    def read(self, line: str) -> list[str] | Command:
        """A label's whole name comes first, so Enter, ? and the end of input stand in for any command it hides.

        An error tells the person what to type instead.
        """
        line = line.strip()
        if not line:
            return Command.SKIP
        if (label := self._spellings.find(line)) is not None:
            return [label]
        if line == "?":
            return Command.HELP
        if len(starting := self._starting_with(line)) == 1 and not line[0].isdigit():
            return starting[0] if isinstance(starting[0], Command) else [starting[0]]
        pieces = line.split() if _NUMBERS.fullmatch(line) else filter(None, map(str.strip, re.split("[,|]", line)))
        labels = list(dict.fromkeys(map(self._label, pieces))) or [self._label(line)]
        if len(labels) > 1 and not self._task.multi_label:
            raise zsc.ZscError(
                "Give one class.", zsc.Remedy("A text can have several only with $multi_label.", multi_label=True)
            )
        if len(labels) > 1 and self._task.other in labels:
            raise zsc.ZscError(f"{self._task.other} is for a text that fits no class, so give it alone.")
        return labels

    def _label(self, typed: str) -> str:
        if (label := self._spellings.find(typed)) is not None:
            return label
        if self.is_numbered and _NUMBERS.fullmatch(typed) and " " not in typed:
            if not 1 <= int(typed) <= len(self):
                raise zsc.ZscError(f"The numbers go from 1 to {len(self)}.")
            return self._labels[int(typed) - 1].id
        starting = self._starting_with(typed)
        if len(starting) == 1 and isinstance(starting[0], str):
            return starting[0]
        if len(starting) > 1:
            raise zsc.ZscError(f"That could be {self._some(starting)}.")
        keys = self._spellings.by_key
        near = [key for key in keys if key_of(typed) in key] or get_close_matches(key_of(typed), keys)
        hint = f"Did you mean {self._some([keys[key] for key in near])}?" if near else "Type ? to list them."
        raise zsc.ZscError(f"No class begins with {typed!r}. {hint}")

    def _starting_with(self, typed: str) -> list[str | Command]:
        commands = {command.value: command for command in Command}
        choices: list[tuple[str, str | Command]] = [*self._spellings.by_key.items(), *commands.items()]
        if key_of(typed) in commands:
            return [commands[key_of(typed)]]
        return list(dict.fromkeys(choice for key, choice in choices if key.startswith(key_of(typed))))

    def _some(self, choices: list[str | Command]) -> str:
        shown = [one.value if isinstance(one, Command) else self._entry(one) for one in dict.fromkeys(choices)]
        if len(shown) > _MOST_SUGGESTIONS:
            shown[_MOST_SUGGESTIONS:] = [f"{len(shown) - _MOST_SUGGESTIONS} more"]
        return " or ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))

    def _entry(self, label: str) -> str:
        return f"[{self._numbers[label]}] {label}" if self.is_numbered else label
