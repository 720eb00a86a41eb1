import pytest

from derivations.proofs.algebra import prove_equality
from derivations.terms.latex import latex
from tests.proofs.algebra.catalogue import FALSE_CLAIMS, TRUE_CLAIMS


def no_prover(claim):
    return None


def name(claim):
    return latex(claim.statement)[:70]


@pytest.mark.parametrize("claim", TRUE_CLAIMS, ids=name)
def test_an_identity_is_proved(claim):
    assert prove_equality(claim, no_prover)


@pytest.mark.parametrize("claim", FALSE_CLAIMS, ids=name)
def test_a_near_miss_is_not_proved(claim):
    assert prove_equality(claim, no_prover) is None
