"""Evaluation alone, with no prover to cover for it."""

from dataclasses import replace

import pytest

from derivations.evidence.goals import goals
from derivations.evidence.numbers.reals import BITS, precision
from derivations.evidence.samples import replays
from derivations.evidence.search import Search
from derivations.evidence.shrink import shrunk
from derivations.terms.build import add, equal, number
from derivations.terms.nodes import INFINITY, Filled, Relation, Sign
from tests.evidence.examples import FALSE_CLAIMS, TRUE_CLAIMS


def searched(claim):
    [goal] = goals(claim)
    search = Search(goal)
    search.look()
    search.look_thoroughly()
    return search


@pytest.mark.parametrize("name", TRUE_CLAIMS)
def test_a_true_claim_agrees_at_enough_samples(name):
    search = searched(TRUE_CLAIMS[name])
    assert search.failure is None
    assert search.shortfall() is None


def spoiled(claim):
    """One is added to each entry of the right side."""
    left, right = claim.statement.left, claim.statement.right
    return replace(claim, statement=equal(left, add(right, Filled(number(1), right.shape))))


SPOILED = {
    f"spoiled {name}": spoiled(claim)
    for name, claim in TRUE_CLAIMS.items()
    if isinstance(claim.statement, Relation) and claim.statement.sign is Sign.EQUAL
    if claim.statement.right != INFINITY
}


@pytest.mark.parametrize("name", FALSE_CLAIMS | SPOILED)
def test_a_false_claim_fails_at_a_point_that_mpmath_confirms(name):
    search = searched((FALSE_CLAIMS | SPOILED)[name])
    assert search.failure is not None
    with precision(BITS):
        assert replays(search.goal, shrunk(search.goal, search.failure))


@pytest.mark.parametrize("name", ["push-through", "Hessian", "soft threshold", "noise"])
def test_a_replay_does_not_confirm_a_point_where_the_claim_holds(name):
    [goal] = goals(TRUE_CLAIMS[name])
    search = Search(goal)
    search.look()
    with precision(BITS):
        assert not replays(goal, search.agreed[0])
