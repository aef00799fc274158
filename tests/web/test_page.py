"""The page, in a real browser."""

import csv
import json
import re
import signal

import openpyxl
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from zsc.workspace.steps import asking, checking, tables
from zsc.workspace.waves import digest

CLASSES = ["sport", "money", "food"]
pytestmark = pytest.mark.filterwarnings("ignore::zsc.ZscWarning")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def go(page, step):
    page.get_by_role("navigation").get_by_role("link", name=step, exact=True).click()
    expect(page).to_have_title(re.compile(f"^{step.split()[0]}"))


def label(page):
    press(page, "Next: label the texts")
    expect(page.locator("table.rows tbody tr").first).to_be_visible()


@pytest.fixture
def opened(asked, served, new_tab):
    """Gives a new project's question, and a tab that shows it."""
    return lambda *classes, **options: (asked(*classes, **options), new_tab(served.address))


def shown_text(page):
    expect(text := page.locator(".question .text")).to_be_visible()
    return text.inner_text()


def answer(page, truth, times):
    """Gives the right answers by number key, and returns the texts."""
    texts = []
    for _ in range(times):
        texts.append(shown_text(page))
        page.keyboard.press(str(CLASSES.index(truth[texts[-1]]) + 1))
        expect(page.locator(".question .text:visible", has_text=re.compile(f"^{texts[-1]}$"))).to_be_hidden()
    return texts


def check(page, truth, rows):
    page.get_by_role("spinbutton").fill(str(rows))
    press(page, "Check this many")
    return answer(page, truth, rows)


def downloaded(page, button, folder):
    with page.expect_download() as coming:
        press(page, button)
    coming.value.save_as(file := folder / coming.value.suggested_filename)
    return file


@pytest.fixture
def survey(tmp_path, jargon):
    """Two waves with two questions, and each text's label. In the second wave, most complaints are about money."""
    truth, files = {}, [tmp_path / "spring.csv", tmp_path / "autumn.csv"]
    for seed, (file, complaints) in enumerate(zip(files, [CLASSES, ["money"] * 33 + CLASSES], strict=True)):
        pros, cons = jargon(72, seed=seed), jargon(72, complaints, seed + 2)
        truth |= pros | cons
        with file.open("w", newline="") as stream:
            rows = zip(["north", "south"] * 36, [1, 2, 3, 4] * 18, pros, cons, strict=True)
            csv.writer(stream).writerows([("site", "rating", "pros", "cons"), *rows])
    return files, truth


def test_two_questions_in_two_waves_reach_a_workbook_with_a_kill_after_each_step(
    quick_default, start, survey, new_tab, tmp_path
):
    (spring, autumn), truth = survey
    server = start("open", "--no-browser")
    page = new_tab(server.address)

    def restart(place=None):
        nonlocal server
        server.stop(signal.SIGKILL)
        if place:
            page.keyboard.press("1")
            expect(page.get_by_role("alert")).to_contain_text("zsc has stopped")
            assert shown_text(page) == place
        server = start("open", "--no-browser")
        page.goto(f"{server.address}#{page.url.partition('#')[2]}")

    page.locator("input[type=file]").set_input_files(spring)
    expect(page.get_by_role("heading", name="spring.csv has 72 rows")).to_be_visible()
    restart()
    for name in "pros", "cons":
        page.get_by_role("checkbox", name=name).check()
    press(page, "Next: name the classes")
    page.get_by_label("Add classes").fill("- sport\n- money: banks and loans\n- food")
    label(page)
    page.get_by_role("link", name="Question: cons").click()
    expect(page.get_by_role("heading", name="Name the classes for cons")).to_be_visible()
    page.get_by_label("Add classes").fill("sport\nmoney\nfood")
    quick_default.touch()
    press(page, "Next: label the texts")
    expect(page.get_by_text("Reading the texts, pass 1")).to_be_visible()
    server.process.kill()
    quick_default.unlink()
    restart()

    expect(page.locator(".chart li")).to_have_count(3)
    press(page, "Next: teach zsc")
    taught = answer(page, truth, 9)
    restart(shown_text(page))
    expect(page.locator(".tally")).to_have_text("9 answers.")
    expect(page.locator(".estimate")).to_contain_text("On 9 examples")

    go(page, "Files and questions")
    page.locator("input[type=file]").set_input_files(autumn)
    expect(page.get_by_role("heading", name="autumn.csv has 72 rows")).to_be_visible()
    restart()
    press(page, "Open cons")
    expect(page.locator(".findings")).to_contain_text(re.compile("money.*autumn"))

    go(page, "Check")
    checked = check(page, truth, 36) + answer(page, truth, 4)
    expect(page.locator(".big")).to_be_hidden()
    restart()
    checked += answer(page, truth, 32)
    expect(page.get_by_text("from 72 checked rows")).to_be_visible()

    press(page, "Next: the table")
    page.get_by_label("Compare by").select_option("site")
    expect(page.get_by_role("heading", name="By site")).to_be_visible()
    restart()
    page.locator("#cell-site-0-1").click()
    expect(page.get_by_role("dialog").get_by_role("heading")).to_have_text("money, where site is south")
    expect(page.locator("dialog td.text small").first).to_contain_text("site south")
    page.keyboard.press("Escape")
    book = openpyxl.load_workbook(downloaded(page, "Download the workbook", tmp_path))
    assert {"By file", "By site", "Differences"} <= set(book.sheetnames)
    assert any({"money", "spring", "autumn"} <= set(row) for row in book["Differences"].values)

    go(page, "Export")
    with downloaded(page, "Download the file", tmp_path).open(encoding="utf-8-sig", newline="") as stream:
        rows = list(csv.DictReader(stream))
    assert sum(truth[row[own]] == row[f"{own}_predicted"] for row in rows for own in ("pros", "cons")) > 100
    assert {row["cons"] for row in rows if row["cons_predicted_confidence"] == "1.0"} == set(checked[36:])
    assert len({*checked}) == 72
    assert len({*taught}) == 9


