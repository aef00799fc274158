"""A fitted model together with the session in which it runs, here or on a cluster."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from zsc.contract.task import State
from zsc.model.decisions import Outcome
from zsc.model.fitting.estimate import Estimate
from zsc.model.fitting.zero_shot import Base
from zsc.model.model import Model
from zsc.model.predicting.predictor import Predictor
from zsc.model.texts import in_chunks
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
    _loading: threading.Lock = field(default_factory=threading.Lock)

    def predictor(self, tiers: Sequence[State] | None = None) -> Predictor:
        """`tiers` take the place of the model's own."""
        with self._loading:
            self.loaded = self.loaded or Predictor(self.model)
        return self.loaded if tiers is None else self.loaded.with_tiers(tiers)

    def outcomes(
        self, session: Session, cluster: str | None, texts: Iterator[str], tiers: Sequence[State]
    ) -> Iterator[Outcome]:
        def here(chunk: list[str]) -> Outcome:
            with session.active():
                return self.predictor(tiers)(chunk)

        outcomes: Iterable[Outcome] = map(here, in_chunks(texts, _CHUNK_ROWS))
        if cluster:
            from zsc.distributed import driver

            load, chunks = partial(Predictor, self.model.with_tiers(tiers)), in_chunks(texts, driver.PARTITION_ROWS)
            outcomes = driver.map_on_cluster(cluster, self.model.recipe, session, load, chunks)
        shortened = 0
        for outcome in outcomes:
            shortened += outcome.shortened
            yield outcome
        if shortened:
            were = "texts were" if shortened > 1 else "text was"
            with session.active():
                notice(f"{shortened:,} {were} too long for the model, which left a part out.")
