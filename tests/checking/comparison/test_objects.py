"""Keys and answers that are not text."""

from fractions import Fraction

import numpy as np
import pytest
import sympy as sp

from derivations import compare

x, y = sp.symbols("x y")
lam, n = sp.Symbol("lambda", positive=True), sp.Symbol("n", integer=True, positive=True)
k, real = sp.Symbol("k", integer=True), sp.Symbol("t", real=True)
Z, w = sp.MatrixSymbol("Z", n, 3), sp.MatrixSymbol("w", 3, 1)
A, B = sp.MatrixSymbol("A", n, n), sp.MatrixSymbol("B", n, n)


@pytest.mark.parametrize(
    ("key", "answer", "outcome"),
    [
        ((x + 1) ** 2, x**2 + 2 * x + 1, "equal"),
        ((x + 1) ** 2, "x^2 + 1", "different"),
        ("x(y + 1)", x * y + x, "equal"),
        (sp.Rational(2, 3), 0.667, "rounded"),
        (sp.Rational(2, 3), sp.Float("0.66"), "different"),
        (Fraction(-1, 4), -0.25, "equal"),
        (1e-7, "10^-7", "equal"),
        (3 + 4j, 3 + 4 * sp.I, "equal"),
        (sp.log(8) + sp.E, "3 ln 2 + e", "equal"),
        (sp.log(100), "2", "different"),
        (sp.atan(x), "arctan(x)", "equal"),
        (sp.Abs(x) * sp.sign(x), x, "equal"),
        (lam, "sqrt(lambda^2)", "equal"),
        (real, "sqrt(t^2)", "different"),
        ("x", sp.Symbol("x", positive=True) ** 2 / sp.Abs(x), "different"),
        (sp.Sum(k, (k, 1, n)), n * (n + 1) / 2, "equal"),
        (sp.Integral(x**2, (x, 0, 1)), Fraction(1, 3), "equal"),
        (sp.Max(x, 0), sp.Piecewise((x, x > 1), (x, x > 0), (0, True)), "equal"),
        (sp.Matrix([1, 2]), [1, 2], "equal"),
        (sp.Matrix([1, 2]), "[1, 2]", "equal"),
        (sp.Matrix([[1, 2], [3, 4]]), np.array([[1, 2], [3, 4]]), "equal"),
        (sp.Matrix([[1, 2], [3, 4]]), np.array([[1, 3], [2, 4]]), "different"),
        ("(1/2, 1/3)", np.array([0.5, 0.333]), "rounded"),
        ([1, 2], (1, 2), "equal"),
        ((Z.T * Z + lam * sp.Identity(3)).I * w, "inv(Z'*Z + lambda*I)*w", "equal"),
        (A * B, B * A, "different"),
        (sp.Trace(A * B), sp.Trace(B * A), "equal"),
        (sp.Eq(2 * x + y, 1), "y = 1 - 2x", "equal"),
        (sp.Or(x < 0, sp.And(x > 1, x <= 2)), "(-inf, 0) U (1, 2]", "equal"),
        (sp.Interval(0, 1), "0 <= x <= 1", "equal"),
        (sp.Interval(0, 1), sp.Interval.open(0, 1), "different"),
        (sp.FiniteSet(1, -1), {-1, 1}, "equal"),
        (sp.EmptySet, "no solution", "equal"),
        ("1", sp.Eq(x, x), "unreadable"),
        ("1", True, "unreadable"),
        ("1", None, "unreadable"),
        ("1", float("nan"), "unreadable"),
    ],
    ids=str,
)
def test_objects(key, answer, outcome):
    assert compare(key, answer).outcome == outcome


def test_an_enormous_integer_is_refused():
    assert compare(1, 10**20000).outcome == "unreadable"


def test_the_name_of_a_symbol_is_never_run(tmp_path):
    trap = tmp_path / "ran"
    assert not compare(1, sp.Symbol(f"open({str(trap)!r}, 'w')")).outcome.is_right
    assert not trap.exists()
