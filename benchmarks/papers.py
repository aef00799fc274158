"""SimPTC, PLST and their baselines beside the papers' figures, as Markdown tables. Needs Linux or macOS.

    python benchmarks/papers.py --data DIR --probase FILE [TABLE ...]

The papers' full protocols, which want a GPU:

    python benchmarks/papers.py --data DIR --probase FILE --published --templates 4 --shots 5 10 20 --draws 5

Each result is saved in benchmarks/out/papers/ as it comes, so a stopped run resumes.
"""

import argparse
import multiprocessing
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict, replace
from pathlib import Path
from statistics import mean
from typing import Any

import published
import zsc
from common.results import Results, markdown_table
from common.trial import ALL_ROWS, Trial
from published import FURTHER_ACCURACY, PLST_ACCURACY, PLST_SETS, SIMPTC_ACCURACY, SIMPTC_SETS

MASKED = ("prompt", "kpt", "plst", "finetune", "simptc-prompt")
MASK_ROWS, NLI_ROWS = 500, 100
NLI_SETS = ["agnews-titles", "newstitle", "sst2"]
LARGE = "FacebookAI/roberta-large"


class Bench:
    def __init__(self, flags: argparse.Namespace) -> None:
        self.flags, self.results = flags, Results("papers")
        self.overrides = dict(setting.split("=", 1) for setting in flags.set)

    def result(self, trial: Trial, *, alone: bool = False) -> dict[str, float]:
        """With `alone`, in a new process, whose peak memory is then the trial's."""
        trial = replace(trial, settings=trial.settings | self.overrides)
        if trial.settings.get("knowledge") == "probase":
            if not self.flags.probase:
                sys.exit("This table needs Probase. Give its dump, or a slice of it, as --probase FILE.")
            trial.settings["probase.path"] = str(self.flags.probase.resolve())

        def measure() -> dict[str, float]:
            print(f"Measuring {trial.pipeline} on {trial.data_set}", file=sys.stderr)
            if not alone:
                return trial.measure(self.flags.data)
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
                return pool.submit(trial.measure, self.flags.data).result()

        return dict(self.results.get(asdict(trial) | {"alone": alone}, measure))

    def accuracy(self, data_set: str, method: str, shots: int = 0, **stages: Any) -> float:
        """The mean over templates and draws, under the data set's own templates."""
        templates = (published.MASK_TEMPLATES if method in MASKED else published.ANCHOR_TEMPLATES)[data_set]
        key = "mask.template" if method in MASKED else "anchors.templates"
        if method in ("finetune", "ulr", "simptc-no-templates"):
            variants = [{}]
        else:
            variants = [{key: template} for template in templates[: self.flags.templates]]
        if method == "encode-and-match":
            method, stages = "simptc", stages | {"clusterer": "none"}
        if method == "prompt":
            # The published baseline scores by the blank alone.
            stages = stages | {"scorer": "prompt"}
        trial = Trial(data_set, method, rows=self.rows(method), shots=shots)
        if self.flags.published:
            trial = as_published(trial)
        trials = [
            replace(trial, settings=trial.settings | variant | stages, seed=seed)
            for variant in variants
            for seed in range(self.flags.draws if shots else 1)
        ]
        return mean(self.result(trial)["accuracy"] for trial in trials)

    def rows(self, method: str) -> int | None:
        if self.flags.rows or self.flags.published:
            return int(self.flags.rows or ALL_ROWS)
        return NLI_ROWS if method == "nli" else MASK_ROWS if method in MASKED else None

    def sets(self, names: list[str]) -> list[str]:
        return [name for name in names if name in (self.flags.sets or names)]


