"""`zsc audit`."""

from pathlib import Path
from typing import Any

import click

import zsc
from zsc.cli import flags, inputs
from zsc.cli.destinations import check_outputs
from zsc.cli.display import print_json, print_table
from zsc.cli.inputs import Options
from zsc.cli.messages import as_flag
from zsc.runtime.console import counted
from zsc.runtime.shell import as_argument, command_line

_FEW_CHECKED = 20

census = flags.switch("--census", "Give intervals for these rows alone, and not for a population that they stand for.")


@click.command()
@click.argument("file", type=flags.PATH, metavar="LABELLED")
@flags.number("--draw", "Write N random rows to check. 150 is a good start.")
@flags.file("-o --output", "Write the drawn rows to this file, such as sample.xlsx.")
@flags.number("--seed", "Draw other rows, with another number.", least=0, default=0)
@flags.file("--checked", f"Read a sample that you filled in. {flags.REPEAT}", multiple=True)
@flags.text("--by", "COLUMN", "Also give the shares for each value of this column, or for each month.")
@flags.text(
    "--precision",
    "P",
    "Find the lowest confidence at which at least this share of the answers is right, such as 0.95.",
    type=float,
)
@census
@flags.as_json
@flags.report
@flags.overwrite
@flags.text("--output-column", "NAME", "Audit this column of labels, if LABELLED has several.")
@flags.text("--sheet", "NAME", "Read this worksheet of LABELLED.")
@flags.text("--encoding", "NAME", "Read LABELLED in this encoding, such as cp1252.")
@flags.encoding_of("checked")
@flags.quiet
def audit(**options: Any) -> None:
    """Measure the accuracy and the true shares in a file that zsc labelled.

    First draw a random sample with --draw and -o, and type each row's true label in its column `label`. Then give that
    file as --checked.
    """
    _check_options(options)
    check_outputs(options, [options["file"], *options["checked"]])
    labelled = zsc.LabelledFile(**inputs.keywords_for(zsc.LabelledFile, options))
    if options["draw"]:
        _draw(labelled, options)
        return
    by = labelled.column(options["by"]) if options["by"] else None
    checked = labelled.checked(*options["checked"], encoding=options["checked_encoding"])
    result = zsc.audit(labelled.predicted, checked, labelled.confidence, by, options["precision"], options["census"])
    if options["as_json"]:
        print_json(result.to_dict())
        if result.advice:
            zsc.notice(result.advice)
    else:
        _show(result, options["by"])
    if options["report"]:
        zsc.write_audit(result, options["report"], title=Path(options["file"]).name, overwrite=options["overwrite"])
        zsc.notice(f"Wrote {options['report']}.")


def _check_options(options: Options) -> None:
    if bool(options["draw"]) == bool(options["checked"]):
        raise zsc.ZscError(
            "An audit has two steps, so give one of these: --draw 150 -o sample.csv to get rows to check, or "
            "--checked sample.csv once you have filled them in."
        )
    if options["draw"] and options["output"] in (None, Path("-")):
        raise zsc.ZscError("--draw needs a file to write. Add -o sample.csv, or -o sample.xlsx.")
    if options["checked"] and options["output"]:
        raise zsc.ZscError("-o goes with --draw. To keep the figures, use --report or --json.")
    if options["draw"] and any(options[name] for name in ("by", "precision", "census", "as_json", "report")):
        raise zsc.ZscError("--by, --precision, --census, --json and --report go with --checked, and not with --draw.")


def _draw(labelled: "zsc.LabelledFile", options: Options) -> None:
    rows = labelled.draw(options["draw"], options["output"], seed=options["seed"], overwrite=options["overwrite"])
    reading = [as_flag(name, options[name]) for name in ("output_column", "sheet", "encoding") if options[name]]
    start = command_line(["audit", as_argument(options["file"])])
    command = " ".join([start, *reading, as_flag("checked", options["output"])])
    zsc.notice(f"Wrote {counted(rows, 'random row')} to {options['output']}, without zsc's answers.")
    if any("=" in labels for labels in labelled.predicted):
        zsc.notice("Give each topic its tone, as in food=positive|service=negative.")
    zsc.notice(f"Next: Type each row's true label in the column 'label', or (none) if no label fits: {command}")


def as_cells(interval: tuple[float, float, float]) -> tuple[str, str]:
    estimate, low, high = interval
    return f"{estimate:.1%}", f"{low:.1%} to {high:.1%}"


def _show(result: "zsc.Audit", by: str | None) -> None:
    accuracy, interval = as_cells(result.accuracy)
    click.echo(
        f"Accuracy: {accuracy} (95% interval: {interval}), from {result.checked:,} of {counted(result.rows, 'row')}."
    )
    if result.given_rows:
        own = "unknown, since none of them was checked"
        if result.own_accuracy:
            own = "{} (95% interval: {})".format(*as_cells(result.own_accuracy))
        click.echo(
            f"You or a teacher gave the labels of {result.given_rows:,} of the {counted(result.rows, 'row')}.\n"
            f"Accuracy of zsc's own answers, on the other {counted(result.rows - result.given_rows, 'row')}: {own}."
        )
    click.echo(f"{result.meaning}\n")
    rows = [(label, *as_cells(share), f"{result.uncorrected[label]:.1%}") for label, share in result.shares.items()]
    print_table(["class", "share", "95% interval", "uncorrected"], rows, right=(1, 2, 3))
    if by:
        click.echo()
        grouped = [
            (*(("",) * 3 if place else (name, f"{group.rows:,}", f"{group.checked:,}")), label, *as_cells(share))
            for name, group in result.groups.items()
            for place, (label, share) in enumerate(group.shares.items())
        ]
        print_table([by, "rows", "checked", "class", "share", "95% interval"], grouped, right=(1, 2, 4, 5))
        if any(group.checked < min(_FEW_CHECKED, group.rows) for group in result.groups.values()):
            zsc.notice(f"A group with under {_FEW_CHECKED} checked rows has wide intervals. Check more to narrow them.")
    if result.advice:
        use = (
            f" To keep only those, add --min-confidence {result.threshold[0]:g} to the run." if result.threshold else ""
        )
        click.echo(f"\n{result.advice}{use}")
