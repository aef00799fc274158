"""The last step of a fit with `sentiment`: learning from the tones that came with the examples' labels."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from zsc.contract.kinds import SENTIMENT, TEACHER
from zsc.contract.sentiment import topic_and_tone
from zsc.model.cleaning import Cleaning
from zsc.model.fitting.active_learning import Answers, earlier_answers
from zsc.model.fitting.preparation import Prepared
from zsc.model.model import Model, Tones
from zsc.model.passages.finding import find_passages
from zsc.model.predicting.predictor import Predictor
from zsc.model.texts import text_digest


def with_tones(prepared: Prepared, model: Model, answers: Iterable[Answers], known: Tones) -> Model:
    """Later `answers` overrule earlier ones, and the user's examples all. `known` are a loaded model's tones."""
    assembly, other = prepared.assembly, prepared.rules.other
    (part,) = assembly.stage(SENTIMENT)
    earlier = prepared.start.states.get(part.name) if prepared.start else None
    said = [item for own in answers for item in earlier_answers(prepared.task, own).items()]
    said += [(text, (label,)) for text, label in prepared.as_given]
    # A new fit learns again from those of a loaded model's examples whose texts are at hand.
    new = {text: dict(known.get(text_digest(text).hex(), {})) for text in ([] if earlier else prepared.given)}
    for text, labels in said:
        digest = text_digest(text).hex()
        for topic, tone in map(topic_and_tone, labels):
            if tone and digest in model.known and topic in (model.known[digest] or [other]):
                new.setdefault(text, {})[topic] = tone
                if earlier and known.get(digest, {}).get(topic) == tone:
                    del new[text][topic]
    new = {text: new[text] for text in sorted(new) if new[text]}
    if earlier and not new and part.name in model.states:
        return model

    texts, even = Cleaning(assembly).texts(list(new)), np.ones((len(new), len(model.labels)))
    found = find_passages(Predictor(model, assembly), texts, list(map(list, new.values())), even)
    tones = [tone for own in new.values() for tone in own.values()]
    state = part.fit([one.mention for own in found for one in own], tones, earlier)
    digests = (text_digest(text).hex() for text in new)
    known = {**known, **{one: {**known.get(one, {}), **own} for one, own in zip(digests, new.values(), strict=True)}}
    model = replace(model, recipe=assembly.recipe().without(TEACHER.key), rules=prepared.rules, tones=known)
    return replace(model, states={**model.states, part.name: state}).with_models(assembly.parts_of([part]))
