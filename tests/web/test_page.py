"""The page, in a real browser."""

import csv
import json
import re
import shlex
import signal
import zipfile

import pytest
from playwright.sync_api import expect

import zsc

CLASSES = ["sport", "money", "food"]


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def go(page, step):
    page.get_by_role("navigation").get_by_role("link", name=step).click()
    expect(page).to_have_title(re.compile(f"^{step}"))


def name_the_classes(page, typed="sport\nmoney\nfood"):
    press(page, "Next: name the classes")
    page.get_by_label("Add classes").fill(typed)


def label(page):
    press(page, "Next: label the texts")
    expect(page.locator("table.rows tbody tr").first).to_be_visible()


@pytest.fixture
def labelled(quick_default, start, tickets, new_tab):
    server = start("open", tickets[0], "--no-browser")
    page = new_tab(server.address)
    name_the_classes(page)
    label(page)
    return server, page


def shown_text(page):
    expect(text := page.locator(".question .text")).not_to_be_empty()
    return text.inner_text()


def answer(page, truth, times):
    """Gives the right answers by number key, and returns the texts."""
    texts = []
    for _ in range(times):
        texts.append(shown_text(page))
        page.keyboard.press(str(CLASSES.index(truth[texts[-1]]) + 1))
        expect(page.locator(".question .text")).not_to_have_text(texts[-1])
    return texts


def downloaded(page, button, folder):
    with page.expect_download() as coming:
        press(page, button)
    coming.value.save_as(file := folder / coming.value.suggested_filename)
    return file


def rows_in(file):
    with file.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def test_a_first_time_user_goes_from_a_dropped_file_to_exported_labels(
    quick_default, start, tickets, new_tab, tmp_path, zsc_command
):
    file, truth = tickets
    page = new_tab(start("open", "--no-browser").address)
    dropped = page.evaluate_handle(
        "text => { const data = new DataTransfer(); data.items.add(new File([text], 'tickets.csv')); return data }",
        file.read_text(),
    )
    page.locator(".drop").dispatch_event("drop", {"dataTransfer": dropped})
    expect(page.get_by_role("heading", name="tickets.csv has 92 rows")).to_be_visible()
    expect(page.get_by_label("message")).to_be_checked()
    name_the_classes(page, "- sport\n- money: banks and loans\n- food")
    label(page)
    expect(page.locator(".chart tbody tr")).to_have_count(3)
    expect(page.get_by_text("They leave out 2 rows")).to_be_visible()

    press(page, "Next: teach zsc")
    taught = answer(page, truth, 12)
    expect(page.locator(".tally")).to_have_text("12 answers.")
    expect(page.locator(".estimate")).to_contain_text(re.compile("^On 12 examples.*harder than most"))

    press(page, "Next: check the result")
    expect(page.get_by_role("button", name="None of these")).to_be_visible()
    answer(page, truth, 8)
    expect(page.locator(".tally")).to_have_text("8 rows checked.")
    expect(page.locator(".chart .interval")).to_have_count(3)

    press(page, "Next: export")
    rows = rows_in(downloaded(page, "Download the file", tmp_path))
    assert [list(row.values())[:2] for row in rows] == [list(row.values()) for row in rows_in(file)]
    assert {row["message"] for row in rows if row["confidence"] == "1.0"} == set(taught)
    assert sum(truth.get(row["message"]) == row["predicted"] for row in rows) > 80
    assert "tickets.csv" in downloaded(page, "Download the report", tmp_path).read_text()
    assert "95%" in downloaded(page, "Download the audit", tmp_path).read_text()
    for button in "Download the model", "Download classes and answers":
        zipfile.ZipFile(downloaded(page, button, tmp_path)).extractall(tmp_path)
    assert list(zsc.SavedModel(tmp_path / "model").predict(list(truth))) == [row["predicted"] for row in rows[:90]]
    (tmp_path / "tickets-labelled.csv").unlink()
    assert zsc_command(*shlex.split(page.locator("pre").inner_text())[1:]).exit_code == 0
    assert rows_in(tmp_path / "tickets-labelled.csv") == rows


def test_the_sample_is_labelled_by_the_real_default(start, new_tab):
    page = new_tab(start("open", "--no-browser").address)
    press(page, "Try a sample")
    press(page, "Next: name the classes")
    press(page, "Next: label the texts")
    expect(page.locator("table.rows tbody tr").first).to_contain_text(re.compile("Striker.*sports"), timeout=400_000)
    page.locator("#row-0").click()
    expect(page.locator(".reasons mark").first).to_be_visible()


