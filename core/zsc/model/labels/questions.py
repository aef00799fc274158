"""Labels that ask "is it X?": a single label, X beside "not X", and "yes" beside "no"."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations

from zsc.contract.errors import Remedy, ZscError
from zsc.contract.task import Label
from zsc.runtime.console import notice, warn

_NEGATION = re.compile(r"(?:not?|non)[ -](?:an? |about )?(.+)|non(\w+)")
_ANSWERS = {("yes", "no"), ("true", "false"), ("y", "n")}
_AFTER_YES = re.compile(
    r"\b(?:(?:yes|true)\W{0,3}(?:means(?: that)?|if|when|for|=|:)|whether) (.+?)(?:, (?:and )?no\b|;|$)", re.I
)
_DENIAL = re.compile(
    r"\b(?:(?:does|do) ?n[o']t|not?|nothing|never)\b ?|n't\b|\b(?:else|other|otherwise|unrelated)\b", re.IGNORECASE
)
_SENTENCE_END = re.compile(r"(?<=[?!])\s+|(?<=[.:])(?<!\b[A-Z]\.)\s+(?=[A-Z])|\n")
_OPENING = re.compile(
    r"(?:(?:is|are|was|were|does|do|did|has|have|will|would|can|should) )?"
    r"(?:(?:this|the|these|each|an?) (?:\w+ )?(?:text|message|ticket|review|article|story|e-?mail|comment|answer"
    r"|response|post|headline|item|sentence|customer|user|writer|author|respondent|person|sender|news)s? "
    r"|this |it |they |there )?"
    r"(?:(?:is|are) )?(?:(?:mainly |talks? )?about |mentions? |concerns? |discuss(?:es)? |(?:related|relates?) to )?",
    re.IGNORECASE,
)


def negation_of(label: Label) -> Label:
    if label.id.casefold().startswith("not "):
        return Label(label.id[4:].strip(), (label.names[0][4:].strip() or label.id,))
    return Label(f"not {label.id}", (f"not {label.names[0]}",))


def with_subject(labels: Sequence[Label], about: str, *, taught: bool) -> list[Label]:
    """Bare "yes" and "no" get their names from `about` or a description. Examples can stand in for those."""
    by_name = {label.names[0].casefold(): label for label in labels}
    pair = next((pair for pair in _ANSWERS if {*pair} <= {*by_name}), None)
    if len(labels) > 2:
        if pair and not taught and not all(is_explained(by_name[name]) for name in pair):
            warn(
                f"Beside other labels, {pair[0]!r} and {pair[1]!r} suit only texts that say yes or no themselves. "
                "To ask a question about the texts, give only those two.",
                Remedy("For doubtful rows, add $min_confidence and $other.", min_confidence=..., other=...),
            )
        return list(labels)
    if not (answers := [by_name[name] for name in pair] if pair else _described_as_opposites(labels)):
        return list(labels)
    yes, no = answers
    # A "no" that is described as something in particular is a topic.
    if not about and (len(yes.names) > 1 or (is_explained(no) and not _DENIAL.search(no.description)) or yes.texts):
        return list(labels)
    if not (subject := _subject_of((about if pair else "") or yes.description or next(iter(yes.words), ""))):
        if taught:
            return list(labels)
        raise ZscError(
            f"The labels {yes.id!r} and {no.id!r} do not say what the question is. Use a single label such as refund.",
            Remedy("Or give the question, as in $about.", about="Is the customer asking for a refund?"),
        )
    notice(f"{yes.id!r} is for texts that match {subject!r}, and {no.id!r} is for all others.")
    named = {yes.id: subject, no.id: f"not {subject}"}
    return [replace(label, names=(named[label.id],)) for label in labels]


def question_in(labels: Sequence[Label]) -> str | None:
    """The id of X, if the only other label is a bare "not X"."""
    owners = {name.casefold(): label.id for label in labels for name in label.names}
    for label in labels:
        negated = _NEGATION.fullmatch(label.names[0].casefold())
        meant = negated and (owners.get(negated[1] or negated[2]) or owners.get(negated[0].partition(" ")[2]))
        if meant and meant != label.id:
            if len(labels) == 2:
                return meant
            if not is_explained(label):
                warn(
                    f"Beside more labels than {meant!r}, {label.id!r} is read as a topic much like it.",
                    Remedy("To give it to texts that fit no other label, add $other.", other=label.id),
                )
    return None


def is_explained(label: Label) -> bool:
    return bool(label.description or label.words or label.texts)


def _described_as_opposites(labels: Sequence[Label]) -> list[Label]:
    """Both labels, if the second's description only denies the first's."""
    for yes, no in permutations(labels):
        denied, count = _DENIAL.subn("", no.description)
        subject = _subject_of(yes.description).casefold()
        if count and subject and subject == _subject_of(denied).casefold() and no.names[0] != f"not {yes.names[0]}":
            return [yes, no]
    return []


def _subject_of(about: str) -> str:
    sentences = _SENTENCE_END.split(about)
    said = [found[1] for found in map(_AFTER_YES.search, sentences) if found]
    asked = [sentence for sentence in sentences if sentence.endswith("?")]
    sentence = " ".join([*said, *asked[-1:], about][0].split()).rstrip(".?")
    return _OPENING.sub("", sentence, count=1) or sentence
