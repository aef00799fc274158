import pytest

from zsc.model.fitting.near_copies import one_of_each

NAMES = ["Anna", "Bob Lee", "Chidi", "Dr. O'Neil", "Émile", "Fay", "Gus", "Hana", "Ivo", "Jo Ann Ruiz", "Kim", "Lars"]
MONTHS = ["January", "March", "May"] * 4
MESES = ["enero", "marzo", "julio"] * 4


@pytest.mark.parametrize(
    "notice",
    [
        "Automatic notice: order {number} could not be processed.",
        "Order {number} failed",
        "Dear {name}, your parcel could not be delivered.",
        "{name}, your ticket AB-{number}X was closed on {month} {day}th at {day}:30.",
        "{name} left a comment on ticket #{number}",
        "Payment by {name} <user{day}@example.com> is due, see https://example.com/{month}",
        "Su pedido saldrá el {day} de {mes} de 2026.",
        "Sehr geehrte Frau {name}, Ihre Bestellung {number} wurde storniert.",
        "您的订单{number}已经取消。",
    ],
)
def test_a_notice_with_other_numbers_names_and_dates_is_one_text(notice):
    values = zip(NAMES, MONTHS, MESES, range(4, 16), strict=True)
    texts = [
        notice.format(name=name, month=month, mes=mes, day=day, number=day * 997) for name, month, mes, day in values
    ]

    assert one_of_each(texts, (), 20) == {texts[0]: 12}
    assert one_of_each(texts, [texts[5]], 20) == {}


@pytest.mark.parametrize(
    ("frame", "fillings"),
    [
        ("Automatic notice: order 41 {} be processed.", ["could", "could not", "will"]),
        ("I have to say that the whole service of this shop was {}", ["great", "awful", "slow", "fast", "kind"]),
        ("{} 41 could not be processed.", ["Order", "Payment", "Login", "Refund", "Delivery"]),
        ("Automatic notice for order 41: {}", ["Payment Failed", "Parcel Sent", "Password Changed"]),
        ("Ich habe ein Problem mit der {}.", ["Rechnung", "Lieferung", "Anmeldung", "Ware", "Zahlung"]),
        ("I would give this shop {} stars", "12345"),
        ("Error {}", ["404", "500"]),
        ("The {} does not work any more", ["2FA", "MP3", "4G"]),
        ("My order came today {}", ["👍", "👎", ":)", ":("]),
        ("我想问一下关于{}的问题", ["发票", "快递", "密码", "退款", "会员"]),
    ],
)
def test_texts_that_say_different_things_stay_apart(frame, fillings):
    texts = list(map(frame.format, fillings))

    assert list(one_of_each(texts, (), 20)) == texts


NOTICES = [f"Automatic notice: order {41000 + 37 * number} could not be processed." for number in range(200)]


def test_a_review_has_a_notice_once_and_the_next_review_not_at_all(pupil, jargon):
    texts = [*NOTICES, *jargon(60)]

    first = pupil().fit(texts).to_review(texts, 20)
    answered = pupil().fit(texts, ["money" if row in first else None for row in range(len(texts))])
    second = answered.to_review(texts, 20)

    assert [(len(rows), sum(row < len(NOTICES) for row in rows)) for rows in (first, second)] == [(20, 1), (20, 0)]
