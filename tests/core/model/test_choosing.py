import numpy as np
import pytest

import zsc
from zsc.model.fitting import query_strategy
from zsc.model.fitting.query_strategy import rows_to_review


def chosen(rows, size, *, taught):
    """A row is a text, whose first letter is its subject, and the lead of its best label."""

    def views(texts):
        return [np.array([[text[0] == letter for letter in "abcd"] + [int(text[1:]) / 1000] for text in texts], float)]

    rankings = [(("x", 0.5 + lead / 2), ("y", 0.5 - lead / 2)) for _, lead in rows]
    answered = [
        (text, zsc.Prediction("x", own[0][1], ranking=own)) for (text, _), own in zip(rows, rankings, strict=True)
    ]
    return [rows[position][0] for position in rows_to_review(answered, size, 0, views, taught=taught)]


def test_at_first_every_large_subject_is_shown_however_sure_the_model_is():
    rows = [
        (f"{letter}{n}", lead)
        for letter, lead, size in [("a", 0.9, 51), ("b", 0.1, 31), ("c", 0.99, 21)]
        for n in range(size)
    ]

    assert sorted(chosen(rows, 3, taught=False)) == ["a25", "b15", "c10"]


def test_later_the_unsure_rows_are_shown_and_not_two_of_one_subject():
    unsure = [(f"a{n}", 0.01) for n in range(5)] + [(f"b{n}", 0.2) for n in range(3)]

    assert chosen([*((f"c{n}", 0.9) for n in range(50)), *unsure], 2, taught=True) == ["a2", "b1"]


def test_neither_order_nor_repeats_change_the_choice():
    rows = [(f"{'abcd'[n % 4]}{n}", n / 100) for n in range(90)]

    assert chosen(rows[::-1] * 3, 10, taught=True) == chosen(rows, 10, taught=True)


@pytest.mark.parametrize("size", [5, 39, 40, 100])
def test_texts_that_the_encoder_cannot_tell_apart_still_give_distinct_rows(size):
    rows = [("a" + "0" * length, 0.5) for length in range(1, 41)]

    assert len(set(chosen(rows, size, taught=False))) == min(size, 40)


def test_examples_and_blank_texts_are_never_chosen(pupil, jargon):
    truth = jargon(12)
    texts = ["", *truth]
    classifier = pupil().fit(texts, [None, *list(truth.values())[:9], None, None, None])

    assert sorted(classifier.to_review(texts, 20)) == [10, 11, 12]


def test_each_choice_is_the_one_that_leaves_a_gaussian_process_least_unsure():
    dice = np.random.default_rng(0)
    kernel, weights, expected = (
        query_strategy._kernel([dice.normal(size=(40, 5))], np.eye(2)[[0, 1] * 20]),
        dice.random(40),
        [],
    )

    def gain(row):
        known = [*expected, row]
        noisy = kernel[np.ix_(known, known)] + query_strategy._NOISE * np.eye(len(known))
        explained = (kernel[known] * np.linalg.solve(noisy, kernel[known])).sum(axis=0)
        return weights @ explained + query_strategy._OWN_GAIN * weights[row]

    for _ in range(12):
        expected.append(max(set(range(40)) - set(expected), key=gain))

    assert query_strategy._most_telling(kernel, weights, 12) == expected


def test_more_rows_than_one_kernel_holds_are_chosen_from_several(monkeypatch):
    rows = [(f"{'abcd'[n % 4]}{n}", n / 100) for n in range(90)]
    monkeypatch.setattr(query_strategy, "POOL_ROWS", 25)

    assert len(set(chosen(rows, 30, taught=False))) == 30
