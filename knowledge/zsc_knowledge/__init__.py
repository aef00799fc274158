"""Knowledge sources, and the encoder that shares Numberbatch's loader."""

import zsc
from zsc_knowledge.hearst import Hearst
from zsc_knowledge.probase import Probase
from zsc_knowledge.vocabulary import Vocabulary
from zsc_knowledge.wordlist import WordList


@zsc.hookimpl
def zsc_knowledge_sources() -> dict[str, type]:
    return {
        "hearst": Hearst,
        "probase": Probase,
        "vocabulary": Vocabulary,
        "wordlist": WordList,
    }
