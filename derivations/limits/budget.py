"""Limits on sizes and steps. None looks at a clock, so a verdict is the same on every machine."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple


class LimitExceeded(Exception):
    """The work would pass a stated limit. The message names it."""


class Limit(NamedTuple):
    most: int
    unit: str

    def check(self, amount: int) -> None:
        if amount > self.most:
            raise LimitExceeded(f"past the limit of {self.most:,} {self.unit}")


DIGITS = Limit(100_000, "digits in an exact number")
DIMENSION = Limit(200, "rows or columns in a matrix")
TERMS = Limit(20_000, "terms in a sum or product")
DEGREE = Limit(1_000, "for the degree of a polynomial")
STEPS = Limit(400_000, "evaluation steps at one point")
SAMPLE_STEPS = Limit(100_000, "evaluation steps at one sample")


class Budget:
    """Counts the steps of one piece of work."""

    def __init__(self, limit: Limit = STEPS) -> None:
        self.limit = limit
        self.spent = 0

    def spend(self, steps: int) -> None:
        self.spent += steps
        if self.spent > self.limit.most:
            self.limit.check(self.spent)

    @contextmanager
    def at_most(self, steps: int) -> Iterator[None]:
        """For one part of the work, which may not use all that is left."""
        whole = self.limit
        self.limit = whole._replace(most=min(whole.most, self.spent + steps))
        try:
            yield
        finally:
            self.limit = whole
