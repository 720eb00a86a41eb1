"""Estimates of E_out from the data at hand. For a held-out set, see `Fit.error`."""

from collections.abc import Callable
from fractions import Fraction
from itertools import pairwise

from flint import fmpq

from exact.l2 import NormalEquations
from exact.problem import Fit, Problem, strength
from exact.rationals import DataError, Matrix, Number, Vector, fraction, fractions, rows_of

Solver = Callable[[Matrix, Vector], Fit]


def k_fold_error(Z: Matrix, y: Vector, folds: int, solver: Solver) -> Fraction:
    """The mean, over all rows, of the squared error of the fit that left out that row's fold.

    Folds are consecutive rows, unshuffled; the first N mod `folds` of them are one row longer.
    """
    problem = Problem.of(Z, y)
    if not 2 <= folds <= problem.count:
        raise DataError(f"folds must be between 2 and the number of rows, {problem.count}")
    rows, targets = rows_of(problem.Z), fractions(problem.y)
    size, longer = divmod(problem.count, folds)
    total = Fraction(0)
    for start, end in pairwise(k * size + min(k, longer) for k in range(folds + 1)):
        fit = solver(rows[:start] + rows[end:], targets[:start] + targets[end:])
        total += (end - start) * fit.error(rows[start:end], targets[start:end])
    return total / problem.count


def leave_one_out_error(
    Z: Matrix,
    y: Vector,
    lam: Number,
    *,
    penalty: Vector | None = None,
    tikhonov: Matrix | None = None,
    free_bias: bool = False,
) -> Fraction:
    """E_loocv of ridge from one fit: the mean of ((yₙ − ŷₙ)/(1 − Hₙₙ))², H = Z(ZᵀZ + λP)⁻¹Zᵀ."""
    equations = NormalEquations.of(Z, y, penalty, tikhonov, free_bias)
    problem = equations.problem
    if problem.count < 2:
        raise DataError("leaving one row out needs at least two rows")
    spread, _ = equations.solve(strength(lam), problem.Z.transpose())
    residuals = problem.y - problem.Z * (spread * problem.y)
    errors = []
    for n, row in enumerate(problem.Z.tolist()):
        leverage = sum(z * spread[j, n] for j, z in enumerate(row))
        if leverage != 1:
            errors.append(residuals[n, 0] / (1 - leverage))
        else:  # The formula reads 0/0: only this row fixes some direction, so fit without it.
            rest = problem.without_row(n)
            w, _ = NormalEquations(rest, equations.penalty).solve(strength(lam), rest.moment)
            errors.append(problem.y[n, 0] - (problem.Z * w)[n, 0])
    return fraction(_sum([error**2 for error in errors]) / problem.count)


def _sum(terms: list[fmpq]) -> fmpq:
    """Add by halves: the denominators are unrelated, so a running total would take N² time."""
    middle = len(terms) // 2
    return _sum(terms[:middle]) + _sum(terms[middle:]) if middle else terms[0]
