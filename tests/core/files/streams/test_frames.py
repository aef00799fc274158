"""`zsc.label_columns`, and the manual's recipes for it, run from the manual's own text."""

import csv
import os
import sys
from pathlib import Path

import pandas as pd
import pytest
from markdown_it import MarkdownIt

import zsc
from zsc.files.streams import frames

PAGE = Path(__file__).parents[4] / "docs/python.md"
# Whole batches have no text, so no library can tell a column's type from its first values.
TEXTS = [*[None] * 2100, " ", "n/a", *zsc.background_texts()[:40], None]


def recipe(word):
    [block] = [one.content for one in MarkdownIt().parse(PAGE.read_text("utf-8")) if one.info and word in one.content]
    return block


@pytest.fixture(scope="module")
def classifier(on_tiny_models):
    return zsc.Classifier(["sports", "business"], pipeline=on_tiny_models("fast"), progress=False).fit(TEXTS)


@pytest.fixture
def expected(classifier, tmp_path, monkeypatch):
    """What the command's own functions write for the file that the recipes read."""
    monkeypatch.chdir(tmp_path)
    classifier.save("model")
    with Path("news.csv").open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows([("id", "text"), *enumerate(TEXTS)])
    zsc.write_labelled(zsc.read_texts("news.csv"), classifier.classify(TEXTS), "expected.parquet")
    rows = answers(pd.read_parquet("expected.parquet"))
    assert {label for label, _ in rows} == {None, "sports", "business"}
    return [(label, pytest.approx(confidence, abs=1e-3)) for label, confidence in rows]


def answers(frame):
    frame = frame.astype({"id": int}).sort_values("id")[["predicted", "confidence"]].astype(object)
    return list(frame.where(frame.notna(), None).itertuples(index=False, name=None))


@pytest.mark.parametrize("library", ["duckdb", "polars"])
def test_a_recipe_gives_the_commands_answers(expected, library):
    opened = frames._opened.cache_info().misses
    exec(recipe(f"import {library}"), {"zsc": zsc})

    assert answers(pd.read_parquet("labelled.parquet")) == expected
    assert frames._opened.cache_info().misses == opened + 1


def test_the_function_for_spark_labels_each_frame(expected):
    exec(recipe("def label_frames"), names := {"zsc": zsc})
    whole = pd.read_csv("news.csv")
    labelled = names["label_frames"](iter([whole[:0], whole[:100], whole[100:]]))

    assert answers(pd.concat(labelled)) == expected


def test_the_recipe_for_spark(expected, monkeypatch):
    sql = pytest.importorskip("pyspark.sql", reason="pyspark takes over a minute to install, so it is no extra")
    monkeypatch.setenv("PYSPARK_PYTHON", sys.executable)
    monkeypatch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(sys.path))
    options = {"driver.host": "127.0.0.1", "driver.bindAddress": "127.0.0.1", "ui.enabled": "false"}
    options["sql.execution.arrow.maxRecordsPerBatch"] = 1000
    builder = sql.SparkSession.builder.master("local[1]").config(map={f"spark.{key}": options[key] for key in options})
    with builder.getOrCreate() as spark:
        exec(recipe("def label_frames") + recipe("mapInPandas"), {"zsc": zsc, "spark": spark})

    assert answers(pd.read_parquet("labelled")) == expected


def test_a_model_that_is_saved_anew_is_opened_again(expected, classifier):
    before = zsc.label_columns("model", ["The team won"])
    classifier.save("model", output_column="topic")

    assert zsc.label_columns("model", ["The team won"]) == {
        "topic": before["predicted"],
        "topic_confidence": before["confidence"],
    }


def test_a_folder_without_a_model_is_an_error(tmp_path):
    with pytest.raises(zsc.ZscError, match="model"):
        zsc.label_columns(tmp_path, ["a"])


def test_the_columns_follow_the_classifiers_rules(moody):
    classifier = moody().fit(["a goal", "a loan"])
    columns = zsc.label_columns(classifier, ["the goal was superb", None], top_k=2)

    assert list(columns) == ["predicted", "confidence", "predicted_2", "confidence_2", "sentiment"]
    assert (columns["predicted"], columns["sentiment"]) == (["sport", None], ["positive", None])
    assert classifier.watches
