from fractions import Fraction as F
from itertools import pairwise

import numpy as np
import pytest
from flint import fmpq, fmpq_mat
from hypothesis import given, settings
from scipy.optimize import linprog
from sklearn.linear_model import ElasticNet, Lasso, lars_path

import exact
from exact import THREE_POINTS
from exact.kkt import tight_variables
from tests.exact.strategies import (
    correlations,
    decimal_data,
    floats,
    lams,
    mean_squared_error,
    penalised_problems,
    positive_lams,
)


def assert_optimal(Z, y, p, fit, l1_ratio=1):
    for c, factor, w in zip(correlations(Z, y, fit.weights), p, fit.weights, strict=True):
        rest = 2 * c - 2 * fit.lam * (1 - l1_ratio) * factor * w
        bound = fit.lam * l1_ratio * factor
        assert rest == bound * (1 if w > 0 else -1) if w else abs(rest) <= bound
    assert fit.e_in == mean_squared_error(Z, y, fit.weights)


def test_the_three_point_path():
    path = exact.lasso_path(THREE_POINTS.Z, THREE_POINTS.y)
    assert [(knot.lam, knot.weights) for knot in path.knots] == [
        (12, (0, 0)),
        (2, (F(5, 3), 0)),
        (0, (2, F(1, 2))),
    ]
    assert [path.constrained(C).lam for C in (0, "3/2", "5/2", 9)] == [12, 3, 0, 0]


@settings(max_examples=200)
@given(penalised_problems())
def test_the_path_is_optimal_at_between_and_above_its_knots(problem):
    Z, y, p = problem
    path = exact.lasso_path(Z, y, penalty=p)
    knots = [knot.lam for knot in path.knots]
    assert knots == sorted(set(knots), reverse=True)
    assert knots[-1] == 0
    between = [knots[0] + 1, *((upper + lower) / 2 for upper, lower in pairwise(knots))]
    for fit in [*path.knots, *map(path.at, between)]:
        assert_optimal(Z, y, p, fit)


@given(penalised_problems(), lams)
def test_one_fit_lies_on_the_path_and_solves_its_own_constraint(problem, lam):
    Z, y, p = problem
    fit, path = exact.lasso(Z, y, lam, penalty=p), exact.lasso_path(Z, y, penalty=p)
    assert fit == path.at(lam)
    assert path.constrained(fit.omega).e_in == fit.e_in


@given(penalised_problems(), lams)
def test_the_elastic_net_is_optimal(problem, lam):
    Z, y, p = problem
    fit = exact.elastic_net(Z, y, lam, "1/3", l1_penalty=p, l2_penalty=p)
    assert_optimal(Z, y, p, fit, F(1, 3))


@settings(max_examples=150)
@given(penalised_problems(), positive_lams)
def test_uniqueness_agrees_with_linear_programming(problem, lam):
    """The minimisers are the w with the same fitted values and no larger Ω."""
    Z, y, p = problem
    fit = exact.lasso(Z, y, lam / 4, penalty=p)
    generic = np.random.default_rng(0).normal(size=len(p))
    split = np.hstack([Z, np.negative(Z)])
    ends = [
        linprog(
            [*direction, *-direction],
            A_ub=[floats(p + p)],
            b_ub=[float(fit.omega)],
            A_eq=split,
            b_eq=floats(fit.predict(Z)),
        )
        for direction in (generic, -generic)
    ]
    assert fit.unique == (all(end.success for end in ends) and ends[0].fun + ends[1].fun > -1e-6)


def test_duplicate_columns_are_unique_only_while_both_are_zero():
    Z, y = [[1, 1], [2, 2]], [1, 2]
    assert [exact.lasso(Z, y, lam).unique for lam in (11, 10, 9)] == [True, True, False]


def test_tied_variables_enter_at_one_knot():
    [change] = exact.lasso_path([[1, 0], [0, 1]], [3, -3]).changes
    assert (change.lam, change.entered) == (6, (0, 1))


@pytest.mark.parametrize("w", [[2, 0], [fmpq(3, 2), fmpq(1, 100)], [0, 0], [fmpq(5, 2), 0]])
def test_the_kkt_check_rejects_what_is_not_optimal(w):
    gram, moment = fmpq_mat([[3, 0], [0, 2]]), fmpq_mat([[6], [1]])
    with pytest.raises(ArithmeticError):
        tight_variables(gram, moment, [fmpq(1)] * 2, fmpq(3), fmpq_mat(2, 1, w))


def test_a_path_with_leaving_variables_agrees_with_scikit_learn():
    Z, y = decimal_data(14, 12, seed=1)
    path = exact.lasso_path(Z, y)
    alphas, _, weights = lars_path(Z, y, method="lasso")
    assert any(change.left for change in path.changes)
    assert floats(knot.lam for knot in path.knots) == pytest.approx(2 * len(y) * alphas, abs=1e-8)
    assert np.allclose([floats(knot.weights) for knot in path.knots], weights.T)


@pytest.mark.parametrize("shape", [(40, 6), (6, 9)])
def test_single_fits_agree_with_scikit_learn(shape):
    Z, y = decimal_data(*shape)
    design, N, tight = [[1, *row] for row in Z], len(y), {"tol": 1e-13, "max_iter": 100_000}
    pairs = [
        (exact.lasso(design, y, 3, free_bias=True), Lasso(3 / (2 * N), **tight)),
        (
            exact.elastic_net(design, y, 3, "2/3", free_bias=True),
            ElasticNet(2 / N, l1_ratio=0.5, **tight),
        ),
    ]
    for ours, theirs in pairs:
        theirs.fit(Z, y)
        assert floats(ours.weights) == pytest.approx([theirs.intercept_, *theirs.coef_], abs=1e-7)
