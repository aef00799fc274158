"""PLST (Zhu et al., 2022): label words from the concepts of the texts' entities, scored by a masked model."""

import zsc
from zsc_plugins.plst.prompt import Prompt


@zsc.hookimpl
def zsc_scorers() -> dict[str, type]:
    return {"prompt": Prompt}