def test_the_sample_is_labelled_by_the_real_default(start, new_tab):
    page = new_tab(start("open", "--no-browser").address)
    press(page, "Try a sample")
    expect(page.locator("table.rows tbody tr").first).to_contain_text(re.compile("Striker.*sports"), timeout=400_000)
    page.locator("button.tags").first.click()
    expect(page.locator(".reasons mark").first).to_be_visible()


def test_the_user_says_whether_a_file_is_a_new_project_or_the_next_wave(asked, shelf, served, new_tab, survey):
    (spring, autumn), question = survey[0], asked("")
    shelf.offer(spring)
    page = new_tab(served.address)
    expect(page.get_by_role("heading", name="What is spring.csv?")).to_be_visible()
    press(page, "Add it as the next wave")
    page.get_by_label("The column for message in spring").select_option("cons")
    expect(page.get_by_text("has no column for the question")).to_be_hidden()
    assert len(question.corpus.keys) == 92 + 72

    page.get_by_role("link", name="all projects").click()
    dropped = page.evaluate_handle(
        "text => { const data = new DataTransfer(); data.items.add(new File([text], 'tickets.csv')); return data }",
        autumn.read_text(),
    )
    page.locator(".drop:not(.small)").dispatch_event("drop", {"dataTransfer": dropped})
    page.get_by_role("button", name="Start a new project").dblclick()
    expect(page.get_by_text("There are none yet.")).to_be_visible()
    assert [len(one["waves"]) for one in shelf.listing()] == [1, 2]


def test_each_tab_has_its_own_rows_its_own_name_and_its_own_undo(opened, tickets, new_tab):
    (question, first), truth = opened(), tickets[1]
    go(first, "Teach")
    second = new_tab(first.url)
    for page, name in (first, "Ana"), (second, "Bo"):
        page.get_by_label("Your name").fill(name)
        page.locator("h1").click()
    texts = [answer(page, truth, 1)[0] for _ in range(3) for page in (first, second)]
    first.reload()
    shown_text(first)
    first.keyboard.press("ArrowLeft")
    expect(first.locator(".question .text")).to_have_text(texts.pop(4))
    said = {text: one.author for text, (one, _) in question.said("taught").items()}
    assert said == dict(zip(texts, ["Ana", "Bo", "Ana", "Bo", "Bo"], strict=True))

    checking.choose_size(question, 20)
    for page in first, second:
        go(page, "Check")
    texts = [answer(page, truth, 1)[0] for _ in range(4) for page in (first, second)]
    assert len(set(texts)) == len(question.log.answers("checked")) == 8


