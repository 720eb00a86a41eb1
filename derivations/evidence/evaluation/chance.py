"""Random variables, as polynomials in independent sources whose moments are known.

So the expectation of a polynomial is exact. Any other is a sum or an integral over the sources.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from math import comb, factorial, prod
from operator import add
from random import Random
from typing import NamedTuple, assert_never

from flint import arb, fmpq

from derivations.evidence.evaluation import calculus
from derivations.evidence.evaluation.functions import call
from derivations.evidence.evaluation.quadrature import Curve
from derivations.evidence.numbers import matrices, reals
from derivations.evidence.numbers.failures import Undecided, Undefined
from derivations.evidence.numbers.matrices import Value, entries, entrywise
from derivations.evidence.numbers.polynomials import (
    Monomial,
    NotPolynomial,
    Polynomial,
    coefficients,
)
from derivations.evidence.numbers.reals import HALF, ONE, ZERO, Real, integer_power
from derivations.limits.budget import DEGREE, Budget
from derivations.terms import nodes as n
from derivations.terms.nodes import Function, Law

OUTCOMES = 3
"""A variable of no stated law is a table of this many values."""

WEIGHTS = tuple(
    tuple(fmpq(k, sum(row)) for k in row) for row in ((1, 1, 1), (2, 1, 1), (1, 3, 6), (1, 1, 18))
)
_SPIKES = (fmpq(1), fmpq(2), fmpq(-1, 2), fmpq(5))
COUPLING = " coupling"
"""Ends the name of the number that says how a variable is correlated with its group."""


@dataclass(frozen=True)
class Chance:
    """The random variables at a point. Names of different groups are independent."""

    laws: Mapping[str, n.Random] = field(default_factory=dict)
    groups: Mapping[str, int] = field(default_factory=dict)
    variant: int = 0
    """Chooses among the distributions that the stated laws allow."""

    @property
    def weights(self) -> tuple[fmpq, ...]:
        return WEIGHTS[self.variant % len(WEIGHTS)]

    @property
    def standard_masses(self) -> list[tuple[Real, Real]]:
        """Where only a mean and a variance are stated: two values of mean 0 and variance 1."""
        a = _SPIKES[self.variant % len(_SPIKES)]
        return [(a, 1 / (1 + a * a)), (-1 / a, a * a / (1 + a * a))]


class Source(NamedTuple):
    key: tuple[object, ...]
    law: Law
    parameters: tuple[Real, ...] = ()


Look = Callable[[Source], Real]
"""The value of a source: a number in one outcome, or an unknown in all of them."""


def always(value: Real) -> Look:
    return lambda source: value


@dataclass(frozen=True)
class Variable:
    """A random symbol, or one member of a random family, at the outcome that `look` gives."""

    chance: Chance
    name: str
    indices: tuple[int, ...]
    look: Look
    look_up: Callable[[str, tuple[int, ...], int, int], Value]
    """The point's value of a name with indices, of a height and a width."""

    @property
    def _stated(self) -> n.Random:
        return self.chance.laws[self.name]

    def _shared(self, entry: int) -> Real:
        """The source that an entry shares with its group. Independent parts have one each."""
        part = tuple(index - 1 for index in self.indices) or (entry,)
        key = self.chance.groups[self.name], part if self._stated.independent_parts else (0,)
        law = self._stated.law
        return self.look(Source(key if law is Law.ANY else (*key, law, entry), law))

    def _own(self, entry: int, *parameters: Real) -> Real:
        return self.look(Source((self.name, self.indices, entry), self._stated.law, parameters))

    def _standard(self, entry: int) -> Real:
        """Mean 0 and variance 1: `sin θ · shared + cos θ · own`, with the coupling `tan(θ/2)`."""
        groups = self.chance.groups
        is_alone = not self.indices and Counter(groups.values())[groups[self.name]] == 1
        if self._stated.independent_parts or is_alone:
            return self._shared(entry)
        t = self.look_up(self.name + COUPLING, (*self.indices, entry), 1, 1)
        mixed = self._shared(entry) * (2 * t) + self._own(entry) * (1 - t * t)
        return reals.divide(mixed, 1 + t * t)

    def _tabled(self, entry: int, a: Real, b: Real, c: Real) -> Real:
        """The parabola through its values at the outcomes 0, 1 and 2."""
        outcome = self._shared(entry)
        return a + outcome * (b - a) + outcome * (outcome - 1) * ((c - b - b + a) * HALF)

    def _entry(self, entry: int, *given: Real) -> Real:
        match law := self._stated.law:
            case Law.ANY:
                return self._tabled(entry, *given)
            case Law.MOMENTS | Law.NORMAL:
                return given[0] + self._standard(entry) * reals.square_root(given[1])
            case Law.UNIFORM:
                return given[0] + self._shared(entry) * _positive(given[1] - given[0])
            case Law.EXPONENTIAL:
                return reals.divide(self._shared(entry), _positive(given[0]))
            case Law.LAPLACE:
                return given[0] + self._shared(entry) * _positive(given[1])
            case Law.GAMMA:
                return reals.divide(self._own(entry, _positive(given[0])), _positive(given[1]))
            case Law.BETA:
                return self._own(entry, *map(_positive, given))
            case Law.BERNOULLI | Law.BINOMIAL | Law.POISSON:
                rate = reals.centre(given[-1])
                if rate < 0 or (rate > 1 and law is not Law.POISSON):
                    raise Undefined("a probability or a rate is out of range")
                return self._own(entry, *given)
        assert_never(law)

    def value(self, parameters: Sequence[Value], height: int, width: int) -> Value:
        count = height * width
        is_whole = count > 1 and (self.indices or not self._stated.independent_parts)
        if self._stated.law is Law.ANY:
            outcomes = ((*self.indices, outcome) for outcome in range(OUTCOMES))
            parameters = [self.look_up(self.name, at, height, width) for at in outcomes]
        elif is_whole and matrices.size_of(parameters[-1]) == (count, count):
            mean, covariance = parameters
            _check_fit([mean], height, width)
            noise = matrices.shaped(count, 1, [self._standard(entry) for entry in range(count)])
            return entrywise(add, matrices.multiply(matrices.cholesky(covariance), noise), mean)
        _check_fit(parameters, height, width)
        return entrywise(self._entry, matrices.shaped(height, width, range(count)), *parameters)


