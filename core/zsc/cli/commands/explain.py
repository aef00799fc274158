"""`zsc explain`."""

from pathlib import Path
from typing import Any

import click

import zsc
from zsc.cli import flags, inputs
from zsc.cli.display import bar, print_json, print_table

_WORDS_FOR, _WORDS_AGAINST = 10, 5
_LEAST_WEIGHT = 0.0005


@click.command()
@click.argument("model", type=flags.PATH, metavar="DIR")
@click.argument("text")
@flags.as_json
@flags.settings
@flags.plugin
@flags.machine
def explain(model: Path, text: str, **options: Any) -> None:
    """Show which words of TEXT drove the answer of the model that `zsc run --save DIR` kept.

    A word's weight is how far the confidence falls when the word is deleted. The strongest words are also tried in
    pairs, in case two say the same thing.
    """
    classifier = zsc.SavedModel(model, **inputs.keywords_for(zsc.SavedModel, options))
    explanation, (answer,) = classifier.explain(text), classifier.classify([text])
    if answer.ranking and answer.label != answer.ranking[0][0]:
        zsc.notice(f"The answer is withheld, so the words are those for the best label, {answer.ranking[0][0]!r}.")
    if options["as_json"]:
        print_json(explanation.to_dict())
    else:
        _show(explanation)


def _show(explanation: "zsc.Explanation") -> None:
    if explanation.confidence is None:
        click.echo("The text is blank or a non-answer, so it gets no label.")
        return
    click.echo(
        zsc.printable(f"{explanation.label or '(no label)'}, with a confidence of {explanation.confidence:.2f}\n")
    )
    for_it = [word for word in explanation.words if word.weight >= _LEAST_WEIGHT][:_WORDS_FOR]
    against = [word for word in explanation.words if word.weight <= -_LEAST_WEIGHT][-_WORDS_AGAINST:]
    if not (shown := for_it + against):
        click.echo("No single word decides it: the confidence stays the same without any one of them.")
        return
    largest = max(abs(weight) for _, weight in shown)
    rows = [(word, f"{weight:+.3f}", bar(weight / largest) if weight > 0 else "against") for word, weight in shown]
    print_table(["word", "weight", ""], rows, right=[1])
