import json
import re
import warnings

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import zsc

pytestmark = pytest.mark.filterwarnings("error::zsc.ZscWarning")

LABELS = ["card_lost", "Fees > Late"]
TEXTS = ["My card is gone", "Why this fee?", "Hello"]
A, B, C = map(zsc.ChatPrompts.id_of, TEXTS)
WRITTEN = {
    "card_lost": {"words": ["stolen"], "texts": ["It's gone: [sic] {x}", 'I said "help", twice']},
    "Fees > Late": {"words": ["überfällig"], "texts": ["延滞料金"]},
}
KNOWLEDGE, ANSWERS = (
    json.dumps(one, indent=2, ensure_ascii=False) for one in (WRITTEN, {A: LABELS[0], B: LABELS[1], C: None})
)


def read(*replies, labels=LABELS, texts=TEXTS, **options):
    return zsc.read_replies(zsc.Classifier(labels, progress=False, **options), replies, texts)


def written(result):
    return {one.id: {"words": list(one.words), "texts": list(one.texts)} for one in result.labels if one.texts}


def in_two_blocks(reply):
    first, *rest = json.loads(reply).items()
    return f"First:\n```json\n{json.dumps(dict([first]))}\n```\nAnd the rest:\n```\n{json.dumps(dict(rest))}\n```"


def with_the_prompts(reply):
    prompts = zsc.ChatPrompts(zsc.Task(list(map(zsc.Label, LABELS)), ()))
    return "\n".join(
        [
            *zsc.knowledge_prompts(zsc.Classifier(LABELS)),
            *prompts.for_answers([*TEXTS, "More"], 99),
            "ChatGPT said:",
            reply,
        ]
    )


HABITS = {
    "clean": lambda reply: reply,
    "prose": lambda reply: f'Sure! It\'s "easy" [1] {{so}}:\n```json\n{reply}\n```\nNote: "card_lost" is rare.',
    "curly quotes": lambda reply: (
        re.sub(r'(?<=[\s\[{])"', "“", reply).replace('\\"', "\0").replace('"', "”").replace("\0", '"')
    ),
    "bare inner quotes": lambda reply: reply.replace('\\"', '"'),
    "several blocks": in_two_blocks,
    "trailing commas": lambda reply: re.sub(r"(\n *[\]}])", r",\1", reply),
    "comments": lambda reply: reply.replace(",\n", ", // the next\n"),
    "another case": lambda reply: (
        reply.replace("card_lost", "Card Lost").replace(A, A.upper()).replace("words", "Words")
    ),
    "the child alone": lambda reply: reply.replace("Fees > ", ""),
    "markdown": lambda reply: re.sub(r"([_\[\]>])", r"\\\1", reply).replace("\n", "\\\n"),
    "a quotation": lambda reply: reply.replace("\n", "\n> "),
    "html": lambda reply: reply.replace(">", "&gt;").replace("  ", "\xa0"),
    "python": lambda reply: f"data = {json.loads(reply)!r}",
    "wrapped": lambda reply: f'{{"language": "en", "result": {reply}}}',
    "windows": lambda reply: reply.replace("\n", "\r\n"),
    "the prompts too": with_the_prompts,
}


@pytest.mark.parametrize("habit", HABITS)
def test_a_reply_is_read_as_chat_windows_give_it(habit):
    knowledge, answers = map(HABITS[habit], (KNOWLEDGE, ANSWERS))

    for result in read(knowledge, answers), read(f"{answers}\n{knowledge}"):
        assert written(result) == WRITTEN
        assert result.answers == dict(zip(TEXTS, [*LABELS, None], strict=True))


@settings(derandomize=True, database=None, deadline=None)
@given(st.text(alphabet="ab\"'“”\\,:[]{}/`_é", min_size=3), st.booleans())
def test_any_text_in_sound_json_comes_back_as_it_was(text, in_ascii):
    content = {label: {"words": ["w"], "texts": [text, f"x{text}"]} for label in LABELS}

    assert written(read(json.dumps(content, ensure_ascii=in_ascii))) == content


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_a_file_is_read_as_notepad_saves_it(encoding, tmp_path):
    (tmp_path / "reply.txt").write_text(KNOWLEDGE, encoding)

    assert written(read(tmp_path / "reply.txt")) == WRITTEN


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "Cannot read"),
        (b"caf\xe9 \x93", "not plain text"),
        (rb"{\rtf1 x}", "not plain text"),
        (b" " * 5_000_001, "5 MB"),
    ],
    ids=["absent", "ansi", "rich text", "huge"],
)
def test_a_file_that_is_no_reply_is_named(content, message, tmp_path):
    if content:
        (tmp_path / "reply.txt").write_bytes(content)

    with pytest.raises(zsc.ZscError, match=message):
        read(tmp_path / "reply.txt")


