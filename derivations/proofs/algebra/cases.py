"""Conditions as indicators, which are 0 or 1, and piecewise terms as sums of them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from derivations.proofs.algebra.elementary import bracket, is_zero, sign
from derivations.proofs.algebra.givens import is_total
from derivations.proofs.algebra.ratios import HALF, ONE, Ratio, product
from derivations.proofs.algebra.words import Words
from derivations.terms import nodes as n
from derivations.terms.nodes import Sign, Statement

if TYPE_CHECKING:
    from derivations.proofs.algebra.scope import Scope


def _is_positive(scope: Scope, value: Ratio) -> Ratio:
    """In terms of the sign, which only changes its own sign when the sides are swapped."""
    if value.numerator.get((), 0) > 0 and scope.signs.integer(value):
        return ONE - _is_positive(scope, ONE - value)
    signum = sign(scope, value)
    return HALF * (signum + signum * signum)


def indicator(scope: Scope, condition: Statement) -> Ratio:
    match condition:
        case n.And(parts) if all(map(is_total, parts[1:])):
            return product(indicator(scope, part) for part in parts)
        case n.Or(parts) if all(map(is_total, parts[1:])):
            return ONE - product(ONE - indicator(scope, part) for part in parts)
        case n.Relation(kind, left, right) if left.shape.is_scalar:
            gap = scope.scalar(left) - scope.scalar(right)
            if kind in (Sign.EQUAL, Sign.UNEQUAL):
                holds = is_zero(scope, gap)
            else:
                holds = _is_positive(scope, gap if kind in (Sign.GREATER, Sign.AT_MOST) else -gap)
            return holds if kind in (Sign.EQUAL, Sign.GREATER, Sign.LESS) else ONE - holds
    return bracket(condition)


def piecewise(scope: Scope, term: n.Cases) -> Words | None:
    """Nothing, if a branch that may not be taken may also not be defined."""
    (value, condition), *others = term.branches
    if not others:
        return scope.matrix(value)
    holds = indicator(scope, condition)
    rest = n.Cases(tuple(others))
    if holds.constant is not None:
        return scope.matrix(value if holds else rest)
    if not all(is_total(part) for branch in others for part in branch) or not is_total(value):
        return None
    return scope.matrix(value).scaled(holds) + scope.matrix(rest).scaled(ONE - holds)
