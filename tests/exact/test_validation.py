from functools import partial

import pytest
from hypothesis import given
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_predict

import exact
from tests.exact.strategies import decimal_data, lams, penalised_problems


@given(penalised_problems(), lams)
def test_closed_form_leave_one_out_equals_refitting(problem, lam):
    Z, y, p = problem
    refitted = exact.k_fold_error(Z, y, len(y), partial(exact.ridge, lam=lam, penalty=p))
    assert exact.leave_one_out_error(Z, y, lam, penalty=p) == refitted


def test_uneven_folds_agree_with_scikit_learn():
    Z, y = decimal_data(23, 4)
    predictions = cross_val_predict(Ridge(2, fit_intercept=False), Z, y, cv=5)
    ours = exact.k_fold_error(Z, y, 5, partial(exact.ridge, lam=2))
    assert float(ours) == pytest.approx(((predictions - y) ** 2).mean())


@pytest.mark.parametrize("folds", [1, 4])
def test_impossible_folds_are_refused(folds):
    with pytest.raises(exact.DataError, match="between 2 and"):
        exact.k_fold_error([[1], [2], [3]], [1, 2, 3], folds, exact.least_squares)