def test_a_reload_a_second_tab_and_a_killed_server_lose_nothing(labelled, start, tickets, new_tab):
    (server, page), truth = labelled, tickets[1]
    go(page, "Teach")
    taught = answer(page, truth, 2)
    page.reload()
    taught += answer(page, truth, 1)
    second = new_tab(page.url)
    taught += answer(second, truth, 1)
    expect(page.locator(".tally")).to_contain_text("4 answers.")
    go(page, "Check")
    answer(page, truth, 2)
    waiting = shown_text(page)
    server.stop(signal.SIGKILL)

    page.keyboard.press("1")
    expect(page.get_by_role("alert")).to_contain_text("zsc has stopped")
    assert shown_text(page) == waiting
    page = new_tab(start("open", "--no-browser").address)
    page.get_by_role("combobox", name="Show").select_option(label="Answered rows")
    expect(page.locator(".found")).to_contain_text("4 rows")
    assert set(page.locator("td.text").all_inner_texts()) == set(taught)
    go(page, "Check")
    expect(page.locator(".tally")).to_have_text("2 rows checked.")
    assert shown_text(page) == waiting


def test_teaching_by_typing_skipping_and_undoing(labelled):
    _, page = labelled
    go(page, "Teach")
    first = shown_text(page)
    page.keyboard.type("mon")
    page.keyboard.press("Enter")
    expect(page.locator(".last")).to_have_text("Saved: money")
    expect(page.locator(".question .text")).not_to_have_text(first)
    second = shown_text(page)
    page.keyboard.press("ArrowRight")
    expect(page.locator(".question .text")).not_to_have_text(second)
    expect(page.locator(".tally")).to_contain_text("1 answer.")

    page.reload()
    shown_text(page)
    for text in second, first:
        page.keyboard.press("ArrowLeft")
        expect(page.locator(".question .text")).to_have_text(text)
    expect(page.locator(".tally")).to_contain_text("0 answers.")


def test_rows_are_searched_sorted_explained_and_corrected_in_place(labelled, tickets):
    _, page = labelled
    wanted = [text for text in tickets[1] if "wicket" in text and "sport" in text]
    page.get_by_label("Search").fill("SPORT  Wicket")
    expect(page.locator("td.text")).to_have_text(wanted)
    press(page, "Text")
    expect(page.locator("td.text")).to_have_text(sorted(wanted))

    page.locator("button.tag").first.click()
    expect(page.locator(".reasons mark").first).to_be_visible()
    page.keyboard.press("3")
    expect(page.locator("table.rows tbody tr").first).to_contain_text("foodAnswered")
    page.get_by_role("combobox", name="Class").select_option("=money")
    expect(page.get_by_text("No row matches")).to_be_visible()


def test_classes_are_renamed_merged_removed_and_brought_back_with_their_answers(labelled):
    _, page = labelled
    go(page, "Teach")
    for key in "112":
        text = shown_text(page)
        page.keyboard.press(key)
        expect(page.locator(".question .text")).not_to_have_text(text)
    go(page, "Classes")
    page.get_by_label("The name of sport").fill("games")
    page.keyboard.press("Tab")
    first = page.locator(".classes li").first
    expect(first).to_contain_text("2 answers")
    expect(page.get_by_label("The name of games")).to_be_visible()
    press(page, "Merge money")
    page.get_by_label("Merge money into").select_option(label="games")
    press(page, "Merge them")
    expect(page.get_by_role("button", name="Bring back money")).to_be_focused()
    expect(first).to_contain_text("3 answers")
    press(page, "Bring back money")
    press(page, "Remove games")
    expect(first).to_contain_text("1 answer")
    press(page, "Bring back games")
    expect(first).to_contain_text("2 answers")
    label(page)
    expect(page.locator(".chart tbody")).to_contain_text("games")
    go(page, "Teach")
    expect(page.locator(".estimate")).to_contain_text("On 3 examples")


def test_a_digit_is_part_of_a_name_where_the_names_are_numbers(quick_default, start, tickets, new_tab):
    page = new_tab(start("open", tickets[0], "--no-browser").address)
    name_the_classes(page, "0-10")
    press(page, "Next: label the texts")
    expect(page.get_by_text(re.compile("bare numbers.*The steps of a scale.*in a description"))).to_be_visible()
    press(page, "Go to Classes")
    page.get_by_label("The classes are").select_option("scale")
    label(page)
    go(page, "Teach")
    for name in "7", "10", "1":
        text = shown_text(page)
        page.keyboard.type(name)
        page.keyboard.press("Enter")
        expect(page.locator(".last")).to_have_text(f"Saved: {name}")
        expect(page.locator(".question .text")).not_to_have_text(text)


