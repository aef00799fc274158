"""Gathering the networks that one model predicts with, and freeing the model of this machine."""

from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple

from zsc.contract import kinds
from zsc.contract.capabilities import Exports
from zsc.contract.errors import ZscError
from zsc.exporting.wheel import own_packages
from zsc.model.model import Model
from zsc.model.predicting.predictor import Predictor
from zsc.parts.guards import Guard, blamed_on
from zsc.parts.options import NONE
from zsc.recipes.assembly import Assembly
from zsc.recipes.recipe import DEFAULT_PIPELINE
from zsc.recipes.resolving import assemble

_PLACES = ("model", "path")


class Network(NamedTuple):
    name: str
    revision: str
    precision: str
    licence: str


def bundle(predictor: Predictor, model: Model, folder: Path) -> tuple[Model, set[Network]]:
    """Have the parts put their networks in the folder. The model that is returned pins each by its revision."""
    assembly, packages = predictor.assembly, own_packages()
    # Opening a model builds all of these, even those that it never calls.
    for part in assembly.scoring_parts(fit_only=True):
        if type(part.part).__module__.partition(".")[0] not in packages:
            raise ZscError(
                f"{part.title} cannot be exported, since an export holds no code but zsc's own. "
                "Fit the model without that part, or run it with the full zsc."
            )
    model = _with_tones(predictor, model)
    stages = [*assembly.stage(kinds.CLEANER), *assembly.stage(kinds.SPLITTER), *predictor.stages]
    stages += [part for part in assembly.stage(kinds.STUDENT) if part.name in {tier["name"] for tier in model.tiers}]
    stages += [part for part in assembly.stage(kinds.SENTIMENT) if part.name in model.states]
    parts = assembly.parts_of([*stages, *([predictor.sketch.encoder] if predictor.sketch else [])])
    predictor.check_models(*parts)
    networks = {network for part in parts if (network := _exported(part, folder))}
    return _without_places(model.with_models(parts)), networks


def idle_plugins(assembly: Assembly) -> set[str]:
    """The plugins that offer none of the model's parts, nor those of the default pipeline that it may fall back on."""
    default = assemble(DEFAULT_PIPELINE)
    spare = default.parts_of([*default.stage(kinds.SPLITTER), *default.stage(kinds.SENTIMENT)], fit_only=True)
    classes = {type(part.part) for part in (*assembly.scoring_parts(fit_only=True), *spare)}
    offers = [offer for own in default.registry.parts.values() for offer in own if offer.plugin.built_in]
    used = {offer.plugin.name for offer in offers if offer.value in classes}
    return {offer.plugin.name for offer in offers} - used - {default.registry.pipeline(DEFAULT_PIPELINE).plugin.name}


def _with_tones(predictor: Predictor, model: Model) -> Model:
    """Tones that were switched on after the fit are learnt on first use, which an export's libraries cannot do."""
    parts = predictor.assembly.stage(kinds.SENTIMENT)
    if not model.rules.sentiment or any(part.name in model.states for part in parts):
        return model
    if not parts:
        raise ZscError("This model's recipe has no sentiment model to export. Fit it again with tones.")
    return replace(model, states={**model.states, parts[0].name: parts[0].fit([], [], None)})


def _exported(part: Guard, folder: Path) -> Network | None:
    if not (info := part.info()):
        return None
    if not isinstance(part.part, Exports):
        raise ZscError(
            f"{part.title} cannot be exported, since it cannot convert its model {info.name} for ONNX Runtime. "
            "To export what it knows, have its pipeline teach one such as auto."
        )
    try:
        with blamed_on(part.title):
            licence = part.part.export(folder)
    except ZscError as error:
        raise ZscError(f"{part.title} cannot be exported.", *error.pieces) from error
    return Network(_last_name(info.name), info.revision, info.precision, licence)


def _without_places(model: Model) -> Model:
    """Paths and servers' addresses served the fit, or led to a network that the export now holds."""
    tables = {
        name: {
            key: NONE if key == "url" else _last_name(value) if key in _PLACES else value for key, value in own.items()
        }
        for name, own in model.recipe.tables.items()
    }
    models = {name: info._replace(name=_last_name(info.name)) for name, info in model.models.items()}
    return replace(model, recipe=replace(model.recipe, tables=tables), models=models)


def _last_name(place: Any) -> Any:
    """The model may have been saved on another system. A name on the hub stays whole."""
    if isinstance(place, list | tuple):
        return list(map(_last_name, place))
    if "://" in str(place):
        return NONE
    return PureWindowsPath(str(place)).name if PureWindowsPath(str(place)).root else place
