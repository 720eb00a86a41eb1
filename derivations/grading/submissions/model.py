"""What was handed in, whatever it came in."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from derivations.grading.people import Person

MAX_ANSWER = 20_000


class Format(StrEnum):
    TYPED = "typed"
    MARKDOWN = "markdown"
    LATEX = "latex"


@dataclass(frozen=True, slots=True)
class Response:
    """One student's text for one question."""

    text: str = ""
    format: Format = Format.TYPED
    preamble: str = ""
    """The part of a document that defines its macros."""
    problem: str = ""
    """Why only a person can read it."""
    checksum: str = ""
    """Of what could not be read, so that a ruling on one scan does not cover the next."""


def response(text: str, format: Format = Format.TYPED, preamble: str = "") -> Response:
    if len(text) > MAX_ANSWER or len(preamble) > MAX_ANSWER:
        problem = f"it is longer than {MAX_ANSWER:,} characters"
        return Response(text[:200] + "…", problem=problem, checksum=str(len(text)))
    return Response(text.strip(), format, preamble)


@dataclass(frozen=True, slots=True)
class Submission:
    people: tuple[Person, ...]
    """Several for a group, and none if it does not say whose it is."""
    source: str
    responses: Mapping[str, Response]
    order: tuple[float, ...] = ()
    """Of one student's attempts, the greatest is the last."""
    notes: tuple[str, ...] = ()
