"""What a question makes of answers, checks, coders and waves, with a model that learns."""

import csv
import json
import shlex
import shutil
import zipfile

import openpyxl
import pandas as pd
import pyreadstat
import pytest

import zsc
from zsc.workspace.steps import asking, chat_window, checking, coding, exports, overview, rows, tables, teaching
from zsc.workspace.waves import Reading, digest

NUMBERS = {"sport": 1, "money": 2, "food": 3}
pytestmark = pytest.mark.filterwarnings("ignore::zsc.ZscWarning")


def give(question, kind, row, *labels, author="Ana", tones=()):
    classes = [NUMBERS.get(label, 0) for label in labels]
    return asking.answer(question, kind, row, digest(question.corpus.keys[row]), classes, author, tones)


def labels_of(question):
    return [one.label for one in question.predictions()]


def accuracy(question):
    found = tables.figures(question, plain=True)["accuracy"]
    return found and found.estimate


def wave(folder, name, texts, **columns):
    with (folder / name).open("w", newline="", encoding="utf-8") as stream:
        csv.writer(stream).writerows([("message", *columns), *zip(texts, *columns.values(), strict=True)])
    return folder / name


def rows_in(file):
    with file.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


@pytest.fixture
def export(shelf, tmp_path_factory):
    def write(question, what, number=None):
        return exports.write(shelf.open(question.project.name), question, what, number, tmp_path_factory.mktemp("out"))

    return write


def test_the_page_shows_the_estimate_that_the_terminal_prints(asked, settle, tickets):
    question, texts = asked(), list(tickets[1])
    # Two of the answers are wrong.
    given = ["food", "food", *(tickets[1][text] for text in texts[2:10])]
    for row, label in enumerate(given):
        give(question, "taught", row, label)
    shown = settle(question).results().facts.estimate
    estimate = zsc.Classifier(list(NUMBERS)).fit([*texts, "n/a"], given + [None] * 81).estimate_

    assert (shown["accuracy"], shown["low"], shown["high"], shown["rows"]) == estimate[:4]
    assert shown["sentence"].endswith("Rows that zsc chose are harder than most.")


def test_answers_are_kept_and_texts_handed_out_while_a_refit_cannot_end(asked, quick_default, tickets):
    question, seen = asked(), set()
    quick_default.touch()
    question.jobs.start("label", lambda _: zsc.Classifier(["a", "b"], cache=False).fit(tickets[1]))
    for _ in range(45):
        seen.add(row := teaching.next_texts(question, "tab")[0]["row"])
        give(question, "taught", row, "sport")

    assert (len(seen), len(question.answers()), question.is_behind()) == (45, 45, True)


def test_consent_that_is_sent_twice_sends_the_texts_once(asked, settle, chat_server):
    question, chat_server.usual = asked(), lambda request: dict.fromkeys(request.data, "sport")
    # The job cannot end while this thread holds the store.
    with question.log.together():
        question.teach_by_chat(chat_server.url, "tiny", 10)
        with pytest.raises(zsc.ZscError, match="answering already"):
            question.teach_by_chat(chat_server.url, "tiny", 10)

    assert len(settle(question).answers()) == sum(len(request.data) for request in chat_server.requests) == 10
    [act] = asking.history(question)
    assert (act["author"], act["count"]) == ("tiny", 10)
    asking.undo(question, act["number"], "Ana", whole=True)
    assert question.answers() == {}


def test_what_a_chat_model_said_before_a_cancel_is_learnt(asked, settle, chat_server, monkeypatch):
    question, chat_server.usual = asked(), lambda request: dict.fromkeys(request.data, "sport")
    add = question.log.add
    monkeypatch.setattr(question.log, "add", lambda given: add(given) == 3 and question.cancel())
    question.teach_by_chat(chat_server.url, "tiny", 40)
    while not question.answers() or question.is_behind():
        settle(question, question.jobs.stopped)

    assert sum(one.confidence == 1 for one in question.results().predictions) == len(question.answers()) == 3


def test_no_figure_is_known_until_the_sample_that_was_chosen_is_complete(asked, tickets):
    question = asked()
    assert checking.next_texts(question, "tab") == []
    for size, counted in (10, 0), (20, 10):
        checking.choose_size(question, size)
        while waiting := checking.next_texts(question, "tab"):
            assert len(checking.checked_rows(question)) == counted
            give(question, "checked", waiting[0]["row"], tickets[1][waiting[0]["text"]])
        assert tables.figures(question)["checked"] == size
        with pytest.raises(zsc.ZscError, match=f"needs {2 * size} rows"):
            checking.choose_size(question, size + 1)