@pytest.mark.parametrize(
    "reply", [KNOWLEDGE, ANSWERS, json.dumps({A: LABELS, B: LABELS})], ids=["knowledge", "answers", "lists"]
)
def test_wherever_a_reply_is_cut_only_whole_entries_count_and_a_loss_is_said(reply):
    whole = read(reply, multi_label=True)
    for end in range(len(reply)):
        with warnings.catch_warnings(record=True, action="always") as said:
            try:
                result = read(reply[:end], multi_label=True)
            except zsc.ZscError as error:
                assert not end or "cut off before" in str(error)  # noqa: PT017
                continue
        assert result.answers.items() <= whole.answers.items()
        assert all(WRITTEN[label] == entry for label, entry in written(result).items())
        assert result == whole or "cut off" in str(said[0].message)


def test_a_cut_off_reply_says_how_to_get_the_rest_and_the_rest_mends_it():
    knowledge, answers = KNOWLEDGE[: KNOWLEDGE.index("料金")], ANSWERS[: ANSWERS.index("Late")]

    with pytest.warns(zsc.ZscWarning, match="no texts for 'Fees > Late'.* Ask it to write"):
        read(knowledge)
    with pytest.warns(zsc.ZscWarning, match=f'"go on after {A}"'):
        read(answers)

    rest = json.dumps({LABELS[1]: WRITTEN[LABELS[1]]})
    assert written(read(knowledge, rest)) == written(read(f"{knowledge}\nGoing on: {rest}")) == WRITTEN
    assert len(read(f'{answers}\n```\n```json\n"{B}": "Fees > Late", "{C}": null}}').answers) == 3


@pytest.mark.parametrize(
    ("reply", "options", "message"),
    [
        (KNOWLEDGE, {"labels": ["sport", "money"]}, "for other labels: it has 'card_lost', 'Fees > Late', and yours"),
        (ANSWERS, {"labels": ["sport", "money"]}, "for other labels, to judge by 2 of its 3 answers.*'card_lost'"),
        (ANSWERS, {"texts": ["Something else"]}, f"for other texts: none of its ids, such as '{A}'"),
        ('{"1": "card_lost"}', {}, "for other texts"),
        (json.dumps({A: LABELS}), {}, "several labels.*multi_label"),
        (with_the_prompts(""), {}, "holds zsc's prompt, and no reply"),
        ("I cannot help with that.", {}, "holds no words, texts or labels"),
        ("__import__('os').abort()", {}, "holds no words, texts or labels"),
        ('{"a": ["“' * 50_000, {}, "cut off"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_reply_for_something_else_is_an_error(reply, options, message):
    with pytest.raises(zsc.ZscError, match=message):
        read(reply, **options)


@pytest.mark.parametrize(
    ("extra", "message"),
    [
        ({C: "card_last"}, "leaves out 1 of its 3 answers.*Did you mean 'card_lost'"),
        ({"abc234de": "card_lost"}, "1 answer for no text of this file, such as 'abc234de'"),
        (WRITTEN | {"weather": {"texts": ["Rain"]}}, "also describes 'weather'"),
    ],
)
def test_a_stray_entry_is_named_and_costs_no_other(extra, message):
    with pytest.warns(zsc.ZscWarning, match=message):
        assert read(json.dumps({A: LABELS[0], B: LABELS[1]} | extra)).answers == dict(zip(TEXTS, LABELS, strict=False))


def test_several_labels_numbers_and_the_catch_all_are_answers_and_a_later_reply_overrules():
    first = json.dumps({A: ["late", "card_lost"], B: [], C: "Rest"})
    records = f'[{{"id": "{A}", "label": 2}}, {{"id": "{B}", "text": "x", "label": "other"}}]'

    assert list(read(first, multi_label=True, other="Rest").answers.values()) == [LABELS[::-1], ["Rest"], ["Rest"]]
    assert list(read(f'{{"{A}": 1}}', records, labels=["1", "2", "Other"], scale=True).answers.values()) == [
        "2",
        "Other",
    ]
