"""Sums of scalars over a finite range.

The body is split into monomials, and what does not hold the index is pulled out. Then an index
goes if a Kronecker delta fixes it, if it joins two matrices, or if the sum has a closed form.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from math import comb
from typing import TYPE_CHECKING

from derivations.proofs.algebra import polynomials as poly
from derivations.proofs.algebra.atoms import Atom, Monomial, Word, flipped
from derivations.proofs.algebra.binders import Range, entered, named_sum, nested_sum
from derivations.proofs.algebra.blocks import is_small
from derivations.proofs.algebra.cases import indicator
from derivations.proofs.algebra.elementary import exponential, power
from derivations.proofs.algebra.givens import is_infinite, is_total, subscripts
from derivations.proofs.algebra.indexing import body_of
from derivations.proofs.algebra.ratios import ONE, Ratio, partial_fractions, total
from derivations.proofs.algebra.traces import trace_of_word
from derivations.terms import build, shapes
from derivations.terms import nodes as n
from derivations.terms.nodes import Sign, Symbol, Term
from derivations.terms.walk import free_names, substitute, subtrees

if TYPE_CHECKING:
    from derivations.proofs.algebra.scope import Scope

_MOST_UNROLLED = 200
_MOST_INDICES = 4
_HIGHEST_POWER_SUM = 30


@dataclass(frozen=True)
class Span:
    """An index that is fresh in `scope`, and the integers that it runs over."""

    scope: Scope
    index: Symbol
    low: Ratio
    high: Ratio

    @staticmethod
    def of(scope: Scope, node: n.Sum | n.Product) -> Span | None:
        if is_infinite(node.low) or is_infinite(node.high):
            return None
        low, high = scope.scalar(node.low), scope.scalar(node.high)
        whole = scope.signs.integer(low) and scope.signs.integer(high)
        return Span(scope, scope.fresh(), low, high) if whole else None

    @property
    def range(self) -> Range:
        return Range(self.index, self.low.term, self.high.term)

    @property
    def inner(self) -> Scope:
        return self.scope.with_index(*self.range)

    @property
    def count(self) -> Ratio:
        return self.high - self.low + ONE

    def has_at_least(self, count: int) -> bool:
        return self.scope.signs.nonnegative(self.count - Ratio.number(count), ask=False)

    def varies(self, atom: Atom) -> bool:
        return self.index.name in atom.names

    def at(self, body: Term, point: Ratio) -> Term:
        return substitute(body, {self.index.name: point.term})

    def line(self, value: Ratio) -> tuple[Ratio, Ratio] | None:
        """Slope and offset, if the value is linear in the index."""
        line = value.linear_in(Atom.of(self.index))
        return line if line and self.index.name not in line[0].names | line[1].names else None

    def unrolled(self, node: n.Sum | n.Product) -> list[Term] | None:
        """The terms of a short range. A whole dimension waits until it is spelled out."""
        count = self.count.integer
        if count is None or count > _MOST_UNROLLED:
            return None
        size = shapes.Dim(count)
        if count > 1 and not (self.scope.attempt.spelled_out and is_small(size)):
            for part in subtrees(node.body):
                if isinstance(part, n.Unit | n.Entry) and node.variable.name in free_names(part):
                    indexed = part.matrix if isinstance(part, n.Entry) else part
                    if size in indexed.shape:
                        return None
        return [body_of(node)((self.low + Ratio.number(k)).term) for k in range(count)]

    def recentred(self, monomial: Monomial) -> tuple[Term, Range] | None:
        """The same terms under a shift or reflection that makes the least subscript the index."""
        body, index = poly.monomial_term(monomial), Ratio.atom(Atom.of(self.index))
        lines = self._lines(each for part in subtrees(body) for each in subscripts(part))
        lines = lines or self._lines(_arguments(monomial))
        if not lines:
            return None
        forward = [offset for slope, offset in lines if slope.constant == 1]
        if not forward:
            end = lines[0][1]
            reflected = Range(self.index, (end - self.high).term, (end - self.low).term)
            return self.at(body, end - index), reflected
        constants = [offset.integer for offset in forward if offset.integer is not None]
        if not (shift := Ratio.number(min(constants)) if constants else forward[0]):
            return None
        moved = Range(self.index, (self.low + shift).term, (self.high + shift).term)
        return self.at(body, index - shift), moved

    def _lines(self, terms: Iterator[Term]) -> list[tuple[Ratio, Ratio]]:
        visible = (t for t in terms if self.index.name in free_names(t) <= self.inner.names)
        lines = (self.line(self.inner.scalar(term)) for term in visible if term.shape.is_scalar)
        return [
            line
            for line in lines
            if line and line[0].constant in (1, -1) and self.scope.signs.integer(line[1])
        ]


def _arguments(monomial: Monomial) -> Iterator[Term]:
    for atom, exponent in monomial:
        match atom.term:
            case n.Call(n.Function.LOG | n.Function.GAMMA, arguments) | n.Apply(_, arguments):
                yield from arguments
            case n.Add() | n.Symbol() if exponent < 0 or exponent.denominator > 1:
                yield atom.term


def summed(span: Span, node: n.Sum) -> Ratio | None:
    """Nothing, if a factor that might not be defined would leave a sum that might be empty."""
    if (wider := _with_empty_row(span, node)) is not None:
        return span.scope.scalar(wider)
    parts = partial_fractions(span.inner.scalar(body_of(node)(span.index)), span.varies)
    if not span.has_at_least(1):
        if not all(is_total(factor.term) for _, factor in parts):
            return None
        parts = [(monomial, span.scope.scalar(factor.term)) for monomial, factor in parts]
    return total(factor * _monomial_sum(span, monomial) for monomial, factor in parts)


def _with_empty_row(span: Span, node: n.Sum) -> Term | None:
    """A double sum with its range extended to the index at which the inner one is empty."""
    row = node.body
    if isinstance(row, n.Sum) and is_total(row) and span.has_at_least(0):
        low, high, length = span.low, span.high, build.subtract(row.high, row.low)
        for end, limit in ((high + ONE, row.high), (low - ONE, row.low)):
            there = substitute(length, {node.variable.name: end.term})
            if limit == end.term and there != length and span.scope.scalar(there).constant == -1:
                bounds = (low, end) if limit is row.high else (end, high)
                return n.Sum(row, node.variable, *(bound.term for bound in bounds))
    return None


def _monomial_sum(span: Span, monomial: Monomial) -> Ratio:
    for rule in (_fixed_by_delta, _closed_form, _shifted, _squared_off):
        if (value := rule(span, monomial)) is not None:
            return value
    body, ranges = _flattened(span, monomial)
    innermost = entered(span.inner, ranges)
    flat = innermost.scalar(body)
    if len(flat.numerator) == 1:
        [(above, coefficient)] = flat.numerator.items()
        factors = poly.merged(above, flat.denominator, -1)
        moving = tuple(item for item in factors if span.varies(item[0]))
        results = (rule(span, innermost, moving) for rule in (_contracted, _split_at_sign))
        if (joined := next((each for each in results if each is not None), None)) is not None:
            rest = Ratio.monomial(poly.merged(factors, moving, -1), coefficient) * joined
            return span.scope.scalar(nested_sum(rest.term, ranges)) if ranges else rest
    return named_sum(span.scope, body, [span.range, *ranges])


def _fixed_by_delta(span: Span, monomial: Monomial) -> Ratio | None:
    scope, body = span.scope, poly.monomial_term(monomial)
    for atom, _ in monomial:
        match atom.term:
            case n.Cases(((_, n.Relation(Sign.EQUAL, gap)), _)) if atom.idempotent:
                line = span.line(span.inner.scalar(gap)) if gap.shape.is_scalar else None
                if line and line[0].constant and scope.signs.integer(point := -line[1] / line[0]):
                    inside = indicator(scope, _between(span.low.term, point.term, span.high.term))
                    if inside.constant == 1 or is_total(body):
                        return inside * scope.scalar(span.at(body, point))
    return None


def _between(low: Term, value: Term, high: Term) -> n.Statement:
    return n.And((n.Relation(Sign.AT_MOST, low, value), n.Relation(Sign.AT_MOST, value, high)))


def _shifted(span: Span, monomial: Monomial) -> Ratio | None:
    moved = span.recentred(monomial)
    return None if moved is None else span.scope.scalar(n.Sum(moved[0], *moved[1]))


def _common_ratio(span: Span, monomial: Monomial) -> Ratio | None:
    """The quotient of consecutive terms, if it does not depend on the index."""
    scope, ratio = span.scope, ONE
    for atom, exponent in monomial:
        if atom.logarithm is not None and (line := span.line(atom.logarithm)):
            ratio *= exponential(scope, line[0] * Ratio.number(exponent))
            continue
        if not isinstance(atom.term, n.Power) or span.index.name in free_names(atom.term.base):
            return None
        base, line = scope.scalar(atom.term.base), span.line(span.inner.scalar(atom.term.exponent))
        if line is None or (step := (line[0] * Ratio.number(exponent)).integer) is None:
            return None
        if min(step, exponent) < 0 and not scope.signs.may_divide_by(base):
            return None
        ratio *= power(scope, base, Ratio.number(step))
    return ratio


def _closed_form(span: Span, monomial: Monomial) -> Ratio | None:
    """`Σ kᵐrᵏ`, from the telescoping sum of `(k+1)ᵐrᵏ⁺¹ - kᵐrᵏ` and the sums of lower powers."""
    scope, index = span.scope, Atom.of(span.index)
    degree = dict(monomial).get(index, 0)
    rest = poly.merged(monomial, ((index, degree),), -1)
    geometric = poly.monomial_term(rest)
    if degree not in range(_HIGHEST_POWER_SUM) or not span.has_at_least(1 - is_total(geometric)):
        return None
    if (ratio := _common_ratio(span, rest)) is None:
        return None
    if (gap := ratio - ONE) and not scope.signs.may_divide_by(gap):
        return None
    ends = span.high + ONE, span.low
    last, first = (scope.scalar(span.at(geometric, end)) for end in ends)
    sums: list[Ratio] = []
    for m in range(int(degree) + 1):
        top = m if gap else m + 1
        lower = total(Ratio.number(comb(top, j)) * each for j, each in enumerate(sums))
        change = ends[0] ** top * last - ends[1] ** top * first - ratio * lower
        sums.append(change / (gap or Ratio.number(top)))
    return sums[-1]


def _inner_sums(monomial: Monomial) -> Iterator[tuple[Atom, n.Sum, int]]:
    for atom, exponent in monomial:
        node = atom.term
        is_whole = exponent > 0 and exponent.denominator == 1
        if is_whole and isinstance(node, n.Sum) and not is_infinite(n.Add((node.low, node.high))):
            yield atom, node, int(exponent)


def _squared_off(span: Span, monomial: Monomial) -> Ratio | None:
    """A triangular double sum as a rectangular one with an indicator, so that its sums commute."""
    inner = span.inner
    for atom, node, _ in _inner_sums(monomial):
        low, high = (
            own.term if span.index.name in free_names(bound) else bound
            for bound, own in ((node.low, span.low), (node.high, span.high))
        )
        margins = build.subtract(node.low, low), build.subtract(high, node.high)
        if (
            (low, high) != (node.low, node.high)
            and is_total(node.body)
            and all(inner.signs.nonnegative(inner.scalar(each), ask=False) for each in margins)
        ):
            kept = build.indicator(_between(node.low, node.variable, node.high))
            wide = n.Sum(n.Multiply((kept, node.body)), node.variable, low, high)
            others = poly.monomial_term(poly.merged(monomial, ((atom, 1),), -1))
            return span.scope.scalar(n.Sum(n.Multiply((wide, others)), *span.range))
    return None


def _flattened(span: Span, monomial: Monomial) -> tuple[Term, list[Range]]:
    """The monomial's own sums moved to the outside: the body that is left, and their ranges."""
    scope, ranges, bodies, rest = span.inner, list[Range](), [], monomial
    for atom, node, count in _inner_sums(monomial):
        if count > _MOST_INDICES or not _is_rectangular(span, node):
            continue
        rest = poly.merged(rest, ((atom, count),), -1)
        for _ in range(count):
            body: Term = node
            while isinstance(body, n.Sum) and _is_rectangular(span, body):
                ranges.append(Range(scope.fresh(), body.low, body.high))
                scope, body = scope.with_index(*ranges[-1]), body_of(body)(ranges[-1].variable)
            bodies.append(body)
    if len(ranges) >= _MOST_INDICES:
        return poly.monomial_term(monomial), []
    return n.Multiply((poly.monomial_term(rest), *bodies)), ranges


