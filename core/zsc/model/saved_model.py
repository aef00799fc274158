"""`zsc.SavedModel`."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from zsc.contract.errors import PartError
from zsc.model.fitting.preparation import plugin_files
from zsc.model.labeller import Labeller
from zsc.model.model import Model
from zsc.model.model_in_use import ModelInUse
from zsc.model.predicting.predictor import Predictor
from zsc.model.storage import folders
from zsc.recipes.resolving import reopen
from zsc.runtime.exports import opening
from zsc.runtime.session import Session


class SavedModel(Labeller):
    """Labels texts with a saved or exported model. It opens faster than `Classifier.load`, and cannot be refitted.

    It has the methods of a fitted `Classifier`, and the keywords mean the same. To change the model's rules, set its
    attributes `multi_label`, `sentiment`, `abstain`, `other`, `min_confidence`, `parents` or `thorough`.
    """

    def __init__(
        self,
        folder: Path | str,
        *,
        settings: Mapping[str, Any] | None = None,
        plugins: Sequence[Path | str] = (),
        device: str = "auto",
        cluster: str | None = None,
        cache: bool = True,
        progress: bool = True,
    ) -> None:
        self.device, self.cluster, self.cache, self.progress = device, cluster, cache, progress
        session = Session(device, cache, progress)
        with opening(Path(folder)) as export:
            if export:
                session = replace(session, networks=export.networks, idle_plugins=export.idle_plugins)
            with session.active():
                model = folders.load(Path(folder), plugin_files(plugins))
                predictor = _predictor_of(model, settings or {}, Path(folder))
        self._fit = ModelInUse(predictor.model, session, predictor)
        if export and not settings:
            # Its recipe has lost the paths that the original's had.
            self._fit.digest = export.digest
        self.pipeline, self.seed, self.thorough = model.recipe.content(), model.seed, False
        vars(self).update(asdict(model.rules))


def _predictor_of(model: Model, settings: Mapping[str, Any], folder: Path) -> Predictor:
    recipe, assembly = reopen(model.recipe, settings)
    try:
        return Predictor(replace(model, recipe=recipe), assembly)
    except PartError as error:
        # The part did load this state when it was fitted.
        raise folders.damaged(folder, f"or a plugin has changed: {error}") from error
