import numpy as np
import pytest

from zsc_plugins.auto.advantage import advantage, head_start
from zsc_plugins.standard.calibration.evidence import Sample
from zsc_plugins.standard.calibration.space import Points


@pytest.mark.parametrize("bias", [[0, 0, 0], [2, -1, -1]])
def test_a_common_class_is_not_taken_for_an_advantage(bias):
    dice = np.random.default_rng(0)
    answers = dice.choice(3, 3000, p=[0.1, 0.8, 0.1])
    scores = 3 * np.eye(3)[answers] + bias + dice.normal(size=(3000, 3))
    sample = Sample(Points(scores, np.ones(3000)), scores, np.zeros_like(scores), 0.5)

    np.testing.assert_allclose(advantage(sample, answers, np.zeros(3), 1.7), bias, atol=0.12)


def test_only_uneven_classes_get_a_head_start():
    scores = np.random.default_rng(0).normal(size=(1000, 10))
    sample = Sample(Points(scores, np.ones(1000)), scores, np.zeros_like(scores), 0.5)

    np.testing.assert_allclose(head_start(sample, np.arange(1000) % 10), 0, atol=1e-6)
    bonus = head_start(sample, np.maximum(np.arange(1000) % 20 - 10, 0))
    assert bonus[0] > 0.8 > 0 > bonus[1:].max()
