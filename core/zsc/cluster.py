"""Predicting on a dask.distributed cluster: the driver's side."""

import pickle
import uuid
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from typing import Any

from zsc.decisions import Outcome
from zsc.errors import ZscError
from zsc.job import Blueprint
from zsc.pipeline import Fitted
from zsc.runtime import Runtime
from zsc.texts import in_chunks

try:
    import cloudpickle  # type: ignore[import-untyped]
    import distributed
except ImportError as error:
    raise ZscError(
        "--cluster needs dask.distributed, which is not installed. "
        'Install zsc with its extra `dask`, or run: pip install "dask[distributed]"'
    ) from error

from zsc.cluster_worker import Order, Shipment, complaint, outcome_of

PARTITION_ROWS = 512
# Enough that no thread idles while the driver waits for the oldest partition.
PARTITIONS_A_THREAD = 3
CONNECT_SECONDS = 5
NO_WORKER_SECONDS = 30


def check_cluster(address: str, blueprint: Blueprint) -> None:
    """Refuse a cluster that could not predict with this pipeline, before the fit is paid for."""
    with _connected(address) as client:
        _check_workers(client, Order.of(blueprint))


def outcomes_on_cluster(
    address: str, blueprint: Blueprint, fitted: Fitted, runtime: Runtime, texts: Iterable[str]
) -> Iterator[Outcome]:
    """An outcome for each partition, in order. The texts are read only a few partitions ahead."""
    order = Order.of(blueprint)
    with _connected(address) as client:
        _check_workers(client, order)
        with _shipped(client, _packed((order, fitted, runtime))) as name:
            in_flight: deque[Any] = deque()
            for partition in in_chunks(texts, PARTITION_ROWS):
                # Submitted, not scattered, so the scheduler can hand a dead worker's partition to another.
                in_flight.append(client.submit(outcome_of, name, partition, pure=False))
                while len(in_flight) >= PARTITIONS_A_THREAD * _threads(client):
                    yield _result(client, in_flight.popleft())
            while in_flight:
                yield _result(client, in_flight.popleft())


@contextmanager
def _connected(address: str) -> Iterator[Any]:
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ZscError(
            f"Cannot reach a Dask scheduler at {address!r}: {error}.\n"
            "Start one with `dask scheduler`, and give the address that it prints, such as tcp://HOST:8786."
        ) from error
    try:
        yield client
    finally:
        client.close()


@contextmanager
def _watched() -> Iterator[None]:
    """Goes round each call to the cluster, and not round the caller's reading of texts, whose errors are its own."""
    try:
        yield
    except distributed.KilledWorker as error:
        raise ZscError(
            "One partition of the texts has killed worker after worker, most likely for lack of memory. "
            "Start fewer workers on each machine, or raise their --memory-limit."
        ) from error
    except (OSError, CancelledError) as error:
        raise ZscError(f"The connection to the cluster broke: {error}\nCheck the scheduler, and run again.") from error


@contextmanager
def _shipped(client: Any, content: bytes) -> Iterator[str]:
    """The scheduler gives the content to every worker, those that join later too."""
    name = f"zsc-{uuid.uuid4().hex}"
    with _watched():
        client.register_plugin(Shipment(content), name=name)
    try:
        yield name
    finally:
        # A cluster that is gone holds nothing to remove, and its loss is the error to report.
        with suppress(ZscError), _watched():
            client.unregister_worker_plugin(name)


def _packed(value: object) -> bytes:
    try:
        return bytes(cloudpickle.dumps(value))
    except (pickle.PicklingError, TypeError) as error:
        raise ZscError(f"A part object cannot be sent to the workers: {error}. Offer its class in a plugin.") from error


def _check_workers(client: Any, order: Order) -> None:
    _threads(client)
    with _watched():
        answers = client.run(complaint, _packed(order), on_error="return")
    for worker, answer in sorted(answers.items()):
        # An OSError is a worker that died just now, which costs nothing.
        if answer and not isinstance(answer, OSError):
            raise ZscError(
                f"The worker {worker} cannot run this pipeline. {answer}\n"
                "Give every worker this machine's zsc and plugins, and its plugin files at the same paths."
            )


def _threads(client: Any) -> int:
    """How many partitions the cluster works on at once. A cluster with no workers gets a while to start one."""
    with _watched():
        while not (threads := sum(client.nthreads().values())):
            try:
                client.wait_for_workers(1, timeout=NO_WORKER_SECONDS)
            except TimeoutError as error:
                raise ZscError(
                    f"The cluster has had no worker for {NO_WORKER_SECONDS} seconds. "
                    f"Start some with `dask worker {client.scheduler.address}`."
                ) from error
    return int(threads)


def _result(client: Any, future: Any) -> Outcome:
    with _watched():
        while True:
            try:
                outcome: Outcome = future.result(timeout=CONNECT_SECONDS)
            except TimeoutError:
                # Slow is fine, but with every worker gone Dask would wait for ever.
                _threads(client)
            else:
                return outcome
