"""The options of every scorer that tunes a model."""

from dataclasses import dataclass
from typing import Annotated

from annotated_types import Ge, Gt, Lt


@dataclass(frozen=True, kw_only=True)
class TuningOptions:
    epochs: Annotated[int, Ge(1)] = 5
    """How many times tuning goes through all the examples."""
    learning_rate: Annotated[float, Gt(0)] = 3e-5
    """How far the first step of tuning moves the model's weights. The rate then falls evenly to zero. The optimiser is
    AdamW."""
    batch_size: Annotated[int, Ge(1)] = 4
    """How many examples each step of tuning learns from."""
    validation_share: Annotated[float, Ge(0), Lt(1)] = 0.0
    """The share of each label's examples that is kept out of tuning, and used to choose the epoch that did best. With
    0, the last epoch is kept."""

    fixed_options = True
