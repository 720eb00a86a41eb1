"""The review file: what only a person can decide, and what they decided. Each run reads it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from derivations.documents.model import InputError
from derivations.grading.assignment import Assignment
from derivations.grading.labels import leading_label
from derivations.grading.mark import printed, rounded
from derivations.grading.tables import Row, as_csv, read_table, unescaped
from derivations.grading.variants import FORMAT, require_format
from exact.rationals import DataError, rational

IDENTITY = "ID"
"""In place of a question: the row asks whose submission this is."""
IGNORE = "ignore"

_COLUMNS = (
    *("question", "count", "answer", "reason", "key", "out of", "suggested"),
    *("points", "read as", "comment", "students", "covers", "format"),
)
_STUDENTS_LISTED = 100


@dataclass
class Case:
    """One row: a group of equivalent answers."""

    question: str
    answer: str = ""
    reason: str = ""
    key: str = ""
    out_of: str = ""
    suggested: str = ""
    points: Fraction | None = None
    read_as: str = ""
    comment: str = ""
    students: tuple[str, ...] = ()
    covers: tuple[str, ...] = ()
    """Fingerprints of answers. A row that a person adds has none yet, and names its students."""
    place: str = ""
    settled: bool = False

    @property
    def is_ruled(self) -> bool:
        return self.points is not None or bool(self.read_as)


def read_review(path: Path, assignment: Assignment) -> list[Case]:
    """The rows in which a person has written something."""
    if not path.exists():
        return []
    table = read_table(path, lambda cells: "covers" in cells)
    if "format" in table.names:
        for row in table.rows:
            if found := row.cell(table.names.index("format")):
                require_format(found, f"{path}:{row.line}")
    if missing := [name for name in _COLUMNS if name not in table.names]:
        raise InputError(f"{path}:{table.header.line}: the column {missing[0]!r} is missing")
    most = {question.id: question.points for question in assignment.questions}
    cases = []
    for row in table.rows:
        case = _case(row, table.names, f"{path}:{row.line}")
        if not case.is_ruled and not case.comment:
            continue
        if not case.covers and (case.question not in most or not case.students):
            raise InputError(f"{case.place}: a row of your own needs a question and a student")
        if case.points is not None and not 0 <= case.points <= most.get(case.question, case.points):
            raise InputError(
                f"{case.place}: points run from 0 to {printed(most.get(case.question))}"
            )
        cases.append(case)
    return cases


def _case(row: Row, names: Sequence[str], place: str) -> Case:
    cell = {name: unescaped(row.cell(names.index(name))) for name in _COLUMNS}
    try:
        points = rounded(rational(cell["points"].replace(",", "."))) if cell["points"] else None
    except DataError as error:
        raise InputError(f"{place}: points: {error}") from None
    label = leading_label(cell["question"])
    return Case(
        label.id if label else cell["question"],
        cell["answer"],
        cell["reason"],
        cell["key"],
        cell["out of"],
        cell["suggested"],
        points,
        cell["read as"],
        cell["comment"],
        tuple(filter(None, map(str.strip, cell["students"].split(";")))),
        tuple(cell["covers"].split()),
        place,
    )


def review_csv(cases: Iterable[Case]) -> bytes:
    def cells(case: Case) -> list[str]:
        more = ["…"] * (len(case.students) > _STUDENTS_LISTED)
        return [
            *(case.question, str(len(case.students)), case.answer, case.reason, case.key),
            *(case.out_of, case.suggested, printed(case.points), case.read_as, case.comment),
            "; ".join([*case.students[:_STUDENTS_LISTED], *more]),
            " ".join(case.covers),
            str(FORMAT),
        ]

    return as_csv([_COLUMNS, *map(cells, cases)])


class Rulings:
    def __init__(self, cases: Sequence[Case] = ()) -> None:
        self.cases = list(cases)
        self._by_fingerprint = {covered: case for case in cases for covered in case.covers}
        self._by_student = {
            (case.question, student): case
            for case in cases
            if not case.covers
            for student in case.students
        }
        self.questions = {case.question for case in cases}

    def on(self, fingerprint: str, question: str = "", student: str = "") -> Case | None:
        """A ruling on one student comes before one on a group."""
        return self._by_student.get((question, student)) or self._by_fingerprint.get(fingerprint)
