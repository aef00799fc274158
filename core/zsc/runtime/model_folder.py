"""Which folders a saved model may replace."""

import json
from pathlib import Path

from zsc.contract.errors import ZscError
from zsc.runtime.atomic import scratch_folder

FORMAT = "zsc model"
DESCRIPTION, ARRAYS = "model.json", "arrays.safetensors"
QUESTIONS = "questions.json"
"""It stands beside the models of several questions, and names the column of each."""
# File managers leave these files in any folder that they have shown.
_LITTER = {".DS_Store", "Thumbs.db", "desktop.ini"}


def check_model_folder(folder: Path) -> None:
    """Refuse a place where saving would fail, or would replace anything but a saved model."""
    folder = folder.resolve()
    try:
        # On Windows, only trying shows whether a folder can be written to.
        with scratch_folder(folder.parent):
            pass
    except (PermissionError, FileNotFoundError, NotADirectoryError) as error:
        raise ZscError(
            f"Cannot save the model in {folder.parent}, which is not a folder that you can write to. Choose another."
        ) from error
    if not folder.exists():
        return
    content = {entry.name for entry in folder.iterdir()} - _LITTER if folder.is_dir() else {folder.name}
    ours = folder.is_dir() and content <= {DESCRIPTION, ARRAYS} and _says_it_is_ours(folder / DESCRIPTION)
    if (content and not ours) or folder == Path.cwd():
        raise ZscError(f"{folder} exists and is not just a zsc model, so saving would destroy it. Choose a new folder.")


def parts_in(folder: Path) -> set[str]:
    """The names of a saved model's parts. If the model is damaged there are none, and loading it says so."""
    try:
        return set(json.loads((folder / DESCRIPTION).read_bytes())["recipe"]["parts"])
    except (OSError, ValueError, LookupError, TypeError):
        return set()


def _says_it_is_ours(description: Path) -> bool:
    try:
        return bool(json.loads(description.read_bytes())["format"] == FORMAT)
    except (OSError, ValueError, LookupError, TypeError):
        return False
