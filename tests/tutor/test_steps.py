"""What a learner is told about a line that they type."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from derivations.checking.screening import disproves
from derivations.terms.latex import latex
from derivations.tutor.curriculum import LESSONS
from derivations.tutor.diagnosis import behind_clash
from derivations.tutor.hints import hints
from derivations.tutor.places import boxed
from derivations.tutor.practice import practice
from derivations.tutor.reading import NotRead, ShapesClash, other_readings, read_lines
from derivations.tutor.steps import ambiguity, judge_line
from derivations.tutor.why import dropping_each

RIDGE = LESSONS["ridge"]
LINEAR = "2/N (Z^T Z w - Z^T y) + 2 lambda/N w = 0"
CLEARED = "Z^T Z w - Z^T y + lambda w = 0"
NORMAL = "(Z^T Z + lambda I) w = Z^T y"
SOLVED = "w = (Z^T Z + lambda I)^-1 Z^T y"


def links(lesson, texts):
    return [link for line in read_lines(lesson, texts) for link in line]


def last_feedback(lesson, *texts):
    return judge_line(lesson, read_lines(lesson, texts)[-1], links(lesson, texts[:-1]))


def outcomes(lesson, texts):
    return [last_feedback(lesson, *texts[: at + 1]).outcome for at in range(len(texts))]


@pytest.mark.parametrize(
    ("name", "texts"),
    [
        ("ridge", ["Z'*(Z*w - y) + lam*w = 0", "Z'Zw + λw = Z'y", "w = (λI + Z'Z) \\ (Z'y)"]),
        ("ridge", ["Z.T @ (y - Z @ w) = lam * w", "w = Z.T @ inv(Z @ Z.T + lam*I) @ y"]),
        ("ridge", ["ZᵀZw + λw = Zᵀy", "(ZᵀZ + λI)⁻¹Zᵀy = w"]),
        ("ridge", [r"(Z^\top Z + \lambda I)\mathbf{w} = Z^\top \mathbf{y}", SOLVED]),
        (
            "gradient",
            ["grad E_in(w) = 2/N Z^T (Zw - y) + grad_w (y^T y)", "= 2/N Z^T (Zw - y)"],
        ),
        ("gradient", ["N E_in(w) = w'Z'Zw - 2y'Zw + y'y", "dE_in/dw = 2Z'Zw/N - 2Z'y/N"]),
        ("balls", ["norm(w) <= sqrt(C)", "sqrt(C') >= ||w||"]),
        ("invertible", ["v'Z'Zv >= 0", "v'Z'Zv + lam v'v > 0", "Z'Zv + lam v != 0"]),
        (
            "weight-decay",
            ["= w - eta grad E(w) - 2 eta lam w/N", "= (N - 2 eta lam)/N w - eta grad E(w)"],
        ),
        (
            "degrees-of-freedom",
            ["df = tr(Z'Z R)", "= tr(I_d) - lam tr(R)", "= d - lam tr(inv(Z'Z + lam I))"],
        ),
        (
            "soft-threshold",
            ["= a x^2 - 2amx + am^2 + lam x", "= a (x - m + lam/(2a))^2 + lam (m - lam/(4a))"],
        ),
        (
            "best-lambda",
            [
                "R(lam) - R(lam^*) = ||f||^2 (lam - lam^*)^2/((1 + lam)^2 (1 + lam^*))",
                "R(lambda) - R(lambda^*) >= 0",
            ],
        ),
        ("taylor", ["H w + 2 lam/N w = H w*", "w = N inv(N H + 2 lam I) H w*"]),
        (
            "risk",
            [
                "w_reg = (f + Z' epsilon)/(1 + lam)",
                "E[||w_reg - f||^2] = (lam^2 ||f||^2 + d sigma^2)/(1 + lam)^2",
            ],
        ),
    ],
)
def test_other_routes_and_notations_reach_the_goal(name, texts):
    assert outcomes(LESSONS[name], texts) == ["step"] * (len(texts) - 1) + ["goal"]


@pytest.mark.parametrize(
    ("texts", "outcome"),
    [
        ([CLEARED, CLEARED], "repeat"),
        ([CLEARED, "0 = w lambda + Z'Zw - Z'y"], "repeat"),
        ([LINEAR, CLEARED, LINEAR], "repeat"),
        (["grad E_in(w) + 2 lambda/N w = 0"], "repeat"),
        (["w = w"], "repeat"),
        ([SOLVED], "leap"),
        ([LINEAR, SOLVED], "leap"),
        (["1 + 1 = 2", "2 lambda > lambda", SOLVED], "leap"),
        ([CLEARED, "=> " + NORMAL], "step"),
        ([NORMAL, "Z'Z + lambda I is invertible", SOLVED], "goal"),
        (["Z'Z + lambda I is positive definite", r"Z'Z + lambda I \succ 0"], "repeat"),
        (["Z'Z is invertible"], "wrong"),
        ([NORMAL, "w = (Z'y - Z'Zw)/lambda"], "step"),
        (["w + lambda inv(Z'Z) w = inv(Z'Z) Z'y"], "conditional"),
        (["Z'Zw = Z'y"], "wrong"),
        (["Z'y = Z'Zw + lambda w = Z'Zw"], "wrong"),
    ],
)
def test_what_a_line_is_called(texts, outcome):
    assert last_feedback(RIDGE, *texts).outcome == outcome


@pytest.mark.parametrize(
    ("text", "place", "name"),
    [
        ("(Z'Z + lambda/N I) w = Z'y", r"\frac{\lambda}{N}", "λ for λ/N"),
        ("2/N (Z'Zw - Z'y) + lambda/N w = 0", r"\lambda", "a lost factor 2"),
        ("Z'Zw + lambda w = -Z'y", r"Z^\top y", "a sign slip"),
        ("Z'(Zw - y) - lambda w = 0", r"\lambda w", "a sign slip"),
        ("w = (Z'Z + lambda I) Z'y", r"Z^\top Z + \lambda I", "a wrong power"),
    ],
)
def test_a_slip_gets_its_place_a_counterexample_and_a_name(text, place, name):
    feedback = last_feedback(RIDGE, text)
    inside = latex(boxed(feedback.link, feedback.diagnosis.paths)).partition(r"\boxed{")[2]
    assert place in inside[: len(place) + 12]
    assert feedback.counterexample.left != feedback.counterexample.right
    assert feedback.diagnosis.name == name


def test_orthogonal_is_not_orthonormal():
    feedback = last_feedback(LESSONS["legendre"], "int_{-1}^1 L_q(x)^2 dx = 1")
    assert feedback.diagnosis.name == "orthonormal for orthogonal"


def test_a_line_that_may_mean_something_true_is_not_called_wrong():
    lesson = LESSONS["soft-threshold"]
    text = "= a (x - m + lam/2 a)^2 + lam m - lam^2/(4a)"
    assert "add brackets" in ambiguity(lesson, other_readings(lesson, text, [])).message
    assert ambiguity(lesson, other_readings(lesson, text + " + 1", [])) is None


def test_shapes_that_clash_are_named():
    with pytest.raises(ShapesClash, match="divide by a d×d matrix"):
        read_lines(RIDGE, ["w = Z'y / (Z'Z + lambda I)"])
    with pytest.raises(ShapesClash) as caught:
        read_lines(RIDGE, ["(Z Z^T + lambda I) w = Z^T y"])
    assert behind_clash(caught.value.operands).name == "gram-transposed"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("X'X w = X'y", "no \\$X\\$"),
        ("(w = 0", "could not be read"),
        ("Z'y", "write an equation"),
        ("", "could not be read"),
        ("w = 0, y = 0", "at a time"),
        ("w ≈ Z'y", "write ="),
        ("N" + " = N" * 7, "at most 6"),
    ],
)
def test_what_is_no_line_is_refused_with_the_cause(text, said):
    with pytest.raises(NotRead, match=said):
        read_lines(RIDGE, [text])


@pytest.mark.parametrize(
    ("texts", "following"),
    [
        ([], 0),
        (["Z'(Zw - y) + lambda w = 0"], 2),
        (["Z'Zw + lambda w = Z'y"], 2),
        ([NORMAL, "N > 0"], 3),
    ],
)
def test_hints_start_from_where_the_learner_is(texts, following):
    assert hints(RIDGE, links(RIDGE, texts))[-1].formula == RIDGE.route[following].statement


def test_a_hint_goes_back_for_a_step_that_was_passed_over():
    lesson = LESSONS["priors"]
    assert hints(lesson, [lesson.route[1].statement])[-1].formula == lesson.route[0].statement


def test_dropping_a_given_shows_what_it_was_for():
    positive, parallel = dropping_each(RIDGE, links(RIDGE, [NORMAL]))
    assert (positive.need, parallel.need) == ("spare", "needed")
    positive, _ = dropping_each(RIDGE, links(RIDGE, [SOLVED]))
    assert "invertible" in positive.message
    assert not float(dict(positive.counterexample.values)["λ"].partition("/")[0]) > 0
    taylor = LESSONS["taylor"]
    _, symmetric, _ = dropping_each(taylor, [taylor.route[0].statement])
    assert symmetric.need == "needed"
    assert "H" in dict(symmetric.counterexample.values)


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        ("(17/45, 29/45)", "goal"),
        ("w_reg = [17/45; 29/45]", "goal"),
        ("w_reg = 1/90 [34; 58]", "step"),
        ("w_reg = (34/90, 58/90)", "step"),
        ("w_reg = (0.378, 0.644)", "step"),
        ("w_reg = inv(Z'Z + lambda I) Z'y", "step"),
        ("w_reg = (0.377, 0.644)", "wrong"),
    ],
)
def test_fresh_numbers_end_in_exact_lowest_terms(text, outcome):
    # ZᵀZ + λI = [7 −1; −1 13] and Zᵀy = (2, 8).
    assert last_feedback(practice("ridge", "Ridge", 1), text).outcome == outcome


def test_a_wrong_number_gets_its_entry_and_its_misconception():
    lesson = practice("ridge", "Ridge", 1)
    feedback = last_feedback(lesson, "Z'Z + lambda I = [7, -1; -1, 31]")
    assert latex(boxed(feedback.link, feedback.diagnosis.paths)).count(r"\boxed{31}") == 1
    feedback = last_feedback(lesson, "Z'Z + lambda I = [3 + 4/3, -1; -1, 9 + 4/3]")
    assert feedback.diagnosis.name == "λ for λ/N"


TOKENS = [*"ZwyINd+-/=<()'^2 0", "lambda", "inv", "grad", "E_in", "||", "tr", " is symmetric"]


@given(st.sampled_from([LINEAR, NORMAL, SOLVED]), st.integers(0, 40), st.sampled_from(TOKENS))
def test_a_mistyped_line_is_refused_or_judged_and_holds_if_accepted(text, at, token):
    try:
        feedback = last_feedback(RIDGE, typed := text[:at] + token + text[at + 1 :])
    except NotRead:
        return
    claims = map(RIDGE.claim, links(RIDGE, [typed]))
    assert not (feedback.outcome.is_accepted and any(map(disproves, claims)))
