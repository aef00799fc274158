"""`zsc prompt`."""

from typing import Any

import click

import zsc
from zsc.cli import flags, inputs
from zsc.cli.destinations import check_outputs, output_path
from zsc.cli.saved_model import load_model
from zsc.runtime.user_files import replacing


@click.command()
@click.argument("file", type=flags.PATH, required=False)
@flags.labels
@flags.model
@flags.number("--rows", "Ask for the labels of N rows of FILE. [default: 200]")
@flags.file("-o --output", "Write the prompt to this text file.")
@flags.overwrite
@flags.pipeline
@flags.settings
@flags.plugin
@flags.fitting
@flags.thorough
@flags.answers
@flags.decisions
@flags.reading
@flags.machine
@flags.cluster
def prompt(**options: Any) -> None:
    """Write a prompt to paste into any chat window. `zsc run --reply` learns from the reply.

    Without FILE, it asks for words and made-up texts for the labels, and holds none of your texts. With FILE, it asks
    for the labels of the rows that zsc would learn most from, and holds their texts.
    """
    file, labels = options["file"], inputs.given_labels(options)
    options["loaded"] = loaded = options["model"] and load_model(options | {"teacher": "none"}, labels)
    if (labels := list(options["loaded"].labels) if loaded else labels) is None:
        raise zsc.ZscError('No labels are given. Add --labels "billing,shipping,returns", or --labels-file.')
    if file is None and options["rows"]:
        raise zsc.ZscError("--rows needs a file of texts. Name one, as in `zsc prompt tickets.csv --rows 200`.")
    check_outputs(options, inputs.input_paths(file, options))
    if file is None:
        parts = zsc.knowledge_prompts(inputs.make_classifier(inputs.read_replies(labels, options).labels, options))
        holds = "none of your texts" + ("" if options["about"] else ". It works best if --about says what they are")
    else:
        parts = _for_answers(inputs.open_texts(file, options, loaded), labels, options)
        holds = "texts from your file, with e-mail addresses, telephone numbers and long numbers masked, but not names"
    if len(parts) > 1:
        heading = "===== Part {} of {}. Paste it into the chat by itself. =====\n\n{}"
        parts = [heading.format(number, len(parts), part) for number, part in enumerate(parts, 1)]
    if path := output_path(options):
        with replacing(path, overwrite=options["overwrite"]) as draft:
            draft.write_text("\n\n".join(parts) + "\n", encoding="utf-8")
    else:
        click.echo("\n\n".join(parts))
    zsc.notice(f"{path or 'This prompt'} holds {holds}.", always=file is not None)
    it, reply = (f"its {len(parts)} parts, one at a time,", "all the replies") if parts[1:] else ("it", "the reply")
    zsc.notice(f"Paste {it} into any chat window, save {reply} in a text file, and give that to zsc run as --reply.")


def _for_answers(texts: "zsc.Texts", labels: list[zsc.Label], options: dict[str, Any]) -> list[str]:
    labels, replied = inputs.read_replies(labels, options, texts)
    taught = dict(
        zsc.AnswersFile(options["answers"], encoding=options["answers_encoding"]) if options["answers"] else {}
    )
    # The chat is the teacher here, whoever the recipe names.
    classifier = inputs.make_classifier(labels, options | {"teacher": "none"})
    classifier.fit(*inputs.texts_and_y(texts, options), answers=taught, model_answers=replied)
    return zsc.answer_prompts(
        classifier, texts, asked=[*replied, *taught], **inputs.keywords_for(zsc.answer_prompts, options)
    )
