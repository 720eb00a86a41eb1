"""Optima over an index, such as `max_i x_i`: a choice among finitely many numbers."""

from derivations.terms import build
from derivations.terms import nodes as n
from derivations.terms.nodes import Sign, Term
from derivations.terms.walk import free_names, subtrees


def is_choice(optimum: n.Optimum) -> bool:
    """Whether its variable is an integer, by its constraints or because it indexes something."""
    indices: list[Term] = []
    for part in subtrees(optimum):
        match part:
            case n.Member():
                indices += part.indices
            case n.Entry(_, row, column):
                indices += (row, column)
            case n.Unit(_, index) | n.Has(index, n.Trait.INTEGER):
                indices.append(index)
    return any(optimum.variable.name in free_names(index) for index in indices)


def range_of(optimum: n.Optimum) -> tuple[Term, Term] | None:
    """The first and last index of a choice, from its constraints or the array that it runs over."""
    k, lows, highs = optimum.variable, list[Term](), list[Term]()
    for fact in subtrees(n.And(optimum.constraints)):
        match fact:
            case n.Relation(Sign.AT_MOST, a, b) | n.Relation(Sign.AT_LEAST, b, a) if k in (a, b):
                (highs if a == k else lows).append(b if a == k else a)
            case _ if isinstance(fact, n.And) or fact == n.Has(k, n.Trait.INTEGER):
                pass
            case _ if isinstance(fact, n.Statement):
                return None
    sizes = {
        size
        for part in subtrees(optimum.body)
        if isinstance(part, n.Entry)
        for index, size in zip((part.row, part.column), part.matrix.shape, strict=True)
        if index == k
    }
    if not lows and not highs and len(sizes) == 1:
        lows, highs = [build.number(1)], [build.size(*sizes)]
    ends = (*lows, *highs)
    is_plain = all(build.as_dim(end) and k.name not in free_names(end) for end in ends)
    return (
        (lows[0], highs[0])
        if len(lows) == len(highs) == 1 and is_plain and is_choice(optimum)
        else None
    )