def _check_fit(parameters: Sequence[Value], height: int, width: int) -> None:
    if any(matrices.size_of(x) not in ((1, 1), (height, width)) for x in parameters):
        raise Undecided("the parameters of a law do not fit the shape of its variable")


def _positive(x: Real) -> Real:
    if not reals.centre(x) > 0:
        raise Undefined("a width, a rate or a scale is not positive")
    return x


def _masses(source: Source, chance: Chance) -> list[tuple[Real, Real]] | None:
    """The values of a finite source, each with its probability."""
    match source.law:
        case Law.ANY:
            return [(fmpq(k), weight) for k, weight in enumerate(chance.weights)]
        case Law.MOMENTS:
            return chance.standard_masses
        case Law.BERNOULLI | Law.BINOMIAL:
            p = source.parameters[-1]
            trials = reals.whole(source.parameters[0]) if source.law is Law.BINOMIAL else 1
            if trials < 0:
                raise Undefined("a number of trials is negative")
            DEGREE.check(trials)
            return [
                (fmpq(k), integer_power(p, k) * integer_power(1 - p, trials - k) * comb(trials, k))
                for k in range(trials + 1)
            ]
    return None


def _moment(source: Source, order: int, chance: Chance) -> Real:
    match source.law:
        case Law.ANY | Law.MOMENTS | Law.BERNOULLI | Law.BINOMIAL:
            return reals.total(x**order * mass for x, mass in _masses(source, chance) or ())
        case Law.NORMAL:
            return ZERO if order % 2 else fmpq(prod(range(1, order, 2)))
        case Law.UNIFORM:
            return fmpq(1, order + 1)
        case Law.EXPONENTIAL:
            return fmpq(factorial(order))
        case Law.LAPLACE:
            return ZERO if order % 2 else fmpq(factorial(order))
        case Law.GAMMA:
            return _rising(source.parameters[0], order)
        case Law.BETA:
            a, b = source.parameters
            return reals.divide(_rising(a, order), _rising(a + b, order))
        case Law.POISSON:
            moments = [ONE]
            for k in range(order):
                binomials = [comb(k, j) for j in range(k + 1)]
                moments.append(source.parameters[0] * matrices.dot(moments, binomials))
            return moments[-1]
    assert_never(source.law)


def _rising(x: Real, count: int) -> Real:
    return prod((x + k for k in range(count)), start=ONE)


def _exp(x: Real) -> Real:
    return reals.smooth(Function.EXP, x)


def _kernel(x: Real, shape: Real) -> Real:
    """`xˢ⁻¹ / Γ(s)`."""
    return reals.divide(reals.power(x, shape - 1, odd_roots=False), call(Function.GAMMA, [shape]))


