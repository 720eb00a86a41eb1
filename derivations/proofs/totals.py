"""Sums, integrals and expectations over one range, gathered into one by linearity."""

from typing import TypeAlias

from derivations.proofs.forms import (
    UNITY,
    ZERO,
    apply,
    constant_value,
    from_form,
    length,
    linear,
    plus,
    times,
)
from derivations.proofs.hypotheses import Context, is_certain
from derivations.proofs.traits import factored
from derivations.terms import nodes as n
from derivations.terms.build import entry, number
from derivations.terms.nodes import ENTRYWISE, Function, Symbol, Term
from derivations.terms.walk import rebuild, substitute

Total: TypeAlias = n.Sum | n.Integral | n.Expectation


class Gatherer:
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
                totals.append(with_body(total, times(number(scale), body_of(total))))
                rest.append(times(number(scale), remainder))
        whole = with_body(totals[0], plus(*map(body_of, totals))) if totals else None
        return whole, from_form(linear(plus(*rest)))

    def _of_part(self, part: Term) -> tuple[Total | None, Term]:
        k = self._variable
        match part:
            case n.Sum(body, bound, low, high) | n.Integral(body, bound, low, high):
                return type(part)(substitute(body, {bound.name: k}), k, low, high), ZERO
            case n.Expectation():
                return part, ZERO
            case n.Call(Function.NORM_1, (v,)) if v.shape.is_vector:
                return self._over_entries(v, apply(Function.ABS, entry_of(v, k))), ZERO
            case n.Power(n.Call(Function.NORM_2, (v,)), power) if v.shape.is_vector:
                if constant_value(power) == 2:
                    return self._over_entries(v, n.Power(entry_of(v, k), power)), ZERO
            case n.Divide(numerator, denominator):
                return self._scaled(numerator, n.Divide(UNITY, denominator))
            case n.Multiply():
                scalars, chain = factored(part)
                if len(chain) == 2 and not scalars:
                    return self._over_entries(
                        chain[1], times(*(entry_of(v, k) for v in chain))
                    ), ZERO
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
        return with_body(total, times(factor, body_of(total))), times(factor, rest)

    def _over_entries(self, vector: Term, body: Term) -> Total:
        return n.Sum(body, self._variable, UNITY, length(vector))


def entry_of(vector: Term, index: Term) -> Term:
    """An entry, taken inside all that acts entry by entry. A scalar serves every entry."""
    match vector:
        case _ if vector.shape.is_scalar:
            return vector
        case n.Add() | n.Negate() | n.Divide():
            return rebuild(vector, lambda part: entry_of(part, index))
        case n.Multiply(factors) if sum(not factor.shape.is_scalar for factor in factors) == 1:
            return times(*(entry_of(factor, index) for factor in factors))
        case n.Call(function, arguments) if function in ENTRYWISE:
            entries = tuple(entry_of(argument, index) for argument in arguments)
            return times(*entries) if function is Function.HADAMARD else n.Call(function, entries)
        case n.Transpose(operand) | n.Filled(operand):
            return entry_of(operand, index)
    return entry(vector, index)


def body_of(total: Total) -> Term:
    return total.operand if isinstance(total, n.Expectation) else total.body


def _range(total: Total) -> tuple[object, ...]:
    return (type(total), *total.fields[1:])


def with_body(total: Total, body: Term) -> Total:
    return type(total)(body, *total.fields[1:])
