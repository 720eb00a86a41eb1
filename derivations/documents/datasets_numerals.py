"""Numbers as spreadsheets write them. A file has one decimal mark, which its cells reveal."""

import re
from collections.abc import Sequence
from enum import StrEnum
from fractions import Fraction
from typing import NamedTuple

from derivations.documents.model import InputError
from exact.rationals import quoted

MAX_NUMERAL_LENGTH = 200


class Mark(StrEnum):
    POINT = "point"
    COMMA = "comma"


class Cell(NamedTuple):
    text: str
    file: str
    line: int
    column: str

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.file}:{self.line}: {self.column}: {cause}")


def _numeral(mark: str, grouping: str) -> re.Pattern[str]:
    return re.compile(
        rf"(?P<sign>[-+−–]?)(?={mark}?\d)"
        rf"(?P<whole>\d*|[1-9]\d{{0,2}}(?P<gap>[{grouping} '’\u00a0\u2009\u202f])\d{{3}}"
        r"(?:(?P=gap)\d{3})*)"
        rf"(?:{mark}(?P<part>\d*))?(?:[eE](?P<exponent>[-+]?\d{{1,3}}))?(?P<percent>\s?%)?"
    )


_NUMERALS = {Mark.POINT: _numeral(r"\.", ","), Mark.COMMA: _numeral(",", ".")}
_FRACTION = re.compile(
    r"(?P<sign>[-+−–]?)(?:(?P<whole>\d+) +)?(?P<above>\d+) *[/⁄] *(?P<below>0*[1-9]\d*)"
)


def is_numeral(text: str) -> bool:
    patterns = (*_NUMERALS.values(), _FRACTION)
    return len(text) <= MAX_NUMERAL_LENGTH and any(p.fullmatch(text) for p in patterns)


def read_numbers(cells: Sequence[Cell], mark: Mark | None, delimiter: str) -> dict[str, Fraction]:
    """The value of each distinct text among the cells."""
    first = list({cell.text: cell for cell in reversed(cells)}.values())
    first.sort(key=lambda cell: cell.line)
    mark = mark or _decimal_mark(first, delimiter)
    values = {}
    for cell in first:
        if (value := _value(cell.text, mark)) is None:
            raise cell.error(_fault(cell.text, mark))
        values[cell.text] = value
    return values


def _fault(text: str, mark: Mark) -> str:
    if not text:
        return "the cell is empty; fill it in, or delete its row"
    if len(text) > MAX_NUMERAL_LENGTH:
        return f"{quoted(text)} is longer than {MAX_NUMERAL_LENGTH} characters"
    if is_numeral(text):
        return f"{quoted(text)} is not a number in a file whose decimal mark is a {mark}"
    return f"{quoted(text)} is not a number"


def _decimal_mark(cells: Sequence[Cell], delimiter: str) -> Mark:
    """The mark of the first cell that can be read in only one way."""
    ambiguous = None
    for cell in cells:
        point, comma = (_value(cell.text, mark) for mark in Mark)
        if (point is None) != (comma is None):
            return Mark.COMMA if point is None else Mark.POINT
        # Only where semicolons part the cells is 1.234 likely to be over a thousand.
        if point != comma and ("," in cell.text or delimiter == ";"):
            ambiguous = ambiguous or cell
    if ambiguous:
        raise ambiguous.error(
            f"{quoted(ambiguous.text)} may have decimals or thousands; "
            "give --decimal point or --decimal comma"
        )
    return Mark.POINT


def _value(text: str, mark: Mark) -> Fraction | None:
    if len(text) > MAX_NUMERAL_LENGTH:
        return None
    if found := _NUMERALS[mark].fullmatch(text):
        part = found["part"] or ""
        digits = int(found["whole"].replace(found["gap"] or " ", "") + part)
        shift = int(found["exponent"] or 0) - len(part) - (2 if found["percent"] else 0)
        size = Fraction(digits * 10**shift) if shift >= 0 else Fraction(digits, 10**-shift)
    elif found := _FRACTION.fullmatch(text):
        size = int(found["whole"] or 0) + Fraction(int(found["above"]), int(found["below"]))
    else:
        return None
    return size if found["sign"] in ("", "+") else -size
