from fractions import Fraction as F

import pytest
import sympy
from hypothesis import given
from sklearn.linear_model import Ridge

import exact
from exact import THREE_POINTS
from tests.exact.strategies import (
    correlations,
    decimal_data,
    dot,
    floats,
    lams,
    mean_squared_error,
    penalised_problems,
    problems,
)


def test_three_points():
    Z, y = THREE_POINTS.Z, THREE_POINTS.y
    fit = exact.ridge(Z, y, 1)
    assert (fit.weights, fit.e_in, fit.omega) == ((F(3, 2), F(1, 3)), F(83, 108), F(85, 36))
    assert fit.e_aug == exact.e_aug(Z, y, fit.weights, 1) == F(14, 9)
    assert fit.predict(Z) == (F(7, 6), F(3, 2), F(11, 6))
    assert exact.degrees_of_freedom(Z, 1) == F(17, 12)


@given(penalised_problems(), lams)
def test_ridge_meets_the_normal_equations(problem, lam):
    Z, y, p = problem
    fit = exact.ridge(Z, y, lam, penalty=p)
    pulls = [factor * w for factor, w in zip(p, fit.weights, strict=True)]
    assert correlations(Z, y, fit.weights) == [lam * pull for pull in pulls]
    assert fit.e_in == mean_squared_error(Z, y, fit.weights)
    assert fit.e_aug == fit.e_in + lam * dot(pulls, fit.weights) / len(y)


@given(problems(4, 4))
def test_least_squares_is_the_pseudo_inverse(problem):
    Z, y = problem
    fit, design = exact.least_squares(Z, y), sympy.Matrix(Z)
    assert sympy.Matrix(fit.weights) == design.pinv() * sympy.Matrix(y)
    assert fit.unique == (design.rank() == design.cols)
    assert exact.degrees_of_freedom(Z, 0) == design.rank()


def test_a_tikhonov_matrix_acts_as_virtual_examples():
    Z, y = [[1, 2, 0], [1, 0, 1], [1, 5, 5]], [1, 2, 4]
    differences = [[1, -1, 0], [0, 1, -1]]
    virtual = exact.least_squares([*Z, [2, -2, 0], [0, 2, -2]], [*y, 0, 0])
    assert exact.ridge(Z, y, 4, tikhonov=differences).weights == virtual.weights


def test_named_penalties():
    assert (exact.odd_powers(3), exact.doubling(3)) == ((0, 1, 0, 1), (1, 2, 4, 8))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"penalty": [1, -1]}, r"penalty\[1\]"),
        ({"penalty": [1]}, "1 entries"),
        ({"tikhonov": [[1]]}, "1 columns"),
        ({"penalty": [1, 1], "tikhonov": [[1, 1]]}, "not both"),
    ],
)
def test_bad_penalties_are_refused(settings, message):
    with pytest.raises(exact.DataError, match=message):
        exact.ridge(THREE_POINTS.Z, THREE_POINTS.y, 1, **settings)


@pytest.mark.parametrize("shape", [(40, 6), (5, 9)])
def test_ridge_agrees_with_scikit_learn(shape):
    Z, y = decimal_data(*shape)
    theirs = Ridge(alpha=2.5).fit(Z, y)
    ours = exact.ridge([[1, *row] for row in Z], y, 2.5, free_bias=True)
    assert floats(ours.weights) == pytest.approx([theirs.intercept_, *theirs.coef_])
