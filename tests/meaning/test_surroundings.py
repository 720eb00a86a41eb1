"""A line that needs a condition is not refuted if the text states that condition near it."""

import pytest

import derivations

PARTS = {
    "ROOT": r"$\sqrt{t^2} = t$",
    "FORM": r"$\nabla_v v^\top M v = 2Mv$",
    "SQUARE": "$(M + K)^2 = M^2 + 2MK + K^2$",
}
DECLARED = r"Let $t, u$ be real and $M, K \in \mathbb{R}^{d \times d}$."


def verdicts(text):
    for name, formula in PARTS.items():
        text = text.replace(name, formula)
    return {claim.verdict for claim in derivations.check(f"{DECLARED}\n\n{text}").claims}


@pytest.mark.parametrize(
    "text",
    [
        "Since they commute, SQUARE.",
        "In the symmetric case, FORM.",
        "Then FORM. Here $M$ is symmetric.",
        "Then FORM. This step uses symmetry.",
        "All matrices are symmetric.\n\n# Slopes\n\nThen FORM.",
        "# Symmetric matrices\n\nThen FORM.",
        "For symmetric $M$:\n\n- FORM",
        "| rule | when |\n|-|-|\n| ROOT | $t > 0$ |",
        "For positive numbers, ROOT.",
        "## Case $t > 0$\n\nThen ROOT.",
        "If $t > 0$, all is simple. We have ROOT.",
        "ROOT. This is valid for $t > 0$.",
        "ROOT because $t > 0$.",
        "In the first quadrant, $|t| + |u| = t + u$.",
        r"Absorbing the factor, $\frac{d}{dt} t^2 = t$.",
    ],
)
def test_it_is_not_flagged(text):
    assert not verdicts(text) & {"refuted", "doubtful"}


@pytest.mark.parametrize(
    "text",
    [
        "Matrices need not commute. Then SQUARE.",
        "Let $K$ be symmetric. Then FORM.",
        "Then FORM. If $M$ is symmetric, more can be said.",
        "All numbers are positive. Then FORM.",
        "| rule | when |\n|-|-|\n| ROOT | $t < 0$ |",
        "If $t > 0$, then $|t| = t$.\n\nWe have ROOT.",
        "ROOT. Here $u > 0$.",
        "# Positive numbers\n\n# Others\n\nLet $t$ be real. Then ROOT.",
    ],
)
def test_another_condition_does_not_save_it(text):
    assert "refuted" in verdicts(text)
