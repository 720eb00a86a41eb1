import re

import pytest

from derivations.checking.report import Remark, Report
from derivations.output.mathml import typeset
from derivations.output.page import as_page
from derivations.output.results import Results


def test_the_page_stands_alone_and_names_each_verdict(claim):
    page = as_page(Results((Report((claim(),), path="a.md"),)))
    assert "<msup><mi>x</mi><mn>2</mn></msup>" in page
    assert "<b>✗ refuted</b> x + x is not x^2" in page
    assert not re.search(r"<script|<link|src=|href=|url\(", page)


def test_users_text_stays_text(claim):
    tag = "<img src=x onerror=alert(1)>"
    latex = rf"\text{{{tag}}} \href{{javascript:x}}{{y}} \text{{&#x3c;img>}}"
    nasty = claim(latex=latex, message=tag, fix=tag, read_as=tag, code=tag, path=tag)
    page = as_page(Results((Report((nasty,), (Remark(1, 1, tag),), tag + "2"),), (tag,)))
    assert "<img" not in page
    assert "href" not in page
    assert "<mtext>&lt;img" in page


def test_alignment_is_dropped_but_a_matrix_keeps_its_cells():
    markup = typeset(r"a &= \\ \begin{pmatrix}1&2\\3&4\end{pmatrix} \label{z} \end{align}")
    assert markup.count("<mtd>") == 4
    assert not re.search("&amp;|label|align", markup)


@pytest.mark.parametrize("latex", [r"\left( x^", "{" * 2000, "x" * 5000])
def test_what_cannot_be_typeset_is_shown_as_written(latex):
    assert typeset(latex) == f"<code>{latex}</code>"


def test_an_exponent_stands_on_the_whole_matrix():
    assert "<msup><mrow><mo>[</mo>" in typeset(r"\begin{bmatrix}1\end{bmatrix}^2")


def test_a_report_shows_itself_in_jupyter(claim):
    fragment = Report((claim(),))._repr_html_()
    assert "<math" in fragment
    assert "<html" not in fragment
