"""Replace one limit, integral, sum or expectation in a claim by its value."""

from collections.abc import Iterator

from derivations.proofs.calculus.densities import by_density
from derivations.proofs.calculus.integrals import integral_values
from derivations.proofs.calculus.limits import limit_value
from derivations.proofs.calculus.oracle import Value
from derivations.proofs.calculus.series import sum_values
from derivations.proofs.forms import (
    ZERO,
    against_zero,
    computes_with_infinity,
    fresh_symbol,
    linear,
    names_in,
    open_parts,
    plus,
    replaced,
)
from derivations.proofs.hypotheses import Context
from derivations.proofs.proof import Proof, Prover, combine, prove_all
from derivations.proofs.totals import Gatherer
from derivations.terms import nodes as n
from derivations.terms.build import subtract
from derivations.terms.claim import Claim
from derivations.terms.nodes import Relation, Sign, Term
from derivations.terms.shapes import SCALAR
from derivations.terms.walk import fresh_name, substitute


def prove_by_evaluating(claim: Claim, prover: Prover) -> Proof | None:
    return (
        _one_at_a_time(claim, prover) or _all_together(claim, prover) or _end_to_end(claim, prover)
    )


def _end_to_end(claim: Claim, prover: Prover) -> Proof | None:
    """Integrals of one function over several ranges are differences of one unknown primitive."""
    goal = claim.statement
    x = fresh_symbol("x", SCALAR, goal, *claim.context)
    name = fresh_name("F", names_in((goal, *claim.context)))
    integrals = [part for part in open_parts(goal) if isinstance(part, n.Integral)]
    bodies = [substitute(part.body, {part.variable.name: x}) for part in integrals]
    alike = [part for part, body in zip(integrals, bodies, strict=True) if body == bodies[0]]
    if len(alike) < 2:
        return None
    for part in alike:
        goal = replaced(
            goal, part, subtract(n.Apply(name, (part.high,)), n.Apply(name, (part.low,)))
        )
    return prove_all("additivity of integrals", [goal], claim.context, prover)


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
        if not isinstance(part, n.Limit | n.Integral | n.Sum | n.Expectation):
            continue
        for value, proof in _values(part, claim.context, prover):
            if not computes_with_infinity(value):
                rest = prover(Claim(replaced(goal, part, value), claim.context), in_full=True)
                return rest and combine(_in_turn(proof.method, rest.method), (proof, rest))
            return proof if _says_so(goal, part, value) else None
    return None


def _in_turn(*methods: str) -> str:
    return ", then ".join(dict.fromkeys(", then ".join(methods).split(", then ")))


def _values(
    term: n.Limit | n.Integral | n.Sum | n.Expectation, context: Context, prover: Prover
) -> Iterator[Value]:
    match term:
        case n.Limit():
            yield from filter(None, [limit_value(term, context, prover)])
        case n.Integral():
            yield from integral_values(term, context, prover)
        case n.Expectation():
            yield from by_density(term, context, prover)
        case n.Sum():
            yield from sum_values(term, context, prover)


def _says_so(goal: n.Statement, term: Term, infinity: Term) -> bool:
    """An infinite value is no number, and proves only the claim that the term has that value."""
    if not (isinstance(goal, Relation) and goal.sign is Sign.EQUAL):
        return False
    return term == goal.left and linear(goal.right) == linear(infinity)
