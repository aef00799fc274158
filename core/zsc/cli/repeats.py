"""Options that take one value and were given several, of which click would silently keep the last."""

from collections import Counter

import click

from zsc import ZscError, warn

# Dropping one of these would drop classes.
_NEVER_TWICE = {
    "--other": "There can be only one label for the rows that fit no other, so keep one.",
    "--labels-file": "Put all the classes in one file.",
}


def check_repeats(command: click.Command, arguments: list[str]) -> None:
    try:
        *_, given = command.make_parser(click.Context(command)).parse_args(list(arguments))
    except click.UsageError:
        # The command reports this itself, with its own usage line.
        return
    for option, times in Counter(given).items():
        if times > 1 and isinstance(option, click.Option) and not option.multiple and not option.is_flag:
            flag = option.opts[-1]
            if flag in _NEVER_TWICE:
                raise ZscError(f"{flag} is given {times} times. {_NEVER_TWICE[flag]}")
            warn(f"{flag} is given {times} times. It takes one value, so only the last one counts.")
