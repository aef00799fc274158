"""Running the cleaners. The parts see only cleaned texts; users, teachers and `Model.known` see only the originals."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

from zsc.contract.errors import Remedy, ZscError
from zsc.contract.kinds import CLEANER
from zsc.contract.task import Task
from zsc.model.model import Examples
from zsc.model.texts import draw_sample, normalised
from zsc.recipes.assembly import Assembly


def cleaned(assembly: Assembly, texts: Sequence[str]) -> list[str]:
    """Each text after all the cleaners. It is blank if there is nothing in it to classify."""
    return cleaned_and_shortened(assembly, texts)[0]


def cleaned_and_shortened(assembly: Assembly, texts: Sequence[str]) -> tuple[list[str], list[bool]]:
    """The cleaned texts, and whether each was too long for a cleaner to read."""
    current, shortened = {text: text for text in texts if text}, set[str]()
    for cleaner in assembly.stage(CLEANER):
        shortened.update(compress(current, cleaner.too_long(list(current.values()))))
        results = map(normalised, cleaner.clean(list(current.values())) if current else ())
        current = {text: result for text, result in zip(current, results, strict=True) if result}
    return [current.get(text, "") for text in texts], [text in shortened for text in texts]


class Cleaning:
    """Cleans texts, each only once."""

    def __init__(self, assembly: Assembly) -> None:
        self._assembly = assembly
        self._done: dict[str, str] = {}

    def texts(self, texts: Sequence[str]) -> list[str]:
        """The cleaned texts. One that would be blank, such as an example that reads "n/a", stays as it is."""
        self._clean(texts)
        return [self._done[text] or text for text in texts]

    def examples(self, examples: Examples) -> Examples:
        return dict(zip(self.texts(list(examples)), examples.values(), strict=True))

    def task(self, task: Task) -> Task:
        return replace(task, texts=draw_sample(self.texts(task.texts), len(task.texts), task.seed))

    def without_non_answers(self, task: Task, examples: Examples) -> Task:
        """The task with the original texts in which the cleaners leave something."""
        self._clean(task.texts)
        if texts := [text for text in task.texts if self._done[text]] or draw_sample(
            examples, len(examples), task.seed
        ):
            return replace(task, texts=texts)
        raise ZscError(
            f"There is nothing to fit on: the cleaners found no answer in any text, such as {task.texts[0][:60]!r}. "
            "Check that the right column is read.",
            Remedy("To take the texts as they are, add $settings.", settings={"cleaners": "none"}),
        )

    def _clean(self, texts: Sequence[str]) -> None:
        new = [text for text in texts if text not in self._done]
        self._done.update(zip(new, cleaned(self._assembly, new), strict=True))
