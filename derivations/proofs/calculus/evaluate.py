"""Replace one limit, integral or sum in a claim by its value."""

from collections.abc import Iterator

from derivations.proofs.calculus.integrals import integral_values
from derivations.proofs.calculus.limits import limit_value
from derivations.proofs.calculus.oracle import Value
from derivations.proofs.calculus.series import sum_values
from derivations.proofs.forms import linear, open_parts, parts_of, replace
from derivations.proofs.hypotheses import Context
from derivations.proofs.proof import Proof, Prover, combine
from derivations.terms import nodes as n
from derivations.terms.claim import Claim
from derivations.terms.nodes import Relation, Sign, Term


def prove_by_evaluating(claim: Claim, prover: Prover) -> Proof | None:
    goal = claim.statement
    for part in open_parts(goal):
        if not isinstance(part, n.Limit | n.Integral | n.Sum):
            continue
        for value, proof in _values(part, claim.context, prover):
            if n.INFINITY not in parts_of(value):
                rest = prover(Claim(replace(goal, part, value), claim.context))
                return combine(proof.method, (proof, rest))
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
