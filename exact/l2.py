"""Least squares and ridge: Ω(w) = wᵀPw, solved from the normal equations (ZᵀZ + λP)w = Zᵀy."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Self

from flint import fmpq, fmpq_mat

from exact.matrices import dot, null_space, rank, trace
from exact.penalties import penalty_matrix
from exact.problem import Fit, Problem, strength
from exact.rationals import Matrix, Number, Vector, fraction


@dataclass(frozen=True)
class NormalEquations:
    problem: Problem
    penalty: fmpq_mat

    @classmethod
    def of(
        cls, Z: Matrix, y: Vector, penalty: Vector | None, tikhonov: Matrix | None, free_bias: bool
    ) -> Self:
        problem = Problem.of(Z, y)
        return cls(problem, penalty_matrix(problem.width, penalty, tikhonov, free_bias))

    @cached_property
    def definite_penalty(self) -> fmpq_mat:
        """P, and a penalty on the directions that neither Z nor P sees.

        These change neither the fit nor Ω, so penalising them selects the solution of least norm.
        """
        unseen = null_space(self.problem.gram + self.penalty)
        return self.penalty + unseen * unseen.transpose()

    def regular(self, lam: fmpq) -> fmpq_mat:
        """An invertible M for which M⁻¹Zᵀy is the minimiser of least Ω, and then of least norm.

        At λ = 0 that is the limit of the ridge path: the w with vᵀPw = 0 whenever Zv = 0.
        """
        gram = self.problem.gram
        if lam:
            return gram + self.definite_penalty * lam
        normals = self.definite_penalty * null_space(gram)
        return gram + normals * normals.transpose()

    def solve(self, lam: fmpq, right: fmpq_mat) -> tuple[fmpq_mat, bool]:
        """M⁻¹·right, and whether the equations had only that solution."""
        try:
            return (self.problem.gram + self.penalty * lam).solve(right), True
        except ZeroDivisionError:
            return self.regular(lam).solve(right), False

    def fit(self, lam: fmpq) -> Fit:
        w, unique = self.solve(lam, self.problem.moment)
        omega = dot(w, self.penalty * w)
        return self.problem.fit(w, lam, omega, slope=2 * omega, unique=unique)


def least_squares(Z: Matrix, y: Vector) -> Fit:
    """w_LIN = Z⁺y: the minimiser of E_in, and of those the one of least norm."""
    return ridge(Z, y, 0)


def ridge(
    Z: Matrix,
    y: Vector,
    lam: Number,
    *,
    penalty: Vector | None = None,
    tikhonov: Matrix | None = None,
    free_bias: bool = False,
) -> Fit:
    """w_REG = (ZᵀZ + λP)⁻¹Zᵀy.

    Ω(w) is wᵀw, or Σ pⱼwⱼ² for `penalty` p, or ‖Γw‖² for `tikhonov` Γ. With `free_bias` the
    first weight is left out of Ω.
    """
    return NormalEquations.of(Z, y, penalty, tikhonov, free_bias).fit(strength(lam))


def degrees_of_freedom(
    Z: Matrix,
    lam: Number,
    *,
    penalty: Vector | None = None,
    tikhonov: Matrix | None = None,
    free_bias: bool = False,
) -> Fraction:
    """The effective degrees of freedom of ridge, tr Z(ZᵀZ + λP)⁻¹Zᵀ: the rank of Z at λ = 0."""
    problem, value = Problem.without_targets(Z), strength(lam)
    matrix = penalty_matrix(problem.width, penalty, tikhonov, free_bias)
    if not value:
        return Fraction(rank(problem.gram))
    return fraction(trace(NormalEquations(problem, matrix).solve(value, problem.gram)[0]))
