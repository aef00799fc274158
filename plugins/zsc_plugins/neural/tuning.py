"""The loops that tune a model, on examples or on its own answers. Importing this module imports torch."""

import math
import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import torch

import zsc
from zsc_plugins.neural.hardware import turn_on
from zsc_plugins.neural.tuned_network import Network
from zsc_plugins.neural.tuning_options import TuningOptions

WEIGHT_DECAY = 0.01
LONGEST_GRADIENT = 1.0
_STEPS_A_TARGET = 50


class Head(torch.nn.Module):
    """Turns vectors into class logits. Its own parameters are tuned along with the network's."""

    # Their rate, if it is not the network's.
    learning_rate: float | None = None


@contextmanager
def seeded(seed: int, device: torch.device) -> Iterator[None]:
    """Make torch's random choices repeatable, and leave the caller's generators as they were."""
    with turn_on(device), torch.random.fork_rng([device] if device.type == "cuda" else []):
        torch.manual_seed(seed)
        yield


def tune(network: Network, head: Head, task: zsc.Task, options: TuningOptions) -> zsc.State:
    """Lower the examples' cross-entropy, in place. Gives each epoch's mean loss, and the epoch that was kept.

    The caller must be `working_on` the network's device.
    """
    shuffler = random.Random(task.seed)
    training, validation = _split(task, options.validation_share, shuffler)
    model = torch.nn.ModuleList([network.module, head.to(network.device)])
    steps = options.epochs * math.ceil(len(training) / options.batch_size)
    learn = _learning(network, head, options.learning_rate, steps)

    def columns(examples: Sequence[zsc.Example]) -> torch.Tensor:
        return torch.tensor([task.ids.index(example.label) for example in examples], device=network.device)

    def step(batch: Sequence[zsc.Example]) -> float:
        loss = learn([example.text for example in batch], columns(batch))
        advance(1)
        return loss * len(batch)

    @torch.no_grad()
    def right_in_validation() -> int:
        vectors = torch.as_tensor(network.vectors([example.text for example in validation]), device=network.device)
        return int((head(vectors).argmax(dim=1) == columns(validation)).sum())

    losses, kept_epoch, most_right = [], options.epochs, 0
    best: dict[str, torch.Tensor] = {}
    with seeded(task.seed, network.device), zsc.progress("Tuning", steps) as advance:
        for epoch in range(1, options.epochs + 1):
            model.train()
            shuffler.shuffle(training)
            starts = range(0, len(training), options.batch_size)
            losses.append(sum(step(training[start : start + options.batch_size]) for start in starts) / len(training))
            model.eval()
            if validation and (right := right_in_validation()) >= most_right:
                kept_epoch, most_right = epoch, right
                best.clear()
                best.update({name: value.detach().to("cpu", copy=True) for name, value in model.named_parameters()})
    if best:
        # Not strict, since tied weights are listed once.
        model.load_state_dict(best, strict=False)
    return {"losses": losses, "kept_epoch": kept_epoch}


def sharpen(network: Network, head: Head, task: zsc.Task, options: TuningOptions) -> None:
    """LOTClass's self-training, in place: the targets are the model's own probabilities, squared and evened out.

    The caller must be `working_on` the network's device.
    """
    shuffler, size = random.Random(task.seed), options.batch_size
    texts = [text for _ in range(options.epochs) for text in shuffler.sample(task.texts, len(task.texts))]
    learn = _learning(network, head, options.learning_rate, math.ceil(len(texts) / size))
    with seeded(task.seed, network.device), zsc.progress("Self-training", len(texts)) as advance:
        for start in range(0, len(texts), _STEPS_A_TARGET * size):
            some = texts[start : start + _STEPS_A_TARGET * size]
            with torch.no_grad():
                chances = head(torch.as_tensor(network.vectors(some), device=network.device)).log_softmax(dim=1)
                targets = (2 * chances - chances.logsumexp(dim=0)).softmax(dim=1)
            network.module.train()
            for at in range(0, len(some), size):
                learn(some[at : at + size], targets[at : at + size])
                advance(len(some[at : at + size]))
            network.module.eval()


def _learning(network: Network, head: Head, rate: float, steps: int) -> Callable[[Sequence[str], torch.Tensor], float]:
    """The function that takes one step on some texts, towards their columns or probabilities, and gives the loss."""
    model, optimiser = torch.nn.ModuleList([network.module, head]), _optimiser(network, head, rate)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: 1 - step / steps)

    def learn(texts: Sequence[str], targets: torch.Tensor) -> float:
        loss = torch.nn.functional.cross_entropy(head(network(texts)), targets)
        if not loss.isfinite():
            raise zsc.ZscError(
                f"Tuning diverged: the model's errors grew without limit at a learning_rate of {rate}. Set a lower one."
            )
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(model.parameters(), LONGEST_GRADIENT, foreach=network.device.type != "mps")
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        return loss.item()

    return learn


def _split(task: zsc.Task, share: float, shuffler: random.Random) -> tuple[list[zsc.Example], list[zsc.Example]]:
    """The examples to tune on, and those that pick the epoch."""
    by_label = defaultdict(list)
    for example in task.examples:
        by_label[example.label].append(example)
    if missing := [label for label in task.ids if label not in by_label]:
        zsc.warn(
            f"{len(missing)} of the labels, such as {missing[0]!r}, have no example, so tuning teaches the model to "
            "avoid them. Give some examples of every label."
        )
    training, validation = [], []
    for own in by_label.values():
        shuffler.shuffle(own)
        set_aside = min(round(share * len(own)), len(own) - 1)
        validation += own[:set_aside]
        training += own[set_aside:]
    if share and not validation:
        raise zsc.ZscError(
            f"A validation_share of {share} sets none of the {len(training)} examples aside. "
            "Give more examples of each label, raise the share, or set it to 0."
        )
    return training, validation


def _optimiser(network: Network, head: Head, rate: float) -> torch.optim.Optimizer:
    weights = list(network.module.parameters())
    groups: list[dict[str, Any]] = [
        {"params": [weight for weight in weights if weight.ndim > 1], "weight_decay": WEIGHT_DECAY},
        # Biases and layer norms.
        {"params": [weight for weight in weights if weight.ndim <= 1]},
        {"params": list(head.parameters()), "lr": head.learning_rate or rate},
    ]
    # With few examples in a step, most of the time goes on moving weights through memory. Fused, that happens once.
    return torch.optim.AdamW(groups, lr=rate, weight_decay=0, fused=True)
