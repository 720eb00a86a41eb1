"""Fit on standardised columns (z − mean)/s, although s = √variance is seldom rational.

Dividing a column by s multiplies its weight by s, and changes nothing else. So the columns are
only centred, and s moves into the penalty:

- Ridge needs s², which is rational. Everything stays exact, and a standardised weight is the
  square root of a rational.
- The lasso needs s itself, which is rounded to `ROOT_DIGITS` digits. That problem is solved
  exactly, and `certified_places` bounds how far the rounding moves the weights.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Self

from flint import fmpq, fmpq_mat

from exact.functions import RationalFunction
from exact.irrationals import Algebraic, Real, settle, square_root
from exact.matrices import rank, submatrix
from exact.penalties import penalty_factors
from exact.problem import Fit, Problem, per_weight
from exact.rationals import (
    DataError,
    Matrix,
    Number,
    Vector,
    column,
    fraction,
    matrix,
    rational,
    rows_of,
    to_flint,
)
from exact.rounding import significant

ROOT_DIGITS = 50
_ROUNDING = fmpq(1, 10 ** (ROOT_DIGITS - 1))
"""At least twice the relative error of a rounded s."""


@dataclass(frozen=True)
class Scaling:
    """Each column's mean and variance (divisor N − 1). A constant column is left as it is."""

    means: tuple[Fraction, ...]
    variances: tuple[Fraction, ...]

    @classmethod
    def of(cls, Z: Matrix) -> Self:
        rows = matrix(Z, "Z")
        count = rows.nrows()
        if count < 2:
            raise DataError("standardising needs at least two rows")
        means, variances = [], []
        for values in rows.transpose().tolist():
            mean = sum(values, fmpq()) / count
            variance = (sum((v * v for v in values), fmpq()) - count * mean**2) / (count - 1)
            means.append(fraction(mean) if variance else Fraction(0))
            variances.append(fraction(variance) if variance else Fraction(1))
        return cls(tuple(means), tuple(variances))

    @cached_property
    def deviations(self) -> tuple[Fraction, ...]:
        """Each s, correctly rounded to `ROOT_DIGITS` digits: the `penalty` for the lasso."""
        return tuple(
            rational(settle(square_root(v), lambda end: significant(end, ROOT_DIGITS)))
            for v in self.variances
        )

    def centre(self, Z: Matrix) -> tuple[tuple[Fraction, ...], ...]:
        return rows_of(self.centred_matrix(matrix(Z, "Z")))

    def centred_matrix(self, rows: fmpq_mat) -> fmpq_mat:
        means = per_weight(self.means, rows.ncols(), "means")
        return rows - fmpq_mat([[1]] * rows.nrows()) * means.transpose()

    def standardised(self, weights: Sequence[Fraction]) -> tuple[Real, ...]:
        """The weights s·w of the standardised columns, from the weights w of the centred ones."""
        return tuple(
            square_root(variance * w**2, negative=w < 0)
            for variance, w in zip(self.variances, weights, strict=True)
        )

    def standardised_at(
        self, weights: Sequence[RationalFunction], lam: Fraction | Algebraic
    ) -> tuple[Real, ...]:
        """The same for a ridge path, at a λ that may be irrational."""
        result = []
        for variance, w in zip(self.variances, weights, strict=True):
            above, below = w.polynomials
            square = RationalFunction.of(above**2 * to_flint(variance), below**2)
            result.append(square_root(square(lam), negative=w(lam) < 0))
        return tuple(result)

    def certified_places(
        self,
        Z: Matrix,
        y: Vector,
        fits: Sequence[Fit],
        *,
        l1_ratio: Number = 1,
        free_bias: bool = False,
    ) -> int | None:
        """A k such that every standardised weight is within 10⁻ᵏ of the one for the true s.

        `fits` are lasso or elastic-net fits to the centred Z, with `deviations` as L1 penalty.
        None means that the columns in play are dependent, so that the weights are not pinned down.

        Let h be the change in w, and δ the relative error of s. Adding the two optimality
        inequalities gives ‖Zh‖² ≤ ε² = 2δ·yᵀy. A weight stays zero if its correlation is more than
        ‖zⱼ‖·ε inside its bound, and on the other columns hⱼ² ≤ (ZᵀZ)⁻¹ⱼⱼ·ε².
        """
        problem = Problem.of(Z, y)
        squared_shift = 2 * _ROUNDING * problem.energy
        if rank(problem.gram) == problem.width:
            in_play = {tuple(range(problem.width))}
        else:
            ratio = to_flint(rational(l1_ratio))
            factors = [
                ratio * s for s in penalty_factors(problem.width, self.deviations, free_bias)
            ]
            in_play = {_in_play(problem, fit, factors, squared_shift) for fit in fits if fit.lam}
        worst = fmpq(0)
        for columns in in_play:
            try:
                inverse = submatrix(problem.gram, columns, columns).inv()
            except ZeroDivisionError:
                return None
            for k, j in enumerate(columns):
                worst = max(worst, to_flint(self.variances[j]) * inverse[k, k] * squared_shift)
        return next((k for k in range(ROOT_DIGITS, -1, -1) if worst * 100**k <= 1), None)


def _in_play(
    problem: Problem, fit: Fit, factors: Sequence[fmpq], squared_shift: fmpq
) -> tuple[int, ...]:
    """The columns whose weight may be nonzero, with the rounded s or with the true one."""
    correlations = problem.moment - problem.gram * column(fit.weights, "weights")
    bound = to_flint(fit.lam) / 2 * (1 - _ROUNDING)
    slacks = [bound * p - abs(c) for p, c in zip(factors, correlations.entries(), strict=True)]
    return tuple(
        j
        for j, slack in enumerate(slacks)
        if slack < 0 or slack**2 < problem.gram[j, j] * squared_shift or fit.weights[j]
    )
