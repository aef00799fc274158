"""The knowledge source `chat-words`."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, ClassVar

from annotated_types import Ge, Le

import zsc
from zsc_plugins.teachers.batches import Batches
from zsc_plugins.teachers.client.server import ChatServer
from zsc_plugins.teachers.words_cache import WordsCache
from zsc_plugins.teachers.words_prompt import Commission, Written

_FEWEST_TO_JUDGE_BY = 3
_LABELS_SHOWN = 5


@dataclass(frozen=True)
class ChatWords(ChatServer):
    """A chat model writes words and made-up texts that tell the labels apart. It is sent none of your texts.

    Any option that is not set here is taken from the teacher chat, so `chat.url` serves both.
    """

    words: Annotated[int, Ge(1), Le(50)] = 8
    """How many words or short phrases to ask for, for each label."""
    texts: Annotated[int, Ge(1), Le(50)] = 24
    """How many made-up texts to ask for, for each label."""
    labels_a_request: Annotated[int, Ge(1), Le(50)] = 2
    """The most labels to write for in one request. Every request still shows all the labels."""

    shares_options_with: ClassVar[str] = "chat"

    def related(self, terms: Sequence[str], limit: int) -> Mapping[str, Sequence[zsc.Word]]:
        """Nothing, since the terms can come from the user's texts, which this source promises not to send."""
        return {}

    def write_labels(self, labels: Sequence[zsc.Label], about: str) -> Sequence[zsc.Label]:
        if len(labels) > (most := zsc.ChatPrompts.MOST_LABELS):
            raise zsc.ZscError(
                f"chat-words takes at most {most} labels, and there are {len(labels):,}. "
                "Merge some, or give their words and texts in a labels file."
            )
        commission = Commission(labels, about, self.words, self.texts)
        cache = WordsCache(self.endpoint().base, str(self.model), commission.instructions)
        written = {label.id: found for label in labels if (found := cache.get(label.id))}
        if missing := [label.id for label in labels if label.id not in written]:
            what = "the labels' names and descriptions" + (" and what you said about them" if about.strip() else "")
            with zsc.progress("Writing words for the labels", len(missing)) as advance:
                for label, new in self._ask(commission, missing, f"{what}, and none of your texts", advance):
                    written[label] = cache.put(label, new)
        usable = {label: tuple(map(commission.prompts.without_names, own)) for label, own in written.items()}
        if bare := [repr(label.id) for label in labels if not any(usable.get(label.id, ()))]:
            which = ", ".join(bare[:_LABELS_SHOWN]) + " and others" * (len(bare) > _LABELS_SHOWN)
            zsc.warn(
                f"The chat model wrote nothing usable for {which}, which may be predicted too rarely. "
                "Use a larger model, add a description, or give words and texts in a labels file."
            )
        return [_with(label, *usable.get(label.id, ((), ()))) for label in labels]

    def _ask(
        self, commission: Commission, labels: list[str], what: str, advance: Callable[[float], None]
    ) -> Iterator[tuple[str, Written]]:
        useless, judged = 0, len(commission.labels) - len(labels)
        with self.connected(what) as connection:
            batches = Batches(connection, self.labels_a_request, "labels")
            for settled in batches.results(labels, commission):
                for place, written in settled.items():
                    if written and any(written):
                        yield labels[place], Written(*connection.endpoint.fit_to_keep(list(written)))
                advance(len(settled))
                useless, judged = useless + list(settled.values()).count(None), judged + len(settled)
                if 2 * useless > judged >= min(_FEWEST_TO_JUDGE_BY, len(commission.labels)):
                    raise zsc.ZscError(
                        f"The model {self.model!r} gave useless replies, without words and texts, for {useless} of "
                        f"{judged} labels. {batches.advice()}"
                    )
            if len(batches.refusals) == len(commission.labels):
                raise batches.refused_all()
            batches.report_refusals()


def _with(label: zsc.Label, words: Sequence[str], texts: Sequence[str]) -> zsc.Label:
    return replace(label, words=(*label.words, *words), texts=(*label.texts, *texts))
