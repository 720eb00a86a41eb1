"""The command line: one thin module a command, which is imported only when that command runs."""

import gc
import io
import os
import signal
import sys
from importlib import import_module
from typing import Any

import click

_SUMMARIES = {
    "check": "Check the mathematics in documents.",
    "compare": "Say whether an answer is the key.",
    "verify": "Verify the lectures, or your own derivations.",
    "write": "Write verified derivations as LaTeX, Markdown, HTML or PDF.",
    "fit": "Fit least squares, ridge or the lasso to a table, exactly.",
    "assign": "Check an assignment, and write each student's sheet.",
    "grade": "Grade a class.",
    "serve": "Learn proof steps, check and explore in the browser.",
    "version": "Show the version.",
}
_INTERRUPTED = 128 + signal.SIGINT


class _Commands(click.Group):
    """Holds a stand-in for each command, and loads the one that is called."""

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        if (name := args[0]) in _SUMMARIES:
            self.commands[name] = getattr(import_module(f"{__name__}.{name}"), name)
        return super().resolve_command(ctx, args)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_SUMMARIES)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:  # Click would print a line, and exit as if a claim were refuted.
            ctx.exit(_INTERRUPTED)


app = _Commands(
    help="Check mathematical derivations as written, in exact arithmetic.",
    commands=[click.Command(name, short_help=summary) for name, summary in _SUMMARIES.items()],
)


def complain(message: str) -> None:
    from derivations.output.printable import printable

    print(f"derivations: {printable(message)}", file=sys.stderr)


def _end_on_termination() -> None:
    """As on Ctrl-C, so that `timeout` or a cancelled CI job leaves no worker behind."""
    if hasattr(os, "register_at_fork"):
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        os.register_at_fork(after_in_child=lambda: signal.signal(signal.SIGTERM, signal.SIG_DFL))


def main() -> None:
    """Click itself ends quietly on a closed pipe."""
    # Terms live long and hold no cycles, so frequent collections only cost time.
    gc.set_threshold(200_000, 20, 100)
    _end_on_termination()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        arguments = ["version"] if sys.argv[1:] == ["--version"] else None
        app(arguments, prog_name="derivations")
    except Exception as error:  # No traceback reaches a user.
        from derivations.documents.model import InputError

        is_theirs = isinstance(error, InputError | OSError)
        complain(str(error) if is_theirs else f"stopped by a bug in derivations: {error!r}")
        sys.exit(2)
    finally:
        gc.freeze()  # Or Python would collect all that the run made, just before it ends.
