import pytest

import derivations
from derivations.checking.repairs import search

SCALARS = r"Let $a, b, x, y \in \mathbb{R}$."
MATRICES = r"Let $A, B \in \mathbb{R}^{d \times d}$ and $u, v \in \mathbb{R}^d$."
FAMILIES = r"Let $p_i, q_i \in \mathbb{R}$ and $c \in \mathbb{R}$."


def checked(context, relation):
    return derivations.check(f"Then ${relation}$.", context=context).claims[-1]


@pytest.mark.parametrize(
    ("context", "left", "wrong", "right"),
    [
        (SCALARS, "(a-b)^2", "a^2 + 2ab + b^2", "a^2 - 2ab + b^2"),
        (SCALARS, "(a+b)^2", "a^2 + ab + b^2", "a^2 + 2ab + b^2"),
        (SCALARS, "(a+b)^2", "a^2 + 2ab + b", "a^2 + 2ab + b^2"),
        (SCALARS, "(a+b)^2", "a^2 + 2ax + b^2", "a^2 + 2ab + b^2"),
        (SCALARS, "(x+7)^2", "x^2 + 14x + 41", "x^2 + 14x + 49"),
        (SCALARS, "(x+1)^5 - x^5 - 1", "5x^4+x^3+10x^2+5x", "5x^4+10x^3+10x^2+5x"),
        (SCALARS, "x(x+1)", "2x^2 + x", "x^2 + x"),
        (SCALARS, r"\frac{d}{dx} x^3", "x^2", "3x^2"),
        (SCALARS, r"\int_0^a x^3 \, dx", r"\frac{1}{3} a^4", r"\frac{1}{4} a^4"),
        (SCALARS, r"\int_0^a x^7 \, dx", r"2 a^8", r"\frac{1}{8} a^8"),
        (SCALARS, r"\frac{d}{dx} \sin(ax)", r"\cos(ax)", r"a \cos(ax)"),
        (SCALARS, r"\frac{d}{dx} \sin(2x)", r"2\sin(2x)", r"2\cos(2x)"),
        (SCALARS, r"\sqrt{4x^2}", "2x", "2|x|"),
        (SCALARS, "a(x+y)", "ax + ay + a", "ax + ay"),
        (SCALARS, "x(1+b) + y(1+b)^2", "x(1+a) + y(1+a)(1+a)", "x(1+b) + y(1+b)(1+b)"),
        (SCALARS, "x^3 - 2x^2 + x", "x(x+1)(x+1)", "x(x-1)(x-1)"),
        (SCALARS, "x^2 + 6x + 2", "(x+3)^2", "(x+3)^2 - 7"),
        (FAMILIES, r"\prod_{i=1}^n (c p_i)", r"c \prod_{i=1}^n p_i", r"c^{n} \prod_{i=1}^n p_i"),
        (SCALARS, "(2x+4)/2", r"2(\frac{x}{2} + 2)", r"2(\frac{x}{2} + 1)"),
        (MATRICES, r"u^\top u", r"\|u\|_2", r"\|u\|_2^2"),
        (MATRICES, r"\|Au\|^2", r"\sum_{i=1}^d (Au)_i", r"\sum_{i=1}^d (Au)_i^2"),
        (MATRICES, r"(AB)^\top", r"A^\top B^\top", r"B^\top A^\top"),
        (MATRICES, r"\nabla_u (v^T A u)", "A v", "A^T v"),
        (MATRICES, r"\nabla_u (u^\top A u)", "2Au", r"(A + A^\top)u"),
        (FAMILIES, r"\sum_{i=1}^n (p_i + c)", r"\sum_{i=1}^n p_i + c", r"\sum_{i=1}^n p_i + n c"),
        (FAMILIES, r"\sum_{i=1}^n (p_i - p_{i-1})", "p_n - p_1", "p_n - p_0"),
        (FAMILIES, r"\sum_{i=0}^{n-1} p_{i+1}", r"\sum_{i=1}^n q_i", r"\sum_{i=1}^n p_i"),
        ("", r"\frac12 + \frac13", r"\tfrac{2}{5}", r"\tfrac{5}{6}"),
        ("", r"\frac{2}{3}", "0.666", "0.667"),
        ("", r"\frac{1}{8}", r"13.5\%", r"12.5\%"),
        ("", r"\frac{1}{700}", r"1.34 \times 10^{-3}", r"1.43 \times 10^{-3}"),
    ],
)
def test_one_slip_is_mended_in_the_authors_notation(context, left, wrong, right):
    assert checked(context, f"{left} = {wrong}").fix == right
    assert checked(context, f"{left} = {right}").verdict.holds


def test_a_value_with_no_short_numeral_is_given_as_approximate():
    assert checked("", r"\ln 10 = 2").fix == r"\approx 2.303"


def test_an_inequality_is_not_mended_by_making_it_slack():
    assert checked(SCALARS, r"x^2 + 4 \ge 8x").fix == "4x"
    assert checked(SCALARS, r"x^2 + 3 \ge 4x").fix is None


def test_an_inequality_first_tries_another_sign():
    assert checked(SCALARS, "x^2 + y^2 > 2xy").fix == r"\ge 2xy"
    assert checked(SCALARS, r"x^2 + y^2 \le 2xy").fix == r"\ge 2xy"


def test_a_slip_on_the_left_is_shown_with_the_whole_relation_and_never_applied():
    claim = checked(SCALARS, "(x + 2)(x + 3) = x^2 - x - 6")
    assert (claim.fix, claim.edit) == ("(x + 2)(x - 3) = x^2 - x - 6", None)


def test_a_fix_that_says_nothing_is_not_offered():
    assert checked(SCALARS, r"\sin(x + y) = \sin(x - y)").fix is None


@pytest.mark.parametrize(
    ("context", "relation", "hypothesis"),
    [
        (MATRICES, r"u^\top A v = v^\top A u", r"A \text{ is symmetric}"),
        (MATRICES, "(A+B)(A-B) = A^2 - B^2", "A B = B A"),
        (SCALARS, r"\sqrt{x^2} = x", "x > 0"),
        (SCALARS, "(x+1)^2 = x^2 + 1", None),
    ],
)
def test_one_further_hypothesis_is_named(context, relation, hypothesis):
    assert checked(context, relation).missing_hypothesis == hypothesis


def test_a_fault_in_the_search_costs_only_the_fix(monkeypatch):
    monkeypatch.setattr(search, "parse", lambda text: 1 / 0)
    claim = checked(SCALARS, "(a-b)^2 = a^2 + 2ab + b^2")
    assert (claim.verdict, claim.fix) == ("refuted", None)