def test_a_row_takes_several_classes_or_other(quick_default, start, tickets, new_tab):
    page = new_tab(start("open", tickets[0], "--no-browser").address)
    name_the_classes(page, "sport, money, food, Other")
    page.get_by_label("The classes are").select_option("several")
    label(page)
    go(page, "Teach")
    first = shown_text(page)
    for key in "1", "3", "Enter":
        page.keyboard.press(key)
    expect(page.locator(".last")).to_have_text("Saved: sport, food")
    expect(page.locator(".question .text")).not_to_have_text(first)
    page.keyboard.press("4")
    expect(page.locator(".last")).to_have_text("Saved: Other")
    expect(page.locator(".tally")).to_have_text("2 answers.")


def test_themes_become_classes(quick_default, start, tickets, new_tab):
    page = new_tab(start("open", tickets[0], "--no-browser").address)
    press(page, "Next: name the classes")
    press(page, "Find themes")
    expect(page.get_by_role("button", name="Take all")).to_be_visible()
    themes = page.locator(".list strong").all_inner_texts()
    press(page, "Take all")
    label(page)
    assert sorted(page.locator(".chart tbody th").all_inner_texts()) == sorted(themes)


def test_labelling_is_cancelled_and_goes_on(quick_default, start, tickets, new_tab):
    page = new_tab(start("open", tickets[0], "--no-browser").address)
    quick_default.touch()
    name_the_classes(page)
    press(page, "Next: label the texts")
    expect(page.get_by_text("Reading the texts, pass 1")).to_be_visible()
    press(page, "Cancel")
    expect(page.get_by_text("You cancelled the labelling")).to_be_visible()
    quick_default.unlink()
    press(page, "Go on")
    expect(page.locator(".chart")).to_be_visible()


def test_a_chat_model_takes_over_only_after_the_page_has_said_what_goes_where(chat_server, labelled):
    _, page = labelled
    chat_server.usual = lambda request: dict.fromkeys(request.data, "sport")
    go(page, "Teach")
    page.get_by_text("Let a chat model on a server answer").click()
    for name, value in {"Address of the server": chat_server.url, "Model": "tiny", "Number of texts": "12"}.items():
        page.get_by_label(name).fill(value)
    press(page, "See what will be sent")
    expect(
        page.get_by_text(f"up to 12 texts from your file to the model “tiny” at {chat_server.url[:-3]}")
    ).to_be_visible()
    expect(page.get_by_text("ollama.com")).to_be_hidden()
    for name, warnings in ("tiny:cloud", 1), ("tiny:20b-cloud", 1), ("tiny", 0):
        page.get_by_label("Model").fill(name)
        press(page, "See what will be sent")
        expect(page.get_by_text("to ollama.com")).to_have_count(warnings)
    assert chat_server.requests == []

    page.get_by_role("button", name="Send to 127.0.0.1").dblclick()
    expect(page.locator(".tally")).to_have_text("12 answers.")
    assert sum(len(request.data) for request in chat_server.requests) == 12
    page.on("dialog", lambda question: question.accept())
    page.get_by_text("Get better labels from any chat window").click()
    press(page, "Forget the chat's answers")
    expect(page.locator(".tally")).to_have_text("0 answers.")


