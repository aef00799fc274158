"""What is in a saved model's folder, and which folders it may replace."""

import json
import re
from pathlib import Path
from typing import Any

from zsc.contract.errors import ZscError
from zsc.runtime.atomic import scratch_folder

FORMAT = "zsc model"
DESCRIPTION, ARRAYS = "model.json", "arrays.safetensors"
QUESTIONS = "questions.json"
"""It stands beside the models of several questions, and names the column of each."""
# File managers leave these files in any folder that they have shown.
LITTER = {".DS_Store", "Thumbs.db", "desktop.ini"}


def check_writable(folder: Path, action: str) -> None:
    folder = folder.resolve()
    try:
        # On Windows, only trying shows whether a folder can be written to.
        with scratch_folder(folder.parent):
            pass
    except (PermissionError, FileNotFoundError, NotADirectoryError) as error:
        raise ZscError(
            f"Cannot {action} in {folder.parent}, which is not a folder that you can write to. Choose another."
        ) from error


def check_model_folder(folder: Path) -> None:
    """Refuse a place where saving would fail, or would replace anything but a saved model."""
    folder = folder.resolve()
    check_writable(folder, "save the model")
    if not folder.exists():
        return
    content = {entry.name for entry in folder.iterdir()} - LITTER if folder.is_dir() else {folder.name}
    ours = folder.is_dir() and content <= {DESCRIPTION, ARRAYS} and _says_it_is_ours(folder / DESCRIPTION)
    if (content and not ours) or folder == Path.cwd():
        raise ZscError(f"{folder} exists and is not just a zsc model, so saving would destroy it. Choose a new folder.")


def parts_in(folder: Path) -> set[str]:
    """The names of a saved model's parts. If the model is damaged there are none, and loading it says so."""
    try:
        return set(json.loads((folder / DESCRIPTION).read_bytes())["recipe"]["parts"])
    except (OSError, ValueError, LookupError, TypeError):
        return set()


def questions_in(folder: Path | None) -> dict[str, Any]:
    """What the folder's list of questions holds. It is empty if there is none."""
    if not (folder and (folder / QUESTIONS).is_file()):
        return {}
    try:
        index = dict(json.loads((folder / QUESTIONS).read_bytes()))
        if index["folders"] and all(re.fullmatch(r"\w+", name) for name in index["folders"].values()):
            return index
    except (ValueError, LookupError, TypeError, AttributeError):
        pass
    raise ZscError(f"{folder / QUESTIONS} is damaged. Restore the folder from a copy, or fit its models again.")


def _says_it_is_ours(description: Path) -> bool:
    try:
        return bool(json.loads(description.read_bytes())["format"] == FORMAT)
    except (OSError, ValueError, LookupError, TypeError):
        return False
