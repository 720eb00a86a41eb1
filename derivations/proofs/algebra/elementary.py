"""Exponentials, logarithms, powers, absolute values and signs, with their real domains."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING

from flint import fmpq, fmpz

from derivations.proofs.algebra import polynomials as poly
from derivations.proofs.algebra.atoms import Atom, Exponent, Monomial, OutOfReach
from derivations.proofs.algebra.givens import NOUGHT, is_infinite
from derivations.proofs.algebra.ratios import (
    ONE,
    ZERO,
    Ratio,
    partial_fractions,
    product,
    total,
)
from derivations.terms import build
from derivations.terms import nodes as n
from derivations.terms.nodes import Function, Named, Sign, Statement, Term

if TYPE_CHECKING:
    from derivations.proofs.algebra.scope import Scope

_MOST_FACTORED_BITS = 64


def opaque(function: Function, *arguments: Ratio) -> Ratio:
    return Ratio.atom(Atom.of(n.Call(function, tuple(each.term for each in arguments))))


def _positive_atom(term: Term, logarithm: Ratio | None = None) -> Atom:
    atom = Atom.of(term)
    atom.positive, atom.logarithm = True, logarithm
    return atom


PI = _positive_atom(n.Constant(Named.PI))
E = _positive_atom(n.Constant(Named.E), ONE)


def summands(value: Ratio) -> list[tuple[Monomial, Fraction]]:
    """`value` as a rational combination of monomials, in which a denominator is an atom."""
    parts = partial_fractions(value, lambda _: True)
    return [(monomial, factor.constant or Fraction()) for monomial, factor in parts]


def _primes(value: fmpq) -> Monomial:
    """The factors of `|value|`. A very large number is left whole."""
    factors: Monomial = ()
    for whole, side in ((abs(value.p), 1), (value.q, -1)):
        small = whole.bit_length() <= _MOST_FACTORED_BITS
        for prime, count in whole.factor() if small else [(fmpz(whole), 1)]:
            atom = poly.as_atom({(): fmpq(prime)})
            atom.positive = True
            factors = poly.merged(factors, ((atom, side * int(count)),))
    return factors


def _oriented(atom: Atom, direction: int) -> Atom:
    return atom if direction > 0 else poly.as_atom((-Ratio.atom(atom)).numerator)


def _magnitudes(scope: Scope, value: Ratio, is_nonnegative: bool) -> Monomial:
    """`|value|` as powers of atoms that are each at least zero."""
    constant, factors = value.factors
    if is_nonnegative and len(factors) == 1 and factors[0][1].numerator % 2:
        return poly.merged(
            _primes(constant),
            ((_oriented(factors[0][0], 1 if constant > 0 else -1), factors[0][1]),),
        )
    result = _primes(constant)
    for atom, exponent in factors:
        inside = Ratio.atom(atom)
        direction = 1 if exponent.denominator % 2 == 0 else scope.signs.direction(inside)
        if direction is None:
            scope.signs.note(Sign.GREATER, inside)
            size = Atom.of(n.Call(Function.ABS, (atom.term,)))
            size.nonnegative, size.period = True, (2, (inside * inside).numerator)
        else:
            size = _oriented(atom, direction)
        result = poly.merged(result, ((size, exponent),))
    return result


def absolute(scope: Scope, value: Ratio) -> Ratio:
    if value.constant is not None:
        return Ratio.number(abs(value.constant))
    for oriented in (value, -value):
        if scope.signs.nonnegative(oriented, ask=False):
            return oriented
    return Ratio.monomial(_magnitudes(scope, value, is_nonnegative=False))


def bracket(condition: Statement) -> Ratio:
    atom = Atom.of(build.indicator(condition), least=True)
    atom.idempotent = True
    return Ratio.atom(atom)


def is_zero(scope: Scope, value: Ratio) -> Ratio:
    """1 where the value is zero, and 0 elsewhere."""
    if not value:
        return ONE
    if scope.signs.nonzero(value, ask=False):
        return ZERO
    primitive = Ratio(poly.plus({}, value.numerator, 1 / poly.numeric_content(value.numerator)))
    scope.signs.note(Sign.EQUAL, primitive)
    return bracket(n.Relation(Sign.EQUAL, primitive.term, NOUGHT))


def sign(scope: Scope, value: Ratio) -> Ratio:
    constant, factors = value.factors
    signs = (
        _sign_of_factor(scope, Ratio.atom(atom)) ** (2 - exponent.numerator % 2)
        for atom, exponent in factors
    )
    return Ratio.number((constant > 0) - (constant < 0)) * product(signs)


def _sign_of_factor(scope: Scope, value: Ratio) -> Ratio:
    if (direction := scope.signs.direction(value)) is not None:
        nonzero = ONE if scope.signs.nonzero(value) else ONE - is_zero(scope, value)
        return Ratio.number(direction) * nonzero
    if scope.signs.nonzero(value, ask=False):
        return absolute(scope, value) / value
    scope.signs.note(Sign.GREATER, value)
    atom = Atom.of(n.Call(Function.SIGN, (value.term,)))
    atom.period = 2, (ONE - is_zero(scope, value)).numerator
    return Ratio.atom(atom)


def logarithm(scope: Scope, value: Ratio) -> Ratio:
    """Of a positive value: the sum of the logarithms of its factors' magnitudes."""
    if not value or (value.constant or 0) < 0:
        raise OutOfReach
    return total(
        Ratio.number(exponent) * _logarithm_of_factor(scope, atom)
        for atom, exponent in _magnitudes(scope, value, is_nonnegative=True)
    )


