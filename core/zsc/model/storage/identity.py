"""A model's id: a digest of what decides its answers, and of nothing that says where it lies."""

import hashlib
import json
from dataclasses import astuple
from typing import Any

import numpy as np

from zsc.model.decisions import Rules
from zsc.model.model import Model
from zsc.model.storage.folders import as_json

# Users keep ids, so a field that a later format adds must leave those of earlier models as they are.
_DECISIVE = ("labels", "words", "states", "known", "tones", "scale", "about")
_PLACES = ("model", "path", "url", "revision")


def model_id(digest: str, rules: Rules, *, students: bool) -> str:
    # To a rule, 0, 0.0 and False are the same.
    values = [one if one is None or isinstance(one, str) else float(one) for one in astuple(rules)]
    return _digest([digest, values, students])[:12]


def digest_of(model: Model) -> str:
    """Without the rules, which can be changed. A pretrained model counts by its revision, wherever it has moved to."""
    content = model.content()
    recipe = content["recipe"]
    for name, info in model.models.items():
        options = {key: value for key, value in recipe["parts"].get(name, {}).items() if key not in _PLACES}
        recipe["parts"][name] = options | {"revision": info.revision}
    objects = {name: type(part).__qualname__ for name, part in model.recipe.objects.items()}
    return _digest([recipe, objects, *(content[name] for name in _DECISIVE)])


def _digest(value: Any) -> str:
    # As a saved model would give it back, with texts for keys.
    saved = json.loads(json.dumps(value, default=_plain))
    return hashlib.sha256(json.dumps(saved, sort_keys=True).encode()).hexdigest()


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return [value.dtype.str, value.shape, hashlib.sha256(np.ascontiguousarray(value).data).hexdigest()]
    return as_json(value)
