"""The lectures' symbols, and their definitions for any data and for data written out."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property

import sympy

import exact
from derivations.lecture import (
    And,
    ArgMin,
    Column,
    Define,
    Eq,
    Gradient,
    Identity,
    Inner,
    Inverse,
    Matrix,
    Norm,
    Norm1,
    Scalar,
    Step,
    Trace,
    Vector,
)
from derivations.lecture.symbols import Minus
from exact.examples import LineData
from exact.functions import RationalFunction
from exact.irrationals import Irrational
from exact.l2_path import RidgePath

N = Scalar("N", integer=True, positive=True)
d = Scalar("d", integer=True, positive=True)
n = Scalar("n", integer=True)
q = Scalar("q", integer=True, nonnegative=True)
lam, mu, C, s, x = map(Scalar, (r"\lambda", r"\mu", "C", "s", "x"))
Z, y = Matrix("Z", N, d), Vector("y", N)
w, u, v = (Vector(name, d) for name in "wuv")
I = Identity(d)


class Regression:
    """Linear regression of y on the N×d matrix Z. λ is the last parameter of each definition."""

    def __init__(self, Z: sympy.Expr, y: sympy.Expr, N: object, d: object) -> None:
        self.Z, self.y, self.w = Z, y, (w := Vector("w", d))
        ridged = Z.T * Z + lam * Identity(d)
        self.E_in = Define("E_{in}", Norm(Z * w - y) ** 2 / N, w)
        self.gradient = Define(r"\nabla E_{in}", Gradient(self.E_in(w), w), w)
        self.E_aug = Define("E_{aug}", self.E_in(w) + lam / N * Inner(w, w), w, lam)
        self.E_lasso = Define("E_{L1}", self.E_in(w) + lam / N * Norm1(w), w, lam)
        self.w_lin = Define("w_{LIN}", Inverse(Z.T * Z) * Z.T * y)
        self.w_reg = Define("w_{REG}", Inverse(ridged) * Z.T * y, lam)
        self.radius = Define("C", Inner(self.w_reg, self.w_reg), lam)
        self.df = Define(r"\mathrm{df}", Trace(Z * Inverse(ridged) * Z.T), lam)


class Example(Regression):
    """A line through a few points: the definitions for the engine, and the data for `exact`."""

    def __init__(self, data: LineData) -> None:
        self.data, self.N = data, len(data.y)
        self.rows, self.targets = sympy.ImmutableMatrix(data.Z), sympy.ImmutableMatrix(data.y)
        self.gram, self.moment = self.rows.T * self.rows, self.rows.T * self.targets
        super().__init__(Define("Z", self.rows), Define("y", self.targets), self.N, self.rows.cols)

    def lasso(self, strength: int | Fraction) -> exact.Fit:
        return exact.lasso(self.data.Z, self.data.y, strength)

    def ridge(self, strength: int | Fraction) -> exact.Fit:
        return exact.ridge(self.data.Z, self.data.y, strength)

    @cached_property
    def path(self) -> RidgePath:
        return exact.ridge_path(self.data.Z, self.data.y)

    def moments(self) -> tuple[Step, ...]:
        return (
            worked(
                self.Z.T * self.Z,
                self.gram,
                "ZᵀZ",
                "Take the inner products of the columns.",
                "gram",
            ),
            worked(self.Z.T * self.y, self.moment, "Zᵀy", "Take each column against y.", "moment"),
        )

    def sweep_row(self, strength: int | Fraction) -> tuple[Step, ...]:
        fit, weights = self.ridge(strength), self.w_reg(strength)
        cells = (
            (weights, fit.weights, "w_REG", "Put λ into the closed form."),
            (self.radius(strength), fit.omega, "C", "Add the squared weights."),
            (self.E_in(weights), fit.e_in, "E_in", "Average the squared errors."),
            (self.E_aug(weights, strength), fit.e_aug, "E_aug", "Add λC/N to E_in."),
        )
        return tuple(
            worked(quantity, value, f"{what} at λ = {strength}", hint, f"{what} at {strength}")
            for quantity, value, what, hint in cells
        )

    def radius_by_lambda(self) -> Step:
        return Step(
            Eq(self.radius, in_lambda(self.path.omega)),
            "C as a function of λ",
            "Add the squares of the two weights.",
            assuming=(lam >= 0,),
            label="radius",
        )

    def strength_for(self, budget: int | Fraction) -> Step:
        """The λ that belongs to C: 0, a fraction, or an irrational between two close fractions."""
        strength, label = self.path.lam_for(budget), f"λ for C = {budget}"
        hint = "‖w_REG‖² falls as λ grows, from ‖w_LIN‖² at 0."
        if isinstance(strength, Irrational):
            low, high = bracket(strength, 3)
            between = And(self.radius(low) > budget, self.radius(high) < budget)
            return Step(
                between,
                f"the bound {budget} takes a λ of about {strength.decimal(3)}",
                hint,
                label=label,
            )
        if strength:
            return worked(
                self.radius(strength),
                budget,
                f"the bound {budget} takes a λ of {strength}",
                hint,
                label,
            )
        best = ArgMin(self.E_in(self.w), self.w, Inner(self.w, self.w) <= budget)
        return worked(
            best, self.ridge(0).weights, f"the bound {budget} is slack, so λ is 0", hint, label
        )

    @property
    def weights_by_lambda(self) -> sympy.Expr:
        return Column(*map(in_lambda, self.path.weights))


ANY_DATA = Regression(Z, y, N, d)
E_in, gradient, E_aug = ANY_DATA.E_in, ANY_DATA.gradient, ANY_DATA.E_aug
w_lin, w_reg, radius = ANY_DATA.w_lin, ANY_DATA.w_reg, ANY_DATA.radius

THREE = Example(exact.THREE_POINTS)


def worked(quantity: object, value: object, reason: str, hint: str, label: str = "") -> Step:
    """A step that sets a quantity equal to its computed value. A tuple is a column."""
    written = Column(*value) if isinstance(value, tuple) else value
    return Step(Eq(quantity, written), reason, hint, label=label)


def polynomial(coefficients: Sequence[int | Fraction], variable: Scalar) -> sympy.Expr:
    """The coefficients are given from the constant up, and written from the highest power down."""
    total = None
    for power, coefficient in reversed(list(enumerate(coefficients))):
        if coefficient:
            size = sympy.Rational(abs(coefficient))
            monomial = variable if power == 1 else variable**power
            term = size if power == 0 else monomial if size == 1 else size * monomial
            signed = term if coefficient > 0 else Minus(term)
            total = signed if total is None else total + signed
    return sympy.Integer(0) if total is None else total


def in_lambda(function: RationalFunction) -> sympy.Expr:
    return polynomial(function.numerator, lam) / polynomial(function.denominator, lam)


def bracket(value: Irrational, places: int) -> tuple[Fraction, Fraction]:
    """The ends of the interval of numbers that round as `value` does."""
    rounded, half = Fraction(value.decimal(places)), Fraction(1, 2 * 10**places)
    return rounded - half, rounded + half
