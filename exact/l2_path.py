"""The ridge solution as a function of λ, and the λ that belongs to a given C.

By Cramer's rule w(λ) = n(λ)/q(λ), with q(λ) = det(ZᵀZ + λP) and polynomials n of degree at most
d. They are found by interpolation from exact solutions at λ = 1, 2, ….
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from flint import fmpq, fmpq_mat, fmpq_poly

from exact.functions import RationalFunction
from exact.irrationals import Algebraic, only_root
from exact.l2 import NormalEquations
from exact.problem import Problem
from exact.rationals import DataError, Matrix, Number, Vector, nonnegative, to_flint

_LAMBDA = fmpq_poly([0, 1])


@dataclass(frozen=True, repr=False)
class RidgePath:
    """Each quantity is a `RationalFunction`. Its value at 0 is the limit as λ falls to 0."""

    _equations: NormalEquations

    @cached_property
    def weights(self) -> tuple[RationalFunction, ...]:
        return tuple(RationalFunction.of(n, self._determinant) for n in self._numerators)

    @cached_property
    def omega(self) -> RationalFunction:
        return RationalFunction.of(self._quadratic(self._equations.penalty), self._determinant**2)

    @cached_property
    def e_in(self) -> RationalFunction:
        return self._mean_squared_error(self._equations.problem)

    @cached_property
    def e_aug(self) -> RationalFunction:
        """At the minimiser, N·E_aug = yᵀy − wᵀZᵀy."""
        problem, q = self._equations.problem, self._determinant
        return RationalFunction.of(
            q * problem.energy - self._linear(problem.moment), q * problem.count
        )

    @cached_property
    def degrees_of_freedom(self) -> RationalFunction:
        """tr M⁻¹ZᵀZ = d − λ·tr M⁻¹P = d − λ·q′/q, by Jacobi's formula for M = ZᵀZ + λP."""
        q = self._determinant
        return RationalFunction.of(q * len(self._numerators) - _LAMBDA * q.derivative(), q)

    def error(self, Z: Matrix, y: Vector) -> RationalFunction:
        """The mean squared error on other data: the validation curve."""
        other, width = Problem.of(Z, y), self._equations.problem.width
        if other.width != width:
            raise DataError(f"Z has {other.width} columns, but the path has {width} weights")
        return self._mean_squared_error(other)

    def lam_for(self, C: Number) -> Fraction | Algebraic:
        """The λ whose ridge solution minimises E_in subject to Ω(w) ≤ C; 0 if that is slack."""
        budget = nonnegative(C, "C")
        if self.omega(0) <= budget:
            return Fraction(0)
        if not budget:
            raise DataError("no finite λ gives C = 0: the penalised weights only tend to zero")
        high = Fraction(1)
        while self.omega(high) > budget:  # Ω falls strictly, and tends to 0.
            high *= 2 * high
        above, below = self.omega.polynomials
        return only_root((above - below * to_flint(budget)).numer(), Fraction(0), high)

    def __repr__(self) -> str:
        return f"RidgePath({self._equations.problem.width} weights)"

    @cached_property
    def _polynomials(self) -> list[fmpq_poly]:
        def cramer(lam: fmpq) -> list[fmpq]:
            system = self._equations.regular(lam)
            q = system.det()
            return [q, *(system.solve(self._equations.problem.moment) * q).entries()]

        return interpolate(cramer, self._equations.problem.width)

    @property
    def _determinant(self) -> fmpq_poly:
        return self._polynomials[0]

    @property
    def _numerators(self) -> list[fmpq_poly]:
        return self._polynomials[1:]

    def _linear(self, v: fmpq_mat) -> fmpq_poly:
        """vᵀn."""
        return _combination(v.entries(), self._numerators)

    def _quadratic(self, A: fmpq_mat) -> fmpq_poly:
        """nᵀAn."""
        products = [_combination(row, self._numerators) for row in A.tolist()]
        return _combination(products, self._numerators)

    def _mean_squared_error(self, data: Problem) -> RationalFunction:
        q = self._determinant
        squares = self._quadratic(data.gram) - 2 * q * self._linear(data.moment)
        return RationalFunction.of(squares + q**2 * data.energy, q**2 * data.count)


def ridge_path(
    Z: Matrix,
    y: Vector,
    *,
    penalty: Vector | None = None,
    tikhonov: Matrix | None = None,
    free_bias: bool = False,
) -> RidgePath:
    return RidgePath(NormalEquations.of(Z, y, penalty, tikhonov, free_bias))


def interpolate(values_at: Callable[[fmpq], Sequence[fmpq]], degree: int) -> list[fmpq_poly]:
    """The polynomials of at most this degree that take `values_at(λ)` for λ > 0."""
    nodes = [fmpq(k + 1) for k in range(degree + 1)]
    vandermonde = fmpq_mat([[node**k for k in range(degree + 1)] for node in nodes])
    coefficients = vandermonde.inv() * fmpq_mat([list(values_at(node)) for node in nodes])
    return [fmpq_poly(row) for row in coefficients.transpose().tolist()]


def _combination(
    factors: Sequence[fmpq] | Sequence[fmpq_poly], polynomials: Sequence[fmpq_poly]
) -> fmpq_poly:
    return sum((polynomials[j] * factors[j] for j in range(len(factors))), fmpq_poly())
