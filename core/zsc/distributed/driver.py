"""Predicting on a dask.distributed cluster: the driver's side."""

import pickle
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from zsc.contract.errors import ZscError
from zsc.recipes.recipe import Recipe
from zsc.runtime.session import Session

try:
    import cloudpickle  # type: ignore[import-untyped]
    import distributed
except ImportError as error:
    raise ZscError(
        "A cluster needs dask.distributed, which is not installed. "
        'Install zsc with its extra `dask`, or run: pip install "dask[distributed]"'
    ) from error

from zsc.distributed.worker import Shipment, complaint, needs_of, result_of

T = TypeVar("T")

PARTITION_ROWS = 512
# Enough that no thread idles while the driver waits for the oldest partition.
PARTITIONS_A_THREAD = 3
CONNECT_SECONDS = 5
NO_WORKER_SECONDS = 30


def check_cluster(address: str, recipe: Recipe) -> None:
    """Refuse a cluster that could not predict with this recipe, before the fit is paid for."""
    with _connected(address) as client:
        _check_workers(client, recipe)


def map_on_cluster(
    address: str,
    recipe: Recipe,
    session: Session,
    load: Callable[..., Callable[[list[str]], T]],
    partitions: Iterable[list[str]],
) -> Iterator[T]:
    """Each partition's result, in order. A worker calls `load` once, with the recipe's parts, for its function."""
    with _connected(address) as client:
        _check_workers(client, recipe)
        shipment = needs_of(recipe)[0], load, session.device, session.cache, session.networks
        with _shipped(client, _packed(shipment)) as name:
            in_flight: deque[Any] = deque()
            for partition in partitions:
                # Submitted, not scattered, so the scheduler can hand a dead worker's partition to another.
                in_flight.append(client.submit(result_of, name, partition, pure=False))
                while len(in_flight) >= PARTITIONS_A_THREAD * _threads(client):
                    yield _result(client, in_flight.popleft())
            while in_flight:
                yield _result(client, in_flight.popleft())


class _Client(distributed.Client):  # type: ignore[misc]
    def start(self, **options: Any) -> None:
        try:
            super().start(**options)
        except BaseException:
            # Left to the garbage collector, it may be closed while the next client starts, and the two then deadlock.
            self.close()
            raise


@contextmanager
def _connected(address: str) -> Iterator[Any]:
    try:
        client = _Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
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
            "Start fewer workers on each machine, or raise their memory limit."
        ) from error
    except (OSError, CancelledError) as error:
        raise ZscError(f"The connection to the cluster broke: {error}\nCheck the scheduler, and run again.") from error


@contextmanager
def _shipped(client: Any, content: bytes) -> Iterator[str]:
    """The scheduler gives the content to every worker, those that join later too."""

    # Defined here, so that it is sent whole to a scheduler that may not have zsc.
    def left_by_dead_runs(dask_scheduler: Any) -> list[str]:
        ours = [name for name in dask_scheduler.worker_plugins if name.startswith("zsc-")]
        return [name for name in ours if name.removeprefix("zsc-") not in dask_scheduler.clients]

    name = f"zsc-{client.id}"
    with _watched():
        for left in client.run_on_scheduler(left_by_dead_runs):
            # Another run may have just removed it.
            with suppress(ValueError, KeyError):
                client.unregister_worker_plugin(left)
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


def _check_workers(client: Any, recipe: Recipe) -> None:
    _threads(client)
    with _watched():
        answers = client.run(complaint, _packed(needs_of(recipe)), on_error="return")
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


def _result(client: Any, future: Any) -> Any:
    with _watched():
        while True:
            try:
                return future.result(timeout=CONNECT_SECONDS)
            except TimeoutError:
                # Slow is fine, but with every worker gone Dask would wait for ever.
                _threads(client)
