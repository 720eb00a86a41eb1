"""Results as a compiler would print them."""

from collections.abc import Iterator
from unicodedata import category, east_asian_width

from derivations.checking.report import CheckedClaim, Verdict
from derivations.output.printable import printable
from derivations.output.results import Results, evidence, path_of, position, reasoning

_BEFORE, _UNDER, _AFTER = 60, 80, 20
"""How many characters of a long line are shown before, of and after a claim."""

_ANSI_COLOURS = {
    Verdict.PROVED: 32,
    Verdict.TESTED: 36,
    Verdict.REFUTED: 31,
    Verdict.DOUBTFUL: 33,
    Verdict.GIVEN: 34,
    Verdict.UNCHECKED: 35,
}


def as_text(results: Results, *, colour: bool = False) -> str:
    lines = []
    for report in results.reports:
        for remark in report.remarks:
            place = f"{path_of(remark, report)}:{position(remark)}"
            lines.append(printable(f"{place}: note: {remark.message}"))
        for claim in filter(results.shows, report.claims):
            lines += *_message(path_of(claim, report), claim, results.verbose, colour), ""
    return "\n".join([*lines, results.summary])


def _message(path: str, claim: CheckedClaim, verbose: bool, colour: bool) -> Iterator[str]:
    def painted(text: str) -> str:
        return f"\x1b[1;{_ANSI_COLOURS[claim.verdict]}m{text}\x1b[0m" if colour else text

    place = printable(f"{path}:{position(claim)}")
    yield f"{place}: {painted(claim.verdict)} {printable(f'[{claim.code}] {claim.message}')}"
    before, under, after = _excerpt(claim)
    number = f"{claim.line:5}"
    yield f"{number} │ {before}{under}{after}"
    carets = "^" * max(1, _width(under))
    yield f"{' ' * len(number)} │ {' ' * _width(before)}{painted(carets)}"
    for detail in evidence(claim) + (reasoning(claim) if verbose else []):
        yield f"   {printable(detail)}"


def _excerpt(claim: CheckedClaim) -> tuple[str, str, str]:
    """The claim's first line, in three parts: before the claim, the claim, and after it."""
    line, start = claim.source_line, claim.column - 1
    end = min(claim.end_column - 1 if claim.end_line == claim.line else len(line), start + _UNDER)
    before = "…" * (start > _BEFORE) + line[max(0, start - _BEFORE) : start]
    after = line[end : end + _AFTER] + "…" * (len(line) > end + _AFTER)
    return printable(before), printable(line[start:end]), printable(after)


def _width(text: str) -> int:
    """Columns on a terminal: two for a Chinese character, none for an accent."""
    visible = (character for character in text if category(character) not in ("Mn", "Cf"))
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in visible)
