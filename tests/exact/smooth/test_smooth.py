from fractions import Fraction as F

import pytest
from flint import fmpq, fmpq_mat
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression

import exact
from exact import crosscheck
from exact.smooth import logistic, lq
from exact.smooth.newton import pins_minimiser
from tests.exact.strategies import correlations, decimal_data, floats, positive_lams, problems

Z, Y = [[1, -1], [1, 0], [1, 2]], [1, 3, 2]


def assert_within_bound(result, weights):
    assert all(
        abs(a - b) <= result.error_bound for a, b in zip(result.weights, weights, strict=True)
    )


@pytest.mark.parametrize(("q", "solver"), [(1, exact.lasso), (2, exact.ridge)])
def test_lq_has_ridge_and_lasso_as_cases(q, solver):
    assert_within_bound(lq(Z, Y, 1, q, digits=40), solver(Z, Y, 1).weights)


def test_lq_with_a_known_rational_minimiser():
    assert_within_bound(lq([[1]], [7], 2, 1.5), [4])  # w − 7 + 1.5·√w = 0
    assert_within_bound(lq([[1]], [14], 2, 3), [2])  # w − 14 + 3·w² = 0


@given(problems(), positive_lams, st.sampled_from([1.25, 1.5, 3, 6]))
def test_lq_is_stationary_on_degenerate_data(problem, lam, q):
    Z, y = problem
    w = lq(Z, y, lam, q).weights
    pulls = [lam * q / 2 * abs(each) ** (q - 1) * (1 if each > 0 else -1) for each in floats(w)]
    assert floats(correlations(Z, y, w)) == pytest.approx(pulls, abs=1e-5)


@pytest.mark.parametrize("q", [1.1, 3])
def test_lq_interpolates_an_odd_function_with_odd_powers(q):
    x = [-1, F(-1, 3), F(1, 3), 1]
    result = lq(exact.legendre.features(x, 6, "monomial"), [1, -1, 1, -1], "1e-6", q)
    assert not any(result.weights[::2])
    assert float(sum(result.weights)) == pytest.approx(-1, abs=1e-3)


def test_logistic_agrees_with_a_search_of_its_values():
    labels, mp = [1, -1, 1], crosscheck.context(30)

    def objective(w):
        margins = (label * mp.fdot(z, w) for z, label in zip(Z, labels, strict=True))
        return mp.fsum(mp.log1p(mp.exp(-margin)) for margin in margins) + mp.fdot(w, w)

    result = logistic(Z, labels, 1, digits=30)
    assert result.error_bound == F(1, 10**30)
    for found, weight in zip(crosscheck.minimise(objective, 2, 30), result.weights, strict=True):
        assert crosscheck.agrees(found, weight, 30)


def test_logistic_agrees_with_scikit_learn():
    X, y = decimal_data(40, 3)
    theirs = LogisticRegression(C=1 / (2 * 1.5), tol=1e-10).fit(X, y > 0)
    ours = logistic([[1, *row] for row in X], y > 0, 1.5, free_bias=True)
    assert floats(ours.weights) == pytest.approx([*theirs.intercept_, *theirs.coef_[0]], abs=1e-5)


def test_a_point_is_certified_only_as_near_as_it_is():
    """(w − 1)² at w = 1.1 has gradient 1/5 and curvature 2."""
    assert pins_minimiser(fmpq(1, 5), fmpq_mat([[2]]), fmpq(11, 100))
    assert not pins_minimiser(fmpq(1, 5), fmpq_mat([[2]]), fmpq(9, 100))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: logistic([[1], [-1]], [1, -1], 0), "separate"),
        (lambda: logistic(Z, Y, 1), "labels"),
        (lambda: lq(Z, Y, 1, 0.5), "q must be"),
        (lambda: lq([[1, 1]], [1], 0, 3), "dependent"),
        (lambda: lq(Z, Y, 1, 3, digits=10**6), "digits"),
    ],
)
def test_what_cannot_be_certified_is_refused(call, message):
    with pytest.raises(exact.DataError, match=message):
        call()
