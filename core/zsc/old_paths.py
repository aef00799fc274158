"""The modules that the pickles of earlier releases name. Importing one gives the module that took its place."""

import sys
from collections.abc import Callable
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType

_MOVED = {
    "zsc.classifier": "zsc.model.classifier",
    "zsc.decisions": "zsc.model.decisions",
    "zsc.errors": "zsc.contract.errors",
    "zsc.hooks": "zsc.contract.hooks",
    "zsc.job": "zsc.model.storage.old_pickles",
    "zsc.options": "zsc.parts.options",
    "zsc.pipeline": "zsc.model.storage.old_pickles",
    "zsc.protocols": "zsc.contract.protocols",
    "zsc.task": "zsc.contract.task",
    "zsc.toys": "zsc.testing.toys",
    "zsc.analysis.auditing": "zsc.analysis.estimates.auditing",
    "zsc.analysis.intervals": "zsc.analysis.estimates.intervals",
    "zsc.analysis.threshold": "zsc.analysis.estimates.threshold",
    "zsc.model.doubts": "zsc.model.fitting.label_errors",
    "zsc.model.estimate": "zsc.model.fitting.estimate",
    "zsc.model.label_words": "zsc.model.fitting.label_words",
    "zsc.model.reasons": "zsc.model.predicting.explanations",
    # A classifier can hold any built-in part as an object.
    "zsc_plugins.auto.blend": "zsc_plugins.standard.blend",
    "zsc_plugins.encoders.nli": "zsc_plugins.baselines.nli",
    "zsc_plugins.plst.finetune": "zsc_plugins.baselines.finetune",
    "zsc_plugins.plst.prompt": "zsc_plugins.standard.prompt",
    "zsc_plugins.simptc.anchors": "zsc_plugins.standard.anchors",
    "zsc_plugins.simptc.exclusive": "zsc_plugins.standard.exclusive",
    "zsc_plugins.simptc.names": "zsc_plugins.standard.names",
}
# These left a module that is still there.
_MOVED_NAMES = {("zsc.model.labeller", "SavedModel"): "zsc.model.saved_model"}


class _OldPaths(MetaPathFinder, Loader):
    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in _MOVED else None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(_MOVED[module.__name__])


def moved_out_of(module: str) -> Callable[[str], object]:
    """The module's `__getattr__`."""

    def find(name: str) -> object:
        if (module, name) not in _MOVED_NAMES:
            raise AttributeError(f"module {module!r} has no attribute {name!r}")
        return getattr(import_module(_MOVED_NAMES[module, name]), name)

    return find


def keep_alive() -> None:
    sys.meta_path.append(_OldPaths())
