"""Definite integrals by the fundamental theorem. An antiderivative is guessed, then checked."""

from collections.abc import Iterator
from itertools import chain

from derivations.proofs.algebra import differentiate
from derivations.proofs.calculus.kernels import by_kernels
from derivations.proofs.calculus.limits import one_sided
from derivations.proofs.calculus.oracle import Task, Value, ask
from derivations.proofs.domains import continuity, requirements, smoothness
from derivations.proofs.forms import (
    MINUS_INFINITY,
    ZERO,
    against_zero,
    at_most,
    equals,
    guarded_branches,
    is_infinite,
    less,
    linear,
    nonnegative,
    open_parts,
    plus,
    replaced,
    solved_for,
    times,
)
from derivations.proofs.hypotheses import Context, inside, strictly_between
from derivations.proofs.normal import Normaliser
from derivations.proofs.proof import Proof, Prover, combine, prove_all
from derivations.terms import nodes as n
from derivations.terms.build import number, subtract
from derivations.terms.claim import Claim
from derivations.terms.nodes import Function, Statement, Symbol, Term
from derivations.terms.walk import free_names, substitute, subtrees

_MOST_PARTS = 6
_PIECES = "integration piece by piece"
_POLYNOMIALS = (Function.LEGENDRE, Function.CHEBYSHEV)


def integral_values(integral: n.Integral, context: Context, prover: Prover) -> Iterator[Value]:
    x, body, within = inside(integral, context)
    yield from by_kernels(integral, context, prover)
    if pieces := _in_pieces(integral, context, prover):
        yield pieces
    if any(isinstance(p, n.Call) and p.function in _POLYNOMIALS for p in subtrees(body)):
        body = Normaliser(()).normal(body)
    guesses = chain(
        _undoing_derivatives(body, x, Normaliser(within)),
        (guess for guess, _ in ask(Task.ANTIDERIVATIVE, body, x, (), context, prover)),
    )
    for antiderivative in guesses:
        if value := _across(antiderivative, integral, context, prover):
            yield value
    # SymPy works in the complex plane, so the integrand is first shown to be real.
    if real := prove_all("", requirements(body), within, prover):
        for term, proof in ask(
            Task.INTEGRAL, body, x, (integral.low, integral.high), context, prover
        ):
            yield term, Proof(proof.method, (*proof.facts, *real.facts))


def _in_pieces(integral: n.Integral, context: Context, prover: Prover) -> Value | None:
    """Split the range where the integrand has a kink, or drop cases that the range decides."""
    x, body, within = inside(integral, context)
    for part in open_parts(body):
        if not isinstance(part, Term) or x.name not in free_names(part):
            continue
        for value, condition in _branches(part):
            if decided := prover(Claim(condition, within)):
                return n.Integral(
                    replaced(body, part, value), x, integral.low, integral.high
                ), Proof(_PIECES, decided.facts)
    for edge in smoothness(body, x.name):
        if isinstance(edge, n.Relation) and (point := solved_for(x, against_zero(edge)[1])):
            inner = prove_all(
                _PIECES, strictly_between(point, integral.low, integral.high), context, prover
            )
            if inner:
                halves = (
                    n.Integral(body, x, integral.low, point),
                    n.Integral(body, x, point, integral.high),
                )
                return plus(*halves), inner
    return None


def _branches(part: Term) -> list[tuple[Term, Statement]]:
    match part:
        case n.Cases():
            return [(value, n.And(guards)) for value, guards in guarded_branches(part)]
        case n.Call(Function.ABS, (u,)) if u.shape.is_scalar:
            return [(u, nonnegative(u)), (n.Negate(u), at_most(u, ZERO))]
    return []


def _across(
    primitive: Term, integral: n.Integral, context: Context, prover: Prover
) -> Value | None:
    """F(b) - F(a), where F is smooth between the ends and has the integrand as its derivative."""
    x, body, within = inside(integral, context)
    continuous = continuity(primitive, x.name)
    if continuous is None:
        return None
    needs = (*continuous, *smoothness(primitive, x.name))
    proof = prove_all("", (*needs, equals(differentiate(primitive, x), body)), within, prover)
    if proof is None:
        return None
    values, proofs = [], [proof]
    for end, side in ((integral.high, -1), (integral.low, 1)):
        there = [substitute(need, {x.name: end}) for need in continuous]
        if not is_infinite(end) and (defined := prove_all("", there, context, prover)):
            value: Value | None = substitute(primitive, {x.name: end}), defined
        elif ordered := _is_ordered(integral, context, prover):
            value = one_sided(primitive, x, end, side, context, prover)
            proofs.append(ordered)
        else:
            return None
        if value is None or is_infinite(value[0]):
            return None
        values.append(value[0])
        proofs.append(value[1])
    whole = combine("an antiderivative", proofs)
    return (subtract(*values), whole) if whole else None


def _is_ordered(integral: n.Integral, context: Context, prover: Prover) -> Proof | None:
    if integral.low == MINUS_INFINITY or integral.high == n.INFINITY:
        return Proof("")
    return prover(Claim(less(integral.low, integral.high), context))


def _undoing_derivatives(body: Term, x: Symbol, normaliser: Normaliser) -> Iterator[Term]:
    """For unknown functions: undo the highest derivative in a term, and go on with what is left."""
    found: list[Term] = []
    rest = normaliser.normal(body)
    for _ in range(_MOST_PARTS):
        options = [
            (len(subtrees(part)), scale, monomial, part)
            for monomial, scale in linear(rest).items()
            for part in open_parts(monomial)
            if isinstance(part, n.Derivative) and x.name in free_names(part.at)
        ]
        if not options:
            break
        _, scale, monomial, derivative = max(options, key=lambda option: option[0])
        lowered = substitute(derivative.body, {derivative.variable.name: derivative.at})
        guess = replaced(monomial, derivative, lowered)
        share = linear(normaliser.normal(differentiate(guess, x))).get(monomial)
        if not share:
            return
        found.append(times(number(scale / share), guess))
        rest = normaliser.normal(subtract(rest, differentiate(found[-1], x)))
    if found and not linear(rest):
        yield plus(*found)
