"""Knowledge sources, and the encoder that shares Numberbatch's loader."""

import zsc
from zsc_knowledge.hearst import Hearst
from zsc_knowledge.numberbatch import Numberbatch
from zsc_knowledge.probase import Probase
from zsc_knowledge.vocabulary import Vocabulary
from zsc_knowledge.word_vectors import WordVectors
from zsc_knowledge.wordlist import WordList
from zsc_knowledge.wordnet import WordNet


@zsc.hookimpl
def zsc_knowledge_sources() -> dict[str, type]:
    return {
        "hearst": Hearst,
        "numberbatch": Numberbatch,
        "probase": Probase,
        "vocabulary": Vocabulary,
        "wordlist": WordList,
        "wordnet": WordNet,
    }


@zsc.hookimpl
def zsc_encoders() -> dict[str, type]:
    return {"word-vectors": WordVectors}
