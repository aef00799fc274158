"""`zsc eval`."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any, cast

import click

import zsc
from zsc.cli import flags, inputs
from zsc.cli.destinations import check_outputs
from zsc.cli.display import duration, print_json, print_table
from zsc.cli.inputs import Options
from zsc.contract.kinds import STAGES
from zsc.files.sheets.corrections import refuse_guesses
from zsc.files.sheets.examples import classes_in
from zsc.recipes.draft import part_and_option
from zsc.recipes.recipe import DEFAULT_PIPELINE
from zsc.recipes.resolving import share_settings
from zsc.runtime.model_folder import parts_in

_MEASURES = {
    "accuracy": "accuracy",
    "macro_f1": "macro-F1",
    "micro_f1": "micro-F1",
    "calibration_error": "calibration error",
    "answered": "answered",
    "tone_accuracy": "tone right",
    "pair_f1": "pair F1",
}
_RULES = "multi_label", "sentiment", "abstain", "other", "min_confidence", "parents"
_FOR_A_FIT = {
    *("label_list", "single_labels", "labels_file", "knowledge", "about", "replies", "scale", "examples"),
    *("unlabelled", "balanced", "fit_rows", "shots", "seeds", "holdout"),
}


@click.command("eval")
@click.argument("file", type=flags.PATH)
@click.option("--label-column", default="label", metavar="NAME", show_default=True, help="Where the true labels are.")
@flags.labels
@click.option("--pipeline", "pipelines", metavar="NAME|FILE.toml", multiple=True, help="Repeatable. [default: auto]")
@flags.file(
    "--model models", f"Score a saved or exported model as it stands. {flags.REPEAT}", metavar="DIR", multiple=True
)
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
    """Measure pipelines and saved models on a labelled FILE, without showing them its labels.

    Several are compared on the same rows, with a 95% interval for each difference. Without labels of your own, a
    pipeline gets the labels and rules of the first --model, or else the classes in the label column. A --set applies
    to each that has the part.
    """
    models = _saved_models(options)
    first = next(iter(models.values()), None)
    if first:
        options |= {name: getattr(first, name) for name in _RULES}
    texts = inputs.open_texts(options["file"], options, first, expect=[options["label_column"]])
    read = [*inputs.input_paths(options["file"], options), *(file for folder in models for file in folder.glob("*"))]
    check_outputs(options, read)
    y = texts.labels(options["label_column"], sentiment=options["sentiment"])
    refuse_guesses(texts, options["label_column"])
    pipelines = _pipelines(texts, y, first, options)
    evaluations = zsc.compare(
        chain((zsc.evaluate(model, texts, y, name=str(folder)) for folder, model in models.items()), pipelines)
    )

    results = [evaluation.to_dict() for evaluation in evaluations]
    if options["as_json"]:
        print_json(results)
    else:
        _show(results, options)
    if options["report"]:
        title = Path(texts.name).name
        zsc.write_comparison(evaluations, options["report"], title=title, overwrite=options["overwrite"])
        zsc.notice(f"Wrote {options['report']}.")


def _saved_models(options: Options) -> "dict[Path, zsc.SavedModel]":
    context = click.get_current_context()
    given = [name for name in options if context.get_parameter_source(name) is click.core.ParameterSource.COMMANDLINE]
    if options["models"] and not options["pipelines"]:
        for flag in (one.opts[0] for one in context.command.params if one.name in given and one.name in _FOR_A_FIT):
            raise zsc.ZscError(
                f"A saved model is scored as it stands, so {flag} would have no effect. Leave it out, or add a "
                "--pipeline to fit with it. To teach the model more, use `zsc run --model`."
            )
    models = {}
    for folder in options["models"]:
        models[folder] = zsc.SavedModel(folder, **_opening(folder, options))
        # The file is no new wave, and the time is to be that of the labelling alone.
        models[folder].watches = False
        for name in {*given} & {*_RULES, "thorough"}:
            setattr(models[folder], name, options[name])
    return models


def _opening(folder: Path, options: Options) -> dict[str, Any]:
    """A setting for no model's part is a pipeline's, or else a mistake that opening the model reports."""
    own, all_parts = parts_in(folder) - STAGES.keys(), set().union(*map(parts_in, options["models"]))
    settings = {
        key: value
        for key, value in options["settings"].items()
        if (part := part_and_option(key)[0]) in own or not (part in all_parts or options["pipelines"])
    }
    return inputs.keywords_for(zsc.SavedModel, {**options, "settings": settings})


def _pipelines(texts: "zsc.Texts", y: list[str], like: "zsc.SavedModel | None", options: Options) -> Iterator[Any]:
    """Their evaluations. All that can be refused is refused before the first one runs."""
    if like and not options["pipelines"]:
        return iter(())
    labels = inputs.given_labels(options)
    if like and not labels:
        saved = zsc.Classifier.load(options["models"][0], **_opening(options["models"][0], options))
        labels, scale, about = cast("list[zsc.Label]", saved.labels), saved.scale, saved.about
        options = {**options, "about": options["about"] or about}
        options["scale"] = scale if options["scale"] is None else options["scale"]
    if options["scale"] and not labels:
        raise zsc.ZscError("The file does not say in which order the steps are. Give them with --labels.")
    labels = labels or classes_in(y, several=options["multi_label"], sentiment=options["sentiment"])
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
    chosen = ({**options, "pipeline": pipeline, "settings": settings} for pipeline, settings in shares.items())
    return (zsc.evaluate(inputs.make_classifier(labels, own), texts, y, **fitting) for own in chosen)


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
    measures = [name for name in _MEASURES if optional.get(name, all(name in one for one in results))]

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
    heading = "model" if options["models"] else "pipeline"
    print_table([heading, "rows", *(_MEASURES[name] for name in measures), "time"], rows, right=range(1, 11))
    if pairs := [(result["pipeline"], own) for result in results for own in result.get("differences", ())]:
        click.echo()
        _show_differences(pairs, [name for name in measures if name in pairs[0][1]])


def _show_differences(pairs: list[tuple[str, dict[str, Any]]], measures: list[str]) -> None:
    def points(interval: dict[str, float]) -> str:
        return "{:+.1f} ({:+.1f} to {:+.1f})".format(*(100 * interval[end] for end in ("estimate", "low", "high")))

    rows = [(f"{name} less {own['against']}", *(points(own[one]) for one in measures)) for name, own in pairs]
    print_table(["difference (95% interval)", *(_MEASURES[name] for name in measures)], rows, right=range(1, 8))
    zsc.notice("Where an interval includes 0, these rows cannot tell the two apart.")
