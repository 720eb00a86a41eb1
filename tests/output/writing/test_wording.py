import random

import pytest

from derivations.lecture import Derivation, Eq, Remark, Scalar, Step
from derivations.output.writing.api import write
from derivations.output.writing.as_latex import prose
from derivations.output.writing.wording import Wording


@pytest.mark.parametrize(
    ("reason", "latex"),
    [
        ("so ZᵀZ + λI is a sum", r"so $Z^\top Z + \lambda I$ is a sum"),
        ("‖w_REG‖² falls, as x¹⁰ does", r"$\|w_{\mathrm{REG}}\|^{2}$ falls, as $x^{10}$ does"),
        ("I add a 2 to my_data", r"I add a 2 to my\_data"),
        ("ex_1 and t_2, but w_2", r"ex\_1 and t\_2, but $w_2$"),
        (r"use $\frac{a}{b}$ here", r"use $\frac{a}{b}$ here"),
        ("from $5 to $6", r"from \$5 to \$6"),
        (r"$\input{x}$", r"\$\textbackslash{}input\{x\}\$"),
        ("Größe und 高", r"Größe und {[}U+9AD8{]}\allowbreak{}"),
    ],
)
def test_only_mathematics_becomes_a_formula(reason, latex):
    assert prose(Wording()(reason)) == latex


def test_tex_accepts_any_jumble_of_signs(overfull):
    pieces = [*'wxλ∇‖²ᵀ₀′*_^{}()[]/+−=<√½$%&#\\~"`ąß€ﬁ≥…', " ", " ", "$", "_in", r"\frac", r"\hat"]
    draw = random.Random(6)
    jumbles = (" ".join("".join(draw.choices(pieces, k=4)) for _ in "abc") for _ in range(1500))
    x = Scalar("x")
    steps = (Step(Eq(x + x, 2 * x), "add", ""), *map(Remark, jumbles))
    assert overfull(write(Derivation("Jumbles", steps))) == []
