import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from zsc.model.passages.originals import as_written


@pytest.fixture
def quoted(moody):
    classifier = moody(sentiment=False, multi_label=True).fit(["a goal", "a loan"])

    def passages(text):
        (answer,) = classifier.classify([text], passages=True)
        return dict(zip(answer.labels, answer.passages, strict=True))

    return passages


@pytest.mark.parametrize(
    ("text", "sport", "money"),
    [
        ("We came early. The match was long, but the bank was shut.", "The match was long", "the bank was shut."),
        ("THE MATCH WAS VERY LONG BUT THE BANK WAS SHUT!", "THE MATCH WAS VERY LONG", "THE BANK WAS SHUT!"),
        (
            "<p>The <b>match</b> was long.</p><p>The bank&nbsp;was shut &amp; dark.</p>",
            "The <b>match</b> was long.",
            "The bank&nbsp;was shut &amp; dark.",
        ),
        (
            "That\u2019s the match I like 😍\r\n“The bank was shut”",
            "That\u2019s the match I like 😍",
            "“The bank was shut”",
        ),
        (
            "The \uff4d\uff41\uff54\uff43\uff48 was long; the bank was shut",
            "The \uff4d\uff41\uff54\uff43\uff48 was long",
            "the bank was shut",
        ),
    ],
)
def test_a_passage_is_quoted_as_it_was_written(quoted, text, sport, money):
    assert quoted(text) == {"sport": sport, "money": money}


@pytest.mark.parametrize(
    ("around", "sport"),
    [
        ("<p>{}</span></p><p>Bye</p>", 'No <span style="font-family: Arial, sans-serif; font-size: 12px">good match'),
        ("<p>{}</p><p>Bye</p>", "Didn&#39;t like the match at Orl&eacute;ans"),
        ("{}", "Didn&amp;#39;t like the match &amp; all"),
        ("&lt;p&gt;{}&lt;/b&gt;&lt;/p&gt;", "No &lt;b class=&quot;a b c d&quot;&gt;good match"),
        ("<p>{}</p><p>Bye</p>", "Didn&#39;t like the match 👎"),
        (
            "From: a@example.org\nTo: b@example.org\nSubject: Hi\nMIME-Version: 1.0\n"
            "Content-Type: text/plain; charset=utf-8\nContent-Transfer-Encoding: quoted-printable\n\n{}",
            "Didn=E2=80=99t like the match at the gr=\nim caf=C3=A9.",
        ),
        ("{}\nBye now", "The\u00a0match was \u00bd good\u2122 :("),
        ("\u0e19\u0e4d\u0e32 \u0e19\u0e4d\u0e32 ok. {}", "The match today 👎"),
    ],
)
def test_markup_and_escapes_cut_no_word_off_a_passage(quoted, around, sport):
    assert quoted(around.format(sport)) == {"sport": sport}


def test_a_clause_gets_the_rest_of_its_sentence_and_no_more(quoted):
    text = "We came early. It rained hard, and the match was long, which was sad. We left."

    assert quoted(text) == {"sport": "It rained hard, and the match was long, which was sad."}


def test_nothing_is_quoted_from_what_a_cleaner_took_out(quoted):
    text = (
        "The match was long.\n\nOn Mon, 5 Jan 2026, Club <club@example.org> wrote:\n> What a goal , what a match , goal"
    )

    assert quoted(text) == {"sport": "The match was long."}


def test_a_common_word_far_away_does_not_stretch_a_passage():
    assert as_written("the bank was shut", f"the {'very ' * 40}long day. BANK WAS SHUT") == "BANK WAS SHUT"


@settings(derandomize=True, max_examples=200, deadline=None)
@given(*[st.text("ab É\n.!<>&'\u2019😀好\u0e33\ud83d", min_size=1, max_size=30).filter(str.strip)] * 2)
def test_whatever_a_cleaner_made_of_it_a_passage_is_in_its_text(passage, original):
    assert as_written(passage, original) in original
    assert as_written(passage, original)
