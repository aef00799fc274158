"""`PassageReader`: a model's answers together with each label's passage and tone."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial

from zsc.contract.kinds import SENTIMENT
from zsc.contract.sentiment import TONES, Mention
from zsc.contract.task import Scores
from zsc.model.decisions import Outcome, Remark, Rules
from zsc.model.languages import refuse_english_tones
from zsc.model.model import Model
from zsc.model.passages.finding import find_passages
from zsc.model.predicting.predictor import Predictor
from zsc.model.texts import text_digest
from zsc.recipes.assembly import Assembly
from zsc.recipes.resolving import own_or_default

_ALMOST_SURE = 0.9999


class PassageReader:
    def __init__(self, predictor: Predictor) -> None:
        self._predictor = predictor

    @cached_property
    def _tones(self) -> Callable[[Sequence[Mention]], Scores]:
        """A model that was fitted without tones needs nothing but its topics to read them."""
        part = own_or_default(self._predictor.assembly, SENTIMENT)
        self._predictor.check_models(*part.with_held())
        states = self._predictor.model.states
        return part.load(states[part.name] if part.name in states else part.fit([], [], None))  # type: ignore[no-any-return]

    def read(self, predictor: Predictor, rules: Rules, texts: Sequence[str]) -> Outcome:
        """`predictor` is the reader's own, or a view of it with other tiers."""
        if rules.sentiment and not predictor.assembly.stage(SENTIMENT):
            refuse_english_tones(texts)
        (outcome, cleaned), model = predictor.with_cleaned_texts(texts), predictor.model
        labels = {row: one.labels for row, one in enumerate(rules.decide(outcome, model.ids, 1)) if one.labels}
        clean = [cleaned[row] for row in labels]
        found = find_passages(predictor, clean, list(labels.values()), outcome.probabilities[list(labels)])
        mentions = [one.mention for own in found for one in own]
        chances = iter(self._tones(mentions).probabilities if rules.sentiment and mentions else ())
        remarks = {}
        for row, own in zip(labels, found, strict=True):
            known = model.tones.get(text_digest(texts[row]).hex(), {})
            for mention, quote, chance in own:
                tone, sure = "", 1.0
                if (table := next(chances, None)) is not None:
                    # A tone that the user gave stays.
                    given = known.get(mention.topic.id)
                    tone, sure = (given, 1.0) if given else (TONES[table.argmax()], float(table.max()))
                remarks[row, mention.topic.id] = Remark(tone, quote.text, min(chance * sure, _ALMOST_SURE))
        return outcome._replace(remarks=remarks)


def reading_passages(model: Model, rules: Rules, assembly: Assembly) -> Callable[[Sequence[str]], Outcome]:
    """What a cluster's worker loads."""
    predictor = Predictor(model, assembly)
    return partial(PassageReader(predictor).read, predictor, rules)
