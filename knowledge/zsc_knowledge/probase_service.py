"""A client of the Concept Graph API."""

import hashlib
import json
import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

import zsc
from zsc_knowledge.web import retrying_session, root_cause

if TYPE_CHECKING:
    from requests import Session

FIX = "Check probase.url and the service, or set probase.path to the dump instead."


@dataclass(frozen=True)
class Service:
    url: str
    timeout: float
    retries: int
    workers: int

    def concepts(self, instances: Sequence[str], limit: int) -> dict[str, list[tuple[str, float]]]:
        """Each instance's likeliest concepts, with the service's scores."""
        found = {}
        with (
            retrying_session(self.retries, self.workers) as session,
            ThreadPoolExecutor(self.workers) as pool,
            zsc.progress("Asking Probase", len(instances)) as advance,
        ):
            try:
                replies = pool.map(partial(self._cached_reply, session, limit), instances)
                for instance, reply in zip(instances, replies, strict=True):
                    found[instance] = sorted(reply.items(), key=lambda item: -item[1])[:limit]
                    advance(1)
            finally:
                # After a failure or Ctrl-C, the calls still queued would each wait out their own retries.
                pool.shutdown(cancel_futures=True)
        return found

    @property
    def _endpoint(self) -> str:
        parts = urlsplit(self.url)
        base = parts.path.rstrip("/").removesuffix("/ScoreByProb").removesuffix("/api/Concept")
        return parts._replace(path=f"{base}/api/Concept/ScoreByProb").geturl()

    def _cached_reply(self, session: "Session", limit: int, instance: str) -> dict[str, float]:
        def fetch(draft: Path) -> None:
            draft.write_text(json.dumps(self._reply(session, limit, instance)))

        # The limit is in the key because the service normalises its scores over the concepts that it returns.
        key = hashlib.sha256(json.dumps([self._endpoint, instance, limit]).encode()).hexdigest()[:32]
        return dict(json.loads(zsc.made_once(f"knowledge/probase/replies/{key}.json", fetch).read_text()))

    def _reply(self, session: "Session", limit: int, instance: str) -> dict[str, float]:
        from requests import RequestException

        service = f"The Probase service at {self._endpoint}"
        query = {"instance": instance, "topK": str(limit)}
        try:
            response = session.get(self._endpoint, params=query, timeout=self.timeout)
        except RequestException as error:
            raise zsc.ZscError(f"{service} gave no answer for {instance!r}: {root_cause(error)}. {FIX}") from error
        if response.status_code != 200:
            raise zsc.ZscError(f"{service} answered {instance!r} with status {response.status_code}. {FIX}")

        unexpected = (
            f"{service} answered {instance!r} with {response.content[:80]!r}, "
            f"which is not the expected JSON object of concepts and scores. {FIX}"
        )
        try:
            reply = json.loads(response.content, parse_int=float)
        except ValueError as error:
            raise zsc.ZscError(unexpected) from error
        if not isinstance(reply, dict) or not all(isinstance(s, float) and math.isfinite(s) for s in reply.values()):
            raise zsc.ZscError(unexpected)
        return reply
