import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from zsc_plugins.cleaners import zsc_cleaners
from zsc_plugins.cleaners.non_answers import NonAnswers

WITHOUT_MODELS = {name: cleaner for name, cleaner in zsc_cleaners().items() if name != "extract"}
LOST = "I lost my card."


def clean(text):
    for cleaner in WITHOUT_MODELS.values():
        [text] = cleaner().clean([text]) if text else [""]
    return text


@pytest.mark.parametrize(
    "text",
    [
        "How do I centre a <div> in CSS?",
        "Use List<String> if a < b and c > d <3",
        "R&D costs; this&nothing; see example.com/?a=1&copy=2",
        ">50% of the uploads fail\nPlease look into it",
        "The app froze.\nThanks, but the update did not help and it still freezes.",
        "Great app\nThanks",
        "Hi,\nthe app froze.",
        "Things to fix:\n- login\n- export",
        "My trip\nFrom: London\nTo: Paris\nThe train was late.",
        "I asked twice.\nOn Monday my bank wrote:\nyour loan is refused",
        "I cannot log in.\n\nCall me on 020 7946 0000 as soon as you can",
        "Each party shall keep the terms confidential.\nThey are intended solely for the parties.",
        "This email is confidential and intended solely for the addressee.",
        "Best\nprice I have found anywhere, and it arrived early.",
        "Ticket 4411\n\nLogin Failure\nCannot log in since 2024-03-01\nPassword reset broken",
        "Great stay\n\nHotel Roma, 2023-05-01\nDirty room\nRude staff",
        "Summary\n-----\nLogin broken\nSee https://example.com/log\nCrash on start",
        "Good product\n--\nBut the delivery was three weeks late.",
        "Got the parcel.\n\nThanks!\n\nWrong colour though, please exchange",
        "My order has a problem.\nThanks.\nIt arrived broken\nPlease refund",
        "I hope you are well.\n\nI keep getting this email and I want to unsubscribe.",
        "A question.\n\nI got this message asking for my PIN, which is strictly confidential. Is it a scam?",
        "The app crashes with:\n> TypeError: cannot read it.\n> at login.js",
        "Settings\n> Account\n> Delete does nothing",
        "Photos Sent from my iPhone never upload",
        "Envoyé depuis lundi\ntoujours pas reçu",
        "VAT ID",
        "The NASA and ESA launch was GREAT",
        "NBA球星LEBRON加盟湖人队",
        "© 2024 Müller → Köln",
        *["no response", ":)", "+1", "0", "!!!"],
    ],
)
def test_a_clean_text_is_left_alone(text):
    assert clean(text) == text


