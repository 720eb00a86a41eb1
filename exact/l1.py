"""The lasso, Ω(w) = Σ pⱼ|wⱼ|, its whole path, and the elastic net."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from typing import Self

from flint import fmpq, fmpq_mat

from exact.homotopy import segments
from exact.kkt import is_unique, tight_variables
from exact.matrices import diagonal, dot, rank
from exact.penalties import penalty_factors
from exact.problem import Fit, Problem, strength
from exact.rationals import DataError, Matrix, Number, Vector, column, nonnegative, to_flint


@dataclass(frozen=True)
class LassoObjective:
    """wᵀGw − 2wᵀZᵀy + λ·Σ pⱼ|wⱼ|, where G is ZᵀZ plus any ridge term."""

    problem: Problem
    gram: fmpq_mat
    factors: Sequence[fmpq]

    @classmethod
    def of(cls, Z: Matrix, y: Vector, penalty: Vector | None, free_bias: bool) -> Self:
        problem = Problem.of(Z, y)
        return cls(problem, problem.gram, penalty_factors(problem.width, penalty, free_bias))

    @cached_property
    def strictly_convex(self) -> bool:
        return rank(self.gram) == self.problem.width

    def minimiser(self, lam: fmpq) -> fmpq_mat:
        pieces = segments(self.gram, self.problem.moment, self.factors)
        return next(piece for piece in pieces if piece.lam <= lam).weights(lam)

    def norm(self, w: fmpq_mat) -> fmpq:
        integers, scale = w.numer_denom()
        terms = zip(self.factors, integers.entries(), strict=True)
        return sum((factor * abs(weight) for factor, weight in terms), fmpq()) / scale

    def certify(self, w: fmpq_mat, lam: fmpq) -> bool:
        """Check w against the KKT conditions, and return whether it is the only minimiser."""
        tight = tight_variables(self.gram, self.problem.moment, self.factors, lam, w)
        return self.strictly_convex or is_unique(self.gram, w, tight)

    def fit(self, w: fmpq_mat, lam: fmpq) -> Fit:
        omega = self.norm(w)
        return self.problem.fit(w, lam, omega, slope=omega, unique=self.certify(w, lam))


@dataclass(frozen=True)
class Change:
    """The variables that become nonzero, and those that become zero, as λ falls through a knot."""

    lam: Fraction
    entered: tuple[int, ...]
    left: tuple[int, ...]


@dataclass(frozen=True)
class LassoPath:
    """The lasso for every λ ≥ 0: constant above the first knot, and linear between knots."""

    knots: tuple[Fit, ...]
    """By falling λ; the last is at λ = 0."""
    _objective: LassoObjective = field(repr=False, compare=False)

    @property
    def changes(self) -> tuple[Change, ...]:
        """One for each knot but the last."""
        nonzero = [{j for j, w in enumerate(knot.weights) if w} for knot in self.knots]
        stretches = [nonzero[0], *(upper | lower for upper, lower in pairwise(nonzero))]
        return tuple(
            Change(knot.lam, tuple(sorted(below - above)), tuple(sorted(above - below)))
            for knot, (above, below) in zip(self.knots, pairwise(stretches), strict=False)
        )

    def at(self, lam: Number) -> Fit:
        value = nonnegative(lam, "λ")
        if value >= self.knots[0].lam:
            return self._objective.fit(column(self.knots[0].weights, "w"), to_flint(value))
        upper, lower = next(pair for pair in pairwise(self.knots) if pair[1].lam <= value)
        return self._between(upper, lower, (upper.lam - value) / (upper.lam - lower.lam))

    def constrained(self, C: Number) -> Fit:
        """The minimiser of E_in subject to Ω(w) ≤ C, at the least λ that gives it.

        Ω is linear in λ between knots, so that λ is rational. It is 0 if the constraint is slack.
        """
        budget = nonnegative(C, "C")
        if budget >= self.knots[-1].omega:
            return self.knots[-1]
        upper, lower = next(pair for pair in pairwise(self.knots) if pair[1].omega > budget)
        return self._between(upper, lower, (budget - upper.omega) / (lower.omega - upper.omega))

    def _between(self, upper: Fit, lower: Fit, share: Fraction) -> Fit:
        start, end = column(upper.weights, "w"), column(lower.weights, "w")
        lam = upper.lam + share * (lower.lam - upper.lam)
        return self._objective.fit(start + (end - start) * to_flint(share), to_flint(lam))


def lasso(
    Z: Matrix, y: Vector, lam: Number, *, penalty: Vector | None = None, free_bias: bool = False
) -> Fit:
    """A minimiser of ‖Zw − y‖² + λ·Σ pⱼ|wⱼ|, where p is `penalty`, or all ones."""
    objective, value = LassoObjective.of(Z, y, penalty, free_bias), strength(lam)
    return objective.fit(objective.minimiser(value), value)


def lasso_path(
    Z: Matrix, y: Vector, *, penalty: Vector | None = None, free_bias: bool = False
) -> LassoPath:
    objective = LassoObjective.of(Z, y, penalty, free_bias)
    pieces = segments(objective.gram, objective.problem.moment, objective.factors)
    knots = tuple(objective.fit(piece.weights(piece.lam), piece.lam) for piece in pieces)
    return LassoPath(knots, objective)


def elastic_net(
    Z: Matrix,
    y: Vector,
    lam: Number,
    l1_ratio: Number,
    *,
    l1_penalty: Vector | None = None,
    l2_penalty: Vector | None = None,
    free_bias: bool = False,
) -> Fit:
    """A minimiser of ‖Zw − y‖² + λ·(r·Σ pⱼ|wⱼ| + (1 − r)·Σ qⱼwⱼ²).

    r is `l1_ratio`; p is `l1_penalty` and q is `l2_penalty`, or all ones.
    """
    problem, value = Problem.of(Z, y), strength(lam)
    ratio = to_flint(nonnegative(l1_ratio, "l1_ratio"))
    if ratio > 1:
        raise DataError("l1_ratio must not exceed 1")
    factors = [ratio * p for p in penalty_factors(problem.width, l1_penalty, free_bias)]
    squares = diagonal(penalty_factors(problem.width, l2_penalty, free_bias)) * (1 - ratio)
    objective = LassoObjective(problem, problem.gram + squares * value, factors)
    w = objective.minimiser(value)
    l1, l2 = objective.norm(w), dot(w, squares * w)
    return problem.fit(w, value, l1 + l2, slope=l1 + 2 * l2, unique=objective.certify(w, value))
