from fractions import Fraction as F

import pytest
from hypothesis import assume, given

import exact
from exact import THREE_POINTS, crosscheck
from tests.exact.strategies import lams, penalised_problems

PATH = exact.ridge_path(THREE_POINTS.Z, THREE_POINTS.y)


def test_the_three_point_path():
    assert list(map(repr, PATH.weights)) == ["6/(λ + 3)", "1/(λ + 2)"]
    assert [PATH.lam_for(C).decimal(3) for C in (3, 2, 1)] == ["0.556", "1.341", "3.118"]
    assert PATH.lam_for(3).polynomial == (-45, 30, 74, 30, 3)


def test_a_rational_lambda_is_a_fraction_and_a_slack_constraint_gives_zero():
    assert [PATH.lam_for(C) for C in ("85/36", "17/4", 100)] == [1, 0, 0]


def test_no_lambda_gives_a_budget_of_zero():
    with pytest.raises(exact.DataError, match="no finite λ"):
        PATH.lam_for(0)


def test_an_irrational_lambda_agrees_with_projected_gradient_descent():
    lam = PATH.lam_for(2)
    weights, multiplier = crosscheck.constrained(THREE_POINTS.Z, THREE_POINTS.y, 2)
    assert crosscheck.agrees(multiplier, lam.decimal(60))
    for numerical, weight in zip(weights, PATH.weights, strict=True):
        assert crosscheck.agrees(numerical, weight(lam).decimal(60))


@given(penalised_problems(), lams)
def test_the_path_passes_through_every_ridge_fit(problem, lam):
    Z, y, p = problem
    path, fit = exact.ridge_path(Z, y, penalty=p), exact.ridge(Z, y, lam, penalty=p)
    assert tuple(weight(lam) for weight in path.weights) == fit.weights
    assert (path.omega(lam), path.e_in(lam), path.e_aug(lam)) == (fit.omega, fit.e_in, fit.e_aug)
    assert path.degrees_of_freedom(lam) == exact.degrees_of_freedom(Z, lam, penalty=p)
    assert path.error(Z[1:], y[1:])(lam) == fit.error(Z[1:], y[1:])


@given(penalised_problems())
def test_lambda_for_a_budget_spends_exactly_that_budget(problem):
    Z, y, p = problem
    path = exact.ridge_path(Z, y, penalty=p)
    budget = path.omega(0) * F(2, 7)
    assume(budget)
    lam = path.lam_for(budget)
    assert lam > 0
    assert path.omega(lam) == budget
