"""The named functions of scalars."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import reduce
from math import factorial, floor
from typing import TYPE_CHECKING

from flint import fmpq

from derivations.proofs.algebra import elementary
from derivations.proofs.algebra import polynomials as poly
from derivations.proofs.algebra.atoms import Atom, Monomial, OutOfReach
from derivations.proofs.algebra.elementary import PI, opaque, summands
from derivations.proofs.algebra.ratios import HALF, ONE, ZERO, Ratio, product, total
from derivations.terms import nodes as n
from derivations.terms.nodes import Function

if TYPE_CHECKING:
    from derivations.proofs.algebra.scope import Scope

_LARGEST_FACTORIAL = 5000
_LARGEST_DEGREE = 200
_LARGEST_MULTIPLE = 24
Turn = tuple[Ratio, Ratio]
"""The cosine and the sine of an angle."""


def scalar_function(scope: Scope, function: Function, arguments: Sequence[Ratio]) -> Ratio:
    x = arguments[-1]
    match function:
        case Function.EXP:
            return elementary.exponential(scope, x)
        case Function.LOG:
            return elementary.logarithm(scope, x)
        case Function.SQRT:
            return elementary.power(scope, x, HALF)
        case Function.ABS | Function.NORM_1 | Function.NORM_2 | Function.NORM_MAX:
            return elementary.absolute(scope, x)
        case Function.SIGN:
            return elementary.sign(scope, x)
        case Function.COS | Function.SIN | Function.TAN:
            return _quotient(function, _turn(scope, x))
        case Function.COSH | Function.SINH | Function.TANH:
            up, down = (elementary.exponential(scope, each) for each in (x, -x))
            return _quotient(function, (HALF * (up + down), HALF * (up - down)))
        case Function.ARCSIN | Function.ARCTAN | Function.ERF:
            return _odd(scope, function, x)
        case Function.ARCCOS:
            return HALF * Ratio.atom(PI) - _odd(scope, Function.ARCSIN, x)
        case Function.FLOOR:
            return _floor(scope, x)
        case Function.CEILING:
            return -_floor(scope, -x)
        case Function.MAX | Function.MIN:
            side = ONE if function is Function.MAX else -ONE
            ordered = sorted(arguments, key=lambda each: Atom.of(each.term))
            return reduce(
                lambda a, b: HALF * (a + b + side * elementary.absolute(scope, a - b)), ordered
            )
        case Function.HADAMARD | Function.TRACE | Function.DET | Function.DIAG:
            return product(arguments)
        case Function.RANK:
            return elementary.sign(scope, x) ** 2
        case Function.GAMMA:
            return _gamma(x)
        case Function.DIGAMMA | Function.TRIGAMMA:
            return opaque(function, x)
        case Function.GCD:
            return opaque(function, *sorted(arguments, key=lambda each: Atom.of(each.term)))
        case Function.FACTORIAL:
            return _gamma(x + ONE)
        case Function.BINOMIAL:
            return _binomial(scope, arguments[0], x)
        case Function.LEGENDRE | Function.CHEBYSHEV:
            return _orthogonal_polynomial(scope, function, arguments[0], x)


def _floor(scope: Scope, x: Ratio) -> Ratio:
    """Whole multiples of integers are taken outside."""
    wholes = (
        Ratio.monomial(monomial, fmpq(coefficient.floor()))
        for monomial, coefficient in ({} if x.denominator else x.numerator).items()
        if scope.signs.integer(Ratio.monomial(monomial)) and (coefficient.q == 1 or not monomial)
    )
    rest = x - (whole := total(wholes))
    return whole if rest.constant is not None else whole + opaque(Function.FLOOR, rest)


def _quotient(function: Function, turn: Turn) -> Ratio:
    if function in (Function.TAN, Function.TANH):
        return turn[1] / turn[0]
    return turn[function in (Function.SIN, Function.SINH)]


def _added(first: Turn, second: Turn) -> Turn:
    (a, b), (c, d) = first, second
    return a * c - b * d, a * d + b * c


def _repeated(turn: Turn, count: int) -> Turn:
    step = turn if count > 0 else (turn[0], -turn[1])
    return reduce(_added, [step] * abs(count), (ONE, ZERO))


def _turn(scope: Scope, angle: Ratio) -> Turn:
    """By the addition formulas, from those of the angle's monomials."""
    result = ONE, ZERO
    for monomial, multiple in summands(angle):
        result = _added(result, _turn_of_multiple(scope, monomial, multiple))
    return result


def of_multiple_angle(scope: Scope, function: Function, angle: Ratio, count: int) -> Ratio:
    if count > _LARGEST_MULTIPLE:
        raise OutOfReach
    return _quotient(function, _repeated(_turn(scope, angle), count))