@pytest.mark.parametrize("results_of_release_1_1", [False, True])
def test_correcting_checked_rows_does_not_raise_the_accuracy(asked, settle, shelf, results_of_release_1_1):
    question = asked()
    # Every row is checked. The user disagrees with zsc about nine of them.
    truth = labels_of(question)[:90]
    truth[:9] = [list(NUMBERS)[NUMBERS[label] % 3] for label in truth[:9]]
    checking.choose_size(question, 90)
    for row, label in enumerate(truth):
        give(question, "checked", row, label)
    assert accuracy(question) == pytest.approx(0.9)

    for row in range(5):
        give(question, "taught", row, truth[row])
        assert accuracy(question) <= 0.9
    settle(question)
    shelf.close()
    if results_of_release_1_1:
        (question.folder / "own.json").unlink()
    question = shelf.open(question.project.name).question(1)

    right = [one.label == label for one, label in zip(question.results().predictions, truth, strict=False)]
    assert right[:5] == [True] * 5
    assert accuracy(question) == pytest.approx(sum(right[5:]) / 90)


def test_a_chat_models_answers_are_checked_as_they_stand(asked, settle, tickets):
    question, truth = asked(), list(tickets[1].values())
    chat_window.take_reply(question, json.dumps(dict.fromkeys(map(zsc.ChatPrompts.id_of, tickets[1]), "sport")))
    checking.choose_size(settle(question), 90)
    for row, label in enumerate(truth):
        give(question, "checked", row, label)
    give(question, "taught", 1, truth[1])

    assert accuracy(question) == pytest.approx(1 / 3)


def test_every_download_agrees_with_what_the_user_said(asked, settle, export):
    question = asked()
    checking.choose_size(question, 2)
    give(question, "checked", 0, "food")
    give(question, "checked", 1, "none of them")
    give(question, "taught", 2, "money")
    settle(question)

    said = [(row["predicted"], row["confidence"]) for row in rows_in(export(question, "csv"))[:3]]
    assert said == [("food", "1.0"), ("", "1.0"), ("money", "1.0")]
    header, *lines = openpyxl.load_workbook(export(question, "workbook"))["Rows"].values
    coded = [dict(zip(header, line, strict=True)) for line in lines[:3]]
    assert [[row[name] for name in NUMBERS] for row in coded] == [[0, 0, 1], [0, 0, 0], [0, 1, 0]]
    assert "On 2 random rows that were checked, zsc was 0% right" in export(question, "report").read_text()


def test_a_new_wave_gets_the_labels_of_zsc_predict_and_a_class_for_what_is_unfamiliar(
    asked, settle, shelf, export, tickets, jargon, tmp_path, zsc_command
):
    question = asked()
    for row, label in list(enumerate(tickets[1].values()))[:15]:
        give(question, "taught", row, label)
    zipfile.ZipFile(export(settle(question), "model")).extractall(tmp_path)
    before = labels_of(question)
    strange = [f"puppy kitty yak zebu hyyppy {n}" for n in range(30)]
    shelf.add(later := wave(tmp_path, "later.csv", [*jargon(60, seed=1), *strange]), question.project.name)

    assert zsc_command("predict", "model", later, "-o", "out.csv").exit_code == 0
    assert rows_in(export(settle(question), "csv", 2)) == rows_in(tmp_path / "out.csv")
    assert labels_of(question)[:92] == before

    [theme] = overview.state(shelf.open(question.project.name), 1)["themes"]
    assert (theme["wave"], set(theme["texts"]) <= set(strange)) == (2, True)
    question.take_themes({theme["name"]: "kitty"})
    question.label()
    assert labels_of(settle(question))[-30:] == ["kitty"] * 30
    assert sum(moved for _, _, moved in question.log.get("moves")) == labels_of(question).count("kitty")


@pytest.fixture
def repeat(export, tmp_path, zsc_command):
    """Runs the commands that the page shows, whose workbook must have the page's figures. Gives their number."""

    def figures(file):
        sheets = [one for one in openpyxl.load_workbook(file) if one.title not in ("Quotations", "Method", "Rows")]
        return [cell for sheet in sheets for row in sheet.values for cell in row if isinstance(cell, int | float)]

    def run(question):
        zipfile.ZipFile(export(question, "run")).extractall(tmp_path)
        lines = (tmp_path / "commands.txt").read_text(encoding="utf-8").splitlines()
        for line in lines:
            assert (ended := zsc_command(*shlex.split(line)[1:])).exit_code == 0, ended.output
        assert len(own := figures(export(question, "workbook"))) > 10
        assert figures(tmp_path / "table.xlsx") == pytest.approx(own, abs=0.002)
        return len(lines)

    return run


