"""What is random in a term, and what the hypotheses say of it."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from derivations.proofs.algebra import polynomials as poly
from derivations.proofs.algebra.atoms import Monomial
from derivations.proofs.algebra.givens import FIRST
from derivations.terms import nodes as n
from derivations.terms.nodes import Member, Symbol, Term
from derivations.terms.walk import (
    Tree,
    bound_symbols,
    children,
    free_names,
    substitute,
    subtrees,
)

if TYPE_CHECKING:
    from derivations.proofs.algebra.scope import Scope

HIGHEST_MOMENT = 12


@lru_cache(maxsize=1 << 14)
def exposed_names(node: Tree) -> frozenset[str]:
    """The free names that no expectation encloses."""
    if isinstance(node, n.Expectation):
        return frozenset()
    own = {node.name} if isinstance(node, Symbol | Member | n.Apply) else set()
    return free_names(node) & own.union(*map(exposed_names, children(node)))


def random_names(scope: Scope, node: Tree) -> frozenset[str]:
    return exposed_names(node) & scope.attempt.random


@lru_cache(maxsize=1 << 12)
def declared_random(node: Tree) -> frozenset[str]:
    parts = list(subtrees(node))
    names = {part.variable.name for part in parts if isinstance(part, n.Random)}
    return frozenset(
        names.union(*(part.names for part in parts if isinstance(part, n.Independent)))
    )


class StatedLaw(NamedTuple):
    statement: n.Random
    sources: frozenset[int]

    def parameters_at(self, leaf: Symbol | Member) -> tuple[Term, ...] | None:
        """Those of this member of the family."""
        family, values = self.statement.variable, dict[str, Term]()
        if isinstance(family, Member) and isinstance(leaf, Member):
            if len(family.indices) != len(leaf.indices):
                return None
            for own, index in zip(family.indices, leaf.indices, strict=True):
                if (
                    values.setdefault(own.name, index) if isinstance(own, Symbol) else own
                ) != index:
                    return None
        elif family != leaf:
            return None
        return tuple(substitute(parameter, values) for parameter in self.statement.parameters)


def laws_of(scope: Scope, monomial: Monomial) -> list[StatedLaw]:
    """What is stated of the monomial's random variable, if it has only one."""
    names = random_names(scope, poly.monomial_term(monomial))
    return [
        StatedLaw(fact.statement, fact.sources)
        for fact in scope.hypotheses.facts
        if isinstance(fact.statement, n.Random) and not fact.is_instance
        if names == {fact.statement.variable.name}
        if not any(random_names(scope, each) for each in fact.statement.parameters)
    ]


def draws(node: Tree, name: str, by_entries: bool) -> Iterator[Tree]:
    """The members or entries of a variable that occur, or else the binder that hides them."""
    if name in exposed_names(node):
        entry = by_entries and isinstance(node, n.Entry) and isinstance(node.matrix, Symbol)
        if entry or isinstance(node, Symbol | Member) or bound_symbols(node):
            yield node
        else:
            yield from (draw for child in children(node) for draw in draws(child, name, by_entries))


def position_of(draw: Tree, name: str) -> tuple[Term, ...] | None:
    match draw:
        case Member(own, position) if own == name:
            pass
        case n.Entry(Symbol(own), row, column) if own == name:
            position = row, column
        case _:
            return None
    return None if any(name in exposed_names(index) for index in position) else position


class RandomEntry(NamedTuple):
    leaf: Symbol | Member
    row: Term
    column: Term


def as_entry(term: Tree) -> RandomEntry | None:
    match term:
        case Symbol() | Member() if term.shape.is_scalar:
            return RandomEntry(term, FIRST, FIRST)
        case n.Entry(Symbol() | Member() as leaf, row, column):
            return RandomEntry(leaf, row, column)
    return None


def entries_of(scope: Scope, monomial: Monomial) -> list[RandomEntry] | None:
    """The monomial as a product of entries of random matrices, at places that are not random."""
    entries = []
    for atom, exponent in monomial:
        entry = as_entry(atom.term)
        if entry is None or exponent not in range(1, HIGHEST_MOMENT + 1):
            return None
        if any(random_names(scope, part) for part in (*entry[1:], *children(entry.leaf))):
            return None
        entries += [entry] * int(exponent)
    return entries
