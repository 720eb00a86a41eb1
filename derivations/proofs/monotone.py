"""Inequalities by the mean value theorem.

If D(a) ≥ 0, and D never falls on the way from a to x, then D(x) ≥ 0.
"""

from collections.abc import Iterator

from derivations.proofs.algebra import differentiate
from derivations.proofs.calculus.oracle import Task, ask
from derivations.proofs.domains import continuity, smoothness
from derivations.proofs.forms import (
    ORDERS,
    PIECEWISE,
    UNITY,
    ZERO,
    against_zero,
    at_most,
    fresh_symbol,
    less,
    nonnegative,
    open_parts,
    positive,
    solved_for,
    vanishes,
)
from derivations.proofs.hypotheses import Context, random_names
from derivations.proofs.proof import Proof, Prover, combine, first, prove_all
from derivations.terms import nodes as n
from derivations.terms.claim import Claim
from derivations.terms.nodes import ENTRYWISE, Function, Relation, Sign, Symbol, Term
from derivations.terms.shapes import SCALAR
from derivations.terms.walk import free_names, substitute, subtrees

_METHOD = "the sign of a derivative"
_MOST_ANCHORS = 5
_TRANSCENDENTAL = (ENTRYWISE - PIECEWISE - {Function.HADAMARD}) | {Function.DET}


def prove_by_derivative(claim: Claim, prover: Prover) -> Proof | None:
    if not (isinstance(claim.statement, Relation) and claim.statement.sign in ORDERS):
        return None
    sign, gap = against_zero(claim.statement)
    symbols = [p for p in open_parts(gap) if isinstance(p, Symbol) and p.shape.is_scalar]
    return first(
        _from_anchor(gap, sign, x, anchor, start, claim.context, prover)
        for x in symbols
        if _is_analytic_in(gap, x) and x.name not in random_names(claim.context)
        for anchor, start in _anchors(gap, x, symbols, claim.context, prover)
    )


def _is_analytic_in(gap: Term, x: Symbol) -> bool:
    """Whether x stands in something that is beyond polynomial arithmetic, and is continuous."""

    def is_beyond(part: object) -> bool:
        match part:
            case n.Power(base, exponent):
                return not base.shape.is_scalar or bool(free_names(exponent))
            case n.Call(function):
                return function in _TRANSCENDENTAL
        return isinstance(part, n.Apply)

    beyond = any(is_beyond(part) and x.name in free_names(part) for part in subtrees(gap))
    return beyond and continuity(gap, x.name) is not None


def _anchors(
    gap: Term, x: Symbol, symbols: list[Symbol], context: Context, prover: Prover
) -> Iterator[tuple[Term, Proof]]:
    """Simple values of x at which the gap is 0, then bounds and turning points where it is ≥ 0."""
    relations = [f for f in context if isinstance(f, Relation) and f.left.shape.is_scalar]
    bounds = [at for fact in relations if (at := solved_for(x, against_zero(fact)[1])) is not None]
    bounds.sort(key=lambda bound: not free_names(bound))
    guesses = dict.fromkeys((*bounds, ZERO, UNITY, *(y for y in symbols if y != x)))
    tests = [(guess, vanishes) for guess in list(guesses)[:_MOST_ANCHORS]]
    for anchor, test in (*tests, *((bound, nonnegative) for bound in bounds[:2])):
        if proof := prover(Claim(test(substitute(gap, {x.name: anchor})), context)):
            yield anchor, proof
    if free_names(gap) == {x.name} and not any(
        isinstance(fact, Relation) and free_names(fact) > {x.name} for fact in context
    ):
        for critical, _ in ask(Task.ROOTS, differentiate(gap, x), x, (), context, prover):
            if proof := prover(Claim(nonnegative(substitute(gap, {x.name: critical})), context)):
                yield critical, proof


def _from_anchor(
    gap: Term, sign: Sign, x: Symbol, anchor: Term, start: Proof, context: Context, prover: Prover
) -> Proof | None:
    t = fresh_symbol("t", SCALAR, gap, anchor, *context)
    path = substitute(gap, {x.name: t})
    slope = differentiate(path, t)
    rises = positive if sign is Sign.GREATER else nonnegative
    continuous = continuity(path, t.name)
    if continuous is None:
        return None

    def on_side(low: Term, high: Term, outward: Term) -> Proof | None:
        if unreached := prover(Claim(at_most(high, low), context)):
            return unreached
        closed = (*context, less(low, high), at_most(low, t), at_most(t, high))
        between = (*context, less(low, t), less(t, high))
        defined = prove_all("", continuous, closed, prover)
        smooth = defined and prove_all("", smoothness(path, t.name), between, prover)
        rising = smooth and prover(Claim(rises(outward), between), in_full=True)
        return combine("", (defined, smooth, rising))

    def steps() -> Iterator[Proof | None]:
        yield start
        if sign is Sign.GREATER:
            apart = n.Or(
                (Relation(Sign.UNEQUAL, x, anchor), positive(substitute(gap, {x.name: anchor})))
            )
            yield prover(Claim(apart, context))
        yield on_side(anchor, x, slope)
        yield on_side(x, anchor, n.Negate(slope))

    return combine(_METHOD, steps())