def test_any_chat_window_teaches_and_what_it_said_outlasts_a_restart(labelled, tickets, start, new_tab, workspaces):
    (server, page), (file, truth) = labelled, tickets
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])

    def copied(button):
        press(page, button)
        expect(page.get_by_text("Copied.")).to_be_visible()
        return page.evaluate("navigator.clipboard.readText()")

    def rows_asked():
        lines = copied("Copy the prompt with rows").splitlines()
        return [json.loads(line) for line in lines if line.startswith('{"id"')]

    def paste(reply, said):
        page.get_by_label("The chat's reply").fill(f"Sure:\n```json\n{reply}")
        press(page, "Use the reply")
        expect(page.get_by_text(said)).to_be_visible()

    assert copied("Copy the prompt for the classes").endswith('classes: "sport", "money", "food"')
    written = json.dumps({name: {"texts": [f"<b>{n} {name}" for n in range(8)]} for name in CLASSES})
    paste('{"<b>rain": {"texts": ["Wet"]}}', "is for other labels: it has '<b>rain'")
    expect(page.get_by_label("The chat's reply")).to_have_value(re.compile("Wet"))
    paste(written[:-20], "no texts for 'food'")
    assert copied("Copy the prompt for the classes").endswith('classes: "food"')
    paste(written, "3 of 3 done")
    rows = rows_asked()
    paste(json.dumps({row["id"]: truth[row["text"]] for row in rows[:30]}), "answers for 30 texts")
    assert {row["text"] for row in rows_asked()} == {row["text"] for row in rows[30:]}

    server.stop(signal.SIGKILL)
    page = new_tab(start("open", file, "--no-browser").address)
    page.get_by_text("Get better labels from any chat window").click()
    expect(page.locator("details .answered")).to_have_text(["3 of 3 done", "30 answers"])
    expect(page.get_by_text("zsc is learning")).to_be_hidden()
    lines = next(workspaces.glob("*/results/rows.jsonl")).read_text().splitlines()
    own = [sure for line in lines if (sure := json.loads(line).get("confidence", 1)) < 1]
    assert len(own) == 60
    expect(page.get_by_text(f"zsc is {sum(own) / 60:.0%} sure")).to_be_visible()


def test_an_unclear_file_asks_for_its_column_and_an_unreadable_one_says_why(quick_default, start, new_tab, tmp_path):
    page = new_tab(start("open", "--no-browser").address)
    (tmp_path / "two.csv").write_text(
        "liked;disliked\n" + "caf\xe9 was very good today;the queue was too long\n" * 9, "cp1252"
    )
    page.locator("input[type=file]").set_input_files(tmp_path / "two.csv")
    expect(page.locator(".note.error")).to_contain_text(re.compile("^two.csv, line 2, is not utf-8"))
    expect(page.get_by_role("button", name="Next: name the classes")).to_be_disabled()
    page.get_by_label("Encoding").select_option("cp1252")
    expect(page.get_by_text("Tick the column that holds the texts.")).to_be_visible()
    page.get_by_label("disliked").check()
    expect(page.get_by_role("heading", name="two.csv has 9 rows")).to_be_visible()
    go(page, "Teach")
    expect(page.get_by_text("The file is not ready")).to_be_visible()


def test_a_text_file_that_may_be_a_table_is_settled_by_its_format(quick_default, start, new_tab, tmp_path):
    (file := tmp_path / "notes.txt").write_text("".join(f"late,My parcel is {n} days late\n" for n in range(2, 10)))
    page = new_tab(start("open", file, "--no-browser").address)
    expect(page.locator(".note.error")).to_contain_text(re.compile("^notes.txt could be a table"))
    page.get_by_label("Format").select_option("lines")
    expect(page.get_by_role("heading", name="notes.txt has 8 rows")).to_be_visible()


def test_users_text_stays_text_and_every_view_fits_a_phone(quick_default, start, new_tab, tmp_path):
    markup = "<img src=x><b>bold</b>"
    (file := tmp_path / "odd.csv").write_text(
        "\n".join([markup, *(f"{markup} sport {'x' * 90}{n}" for n in range(30))])
    )
    page = new_tab(start("open", file, "--no-browser").address)
    page.set_viewport_size({"width": 360, "height": 700})
    page.get_by_label("Header rows").select_option("1")
    expect(page.get_by_label("Header rows")).to_have_value("1")
    name_the_classes(page, f"{markup}\nsport")
    label(page)
    landmarks = {"File": ".preview", "Classes": ".classes", "Results": "td.text", "Export": "pre"}
    for step, landmark in (landmarks | dict.fromkeys(["Teach", "Check"], ".choice")).items():
        go(page, step)
        expect(page.locator(landmark).first).to_be_visible()
        assert page.locator("img, b").count() == 0
        assert page.evaluate("() => document.documentElement.scrollWidth") <= 360, step
    assert shown_text(page).startswith(markup)


def double_click(page, button, until):
    """The second half comes only when the page has changed under the pointer."""
    button.click()
    until()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)


def stored(server):
    [workspace] = server.client.get("/api/workspaces").json()
    return server.client.get(f"/api/workspaces/{workspace['key']}").json()


