"""Sort texts into classes given only the classes' names."""

from zsc.atomic import made_once
from zsc.console import notice, progress, warn
from zsc.errors import ZscError, ZscWarning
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

__all__ = [
    "Array",
    "Clusterer",
    "Encoder",
    "Example",
    "Expander",
    "KnowledgeSource",
    "Label",
    "MaskedModel",
    "ModelInfo",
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
    "cache_dir",
    "device",
    "hookimpl",
    "made_once",
    "notice",
    "part",
    "progress",
    "warn",
]
