"""Writing an export's folder, whole or not at all."""

import json
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from zsc.contract.background import background_texts
from zsc.contract.errors import ZscError
from zsc.exporting.bundling import Network, bundle, idle_plugins
from zsc.exporting.card import card, dockerfile
from zsc.exporting.wheel import licence_text, requirements, write_wheel
from zsc.model.labeller import Labeller
from zsc.model.saved_model import SavedModel
from zsc.model.storage import folders
from zsc.runtime.atomic import written_whole
from zsc.runtime.exports import MANIFEST, NETWORKS, checksum
from zsc.runtime.model_folder import LITTER, QUESTIONS, check_writable, questions_in


def export(
    model: Labeller | Path | str,
    folder: Path | str,
    *,
    settings: Mapping[str, Any] | None = None,
    plugins: Sequence[Path | str] = (),
    progress: bool = True,
) -> None:
    """Write a folder that gives the model's answers with no network, no cache and no torch.

    `model` is a fitted classifier, or a saved model's folder, to which the keywords apply as in `SavedModel`. The
    export holds the model, its converted networks, zsc's own code, requirements.txt, a Dockerfile and a README.
    """
    folder = Path(folder)
    _check_place(folder)
    questions: dict[str, Any] = {}
    if isinstance(model, Labeller):
        sources = {".": model}
    else:
        questions = questions_in(Path(model))
        keywords: dict[str, Any] = {"settings": settings, "plugins": plugins, "device": "cpu", "progress": progress}
        places = questions["folders"].values() if questions else ["."]
        sources = {place: SavedModel(Path(model, place), **keywords) for place in places}
    if NETWORKS in sources:
        raise ZscError(f"An export keeps its own files in a folder {NETWORKS}. Give that question another name.")

    with written_whole(folder) as draft:
        _fill(draft, sources)
        version = write_wheel(draft)
        _write(draft / "requirements.txt", requirements(version))
        if questions:
            shutil.copyfile(Path(str(model), QUESTIONS), draft / QUESTIONS)
        # A folder may later hold a virtual environment or its user's files, which an image must not.
        kept = sorted({*("*.whl" if one.suffix == ".whl" else one.name for one in draft.iterdir()), MANIFEST})
        _write(draft / ".dockerignore", "".join(["*\n", *(f"!{name}\n" for name in kept)]))
        digests = {place: source._fitted().digest for place, source in sources.items()}
        idle = set.intersection(*(idle_plugins(one._fitted().predictor().assembly) for one in sources.values()))
        manifest = {"version": version, "idle_plugins": sorted(idle), "digests": digests}
        _write(draft / MANIFEST, json.dumps(manifest | {"checksums": _checksums(draft)}, indent=1))
        for place in sources:
            _try_out(draft / place)


def _fill(draft: Path, sources: Mapping[str, Labeller]) -> None:
    models, networks = {}, set[Network]()
    (draft / NETWORKS).mkdir(parents=True)
    for place, source in sources.items():
        fitted = source._fitted()
        folders.check_parts_are_named(fitted.model)
        # Even a GPU's owner gets the networks that run on a CPU.
        with replace(source._session(), device="cpu").active():
            model = replace(fitted.model, rules=source._checked_rules())
            model, own = bundle(
                fitted.predictor(), model.with_tiers(()) if source.thorough else model, draft / NETWORKS
            )
        (draft / place).mkdir(exist_ok=True)
        folders.write(model, draft / place)
        models[place], networks = (source.id, model), networks | own
    _write(draft / "Dockerfile", dockerfile(next(iter(sources))))
    _write(draft / "README.md", card(models, networks))
    _write(draft / "LICENSE", licence_text())


def _try_out(folder: Path) -> None:
    """Only running it shows that a part has a network of its own, which it tuned in torch."""
    exported = SavedModel(folder, progress=False)
    exported.thorough = True
    exported.classify(background_texts()[:2])


def _check_place(folder: Path) -> None:
    """An earlier export is replaced only if that loses nothing."""
    check_writable(folder, "write the export")
    if not folder.exists():
        return
    try:
        own = {**json.loads((folder / MANIFEST).read_bytes())["checksums"], MANIFEST: checksum(folder / MANIFEST)}
    except (OSError, ValueError, LookupError, TypeError):
        own = {}
    files = (file for file in folder.rglob("*") if file.name not in LITTER and (file.is_symlink() or not file.is_dir()))
    other = next((file for file in files if own.get(file.relative_to(folder).as_posix(), -1) != checksum(file)), None)
    if other or not folder.is_dir():
        cause = f"{other} was added or changed since the export" if own else f"{folder} exists and is no export"
        raise ZscError(f"{cause}, and exporting would destroy it. Choose a new folder.")
    if folder.resolve() == Path.cwd():
        raise ZscError("An export cannot take the place of the folder that you are working in. Choose a new folder.")


def _checksums(folder: Path) -> dict[str, int | None]:
    return {file.relative_to(folder).as_posix(): checksum(file) for file in sorted(folder.rglob("*")) if file.is_file()}


def _write(file: Path, text: str) -> None:
    file.write_bytes(text.encode(errors="backslashreplace"))
