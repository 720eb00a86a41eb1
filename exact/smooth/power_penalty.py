"""The L_q penalty Ω(w) = Σ pⱼ|wⱼ|^q.

Half the gradient is ZᵀZw − Zᵀy + (λq/2)·p·u, with u = sign(w)·|w|^(q−1). For q < 2 that u has an
infinite slope at 0, which would trap Newton's method, but w is then a smooth function of u. So the
unknown t is whichever of w and u makes both of them powers of t with an exponent of at least 1.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import ceil

from flint import fmpq, fmpq_mat

from exact.l1 import lasso
from exact.l2 import NormalEquations
from exact.matrices import diagonal
from exact.penalties import penalty_factors
from exact.problem import Problem, strength
from exact.rationals import DataError, Matrix, Number, Vector, rational, to_flint
from exact.smooth.newton import Approximation, Interval, Precision, find_zero, pins_minimiser, size

LEAST_Q, GREATEST_Q = Fraction(101, 100), Fraction(20)


def lq(
    Z: Matrix,
    y: Vector,
    lam: Number,
    q: Number,
    *,
    penalty: Vector | None = None,
    free_bias: bool = False,
    digits: int = 30,
) -> Approximation:
    """The minimiser of ‖Zw − y‖² + λ·Σ pⱼ|wⱼ|^q, for q = 1 or 1.01 ≤ q ≤ 20."""
    exponent = rational(q)
    if exponent == 1:
        fit = lasso(Z, y, lam, penalty=penalty, free_bias=free_bias)
        result = Approximation(fit.weights, Fraction(0)) if fit.unique else None
    elif LEAST_Q <= exponent <= GREATEST_Q:
        problem, power = Problem.of(Z, y), to_flint(exponent)
        factors = penalty_factors(problem.width, penalty, free_bias)
        pulls = [strength(lam) * power / 2 * p for p in factors]
        result = _Stationarity(problem, pulls, power, Precision(digits, ceil(exponent - 1))).solve()
    else:
        raise DataError(f"q must be 1, or between {float(LEAST_Q)} and {GREATEST_Q}")
    if result is None:
        raise DataError("no single minimiser could be certified: the columns may be dependent")
    return result


@dataclass(frozen=True)
class _Stationarity:
    """ZᵀZw − Zᵀy + pull·u = 0."""

    problem: Problem
    pulls: Sequence[fmpq]
    q: fmpq
    precision: Precision

    @property
    def w_exponents(self) -> list[fmpq]:
        return [1 / (self.q - 1) if pull and self.q < 2 else fmpq(1) for pull in self.pulls]

    @property
    def u_exponents(self) -> list[fmpq]:
        return [self.q - 1 if pull and self.q > 2 else fmpq(1) for pull in self.pulls]

    def solve(self) -> Approximation | None:
        precision, gram = self.precision, self.problem.gram
        ridge, _ = NormalEquations(self.problem, diagonal(self.pulls)).solve(
            fmpq(1), self.problem.moment
        )
        start = precision.below(self._powers(ridge, [1 / e for e in self.w_exponents]))
        t = find_zero(self._residual, self._jacobian, start, precision)
        w, u = self._powers(t, self.w_exponents), self._powers(t, self.u_exponents)
        drift = precision.slack(w)
        gradient_bound = (
            size(self._residual(t)) + size(gram) * drift + sum(self.pulls) * precision.slack(u)
        )
        curvatures, allowance = self._least_curvatures(w)
        hessian = gram + diagonal(self.pulls) * diagonal(curvatures)
        pinned = pins_minimiser(gradient_bound + allowance, hessian, precision.radius)
        close = 2 * drift < precision.radius
        return precision.result(precision.below(w)) if pinned and close else None

    def _residual(self, t: fmpq_mat) -> fmpq_mat:
        w = self.precision.below(self._powers(t, self.w_exponents))
        u = self.precision.below(self._powers(t, self.u_exponents))
        return self.problem.gram * w - self.problem.moment + diagonal(self.pulls) * u

    def _jacobian(self, t: fmpq_mat) -> fmpq_mat:
        dw, du = self._slopes(t, self.w_exponents), self._slopes(t, self.u_exponents)
        return self.problem.gram * dw + diagonal(self.pulls) * du

    def _powers(self, t: fmpq_mat, exponents: Sequence[fmpq]) -> list[Interval]:
        """sign(t)·|t|^exponent."""
        terms = zip(t.entries(), exponents, strict=True)
        return [self._power(abs(each), e) * (1 if each > 0 else -1) for each, e in terms]

    def _slopes(self, t: fmpq_mat, exponents: Sequence[fmpq]) -> fmpq_mat:
        terms = zip(t.entries(), exponents, strict=True)
        slopes = (self._power(abs(each), e - 1) * self.precision.interval(e) for each, e in terms)
        return diagonal(self.precision.below(slopes).entries())

    def _least_curvatures(self, w: list[Interval]) -> tuple[list[fmpq], fmpq]:
        """Lower bounds on du/dw = (q − 1)·|w|^(q−2) near w, and an allowance to add to ‖∇f‖.

        For q > 2 that slope vanishes at 0. But Δu·Δw ≥ 2^(2−q)·|Δw|^q ≥ h·(Δw² − κ²) for any
        κ > 0 and h ≤ (κ/2)^(q−2), so h serves as a curvature if h·κ² is paid for.
        """
        radius = self.precision.radius
        reach = 2 * radius * (1 if self.q < 2 else -1)
        sizes = (max(abs(each) + reach, fmpq(0)) for each in self.precision.below(w).entries())
        powers = self.precision.below(self._power(each, self.q - 2) for each in sizes)
        kappa = radius / 10**10
        h = self.precision.below([self._power(kappa / 2, self.q - 2)])[0, 0] * int(self.q > 2)
        curvatures = [max((self.q - 1) * power, h) for power in powers.entries()]
        return curvatures, sum(self.pulls) * h * kappa**2 / radius

    def _power(self, base: fmpq, exponent: fmpq) -> Interval:
        interval = self.precision.interval
        return interval(base) ** interval(exponent) if base else interval(fmpq(int(not exponent)))
