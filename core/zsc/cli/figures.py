"""The figures that `zsc eval` gives."""

from typing import Any

import click

from zsc.cli.display import duration, print_table
from zsc.cli.inputs import Options

_MEASURES = {
    "accuracy": "accuracy",
    "macro_f1": "macro-F1",
    "micro_f1": "micro-F1",
    "calibration_error": "calibration error",
    "answered": "answered",
}


def show_figures(results: list[dict[str, Any]], options: Options) -> None:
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
