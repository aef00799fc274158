import threading
from pathlib import Path

import zsc
from zsc import Remedy

PIECES = "It is odd.", Remedy("Add $examples.", examples=...), Remedy("Add $settings.", settings={"a": "b"})


def test_a_remedy_is_dropped_if_the_command_lacks_its_flag_even_from_another_thread(zsc_command, monkeypatch):
    def lookup(*_):
        thread = threading.Thread(target=zsc.warn, args=PIECES)
        thread.start()
        thread.join()
        zsc.notice(*PIECES)
        raise zsc.ZscError(*PIECES)

    monkeypatch.setattr(zsc, "lookup", lookup, raising=False)

    said = zsc_command("lookup", "wordnet", "goal").stderr.splitlines()

    assert said == [f"{heading}It is odd. Add --set a=b." for heading in ("Warning: ", "", "Error: ")]


def test_the_reports_warnings_name_flags(run):
    run("--min-confidence", 1, "--report", "report.html")

    page = Path("report.html").read_text("utf-8")
    assert page.count("Lower --min-confidence. Or add --examples") == 1
