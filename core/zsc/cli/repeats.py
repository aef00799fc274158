"""Options that take one value and were given several, of which click would silently keep the last."""

from collections import Counter

import click

from zsc import ZscError
from zsc.recipes.draft import part_and_option


def check_repeats(command: click.Command, arguments: list[str]) -> None:
    try:
        values, _, given = command.make_parser(click.Context(command)).parse_args(list(arguments))
    except click.UsageError:
        # The command reports this itself, with its own usage line.
        return
    for option, times in Counter(given).items():
        if times > 1 and isinstance(option, click.Option) and not option.multiple and not option.is_flag:
            raise ZscError(f"{option.opts[-1]} is given {times} times, and takes only one value. Keep one.")
    settings = values["settings"] if isinstance(values.get("settings"), list) else []
    keys = Counter(part_and_option(setting.partition("=")[0].strip()) for setting in settings)
    for key, times in keys.items():
        if times > 1:
            name = ".".join(filter(None, key))
            raise ZscError(f"--set {name} is given {times} times. Keep one. For a list, write --set {name}=A,B.")
