"""A family of vectors as the rows of one matrix, so that `Σ xᵢxᵢᵀ` is `XᵀX` and can be inverted."""

from derivations.proofs.forms import (
    UNITY,
    apply,
    bound_names,
    fresh_symbol,
    names_in,
    positive,
    rewrite,
    times,
)
from derivations.proofs.hypotheses import random_names, traced
from derivations.proofs.proof import Proof, Prover, combine
from derivations.terms import nodes as n
from derivations.terms.build import as_dim
from derivations.terms.claim import Claim
from derivations.terms.nodes import Function, Term
from derivations.terms.shapes import ONE, SCALAR, Shape
from derivations.terms.walk import Tree, bound_symbols, children, free_names, subtrees


def prove_by_stacking(claim: Claim, prover: Prover) -> Proof | None:
    goal, parts = claim.statement, subtrees(claim.statement)
    members = [part for part in parts if isinstance(part, n.Member)]
    ends = {part.high for part in parts if isinstance(part, n.Sum)}
    inverts = any(
        isinstance(part, n.Optimum) or (isinstance(part, n.Power) and not part.shape.is_scalar)
        for part in parts
    )
    if not (inverts and len(ends) == 1 and any(member.shape.is_vector for member in members)):
        return None
    [end], names = ends, {member.name for member in members}
    if (size := as_dim(end)) is None or names & random_names(claim.context):
        return None
    if not names_in([end]).isdisjoint(bound_names(goal)) or not _in_range(goal, names, end):
        return None

    weight, is_positive = _weights(members, end, claim, prover)

    def stacked(part: Term) -> Term:
        if not isinstance(part, n.Member) or part.name not in names - {weight}:
            return part
        matrix = n.Symbol(f"?rows of {part.name}", Shape(size, part.shape.rows))
        row = times(n.Transpose(matrix), n.Unit(size, part.indices[0]))
        return (
            n.Divide(row, apply(Function.SQRT, n.Member(weight, part.indices))) if weight else row
        )

    kept = (fact for fact in claim.context if _in_range(fact, names - {weight}, end))
    origins = {rewrite(fact, stacked): (fact,) for fact in kept}
    proof = traced(prover(Claim(rewrite(goal, stacked), tuple(origins)), in_full=True), origins)
    return proof and combine(proof.method, (proof, is_positive))


def _weights(members: list[n.Member], end: Term, claim: Claim, prover: Prover) -> tuple[str, Proof]:
    """A positive family `c`, if any. With rows `√cᵢ xᵢ`, a weighted sum is an ordinary one."""
    i = fresh_symbol("i", SCALAR, claim.statement, *claim.context)
    for name in dict.fromkeys(member.name for member in members if member.shape.is_scalar):
        every = n.Every(positive(n.Member(name, (i,))), i, UNITY, end)
        if proof := prover(Claim(every, claim.context)):
            return name, proof
    return "", Proof("")


def _in_range(
    tree: Tree, names: set[str], end: Term, indices: frozenset[Term] = frozenset()
) -> bool:
    """Whether each member of these families is a column whose one index runs from 1 to `end`."""
    if names.isdisjoint(free_names(tree)):
        return True
    if isinstance(tree, n.Member | n.Symbol | n.Apply) and tree.name in names:
        is_indexed = isinstance(tree, n.Member) and len(tree.indices) == 1
        return is_indexed and tree.shape.columns == ONE and children(tree)[0] in indices
    if isinstance(tree, n.Derivative) and tree.variable.name in names:
        return False
    indices -= set(bound_symbols(tree))
    if isinstance(tree, n.Sum | n.Every) and (tree.low, tree.high) == (UNITY, end):
        indices |= {tree.variable}
    return all(_in_range(part, names, end, indices) for part in children(tree))
