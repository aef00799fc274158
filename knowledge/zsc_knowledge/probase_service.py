"""A client of the Concept Graph API."""

import hashlib
import json
import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import zsc
from zsc_knowledge.web import retrying_session, status_in_words

if TYPE_CHECKING:
    from requests import Session

FIX = "Check probase.url and the service, or set probase.path to the dump instead."


def endpoint_of(url: str) -> zsc.WebAddress:
    parts = zsc.WebAddress(url, "probase.url", strict=False).parts
    base = parts.path.rstrip("/").removesuffix("/ScoreByProb").removesuffix("/api/Concept")
    url = parts._replace(path=f"{base}/api/Concept/ScoreByProb").geturl()
    return zsc.WebAddress(url, "probase.url", strict=False)


@dataclass(frozen=True)
class Service:
    address: zsc.WebAddress
    timeout: float
    retries: int
    workers: int

    def concepts(self, instances: Sequence[str], limit: int) -> dict[str, list[tuple[str, float]]]:
        """Each instance's likeliest concepts, with the service's scores."""
        found = {}
        with (
            retrying_session(self.address, self.retries, self.workers) as session,
            ThreadPoolExecutor(self.workers) as pool,
            zsc.progress("Asking Probase", len(instances)) as advance,
        ):
            try:
                # A thread starts without the caller's context, which says whether notices are wanted.
                replies = [
                    pool.submit(copy_context().run, self._cached_reply, session, limit, instance)
                    for instance in instances
                ]
                for instance, reply in zip(instances, replies, strict=True):
                    found[instance] = sorted(reply.result().items(), key=lambda item: -item[1])[:limit]
                    advance(1)
            finally:
                # After a failure or Ctrl-C, the calls still queued would each wait out their own retries.
                pool.shutdown(cancel_futures=True)
        return found

    def _cached_reply(self, session: "Session", limit: int, instance: str) -> dict[str, float]:
        def fetch(draft: Path) -> None:
            draft.write_text(json.dumps(self._reply(session, limit, instance)))

        # The limit is in the key because the service normalises its scores over the concepts that it returns.
        key = hashlib.sha256(json.dumps([self.address.without_login, instance, limit]).encode()).hexdigest()[:32]
        return zsc.from_cache(f"knowledge/probase/replies/{key}.json", fetch, lambda file: _scores(file.read_bytes()))

    def _reply(self, session: "Session", limit: int, instance: str) -> dict[str, float]:
        from requests import RequestException

        address = self.address
        service, query = f"The Probase service at {address}", {"instance": instance, "topK": str(limit)}
        try:
            response = session.get(address.without_login, params=query, timeout=self.timeout)
        except (RequestException, ValueError) as error:
            reason = address.cause_of(error)
            # Not chained, since a traceback would show the address with its key.
            raise zsc.ZscError(f"{service} gave no answer for {instance!r}: {reason}. {FIX}") from None
        if response.status_code != 200:
            status = status_in_words(response.status_code, "probase.url")
            raise zsc.ZscError(f"{service} answered {instance!r} with {status}. {FIX}")
        try:
            return _scores(response.content)
        except (ValueError, RecursionError) as error:
            start = zsc.without_secrets(response.content.decode(errors="replace"), *address.secrets)[:80]
            raise zsc.ZscError(
                f"{service} answered {instance!r} with {start!r}, "
                f"which is not the expected JSON object of concepts and scores. {FIX}"
            ) from error


def _scores(content: bytes) -> dict[str, float]:
    reply = json.loads(content, parse_int=float)
    if not isinstance(reply, dict) or not all(isinstance(s, float) and math.isfinite(s) for s in reply.values()):
        raise ValueError("it is no JSON object of concepts and scores")
    return reply
