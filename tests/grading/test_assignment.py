from fractions import Fraction as F

import pytest
from hypothesis import given
from hypothesis import strategies as st

from derivations import InputError, check, compare
from derivations.grading import load_assignment
from derivations.grading.assignment.computed import COMPUTATIONS
from derivations.grading.assignment.draws import Draw
from derivations.grading.assignment.values import as_latex, as_text, filled, read_value
from derivations.grading.marking.vetting import vet
from tests.grading.course import QUIZ, RIDGE, section, write

numbers = st.fractions(-9, 9, max_denominator=9)
vectors = st.lists(numbers, min_size=1, max_size=3).map(tuple)


def test_a_file_from_windows_reads_the_same(tmp_path):
    plain = load_assignment(write(tmp_path, "a.md", QUIZ))
    assert load_assignment(write(tmp_path, "a.md", "\ufeff" + QUIZ.replace("\n", "\r\n"))) == plain
    assert [(q.id, q.title, q.points) for q in plain.questions] == [
        ("1", "Sum", 2),
        ("2", "Slope", 1),
    ]


def test_prose_applies_to_the_questions_under_it(tmp_path):
    text = "# T\n\nAll.\n\n```marking\npoints: 3\n```\n\n## Problem 1\n\nSome.\n\n"
    text += "#" + section("1(a)", "A", "key: 1") + section("Last", "B", "key: 2\npoints: 1")
    first, last = load_assignment(write(tmp_path, "a.md", text)).questions
    assert (first.id, first.background, first.points) == ("1a", "All.\n\nSome.", 3)
    assert (last.id, last.background, last.points) == ("2", "All.", 1)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("key: 1\npoint: 2", "a.md:7: unknown setting 'point'; did you mean 'points'"),
        ("key: 1\npoints: -2", "not negative"),
        ("key: 1\nkey: 2", "set twice"),
        ("key:", "value is missing"),
        ("points: 2", "needs a ```marking block"),
        ("key: <<a>>", "unknown data 'a'"),
        ("key: 1\ndraw a: 3 distinct of 1..2", "cannot come from 2"),
        ("key: 1\ndraw a: 1..999999999", "at most 10,000"),
        ("key: 1\ndata a: 1, 2; 3", "rows differ"),
        ("compute: closed-form.weight(x)", "did you mean 'closed-form.weights'"),
        ("compute: closed-form.weights(1)", r"write closed-form.weights\(Z, y, lam\)"),
        ("key: 1\nmistake: mine", "needs a name, and an indented `answer:`"),
        ("key: 1\nmistake: orthonormal\n  credit: 50", "from 0% to 100%"),
        ("choice: a", "list the options"),
        ("key: 1\n```\nkey: 2\n```marking", "students would see this line"),
    ],
)
def test_a_fault_in_the_file_is_named(tmp_path, settings, message):
    with pytest.raises(InputError, match=message):
        load_assignment(write(tmp_path, "a.md", section("1.", "Text.", settings)))


def test_a_question_cannot_print_an_earlier_key(tmp_path):
    with pytest.raises(InputError, match="would show"):
        load_assignment(write(tmp_path, "a.md", QUIZ + section("3.", "Double <<Q1>>.", "key: 1")))


@given(numbers | vectors | vectors.map(lambda row: (row, row)) | vectors.map(lambda row: (row,)))
def test_stored_data_read_back(value):
    assert read_value(as_text(value)) == value


@pytest.mark.parametrize("a", [F(3), F(-3), F(1, 2), F(-12, 5)])
@pytest.mark.parametrize(
    ("template", "value"),
    [
        ("2<<a>>", lambda a: 2 * a),
        ("<<a>>^2", lambda a: a**2),
        ("1 - <<a>>", lambda a: 1 - a),
        ("<<a>> <<a>>", lambda a: a * a),
        ("1/<<a>>", lambda a: 1 / a),
        (r"<<a>>\frac{1}{2}", lambda a: a / 2),
    ],
)
def test_data_keep_their_value_in_a_formula(template, value, a):
    assert compare(as_latex(value(a)), filled(template, {"a": a})).outcome == "equal"


def test_draws_are_fixed_by_their_seed():
    draw = Draw.read("4 distinct of -2..2")
    assert draw.value("x") == draw.value("x")
    assert len({draw.value(str(seed)) for seed in range(60)}) == 5


Z, y, w = read_value("1, -1; 1, 0; 1, 1"), read_value("1, 3, 2"), read_value("3/2, 1/3")
BY_HAND = {
    "lagrange.gradient": ([Z, y, w], "-1, -2/9"),
    "closed-form.gram": ([Z], "3, 0; 0, 2"),
    "closed-form.weights": ([read_value("-1, 0, 1"), y, F(1)], "3/2, 1/3"),
    "augmented-error.E_in": ([Z, y, w], "83/108"),
    "augmented-error.E_aug": ([Z, y, w, F(1)], "14/9"),
    "augmented-error.C": ([w], "85/36"),
    "weight-decay.step": ([Z, y, read_value("2, 1/2"), F(1), F(1, 10)], "28/15, 7/15"),
    "legendre.norm": ([read_value("1, -3, 1")], "42/5"),
    "degrees-of-freedom.trace": ([Z, F(1)], "17/12"),
    "regularisers.lasso": ([Z, y, F(3)], "3/2, 0"),
    "regularisers.soft-threshold": ([F(-2), F(1)], "-3/2"),
    "priors.free-bias": ([Z, y, F(1)], "2, 1/3"),
}


@pytest.mark.parametrize("name", COMPUTATIONS)
def test_a_computed_key_is_right_and_the_engine_confirms_its_solution(name):
    arguments, expected = BY_HAND[name]
    computed = COMPUTATIONS[name](arguments)
    assert computed.value == read_value(expected)
    verdicts = [claim.verdict for claim in check(computed.steps()).claims]
    assert set(verdicts) == {"proved"}
    for leads_to in computed.mistakes.values():
        assert computed.value not in leads_to()


def test_a_key_that_looks_rounded_is_remarked_on(question):
    def blemishes(key):
        last = question("Say.", f"key: {key}")
        return vet(last.question, last.variant).blemishes

    assert "taken as exact" in blemishes("0.7685")[0]
    assert not blemishes("987/1000")


@pytest.mark.parametrize(
    ("text", "settings", "fault"),
    [
        ("Say.", r"key: \frac{1}{", "cannot be read"),
        (RIDGE, r"key: Z y", "cannot"),
        ("Let $x$ be real.", "key: 3x\nasked: \\frac{d}{dx} x^3", "is not what is `asked:`"),
        ("Let $x$ be real.", r"key: \frac{d}{dx} x^3", "not worked out"),
        ("Say.", "key: 5\nsolution: So $2 + 2 = 5$.", "line 1 of the solution is wrong"),
        ("Say.", "key: 5\nmistake: gram-transposed", "does not apply"),
        ("Say.", "key: 5\ncredit: by entry", "needs a key that is a vector"),
        ("Say.", "data v: 1, 2\ncompute: regularisers.soft-threshold(v, 1)", "must be a number"),
        ("(a) One\n(b) Two", "choice: c", "does not name its options"),
    ],
)
def test_keys_are_checked(question, text, settings, fault):
    last = question(text, settings)
    assert fault in " ".join(vet(last.question, last.variant).faults)
