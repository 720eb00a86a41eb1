"""Replace one limit, integral or sum in a claim by its value."""

from collections.abc import Iterator

from derivations.proofs.calculus.integrals import integral_values
from derivations.proofs.calculus.limits import limit_value
from derivations.proofs.calculus.oracle import Value
from derivations.proofs.calculus.series import sum_values
from derivations.proofs.forms import (
    ZERO,
    against_zero,
    fresh_symbol,
    linear,
    open_parts,
    parts_of,
    plus,
    replace,
)
from derivations.proofs.hypotheses import Context
from derivations.proofs.proof import Proof, Prover, combine
from derivations.proofs.totals import Gatherer
from derivations.terms import nodes as n
from derivations.terms.claim import Claim
from derivations.terms.nodes import Relation, Sign, Term
from derivations.terms.shapes import SCALAR


def prove_by_evaluating(claim: Claim, prover: Prover) -> Proof | None:
    return _one_at_a_time(claim, prover) or _all_together(claim, prover)


def _all_together(claim: Claim, prover: Prover) -> Proof | None:
    """Integrals with no value of their own may have one as a sum, as in integration by parts."""
    goal = claim.statement
    integrals = [part for part in open_parts(goal) if isinstance(part, n.Integral)]
    if len(integrals) < 2 or not isinstance(goal, Relation) or not goal.left.shape.is_scalar:
        return None
    sign, gap = against_zero(goal)
    variable = fresh_symbol("x", SCALAR, goal, *claim.context)
    total, rest = Gatherer(variable, claim.context).gathered(gap)
    if total is None:
        return None
    return _one_at_a_time(Claim(Relation(sign, plus(total, rest), ZERO), claim.context), prover)


def _one_at_a_time(claim: Claim, prover: Prover) -> Proof | None:
    goal = claim.statement
    for part in open_parts(goal):
        if not isinstance(part, n.Limit | n.Integral | n.Sum):
            continue
        for value, proof in _values(part, claim.context, prover):
            if n.INFINITY not in parts_of(value):
                rest = prover(Claim(replace(goal, part, value), claim.context))
                return rest and combine(f"{proof.method}, then {rest.method}", (proof, rest))
            return proof if _says_so(goal, part, value) else None
    return None


def _values(
    term: n.Limit | n.Integral | n.Sum, context: Context, prover: Prover
) -> Iterator[Value]:
    match term:
        case n.Limit():
            yield from filter(None, [limit_value(term, context, prover)])
        case n.Integral():
            yield from integral_values(term, context, prover)
        case n.Sum():
            yield from sum_values(term, context, prover)


def _says_so(goal: n.Statement, term: Term, infinity: Term) -> bool:
    """An infinite value is no number, and proves only the claim that the term has that value."""
    if not (isinstance(goal, Relation) and goal.sign is Sign.EQUAL):
        return False
    return term == goal.left and linear(goal.right) == linear(infinity)
