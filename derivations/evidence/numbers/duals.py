"""Dual numbers `value + Σ slope·ε`, with `ε² = 0`: exact derivatives, with no symbolic rule.

They nest: the value and slopes of one level may be duals of a lower level.
"""

from collections.abc import Callable, Hashable, Sequence
from typing import Self

from derivations.evidence.numbers.failures import Undecided, Undefined
from derivations.evidence.numbers.reals import (
    ONE,
    ZERO,
    Extension,
    Real,
    centre,
    divide,
    exact_bits,
    integer_power,
    new_level,
    pi,
    reciprocal,
    sign,
    smooth,
    square_root,
    weight,
)
from derivations.terms.nodes import Function

_SLOPES: dict[Function, Callable[[Real, Real], Real]] = {
    # Each from x and y = f(x).
    Function.EXP: lambda x, y: y,
    Function.LOG: lambda x, y: reciprocal(x),
    Function.SQRT: lambda x, y: reciprocal(2 * y),
    Function.SIN: lambda x, y: smooth(Function.COS, x),
    Function.COS: lambda x, y: -smooth(Function.SIN, x),
    Function.TAN: lambda x, y: 1 + y * y,
    Function.ARCSIN: lambda x, y: reciprocal(square_root(1 - x * x)),
    Function.ARCCOS: lambda x, y: -reciprocal(square_root(1 - x * x)),
    Function.ARCTAN: lambda x, y: reciprocal(1 + x * x),
    Function.SINH: lambda x, y: smooth(Function.COSH, x),
    Function.COSH: lambda x, y: smooth(Function.SINH, x),
    Function.TANH: lambda x, y: 1 - y * y,
    Function.ERF: lambda x, y: divide(2 * smooth(Function.EXP, -x * x), square_root(pi())),
    Function.GAMMA: lambda x, y: y * smooth(Function.DIGAMMA, x),
    Function.DIGAMMA: lambda x, y: smooth(Function.TRIGAMMA, x),
}


class Dual(Extension):
    __slots__ = ("slopes", "value")

    def __init__(self, level: int, value: Real, slopes: dict[Hashable, Real]) -> None:
        self.level, self.value, self.slopes = level, value, slopes

    def _chained(self, value: Real, rate: Real) -> "Dual":
        return Dual(self.level, value, {key: slope * rate for key, slope in self.slopes.items()})

    def plus(self, other: Self) -> Real:
        slopes = dict(self.slopes)
        for key, slope in other.slopes.items():
            slopes[key] = slopes[key] + slope if key in slopes else slope
        return Dual(self.level, self.value + other.value, slopes)

    def times(self, other: Self) -> Real:
        mine, theirs = self.value, other.value
        slopes = {key: slope * theirs for key, slope in self.slopes.items()}
        for key, slope in other.slopes.items():
            slopes[key] = slopes[key] + slope * mine if key in slopes else slope * mine
        return Dual(self.level, mine * theirs, slopes)

    def shifted(self, constant: Real) -> Real:
        return Dual(self.level, self.value + constant, self.slopes)

    def scaled(self, constant: Real) -> Real:
        slopes = {key: slope * constant for key, slope in self.slopes.items()}
        return Dual(self.level, self.value * constant, slopes)

    def raised(self, count: int) -> Real:
        lower = integer_power(self.value, count - 1)
        return self._chained(lower * self.value, lower * count)

    def reciprocal(self) -> Real:
        inverse = reciprocal(self.value)
        return self._chained(inverse, -inverse * inverse)

    def sign(self) -> int:
        if (side := sign(self.value)) == 0:
            raise Undefined("it is differentiated at a kink")
        return side

    def smooth(self, function: Function) -> Real:
        if function not in _SLOPES:
            raise Undecided(f"the derivative of {function} is not known")
        value = smooth(function, self.value)
        return self._chained(value, _SLOPES[function](self.value, value))

    def centre(self) -> Real:
        return centre(self.value)

    def exact_bits(self) -> int:
        return exact_bits(self.value)

    def weight(self) -> int:
        inner = weight(self.value)
        return (3 + len(self.slopes)) * inner // 2 + inner // 2


def split(x: Real, level: int) -> tuple[Real, dict[Hashable, Real]]:
    """The value and the slopes of `x` at this level."""
    return (x.value, x.slopes) if isinstance(x, Dual) and x.level == level else (x, {})


def linearise(
    function: Callable[[list[Real]], Sequence[Real]], at: Sequence[Real]
) -> tuple[list[Real], list[list[Real]]]:
    """The values of `function` at a point, and its Jacobian with one row for each value."""
    level = new_level()
    results = function([Dual(level, x, {place: ONE}) for place, x in enumerate(at)])
    parts = [split(result, level) for result in results]
    rows = [[slopes.get(place, ZERO) for place in range(len(at))] for _, slopes in parts]
    return [value for value, _ in parts], rows
