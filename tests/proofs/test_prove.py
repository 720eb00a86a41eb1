"""The provers alone, with no sample to stop them.

For a long run of spoilt theorems: `python -m tests.proofs.test_prove ROUNDS`.
"""

import sys
from random import Random

import pytest

from derivations.checking.judge import judge
from derivations.checking.report import Verdict
from derivations.checking.screening import disproves
from derivations.proofs.definedness import conditions
from derivations.proofs.prove import prove
from derivations.terms.latex import latex
from tests.evidence.blackboard import claim, has, ln, sqrt
from tests.proofs.mutation import mutant
from tests.proofs.theorems import NEAR_MISSES, THEOREMS, Z, a, b, c, labels, lam, ridge, x

CASES = [(method, theorem) for method, theorems in THEOREMS.items() for theorem in theorems]


@pytest.mark.parametrize(("method", "theorem"), CASES, ids=lambda x: x if type(x) is str else "")
def test_a_theorem_is_proved_by_its_method(method, theorem):
    judgement = judge(theorem)
    assert judgement.verdict is Verdict.PROVED, latex(theorem.statement)
    assert judgement.method.startswith(method)


@pytest.mark.parametrize("name", NEAR_MISSES)
def test_a_near_miss_is_not_proved(name):
    assert prove(NEAR_MISSES[name]) is None


def is_proved_and_refuted(spoilt):
    return disproves(spoilt) and prove(spoilt) and judge(spoilt).verdict is Verdict.REFUTED


@pytest.mark.parametrize("number", range(0, len(CASES), 4))
def test_a_spoilt_theorem_is_not_both_proved_and_refuted(number):
    assert not is_proved_and_refuted(mutant(CASES[number][1], Random(number)))


def test_a_proof_names_only_the_hypotheses_that_it_used():
    needed = (a < b, c > 0)
    assert prove(claim(a * c < b * c, x > 0, a != 7, *needed)).facts == needed


def test_conditions_are_what_the_context_leaves_open():
    solution = ridge * (ridge**-1 * Z.T * labels) == Z.T * labels
    assert conditions(claim(solution)) == (has(ridge, "invertible"),)
    assert conditions(claim(solution, lam > 0)) == ()
    assert conditions(claim(ln(x) / x == ln(x) / x)) == (x > 0,)


def test_a_claim_that_is_nowhere_defined_is_not_proved():
    assert prove(claim(sqrt(x) ** 2 == x, x < 0)) is None


if __name__ == "__main__":
    for seed in range(int(sys.argv[1])):
        for _, theorem in CASES:
            if is_proved_and_refuted(spoilt := mutant(theorem, Random(seed))):
                print(seed, latex(spoilt.statement), list(map(latex, spoilt.context)), flush=True)
