from dataclasses import replace

import pytest

from derivations.checking import judge
from derivations.lecture import (
    And,
    Cited,
    Eq,
    Filled,
    Ge,
    Gt,
    Implies,
    Le,
    Lt,
    Ne,
    Remark,
    Slip,
    Status,
    count,
    verify,
)
from derivations.lecture.conversion import READ
from derivations.lecture.operators import Property
from derivations.lecture.topics import NAMES, load
from derivations.lecture.topics.legendre import EVERY_DEGREE
from derivations.lecture.topics.regression import N, d
from derivations.proofs.orthogonal import prove_by_textbook
from derivations.proofs.tactics import TACTICS

OPPOSITE = {Lt: Ge, Le: Gt, Gt: Le, Ge: Lt, Ne: Eq}


def spoiled(statement):
    """An equation off by 1 in every entry, or else the statement's denial."""
    *rest, last = statement.args
    if isinstance(statement, And | Implies):
        return type(statement)(*rest, spoiled(last))
    if isinstance(statement, Property):
        return type(statement)(0 * last)
    if isinstance(statement, Eq):
        left = rest[0]
        sizes = [side.fixed or {"N": N, "d": d}[str(side)] for side in READ.term(left).shape]
        return Eq(left + (1 if sizes == [1, 1] else Filled(1, *sizes)), last)
    return OPPOSITE[type(statement)](*statement.args)


@pytest.mark.parametrize("name", NAMES)
def test_every_step_is_proved_outright(name):
    for derivation in load(name).derivations:
        for verified in verify(derivation).steps:
            kinds = {Cited: Status.CITED, Slip: Status.CAUGHT, Remark: Status.REMARK}
            assert verified.status is kinds.get(type(verified.step), Status.PROVED), verified
            if verified.status is Status.PROVED:
                assert verified.judgement.conditions == (), verified
                assert verified.step.reason and verified.step.hint


def test_two_lemmas_are_cited_and_two_slips_caught():
    total = count(verify(derivation) for name in NAMES for derivation in load(name).derivations)
    assert (total[Status.CITED], total[Status.CAUGHT]) == (2, 2)


@pytest.mark.parametrize("name", NAMES)
def test_spoiling_any_one_step_fails_at_that_step(name):
    for derivation in load(name).derivations:
        for at, step in enumerate(derivation.steps):
            if isinstance(step, Remark | Slip):
                continue
            steps = (*derivation.steps[:at], replace(step, statement=spoiled(step.statement)))
            *earlier, last = verify(replace(derivation, steps=steps)).steps
            assert not any(verified.status.fails for verified in earlier)
            assert last.status is Status.REFUTED, (derivation.title, step.reason)


def test_an_unknown_topic_names_the_known_ones():
    with pytest.raises(LookupError, match="closed-form"):
        load("regression")


def test_the_legendre_proof_stands_without_the_table_of_the_prover(monkeypatch):
    others = tuple(tactic for tactic in TACTICS if tactic.method is not prove_by_textbook)
    assert len(others) == len(TACTICS) - 1
    monkeypatch.setattr("derivations.proofs.prove.TACTICS", others)
    monkeypatch.setattr(judge, "_outcome", judge._outcome.__wrapped__)  # Past its cache.
    assert verify(EVERY_DEGREE).holds
