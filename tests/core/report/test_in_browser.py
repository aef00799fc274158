import html
import json
import os
import re
import shutil
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

import zsc
from zsc.report.page import write_page

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="chromium is not on the PATH")

MARKUP = '"></title><img src=/a><script>1</script>{{7*7}}'

# Opens the report at two widths, and writes what it finds into its own body.
INSPECTOR = """<!doctype html><link rel="icon" href="data:,"><body>
<iframe src="report.html" width="1200"></iframe><iframe src="report.html" width="390"></iframe>
<script>
onload = () => {
  const found = [...document.querySelectorAll("iframe")].map(({contentDocument: page}) => {
    const all = selector => [...page.querySelectorAll(selector)];
    const drawn = selector => all(selector).filter(shape => shape.getBoundingClientRect().width > 0).length;
    all("details").forEach(details => details.open = true);
    const matches = TYPED.map(([name, value]) => {
      const field = page.querySelector(`.search [name=${name}]`);
      field.value = value;
      field.dispatchEvent(new Event("input", {bubbles: true}));
      return all(".search tbody tr:not([hidden]) [dir]").map(cell => cell.textContent);
    });
    return {
      matches,
      title: page.querySelector("h1").textContent,
      headings: all("h3").map(heading => heading.textContent),
      labels: all(".labels .tag").map(tag => tag.title),
      foreign: all("img, script:not(body > :last-child)").length,
      dots: drawn(".map circle"),
      charts: ["histogram rect", "reliability circle", "matrix td", "bar"].filter(name => drawn("." + name)).length,
      overflow: [page.documentElement, ...all(".panel")].filter(box => box.scrollWidth > box.clientWidth).length,
    };
  });
  document.body.textContent = JSON.stringify(found);
};
</script>"""


@pytest.fixture
def inspect(tmp_path, section_of):
    """Gives what Chromium finds in the page of these reports, wide and narrow, and the paths that it asked for."""
    asked = set()

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *arguments):
            asked.add(self.path)

    def open_in_chromium(reports, typed=()):
        if isinstance(reports, zsc.Tabulation):
            reports.write(tmp_path / "report.html")
        else:
            write_page(tmp_path / "report.html", list(map(section_of, reports)))
        (tmp_path / "index.html").write_text(INSPECTOR.replace("TYPED", json.dumps(typed)))
        flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--no-proxy-server"]
        flags += ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
        flags += ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", f"--user-data-dir={tmp_path / 'profile'}"]
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            flags.append("--no-sandbox")
        command = [CHROMIUM, *flags, "--dump-dom", f"http://127.0.0.1:{server.server_port}/"]
        page = subprocess.run(command, capture_output=True, encoding="utf-8", check=True, timeout=300).stdout
        return *json.loads(html.unescape(re.search("<body>(.*)</body>", page, re.DOTALL)[1])), asked

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield open_in_chromium
        server.shutdown()


def test_every_chart_is_drawn_and_fits_with_few_labels_or_many(make_report, inspect):
    counts = [2, 77, 1000]
    labels = [[f"a_long_label_with_no_space_to_break_at_{number}" for number in range(count)] for count in counts]

    wide, narrow, _ = inspect([make_report(own, 100, text="x" * 300, truth=True) for own in labels])

    assert wide == narrow
    assert (wide["charts"], wide["dots"], wide["overflow"], len(wide["labels"])) == (4, 300, 0, sum(counts))
    assert wide["headings"][:8] == [
        "Rows in each class",
        "Confidence",
        "Map of the texts",
        "Reliability",
        "Confusion matrix",
        "Each label's words and most typical texts",
        "Labels that get mixed up",
        "Least sure rows",
    ]


def test_a_table_fits_with_many_classes_tones_and_waves(inspect):
    tones = ["negative", "neutral", "positive"]
    labels = [f"a_long_label_with_no_space_to_break_at_{at % 10}={tones[at % 3]}" for at in range(1200)]
    waves = [f"wave {at // 60}" for at in range(1200)]

    wide, narrow, asked = inspect(
        zsc.tabulate(labels, labels, by={"file": waves}, score=range(1200), texts=[MARKUP] * 1200)
    )

    assert (wide["overflow"], narrow["overflow"], wide["foreign"], asked) == (0, 0, 0, {"/", "/report.html"})
    assert wide["headings"][:3] == ["Main findings", "Corrected shares", "Tone by topic"]


def test_markup_in_users_text_stays_text_and_nothing_is_fetched(make_report, inspect):
    labels = [MARKUP, "\u202eplain\ud800"]

    wide, _, asked = inspect([make_report(labels, 10, text=MARKUP, truth=truth) for truth in (False, True)])

    assert (wide["title"], wide["foreign"]) == (MARKUP, 0)
    assert set(wide["labels"]) == {MARKUP, "\\u202eplain?"}
    assert asked == {"/", "/report.html"}


def test_the_search_narrows_the_texts_by_words_class_and_confidence(make_report, answer, inspect):
    report = make_report(["a", "b"])
    rows = [("Late parcel", "a", 0.9), ("parcel is late", "a", 0.6), ("late parcel fee", "b", 0.9), ("lost", "a", 0.9)]
    for text, label, confidence in rows:
        report.add(text, answer(label, "b" if label == "a" else "a", confidence))

    wide, _, _ = inspect([report], [("words", "PARCEL late"), ("label", "0"), ("least", "70"), ("most", "80")])

    assert wide["matches"] == [[text for text, _, _ in rows[:count]] for count in (3, 2, 1, 0)]
