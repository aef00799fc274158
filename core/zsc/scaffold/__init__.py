"""Writing a new plugin's package."""

import re
from pathlib import Path

from zsc.contract.errors import ZscError, did_you_mean
from zsc.parts.options import NONE
from zsc.parts.registry import Registry
from zsc.runtime.atomic import written_whole
from zsc.scaffold.commands import KINDS_BY_NAME, next_commands, stage_with

__all__ = ["KINDS_BY_NAME", "next_commands", "write_plugin"]

# The name goes into Python, TOML, a path and a shell command, and this much is safe in all four.
_NAME = re.compile(r"[A-Za-z][A-Za-z0-9]*([-_][A-Za-z0-9]+)*")
_MAX_NAME_CHARACTERS = 40


def write_plugin(name: str, kind: str, parent: Path) -> Path:
    """Make the folder `name` in `parent`: an installable package that offers one working part, with its tests."""
    import jinja2

    _check(name, kind, parent)
    words = re.split("[-_]", name.lower())
    module = "_".join(["zsc", "plugin", *words])
    # With its kind at the end, the class's name is no keyword.
    ending = "Source" if kind == "knowledge" else kind.capitalize()
    part_class = "".join(map(str.capitalize, words)).removesuffix(ending) + ending
    values = {
        "name": name,
        "kind": kind,
        "part_kind": KINDS_BY_NAME[kind],
        "module": module,
        "part_class": part_class,
        "stage": stage_with(name, kind),
        "commands": next_commands(name, kind),
    }
    sources = {
        "pyproject.toml": "pyproject.toml",
        "README.md": "README.md",
        f"src/{module}/__init__.py": f"{kind}.py",
        f"tests/test_{module}.py": "test.py",
    }
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__name__),
        undefined=jinja2.StrictUndefined,
        keep_trailing_newline=True,
        trim_blocks=True,
    )
    try:
        with written_whole(parent / name) as draft:
            for file, template in sources.items():
                (draft / file).parent.mkdir(parents=True, exist_ok=True)
                (draft / file).write_text(templates.get_template(f"{template}.jinja").render(values), encoding="utf-8")
    except OSError as error:
        raise ZscError(f"Cannot write the plugin in {parent}: {error.strerror}. Use another folder.") from error
    return parent / name


def _check(name: str, kind: str, parent: Path) -> None:
    if kind not in KINDS_BY_NAME:
        raise ZscError(
            f"No kind of part is named {kind!r}.{did_you_mean(kind, KINDS_BY_NAME)} "
            f"Choose from: {', '.join(KINDS_BY_NAME)}."
        )
    if not _NAME.fullmatch(name) or len(name) > _MAX_NAME_CHARACTERS:
        raise ZscError(
            f"{name!r} cannot name a plugin. Use up to {_MAX_NAME_CHARACTERS} ASCII letters, digits and hyphens, "
            "beginning with a letter, as in my-glossary."
        )
    if (parent / name).exists() or (parent / name).is_symlink():
        raise ZscError(f"{parent / name} exists already. Choose another name, or move it away.")
    if name == NONE or any(offer.plugin.built_in for offer in Registry().parts.get(name, ())):
        raise ZscError(f"{name!r} has a meaning in recipes already. Choose another name, such as my-{name}.")
