"""The result of comparing an answer with its key, as plain data."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from fractions import Fraction
from functools import cached_property

from derivations.checking.comparison.numbers import fingerprint, rational_value
from derivations.checking.judgement import Judgement
from derivations.checking.report import Counterexample, Verdict
from derivations.terms.latex import latex
from derivations.terms.nodes import Statement, Term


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
    term: Term | Statement | None = field(default=None, repr=False)
    """The answer as it was judged. A finite set is the condition that ξ is one of its members."""

    def of(self, reading: "Comparison") -> "Comparison":
        """This outcome, for the answer as another comparison read it."""
        return replace(self, read_as=reading.read_as, term=reading.term)

    @cached_property
    def value(self) -> Fraction | tuple[tuple[Fraction, ...], ...] | None:
        """The answer's number, or its rows of numbers, if all of them are rational."""
        return None if self.term is None else rational_value(self.term)

    @cached_property
    def canonical(self) -> str:
        """Answers to one key with the same text here are the same answer. Empty if unread."""
        return "" if self.term is None else fingerprint(self.term)


def different(code: str, message: str, example: Counterexample | None = None) -> Comparison:
    return Comparison(Outcome.DIFFERENT, code, message, counterexample=example)


def unreadable(code: str, message: str) -> Comparison:
    return Comparison(Outcome.UNREADABLE, code, message)


def ambiguous() -> Comparison:
    """It does not show the reading that is right, which would give the key away."""
    return unreadable(
        "ambiguous", "it can be read in more than one way: add brackets, or more detail"
    )


def undecided(code: str, message: str) -> Comparison:
    return Comparison(Outcome.UNDECIDED, code, message)


def judged(judgement: Judgement, fault: str) -> Comparison:
    """What a verdict on a claim that the answer is right comes to."""
    if judgement.verdict is Verdict.REFUTED:
        return different("value", fault, judgement.counterexample)
    if not judgement.verdict.holds:
        return undecided(judgement.code, judgement.message)
    outcome = Outcome.ROUNDED if judgement.code == "rounded" else Outcome.EQUAL
    proved = judgement.verdict is Verdict.PROVED
    conditions = tuple(map(latex, judgement.conditions))
    return Comparison(
        outcome, str(judgement.verdict), judgement.message, proved, conditions=conditions
    )


def together(results: Sequence[Comparison]) -> Comparison:
    """An answer of several parts is as right as the least of them."""
    for outcome in (Outcome.DIFFERENT, Outcome.UNREADABLE, Outcome.UNDECIDED):
        if fault := next((part for part in results if part.outcome is outcome), None):
            return fault
    least = max(results, key=lambda part: (part.outcome is Outcome.ROUNDED, not part.proved))
    return replace(
        least,
        proved=all(part.proved for part in results),
        conditions=tuple(dict.fromkeys(c for part in results for c in part.conditions)),
        digits=min((part.digits for part in results if part.digits is not None), default=None),
        decimals=min((p.decimals for p in results if p.decimals is not None), default=None),
    )
