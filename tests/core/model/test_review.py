from zsc import Prediction
from zsc.model.review import rows_to_review


def chosen(rows, size, seed=0):
    answered = [(text, Prediction(label, sure, ranking=((label, sure),))) for text, label, sure in rows]
    return [rows[position] for position in rows_to_review(answered, size, seed)]


def test_a_row_with_twice_the_doubt_is_drawn_four_times_as_often():
    rows = [("unsure", "a", 0.6), ("sure", "a", 0.8)]

    draws = [chosen(rows, 1, seed)[0][0] for seed in range(2000)]

    assert 0.77 < draws.count("unsure") / len(draws) < 0.83


def test_a_small_sure_label_gets_its_turns():
    rows = [(f"a{n}", "a", 0.5) for n in range(100)] + [(f"b{n}", "b", 0.99) for n in range(3)]

    assert [label for _, label, _ in chosen(rows, 8)] == list("abababaa")


def test_neither_order_nor_repeats_change_the_draw():
    rows = [(f"text {n}", "ab"[n % 2], 0.5 + n / 200) for n in range(90)]

    assert chosen(rows[::-1] * 3, 10) == chosen(rows, 10)