def test_the_keyboard_alone_names_teaches_skips_undoes_and_downloads(shelf, served, new_tab, tickets):
    shelf.add(tickets[0])
    page = new_tab(served.address)

    def reach(target, *keys):
        expect(target).to_be_visible()
        assert any(page.keyboard.press("Tab") or target.evaluate("own => own.matches(':focus')") for _ in range(60))
        for key in keys:
            page.keyboard.press(key)

    reach(page.get_by_role("button", name="Next:"), "Enter")
    reach(page.get_by_label("Add classes"))
    page.keyboard.type("sport\nlost or stolen card\ncaf\xe9")
    reach(page.get_by_role("button", name="Next: label"), "Enter")
    expect(page.locator(".chart")).to_be_visible()
    reach(page.get_by_role("button", name="Next: teach"), "Enter")
    texts = []
    for typed, saved in ("card stolen\n", "Saved: lost or stolen card"), ("cafe\n", "Saved: caf\xe9"), ("", "Skipped"):
        texts.append(shown_text(page))
        page.keyboard.type(typed) if typed else page.keyboard.press("ArrowRight")
        expect(page.locator(".last")).to_have_text(saved)
        expect(page.locator(".question .text")).not_to_have_text(texts[-1])
    for text in texts[:0:-1]:
        page.keyboard.press("ArrowLeft")
        expect(page.locator(".question .text")).to_have_text(text)
    expect(page.locator(".tally")).to_contain_text("1 answer.")
    reach(page.get_by_role("button", name="Next: check"), "Enter")
    reach(page.get_by_role("button", name="Next: the table"), "Enter")
    with page.expect_download():
        reach(page.get_by_role("button", name="Download the workbook"), "Enter")


def test_rows_are_searched_corrected_and_undone_in_place_and_filters_outlast_back(opened, settle, tickets):
    question, page = opened()
    wanted = sorted(text for text in tickets[1] if "wicket" in text and "sport" in text)
    page.get_by_label("Search").fill("SPORT  Wicket")
    page.get_by_role("combobox", name="Class").select_option("sport")
    press(page, "Text")
    expect(page.locator("td.text div")).to_have_text(wanted)
    go(page, "Teach")
    page.go_back()
    expect(page.locator("td.text div")).to_have_text(wanted)

    page.get_by_label("Your name").fill("Ana")
    (tag := page.locator("button.tags").first).click()
    expect(page.locator(".reasons mark").first).to_be_visible()
    page.keyboard.press("3")
    expect(page.get_by_role("button", name="Show the new labels")).to_be_visible()
    expect(page.locator("table.rows tbody tr").first).to_contain_text("foodAna")
    expect(page.locator("td.text div")).to_have_text(wanted)
    expect(tag).to_be_focused()
    tag.click()
    press(page, "Undo this answer")
    expect(tag).to_have_text("sport")
    assert question.answers() == {}


def test_classes_are_renamed_merged_removed_and_brought_back_with_their_answers(opened):
    question, page = opened()
    for row, number in enumerate([1, 1, 2]):
        asking.answer(question, "taught", row, digest(question.corpus.keys[row]), [number], "Ana")
    go(page, "Classes")
    first = page.locator(".classes li").first
    press(page, "Merge money")
    page.get_by_label("Merge money into").select_option(label="sport")
    press(page, "Merge them")
    expect(page.get_by_role("button", name="Bring back money")).to_be_focused()
    expect(first).to_contain_text("3 answers")
    press(page, "Bring back money")
    press(page, "Remove sport")
    expect(first).to_contain_text("1 answer")
    press(page, "Bring back sport")
    expect(first).to_contain_text("2 answers")
    page.get_by_label("The name of sport").fill("games")
    label(page)
    expect(page.locator(".chart")).to_contain_text("games")
    expect(page.get_by_role("alert")).to_be_hidden()


def test_next_waits_for_an_option_that_is_still_on_its_way(opened):
    question, page = opened()
    go(page, "Classes")
    held = []
    page.route("**/options", lambda route: held.append(route))
    page.get_by_label("The classes are").select_option("several")
    press(page, "Next: label the texts")
    expect(page).to_have_title(re.compile("^Classes"))
    held[0].continue_()
    expect(page.locator(".chart")).to_be_visible()
    assert question.results().model.multi_label

    row = page.locator("button.tags").first
    for name, labels in ("money", "sportmoney"), ("food", "sportmoneyfood"), ("sport", "moneyfood"):
        row.click()
        page.locator(".choice", has_text=name).click()
        page.keyboard.press("Enter")
        expect(row).to_have_text(labels)