def as_published(trial: Trial) -> Trial:
    """The papers' models, knowledge and settings, and the training split as unlabelled texts."""
    name, method = trial.data_set, trial.pipeline
    covariance, iterations = published.MIXTURES.get(name, ("tied", 50))
    settings: dict[str, Any] = {"mask.model": LARGE, "backbone.model": LARGE}
    settings["mask.max_tokens"] = 512 if name in published.SENTIMENT else 128
    for mixture in ("bgmm", "gmm"):
        options = {"covariance": covariance, "iterations": iterations, "pca": 0.97 if name in published.WITH_PCA else 1}
        settings |= {f"{mixture}.{option}": value for option, value in options.items()}
    if method.startswith("simptc") or method == "ulr":
        settings |= {"sentence.model": "princeton-nlp/sup-simcse-roberta-large", "sentence.pooling": "pooler"}
        settings |= {"sentence.max_tokens": 512, "names.limit": 1000, "anchors.max_sentences": "none"}
    if method in ("simptc", "simptc-kmeans", "simptc-gmm"):
        settings |= {"knowledge": "numberbatch", "refiners": ["exclusive"], "anchors.own_share": "none"}
    if method in ("prompt", "simptc-prompt"):
        settings["prompt.prior"] = "none"
    if method == "kpt" and name in published.SENTIMENT:
        settings["refiners"] = ["exclusive", "relevance"]
    for scorer in ("prompt", "finetune") if trial.shots else ():
        # As many examples again pick the best epoch.
        settings |= {f"{scorer}.validation_share": 0.5, f"{scorer}.batch_size": 5 if name == "newstitle" else 1}
    pipeline = "plst-paper" if method == "plst" else method
    return replace(trial, pipeline=pipeline, settings=settings, shots=2 * trial.shots, with_train=True)


def beside(ours: float, theirs: float) -> str:
    return f"{ours:.1f} ({theirs:.1f})"


def defaults(bench: Bench) -> str:
    """The two recipes as they come, on AG News."""
    trials = [Trial("agnews", "simptc", rows=7600), Trial("agnews-titles", "plst", rows=2000)]
    results = [(trial, bench.result(trial, alone=True)) for trial in trials]
    rows = [
        [f"`{trial.pipeline}`", trial.data_set, own["rows"], own["accuracy"], own["peak_gb"]] for trial, own in results
    ]
    return markdown_table(["pipeline", "data set", "rows", "accuracy", "peak GB"], rows)


def simptc(bench: Bench) -> str:
    """SimPTC's variants and baselines, with the paper's figures in brackets."""
    sets = bench.sets(SIMPTC_SETS)
    rows = [
        [method, *(beside(bench.accuracy(name, method), theirs[SIMPTC_SETS.index(name)]) for name in sets)]
        for method, theirs in SIMPTC_ACCURACY.items()
    ]
    return markdown_table(["method", *sets], rows)


def further(bench: Bench) -> str:
    """SimPTC's further data sets, with bare names and the paper's figures in brackets."""
    rows = []
    for name in bench.sets(list(FURTHER_ACCURACY)):
        prompt, match, mixture = FURTHER_ACCURACY[name]
        rows.append(
            [
                name,
                beside(bench.accuracy(name, "prompt"), prompt) if bench.flags.published else f"not run ({prompt})",
                beside(bench.accuracy(name, "simptc-no-templates", clusterer="none"), match),
                beside(bench.accuracy(name, "simptc-no-templates"), mixture),
            ]
        )
    return markdown_table(["data set", "prompt", "encode-and-match", "simptc-no-templates"], rows)


def plst(bench: Bench) -> str:
    """PLST on Probase, and its baselines, with the paper's figures in brackets."""
    sets, rows = bench.sets(PLST_SETS), []
    for shots in bench.flags.shots:
        for method, theirs in PLST_ACCURACY.items():
            stages = {"knowledge": "probase"} if method == "plst" else {}
            paper = dict(zip(PLST_SETS, theirs[shots], strict=True))
            cells = [beside(bench.accuracy(name, method, shots, **stages), paper[name]) for name in sets]
            rows.append([method, shots, *cells])
    return markdown_table(["method", "shots", *sets], rows)


