"""The moments of the named laws."""

from collections.abc import Callable

from derivations.terms import build
from derivations.terms import nodes as n
from derivations.terms.nodes import Function, Law, Term

_ONE, _TWO = build.number(1), build.number(2)


def _exp(*factors: Term) -> Term:
    return n.Call(Function.EXP, (n.Multiply(factors),))


def _normal(t: Term, mean: Term, variance: Term) -> Term:
    return n.Multiply((_exp(mean, t), _exp(n.Divide(variance, _TWO), t, t)))


def _bernoulli(t: Term, p: Term) -> Term:
    return build.add(_ONE, n.Negate(p), n.Multiply((p, _exp(t))))


def _uniform(t: Term, low: Term, high: Term) -> Term:
    width = build.subtract(high, low)
    return n.Divide(build.subtract(_exp(t, high), _exp(t, low)), n.Multiply((t, width)))


def _laplace(t: Term, mean: Term, scale: Term) -> Term:
    return n.Divide(_exp(mean, t), build.subtract(_ONE, n.Multiply((scale, scale, t, t))))


GENERATING: dict[Law, Callable[..., Term]] = {
    Law.NORMAL: _normal,
    Law.BERNOULLI: _bernoulli,
    Law.BINOMIAL: lambda t, trials, p: n.Power(_bernoulli(t, p), trials),
    Law.POISSON: lambda t, rate: _exp(rate, build.subtract(_exp(t), _ONE)),
    Law.UNIFORM: _uniform,
    Law.EXPONENTIAL: lambda t, rate: n.Divide(rate, build.subtract(rate, t)),
    Law.LAPLACE: _laplace,
}
"""`E[exp(tX)]`, from `t` and the law's parameters."""

CONVERGENCE: dict[Law, Callable[..., Term]] = {
    Law.UNIFORM: lambda t, low, high: n.Multiply((t, t)),
    Law.EXPONENTIAL: lambda t, rate: build.subtract(rate, t),
    Law.LAPLACE: lambda t, mean, scale: build.subtract(_ONE, n.Multiply((scale, scale, t, t))),
}
"""What must be positive for the formula to hold at a `t` other than 0."""


def uniform_moment(degree: int, low: Term, high: Term) -> Term:
    terms = (n.Multiply((_ONE, *[low] * k, *[high] * (degree - k))) for k in range(degree + 1))
    return n.Divide(build.add(*terms), build.number(degree + 1))
