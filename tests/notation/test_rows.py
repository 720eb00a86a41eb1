"""A reason beside a row changes no verdict, wherever the term is broken."""

import pytest

import derivations

REASONS = [
    r"\quad \text{(expand)}",
    r"\quad \text{expand}",
    r"\quad [\text{expand}]",
    r"\qquad (7)",
    r"\quad \cdots (7)",
    r"&& \text{by expanding}",
    r"&& \text{since } 1 < 2",
    r"\hspace{1cm} \text{(expand)}",
    r"\quad \leftarrow \text{expand}",
    r", \quad \text{by expanding}",
]
DISPLAYS = [
    r"(t + 3)^2 &= t^2 + 2t § \\ &\quad + 4t + #",
    r"(t + 3)^2 &= t^2 + 8t § \\ & - 2t + # § \\ &= 9 + t(t + 6)",
    r"(t + 3)^2 &= t^2 + 6t + 9 § \\ & + # - 9",
    r"9 (t + 3) &= (t + 3) § \\ & \times #",
]


@pytest.mark.parametrize("reason", REASONS)
@pytest.mark.parametrize("display", DISPLAYS)
def test_a_term_goes_on_past_a_reason(display, reason):
    text = rf"Let $t$ be real. \begin{{align}} {display.replace('§', reason)} \end{{align}}"
    verdicts = [derivations.check(text.replace("#", last)).claims[0].verdict for last in "98"]
    assert verdicts == ["proved", "refuted"]


def test_a_definition_after_where_is_what_goes_on():
    text = r"Let $t$ be real. $$2t + 2 = 2u \quad \text{where} \quad u = t \\ + 1$$"
    assert derivations.check(text).claims[0].verdict == "proved"


def verdicts(text):
    """Of a line that is right with 9 for its §, and wrong with 8."""
    reports = (derivations.check(f"Let $t$ be real.\n\n{text}".replace("§", k)) for k in "98")
    return [
        [claim.verdict for claim in report.claims if claim.verdict != "given"] for report in reports
    ]


@pytest.mark.parametrize(
    "display",
    [
        r"# \;\; t > 0",
        r"# \ \ \ (t > 0)",
        r"# \hspace{2cm} (4)",
        r"# \hfill (4b)",
        r"# \qquad (B.1)",
        r"# \qquad [4]",
        r"# \quad ---(4)",
        r"# \eqno(4)",
        r"# \; for \; all \; t",
        r"(4) \qquad #",
        r"\text{Claim} \quad #",
        r"# \;\;\; 2t = t + t",
        r"# \\ \vdots \\ 2t = t + t",
        r"# \\ \text{done}",
        r"\begin{aligned} & # \\ & -(t + 1) = -t - 1 \end{aligned}",
        r"\begin{aligned} # \\ & t + t \\ &= 2t \end{aligned}",
        r"\begin{multline} (t + 3)^2 = t^2 + 8t \\ - 2t + § = (t + 3)(t + 3) \end{multline}",
        r"(t + 3)^2 = t^2 + 8t - \\ - 2t + §",
        r"(t + 3)^2 \quad = \quad t^2 + 8t \quad - \quad 2t + § \quad = \quad (t + 3)(t + 3)",
        r"3 \cdot 3 = \int_0^1 § \;\; du = 9",
    ],
)
def test_layout_changes_no_verdict(display):
    right, wrong = verdicts("$$" + display.replace("#", "(t + 3)^2 = t^2 + 6t + §") + "$$")
    assert (set(right), wrong[0]) == ({"proved"}, "refuted")


@pytest.mark.parametrize(
    "text",
    [
        "$$(t + 3)^2 = t^2 + 6t$$\n\n$$+ §$$",
        "$(t + 3)^2 = t^2 + 6t + 9$ $- 9 + §$",
        "$(t + 3)^2 = t^2 + 6t$ plus §.",
        "§ + $t^2 + 6t = (t + 3)^2$",
        r"\begin{align} (t + 3)^2 &= t^2 + 6t \intertext{and further} & + § \end{align}",
    ],
)
def test_a_part_of_a_term_is_not_judged_for_the_whole(text):
    assert verdicts(text) == [["unchecked"]] * 2
