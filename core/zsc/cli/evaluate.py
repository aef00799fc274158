"""`zsc eval`."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from statistics import fmean, stdev
from typing import Any

import click

import zsc
from zsc import files
from zsc.cli import flags, inputs
from zsc.cli.destinations import check_outputs
from zsc.cli.display import duration, print_table
from zsc.cli.inputs import Options, Texts
from zsc.cli.labelling import start_report
from zsc.console import notice
from zsc.errors import ZscError
from zsc.evaluation import Row, Trial, draw_shots, run_trial
from zsc.files.cells import label_text
from zsc.job import DEFAULT_PIPELINE, Blueprint, with_knowledge
from zsc.kinds import KINDS
from zsc.labels import LabelFinder, label_key
from zsc.metrics import NO_LABEL
from zsc.task import Example
from zsc.texts import normalised

_MEASURES = {
    "accuracy": "accuracy",
    "macro_f1": "macro-F1",
    "micro_f1": "micro-F1",
    "calibration_error": "calibration error",
    "answered": "answered",
}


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
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON, as shares from 0 to 1.")
@flags.settings
@flags.plugin
@flags.fitting
@flags.decisions
@flags.reading
@flags.report
@flags.machine
@flags.cluster
def evaluate(**options: Any) -> None:
    """Measure pipelines on a labelled FILE, without showing them its labels.

    Without labels of your own, the classes are those in the label column. A --set applies to each pipeline that has
    the part.
    """
    with inputs.speaking(options):
        texts = Texts.open(options["file"], options, expect=[options["label_column"]])
        check_outputs(options, inputs.input_paths(options["file"], options))
        labels, rows = _labelled_rows(texts, options)
        inputs.show_labels(labels)
        find = LabelFinder(_with_catch_all(labels, options))
        examples = [
            Example(normalised(text), find(label)) for text, label in inputs.read_examples(options, texts.column_names)
        ]
        unlabelled = [normalised(text) for text in inputs.unlabelled_texts(options, texts.column_names)]

        pipelines = list(dict.fromkeys(options["pipelines"] or [DEFAULT_PIPELINE]))
        results, reports = {}, []
        for pipeline, settings in _settings_by_pipeline(pipelines, options).items():
            trials = []
            for seed in range(options["seed"] or 0, (options["seed"] or 0) + options["seeds"]):
                notice(f"Running {pipeline}" + (f" with the seed {seed}." if options["seeds"] > 1 else "."))
                own = {"pipeline": pipeline, "settings": settings, "seed": seed}
                classifier = inputs.make_classifier(labels, options | own)
                given = examples
                if options["shots"] is not None:
                    pool = examples or [Example(text, label) for text, true in rows for label in true]
                    given = draw_shots(pool, options["shots"], seed) if options["shots"] else []
                trials.append(run_trial(classifier, rows, given, unlabelled, holdout=options["holdout"]))
                if len(trials) == 1 and (report := start_report(classifier, texts, options)):
                    for row, prediction in zip(trials[0].rows, trials[0].predictions, strict=True):
                        report.add(row.text, prediction, _truth_to_show(row, prediction))
                    reports.append((report, classifier._map_encoder()))
            results[pipeline] = _result(pipeline, trials)

        if options["as_json"]:
            click.echo(json.dumps(list(results.values()), indent=2))
        else:
            _show(list(results.values()), options)
        if reports:
            from zsc.report import write_reports

            write_reports(options["report"], reports)
            notice(f"Wrote {options['report']}.")


def _labelled_rows(texts: Texts, options: Options) -> tuple[list[zsc.Label], list[Row]]:
    column = texts.table.column(options["label_column"], "--label-column")
    if column in texts.columns:
        raise ZscError(f"The column {options['label_column']!r} is both the texts and the labels. Give --text-column.")
    read = [(normalised(files.text_of(row, texts.columns)), label_text(row[column])) for row in texts.table.rows()]
    usable = [(text, inputs.labels_in(cell, options)) for text, cell in read if text and cell]
    if not usable:
        raise ZscError(f"No row of {texts.table.name} has both a text and a label. Check --label-column.")
    if len(usable) < len(read):
        notice(f"{len(read) - len(usable):,} rows lack a text or a label, and are left out.")

    found = {label_key(name): name.strip() for _, names in reversed(usable) for name in names}
    labels = inputs.given_labels(options) or [zsc.Label(name) for name in sorted(found.values())]
    ids = _with_catch_all(labels, options)
    find, known = LabelFinder(ids), set(map(label_key, ids))

    def true_labels(names: list[str]) -> tuple[str, ...]:
        # Where answers can be withheld, that is the right answer for a row of any other class.
        if options["abstain"] or options["other"]:
            names = [name for name in names if label_key(name) in known] or list(filter(None, [options["other"]]))
        return tuple(dict.fromkeys(find(name, f"A row of {texts.table.name}") for name in names))

    return labels, [Row(text, true_labels(names)) for text, names in usable]


def _with_catch_all(labels: Sequence[zsc.Label], options: Options) -> list[str]:
    return [label.id for label in labels] + list(filter(None, [options["other"]]))


def _settings_by_pipeline(pipelines: list[str], options: Options) -> dict[str, dict[str, Any]]:
    """Each pipeline's share of the settings. This also finds a mistake in any recipe before the first one runs."""
    given = with_knowledge(options["settings"], options["knowledge"] or None)
    shares = {}
    for pipeline in pipelines:
        assembly = Blueprint(pipeline, given, options["plugins"]).assemble()
        for kind in KINDS.values():
            assembly.stage(kind)
        used = {*assembly.built, *KINDS}
        shares[pipeline] = {
            key: value for key, value in given.items() if key.removeprefix("parts.").split(".")[0] in used
        }
    # A setting that none can use stays, to be refused.
    stray = {key: value for key, value in given.items() if not any(key in share for share in shares.values())}
    return {pipeline: share | stray for pipeline, share in shares.items()}


def _truth_to_show(row: Row, prediction: zsc.Prediction) -> str:
    return prediction.label if prediction.label in row.labels else (*row.labels, NO_LABEL)[0]


def _result(pipeline: str, trials: list[Trial]) -> dict[str, Any]:
    """The means over the seeds and their standard deviations, then every seed's own figures."""
    runs = [asdict(trial.figures) | {"seconds": trial.seconds} for trial in trials]
    means = {name: fmean(run[name] for run in runs) for name in (*_MEASURES, "seconds")}
    spread = {name: stdev(run[name] for run in runs) if len(runs) > 1 else 0.0 for name in _MEASURES}
    return {"pipeline": pipeline, "rows": runs[0]["rows"], **means, "spread": spread, "runs": runs}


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

    optional = {"micro_f1": options["multi_label"], "answered": options["abstain"] or options["min_confidence"]}
    measures = [name for name in _MEASURES if optional.get(name, True)]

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
    print_table(["pipeline", "rows", *(_MEASURES[name] for name in measures), "time"], rows, right=range(1, 9))
