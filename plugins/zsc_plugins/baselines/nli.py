"""The `nli` scorer: the method of the Hugging Face zero-shot pipeline."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

import zsc
from zsc_plugins.neural.checkpoints import Checkpoint
from zsc_plugins.neural.hardware import chosen_device, torch_precision, working_on
from zsc_plugins.neural.pretrained import Pretrained
from zsc_plugins.neural.tokens import SLOT, Frame
from zsc_plugins.standard.anchors import check_templates

_PAIRS_A_STEP = 256
_HYPOTHESIS_TOKENS = 64
# Room for the special tokens, and for the one or two that a cut text can gain when it is tokenized again.
_SPARE_TOKENS = 16


@dataclass(frozen=True)
class Entailment(Pretrained):
    """Asks a model whether each text implies a sentence about each label. The model runs once for every pair of a text
    and a label, so many labels make it slow.
    """

    model: Path | str = "facebook/bart-large-mnli"
    template: str = "This example is {}."
    """The sentence that a text should imply, known as the hypothesis. `{}` stands for the label's names."""

    gives_fits: ClassVar[bool] = True
    reads_negation: ClassVar[bool] = True
    state_version: ClassVar[int] = 2

    def upgrade(self, state: zsc.State, version: int) -> zsc.State:
        return {**state, "hypothesis_tokens": 64, "spare_tokens": 16}

    def check(self) -> None:
        check_templates([self.template])

    def model_info(self) -> zsc.ModelInfo:
        checkpoint = self._checkpoint
        return zsc.ModelInfo(checkpoint.name, checkpoint.revision, torch_precision(self.precision, chosen_device()))

    def fit(self, words: zsc.Verbalizer, task: zsc.Task) -> zsc.State:
        hypotheses = [self.template.replace(SLOT, ", ".join(label.names)) for label in task.labels]
        return {"hypotheses": hypotheses, "hypothesis_tokens": _HYPOTHESIS_TOKENS, "spare_tokens": _SPARE_TOKENS}

    def load(self, state: zsc.State) -> Callable[[Sequence[str]], zsc.Scores]:
        from zsc_plugins.neural.torch_network import Batcher

        yes, no = _verdict_columns(self._checkpoint)
        tokenizer, model = _classifier(self._checkpoint, self.model_info().precision, chosen_device())
        batcher = Batcher(chosen_device())
        hypotheses = self._cut(state["hypotheses"], Frame([], [], state["hypothesis_tokens"]))
        frame = self._frame_beside(state["hypothesis_tokens"] + state["spare_tokens"])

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
            premises, step, parts = self._cut(texts, frame), max(1, _PAIRS_A_STEP // len(hypotheses)), []
            with zsc.progress("Testing entailment", len(texts)) as advance:
                for start in range(0, len(texts), step):
                    parts.append(verdicts(premises[start : start + step]))
                    advance(len(parts[-1]))
            logits = np.concatenate(parts)
            return zsc.Scores(logits[..., yes], fits=logits[..., yes] > logits[..., no])

        return score

    @property
    def _frame(self) -> Frame:
        return self._frame_beside(_HYPOTHESIS_TOKENS + _SPARE_TOKENS)

    def _frame_beside(self, taken: int) -> Frame:
        if (limit := self._tokens.limit) <= taken:
            raise zsc.ZscError(
                f"The model {self.model} reads only {limit} tokens at once, which is too few for a text and a label "
                "together. Use a model such as facebook/bart-large-mnli."
            )
        return Frame([], [], min(self.max_tokens, limit - taken))

    def _cut(self, texts: Sequence[str], frame: Frame) -> list[str]:
        rows = zip(texts, self._tokens.too_long(texts, frame), self._tokens.framed(texts, frame), strict=True)
        return [self._tokens.text(ids) if too_long else text for text, too_long, ids in rows]


def _verdict_columns(checkpoint: Checkpoint) -> tuple[int, int]:
    """Which of the model's outputs mean entailment, and its opposite."""
    outputs = checkpoint.settings("config.json").get("id2label") or {}
    names = {str(name).lower(): int(column) for column, name in outputs.items()}
    yes = [column for name, column in names.items() if name.startswith("entail")]
    no = [column for name, column in names.items() if name.startswith(("contra", "not"))]
    if not (yes and no):
        raise zsc.ZscError(
            f"{checkpoint.name} is not an entailment model, since it was not trained to say whether one text implies "
            "another. Use a model such as facebook/bart-large-mnli."
        )
    return yes[0], no[0]


@zsc.loaded_once
def _classifier(checkpoint: Checkpoint, precision: str, device: str) -> tuple[Any, Any]:
    from zsc_plugins.neural.torch_models import load_model, load_tokenizer

    tokenizer = load_tokenizer(checkpoint)
    if tokenizer.pad_token is None:
        raise zsc.ZscError(
            f"The model {checkpoint.name} has no padding token, so it cannot read several texts at once. "
            "Use a model such as facebook/bart-large-mnli."
        )
    # The first call changes the tokenizer's settings, which fails if another thread is using it.
    tokenizer("a", "a", split_special_tokens=True)
    model = load_model(checkpoint, "AutoModelForSequenceClassification", precision)
    with working_on(device):
        return tokenizer, model.to(device)
