from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

import exact
from tests.exact.strategies import mean_squared_error, problems


@given(problems(), st.integers(1, 4))
def test_no_subset_does_better(problem, size):
    Z, y = problem
    fit = exact.best_subset(Z, y, size)
    rivals = [
        exact.least_squares([[row[j] for j in chosen] for row in Z], y).e_in
        for chosen in combinations(range(len(Z[0])), min(size, len(Z[0])))
    ]
    assert fit.e_in == min(rivals) == mean_squared_error(Z, y, fit.weights)
    assert fit.omega == sum(map(bool, fit.weights)) <= size


def test_a_free_bias_is_not_counted():
    Z, y = exact.THREE_POINTS.Z, exact.THREE_POINTS.y
    assert exact.best_subset(Z, y, 0).weights == (0, 0)
    assert exact.best_subset(Z, y, 0, free_bias=True).weights == (2, 0)


def test_a_tie_is_not_unique_unless_the_weights_are_the_same():
    identity = [[1, 0, 0], [0, 1, 0], [0, 0, 1]]
    assert not exact.best_subset(identity, [1, 1, 0], 1).unique
    assert exact.best_subset(identity, [1, 0, 0], 2).unique


def test_too_many_subsets_are_refused():
    with pytest.raises(exact.DataError, match="200,000 subsets"):
        exact.best_subset([[1] * 40], [1], 20)
