"""Polynomials in several unknowns. They integrate, average and minimise exactly."""

from collections.abc import Callable
from typing import NoReturn, Self

from derivations.evidence.numbers.failures import Undecided
from derivations.evidence.numbers.reals import ONE, ZERO, Extension, Real, is_zero
from derivations.limits.budget import DEGREE, Budget
from derivations.terms.nodes import Function

Monomial = tuple[int, ...]
"""The numbers of its unknowns in order, each as often as its exponent."""


class NotPolynomial(Undecided):
    def __init__(self, polynomial: "Polynomial") -> None:
        super().__init__("it is no polynomial")
        self.level = polynomial.level
        self.unknown = max(polynomial.terms)[0]


class Polynomial(Extension):
    """It is never constant: a constant result is given as the constant itself."""

    __slots__ = ("budget", "terms")

    def __init__(self, level: int, budget: Budget, terms: dict[Monomial, Real]) -> None:
        self.level, self.budget, self.terms = level, budget, terms

    @staticmethod
    def unknown(level: int, budget: Budget, number: int = 0) -> "Polynomial":
        return Polynomial(level, budget, {(number,): ONE})

    def _of(self, terms: dict[Monomial, Real]) -> Real:
        self.budget.spend(1 + len(terms) // 4)
        kept = {monomial: value for monomial, value in terms.items() if not is_zero(value)}
        return Polynomial(self.level, self.budget, kept) if any(kept) else terms.get((), ZERO)

    def plus(self, other: Self) -> Real:
        terms = dict(self.terms)
        for monomial, value in other.terms.items():
            _collect(terms, monomial, value)
        return self._of(terms)

    def times(self, other: Self) -> Real:
        self.budget.spend(len(self.terms) * len(other.terms) // 2)
        DEGREE.check(max(map(len, self.terms)) + max(map(len, other.terms)))
        terms: dict[Monomial, Real] = {}
        for first, a in self.terms.items():
            for second, b in other.terms.items():
                _collect(terms, tuple(sorted(first + second)), a * b)
        return self._of(terms)

    def shifted(self, constant: Real) -> Real:
        terms = dict(self.terms)
        _collect(terms, (), constant)
        return self._of(terms)

    def scaled(self, constant: Real) -> Real:
        return self._of({monomial: value * constant for monomial, value in self.terms.items()})

    def reciprocal(self) -> NoReturn:
        raise NotPolynomial(self)

    def sign(self) -> NoReturn:
        raise NotPolynomial(self)

    def smooth(self, function: Function) -> NoReturn:
        raise NotPolynomial(self)

    def centre(self) -> NoReturn:
        raise NotPolynomial(self)


def _collect(terms: dict[Monomial, Real], key: Monomial, value: Real) -> None:
    terms[key] = terms[key] + value if key in terms else value


def coefficients(x: Real, level: int) -> dict[Monomial, Real]:
    return x.terms if isinstance(x, Polynomial) and x.level == level else {(): x}


def as_polynomial(compute: Callable[[], Real], level: int) -> dict[Monomial, Real] | None:
    """The coefficients of what `compute` gives, if it is a polynomial in this level's unknowns."""
    try:
        return coefficients(compute(), level)
    except NotPolynomial as failure:
        if failure.level != level:
            raise
        return None