def _logarithm_of_factor(scope: Scope, atom: Atom) -> Ratio:
    if atom.logarithm is not None:
        return atom.logarithm
    inside = atom.term
    match inside:
        case n.Call(Function.ABS, (n.Product() | n.Power() as operand,)):
            inside = operand
    match inside:
        case n.Product(body, index, low, high) if not (is_infinite(low) or is_infinite(high)):
            logarithms = n.Call(Function.LOG, (n.Call(Function.ABS, (body,)),))
            return scope.scalar(n.Sum(logarithms, index, low, high))
        case n.Power(base, exponent) if scope.signs.may_divide_by(scope.scalar(base)):
            return scope.scalar(exponent) * logarithm(scope, absolute(scope, scope.scalar(base)))
    return Ratio.atom(Atom.of(n.Call(Function.LOG, (atom.term,))))


def exponential(scope: Scope, value: Ratio) -> Ratio:
    factors = []
    for monomial, coefficient in summands(value):
        logarithms = [
            (item, item[0].term.arguments[0])
            for item in monomial
            if isinstance(item[0].term, n.Call) and item[0].term.function is Function.LOG
        ]
        term: Term = n.Call(Function.EXP, (poly.monomial_term(monomial),)) if monomial else E.term
        if len(logarithms) == 1 and logarithms[0][0][1] == 1:
            [(item, base)] = logarithms
            if not (rest := poly.merged(monomial, (item,), -1)):
                factors.append(power(scope, scope.scalar(base), Ratio.number(coefficient)))
                continue
            term = n.Power(base, poly.monomial_term(rest))
        factors.append(Ratio.atom(_positive_atom(term, Ratio.monomial(monomial)), coefficient))
    return product(factors)


def power(scope: Scope, base: Ratio, exponent: Ratio) -> Ratio:
    if (whole := exponent.integer) is not None:
        return base**whole
    if not base:
        return is_zero(scope, exponent)
    if exponent.constant is not None:
        return _root(scope, base, exponent.constant)
    if scope.signs.positive(base, ask=False):
        return exponential(scope, exponent * logarithm(scope, base))
    return _symbolic_power(scope, base, exponent)


def _root(scope: Scope, base: Ratio, exponent: Exponent) -> Ratio:
    constant, factors = base.factors
    if exponent.denominator % 2:
        odd = constant < 0 and exponent.numerator % 2
        factors = poly.merged(_primes(constant), factors)
        return Ratio.monomial(poly.merged((), factors, exponent), -1 if odd else 1)
    if (base.constant or 0) < 0:
        raise OutOfReach
    return Ratio.monomial(poly.merged((), _magnitudes(scope, base, is_nonnegative=True), exponent))


def _symbolic_power(scope: Scope, base: Ratio, exponent: Ratio) -> Ratio:
    """A power goes to the factors if none is negative, or if the exponent is an integer."""
    constant, factors = base.factors
    directions = [scope.signs.direction(Ratio.atom(atom)) for atom, _ in factors]
    negative = (constant < 0) + sum(
        count.numerator for (_, count), way in zip(factors, directions, strict=True) if way == -1
    )
    if not scope.signs.integer(exponent) and (negative % 2 or None in directions):
        if scope.signs.positive(base):
            return exponential(scope, exponent * logarithm(scope, base))
        return Ratio.atom(Atom.of(n.Power(base.term, exponent.term)))
    result = exponential(scope, exponent * logarithm(scope, Ratio.number(abs(constant))))
    for (atom, count), direction in zip(factors, directions, strict=True):
        single = _power_of_factor(scope, _oriented(atom, direction or 1), exponent, direction)
        result *= power(scope, single, Ratio.number(count))
    return result * _alternating(exponent) if negative % 2 else result


def _alternating(exponent: Ratio) -> Ratio:
    """`(-1)ⁿ` for a polynomial in integers."""
    result = ONE
    for monomial, coefficient in summands(exponent):
        atom = Atom.of(n.Power(build.number(-1), poly.monomial_term(monomial)))
        atom.period = 2, poly.UNIT
        result *= (Ratio.atom(atom) if monomial else -ONE) ** int(coefficient % 2)
    return result


def _power_of_factor(scope: Scope, factor: Atom, exponent: Ratio, direction: int | None) -> Ratio:
    """`xᵃ⁺ᵇ = xᵃxᵇ` fails at zero, unless both exponents are at least zero."""
    base, signs = Ratio.atom(factor), scope.signs

    def single(power: Term) -> Atom:
        atom = Atom.of(n.Power(factor.term, power))
        atom.nonnegative = direction is not None
        return atom

    if direction is not None and signs.nonzero(base):
        return exponential(scope, exponent * logarithm(scope, base))
    parts = summands(exponent)
    natural = all(c > 0 and signs.nonnegative(Ratio.monomial(m), ask=False) for m, c in parts)
    if not (natural or signs.may_divide_by(base)):
        return Ratio.atom(single(exponent.term))
    return product(Ratio.atom(single(poly.monomial_term(m)) if m else factor, c) for m, c in parts)
