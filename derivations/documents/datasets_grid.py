"""Find the table in a delimited file: its delimiter, its header, and its rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, takewhile
from typing import NamedTuple

from derivations.documents.datasets_numerals import Cell, is_numeral
from derivations.documents.model import InputError
from exact.rationals import quoted

_DELIMITERS = "\t;,|"
_SAMPLE_LINES = 200
_EXCEL_HINT = re.compile(r'\A"?sep=(.)"?(?=[\r\n])')


class _Row(NamedTuple):
    line: int
    cells: list[str]
    """Without the empty ones at the end."""


@dataclass(frozen=True, eq=False)
class Column:
    position: int
    name: str
    named: bool
    """False if the header has no name for it, so that `name` is made from its position."""
    cells: tuple[Cell, ...]


@dataclass(frozen=True)
class Grid:
    columns: tuple[Column, ...]
    delimiter: str
    has_header: bool
    notes: tuple[str, ...]


def read_grid(text: str, file: str, header_line: int | None) -> Grid:
    """`header_line` counts from 1; 0 means that there is no header, and None that it is sought."""
    text = text.removeprefix("\ufeff")
    hint = _EXCEL_HINT.match(text)
    text = _EXCEL_HINT.sub("", text)
    delimiter = hint[1] if hint else _delimiter(text, file)
    rows = list(_rows(text, delimiter, file, strict=True))
    if not rows:
        raise InputError(f"{file}: the file is empty")
    header = _find_header(rows, file) if header_line is None else _at(rows, header_line, file)
    title = [row.line for row in rows if header and row.line < header.line]
    body = rows[len(title) + 1 :] if header else rows
    if not body:
        raise InputError(f"{file}: no rows of numbers were found")
    notes = []
    if title:
        lines = f"lines {title[0]} to {title[-1]}" if len(title) > 1 else f"line {title[0]}"
        notes.append(f"Skipped {lines} above the header, as a title.")
    columns = _columns(header.cells if header else None, body, delimiter, file)
    if not header:
        _refuse_missed_header(columns)
        notes.append("There is no header, so the columns are named by their positions.")
    return Grid(columns, delimiter, header is not None, tuple(notes))


def _delimiter(text: str, file: str) -> str:
    """The delimiter that yields the most numbers; spaces only if no other splits any off."""
    sample = "".join(islice(io.StringIO(text, newline=None), _SAMPLE_LINES))

    def numbers(delimiter: str) -> int:
        rows = _rows(sample, delimiter, file, strict=False)
        return sum(sum(map(is_numeral, row.cells)) for row in rows if len(row.cells) > 1)

    return max(_DELIMITERS, key=numbers) if any(map(numbers, _DELIMITERS)) else " "


def _rows(text: str, delimiter: str, file: str, *, strict: bool) -> Iterator[_Row]:
    """The rows that hold anything."""
    lines = io.StringIO(text, newline=None)
    reader = csv.reader(
        (line.strip() + "\n" for line in lines) if delimiter == " " else lines,
        delimiter=delimiter,
        skipinitialspace=True,
        strict=strict,
    )
    line = 1
    try:
        for raw in reader:
            cells = [cell.strip() for cell in raw]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield _Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{file}:{line}: {error}; is a quotation mark left open?") from None


def _at(rows: list[_Row], line: int, file: str) -> _Row | None:
    header = next((row for row in rows if row.line == line), None)
    if line and header is None:
        raise InputError(f"{file}:{line}: there is no header on this line")
    return header


def _find_header(rows: list[_Row], file: str) -> _Row | None:
    """Of the rows above the first row of data, the first of the fullest."""
    width = _usual_width(rows)

    def is_data(row: _Row) -> bool:
        return len(row.cells) >= width and any(map(is_numeral, row.cells))

    above = list(takewhile(lambda row: not is_data(row), rows))
    if not above and width > 2 and rows[0].cells == [str(k) for k in range(width)]:
        raise InputError(
            f"{file}:{rows[0].line}: 0, 1, 2… may be column names or data; "
            f"give --header-line {rows[0].line}, or 0 for no header"
        )
    wordy = [row for row in above if not all(is_numeral(cell) for cell in row.cells if cell)]
    return max(wordy, key=_fullness, default=None)


def _fullness(row: _Row) -> tuple[int, bool]:
    return sum(map(bool, row.cells)), not row.cells[0].startswith("#")


def _usual_width(rows: list[_Row]) -> int:
    widths = Counter(len(row.cells) for row in rows if any(map(is_numeral, row.cells)))
    return max(widths, key=lambda width: (widths[width], width), default=1)


def _columns(
    header: list[str] | None, body: list[_Row], delimiter: str, file: str
) -> tuple[Column, ...]:
    names = [""] * _usual_width(body) if header is None else [_printable(name) for name in header]
    if header is not None and _lacks_index_name(names, body, delimiter):
        names.insert(0, "")
    for row in body:
        if len(row.cells) > len(names):
            raise InputError(
                f"{file}:{row.line}: {len(row.cells)} cells in a table of {len(names)} columns; "
                "a column lacks its name, or a cell with a delimiter in it lacks quotation marks"
            )
    columns = []
    for k, name in enumerate(names):
        where = f"column {k + 1} ({name})" if name else f"column {k + 1}"
        cells = tuple(
            Cell(row.cells[k] if k < len(row.cells) else "", file, row.line, where) for row in body
        )
        if name or any(cell.text for cell in cells):
            columns.append(Column(k + 1, name or f"column {k + 1}", bool(name), cells))
    return tuple(columns)


def _refuse_missed_header(columns: tuple[Column, ...]) -> None:
    """A first row of both words and numbers may be a title, a header, or data with a fault."""
    for column in columns:
        first, last = column.cells[0], column.cells[-1]
        if first.text and not is_numeral(first.text) and is_numeral(last.text):
            raise first.error(
                f"{quoted(first.text)} is not a number; if this line is not data, "
                "say where the column names are with --header-line"
            )


def _lacks_index_name(names: list[str], body: list[_Row], delimiter: str) -> bool:
    """R writes row names without a heading, so that its header is one cell short.

    Between commas, a column of unquoted decimal commas looks the same, so there the names must be
    words, or the table must have decimal points.
    """
    labels = [row.cells[0] for row in body]
    if any(len(row.cells) != len(names) + 1 for row in body) or len(set(labels)) < len(labels):
        return False
    may_count = delimiter != "," or any("." in cell for row in body for cell in row.cells)
    return all(not is_numeral(label) or (may_count and label.isdigit()) for label in labels)


def _printable(name: str) -> str:
    return "".join(filter(str.isprintable, " ".join(name.split())))
