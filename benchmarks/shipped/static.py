"""The learner `static` beside a model2vec classifier. Both distil all-MiniLM-L6-v2 and get the same true labels."""

import json
import os
import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np

import zsc
from common import timing
from common.data_sets import load
from common.results import OUT, Results
from common.scenarios import share_right
from speed import cpu
from zsc.model.predicting.cascade import no_opinion
from zsc_plugins.encoders.sentence import SmallSentence
from zsc_plugins.standard.learning.ngrams import Ngrams, Static

SETS, LABELLED, MOST_ROWS = ["agnews", "sst2", "banking77"], 1000, 10_000
_PEER = [os.environ.get("MODEL2VEC_PYTHON", sys.executable), Path(__file__).parents[1] / "peers/model2vec_labels.py"]


def _measured(data: Path, name: str) -> dict[str, tuple[float, float]]:
    """Each one's accuracy and rows a second. zsc takes its words from the training texts, as it would from a file."""
    train, test = load(data, name, MOST_ROWS, "train"), load(data, name, MOST_ROWS)
    chosen = np.random.default_rng(0).permutation(len(train.texts))[:LABELLED]
    texts, labels = ([own[row] for row in chosen] for own in (train.texts, train.truth))
    given = json.dumps({"texts": texts, "labels": labels, "new": test.texts})
    command = [*_PEER, SmallSentence.model, OUT / "model2vec"]
    peer = json.loads(subprocess.run(command, input=given, capture_output=True, text=True, check=True).stdout)
    found = {"model2vec": (share_right(peer["labels"], test.truth), len(test.texts) / peer["seconds"])}

    task = zsc.Task(test.labels, train.texts, list(map(zsc.Example, texts, labels)))
    for own, part in ("static", Static(SmallSentence())), ("ngrams", Ngrams()):
        learnt = part.load(part.fit({}, task, no_opinion(len(task.texts), len(task.labels))))

        def predicted(learnt=learnt) -> list[str]:
            columns = learnt(test.texts, no_opinion(len(test.texts), len(task.labels))).logits.argmax(axis=1)
            return np.array(task.ids)[columns].tolist()

        seconds = min(timing.seconds(predicted) for _ in range(3))
        found[own] = share_right(predicted(), test.truth), len(test.texts) / seconds
    return found


def rows(data: Path, scratch: Path) -> list[list[str]]:
    table = []
    for name in SETS:
        found = Results("shipping").get({"static": name, "cpu": cpu()}, partial(_measured, data, name))
        (ours, rate), (theirs, their_rate) = found["static"], found["model2vec"]
        table.append(
            [
                f"`static` alone against model2vec, with {LABELLED:,} labels of {name}",
                "as accurate, and as fast",
                f"{ours:.1f} against {theirs:.1f} (`ngrams` {found['ngrams'][0]:.1f}); {rate / their_rate:.2f}x "
                f"as fast ({rate:,.0f} rows a second)",
            ]
        )
    return table
