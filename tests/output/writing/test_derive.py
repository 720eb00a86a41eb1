"""New objectives: the answer is the textbook's, and the steps survive being written and checked."""

import pytest

from derivations import InputError, compare, gradient, minimize, write
from derivations.lecture import shown
from derivations.tutor.derive import why_it_stops
from tests.output.writing.objectives import DATA, KERNEL, RIDGE, SOLVED, SQUARE

POINTS = r"Let $w, x_i \in \mathbb{R}^p$, $y_i \in \mathbb{R}$ and $\lambda > 0$."
LOGISTIC = r"\sum_{i=1}^n \ln(1 + e^{-y_i w^\top x_i})"


def result(derivation):
    return shown(derivation.claims[-1].statement.args[1])


@pytest.mark.parametrize("name", SOLVED)
def test_the_minimiser_is_derived(name, unproved):
    objective, over, context, expected = SOLVED[name]
    derivation = minimize(objective, over, context)
    assert why_it_stops(derivation) is None
    assert compare(expected, result(derivation), context).outcome == "equal"
    assert unproved(write(derivation)) == []
    assert unproved(write(derivation, to="markdown")) == []


def test_all_of_them_compile(overfull):
    assert overfull(write(*(minimize(*case[:3]) for case in SOLVED.values()))) == []


def test_ridge_takes_the_steps_of_a_lecture():
    reasons = " | ".join(step.reason for step in minimize(*SOLVED["ridge"][:3]).claims)
    order = ["expand", "quadratic form", "linear term", "squared length", "add up", "set the"]
    order += ["term by term", "invertible", "inverse", "no linear term", "just one minimiser"]
    places = [reasons.index(words) for words in order]
    assert places == sorted(places)


def test_numbers_are_worked_out():
    context = r"Let $w \in \mathbb{R}^2$ and $X = \begin{bmatrix} 1 & 1 \\ 0 & 1 \end{bmatrix}$."
    objective = r"\|Xw - \begin{bmatrix} 1 \\ 2 \end{bmatrix}\|^2 + w^\top w"
    assert result(minimize(objective, "w", context)) == r"\begin{bmatrix} 0 \\ 1 \end{bmatrix}"


def test_a_singular_kernel_still_has_the_usual_minimiser():
    derivation = minimize(SOLVED["kernel ridge"][0], r"\alpha", KERNEL + "positive semidefinite.")
    assert shown(derivation.definitions[-1]) == r"\alpha^* = (K + \lambda I)^{-1} y"
    assert shown(derivation.claims[-1].statement) == r"J(\alpha) \ge J(\alpha^*)"


@pytest.mark.parametrize(
    ("objective", "over", "context", "expected"),
    [
        (r"w^\top A w", "w", SQUARE + "a matrix.", r"(A + A^\top) w"),
        ("L(w) = ||X w - y||^2", "w", DATA, r"2 X^\top (X w - y)"),
        (r"\|Xw - y\|", "w", DATA, r"\frac{X^\top (X w - y)}{\|X w - y\|}"),
        (LOGISTIC, "w", POINTS, r"-\sum_{i=1}^n \frac{y_i}{1 + e^{y_i w^\top x_i}} x_i"),
        (
            r"\operatorname{tr}(A^\top A) - \ln \det A",
            "A",
            SQUARE + "invertible.",
            r"2A - (A^{-1})^\top",
        ),
        (r"x \sin(x^2) / (1 + x^2)", "x", "", r"\frac{d}{dx} \frac{x \sin(x^2)}{1 + x^2}"),
    ],
)
def test_a_gradient_is_derived(objective, over, context, expected):
    assert compare(expected, result(gradient(objective, over, context)), context).outcome == "equal"


@pytest.mark.parametrize(
    ("objective", "over", "context", "reason"),
    [
        (r"\|Xw - y\|^2", "w", DATA, r"makes $X^\top X$ invertible"),
        (r"\|Xw - y\|^2 + \lambda \|w\|^2", "w", DATA, "State the sign of each constant"),
        (r"\|Xw - y\|^2 + \lambda \|w\|_1", "w", RIDGE, r"\lVert w \rVert_1$ is not a quadratic"),
        (LOGISTIC, "w", POINTS, "gives no linear system"),
        (r"m^\top w", "w", DATA, "no quadratic term"),
        (r"\min_{w : \|w\|^2 \le 1} \|w - m\|^2", "w", DATA, "under a constraint"),
        (r"|x| - x^2", "x", "", "not convex"),
        (r"x^2 + a |x|", "x", "", "convex if $a$ is at least 0"),
        (r"|x - 1| + |x - 3|", "x", "", "no minimiser stands alone"),
    ],
)
def test_it_says_where_and_why_it_stops(objective, over, context, reason):
    derivation = minimize(objective, over, context)
    assert derivation.claims
    assert reason in why_it_stops(derivation)
    assert "The derivation stops here" in write(derivation).text
    assert r"\$" not in write(derivation).text


@pytest.mark.parametrize(
    ("objective", "over", "message"),
    [
        (r"\|Xw - y", "w", "cannot read"),
        (r"X w - y", "w", "one number, and this is n×1"),
        (r"\|Xw - y\|^2", "v", "no variable v; its symbols are X, w, y"),
        (r"\|w\|^2 \le 1", "w", "this is a relation"),
        (r"c_{\text{\input{a}}} \|w\|^2", "w", "cannot"),
        (r"\max(w^\top m, 0)", "w", "no step could be derived"),
    ],
)
def test_a_faulty_objective_is_refused(objective, over, message):
    with pytest.raises(InputError, match=message):
        minimize(objective, over, DATA)
