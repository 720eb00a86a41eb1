"""The same numbers by other routes, in mpmath: quadrature, root finding and minimisation.

Nothing here uses a closed form or an exact solver, so agreement is independent evidence. Each
call owns its mpmath context, and aims at `digits` digits; none carries an error bound.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

from mpmath.ctx_mp import MPContext

from exact.rationals import Matrix, Number, Vector, fraction, matrix, rational, vector

DIGITS = 50
MAX_SWEEPS = 10_000

Float = Any
"""An mpmath number. Its `context` attribute has `sqrt`, `exp` and the rest at its precision."""


def context(digits: int = DIGITS) -> MPContext:
    """A private context. A minimum is flat, so locating it takes twice the digits wanted."""
    mp = MPContext()
    mp.dps = 2 * digits + 20
    return mp


def agrees(approximate: Float, value: Number, digits: int = DIGITS) -> bool:
    """Whether the two differ by at most 10^−digits, relative to the larger of 1 and |value|."""
    mp = context(digits)
    expected = _float(mp, rational(value))
    return bool(abs(mp.mpf(approximate) - expected) * 10**digits <= max(1, abs(expected)))


def legendre_inner(p: int, q: int, digits: int = DIGITS) -> Float:
    """∫ L_p·L_q over [−1, 1], by tanh-sinh quadrature of mpmath's hypergeometric L."""
    mp = context(digits)
    with mp.workdps(digits + 10):
        return mp.quad(lambda x: mp.legendre(p, x) * mp.legendre(q, x), [-1, 1])


def minimise(
    objective: Callable[[Sequence[Float]], Float], size: int, digits: int = DIGITS
) -> tuple[Float, ...]:
    """The minimiser of a smooth convex function plus a separable one, from its values alone.

    This is coordinate descent with golden-section searches: slow, and for a few variables only.
    """
    mp = context(digits)
    tolerance = mp.mpf(10) ** -(digits + 5)
    w = [mp.zero] * size
    for _ in range(MAX_SWEEPS):
        before = list(w)
        for j in range(size):
            w[j] = _golden_section(_along(objective, w, j), w[j], tolerance)
        if all(abs(new - old) <= 10 * tolerance for new, old in zip(w, before, strict=True)):
            return tuple(w)
    raise ArithmeticError(f"coordinate descent did not settle in {MAX_SWEEPS} sweeps")


def ridge(Z: Matrix, y: Vector, lam: Number, digits: int = DIGITS) -> tuple[Float, ...]:
    """w_REG as a zero of the numerical gradient of E_aug."""
    mp = context(digits)
    error, size = _squared_error(mp, Z, y)
    strength = _float(mp, rational(lam))
    return _stationary(mp, lambda w: error(w) + strength * mp.fdot(w, w), [mp.zero] * size)


def lasso(Z: Matrix, y: Vector, lam: Number, digits: int = DIGITS) -> tuple[Float, ...]:
    """The lasso by searching the values of E_aug, with no soft threshold."""
    mp = context(digits)
    error, size = _squared_error(mp, Z, y)
    strength = _float(mp, rational(lam))
    return minimise(lambda w: error(w) + strength * mp.fsum(w, absolute=True), size, digits)


def constrained(
    Z: Matrix, y: Vector, C: Number, digits: int = DIGITS
) -> tuple[tuple[Float, ...], Float]:
    """The minimiser of E_in subject to wᵀw ≤ C > 0, and its multiplier λ, for Z of full rank.

    Projected gradient descent finds w without any λ, which is then read from the parallel
    condition Zᵀ(y − Zw) = λw.
    """
    mp = context(digits)
    rows, targets = _data(mp, Z, y)
    radius = mp.sqrt(_float(mp, rational(C)))
    step = 1 / mp.mnorm(rows.T * rows, 1)
    w = mp.zeros(rows.cols, 1)
    for _ in range(MAX_SWEEPS):
        downhill = rows.T * (targets - rows * w)
        moved = w + step * downhill
        moved /= max(1, mp.norm(moved) / radius)
        if mp.norm(moved - w) * 10 ** (digits + 10) <= 1:
            return tuple(moved), mp.fdot(downhill, moved) / radius**2
        w = moved
    raise ArithmeticError(f"projected gradient descent did not settle in {MAX_SWEEPS} steps")


def gradient(Z: Matrix, y: Vector, w: Vector, digits: int = DIGITS) -> tuple[Float, ...]:
    """∇E_in(w), by numerical differentiation of the sum of squares."""
    mp = context(digits)
    error, _ = _squared_error(mp, Z, y)
    point = [_float(mp, weight) for weight in vector(w, "w")]
    return tuple(slope / len(vector(y, "y")) for slope in _gradient(mp, error, point))


def _float(mp: MPContext, value: Fraction) -> Float:
    return mp.mpf(value.numerator) / value.denominator


def _data(mp: MPContext, Z: Matrix, y: Vector) -> tuple[Any, Any]:
    rows = [[_float(mp, fraction(entry)) for entry in row] for row in matrix(Z, "Z").tolist()]
    return mp.matrix(rows), mp.matrix([_float(mp, target) for target in vector(y, "y")])


def _squared_error(
    mp: MPContext, Z: Matrix, y: Vector
) -> tuple[Callable[[Sequence[Float]], Float], int]:
    """w ↦ Σ (wᵀzₙ − yₙ)², and the size of w."""
    rows, targets = _data(mp, Z, y)
    points = list(zip(rows.tolist(), targets, strict=True))
    return lambda w: mp.fsum((mp.fdot(z, w) - target) ** 2 for z, target in points), rows.cols


def _along(
    f: Callable[[Sequence[Float]], Float], w: Sequence[Float], j: int
) -> Callable[[Float], Float]:
    return lambda t: f([*w[:j], t, *w[j + 1 :]])


def _gradient(
    mp: MPContext, f: Callable[[Sequence[Float]], Float], w: Sequence[Float]
) -> list[Float]:
    return [mp.diff(_along(f, w, j), w[j]) for j in range(len(w))]


def _stationary(
    mp: MPContext, f: Callable[[Sequence[Float]], Float], start: Sequence[Float]
) -> tuple[Float, ...]:
    return tuple(mp.findroot(lambda *w: _gradient(mp, f, w), start, solver="mdnewton"))


def _golden_section(f: Callable[[Float], Float], start: Float, tolerance: Float) -> Float:
    """The minimiser of a convex function of one variable."""
    reach, height = tolerance, f(start)
    while min(f(start - reach), f(start + reach)) < height:
        reach *= 16
    ratio = (start.context.sqrt(5) - 1) / 2
    near, far = start - reach, start + reach
    best = far - ratio * (far - near)
    lowest = f(best)
    while abs(far - near) > tolerance:
        trial = near + ratio * (far - near)
        if (value := f(trial)) < lowest:
            near, best, lowest = best, trial, value
        else:
            near, far = trial, near
    return best
