import math
from fractions import Fraction as F

import pytest
import sympy
from flint import fmpq_poly, fmpz_poly
from hypothesis import given
from hypothesis import strategies as st

from exact.functions import RationalFunction
from exact.irrationals import positive_roots, square_root


def test_square_roots():
    assert square_root(F(9, 4), negative=True) == F(-3, 2)
    assert float(square_root(F(2))) == math.sqrt(2)
    assert square_root(F(2), negative=True).decimal(20) == "-1.41421356237309504880"


def test_a_number_very_near_a_tie_is_rounded_the_right_way():
    above, below = (square_root(F(1, 4) + nudge * F(1, 10**200)) for nudge in (1, -1))
    assert (above.decimal(0), below.decimal(0)) == ("1", "0")
    assert below < F(1, 2) < above


@given(st.lists(st.integers(-50, 50), min_size=1, max_size=7).filter(any))
def test_positive_roots_agree_with_sympy(coefficients):
    theirs = sympy.Poly(coefficients[::-1], sympy.Symbol("x")).real_roots()
    ours = sorted(map(float, positive_roots(fmpz_poly(coefficients))))
    assert ours == pytest.approx(sorted({float(root) for root in theirs if float(root) > 0}))


@pytest.mark.parametrize(
    ("numerator", "denominator", "minimiser"),
    [
        ([5], [1], 0),
        ([0, 1], [1, 1], 0),
        ([1], [1, 1], None),
        ([0, -1], [1], None),
        ([9, -6, 1], [1], 3),
        ([9, -24, 22, -8, 1], [1], 1),  # Equal minima at 1 and 3.
        ([0, 1], [1, 0, 1], 0),  # The value at 0 is also the limit.
        ([1, 9], [1, 0, 1], None),
    ],
)
def test_minimiser(numerator, denominator, minimiser):
    function = RationalFunction.of(fmpq_poly(numerator), fmpq_poly(denominator))
    assert function.minimiser() == minimiser


def test_an_irrational_minimiser():
    lam = RationalFunction((0, -6, 0, 1), (1,)).minimiser()
    assert lam.polynomial == (-2, 0, 1)
    assert RationalFunction((0, 0, 1), (1,))(lam) == 2
