"""What one response earned, and why."""

from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction

from exact.rounding import decimal


class Status(StrEnum):
    RIGHT = "right"
    PARTIAL = "partly right"
    WRONG = "wrong"
    BLANK = "no answer"
    REVIEW = "in review"
    RULED = "ruled"


@dataclass(frozen=True, slots=True)
class Mark:
    status: Status
    points: Fraction | None
    """None until a person has ruled."""
    message: str
    """Like every field but `disclosure`, it does not give the key away."""
    read_as: str = ""
    """LaTeX."""
    against_key: str = ""
    """For an answer that differs from the key: the same text for the same answer."""
    canonical: str = ""
    mistake: str = ""
    counterexample: str = ""
    disclosure: str = ""
    """The counterexample or repair in full, for when keys may be shown."""
    suggested: Fraction | None = None
    """For a reviewer: the points if nothing is amiss."""


def rounded(points: Fraction) -> Fraction:
    """To hundredths, so that a total is the sum of the marks as they are printed."""
    return points if points.denominator == 1 else Fraction(decimal(points, 2))


def printed(points: Fraction | None) -> str:
    if points is None:
        return ""
    return str(points) if points.denominator == 1 else decimal(points, 2).rstrip("0").rstrip(".")


def status_of(share: Fraction) -> Status:
    return Status.RIGHT if share == 1 else Status.PARTIAL if share else Status.WRONG
