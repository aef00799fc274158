"""The running zsc as a wheel that asks only for the libraries which prediction needs.

An installed package has no pyproject.toml to build from, and the machine may have no build tools. So the few files
that make a zip archive a wheel are written here.
"""

import hashlib
import zipfile
from base64 import urlsafe_b64encode
from collections.abc import Iterator
from contextlib import suppress
from importlib import metadata, resources
from pathlib import Path

from zsc.parts.registry import DISTRIBUTION

LIBRARIES = (
    *("annotated-types", "click", "emoji", "fastapi", "filelock", "filetype", "icu4py", "joblib", "mail-parser-reply"),
    *("numpy", "onnxruntime", "openpyxl", "platformdirs", "pluggy", "prometheus-client", "pydantic", "regex"),
    *("rich", "safetensors", "selectolax", "tokenizers", "tomli-w", "uvicorn", "xlsxwriter"),
)
_KINDS = {".py", ".typed", ".toml", ".json", ".txt", ".csv", ".html", ".css", ".js", ".svg", ".jinja"}
# The command goes through this module, since `import zsc` must not change a program's settings.
_START = b"""\
import gc
import os

# NumPy's idle threads would spin while Python starts, which takes a tenth of a short run.
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "12")
gc.disable()
from zsc.cli import main

gc.freeze()
gc.enable()
"""


def own_packages() -> list[str]:
    plugins = metadata.distribution(DISTRIBUTION).entry_points.select(group="zsc")
    return sorted({"zsc", *(entry.module.partition(".")[0] for entry in plugins)})


def licence_text() -> str:
    return metadata.distribution(DISTRIBUTION).read_text("licenses/LICENSE") or ""


def write_wheel(folder: Path) -> str:
    """Write the wheel, and return its version."""
    own = metadata.distribution(DISTRIBUTION)
    files = dict(_sources()) | {"zsc_start.py": _START}
    # pip would take other code of the same version for installed already.
    code = hashlib.sha256(repr(files).encode()).hexdigest()[:8]
    version = f"{own.version.partition('+')[0]}+export.c{code}"
    stem = f"{DISTRIBUTION.replace('-', '_')}-{version}"
    fields = [f"Name: {DISTRIBUTION}", f"Version: {version}", f"Requires-Python: {own.metadata['Requires-Python']}"]
    plugins = [f"{one.name} = {one.value}" for one in own.entry_points.select(group="zsc")]
    described = {
        "METADATA": ["Metadata-Version: 2.1", *fields, *(f"Requires-Dist: {name}" for name in LIBRARIES)],
        "WHEEL": ["Wheel-Version: 1.0", "Generator: zsc", "Root-Is-Purelib: true", "Tag: py3-none-any"],
        "entry_points.txt": ["[console_scripts]", "zsc = zsc_start:main", "[zsc]", *plugins],
        "licenses/LICENSE": licence_text().splitlines(),
    }
    files |= {f"{stem}.dist-info/{name}": _lines(lines).encode() for name, lines in described.items()}
    record = f"{stem}.dist-info/RECORD"
    files[record] = _lines(
        [*(f"{name},{_hash(one)},{len(one)}" for name, one in files.items()), f"{record},,"]
    ).encode()
    with zipfile.ZipFile(folder / f"{stem}-py3-none-any.whl", "w") as wheel:
        for name, content in files.items():
            # With no date, equal code gives an equal wheel.
            wheel.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return version


def requirements(version: str) -> str:
    """They install the wheel beside the libraries' present versions."""
    return _lines(["--find-links .", f"{DISTRIBUTION}=={version}", *_pins()])


def _sources() -> Iterator[tuple[str, bytes]]:
    for package in own_packages():
        root = Path(str(resources.files(package)))
        for file in sorted(root.rglob("*")):
            place = file.relative_to(root.parent)
            # A checkout may also hold compiled files, and those of an editor.
            if file.suffix in _KINDS and file.is_file() and not any(part[0] == "." for part in place.parts):
                yield place.as_posix(), file.read_bytes()


def _pins() -> Iterator[str]:
    for name in LIBRARIES:
        # It may be here under another name, such as onnxruntime-gpu.
        with suppress(metadata.PackageNotFoundError):
            yield f"{name}=={metadata.version(name).partition('+')[0]}"


def _hash(content: bytes) -> str:
    return f"sha256={urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip('=')}"


def _lines(lines: list[str]) -> str:
    return "".join(f"{line}\n" for line in lines)
