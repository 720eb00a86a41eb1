from fractions import Fraction

import pytest
import sympy

from derivations.lecture import (
    And,
    ArgMin,
    Define,
    DerivationError,
    Eq,
    Gradient,
    Identity,
    Inner,
    Inverse,
    Matrix,
    Norm,
    Scalar,
    Sum,
    Vector,
    shown,
)
from derivations.lecture.conversion import READ, declared_facts
from derivations.terms.latex import latex
from derivations.terms.shapes import ShapeClash

N, d, x, lam = map(Scalar, ("N", "d", "x", r"\lambda"))
Z, A, w, y = Matrix("Z", N, d), Matrix("A", d, d), Vector("w", d), Vector("y", N)


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (Eq(Inverse(A) * A * w, w), "A^{-1} A w = w"),
        (Eq(w.T * w, x), r"w^\top w = x"),
        (x / x, r"\frac{x}{x}"),
        (x + 1 - x, "x + 1 - x"),
        (lam * Identity(d) + Z.T * Z, r"\lambda I + Z^\top Z"),
        (Fraction(1, 2) * x, r"\frac{1}{2} x"),
        (1 - x, "1 - x"),
        (w[0] <= 1, r"w_{0} \le 1"),
    ],
)
def test_nothing_is_simplified_or_reordered(written, expected):
    assert shown(written) == expected


def test_a_definition_is_shown_by_name_and_judged_by_its_formula():
    E = Define("E", Norm(Z * w - y) ** 2 + lam, w, lam)
    assert shown(E(2 * w)) == "E(2 w)"
    assert READ.term(E(2 * w, 3)) == READ.term(Norm(Z * (2 * w) - y) ** 2 + 3)
    assert READ.term(E) == READ.term(E(w)) == READ.term(E(w, lam))


def test_weights_count_from_0_and_entries_from_1():
    assert READ.term(w[0]).row == READ.term(1)


def test_nodes_are_sympy_expressions():
    step = Eq(Gradient(Inner(w, w), w), x * w)
    assert step.xreplace({x: sympy.Integer(2)}) == Eq(Gradient(Inner(w, w), w), 2 * w)
    assert {x, w} <= step.free_symbols
    assert sympy.latex(step) == shown(step)


def test_plain_sympy_mixes_in():
    B, t = sympy.MatrixSymbol("A", d, d), sympy.Symbol("x")
    assert READ.term(B * w) == READ.term(A * w)
    assert READ.term(B.I) == READ.term(Inverse(A))
    assert READ.statement(t**2 >= 0) == READ.statement(x**2 >= 0)
    assert shown(sympy.exp(t) * w) == r"\exp(x) w"


def test_assumptions_become_facts():
    facts = declared_facts(sympy.Symbol("k", integer=True, positive=True))
    assert list(map(latex, facts))[1:] == ["k > 0"]
    assert facts[0].trait == "an integer"
    assert declared_facts(x) == ()


@pytest.mark.parametrize(
    "write",
    [
        lambda: Z * y,
        lambda: w + y,
        lambda: Eq(w, 1),
        lambda: w < w,
        lambda: Inverse(Z),
        lambda: ArgMin(Z * w, w),
        lambda: Define("E", Inner(w, w), w)(y),
    ],
)
def test_shapes_clash_where_they_are_written(write):
    with pytest.raises(ShapeClash):
        write()


@pytest.mark.parametrize(
    ("write", "cause"),
    [
        (lambda: 0.5 * x, "not an integer, a Fraction"),
        (lambda: x + "__import__('os')", "not an integer, a Fraction"),
        (lambda: x + sympy.Float(1), "Float cannot be used"),
        (lambda: 0 < x < 1, "no truth value"),
        (lambda: And(x == 1, x > 0), "already decided"),
        (lambda: (x > 0) * x, "where a value is needed"),
        (lambda: And(x), "where a statement is needed"),
        (lambda: Sum(x, x + 1, 0, 3), "cannot be a variable"),
        (lambda: Vector("v", 0), "not a size"),
        (lambda: Vector("v", N * d), "not a size"),
        (lambda: Define("f", x, x)(1, 2), "takes 1 arguments"),
    ],
)
def test_what_cannot_be_meant_is_refused(write, cause):
    with pytest.raises(DerivationError, match=cause):
        write()


def test_sympys_own_functions_take_our_symbols_and_are_shown_in_its_order():
    x, t = Scalar("x"), sympy.Symbol("t")
    assert shown(sympy.sin(x) + 1) == r"\sin(x) + 1"
    assert shown(sympy.expand((t + 1) ** 2) / (t - 1)) == r"\frac{t^{2} + 2 t + 1}{t - 1}"
