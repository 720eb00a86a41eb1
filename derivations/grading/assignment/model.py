"""An assignment as plain data."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from pathlib import Path

from derivations.grading.assignment.draws import Draw
from derivations.grading.assignment.values import Value
from derivations.output.printable import counted

Variant = tuple[Value, ...]
"""One student's values for the `names` of a question."""


class Form(StrEnum):
    ANY = "any"
    CLOSED = "closed"
    LOWEST_TERMS = "lowest terms"


@dataclass(frozen=True)
class Digits:
    """What a rounded answer must show. With no `count`, none is accepted."""

    count: int | None = 3
    places: bool = False

    def __str__(self) -> str:
        unit = "decimal place" if self.places else "significant digit"
        return counted(self.count or 0, unit)


@dataclass(frozen=True)
class Mistake:
    name: str
    title: str
    feedback: str = ""
    credit: Fraction = Fraction(0)
    answers: tuple[str, ...] = ()
    """What it leads to. For a built-in misconception that is worked out from the key."""


@dataclass(frozen=True)
class Computation:
    name: str
    arguments: tuple[str, ...]


@dataclass(frozen=True)
class Question:
    """It holds all that marking needs, apart from a student's data."""

    id: str
    title: str
    place: str
    text: str
    background: str
    """The prose above it that applies to it."""
    points: Fraction = Fraction(1)
    key: str = ""
    computation: Computation | None = None
    options: tuple[tuple[str, str], ...] = ()
    """The letters and texts of a multiple choice, whose `key` is then letters."""
    asked: str = ""
    solution: str = ""
    digits: Digits = Digits()
    form: Form = Form.CLOSED
    by_entry: bool = False
    follow_through: Fraction = Fraction(1)
    mistakes: tuple[Mistake, ...] = ()
    steps: int = 0
    """The fewest steps of a worked solution; 0 if only the answer is marked."""
    slip: Fraction = Fraction(1, 4)
    largest: int = 200
    follows: tuple["Question", ...] = ()
    names: tuple[str, ...] = ()
    """The data that it uses, those of the questions it follows included."""
    is_drawn: bool = False

    @property
    def name(self) -> str:
        return f"Q{self.id}"

    @property
    def heading(self) -> str:
        return f"Question {self.id}: {self.title}" if self.title else f"Question {self.id}"


@dataclass(frozen=True)
class Passage:
    """Prose between questions, with its heading."""

    title: str
    text: str


@dataclass(frozen=True)
class Assignment:
    path: Path
    title: str
    seed: str
    parts: tuple[Passage | Question, ...]
    data: Mapping[str, Value]
    draws: Mapping[str, Draw]

    @property
    def questions(self) -> list[Question]:
        return [part for part in self.parts if isinstance(part, Question)]

    @property
    def points(self) -> Fraction:
        return sum((question.points for question in self.questions), Fraction(0))
