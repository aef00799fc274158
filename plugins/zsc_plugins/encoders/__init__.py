"""The encoders that run a transformer."""

import zsc
from zsc_plugins.encoders.contextual import Contextual
from zsc_plugins.encoders.mask import Mask
from zsc_plugins.encoders.reply import Reply
from zsc_plugins.encoders.sentence import Sentence, SmallSentence


@zsc.hookimpl
def zsc_encoders() -> dict[str, type]:
    return {
        "sentence": Sentence,
        "sentence-small": SmallSentence,
        "mask": Mask,
        "reply": Reply,
        "contextual": Contextual,
    }
