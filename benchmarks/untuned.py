"""`auto` on three sets that it was not tuned on, as a Markdown table: python benchmarks/untuned.py --data DIR"""

from pathlib import Path
from statistics import fmean

from common.data_sets import load
from common.replays import with_written
from common.results import markdown_table, print_sections
from real_files import figures

SETS = ["disaster_tweets", "donation_chats", "peer_reviews"]
ROWS = 600


def untuned(folder: Path) -> str:
    found = {}
    for name in SETS:
        data = load(folder, name, ROWS)
        alone, written = figures(data), figures(with_written(folder, data, "words", "texts"))
        found[name] = [alone["accuracy"], alone["largest"], alone["confidence"], written["accuracy"]]
    found["**mean**"] = [fmean(column) for column in zip(*found.values(), strict=True)]
    header = ["set", "auto", "most common class", "mean confidence", "with written words and texts"]
    return markdown_table(header, [[name, *row] for name, row in found.items()])


if __name__ == "__main__":
    print_sections(__doc__, {"untuned": untuned}, Path)
