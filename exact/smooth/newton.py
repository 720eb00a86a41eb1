"""Newton's method on a grid of rationals, and the proof that its result is near the minimiser."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from flint import fmpq, fmpq_mat
from mpmath.ctx_iv import MPIntervalContext
from mpmath.ctx_mp import MPContext

from exact.matrices import diagonal, trace
from exact.rationals import DataError, fraction, rational
from exact.rounding import decimal

MAX_DIGITS = 500
MAX_STEPS = 500
_MAX_HALVINGS = 100

Interval = Any
"""An mpmath interval."""


@dataclass(frozen=True)
class Approximation:
    """Each weight is proved to be within `error_bound` of that of the only minimiser."""

    weights: tuple[Fraction, ...]
    error_bound: Fraction


class Precision:
    """A grid of spacing 2^−bits, far finer than the digits wanted, and private mpmath contexts."""

    def __init__(self, digits: int, flatness: int = 1) -> None:
        """At a distance r from the minimiser, the gradient may be as small as r^flatness."""
        if not 1 <= digits <= MAX_DIGITS:
            raise DataError(f"digits must be between 1 and {MAX_DIGITS}")
        self.digits = digits
        self.radius = fmpq(1, 2 * 10**digits)
        self.bits = 4 * (digits + 11) * flatness + 256
        self.iv, self._mp = MPIntervalContext(), MPContext()
        self.iv.prec = self._mp.prec = self.bits + 64

    def interval(self, value: fmpq) -> Interval:
        return self.iv.mpf(int(value.p)) / int(value.q)

    def below(self, intervals: Iterable[Interval]) -> fmpq_mat:
        """A column of grid points, each at most its interval."""
        ends = (self._mp.ldexp(self._mp.mpf(interval.a), self.bits) for interval in intervals)
        return fmpq_mat([[int(self._mp.floor(end))] for end in ends]) / (1 << self.bits)

    def slack(self, intervals: list[Interval]) -> fmpq:
        """How far above `below(intervals)` the true values can lie."""
        return max((-self.below(-each for each in intervals) - self.below(intervals)).entries())

    def on_grid(self, values: fmpq_mat) -> fmpq_mat:
        scale = 1 << self.bits
        return fmpq_mat([[(value * scale).floor()] for value in values.entries()]) / scale

    def result(self, w: fmpq_mat) -> Approximation:
        """For a w within 1.9 radii of the minimiser; rounding it adds a tenth of one at most."""
        weights = (rational(decimal(fraction(each), self.digits + 1)) for each in w.entries())
        return Approximation(tuple(weights), Fraction(1, 10**self.digits))


def size(matrix: fmpq_mat) -> fmpq:
    """The sum of the absolute entries, which bounds every norm used here."""
    return sum(map(abs, matrix.entries()), fmpq())


def find_zero(
    residual: Callable[[fmpq_mat], fmpq_mat],
    jacobian: Callable[[fmpq_mat], fmpq_mat],
    start: fmpq_mat,
    precision: Precision,
) -> fmpq_mat:
    """The point that damped Newton steps reach.

    A step is halved until the next correction, by the same Jacobian, is the shorter. Unlike the
    size of the residual, that test (Deuflhard's) does not crawl on ill-conditioned data.
    """
    point = precision.on_grid(start)
    shift = diagonal([fmpq(1, 1 << precision.bits // 2)] * point.nrows())  # Keeps it invertible.
    for _ in range(MAX_STEPS):
        slopes = jacobian(point) + shift
        step = precision.on_grid(slopes.solve(residual(point)))
        if size(step) * (1 << precision.bits - 64) < 1:
            break
        trials = (precision.on_grid(point - step / (1 << k)) for k in range(_MAX_HALVINGS))
        better = next((t for t in trials if size(slopes.solve(residual(t))) < size(step)), None)
        if better is None:
            break
        point = better
    return point


def pins_minimiser(gradient_bound: fmpq, least_hessian: fmpq_mat, radius: fmpq) -> bool:
    """Whether a convex function has its only minimiser within `radius` of a point.

    Suppose that ‖∇f‖ ≤ g at the point, and ∇²f ⪰ H ⪰ 0 throughout that ball. The least eigenvalue
    of H is at least μ = 1/tr H⁻¹. If g < μ·radius, f rises outwards all round the ball.
    """
    try:
        return gradient_bound * trace(least_hessian.inv()) < radius
    except ZeroDivisionError:
        return False
