"""Sort texts into classes given only the classes' names."""

from typing import TYPE_CHECKING, Any

from zsc.atomic import made_once
from zsc.background import background_texts
from zsc.console import notice, progress, warn
from zsc.decisions import Prediction
from zsc.errors import ZscError, ZscWarning
from zsc.geometry import unit_length
from zsc.hooks import hookimpl
from zsc.protocols import (
    Clusterer,
    Encoder,
    Expander,
    KnowledgeSource,
    MaskedModel,
    ModelInfo,
    Refiner,
    Scorer,
    TrainableEncoder,
    part,
)
from zsc.runtime import cache_dir, device
from zsc.task import Array, Example, Label, Scores, State, Task, Verbalizer, Word

if TYPE_CHECKING:
    from zsc.classifier import Classifier

__all__ = [
    "Array",
    "Classifier",
    "Clusterer",
    "Encoder",
    "Example",
    "Expander",
    "KnowledgeSource",
    "Label",
    "MaskedModel",
    "ModelInfo",
    "Prediction",
    "Refiner",
    "Scorer",
    "Scores",
    "State",
    "Task",
    "TrainableEncoder",
    "Verbalizer",
    "Word",
    "ZscError",
    "ZscWarning",
    "background_texts",
    "cache_dir",
    "device",
    "hookimpl",
    "made_once",
    "notice",
    "part",
    "progress",
    "unit_length",
    "warn",
]


def __getattr__(name: str) -> Any:
    # It brings in scikit-learn, which listing plugins or checking a recipe should not wait for.
    if name == "Classifier":
        from zsc.classifier import Classifier

        return Classifier
    raise AttributeError(f"module 'zsc' has no attribute {name!r}")
