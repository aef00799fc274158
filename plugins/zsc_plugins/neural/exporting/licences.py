"""The licence of a model, found without the network."""

import re

from zsc_plugins.neural.checkpoints import Checkpoint

# As the models' pages on the hub state them. zsc does not download those pages.
KNOWN = {
    "sentence-transformers/all-mpnet-base-v2": "Apache-2.0",
    "sentence-transformers/all-MiniLM-L6-v2": "Apache-2.0",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": "Apache-2.0",
    "FacebookAI/roberta-base": "MIT",
    "FacebookAI/roberta-large": "MIT",
    "google/flan-t5-base": "Apache-2.0",
    "google/flan-t5-small": "Apache-2.0",
    "google-bert/bert-base-uncased": "Apache-2.0",
    "google-bert/bert-base-cased": "Apache-2.0",
}
_IN_CARD = re.compile(r"\A---\n(?:(?!---).*\n)*?license: *['\"]?([\w.+-]+)")


def licence_of(checkpoint: Checkpoint) -> str:
    """It is empty if the model is none of zsc's own choice, and has no card that names one."""
    card = checkpoint.folder / "README.md"
    stated = card.is_file() and _IN_CARD.match(card.read_text("utf-8-sig", errors="replace"))
    return KNOWN.get(checkpoint.name) or (stated[1] if stated else "")
