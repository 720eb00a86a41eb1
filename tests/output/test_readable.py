import pytest

from derivations.output.mathml import typeset
from derivations.output.readable import readable
from derivations.output.results import evidence


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"\frac{\lambda}{N} w^\top w", "(λ/N) wᵀw"),
        (r"\frac{a + b}{2} \le \sqrt{x}", "(a + b)/2 ≤ √x"),
        (r"\lVert Z w - y \rVert^{2} \ne \mathbf{0}", "‖Z w − y‖² ≠ 0"),
        (r"x^{n + 1} + w_{0} + E_{in}", "x^(n + 1) + w₀ + E_in"),
        (r"\frac{1}{2 a} x", "(1/(2 a)) x"),
        (r"\begin{bmatrix} 1 & 2 \\ 3 & 4 \end{bmatrix}^{-1}", "[1 2; 3 4]⁻¹"),
        (r"\frac{a", "a/()"),
    ],
)
def test_latex_as_plain_text(latex, text):
    assert readable(latex) == text


def test_a_missing_hypothesis_is_shown_in_words(claim):
    told = claim(fix=None, missing_hypothesis=r"A^\top A \text{ is invertible}")
    assert evidence(told)[-1] == "fix: assume AᵀA is invertible"


def test_only_the_bars_that_tex_would_stretch_are_stretched():
    assert typeset(r"\lVert w \rVert + \frac{a}{b}").count('stretchy="false"') == 2
    assert 'stretchy="false"' not in typeset(r"\begin{bmatrix} 1 \\[1ex] 2 \end{bmatrix}")
    assert "1ex" not in typeset(r"\begin{bmatrix} 1 \\[1ex] 2 \end{bmatrix}")
