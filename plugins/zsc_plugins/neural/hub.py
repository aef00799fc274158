"""A model from the Hugging Face hub: found whole in the hub's cache, or else downloaded."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from typing import Any

import zsc
from zsc_plugins.neural.failures import first_line
from zsc_plugins.neural.model_files import SMALL_FILES, missing_files, modules_in, weight_files

_OTHER_FORMATS = ["onnx/*", "openvino/*", "coreml/*"]
# A model need not have these, but where it does, they change its vectors.
_SENTENCE_SETTINGS = ["modules.json", "sentence_bert_config.json", "config_sentence_transformers.json"]
_BY_HAND = "or copy the model to a folder and give that folder as the option `model`"


def snapshot_of(name: str, revision: str | None, with_pooling: bool) -> Path:
    """The model's folder, which is named for its commit. The network is used only if a file is missing."""
    from huggingface_hub import try_to_load_from_cache
    from huggingface_hub.errors import HFValidationError

    try:
        config = try_to_load_from_cache(name, "config.json", revision=revision)
    except HFValidationError as error:
        raise zsc.ZscError(
            f"Cannot fetch the model {name!r}: there is no such folder, and it is not a name on the Hugging Face hub. "
            "Check the path, or give a name such as sentence-transformers/all-MiniLM-L6-v2."
        ) from error

    missing: list[str] = []
    if isinstance(config, str) and not (missing := _missing_in_cache(name, Path(config).parent, with_pooling)):
        return Path(config).parent
    try:
        with _without_log():
            folder = _download(name, revision)
    except (zsc.ZscError, MemoryError):
        raise
    except Exception as error:  # The hub's client raises its own errors, and those of its HTTP library.
        raise zsc.ZscError(_explained(name, revision, error, missing)) from error
    if missing := missing_files(folder, with_pooling):
        raise zsc.ZscError(
            f"The model {name!r} has no {', '.join(missing)} on the hub, so zsc cannot run it. Choose another model."
        )
    _download_mark(folder).mkdir(parents=True, exist_ok=True)
    return folder


def _missing_in_cache(name: str, snapshot: Path, with_pooling: bool) -> list[str]:
    missing = missing_files(snapshot, with_pooling)
    absent = [file for file in _SENTENCE_SETTINGS if not (snapshot / file).exists()]
    # Finding out which files there should be takes a slow import.
    if not (with_pooling and absent):
        return missing
    # A copy that transformers fetched lacks the sentence settings, and must not pass for a model that has none.
    expected = _expected_files(name, snapshot)
    return missing + [file for file in absent if file in expected]


def _expected_files(name: str, snapshot: Path) -> list[str]:
    """The model's files on the hub. The hub's client keeps that list only for its newer releases' whole downloads."""
    import huggingface_hub

    with suppress(Exception):
        return [file.path for file in huggingface_hub.get_cached_repo_tree(name, revision=snapshot.name)]
    cached = huggingface_hub.try_to_load_from_cache(name, "modules.json", revision=snapshot.name)
    return [] if cached is huggingface_hub._CACHED_NO_EXIST or _download_mark(snapshot).exists() else ["modules.json"]


def _download_mark(snapshot: Path) -> Path:
    """Exists once zsc has fetched all of a snapshot. It lies in the hub's cache, and moves with the models."""
    return snapshot.parents[1] / ".zsc" / snapshot.name


def _download(name: str, revision: str | None) -> Path:
    from huggingface_hub import RepoFile, hf_hub_download, list_repo_tree, snapshot_download

    zsc.notice(f"Downloading the model {name} from Hugging Face. This happens once.")
    unseen = _bar_class(lambda amount: None)
    folder = Path(
        snapshot_download(
            name, revision=revision, allow_patterns=SMALL_FILES, ignore_patterns=_OTHER_FORMATS, tqdm_class=unseen
        )
    )
    # Out of reach of the hub, the call above gives whatever is on disk. This one fails, as it should.
    listed = list_repo_tree(name, recursive=True, revision=folder.name)
    sizes = {file.path: file.size for file in listed if isinstance(file, RepoFile)}
    # Each module has its own format: the weights of a dense layer are often older than the transformer's.
    places = [PurePosixPath(), *(module.path for module in modules_in(folder) if module.kind == "Dense")]
    weights = [file for place in places for file in weight_files(folder, place, sizes.__contains__)]
    wanted = [file for file in [*_SENTENCE_SETTINGS, *weights] if file in sizes and not (folder / file).exists()]
    with zsc.progress(f"Downloading {name}", sum(sizes[file] for file in wanted)) as advance:
        for file in wanted:
            hf_hub_download(name, file, revision=folder.name, tqdm_class=_bar_class(advance))
    return folder


def _bar_class(advance: Callable[[float], None]) -> Any:
    """Stands in for the hub's progress bars, which know nothing of zsc's quiet mode."""
    from huggingface_hub.utils.tqdm import tqdm

    class Bar(tqdm):
        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(*arguments, **options | {"disable": True})  # type: ignore[no-untyped-call]
            advance(options.get("initial", 0))

        def update(self, n: float | None = 1) -> None:
            advance(n or 0)

        # Without these two, the hub's client would count each byte on a second bar as well.
        def update_transfer(self, n: float | None = 1) -> None:
            pass

        def set_transfer_postfix_str(self, postfix: str, refresh: bool = False) -> None:
            pass

    return Bar


@contextmanager
def _without_log() -> Iterator[None]:
    """The hub's client logs each retry, and advice about tokens. What matters of that ends up in zsc's error."""
    from huggingface_hub.utils import logging

    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)


def _explained(name: str, revision: str | None, error: Exception, missing: list[str]) -> str:
    from huggingface_hub.errors import RepositoryNotFoundError, RevisionNotFoundError

    start = f"Cannot fetch the model {name!r}"
    if missing:
        start += f", whose copy on this machine lacks {', '.join(missing)}"
    for cause in (error, error.__cause__):
        status = getattr(getattr(cause, "response", None), "status_code", None)
        if isinstance(cause, RevisionNotFoundError):
            return f"{start}: the hub has no revision {revision!r} of it. Correct the option `revision`."
        if status in (401, 403) or isinstance(cause, RepositoryNotFoundError):
            return (
                f"{start}: there is no such folder, and the hub answered with status {status}. So the name is wrong, "
                "or the model is private or gated. Check the name. For a private or gated model, ask for access on "
                "its Hugging Face page, and set the environment variable HF_TOKEN to your access token."
            )
    advice = f"Check the name and the network, {_BY_HAND}."
    if missing == ["modules.json"]:
        advice += (
            " If the model is not from sentence-transformers, it has no such file: set the option pooling to mean."
        )
    return f"{start}: {first_line(error)}\n{advice}"
