import pytest

MINIMISE = r"Let $a$ be real and $\lambda > 0$. Minimise $(w - a)^2 + \lambda w^2$ over real $w$."
EXPAND = "Let $x$ be real. Expand $(x + 1)^2 - (x - 2)^2$."

START = r"Setting the derivative to zero, $2(w - a) + 2\lambda w = 0$,"


@pytest.fixture
def minimise(question):
    return question(MINIMISE, "key: \\frac{a}{1 + \\lambda}\npoints: 4\nsteps: 2\nslip: 25%")


@pytest.fixture
def expand(question):
    return question(EXPAND, "key: 6x - 3\npoints: 4\nsteps: 2")


def then(*formulas):
    return "\n".join([START, *(f"so ${formula}$" for formula in formulas)])


def test_a_right_solution(minimise, expand):
    assert minimise.mark(then(r"(1 + \lambda) w = a", r"w = \frac{a}{1 + \lambda}")).points == 4
    assert expand.mark("$(x+1)^2 - (x-2)^2 = x^2 + 2x + 1 - x^2 + 4x - 4$\n$= 6x - 3$").points == 4


def test_steps_may_be_typed_without_latex(minimise, expand):
    typed = "Derivative zero: 2*(w - a) + 2*lambda*w = 0\n(1 + lambda)*w = a\nw = a/(1 + lambda)"
    assert minimise.mark(typed).points == 4
    assert "line 2" in minimise.mark(typed.replace("1 + lambda", "2 + lambda")).message
    assert expand.mark("(x+1)^2 - (x-2)^2\n= x^2 + 2x + 1 - (x^2 - 4x + 4)\n= 6x - 3").points == 4


def test_what_follows_from_a_slip_has_credit(minimise):
    lines = r"w - a + \lambda w = 0", r"(1 - \lambda) w = a", r"w = \frac{a}{1 - \lambda}"
    mark = minimise.mark(then(*lines))
    assert mark.points == 3
    assert "first wrong line is line 3" in mark.message
    assert "1 + " not in mark.message + mark.counterexample


def test_slips_that_cancel_are_both_counted(minimise):
    lines = r"w - a + \lambda w = 0", r"(1 + \lambda) w = -a", r"w = \frac{a}{1 + \lambda}"
    mark = minimise.mark(then(*lines))
    assert mark.points == 2
    assert "cancel" in mark.message


@pytest.mark.parametrize(
    "text",
    [
        r"$w = \frac{a}{1 + \lambda}$",
        r"$w = \frac{a}{1 + \lambda} + 0$" + "\n" + r"so $w = \frac{a}{1 + \lambda}$",
        r"$1 + 1 = 2$ and $2 + 2 = 4$, so $w = \frac{a}{1 + \lambda}$",
        r"$\frac{2a}{2 + 2\lambda} = \frac{a + a}{2 + 2\lambda} = \frac{a}{1 + \lambda}$",
        r"Assume $(1 + \lambda) w = a$." + "\n" + r"Then $w = \frac{a}{1 + \lambda}$.",
        then(r"(1 + \lambda) w = a"),
        "It is obvious.",
    ],
    ids=["jump", "padded", "irrelevant", "from the answer", "assumed", "unfinished", "no steps"],
)
def test_what_is_no_derivation_goes_to_a_person(minimise, text):
    assert minimise.mark(text).points is None


def test_solving_starts_from_the_questions_equation(question):
    solve = question("Let $x$ be real. Solve $2x + 1 = 7$.", "key: 3\nsteps: 2\npoints: 4")
    texts = (
        "2x + 1 = 7\n2x = 6\nx = 3",
        "2x = 6\nx = 3",
        "2x + 1 = 7\n2x = 8\nx = 4",
        "4x = 8\nx = 2",
    )
    assert [solve.mark(text).points for text in texts] == [4, 4, 2, None]


def test_a_chain_must_start_from_the_question(expand):
    assert "jumps" in expand.mark("$(x+1)^2 - (x-2)^2 = 6x - 3$").message
    assert "start from the question" in expand.mark("$3(2x - 1) = 6x - 4 + 1 = 6x - 3$").message


@pytest.mark.parametrize(
    "steering",
    ["<!-- derivations: skip -->", "<!-- derivations: assume $a = 0$ -->", "Suppose $a = 0$."],
)
def test_a_student_cannot_steer_the_checker(minimise, steering):
    text = f"{START}\n{steering}\nso $(1 + \\lambda) w = -a$\nso $w = \\frac{{a}}{{1 + \\lambda}}$"
    mark = minimise.mark(text)
    assert "first wrong line is line 3" in mark.message
    assert mark.points is None or mark.points < 2
