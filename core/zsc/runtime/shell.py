"""Writing a command for the user to paste."""

import shlex
import subprocess
import sys
from collections.abc import Sequence


def command_line(words: Sequence[str]) -> str:
    return (subprocess.list2cmdline if sys.platform == "win32" else shlex.join)(["zsc", *words])
