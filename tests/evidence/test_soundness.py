"""No false claim passes, and no true one is refuted.

For a long run: `python -m tests.evidence.test_soundness COUNT [FIRST]`. The provers are slow to
give up, so there only one false claim in fifty is also put to them alone.
"""

import gc
import sys
from collections import Counter

import pytest

from derivations.checking.judge import judge
from derivations.checking.report import Verdict
from derivations.proofs.prove import prove
from derivations.terms.latex import latex
from tests.evidence.generated import KINDS, case


def fault(claim, is_true, ask_provers=True):
    judgement = judge(claim)
    if judgement.code == "paths-disagree":
        return "FLINT and mpmath disagree"
    if is_true:
        return "a true claim is refuted" if judgement.verdict is Verdict.REFUTED else None
    if judgement.verdict.holds:
        return f"a false claim is {judgement.verdict}"
    return "the provers alone prove a false claim" if ask_provers and prove(claim) else None


@pytest.mark.parametrize("number", range(10 * len(KINDS)))
def test_a_generated_claim_gets_the_right_verdict(number):
    claim, is_true = case(number)
    assert fault(claim, is_true) is None, latex(claim.statement)
    assert judge(claim).verdict is not Verdict.UNCHECKED


def test_a_long_quadratic_is_not_multiplied_out():
    claim, is_true = case(47246)
    assert is_true
    assert judge(claim).verdict.holds


def run(count, first=0):
    tally = Counter()
    for done, number in enumerate(range(first, first + count), start=1):
        claim, is_true = case(number)
        if found := fault(claim, is_true, ask_provers=number % 100 == 1):
            tally["faults"] += 1
            print(f"case {number}: {found}: {latex(claim.statement)}", flush=True)
        tally[f"{str(is_true).lower()} {judge(claim).verdict}"] += 1
        if done % 500 == 0 or done == count:
            print(f"{done} cases:", dict(sorted(tally.items())), flush=True)
    return tally["faults"]


if __name__ == "__main__":
    gc.set_threshold(100_000, 50, 1000)
    sys.exit(1 if run(*map(int, sys.argv[1:])) else 0)
