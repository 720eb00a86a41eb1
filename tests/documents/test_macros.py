import pytest

from derivations.documents import read_text


@pytest.mark.parametrize("format", ["markdown", "latex"])
@pytest.mark.parametrize(
    ("definition", "call", "expected"),
    [
        (r"\newcommand{\w}{\mathbf{w}}", r"\w^2 + \wide", r"\mathbf{w}^2 + \wide"),
        (r"\newcommand*\f[2]{#2/#1}", r"\f{a}b", "b/a"),
        (r"\newcommand{\p}[2][2]{#2^{#1}}", r"\p{a} \p[3]{b}", "a^{2} b^{3}"),
        (r"\renewcommand{\xi}{x^{(i)}}", r"\xi", "x^{(i)}"),
        (r"\def\a{1}\providecommand{\a}{2}\providecommand{\b}{3}", r"\a\b", "13"),
        (r"\def\f#1#2{#1-#2}", r"\f ab", "a-b"),
        (r"\def\f(#1,#2){#2-#1}", r"\f(a,{b,c})", "{b,c}-a"),
        (r"\DeclareMathOperator*{\prox}{prox}", r"\prox", r"\operatorname{prox}"),
        (r"\DeclarePairedDelimiter\p{(}{)}", r"\p*{a}", r"\left( a \right)"),
        (r"\DeclarePairedDelimiter\p{(}{)}", r"\p[\big]{a}", r"\left( a \right)"),
        (r"\DeclarePairedDelimiterX\p[2]{(}{)}{#1,#2}", r"\p{a}{b}", r"\left( a,b \right)"),
        (r"\NewDocumentCommand{\p}{m O{2}}{#1^#2}", r"\p{a} \p{b}[3]", "a^2 b^3"),
        (r"\let\old\vec \renewcommand{\vec}[1]{\old{#1_0}}", r"\vec{a}", r"\vec{a_0}"),
        (r"\def\f#1{(#1)}\def\g{\f}", r"\g{a}", "(a)"),
        (r"\def\f#1{#1\cdot}", r"\f{a}b", r"a\cdot b"),
        (r"\def\s{a+b}", r"\frac\s c", r"\frac{a+b} c"),
        (r"\def\s{a+b}", r"\frac\s\s", r"\frac{a+b}{a+b}"),
        (r"\def\s{a+b}", r"\frac{x^{2}}\s", r"\frac{x^{2}}{a+b}"),
        (r"\newcommand{\s}{\ensuremath{a+b}\xspace}", r"2\s", "2a+b"),
        (r"\def\norm#1{N(#1)}\def\R{r}", r"\norm{\R}", "N(r)"),
        (r"\ifdefined\N \renewcommand{\N}{n} \else \newcommand{\N}{n} \fi", r"\N", "n"),
    ],
)
def test_definitions(outline, definition, call, expected, format):
    wrapped = f"$${definition}$$" if format == "markdown" else definition
    assert outline(f"{wrapped}\n\n${call}$", format) == [f"⟨{expected}⟩"]


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        (r"\norm{w}^2", r"\left\| w \right\|^2"),
        (r"\abs*{x}", r"\left| x \right|"),
        (r"\dv{f}{x}", r"\frac{d f}{d x}"),
        (r"\dv[2]{f}{x}", r"\frac{d^{2} f}{d x^{2}}"),
        (r"\dv{x}(x^2)", r"\frac{d}{d x}(x^2)"),
        (r"\pdv{f}{x}{y}", r"\frac{\partial^2 f}{\partial x \partial y}"),
        (r"\qty(a(b))", r"\left( a(b) \right)"),
        (r"\dd{x} \dd y", r"\mathrm{d} x \mathrm{d} y"),
        (r"\vb{w} \in \R^d", r"\mathbf{w} \in \mathbb{R}^d"),
        (r"a \pause\uncover<2->{= \alert{b}}", "a = b"),
        (r"\argmin_w", r"\operatorname*{argmin}_w"),
    ],
)
def test_standard_macros(outline, call, expected):
    assert outline(f"${call}$") == [f"⟨{expected}⟩"]


def test_markdown_may_define_outside_a_formula(outline):
    assert outline("\\newcommand{\\w}{v_1}\n\nSo $\\w$.") == ["So ⟨v_1⟩."]


def test_the_macros_of_the_context_apply(outline):
    document = read_text(r"$\w$", context=r"$\def\w{v}$ Let $\w > 0$.")
    assert outline(document) == ["⟨v⟩"]
    assert document.context[0].pieces[1].text == "v > 0"


@pytest.mark.parametrize("format", ["markdown", "latex"])
@pytest.mark.parametrize(
    "definition", [r"\def\a{\a\a}", r"\def\a{\a}", r"\def\a{\b{x}}\def\b#1{\b{#1#1}}"]
)
def test_a_runaway_macro_is_left_alone(outline, definition, format):
    document = read_text(rf"${definition}\def\c{{1}}$ $\a = 2$ and $\c$", format=format)
    assert outline(document) == [r"⟨\a = 2⟩ and ⟨1⟩"]
    (note,) = document.notes
    assert note.span.text == r"\a"


def test_a_body_comes_from_its_call_and_an_argument_from_itself():
    (sentence,) = read_text(r"$\def\f#1{g(#1)}$ $1 + \f{abc}$").blocks
    (formula,) = sentence.pieces
    assert formula.text == "1 + g(abc)"
    assert formula.span(4, 5).text == r"\f{abc}"
    assert formula.span(7, 8).text == "b"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"$a = \textcolor<2->{red}{b}$", r"⟨a = \textcolor {red}{b}⟩"),
        (r"$a = b \displaybreak[0] + \smash[b]{c} \mkern3mu + d$", "⟨a = b + {c} + d⟩"),
        (r"$a \xlongequal{!} 2$", r"⟨a \overset{!}{=} 2⟩"),
        (r"\begin{empheq}[box=\fbox]{gather} a \end{empheq}", r"⟦\begin{align} a \end{align}⟧"),
        (r"$\alpha<1$", r"⟨\alpha<1⟩"),
        (r"\begin{dmath} a = b \end{dmath}", r"⟦\begin{align} a = b \end{align}⟧"),
        (
            r"\begin{IEEEeqnarray}{rCl} a &=& b \end{IEEEeqnarray}",
            r"⟦\begin{align} a &=& b \end{align}⟧",
        ),
    ],
)
def test_layout_leaves_no_factor_or_relation_behind(outline, text, expected):
    assert outline(text, "latex") == [expected]
