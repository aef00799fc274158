"""Draw docs/images/accuracy-speed.png from the results of cascade.py: python benchmarks/plot.py --data DIR"""

import argparse
from pathlib import Path

import matplotlib.pyplot as plt

from cascade import PEER_ROWS, Bench
from speed import cpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    figure, axes = plt.subplots(figsize=(7, 3.6), layout="constrained")
    for name, (rate, on_some, on_all) in Bench(parser.parse_args().data).tools().items():
        colour, score = "#2f5bd0" if name.startswith("zsc") else "#6b7280", on_all or on_some
        label = name if on_all else f"{name}\n(on {PEER_ROWS} rows)"
        axes.scatter(rate, score, s=70, color=colour, zorder=2)
        axes.annotate(label, (rate, score), xytext=(0, 9), textcoords="offset points", ha="center", color=colour)
    axes.set(xscale="log", xlabel="rows a second", ylabel="accuracy on AG News, %")
    axes.set_title(cpu(), fontsize=9, color="#6b7280")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.margins(0.2)
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(Path(__file__).parents[1] / "docs/images/accuracy-speed.png", dpi=130)


if __name__ == "__main__":
    main()
