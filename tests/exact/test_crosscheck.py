from fractions import Fraction as F

import mpmath
import pytest

import exact
from exact import crosscheck

Z, Y = [[1, -1], [1, 0], [1, 2]], [1, 3, 2]


@pytest.mark.parametrize("lam", [1, 5])
@pytest.mark.parametrize("solver", ["ridge", "lasso"])
def test_numerical_and_exact_fits_agree_to_fifty_digits(solver, lam):
    numerical, fit = getattr(crosscheck, solver)(Z, Y, lam), getattr(exact, solver)(Z, Y, lam)
    assert all(map(crosscheck.agrees, numerical, fit.weights))


def test_quadrature_and_differentiation():
    assert crosscheck.agrees(crosscheck.legendre_inner(7, 7), F(2, 15))
    assert crosscheck.agrees(crosscheck.legendre_inner(3, 5), 0)
    assert all(map(crosscheck.agrees, crosscheck.gradient(Z, Y, [0, 0]), [-4, -2]))


def test_a_slip_in_the_49th_digit_is_seen_and_the_global_precision_is_untouched():
    assert not crosscheck.agrees(crosscheck.legendre_inner(1, 1), F(2, 3) + F(1, 10**49))
    assert mpmath.mp.dps == 15