def test_a_step_opens_though_the_one_before_it_is_still_asking_the_server(opened):
    _, page = opened()
    expect(page.locator(".chart")).to_be_visible()
    # Each request for the state is answered only once another has been made.
    held = []
    page.route("**/projects/*?question=1", lambda route: (held and held.pop().continue_(), held.append(route)))
    page.get_by_role("link", name="Export").click()
    page.get_by_label("Your name").fill("Ana")
    page.keyboard.press("Tab")
    expect(page).to_have_title(re.compile("^Export"))
    page.unroute_all(behavior="ignoreErrors")


def test_the_user_says_whether_commas_part_classes_and_a_digit_may_be_a_name(opened):
    question, page = opened("")
    page.get_by_label("Add classes").fill("Fees, charges and refunds")
    press(page, "Next: label the texts")
    expect(page.get_by_role("button", name="Add as several classes")).to_be_focused()
    press(page, "Add as one class")
    press(page, "Remove Fees, charges and refunds")
    page.get_by_label("Add classes").fill("0-10")
    press(page, "Next: label the texts")
    expect(page.get_by_text(re.compile("bare numbers.*The steps of a scale.*in a description"))).to_be_visible()
    press(page, "Go to Classes")
    page.get_by_label("The classes are").select_option("scale")
    label(page)
    go(page, "Teach")
    for name in "7", "10", "1":
        text = shown_text(page)
        page.keyboard.type(f"{name}\n")
        expect(page.locator(".question .text")).not_to_have_text(text)
    assert list(question.answers().values()) == [("7",), ("10",), ("1",)]


def test_topics_have_tones_and_marked_passages(opened, tmp_path):
    lines = [f"The food was superb. Then {n} money was awful" for n in range(20)]
    (file := tmp_path / "guests.csv").write_text("\n".join(["text", *lines]))
    question, page = opened("sport\nmoney\nfood\nOther", file, kind="tones")
    expect(page.locator(".legend")).to_be_visible()
    expect(page.locator("td.text mark").first).to_be_visible()
    go(page, "Teach")
    text = shown_text(page)
    page.keyboard.type("3+2\n")
    expect(page.get_by_role("button", name="Give these classes")).to_be_disabled()
    page.keyboard.type("-\n")
    expect(page.locator(".tally")).to_have_text("1 answer.")
    assert question.answers() == {text: ("food=positive", "money=negative")}

    go(page, "Results")
    page.get_by_role("combobox", name="Show").select_option("answered")
    expect(page.locator("td.text mark.negative")).to_have_text([text.partition(". ")[2]])
    go(page, "Export")
    assert len(list(openpyxl.load_workbook(downloaded(page, "Download its passages", tmp_path)).active.values)) > 20


def test_themes_become_classes_and_labelling_is_cancelled_and_goes_on(opened, quick_default):
    _, page = opened("")
    press(page, "Find themes")
    page.locator("#theme-0").fill("renamed")
    themes = page.locator(".theme input").evaluate_all("all => all.map((one) => one.value)")
    press(page, "Add them all")
    quick_default.touch()
    press(page, "Next: label the texts")
    press(page, "Cancel")
    expect(page.get_by_text("You cancelled the labelling")).to_be_visible()
    quick_default.unlink()
    press(page, "Go on")
    expect(page.locator(".chart")).to_be_visible()
    assert sorted(page.locator(".chart .name").all_inner_texts()) == sorted(themes)


def test_coders_see_their_agreement_and_settle_a_dispute(opened, tickets, tmp_path):
    (question, page), truth = opened(), tickets[1]
    go(page, "Coders")
    page.get_by_label("Texts for each coder").fill("6")
    page.get_by_label("Your name").fill("Ana")
    page.keyboard.press("Tab")
    press(page, "Code as Ana")
    texts = answer(page, truth, 6)
    press(page, "Stop coding")
    other = next(name for name in CLASSES if name != truth[texts[0]])
    theirs = [f"{text},{truth[text]}" for text in texts[1:]]
    (tmp_path / "Bo.csv").write_text("\n".join(["text,label", f"{texts[0]},{other}", *theirs]))
    page.locator("input[type=file]").set_input_files(tmp_path / "Bo.csv")
    expect(page.locator(".figures")).to_contain_text("83%Coder with coder")
    press(page, f"Bo: {other}")
    expect(page.get_by_text(f"Ana settled it as {other}.")).to_be_visible()
    assert question.answers() == {texts[0]: (other,)}


