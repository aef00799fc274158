"""Writing a command for the user to paste."""

import re
import shlex
import subprocess
import sys
from collections.abc import Sequence


def command_line(words: Sequence[str]) -> str:
    return " ".join(map(quoted, ["zsc", *words]))


def quoted(word: object) -> str:
    text = str(word)
    if sys.platform != "win32":
        return shlex.quote(text)
    if re.fullmatch(r"[\w.:=/\\-]+", text):
        return text
    # cmd.exe and PowerShell act on signs such as & outside quotes, and the library quotes only what has a space.
    return f'"{subprocess.list2cmdline([f" {text}"])[2:]}'


def as_argument(file: object) -> str:
    """A file's name that no command would take for an option."""
    return f"./{file}" if str(file).startswith("-") else str(file)
