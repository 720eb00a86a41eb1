"""How hard each weight is penalised. The bias is the weight of the first column."""

from flint import fmpq, fmpq_mat

from exact.matrices import diagonal
from exact.problem import per_weight
from exact.rationals import DataError, Matrix, Vector, matrix


def odd_powers(degree: int) -> tuple[int, ...]:
    """The factors ⟦q is odd⟧ for q = 0…degree, which prefer even functions."""
    return tuple(q % 2 for q in range(degree + 1))


def doubling(degree: int) -> tuple[int, ...]:
    """The factors 2^q for q = 0…degree, which prefer low orders."""
    return tuple(1 << q for q in range(degree + 1))


def penalty_factors(width: int, penalty: Vector | None, free_bias: bool) -> list[fmpq]:
    """The p of Σ pⱼ·|wⱼ|^q."""
    factors = (
        [fmpq(1)] * width if penalty is None else per_weight(penalty, width, "penalty").entries()
    )
    if min(factors) < 0:
        raise DataError(f"penalty[{factors.index(min(factors))}] must not be negative")
    return [fmpq(0), *factors[1:]] if free_bias else factors


def penalty_matrix(
    width: int, penalty: Vector | None, tikhonov: Matrix | None, free_bias: bool
) -> fmpq_mat:
    """The P of wᵀPw: diag(penalty), or ΓᵀΓ for a Tikhonov matrix Γ."""
    if tikhonov is None:
        return diagonal(penalty_factors(width, penalty, free_bias))
    if penalty is not None:
        raise DataError("give penalty or tikhonov, not both")
    gamma = matrix(tikhonov, "tikhonov")
    if gamma.ncols() != width:
        raise DataError(f"tikhonov has {gamma.ncols()} columns, but Z has {width}")
    gamma *= diagonal(penalty_factors(width, None, free_bias))
    return gamma.transpose() * gamma
