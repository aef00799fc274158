"""`zsc eval`."""

import json
from pathlib import Path
from typing import Any

import click

import zsc
from zsc.cli import flags, inputs
from zsc.cli.destinations import check_outputs
from zsc.cli.figures import show_figures
from zsc.files.layout.names import answer_columns
from zsc.files.layout.text_columns import text_fields_like
from zsc.files.sheets.corrections import corrections_in
from zsc.files.sheets.examples import classes_in
from zsc.files.texts import table_of
from zsc.recipes.recipe import DEFAULT_PIPELINE
from zsc.recipes.resolving import share_settings


@click.command("eval")
@click.argument("file", type=flags.PATH)
@click.option("--label-column", default="label", metavar="NAME", show_default=True, help="Where the true labels are.")
@flags.labels
@click.option("--pipeline", "pipelines", metavar="NAME|FILE.toml", multiple=True, help="Repeatable. [default: auto]")
@click.option(
    "--shots", type=click.IntRange(0), metavar="K", help="Give K examples a class, from --examples or else FILE."
)
@click.option(
    "--seeds", type=click.IntRange(1), default=1, metavar="N", help="Repeat with N seeds; give mean and spread."
)
@click.option("--holdout", is_flag=True, help="Fit on half the texts and score the other half.")
@flags.as_json
@flags.settings
@flags.plugin
@flags.fitting
@flags.thorough
@flags.decisions
@flags.reading
@flags.report
@flags.overwrite
@flags.machine
@flags.cluster
def evaluate(**options: Any) -> None:
    """Measure pipelines on a labelled FILE, without showing them its labels.

    Without labels of your own, the classes are those in the label column. A --set applies to each pipeline that has
    the part.
    """
    with inputs.speaking(options):
        texts = inputs.open_texts(options["file"], options, expect=[options["label_column"]])
        check_outputs(options, inputs.input_paths(options["file"], options))
        given = inputs.given_labels(options)
        if options["scale"] and not given:
            raise zsc.ZscError("The file does not say in which order the steps are. Give them with --labels.")
        y = texts.labels(options["label_column"])
        _refuse_guesses(texts, options["label_column"])
        labels = given or classes_in(y, several=options["multi_label"])
        inputs.show_labels(labels)
        fitting = {
            "examples": inputs.read_examples(options, texts.text_columns),
            "unlabelled": list(inputs.unlabelled_texts(options, texts.text_columns)),
            **{name: options[name] for name in ("shots", "seeds", "holdout")},
        }
        pipelines = options["pipelines"] or [DEFAULT_PIPELINE]
        shares = share_settings(pipelines, options["settings"], options["plugins"], options["knowledge"] or None)
        results, reported = [], []
        for pipeline, settings in shares.items():
            classifier = inputs.make_classifier(labels, options | {"pipeline": pipeline, "settings": settings})
            evaluation = zsc.evaluate(classifier, texts, y, **fitting)
            results.append(evaluation.to_dict())
            reported += [evaluation] * bool(options["report"])

        if options["as_json"]:
            click.echo(json.dumps(results, indent=2))
        else:
            show_figures(results, options)
        if reported:
            zsc.write_comparison(
                reported, options["report"], title=Path(texts.name).name, overwrite=options["overwrite"]
            )
            zsc.notice(f"Wrote {options['report']}.")


def _refuse_guesses(texts: "zsc.Texts", name: str) -> None:
    table = table_of(texts)
    if not (columns := set(table.matching(name)).intersection(answer_columns(table.columns))):
        return
    found = corrections_in(table, text_fields_like(table, texts.text_columns), min(columns))
    # Where zsc has no record of the output, only the name tells it from a person's labels with their confidences.
    if found.guesses if found else "predicted" in name.casefold():
        raise zsc.ZscError(
            f"The column {name!r} of {texts.name} holds zsc's own guesses, so it cannot say how often zsc is right.\n"
            "Give --label-column a column that a person filled in, or check a sample of this file with `zsc audit`."
        )
