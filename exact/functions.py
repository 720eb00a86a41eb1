"""Rational functions of λ ≥ 0, with exact values at rational and at algebraic points."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Self, overload

from flint import fmpq, fmpq_poly

from exact.irrationals import Algebraic, Interval, Irrational, Real, enclosure, positive_roots
from exact.rationals import Number, fraction, rational, to_flint
from exact.rounding import is_short

_TIE_BITS = 256


@dataclass(frozen=True, repr=False)
class RationalFunction:
    """A ratio of coprime integer polynomials in λ, each with its constant first."""

    numerator: tuple[int, ...]
    denominator: tuple[int, ...]

    @classmethod
    def of(cls, numerator: fmpq_poly, denominator: fmpq_poly) -> Self:
        above = numerator.numer() * denominator.denom()
        below = denominator.numer() * numerator.denom()
        common = above.gcd(below) * (1 if below[below.degree()] > 0 else -1)
        return cls(*(tuple(map(int, (part // common).coeffs())) for part in (above, below)))

    @cached_property
    def polynomials(self) -> tuple[fmpq_poly, fmpq_poly]:
        return fmpq_poly(list(self.numerator)), fmpq_poly(list(self.denominator))

    @overload
    def __call__(self, lam: Algebraic) -> Real: ...  # type: ignore[overload-overlap]
    @overload
    def __call__(self, lam: Number) -> Fraction: ...
    def __call__(self, lam: Number | Algebraic) -> Real:
        above, below = self.polynomials
        if not isinstance(lam, Algebraic):
            point = to_flint(rational(lam))
            return fraction(above(point) / below(point))
        # The value is rational only if the two are proportional modulo λ's minimal polynomial.
        minimal = fmpq_poly(list(lam.polynomial))
        above, below = above % minimal, below % minimal
        ratio = above[below.degree()] / below[below.degree()]
        return fraction(ratio) if above == below * ratio else _Value(self, lam)

    def derivative(self) -> "RationalFunction":
        above, below = self.polynomials
        return self.of(above.derivative() * below - above * below.derivative(), below**2)

    def minimiser(self) -> Fraction | Algebraic | None:
        """The λ ≥ 0 of least value, or None if the infimum is only approached as λ → ∞.

        Of minima whose values agree to about 70 digits, the one at the least λ is taken.
        """
        slope = self.derivative().polynomials[0]
        if not slope:
            return Fraction(0)
        best: Fraction | Algebraic = Fraction(0)
        for lam in sorted(positive_roots(slope.numer()), key=lambda r: enclosure(r, _TIE_BITS)):
            if enclosure(self(lam), _TIE_BITS)[1] < enclosure(self(best), _TIE_BITS)[0]:
                best = lam
        above, below = self.polynomials
        bounded = above.degree() <= below.degree()
        limit = fraction(above[below.degree()] / below[below.degree()])
        falling = slope[slope.degree()] < 0
        return None if falling and (not bounded or self(best) > limit) else best

    @property
    def is_short(self) -> bool:
        """Whether it is worth showing to a person."""
        return all(is_short(Fraction(c)) for c in self.numerator + self.denominator)

    def __repr__(self) -> str:
        if not self.is_short:
            above_degree, below_degree = (part.degree() for part in self.polynomials)
            return f"RationalFunction(degree {above_degree} over degree {below_degree})"
        above, below = _spelt(self.numerator), _spelt(self.denominator)
        if below == "1":
            return above
        return "/".join(part if part.isdigit() else f"({part})" for part in (above, below))


@dataclass(frozen=True, repr=False)
class _Value(Irrational):
    function: RationalFunction
    lam: Algebraic

    def enclosure(self, bits: int) -> Interval:
        while True:
            low, high = map(to_flint, self.lam.enclosure(bits))
            above = _range(self.function.numerator, low, high)
            below = _range(self.function.denominator, low, high)
            if below[0] > 0 or below[1] < 0:
                ratios = [a / b for a in above for b in below]
                return fraction(min(ratios)), fraction(max(ratios))
            bits *= 2


def _range(coefficients: tuple[int, ...], low: fmpq, high: fmpq) -> tuple[fmpq, fmpq]:
    """Bounds on a polynomial over [low, high] ⊂ [0, ∞), as the difference of two rising ones."""
    plus = fmpq_poly([max(c, 0) for c in coefficients])
    minus = fmpq_poly([max(-c, 0) for c in coefficients])
    return plus(low) - minus(high), plus(high) - minus(low)


def _spelt(coefficients: tuple[int, ...]) -> str:
    text = ""
    for power, c in reversed(list(enumerate(coefficients))):
        if c:
            size = "" if abs(c) == 1 and power else str(abs(c))
            variable = {0: "", 1: "λ"}.get(power, f"λ^{power}")
            sign = (" + " if c > 0 else " - ") if text else ("" if c > 0 else "-")
            text += sign + size + ("·" if size and variable else "") + variable
    return text or "0"
