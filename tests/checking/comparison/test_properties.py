"""Generated answers against Python's own arithmetic, and answers past the limits."""

from fractions import Fraction

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from derivations import Key, compare

QUICK = settings(max_examples=150, derandomize=True, deadline=None, database=None)
SPELLINGS = {
    "+": ["({} + {})", "({}+{})", r"\left({} + {}\right)"],
    "-": ["({} - {})", "({}−{})"],
    "*": ["({}*{})", r"({} \cdot {})", "({} × {})", "(({})({}))"],
    "/": ["({}/{})", r"\frac{{{}}}{{{}}}", "({} ÷ {})", "({} * {}**-1)", "({}·({})⁻¹)"],
}
OPERATIONS = {"+": Fraction.__add__, "-": Fraction.__sub__, "*": Fraction.__mul__}


@st.composite
def arithmetic(draw, depth=3):
    """A text in mixed notations, with its value."""
    if depth == 0 or draw(st.integers(0, 4)) == 0:
        number = draw(st.integers(1, 30))
        return str(number), Fraction(number)
    sign = draw(st.sampled_from(sorted(SPELLINGS)))
    (left, a), (right, b) = draw(arithmetic(depth - 1)), draw(arithmetic(depth - 1))
    assume(b or sign != "/")
    value = a / b if sign == "/" else OPERATIONS[sign](a, b)
    return draw(st.sampled_from(SPELLINGS[sign])).format(left, right), value


@QUICK
@given(arithmetic())
def test_every_spelling_of_a_number_is_that_number(spelt):
    text, value = spelt
    assert compare(value, text).outcome == "equal"
    assert compare(value + Fraction(1, 10**40), text).outcome == "different"


@QUICK
@given(st.fractions(-50, 50, max_denominator=999), st.integers(1, 6), st.integers(-2, 2))
def test_a_rounding_is_right_to_its_last_digit(value, places, off):
    step = Fraction(1, 10**places)
    shown = (round(value / step) + off) * step
    gap = abs(shown - value)
    expected = "equal" if gap == 0 else "rounded" if gap <= step / 2 else "different"
    assert compare(value, f"{float(shown):.{places}f}").outcome == expected


BRACKETS = st.tuples(
    st.sampled_from("(["), st.integers(0, 2), st.integers(3, 4), st.sampled_from(")]")
)


@settings(QUICK, max_examples=60)
@given(BRACKETS, BRACKETS)
def test_an_interval_is_its_inequality_and_no_other(first, second):
    signs = {"(": "<", ")": "<", "[": "<=", "]": "<="}
    opening, low, high, closing = second
    inequality = f"{low} {signs[opening]} x {signs[closing]} {high}"
    result = compare("{}{}, {}{}".format(*first), inequality)
    assert result.outcome == ("equal" if first == second else "different")


FRAGMENTS = (
    "x A 1 0.5 ( ) [ ] { } , ; ^ _ * / \\ ' | = < ± @ . .T √ ² if else or sum inv i & - ... "
    r"\frac \{ \} \cup \in \begin{cases} \end{cases} \text"
)
KEYS = [
    Key(key, r"Let $x>0$, $A\in\mathbb{R}^{2\times2}$.") for key in ("x/7", "x>7", "±7", "(7,8)")
]


@settings(QUICK, max_examples=400)
@given(st.lists(st.sampled_from([*FRAGMENTS.split(), " "]), max_size=9).map("".join))
def test_a_jumble_is_neither_accepted_nor_a_crash(text):
    for key in KEYS:
        result = key.compare(text)
        assert not result.outcome.is_right
        assert result.code != "internal-error"


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ("7" * 5000, "4,000 characters"),
        ("(" * 1000 + "1" + ")" * 1000, "30 deep"),
        ("A" + "@A" * 1500, "100 factors"),
        ("A" + ".^2" * 1000, "too long"),
        ("pinv(" * 25 + "A" + ")" * 25, "too long"),
        ("√" * 1900 + "2", "nested too deeply"),
        ("1" + "±1" * 6, "too many ±"),
        (" or ".join(map(str, range(40))), "32 members"),
        ("9^{9^{9^9}}", "100,000 digits"),
        ("((x+i)^9)^9", "5,000 parts"),
    ],
    ids=lambda text: ascii(text[:16]),
)
def test_past_a_limit_the_limit_is_named(answer, words):
    result = KEYS[0].compare(answer)
    assert result.outcome in ("unreadable", "undecided")
    assert words in result.message
