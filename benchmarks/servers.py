"""How quickly the page and `zsc serve` answer, as Markdown: python benchmarks/servers.py --data DIR [SECTION]...

The page's section needs Chromium on the PATH. Keep the machine otherwise idle.
"""

import csv
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import requests

from common import timing
from common.data_sets import load
from common.large_files import ZSC
from common.results import Results, markdown_table, print_sections
from common.scenarios import fitted
from speed import cpu

ROWS, CLIENTS, REQUESTS = 50_000, 32, 320
_DISTINCT_ROWS = 7600
# The pipeline decides only how long zsc learns for, which no answer may wait on.
_WITH_FAST = "import zsc; zsc.Classifier.__init__.__kwdefaults__['pipeline'] = 'fast'; import zsc.cli; zsc.cli.cli()"
_PRESSES, _SHORT_REQUESTS = 100, 30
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


@contextmanager
def _running(*arguments: Any, **environment: str) -> Iterator[str]:
    with subprocess.Popen(arguments, env=os.environ | environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http\S+", server.stdout.readline())[0]
        finally:
            server.terminate()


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
        with _running(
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


def _ask(address: str, texts: list[str]) -> None:
    with requests.Session() as client:
        client.trust_env = False
        client.post(f"{address}/classify", json={"texts": texts}).raise_for_status()


def _rates(data: Path, pipeline: str) -> list[float]:
    news = load(data, "agnews", 1000)
    with tempfile.TemporaryDirectory() as scratch:
        fitted(news, pipeline=pipeline).save(model := Path(scratch, "model"))
        with _running(*ZSC, "serve", model, "--port", "0") as address:
            batches = [[text] for text in news.texts[:REQUESTS]]

            def rate(clients: int) -> float:
                with ThreadPoolExecutor(clients) as threads:
                    return REQUESTS / timing.seconds(lambda: list(threads.map(partial(_ask, address), batches)))

            return [rate(1), rate(CLIENTS)]


def _waits(data: Path) -> dict[str, list[float]]:
    news, articles = load(data, "agnews", 1000), load(data, "bbc", 1000)
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(1) as other_client:
        fitted(news, pipeline="auto").save(model := Path(scratch, "model"))
        with _running(*ZSC, "serve", model, "--port", "0") as address:

            def waits() -> Iterator[float]:
                for text in news.texts[:_SHORT_REQUESTS]:
                    time.sleep(0.3)
                    yield 1000 * timing.seconds(partial(_ask, address, [text]))

            alone = list(waits())
            # It is still unfinished when the server is stopped.
            other_client.submit(_ask, address, list(articles.texts))
            return {"alone": alone, "beside 1,000 long texts": list(waits())}


def fairness(data: Path) -> str:
    return _table_of_times(
        "milliseconds for one short text", Results("servers").get({"waits": cpu()}, partial(_waits, data))
    )


def serve(data: Path) -> str:
    """Any request that fails stops the benchmark."""
    rates = {
        name: Results("servers").get({"serve": name, "cpu": cpu()}, partial(_rates, data, name))
        for name in ("auto", "fast")
    }
    rows = [[name, one, many, f"{many / one:.1f}x"] for name, (one, many) in rates.items()]
    return markdown_table(["requests a second", "one client", f"{CLIENTS} clients", "ratio"], rows)


if __name__ == "__main__":
    print(f"CPU: {cpu()}\n")
    print_sections(__doc__, {"page": page, "serve": serve, "fairness": fairness}, Path)
