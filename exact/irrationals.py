"""Irrational numbers that are known exactly, and give as many digits as are asked for.

Whatever makes one first rules out that the value is rational, and returns a `Fraction` if it is.
So no `Irrational` lies on a tie, and rounding it, or comparing it with a rational, always ends.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from math import isqrt
from typing import TypeVar

from flint import fmpz_poly

from exact import rounding
from exact.rationals import fraction, to_flint

Interval = tuple[Fraction, Fraction]
_T = TypeVar("_T")
_FIRST_BITS = 64


class Irrational(ABC):
    @abstractmethod
    def enclosure(self, bits: int) -> Interval:
        """Rationals on either side of the number, which close in on it as `bits` grows."""

    def decimal(self, places: int) -> str:
        """Correctly rounded to `places` decimals."""
        return settle(self, lambda end: rounding.decimal(end, places))

    def __float__(self) -> float:
        return settle(self, float)

    def __lt__(self, other: Fraction | int) -> bool:
        return settle(self, lambda end: end < other)

    def __gt__(self, other: Fraction | int) -> bool:
        return not self < other

    __le__, __ge__ = __lt__, __gt__

    def __repr__(self) -> str:
        return f"≈{settle(self, lambda end: rounding.significant(end, 10))}"


Real = Fraction | Irrational


@dataclass(frozen=True, repr=False)
class Algebraic(Irrational):
    """The only root of an irreducible polynomial between `low` ≥ 0 and `high`."""

    polynomial: tuple[int, ...]
    """The minimal polynomial, the constant first."""
    low: Fraction
    high: Fraction

    def enclosure(self, bits: int) -> Interval:
        return _bisected(self, bits)


@dataclass(frozen=True, repr=False)
class SquareRoot(Irrational):
    square: Real
    negative: bool = False

    def enclosure(self, bits: int) -> Interval:
        low, high = enclosure(self.square, bits)
        below = Fraction(isqrt(int(max(low, Fraction(0)) * (1 << 2 * bits))), 1 << bits)
        above = Fraction(isqrt(int(high * (1 << 2 * bits))) + 1, 1 << bits)
        return (-above, -below) if self.negative else (below, above)


def enclosure(value: Real, bits: int) -> Interval:
    return (value, value) if isinstance(value, Fraction) else value.enclosure(bits)


def settle(value: Real, step_function: Callable[[Fraction], _T]) -> _T:
    """Apply a monotone function that jumps only at rationals, such as a rounding."""
    bits = _FIRST_BITS
    while True:
        low, high = map(step_function, enclosure(value, bits))
        if low == high:
            return low
        bits *= 2


def square_root(square: Real, *, negative: bool = False) -> Real:
    """±√square, for square ≥ 0."""
    if isinstance(square, Fraction):
        root = Fraction(isqrt(square.numerator), isqrt(square.denominator))
        if root**2 == square:
            return -root if negative else root
    return SquareRoot(square, negative)


def only_root(polynomial: fmpz_poly, low: Fraction, high: Fraction) -> Fraction | Algebraic:
    """The root of a polynomial that has exactly one in [low, high], where low ≥ 0."""
    ends = to_flint(low), to_flint(high)
    minimal = next(f for f, _ in polynomial.factor()[1] if f(ends[0]) * f(ends[1]) <= 0)
    return _root(minimal, low, high)


def positive_roots(polynomial: fmpz_poly) -> list[Fraction | Algebraic]:
    """Each distinct positive root of a nonzero polynomial, in no particular order."""
    return [
        _root(minimal, low, high)
        for minimal, _ in polynomial.factor()[1]
        for low, high in _isolated(minimal)
    ]


def _root(minimal: fmpz_poly, low: Fraction, high: Fraction) -> Fraction | Algebraic:
    coefficients = tuple(map(int, minimal.coeffs()))
    if minimal.degree() == 1:
        return Fraction(-coefficients[0], coefficients[1])
    return Algebraic(coefficients, low, high)


def _isolated(minimal: fmpz_poly) -> list[Interval]:
    """An interval round each positive root of an irreducible polynomial.

    By Descartes' rule, the sign changes of (1 + x)ⁿ·f(1/(1 + x)) bound the roots of f in (0, 1),
    and count them if they are 0 or 1. An interval with more is halved.
    """
    *lower, leading = (c.bit_length() for c in minimal.coeffs())
    # Fujiwara's bound on the roots, 2·max |a_{n−k}/a_n|^(1/k), rounded up to a power of two.
    reach = 4 << max(0, *((bits - leading + 1) // k for k, bits in enumerate(lower[::-1], 1)))
    pending = [(minimal(fmpz_poly([0, reach])), Fraction(0), Fraction(reach))]
    found = []
    while pending:
        f, low, high = pending.pop()
        signs = [c > 0 for c in fmpz_poly(f.coeffs()[::-1])(fmpz_poly([1, 1])).coeffs() if c]
        changes = sum(a != b for a, b in pairwise(signs))
        if changes == 1:
            found.append((low, high))
        elif changes:
            left = fmpz_poly([c << (f.degree() - k) for k, c in enumerate(f.coeffs())])
            middle = (low + high) / 2
            pending += [(left, low, middle), (left(fmpz_poly([1, 1])), middle, high)]
    return found


@lru_cache(maxsize=256)
def _bisected(root: Algebraic, bits: int) -> Interval:
    """Narrowed to a relative width of 2^−bits. Cached, as every weight asks for the same λ."""
    start = (root.low, root.high) if bits <= _FIRST_BITS else _bisected(root, bits // 2)
    low, high = map(to_flint, start)
    f = fmpz_poly(list(root.polynomial))
    rising = f(high) > 0
    while (high - low) * (1 << bits) > low:
        middle = (low + high) / 2
        low, high = (low, middle) if (f(middle) > 0) == rising else (middle, high)
    return fraction(low), fraction(high)
