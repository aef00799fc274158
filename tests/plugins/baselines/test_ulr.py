import numpy as np

import zsc
from zsc_plugins.baselines.ulr import LabelRefinement


class Compass:
    """A text is an angle in degrees."""

    def encode(self, texts):
        angles = np.radians(np.array(texts, dtype=float))
        return np.stack([np.cos(angles), np.sin(angles)], axis=1)


def refine(names, texts):
    """The centroids' angles, and each text's class."""
    task = zsc.Task([zsc.Label(name, (name,)) for name in names], texts)
    part, scores = LabelRefinement(Compass()), zsc.Scores(Compass().encode(texts) @ Compass().encode(names).T)
    state = part.fit({name: [zsc.Word(name, 1, "name")] for name in names}, task, scores)
    across, up = state["centroids"].T
    return np.degrees(np.arctan2(up, across)), list(part.load(state)(texts, scores).logits.argmax(axis=1))


def test_a_centroid_is_halfway_to_its_texts_or_to_all_texts_if_it_has_none():
    angles, classes = refine(["0", "90"], ["20"])

    np.testing.assert_allclose(angles, [10, 55])
    assert classes == [0]


def test_a_text_just_over_the_line_joins_its_neighbours():
    _, classes = refine(["0", "90"], ["35", "40", "42", "47", "110", "120", "130"])

    assert classes == [0, 0, 0, 0, 1, 1, 1]