def test_the_commands_repeat_the_labels_the_table_and_the_agreement(
    asked, settle, shelf, export, repeat, jargon, tmp_path
):
    truth, files = {}, []
    for seed in range(2):
        truth |= (own := jargon(60, seed=seed))
        files.append(wave(tmp_path, f"q {seed}.csv", own, site=["north", "south"] * 30, weight=[1, 2, 3, 4] * 15))
    question = asked(file=files[0])
    chat_window.take_reply(question, json.dumps({zsc.ChatPrompts.id_of(next(iter(truth))): "sport"}))
    shelf.add(files[1], settle(question).project.name)
    for row in range(60, 65):
        give(settle(question) if row == 60 else question, "taught", row, truth[question.corpus.keys[row]])
        give(question, "coded", row, "sport")
        give(question, "coded", row, "food", author="Bo")
    tables.lay_out(settle(question), tables.Layout(("site",), "weight", cross=True))
    labelled = [rows_in(export(question, "csv", number)) for number in (1, 2)]
    checking.choose_size(question, 8)
    while waiting := checking.next_texts(question, "tab"):
        give(question, "checked", waiting[0]["row"], truth[waiting[0]["text"]])

    assert repeat(question) == 4
    assert [rows_in(tmp_path / f"labelled-q {seed}.csv") for seed in range(2)] == labelled
    assert (
        openpyxl.load_workbook("table.xlsx").sheetnames
        == openpyxl.load_workbook(export(question, "workbook")).sheetnames
    )


def test_the_commands_repeat_the_table_whatever_the_files_and_their_columns_are_called(
    asked, settle, shelf, repeat, jargon, tmp_path
):
    first = wave(tmp_path, "in.csv", jargon(40), label="z" * 40, site=["north", "south"] * 20, w=["0,5", "1,5"] * 20)
    project = shelf.open((question := asked(file=first)).project.name)
    (tmp_path / "later").mkdir()
    for seed, (file, header) in enumerate({"later/in.csv": "why;why;w", "third.csv": "site;q7;w"}.items(), 1):
        lines = [f"north;{text} caf\xe9;{n % 3}.25" for n, text in enumerate(jargon(40, ["money"], seed))]
        (tmp_path / file).write_text("\n".join([header, *lines]), "cp1252")
        project.add_wave(tmp_path / file)
        project.change_wave(seed + 1, f"Q{seed}/2026", Reading(encoding="cp1252", header_rows=1))
    project.change_question(1, elsewhere={"2": ["why (column 2)"], "3": ["q7"]})
    tables.lay_out(settle(question), tables.Layout(("site",), "w"))
    checking.choose_size(question, 10)
    while waiting := checking.next_texts(question, "tab"):
        give(question, "checked", waiting[0]["row"], "money")
    for row in list(checking.checked_rows(question))[:3]:
        give(question, "taught", row, "money")

    assert repeat(settle(question)) == 4


def test_a_new_wave_shows_what_changed_though_only_the_first_was_checked(asked, settle, shelf, jargon, tmp_path):
    checking.choose_size(question := asked(), 10)
    while waiting := checking.next_texts(question, "tab"):
        give(question, "checked", waiting[0]["row"], labels_of(question)[waiting[0]["row"]])
    shelf.add(wave(tmp_path, "later.csv", jargon(90, ["money"], 1)), question.project.name)

    found = tables.changes(settle(question))
    assert (found["checked"], tables.figures(question)["checked"]) == (0, 10)
    assert any("money" in one and "later" in one for one in found["findings"])


def test_a_wave_that_is_replaced_has_its_own_figures_and_one_that_comes_back_its_checks(
    asked, settle, shelf, jargon, tmp_path
):
    project, texts = shelf.open((question := asked()).project.name), jargon(30, seed=1)
    tables.lay_out(question, tables.Layout(("site",)))
    for number, site in (2, "north"), (3, "south"):
        project.add_wave(wave(tmp_path, "later.csv", texts, site=[site] * 30))
        assert site in [one["value"] for one in tables.figures(settle(question))["by"][1]["groups"]]
        project.remove_wave(number)
        settle(question)

    project.add_wave(tmp_path / "later.csv")
    give(question, "checked", 92, "food")
    project.remove_wave(3)
    project.add_wave(tmp_path / "later.csv")
    assert checking.samples(settle(question))[1].labels == {92: ("food",)}


