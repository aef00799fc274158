import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
import torch

import zsc
from zsc.runtime.session import Session
from zsc_plugins.neural import hardware
from zsc_plugins.neural.torch_network import Batcher

pytestmark = pytest.mark.usefixtures("on_the_cpu")

TEXTS = ["The match was won in the last minute.", "Rates are up", "Is it safe to run every day?", "ok"]


@pytest.mark.parametrize(
    ("features", "bits"), [({"AVX512VNNI", "AVX2"}, 8), ({"ASIMDDP"}, 8), ({"AVX2"}, 7), ({"SSE2"}, None)]
)
def test_int8_suits_the_cpu(monkeypatch, features, bits):
    monkeypatch.setattr(hardware, "cpu_has", features.__contains__)

    assert hardware.int8_weight_bits() == bits


def test_bfloat16_only_where_the_cpu_has_it(monkeypatch):
    for native, precision in [(True, "bfloat16"), (False, "float32")]:
        monkeypatch.setattr(hardware, "cpu_has", lambda feature, native=native: native)

        assert hardware.torch_precision("auto", "cpu") == precision


def test_batches_shrink_when_the_device_runs_out_of_memory():
    def forward(batch):
        if len(batch) > 3:
            raise torch.OutOfMemoryError("CUDA out of memory")
        return torch.tensor(batch)

    assert dict(Batcher("cuda").run([10] * 20, forward)) == {index: index for index in range(20)}


@pytest.mark.skipif(not (torch.cuda.is_available() or torch.backends.mps.is_available()), reason="needs a GPU")
def test_a_model_fitted_on_a_gpu_in_half_precision_opens_on_a_cpu(tmp_path):
    fitted = zsc.Classifier(["sport", "finance"], pipeline="fast").fit(TEXTS)
    fitted.save(tmp_path / "model")

    assert "16" in json.loads((tmp_path / "model/model.json").read_text())["models"]["sentence"]["precision"]
    assert list(zsc.Classifier.load(tmp_path / "model", device="cpu").predict(TEXTS[:2])) == list(
        fitted.predict(TEXTS[:2])
    )


@pytest.fixture
def gpu_too_old(monkeypatch):
    def fail(*arguments, **options):
        raise RuntimeError("CUDA error: no kernel image is available for execution on the device\nMore advice")

    monkeypatch.setattr(hardware, "version", lambda package: "2.6.0+cu126")
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", fail)
    hardware._resolve.cache_clear()
    yield
    hardware._resolve.cache_clear()


@pytest.mark.usefixtures("gpu_too_old")
def test_a_gpu_that_cannot_calculate_gives_way_to_the_cpu_unless_it_was_asked_for(capsys):
    with Session(device="auto").active():
        assert hardware.chosen_device() == "cpu"
    assert "no kernel image" in capsys.readouterr().err

    with Session(device="cuda").active(), pytest.raises(zsc.ZscError, match="'cuda': CUDA error: no kernel image"):
        hardware.chosen_device()


def test_the_chosen_gpu_is_asked_about_its_half_precision(monkeypatch):
    current = ["cuda:0"]

    @contextmanager
    def device(name):
        current.append(name)
        yield
        current.pop()

    monkeypatch.setattr(torch.cuda, "device", device)
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda including_emulation: current[-1] == "cuda:1")

    precisions = [hardware.torch_precision("auto", name) for name in ("cuda", "cuda:0", "cuda:1")]

    assert precisions == ["float16", "float16", "bfloat16"]


@pytest.mark.parametrize(("device", "shared"), [("mps", False), ("mps:0", False), ("cpu", True)])
def test_threads_take_turns_only_on_an_apple_gpu(device, shared):
    def is_free():
        if is_taken := hardware._mps_lock.acquire(blocking=False):
            hardware._mps_lock.release()
        return is_taken

    with ThreadPoolExecutor(1) as other:
        rows = Batcher(device).run([1], lambda batch: torch.tensor([other.submit(is_free).result()]))

        assert dict(rows) == {0: shared}
        assert other.submit(is_free).result()


def test_a_text_too_large_for_the_device_is_no_bug():
    def forward(batch):
        raise RuntimeError("MPS backend out of memory")

    with pytest.raises(zsc.ZscError, match="mps has too little memory"):
        list(Batcher("mps").run([10, 10], forward))
