import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from functools import reduce

import pytest

from derivations.checking import judge as judging
from derivations.checking import screening
from derivations.checking.judge import disproves, failing_sides, judge
from derivations.checking.report import Verdict
from derivations.proofs.proof import Proof
from derivations.terms import build
from derivations.terms.claim import Claim
from derivations.terms.nodes import Law, Sign, Symbol
from tests.evidence import blackboard as bb
from tests.evidence.blackboard import about, claim, exp, integral, ln, num, oo, sin, symbols, total
from tests.evidence.examples import FALSE_CLAIMS, TRUE_CLAIMS

a, b, c, k, x, X, Y = symbols("a b c k x X Y")
[vector] = symbols("v", "d")
[huge] = symbols("H", 10**6, 10**6)


def afresh(claim):
    judging._outcome.cache_clear()
    screening._looked.cache_clear()
    return judge(claim)


@pytest.fixture
def without_provers(monkeypatch):
    monkeypatch.setattr(judging, "prove", lambda *_: None)


@pytest.fixture
def with_a_prover_of_everything(monkeypatch):
    monkeypatch.setattr(judging, "prove", lambda *_: Proof("wishful thinking"))


@pytest.mark.usefixtures("without_provers")
@pytest.mark.parametrize(
    ("name", "verdict", "code"),
    [
        ("fractions", "proved", "arithmetic"),
        ("pinned", "proved", "algebra"),
        ("rounding", "proved", "rounded"),
        ("rounded vector", "proved", "rounded"),
        ("rounded root", "tested", "rounded"),
        ("irrational identity", "tested", "arithmetic"),
        ("Basel", "tested", "sum"),
        ("gradient", "tested", "gradient"),
    ],
)
def test_only_one_rigorously_computed_case_is_proved_without_a_prover(name, verdict, code):
    judgement = afresh(TRUE_CLAIMS[name])
    assert (judgement.verdict, judgement.code) == (verdict, code)


@pytest.mark.usefixtures("without_provers")
def test_tested_says_how_much_was_tried_and_what_it_takes_to_be_defined():
    assert "samples (d = 1…" in afresh(TRUE_CLAIMS["gradient"]).message
    logarithms = afresh(TRUE_CLAIMS["logarithms"])
    assert logarithms.message.endswith(" digits")
    assert logarithms.conditions


@pytest.mark.usefixtures("with_a_prover_of_everything")
def test_a_proof_does_not_outweigh_a_counterexample_or_an_empty_context():
    assert afresh(claim(x + 1 == x)).verdict is Verdict.REFUTED
    judgement = afresh(claim(x == 5, x > 1, x**3 < 0))
    assert (judgement.verdict, judgement.code) == ("unchecked", "unsampled")
    assert "x^{3} < 0" in judgement.message


def test_an_unrelated_hypothesis_must_be_met_only_by_a_counterexample():
    assert judge(claim(x + x == 2 * x, a**2 < 0)).verdict is Verdict.PROVED
    assert judge(claim(x + x == 3 * x, a**2 < 0)).code == "unsampled"
    assert judge(claim(x + x == 3 * x, a**2 < 1)).verdict is Verdict.REFUTED


def test_a_claim_may_hold_without_a_hypothesis_that_cannot_be_sampled():
    assert judge(claim(x + x == 2 * x, x**2 < 0)).verdict is Verdict.PROVED
    assert judge(claim(x + x == 3 * x, x**2 < 0)).code == "unsampled"


def test_a_counterexample_that_mpmath_does_not_confirm_is_our_bug(monkeypatch):
    monkeypatch.setattr(judging, "replays", lambda goal, sample: False)
    judgement = afresh(claim(x + 1 == x))
    assert (judgement.verdict, judgement.code) == ("unchecked", "paths-disagree")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("root of a square", "at x = -1: left 1, right -1"),
        ("gradient", "at d = 2, w = (0, 1), A = [0 0; 1 0]: left (1, 0), right (0, 0)"),
        ("right up to three", "at m = 4: left 15, right 16"),
        ("right when square", "at N = 1, d = 2, Z = [0 0], λ = 2: left 4, right 2"),
        ("wrong rounding", "left 3.14159…, right 3.141"),
        ("lost domain", "at x = -1: left 0, right undefined"),
        ("last digit", "left 2.58225…×10^120, right 1 less"),
    ],
)
def test_a_counterexample_can_be_redone_by_hand(name, text):
    assert str(judge(FALSE_CLAIMS[name]).counterexample) == text


