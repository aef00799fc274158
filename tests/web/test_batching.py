import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

import zsc
from zsc.web import batching

LONG = [f"{number:02} {'word ' * 900}" for number in range(40)]


class Model:
    """Its clock moves only as it reads."""

    def __init__(self):
        self.calls, self.now, self.seconds_a_text = [], 0, 0.15

    def __call__(self, texts, top_k):
        self.calls.append(list(texts))
        self.now += self.seconds_a_text * len(texts)
        if "bad" in texts:
            raise zsc.ZscError("no")
        return [text.upper() for text in texts]


@pytest.fixture
def model(monkeypatch):
    own = Model()
    monkeypatch.setattr(batching, "time", SimpleNamespace(perf_counter=lambda: own.now))
    return own


def run(work):
    # The browser's tests leave an event loop running in this thread.
    with ThreadPoolExecutor(1) as own_loop:
        return own_loop.submit(asyncio.run, work).result()


async def at_once(model, *requests):
    return await asyncio.gather(*map(batching.Batcher(model), requests), return_exceptions=True)


def test_waiting_requests_share_a_call_and_one_failure_spares_the_others(model):
    assert run(at_once(model, ["a"], ["b", "c"], [])) == [["A"], ["B", "C"], []]
    assert model.calls == [["a", "b", "c"]]
    good, bad = run(at_once(model, ["a"], ["bad"]))
    assert good == ["A"]
    assert isinstance(bad, zsc.ZscError)


def test_a_request_is_read_longest_first_with_no_repeats_and_answered_in_its_own_order(model):
    assert run(at_once(model, ["a", "ccc", "a", "bb"])) == [["A", "CCC", "A", "BB"]]
    assert model.calls == [["ccc", "bb", "a"]]


def test_smaller_requests_are_answered_while_a_long_text_is_still_being_read():
    answered = threading.Event()

    def model(texts, top_k):
        assert texts[0] not in LONG or answered.wait(60)
        return texts

    async def ask():
        batcher = batching.Batcher(model)
        large = [asyncio.ensure_future(batcher(LONG)) for _ in range(5)]
        await asyncio.sleep(0)
        small = [await batcher(["short"]), await batcher(["longer " * 200])]
        answered.set()
        return small, await asyncio.gather(*large)

    assert run(ask()) == ([["short"], ["longer " * 200]], [LONG] * 5)


def test_the_smallest_and_the_oldest_requests_share_each_slice(model):
    older, smaller = ([f"{number:0{size}}" for number in range(30)] for size in (150, 50))
    run(at_once(model, *([text] for text in older + smaller)))

    assert model.calls[:2] == [smaller[:2] + older[:4], smaller[2:4] + older[4:8]]


def test_a_quick_model_gets_larger_slices_and_long_texts_make_shorter_ones(model):
    model.seconds_a_text = 0.0001
    run(at_once(model, LONG))
    assert list(map(len, model.calls)) == [2, 2, 3, 6, 6, 6, 6, 6, 3]

    model.calls.clear()
    run(at_once(model, [f"{number:050}" for number in range(1000)]))
    assert list(map(len, model.calls)) == [10, 40, 160, 300, 300, 190]
