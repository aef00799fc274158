"""The commands with which to try a new plugin."""

from zsc.contract.kinds import EXPANDER, KINDS

KINDS_BY_NAME = {key.removesuffix("s"): kind for key, kind in KINDS.items()}


def next_commands(name: str, kind: str) -> list[str]:
    """How to install, test and try the plugin, from the folder that it was written in."""
    # Some kinds run only when there is work for them.
    needed = {"learner": " FILE --labels A,B --examples EXAMPLES --pipeline match", "sentiment": " --sentiment"}
    setting = f"{KINDS_BY_NAME[kind].key}={','.join(stage_with(name, kind))}"
    return [
        f"pip install --editable ./{name} pytest",
        f"pytest {name}",
        f"zsc run{needed.get(kind, ' --pipeline match')} --set {setting}",
    ]


def stage_with(name: str, kind: str) -> list[str]:
    # An expander need not find words for every label, so the labels' names stay beside it.
    return ["names", name] if KINDS_BY_NAME[kind] == EXPANDER else [name]
