"""What the page's server refuses."""

import signal

import pytest


@pytest.fixture
def server(start, tickets):
    return start("open", tickets[0], "--no-browser")


def test_it_answers_only_its_own_page_on_loopback(server):
    client = server.client
    assert server.origin.startswith("http://127.0.0.1:")
    assert client.get(server.address).status_code == client.get("/api/projects").status_code == 200
    assert "default-src 'none'" in client.get(server.address).headers["content-security-policy"]
    assert client.get("/").status_code == client.get("/?token=wr\xf6ng").status_code == 403
    for authorization in "", "Bearer wrong", server.token:
        assert client.get("/api/projects", headers={"Authorization": authorization}).status_code == 401
    for headers in {"Host": "example.org"}, {"Origin": "http://example.org"}, {"Origin": "http://127.0.0.1:1"}:
        assert client.post("/api/sample", headers=headers).status_code == 403
    assert len(client.get("/api/projects").json()["projects"]) == 1


def test_no_route_takes_a_path_from_the_caller(server, workspaces, tmp_path):
    client = server.client
    key = client.post("/api/upload", params={"name": "../../../escaped.txt"}, content="a text\n").json()
    assert list(tmp_path.rglob("escaped.txt")) == [workspaces / key / "file" / "escaped.txt"]
    assert client.get("/api/projects/%2E%2E").status_code == client.delete("/api/projects/%2E").status_code == 400
    client.post(f"/api/projects/{key}/questions", json={"columns": [["text"]]})
    assert client.get("/static/%2E%2E/page.py").status_code == 404
    assert client.get(f"/api/projects/{key}/questions/1/exports/..%5Cworkspace.sqlite").status_code == 422


def test_a_huge_request_is_refused(server):
    [project] = server.client.get("/api/projects").json()["projects"]
    reply = server.client.patch(f"/api/projects/{project['key']}", json={"name": "a" * 10**6})
    assert reply.status_code == 413


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_it_stops_cleanly_and_leaves_no_token_behind(server, workspaces, how):
    assert server.client.get("/api/projects").status_code == 200
    assert server.stop(how) == (0, "")
    assert not any(server.token.encode() in file.read_bytes() for file in workspaces.rglob("*") if file.is_file())


def test_a_second_server_cannot_take_the_port_or_the_workspace(server, tickets, zsc_command):
    assert "is already open in another" in zsc_command("open", tickets[0], "--no-browser").stderr
    assert "Choose another with --port" in zsc_command("open", "--port", server.origin.rpartition(":")[2]).stderr
    assert "There is no file" in zsc_command("open", "absent.csv", "--no-browser").stderr


def test_it_runs_inside_an_event_loop_and_the_machines_idea_of_file_types_does_not_count(start):
    program = """
import asyncio, mimetypes, zsc

for ending in ".css", ".js", ".svg", ".html":
    mimetypes.add_type("text/plain", ending)

async def cell():
    zsc.open_workspace(browser=False)

asyncio.new_event_loop().run_until_complete(cell())
"""
    server = start(program=program)
    paths = "/static/base.css", "/static/views/files.js", "/static/icon.svg", server.address, "/"
    types = [server.client.get(path).headers["content-type"].partition(";")[0] for path in paths]

    assert types == ["text/css", "text/javascript", "image/svg+xml", "text/html", "text/html"]
    assert server.stop(signal.SIGINT) == (0, "")
