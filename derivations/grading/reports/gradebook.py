"""The sheet that a teacher exported from Canvas or Moodle, with one column filled in."""

import re
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING

from derivations.documents.model import InputError
from derivations.grading.assignment import Assignment
from derivations.grading.labels import squeezed
from derivations.grading.mark import printed, rounded
from derivations.grading.people import Identities, Person, Register, has_id_column, maximum_column
from derivations.grading.tables import Row, as_csv, read_table

if TYPE_CHECKING:
    from derivations.grading.results import Results

_GRADE_ITEM = re.compile(r"(?:(?:Assignment|Quiz): )?(?P<title>.*) \((?:\d+|Real)\)")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")


class Gradebook:
    def __init__(self, path: Path, assignment: Assignment, column: str | None) -> None:
        self._table = table = read_table(path, has_id_column, trim=False)
        self._identities = Identities(table)
        self._rows = [(row, self._identities.of(row)) for row in table.rows]
        self._maximum = maximum_column(table) if self._identities.moodle is not None else None
        self._points = assignment.points
        if column:
            self._column = table.column(column, "--gradebook-column")
        elif self._maximum:  # In every language, Moodle puts the grade before its maximum.
            self._column = self._maximum - 1
        else:
            self._column = self._column_titled(assignment.title)

    @property
    def people(self) -> list[Person]:
        return [person for _, person in self._rows if person]

    def _column_titled(self, title: str) -> int:
        table = self._table
        matches = {at: _GRADE_ITEM.fullmatch(name) for at, name in enumerate(table.names)}
        items = {at: m["title"] for at, m in matches.items() if m and " total" not in m["title"]}
        titles = dict(enumerate(table.names)) | items
        found = [at for at, name in titles.items() if squeezed(name) == squeezed(title)]
        # A lone column of another title is filled only if that overwrites nobody's grade.
        if not found and len(items) == 1:
            found = [
                at
                for at in items
                if not any(_NUMBER.fullmatch(row.cell(at)) for row, person in self._rows if person)
            ]
        if len(found) != 1:
            listed = ", ".join(repr(table.names[at]) for at in items) or table.listed()
            raise InputError(
                f"{table.path}: no one column is titled {title!r}; "
                f"choose among {listed} with --gradebook-column"
            )
        return found[0]

    def _out_of(self, row: Row) -> str:
        """Moodle gives it in each row, and Canvas in a row of its own above the students."""
        if self._maximum:
            return row.cell(self._maximum)
        above = (each.cell(self._column) for each, person in self._rows[:3] if person is None)
        return next((cell for cell in above if _NUMBER.fullmatch(cell)), "")

    def filled(self, results: "Results") -> tuple[bytes, list[str]]:
        """The sheet and notes on it. A cell is left as it was while its student is in review."""
        register = Register(script.student for script in results.scripts.values())
        missing = {script.student.id for script in results.handed_in}
        rows, scales = [self._table.header.cells], set()
        for row, person in self._rows:
            cells = row.cells + [""] * (self._column + 1 - len(row.cells))
            rows.append(cells)
            if person and (known := register.find(person)):
                missing.discard(known.id)
                if (total := results.scripts[known.id].total) is not None:
                    cells[self._column], scale = self._scaled(total, self._out_of(row))
                    scales.add(scale)
        notes = [f"marks are scaled to {printed(each)}" for each in sorted(scales - {self._points})]
        notes += [f"it has no row for {', '.join(sorted(missing)[:20])}"] * bool(missing)
        content = as_csv(rows, self._table.delimiter, bom=self._table.has_bom)
        return content, [f"{self._table.path.name}: {note}" for note in notes]

    def _scaled(self, total: Fraction, out_of: str) -> tuple[str, Fraction]:
        """The cell, with the sheet's own decimal mark, and what it is out of."""
        scale = Fraction(out_of.replace(",", ".") or 0) or self._points
        has_comma = "," in out_of or (not out_of and self._table.delimiter == ";")
        cell = printed(rounded(total * scale / (self._points or 1)))
        return cell.replace(".", "," if has_comma else "."), scale
