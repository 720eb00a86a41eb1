"""Ridge and the lasso worked on one data set, in a course's conventions."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import sympy
from flint import fmpq_mat

import exact
from derivations.lecture import (
    Column,
    Define,
    Derivation,
    Diag,
    Eq,
    Gradient,
    Identity,
    Inner,
    Inverse,
    Norm,
    Step,
    Vector,
)
from derivations.lecture.conventions import Notation
from derivations.lecture.symbols import Over
from derivations.lecture.topics.regression import worked
from exact.design import Design
from exact.problem import Problem
from exact.rationals import column, fraction, fractions, rows_of
from exact.rounding import decimal

_BY_HAND_ROWS, _BY_HAND_WEIGHTS, _BY_HAND_LINE = 10, 4, 36
"""The last is the digits in a row of a matrix."""


class CheckFailed(Exception):
    """A solver's answer did not meet the equations that it was to solve."""


@dataclass(frozen=True)
class Solved:
    """A ridge fit, with its errors in the course's scale. Weights are standardised if Z is."""

    fit: exact.Fit
    weights: tuple[Fraction, ...]
    downhill: tuple[Fraction, ...]
    """−∇E_in, worked out from the rows of the data."""
    pull: tuple[Fraction, ...]
    """The gradient of the penalty term, worked out from the weights."""
    e_in: Fraction
    e_aug: Fraction


