from fractions import Fraction as F

import pytest

from derivations.grading.submissions import Format
from tests.grading.course import RIDGE, section

THREE_POINTS = "data x: -1, 0, 1\ndata y: 1, 3, 2\n"
WEIGHTS = section("1.", "Fit.", THREE_POINTS + "compute: closed-form.weights(x, y, 1)")
CLOSED_FORM = r"key: (Z^\top Z + \lambda I)^{-1} Z^\top y"


@pytest.mark.parametrize(
    ("settings", "answer", "points"),
    [
        ("", "83/108", 1),
        ("", "166/216", 1),
        ("", "0.769", 1),
        ("", "0.768", 0),
        ("", "0.8", 0),
        ("", "0,769", None),
        ("", "", 0),
        ("digits: 1", "0.8", 1),
        ("digits: 4 places", "0.769", 0),
        ("digits: 4 places", "0.7685", 1),
        ("digits: exact", "0.7685185", 0),
        ("form: lowest terms", "166/216", 0),
        ("form: lowest terms", r"\frac{83}{108}", 1),
    ],
)
def test_digits_and_form(question, settings, answer, points):
    assert question("Find it.", f"key: 83/108\n{settings}").mark(answer).points == points


@pytest.mark.parametrize(
    ("text", "key", "restated"),
    [
        (r"Compute $\int_0^1 x^2\,dx$.", "1/3", r"\int_0^1 x^2 dx"),
        ("Let $x$ be real. Expand $(x + 1)^2$.", "x^2 + 2x + 1", "(1+x)^2"),
        (r"Simplify $\frac12 + \frac13$.", "5/6", "1/2 + 1/3"),
        ("Let $a = 3$. Find its square.", "9", "a^2"),
        ("Let $x$ be real. Solve $2x + 1 = 7$.", "x = 3", "2x + 1 = 7"),
        ("Let $x$ be real. Solve $2x + 1 < 7$.", "x < 3", "2x + 1 < 7"),
    ],
)
def test_restating_the_question_earns_nothing(question, text, key, restated):
    asked = question(text, f"key: {key}")
    assert asked.mark(restated).points == 0
    assert asked.mark(key).points == 1


def test_credit_by_entry(question):
    asked = question("Fit.", "key: (3/2, 1/3, 2)\npoints: 3\ncredit: by entry")
    answers = (
        "[1.5, 0.333, 2]",
        "(3/2, 1/2, 2)",
        "(0, 0, 0)",
        "(3/2, 1/3)",
        "(1.5, 0.3, 2)",
        "(9, 0.3, 2)",
    )
    assert [asked.mark(answer).points for answer in answers] == [3, 2, 0, 0, 2, 1]


@pytest.mark.parametrize(
    ("earlier", "answer", "points"),
    [
        ("(2, 1/2)", "83/108", 1),
        ("(2, 1/2)", "1/2", F(3, 4)),
        ("(2, 1/2)", "1/3", 0),
        ("(3/2, 1/3)", "1/2", 0),
        ("(1, 2, 3)", "1/2", 0),
        ("", "1/2", 0),
        (None, "1/2", None),
        (None, "83/108", 1),
    ],
)
def test_follow_through_into_a_computed_key(question, earlier, answer, points):
    settings = "compute: augmented-error.E_in(x, y, Q1)\nfollow-through: 75%"
    assert question("Its error?", settings, WEIGHTS).mark(answer, [earlier]).points == points


def test_follow_through_into_a_written_key(question):
    assert question("Sum?", "key: <<Q1[1]>> + <<Q1[2]>>", WEIGHTS).mark("3", ["(1, 2)"]).points == 1
    slope = section("1.", "Let $a$ be real. Differentiate its cube.", "key: 3a^2")
    squared = question("Square that.", "key: <<Q1>>^2", slope)
    assert [squared.mark(a, ["2 a + 1"]).points for a in ("9a^4", "(2a+1)^2", "2a+1")] == [1, 1, 0]


