"""What the service counts, in Prometheus' format. None of it comes from a caller's own words."""

import time
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import prometheus_client as prometheus
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

import zsc

ID_HEADER = "x-model-id"
_SECONDS = (0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300)


class Metrics(Collector):
    def __init__(self, model: "zsc.SavedModel | zsc.Classifier", monitor: Any) -> None:
        self._monitor, self._kept = monitor, prometheus.CollectorRegistry()

        def counter(name: str, meaning: str, *labels: str) -> prometheus.Counter:
            return prometheus.Counter(name, meaning, labels, registry=self._kept)

        prometheus.Info("zsc_model", "The model that answers.", registry=self._kept).info({"id": model.id})
        self.requests = counter("zsc_requests", "Requests, by route and status.", "route", "status")
        self.seconds = prometheus.Histogram(
            "zsc_request_duration_seconds", "The time to answer.", ["route"], buckets=_SECONDS, registry=self._kept
        )
        self.corrections = counter("zsc_corrections", "Corrections that were saved.")
        self._labels = counter("zsc_texts", "Texts, by each label given. It is empty for none.", "label")
        self._tiers = counter("zsc_tier_texts", "Texts, by what answered them.", "tier")
        # A rate misses the first rise of a series that was not there before.
        for label in ("", *model.classes_):
            self._labels.labels(label)

    def count(self, answers: Sequence["zsc.Prediction"]) -> None:
        for label, texts in Counter(label for answer in answers for label in answer.labels or [""]).items():
            self._labels.labels(label).inc(texts)
        for tier, texts in Counter(map(_tier, answers)).items():
            self._tiers.labels(tier).inc(texts)

    def collect(self) -> Iterator[Metric]:
        for metric in self._kept.collect():
            # The library would double each series with the time at which it began.
            metric.samples = [sample for sample in metric.samples if not sample.name.endswith("_created")]
            yield metric
        if monitor := self._monitor:
            yield CounterMetricFamily("zsc_compared_texts", "Texts compared with the model's own.", monitor.compared)
            yield CounterMetricFamily("zsc_unfamiliar_texts", "Those of them that were unlike.", monitor.unfamiliar)
            yield GaugeMetricFamily("zsc_unfamiliar_share", "Their share of the latest compared.", monitor.share)


def _tier(answer: "zsc.Prediction") -> str:
    if answer.confidence is None:
        return "none"
    return answer.student or ("example" if answer.confidence == 1 else "pipeline")


@dataclass(frozen=True)
class Metered:
    """Counts and times each request, and puts the model's id on its reply. It stands before the gate."""

    app: ASGIApp
    metrics: Metrics
    model_id: str
    routes: Collection[str]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        start, status = time.perf_counter(), 500

        async def send_with_id(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message["headers"], (ID_HEADER.encode(), self.model_id.encode())]
            await send(message)

        try:
            await self.app(scope, receive, send_with_id)
        finally:
            route = scope["path"] if scope.get("path") in self.routes else "other"
            self.metrics.requests.labels(route, status).inc()
            self.metrics.seconds.labels(route).observe(time.perf_counter() - start)
