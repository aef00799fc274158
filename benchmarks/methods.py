"""The papers' methods beyond their own sets: python benchmarks/methods.py --data DIR --probase FILE [SECTION]..."""

from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score

import zsc
from common.data_sets import LONG_TEXTS, PLST_PAPER, REAL, SIMPTC_PAPER, load
from common.results import Results, markdown_table, print_sections
from common.trial import Trial
from zsc.model.labeller import vectors_of

PUBLISHED = {"xclass": {"agnews": 84.8, "dbpedia": 91.3}, "lotclass": {"agnews": 86.4, "dbpedia": 91.1}}
SOURCES = ["vocabulary", "wordnet", "hearst", "probase", "category-vocabulary"]
REVIEWS, TOPICS = ["amazon", "imdb", "yelp"], ["agnews", "stackoverflow"]
MODELS: dict[str, tuple[str, dict[str, Any]]] = {
    "all-mpnet-base-v2": ("simptc", {}),
    "nli-mpnet-base-v2": ("simptc", {"sentence.model": "sentence-transformers/nli-mpnet-base-v2"}),
    "roberta-base at a blank": ("simptc-mask", {}),
}
PLST_ROWS = 500


@dataclass(frozen=True)
class Bench:
    folder: Path
    probase: Path | None

    def result(self, trial: Trial) -> dict[str, float]:
        return dict(Results("methods").get(asdict(trial), lambda: trial.measure(self.folder)))

    def accuracy(self, name: str, pipeline: str, settings: dict[str, Any], rows: int | None = None) -> float:
        if settings.get("knowledge") == "probase":
            if not self.probase:
                raise SystemExit("This section needs Probase. Give its dump, or a slice of it, as --probase FILE.")
            settings = settings | {"probase.path": str(self.probase.resolve())}
        return self.result(Trial(name, pipeline, settings, rows))["accuracy"]


def baselines(bench: Bench) -> str:
    rows = []
    for pipeline, theirs in PUBLISHED.items():
        for name, figure in theirs.items():
            own = bench.result(Trial(name, pipeline))
            rows.append([f"`{pipeline}`", name, own["accuracy"], figure, own["cpu_seconds"] / 60])
    return markdown_table(["pipeline", "data set", "accuracy", "published", "CPU minutes"], rows)


def plst(bench: Bench) -> str:
    as_in_the_paper = {"scorer": "prompt", "refiners": ["no-derivations", "nearest"], "nearest.spare_glossaries": False}
    variants = [("match", {}), ("plst", as_in_the_paper), ("plst", {"scorer": "prompt"}), ("plst", {})]
    table = {
        name: [bench.accuracy(name, *variant, None if name in PLST_PAPER else PLST_ROWS) for variant in variants]
        for name in [*PLST_PAPER, "banking77", "stackoverflow", *REAL]
    }
    table["**mean**"] = [fmean(column) for column in zip(*table.values(), strict=True)]
    header = ["data set", "`match`", "the paper's steps", "with `attested`", "`plst`"]
    return markdown_table(header, [[name, *own] for name, own in table.items()])


def expansion(bench: Bench) -> str:
    def gains(clusterer: str, settings: dict[str, Any]) -> list[str]:
        found = {}
        for name in dict.fromkeys([*SIMPTC_PAPER, *PLST_PAPER, *REAL]):
            own, alone = (
                bench.accuracy(name, "simptc", {"clusterer": clusterer, **one}, 300 if name in LONG_TEXTS else 1000)
                for one in (settings, {"knowledge": "none"})
            )
            found[name] = own - alone
        worst = min(found, key=found.__getitem__)
        return [f"{fmean(found.values()):+.1f}", f"{found[worst]:+.1f} ({worst})"]

    variants: dict[str, dict[str, Any]] = {f"`{source}`": {"knowledge": source} for source in SOURCES}
    variants["`vocabulary`, as in the paper"] = {"refiners": ["exclusive"], "anchors.own_share": "none"}
    rows = [[title, *gains("none", settings), *gains("bgmm", settings)] for title, settings in variants.items()]
    return markdown_table(["source", "matching: mean", "worst set", "after the mixture: mean", "worst set"], rows)


def reviews(bench: Bench) -> str:
    def in_the_vectors(name: str, model: str) -> list[float]:
        """The accuracy that the true labels can teach, and the share of the variance that lies between the classes."""
        data = load(bench.folder, name)
        pipeline, settings = MODELS[model]
        classifier = zsc.Classifier(data.labels, pipeline=pipeline, settings=settings).fit(data.texts)
        vectors, first = vectors_of(classifier, data.texts), np.equal(data.truth, data.truth[0])
        vectors = zsc.unit_length(vectors - vectors.mean(axis=0))
        taught = cross_val_score(LogisticRegression(C=3, max_iter=1000), vectors, first).mean()
        gap = vectors[first].mean(axis=0) - vectors[~first].mean(axis=0)
        return [100 * float(taught), 100 * float(first.var() * gap @ gap / vectors.var(axis=0).sum())]

    def row(name: str, model: str) -> list[Any]:
        found = Results("methods").get({"vectors": name, "model": model}, lambda: in_the_vectors(name, model))
        return [name, model, bench.accuracy(name, *MODELS[model]), SIMPTC_PAPER[name], *found]

    header = ["data set", "model", "SimPTC", "paper", "with true labels", "% of variance between classes"]
    topics = [
        [name, *(bench.accuracy(name, one, {}, PLST_ROWS) for one in ("simptc", "simptc-mask"))] for name in TOPICS
    ]
    return "\n\n".join(
        [
            markdown_table(header, [row(name, model) for name in REVIEWS for model in MODELS]),
            markdown_table(["data set", "`simptc`", "`simptc-mask`"], topics),
        ]
    )


SECTIONS = {run.__name__: run for run in (baselines, plst, expansion, reviews)}


if __name__ == "__main__":
    print_sections(__doc__, SECTIONS, Bench, files=["probase"])
