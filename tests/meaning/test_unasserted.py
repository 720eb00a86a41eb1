"""What a text denies, reports, guesses or leaves blank is not the author's error."""

import pytest

import derivations

PARTS = {
    "SQUARE": "$t^2 = 9$",
    "ROOT": "$t = 3$",
    "SLIP": "$(t + u)^2 = t^2 + u^2$",
}


def verdicts(text):
    for name, formula in PARTS.items():
        text = text.replace(name, formula)
    return {claim.verdict for claim in derivations.check(f"Let $t, u$ be real.\n\n{text}").claims}


@pytest.mark.parametrize(
    "text",
    [
        "SQUARE does not imply ROOT.",
        "SQUARE does not, in general, imply ROOT.",
        "SQUARE need not always imply that ROOT.",
        "From SQUARE we cannot conclude that ROOT.",
        "SQUARE is not enough to deduce ROOT.",
        r"$t^2 = 9 \not\Rightarrow t = 3$",
        "SQUARE, because ROOT.",
        "SQUARE, so perhaps ROOT.",
        "SQUARE, so ROOT is a solution.",
        "SQUARE, so ROOT or $-3$.",
        "There is no reason why SLIP.",
        "One may hope that SLIP.",
        "Beginners often write SLIP.",
        "A classic error is SLIP.",
        "The rule SLIP fails.",
        "Disprove SLIP.",
        "有人以为 SLIP。",
        r"$\sqrt{t^2} \overset{t \ge 0}{=} t$",
        r"$t^2 = 9 \xRightarrow{t > 0} t = 3$",
        r"$|\underbrace{t}_{\ge 0}| = t$",
        r"$\frac{d}{dt} t^5 = \square t^4$",
        r"$\frac{d}{dt} t^5 = 5 t^{\square}$",
        r"$1 + \boxed{\phantom{0}} + 2 = 7$",
        r"$1 + 2 \cancel{=} 4$",
        "$1 + 2 != 4$",
    ],
)
def test_it_is_not_flagged(text):
    assert not verdicts(text) & {"refuted", "doubtful"}


@pytest.mark.parametrize(
    "text",
    [
        "SQUARE implies ROOT.",
        "SQUARE, so the solution is ROOT.",
        "SQUARE, so $t = 4$ is a solution.",
        "SQUARE, because $t = 4$.",
        "It is not hard to see that SLIP.",
        "We do not divide, and get SLIP.",
        "We claim that SLIP.",
        r"$(t + u)^2 \overset{(1)}{=} t^2 + u^2$",
        r"$1 + 2 = 4 \quad \square$",
    ],
)
def test_it_is_still_refuted_where_it_is_asserted(text):
    assert "refuted" in verdicts(text)
