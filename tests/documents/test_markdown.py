import pytest

from derivations.documents import read_text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"So $a$, \(b\), $$c$$ and \[d=1\].", "So ⟨a⟩, ⟨b⟩, ⟦c⟧ and ⟦d=1⟧."),
        (r"\begin{align*}a &= b\end{align*}", r"⟦\begin{align*}a &= b\end{align*}⟧"),
        ("$$a$$$$b$$", "⟦a⟧⟦b⟧"),
        ("$a$$b$", "⟨a⟩⟨b⟩"),
        ("So $ a = 1 $ and $ b$ and $2 + c $.", "So ⟨a = 1⟩ and ⟨b⟩ and ⟨2 + c⟩."),
        ("So $2 ab$ and $3 xy + 1$.", "So ⟨2 ab⟩ and ⟨3 xy + 1⟩."),
        (r"$a \text{ if $b$}$", r"⟨a \text{ if $b$}⟩"),
        ("So $`a_1`$ and {math}`b`.", "So ⟨a_1⟩ and ⟨b⟩."),
        (r"So \\(a = \\{1\\}\\).", r"So ⟨a = \{1\}⟩."),
        ("```math\na = b\n```", "⟦a = b⟧"),
        ("$$\na\n- b\n=\n\nc\n$$", "⟦a - b = c⟧"),
        ("\\[a \\\\[2pt] b\\]", "⟦a \\\\[2pt] b⟧"),
        ("> So\n> $$\n> a\n> > b\n> $$", "So ⟦a > b⟧"),
        ("$$\na\n> b\n$$", "⟦a > b⟧"),
        (r"$a\_1 &lt; b^\* + \text{n\_a}$", r"⟨a_1 < b^* + \text{n\_a}⟩"),
        ("$$a % b = c\n= d$$", "⟦a = d⟧"),
        ("$5% = 0.05$", "⟨5% = 0.05⟩"),
        ("$a\u200b\u00a0=\ufeff b$", "⟨a = b⟩"),
    ],
)
def test_formulas(outline, text, expected):
    assert outline(text) == [expected]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("From $5 to $10.", "From $5 to $10."),
        ("It is $5-$10, or 3$ and 4$.", "It is $5-$10, or 3$ and 4$."),
        ("It costs $5, so $x = 5$.", "It costs $5, so ⟨x = 5⟩."),
        ("It costs $5 each ($x$).", "It costs $5 each (⟨x⟩)."),
        (r"It costs \$5 and $\$6 = x$.", r"It costs $5 and ⟨\$6 = x⟩."),
        ("Run `echo $a = $b` or ``a`$b$``.", "Run code or code."),
        ("Not ~~$1 = 2$~~ this.", "Not this."),
        ("$$1 = 2$$ (false)", "⟦1 = 2⟧ (false)"),
        ("Not <!-- $a = b$ --> this.", "Not this."),
        (r"As \[said before\].", "As [said before]."),
        ("See https://example.org/$a/$b now.", "See https://example.org/$a/$b now."),
    ],
)
def test_what_is_no_formula(outline, text, expected):
    assert outline(text) == [expected]
    assert not read_text(text).notes


@pytest.mark.parametrize(
    "hidden",
    [
        "```python\n$a = b$\n\n```",
        "````\n```\n$a$\n```\n````",
        "~~~\n$a$\n~~~",
        "```{r, echo=FALSE}\nd$a = d$b\n```",
        "```{code-cell} ipython3\n$a$\n```",
        "    d$a = d$b\n\n    $c$ + 1",
        "<!--\n$$a$$\n\n$b$\n-->",
        "<pre>\n$a$\n</pre>",
        "{% comment %} $a$ {% endcomment %}",
    ],
)
def test_code_and_comments_are_skipped(outline, hidden):
    assert outline(f"One.\n\n{hidden}\n\nTwo.") == ["One.", "Two."]


def test_an_empty_line_separates_the_equations_of_a_math_directive(outline):
    assert outline("```{math}\na = b\n\nc = d\n```") == ["⟦a = b⟧⟦c = d⟧"]


def test_front_matter_is_skipped_but_a_rule_is_not(outline):
    assert outline("---\ntitle: $a = b$\n---\nOne.") == ["One."]
    assert outline("---\n$a = b$\n\n---\nOne.") == ["⟨a = b⟩", "One."]


@pytest.mark.parametrize("opener", ["$$", "$", r"\[", r"\(", r"\begin{align}"])
def test_an_unclosed_formula_swallows_nothing(outline, opener):
    text = f"So {opener}a = b\n\nThen we get $$c = d$$ and \\[e = f\\] and $g$."
    assert outline(text)[-1] == "Then we get ⟦c = d⟧ and ⟦e = f⟧ and ⟨g⟩."
    (note,) = read_text(text).notes
    assert note.span.text == opener


def test_an_unclosed_dollar_spares_the_next_formula(outline):
    assert outline("Let $x = 1 and then $y = 2$.") == ["Let $x = 1 and then ⟨y = 2⟩."]


def test_markup_is_reduced_to_its_text(outline):
    text = "**A** _b_ [c $x$](u_(v)) <span class='k'>d</span> e_f 2*3 &amp;![g](h.png)[^1]."
    assert outline(text) == ["A b c ⟨x⟩ d e_f 2*3 &."]


