"""Intervals of the real line with rational ends, open or closed. Every result is an enclosure."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from math import inf

from flint import arb, fmpq

Bound = Fraction | float
"""A float is an infinity."""

_MOST_BITS = 4096


@dataclass(frozen=True)
class Interval:
    low: Bound = -inf
    high: Bound = inf
    low_open: bool = True
    high_open: bool = True

    @staticmethod
    def closed(low: int | Fraction, high: int | Fraction) -> "Interval":
        return Interval(Fraction(low), Fraction(high), False, False)

    @staticmethod
    def point(value: int | Fraction) -> "Interval":
        return Interval.closed(value, value)

    @property
    def is_empty(self) -> bool:
        return self.low > self.high or (self.low == self.high and (self.low_open or self.high_open))

    @property
    def is_positive(self) -> bool:
        return self.low > 0 or (self.low == 0 and self.low_open)

    @property
    def excludes_zero(self) -> bool:
        return self.is_positive or (-self).is_positive

    def __neg__(self) -> "Interval":
        return Interval(-self.high, -self.low, self.high_open, self.low_open)

    def __add__(self, other: "Interval") -> "Interval":
        return Interval(
            _sum(self.low, other.low),
            _sum(self.high, other.high),
            self.low_open or other.low_open,
            self.high_open or other.high_open,
        )

    def __mul__(self, other: "Interval") -> "Interval":
        return _spanning([_corner(a, b) for a in self._ends for b in other._ends])

    def scaled(self, factor: Fraction) -> "Interval":
        """By a factor that is not zero."""
        if factor == 1:
            return self
        if factor < 0:
            return (-self).scaled(-factor)
        low, high = (
            end if isinstance(end, float) else end * factor for end in (self.low, self.high)
        )
        return Interval(low, high, self.low_open, self.high_open)

    def __and__(self, other: "Interval") -> "Interval":
        low, low_open = max((self.low, self.low_open), (other.low, other.low_open))
        high, closed = min((self.high, not self.high_open), (other.high, not other.high_open))
        return Interval(low, high, low_open, not closed)

    def __or__(self, other: "Interval") -> "Interval":
        return _spanning([*self._ends, *other._ends])

    def __abs__(self) -> "Interval":
        return (self | -self) & (self.maximum(-self)) & NONNEGATIVE

    @property
    def _ends(self) -> list[tuple[Bound, bool]]:
        return [(self.low, self.low_open), (self.high, self.high_open)]

    def maximum(self, other: "Interval") -> "Interval":
        low, high = self & other, self | other
        return Interval(low.low, high.high, low.low_open, high.high_open)

    def reciprocal(self) -> "Interval":
        """Of the nonzero members."""
        if self.low >= 0:
            return (
                Interval(_inverse(self.high), _inverse(self.low), self.high_open, self.low_open)
                & POSITIVE
            )
        return -(-self).reciprocal() if self.high <= 0 else ANY

    def power(self, exponent: int) -> "Interval":
        base = self if exponent % 2 else abs(self)
        if exponent <= 0:
            return base.power(-exponent).reciprocal() if exponent else Interval.point(1)
        if exponent * max(_bits(base.low), _bits(base.high)) > _MOST_BITS:
            return POSITIVE if base.is_positive else NONNEGATIVE if base.low >= 0 else ANY
        low, high = (end if end == -inf else end**exponent for end in (base.low, base.high))
        return Interval(low, high, base.low_open, base.high_open)

    def through(self, increasing: Callable[[arb], arb]) -> "Interval":
        """The image under a strictly increasing function, with its ends rounded outwards."""
        low, high = (_enclosure(increasing, end) for end in (self.low, self.high))
        return Interval(
            low.low, high.high, self.low_open or low.low_open, self.high_open or high.high_open
        )


ANY = Interval()
POSITIVE = Interval(Fraction(0))
NONNEGATIVE = Interval(Fraction(0), low_open=False)


def enclosing(ball: arb) -> Interval:
    if not ball.is_finite():
        return ANY
    ends = []
    for end in (ball.lower(), ball.upper()):
        mantissa, exponent = map(int, end.man_exp())
        if abs(exponent) > _MOST_BITS:
            return ANY
        ends.append(mantissa * Fraction(2) ** exponent)
    return Interval.closed(*ends)


def _enclosure(function: Callable[[arb], arb], end: Bound) -> Interval:
    if isinstance(end, float):
        return ANY
    return enclosing(function(arb(fmpq(end.numerator, end.denominator))))


def _bits(end: Bound) -> int:
    if isinstance(end, float):
        return 0
    return max(abs(end.numerator), end.denominator).bit_length() - 1


def _inverse(end: Bound) -> Bound:
    return Fraction(0) if end == inf else 1 / end if end else inf


def _sum(left: Bound, right: Bound) -> Bound:
    return left if isinstance(left, float) else right if isinstance(right, float) else left + right


def _corner(left: tuple[Bound, bool], right: tuple[Bound, bool]) -> tuple[Bound, bool]:
    (a, a_open), (b, b_open) = left, right
    if a == 0 or b == 0:
        return Fraction(0), (a != 0 or a_open) and (b != 0 or b_open)
    if isinstance(a, float) or isinstance(b, float):
        return (inf if (a > 0) == (b > 0) else -inf), True
    return a * b, a_open or b_open


def _spanning(ends: list[tuple[Bound, bool]]) -> Interval:
    low, low_open = min(ends)
    high, closed = max((value, not is_open) for value, is_open in ends)
    return Interval(low, high, low_open, not closed)
