"""Jensen's inequality: a convex function of a mean is at most the mean of the function."""

from collections.abc import Iterator

from derivations.proofs.convexity import Curvature
from derivations.proofs.forms import (
    ORDERS,
    at_most,
    fresh_symbol,
    is_infinite,
    names_in,
    nonnegative,
    open_parts,
    positive,
    replaced,
    times,
)
from derivations.proofs.hypotheses import Context, inside, is_certain
from derivations.proofs.proof import Proof, Prover, combine, first
from derivations.terms import nodes as n
from derivations.terms.claim import Claim
from derivations.terms.nodes import Statement, Term
from derivations.terms.walk import free_names, substitute, subtrees


def prove_by_jensen(claim: Claim, prover: Prover) -> Proof | None:
    goal = claim.statement
    if not (isinstance(goal, n.Relation) and goal.sign in ORDERS):
        return None
    return first(
        combine("Jensen's inequality", (proof, prover(Claim(goal, (*claim.context, lemma)))))
        for part in open_parts(goal)
        if isinstance(part, n.Sum | n.Expectation) and part.shape.is_scalar
        for lemma, proof in _lemmas(part, claim.context, prover)
    )


def _lemmas(
    total: n.Sum | n.Expectation, context: Context, prover: Prover
) -> Iterator[tuple[Statement, Proof]]:
    """The total is `Σ weight · g(point)` or `E[g(point)]`, for each reading of its body as that."""
    if isinstance(total, n.Expectation):
        body, within = total.operand, context
    elif is_infinite(total.high):
        return
    else:
        index, body, within = inside(total, context)

    def varies(term: Term) -> bool:
        if isinstance(total, n.Sum):
            return index.name in free_names(term)
        return not is_certain(term, context)

    def summed(term: Term) -> Term:
        if isinstance(total, n.Sum):
            return n.Sum(term, index, total.low, total.high)
        return n.Expectation(term)

    for point in open_parts(body):
        if not (isinstance(point, n.Symbol | n.Member | n.Entry | n.Apply) and varies(point)):
            continue
        u = fresh_symbol("u", point.shape, body, *within)
        general = replaced(body, point, u)
        factors = general.factors if isinstance(general, n.Multiply) else (general,)
        weight = times(*(f for f in factors if u.name not in free_names(f)))
        function = times(*(f for f in factors if u.name in free_names(f)))
        averaged = (part for part in subtrees(general) if isinstance(part, n.Expectation))
        if not weight.shape.is_scalar or varies(function) or u.name in names_in(averaged):
            continue
        mass = summed(weight)
        weighted = combine(
            "", (prover(Claim(nonnegative(weight), within)), prover(Claim(positive(mass), context)))
        )
        if weighted is None:
            continue
        half_line, bounded = _half_line(point, u, within, prover)
        curvature = Curvature(u, (*context, *half_line), prover)
        if curvature.is_affine(function):
            continue
        at_mean = times(
            mass, substitute(function, {u.name: n.Divide(summed(times(weight, point)), mass)})
        )
        for term, lemma in (
            (function, at_most(at_mean, total)),
            (n.Negate(function), at_most(total, at_mean)),
        ):
            if proof := combine("", (weighted, bounded, curvature.convex(term))):
                yield lemma, proof


def _half_line(point: Term, u: Term, context: Context, prover: Prover) -> tuple[Context, Proof]:
    """What may be assumed of `u`, because every point and so every mean of them is such."""
    for sign in (positive, nonnegative) if point.shape.is_scalar else ():
        if proof := prover(Claim(sign(point), context)):
            return (sign(u),), proof
    return (), Proof("")
