"""How quickly the page answers, as Markdown: python benchmarks/servers.py --data DIR

It needs Chromium on the PATH. Keep the machine otherwise idle.
"""

import csv
import shutil
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from common.data_sets import load
from common.results import Results, markdown_table, print_sections
from shipped.service import running
from speed import cpu

ROWS = 50_000
_DISTINCT_ROWS = 7600
# The pipeline decides only how long zsc learns for, which no answer may wait on.
_WITH_FAST = "import zsc; zsc.Classifier.__init__.__kwdefaults__['pipeline'] = 'fast'; import zsc.cli; zsc.cli.cli()"
_PRESSES = 100
# From the event to the first frame after the part of the page has changed.
_STOPWATCH = """([event, selector]) => {
    window.times = [];
    let start;
    addEventListener(event, (happened) => (start = happened.timeStamp), true);
    new MutationObserver(() => {
        const began = start;
        start = undefined;
        if (began) requestAnimationFrame(() => times.push(performance.now() - began));
    }).observe(document.querySelector(selector), { childList: true });
}"""


def _milliseconds(tab: Any, event: str, selector: str, actions: list[Any]) -> list[float]:
    tab.wait_for_selector(selector)
    tab.evaluate(_STOPWATCH, [event, selector])
    for count, act in enumerate(actions, 1):
        act()
        tab.wait_for_function("count => times.length >= count", arg=count, polling=100)
        time.sleep(0.3)
    return tab.evaluate("() => times")


def _page_times(data: Path) -> dict[str, list[float]]:
    """The file repeats its texts. That shortens only the first labelling, which is not what is timed."""
    from playwright.sync_api import sync_playwright

    news = load(data, "agnews", _DISTINCT_ROWS)
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        with (file := Path(scratch, "news.csv")).open("w", encoding="utf-8", newline="") as stream:
            csv.writer(stream).writerows([["text"], *([news.texts[row % _DISTINCT_ROWS]] for row in range(ROWS))])
        with running(
            sys.executable, "-c", _WITH_FAST, "open", file, "--no-browser", ZSC_WORKSPACES_DIR=scratch
        ) as address:
            tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            tab.goto(address)
            tab.get_by_role("button", name="Next: name").click()
            tab.get_by_label("Add classes").fill("\n".join(label.id for label in news.labels))
            tab.get_by_role("button", name="Next:").click()
            tab.wait_for_selector("td.text", timeout=0)
            tab.wait_for_selector(".chart")

            def filters() -> list[float]:
                search, classes = tab.get_by_label("Search"), tab.get_by_role("combobox", name="Class")
                actions = [partial(search.fill, words) for words in ("e", "oil", "the of", "new york", "said", "")]
                actions += [partial(classes.select_option, index=place) for place in (1, 2, 3, 4, 0)]
                # This is written after the rows, and even if the first of them stay the same.
                return _milliseconds(tab, "input", "#spoken", 2 * actions)

            times = {"a search or a filter": filters()}
            tab.get_by_role("button", name="Next:").click()
            presses = [partial(tab.keyboard.press, str(1 + press % 4)) for press in range(_PRESSES)]
            times["the next text, while zsc learns"] = _milliseconds(tab, "keydown", ".question .text", presses)
            if "Learning" not in tab.locator(".tally").inner_text():
                raise RuntimeError("zsc had stopped learning, so the times say nothing of that.")
            tab.get_by_role("link", name="Results").click()
            tab.reload()
            tab.wait_for_selector(".chart")
            return times | {"a search or a filter, while zsc learns": filters()}


def page(data: Path) -> str:
    times = Results("servers").get({"page": ROWS, "cpu": cpu()}, partial(_page_times, data))
    return _table_of_times("milliseconds until the page shows", times)


def _table_of_times(title: str, times: dict[str, list[float]]) -> str:
    rows = [[name, len(own), *np.percentile(own, [50, 95, 100]).round().astype(int)] for name, own in times.items()]
    return markdown_table([title, "times", "median", "95th percentile", "slowest"], rows)


if __name__ == "__main__":
    print(f"CPU: {cpu()}\n")
    print_sections(__doc__, {"page": page}, Path)
