"""`--model`: a saved model, with whatever the command adds to it."""

from collections.abc import Sequence

import zsc
from zsc.cli import inputs
from zsc.cli.inputs import Options
from zsc.contract.kinds import STAGES
from zsc.recipes.draft import part_and_option
from zsc.runtime.console import counted, notice
from zsc.runtime.model_folder import parts_in

_MOVES_SHOWN = 5


def load_model(options: Options, labels: Sequence[zsc.Label] | None) -> "zsc.Classifier":
    """A fit goes on from it. An option that would need a new model makes that fit fail."""
    if options.get("pipeline"):
        raise zsc.ZscError(
            "A saved model keeps its pipeline. Leave out --pipeline, or leave out --model for a new fit."
        )
    # The other settings are for a teacher or a learner, and the fit checks those.
    parts = parts_in(options["model"]) - STAGES.keys()
    own = {key: value for key, value in options["settings"].items() if part_and_option(key)[0] in parts}
    classifier = zsc.Classifier.load(
        options["model"], **inputs.keywords_for(zsc.Classifier.load, {**options, "settings": own})
    )
    # A switch that is off was not given, but for --no-scale.
    given = {name: value for name, value in options.items() if value is not False or name == "scale"}
    return classifier.set_params(**inputs.keywords_for(zsc.Classifier, given)).add_labels(labels or ())  # type: ignore[no-any-return]


def show_changes(changes: "dict[tuple[tuple[str, ...], tuple[str, ...]], int]", rows: int) -> None:
    def named(labels: Sequence[str]) -> str:
        return repr("|".join(labels)) if labels else "no label"

    moves = [f"{count:,} from {named(old)} to {named(new)}" for (old, new), count in changes.items()]
    most = f": {', '.join(moves[:_MOVES_SHOWN])}{', and others' * (len(moves) > _MOVES_SHOWN)}" * bool(moves)
    notice(f"{sum(changes.values()):,} of {counted(rows, 'row')} changed label from the saved model's answer{most}.")