@dataclass(frozen=True)
class Example:
    design: Design
    lam: Fraction
    notation: Notation

    @cached_property
    def problem(self) -> Problem:
        return Problem.of(*self.design.training)

    @property
    def divisor(self) -> int:
        return self.notation.divisor or self.problem.count

    @cached_property
    def scales(self) -> tuple[Fraction, ...]:
        scaling = self.design.scaling
        return scaling.deviations if scaling else (Fraction(1),) * self.problem.width

    @cached_property
    def factors(self) -> list[Fraction]:
        """The diagonal of the penalty's matrix, for the columns as `design` holds them."""
        scaling = self.design.scaling
        first, *rest = scaling.variances if scaling else self.scales
        return [first * (not self.notation.free_bias), *rest]

    def ridge(self, lam: Fraction) -> Solved:
        """Raises `CheckFailed` unless the parallel condition holds exactly."""
        Z, y = self.design.training
        fit = exact.ridge(Z, y, lam, penalty=self.factors)
        residuals = self.problem.y - Z * column(fit.weights, "w")
        downhill = [2 * entry / self.divisor for entry in fractions(Z.transpose() * residuals)]
        terms = list(zip(self.factors, fit.weights, strict=True))
        pull = [2 * lam * factor * weight / self.divisor for factor, weight in terms]
        if downhill != pull:
            raise CheckFailed(f"ridge at λ = {lam} misses its normal equations")
        squares = fraction((residuals.transpose() * residuals)[0, 0])
        return Solved(
            fit,
            self._scaled(fit.weights, 1),
            self._scaled(tuple(downhill), -1),
            self._scaled(tuple(pull), -1),
            squares / self.divisor,
            (squares + lam * sum(factor * weight**2 for factor, weight in terms)) / self.divisor,
        )

    def lasso(self) -> tuple[exact.Fit, tuple[Fraction, ...]]:
        """The fit, which `exact` has held to its KKT conditions, and its weights as shown."""
        free_bias = self.notation.free_bias
        fit = exact.lasso(*self.design.training, self.lam, penalty=self.scales, free_bias=free_bias)
        return fit, self._scaled(fit.weights, 1)

    def moments(self) -> list[tuple[Fraction, ...]]:
        """Each row of ZᵀZ, with its entry of Zᵀy after it."""
        rows = zip(rows_of(self.problem.gram), fractions(self.problem.moment), strict=True)
        return [
            (*(entry / scale for entry in self._scaled(row, -1)), moment / scale)
            for (row, moment), scale in zip(rows, self.scales, strict=True)
        ]

    def degrees_of_freedom(self, lam: Fraction) -> Fraction:
        return exact.degrees_of_freedom(self.design.training.Z, lam, penalty=self.factors)

    def _scaled(self, values: tuple[Fraction, ...], power: int) -> tuple[Fraction, ...]:
        return tuple(v * scale**power for v, scale in zip(values, self.scales, strict=True))

    def by_hand(self) -> Derivation | None:
        """Every step, if the data are few and short enough to print."""
        count, width = self.problem.count, self.problem.width
        if count > _BY_HAND_ROWS or not 1 < width <= _BY_HAND_WEIGHTS or self.design.scaling:
            return None
        shifted = (entry + self.lam for entry in fractions(self.problem.gram))
        entries = (*fractions(self.problem.Z), *self.design.training.y, *shifted)
        if max(map(_length, entries)) * width > _BY_HAND_LINE:
            return None
        solved = self.ridge(self.lam)
        return Derivation("By hand", self._steps(solved)) if solved.fit.unique else None

    def _steps(self, solved: Solved) -> tuple[Step, ...]:
        problem, fit, w = self.problem, solved.fit, Vector("w", self.problem.width)
        Z, y = Define("Z", _matrix(problem.Z)), Define("y", _matrix(problem.y))
        lam = Define(r"\lambda", self.lam)
        P = Define("P", Diag(Column(*self.factors))) if self.notation.free_bias else None
        system = Z.T * Z + lam * (Identity(problem.width) if P is None else P)
        best = Define("w_{REG}", Inverse(system) * Z.T * y)

        def penalty(v: sympy.Expr) -> sympy.Expr:
            return Inner(v, v) if P is None else v.T * P * v

        E_in = Define("E_{in}", self._divided(Norm(Z * w - y) ** 2), w)
        E_aug = Define("E_{aug}", E_in(w) + self._divided(lam) * penalty(w), w)
        gradient = Define(r"\nabla E_{in}", Gradient(E_in(w), w), w)
        doubled = lam if self.divisor == 2 else self._divided(2 * lam)
        pull = doubled * best if P is None else doubled * P * best
        ridged = _matrix(problem.gram) + self.lam * sympy.diag(*self.factors)
        errors = fractions(problem.Z * column(fit.weights, "w") - problem.y)
        uphill = tuple(-entry for entry in solved.downhill)
        lines = (
            (
                Z.T * Z,
                _matrix(problem.gram),
                "multiply the columns in pairs",
                "Each entry is one sum.",
            ),
            (Z.T * y, _matrix(problem.moment), "take each column against y", "One sum a column."),
            (system, ridged, "add λ to the penalised diagonal entries", "Nothing else changes."),
            (best, fit.weights, "solve for the weights", "Eliminate, and substitute back."),
            (
                Z * best - y,
                errors,
                "subtract the targets from the predictions",
                "One for each row.",
            ),
            (E_in(best), solved.e_in, "the training error", "Add the squared errors."),
            (penalty(best), fit.omega, "the penalty", "Add the squares of the penalised weights."),
            (E_aug(best), solved.e_aug, "the two together", "Weigh the penalty by λ."),
            (
                gradient(best),
                uphill,
                "the gradient of the error",
                "Take each column against the errors.",
            ),
            (pull, solved.pull, "the gradient of the penalty term", "Scale the weights."),
        )
        steps = [worked(*line, label=str(at)) for at, line in enumerate(lines)]
        parallel = Eq(gradient(best) + pull, 0)
        grounds = tuple(step.label for step in steps[-2:])
        return (
            *steps,
            Step(parallel, "the parallel check", "The two gradients cancel.", using=grounds),
        )

    def _divided(self, value: sympy.Expr) -> sympy.Expr:
        return value if self.divisor == 1 else Over(value, self.divisor)


def _length(value: Fraction) -> int:
    """In decimals, if they end."""
    ends = 10**_BY_HAND_LINE % value.denominator == 0
    return len(decimal(value, _BY_HAND_LINE).rstrip("0") if ends else str(value))


def _matrix(entries: fmpq_mat) -> sympy.ImmutableMatrix:
    return sympy.ImmutableMatrix(rows_of(entries))
