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
        (SCALARS, r"1 - \frac{1}{1+a}", r"\frac{1}{1+a}", r"\frac{a}{1+a}"),
        (SCALARS, r"\frac{d}{dx} \frac{a x^2}{4}", r"\frac{x}{2a}", r"\frac{x a}{2}"),
        (SCALARS, r"\frac{d}{dx} \ln(ax)", r"\frac{a}{x}", r"\frac{1}{x}"),
        (SCALARS, r"\frac{d}{dx} \frac{x}{1+x}", r"\frac{1}{1+x}", r"\frac{1}{(1+x)^2}"),
        (SCALARS, r"\frac{d}{dx} \frac{1}{2x^2}", r"-\frac{1}{x^2}", r"-\frac{1}{x^3}"),
        (SCALARS, "e^{a+b}", "e^a + e^b", "e^a e^b"),
        (SCALARS, "(e^a)^b", "e^{a+b}", "e^{ab}"),
        (SCALARS, "x^2 + 2ax + a^2", "(x - a)(x - a)", "(x + a)(x + a)"),
        (
            FAMILIES,
            r"\sum_{i=1}^n (p_i - \bar{p})^2",
            r"\sum_{i=1}^n p_i^2 - \bar{p}^2",
            r"\sum_{i=1}^n p_i^2 - n \bar{p}^2",
        ),
        (MATRICES, r"\det(3A)", r"3\det(A)", r"3^{d}\det(A)"),
        ("", r"\nabla_x (x^T A x)", "2Ax", "(A + A^T)x"),
        (
            FAMILIES,
            r"(\sum_{i=1}^n p_i)^2",
            r"\sum_{i=1}^n p_i^2 + \sum_{1\le i<j\le n} p_i p_j",
            r"\sum_{i=1}^n p_i^2 + 2\sum_{1\le i<j\le n} p_i p_j",
        ),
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


@pytest.mark.parametrize(
    ("context", "wrong", "narrower"),
    [
        (FAMILIES, r"(\sum_{i=1}^n p_i)^2 = \sum_{i=1}^n p_i^2", r"\sum_{i=1}^{1/n} p_i^2"),
        (SCALARS, r"-|x| - |y| = -|x + y| - 1", r"-|x| - |y| + \sqrt{-x^2}"),
        ("", r"\|A x\|^2 = x^\top x", r"x^\top A A x"),
    ],
)
def test_an_edit_may_not_avoid_the_values_or_sizes_where_the_claim_fails(
    monkeypatch, context, wrong, narrower
):
    def only(slips, **_):
        yield slips.side.put(slips.side.tree, narrower)

    monkeypatch.setattr(search.Slips, "changes", only)
    monkeypatch.setattr(search.Trials, "holds", lambda trials, claim: True)
    monkeypatch.setattr(search.Values, "solved", lambda values: ())
    monkeypatch.setattr(search._Mender, "of_left_side", lambda mender: None)
    assert checked(context, wrong).fix is None


def test_a_constant_that_would_close_the_gap_is_no_rival_to_a_slip():
    claim = checked(SCALARS, "(x-1)^2 = x^2 - 2x - 1")
    assert (claim.fix, claim.edit.new) == ("x^2 - 2x + 1", "+")


def test_a_function_is_mistaken_only_for_a_function():
    context = r"Let $f$ and $g$ be functions, and $x \in \mathbb{R}$."
    assert checked(context, "(f(x)+g(x))^2 - f(x)^2 = 2f(x)g(x) + f(x)^2").fix.endswith("g(x)^2")
    assert checked(context, "x(x + g(x)) = f(x) + x g(x)").fix != "x(x) + x g(x)"


def test_a_term_that_a_step_drops_is_not_struck_from_the_left():
    assert (
        checked(SCALARS, r"(x - \sin y)^3 + (x - \sin y) = x^3 + x").fix != "(x)^3 + (x) = x^3 + x"
    )


def test_a_fruitless_search_reads_few_edits_afresh(monkeypatch):
    afresh, calls = search.Rereader.afresh, []
    monkeypatch.setattr(search.Rereader, "afresh", lambda *x: calls.append(x) or afresh(*x))
    claim = checked(SCALARS, "(a+b+x)^3 = a^2 y + 5 b x^2 - 7 a b + y^4")
    assert (claim.verdict, claim.fix) == ("refuted", None)
    assert len(calls) < 5


def test_a_fix_that_says_nothing_is_not_offered():
    assert checked(SCALARS, r"\sin(x + y) = \sin(x - y)").fix is None
    assert checked(SCALARS, r"x^2 - x(x - 1) = x \frac{a}{b}").fix not in (
        r"x \frac{a}{a}",
        r"x \frac{b}{b}",
    )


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
