"""Fitting the stages that come before the learner. A new round of examples need not fit them again."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from zsc.contract.task import Scores, State, Task, Word
from zsc.model.label_words import credited, find_words, with_written_labels
from zsc.parts.scoring import Row, rows_of, stacked
from zsc.recipes.assembly import Assembly


@dataclass(frozen=True)
class Groundwork:
    """`basis` is all that the states depend on, or None where a plugin's part leaves that unknown."""

    basis: object
    task: Task
    words: Mapping[str, Sequence[Word]]
    credited_words: Mapping[str, Sequence[Word]]
    states: Mapping[str, State]
    _rows: dict[str, Row] = field(default_factory=dict)

    def scores(self, assembly: Assembly, texts: Sequence[str]) -> Scores:
        """What the stages make of the texts, each of which is scored only once."""
        if new := [text for text in texts if text not in self._rows]:
            scores: list[Scores] = []
            for stage in assembly.first_stages():
                scores = [stage.load(self.states[stage.name], len(self.task.labels))(new, *scores)]
            self._rows.update(zip(new, rows_of(scores[0]), strict=True))
        return stacked([self._rows[text] for text in texts])


def lay_groundwork(assembly: Assembly, task: Task, earlier: Groundwork | None = None) -> Groundwork:
    """Fit the scorer and the clusterer, unless `earlier` was fitted to just the same and a learner follows."""
    parts = assembly.parts_of(assembly.first_stages())
    # First, so that a model that cannot be had stops the run before any encoding.
    identities = [(part.name, part.table, part.info()) for part in parts]
    task, sources = with_written_labels(assembly, task)
    wording = find_words(assembly, task)
    own_parts = all(assembly.registry.is_built_in(type(part.part)) for part in parts)
    basis = (identities, wording.words, replace(task, learner_follows=False)) if own_parts else None
    if earlier and basis and earlier.basis == basis and task.learner_follows:
        return earlier

    scorer, *clusterers = assembly.first_stages()
    states: dict[str, State] = {scorer.name: scorer.fit(wording.words, task)}
    for clusterer in clusterers:
        scores = scorer.load(states[scorer.name], len(task.labels))(task.texts)
        states[clusterer.name] = clusterer.fit(wording.words, task, scores)
    return Groundwork(basis, task, wording.words, credited(wording, sources).words, states)
