"""`derivations check`: the mathematics of documents, as their authors wrote them."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    SARIF = "sarif"
    GITHUB = "github"
    HTML = "html"


class Markup(StrEnum):
    MARKDOWN = "markdown"
    LATEX = "latex"


@dataclass(frozen=True)
class Request:
    paths: list[Path]
    context: str
    format: Format
    verbose: bool
    strict: bool
    diff: bool
    fix: bool
    stdin_format: Markup
    force_exclude: bool
    jobs: int | None


STDIN = Path("-")


def check(
    paths: Annotated[
        list[Path],
        typer.Argument(
            help="Markdown, LaTeX or notebooks; folders of them; or - for standard input.",
            readable=False,
        ),
    ],
    context: Annotated[
        str, typer.Option(help="Prose with LaTeX, read as if it stood above each document.")
    ] = "",
    format: Annotated[Format, typer.Option(help="How to print the results.")] = Format.TEXT,
    verbose: Annotated[
        bool, typer.Option("--verbose", "-v", help="List every claim, and how it was read.")
    ] = False,
    strict: Annotated[
        bool, typer.Option("--strict", help="Also fail on doubtful and unchecked claims.")
    ] = False,
    diff: Annotated[bool, typer.Option("--diff", help="Show what --fix would change.")] = False,
    fix: Annotated[
        bool, typer.Option("--fix", help="Repair the refuted claims that have just one repair.")
    ] = False,
    watch: Annotated[bool, typer.Option("--watch", help="Check again at every save.")] = False,
    stdin_format: Annotated[Markup, typer.Option(help="What - holds.")] = Markup.MARKDOWN,
    force_exclude: Annotated[
        bool, typer.Option("--force-exclude", help="Skip excluded files even when they are named.")
    ] = False,
    jobs: Annotated[
        int | None, typer.Option("--jobs", "-j", min=1, help="Files at once; else one a processor.")
    ] = None,
) -> None:
    """Check the mathematics in documents. Exit 0: nothing refuted; 1: refuted; 2: bad input."""
    if diff and (fix or format is not Format.TEXT):
        raise typer.BadParameter("--diff goes with neither --fix nor --format")
    if watch and fix:
        raise typer.BadParameter("--fix would change files as they are edited; drop --watch")
    if STDIN in paths and (diff or fix or watch):
        raise typer.BadParameter("--diff, --fix and --watch need files, not standard input")
    # Imported here, so that --help and the other commands start without the engine.
    from derivations.cli.check_run import run, run_at_every_save

    request = Request(
        paths, context, format, verbose, strict, diff, fix, stdin_format, force_exclude, jobs
    )
    raise typer.Exit(run_at_every_save(request) if watch else run(request))
