from types import SimpleNamespace

import zsc
from zsc.workspace.steps import teaching


def test_a_user_who_is_ahead_of_the_model_is_not_asked_about_copies_of_an_answered_text(opened, give, monkeypatch):
    notices = [f"Order {41000 + number} could not be processed" for number in range(30)]
    question = opened("text", *notices, "My parcel is late", "You charged me twice", classes="billing\ndelivery")
    predictions = [zsc.Prediction("billing", confidence) for confidence in [0.5] * 30 + [0.9, 0.8]]
    monkeypatch.setattr(
        question, "results", lambda: SimpleNamespace(facts=SimpleNamespace(queue=[0]), predictions=predictions)
    )

    give(question, "taught", 0)

    assert [one["row"] for one in teaching.next_texts(question, "tab")] == [31, 30]
