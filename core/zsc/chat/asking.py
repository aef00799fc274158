"""`zsc.knowledge_prompts` and `zsc.answer_prompts`: what to paste into a chat window."""

import math
from collections.abc import Iterable
from typing import Any

from zsc.chat.prompts import ChatPrompts, json_line
from zsc.contract.errors import Remedy, ZscError
from zsc.contract.task import Task
from zsc.model.classifier import Classifier
from zsc.model.decisions import Prediction
from zsc.model.labeller import Labeller, with_predictions, without_tones
from zsc.model.labels.checking import catch_all_among, labels_in_order
from zsc.model.labels.ordinal import recognised_steps
from zsc.model.texts import clean_text, clean_texts, draw_sample, text_digest

# A chat window takes a message of some 10,000 tokens, and writes a reply of some 6,000.
_LABELS_A_PART, _ROWS_A_PART, _CHARACTERS_A_PART = 10, 250, 40_000
_CHARACTERS_A_TEXT, _ENOUGH_TEXTS, _POOL_ROWS = 1000, 8, 20_000


def task_of(classifier: Classifier) -> Task:
    """The classifier's labels as a fit would read them, in the order given."""
    labels, other = labels_in_order(classifier.labels, classifier.other), classifier.other
    catch_all = catch_all_among(labels) if other is None and len(labels) > 2 else None
    rest = [label for label in labels if label != catch_all]
    several = classifier.multi_label or classifier.sentiment
    is_open = classifier.scale is None and not several
    steps = rest if classifier.scale else recognised_steps(rest, taught=True) if is_open else []
    # With texts of its own, a label such as Other is a class like the rest. That suits no scale, and no list of labels.
    if catch_all and (steps or several):
        labels, other = rest, catch_all.id
    options: dict[str, Any] = {"multi_label": several, "sentiment": classifier.sentiment, "other": other}
    return Task(labels, (), about=classifier.about or "", scale=[step.id for step in steps], **options)


def knowledge_prompts(classifier: Classifier) -> list[str]:
    """Prompts that ask for words and made-up texts for the labels, each for as many as one reply can hold.

    They hold the labels' names and descriptions and `about`, and none of your texts. If only some of the labels
    have fewer than eight texts, they ask for just those.
    """
    prompts = ChatPrompts(task := task_of(classifier))
    if len(task.labels) > prompts.MOST_LABELS:
        raise ZscError(
            f"A prompt for knowledge takes at most {prompts.MOST_LABELS} labels, and there are {len(task.labels):,}.",
            Remedy("Merge some, or ask for the labels of rows with $rows.", rows=200),
        )
    neediest = sorted(task.labels, key=lambda label: len(label.texts))
    wanted = [label.id for label in neediest if len(label.texts) < _ENOUGH_TEXTS] or task.ids
    size = math.ceil(len(wanted) / math.ceil(len(wanted) / _LABELS_A_PART))
    # With no schema to hold it, a small model echoes a list that is given as a JSON object.
    instructions, _ = prompts.for_knowledge(wanted)
    lists = (", ".join(map(json_line, wanted[at : at + size])) for at in range(0, len(wanted), size))
    return [f"{instructions}\n\nNow write the JSON object for these classes: {listed}" for listed in lists]


def answer_prompts(
    classifier: Labeller,
    texts: Iterable[Any],
    rows: int = 200,
    *,
    asked: Iterable[str] = (),
    predictions: Iterable[Prediction] | None = None,
) -> list[str]:
    """Prompts that ask for the labels of the texts that a fitted classifier would learn most from.

    They hold those texts, with e-mail addresses, telephone numbers and long numbers masked. The classifier's examples
    are left out, and so are the texts that were `asked` about before. Give the `predictions` if you have them.
    """
    model, asked = classifier._fitted().model, set(map(clean_text, asked))
    if predictions is None:
        texts = draw_sample(clean_texts(texts), _POOL_ROWS, classifier.seed)
    answered = with_predictions(without_tones(classifier), texts, predictions)
    pool = {text: one for text, one in answered if one.confidence is not None}
    # The examples stay in the pool, where they keep their near copies from being chosen.
    fresh = {text for text in pool if text not in asked and text_digest(text).hex() not in model.known}
    listed = [text for text, one in pool.items() if text in fresh or one.confidence == 1]
    best = [listed[at] for at in classifier.to_review(listed, rows, predictions=map(pool.__getitem__, listed))]
    if not (chosen := list(dict.fromkeys([*best, *draw_sample(fresh, rows, classifier.seed)]))[:rows]):
        raise ZscError("No text is left to ask about: each has been asked about, or has a label already.")

    rules = {name: getattr(classifier._rules(), name) for name in ("multi_label", "abstain", "other", "sentiment")}
    prompts = ChatPrompts(Task(model.labels, (), about=model.about, scale=model.scale, **rules))
    instructions, message = prompts.for_answers(chosen, _CHARACTERS_A_TEXT)
    parts: list[list[str]] = [[]]
    for line in message.split("\n"):
        if len(parts[-1]) == _ROWS_A_PART or sum(map(len, parts[-1])) + len(line) > _CHARACTERS_A_PART:
            parts.append([])
        parts[-1].append(line)
    return ["\n".join([instructions, "", *lines]) for lines in parts]