def test_a_chat_model_takes_over_only_after_the_page_has_said_what_goes_where(chat_server, opened):
    _, page = opened()
    chat_server.usual = lambda request: dict.fromkeys(request.data, "sport")
    go(page, "Teach")
    page.get_by_text("Let a chat model on a server answer").click()
    for name, value in {"Address of the server": chat_server.url, "Model": "tiny", "Number of texts": "12"}.items():
        page.get_by_label(name).fill(value)
    press(page, "See what will be sent")
    expect(
        page.get_by_text(f"up to 12 texts from your files to the model “tiny” at {chat_server.url[:-3]}")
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
    page.locator("details", has_text="any chat window").evaluate("own => (own.open = true)")
    press(page, "Forget the chat's answers")
    expect(page.locator(".tally")).to_have_text("0 answers.")


def test_any_chat_window_teaches_and_what_it_said_outlasts_a_restart(opened, tickets, shelf, workspaces):
    (_, page), truth = opened(), tickets[1]
    page.locator("details", has_text="any chat window").evaluate("own => (own.open = true)")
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

    shelf.close()
    page.reload()
    page.locator("details", has_text="any chat window").evaluate("own => (own.open = true)")
    expect(page.locator("details .answered")).to_have_text(["3 of 3 done", "30 answers"])
    expect(page.get_by_text("zsc is learning")).to_be_hidden()
    lines = next(workspaces.glob("*/results/rows.jsonl")).read_text().splitlines()
    own = [sure for line in lines if (sure := json.loads(line).get("confidence", 1)) < 1]
    assert len(own) == 60
    expect(page.get_by_text(f"zsc is {sum(own) / 60:.0%} sure")).to_be_visible()


def test_an_unreadable_file_says_why_and_an_unclear_one_asks_for_its_column(served, new_tab, tmp_path):
    page, line = new_tab(served.address), "caf\xe9 was very good today;the queue was too long\n"
    (tmp_path / "two.csv").write_text("liked;disliked\n" + line * 9, "cp1252")
    page.locator("input[type=file]").set_input_files(tmp_path / "two.csv")
    expect(page.locator(".note.error")).to_contain_text(re.compile("^two.csv, line 2, is not utf-8"))
    page.get_by_label("Encoding").select_option("cp1252")
    expect(page.get_by_role("heading", name="two.csv has 9 rows")).to_be_visible()
    expect(page.get_by_role("button", name="Next: name the classes")).to_be_disabled()
    for name in "liked", "disliked":
        page.get_by_label(name, exact=True).check()
    page.get_by_label("as one text").check()
    press(page, "Next: name the classes")
    expect(page.get_by_role("heading", name="Name the classes for liked + disliked")).to_be_visible()


LANDMARKS = {
    "Classes": ".classes",
    "Results": ".findings",
    "Teach": ".choice",
    "Check": ".choice",
    "Coders": ".disputes",
    "Table": ".breakdown",
    "Export": "pre",
    "Files and questions": ".preview",
}


def test_with_40_classes_every_view_passes_axe_fits_a_laptop_and_a_phone_and_keeps_text_as_text(
    asked, settle, shelf, served, new_tab, tmp_path
):
    markup = "<img src=x><b>bold"
    for name in "12":
        lines = (f"{markup} sport {'x' * 90}{name}{n},{markup}{n % 2}" for n in range(30))
        (tmp_path / f"{name}.csv").write_text("\n".join([f"text,{markup}", *lines]))
    question = asked("\n".join([markup, *(f"the class about sport {n}x" for n in range(39))]), tmp_path / "1.csv")
    (project := shelf.open(question.project.name)).add_wave(tmp_path / "2.csv")
    project.change(name=markup)
    project.change_wave(2, name=markup)
    checking.choose_size(settle(question), 5)
    tables.lay_out(question, tables.Layout((markup,)))
    for number, author in enumerate([markup, "Bo"], 1):
        asking.answer(question, "coded", 0, digest(question.corpus.keys[0]), [number], author)
    page = new_tab(served.address)

    for at, (step, landmark) in enumerate(LANDMARKS.items()):
        page.emulate_media(color_scheme="dark" if at % 3 == 2 else "light")
        page.set_viewport_size({"width": 1366, "height": 680})
        go(page, step)
        expect(page.locator(landmark).first).to_be_visible()
        assert page.locator("main img, b").count() == 0
        assert page.locator(".note:visible").count() <= 1
        if step in ("Teach", "Check"):
            expect(page.locator(".dense .choice").nth(39)).to_be_in_viewport(ratio=1)
            expect(page.locator(".question .text")).to_be_in_viewport(ratio=1)
        found = Axe().run(page)
        assert found.violations_count == 0, f"{step}: {found.generate_report()}"
        page.set_viewport_size({"width": 360, "height": 700})
        assert page.evaluate("() => document.documentElement.scrollWidth") <= 360, step


def double_click(page, button, until):
    """The second half comes only when the page has changed under the pointer."""
    button.click()
    until()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)


