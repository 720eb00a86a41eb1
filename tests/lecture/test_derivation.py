import pytest
import sympy

from derivations.lecture import (
    Define,
    Derivation,
    DerivationError,
    Eq,
    Random,
    Remark,
    Scalar,
    Slip,
    Step,
    Vector,
    shown,
)

x, a = Scalar("x"), Scalar("a")


def step(statement, **options):
    return Step(statement, "a reason", "A hint.", **options)


def test_a_step_that_arrives_decided_is_an_error():
    A, w = sympy.MatrixSymbol("A", 2, 2), sympy.MatrixSymbol("w", 2, 1)
    for decided in (sympy.Eq(A.I * A * w, w), sympy.Eq(w.T * w, 1), x == x + 0):
        with pytest.raises(DerivationError, match="already decided"):
            step(decided)


@pytest.mark.parametrize(
    ("steps", "cause"),
    [
        (lambda: [step(x > 0)], "restates a hypothesis"),
        (lambda: [step(a > 1, assuming=(a > 1,))], "restates a hypothesis"),
        (lambda: [step(Eq(x + 1, x + 1))], "both sides"),
        (lambda: [step(x >= 0, label="self", using=("self",))], "no earlier step"),
        (lambda: [step(x >= 0, using=("next",)), step(x > -1, label="next")], "no earlier step"),
        (lambda: [Slip(x < 0, "", "", label="bad"), step(x < 1, using=("bad",))], "no earlier"),
        (lambda: [step(x >= 0, label="same"), step(x > -1, label="same")], "used twice"),
        (lambda: [step(x >= 0, using="label")], "is a tuple"),
        (lambda: [step(a >= 0, assuming=a > 1)], "is a tuple"),
        (lambda: [step(Eq(Vector("x", 2), 0))], "two meanings"),
        (lambda: [step(Scalar("x", positive=True) >= 0)], "two meanings"),
        (lambda: [step(Define("x", a) >= a)], "two meanings"),
        (lambda: [step(x >= 0, assuming=(Random(a, 0, 1),))], "among the hypotheses"),
        (lambda: [Remark("Only words.")], "at least one Step"),
    ],
)
def test_a_vacuous_circular_or_ambiguous_derivation_is_refused(steps, cause):
    with pytest.raises(DerivationError, match=cause):
        Derivation("A title", tuple(steps()), hypotheses=(x > 0,))


def test_declarations_and_definitions_are_collected_in_order():
    f = Define("f", a * x, x)
    g = Define("g", f(x) + f(1), x)
    derivation = Derivation("A title", (step(Eq(g(1), 2 * a)),))
    assert derivation.declarations == (a, x)
    assert list(map(shown, derivation.definitions)) == ["f(x) = a x", "g(x) = f(x) + f(1)"]
