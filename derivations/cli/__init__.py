"""The command line: one thin module a command, which is imported only when that command runs."""

import gc
import io
import os
import signal
import sys
from importlib import import_module
from typing import Any

import typer
from typer.core import TyperGroup
from typer.main import get_command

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


class _Commands(TyperGroup):
    """Holds a stand-in for each command, and loads the one that is called."""

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        if (name := args[0]) in _SUMMARIES:
            loaded = typer.Typer(add_completion=False)
            # An answer may begin with a minus sign.
            settings = {"ignore_unknown_options": name == "compare"}
            run = getattr(import_module(f"{__name__}.{name}"), name)
            loaded.command(name, context_settings=settings)(run)
            self.commands[name] = get_command(loaded)
        return super().resolve_command(ctx, args)


app = typer.Typer(
    cls=_Commands,
    help="Check mathematical derivations as written, in exact arithmetic.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for _name, _summary in _SUMMARIES.items():
    app.command(_name, help=_summary)(lambda: None)


def complain(message: str) -> None:
    from derivations.output.printable import printable

    print(f"derivations: {printable(message)}", file=sys.stderr)


def _end_on_termination() -> None:
    """As on Ctrl-C, so that `timeout` or a cancelled CI job leaves no worker behind."""
    if hasattr(os, "register_at_fork"):
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        os.register_at_fork(after_in_child=lambda: signal.signal(signal.SIGTERM, signal.SIG_DFL))


def main() -> None:
    """Typer itself ends quietly on Ctrl-C and on a closed pipe."""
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