def test_one_act_has_one_effect(labelled, tickets):
    server, page = labelled
    go(page, "Teach")
    text, first = page.locator(".question .text"), shown_text(page)
    double_click(page, page.locator("#choice-1"), lambda: expect(text).not_to_have_text(first))
    page.keyboard.press("Enter")
    *_, last = answer(page, tickets[1], 2)
    assert stored(server)["answers"] == 3

    press(page, "Undo")
    expect(text).to_have_text(last)
    page.keyboard.press("Enter")
    assert answer(page, tickets[1], 1) == [last]
    assert stored(server)["answers"] == 3

    go(page, "Classes")
    classes = page.locator(".classes li")
    double_click(page, page.get_by_role("button", name="Remove sport"), lambda: expect(classes).to_have_count(2))
    page.get_by_label("Add classes").fill("travel")
    page.get_by_role("button", name="Add", exact=True).evaluate("button => (button.click(), button.click())")
    expect(page.get_by_label("The name of travel")).to_be_visible()
    assert [one["name"] for one in stored(server)["classes"]] == ["money", "food", "travel"]


def test_a_correction_starts_from_the_classes_that_the_row_has(quick_default, start, tickets, new_tab):
    page = new_tab(start("open", tickets[0], "--no-browser").address)
    name_the_classes(page)
    page.get_by_label("The classes are").select_option("several")
    label(page)
    row = page.locator("#row-0")
    expect(row).to_have_text("sport")
    for name, labels in ("money", "sport, money"), ("food", "sport, money, food"), ("sport", "money, food"):
        row.click()
        press(page, name)
        page.keyboard.press("Enter")
        expect(row).to_have_text(labels)


def test_typing_is_kept_however_the_step_is_left(labelled):
    server, page = labelled
    go(page, "Classes")
    page.get_by_label("The description of sport").press_sequentially("games")
    page.go_back()
    go(page, "Classes")
    expect(page.get_by_label("The description of sport")).to_have_value("games")

    for field, typed in {"What are the texts?": "Notes", "The name of food": "meals", "Add classes": "trav"}.items():
        page.get_by_label(field).fill(typed)
        page.reload()
        expect(page.get_by_label(field.replace("food", "meals"))).to_have_value(typed)

    page.get_by_label("Add classes").fill("travel: trains")
    go(page, "File")
    state = stored(server)
    assert (state["classes"][-1]["name"], state["classes"][-1]["description"], state["draft"]) == (
        "travel",
        "trains",
        "",
    )

    go(page, "Classes")
    page.get_by_label("Add classes").fill("a|b")
    go(page, "File")
    expect(page.get_by_role("alert")).to_contain_text("cannot hold")
    go(page, "Classes")
    expect(page.get_by_label("Add classes")).to_have_value("a|b")


def test_a_new_class_has_the_checked_rows_asked_again(labelled, tickets):
    _, page = labelled
    go(page, "Check")
    checked = answer(page, tickets[1], 6)
    expect(page.locator(".big")).to_be_visible()
    go(page, "Classes")
    page.get_by_label("Add classes").fill("travel")
    label(page)
    go(page, "Check")

    expect(page.get_by_text("asks again about 6 rows")).to_be_visible()
    expect(page.locator(".tally")).to_have_text("0 rows checked.")
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()
    assert answer(page, tickets[1], 6) == checked
    expect(page.locator(".big")).to_be_visible()
    expect(page.get_by_text("asks again")).to_be_hidden()


def test_a_scale_and_a_catch_all_are_recognised_by_their_names(quick_default, start, tickets, new_tab):
    page = new_tab(start("open", tickets[0], "--no-browser").address)
    name_the_classes(page, "good\nbad\nneutral\nMiscellaneous")
    label(page)
    expect(page.get_by_text("steps of a scale, from “bad” to “good”")).to_be_visible()
    expect(page.get_by_text("gives “Miscellaneous” to a text that fits no other class")).to_be_visible()
    go(page, "Check")
    expect(page.locator(".choice span")).to_have_text(["good", "bad", "neutral", "Miscellaneous"])
    go(page, "Teach")
    shown_text(page)
    page.keyboard.press("4")
    expect(page.locator(".estimate")).to_contain_text("On 1 example")

    go(page, "Classes")
    page.get_by_label("The classes are").select_option("unordered")
    # The step loses its mark once the change is saved.
    expect(page.get_by_role("link", name="Results", exact=True)).to_be_visible()
    label(page)
    expect(page.get_by_text("steps of a scale, from")).to_be_hidden()
    go(page, "Export")
    expect(page.locator("pre")).to_contain_text("--no-scale")
