import pytest
from flint import arb, fmpq, fmpq_mat, fmpq_poly
from hypothesis import given
from hypothesis import strategies as st

from derivations.evidence.numbers import matrices, reals
from derivations.evidence.numbers.duals import linearise
from derivations.evidence.numbers.failures import Undecided, Undefined
from derivations.evidence.numbers.germs import pieces, real_roots
from derivations.evidence.numbers.roots import newton
from derivations.terms.nodes import Function

squares = st.integers(2, 4).flatmap(
    lambda size: st.lists(st.integers(-3, 3), min_size=size**2, max_size=size**2).map(
        lambda cells: matrices.Grid(size, size, list(map(fmpq, cells)))
    )
)


@pytest.fixture(autouse=True)
def _working_precision():
    with reals.precision(reals.BITS):
        yield


@given(squares)
def test_our_own_elimination_agrees_with_flint(a):
    theirs = fmpq_mat(a.height, a.width, a.cells)
    assert matrices.principal_minor_sums(a)[-1] == theirs.det()
    assert matrices.rank(a) == theirs.rank()


@pytest.mark.parametrize("function", sorted(reals.SMOOTH - {Function.TRIGAMMA}))
def test_a_dual_slope_is_the_limit_of_difference_quotients(function):
    x, step = fmpq(3, 7), fmpq(1, 10**30)
    _, [[slope]] = linearise(lambda y: [reals.smooth(function, y[0])], [x])
    quotient = (reals.smooth(function, x + step) - reals.smooth(function, x)) / step
    assert abs(slope - quotient) < 1e-25


def test_there_is_no_derivative_at_a_kink():
    with pytest.raises(Undefined):
        linearise(lambda x: [reals.absolute(x[0])], [fmpq(0)])


def test_germs_find_thresholds_that_lie_behind_other_thresholds():
    parts = pieces(lambda x: [reals.absolute(reals.absolute(x - 100) - 3)])
    assert [part.high for part in parts] == [97, 100, 103, None]
    assert all(part.is_rational for part in parts)


def test_newton_gives_a_rational_root_exactly_and_an_irrational_one_as_a_ball():
    assert newton(lambda x: [9 * x[0] * x[0] - 4], [fmpq(1)]) == [fmpq(2, 3)]
    assert newton(lambda x: [x[0] * x[0] - 2], [fmpq(1)])[0].overlaps(arb(2).sqrt())


def test_newton_does_not_offer_a_point_that_is_merely_near_a_double_root():
    with pytest.raises(Undecided):
        newton(lambda x: [x[0] * x[0]], [fmpq(1)])


def test_close_roots_of_a_long_polynomial_are_not_sought():
    with pytest.raises(Undecided):
        real_roots(fmpq_poly([-(3**1000), 1]) ** 2 - 2)
