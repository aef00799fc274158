import numpy as np
import pytest

import zsc
from zsc_knowledge.word_vectors import WordVectors


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "vectors.txt"
    path.write_text("4 2\nreal 2 0\nestate 0 5\nreal_estate -1 0\n#### 0 -1\n")
    return path


def test_a_text_is_its_own_entry_or_the_mean_of_its_known_words(path):
    vectors = WordVectors(path).encode(["Real estate", "An estate, for REAL!", "in 1999", "unknown words", ""])

    assert vectors.dtype == np.float32
    assert vectors.tolist() == [[-1, 0], [0.5, 0.5], [0, -1], [0, 0], [0, 0]]


def test_no_texts_give_an_empty_matrix_of_the_right_width(path):
    assert WordVectors(path).encode([]).shape == (0, 2)


def test_the_revision_follows_the_content_not_the_place(path):
    revision = WordVectors(path).model_info().revision

    moved = path.rename(path.with_name("moved.txt"))
    assert WordVectors(moved).model_info().revision == revision

    moved.write_text(moved.read_text().replace("2 0", "2 10"))
    assert WordVectors(moved).model_info().revision != revision


def test_errors_name_the_encoders_own_option(tmp_path):
    with pytest.raises(zsc.ZscError, match=r"word-vectors\.path"):
        WordVectors(tmp_path / "absent.txt").check()
