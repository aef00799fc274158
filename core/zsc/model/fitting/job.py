"""`Job`: what every step of one fit needs, and none changes."""

from dataclasses import dataclass
from typing import Any, Self

from zsc.contract.kinds import EXPANDER, LEARNER, REFINER
from zsc.contract.task import Task
from zsc.model.cleaning import Cleaning
from zsc.model.decisions import Rules
from zsc.model.model import Examples
from zsc.recipes.assembly import Assembly


@dataclass(frozen=True)
class Job:
    """`task` has the texts as the user wrote them, and `clean_task` as the parts see them. Neither has examples."""

    assembly: Assembly
    rules: Rules
    fit_rows: int
    cleaning: Cleaning
    task: Task
    clean_task: Task
    # Whether the first stages are those of a saved model, and so will not be fitted.
    goes_on: bool = False

    @classmethod
    def of(
        cls, assembly: Assembly, task: Task, given: Examples, rules: Rules, fit_rows: int, goes_on: bool = False
    ) -> Self:
        cleaning = Cleaning(assembly)
        task = cleaning.without_non_answers(task, given)
        return cls(assembly, rules, fit_rows, cleaning, task, cleaning.task(task), goes_on)

    @property
    def part_needing_examples(self) -> str | None:
        """The name of a part that must be shown the examples, which a learner would keep from it."""
        if self.goes_on:
            return None
        stages = [*self.assembly.stage(EXPANDER), *self.assembly.stage(REFINER), *self.assembly.first_stages()]
        parts = self.assembly.parts_of(stages, fit_only=True)
        return next((part.name for part in parts if part.traits.needs_examples), None)

    @property
    def learner(self) -> Any:
        """The recipe's learner, if it has one and it is to run."""
        return None if self.part_needing_examples else next(iter(self.assembly.stage(LEARNER)), None)