@pytest.mark.parametrize(
    ("written", "label"),
    [
        (r"\eqref{a_b}", "a_b"),
        (r"\ref{a}", "a"),
        (r"\cref{a}", "a"),
        (":eqref:`a_b`", "a_b"),
        ("{eq}`a`", "a"),
        ("@eq-a", "eq-a"),
        (r"\@ref(eq:a)", "eq:a"),
        ("[](#a)", "a"),
    ],
)
def test_references(outline, written, label):
    assert outline(f"By {written}.") == [rf"By \eqref{{{label}}}."]


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("$$x$$\n:eqlabel:`a`", "a"),
        ("$$x$$ {#eq-a}", "eq-a"),
        ("$$x$$ (a)", "a"),
        ("$$\nx\n$$ (ridge)", "ridge"),
        ("```{math} x\n---\nlabel: a\n---\n```", "a"),
        ("```{math}\n:label: a\nx\n```", "a"),
        (r"$$x (\#eq:a)$$", "eq:a"),
    ],
)
def test_labels(outline, text, label):
    assert outline(text) == [f"⟦x #{label}⟧"]


@pytest.mark.parametrize(
    ("text", "environment"),
    [
        ("::: {#thm-ridge}\nIn.\n:::", "theorem"),
        ("::: {.proof}\n::: callout-tip\nIn.\n:::\n:::", "proof"),
        ("```{theorem, name='Ridge'}\nIn.\n```", "theorem"),
        ("````{prf:definition} Ridge\n:label: r\n```\n$a$\n```\nIn.\n````", "definition"),
        (":::{note}\nIn.\n:::", ""),
        ("!!! note\n\n    In.\n", ""),
    ],
)
def test_blocks_of_prose(text, environment):
    inside, after = read_text(f"{text}\nOut.").blocks
    assert (inside.pieces[0].text, inside.environment) == ("In.", environment)
    assert (after.pieces[0].text, after.environment) == ("Out.", "")


def test_list_items():
    blocks = read_text("1. One.\n   - Inner.\n\n   Back.\n2) Two.\n\n• Dot.\n\nOut.").blocks
    assert [(block.pieces[0].text, block.item, block.numbered) for block in blocks] == [
        ("One.", 1, True),
        ("Inner.", 2, False),
        ("Back.", 1, True),
        ("Two.", 3, True),
        ("Dot.", 4, False),
        ("Out.", None, False),
    ]


def test_marked_headings(outline):
    text = "## On $x$ {#sec-x}\nOne.\n\nUnder\n===\nTwo."
    assert outline(text) == ["#2 On ⟨x⟩", "One.", "#1 Under", "Two."]


def test_a_short_line_alone_is_a_heading(outline):
    assert outline("One.\n\nThe role of $x$\n\nTwo.")[1] == "#0 The role of ⟨x⟩"
    assert outline("One.\n2. Ridge Regression\nTwo.")[1] == "#0 Ridge Regression"


@pytest.mark.parametrize(
    "text",
    [
        "$x + y$\n\nTwo.",
        "Take $x = 1$\n\nTwo.",
        "We find\n\n$$x$$",
        "We find\n\n$x = 1$",
        "It is\n\n- A.",
    ],
)
def test_what_is_no_heading(outline, text):
    assert not any(block.startswith("#") for block in outline(f"One.\n\n{text}"))


def test_pipe_table(outline):
    text = "| $x$ | $|x|$ |\n|--:|---|\n| $5 | $6 |\n| $P(a\\|b)$ | $\\|w\\|$ |\n| 1 |\n\nOut."
    rows = [["⟨x⟩", "⟨|x|⟩"], ["$5", "$6"], ["⟨P(a|b)⟩", r"⟨\|w\|⟩"], ["1", ""]]
    assert outline(text) == [rows, "Out."]


def test_tab_table(outline):
    assert outline("\t$a$\nrow\t1\nOut.") == [[["", "⟨a⟩"], ["row", "1"]], "Out."]
    assert outline("1.\tOne.\n2.\tTwo.") == ["One.", "Two."]


def test_directives(outline):
    text = "<!-- derivations: let $N = 3$ -->\nIf $a$ then <!-- derivations: claim -->\n$$b$$"
    assert outline(text) == ["!let ⟨N = 3⟩", "!claim", "If ⟨a⟩ then ⟦b⟧"]
    assert outline("$$a$$\n<!-- derivations: skip -->\n$$b$$") == ["⟦a⟧", "!skip", "⟦b⟧"]


def test_an_unknown_directive_is_a_note():
    (note,) = read_text("<!-- derivations: ignore -->").notes
    assert "let, assume, claim, skip, reset" in note.message


def test_a_line_that_begins_with_a_percent_sign_is_a_comment(outline):
    text = "Then $a = b$.\n% Then $a = c$.\n% derivations: skip\n"
    assert outline(text) == ["Then ⟨a = b⟩.", "!skip"]


def test_a_dollar_in_inline_code_closes_no_formula(outline):
    assert outline("So $b = `r d$b`$ and $c$.") == ["So ⟨b = `r d$b`⟩ and ⟨c⟩."]
