"""The `zsc` command."""

import atexit
import errno
import gc
import io
import os
import signal
import sys
import warnings
from functools import partial
from typing import Any

import click

from zsc.cli.commands.agree import agree
from zsc.cli.commands.audit import audit
from zsc.cli.commands.cache import cache
from zsc.cli.commands.discover import discover
from zsc.cli.commands.evaluate import evaluate
from zsc.cli.commands.explain import explain
from zsc.cli.commands.export import export
from zsc.cli.commands.listing import pipelines, plugins
from zsc.cli.commands.new_plugin import new_plugin
from zsc.cli.commands.prompt import prompt
from zsc.cli.commands.run import predict, run
from zsc.cli.commands.servers import open_page, serve
from zsc.cli.commands.table import table
from zsc.cli.commands.words import lookup, words
from zsc.cli.messages import as_own_flag, in_words, say
from zsc.cli.next_command import ARGUMENTS
from zsc.cli.repeats import check_repeats
from zsc.contract.credentials import without_secrets
from zsc.contract.errors import PartError, Remedy, Spell, ZscError, ZscWarning, options_spelt_by, worded
from zsc.parts.registry import DISTRIBUTION
from zsc.runtime.exports import is_light, lacking

_BUG, _MISTAKE, _INTERRUPTED, _PIPE_CLOSED = 1, 2, 130, 141
_NOT_IN_AN_EXPORT = ("open", "run", "prompt", "discover", "words", "lookup", "new-plugin")
_HOW_TO_REPORT = (
    "This is a bug, and no mistake of yours. Run the command again with the variable ZSC_DEBUG=1, and report what it "
    "prints: to the plugin's author if a plugin is named above, and otherwise in the issues of zsc's repository."
)


class _Commands(click.Group):
    """Ends every command cleanly, whatever stops it."""

    def resolve_command(self, ctx: click.Context, args: list[str]) -> tuple[Any, Any, list[str]]:
        name, command, rest = super().resolve_command(ctx, args)
        if command and not ctx.resilient_parsing:
            if name in _NOT_IN_AN_EXPORT and is_light():
                raise ZscError(
                    f"`zsc {name}` needs the full zsc. This one came with an export, and has only the libraries for "
                    "`zsc predict`, `zsc serve`, `zsc explain` and `zsc eval --model`."
                )
            check_repeats(command, rest)
        ctx.meta[ARGUMENTS] = list(rest)
        return name, command, rest

    def invoke(self, ctx: click.Context) -> Any:
        spell = partial(as_own_flag, ctx)
        try:
            with warnings.catch_warnings(), options_spelt_by(spell):
                warnings.simplefilter("default", ZscWarning)
                warnings.showwarning = lambda message, *_, **__: say("Warning", in_words(message, spell), "yellow")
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
            say("Error", _explained(error, spell), "bold red")
            if isinstance(error, OSError):
                _drop_standard_output()
            ctx.exit(_MISTAKE)
        except (click.ClickException, click.exceptions.Exit, click.Abort):
            raise
        except MemoryError:
            remedy = Remedy("Lower $fit_rows, or use $pipeline.", fit_rows=..., pipeline="fast")
            say("Error", worded(["The machine ran out of memory.", remedy], spell), "bold red")
            ctx.exit(_MISTAKE)
        except Exception as error:
            if os.environ.get("ZSC_DEBUG"):
                raise
            if isinstance(error, ModuleNotFoundError) and is_light():
                say("Error", lacking(error.name), "bold red")
                ctx.exit(_MISTAKE)
            cause = str(error) if isinstance(error, PartError) else f"zsc failed: {type(error).__name__}: {error}"
            say("Bug", f"{without_secrets(cause)}\n{_HOW_TO_REPORT}", "bold red")
            ctx.exit(_BUG)


def _explained(error: Exception, spell: Spell) -> str:
    for cause in (error, error.__cause__):
        if isinstance(cause, OSError) and cause.errno in (errno.ENOSPC, errno.EFBIG):
            return f"The disk is full ({cause.strerror}). Free some space, as with `zsc cache clear`, and run again."
    return in_words(error, spell)


def _drop_standard_output() -> None:
    """Python flushes it once more on the way out, which would fail again, with a traceback."""
    if sys.__stdout__ and sys.stdout is sys.__stdout__:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.__stdout__.fileno())


@click.group(
    cls=_Commands,
    commands=[
        *(open_page, run, prompt, predict, discover, audit, table, agree, explain, evaluate, serve, export),
        *(words, lookup, plugins, pipelines, new_plugin, cache),
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(package_name=DISTRIBUTION, prog_name="zsc")
def cli() -> None:
    """Sort texts into classes, given only the classes' names. Try `zsc open`, or `zsc run` for a demonstration."""


def main() -> None:
    # Looking for garbage among the imported modules, often at first and again at the end, takes a tenth of a short run.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    # A polite kill should clean up as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    for stream in (sys.stdout, sys.stderr):
        # A redirect on Windows has an encoding that lacks most letters.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    cli(prog_name="zsc")
