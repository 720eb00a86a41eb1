"""Places in a line: a path from its root, what stands there, and the line with that part boxed."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import cast

from derivations.terms import nodes as n
from derivations.terms.latex import latex
from derivations.terms.nodes import Relation, Term
from derivations.terms.walk import T, Tree, children, rebuild
from derivations.tutor.forms import form, parts, unsigned

Path = tuple[int, ...]
"""Which of the `children` to take, at each level."""


def places(tree: Tree, path: Path = ()) -> Iterator[tuple[Path, Term, Tree]]:
    """Each term in the tree, parents first, with its path and its parent."""
    variable = getattr(tree, "variable", None)
    for at, child in enumerate(children(tree)):
        if not isinstance(child, n.Statement) and child != variable:
            yield (*path, at), child, tree
            yield from places(child, (*path, at))


def replaced(tree: T, path: Path, new: Tree) -> T:
    if not path:
        return cast(T, new)
    turn = count()
    return rebuild(tree, lambda c: replaced(c, path[1:], new) if next(turn) == path[0] else c)


def boxed(line: Relation, paths: Sequence[Path]) -> Relation:
    """For showing only: each of these parts has become a symbol that is spelt as a box round it."""
    for path, term, parent in list(places(line)):
        if path in paths:
            if isinstance(term, n.Negate):
                path, term, parent = (*path, 0), term.operand, term
            is_operand = isinstance(parent, n.Multiply | n.Negate) or (
                isinstance(parent, n.Power | n.Transpose) and path[-1] == 0
            )
            text = latex(term)
            text = f"({text})" if is_operand and isinstance(term, n.Add) else text
            line = replaced(line, path, n.Symbol(rf"\boxed{{{text}}}", term.shape))
    return line


def departure(line: Tree, right: Tree) -> Path:
    """The smallest part of `line` outside which it is `right`."""
    mine, theirs = children(line), children(right)
    if type(line) is not type(right) or len(mine) != len(theirs):
        return ()
    apart = [at for at, part in enumerate(mine) if form(part) != form(theirs[at])]
    return (apart[0], *departure(mine[apart[0]], theirs[apart[0]])) if len(apart) == 1 else ()


def differences(line: Relation, other: Tree) -> list[Path]:
    """The smallest terms of `line`, as a sum of terms, that `other` lacks."""
    return [path for at, side in enumerate(children(line)) for path in _lacking(side, (at,), other)]


def _lacking(tree: Tree, path: Path, other: Tree) -> list[Path]:
    if unsigned(tree) in parts(other) or unsigned(tree) == "0":
        return []
    if not isinstance(tree, n.Add):
        return [path]
    inside = [p for at, term in enumerate(tree.terms) for p in _lacking(term, (*path, at), other)]
    return inside or [path]
