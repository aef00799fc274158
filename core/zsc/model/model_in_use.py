"""A fitted model together with the session in which it runs, here or on a cluster."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial

from zsc.contract.task import State
from zsc.model.decisions import Outcome, Rules
from zsc.model.fitting.estimate import Estimate
from zsc.model.fitting.zero_shot import Base
from zsc.model.model import Model
from zsc.model.passages.reading import PassageReader, reading_passages
from zsc.model.predicting.predictor import Predictor
from zsc.model.storage.identity import digest_of
from zsc.model.texts import in_chunks
from zsc.model.waves.novelty import Monitor
from zsc.model.waves.sketch import SKETCH_ROWS
from zsc.model.waves.unfamiliar import warn_of
from zsc.recipes.draft import PipelineSpec
from zsc.runtime.console import notice
from zsc.runtime.session import Session

_CHUNK_ROWS = 2048


@dataclass(eq=False, repr=False)
class ModelInUse:
    """Only a model that was fitted in this process has its `base`. An unpickled one is `loaded` on first use."""

    model: Model
    session: Session
    loaded: Predictor | None = None
    estimate: Estimate | None = None
    base: Base | None = None
    # The pipeline that the fit used, which the default may have chosen for the texts' language.
    pipeline: PipelineSpec | None = None
    # The model that the fit went on from.
    before: "ModelInUse | None" = None
    # A server counts its unfamiliar texts.
    monitor: Monitor | None = None
    _loading: threading.Lock = field(default_factory=threading.Lock)

    def predictor(self, tiers: Sequence[State] | None = None) -> Predictor:
        """`tiers` take the place of the model's own."""
        with self._loading:
            self.loaded = self.loaded or Predictor(self.model)
        return self.loaded if tiers is None else self.loaded.with_tiers(tiers)

    @cached_property
    def digest(self) -> str:
        return digest_of(self.model)

    @cached_property
    def _passages(self) -> PassageReader:
        return PassageReader(self.predictor())

    def outcomes(
        self,
        session: Session,
        cluster: str | None,
        batches: Iterable[Iterable[str]],
        tiers: Sequence[State],
        quoting: Rules | None,
        *,
        watches: bool,
    ) -> Iterator[Outcome]:
        """The labels that the rules in `quoting` give get passages. If it `watches`, it warns of unfamiliar texts."""
        with session.active():
            # The texts that students answer are encoded for this alone.
            watch = self.predictor().watch(SKETCH_ROWS // (2 if tiers else 1)) if watches else None
        fitted = set(self.base.sample) if self.base and not self.before else set()

        def chunks(rows: int) -> Iterator[list[str]]:
            for chunk in (chunk for batch in batches for chunk in in_chunks(batch, rows)):
                if watch:
                    watch.see(chunk)
                yield chunk

        def here(chunk: list[str]) -> Outcome:
            with session.active():
                predictor = self.predictor(tiers)
                outcome = self._passages.read(predictor, quoting, chunk) if quoting else predictor(chunk)
                if watch and not tiers and watch.is_needed(fitted):
                    watch.encode()
                if self.monitor:
                    self.monitor.see(chunk)
                return outcome

        outcomes: Iterable[Outcome] = map(here, chunks(_CHUNK_ROWS))
        if cluster:
            from zsc.distributed import driver

            model = self.model.with_tiers(tiers)
            load = partial(reading_passages, model, quoting) if quoting else partial(Predictor, model)
            outcomes = driver.map_on_cluster(cluster, self.model.recipe, session, load, chunks(driver.PARTITION_ROWS))
        shortened = 0
        for outcome in outcomes:
            shortened += outcome.shortened
            yield outcome
        if shortened:
            were = "texts were" if shortened > 1 else "text was"
            with session.active():
                notice(f"{shortened:,} {were} too long for the model, which left a part out.")
        if watch and watch.is_needed(fitted):
            with session.active():
                warn_of(watch.result())