def test_a_figures_rows_are_found_with_their_other_columns_and_whatever_their_accents(asked, jargon, tmp_path):
    texts = ["Caf\xe9 food", *jargon(59)]
    question = asked(
        file=wave(tmp_path, "in.csv", texts, date=["2026-01-05", "2026-02-11"] * 30, weight=["x", *"1" * 59])
    )
    tables.lay_out(question, tables.Layout(("date",)))

    found = rows.page_of(question, rows.Search(label="sport", by="date", value="2026-02"))["rows"]
    assert [one["row"] for one in found] == [at for at in range(1, 60, 2) if labels_of(question)[at] == "sport"]
    assert found[0]["cells"] == [("date", "2026-02-11"), ("weight", "1")]
    assert [one["row"] for one in rows.page_of(question, rows.Search(words="FOOD cafe"))["rows"]] == [0]
    tables.lay_out(question, tables.Layout(weight="weight"))
    assert tables.figures(question)["problem"].startswith("Row 1 of in has the weight 'x'")


def test_coders_on_the_page_and_in_sheets_get_the_alpha_of_zsc_agree(asked, settle, export, tickets, tmp_path):
    question, truth = asked(), tickets[1]
    coding.choose_size(question, 20)
    while waiting := coding.next_texts(question, "tab", "Ana"):
        give(question, "coded", waiting[0]["row"], truth[waiting[0]["text"]])
    book = openpyxl.load_workbook(shutil.copy(export(question, "sheet"), tmp_path / "bo.xlsx"))
    texts = [row[0].value for row in book.active.iter_rows(min_row=2)]
    theirs = ["(none)", None, "FOOD" if truth[texts[2]] != "food" else "Sport", *(truth[text] for text in texts[3:])]
    for line, label in enumerate(theirs, 2):
        book.active.cell(line, 2, label)
    book.save(tmp_path / "bo.xlsx")
    for _ in range(2):
        assert coding.take_sheet(question, tmp_path / "bo.xlsx", "Bo") == 19

    found, guesses = coding.agreement(question), [labels_of(question)[question.corpus.keys.index(one)] for one in texts]
    expected = zsc.agree({"Ana": [truth[text] for text in texts], "Bo": theirs}, guesses)
    assert (found["alpha"], found["zsc_matching"]) == (expected.alpha, expected.zsc_matching)
    assert ({one["text"] for one in found["disputed"]}, len(question.log.every())) == ({texts[0], texts[2]}, 39)

    coding.teach_agreed(question)
    assert set(settle(question).answers()) == set(texts[3:])
    assert coding.agreement(question)["zsc_matching"] == pytest.approx(expected.zsc_matching, abs=0.11)


def test_a_coders_sheet_keeps_its_texts_apart_and_the_same_after_a_new_wave(
    asked, settle, shelf, export, jargon, tmp_path
):
    texts = ["two\nlines of food", "two lines of food", "=money back", "food " * 7000, *jargon(8)]
    question = asked(file=wave(tmp_path, "in.csv", texts))
    coding.choose_size(question, 12)
    export(question, "sheet")
    shelf.add(wave(tmp_path, "later.csv", jargon(60, seed=1)), question.project.name)
    book = openpyxl.load_workbook(file := export(settle(question), "sheet"))
    for line in range(2, 14):
        book.active.cell(line, 2, "food")
    book.save(file)
    coding.take_sheet(question, file, "Bo")

    assert set(coding.coded(question)["Bo"]) == set(map(str.strip, texts))


def test_coders_do_not_agree_on_other_because_their_classes_were_removed(asked, settle):
    question = asked("sport\nmoney\nfood\ntravel\nOther")
    for author, label in ("Ana", "food"), ("Ana", "sport"), ("Bo", "money"):
        give(question, "coded", 0, label, author=author)
    for number in 1, 2:
        question.classes.change(number, removed=True)
    coding.teach_agreed(question)

    assert (coding.coded(question), question.answers()) == ({}, {})
    assert coding.next_texts(settle(question), "tab", "Bo")[0]["row"] == 0


def test_an_spss_file_comes_back_with_its_value_labels(asked, export, jargon, tmp_path):
    cases, labels = {"site": [1, 2] * 15, "text": list(jargon(30))}, {"site": {1: "North", 2: "South"}}
    pyreadstat.write_sav(pd.DataFrame(cases), tmp_path / "survey.sav", variable_value_labels=labels)
    _, dictionary = pyreadstat.read_sav(export(asked(file=tmp_path / "survey.sav"), "sav"))

    assert dictionary.variable_value_labels == labels | {"predicted": {1: "food", 2: "money", 3: "sport"}}
