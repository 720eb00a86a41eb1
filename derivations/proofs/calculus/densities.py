"""The expectation of a function of one random number, as an integral or a sum over its law."""

from collections.abc import Iterator

from derivations.proofs.calculus.kernels import beta
from derivations.proofs.calculus.oracle import Value
from derivations.proofs.forms import (
    MINUS_INFINITY,
    PI,
    TWO,
    UNITY,
    ZERO,
    apply,
    fresh_symbol,
    names_in,
    plus,
    positive,
    shifted,
    times,
)
from derivations.proofs.hypotheses import Context, random_names
from derivations.proofs.proof import Proof, Prover, prove_all
from derivations.terms import nodes as n
from derivations.terms.build import subtract
from derivations.terms.nodes import Function, Law, Symbol, Term
from derivations.terms.shapes import SCALAR
from derivations.terms.walk import free_names, substitute, subtrees


def by_density(mean: n.Expectation, context: Context, prover: Prover) -> Iterator[Value]:
    random, body = random_names(context), mean.operand
    if not body.shape.is_scalar or any(isinstance(p, n.Expectation) for p in subtrees(body)):
        return
    for law in context:
        if not (isinstance(law, n.Random) and law.variable == Symbol(law.variable.name)):
            continue
        is_alone = free_names(body) & random == {law.variable.name}
        if is_alone and random.isdisjoint(names_in(law.parameters)):
            x = fresh_symbol("x", SCALAR, mean, *context)
            if (found := _averaged(law, body, x)) is not None:
                value, margins = found
                if proof := prove_all("", map(positive, margins), context, prover):
                    yield value, Proof("the density", (law, *proof.facts))


def _exp(exponent: Term) -> Term:
    return apply(Function.EXP, exponent)


def _averaged(law: n.Random, body: Term, x: Symbol) -> tuple[Term, list[Term]] | None:
    """The expectation, and what must be positive for the law to have this density."""

    def at(value: Term) -> Term:
        return substitute(body, {law.variable.name: value})

    def integral(value: Term, density: Term, low: Term, high: Term = n.INFINITY) -> Term:
        return n.Integral(times(at(value), density), x, low, high)

    match law.law, law.parameters:
        case Law.NORMAL, (mean, variance):
            spread = times(TWO, variance)
            bell = _exp(n.Negate(n.Divide(n.Power(subtract(x, mean), TWO), spread)))
            density = n.Divide(bell, apply(Function.SQRT, times(PI, spread)))
            return integral(x, density, MINUS_INFINITY), [variance]
        case Law.LAPLACE, (mean, scale):
            half = n.Divide(_exp(n.Negate(x)), TWO)
            sides = (plus(mean, times(scale, x)), subtract(mean, times(scale, x)))
            return plus(*(integral(side, half, ZERO) for side in sides)), [scale]
        case Law.UNIFORM, (low, high):
            width = subtract(high, low)
            return integral(x, n.Divide(UNITY, width), low, high), [width]
        case Law.EXPONENTIAL, (rate,):
            return integral(x, times(rate, _exp(n.Negate(times(rate, x)))), ZERO), [rate]
        case Law.GAMMA, (shape, rate):
            kernel = times(n.Power(x, shifted(shape, -1)), _exp(n.Negate(times(rate, x))))
            scale = n.Divide(n.Power(rate, shape), apply(Function.GAMMA, shape))
            return integral(x, times(scale, kernel), ZERO), [shape, rate]
        case Law.BETA, (a, b):
            kernel = times(n.Power(x, shifted(a, -1)), n.Power(subtract(UNITY, x), shifted(b, -1)))
            return integral(x, n.Divide(kernel, beta(a, b)), ZERO, UNITY), [a, b]
        case Law.POISSON, (rate,):
            mass = n.Divide(
                times(n.Power(rate, x), _exp(n.Negate(rate))), apply(Function.FACTORIAL, x)
            )
            return n.Sum(times(at(x), mass), x, ZERO, n.INFINITY), [rate]
    return None