@pytest.mark.parametrize(
    "text",
    [
        f"<html><head><title>Mail</title><style>p {{color: red}}</style></head><body><p>{LOST}</p></body></html>",
        "<div>I <b>lost</b>\n my&nbsp;card.<script>track()</script><img src='a.png'></div>",
        f"&lt;p&gt;{LOST}&lt;/p&gt;",
        f"<div>{LOST}</div><div>On 3 Mar 2025, Help &lt;h@example.com&gt; wrote:</div><blockquote>Rate us</blockquote>",
        f"Hi team,\n\n{LOST}\n\nKind regards,\nA. Customer\nHead of Sales | Example Ltd\n+44 20 7946 0000",
        f"{LOST}\n-- \nA. Customer\nWe make the finest shoes that you can buy.",
        f"{LOST}\n\nAnn Customer\nann@example.com",
        f"{LOST}\nCheers, Ann",
        f"{LOST}\n\nSent from my iPhone",
        f"{LOST}\nThis message is confidential.\nIf you received this message in error, delete it.",
        f"[EXTERNAL]\n{LOST}",
        f"{LOST}\n\nOn Mon, 3 Mar 2025 at 09:14, Help <h@example.com> wrote:\n> How was the refund?\n>> Earlier",
        f"{LOST}\n\nOn Mon, 3 Mar 2025 at 09:14, Help\n<h@example.com> wrote:\n\n> How was the refund?",
        f"On 3 Mar 2025, Help wrote:\n> How was the refund?\n\n{LOST}",
        f"> How was the refund?\n{LOST}",
        f"{LOST}\n\n-----Original Message-----\nFrom: Help\nSent: 3 March\nSubject: Refund\n\nHow was the refund?",
        f"{LOST}\nThanks\n{'_' * 32}\nFrom: Help\nSent: Monday\nTo: Me\nSubject: RE: Refund\nWell?",
        f"{LOST}\n\nViele Grüße\nAnn\n\nAm 03.03.2025 um 09:14 schrieb Hilfe <h@example.com>:\n> Wie war es?",
        f"{LOST} Best regards, Ann On Mon, 3 Mar 2025, Help wrote: > How was the refund?",
        f"FYI\n\n---------- Forwarded message ---------\nFrom: Ann <a@example.com>\nSubject: Re: x\nTo: Me\n\n{LOST}",
        f"From: a@example.com\nTo: h@example.com\nSubject: Re: your ticket\n{LOST}",
        f"> {LOST}\n>",
        f"On 3 Mar 2025, Ann wrote:\n> {LOST}",
        f"Any update?\n\nSent from my iPad\n\nOn 3 Mar 2025, Ann wrote:\n> {LOST}\n> Regards,\n> Ann",
        f"Message-ID: <1@x>\nDate: 3 May\nFrom: a@example.com\nSubject: Re: x\nMime-Version: 1.0\n\n{LOST}",
        f"{LOST}\n___\nAnn Customer, Sales\nTel. 020 7946 0000",
        f"{LOST}\nFrom: Help\nSent: Monday\nSubject: Refund\n\nHow was the refund?",
        LOST.upper(),
    ],
)
def test_only_the_message_is_left(text):
    assert clean(text) == LOST


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Fish &amp;amp; chips &#8211; &euro;5", "Fish & chips \u2013 €5"),
        ("<ul><li>slow</li><li>dear</li></ul>", "slow\n\ndear"),
        ("One line\nand <b>another</b>", "One line\nand another"),
        ("From: a@example.com\nSubject: Lost card\nProblem: it is gone", "Lost card\nProblem: it is gone"),
        ("From: a@example.com\nSubject: Lost card\n\nSent from my iPhone", "Lost card"),
        ("Refund her.\nBegin forwarded message:\n\nFrom: Ann\nSubject: Fwd: x\n\nIt broke.", "Refund her.\nIt broke."),
        ("> Which card?\nThe blue one.\n> When?\nToday.", "The blue one.\nToday."),
        ("It broke.\nRegards,\nAnn\nPS: I want my money back.", "It broke.\nPS: I want my money back."),
        ("Ticket #4411\nFrom: a@example.com\nSubject: Refund\n\nIt broke.", "Ticket #4411\nRefund\nIt broke."),
        ("Priority: High\nFrom: a@example.com\nSubject: Refund\n\nIt broke.", "Priority: High\nRefund\nIt broke."),
        ("Look<br>If quantity<limit it crashes", "Look\nIf quantity<limit it crashes"),
        ("WHY? I'M SURE I PAID.", "Why? I'm sure I paid."),
        ("Late again😡😡 👍🏽", "Late again angry great"),
        ("⭐️⭐️⭐️ fine", "3 stars fine"),
        ("❤️", "love it"),
        ("🤦‍♀️ 📦 🔥", "annoyed package fire, great"),
    ],
)
def test_what_matters_is_kept(text, expected):
    assert clean(text) == expected


@pytest.mark.parametrize(
    "text", ["n/a", "N.A.", "#N/A", "-", "...", "?", "xx", "No comment!", "k. A.", "<p>&nbsp;</p>"]
)
def test_a_non_answer_becomes_blank(text):
    assert clean(text) == ""


def test_the_list_of_non_answers_can_be_changed():
    assert NonAnswers(also=("Don't know",), keep=("NA",)).clean(["dont know!", "NA", "-"]) == ["", "NA", ""]


PIECES = ["\n", "\n\n", "> ", "From: a@b.c", "Subject: x", "On 3 May, A wrote:", "-----Original Message-----", "--"]
PIECES += [
    "Thanks,",
    "Hi",
    "<p>",
    "</p>",
    "<blockquote>",
    "&amp;",
    "&#0;",
    "😡",
    "Begin forwarded message:",
    "word",
    " ",
]


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=12).map("".join).map(str.strip).filter(bool))
def test_any_mail_keeps_something(text):
    for name, cleaner in WITHOUT_MODELS.items():
        [cleaned] = cleaner().clean([text])
        assert cleaned or name in ("markup", "non-answers")
