"""A fitted model together with the session in which it runs, here or on a cluster."""

import threading
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial

from zsc.model.decisions import Outcome
from zsc.model.estimate import Estimate
from zsc.model.groundwork import Groundwork
from zsc.model.model import Model
from zsc.model.predictor import Predictor
from zsc.model.texts import in_chunks
from zsc.recipes.draft import PipelineSpec
from zsc.runtime.console import notice
from zsc.runtime.session import Session

_CHUNK_ROWS = 2048


@dataclass(eq=False, repr=False)
class ModelInUse:
    """Only a model that was fitted in this process has its `groundwork`. An unpickled one is `loaded` on first use."""

    model: Model
    session: Session
    loaded: Predictor | None = None
    estimate: Estimate | None = None
    groundwork: Groundwork | None = None
    # The pipeline that the fit used, which the default may have chosen for the texts' language.
    pipeline: PipelineSpec | None = None
    _thorough: Predictor | None = None
    _loading: threading.Lock = field(default_factory=threading.Lock)

    def predictor(self, thorough: bool = False) -> Predictor:
        with self._loading:
            self.loaded = self.loaded or Predictor(self.model)
            if not (thorough and self.model.tiers):
                return self.loaded
            self._thorough = self._thorough or Predictor(self.model.with_tiers([]), self.loaded.assembly)
            return self._thorough

    def outcomes(
        self, session: Session, cluster: str | None, texts: Iterator[str], thorough: bool
    ) -> Iterator[Outcome]:
        def here(chunk: list[str]) -> Outcome:
            with session.active():
                return self.predictor(thorough)(chunk)

        outcomes: Iterable[Outcome] = map(here, in_chunks(texts, _CHUNK_ROWS))
        if cluster:
            from zsc.distributed import driver

            model = self.model.with_tiers([]) if thorough else self.model
            load, chunks = partial(Predictor, model), in_chunks(texts, driver.PARTITION_ROWS)
            outcomes = driver.map_on_cluster(cluster, self.model.recipe, session, load, chunks)
        shortened = 0
        for outcome in outcomes:
            shortened += outcome.shortened
            yield outcome
        if shortened:
            were = "texts were" if shortened > 1 else "text was"
            with session.active():
                notice(f"{shortened:,} {were} too long for the model, which left a part out.")
