"""Real numbers. They stay exact rationals until a root or a transcendental makes them balls.

A number of any system supports `+`, `-` and `*`. All else goes through the functions here, which
raise `NoValue` where there is no answer.
"""

from __future__ import annotations

import itertools
import operator
import threading
from abc import abstractmethod
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any, Self, TypeAlias

from flint import acb, arb, ctx, fmpq

from derivations.evidence.numbers.failures import Opaque, OutsideDomain, Undecided, Undefined
from derivations.limits.budget import DIGITS
from derivations.terms.nodes import Function

Real: TypeAlias = Any
"""An `fmpq`, an `arb` or an `Extension`. FLINT's type stubs cannot say that they mix."""

ZERO, ONE, MINUS_ONE, HALF = fmpq(0), fmpq(1), fmpq(-1), fmpq(1, 2)

BITS = 256
MOST_BITS = 4096
_NEGLIGIBLE = 2.0**-120
CHEAP_BITS = 2048

_precision_lock = threading.RLock()
_levels = itertools.count(1)


class precision:
    """FLINT's precision belongs to the process, so one thread at a time evaluates."""

    def __init__(self, bits: int) -> None:
        self._bits = bits

    def __enter__(self) -> None:
        _precision_lock.acquire()
        self._outside, ctx.prec = ctx.prec, self._bits

    def __exit__(self, *_: object) -> None:
        ctx.prec = self._outside
        _precision_lock.release()


def new_level() -> int:
    return next(_levels)


class Extension:
    """A number built over the numbers of lower `level`, which it treats as constants.

    It is no `ABC`, which would make every `isinstance` test several times as slow.
    """

    __slots__ = ("level",)
    level: int

    @abstractmethod
    def plus(self, other: Self) -> Real: ...
    @abstractmethod
    def times(self, other: Self) -> Real: ...
    @abstractmethod
    def shifted(self, constant: Real) -> Real: ...
    @abstractmethod
    def scaled(self, constant: Real) -> Real: ...
    @abstractmethod
    def reciprocal(self) -> Real: ...
    @abstractmethod
    def sign(self) -> int: ...
    @abstractmethod
    def smooth(self, function: Function) -> Real: ...

    @abstractmethod
    def centre(self) -> Real:
        """The plain number at which this one stands."""

    def exact_bits(self) -> int:
        """The length of the rational at which it stands, which a power multiplies."""
        return 0

    def raised(self, count: int) -> Real:
        """To a positive power."""
        return repeated(self, count, operator.mul)

    def weight(self) -> int:
        """How many operations on rationals one operation on it is worth."""
        return 1

    def constant(self) -> Real | None:
        """The plain number that this one is, or `None` if it varies."""
        return None

    def __add__(self, other: Real) -> Real:
        if not isinstance(other, Extension) or other.level < self.level:
            return self.shifted(other)
        return other.shifted(self) if other.level > self.level else other.plus(self)

    def __mul__(self, other: Real) -> Real:
        if not isinstance(other, Extension) or other.level < self.level:
            return self.scaled(other)
        return other.scaled(self) if other.level > self.level else other.times(self)

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> Real:
        return self.scaled(MINUS_ONE)

    def __sub__(self, other: Real) -> Real:
        return self + -other

    def __rsub__(self, other: Real) -> Real:
        return -self + other


def rational(value: Fraction) -> fmpq:
    return fmpq(value.numerator, value.denominator)


def middle(x: Real) -> fmpq:
    """A rational, or the midpoint of a ball."""
    if type(x) is fmpq:
        return x
    x = centre(x)
    if not is_moderate(x):
        raise Undecided("a value is too large or too small to compute with")
    return x.mid().fmpq() if isinstance(x, arb) else fmpq(x)


def fraction(x: Real) -> Fraction:
    x = middle(x)
    return Fraction(int(x.p), int(x.q))


def centre(x: Real) -> Real:
    return x.centre() if isinstance(x, Extension) else x


def exact_bits(x: Real) -> int:
    if isinstance(x, Extension):
        return x.exact_bits()
    return x.height_bits() if isinstance(x, fmpq) else 0


