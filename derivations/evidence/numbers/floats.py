"""Floats of mpmath: a second opinion that shares no arithmetic with FLINT."""

from functools import cache
from typing import Any, Self

from flint import arb, fmpq

from derivations.evidence.numbers.failures import Undecided, Undefined
from derivations.evidence.numbers.reals import Extension, Real, fraction, rational
from derivations.terms.nodes import Function

_MOST_BITS = 4096
_TAKE_ANY_SIZE = (Function.LOG, Function.SQRT, Function.ARCTAN)
"""For the others mpmath needs π or ln 2 to as many digits as the argument has."""
_MPMATH_NAMES = {
    Function.ARCSIN: "asin",
    Function.ARCCOS: "acos",
    Function.ARCTAN: "atan",
    Function.GAMMA: "gamma",
}


@cache
def mpmath_at(digits: int) -> Any:
    """A context of our own, because mpmath's default one is shared by the whole process."""
    import mpmath

    context = mpmath.MPContext()
    context.dps = digits
    return context


def to_mpmath(x: Real, context: Any) -> Any:
    if isinstance(x, Float):
        return context.mpf(x.value)
    if isinstance(x, arb):
        if not x.is_finite():
            raise Undecided("a value is too large to compute")
        mantissa, exponent = x.mid().man_exp()
        return context.ldexp(int(mantissa), int(exponent))
    return context.mpf(int(x.numerator)) / int(x.denominator)


def to_ball(x: Any) -> arb:
    negative, mantissa, exponent, _ = x._mpf_
    return arb((-int(mantissa) if negative else int(mantissa), int(exponent)))


class Float(Extension):
    """A sum that cancels two thirds of the digits is taken to be zero, so that ties stay ties."""

    __slots__ = ("value",)

    def __init__(self, value: Any) -> None:
        self.level, self.value = 0, value

    def plus(self, other: Self) -> Real:
        context, result = self.value.context, self.value + other.value
        cancelled = context.mag(result) < context.mag(self.value) - context.prec * 2 // 3
        return Float(context.zero if cancelled else result)

    def times(self, other: Self) -> Real:
        return Float(self.value * other.value)

    def shifted(self, constant: Real) -> Real:
        return self + Float(to_mpmath(constant, self.value.context))

    def scaled(self, constant: Real) -> Real:
        return Float(self.value * to_mpmath(constant, self.value.context))

    def reciprocal(self) -> Real:
        if not self.value:
            raise Undefined("it divides by zero")
        return Float(1 / self.value)

    def sign(self) -> int:
        return int(self.value.context.sign(self.value))

    def smooth(self, function: Function) -> Real:
        context = self.value.context
        if function not in _TAKE_ANY_SIZE and self.value and context.mag(self.value) > _MOST_BITS:
            raise Undecided(f"{function} cannot be computed at such a value")
        if function is Function.TRIGAMMA:
            return Float(context.psi(1, self.value))
        result = getattr(context, _MPMATH_NAMES.get(function, function))(self.value)
        if not isinstance(result, context.mpf):
            raise Undecided(f"{function} is taken at the very edge of its domain")
        return Float(result)

    def centre(self) -> Real:
        exact = self.constant()
        return to_ball(self.value) if exact is None else exact

    def constant(self) -> fmpq | None:
        """The simple rational that it stands for, if there is one."""
        context = self.value.context
        if self.value and abs(context.mag(self.value)) > context.prec // 2:
            return None
        guess = rational(fraction(to_ball(self.value)).limit_denominator(1 << context.prec // 5))
        return None if (self - guess).value else guess
