"""Ordinary texts that belong to no task."""

from importlib.resources import files


def background_texts() -> list[str]:
    """Return about 200 short English texts on many subjects and in many styles, in a mixed order.

    A part can use them to measure how a model scores ordinary text. A language model wrote them for zsc.
    """
    return files(__package__).joinpath("background.txt").read_text(encoding="utf-8").splitlines()
