from types import SimpleNamespace

import zsc
from zsc.workspace import teaching


def test_a_user_who_is_ahead_of_the_model_is_not_asked_about_copies_of_an_answered_text(opened, monkeypatch):
    notices = [f"Order {41000 + number} could not be processed" for number in range(30)]
    workspace = opened("text", *notices, "My parcel is late", "You charged me twice", classes="billing\ndelivery")
    predictions = [zsc.Prediction("billing", confidence) for confidence in [0.5] * 30 + [0.9, 0.8]]
    monkeypatch.setattr(workspace, "results", lambda: SimpleNamespace(queue=[0], predictions=predictions))

    teaching.answer(workspace, 0, [])

    assert [question["row"] for question in teaching.next_texts(workspace)] == [31, 30]
