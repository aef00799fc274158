import json
from collections import Counter
from pathlib import Path

import pytest
from sklearn.neighbors import NearestNeighbors

import zsc
from zsc.analysis.themes import grouping

KEY = "sk-4f9a77c1e2d05b36"


@pytest.fixture
def discover(toy_plugin):
    def themes(texts, labels=None, settings=(), **options):
        settings = {"bag.width": 512, **dict(settings)}
        usual = {"pipeline": "toy", "plugins": [toy_plugin], "settings": settings, "progress": False, "cache": False}
        return zsc.discover(list(texts), labels, **usual | options)

    return themes


@pytest.fixture
def chat(chat_server):
    return {"chat.url": chat_server.url, "chat.model": "tiny", "chat.retries": 0}


def classes_of(theme, truth):
    return {truth[text] for text in theme.texts}


@pytest.mark.parametrize("count", [3, None])
def test_each_class_of_the_texts_becomes_a_theme_with_its_own_words(count, discover, jargon):
    truth = jargon()

    themes = discover(truth, themes=count)

    assert sorted(label for theme in themes for label in classes_of(theme, truth)) == ["food", "money", "sport"]
    assert [(theme.rows, len(theme.texts)) for theme in themes] == [(50, 5)] * 3
    for theme in themes:
        written = " ".join(text for text in truth if {truth[text]} == classes_of(theme, truth))
        assert all(word in written for word in theme.words)
        assert theme.name == ", ".join(theme.words[:3])


def test_the_largest_theme_comes_first_and_repeats_count_but_blanks_do_not(discover, jargon):
    truth = jargon()
    food = [text for text in truth if truth[text] == "food"]

    themes = discover([*truth, *food, "", None, float("nan")], themes=3)

    assert classes_of(themes[0], truth) == {"food"}
    assert [theme.rows for theme in themes] == [100, 50, 50]


def test_the_order_of_the_rows_does_not_matter(discover, jargon):
    assert discover(jargon()) == discover(list(jargon())[::-1])


def test_a_sample_is_scaled_up_to_the_whole_file(discover, jargon):
    assert sum(theme.rows for theme in discover(jargon(300), themes=3, fit_rows=100)) == 300


def test_the_themes_sort_the_texts_after_a_trip_through_a_labels_file(discover, jargon, toy, tmp_path):
    truth = jargon()
    zsc.write_labels([theme.label for theme in discover(truth, themes=3)], tmp_path / "labels.toml")

    given = toy(zsc.read_labels(tmp_path / "labels.toml"), progress=False).fit_predict(list(truth))

    assert sorted(Counter(zip(given, truth.values(), strict=True)).values()) == [50, 50, 50]


@pytest.mark.parametrize("struck", ["sport", "money", "food"])
def test_the_first_theme_is_the_class_that_the_labels_miss(struck, discover, jargon):
    truth = jargon()

    first, *_ = discover(truth, sorted(set(truth.values()) - {struck}))

    assert classes_of(first, truth) == {struck}


def test_texts_with_no_words_of_their_own_still_get_distinct_names(discover):
    names = [theme.name for theme in discover([f"{number} {number % 2} it is" for number in range(10, 40)], themes=2)]

    assert names == ["theme", "theme 2"]


@pytest.mark.parametrize(
    ("texts", "options", "message"),
    [
        (["one", "two"] * 20, {}, "at least 10 different texts, and there are 2"),
        ([""] * 20, {}, "there are 0"),
        (list("abcdefghijkl"), {"themes": 7}, "Ask for 6 or fewer"),
        (list("abcdefghijkl"), {"themes": 0}, "from 1 to 200"),
        (list("abcdefghijkl"), {"themes": 2.5}, "whole number"),
        (list("abcdefghijkl"), {"teacher": "ask"}, "cannot name themes"),
    ],
)
def test_what_cannot_give_themes_is_refused(texts, options, message, discover):
    with pytest.raises(zsc.ZscError, match=message):
        discover(texts, **options)


def test_a_chat_model_writes_the_names_and_none_repeats_a_label(discover, jargon, chat_server, chat):
    chat_server.usual = {"name": "Sport"}

    themes = discover(jargon(), ["sport"], themes=2, settings=chat, about="a club's post")

    assert [theme.name for theme in themes] == [theme.label.id for theme in themes] == ["Sport 2", "Sport 3"]
    first, second = chat_server.requests
    assert (first.data["taken"], second.data["taken"]) == (["sport"], ["sport", "Sport"])
    assert len(first.data["texts"]) == 5
    assert "a club's post" in first.raw


