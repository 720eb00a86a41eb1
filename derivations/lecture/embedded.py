"""A term or a statement that was read from text, as a node that a step can hold."""

import sympy
from sympy.core.symbol import Str

from derivations.lecture.conversion import Reader
from derivations.lecture.operators import Member
from derivations.lecture.symbols import Matrix, Node, Proposition, Scalar
from derivations.terms import build
from derivations.terms import nodes as n
from derivations.terms.nodes import Statement
from derivations.terms.shapes import Dim
from derivations.terms.walk import Tree, free_names, subtrees


class Held(sympy.Atom):  # type: ignore[misc]
    """A leaf to SymPy."""

    tree: Tree

    def __new__(cls, tree: Tree) -> "Held":
        held: Held = sympy.Basic.__new__(cls)
        held.tree = tree
        return held

    def _hashable_content(self) -> tuple[Tree]:
        return (self.tree,)


class _Embedded:
    """The arguments after the first are its free symbols, for a derivation to declare."""

    args: tuple[Held, ...]

    def meaning(self, read: Reader) -> Tree:
        return self.args[0].tree


class EmbeddedTerm(_Embedded, Node):
    pass


class EmbeddedStatement(_Embedded, Proposition):
    pass


def embedded(tree: Tree) -> sympy.Basic:
    if isinstance(tree, n.Symbol):
        return _symbol(tree)
    named = (part for part in subtrees(tree) if isinstance(part, n.Symbol | n.Member | n.Apply))
    free = dict.fromkeys(_symbol(part) for part in named if part.name in free_names(tree))
    return (EmbeddedStatement if isinstance(tree, Statement) else EmbeddedTerm)(Held(tree), *free)


def _symbol(named: n.Symbol | n.Member | n.Apply) -> sympy.Basic:
    rows, columns = map(_size, named.shape)
    if isinstance(named, n.Member):
        return Member(Str(named.name), rows, 1)
    if isinstance(named, n.Apply):
        return sympy.Function(named.name)(0)
    return Scalar(named.name) if named.shape.is_scalar else Matrix(named.name, rows, columns)


def _size(dim: Dim) -> object:
    return dim.fixed or embedded(build.size(dim))
