"""LOTClass (Meng et al., 2020): learn from the words that a masked model could swap for a label's name."""

from pathlib import Path

import zsc
from zsc_plugins.lotclass.category_vocabulary import CategoryVocabulary
from zsc_plugins.lotclass.masked_category import MaskedCategory
from zsc_plugins.standard.recipe_files import recipes_beside


@zsc.hookimpl
def zsc_knowledge_sources() -> dict[str, type]:
    return {"category-vocabulary": CategoryVocabulary}


@zsc.hookimpl
def zsc_scorers() -> dict[str, type]:
    return {"masked-category": MaskedCategory}


@zsc.hookimpl
def zsc_pipelines() -> dict[str, Path]:
    return recipes_beside(__file__)
