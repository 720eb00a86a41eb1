from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from exact import DataError, legendre
from tests.exact.strategies import dot

small = st.fractions(-3, 3, max_denominator=5)


def test_the_recurrence_and_gram_schmidt_agree():
    assert legendre.polynomial(4) == (F(3, 8), 0, F(-30, 8), 0, F(35, 8))
    assert legendre.gram_schmidt(12) == tuple(map(legendre.polynomial, range(13)))


@given(st.integers(0, 15), st.integers(0, 15))
def test_they_are_orthogonal_but_not_orthonormal(p, q):
    inner = legendre.inner(legendre.polynomial(p), legendre.polynomial(q))
    assert inner == (F(2, 2 * q + 1) if p == q else 0)


@given(st.lists(small, min_size=1, max_size=8), small)
def test_a_change_of_basis_keeps_the_function(weights, x):
    coefficients, degree = legendre.to_monomials(weights), len(weights) - 1
    assert legendre.from_monomials(coefficients) == tuple(weights)
    [powers], [values] = legendre.features([x], degree, "monomial"), legendre.features([x], degree)
    assert dot(coefficients, powers) == dot(weights, values)


def test_features_agree_with_numpy():
    x = np.array([-1, -0.3, 0, 0.75])
    ours = np.array(legendre.features(x, 6), dtype=float)
    assert np.allclose(ours, np.polynomial.legendre.legvander(x, 6))


def test_a_negative_degree_is_refused():
    with pytest.raises(DataError, match="negative"):
        legendre.polynomial(-1)
