import pytest

from derivations.checking.report import Remark, Report, Verdict
from derivations.output.messages import as_text
from derivations.output.results import Results


def results(*claims, **options):
    return Results((Report(claims, path="a.md"),), **options)


def test_a_refutation(claim):
    assert as_text(results(claim(missing_hypothesis="x = 2"))).splitlines() == [
        "a.md:3:12: refuted [algebra] x + x is not x^2",
        "    3 │ Now $x + x = x^2$.",
        "      │            ^^^^^",
        "   at x = 1: left 2, right 1",
        "   fix: 2x    or assume x = 2",
        "",
        "1 claim in 1 file: 0 proved, 0 tested, 1 refuted, 0 doubtful, 0 given, 0 unchecked",
    ]


@pytest.mark.parametrize(
    ("verdict", "shown", "code", "strict_code"),
    [
        (Verdict.PROVED, False, 0, 0),
        (Verdict.TESTED, False, 0, 0),
        (Verdict.GIVEN, False, 0, 0),
        (Verdict.UNCHECKED, False, 0, 1),
        (Verdict.DOUBTFUL, True, 0, 1),
        (Verdict.REFUTED, True, 1, 1),
    ],
)
def test_what_is_shown_and_what_fails(claim, verdict, shown, code, strict_code):
    plain, strict = (results(claim(verdict=verdict), strict=strict) for strict in (False, True))
    assert ("a.md:3" in as_text(plain), plain.exit_code) == (shown, code)
    assert ("a.md:3" in as_text(strict), strict.exit_code) == (bool(strict_code), strict_code)


def test_verbose_gives_the_reasoning(claim):
    proved = claim(verdict=Verdict.PROVED, method="rings", facts=("x > 0",), conditions=("y ≠ 0",))
    lines = as_text(results(proved, verbose=True)).splitlines()
    expected = {"read as: x + x = x^{2}", "method: rings", "using: x > 0", "provided: y ≠ 0"}
    assert expected <= {line.strip() for line in lines}


def test_carets_stand_under_the_claim_after_wide_characters_and_in_long_lines(claim):
    line = "x" * 200 + "设\t$a = b$" + "y" * 200
    _, source, carets, *_ = as_text(
        results(claim(source_line=line, column=206, end_column=209))
    ).splitlines()
    assert len(source) < 110
    assert carets.index("^^^") == source.index("= b") + 1


def test_control_characters_never_reach_the_terminal(claim):
    nasty = "\x1b[2J\x07\x9b\u202e\ud800\r"
    report = Report(
        (claim(message=nasty, source_line=nasty, fix=nasty, read_as=nasty),),
        (Remark(1, 1, nasty, cell=2),),
        nasty,
    )
    text = as_text(Results((report,), verbose=True))
    assert text.replace("\n", "").isprintable()
    assert ":cell 2:1:1: note:" in text
