"""`derivations verify`: judge every step of the built-in lectures, or of a user's own."""

import gc
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from derivations.cli.parallel import in_parallel

if TYPE_CHECKING:
    from derivations.lecture.sources import Source
    from derivations.output.verification import VerifiedTopic


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"


def verify(
    topics: Annotated[
        list[str] | None,
        typer.Argument(
            help="Topics, or Python files that define a Derivation, to show step by step;"
            " else all topics, a line each.",
            metavar="[TOPIC]...",
        ),
    ] = None,
    verbose: Annotated[bool, typer.Option("--verbose", "-v", help="Show every step.")] = False,
    format: Annotated[Format, typer.Option(help="JSON always has every step.")] = Format.TEXT,
) -> None:
    """Verify the lectures on regularisation, or your own derivations, step by step."""
    # Imported here, so that the other commands start without SymPy.
    from derivations.lecture.sources import sources_of
    from derivations.output.verification import as_json, as_text

    sources = sources_of(topics or ["all"])
    gc.freeze()  # Or each collection would walk all that SymPy has loaded.
    gc.set_threshold(50_000)
    jobs = None if all(source.is_built_in for source in sources) else 1
    verified = list(in_parallel(_verified, sources, jobs))
    if format is Format.JSON:
        typer.echo(as_json(verified))
    else:
        typer.echo(as_text(verified, every_step=verbose or topics not in (None, [], ["all"])))
    if not all(topic.holds for topic in verified):
        raise typer.Exit(1)


def _verified(source: "Source") -> "VerifiedTopic":
    from derivations.lecture import verify
    from derivations.output.verification import VerifiedTopic

    return VerifiedTopic(source.name, source.title, list(map(verify, source.derivations)))