def test_a_theme_that_the_chat_model_does_not_name_keeps_its_words(discover, jargon, chat_server, chat):
    chat_server.script, chat_server.usual = [{"name": "First"}], {"title": 3}

    with pytest.warns(zsc.ZscWarning, match="no name for 2 of 3 themes"):
        themes = discover(jargon(), themes=3, settings=chat)

    assert [theme.name for theme in themes] == ["First", *(theme.name for theme in discover(jargon(), themes=3)[1:])]


def test_a_key_that_the_server_echoes_is_no_part_of_a_name(discover, jargon, chat_server, chat, monkeypatch):
    monkeypatch.setenv("ZSC_CHAT_KEY", KEY)
    chat_server.usual = {"name": f"about {KEY}"}

    (theme,) = discover(jargon(), themes=1, settings=chat)

    assert theme.name.startswith("about")
    assert KEY not in theme.name


@pytest.fixture
def command(zsc_command, toy_plugin, jargon):
    Path("in.txt").write_text("\n".join(jargon()))
    return lambda name, *flags: zsc_command(name, "in.txt", "--plugin", toy_plugin, "--pipeline", "toy", *flags)


def test_the_command_prints_the_themes_as_json(command, jargon):
    themes = json.loads(command("discover", "--themes", 3, "--json").stdout)

    assert [list(theme) for theme in themes] == [["name", "words", "rows", "texts"]] * 3
    assert {text for theme in themes for text in theme["texts"]} <= set(jargon())


def test_the_command_writes_the_given_labels_and_the_themes_for_zsc_run(command):
    shown = command("discover", "--labels", "sport,money", "--themes", 1, "-o", "labels.toml")

    *given, theme = (label.id for label in zsc.read_labels("labels.toml"))
    assert given == ["sport", "money"]
    assert f"1. {theme} (50 rows)" in shown.stdout
    assert theme in command("run", "--labels-file", "labels.toml").stdout


def test_the_command_says_what_it_sends_before_it_sends_it(command, chat_server):
    chat_server.usual = (401, "No")

    failed = command("discover", "--set", f"chat.url={chat_server.url}", "--set", "chat.model=tiny", "--quiet")

    assert failed.exit_code == 2
    assert failed.stderr.index("texts") < failed.stderr.index("401")


def test_the_command_does_not_write_over_its_input(command, jargon):
    assert command("discover", "-o", "in.txt").exit_code == 2
    assert Path("in.txt").read_text() == "\n".join(jargon())


@pytest.mark.parametrize(
    ("frame", "noun"),
    [
        ("私の{}がまだできていません", "パスワード"),
        ("我的{}已经没有了", "密码"),
        ("ฉันยังไม่ได้{}เลยครับ", "ชำระ"),
        ("Ich habe meine {} immer noch nicht", "rechnung"),
        ("Todavía no tengo mi {} con ustedes", "factura"),
        ("У меня всё ещё нет моего {}", "заказа"),  # noqa: RUF001
        ("لا أريد {} من هذا", "الفاتورة"),
        ("मुझे मेरा {} अभी तक नहीं", "पार्सल"),
        ("그리고 저는 아직 {} 없습니다", "배송이"),
        ("I still do not have my {}", "die"),
    ],
)
def test_a_themes_words_are_whole_and_no_stop_words_in_any_script(frame, noun, discover):
    (theme,) = discover([f"{frame.format(noun)} {number}" for number in range(12)], themes=1)

    assert theme.words == (noun,)


def test_no_step_compares_every_row_of_a_large_sample_with_every_other(discover, jargon, monkeypatch):
    sizes, fit, separation = [], NearestNeighbors.fit, grouping.silhouette_score
    monkeypatch.setattr(grouping, "_COMPARED", 150)
    monkeypatch.setattr(NearestNeighbors, "fit", lambda self, rows: sizes.append(len(rows)) or fit(self, rows))
    monkeypatch.setattr(
        grouping,
        "silhouette_score",
        lambda rows, *more, **named: sizes.append(len(rows)) or separation(rows, *more, **named),
    )

    themes = discover(jargon(600))

    assert ([theme.rows for theme in themes], max(sizes)) == ([200] * 3, 150)
