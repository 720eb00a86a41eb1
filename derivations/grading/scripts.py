"""A script is one student's last attempt: an answer to each question, and in the end its mark."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from hashlib import sha256

from derivations.grading.assignment import Question, Variant
from derivations.grading.assignment.values import Value, as_text
from derivations.grading.mark import Mark, Status
from derivations.grading.people import Person
from derivations.grading.submissions import Response

NO_VARIANT = Mark(Status.REVIEW, None, "No variant of this question was assigned to this ID.")


def fingerprint(*parts: str) -> str:
    """It starts with a letter, so that no spreadsheet takes it for a number."""
    return "r" + sha256(repr(parts).encode(errors="replace")).hexdigest()[:12]


@dataclass(slots=True)
class Answer:
    question: Question
    variant: Variant | None
    response: Response
    mark: Mark = NO_VARIANT
    comment: str = ""
    """From the person who ruled on it."""


@dataclass(slots=True)
class Script:
    student: Person
    data: Mapping[str, Value]
    source: str = ""
    author: str = ""
    """The first of those who handed it in, so that one ruling covers a whole group."""
    notes: list[str] = field(default_factory=list)
    answers: dict[str, Answer] = field(default_factory=dict)
    """By question. There are none if nothing was handed in."""

    @property
    def earned(self) -> Fraction:
        return sum(filter(None, (a.mark.points for a in self.answers.values())), Fraction(0))

    @property
    def waiting(self) -> list[Answer]:
        return [answer for answer in self.answers.values() if answer.mark.points is None]

    @property
    def total(self) -> Fraction | None:
        """None while anything is in review, and if nothing was handed in."""
        return self.earned if self.answers and not self.waiting else None

    def fingerprint(self, answer: Answer) -> str:
        """What a ruling is kept by. It rests only on what was given and what was written."""

        def parts(each: Answer) -> Iterator[str]:
            response = each.response
            yield from (each.question.id, " ".join(response.text.split()), response.preamble)
            yield from map(as_text, each.variant or ())
            if response.problem or each.variant is None:
                yield from (self.author, response.checksum)

        earlier = [self.answers[question.id] for question in answer.question.follows]
        return fingerprint(*(part for each in (answer, *earlier) for part in parts(each)))
