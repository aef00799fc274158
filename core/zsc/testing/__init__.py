"""Contract checks for a plugin's parts, and toys to run them on."""

from zsc.testing.checks import (
    check_cleaner,
    check_clusterer,
    check_encoder,
    check_expander,
    check_knowledge_source,
    check_learner,
    check_refiner,
    check_scorer,
    check_sentiment_model,
    check_splitter,
    check_teacher,
)
from zsc.testing.toys import ToyEncoder, ToySource, toy_task

__all__ = [
    "ToyEncoder",
    "ToySource",
    "check_cleaner",
    "check_clusterer",
    "check_encoder",
    "check_expander",
    "check_knowledge_source",
    "check_learner",
    "check_refiner",
    "check_scorer",
    "check_sentiment_model",
    "check_splitter",
    "check_teacher",
    "toy_task",
]
