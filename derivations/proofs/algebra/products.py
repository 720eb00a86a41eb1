"""Products over a finite range, factor by factor, and integrals of polynomials."""

from __future__ import annotations

from typing import TYPE_CHECKING

from derivations.proofs.algebra import polynomials as poly
from derivations.proofs.algebra.atoms import Atom
from derivations.proofs.algebra.binders import bound_name, renamed_binder
from derivations.proofs.algebra.elementary import power
from derivations.proofs.algebra.givens import is_infinite, is_total
from derivations.proofs.algebra.indexing import body_of
from derivations.proofs.algebra.ratios import ONE, Ratio, partial_fractions, product, total
from derivations.proofs.algebra.sums import Span
from derivations.terms import nodes as n
from derivations.terms.nodes import Function
from derivations.terms.walk import free_names, substitute

if TYPE_CHECKING:
    from derivations.proofs.algebra.scope import Scope


def multiplied(span: Span, node: n.Product) -> Ratio | None:
    if not span.has_at_least(1 - is_total(node.body)):
        return None
    constant, factors = span.inner.scalar(body_of(node)(span.index)).factors
    moving = tuple(item for item in factors if span.varies(item[0]))
    fixed = Ratio.monomial(poly.merged(factors, moving, -1), constant)
    if not (span.has_at_least(1) or is_total(fixed.term)):
        return None
    return power(span.scope, fixed, span.count) * product(
        power(span.scope, _product_of_factor(span, atom), Ratio.number(exponent))
        for atom, exponent in moving
    )


def _product_of_factor(span: Span, atom: Atom) -> Ratio:
    scope, inner, value = span.scope, span.inner, Ratio.atom(atom)
    line = span.line(value)
    if line and line[0].constant == 1 and scope.signs.positive(span.low + line[1], ask=False):
        ends = (
            n.Call(Function.GAMMA, ((end + line[1]).term,)) for end in (span.high + ONE, span.low)
        )
        return scope.scalar(n.Divide(*ends))
    for orientation in (ONE, -ONE):
        if inner.signs.positive(value * orientation, ask=False):
            logarithms = n.Sum(n.Call(Function.LOG, ((value * orientation).term,)), *span.range)
            size = scope.scalar(n.Call(Function.EXP, (logarithms,)))
            return power(scope, orientation, span.count) * size
    match atom.term:
        case n.Power(base, exponent) if span.index.name not in free_names(base):
            if span.has_at_least(1):
                return scope.scalar(n.Power(base, n.Sum(exponent, *span.range)))
    if (moved := span.recentred(((atom, 1),))) is not None:
        return scope.scalar(n.Product(moved[0], *moved[1]))
    name = bound_name(scope, atom.term)
    bounds = span.low.term, span.high.term
    body = scope.with_index(name, *bounds).scalar(substitute(atom.term, {span.index.name: name}))
    return Ratio.atom(Atom.of(n.Product(body.term, name, *bounds)))


def integrated(scope: Scope, node: n.Integral) -> Ratio:
    """Linearity is used only for a proper integral, whose parts all converge."""
    if is_infinite(node.low) or is_infinite(node.high):
        return Ratio.atom(Atom.of(renamed_binder(scope, node)))
    variable = scope.fresh()
    body = scope.with_name(variable).scalar(body_of(node)(variable))
    parts = partial_fractions(body, lambda atom: variable.name in atom.names)
    if not all(is_total(poly.monomial_term(monomial), variable.name) for monomial, _ in parts):
        return Ratio.atom(Atom.of(renamed_binder(scope, node)))
    low, high = scope.scalar(node.low), scope.scalar(node.high)
    integrals = []
    for monomial, factor in parts:
        if all(atom.term == variable for atom, _ in monomial):
            degree = 1 + int(sum(exponent for _, exponent in monomial))
            integrals.append(factor * (high**degree - low**degree) / Ratio.number(degree))
        else:
            part = n.Integral(poly.monomial_term(monomial), variable, node.low, node.high)
            integrals.append(factor * Ratio.atom(Atom.of(renamed_binder(scope, part))))
    return total(integrals)
