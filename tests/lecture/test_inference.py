import pytest
import sympy

from derivations.lecture import (
    Abs,
    At,
    ByParts,
    DerivationError,
    Derivative,
    Eq,
    Exp,
    Integral,
    Integrated,
    Random,
    Scalar,
    Sum,
    Summed,
    Vector,
)
from derivations.lecture.conversion import READ
from derivations.lecture.inference import Theorem, draw

x, a, b, k = map(Scalar, "xabk")


def theorem(conclusion, *needs):
    return {"it": Theorem(READ.statement(conclusion), tuple(map(READ.statement, needs)))}


def test_an_instance_takes_its_hypotheses_along():
    swapped = draw(At("it", {a: b, b: a}), theorem(a * b >= b, a >= 1, b >= 0))
    assert swapped == theorem(b * a >= a, b >= 1, a >= 0)["it"]


def test_a_sum_needs_its_hypotheses_all_through_the_range():
    summed = draw(Summed("it", (k, 1, a)), theorem(k**2 >= k, k >= 1))
    assert summed.conclusion == READ.statement(Sum(k**2, k, 1, a) >= Sum(k, k, 1, a))
    assert (summed.bound, summed.needs) == ("k", (READ.statement(k >= 1),))
    assert READ.statement(k <= a) in summed.throughout


def test_the_formula_of_integration_by_parts():
    u, v = x, Exp(x)
    expected = Eq(
        Integral(u * Derivative(v, x), x, a, b),
        (b * Exp(b) - a * Exp(a)) / 1 - Integral(v * Derivative(u, x), x, a, b),
    )
    drawn = draw(ByParts(u, v, (x, a, b)), {}).conclusion
    wanted = READ.statement(expected)
    assert drawn.left == wanted.left
    assert drawn.right.terms == (wanted.right.terms[0].numerator, wanted.right.terms[1])


@pytest.mark.parametrize(
    ("ground", "earlier", "cause"),
    [
        (ByParts(1 / x, x, (x, -1, 1)), {}, "smooth"),
        (ByParts(x, Abs(x), (x, -1, 1)), {}, "smooth"),
        (ByParts(x**-1, x, (x, -1, 1)), {}, "smooth"),
        (ByParts(x, Exp(-x), (x, 0, sympy.oo)), {}, "finite limits"),
        (Integrated("it", (x, 1, 0)), theorem(x**2 >= 0), "not a relation by ="),
        (Summed("it", (k, 1, 0)), theorem(k + 1 > k), "not a relation by"),
        (At("it", {x: Vector("v", 2)}), theorem(x**2 >= 0), "is not"),
        (At("it", {a: x}), theorem(a**2 >= 0, Random(x, 0, 1)), "random"),
    ],
)
def test_a_rule_is_refused_where_it_would_not_be_sound(ground, earlier, cause):
    with pytest.raises(DerivationError, match=cause):
        draw(ground, earlier)
