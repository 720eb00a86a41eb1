from fractions import Fraction as F

import pytest
from sklearn.linear_model import Lasso, Ridge

import exact
from exact.irrationals import square_root
from tests.exact.strategies import decimal_data, floats


def standardised(shape):
    X, y = decimal_data(*shape)
    Z = [[1, *row] for row in X]
    scaling = exact.Scaling.of(Z)
    return scaling, scaling.centre(Z), y, (X - X.mean(0)) / X.std(0, ddof=1)


def test_ridge_and_lasso_agree_with_scikit_learn_on_scaled_columns():
    scaling, Z, y, scaled = standardised((30, 4))
    pairs = [
        (exact.ridge(Z, y, 6, penalty=scaling.variances, free_bias=True), Ridge(6)),
        (exact.lasso(Z, y, 6, penalty=scaling.deviations, free_bias=True), Lasso(0.1, tol=1e-12)),
    ]
    for ours, theirs in pairs:
        theirs.fit(scaled, y)
        weights = floats(scaling.standardised(ours.weights))
        assert weights == pytest.approx([theirs.intercept_, *theirs.coef_])


def test_a_weight_that_is_rational_at_an_irrational_lambda_is_a_fraction():
    scaling = exact.Scaling.of([[0], [1], [3]])
    path = exact.ridge_path(scaling.centre([[0], [1], [3]]), [9, 0, 0], penalty=scaling.variances)
    assert scaling.standardised_at(path.weights, path.lam_for("1/4")) == (F(-1, 2),)


@pytest.mark.parametrize("shape", [(30, 4), (5, 8)])
def test_the_certified_places_hold_against_far_finer_roots(shape):
    scaling, Z, y, _ = standardised(shape)
    fit = exact.lasso(Z, y, 2, penalty=scaling.deviations)
    finer = [1, *(square_root(v).decimal(200) for v in scaling.variances[1:])]
    places = scaling.certified_places(Z, y, [fit])
    assert places >= 20
    truer = exact.lasso(Z, y, 2, penalty=finer).weights
    for rounded, true, variance in zip(fit.weights, truer, scaling.variances, strict=True):
        assert variance * (rounded - true) ** 2 < F(1, 100**places)


def test_proportional_columns_cannot_be_certified():
    Z, y = [[0, 0], [1, 3], [3, 9]], [0, 1, 5]
    scaling = exact.Scaling.of(Z)
    fit = exact.lasso(scaling.centre(Z), y, 1, penalty=scaling.deviations)
    assert scaling.certified_places(scaling.centre(Z), y, [fit]) is None
