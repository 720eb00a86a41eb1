"""`derivations verify`: judge every step of the built-in lectures, or of a user's own."""

from enum import StrEnum
from typing import Annotated

import typer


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
    from derivations import lecture
    from derivations.lecture.sources import sources_of
    from derivations.output.verification import VerifiedTopic, as_json, as_text

    verified = [
        VerifiedTopic(source.name, source.title, list(map(lecture.verify, source.derivations)))
        for source in sources_of(topics or ["all"])
    ]
    if format is Format.JSON:
        typer.echo(as_json(verified))
    else:
        typer.echo(as_text(verified, every_step=verbose or topics not in (None, [], ["all"])))
    if not all(topic.holds for topic in verified):
        raise typer.Exit(1)
