import numpy as np
import pytest

import zsc
from zsc.model.predicting.explanations import Reason
from zsc.report import tally, text_map
from zsc.report.page import write_page
from zsc.testing import ToyEncoder


def test_the_matrix_has_a_row_for_each_true_label(make_report, section_of, answer):
    report = make_report(["a", "b"])
    for true, given, other in ["aab", "aab", "aba", "bba"]:
        report.add("text", answer(given, other), true)

    section = section_of(report)

    assert section.matrix == (["a", "b"], [[2, 1], [0, 1]], 0)
    assert (section.accuracy, section.pairs) == (0.75, [(("a", "b"), 1)])


def test_a_cut_matrix_keeps_the_commonest_mistake_and_every_row_of_its_labels(make_report, section_of, answer):
    labels = [f"label {number:02}" for number in range(30)]
    report = make_report(labels)
    for true, given in [*((labels[29], label) for label in labels[:28]), *[(labels[29], labels[28])] * 5]:
        report.add("text", answer(given, true), true)

    matrix = section_of(report).matrix

    assert (matrix.labels[-2:], matrix.left_out) == (labels[-2:], 16)
    assert matrix.cells[-1] == [1] * 12 + [5, 0, 16]


@pytest.mark.parametrize("encode", [ToyEncoder().encode, None], ids=["vectors", "rankings"])
@pytest.mark.parametrize("rows", [3, 15])
def test_like_texts_lie_together_on_the_map(encode, rows, make_report, answer):
    report = make_report(["a", "b"])
    for row in range(rows):
        report.add(f"the football match {row}", answer("a", "b", 0.9 + row / 1000))
        report.add(f"quarterly company profits {row}", answer("b", "a", 0.9 + row / 1000))

    points = text_map.map_texts(report, encode or (lambda texts: None)).points

    places = np.array([point[:2] for point in points])
    nearest = np.linalg.norm(places[:, None] - places, axis=2).argsort(axis=1)[:, 1]
    assert [points[place].row.label for place in nearest] == [point.row.label for point in points]


@pytest.mark.parametrize("rows", [3, 25])
def test_texts_with_one_vector_still_get_places(rows, make_report):
    points = text_map.map_texts(make_report(["a", "b"], rows), lambda texts: np.zeros((len(texts), 1))).points

    assert len(points) == rows
    assert all(0 < x < text_map.WIDTH and 0 < y < text_map.HEIGHT for x, y, _ in points)


@pytest.mark.parametrize(("rows", "said"), [(0, "No row has a text"), (1, "A map needs three different texts")])
def test_a_report_on_almost_nothing_says_so(rows, said, make_report, section_of, tmp_path):
    report = make_report(["a", "b"], rows)
    report.add("", zsc.Prediction())

    write_page(tmp_path / "report.html", [section_of(report)])

    assert said in (tmp_path / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(("labels", "most_bytes"), [(4, 110_000), (3000, 1_000_000)])
def test_the_file_stays_small(labels, most_bytes, make_report, section_of, tmp_path, monkeypatch):
    monkeypatch.setattr(tally, "MAPPED_TEXTS", 100)
    report = make_report([f"label {number}" for number in range(labels)], 10_000, text="a long text " * 50, truth=True)

    write_page(tmp_path / "report.html", [section_of(report)])

    assert (tmp_path / "report.html").stat().st_size < most_bytes


def test_the_same_rows_give_the_same_file(make_report, section_of, tmp_path):
    for name in "ab":
        write_page(tmp_path / name, [section_of(make_report(["a", "b", "c"], 30, truth=True), ToyEncoder().encode)])

    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


def test_a_failure_leaves_the_old_file(make_report, section_of, tmp_path):
    def encode(texts):
        raise zsc.ZscError("no model")

    (tmp_path / "report.html").write_text("old")

    with pytest.raises(zsc.ZscError, match="no model"):
        write_page(tmp_path / "report.html", [section_of(make_report(["a", "b"], 5), encode)])

    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_path_that_cannot_be_written_is_an_error(toy, tmp_path):
    classifier = toy().fit(["a late goal", "my bank loan"])
    (tmp_path / "a file").touch()

    with pytest.raises(zsc.ZscError, match="Cannot write"):
        zsc.write_report(classifier, ["a late goal"], tmp_path / "a file" / "report.html")


def test_only_the_strongest_words_of_a_sample_text_are_marked(make_report, section_of, tmp_path):
    found = [Reason("Late", 0.5), Reason("parcel", 0.2), Reason("again", 0.01), Reason("thanks", -0.3)]
    report = make_report(["a", "b"], 1, text="Late <parcel> again, so late, thanks")

    write_page(tmp_path / "report.html", [section_of(report, explain=lambda *asked: found)])

    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "<mark>Late</mark> &lt;<mark>parcel</mark>&gt; again, so <mark>late</mark>, thanks" in page
