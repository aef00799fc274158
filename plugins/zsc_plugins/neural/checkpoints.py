"""Finding a model on disk: in the export that is in use, by its folder or by its name on the hub."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec
from os.path import expanduser
from pathlib import Path
from typing import Any, TypeVar

import zsc
from zsc_plugins.neural.hub import snapshot_of
from zsc_plugins.neural.local_revision import local_revision
from zsc_plugins.neural.model_files import how_to_replace, missing_files, modules_in, read_settings

T = TypeVar("T")

_snapshot_once = zsc.loaded_once(snapshot_of)


@dataclass(frozen=True)
class Checkpoint:
    """A model on disk. The revision is the hub's commit, or a digest of a local folder's files."""

    name: str
    folder: Path
    revision: str
    # Such a folder has what was derived from the weights in their place.
    is_exported: bool = False

    def settings(self, file: str) -> Any:
        """The content of one of the model's JSON files. It is empty if the model has no such file."""
        return read_settings(self.folder / file)

    def derived(self, what: str, make: Callable[[Path], object], read: Callable[[Path], T]) -> T:
        """Something that `make` works out from this model. It is kept in the cache, and made again if damaged."""
        if not self.is_exported:
            return zsc.from_cache(f"models/{self.revision}/{what}", make, read)
        if not (self.folder / what).exists():
            raise _not_exported(f"the model {self.name} in the form {what}")
        return read(self.folder / what)


def find_checkpoint(model: Path | str, revision: str | None, *, with_pooling: bool = False) -> Checkpoint:
    """`with_pooling` also demands the files that say how a sentence-transformers model makes one vector of a text."""
    if networks := zsc.exported_networks():
        if not (revision and (networks / revision).is_dir()):
            raise _not_exported(f"the model {model}")
        return Checkpoint(str(model), networks / revision, revision, is_exported=True)
    _check_can_convert()
    folder = Path(expanduser(model))  # noqa: PTH111  (pathlib's raises for an unknown user)
    if isinstance(model, str) and not folder.is_dir():
        folder = _snapshot_once(model, revision, with_pooling)
        # The user may have deleted it since, as zsc advises for a damaged one.
        folder = folder if folder.is_dir() else snapshot_of(model, revision, with_pooling)
        checkpoint = Checkpoint(model, folder, folder.name)
    elif not (folder / "config.json").exists():
        raise zsc.ZscError(
            f"{folder} holds no model, since it has no config.json. Give a model's folder, or its name on the hub."
        )
    elif missing := missing_files(folder, with_pooling):
        raise zsc.ZscError(
            f"Cannot load the model in {folder}: it lacks {', '.join(missing)}. {how_to_replace(folder)}"
        )
    else:
        checkpoint = Checkpoint(str(model), folder, local_revision(folder, revision))
    _warn_of_own_code(checkpoint)
    return checkpoint


def _not_exported(what: str) -> zsc.ZscError:
    return zsc.ZscError(
        f"This export does not hold {what}. It has only what its model needed when it was saved, so for tones or "
        "another precision, save the model with them and export it again."
    )


@zsc.loaded_once
def _check_can_convert() -> None:
    """Otherwise an export's environment would download the model, and only then fail."""
    if not find_spec("torch"):
        raise zsc.ZscError(
            "This model is not an export, so it needs torch, which is not installed here. Export it with the full zsc, "
            "and use the export's folder."
        )


@zsc.loaded_once
def _warn_of_own_code(checkpoint: Checkpoint) -> None:
    """This is no error, since transformers has since taken over the code of many models that still name their own."""
    files = ["config.json", "tokenizer_config.json"]
    signs = [f"auto_map in {file}" for file in files if checkpoint.settings(file).get("auto_map")]
    modules = modules_in(checkpoint.folder)
    signs += [f"{one.type} in modules.json" for one in modules if not one.type.startswith("sentence_transformers.")]
    if signs:
        zsc.warn(
            f"The model {checkpoint.name} comes with code of its own ({', '.join(signs)}), which zsc never runs. "
            "zsc tries the standard code in its place, so the answers may be worse than the model's own. "
            "To be sure of them, choose a model that needs no code of its own."
        )
