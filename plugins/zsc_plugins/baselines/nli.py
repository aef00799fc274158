"""The `nli` scorer: the method of the Hugging Face zero-shot pipeline."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

import zsc
from zsc_plugins.neural.checkpoints import Checkpoint
from zsc_plugins.neural.hardware import chosen_device, torch_precision
from zsc_plugins.neural.pretrained import Pretrained
from zsc_plugins.neural.tokens import SLOT, Frame

_PAIRS_A_STEP = 256
_HYPOTHESIS_TOKENS = 64


@dataclass(frozen=True)
class Entailment(Pretrained):
    """Asks an entailment model whether a text implies each label: one pass for every text and label."""

    model: Path | str = "facebook/bart-large-mnli"
    template: str = "This example is {}."
    """The hypothesis; `{}` stands for the label's names."""

    gives_fits: ClassVar[bool] = True

    def check(self) -> None:
        if SLOT not in self.template:
            raise zsc.ZscError(f"The template {self.template!r} needs a {SLOT} for the label, as in 'It is {SLOT}.'")

    def model_info(self) -> zsc.ModelInfo:
        checkpoint = self._checkpoint
        return zsc.ModelInfo(checkpoint.name, checkpoint.revision, torch_precision(self.precision, chosen_device()))

    def fit(self, words: zsc.Verbalizer, task: zsc.Task) -> zsc.State:
        return {"hypotheses": [self.template.replace(SLOT, ", ".join(label.names)) for label in task.labels]}

    def load(self, state: zsc.State) -> Callable[[Sequence[str]], zsc.Scores]:
        from zsc_plugins.neural.torch_network import Batcher

        yes, no = _verdict_columns(self._checkpoint)
        tokenizer, model = _classifier(self._checkpoint, self.model_info().precision, chosen_device())
        batcher = Batcher(chosen_device())
        hypotheses = self._cut(state["hypotheses"], Frame([], [], _HYPOTHESIS_TOKENS))

        def verdicts(texts: list[str]) -> zsc.Array:
            premises = [text for text in texts for _ in hypotheses]
            pairs = tokenizer(premises, hypotheses * len(texts), split_special_tokens=True)

            def forward(batch: list[int]) -> Any:
                inputs = tokenizer.pad(
                    {key: [rows[i] for i in batch] for key, rows in pairs.items()}, return_tensors="pt"
                )
                return model(**inputs.to(model.device)).logits

            logits = dict(batcher.run([len(ids) for ids in pairs["input_ids"]], forward))
            return np.stack([logits[index] for index in range(len(premises))]).reshape(len(texts), len(hypotheses), -1)

        def score(texts: Sequence[str]) -> zsc.Scores:
            premises, step, parts = self._cut(texts, self._frame), max(1, _PAIRS_A_STEP // len(hypotheses)), []
            with zsc.progress("Testing entailment", len(texts)) as advance:
                for start in range(0, len(texts), step):
                    parts.append(verdicts(premises[start : start + step]))
                    advance(len(parts[-1]))
            logits = np.concatenate(parts)
            return zsc.Scores(logits[..., yes], fits=logits[..., yes] > logits[..., no])

        return score

    @property
    def _frame(self) -> Frame:
        # Cut texts are tokenized again, which can add a token or two.
        return Frame([], [], min(self.max_tokens, self._tokens.limit - _HYPOTHESIS_TOKENS - 16))

    def _cut(self, texts: Sequence[str], frame: Frame) -> list[str]:
        rows = zip(texts, self._tokens.too_long(texts, frame), self._tokens.framed(texts, frame), strict=True)
        return [self._tokens.text(ids) if too_long else text for text, too_long, ids in rows]


def _verdict_columns(checkpoint: Checkpoint) -> tuple[int, int]:
    """Which of the model's outputs mean entailment, and its opposite."""
    names = {
        name.lower(): int(column) for column, name in checkpoint.settings("config.json").get("id2label", {}).items()
    }
    yes = [column for name, column in names.items() if name.startswith("entail")]
    no = [column for name, column in names.items() if name.startswith(("contra", "not"))]
    if not (yes and no):
        raise zsc.ZscError(f"{checkpoint.name} is not an entailment model. Use one such as facebook/bart-large-mnli.")
    return yes[0], no[0]


@zsc.loaded_once
def _classifier(checkpoint: Checkpoint, precision: str, device: str) -> tuple[Any, Any]:
    from zsc_plugins.neural.torch_models import load_model, load_tokenizer

    return load_tokenizer(checkpoint), load_model(checkpoint, "AutoModelForSequenceClassification", precision).to(
        device
    )
