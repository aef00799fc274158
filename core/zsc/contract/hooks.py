"""The hooks through which plugins offer parts and pipelines."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Protocol

import pluggy

hookspec = pluggy.HookspecMarker("zsc")
hookimpl = pluggy.HookimplMarker("zsc")


class Hooks(Protocol):
    """A plugin implements any of these as functions marked with `zsc.hookimpl`."""

    @hookspec
    def zsc_cleaners(self) -> Mapping[str, type]:
        """Names, to `Cleaner` classes."""

    @hookspec
    def zsc_splitters(self) -> Mapping[str, type]:
        """Names, to `Splitter` classes."""

    @hookspec
    def zsc_encoders(self) -> Mapping[str, type]:
        """Names, to `Encoder` classes."""

    @hookspec
    def zsc_knowledge_sources(self) -> Mapping[str, type]:
        """Names, to `KnowledgeSource` classes."""

    @hookspec
    def zsc_expanders(self) -> Mapping[str, type]:
        """Names, to `Expander` classes."""

    @hookspec
    def zsc_refiners(self) -> Mapping[str, type]:
        """Names, to `Refiner` classes."""

    @hookspec
    def zsc_scorers(self) -> Mapping[str, type]:
        """Names, to `Scorer` classes."""

    @hookspec
    def zsc_clusterers(self) -> Mapping[str, type]:
        """Names, to `Clusterer` classes."""

    @hookspec
    def zsc_learners(self) -> Mapping[str, type]:
        """Names, to `Learner` classes."""

    @hookspec
    def zsc_sentiment_models(self) -> Mapping[str, type]:
        """Names, to `SentimentModel` classes."""

    @hookspec
    def zsc_teachers(self) -> Mapping[str, type]:
        """Names, to `Teacher` classes."""

    @hookspec
    def zsc_pipelines(self) -> Mapping[str, Path | str | Mapping[str, Any]]:
        """Names, to recipes: each a TOML file's path, TOML text, or the same content as a dictionary."""