_DENSITIES: dict[Law, tuple[Real, Real, Callable[..., Real]]] = {
    Law.GAMMA: (ZERO, arb.pos_inf(), lambda x, shape: _kernel(x, shape) * _exp(-x)),
    Law.BETA: (
        ZERO,
        ONE,
        lambda x, a, b: _kernel(x, a) * _kernel(1 - x, b) * call(Function.GAMMA, [a + b]),
    ),
    Law.NORMAL: (
        arb.neg_inf(),
        arb.pos_inf(),
        lambda x: reals.divide(_exp(-x * x * HALF), reals.square_root(2 * reals.pi())),
    ),
    Law.UNIFORM: (ZERO, ONE, lambda x: ONE),
    Law.EXPONENTIAL: (ZERO, arb.pos_inf(), lambda x: _exp(-x)),
    Law.LAPLACE: (arb.neg_inf(), arb.pos_inf(), lambda x: _exp(-reals.absolute(x)) * HALF),
}


def typical(source: Source, chance: Chance) -> Real:
    """A value that the source can take, for a random variable outside every expectation."""
    seeded = Random(f"{source.key} {chance.variant}")
    if (masses := _masses(source, chance)) is not None:
        return seeded.choice([x for x, mass in masses if not reals.vanishes(mass)])
    eighths = {Law.UNIFORM: (1, 7), Law.BETA: (1, 7), Law.EXPONENTIAL: (1, 30), Law.GAMMA: (1, 30)}
    low, high = eighths.get(source.law, (-24, 24))
    spot = fmpq(seeded.randint(low, high), 8)
    return reals.floor(abs(spot)) if source.law is Law.POISSON else spot


class Averager:
    """Takes the expectation of `outcome(look)`."""

    def __init__(self, outcome: Callable[[Look], Value], chance: Chance, budget: Budget) -> None:
        self.outcome, self.chance, self.budget = outcome, chance, budget
        self.estimated = False

    def given(self, fixed: Mapping[object, Real]) -> Value:
        """The expectation, given the values of the sources with these keys."""
        level, sources, numbers = reals.new_level(), list[Source](), dict[object, int]()

        known: dict[Monomial, Real] = {}

        def look(source: Source) -> Real:
            if source.key in fixed:
                return fixed[source.key]
            if numbers.setdefault(source.key, len(sources)) == len(sources):
                sources.append(source)
            return Polynomial.unknown(level, self.budget, numbers[source.key])

        def mean(x: Real) -> Real:
            return reals.total(
                value * mass
                for monomial, value in coefficients(x, level).items()
                if not reals.is_zero(mass := expected(monomial)) or reals.is_infinite(value)
            )

        def expected(monomial: Monomial) -> Real:
            if monomial not in known:
                orders = [(number, len(list(run))) for number, run in groupby(monomial)]
                self.budget.spend(sum(order**2 // 4 for _, order in orders))
                moments = (_moment(sources[number], order, self.chance) for number, order in orders)
                known[monomial] = prod(moments, start=ONE)
            return known[monomial]

        try:
            return entrywise(mean, self.outcome(look))
        except NotPolynomial as failure:
            if failure.level != level:
                raise
            source = sources[failure.unknown]
        return self._over(source, lambda x: self.given({**fixed, source.key: x}))

    def _over(self, source: Source, given: Callable[[Real], Value]) -> Value:
        if (masses := _masses(source, self.chance)) is not None:
            parts = [matrices.multiply(p, given(x)) for x, p in masses if not reals.is_zero(p)]
            return entrywise(lambda *cells: reals.total(cells), *parts)
        self.estimated = True
        sample = given(fmpq(1) if source.law is Law.POISSON else fmpq(3, 7))

        def entry(place: int, x: Real) -> Real:
            return entries(given(x))[place]

        results = [_integrate_out(source, partial(entry, k)) for k in range(len(entries(sample)))]
        if any(map(reals.is_infinite, results)):
            raise Undecided("an expectation is not finite")
        return matrices.like(sample, results)


def _integrate_out(source: Source, curve: Curve) -> Real:
    if source.law is Law.POISSON:
        rate = source.parameters[0]

        def weighted(k: Real) -> Real:
            mass = reals.divide(
                integer_power(rate * arb(1), reals.whole(k)), call(Function.FACTORIAL, [k])
            )
            return curve(k) * mass * _exp(-rate)

        return calculus.series(weighted, 0)
    low, high, density = _DENSITIES[source.law]
    return calculus.integral(lambda x: curve(x) * density(x, *source.parameters), low, high)
