"""A claim about large arrays, such as 784 × 256, as a claim about arrays of every size."""

from fractions import Fraction
from functools import lru_cache
from typing import Any

from derivations.terms import nodes as n
from derivations.terms.build import number
from derivations.terms.claim import Claim
from derivations.terms.shapes import Dim, Shape
from derivations.terms.walk import Tree, children, dimensions, subtrees

_LARGE = 13


@lru_cache(maxsize=1 << 14)
def _large_sizes(node: Tree) -> frozenset[int]:
    own = frozenset(dim.constant for dim in dimensions(node) if (dim.fixed or 0) >= _LARGE)
    return own.union(*map(_large_sizes, children(node)))


def generalised(claim: Claim) -> tuple[Claim, dict[str, n.Term]] | None:
    """With a name in place of each large size, and the values that make it the claim again."""
    sizes = frozenset[int]().union(*map(_large_sizes, (claim.statement, *claim.context)))
    if not sizes:
        return None
    parts = subtrees(n.And((claim.statement, *claim.context)))
    names = {size: f"?size {size}" for size in sorted(sizes)}
    ranges = (part for part in parts if isinstance(part, n.Sum | n.Product | n.Every))
    # A symbolic range is taken not to be empty, and written blocks have sizes that add up.
    starts_late = any(isinstance(x.low, n.Number) and x.low.value > 1 for x in ranges)
    if starts_late or any(isinstance(part, n.Matrix) for part in parts):
        return None

    def named(value: Any) -> Any:
        match value:
            case Dim(constant, ()) if constant in names:
                return Dim.of(names[constant])
            case n.Number(Fraction(denominator=1, numerator=whole), None) if whole in names:
                return n.Symbol(names[whole])
            case n.Node():
                return type(value)(*map(named, value.fields))
            case Shape():
                return Shape(*map(named, value))
        return tuple(map(named, value)) if type(value) is tuple else value

    general = Claim(named(claim.statement), named(claim.context), claim.declared)
    return general, {name: number(size) for size, name in names.items()}
