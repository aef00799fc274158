"""Draw docs/images/accuracy-speed.png: python benchmarks/plot.py --data DIR"""

import argparse
from functools import partial
from pathlib import Path

import matplotlib.pyplot as plt

from data_sets import DataSet, load
from results import Results
from scenarios import fitted
from speed import PEER, cpu, measured

ROWS = 200


def accuracy(news: DataSet, pipeline: str) -> float:
    return 100 * fitted(news, pipeline=pipeline).score(news.texts[:ROWS], news.truth[:ROWS])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    folder = parser.parse_args().data
    news, rates = load(folder, "agnews"), {}
    for work, ours, peer, theirs, _ in measured("peers", folder)[1:]:
        if work.endswith("AG News"):
            # `nli` gives the peer's scores, so it stands in for the peer's accuracy.
            rates |= {work.split(",")[0]: ours} | ({"nli": float(theirs)} if peer == PEER else {})

    figure, axes = plt.subplots(figsize=(7, 3.6), layout="constrained")
    for pipeline, rate in rates.items():
        score = Results("speed").get({"plot": pipeline, "rows": ROWS}, partial(accuracy, news, pipeline))
        name, colour = (PEER, "#6b7280") if pipeline == "nli" else (f"zsc {pipeline}", "#2563eb")
        axes.scatter(rate, score, s=70, color=colour, zorder=2)
        axes.annotate(name, (rate, score), xytext=(0, 9), textcoords="offset points", ha="center", color=colour)
    axes.set(xscale="log", xlabel="texts a second", ylabel=f"accuracy on {ROWS} rows of AG News, %")
    axes.set_title(cpu(), fontsize=9, color="#6b7280")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.margins(0.2)
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(Path(__file__).parents[1] / "docs/images/accuracy-speed.png", dpi=130)


if __name__ == "__main__":
    main()
