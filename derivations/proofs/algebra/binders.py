"""Canonical names for bound variables: each is numbered by the depth of the binders inside it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from itertools import permutations
from typing import TYPE_CHECKING, NamedTuple

from derivations.proofs.algebra import polynomials as poly
from derivations.proofs.algebra.atoms import Atom, sort_key
from derivations.proofs.algebra.givens import is_infinite
from derivations.proofs.algebra.indexing import body_of
from derivations.proofs.algebra.ratios import ZERO, Ratio
from derivations.terms import nodes as n
from derivations.terms.nodes import Symbol, Term
from derivations.terms.walk import Tree, bound_symbols, children, substitute

if TYPE_CHECKING:
    from derivations.proofs.algebra.scope import Scope


class Range(NamedTuple):
    variable: Symbol
    low: Term
    high: Term


@lru_cache(maxsize=1 << 14)
def _height(node: Tree) -> int:
    return len(bound_symbols(node)) + max(map(_height, children(node)), default=0)


def bound_name(scope: Scope, body: Term, level: int = 1) -> Symbol:
    return scope.fresh(rf"\iota_{{{_height(body) + level}}}")


def entered(scope: Scope, ranges: Sequence[Range]) -> Scope:
    for each in ranges:
        scope = scope.with_index(*each)
    return scope


def nested_sum(body: Term, ranges: Sequence[Range]) -> Term:
    for each in reversed(ranges):
        body = n.Sum(body, *each)
    return body


def named_sum(scope: Scope, body: Term, ranges: Sequence[Range]) -> Ratio:
    """A multiple sum over independent ranges as an atom, in the least order of its indices."""
    names = [bound_name(scope, body, level) for level in range(len(ranges), 0, -1)]
    scales: dict[Term, Ratio] = {}
    for order in permutations(ranges):
        renamed = [each._replace(variable=name) for each, name in zip(order, names, strict=True)]
        renaming = {
            old.variable.name: new.variable for old, new in zip(order, renamed, strict=True)
        }
        value = entered(scope, renamed).scalar(substitute(body, renaming))
        if not value:
            return ZERO
        scale = Ratio.number(poly.numeric_content(value.numerator))
        term = nested_sum((value / scale).term, renamed)
        if scales.setdefault(term, scale) - scale:
            return ZERO  # Swapping two indices changes its sign.
    least = min(scales, key=sort_key)
    return scales[least] * Ratio.atom(Atom.of(least))


def renamed_binder(scope: Scope, node: n.Sum | n.Product | n.Integral | n.Limit) -> Term:
    """With its body in normal form, and no use made of its range."""
    name = bound_name(scope, node.body)
    body = scope.with_name(name).matrix(body_of(node)(name)).term

    def bound(term: Term) -> Term:
        return term if is_infinite(term) else scope.scalar(term).term

    if isinstance(node, n.Limit):
        return n.Limit(body, name, bound(node.at), node.side)
    return type(node)(body, name, bound(node.low), bound(node.high))
