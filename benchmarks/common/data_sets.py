"""The public data sets, and the rows of each that the benchmarks use."""

import csv
import re
from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import cycle
from pathlib import Path
from statistics import mode

import zsc
from zsc.model.texts import normalised

# The sets on which the SimPTC paper reports, with its accuracy.
SIMPTC_PAPER = {
    "agnews": 86.9, "dbpedia": 93.2, "yahoo": 63.9, "amazon": 93.9, "imdb": 91.0, "20news": 51.2, "bbc": 89.5,
    "yelp": 94.3, "emotion": 51.0, "banking77": 66.6, "sst2": 86.8, "sst5": 46.2, "mpqa": 84.8, "subj": 53.9,
    "trec": 37.3, "biomedical": 38.4, "stackoverflow": 74.2,
}  # fmt: skip
# The sets of the PLST paper, with its accuracy given 20 labelled texts a class.
PLST_PAPER = {"agnews-titles": 81.5, "snippets": 85.7, "newstitle": 75.9}
ENGLISH = [*SIMPTC_PAPER, *PLST_PAPER, "sms_spam"]
LONG_TEXTS = ["amazon", "imdb", "20news", "bbc", "yelp", "yahoo"]

# Sets like those that users bring, with one label a row.
REAL = [
    "app_reviews", "app_stars", "cfpb_complaints", "contract_clauses", "fomc_stance", "medical_abstracts", "sib200_en",
    "sst5", "trec", "us_bills",
]  # fmt: skip
# Sets whose labels name a purpose or a feeling, or use a trade's terms.
HARD = ["counselling_coders", "employer_reviews", "goemotions", "hyperpartisan", "laptop_sentiment"]
# No constant was tuned on these.
HELD_OUT = ["disaster_tweets", "donation_chats", "peer_reviews"]
# A chat model's replies were recorded for these, and for the held-out sets.
TUNED_ON = ["app_reviews", "app_stars", "fomc_stance", "sst5", "trec", "us_bills"]
REPLAYED = [*TUNED_ON, *HELD_OUT]

_SAMPLE_ROWS = dict.fromkeys(LONG_TEXTS, 800) | {"banking77": 3080}
SCALES = {
    "sst5": ["very negative", "negative", "neutral", "positive", "very positive"],
    "app_stars": ["1 star", "2 stars", "3 stars", "4 stars", "5 stars"],
}


@dataclass(frozen=True)
class DataSet:
    name: str
    labels: list[zsc.Label]
    texts: list[str]
    truth: list[str]


def first_rows(data: Path, name: str) -> DataSet:
    """The rows on which `auto` is measured: 1,000, or 300 of a benchmark whose texts are long."""
    return load(data, name, 300 if name in LONG_TEXTS else 1000)


def with_one_label(data: Path, name: str) -> DataSet:
    """The rows of any of the sets on which a first answer is measured. Each has one label."""
    if name == "counselling_coders":
        return counselling(data)
    if name == "employer_reviews":
        return employer_answers(data, 600)
    if name in ("goemotions", "laptop_sentiment"):
        whole = topics(data, name, 1100)
        texts, truth = zip(
            *[pair for pair in zip(whole.texts, whole.truth, strict=True) if "|" not in pair[1]][:600], strict=True
        )
        return replace(whole, texts=list(texts), truth=list(truth))
    return load(data, name, 600) if name in HELD_OUT else first_rows(data, name)


def load(data: Path, name: str, rows: int | None = None, split: str = "test") -> DataSet:
    """The first `rows` rows, which are a random sample. By default 2,000, or 800 where the texts are long."""
    folder, column = (data / "agnews", "title") if name == "agnews-titles" else (data / name, "text")
    lines = (folder / "labels.txt").read_text(encoding="utf-8").splitlines()
    # In a hierarchy, a comma is part of a name.
    labels = [zsc.Label(line, () if ">" in line else tuple(map(str.strip, line.split(",")))) for line in lines]
    records = _records(folder / f"{split}.csv")[: rows or _SAMPLE_ROWS.get(name, 2000)]
    return DataSet(name, labels, [normalised(row[column]) for row in records], [row["label"] for row in records])


def topics(data: Path, name: str, rows: int) -> DataSet:
    """A set of sentiment by topic, without the sentiments. A bar parts a row's topics."""
    whole = load(data, name, rows)
    return replace(whole, truth=[re.sub(r"=\w+", "", cell) for cell in whole.truth])


def counselling(data: Path) -> DataSet:
    """Each turn has the label that most of its ten coders gave."""
    votes = defaultdict(list)
    for row in _records(data / "counselling_coders/coders.csv"):
        votes[normalised(row["text"])].append(row["label"])
    truth = list(map(mode, votes.values()))
    return DataSet("counselling_coders", list(map(zsc.Label, sorted(set(truth)))), list(votes), truth)


def employer_answers(data: Path, rows: int) -> DataSet:
    """One answer of each review, labelled by the question that it answers."""
    names = {"pros": "praise", "cons": "complaint", "advice_to_management": "advice to management"}
    answers = zip(_records(data / "employer_reviews/rows.csv"), cycle(names))
    truth = {normalised(row[column]): names[column] for row, column in answers if row[column] != "NA"}
    texts = list(truth)[:rows]
    return DataSet("employer_reviews", list(map(zsc.Label, names.values())), texts, [truth[text] for text in texts])


def _records(path: Path) -> list[dict[str, str]]:
    csv.field_size_limit(10_000_000)
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))
