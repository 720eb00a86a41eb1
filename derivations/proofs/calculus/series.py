"""Sums in closed form: the binomial theorem by our own rule, and the rest by SymPy."""

from collections.abc import Iterator
from itertools import pairwise

from derivations.proofs.calculus.oracle import Task, Value, ask
from derivations.proofs.convexity import degree
from derivations.proofs.forms import (
    UNITY,
    ZERO,
    apply,
    at_most,
    is_infinite,
    linear,
    plus,
    shifted,
    times,
)
from derivations.proofs.hypotheses import Context, inside
from derivations.proofs.proof import Proof, Prover, prove_all
from derivations.terms import nodes as n
from derivations.terms.build import number, subtract
from derivations.terms.nodes import Function, Symbol, Term
from derivations.terms.walk import free_names, substitute


def sum_values(total: n.Sum, context: Context, prover: Prover) -> Iterator[Value]:
    if not total.shape.is_scalar:
        return
    k, body, _ = inside(total, context)
    filled = [] if is_infinite(total.high) else [at_most(total.low, total.high)]
    if (ranged := prove_all("the binomial theorem", filled, context, prover)) is None:
        return
    if filled and total.low == ZERO and (value := _binomial(body, k, total.high)):
        yield value, ranged
    for value, proof in ask(Task.SUM, body, k, (total.low, total.high), context, prover):
        yield value, Proof(proof.method, (*proof.facts, *ranged.facts))


def _binomial(body: Term, k: Symbol, count: Term) -> Term | None:
    """Σ p(k) C(n, k) aᵏ bⁿ⁻ᵏ is Σⱼ Δʲp(0) C(n, j) aʲ (a + b)ⁿ⁻ʲ for a polynomial p."""
    factors = list(_flattened(body))
    if (coefficient := apply(Function.BINOMIAL, count, k)) not in factors:
        return None
    factors.remove(coefficient)
    firsts, seconds, others = [], [], []
    for factor in factors:
        match factor:
            case n.Power(base, exponent) if k.name not in free_names(base) and exponent == k:
                firsts.append(base)
            case n.Power(base, exponent) if k.name not in free_names(base) and linear(
                exponent
            ) == linear(subtract(count, k)):
                seconds.append(base)
            case _:
                others.append(factor)
    a, b, polynomial = times(*firsts), times(*seconds), times(*others)
    if (order := degree(polynomial, k.name)) is None:
        return None
    differences = [substitute(polynomial, {k.name: number(j)}) for j in range(order + 1)]
    terms = []
    for j in range(order + 1):
        ways = times(*(n.Divide(shifted(count, -i), number(i + 1)) for i in range(j)))
        power = (
            UNITY
            if linear(plus(a, b)) == linear(UNITY)
            else n.Power(plus(a, b), shifted(count, -j))
        )
        terms.append(times(differences[0], ways, n.Power(a, number(j)), power))
        differences = [subtract(after, before) for before, after in pairwise(differences)]
    return plus(*terms)


def _flattened(term: Term) -> Iterator[Term]:
    if isinstance(term, n.Multiply) and all(factor.shape.is_scalar for factor in term.factors):
        for factor in term.factors:
            yield from _flattened(factor)
    else:
        yield term
