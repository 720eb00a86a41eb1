"""A regression problem, and a fit to it.

Every solver minimises ‖Zw − y‖² + λ·Ω(w), which is N·E_aug(w) for
E_in(w) = ‖Zw − y‖²/N and E_aug(w) = E_in(w) + (λ/N)·Ω(w).
"""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Self

from flint import fmpq, fmpq_mat, fmpz, fmpz_mat

from exact.matrices import dot
from exact.rationals import (
    DataError,
    Matrix,
    Number,
    Vector,
    column,
    fraction,
    fractions,
    matrix,
    nonnegative,
    scaled_matrix,
    to_flint,
)
from exact.rounding import brief


@dataclass(frozen=True)
class Fit:
    """A minimiser of E_aug. Where `unique` is false, other weights do exactly as well."""

    weights: tuple[Fraction, ...]
    lam: Fraction
    e_in: Fraction
    omega: Fraction
    """The regulariser Ω(w), which is also the C of the equivalent constraint Ω(w) ≤ C."""
    e_aug: Fraction
    unique: bool

    def __repr__(self) -> str:
        weights = ", ".join(map(brief, self.weights))
        return (
            f"Fit(weights=({weights}), lam={brief(self.lam)}, e_in={brief(self.e_in)}, "
            f"omega={brief(self.omega)}, e_aug={brief(self.e_aug)}, unique={self.unique})"
        )

    def predict(self, Z: Matrix) -> tuple[Fraction, ...]:
        rows = matrix(Z, "Z")
        return fractions(rows * per_weight(self.weights, rows.ncols(), "weights"))

    def error(self, Z: Matrix, y: Vector) -> Fraction:
        """The mean squared error on other data: a validation or test error."""
        return e_in(Z, y, self.weights)


@dataclass(frozen=True)
class Problem:
    """The data, and the moments ZᵀZ, Zᵀy and yᵀy through which E_in depends on them."""

    integers: fmpz_mat
    scale: fmpz
    """Z = integers/scale."""
    y: fmpq_mat

    @classmethod
    def of(cls, Z: Matrix, y: Vector) -> Self:
        rows, scale = scaled_matrix(Z, "Z")
        targets = column(y, "y")
        if rows.nrows() != targets.nrows():
            raise DataError(f"Z has {rows.nrows()} rows, but y has {targets.nrows()} entries")
        return cls(rows, scale, targets)

    @classmethod
    def without_targets(cls, Z: Matrix) -> Self:
        rows, scale = scaled_matrix(Z, "Z")
        return cls(rows, scale, fmpq_mat(rows.nrows(), 1))

    @property
    def count(self) -> int:
        return self.integers.nrows()

    @property
    def width(self) -> int:
        return self.integers.ncols()

    @cached_property
    def Z(self) -> fmpq_mat:
        return fmpq_mat(self.integers) / self.scale

    @cached_property
    def gram(self) -> fmpq_mat:
        return fmpq_mat(self.integers.transpose() * self.integers) / self.scale**2

    @cached_property
    def moment(self) -> fmpq_mat:
        targets, scale = self.y.numer_denom()
        return fmpq_mat(targets.transpose() * self.integers).transpose() / (scale * self.scale)

    @cached_property
    def energy(self) -> fmpq:
        return dot(self.y, self.y)

    def without_row(self, n: int) -> "Problem":
        rows, targets = self.integers.tolist(), self.y.tolist()
        del rows[n], targets[n]
        return Problem(fmpz_mat(rows), self.scale, fmpq_mat(targets))

    def squared_error(self, w: fmpq_mat) -> fmpq:
        """‖Zw − y‖² = wᵀZᵀZw − 2wᵀZᵀy + yᵀy."""
        return dot(w, self.gram * w - 2 * self.moment) + self.energy

    def fit(self, w: fmpq_mat, lam: fmpq, omega: fmpq, *, slope: fmpq, unique: bool) -> Fit:
        """Describe a minimiser w, at which `slope` is the derivative of Ω(t·w) at t = 1.

        E_aug is stationary along w, so ‖Zw − y‖² = yᵀy − wᵀZᵀy − λ·slope/2.
        """
        error = self.energy - dot(self.moment, w) - lam * slope / 2
        return Fit(
            weights=fractions(w),
            lam=fraction(lam),
            e_in=fraction(error / self.count),
            omega=fraction(omega),
            e_aug=fraction((error + lam * omega) / self.count),
            unique=unique,
        )


def e_in(Z: Matrix, y: Vector, w: Vector) -> Fraction:
    """E_in(w) = ‖Zw − y‖²/N, at any w."""
    problem = Problem.of(Z, y)
    return fraction(problem.squared_error(per_weight(w, problem.width, "w")) / problem.count)


def e_aug(Z: Matrix, y: Vector, w: Vector, lam: Number) -> Fraction:
    """E_aug(w) = E_in(w) + (λ/N)·wᵀw, at any w."""
    problem = Problem.of(Z, y)
    weights = per_weight(w, problem.width, "w")
    decay = strength(lam) * dot(weights, weights)
    return fraction((problem.squared_error(weights) + decay) / problem.count)


def strength(lam: Number) -> fmpq:
    return to_flint(nonnegative(lam, "λ"))


def per_weight(values: Vector, width: int, name: str) -> fmpq_mat:
    result = column(values, name)
    if result.nrows() != width:
        raise DataError(f"{name} has {result.nrows()} entries, but Z has {width} columns")
    return result
