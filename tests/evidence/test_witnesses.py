import pytest

from derivations.checking.screening import quick_look
from derivations.evidence import plans
from derivations.evidence.goals import goals
from derivations.evidence.search import Search
from derivations.evidence.witnesses import Disproved, Witnesses
from tests.evidence.blackboard import claim, has, symbols

a, b, c, k = symbols("a b c k")


def witnesses(*lines):
    return Witnesses(quick_look(claim(*lines)))


def test_a_question_that_fails_at_a_sample_is_refuted():
    assert witnesses(a * b == b * a, a > 0).refute(claim(a * b > 0, a > 0))


def test_a_sample_must_meet_the_hypotheses_of_the_question():
    assert not witnesses(a * b == b * a, a > 0).refute(claim(a * b > 0, a > 0, b > 0))


def test_an_index_that_the_proof_brought_in_is_an_integer():
    assert witnesses(a * b == b * a).refute(claim(k * a > 0, has(k, "integer"), k >= 1, k <= 1))


def test_many_open_questions_pay_for_the_samples_that_disprove_the_claim():
    [goal] = goals(claim((a - 2) ** 2 + (b - 2) ** 2 > 0))
    search = Search(goal)
    search.look()
    assert search.failure is None
    seen = Witnesses([search])
    with pytest.raises(Disproved):
        for _ in range(20):
            seen.refute(claim(a**2 >= 0))


def test_shared_points_do_not_depend_on_who_used_them_before():
    def values(statement):
        [goal] = goals(claim(statement, a * b == 1))
        search = Search(goal)
        search.look()
        return search.spent, [sample.scope.run.read for sample in search.agreed]

    plans._mended.cache_clear()
    alone = values(a * b * c == c)
    plans._mended.cache_clear()
    values(k * a * b + c == c + k)
    assert values(a * b * c == c) == alone
