"""`zsc.read_replies`: what a chat window said, checked against the labels and the texts."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from zsc.chat.asking import task_of
from zsc.chat.loose_json import Value, objects_in
from zsc.chat.prompts import ChatPrompts
from zsc.contract.errors import ZscError
from zsc.contract.task import Answer, Label
from zsc.model.classifier import Classifier
from zsc.model.labels.checking import labels_in_order
from zsc.model.texts import clean_texts
from zsc.runtime.console import counted, notice, warn
from zsc.runtime.session import Session

_MOST_BYTES, _NAMES_SHOWN = 5_000_000, 10
_LIKE_AN_ID = r"(?=.*\d)[a-z2-7]{8}"
_ADD = "and give zsc that reply too."


class Replies(NamedTuple):
    """What a chat model has said, in the form that a fit takes."""

    labels: list[Label]
    """The classifier's labels, with the words and texts that were written for them."""
    answers: dict[str, Answer]
    """Each answered text's label or labels, or None for "cannot tell". Give them to `fit` as `model_answers`."""


def read_replies(classifier: Classifier, replies: Sequence[str | Path], texts: Iterable[Any] | None = None) -> Replies:
    """Read replies to either kind of prompt. Each is the reply itself, or the `Path` of a text file that holds it.

    `texts` are those that the answers are for, and are read once. Without them, any answers are passed over.
    """
    prompts = ChatPrompts(task := task_of(classifier))
    read = [_named(reply) for reply in ([replies] if isinstance(replies, str | Path) else replies)]
    given = [prompts.answers_in(reply) for _, reply in read]
    keys = {key for own in given for key in own}
    own_texts = clean_texts(texts) if keys and texts is not None else ()
    by_id = {id_: text for text in own_texts if (id_ := prompts.id_of(text)) in keys}
    labels = {label.id: label for label in labels_in_order(classifier.labels, classifier.other)}
    described: set[str] = set()
    answers: dict[str, Answer] = {}
    with Session(progress=classifier.progress).active():
        for (name, reply), own in zip(read, given, strict=True):
            written = _written(prompts, name, reply)
            for new in written:
                old, more = labels[new.id], prompts.without_names
                words, made_up = dict.fromkeys(old.words + more(new.words)), dict.fromkeys(old.texts + more(new.texts))
                labels[new.id] = replace(old, words=tuple(words), texts=tuple(made_up))
                described.add(new.id)
            if own.keys() & by_id.keys():
                answers |= _answers(prompts, name, own, by_id)
                if not objects_in(reply)[-1].is_closed:
                    last = [id_ for id_ in own if id_ in by_id][-1]
                    rest = f'If you lack the rest, tell the chat "go on after {last}", {_ADD}'
                    warn(f"{name} is cut off, so only its whole answers count.", rest)
            elif strangers := _strangers(prompts, own, by_id):
                if texts is not None:
                    raise ZscError(
                        f"{name} answers for other texts: none of its ids, such as {strangers[0]!r}, belongs to a text "
                        "of this file. Use the file and the column that the prompt was made from, or make a new prompt."
                    )
            elif not written:
                raise _useless(name, reply)
        if described and (missing := [label for label in task.ids if not labels[label].texts]):
            warn(
                f"The chat wrote no texts for {_listed(missing)}, perhaps because it was cut off or has more parts to "
                f"answer. Ask it to write those, {_ADD} A new prompt asks only for what the replies lack."
            )
        took = [f"words and texts for {counted(len(described), 'class', 'classes')}"] * bool(described)
        if took := took + [f"answers for {counted(len(answers), 'text')}"] * bool(answers):
            notice(f"Read the chat's {', and its '.join(took)}.")
    return Replies(list(labels.values()), answers)


def _named(reply: str | Path) -> tuple[str, str]:
    if isinstance(reply, str):
        return "The reply", reply
    try:
        with reply.open("rb") as stream:
            content = stream.read(_MOST_BYTES + 1)
        if len(content) > _MOST_BYTES:
            raise ZscError(f"{reply} has over {_MOST_BYTES // 10**6} MB, which no chat's reply does. Check its name.")
        if not content.startswith(rb"{\rtf"):
            return str(reply), content.decode(json.detect_encoding(content))
    except OSError as error:
        raise ZscError(f"Cannot read {reply}: {error.strerror}. Save the chat's reply there as a text file.") from error
    except UnicodeError:
        pass
    raise ZscError(f"{reply} is not plain text in UTF-8. Save the reply again as a .txt file, with that encoding.")


def _written(prompts: ChatPrompts, name: str, reply: str) -> list[Label]:
    entries, ids = prompts.written_in(reply), prompts.task.ids
    unknown = list(dict.fromkeys(entry.id for entry in entries if entry.id not in (*ids, prompts.task.other)))
    known = [entry for entry in entries if entry.id in ids]
    if len(unknown) > len({entry.id for entry in known}):
        raise ZscError(
            f"{name} is for other labels: it has {_listed(unknown)}, and yours are {_listed(ids)}. "
            "Use the labels that the prompt was made with, or make a new prompt."
        )
    if unknown:
        warn(f"{name} also describes {_listed(unknown)}. That is not among the labels, and is left out.")
    return known


def _answers(
    prompts: ChatPrompts, name: str, given: Mapping[str, Value], by_id: Mapping[str, str]
) -> dict[str, Answer]:
    answers: dict[str, Answer] = {}
    faults: list[ZscError] = []
    for id_ in filter(by_id.__contains__, given):
        try:
            labels = prompts.labels_in(given[id_])
            answers[by_id[id_]] = None if not labels else list(labels) if prompts.task.multi_label else labels[0]
        except ZscError as fault:
            faults.append(fault)
    share = f"{len(faults):,} of its {counted(len(faults) + len(answers), 'answer')}"
    if len(faults) > sum(map(bool, answers.values())):
        raise ZscError(f"{name} is for other labels, to judge by {share}.", *faults[0].pieces)
    if faults:
        warn(f"{name} cannot be used whole, so zsc leaves out {share}. {faults[0]}")
    if strangers := _strangers(prompts, given, by_id):
        warn(
            f"{name} has {counted(len(strangers), 'answer')} for no text of this file, such as {strangers[0]!r}. "
            "The chat copied an id wrongly, or the text has changed since. The other answers count."
        )
    return answers


def _strangers(prompts: ChatPrompts, given: Mapping[str, Value], by_id: Mapping[str, str]) -> list[str]:
    """The keys that stand for unknown texts, as opposed to those of a remark."""
    labels = [*prompts.task.ids, *([label] for label in prompts.task.ids)]
    return [key for key in given if key not in by_id and (re.fullmatch(_LIKE_AN_ID, key) or given[key] in labels)]


def _useless(name: str, reply: str) -> ZscError:
    found = objects_in(reply)
    if any("class" in one.fields and one.fields.keys() <= {"class", "names", "description"} for one in found):
        return ZscError(f"{name} holds zsc's prompt, and no reply to it. Paste it into a chat, and copy the answer.")
    if not all(one.is_closed for one in found):
        return ZscError(f"{name} is cut off before its first whole entry. Copy all of it, or ask the chat again.")
    return ZscError(
        f"{name} holds no words, texts or labels in JSON. Copy the chat's whole reply, or ask it to answer again in "
        "the JSON form that the prompt gives."
    )


def _listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - _NAMES_SHOWN:,} more" if len(names) > _NAMES_SHOWN else ""
    return ", ".join(repr(name[:60]) for name in names[:_NAMES_SHOWN]) + more
