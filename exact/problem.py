"""A regression problem, and a fit to it.

Every solver minimises ‖Zw − y‖² + λ·Ω(w), which is N·E_aug(w) for
E_in(w) = ‖Zw − y‖²/N and E_aug(w) = E_in(w) + (λ/N)·Ω(w).
"""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Self

from flint import fmpq, fmpq_mat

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
    to_flint,
)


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

    def predict(self, Z: Matrix) -> tuple[Fraction, ...]:
        rows = matrix(Z, "Z")
        return fractions(rows * per_weight(self.weights, rows.ncols(), "weights"))

    def error(self, Z: Matrix, y: Vector) -> Fraction:
        """The mean squared error on other data: a validation or test error."""
        return e_in(Z, y, self.weights)


@dataclass(frozen=True)
class Problem:
    """The data, and the moments ZᵀZ, Zᵀy and yᵀy through which E_in depends on them."""

    Z: fmpq_mat
    y: fmpq_mat

    @classmethod
    def of(cls, Z: Matrix, y: Vector) -> Self:
        rows, targets = matrix(Z, "Z"), column(y, "y")
        if rows.nrows() != targets.nrows():
            raise DataError(f"Z has {rows.nrows()} rows, but y has {targets.nrows()} entries")
        return cls(rows, targets)

    @classmethod
    def without_targets(cls, Z: Matrix) -> Self:
        rows = matrix(Z, "Z")
        return cls(rows, fmpq_mat(rows.nrows(), 1))

    @property
    def count(self) -> int:
        return self.Z.nrows()

    @property
    def width(self) -> int:
        return self.Z.ncols()

    @cached_property
    def gram(self) -> fmpq_mat:
        integers, scale = self.Z.numer_denom()
        return fmpq_mat(integers.transpose() * integers) / scale**2

    @cached_property
    def moment(self) -> fmpq_mat:
        return (self.y.transpose() * self.Z).transpose()

    @cached_property
    def energy(self) -> fmpq:
        return dot(self.y, self.y)

    def squared_error(self, w: fmpq_mat) -> fmpq:
        """‖Zw − y‖² = wᵀZᵀZw − 2wᵀZᵀy + yᵀy."""
        integers, scale = w.numer_denom()  # One common denominator spares a gcd for each entry.
        scaled = fmpq_mat(integers)
        return dot(scaled, self.gram * scaled - self.moment * (2 * scale)) / scale**2 + self.energy

    def fit(self, w: fmpq_mat, lam: fmpq, omega: fmpq, *, unique: bool) -> Fit:
        error = self.squared_error(w)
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