def _turn_of_multiple(scope: Scope, monomial: Monomial, multiple: Fraction) -> Turn:
    def root(value: Ratio) -> Ratio:
        return elementary.power(scope, value, HALF)

    if monomial == ((PI, 1),) and (12 * multiple).denominator == 1:
        six, two, quarter = root(Ratio.number(6)), root(Ratio.number(2)), HALF * HALF
        return _repeated((quarter * (six + two), quarter * (six - two)), int(12 * multiple) % 24)
    count = multiple.numerator
    if abs(count) > _LARGEST_MULTIPLE:
        count = 1 if count > 0 else -1
    angle = Ratio.monomial(monomial, poly.rational(multiple / count))
    half_turns = angle / Ratio.atom(PI)
    if scope.signs.integer(half_turns):
        return _repeated((elementary.power(scope, -ONE, half_turns), ZERO), count)
    match angle.term:
        case n.Call(Function.ARCSIN, (inside,)):
            x = scope.scalar(inside)
            return _repeated((root(ONE - x * x), x), count)
        case n.Call(Function.ARCTAN, (inside,)):
            x = scope.scalar(inside)
            return _repeated((ONE / root(ONE + x * x), x / root(ONE + x * x)), count)
    sine = opaque(Function.SIN, angle)
    cosine = Atom.of(n.Call(Function.COS, (angle.term,)))
    cosine.period = 2, (ONE - sine * sine).numerator
    return _repeated((Ratio.atom(cosine), sine), count)


def _odd(scope: Scope, function: Function, x: Ratio) -> Ratio:
    if not x:
        return ZERO
    if poly.numeric_content(x.numerator) < 0:
        return -_odd(scope, function, -x)
    if function is not Function.ERF and not x.names:
        for twelfths in range(1, 7):
            angle = Ratio.atom(PI) * Ratio.number(Fraction(twelfths, 12))
            cosine, sine = _turn(scope, angle)
            if not sine - (x * cosine if function is Function.ARCTAN else x):
                return angle
    return opaque(function, x)


def rising(x: Ratio, count: int) -> Ratio:
    """`x (x+1) … (x+count-1)`."""
    if count > _LARGEST_DEGREE:
        raise OutOfReach
    return product(x + Ratio.number(step) for step in range(count))


def _gamma(x: Ratio) -> Ratio:
    value = x.constant
    if value is not None and 0 < value <= _LARGEST_FACTORIAL and value.denominator == 1:
        return Ratio.number(factorial(value.numerator - 1))
    if value is not None and 0 < value <= _LARGEST_DEGREE and value.denominator == 2:
        return rising(HALF, floor(value)) * Ratio.atom(PI, Fraction(1, 2))
    return opaque(Function.GAMMA, x)


def _binomial(scope: Scope, top: Ratio, bottom: Ratio) -> Ratio:
    def falling(count: int) -> Ratio:
        return rising(top - Ratio.number(count - 1), count) / _gamma(Ratio.number(count + 1))

    signs, rest = scope.signs, top - bottom
    if bottom.integer is not None and bottom.integer <= _LARGEST_DEGREE:
        return falling(bottom.integer) if bottom.integer >= 0 else ZERO
    if signs.nonnegative(bottom) and signs.nonnegative(rest):
        return _gamma(top + ONE) / (_gamma(bottom + ONE) * _gamma(rest + ONE))
    if signs.integer(top) and signs.integer(bottom) and signs.nonnegative(top):
        if rest.integer is not None:
            return falling(rest.integer) if rest.integer >= 0 else ZERO
        for margin in (rest, bottom):
            if signs.nonnegative(-margin - ONE, ask=False):
                return ZERO
            if not signs.nonnegative(margin, ask=False):
                signs.note(n.Sign.GREATER, margin + ONE)
        bottom = min(bottom, rest, key=lambda each: Atom.of(each.term))
    return opaque(Function.BINOMIAL, top, bottom)


RECURRENCES: dict[Function, Callable[[Ratio, Ratio, Ratio, Ratio], Ratio]] = {
    Function.LEGENDRE: lambda k, x, last, before: (
        ((k + k - ONE) * x * last - (k - ONE) * before) / k
    ),
    Function.CHEBYSHEV: lambda k, x, last, before: (x + x) * last - before,
}
"""The polynomial of degree k at x, from those of degrees k - 1 and k - 2."""


def _orthogonal_polynomial(scope: Scope, function: Function, degree: Ratio, x: Ratio) -> Ratio:
    if degree.integer is not None and 0 <= degree.integer <= _LARGEST_DEGREE:
        values = [ONE, x]
        for k in range(2, degree.integer + 1):
            scope.attempt.budget.spend(len(values[-1].numerator))
            values.append(RECURRENCES[function](Ratio.number(k), x, values[-1], values[-2]))
        return values[degree.integer]
    if x.constant == 1:
        return ONE
    if x and poly.numeric_content(x.numerator) < 0:
        mirrored = _orthogonal_polynomial(scope, function, degree, -x)
        return elementary.power(scope, -ONE, degree) * mirrored
    match function, x.term:
        case Function.CHEBYSHEV, n.Call(Function.COS, (angle,)):
            return _turn(scope, degree * scope.scalar(angle))[0]
    return opaque(function, degree, x)
