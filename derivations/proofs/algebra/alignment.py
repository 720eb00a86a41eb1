"""Relations between two parts of one term: sums over nested ranges, and shifted arguments.

The larger part is always written by means of the smaller. Both occur, so both are defined, and the
rewriting cannot leave a domain, as `xⁿ⁻¹ = xⁿ/x` or `n! = (n+1)!/(n+1)` might.
"""

from __future__ import annotations

from functools import lru_cache
from itertools import permutations
from typing import TYPE_CHECKING

from derivations.proofs.algebra.functions import RECURRENCES, of_multiple_angle, rising
from derivations.proofs.algebra.givens import is_infinite
from derivations.proofs.algebra.ratios import ONE, Ratio
from derivations.proofs.forms import replaced
from derivations.terms import build
from derivations.terms import nodes as n
from derivations.terms.nodes import Function, Term
from derivations.terms.walk import Tree, bound_symbols, children

if TYPE_CHECKING:
    from derivations.proofs.algebra.scope import Scope

_MOST_PARTS = 60
_CIRCULAR = {Function.SIN, Function.COS}


def aligned(scope: Scope, term: Term) -> Term | None:
    """An equal term with one such relation applied, if there is any."""
    parts = list(_candidates(term)[:_MOST_PARTS])
    for larger, smaller in permutations(parts, 2):
        if (value := _by_means_of(scope, larger, smaller, parts)) is not None:
            return replaced(term, larger, value)
    return None


@lru_cache(maxsize=1 << 14)
def _candidates(node: Tree) -> tuple[Term, ...]:
    found: list[Term] = []
    match node:
        case n.Sum() | n.Product() | n.Call():
            found.append(node)
        case n.Power(_, exponent) if not isinstance(exponent, n.Number):
            found.append(node)
    if not bound_symbols(node) and not isinstance(node, n.Cases):
        found += (part for child in children(node) for part in _candidates(child))
    return tuple(dict.fromkeys(found))


def _by_means_of(scope: Scope, larger: Term, smaller: Term, parts: list[Term]) -> Term | None:
    def steps(upper: Term, lower: Term) -> int:
        return max((scope.scalar(upper) - scope.scalar(lower)).integer or 0, 0)

    match larger, smaller:
        case (n.Sum() | n.Product()) as first, (n.Sum() | n.Product()) as second:
            if (first.body, first.variable) == (second.body, second.variable):
                return _split(scope, first, second)
        case n.Power(base, upper), n.Power(other, lower) if base == other:
            if count := steps(upper, lower):
                return n.Multiply((smaller, n.Power(base, build.number(count))))
        case n.Call(Function.GAMMA, (upper,)), n.Call(Function.GAMMA, (lower,)):
            if count := steps(upper, lower):
                return n.Multiply((smaller, rising(scope.scalar(lower), count).term))
        case n.Call(Function.DIGAMMA, (upper,)), n.Call(Function.DIGAMMA, (lower,)):
            if 0 < (count := steps(upper, lower)) <= _MOST_PARTS:
                shifts = (n.Add((lower, build.number(k))) for k in range(count))
                return n.Add((smaller, *map(build.inverse, shifts)))
        case n.Call(function, (angle,)), n.Call(other, (part,)) if {function, other} <= _CIRCULAR:
            if (count := (scope.scalar(angle) / scope.scalar(part)).integer or 0) > 1:
                return of_multiple_angle(scope, function, scope.scalar(part), count).term
        case n.Call(function, (upper, x)), n.Call(other, (lower, y)) if function in RECURRENCES:
            if (function, x) == (other, y) and steps(upper, lower) == 2:
                degree = scope.scalar(upper)
                between = n.Call(function, ((degree - ONE).term, x))
                if between in parts and scope.signs.nonnegative(scope.scalar(lower)):
                    values = map(scope.scalar, (x, between, smaller))
                    return RECURRENCES[function](degree, *values).term
    return None


def _split(scope: Scope, node: n.Sum | n.Product, other: n.Sum | n.Product) -> Term | None:
    """At an end of the other's range that lies within this one's."""
    if any(map(is_infinite, (node.low, node.high, other.low, other.high))):
        return None
    low, high = scope.scalar(node.low), scope.scalar(node.high)

    def part(first: Ratio, last: Ratio) -> Term:
        return type(node)(node.body, node.variable, first.term, last.term)

    for cut in (scope.scalar(other.low), scope.scalar(other.high) + ONE):
        margins = cut - low, high + ONE - cut
        if scope.signs.integer(cut) and all(m and scope.signs.nonnegative(m) for m in margins):
            halves = part(low, cut - ONE), part(cut, high)
            return n.Add(halves) if isinstance(node, n.Sum) else n.Multiply(halves)
    return None
