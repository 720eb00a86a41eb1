"""`derivations verify`: judge every step of the built-in lectures, or of a user's own."""

import gc
from collections.abc import Callable, Sequence
from enum import StrEnum
from functools import partial
from typing import TYPE_CHECKING

import click

from derivations.cli.options import Member, option
from derivations.cli.parallel import in_parallel

if TYPE_CHECKING:
    from derivations.lecture import Verification
    from derivations.lecture.sources import Source
    from derivations.output.verification import VerifiedTopic

    Detail = Callable[[Sequence[Verification]], Sequence[object]]


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"


@click.command()
@click.argument(
    "topics",
    nargs=-1,
    metavar="[TOPIC]...",
    help="Topics, or Python files that define a Derivation, to show step by step;"
    " else all topics, a line each.",
)
@option("--verbose", "-v", is_flag=True, help="Show every step.")
@option("--format", type=Member(Format), default="text", help="JSON always has every step.")
def verify(topics: tuple[str, ...], verbose: bool, format: Format) -> None:
    """Verify the lectures on regularisation, or your own derivations, step by step."""
    # Imported here, so that the other commands start without SymPy.
    from derivations.lecture.sources import each_once, sources_of
    from derivations.lecture.topics import NAMES
    from derivations.output.verification import as_json, as_text, lines, records

    every_step = verbose or topics not in ((), ("all",))
    detail = records if format is Format.JSON else partial(lines, every_step=every_step)
    names = each_once(topics or ["all"])
    gc.freeze()  # Or each collection would walk all that SymPy has loaded.
    if set(names) <= set(NAMES):
        verified = list(in_parallel(partial(_built_in, detail), names))
    else:
        verified = [_verified(detail, source) for source in sources_of(names)]
    click.echo(as_json(verified) if format is Format.JSON else as_text(verified))
    if not all(topic.holds for topic in verified):
        raise SystemExit(1)


def _built_in(detail: "Detail", name: str) -> "VerifiedTopic":
    """It is loaded where it is verified."""
    from derivations.lecture.sources import sources_of

    return _verified(detail, *sources_of([name]))


def _verified(detail: "Detail", source: "Source") -> "VerifiedTopic":
    from derivations.lecture import count, verify
    from derivations.output.verification import VerifiedTopic

    verifications = list(map(verify, source.derivations))
    return VerifiedTopic(source.name, source.title, count(verifications), detail(verifications))
