"""The named functions of `Call`, and the polynomials that stand in for unknown ones."""

from collections.abc import Callable, Sequence
from functools import cache, partial, reduce
from itertools import combinations_with_replacement
from math import gcd, prod

from flint import fmpq, fmpq_poly, fmpz

from derivations.evidence.numbers import matrices, reals
from derivations.evidence.numbers.failures import Undefined
from derivations.evidence.numbers.matrices import Value, entries
from derivations.evidence.numbers.reals import ONE, ZERO, Real
from derivations.limits.budget import DEGREE, DIGITS, TERMS
from derivations.terms.nodes import ENTRYWISE, Function

_MOST_EXPANDED = 64
"""Past this degree, too many digits of a ball would cancel."""


def _factorial(x: Real) -> Real:
    """Exact for a rational. A far term of a series comes as a ball, and needs no more."""
    count = reals.integer(x)
    if count is None or not isinstance(x, fmpq):
        return reals.smooth(Function.GAMMA, x + 1)
    if count < 0:
        raise Undefined("a negative integer has no factorial")
    DIGITS.check(count * (count.bit_length() - 2) * 3 // 10)
    return fmpq(fmpz.fac_ui(fmpz(count)))


def _binomial(top: Real, bottom: Real) -> Real:
    n, k = reals.integer(top), reals.integer(bottom)
    if k is not None and (k < 0 or (n is not None and 0 <= n < k)):
        return ZERO
    if k is None or (not isinstance(bottom, fmpq) and n is not None and n > 0):
        return reals.divide(_factorial(top), _factorial(bottom) * _factorial(top - bottom))
    if n is not None and n >= 0:
        k = min(k, n - k)
    TERMS.check(k)
    result = ONE
    for j in range(k):
        result = reals.bounded(result * (top - j) * fmpq(1, j + 1))
    return result


def _recurrence(weights: Callable[[int], tuple[fmpq, fmpq]], degree: Real, x: Real) -> Real:
    """`p₀ = 1`, `p₁ = x`, and `pₖ₊₁ = a·x·pₖ - b·pₖ₋₁` with the weights `(a, b)` of k."""
    if (count := reals.whole(degree)) < 0:
        raise Undefined("a degree is negative")
    DEGREE.check(count)
    if isinstance(x, reals.Extension) and x.level > 0 and count <= _MOST_EXPANDED:
        return _expanded(weights, count, x)
    previous, current = ONE, x
    for k in range(1, count):
        a, b = weights(k)
        previous, current = current, reals.bounded(x * current * a - previous * b)
    return current if count else previous


def _expanded(weights: Callable[[int], tuple[fmpq, fmpq]], degree: int, x: Real) -> Real:
    """By Horner's rule in x², with a sixth of the operations on an x that is costly."""
    result, *lower = _coefficients(weights, degree)[::-2]
    square = x * x
    for coefficient in lower:
        result = result * square + coefficient
    return result * x if degree % 2 else result


@cache
def _coefficients(weights: Callable[[int], tuple[fmpq, fmpq]], degree: int) -> list[fmpq]:
    return list(fmpq_poly(_recurrence(weights, fmpq(degree), fmpq_poly([0, 1]))).coeffs())


def squared_norm(value: Value) -> Real:
    return matrices.dot(entries(value), entries(value))


_FUNCTIONS: dict[Function, Callable[..., Real]] = {
    **{function: partial(reals.smooth, function) for function in reals.SMOOTH},
    Function.ABS: reals.absolute,
    Function.SIGN: lambda x: fmpq(reals.sign(x)),
    Function.FLOOR: reals.floor,
    Function.CEILING: lambda x: -reals.floor(-x),
    Function.HADAMARD: lambda *xs: prod(xs),
    Function.MAX: lambda *xs: reduce(reals.larger, xs),
    Function.MIN: lambda *xs: -reduce(reals.larger, (-x for x in xs)),
    Function.FACTORIAL: _factorial,
    Function.BINOMIAL: _binomial,
    Function.GCD: lambda *xs: fmpq(gcd(*map(reals.whole, xs))),
    Function.LEGENDRE: partial(_recurrence, lambda k: (fmpq(2 * k + 1, k + 1), fmpq(k, k + 1))),
    Function.CHEBYSHEV: partial(_recurrence, lambda k: (fmpq(2), ONE)),
    Function.TRACE: lambda a: reals.total(matrices.main_diagonal(a)),
    Function.DET: matrices.determinant,
    Function.RANK: lambda a: fmpq(matrices.rank(a)),
    Function.NORM_1: lambda a: reals.total(map(reals.absolute, entries(a))),
    Function.NORM_2: lambda a: reals.square_root(squared_norm(a)),
    Function.NORM_MAX: lambda a: reduce(reals.larger, map(reals.absolute, entries(a))),
    Function.DIAG: lambda a: (
        matrices.diagonal(entries(a))
        if 1 in matrices.size_of(a)
        else matrices.from_rows([[x] for x in matrices.main_diagonal(a)])
    ),
}


def call(function: Function, arguments: Sequence[Value]) -> Value:
    if function in ENTRYWISE:
        return matrices.entrywise(_FUNCTIONS[function], *arguments)
    return _FUNCTIONS[function](*arguments)


def cost(function: Function, arguments: Sequence[Value]) -> int:
    """The steps that a call takes, where they are many more than the entries of its result."""
    if function in (Function.DET, Function.RANK):
        return len(entries(arguments[0])) * matrices.size_of(arguments[0])[0] // 8
    if function in (Function.LEGENDRE, Function.CHEBYSHEV, Function.BINOMIAL):
        return min(abs(reals.integer(arguments[0]) or 0), DEGREE.most)
    return 0


@cache
def monomials(inputs: int) -> tuple[tuple[int, ...], ...]:
    """The terms of the polynomial that stands for an unknown function of this many numbers.

    It has all terms up to a degree that falls as the inputs grow, and powers of each up to 5.
    """
    full_degree = 5 if inputs == 1 else 4 if inputs == 2 else 3 if inputs <= 4 else 2
    TERMS.check(inputs**2)
    return (
        *(
            m
            for k in range(full_degree + 1)
            for m in combinations_with_replacement(range(inputs), k)
        ),
        *((i,) * k for k in range(full_degree + 1, 6) for i in range(inputs)),
    )


def unknown_function(coefficients: Value, inputs: Sequence[Real]) -> list[Real]:
    """One output for each row of coefficients."""
    known: dict[tuple[int, ...], Real] = {}
    for term in monomials(len(inputs)):
        known[term] = known[term[:-1]] * inputs[term[-1]] if term else ONE
    powers = list(known.values())
    return [matrices.dot(row, powers) for row in matrices.rows_of(coefficients)]
