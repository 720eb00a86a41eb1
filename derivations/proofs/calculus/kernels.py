"""The integrals of probability: a polynomial against a Gaussian, a gamma or a beta kernel."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from math import factorial

from derivations.proofs.algebra import differentiate
from derivations.proofs.calculus.oracle import Value
from derivations.proofs.convexity import degree
from derivations.proofs.forms import (
    MINUS_INFINITY,
    PI,
    TWO,
    UNITY,
    ZERO,
    apply,
    exponent_of,
    linear,
    plus,
    positive,
    quotient_factors,
    shifted,
    times,
)
from derivations.proofs.hypotheses import Context, inside
from derivations.proofs.normal import Normaliser
from derivations.proofs.proof import Prover, prove_all
from derivations.terms import nodes as n
from derivations.terms.build import number, subtract
from derivations.terms.nodes import Function, Symbol, Term
from derivations.terms.walk import free_names, substitute, subtrees

_HIGHEST_DEGREE = 12

_Formula = tuple[str, Term, list[Term]]
"""Its name, its value, and what must be positive for the integral to converge."""


@dataclass
class _Integrand:
    """`polynomial · xᵖ (1 - x)^q · exp(exponent)`. Each list holds the parts of one of these."""

    x: Symbol
    polynomial: list[Term] = field(default_factory=list)
    p: list[Term] = field(default_factory=list)
    q: list[Term] = field(default_factory=list)
    exponent: list[Term] = field(default_factory=list)

    def take(self, factor: Term, power: int, *, is_half_line: bool) -> bool:
        x = self.x
        base: Term = factor
        count: Term = UNITY
        match factor:
            case n.Power(base, count):
                pass
            case n.Call(Function.SQRT, (base,)):
                count = number(Fraction(1, 2))
        is_power = is_half_line and x.name not in free_names(count)
        if x.name not in free_names(factor):
            self.polynomial.append(factor if power == 1 else n.Divide(UNITY, factor))
        elif (exponent := exponent_of(factor)) is not None:
            self.exponent.append(times(number(power), exponent))
        elif is_power and base == x:
            self.p.append(times(number(power), count))
        elif power == 1 and (degree(factor, x.name) or _HIGHEST_DEGREE) < _HIGHEST_DEGREE:
            self.polynomial.append(factor)
        elif is_power and linear(base) == linear(subtract(UNITY, x)):
            self.q.append(times(number(power), count))
        else:
            return False
        return True

    def _taylor(self, term: Term, at: Term) -> list[Term] | None:
        """The coefficients of a polynomial in powers of `x - at`."""
        if (order := degree(term, self.x.name)) is None or order > _HIGHEST_DEGREE:
            return None
        found: list[Term] = []
        for k in range(order + 1):
            found.append(n.Divide(substitute(term, {self.x.name: at}), number(factorial(k))))
            term = differentiate(term, self.x)
        return found

    def over(self, low: Term, high: Term) -> _Formula | None:
        exponent = self._taylor(plus(*self.exponent), ZERO) or []
        weights = self._taylor(times(*self.polynomial), ZERO) or []
        ends = (shifted(plus(*self.p), k + 1) for k in range(len(weights)))
        terms, first = list(zip(weights, ends, strict=True)), shifted(plus(*self.p), 1)
        if not terms or (self.q and high != UNITY):
            return None
        match exponent, (low, high):
            case [c, b, minus_a], ends_of_range if ends_of_range == (MINUS_INFINITY, n.INFINITY):
                return self._gaussian(n.Negate(minus_a), b, c)
            case [c, b, minus_a], (_, n.INFINITY) if not linear(b):
                a = n.Negate(minus_a)
                parts = (times(w, _gamma(n.Divide(s, TWO), a)) for w, s in terms)
                return "a Gaussian integral", n.Divide(_scaled(c, *parts), TWO), [a, first]
            case [c, minus_b], (n.Number(), n.INFINITY):
                b = n.Negate(minus_b)
                value = _scaled(c, *(times(w, _gamma(s, b)) for w, s in terms))
                return "the gamma integral", value, [b, first]
            case [c], (_, n.Number()):
                t = shifted(plus(*self.q), 1)
                value = _scaled(c, *(times(w, beta(s, t)) for w, s in terms))
                return "the beta integral", value, [first, t]
        return None

    def _gaussian(self, a: Term, b: Term, c: Term) -> _Formula:
        """Of `exp(-ax² + bx + c)`: the central moment of order 2k is `(2k)! / (k! (4a)ᵏ)`."""
        weights = self._taylor(times(*self.polynomial), n.Divide(b, times(TWO, a))) or []
        four_a = times(number(4), a)
        moments = (
            times(weight, number(factorial(2 * k) // factorial(k)), n.Power(four_a, number(-k)))
            for k, weight in enumerate(weights[::2])
        )
        peak = plus(c, n.Divide(times(b, b), four_a))
        width = apply(Function.SQRT, n.Divide(PI, a))
        return "a Gaussian integral", times(width, _scaled(peak, *moments)), [a]


def _scaled(logarithm: Term, *parts: Term) -> Term:
    return times(apply(Function.EXP, logarithm), plus(*parts))


def _gamma(shape: Term, rate: Term) -> Term:
    return n.Divide(apply(Function.GAMMA, shape), n.Power(rate, shape))


def beta(a: Term, b: Term) -> Term:
    first, second, both = (apply(Function.GAMMA, x) for x in (a, b, plus(a, b)))
    return n.Divide(times(first, second), both)


def _unlogged(factor: Term) -> Term:
    """The logarithm of a density is often a polynomial."""
    has_log = any(isinstance(p, n.Call) and p.function is Function.LOG for p in subtrees(factor))
    return Normaliser(()).normal(factor) if has_log else factor


def by_kernels(integral: n.Integral, context: Context, prover: Prover) -> Iterator[Value]:
    x, body, _ = inside(integral, context)
    low, high = integral.low, integral.high
    if low == MINUS_INFINITY and not linear(high):
        body, low, high = substitute(body, {x.name: n.Negate(x)}), ZERO, n.INFINITY
    is_half_line = not linear(low) and high in (UNITY, n.INFINITY)
    if not (is_half_line or (low, high) == (MINUS_INFINITY, n.INFINITY)):
        return
    values, margins, name = [], [], ""
    for summand, scale in linear(body).items():
        integrand = _Integrand(x)
        factors = [(_unlogged(f), power) for f, power in quotient_factors(summand)]
        if not all(f.shape.is_scalar for f, _ in factors):
            return
        if not all(integrand.take(*each, is_half_line=is_half_line) for each in factors):
            return
        if (formula := integrand.over(ZERO if is_half_line else low, high)) is None:
            return
        name = formula[0]
        values.append(times(number(scale), formula[1]))
        margins += formula[2]
    if proof := prove_all(name, map(positive, margins), context, prover):
        yield plus(*values), proof