@pytest.mark.parametrize(
    ("text", "key", "name", "answer"),
    [
        (RIDGE, CLOSED_FORM, "lambda-over-N", "inv(Z'*Z/N + lambda*I)*Z'*y/N"),
        (RIDGE, CLOSED_FORM, "lost-factor-2", "(Z^T Z + 2 lambda I)^-1 Z^T y"),
        (RIDGE, CLOSED_FORM, "gram-transposed", "(Z Z^T + lambda I)^-1 Z^T y"),
        (RIDGE, CLOSED_FORM, "orthonormal", "Z^T y/(1 + lambda)"),
        (RIDGE, r"key: \frac{2}{N} Z^\top Z", "gram-transposed", "2/N * Z Z^T"),
        (RIDGE, r"key: \frac{2}{N} Z^\top Z", "lost-factor-2", "Z^T Z / N"),
        (
            r"Let $a$ be real, $\lambda > 0$.",
            r"key: \max(a - \lambda/2, 0)",
            "threshold-doubled",
            "max(0, a - λ)",
        ),
        (
            r"Let $\lambda > 0$.",
            r"key: [3, 3; 3, 5 + \lambda]",
            "bias-penalised",
            "[3+λ, 3; 3, 5+λ]",
        ),
        ("Let $q$ be a positive integer.", "key: 2/(2q + 1)", "orthonormal", "1"),
        (
            "Fit.",
            THREE_POINTS + "compute: priors.free-bias(x, y, 1)",
            "bias-penalised",
            "(1.5, 0.333)",
        ),
        (
            "Fit.",
            THREE_POINTS + "compute: closed-form.weights(x, y, 1)",
            "lambda-over-N",
            "(1, 1/5)",
        ),
    ],
)
def test_built_in_misconceptions(question, text, key, name, answer):
    asked = question(text, f"{key}\npoints: 2\nmistake: {name}\n  credit: 25%")
    mark = asked.mark(answer)
    assert (mark.points, mark.mistake) == (F(1, 2), asked.question.mistakes[0].title)
    assert asked.question.mistakes[0].feedback in mark.message
    assert (asked.mark("17").points, asked.mark("17").mistake) == (0, "")


def test_a_lecturers_own_misconception(question):
    settings = "key: 5/6\nmistake: added across\n  answer: 2/5\n  credit: 0.1\n  feedback: No."
    mark = question("Add.", settings).mark("0.4")
    assert (mark.points, mark.mistake) == (F(1, 10), "added across")
    assert mark.message.endswith("No.")


@pytest.mark.parametrize(
    ("key", "answer", "points"),
    [
        *(
            ("b", answer, 2)
            for answer in ("b", "B.", "(b)", "b) A bad fit", "a bad fit", "Answer: b")
        ),
        *(("b", answer, 0) for answer in ("a", "a, b, c", "Noise")),
        *(("b", answer, None) for answer in ("d", "bad", "not b", "b or c", "(a) A bad fit?")),
        ("a, c", "c and a", 2),
        ("a, c", "Noise; $x^2$", 2),
        ("a, c", "a", 0),
        ("a, c\ncredit: by entry", "a", 1),
        ("a, c\ncredit: by entry", "a, b", 0),
        ("a, c\ncredit: by entry", "a, b, c", 0),
    ],
)
def test_multiple_choice(question, key, answer, points):
    asked = question(
        "Which?\n\n- (a) Noise\n- (b) A bad fit\n- (c) $x^2$", f"points: 2\nchoice: {key}"
    )
    assert asked.mark(answer).points == points


@pytest.mark.parametrize(
    ("text", "points"),
    [
        ("The answer is $5/6$.", 1),
        ("The answer is 5/6", 1),
        ("We get $1$.", 0),
        ("With $a = 1/2$ and $b = 1/3$,\n\n$$s = \\frac56$$", 1),
        ("First $2/5$, which is silly.\n\n**Answer:** $5/6$", 1),
        ("So $\\boxed{\\frac{5}{6}}$, as $6 = 2 \\cdot 3$.", 1),
        ("$$\\begin{aligned} s &= 3/6 + 2/6 \\\\ &= 5/6 \\end{aligned}$$", 1),
        ("s = 3/6 + 2/6\n= 5/6", 1),
        ("It is $5/6$, since $6 = 2 \\cdot 3$.", None),
        ("It is not $5/6$.", None),
        ("x = 1\nx = 5/6", None),
        ("Answer: 1\nAnswer: 5/6", None),
        ("Answer: 1\nFinal answer: 5/6", 1),
        ("$1$\n\n$5/6$", None),
        ("Either $1$\nor $5/6$.", None),
        ("$\\boxed{1}$ and $\\boxed{5/6}$", None),
        ("Answer: $1$, and so $5/6$", None),
        ("It is $5/6$ times 2.", None),
    ],
)
def test_the_final_answer_is_found_or_left_to_a_person(question, text, points):
    assert question("Add.", "key: 5/6").mark(text, format=Format.MARKDOWN).points == points


def test_a_documents_macros_are_expanded(question):
    preamble = r"\newcommand{\f}[2]{\frac{#1}{#2}}"
    assert (
        question("Add.", "key: 5/6").mark(r"\[\f{5}{6}\]", (), Format.LATEX, preamble).points == 1
    )


@pytest.mark.parametrize(
    ("text", "key", "answer"),
    [
        ("Find it.", "83/108", "1"),
        ("Let $x$ be real.", "x = 83", "x = 2"),
        ("Fit.", "(83, 1)", "(2, 1)"),
    ],
)
def test_a_mark_keeps_the_key_apart(question, text, key, answer):
    mark = question(text, f"key: {key}").mark(answer)
    assert mark.points == 0
    assert "83" not in mark.message + mark.counterexample + mark.read_as


def test_a_wrong_formula_gets_a_counterexample(question):
    mark = question("Let $a$ be real.", "key: 3a^2").mark("3a")
    assert mark.counterexample.startswith("At a = ")
    assert "the key is" in mark.disclosure
