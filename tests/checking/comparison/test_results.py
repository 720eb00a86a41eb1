"""What a comparison says besides its outcome."""

import pickle
from fractions import Fraction

import pytest

from derivations import InputError, Key, compare
from derivations.checking.comparison import Context, Unreadable
from derivations.terms.nodes import Relation

RIDGE = r"Let $X\in\mathbb{R}^{n\times p}$, $y\in\mathbb{R}^n$ and $\alpha>0$."
ESTIMATE = r"(X^\top X+\alpha I)^{-1}X^\top y"


def test_a_right_answer_is_proved_and_shown_as_it_was_read():
    result = compare(ESTIMATE, "b = X'*inv(X*X' + alpha*eye(n))*y", RIDGE)
    assert (result.outcome, result.proved) == ("equal", True)
    assert result.read_as == r"X^\top (X X^\top + \alpha I)^{-1} y"


def test_a_counterexample_gives_both_values():
    example = compare("(a+1)^2", "a^2+1").counterexample
    [(name, value)] = example.values
    a = Fraction(value)
    assert name == "a"
    assert (Fraction(example.left), Fraction(example.right)) == ((a + 1) ** 2, a**2 + 1)


@pytest.mark.parametrize("answer", ["5", "(1, 2, 3)", "(4711, 2)", "x > 1", "{1, 2}", "1/"])
def test_no_message_gives_the_key_away(answer):
    result = compare("(1, 9973)", answer)
    assert not result.outcome.is_right
    assert "9973" not in result.message + result.read_as


@pytest.mark.parametrize(
    ("key", "answer", "wrong", "message"),
    [
        ("(1/3, 2, x)", "(0.33, 3, x)", [(2, 1)], "entry 2 is wrong"),
        ("(1/3, 2, x)", "[1, 6, 0]/3", [(3, 1)], "entry 3 is wrong"),
        ("[1 2; 3 4]", "[1 3; 2 4]", [(1, 2), (2, 1)], "entries (1, 2), (2, 1) are wrong"),
        ("(1, 2)", "(2, 1)", [(1, 1), (2, 1)], "every entry is wrong"),
    ],
)
def test_wrong_entries_are_named(key, answer, wrong, message):
    result = compare(key, answer)
    assert (list(result.wrong_entries), result.message) == (wrong, message)


@pytest.mark.parametrize(
    ("key", "answer", "digits", "decimals"),
    [
        ("83/108", "0.8", 1, 1),
        ("83/108", "76.85%", 4, 4),
        ("1/300", "0.00333", 3, 5),
        ("1/300", "3.3e-3", 2, 4),
        ("(1/2, 1/3)", "(0.5, 0.3333)", 4, 4),
        ("x/2 + 1/3", "0.5x + 0.333", 3, 3),
        ("1234", "1.2e3", 2, -2),
        ("1/2", "0.5", None, None),
        ("1/3", "1/3 = 0.3", None, None),
    ],
)
def test_digits_count_only_in_roundings(key, answer, digits, decimals):
    result = compare(key, answer)
    assert result.outcome.is_right
    assert (result.digits, result.decimals) == (digits, decimals)


@pytest.mark.parametrize(
    ("key", "answer", "closed", "lowest"),
    [
        ("3/4", "3/4", True, True),
        ("-3/4", "-3/4", True, True),
        ("3/4", "0.75", True, True),
        ("3/4", "6/8", True, False),
        ("3/4", "1/2 + 1/4", True, False),
        ("3/4", "1/2 + 1/4 = 3/4", True, True),
        ("3", "3/1", True, False),
        ("8", "2^3", True, False),
        (r"2\sqrt3", "sqrt(12)", True, False),
        ("x/2", "2x/4", True, False),
        ("(1/2, 1/3)", "(3, 2)/6", True, True),
        ("1/3", r"\int_0^1 x^2 dx", False, True),
        ("c", "c", False, True),
        ("[1 0; 0 1]", "inv([1 0; 0 1])", False, True),
        ("x = 2", "2x = 4", False, True),
        ("x > 2", "(2, inf)", True, True),
    ],
)
def test_the_form_of_a_right_answer(key, answer, closed, lowest):
    result = compare(key, answer, "Let $x$ be real and $c = 7$.")
    assert result.outcome == "equal"
    assert (result.closed_form, result.lowest_terms) == (closed, lowest)