def weight(x: Real) -> int:
    if type(x) is fmpq:
        return 1 + (x.height_bits() // CHEAP_BITS) ** 2
    return 1 if type(x) is arb or type(x) is int else int(x.weight())


def plain(x: Real) -> Real:
    """A number for a numerical method, which cannot carry a dependence on an unknown."""
    value = centre(x)
    if isinstance(x, Extension) and x.level > 0:
        raise Opaque("a value that is found numerically depends on an unknown")
    return value


def total(numbers: Iterable[Real]) -> Real:
    return sum(numbers, ZERO)


def is_infinite(x: Real) -> bool:
    return isinstance(x, arb) and x.is_exact() and not x.is_finite() and not x.is_nan()


def meaningful(x: Real) -> Real:
    """FLINT gives ∞ - ∞ and 0 · ∞ as balls, which would seem to agree with every number."""
    if type(x) is arb and not (x.is_finite() or is_infinite(x)):
        raise Undefined("it computes with infinity, as in ∞ - ∞ or 0 · ∞")
    return x


def is_moderate(x: Real) -> bool:
    """Whether it can be written as a fraction of no more digits than the limit."""
    return not isinstance(x, arb) or (x.is_finite() and abs(x.mid().man_exp()[1]) < DIGITS.most)


def is_zero(x: Real) -> bool:
    """Whether it is zero exactly. (`fmpq.is_zero` says no to zero in python-flint 0.9.)"""
    return bool(x == 0)


def vanishes(x: Real) -> bool:
    """Whether it is zero, or a tiny ball round zero."""
    if type(x) is fmpq:
        return not x
    x = centre(x)
    return x == 0 or (isinstance(x, arb) and x.contains(0) and x.rad() < _NEGLIGIBLE)


def sign(x: Real) -> int:
    if isinstance(x, Extension):
        return x.sign()
    if x > ZERO:
        return 1
    if x < ZERO:
        return -1
    if x == 0:
        return 0
    raise Undecided("a value is too close to zero to tell its sign")


def integer(x: Real) -> int | None:
    """The integer that it certainly is."""
    if type(x) is fmpq:
        return int(x.p) if x.q == 1 else None
    if isinstance(x, Extension):
        return integer(x.constant())
    if isinstance(x, arb) and x.is_integer():
        return int(fraction(x))
    return None


def whole(x: Real) -> int:
    if type(x) is fmpq and x.q == 1:
        return int(x.p)
    if (result := integer(x)) is None:
        raise Undefined("an index, a degree or a size is not an integer")
    return result


def bounded(x: Real) -> Real:
    if type(x) is fmpq and (bits := x.height_bits()) > CHEAP_BITS:
        DIGITS.check(bits * 3 // 10)
    return x


def reciprocal(x: Real) -> Real:
    if isinstance(x, Extension):
        return x.reciprocal()
    if not (x if type(x) is fmpq else sign(x)):
        raise Undefined("it divides by zero")
    return ONE / x


def divide(x: Real, y: Real) -> Real:
    return x * reciprocal(y)


def absolute(x: Real) -> Real:
    if not isinstance(x, Extension):
        return abs(x)
    return -x if x.sign() < 0 else x


def larger(x: Real, y: Real) -> Real:
    if isinstance(x, arb) and isinstance(y, arb | fmpq):
        return x.max(y)
    if isinstance(y, arb) and isinstance(x, fmpq):
        return y.max(x)
    return x if sign(x - y) >= 0 else y


def floor(x: Real) -> Real:
    below = fmpq(middle(x).floor())
    if sign(x - below) < 0 or sign(x - below - 1) >= 0:
        raise Undecided("a value is too close to an integer to round it down")
    return below


def repeated(x: Any, count: int, multiply: Callable[[Any, Any], Any]) -> Any:
    """`x` to a positive power, by squaring."""
    result = x
    for bit in f"{count:b}"[1:]:
        result = multiply(result, result)
        if bit == "1":
            result = multiply(result, x)
    return result


def integer_power(x: Real, exponent: int) -> Real:
    if exponent <= 0:
        return integer_power(reciprocal(x), -exponent) if exponent else ONE
    if isinstance(x, fmpq):
        if x.height_bits() <= 1:
            return x if exponent % 2 else x * x
        DIGITS.check((x.height_bits() - 1) * exponent * 3 // 10)
        return x**exponent
    DIGITS.check(exponent.bit_length() * 10)
    DIGITS.check((exact_bits(x) - 1) * exponent * 3 // 10)
    if isinstance(x, arb) and not x.contains(0):
        return x**exponent
    return x.raised(exponent) if isinstance(x, Extension) else repeated(x, exponent, operator.mul)


def power(x: Real, exponent: Real, *, odd_roots: bool) -> Real:
    """With `odd_roots`, a negative base takes a rational exponent whose denominator is odd."""
    if (count := integer(exponent)) is not None:
        return integer_power(x, count)
    if (side := sign(x)) == 0:
        if sign(exponent) <= 0:
            raise Undefined("it divides by zero")
        return ZERO
    exact = exponent.constant() if isinstance(exponent, Extension) else exponent
    if side < 0:
        if not (odd_roots and isinstance(exact, fmpq)):
            raise Undefined("a negative number has a fractional power")
        if exact.q % 2 == 0:
            raise OutsideDomain("it takes the root of a negative number")
        return power(-x, exponent, odd_roots=True) * (-1) ** int(exact.p % 2)
    if isinstance(exact, fmpq) and (root := _rational_root(x, int(exact.q))) is not None:
        return integer_power(root, int(exact.p))
    return smooth(Function.EXP, exponent * smooth(Function.LOG, x))


def _rational_root(x: Real, degree: int) -> fmpq | None:
    if not isinstance(x, fmpq) or degree > x.height_bits():
        return None
    root = fmpq(x.p.root(degree), x.q.root(degree))
    return root if root**degree == x else None


_IN_BALLS: dict[Function, Callable[[arb], arb]] = {
    Function.EXP: arb.exp,
    Function.LOG: arb.log,
    Function.SQRT: arb.sqrt,
    Function.SIN: arb.sin,
    Function.COS: arb.cos,
    Function.TAN: arb.tan,
    Function.ARCSIN: arb.asin,
    Function.ARCCOS: arb.acos,
    Function.ARCTAN: arb.atan,
    Function.SINH: arb.sinh,
    Function.COSH: arb.cosh,
    Function.TANH: arb.tanh,
    Function.ERF: arb.erf,
    Function.GAMMA: arb.gamma,
    Function.DIGAMMA: arb.digamma,
    Function.TRIGAMMA: lambda x: acb(x).polygamma(1).real,
}
SMOOTH = frozenset(_IN_BALLS)


def smooth(function: Function, x: Real) -> Real:
    """One of the `SMOOTH` functions at `x`."""
    _check_domain(function, x)
    if isinstance(x, Extension):
        return x.smooth(function)
    if function is Function.SQRT and isinstance(x, fmpq):
        root = x if x.height_bits() <= 1 else _rational_root(x, 2)
        if root is not None:
            return root
    result = _IN_BALLS[function](arb(x))
    if not result.is_finite():
        raise Undecided(f"{function} cannot be computed at such a value")
    is_small_rational = isinstance(x, fmpq) and result.is_exact() and abs(result) < 2**64
    return result.fmpq() if is_small_rational else result


def _check_domain(function: Function, x: Real) -> None:
    match function:
        case Function.LOG | Function.SQRT:
            name = "logarithm" if function is Function.LOG else "root"
            if (side := sign(x)) < 0:
                raise OutsideDomain(f"it takes the {name} of a negative number")
            if side == 0 and function is Function.LOG:
                raise Undefined("it takes the logarithm of zero")
        case Function.ARCSIN | Function.ARCCOS if sign(x - 1) > 0 or sign(x + 1) < 0:
            raise Undefined(f"{function} takes a number from -1 to 1")
        case Function.GAMMA | Function.DIGAMMA | Function.TRIGAMMA if (
            count := integer(x)
        ) is not None and count <= 0:
            raise Undefined("the gamma function has a pole there")


def square_root(x: Real) -> Real:
    return smooth(Function.SQRT, x)


def pi() -> Real:
    return arb.pi()
