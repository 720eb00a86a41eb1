"""Whether a false claim only carries on a slip that was reported a few lines before."""

from dataclasses import replace
from typing import Any

from derivations.checking.judge import passes
from derivations.meaning.scope import Scope
from derivations.terms import build
from derivations.terms.claim import Claim
from derivations.terms.nodes import Derivative, Number, Relation, Sign, Symbol
from derivations.terms.walk import free_names, rebuild, substitute, written

_PARAGRAPHS = 3


def carries_a_slip(scope: Scope, claim: Claim) -> bool:
    recent = (slip for at, slip in scope.slips if at >= scope.paragraph - _PARAGRAPHS)
    return any(passes(replace(claim, statement=x)) for slip in recent for x in _given(slip, claim))


def _given(slip: Relation, claim: Claim) -> list[Relation]:
    """What it says if the slip is granted: it puts in the wrong value, or is out by as much."""
    relation = claim.statement
    if not isinstance(relation, Relation) or slip.left.shape != slip.right.shape:
        return []

    def put_in(part: Any) -> Any:
        match part, slip.left:
            case Derivative(body, Symbol(name) as x, at), wrong if wrong == Derivative(body, x, x):
                return substitute(slip.right, {name: at})
        return slip.right if part == slip.left else rebuild(part, put_in)

    def taken_out(part: Any) -> Any:
        return slip.left if part == slip.right else rebuild(part, taken_out)

    changed = [put_in(relation)] * (not isinstance(slip.left, Symbol | Number))
    # A wrong value that is copied in may be taken out again, unless it is the whole side.
    changed += [taken_out(relation)] * (slip.right not in (relation.left, relation.right))
    granted = [other for other in changed if other != relation]
    # Two slips in plain arithmetic may be out by as much by chance.
    shares_symbols = written(slip.right) and free_names(slip) <= free_names(relation)
    shapes = {side.shape for side in (slip.left, relation.left, relation.right)}
    if shares_symbols and relation.sign is Sign.EQUAL and len(shapes) == 1:
        error = build.subtract(slip.right, slip.left)
        granted.append(build.equal(build.add(relation.left, error), relation.right))
    return granted
