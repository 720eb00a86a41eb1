"""Germs: a function of one unknown, as the rational function that it is near a probe.

Each comparison and each division on the way names a polynomial. The formula stays the same up to
the nearest root of one of them, so a few probes give a piecewise rational function whole.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple, Self

from flint import arb, ctx, fmpq, fmpq_poly

from derivations.evidence.numbers.failures import Undecided, Undefined
from derivations.evidence.numbers.reals import (
    ZERO,
    Extension,
    Real,
    centre,
    exact_bits,
    fraction,
    middle,
    new_level,
    rational,
    reciprocal,
    sign,
    smooth,
)
from derivations.terms.nodes import Function

_MOST_PIECES = 48
_MOST_DEGREE = 256
_MOST_BITS = 1000
"""Of a coefficient. Past this, FLINT can take minutes to tell two close roots apart."""
_MOST_WEIGHT = 6000
"""Degree times bits. Past this a quotient costs too much to reduce and to factor."""


class Ratio(NamedTuple):
    top: fmpq_poly
    bottom: fmpq_poly

    def turning(self) -> fmpq_poly:
        """The numerator of its derivative."""
        return self.top.derivative() * self.bottom - self.top * self.bottom.derivative()


def _reduced(top: fmpq_poly, bottom: fmpq_poly) -> Ratio | None:
    if bottom.degree() <= 0:
        return Ratio(top, bottom) if top.degree() <= _MOST_DEGREE else None
    for part in (top, bottom):
        if part.degree() * part.numer().height_bits() > _MOST_WEIGHT:
            return None
    common = top.gcd(bottom)
    top, bottom = top // common, bottom // common
    return Ratio(top, bottom) if max(top.degree(), bottom.degree()) <= _MOST_DEGREE else None


def _exact(x: Real) -> fmpq | None:
    if type(x) is fmpq:
        return x
    x = x.constant() if isinstance(x, Extension) else x
    return fmpq(x) if isinstance(x, fmpq | int) else None


@dataclass
class Trail:
    """The polynomials whose signs were consulted; `None` for something that was no polynomial."""

    consulted: list[fmpq_poly | None] = field(default_factory=list)


class Germ(Extension):
    """`ratio` is `None` once the function is not rational. Its value at the probe is still kept."""

    __slots__ = ("ratio", "trail", "value")

    def __init__(self, level: int, trail: Trail, value: Real, ratio: Ratio | None) -> None:
        self.level, self.trail, self.value, self.ratio = level, trail, value, ratio

    def _of(self, value: Real, ratio: Ratio | None) -> "Germ":
        return Germ(self.level, self.trail, value, ratio)

    def _consult(self) -> None:
        self.trail.consulted.append(self.ratio and self.ratio.top)

    def plus(self, other: Self) -> Real:
        a, b = self.ratio, other.ratio
        if a and b and a.bottom == b.bottom:
            return self._of(self.value + other.value, _reduced(a.top + b.top, a.bottom))
        ratio = a and b and _reduced(a.top * b.bottom + b.top * a.bottom, a.bottom * b.bottom)
        return self._of(self.value + other.value, ratio)

    def times(self, other: Self) -> Real:
        a, b = self.ratio, other.ratio
        ratio = a and b and _reduced(a.top * b.top, a.bottom * b.bottom)
        return self._of(self.value * other.value, ratio)

    def shifted(self, constant: Real) -> Real:
        a, c = self.ratio, _exact(constant)
        ratio = None if a is None or c is None else Ratio(a.top + a.bottom * c, a.bottom)
        return self._of(self.value + constant, ratio)

    def scaled(self, constant: Real) -> Real:
        a, c = self.ratio, _exact(constant)
        ratio = None if a is None or c is None else Ratio(a.top * c, a.bottom)
        return self._of(self.value * constant, ratio)

    def reciprocal(self) -> Real:
        self._consult()
        value = reciprocal(self.value)
        return self._of(value, self.ratio and Ratio(self.ratio.bottom, self.ratio.top))

    def sign(self) -> int:
        self._consult()
        return sign(self.value)

    def smooth(self, function: Function) -> Real:
        return self._of(smooth(function, self.value), None)

    def centre(self) -> Real:
        return centre(self.value)

    def exact_bits(self) -> int:
        return exact_bits(self.value)

    def weight(self) -> int:
        return 3 + (self.ratio.bottom.degree() if self.ratio else 0)


def real_roots(polynomial: fmpq_poly) -> list[Real]:
    """All of them, each once: the rational ones exactly and the others as balls."""
    if polynomial.degree() < 2:
        return [-polynomial[0] / polynomial[1]] if polynomial.degree() == 1 else []
    return list(_real_roots(tuple(map(int, polynomial.numer().coeffs())), ctx.prec))


@lru_cache(maxsize=256)
def _real_roots(coefficients: tuple[int, ...], bits: int) -> tuple[Real, ...]:
    """`bits` is the precision in force."""
    roots: list[Real] = []
    for factor, _ in fmpq_poly(list(coefficients)).factor()[1]:
        if factor.degree() == 1:
            roots.append(-factor[0] / factor[1])
        elif factor.numer().height_bits() > _MOST_BITS:
            raise Undecided("a polynomial has coefficients too long to find its roots")
        else:
            found: Any = factor.complex_roots()
            roots += [root.real for root, _ in found if root.imag.is_zero()]
    return tuple(roots)


def in_order(numbers: Sequence[Real]) -> list[Real]:
    """Sorted, with one of each run that cannot be told apart."""
    kept: list[Real] = []
    for x in sorted(numbers, key=middle):
        if not kept or kept[-1] < x:
            kept.append(x)
    return kept


def between(low: Real | None, high: Real | None) -> fmpq:
    """A simple rational strictly between two numbers, where `None` is an infinite end."""
    if low is None:
        return ZERO if high is None else fmpq(fraction(high) // 1 - 1)
    if high is None:
        return fmpq(fraction(low) // 1 + 1 + isinstance(low, arb))
    halfway, denominator = fraction((middle(low) + middle(high)) / 2), 1
    for _ in range(100):
        if low < (guess := rational(halfway.limit_denominator(denominator))) < high:
            return guess
        denominator *= 4
    raise Undecided("two thresholds are too close to tell apart")


def inside(x: Real, low: Real | None, high: Real | None) -> bool:
    return (low is None or bool(low < x)) and (high is None or bool(x < high))


class Piece(NamedTuple):
    """The results on an open interval: `None` if they are undefined there."""

    low: Real | None
    high: Real | None
    ratios: list[Ratio | None] | None
    certain: bool
    """Whether every threshold on the way was found, so that none lies inside the interval."""

    @property
    def is_rational(self) -> bool:
        return self.certain and (self.ratios is None or None not in self.ratios)


class TooManyPieces(Undecided):
    def __init__(self, cuts: list[Real]) -> None:
        super().__init__("a function has too many pieces")
        self.cuts = cuts
        """Those nearest to zero."""


def pieces(
    function: Callable[[Real], Sequence[Real]],
    low: Real | None = None,
    high: Real | None = None,
    most: int = _MOST_PIECES,
) -> list[Piece]:
    """The interval, cut wherever the formula of `function` changes or has a pole."""
    cuts: list[Real] = []
    probed: list[tuple[fmpq, Piece]] = []
    while len(probed) <= most:
        result, unknown = [], []
        for a, b in pairwise([low, *cuts, high]):
            known = next((piece for probe, piece in probed if inside(probe, a, b)), None)
            if known is None:
                unknown.append((a, b))
            else:
                result.append(known._replace(low=a, high=b))
        if not unknown:
            return result
        # They are in order, so the probe nearest to zero is in one of these.
        first = max(0, sum(b is not None and bool(b < 0) for _, b in unknown) - 1)
        probe = min((between(*ends) for ends in unknown[first : first + 3]), key=abs)
        piece, roots = _probe(function, probe)
        probed.append((probe, piece))
        cuts = in_order(cuts + [root for root in roots if inside(root, low, high)])
    raise TooManyPieces(cuts)


def _probe(function: Callable[[Real], Sequence[Real]], at: fmpq) -> tuple[Piece, list[Real]]:
    level, trail = new_level(), Trail()
    unit = fmpq_poly([1])
    ratios: list[Ratio | None] | None
    try:
        results = function(Germ(level, trail, at, Ratio(fmpq_poly([0, 1]), unit)))
    except Undefined:
        ratios = None
    else:
        zero = Germ(level, trail, ZERO, Ratio(fmpq_poly([]), unit))
        ratios = [(zero + result).ratio for result in results]
    known = [polynomial for polynomial in trail.consulted if polynomial is not None]
    roots = [root for polynomial in known for root in real_roots(polynomial)]
    return Piece(None, None, ratios, len(known) == len(trail.consulted)), roots
