"""The options of every scorer that tunes a model."""

from dataclasses import dataclass
from typing import Annotated

from annotated_types import Ge, Gt, Lt


@dataclass(frozen=True, kw_only=True)
class TuningOptions:
    epochs: Annotated[int, Ge(1)] = 5
    """Passes over the examples."""
    learning_rate: Annotated[float, Gt(0)] = 3e-5
    """AdamW's rate at the first step. It falls linearly to zero."""
    batch_size: Annotated[int, Ge(1)] = 4
    """Examples a step."""
    validation_share: Annotated[float, Ge(0), Lt(1)] = 0.0
    """The share of each label's examples set aside to pick the best epoch. With 0, the last epoch is kept."""
