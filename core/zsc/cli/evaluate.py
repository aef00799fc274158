"""`zsc eval`."""

import json
from typing import Any

import click

import zsc
from zsc.cli import flags, inputs
from zsc.cli.destinations import check_outputs
from zsc.cli.figures import show_figures, summed_up
from zsc.cli.inputs import Options, Texts
from zsc.cli.labelling import start_report
from zsc.cli.messages import warnings_so_far
from zsc.cli.truth import labelled_rows, with_catch_all
from zsc.console import notice
from zsc.evaluation import Row, draw_shots, run_trial
from zsc.job import DEFAULT_PIPELINE, Blueprint, with_knowledge
from zsc.kinds import KINDS
from zsc.labels import LabelFinder
from zsc.metrics import NO_LABEL
from zsc.task import Example
from zsc.texts import normalised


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
        labels, rows = labelled_rows(texts, options)
        inputs.show_labels(labels)
        find = LabelFinder(with_catch_all(labels, options))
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
            results[pipeline] = summed_up(pipeline, trials)

        if options["as_json"]:
            click.echo(json.dumps(list(results.values()), indent=2))
        else:
            show_figures(list(results.values()), options)
        if reports:
            from zsc.report import write_reports

            write_reports(options["report"], reports, warnings_so_far())
            notice(f"Wrote {options['report']}.")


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
