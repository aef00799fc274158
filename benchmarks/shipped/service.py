"""How long a short request to `zsc serve` takes beside 32 busy clients, against its time alone."""

import json
import os
import random
import re
import subprocess
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import partial
from http.client import HTTPConnection, HTTPException
from itertools import cycle, islice
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import numpy as np

from common.data_sets import load
from common.large_files import ZSC
from common.results import Results
from common.scenarios import fitted
from speed import cpu

CLIENTS, _SHORT = 32, 100
# What each busy client sends, again and again: texts from which set, and how many at once.
LOADS = {
    "batches of 50 news items": ("agnews", 50),
    "batches of 5 long articles": ("bbc", 5),
    "single news items": ("agnews", 1),
    "single texts like its own": (None, 1),
}
# Each pipeline's rows to fit on, and the seconds for each load.
_PIPELINES = {"fast": (500, 15), "auto": (60, 10)}


@contextmanager
def running(*arguments: Any, **environment: str) -> Iterator[str]:
    with subprocess.Popen(arguments, env=os.environ | environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http\S+", server.stdout.readline())[0]
        finally:
            server.kill()


def _ask(client: HTTPConnection, texts: Sequence[str]) -> float:
    start = time.perf_counter()
    client.request("POST", "/classify", json.dumps({"texts": texts}).encode(), {"Content-Type": "application/json"})
    if (reply := client.getresponse()).read() and reply.status != 200:
        raise RuntimeError(f"The server answered with the status {reply.status}.")
    return time.perf_counter() - start


def _beside(model: Path, probes: Sequence[str], texts: Sequence[str], size: int, seconds: float) -> dict[str, float]:
    """The clients share the server's cores. It is new for each load, so that no work is left from the last."""
    done, dice, waits = threading.Event(), random.Random(0), []

    def busy(connect: Any, number: int) -> None:
        own = cycle(random.Random(number).sample(texts, len(texts)))
        with closing(connect()) as client:
            while not done.is_set():
                try:
                    waits.append(_ask(client, list(islice(own, size))))
                except (ConnectionError, HTTPException):
                    # At the end, the server is killed with its work unfinished.
                    if not done.is_set():
                        raise

    def probed(client: HTTPConnection, seconds: float) -> list[float]:
        times, end = [], time.perf_counter() + seconds
        while time.perf_counter() < end:
            time.sleep(dice.uniform(0, 0.04))
            times.append(_ask(client, [dice.choice(probes)]))
        return times

    with ThreadPoolExecutor(CLIENTS) as threads, running(*ZSC, "serve", model, "--port", "0") as address:
        connect = partial(HTTPConnection, urlsplit(address).netloc)
        alone = probed(client := connect(), seconds / 7)
        clients, start = [threads.submit(busy, connect, number) for number in range(CLIENTS)], time.perf_counter()
        times = probed(client, seconds)
        rate, longest = len(waits) * size / (time.perf_counter() - start), max(waits, default=0)
        done.set()
    for one in clients:
        one.result()
    median, tail = np.percentile(times, [50, 99]).tolist()
    figures = {"alone": float(np.median(alone)), "median": median, "tail": tail, "requests": len(times)}
    return figures | {"texts a second": rate, "longest busy wait": longest}


def _measured(data: Path, scratch: Path, pipeline: str, name: str) -> dict[str, float]:
    (fit_rows, seconds), (source, size) = _PIPELINES[pipeline], LOADS[name]
    if not (model := scratch / f"served-{pipeline}").exists():
        fitted(load(data, "agnews", fit_rows), pipeline=pipeline).save(model)
    probes = [text for text in load(data, "banking77", 1000).texts if len(text) <= _SHORT]
    return _beside(model, probes, load(data, source, 1000).texts if source else probes, size, seconds)


def rows(data: Path, scratch: Path) -> list[list[str]]:
    """The short requests are a bank's queries of up to 100 characters. Their time alone is the median."""
    table = []
    for pipeline, name in [*(("fast", name) for name in LOADS), *(("auto", name) for name in list(LOADS)[1:3])]:
        key = {"served": pipeline, "load": name, "cpu": cpu()}
        own = Results("shipping").get(key, partial(_measured, data, scratch, pipeline, name))
        measure = f"a short request to `{pipeline}` beside {CLIENTS} clients with {name}, 99th percentile"
        times = f"{1000 * own['tail']:.0f} ms against {1000 * own['alone']:.0f} alone"
        rate = f"; the clients get {own['texts a second']:.3g} texts a second" * bool(own["texts a second"])
        table.append([measure, "under 10x", f"{own['tail'] / own['alone']:.1f}x ({times}{rate})"])
    return table
