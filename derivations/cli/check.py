"""`derivations check`: the mathematics of documents, as their authors wrote them."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any

import click

from derivations.cli.options import PATH, Member, option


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
    paths: tuple[Path, ...]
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


@click.command()
@click.argument(
    "paths",
    type=PATH,
    nargs=-1,
    required=True,
    help="Markdown, LaTeX or notebooks; folders of them; or - for standard input.",
)
@option("--context", default="", help="Prose with LaTeX, read as if it stood above each document.")
@option("--format", type=Member(Format), default="text", help="How to print the results.")
@option("--verbose", "-v", is_flag=True, help="List every claim, and how it was read.")
@option("--strict", is_flag=True, help="Also fail on doubtful and unchecked claims.")
@option("--diff", is_flag=True, help="Show what --fix would change.")
@option("--fix", is_flag=True, help="Repair the refuted claims that have just one repair.")
@option("--watch", is_flag=True, help="Check again at every save.")
@option("--stdin-format", type=Member(Markup), default="markdown", help="What - holds.")
@option("--force-exclude", is_flag=True, help="Skip excluded files even when they are named.")
@option("--jobs", "-j", type=click.IntRange(1), help="Files at once; else one a processor.")
def check(watch: bool, **asked: Any) -> None:
    """Check the mathematics in documents. Exit 0: nothing refuted; 1: refuted; 2: bad input."""
    request = Request(**asked)
    if request.diff and (request.fix or request.format is not Format.TEXT):
        raise click.UsageError("--diff goes with neither --fix nor --format")
    if watch and request.fix:
        raise click.UsageError("--fix would change files as they are edited; drop --watch")
    if STDIN in request.paths and (request.diff or request.fix or watch):
        raise click.UsageError("--diff, --fix and --watch need files, not standard input")
    # Imported here, so that --help and the other commands start without the engine.
    from derivations.cli.check_run import run, run_at_every_save

    raise SystemExit(run_at_every_save(request) if watch else run(request))
