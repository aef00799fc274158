"""Timing zsc, its peers and the hardware. Rates are in texts a second, and leave out loading the models."""

import json
import os
import subprocess
import sys
import time
import warnings
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from common.data_sets import DataSet
from common.scenarios import fitted, only, share_right
from zsc_plugins.baselines.nli import Entailment
from zsc_plugins.encoders.sentence import Sentence
from zsc_plugins.neural.hardware import cpu_has, thread_count
from zsc_plugins.standard.gaussians import Sample

# A base model's layers: query, key and value together, the attention's output, and the two feed-forward products.
_BASE_PRODUCTS = [(768, 2304), (768, 768), (768, 3072), (3072, 768)] * 12
# Run in a small process of its own, since a child's peak memory starts from its parent's.
_MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e9)
"""


class Cost(NamedTuple):
    seconds: float
    gigabytes: float
    said: str


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def command(arguments: Sequence[Any], environment: Mapping[str, str] | None = None) -> Cost:
    line = [sys.executable, "-c", _MEASURE, *arguments]
    done = subprocess.run(line, env={**os.environ, **(environment or {})}, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(done.stderr)
    return Cost(*map(float, done.stdout.split()), done.stderr)


def zsc_rate(data: DataSet, pipeline: str) -> float:
    """The fit and the labelling together, with the cache off. What a file of one row takes is start-up."""
    classifier = fitted(only(data, [0]), pipeline=pipeline, cache=False)
    with warnings.catch_warnings(action="ignore"):
        start_up, whole = (seconds(partial(classifier.fit_predict, texts)) for texts in (data.texts[:1], data.texts))
    return (len(data.texts) - 1) / (whole - start_up)


def sentence_transformers_rate(data: DataSet, int8_python: Path | None = None) -> float:
    """With its defaults, or with its ONNX backend in int8, in a Python that has that."""
    config = "avx512_vnni" if cpu_has("AVX512VNNI") else "avx2" if cpu_has("AVX2") else "arm64"
    script = [Path(__file__).parents[1] / "peers/encoder_rate.py", Sentence()._checkpoint.folder]
    line = [int8_python, *script, config] if int8_python else [sys.executable, *script]
    done = subprocess.run(line, input=json.dumps(data.texts), stdout=subprocess.PIPE, text=True, check=True)
    return float(done.stdout.split()[-1])


def zero_shot_pipeline(data: DataSet) -> dict[str, float]:
    from transformers import pipeline

    classify = pipeline("zero-shot-classification", model=str(Entailment()._checkpoint.folder), device="cpu")
    labels = [label.id for label in data.labels]
    classify(data.texts[0], labels[:2])
    answers = []
    rate = len(data.texts) / seconds(lambda: answers.extend(classify(data.texts, labels)))
    return {"rate": rate, "accuracy": share_right([one["labels"][0] for one in answers], data.truth)}


def matrix_limit(tokens_a_text: float, tokens: int = 512) -> float:
    """The rate of a base model that did nothing but its int8 matrix products."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime
    from onnx import TensorProto, helper, numpy_helper

    random = np.random.default_rng(0)
    names = [str(index) for index in range(len(_BASE_PRODUCTS))]
    weights = [random.integers(-63, 64, shape, np.int8) for shape in _BASE_PRODUCTS]
    inputs = {f"in{width}": random.integers(0, 256, (tokens, width), np.uint8) for width in (768, 3072)}
    graph = helper.make_graph(
        [
            helper.make_node("MatMulInteger", [f"in{len(own)}", name], [f"out{name}"])
            for name, own in zip(names, weights, strict=True)
        ],
        "products",
        [helper.make_tensor_value_info(name, TensorProto.UINT8, own.shape) for name, own in inputs.items()],
        [helper.make_tensor_value_info(f"out{name}", TensorProto.INT32, None) for name in names],
        [numpy_helper.from_array(own, name) for name, own in zip(names, weights, strict=True)],
    )
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=9)
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    batches = 4 * thread_count()
    with ThreadPoolExecutor(thread_count()) as threads:
        best = min(
            seconds(lambda: list(threads.map(lambda _: len(session.run(None, inputs)), range(batches))))
            for _ in range(3)
        )
    return batches * tokens / best / tokens_a_text


def mixture_seconds(points: int, dimensions: int, classes: int) -> tuple[float, float]:
    """A round of zsc's tied Bayesian mixture, and one of scikit-learn's. Neither's start is counted."""
    from sklearn.mixture import BayesianGaussianMixture

    random = np.random.default_rng(0)
    data, groups = random.normal(size=(points, dimensions)), random.integers(classes, size=points)
    sample, prior = Sample(data, tied=True), np.eye(dimensions)
    gaussians = sample.fit(groups, partial(sample.bayesian, prior_scatter=prior), 1)
    ours = min(
        seconds(lambda: sample.bayesian(sample.moments(np.exp(gaussians.log_posteriors(data))), prior))
        for _ in range(5)
    )

    def theirs(rounds: int) -> float:
        peer = BayesianGaussianMixture(
            n_components=classes, covariance_type="tied", init_params="random", tol=0, max_iter=rounds
        )
        with warnings.catch_warnings(action="ignore"):
            return seconds(partial(peer.fit, data))

    return ours, (theirs(4) - theirs(1)) / 3
