import random

import pytest

import zsc
from zsc.report.section import Section
from zsc.report.tally import Report


def ranked(best, second, confidence=0.8):
    return zsc.Prediction(best, confidence, second, (best,), ((best, confidence), (second, 1 - confidence)))


@pytest.fixture
def answer():
    """Makes the prediction with this best label, runner-up and confidence."""
    return ranked


@pytest.fixture
def section_of():
    """Makes a report's section. By default there are no vectors, and no word is marked."""
    return lambda report, encode=lambda texts: None, explain=lambda *asked: (): Section(report, encode, explain)


@pytest.fixture
def make_report():
    """Makes a report on random predictions. A text is `text` with the row's number."""

    def make(labels, rows=0, *, text="text", truth=False):
        words = {label: [zsc.Word(f"{text} {rank}", 1 / rank, text) for rank in range(1, 21)] for label in labels}
        report, chance = Report(text, text, words, seed=0), random.Random(0)
        for row in range(rows):
            best, second = chance.sample(labels, 2)
            true = chance.choice([best, best, second]) if truth else None
            report.add(f"{row} {text}", ranked(best, second, chance.uniform(0.5, 1)), true)
        return report

    return make
