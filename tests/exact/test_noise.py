from fractions import Fraction as F
from itertools import product, zip_longest

import pytest

import exact
from exact import legendre
from tests.exact.strategies import dot

X = [-1, F(-1, 3), F(1, 2), 1]


@pytest.mark.parametrize("degree", [1, 2, 5])
@pytest.mark.parametrize("lam", [0, F(1, 2), 3])
def test_it_is_the_average_over_every_outcome_of_a_coin_flip_noise(degree, lam):
    target, sigma = [1, -2, F(1, 2), 1], F(1, 2)
    clean = [dot(row, target) for row in legendre.features(X, 3)]
    errors = []
    for flips in product((-sigma, sigma), repeat=len(X)):
        y = [value + flip for value, flip in zip(clean, flips, strict=True)]
        weights = exact.ridge(legendre.features(X, degree), y, lam).weights
        gap = legendre.to_monomials([w - a for w, a in zip_longest(weights, target, fillvalue=0)])
        errors.append(legendre.inner(gap, gap) / 2 + sigma**2)
    assert exact.expected_e_out(X, degree, target, sigma**2)(lam) == sum(errors) / len(errors)


def test_more_noise_needs_more_lambda():
    none, some, more = (exact.expected_e_out(X, 2, [1, 1, 1], v).minimiser() for v in (0, 0.25, 1))
    assert none == 0
    assert 0 < float(some) < float(more)


def test_pure_noise_has_no_best_lambda():
    assert exact.expected_e_out(X, 2, [0], 1).minimiser() is None