def plst_paper(bench: Bench) -> str:
    """`plst-paper` on 1,000 rows, with each set's first template."""
    rows = []
    for name in bench.sets(PLST_SETS):
        settings = {"knowledge": "probase", "mask.template": published.MASK_TEMPLATES[name][0]}
        untuned = Trial(name, "plst-paper", settings, rows=1000)
        draws = range(max(bench.flags.draws, 3 if name == "snippets" else 1))
        tuned = [bench.result(replace(untuned, shots=5, seed=seed), alone=True) for seed in draws]
        accuracies = [own["accuracy"] for own in tuned]
        rows.append(
            [
                name,
                bench.result(replace(untuned, settings=settings | {"prompt.scoring": "mean"}))["accuracy"],
                bench.result(untuned)["accuracy"],
                beside(mean(accuracies), PLST_ACCURACY["plst"][5][PLST_SETS.index(name)]),
                ", ".join(f"{accuracy:.1f}" for accuracy in accuracies),
                max(own["peak_gb"] for own in tuned),
            ]
        )
    return markdown_table(["data set", "untuned, `mean`", "untuned", "5 shots", "each draw", "peak GB"], rows)


def nli(bench: Bench) -> str:
    """`nli` and `match` on the same rows."""
    rows = [
        [name, *(bench.result(Trial(name, method, rows=bench.rows("nli")))["accuracy"] for method in ("nli", "match"))]
        for name in bench.sets(NLI_SETS)
    ]
    return markdown_table(["data set", "nli", "match"], rows)


def gains(baseline: float, *others: float) -> list[object]:
    return [baseline, *(f"{other - baseline:+.1f}" for other in others)]


def prompt_expansion(bench: Bench) -> str:
    """Zero-shot `prompt` on names alone, and what each source of words adds."""
    rows = []
    for name in bench.sets(PLST_SETS):
        by_source = [bench.accuracy(name, "plst", knowledge=one, scorer="prompt") for one in ("hearst", "probase")]
        others = [bench.accuracy(name, method) for method in ("kpt", "plst")]
        rows.append([name, *gains(bench.accuracy(name, "prompt"), *by_source, *others)])
    return markdown_table(["data set", "names", "hearst", "probase", "`kpt`", "`plst`"], rows)


TABLES: dict[str, Callable[[Bench], str]] = {
    table.__name__.replace("_", "-"): table
    for table in (defaults, simptc, further, plst, plst_paper, nli, prompt_expansion)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tables", nargs="*", metavar="TABLE", help=f"some of {', '.join(TABLES)}; by default all")
    parser.add_argument("--data", type=Path, required=True, help="a folder with a folder for each data set")
    parser.add_argument("--probase", type=Path, help="Probase's dump, or a slice of it")
    parser.add_argument("--sets", nargs="+", help="only these data sets")
    parser.add_argument("--rows", type=int, help="rows to score, in place of each method's default")
    parser.add_argument("--templates", type=int, default=1, choices=range(1, 5), help="templates to average over")
    parser.add_argument("--shots", type=int, nargs="+", default=[5], choices=(5, 10, 20), help="examples a class")
    parser.add_argument("--draws", type=int, default=1, help="draws of the examples to average over")
    parser.add_argument("--published", action="store_true", help="the papers' models and settings, on all rows")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="change a part's option")
    flags = parser.parse_args()
    if unknown := set(flags.tables) - set(TABLES):
        parser.error(f"there is no table {min(unknown)!r}; the tables are {', '.join(TABLES)}")
    if wrong := [setting for setting in flags.set if "=" not in setting]:
        parser.error(f"--set {wrong[0]} has no value; write KEY=VALUE")

    bench = Bench(flags)
    try:
        for name in flags.tables or TABLES:
            print(f"{TABLES[name].__doc__}\n\n{TABLES[name](bench)}\n", flush=True)
    except (zsc.ZscError, FileNotFoundError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
