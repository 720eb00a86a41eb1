"""`derivations verify`: judge every step of the built-in lectures."""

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
            help="Topics to show step by step; else all, a line each.", metavar="[TOPIC]..."
        ),
    ] = None,
    verbose: Annotated[bool, typer.Option("--verbose", "-v", help="Show every step.")] = False,
    format: Annotated[Format, typer.Option(help="JSON always has every step.")] = Format.TEXT,
) -> None:
    """Verify two lectures on regularisation, step by step and for all sizes."""
    # Imported here, so that the other commands start without SymPy.
    from derivations import lecture
    from derivations.lecture.topics import NAMES, UnknownTopic, load
    from derivations.output.verification import VerifiedTopic, as_json, as_text

    try:
        chosen = {name: load(name) for name in topics or NAMES}
    except UnknownTopic as error:
        typer.echo(f"derivations: {error}", err=True)
        raise typer.Exit(2) from None
    verified = [
        VerifiedTopic(name, topic.title, list(map(lecture.verify, topic.derivations)))
        for name, topic in chosen.items()
    ]
    if format is Format.JSON:
        typer.echo(as_json(verified))
    else:
        typer.echo(as_text(verified, every_step=verbose or bool(topics)))
    if not all(topic.holds for topic in verified):
        raise typer.Exit(1)
