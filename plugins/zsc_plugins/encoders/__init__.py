"""The parts that run a transformer: the encoders, and the entailment scorer."""

import zsc
from zsc_plugins.encoders.mask import Mask
from zsc_plugins.encoders.nli import Entailment
from zsc_plugins.encoders.sentence import Sentence, SmallSentence


@zsc.hookimpl
def zsc_encoders() -> dict[str, type]:
    return {"sentence": Sentence, "sentence-small": SmallSentence, "mask": Mask}


@zsc.hookimpl
def zsc_scorers() -> dict[str, type]:
    return {"nli": Entailment}
