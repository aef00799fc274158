"""The `probase` source: the Microsoft Concept Graph, from a service or from its dump."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

from annotated_types import Ge, Gt, Le

import zsc
from zsc_knowledge import probase_index
from zsc_knowledge.files import require_file
from zsc_knowledge.probase_service import Service, endpoint_of
from zsc_knowledge.terms import plain


@dataclass(frozen=True)
class Probase:
    """Looks up what kind of thing a term is in Probase, the Microsoft Concept Graph. It needs a file or a service."""

    path: Path | None = None
    """Your copy of the Probase data, known as the dump. Each line has a concept, an instance and a count, separated by
    tabs. The counts may be left out if the commonest pairs come first."""

    url: str | None = field(default=None, repr=False)
    """The web address of a service that offers the Concept Graph API. Microsoft's public service is gone."""

    timeout: Annotated[float, Gt(0), Le(3600)] = 10.0
    """How many seconds to wait for the service to connect, or to answer."""

    retries: Annotated[int, Ge(0)] = 4
    """How many more times to try after a time-out, a failed connection, or an answer with status 429 or 5xx."""

    workers: Annotated[int, Ge(1)] = 4
    """How many calls to make to the service at the same time."""

    general_source = "probase"

    def check(self) -> None:
        if self.path is not None and self.url is not None:
            raise zsc.ZscError(f"Both probase.path ({self.path}) and probase.url are set. Keep one of them.")
        if self.path is not None:
            require_file(self.path, "probase.path", "the Probase dump, data-concept-instance-relations.txt")
        elif self.url is not None:
            endpoint_of(self.url)
        else:
            raise zsc.ZscError(
                "Probase has no data: its public service is gone, and its licence forbids shipping it. "
                "Set probase.path to a copy of the dump, data-concept-instance-relations.txt (one is linked from "
                "github.com/HKUST-KnowComp/atomic-conceptualization), or probase.url to a service of your own.",
                zsc.Remedy("Or use $knowledge, which needs no data.", knowledge="hearst"),
            )

    def related(self, terms: Sequence[str], limit: int) -> Mapping[str, Sequence[zsc.Word]]:
        self.check()
        instances = {term: plain(term) for term in terms if plain(term)}
        if limit < 1 or not instances:
            return {}
        concepts = self._concepts(list(dict.fromkeys(instances.values())), limit)
        return {
            term: [zsc.Word(concept, score, "probase") for concept, score in concepts[instance]]
            for term, instance in instances.items()
            if concepts[instance]
        }

    def _concepts(self, instances: list[str], limit: int) -> dict[str, list[tuple[str, float]]]:
        if self.path is not None:
            return probase_index.concepts(self.path, instances, limit)
        assert self.url is not None
        return Service(endpoint_of(self.url), self.timeout, self.retries, self.workers).concepts(instances, limit)
