from dataclasses import replace

import pytest

from derivations.evidence.goals import Goal
from derivations.evidence.search import Search
from derivations.proofs.algebra import prove_equality
from derivations.proofs.proof import Proof
from derivations.terms.claim import Claim
from derivations.terms.latex import latex
from derivations.terms.walk import substitute
from tests.proofs.algebra.blackboard import Answering, Sum, claim, has, no_prover, size, sqrt, tr
from tests.proofs.algebra.catalogue import (
    FALSE_CLAIMS,
    TRUE_CLAIMS,
    A,
    B,
    a,
    b,
    c,
    i,
    lam,
    m,
    p,
    u,
    v,
)


def name(claim):
    return latex(claim.statement)[:70]


@pytest.mark.parametrize("claim", TRUE_CLAIMS, ids=name)
def test_an_identity_is_proved(claim):
    assert prove_equality(claim, no_prover)


@pytest.mark.parametrize("claim", FALSE_CLAIMS, ids=name)
def test_a_near_miss_is_not_proved(claim):
    assert prove_equality(claim, no_prover) is None


@pytest.mark.parametrize(
    ("statement", "needed", "idle"),
    [
        (u.T * A * v == v.T * A * u, [has(A, "SYMMETRIC")], [has(B, "SYMMETRIC"), a > 0]),
        (tr(A * B) == tr(B * A), [], [has(A, "SYMMETRIC"), A * u == v]),
        (sqrt(a**2) == a, [a >= 0], [b > 0]),
        (a / a == 1, [], [a > 0]),
        (c == 2 * b, [a == b, c == 2 * a], [p == 3]),
    ],
)
def test_a_proof_names_only_the_hypotheses_that_it_used(statement, needed, idle):
    proof = prove_equality(claim(statement, *idle, *needed), no_prover)
    assert proof.facts == tuple(needed)


def test_a_side_question_goes_to_the_prover_and_its_facts_are_kept():
    hypothesis = a**3 > 8

    @Answering
    def prover(question):
        is_known = question.statement == (a >= 0) and hypothesis in question.context
        return Proof("real arithmetic", (hypothesis,)) if is_known else None

    assert prove_equality(claim(size(a) == a, hypothesis), no_prover) is None
    assert prove_equality(claim(size(a) == a, hypothesis), prover).facts == (hypothesis,)


def test_a_range_is_inhabited_only_if_the_context_says_so():
    statement = Sum(i, 1, m, 1 / m) == 1
    assert prove_equality(Claim(statement), no_prover) is None
    assert prove_equality(Claim(statement, (m >= 1,)), no_prover)


def test_an_inequality_is_left_to_other_methods():
    assert prove_equality(claim(a <= a), no_prover) is None


def test_what_is_proved_of_a_mutated_identity_holds_at_samples():
    """Each true claim loses one hypothesis, or has one symbol turned into another."""
    swaps = [{"a": b.term}, {"A": B.term}, {"u": v.term}, {"j": i.term}, {"lam": (-lam).term}]
    mutants = []
    for true in TRUE_CLAIMS:
        equation = true.statement
        rights = (substitute(equation.right, swap) for swap in swaps)
        changed = (replace(equation, right=right) for right in rights if right != equation.right)
        mutants += (claim(statement, *true.context) for statement in changed)
        weaker = claim(equation, *true.context[1:])
        mutants += [weaker] if set(weaker.context) != set(true.context) else []
    proved = [mutant for mutant in mutants if prove_equality(mutant, no_prover)]
    assert len(proved) < len(mutants) / 2
    for mutant in proved:
        search = Search(Goal(mutant.statement, mutant.context))
        search.look()
        assert search.failure is None, name(mutant)