def _is_rectangular(span: Span, node: n.Sum) -> bool:
    names = free_names(node.low) | free_names(node.high)
    return names <= span.scope.names and not (is_infinite(node.low) or is_infinite(node.high))


def _split_at_sign(span: Span, scope: Scope, monomial: Monomial) -> Ratio | None:
    """`Σ sign(k - j) kᵐ` is the sum of `kᵐ` above `j`, less that below it."""
    powers = tuple(item for item in monomial if item[0].term == span.index and item[1] > 0)
    match poly.monomial_term(poly.merged(monomial, powers, -1)):
        case n.Call(n.Function.SIGN, (gap,)) if line := span.line(scope.scalar(gap)):
            slope, point = line[0], -line[1] * line[0]
        case _:
            return None
    margins = point - span.low + ONE, span.high + ONE - point
    if slope.constant not in (1, -1) or not scope.signs.integer(point):
        return None
    if not all(scope.signs.nonnegative(margin, ask=False) for margin in margins):
        return None
    body = poly.monomial_term(powers)
    above = n.Sum(body, span.index, (point + ONE).term, span.high.term)
    below = n.Sum(body, span.index, span.low.term, (point - ONE).term)
    return slope * scope.scalar(build.subtract(above, below))


def _contracted(span: Span, scope: Scope, monomial: Monomial) -> Ratio | None:
    """`Σₖ (uᵀeₖ)(eₖᵀv) = uᵀv` and `Σₖ eₖᵀAeₖ = tr A`, over the whole of a dimension."""
    if not monomial or any(not a.word or e not in (1, 2) for a, e in monomial):
        return None
    words = [atom.word for atom, exponent in monomial for _ in range(int(exponent))]
    holders = [each for word in words for each in word if span.index.name in each.names]
    unit = holders[0].upright
    if len(holders) != 2 or holders[1].upright != unit or not isinstance(unit, n.Unit):
        return None
    if unit.index != span.index or span.low - ONE or span.high - scope.size(unit.size):
        return None

    def ending_in_unit(word: Word) -> Word:
        return word if word[-1].term == unit else flipped(word)

    if len(words) == 1:
        return trace_of_word(scope, words[0][1:-1], unit.size)
    left, right = (ending_in_unit(word)[:-1] for word in words)
    return scope.rules.joined(left + flipped(right), shapes.SCALAR).value
