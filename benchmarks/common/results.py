"""Results that are saved as they come, so that a stopped benchmark resumes, and Markdown tables of them."""

import argparse
import hashlib
import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

OUT = Path(__file__).parents[1] / "out"


class Results:
    """One benchmark's results, a file each in benchmarks/out/NAME/. Delete a file to have it measured again."""

    def __init__(self, name: str, out: Path = OUT) -> None:
        self.folder = out / name

    def find(self, key: Mapping[str, Any]) -> Any:
        """What was saved under the key, or None. The key holds all that the result depends on."""
        file = self._file(key)
        return json.loads(file.read_bytes())["result"] if file.exists() else None

    def get(self, key: Mapping[str, Any], measure: Callable[[], Any]) -> Any:
        """What was saved under the key, or else what `measure` returns, which must be fit for JSON."""
        file = self._file(key)
        if not file.exists():
            content = json.dumps({"key": key, "result": measure()}, indent=1, default=str)
            self.folder.mkdir(parents=True, exist_ok=True)
            draft = file.with_suffix(".draft")
            draft.write_text(content, encoding="utf-8")
            draft.replace(file)
        return self.find(key)

    def _file(self, key: Mapping[str, Any]) -> Path:
        digest = hashlib.sha256(json.dumps(key, sort_keys=True, default=str).encode()).hexdigest()
        return self.folder / f"{digest[:16]}.json"


def print_sections(
    description: str, sections: Mapping[str, Callable[[Any], str]], bench: Callable[..., Any], files: Sequence[str] = ()
) -> None:
    """A benchmark's command line. Each section is given what `bench` makes of the data's folder and of the `files`."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, required=True)
    for file in files:
        parser.add_argument(f"--{file}", type=Path, metavar="FILE")
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"Of {', '.join(sections)}. By default, all.")
    arguments = parser.parse_args()
    paths = [arguments.data, *(getattr(arguments, file) for file in files)]
    for name in arguments.sections or sections:
        print(f"## {name}\n\n{sections[name](bench(*paths))}\n", flush=True)


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """The first column is aligned left and the others right. A float gets one decimal, and None an empty cell."""

    def line(cells: Iterable[object]) -> str:
        shown = ("" if cell is None else f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in cells)
        return f"| {' | '.join(shown)} |"

    return "\n".join([line(header), "|---|" + "--:|" * (len(header) - 1), *map(line, rows)])
