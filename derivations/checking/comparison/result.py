"""The result of comparing an answer with its key, as plain data."""

from dataclasses import dataclass
from enum import StrEnum

from derivations.checking.report import Counterexample


class Outcome(StrEnum):
    EQUAL = "equal"
    ROUNDED = "rounded"
    DIFFERENT = "different"
    UNREADABLE = "unreadable"
    UNDECIDED = "undecided"

    @property
    def is_right(self) -> bool:
        return self in (Outcome.EQUAL, Outcome.ROUNDED)


@dataclass(frozen=True)
class Comparison:
    outcome: Outcome
    code: str
    message: str
    """It never gives the key away."""
    proved: bool = False
    """The answer is right for every size and value, and not only at the samples."""
    read_as: str = ""
    counterexample: Counterexample | None = None
    """Its left side is the key, and its right side the answer."""
    conditions: tuple[str, ...] = ()
    """What it takes for both to be defined, beyond what the context says."""
    entries: int = 0
    """How many entries were compared one by one."""
    wrong_entries: tuple[tuple[int, int], ...] = ()
    """Row and column, from 1. A vector counts as a column."""
    digits: int | None = None
    """The fewest significant digits in a numeral that is a rounding."""
    decimals: int | None = None
    """The fewest decimal places in such a numeral."""
    closed_form: bool = False
    """No sum, integral, derivative, optimum or equation is left to work out."""
    lowest_terms: bool = False
    """No arithmetic on plain numbers is left."""
    canonical: str = ""
    """Answers with the same text here are the same answer."""
