import re
from pathlib import Path

import sympy

from derivations.lecture import (
    At,
    Cited,
    Derivation,
    Eq,
    Induction,
    Integral,
    Integrated,
    Legendre,
    Ne,
    Remark,
    Scalar,
    Slip,
    Status,
    Step,
    Sum,
    count,
    verify,
)
from derivations.terms.latex import latex

x, a = Scalar("x"), Scalar("a")
k, n = Scalar("k", integer=True), Scalar("n", integer=True, nonnegative=True)
p = Scalar("p", integer=True, nonnegative=True)


def step(statement, kind=Step, **options):
    return kind(statement, "a reason", "A hint.", **options)


def verified(*steps, hypotheses=()):
    return verify(Derivation("A title", steps, hypotheses)).steps


def statuses(*steps, hypotheses=()):
    return [result.status for result in verified(*steps, hypotheses=hypotheses)]


def test_a_false_step_is_refuted_and_never_built_on():
    wrong, follows = verified(
        step(Eq((x + 1) ** 2, x**2 + 1), label="wrong"), step(Eq(2 * x, 0), using=("wrong",))
    )
    assert wrong.status is follows.status is Status.REFUTED
    assert wrong.judgement.counterexample
    assert follows.unused == ("'wrong' is not verified",)


def test_what_a_step_assumes_is_not_passed_on():
    local = step(x**3 > 0, assuming=(x > 0,), label="cube")
    assert statuses(local, step(x**5 > 0, using=("cube",))) == [Status.PROVED, Status.REFUTED]


def test_an_instance_must_meet_the_hypotheses():
    steps = step(x**3 > 0, label="cube"), step(a**3 > 0, using=(At("cube", {x: a}),))
    assert statuses(*steps, hypotheses=(x > 0,)) == [Status.PROVED, Status.REFUTED]


def test_an_equation_that_holds_at_one_point_is_not_integrated():
    steps = (
        step(Eq(2 * x, 2), label="point"),
        step(Eq(Integral(2 * x, x, 0, 1), 2), using=(Integrated("point", (x, 0, 1)),)),
    )
    assert statuses(*steps, hypotheses=(Eq(x, 1),)) == [Status.PROVED, Status.REFUTED]


def test_contradictory_hypotheses_prove_nothing():
    (result,) = verified(step(Eq(x, 5)), hypotheses=(x > 1, x < 0))
    assert result.status is Status.UNCHECKED


def test_a_side_condition_is_reported():
    (result,) = verified(step(Eq(x / x, 1)))
    assert result.status is Status.PROVED
    assert list(map(latex, result.judgement.conditions)) == [r"x \ne 0"]


def test_plain_sympy_assumptions_are_hypotheses():
    positive = sympy.Symbol("t", positive=True)
    assert statuses(step(x**2 + positive > 0)) == [Status.PROVED]


def test_a_result_from_the_table_of_the_prover_is_only_cited():
    orthogonal = Eq(Integral(Legendre(p, x) * Legendre(n, x), x, -1, 1), 0)
    assert statuses(step(orthogonal, assuming=(Ne(p, n),))) == [Status.CITED]


def test_lemmas_and_slips_are_judged_too():
    true, false = x**2 >= 0, x**2 > 0
    steps = [step(line, kind) for kind in (Cited, Slip) for line in (true, false)]
    assert statuses(*steps) == [Status.CITED, Status.REFUTED, Status.MISSED, Status.CAUGHT]


def test_induction_needs_its_base():
    assert statuses(step(2**n >= n + 1, Induction, on=n)) == [Status.PROVED]
    assert statuses(step(2**n >= n + 2, Induction, on=n)) == [Status.REFUTED]


def test_induction_does_not_reach_below_its_start():
    (result,) = verified(step(2**n >= n + 1, Induction, on=n, start=1))
    assert "induction" not in result.judgement.method


def test_induction_does_not_pass_through_a_range_that_is_still_empty():
    total = Eq(Sum(k, k, 1, n), n * (n + 1) / 2)
    from_0, from_1 = verified(*(step(total, Induction, on=n, start=start) for start in (0, 1)))
    assert from_0.unused == (r"the induction needs $1 \le n$, which is not proved",)
    assert from_1.judgement.method.startswith("induction on n")


def test_an_instance_must_be_defined():
    _, instance = verified(
        step(x**2 >= 0, label="square"), step(a**4 >= 0, using=(At("square", {x: 1 / a}),))
    )
    assert instance.unused == (r"an earlier step needs $a \ne 0$, which is not proved here",)


def test_an_instance_keeps_a_range_from_being_empty():
    _, instance = verified(
        step(Eq(Sum(1, k, 1, a), a), label="count"), step(x**2 >= 0, using=(At("count", {a: x}),))
    )
    assert "x" in instance.unused[0]


def test_the_example_of_the_manual_holds():
    manual = Path(__file__).parents[2] / "docs" / "lectures.md"
    (example,) = re.findall(r"```python\n(.*?)```", manual.read_text(encoding="utf-8"), re.S)
    names = {}
    exec(example, names)
    assert verify(names["midpoint"]).holds


def test_remarks_and_givens_are_counted_apart():
    derivation = Derivation("A title", (step(x >= 0), Remark("A heuristic.")), (x > 0,))
    total = count([verify(derivation)])
    assert {status: n for status, n in total.items() if n} == {"proved": 1, "given": 1, "remark": 1}
