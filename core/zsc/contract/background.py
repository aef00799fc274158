"""Ordinary texts that belong to no task."""

from importlib.resources import files


def background_texts() -> list[str]:
    """A few hundred short English texts, written for zsc, on many subjects and in many styles, well mixed.

    They show a part what a model makes of text in general.
    """
    return files(__package__).joinpath("background.txt").read_text(encoding="utf-8").splitlines()
