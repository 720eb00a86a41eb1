from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import derivations

HANDOUT = (Path(__file__).parents[2] / "examples" / "handout-with-slips.md").read_text()
SAVED_OTHERWISE = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "BOM": lambda text: "\ufeff" + text,
    "no-break spaces": lambda text: text.replace(" = ", "\u00a0=\u00a0").replace("e $", "e\u00a0$"),
    "zero-width spaces": lambda text: text.replace(" + ", " +\u200b ").replace("Let", "\u200bLet"),
    "Unicode minus": lambda text: text.replace(" - ", " − ").replace("{-1}", "{−1}"),
}
PIECES = [
    *[
        "x",
        "y",
        "A",
        "w_i",
        "2",
        "0.5",
        "+",
        "-",
        "=",
        "<",
        "^",
        "_",
        "{",
        "}",
        "(",
        ")",
        "[",
        "]",
        "|",
        ",",
        "'",
        "!",
        "&",
        "/",
        "\\\\",
    ],
    *[
        r"\frac",
        r"\sum",
        r"\int",
        r"\nabla",
        r"\top",
        r"\dots",
        r"\min",
        r"\lim",
        r"\ln",
        r"\mathbb{E}",
        r"\in",
        r"\sim",
        r"\implies",
        r"dx",
        r"\|",
    ],
    *(r"\begin{pmatrix}", r"\end{pmatrix}", r"\text{ if }", "$ so $", "$. Let $", "$ be real, $"),
]


def verdicts(report):
    return [(claim.line, claim.verdict, claim.code) for claim in report.claims]


@pytest.mark.parametrize("saved", SAVED_OTHERWISE)
def test_how_a_file_was_saved_changes_no_verdict(saved, tmp_path):
    path = tmp_path / "l'été à deux.md"
    path.write_bytes(SAVED_OTHERWISE[saved](HANDOUT).encode())
    assert verdicts(derivations.check_file(path)) == verdicts(derivations.check(HANDOUT))


def test_a_span_runs_from_the_sign_to_the_end_of_the_right_side():
    first, second = derivations.check("So\n$1 + 1 = 2 < 30$").claims
    assert (first.line, first.column, first.end_column) == (2, 8, 11)
    assert (second.column, second.end_line, second.end_column) == (12, 2, 16)


def test_an_unreadable_formula_names_its_place_and_costs_nothing_else():
    broken, whole = derivations.check(r"$1 = \frob 2$ and $2 + 2 = 5$").claims
    assert (broken.verdict, broken.code) == ("unchecked", "unreadable")
    assert broken.message == r"\frob is not known (line 1, column 6)"
    assert whole.verdict == "refuted"


def test_the_context_is_read_but_not_reported():
    [claim] = derivations.check("$2k = 6$", context="Let $k = 3$.").claims
    assert claim.verdict == "proved"


@pytest.mark.parametrize(
    "formula",
    [
        "9^{9^{9^9}} = 1",
        "10^{10}! = 1",
        r"\sum_{n=1}^{10^{12}} \sin(n^2) = 1",
        "1" * 5000 + " = 1",
        "(" * 10_000 + "1" + ")" * 10_000 + " = 1",
        "-" * 10_000 + "1 = 1",
    ],
    ids=range(6),
)
def test_a_formula_past_a_limit_is_unchecked(formula):
    [claim] = derivations.check(f"${formula}$").claims
    assert claim.verdict == "unchecked"
    assert claim.code in ("too-large", "unreadable")


@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=14))
def test_any_text_gets_a_report(pieces):
    report = derivations.check(f"Then ${' '.join(pieces)} = x$.")
    assert all(claim.code != "internal-error" for claim in report.claims)
