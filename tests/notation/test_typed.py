"""Whatever the notation, a typed line ends in the syntax tree of its LaTeX."""

import pytest

from derivations.notation.parser import parse
from derivations.notation.syntax import Unreadable
from derivations.notation.typed import Names, Typed

NAMES = Names.of(
    map(parse, ["Z", "w", "x", "N", r"\lambda", "w_{REG}", "E_{in}", "w^*"]),
    arrays={"Z": ("N", "d"), "w": ("d",)},
)


@pytest.mark.parametrize(
    ("latex", "spellings"),
    [
        (r"Z^\top \cdot w", ["Z.T @ w", "Z'*w", "Z.'*w", "Z⊤·w", "Z^t * w"]),
        (r"N\lambda x^{-10}", ["N lambda x^-10", "Nlambda x**(-10)", "Nλx⁻¹⁰", "N lam x^{-10}"]),
        (r"\sqrt{x} \le w_{REG}", ["sqrt(x) <= w_reg", "√x ≤ w_REG", "np.sqrt(x) <= w_{reg}"]),
        (r"\begin{bmatrix}1&-2\\3&x\end{bmatrix}", ["[1 -2; 3 x]", "[[1, -2], [3, x]]"]),
        (r"w - w^*", ["w - w*", "w - w_star", "w − wstar"]),
        (r"\frac{d E_{in}}{d\lambda} = 0", ["dE_in/dlambda = 0", "dE_in/dλ == 0"]),
        (r"\nabla (x) = \int_{-1}^{1} x dx", ["grad (x) = int_-1^1 x dx"]),
        (r"\lVert w \rVert_{1}", ["norm(w, 1)", "‖w‖₁", "np.linalg.norm(w, ord=1)"]),
        (r"Z \odot Z", ["Z .* Z"]),
        (r"1/2 \cdot x", ["1/2 x", "1/2*x"]),
        (r"1/N \cdot Z", ["1/NZ"]),
    ],
)
def test_one_tree(latex, spellings):
    assert [Typed(text, NAMES).tree for text in spellings] == [parse(latex)] * len(spellings)


@pytest.mark.parametrize(
    ("text", "usual", "rival"),
    [
        ("1/2 x", r"1/2 \cdot x", "1/(2x)"),
        ("e^2x", "e^2 x", "e^{2x}"),
        ("x^1/2", "x^1/2", "x^{1/2}"),
        ("√2x", r"\sqrt2 x", r"\sqrt{2x}"),
    ],
)
def test_a_doubtful_spelling_offers_its_other_reading(text, usual, rival):
    typed = Typed(text, NAMES)
    assert typed.tree == parse(usual)
    assert [other.tree for other in typed.rivals()] == [parse(rival)]


@pytest.mark.parametrize(
    "text", ["1/2x", "x/2N", "2,361", "x2", "x => 1", "(x", "x]", "nonsense", ""]
)
def test_what_would_take_a_guess_is_refused(text):
    with pytest.raises(Unreadable):
        Typed(text, NAMES)
