import numpy as np
import pytest

from zsc_plugins.standard.calibration.evidence import Evidence
from zsc_plugins.standard.calibration.scope import fitting


@pytest.mark.parametrize(
    ("scores", "fit"),
    [
        ([4.0, 3.2, 3.1, 3.05], [0, 1]),
        ([3.05, 3.6, 4.0, 3.7], [1, 2, 3]),
        ([4.0, 3.9, 3.9, 3.8], [0, 1, 2, 3]),
        ([4.0, 2.9, 0.0, 0.0], [0]),
        ([2.1, 1.9, 0.0, 0.0], [0]),
    ],
)
def test_a_further_label_must_score_high_and_come_nearer_to_the_best_than_the_last(scores, fit):
    scores = np.array([scores])
    evidence = Evidence(None, scores, scores, scores, None, None, None)
    scope = {"least_scores": np.full(4, 2.0), "least_level": 1.0, "nearness": 1.0}

    fits = fitting(scope, evidence, scores.argmax(axis=1), scores.max(axis=1))

    assert np.flatnonzero(fits[0]).tolist() == fit
