"""The worked numbers of the five core derivations, found again in mpmath to 50 digits."""

from fractions import Fraction

import pytest

from exact import THREE_POINTS, crosscheck
from tests.lecture.values import entries

Z, y = THREE_POINTS.Z, THREE_POINTS.y


def worked(topic, label):
    return [Fraction(value.p, value.q) for value in entries(topic, label)]


def agree(numeric, exact):
    return all(crosscheck.agrees(*pair, digits=50) for pair in zip(numeric, exact, strict=True))


def test_the_parallel_condition_by_numerical_differentiation():
    slope = crosscheck.gradient(Z, y, worked("closed-form", "weights of w_REG"))
    assert agree(slope, worked("lagrange", "gradient"))
    assert agree([-part for part in slope], worked("lagrange", "pull"))


@pytest.mark.parametrize("strength", ["0", "1/10", "1", "3", "10", "100"])
def test_the_closed_form_by_root_finding(strength):
    found = crosscheck.ridge(Z, y, Fraction(strength))
    assert agree(found, worked("augmented-error", f"w_REG at {strength}"))


@pytest.mark.parametrize("strength", [1, 3, 10])
def test_the_constrained_problem_by_projected_descent(strength):
    (budget,) = worked("augmented-error", f"C at {strength}")
    weights, multiplier = crosscheck.constrained(Z, y, budget)
    assert agree(weights, worked("augmented-error", f"w_REG at {strength}"))
    assert agree([multiplier], [strength])


@pytest.mark.parametrize("degree", range(11))
def test_the_legendre_norms_by_quadrature(degree):
    norm = worked("legendre", f"norm of L_{degree}")
    assert norm == [Fraction(2, 2 * degree + 1)]
    assert agree([crosscheck.legendre_inner(degree, degree)], norm)


@pytest.mark.parametrize("strength", [1, 2, 3, 10])
def test_the_soft_threshold_by_searching_values(strength):
    found = crosscheck.lasso(Z, y, strength)
    assert agree(found, worked("regularisers", f"lasso at {strength}"))
