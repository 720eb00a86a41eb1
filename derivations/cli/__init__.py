"""The command line: one thin module a command, which imports what is heavy only when it runs."""

import io
import sys
from typing import Annotated

import typer

from derivations.cli.assign import assign
from derivations.cli.check import check
from derivations.cli.compare import compare
from derivations.cli.fit import fit
from derivations.cli.grade import grade
from derivations.cli.serve import serve
from derivations.cli.verify import verify
from derivations.cli.write import write
from derivations.documents.model import InputError
from derivations.output.printable import printable

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.command()(check)
# An answer may begin with a minus sign.
app.command(context_settings={"ignore_unknown_options": True})(compare)
app.command()(fit)
app.command()(verify)
app.command()(write)
app.command()(serve)
app.command()(assign)
app.command()(grade)


def installed_version() -> str:
    from importlib.metadata import version

    return version("derivations")


def _show_version(asked: bool) -> None:
    if asked:
        print(f"derivations {installed_version()}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True),
    ] = False,
) -> None:
    """Check mathematical derivations as written, in exact arithmetic."""


def complain(message: str) -> None:
    print(f"derivations: {printable(message)}", file=sys.stderr)


def main() -> None:
    """Typer itself ends quietly on Ctrl-C and on a closed pipe."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="derivations")
    except (InputError, OSError) as error:
        complain(str(error))
        sys.exit(2)
    except Exception as error:  # No traceback reaches a user.
        complain(f"stopped by a bug in derivations: {error!r}")
        sys.exit(2)
