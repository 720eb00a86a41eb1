import pytest

from derivations.checking.comparison import Context, compare
from derivations.terms.latex import latex
from derivations.tutor.misconceptions import MISCONCEPTIONS

PROSE = r"Let $Z \in \mathbb{R}^{N \times d}$, $w \in \mathbb{R}^d$, $\lambda > 0$, and $a$ real."


def versions(name, right):
    return MISCONCEPTIONS[name].versions(Context(PROSE).read(right).tree)


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("lambda-over-N", r"\frac{2\lambda}{N} w", r"2\lambda w"),
        ("lost-factor-2", r"\frac{2\lambda}{N} w", r"\frac{\lambda}{N} w"),
        ("lost-factor-2", r"\frac{a}{1 + \lambda}", r"\frac{2a}{2 + \lambda}"),
        ("gram-transposed", r"\lambda Z^\top Z", r"\lambda Z Z^\top"),
        ("bias-penalised", r"\frac{a}{N}", r"\frac{a}{N + \lambda}"),
        ("threshold-doubled", r"\max(|a| - \lambda/2, 0)", r"\max(|a| - \lambda, 0)"),
        ("orthonormal", r"Z^\top Z w", "w"),
    ],
)
def test_a_misconception_leads_to_its_answer(name, right, wrong):
    found = [compare(wrong, latex(version), PROSE).outcome for version in versions(name, right)]
    assert "equal" in found


@pytest.mark.parametrize("name", MISCONCEPTIONS)
def test_it_leaves_alone_what_it_is_not_about(name):
    assert not versions(name, "a^2 + 1")
    assert not versions(name, r"\frac{d}{d\lambda} \lambda^3")
