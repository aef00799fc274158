"""The `zsc` command."""

import errno
import os
import signal
import sys
import warnings
from typing import Any

import click

from zsc.cli.cache import cache
from zsc.cli.evaluate import evaluate
from zsc.cli.listing import pipelines, plugins
from zsc.cli.messages import say, show_warning
from zsc.cli.new_plugin import new_plugin
from zsc.cli.run import predict, run
from zsc.cli.words import lookup, words
from zsc.errors import ZscError, ZscWarning
from zsc.registry import DISTRIBUTION

_MISTAKE, _INTERRUPTED, _PIPE_CLOSED = 2, 130, 141


class _Commands(click.Group):
    """Ends every command cleanly, whatever stops it."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("default", ZscWarning)
                warnings.showwarning = show_warning
                super().invoke(ctx)
            sys.stdout.flush()
        except BrokenPipeError:
            _drop_standard_output()
            ctx.exit(_PIPE_CLOSED)
        except KeyboardInterrupt:
            say("Stopped", "the texts encoded so far are cached, so the same command goes on from here.", "yellow")
            ctx.exit(_INTERRUPTED)
        except (ZscError, OSError) as error:
            if os.environ.get("ZSC_DEBUG"):
                raise
            say("Error", _explained(error), "bold red")
            if isinstance(error, OSError):
                _drop_standard_output()
            ctx.exit(_MISTAKE)


def _explained(error: Exception) -> str:
    for cause in (error, error.__cause__):
        if isinstance(cause, OSError) and cause.errno in (errno.ENOSPC, errno.EFBIG):
            return f"The disk is full ({cause.strerror}). Free some space, as with `zsc cache clear`, and run again."
    return str(error)


def _drop_standard_output() -> None:
    """Python flushes it once more on the way out, which would fail again, with a traceback."""
    if sys.__stdout__ and sys.stdout is sys.__stdout__:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.__stdout__.fileno())


@click.group(
    cls=_Commands,
    commands=[run, predict, evaluate, words, lookup, plugins, pipelines, new_plugin, cache],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(package_name=DISTRIBUTION, prog_name="zsc")
def cli() -> None:
    """Sort texts into classes, given only the classes' names. Try `zsc run` for a demonstration."""


def main() -> None:
    # A polite kill should clean up as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    cli(prog_name="zsc")
