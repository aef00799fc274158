"""`zsc eval`."""

from pathlib import Path
from typing import Any

import click

import zsc
from zsc.cli import flags, inputs
from zsc.cli.destinations import check_outputs
from zsc.cli.display import duration, print_json, print_table
from zsc.cli.inputs import Options
from zsc.files.sheets.corrections import refuse_guesses
from zsc.files.sheets.examples import classes_in
from zsc.recipes.recipe import DEFAULT_PIPELINE
from zsc.recipes.resolving import share_settings

_MEASURES = {
    "accuracy": "accuracy",
    "macro_f1": "macro-F1",
    "micro_f1": "micro-F1",
    "calibration_error": "calibration error",
    "answered": "answered",
    "tone_accuracy": "tone right",
    "pair_f1": "pair F1",
}


@click.command("eval")
@click.argument("file", type=flags.PATH)
@click.option("--label-column", default="label", metavar="NAME", show_default=True, help="Where the true labels are.")
@flags.labels
@click.option("--pipeline", "pipelines", metavar="NAME|FILE.toml", multiple=True, help="Repeatable. [default: auto]")
@flags.text("--shots", "K", "Give K examples a class, from --examples or else FILE.", type=click.IntRange(0))
@flags.number("--seeds", "Repeat with N seeds; give mean and spread.", default=1)
@flags.switch("--holdout", "Fit on half the texts and score the other half.")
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
    texts = inputs.open_texts(options["file"], options, expect=[options["label_column"]])
    check_outputs(options, inputs.input_paths(options["file"], options))
    given = inputs.given_labels(options)
    if options["scale"] and not given:
        raise zsc.ZscError("The file does not say in which order the steps are. Give them with --labels.")
    y = texts.labels(options["label_column"], sentiment=options["sentiment"])
    refuse_guesses(texts, options["label_column"])
    labels = given or classes_in(y, several=options["multi_label"], sentiment=options["sentiment"])
    inputs.show_labels(labels)
    labels, replied = inputs.read_replies(labels, options, texts)
    fitting = {
        "model_answers": replied,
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
        print_json(results)
    else:
        _show(results, options)
    if reported:
        zsc.write_comparison(reported, options["report"], title=Path(texts.name).name, overwrite=options["overwrite"])
        zsc.notice(f"Wrote {options['report']}.")


def _show(results: list[dict[str, Any]], options: Options) -> None:
    for result in results:
        first = result["runs"][0]
        classes = [
            (label, f"{own['rows']:,}", *(f"{100 * own[name]:.1f}" for name in ("precision", "recall", "f1")))
            for label, own in first["classes"].items()
        ]
        heading = result["pipeline"] + (" (first seed)" if options["seeds"] > 1 else "")
        print_table([heading, "rows", "precision", "recall", "F1"], classes, right=range(1, 5))
        if first["confusions"]:
            click.echo()
            print_table(["true", "taken for", "rows"], [own.values() for own in first["confusions"][:5]], right=[2])
        click.echo()
        # Of the thresholds that answer the same rows, the lowest is shown.
        distinct = {own["answered"]: own for own in reversed(first["thresholds"])}
        cutoffs = [
            (f"{own['min_confidence']:.2f}", f"{100 * own['answered']:.1f}", f"{100 * own['accuracy']:.1f}")
            for own in reversed(distinct.values())
        ]
        print_table(["--min-confidence", "% answered", "% of those right"], cutoffs, right=(1, 2))
        click.echo()

    several, withholds = options["multi_label"] or options["sentiment"], options["abstain"] or options["min_confidence"]
    optional = {"micro_f1": several, "answered": withholds}
    measures = [name for name in _MEASURES if optional.get(name, name in results[0])]

    def figure(result: dict[str, Any], name: str) -> str:
        return f"{100 * result[name]:.1f}" + (
            f" \u00b1 {100 * result['spread'][name]:.1f}" if options["seeds"] > 1 else ""
        )

    rows = [
        (
            result["pipeline"],
            f"{result['rows']:,}",
            *(figure(result, name) for name in measures),
            duration(result["seconds"]),
        )
        for result in results
    ]
    print_table(["pipeline", "rows", *(_MEASURES[name] for name in measures), "time"], rows, right=range(1, 11))
