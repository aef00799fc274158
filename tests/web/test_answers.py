"""What the page's server makes of the user's answers and checks."""

import time

import pytest

import zsc

NUMBERS = {"sport": 1, "money": 2, "food": 3}


class Workspace:
    def __init__(self, server):
        self.server = server
        self._path = f"/api/workspaces/{server.client.get('/api/workspaces').json()[0]['key']}"

    def ask(self, method, path, **body):
        return self.server.client.request(method, f"{self._path}/{path}".rstrip("/"), json=body or None)

    def __call__(self, method, path="", **body):
        return self.ask(method, path, **body).raise_for_status().json()

    def rows(self):
        return [row for page in range(4) for row in self("GET", f"rows?page={page}")["rows"]][:90]

    def settled(self):
        while (state := self("GET"))["job"]:
            time.sleep(0.05)
        assert state["stopped"] == {}
        return state


@pytest.fixture
def workspace(quick_default, start, tickets):
    own = Workspace(start("open", tickets[0], "--no-browser"))
    own("PUT", "reading", confirmed=True)
    own("POST", "classes", text="sport, money, food")
    own("POST", "jobs/label")
    own.settled()
    return own


def test_an_answer_that_is_sent_twice_is_gone_after_one_undo(workspace):
    for path, count in ("answers", "answers"), ("checks", "checked"):
        first, second = (workspace("POST", path, row=4, classes=[2]) for _ in range(2))
        assert first == second
        workspace("DELETE", f"{path}/{first['number']}")
        assert workspace("GET")[count] == 0


def test_the_page_shows_the_estimate_that_the_terminal_prints(workspace, tickets):
    assert workspace("GET")["results"]["estimate"] is None
    texts = list(tickets[1])
    # Two of the answers are wrong.
    given = ["food", "food", *(tickets[1][text] for text in texts[2:12])]
    for row, label in enumerate(given):
        workspace("POST", "answers", row=row, classes=[NUMBERS[label]])
    shown = workspace.settled()["results"]["estimate"]
    estimate = zsc.Classifier(list(NUMBERS)).fit([*texts, "n/a"], given + [None] * 79).estimate_

    assert (shown["accuracy"], shown["low"], shown["high"], shown["rows"]) == estimate[:4]
    assert shown["sentence"].endswith("Rows that zsc chose are harder than most.")


def test_consent_that_is_sent_twice_sends_the_texts_once(workspace, chat_server, quick_default):
    chat_server.usual = lambda request: dict.fromkeys(request.data, "sport")
    quick_default.touch()
    replies = [workspace.ask("POST", "jobs/chat", url=chat_server.url, model="tiny", rows=10) for _ in range(2)]
    quick_default.unlink()

    assert [reply.status_code for reply in replies] == [200, 400]
    assert workspace.settled()["answers"] == sum(len(request.data) for request in chat_server.requests) == 10


@pytest.mark.parametrize("results_of_release_1_1", [False, True])
def test_correcting_checked_rows_does_not_raise_the_accuracy(workspace, start, workspaces, results_of_release_1_1):
    rows = workspace.rows()
    # Every row is checked, so the accuracy is exact. The user disagrees with zsc about nine of them.
    truth = [NUMBERS[row["labels"][0]] for row in rows]
    truth[:9] = [number % 3 + 1 for number in truth[:9]]
    for row, number in enumerate(truth):
        workspace("POST", "checks", row=row, classes=[number])
    assert workspace("GET", "audit")["accuracy"]["estimate"] == pytest.approx(0.9)

    for row in range(4):
        workspace("POST", "answers", row=row, classes=[truth[row]])
        assert workspace("GET", "audit")["accuracy"]["estimate"] <= 0.9
        if row % 2:
            workspace.settled()
    workspace.server.stop()
    if results_of_release_1_1:
        next(workspaces.glob("*/results/own.json")).unlink()
    workspace = Workspace(start("open", "--no-browser"))

    now = workspace.rows()
    right = [NUMBERS[row["labels"][0]] == number for row, number in zip(now, truth, strict=True)]
    audit = workspace("GET", "audit")
    assert right[:4] == [True] * 4
    assert (audit["checked"], audit["accuracy"]["estimate"]) == (90, pytest.approx(sum(right[4:]) / 90))


def test_a_chat_models_answers_are_checked_as_they_stand(workspace, chat_server, tickets, quick_default):
    chat_server.usual = lambda request: dict.fromkeys(request.data, "sport")
    workspace("POST", "jobs/chat", url=chat_server.url, model="tiny", rows=90)
    workspace.settled()
    rows, truth = workspace.rows(), tickets[1]
    wrong = [row for row in rows if row["labels"] != [truth[row["text"]]]]
    for row in rows:
        workspace("POST", "checks", row=row["row"], classes=[NUMBERS[truth[row["text"]]]])
    mended = next(row for row in wrong if row["confidence"] == 1)
    quick_default.touch()
    workspace("POST", "answers", row=mended["row"], classes=[NUMBERS[truth[mended["text"]]]])

    assert len(wrong) > 50
    assert workspace("GET", "audit")["accuracy"]["estimate"] == pytest.approx(1 - len(wrong) / 90)
