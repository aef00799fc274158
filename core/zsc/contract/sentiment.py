"""Tones, and how a label is written together with one."""

import re
from typing import NamedTuple

from zsc.contract.task import Label, Passage

TONES = "negative", "neutral", "positive"
_PAIR = re.compile(rf"(.*\S)\s*=\s*({'|'.join(TONES)})\W*", re.IGNORECASE | re.DOTALL)


class Mention(NamedTuple):
    """A text that speaks of a topic. The catch-all is a topic without names."""

    text: str
    topic: Label
    passages: tuple[Passage, ...]
    """The few passages that speak of the topic most, best first."""
    weights: tuple[float, ...]
    """How much each of those does. They add up to 1."""


def topic_and_tone(label: str) -> tuple[str, str]:
    """The two halves of `food=positive`. Any other label has the tone ""."""
    return (pair[1], pair[2].lower()) if "=" in label and (pair := _PAIR.fullmatch(label)) else (label, "")


def paired(topic: str, tone: str) -> str:
    return f"{topic}={tone}" if tone else topic