def test_one_act_has_one_effect(opened, tickets):
    question, page = opened()
    go(page, "Teach")
    text, first = page.locator(".question .text"), shown_text(page)
    double_click(page, page.locator(".choice").first, lambda: expect(text).not_to_have_text(first))
    page.keyboard.press("Enter")
    *_, last = answer(page, tickets[1], 2)
    assert len(question.answers()) == 3

    double_click(page, page.get_by_role("button", name="Undo"), lambda: expect(text).to_have_text(last))
    page.keyboard.press("Enter")
    assert answer(page, tickets[1], 1) == [last]
    assert (len(question.answers()), len(question.log.every())) == (3, 4)
    page.get_by_text("The latest answers", exact=True).click()
    undone = page.locator(".history .undone")
    double_click(page, page.locator(".history button").first, lambda: expect(undone).to_have_count(2))
    assert len(question.answers()) == 2

    go(page, "Classes")
    classes = page.locator(".classes li")
    double_click(page, page.get_by_role("button", name="Remove sport"), lambda: expect(classes).to_have_count(2))
    page.get_by_label("Add classes").fill("travel")
    page.get_by_role("button", name="Add", exact=True).evaluate("button => (button.click(), button.click())")
    expect(page.get_by_label("The name of travel")).to_be_visible()
    assert list(question.classes.choices().values()) == ["money", "food", "travel"]


def test_typing_is_kept_however_the_step_is_left(opened):
    question, page = opened()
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
    go(page, "Files and questions")
    assert (question.classes.labels()[-1].description, question.classes.draft) == ("trains", "")

    page.go_back()
    page.get_by_label("Add classes").fill("a|b")
    go(page, "Files and questions")
    expect(page.get_by_role("alert")).to_contain_text("cannot hold")
    page.go_back()
    expect(page.get_by_label("Add classes")).to_have_value("a|b")


def test_a_new_class_has_the_checked_rows_asked_again(opened, tickets):
    _, page = opened()
    go(page, "Check")
    checked = check(page, tickets[1], 6)
    expect(page.locator(".big")).to_be_visible()
    go(page, "Classes")
    page.get_by_label("Add classes").fill("travel")
    go(page, "Check")

    expect(page.get_by_text("asks again about 6 rows")).to_be_visible()
    expect(page.locator(".tally")).to_have_text("0 of 6 rows checked.")
    assert answer(page, tickets[1], 6) == checked
    expect(page.locator(".big")).to_be_visible()
    expect(page.get_by_text("asks again")).to_be_hidden()


def test_a_scale_and_a_catch_all_are_recognised_by_their_names(opened):
    question, page = opened("good\nbad\nneutral\nMiscellaneous")
    said = []
    for _ in range(len(question.results().facts.warnings) + 2):
        said.append(page.locator(".banner p").inner_text())
        page.locator("#next-note").press("Enter")
    assert "steps of a scale, from “bad” to “good”" in said[-2]
    assert "gives “Miscellaneous” to a text that fits no other class" in said[-1]
    checking.choose_size(question, 5)
    go(page, "Check")
    expect(page.locator(".choice span")).to_have_text(["good", "bad", "neutral", "Miscellaneous"])

    go(page, "Classes")
    page.get_by_label("The classes are").select_option("unordered")
    go(page, "Export")
    expect(page.locator("pre")).to_contain_text("--no-scale")
