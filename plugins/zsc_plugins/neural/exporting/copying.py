"""Copying all that a converted model runs from, and none of its original weights."""

import json
import shutil
from collections.abc import Iterable
from pathlib import Path

import zsc
from zsc_plugins.neural.exporting.licences import licence_of
from zsc_plugins.neural.model_files import modules_in, read_settings
from zsc_plugins.neural.networks import Plan
from zsc_plugins.neural.tokens import Tokens

_SETTINGS = ["config.json", "sentence_bert_config.json", "config_sentence_transformers.json"]
_NOTICES = ["LICEN[SC]E*", "NOTICE*"]


def export_model(plan: Plan, networks: Path, derived: Iterable[str] = ()) -> str:
    """Return the model's licence. `derived` names whatever else the part has had derived from the model."""
    checkpoint = plan.checkpoint
    if not plan.converted:
        raise zsc.ZscError(
            f"Its model {checkpoint.name} runs in torch, in {plan.precision}. An export can run only BERT, RoBERTa, "
            "MPNet and Flan-T5 models that convert well, with the precision auto, int8 or float32."
        )
    target = networks / checkpoint.revision
    _copy(plan.read_conversion(Path), target / plan.form)
    Tokens(checkpoint)
    for name in ("tokenizer", *derived):
        _copy(checkpoint.derived(name, Path.stat, Path), target / name)
    for file in (file for pattern in _NOTICES for file in checkpoint.folder.glob(pattern) if file.is_file()):
        _copy(file, target / file.name)

    modules = modules_in(checkpoint.folder)
    if any(module.path.is_absolute() or ".." in module.path.parts for module in modules):
        raise zsc.ZscError(f"Its model {checkpoint.name} has a module outside its folder. Move that into the folder.")
    if modules:
        _copy(checkpoint.folder / "modules.json", target / "modules.json")
    for name in (*_SETTINGS, *(str(module.path / "config.json") for module in modules)):
        if (checkpoint.folder / name).is_file():
            # transformers notes where it loaded a model from under such a key.
            own = {
                key: one for key, one in read_settings(checkpoint.folder / name).items() if "name_or_path" not in key
            }
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            (target / name).write_text(json.dumps(own, indent=1), encoding="utf-8")
    return licence_of(checkpoint)


def _copy(source: Path, target: Path) -> None:
    """Without the permissions, since the cache is private. Two parts may share a model."""
    if source.is_dir():
        for file in source.iterdir():
            _copy(file, target / file.name)
    elif not target.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target)
