"""Sums, integrals and expectations compared term by term, and matrices entry by entry."""

from collections.abc import Iterator
from itertools import permutations

from derivations.proofs.domains import requirements
from derivations.proofs.forms import (
    MINUS_INFINITY,
    UNITY,
    ZERO,
    against_zero,
    at_most,
    constant_value,
    equals,
    fresh_symbol,
    is_infinite,
    is_piecewise,
    length,
    less,
    plus,
    shifted,
    times,
)
from derivations.proofs.hypotheses import Context, inside, is_certain
from derivations.proofs.proof import Proof, Prover, combine, first, prove_all
from derivations.proofs.totals import Gatherer, Total, body_of, entry_of, with_body
from derivations.terms import nodes as n
from derivations.terms.build import number, subtract
from derivations.terms.claim import Claim
from derivations.terms.nodes import Relation, Sign, Statement, Term
from derivations.terms.shapes import SCALAR
from derivations.terms.walk import subtrees


def prove_entrywise(claim: Claim, prover: Prover) -> Proof | None:
    """Vectors made with signs, absolute values or maxima are equal if each entry is."""
    match claim.statement:
        case Relation(Sign.EQUAL, left, right) if left.shape.is_vector:
            if any(map(is_piecewise, subtrees(claim.statement))):
                i = fresh_symbol("i", SCALAR, claim.statement, *claim.context)
                goal = n.Every(
                    equals(entry_of(left, i), entry_of(right, i)), i, UNITY, length(left)
                )
                return combine("entry by entry", [prover(Claim(goal, claim.context), in_full=True)])
    return None


def prove_termwise(claim: Claim, prover: Prover) -> Proof | None:
    goal = claim.statement
    if not isinstance(goal, Relation) or goal.sign is Sign.UNEQUAL or not goal.left.shape.is_scalar:
        return None
    sign, gap = against_zero(goal)
    variable = fresh_symbol("k", SCALAR, goal, *claim.context)
    gatherer = Gatherer(variable, claim.context)
    total, rest = gatherer.gathered(gap)
    if total is None or (sign is Sign.EQUAL and rest != ZERO):
        return None
    return first(
        combine("term by term", (Proof("", used), _compare(sign, *parts, claim.context, prover)))
        for used, variant in _variants(gap, rest, gatherer, claim.context)
        for parts in _shares(*gatherer.gathered(variant), claim.context)
    )


def _variants(
    gap: Term, rest: Term, gatherer: Gatherer, context: Context
) -> Iterator[tuple[Context, Term]]:
    """The gap, and the gap plus multiples of hypotheses such as `Σ p - 1`, which are 0."""
    yield (), gap
    zeros = {}
    for fact in context:
        if isinstance(fact, Relation) and fact.sign is Sign.EQUAL and fact.left.shape.is_scalar:
            total, remainder = gatherer.gathered(zero := against_zero(fact)[1])
            if total is not None and (constant := constant_value(remainder)):
                zeros[fact] = n.Divide(zero, number(-constant))
    for fact, zero in zeros.items():
        yield (fact,), plus(gap, times(rest, zero))
    for one, other in permutations(list(zeros)[:2], 2):
        yield (one, other), plus(gap, subtract(zeros[one], zeros[other]))


def _shares(total: Total | None, rest: Term, context: Context) -> Iterator[tuple[Total, Term]]:
    """The rest stands by itself, or is spread evenly over the range."""
    if total is None:
        return
    yield total, rest
    has_matrices = any(isinstance(p, Term) and not p.shape.is_scalar for p in subtrees(rest))
    if rest == ZERO or has_matrices or not is_certain(rest, context):
        return
    if isinstance(total, n.Expectation):
        yield n.Expectation(plus(total.operand, rest)), ZERO
    elif not (is_infinite(total.low) or is_infinite(total.high)):
        width = subtract(total.high, total.low)
        extent = shifted(width, 1) if isinstance(total, n.Sum) else width
        yield with_body(total, plus(total.body, n.Divide(rest, extent))), ZERO


def _compare(
    sign: Sign, total: Total, rest: Term, context: Context, prover: Prover
) -> Proof | None:
    weak = Sign.EQUAL if sign is Sign.EQUAL else Sign.AT_LEAST
    outside: list[Statement] = [Relation(weak, rest, ZERO)]
    body, within = body_of(total), context
    if not isinstance(total, n.Expectation):
        _, body, within = inside(total, context)
        outside += [need for need in requirements(total) if not isinstance(need, n.Every)]
        if total.high != n.INFINITY and total.low != MINUS_INFINITY:
            ordered = less if isinstance(total, n.Integral) and sign is Sign.GREATER else at_most
            outside.append(ordered(total.low, total.high))
    proof = prove_all("", outside, context, prover)
    return proof and combine(
        "", (proof, prover(Claim(Relation(sign, body, ZERO), within), in_full=True))
    )
