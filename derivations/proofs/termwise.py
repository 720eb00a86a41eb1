"""Sums, integrals and expectations compared term by term, and matrices entry by entry."""

from collections.abc import Iterator
from itertools import permutations
from typing import TypeAlias

from derivations.proofs.domains import requirements
from derivations.proofs.forms import (
    MINUS_INFINITY,
    UNITY,
    ZERO,
    against_zero,
    apply,
    at_most,
    constant_value,
    equals,
    fresh_symbol,
    from_form,
    is_infinite,
    is_piecewise,
    length,
    less,
    linear,
    parts_of,
    plus,
    shifted,
    times,
)
from derivations.proofs.hypotheses import Context, inside, is_certain
from derivations.proofs.proof import Proof, Prover, combine, first, prove_all
from derivations.proofs.traits import factored
from derivations.terms import nodes as n
from derivations.terms.build import entry, number, subtract
from derivations.terms.claim import Claim
from derivations.terms.nodes import Function, Relation, Sign, Statement, Symbol, Term
from derivations.terms.shapes import SCALAR
from derivations.terms.walk import substitute

Total: TypeAlias = n.Sum | n.Integral | n.Expectation


def prove_entrywise(claim: Claim, prover: Prover) -> Proof | None:
    """Vectors made with signs, absolute values or maxima are equal if each entry is."""
    match claim.statement:
        case Relation(Sign.EQUAL, left, right) if left.shape.is_vector:
            if any(map(is_piecewise, parts_of(claim.statement))):
                i = fresh_symbol("i", SCALAR, claim.statement, *claim.context)
                goal = n.Every(equals(entry(left, i), entry(right, i)), i, UNITY, length(left))
                return prove_all("entry by entry", [goal], claim.context, prover)
    return None


def prove_termwise(claim: Claim, prover: Prover) -> Proof | None:
    goal = claim.statement
    if not isinstance(goal, Relation) or goal.sign is Sign.UNEQUAL or not goal.left.shape.is_scalar:
        return None
    sign, gap = against_zero(goal)
    variable = fresh_symbol("k", SCALAR, goal, *claim.context)
    gatherer = _Gatherer(variable, claim.context)
    total, rest = gatherer.gathered(gap)
    if total is None:
        return None
    return first(
        combine("term by term", (Proof("", used), _compare(sign, *parts, claim.context, prover)))
        for used, variant in _variants(gap, rest, gatherer, claim.context)
        for parts in _shares(*gatherer.gathered(variant), claim.context)
    )


class _Gatherer:
    """Writes a scalar as one total in `variable`, plus what will not go under it."""

    def __init__(self, variable: Symbol, context: Context) -> None:
        self._variable = variable
        self._context = context

    def gathered(self, term: Term) -> tuple[Total | None, Term]:
        totals: list[Total] = []
        rest = []
        for part, scale in linear(term).items():
            total, remainder = self._of_part(part)
            if total is None or (totals and _range(total) != _range(totals[0])):
                rest.append(times(number(scale), part))
            else:
                totals.append(_with_body(total, times(number(scale), _body(total))))
                rest.append(times(number(scale), remainder))
        whole = _with_body(totals[0], plus(*map(_body, totals))) if totals else None
        return whole, from_form(linear(plus(*rest)))

    def _of_part(self, part: Term) -> tuple[Total | None, Term]:
        k = self._variable
        match part:
            case n.Sum(body, bound, low, high) | n.Integral(body, bound, low, high):
                return type(part)(substitute(body, {bound.name: k}), k, low, high), ZERO
            case n.Expectation():
                return part, ZERO
            case n.Call(Function.NORM_1, (v,)) if v.shape.is_vector:
                return self._over_entries(v, apply(Function.ABS, entry(v, k))), ZERO
            case n.Power(n.Call(Function.NORM_2, (v,)), power) if v.shape.is_vector:
                if constant_value(power) == 2:
                    return self._over_entries(v, n.Power(entry(v, k), power)), ZERO
            case n.Divide(numerator, denominator):
                return self._scaled(numerator, n.Divide(UNITY, denominator))
            case n.Multiply():
                scalars, chain = factored(part)
                if len(chain) == 2 and not scalars:
                    return self._over_entries(chain[1], times(*(entry(v, k) for v in chain))), ZERO
                factors = [*scalars, times(*chain)] if scalars and chain else scalars
                for at, factor in reversed(list(enumerate(factors))):
                    scaled = self._scaled(factor, times(*factors[:at], *factors[at + 1 :]))
                    if scaled[0] is not None:
                        return scaled
        return None, part

    def _scaled(self, term: Term, factor: Term) -> tuple[Total | None, Term]:
        total, rest = self.gathered(term)
        if total is None or not is_certain(factor, self._context):
            return None, term
        return _with_body(total, times(factor, _body(total))), times(factor, rest)

    def _over_entries(self, vector: Term, body: Term) -> Total:
        return n.Sum(body, self._variable, UNITY, length(vector))


def _body(total: Total) -> Term:
    return total.operand if isinstance(total, n.Expectation) else total.body


def _range(total: Total) -> tuple[object, ...]:
    return (type(total), *total.fields[1:])


def _with_body(total: Total, body: Term) -> Total:
    return type(total)(body, *total.fields[1:])


def _variants(
    gap: Term, rest: Term, gatherer: _Gatherer, context: Context
) -> Iterator[tuple[Context, Term]]:
    """The gap, and the gap plus multiples of hypotheses such as `Σ p - 1`, which are 0."""
    yield (), gap
    zeros = {}
    for fact in context:
        if isinstance(fact, Relation) and fact.sign is Sign.EQUAL and fact.left.shape.is_scalar:
            total, remainder = gatherer.gathered(zero := against_zero(fact)[1])
            if total is not None and (constant := constant_value(remainder)):
                zeros[fact] = n.Divide(zero, number(-constant))
    for fact, zero in zeros.items():
        yield (fact,), plus(gap, times(rest, zero))
    for one, other in permutations(list(zeros)[:2], 2):
        yield (one, other), plus(gap, subtract(zeros[one], zeros[other]))


def _shares(total: Total | None, rest: Term, context: Context) -> Iterator[tuple[Total, Term]]:
    """The rest stands by itself, or is spread evenly over the range."""
    if total is None:
        return
    yield total, rest
    if rest == ZERO or not is_certain(rest, context):
        return
    if isinstance(total, n.Expectation):
        yield n.Expectation(plus(total.operand, rest)), ZERO
    elif not (is_infinite(total.low) or is_infinite(total.high)):
        width = subtract(total.high, total.low)
        extent = shifted(width, 1) if isinstance(total, n.Sum) else width
        yield _with_body(total, plus(total.body, n.Divide(rest, extent))), ZERO


def _compare(
    sign: Sign, total: Total, rest: Term, context: Context, prover: Prover
) -> Proof | None:
    weak = Sign.EQUAL if sign is Sign.EQUAL else Sign.AT_LEAST
    outside: list[Statement] = [Relation(weak, rest, ZERO)]
    body, within = _body(total), context
    if not isinstance(total, n.Expectation):
        _, body, within = inside(total, context)
        outside += [need for need in requirements(total) if not isinstance(need, n.Every)]
        if total.high != n.INFINITY and total.low != MINUS_INFINITY:
            ordered = less if isinstance(total, n.Integral) and sign is Sign.GREATER else at_most
            outside.append(ordered(total.low, total.high))
    proof = prove_all("", outside, context, prover)
    return proof and combine("", (proof, prover(Claim(Relation(sign, body, ZERO), within))))