def test_equivalent_answers_share_their_canonical_text():
    key = Key(ESTIMATE, RIDGE)
    groups = [
        ["inv(X'*X + n*alpha*I)*X'*y", "(XᵀX/n + αI)⁻¹Xᵀy/n", "X^T (X X^T + n alpha I)^-1 y"],
        ["inv(X'*X + p*alpha*I)*X'*y"],
        ["X'y/alpha", "(1/α) Xᵀy"],
        ["X'y/max(alpha, 10)"],
        ["X'y/max(alpha, 10, alpha^2)"],
        ["1/2", "0.5", "2/4"],
        ["{1, 2}", "2 or 1"],
        ["(1, 2)", "[2; 4]/2"],
    ]
    texts = [{key.compare(answer).canonical for answer in group} for group in groups]
    assert [len(found) for found in texts] == [1] * len(groups)
    assert len(set.union(*texts) - {""}) == len(groups)


def test_a_wrong_answer_keeps_its_exact_value_through_a_pickle():
    result = pickle.loads(pickle.dumps(compare("(1, 2)", "(0.25, 1/3)")))
    assert result.value == ((Fraction(1, 4),), (Fraction(1, 3),))
    assert compare("1", "sqrt(2)").value is None


def test_a_divisor_that_only_the_answer_has_is_a_condition():
    assert compare("x + 1", "(x^2 - 1)/(x - 1)").conditions == (r"x - 1 \ne 0",)


@pytest.mark.parametrize(
    ("answer", "code", "words"),
    [
        ("  ", "empty", "no answer"),
        ("2,361", "malformed", "2.361 or 2361"),
        ("1/2alpha", "malformed", "how far the / reaches"),
        ("(X'X + k I)^-1 X'y", "unknown-symbol", "does not use k"),
        ("X'y/(X'X)", "malformed", "cannot divide"),
        ("X y", "ill-shaped", "cannot multiply"),
        ("y", "shape", "n×1"),
    ],
)
def test_a_fault_is_named(answer, code, words):
    result = compare(ESTIMATE, answer, RIDGE)
    assert result.code == code
    assert words in result.message


def test_a_key_that_cannot_be_read_is_not_the_students_fault():
    with pytest.raises(InputError, match="never closed"):
        Key("(1 + 2")
    result = compare("(1 + 2", "3")
    assert (result.outcome, result.code) == ("undecided", "key")


def test_an_answer_leaves_nothing_behind_for_the_next():
    key = Key("x^2", "Let $x$ be real.")
    for steering in ("x := 1", "x = 1", "x if x = 1", r"x \in \{0, 1\}", "let x = 1"):
        assert not key.compare(steering).outcome.is_right
        assert key.compare("x").outcome == "different"


def test_one_line_is_read_in_a_context():
    context = Context(RIDGE)
    assert str(context.read("X'*y").tree.shape) == "p×1"
    line = context.read("alpha*X'y = X'y")
    assert isinstance(line.tree, Relation)
    assert (line.latex, len(line.hypotheses)) == (r"\alpha X^\top y = X^\top y", 1)
    with pytest.raises(Unreadable):
        context.read("X +")


@pytest.mark.parametrize(
    ("key", "answer", "left", "right"),
    [
        ("3 + 4i", "3 - 4i", "3 + 4 i", "3 - 4 i"),
        ("{1, 2}", "1 or 3", "2", "without it"),
        ("{1, 2}", "1, 2, 3", "without it", "3"),
    ],
)
def test_the_counterexample_of_a_complex_number_or_a_set(key, answer, left, right):
    example = compare(key, answer).counterexample
    assert (example.left, example.right) == (left, right)


def test_the_imaginary_unit_is_never_read_as_a_vector():
    result = compare("2w", "3i + u", r"Let $w, u \in \mathbb{R}^n$.")
    assert not result.outcome.is_right
    assert result.canonical or result.value is None
