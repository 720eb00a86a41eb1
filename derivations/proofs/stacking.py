"""A family of vectors as the rows of one matrix, so that `Σ xᵢxᵢᵀ` is `XᵀX` and can be inverted."""

from derivations.proofs.forms import UNITY, bound_names, names_in, rewrite, times
from derivations.proofs.hypotheses import random_names, traced
from derivations.proofs.proof import Proof, Prover
from derivations.terms import nodes as n
from derivations.terms.build import as_dim
from derivations.terms.claim import Claim
from derivations.terms.nodes import Term
from derivations.terms.shapes import ONE, Shape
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

    def stacked(part: Term) -> Term:
        if not isinstance(part, n.Member) or part.name not in names:
            return part
        matrix = n.Symbol(f"?rows of {part.name}", Shape(size, part.shape.rows))
        return times(n.Transpose(matrix), n.Unit(size, part.indices[0]))

    kept = (fact for fact in claim.context if _in_range(fact, names, end))
    origins = {rewrite(fact, stacked): (fact,) for fact in kept}
    return traced(prover(Claim(rewrite(goal, stacked), tuple(origins)), in_full=True), origins)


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
