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