def test_a_size_that_was_never_written_is_not_shown():
    u, v = symbols("u v", "?1")
    assert [name for name, _ in judge(claim(u * v.T == v * u.T)).counterexample.values] == [
        "u",
        "v",
    ]


def test_a_lost_domain_is_a_condition_unless_the_domain_was_declared():
    assert judge(claim(ln(x**2) == 2 * ln(x))).verdict.holds


def test_a_decimal_inside_a_formula_is_exact():
    assert judge(claim(bb.pi == about("3.14"))).verdict is Verdict.PROVED
    assert judge(claim(bb.pi == 1 * about("3.14"))).verdict is Verdict.REFUTED


@pytest.mark.parametrize(
    ("statement", "context", "code"),
    [
        (1 / num(0) == 1 / num(0), (), "undefined"),
        (x / (x - x) == 1, (), "undefined"),
        (oo - oo == 5, (), "undefined"),
        (0 * oo == x, (), "undefined"),
        (total(k, 1, oo, k) - total(k, 1, oo, k) == 5, (), "undefined"),
        (integral(x, 0, 1, 1 / x) / integral(x, 0, 1, 1 / x) == 5, (), "undefined"),
        (bb.limit(x, 0, sin(bb.pi / x)) == 0, (), "undecided"),
        (exp(x) > x ** exp(num(1)), (x > 0,), "undecided"),
        (total(k, 1, a, 1 / k) < 10, (), "undecided"),
        (total(k, 1, oo, 2 * k) == total(k, 1, oo, k), (), "undefined"),
        (integral(x, -1, 1, 1 / x) == 0, (), "undecided"),
        (integral(x, 0, oo, sin(x) / x) == 1, (), "undecided"),
        (bb.limit(x, 0, sin(1 / x)) == 0, (), "undecided"),
        (bb.limit(k, oo, (-1) ** k) == 1, (), "undecided"),
        (bb.limit(k, oo, bb.family("q")(k)) == 1, (), "undecided"),
        (bb.sqrt(2) * bb.sqrt(3) < bb.sqrt(6), (), "undecided"),
        (bb.sqrt(-(x**2)) == x, (), "few-samples"),
        (
            bb.cov(X, Y) == 0,
            (bb.random(X, Law.POISSON, 1), bb.random(Y, Law.POISSON, 1)),
            "few-samples",
        ),
        (num(9) ** num(9) ** num(9) ** 9 == 1, (), "too-large"),
        (bb.factorial(10**10) == 1, (), "too-large"),
        (total(k, 1, 10**12, k * x) == 1, (), "too-large"),
        (huge == huge.T, (), "too-large"),
        (total(k, 1, 9999, num(3) ** 200000 / num(7) ** 110000 * k) == 1, (), "too-large"),
        (exp(exp(exp(num(100)))) == 1, (), "undecided"),
        (bb.legendre(10**9, x) == 1, (), "too-large"),
        (reduce(lambda inner, _: sin(inner), range(2000), x) == 1, (), "too-large"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.usefixtures("without_provers")
def test_what_cannot_be_decided_is_unchecked_with_the_reason(statement, context, code):
    judgement = afresh(claim(statement, *context))
    assert (judgement.verdict, judgement.code) == ("unchecked", code)


def test_a_claim_about_large_arrays_is_proved_for_every_size():
    [W] = symbols("W", 784, 256)
    judgement = judge(claim(bb.tr(W * (W.T * W) ** -1 * W.T) == 256))
    assert judgement.verdict is Verdict.PROVED
    assert judgement.conditions == (bb.has(W.T * W, "invertible"),)
    assert judge(claim(bb.tr(W * (W.T * W) ** -1 * W.T) == 784)).code == "too-large"


def test_an_error_of_ours_makes_the_claim_unchecked(monkeypatch):
    monkeypatch.setattr(screening, "goals", lambda claim: 1 / 0)
    judgement = afresh(claim(x + 2 == 2 + x))
    assert (judgement.verdict, judgement.code) == ("unchecked", "internal-error")
    assert not disproves(claim(x + 3 == x))


def test_a_far_jump_of_a_floor_is_probed():
    far = bb.floor(x / 1000) * bb.larger(x, 0)
    assert judge(claim(x + far == x)).verdict is Verdict.REFUTED


def test_a_divergent_integral_has_no_finite_value_on_a_declared_domain():
    assert judge(claim(integral(x, 1, oo, 1 / x) == 1)).verdict is Verdict.REFUTED
    assert judge(claim(integral(x, -1, 1, 1 / x**2) == -2)).verdict is Verdict.REFUTED
    decay = integral(x, 0, oo, exp(-a * x)) == 1 / a
    assert judge(claim(decay, declared="a")).verdict is Verdict.REFUTED
    assert judge(claim(decay)).message.endswith("where it converges")
    slow = integral(x, 1, oo, x ** num("-1001/1000")) == 1000
    assert judge(claim(slow)).verdict is not Verdict.REFUTED


def test_a_lower_point_refutes_a_least_value_that_is_not_attained():
    judgement = judge(claim(bb.least(x, a * x**2 + 1) == 1))
    assert judgement.verdict is Verdict.REFUTED
    assert judgement.message.endswith("does better")


@pytest.mark.parametrize(
    "statement",
    [
        ln(x) <= x ** num("1/10") + 10,
        a**2 + b**2 + c**2 + 1 >= num("201/100") * a * b,
        ln(x) < 1000,
        exp(abs(x) / 1000) <= 1 + abs(x),
        bb.factorial(k) <= 100**k,
        bb.norm1(vector) <= 3 * bb.norm(vector),
        exp(x) + exp(num(-1000)) == exp(x),
    ],
    ids=[
        "far out",
        "along one direction",
        "very far out",
        "too hard for z3",
        "a large count",
        "a long vector",
        "a tiny gap",
    ],
)
def test_a_claim_that_fails_only_out_of_the_way_is_refuted(statement):
    assert judge(claim(statement)).verdict is Verdict.REFUTED


def test_an_irrational_root_of_a_hypothesis_is_replayed():
    assert judge(claim(a == 0, sin(a) == 0)).verdict is Verdict.REFUTED


def test_a_limit_of_ever_longer_sums_is_extrapolated_only_where_it_settles():
    mean = bb.limit(a, oo, total(k, 1, a, exp(k / a)) / a)
    assert judge(claim(mean == exp(num(1)) - 1)).verdict.holds
    assert judge(claim(mean == exp(num(1)))).verdict is Verdict.REFUTED
    late = bb.limit(a, oo, total(k, 1, a, 1 / (1 + exp(200 - k))) / a)
    assert judge(claim(late == 1)).verdict is not Verdict.REFUTED


def test_a_replay_takes_no_exponential_of_an_astronomical_number():
    assert judge(claim(bb.limit(x, 0, exp(-1 / x)) == 0)).verdict is Verdict.REFUTED


def test_a_narrow_peak_and_a_late_term_are_not_missed():
    bell = exp(-((x - 300) ** 2) * 50)
    assert judge(claim(integral(x, -oo, oo, bell) == bb.sqrt(bb.pi / 50))).verdict.holds
    assert judge(claim(integral(x, -oo, oo, bell) == 0)).verdict is Verdict.REFUTED
    late = total(k, 0, oo, num(5000) ** k / bb.factorial(k))
    assert judge(claim(late == exp(num(5000)))).verdict is not Verdict.REFUTED


def test_a_huge_expansion_is_evaluated_and_not_expanded():
    assert judge(claim((a + b + c + x) ** 500 == a**500)).verdict is Verdict.REFUTED


def test_the_screen_and_the_sides_for_repairs():
    assert not disproves(claim(x + x == 2 * x))
    assert failing_sides(claim(x + x == 2 * x)) is None
    assert disproves(claim(x + x == 3 * x))
    [left], [right] = failing_sides(claim(x + x == 3 * x))
    assert left / right == Fraction(2, 3)


def test_threads_get_the_same_judgements():
    claims = [FALSE_CLAIMS[name] for name in ("tiny difference", "limit", "narrow", "integral")] * 2
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(afresh, claims)) == list(map(afresh, claims))


def test_counterexamples_do_not_depend_on_the_hash_seed():
    script = (
        "from derivations.checking.judge import judge;"
        "from tests.evidence.examples import FALSE_CLAIMS as claims;"
        "print([judge(claims[x]) for x in ('right at one', 'uncorrelated', 'ratio of sums')])"
    )
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "12"
    }
    assert len(outputs) == 1


def test_every_root_of_an_equation_in_one_unknown_is_tried():
    t = Symbol("t")
    roots = [build.number(root) for root in (-311, -7, 2, 58, 390)]
    equation = build.equal(build.multiply(*(build.subtract(t, r) for r in roots)), build.number(0))
    for root in roots:
        avoids_it = Claim(build.relation(Sign.UNEQUAL, t, root), (equation,))
        assert judge(avoids_it).verdict == "refuted"
