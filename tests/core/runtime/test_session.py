import gc
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import pytest

import zsc
from zsc import testing
from zsc.runtime.session import Session

LOADS = []


class Network:
    pass


@zsc.loaded_once
def network(name):
    LOADS.append(weakref.ref(loaded := Network()))
    return loaded


@dataclass(frozen=True)
class Loading(testing.ToyEncoder):
    def encode(self, texts):
        network("shared")
        return super().encode(texts)


def test_classifiers_share_a_network_which_goes_with_the_last_of_them():
    LOADS.clear()
    first, second = (zsc.Classifier(["a", "b"], pipeline="match", settings={"encoder": Loading()}) for _ in range(2))
    first.fit(["a text"]), second.fit(["a text"])
    [loaded] = LOADS

    del first
    gc.collect()
    assert loaded() is not None
    del second
    assert loaded() is None


def test_closing_a_session_frees_what_it_loaded():
    session = Session()
    with session.active():
        loaded = weakref.ref(network("closed"))

    session.close()

    assert loaded() is None


def test_one_load_does_not_wait_for_another():
    both_loading = threading.Barrier(2, timeout=30)
    load = zsc.loaded_once(lambda name: both_loading.wait())

    with ThreadPoolExecutor(2) as threads:
        assert sorted(threads.map(load, ["first", "second"])) == [0, 1]


@pytest.mark.filterwarnings("ignore::zsc.ZscWarning")
def test_a_classifier_keeps_the_warnings_of_its_own_last_fit(toy):
    classifier = toy(teacher_rows=5).fit(["a goal"])

    assert [message[:28] for message in classifier.warnings_] == ["`teacher_rows` has no effect"]
    assert toy().fit(["a goal"]).warnings_ == []
    assert classifier.set_params(teacher_rows=200).fit(["a goal"]).warnings_ == []
