"""Logistic regression with weight decay."""

from flint import fmpq, fmpq_mat

from exact.penalties import penalty_matrix
from exact.problem import Problem, strength
from exact.rationals import DataError, Matrix, Number, Vector
from exact.smooth.newton import Approximation, Interval, Precision, find_zero, pins_minimiser, size


def logistic(
    Z: Matrix,
    y: Vector,
    lam: Number,
    *,
    penalty: Vector | None = None,
    free_bias: bool = False,
    digits: int = 30,
) -> Approximation:
    """The minimiser of Σ ln(1 + exp(−yₙ·wᵀzₙ)) + λ·Σ pⱼwⱼ², for labels ±1, or 1 and 0."""
    problem, precision = Problem.of(Z, y), Precision(digits)
    signed = _rows_times(_signs(problem.y), problem.Z)
    decay = penalty_matrix(problem.width, penalty, None, free_bias) * (2 * strength(lam))

    def mistakes(w: fmpq_mat) -> list[Interval]:
        """The probability that w gives to each wrong label."""
        return [1 / (1 + precision.iv.exp(precision.interval(m))) for m in (signed * w).entries()]

    def gradient(w: fmpq_mat) -> fmpq_mat:
        return decay * w - signed.transpose() * precision.below(mistakes(w))

    def hessian(w: fmpq_mat) -> fmpq_mat:
        curvatures = precision.below(p * (1 - p) for p in mistakes(w)).entries()
        rows = _rows_times([max(c, fmpq(0)) for c in curvatures], signed)
        return signed.transpose() * rows + decay

    w = find_zero(gradient, hessian, fmpq_mat(problem.width, 1), precision)
    gradient_bound = size(gradient(w)) + size(signed) * precision.slack(mistakes(w))
    # A margin that moves by at most 1/2 keeps over half of its curvature.
    radius = min(precision.radius, 1 / (2 * size(signed) + 1))
    if not pins_minimiser(gradient_bound, hessian(w) / 2, radius):
        raise DataError(
            "no single minimiser could be certified: the unpenalised weights may separate the "
            "classes, or belong to dependent columns"
        )
    return precision.result(w)


def _signs(labels: fmpq_mat) -> list[fmpq]:
    found = set(labels.entries())
    if not (found <= {fmpq(-1), fmpq(1)} or found <= {fmpq(0), fmpq(1)}):
        raise DataError("y must hold the labels 1 and −1, or 1 and 0")
    return [fmpq(1 if label == 1 else -1) for label in labels.entries()]


def _rows_times(factors: list[fmpq], matrix: fmpq_mat) -> fmpq_mat:
    rows = zip(factors, matrix.tolist(), strict=True)
    return fmpq_mat([[factor * entry for entry in row] for factor, row in rows])
