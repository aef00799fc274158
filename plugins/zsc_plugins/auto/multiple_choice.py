"""The `multiple-choice` scorer."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated, Any, TypeAlias

import numpy as np
from annotated_types import Ge

import zsc
from zsc_plugins.neural.checkpoints import Checkpoint
from zsc_plugins.neural.hardware import chosen_device, torch_precision, working_on
from zsc_plugins.neural.pretrained import Pretrained
from zsc_plugins.neural.tokens import SLOT, Frame

_LABELS = "{labels}"
# Twenty names of this length fit in one question.
_NAME_TOKENS = 20

Ids: TypeAlias = tuple[int, ...]


@dataclass(frozen=True)
class MultipleChoice(Pretrained):
    """Asks a small instruction-tuned model which label fits a text, and scores how likely it is to begin each name."""

    model: Path | str = "google/flan-t5-base"
    max_tokens: Annotated[int, Ge(2)] = 80
    """How much of a text the model reads, in tokens. If a text is longer, its middle is left out."""
    template: str = "Classify the text into one of these categories: {labels}. Text: {} Category:"
    """The question. `{labels}` stands for the list of the labels' names, and `{}` for the text."""

    def check(self) -> None:
        if self.template.count(SLOT) != 1 or _LABELS not in self.template:
            raise zsc.ZscError(
                f"The template {self.template!r} needs {_LABELS} for the labels and one {SLOT} for the text, "
                f"as in 'Choose from {_LABELS}. Text: {SLOT}'."
            )

    def model_info(self) -> zsc.ModelInfo:
        checkpoint, precision = self._checkpoint, torch_precision(self.precision, chosen_device())
        # T5 overflows in float16.
        return zsc.ModelInfo(checkpoint.name, checkpoint.revision, "float32" if precision == "float16" else precision)

    def fit(self, words: zsc.Verbalizer, task: zsc.Task) -> zsc.State:
        names = [
            " or ".join([word.text for word in words[label.id] if word.source == "name"] or label.names)
            for label in task.labels
        ]
        for at, ids in enumerate(self._tokens.ids(names)):
            if len(ids) > _NAME_TOKENS:
                names[at] = self._tokens.text(ids[:_NAME_TOKENS])
        return {"names": names}

    def load(self, state: zsc.State) -> Callable[[Sequence[str]], zsc.Scores]:
        return partial(self._score, state["names"])

    def _score(self, names: Sequence[str], texts: Sequence[str]) -> zsc.Scores:
        from zsc_plugins.neural.torch_network import Batcher

        model = _writer(self._checkpoint, self.model_info().precision, chosen_device())
        answers = _telling_starts([(*ids, *self._tokens.last) for ids in self._tokens.ids(names)])
        rows = [self._tokens.framed([text], self._frame_for(names, text))[0] for text in texts]
        found = dict(
            Batcher(chosen_device()).run(
                list(map(len, rows)), lambda batch: _log_likelihoods(model, [rows[at] for at in batch], answers)
            )
        )
        return zsc.Scores(np.array([found[at] for at in range(len(rows))]).reshape(len(rows), len(names)))

    def _frame_for(self, names: Sequence[str], text: str) -> Frame:
        # The model favours some places in the list, so each text gets its own order.
        listed = ", ".join(random.Random(text).sample(names, len(names)))
        before, after = self._tokens.ids([half.replace(_LABELS, listed).strip() for half in self.template.split(SLOT)])
        if len(before) + len(after) >= self._tokens.limit:
            raise zsc.ZscError(
                f"The names of {len(names):,} labels are more than the model {self.model} can read at once. "
                "Use fewer labels, or another scorer."
            )
        return Frame(self._tokens.first + before, after + self._tokens.last, self.max_tokens)


def _telling_starts(names: Sequence[Ids]) -> list[Ids]:
    """Each name's tokens, up to the first that sets it apart. The rest would only count against a long name."""
    starts = [[name[:end] for end in range(1, len(name) + 1)] for name in names]
    return [next((one for one in own if sum(one in other for other in starts) == 1), own[-1]) for own in starts]


def _log_likelihoods(model: Any, rows: Sequence[list[int]], answers: Sequence[Ids]) -> Any:
    """A row for each question, and a column for each answer. The answers share one pass, and cannot see one another."""
    import torch

    from zsc_plugins.neural.torch_models import padded

    stems = {answer[:-1] for answer in answers}
    longest = sorted(stems - {stem[:end] for stem in stems for end in range(len(stem))})
    steps = [(branch, stem[:end]) for branch, stem in enumerate(longest) for end in range(len(stem) + 1)]
    place_after = {start: place for place, (_, start) in enumerate(steps)}
    written = torch.tensor([start[-1] if start else model.config.decoder_start_token_id for _, start in steps])
    branches = torch.tensor([branch for branch, _ in steps])
    hidden = torch.where((branches[:, None] == branches).tril(), 0, torch.finfo(model.dtype).min).to(model.dtype)

    logits = model(
        **padded(rows, model),
        decoder_input_ids=written.expand(len(rows), -1).to(model.device),
        decoder_attention_mask=hidden.expand(len(rows), 1, -1, -1).to(model.device),
        use_cache=False,
    ).logits
    logs = logits.float().log_softmax(dim=-1)
    return torch.stack(
        [logs[:, [place_after[own[:end]] for end in range(len(own))], list(own)].sum(dim=1) for own in answers], dim=1
    )


@zsc.loaded_once
def _writer(checkpoint: Checkpoint, precision: str, device: str) -> Any:
    from zsc_plugins.neural.torch_models import load_model

    # Other models count places from the start, so their answers could not share a pass.
    if checkpoint.settings("config.json").get("model_type") not in ("t5", "mt5"):
        raise zsc.ZscError(f"{checkpoint.name} is not a T5 model. Use one such as google/flan-t5-base.")
    model = load_model(checkpoint, "AutoModelForSeq2SeqLM", precision)
    with working_on(device):
        return model.to(device)
