import json

import pytest

import zsc


def rows_in(*prompts):
    return [json.loads(line) for prompt in prompts for line in prompt.splitlines() if line.startswith('{"id"')]


def asked_for(prompts):
    return [json.loads(f"[{prompt.rpartition('classes: ')[2]}]") for prompt in prompts]


def test_the_knowledge_prompt_has_the_job_and_nothing_that_could_be_the_users_text():
    labels = [zsc.Label("B1", ("Rückgabe",), "Goods sent back", ("hidden",), ("hidden",)), "配送"]

    [prompt] = zsc.knowledge_prompts(zsc.Classifier(labels, about="Mail to a shop.", other="Rest"))

    assert '{"class": "B1", "names": ["Rückgabe"], "description": "Goods sent back"}' in prompt
    assert [text in prompt for text in ("Mail to a shop.", "24 made-up texts", "hidden")] == [True, True, False]
    assert asked_for([prompt]) == [["配送", "B1"]]


@pytest.mark.parametrize(
    ("labels", "options", "wanted"),
    [
        (["spam"], {}, ["not spam", "spam"]),
        (["1-3 stars"], {}, ["1 star", "2 stars", "3 stars"]),
        (["a", "b", "Other"], {}, ["a", "b", "Other"]),
        (["a", "b", "Other"], {"other": "Other"}, ["a", "b"]),
        (["a", "b", "Other"], {"multi_label": True}, ["a", "b"]),
        (["negative", "neutral", "positive", "N/A"], {}, ["negative", "neutral", "positive"]),
    ],
)
def test_texts_are_asked_for_each_label_that_can_take_them(labels, options, wanted):
    assert asked_for(zsc.knowledge_prompts(zsc.Classifier(labels, **options))) == [wanted]


def test_the_steps_of_a_scale_are_given_in_order():
    [prompt] = zsc.knowledge_prompts(zsc.Classifier(["positive", "negative", "neutral"]))

    assert 'lowest first: ["negative", "neutral", "positive"]' in prompt


def test_many_labels_come_in_even_parts_that_each_show_them_all_and_too_many_are_refused():
    labels = [f"class {number}" for number in range(501)]

    prompts = zsc.knowledge_prompts(zsc.Classifier(labels[:21]))

    assert asked_for(prompts) == [labels[:7], labels[7:14], labels[14:21]]
    assert [prompt.count('{"class"') for prompt in prompts] == [21] * 3
    with pytest.raises(zsc.ZscError, match="at most 500 labels"):
        zsc.knowledge_prompts(zsc.Classifier(labels))


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Write to ann.o'neil+x@mail.example.co.uk.", "Write to [e-mail]."),
        ("请联系müller@example.de谢谢", "请联系[e-mail]谢谢"),
        ("Call +44 (0)20 7946 0958 or (555) 010-4477!", "Call [number] or [number]!"),
        ("Tél. 06.12.34.56.78, or 555\u20110199", "Tél. [number], or [number]"),
        ("Card 4111 1111 1111 1111, order #A123456", "Card [number], order #A[number]"),
        ("On 2024-03-15 10:30 and 1/2/2023 I paid 1234.56 for 2 of 1,000,000 @shop in 2019. 300 came.", None),
    ],
)
def test_what_identifies_a_person_is_masked_and_dates_and_prices_stay(text, shown):
    assert zsc.masked(text) == (shown or text)


def test_an_id_never_changes():
    assert zsc.ChatPrompts.id_of("Where is my parcel?") == "xupsjfnv"


def test_each_text_is_one_masked_line_and_long_ones_come_in_parts(pupil):
    texts = [
        f'sport "{letter}"\n\u2028\x9b to {letter}@example.com {letter * 3000}'
        for letter in map(chr, range(0x430, 0x460))
    ]

    prompts = zsc.answer_prompts(pupil().fit(texts), [*texts, *texts, ""], 100)

    rows = rows_in(*prompts)
    assert (len(prompts), len(rows), {len(row["text"]) for row in rows}) == (2, 48, {1000})
    assert {row["id"] for row in rows} == set(map(zsc.ChatPrompts.id_of, texts))
    assert not any(sign in "".join(prompts) for sign in "@\x9b\u2028")


def test_a_second_round_asks_about_other_texts_and_by_what_the_first_taught(pupil, jargon):
    truth = jargon()
    texts = list(truth)
    untaught = pupil().fit(texts)
    first = [row["text"] for row in rows_in(*zsc.answer_prompts(untaught, texts, 20))]
    answers = {text: truth[text] for text in first[1:]} | {first[0]: None}

    taught = pupil().fit(texts, model_answers=answers)

    second, unguided = (
        {row["text"] for row in rows_in(*zsc.answer_prompts(one, texts, 20, asked=answers))}
        for one in (taught, untaught)
    )
    assert (len(first), len(second), second.intersection(first)) == (20, 20, set())
    assert second != unguided
    with pytest.raises(zsc.ZscError, match="No text is left"):
        zsc.answer_prompts(taught, texts, asked=texts)
