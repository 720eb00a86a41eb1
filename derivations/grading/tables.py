"""Spreadsheets in and out. Every cell is text, so an ID keeps its leading zeros."""

import csv
import io
import re
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, time, timedelta
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from derivations.documents.model import InputError
from derivations.documents.reading import MAX_BYTES, load

MAX_WORKBOOK_BYTES = 200_000_000
MAX_CELLS = 5_000_000

_HEADER_WITHIN = 30
_EXCEL_HINT = re.compile(r'\A"?sep=(.)"?(?=[\r\n])')
_RUNS_AS_FORMULA = re.compile(r"\s*[=+@-]|[\t\r]")
_HARMLESS = re.compile(r"-[0-9]*(?:[.,][0-9]+)?")


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int | None) -> str:
        return self.cells[column].strip() if column is not None and column < len(self.cells) else ""


@dataclass(frozen=True)
class Table:
    path: Path
    header: Row
    rows: list[Row]
    delimiter: str = ","
    has_bom: bool = False

    @property
    def names(self) -> list[str]:
        return [" ".join(cell.split()) for cell in self.header.cells]

    def column(self, name: str, option: str) -> int:
        """The column with this header, or at this position from 1."""
        names = [each.casefold() for each in self.names]
        if name.strip().casefold() in names:
            return names.index(name.strip().casefold())
        if name.isdecimal() and 1 <= int(name) <= len(names):
            return int(name) - 1
        raise InputError(f"{self.path}: {option}: no column {name!r} among {self.listed()}")

    def listed(self) -> str:
        return ", ".join(repr(name[:30]) for name in self.names[:25] if name)


def read_table(
    path: Path, is_header: Callable[[Sequence[str]], bool], *, trim: bool = True
) -> Table:
    """A CSV or xlsx file. Its header is the first row that `is_header`, or else its first row."""

    def header_in(rows: list[Row]) -> int | None:
        return next((at for at, r in enumerate(rows[:_HEADER_WITHIN]) if is_header(r.cells)), None)

    def fit(delimiter: str) -> tuple[bool, int, int]:
        sample = list(islice(_rows(text, delimiter, path, strict=False), _HEADER_WITHIN))
        widths = Counter(len(row.cells) for row in sample if len(row.cells) > 1)
        width, agreeing = widths.most_common(1)[0] if widths else (0, 0)
        at = header_in(sample)
        return at is not None and len(sample[at].cells) > 1, agreeing, width

    delimiter, has_bom = ",", False
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        sheets = _sheets(path)
        rows = next((s for s in sheets if header_in(s) is not None), sheets[0] if sheets else [])
    else:
        text = load(path).text
        has_bom, text = text.startswith("\ufeff"), text.removeprefix("\ufeff")
        hint, text = _EXCEL_HINT.match(text), _EXCEL_HINT.sub("", text)
        delimiter = hint[1] if hint else max(",;\t|", key=fit)
        rows = list(_rows(text, delimiter, path, strict=True, trim=trim))
    if not rows:
        raise InputError(f"{path}: the file is empty")
    at = header_in(rows) or 0
    return Table(path, rows[at], rows[at + 1 :], delimiter, has_bom)


def _rows(
    text: str, delimiter: str, path: Path, *, strict: bool, trim: bool = True
) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_BYTES))
    lines = io.StringIO(text, newline=None)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=trim, strict=strict)
    line = 1
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}:{line}: {error}; is a quotation mark left open?") from None


def _sheets(path: Path) -> list[list[Row]]:
    from zipfile import ZipFile

    from openpyxl import load_workbook

    try:
        with ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_WORKBOOK_BYTES:
                raise ValueError(f"it unpacks to more than {MAX_WORKBOOK_BYTES // 10**6} MB")
        with warnings.catch_warnings(action="ignore"), path.open("rb") as file:
            sheets, cells = [], 0
            for sheet in load_workbook(file, read_only=True).worksheets:
                sheet.reset_dimensions()
                rows = []
                for line, row in enumerate(sheet.iter_rows(), 1):
                    if (cells := cells + len(row) + 1) > MAX_CELLS:
                        raise ValueError(f"it has more than {MAX_CELLS:,} cells")
                    if any(texts := [_shown(cell.value, cell.number_format) for cell in row]):
                        rows.append(Row(line, texts))
                sheets.append(rows)
            return sheets
    except Exception as error:  # openpyxl's errors share no base class.
        raise InputError(f"{path}: cannot be read as a workbook: {error}") from None


def _shown(value: object, number_format: str | None) -> str:
    """A cell as it was typed, as far as the workbook still knows. A formula stays text."""
    if isinstance(value, date | time | timedelta):
        return f"{value} 00:00:00" if type(value) is date else str(value)
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else str(value)
    text = str(value) if isinstance(value, int) else f"{value:.15g}"
    if zeros := re.fullmatch(r"(0+)(?:\.(0+))?", number_format or ""):
        padded = f"{value:.{len(zeros[2])}f}" if zeros[2] else text.zfill(len(zeros[1]))
        return padded if float(padded) == float(text) else text
    return text


def as_csv(rows: Iterable[Sequence[str]], delimiter: str = ",", *, bom: bool = True) -> bytes:
    """With a BOM, Excel reads the file as UTF-8. No cell can run as a formula."""
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(map(_inert, row) for row in rows)
    return text.getvalue().encode("utf-8-sig" if bom else "utf-8", "replace")


def _inert(cell: str) -> str:
    cell = cell.replace("\0", "\ufffd")
    return f"'{cell}" if _RUNS_AS_FORMULA.match(cell) and not _HARMLESS.fullmatch(cell) else cell


def unescaped(cell: str) -> str:
    """A cell that `as_csv` wrote, or that was typed with the apostrophe that means text."""
    return cell.removeprefix("'")
