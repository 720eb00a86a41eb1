import pytest

from derivations.notation.layout import Chain, lay_out
from derivations.notation.parser import parse
from derivations.notation.syntax import Kind, Unreadable


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (r"\frac12", r"\dfrac{1}{2}"),
        (r"{a \over b}", r"\frac{a}{b}"),
        ("x_i^2", "x^{2}_{i}"),
        ("x²", "x^2"),
        (r"\left( a \right)", r"\bigl(a\bigr)"),
        ("||w||", r"\lVert w \rVert"),
        (r"\hat{\beta_1}", r"\hat\beta_1"),
        (r"\bm w", r"{\bf w}"),
        (r"a \, \color{red} \underbrace{b}_{= 0}", "ab"),
        (r"1{,}000", "1000"),
        (r"f^\prime", "f'"),
    ],
)
def test_what_looks_the_same_is_the_same(first, second):
    assert parse(first) == parse(second)


@pytest.mark.parametrize(
    ("text", "offset", "cause"),
    [
        ("a + (b", 4, "never closed"),
        ("a +", 3, "a term is missing"),
        (r"a \nosuch b", 2, "not known"),
        (r"\frac{a}", 7, "an argument is missing"),
    ],
)
def test_a_fault_has_a_place_and_a_cause(text, offset, cause):
    with pytest.raises(Unreadable, match=cause) as fault:
        parse(text)
    assert fault.value.offset == offset


def test_an_upright_df_is_a_name_outside_calculus():
    assert parse(r"\mathrm{df}").kind is Kind.WORD
    assert len(parse(r"\int \mathrm{df}").parts) == 3


@pytest.mark.parametrize(
    ("text", "signs"),
    [
        (r"a = b \le c", [2]),
        (r"a = b, \quad c = d", [1, 1]),
        (r"a &= b \\ &+ c", [1]),
        (r"a &= b \\ c &= d", [1, 1]),
        (r"a = b \text{ where } c > 0", [1, 1]),
        (r"\sum_{i=1}^n x_i", [0]),
    ],
)
def test_a_formula_is_cut_into_chains(text, signs):
    assert [len(item.signs) for item in lay_out(text) if isinstance(item, Chain)] == signs
