"""A table with a row for each attempt, as a form or a quiz exports it."""

import re
from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path

from derivations.documents.model import InputError
from derivations.grading.assignment import Question
from derivations.grading.labels import leading_label, squeezed
from derivations.grading.people import Identities, has_id_column
from derivations.grading.submissions.model import Response, Submission, response
from derivations.grading.submissions.webpages import looks_like_html, page_text
from derivations.grading.tables import Row, Table, read_table

_CANVAS_QUESTION = re.compile(r"\d{3,}: ")
_MOODLE_RESPONSE = re.compile(r"(?:response|antwort|réponse|respuesta) \d+", re.IGNORECASE)
_NOT_AN_ANSWER = re.compile(
    r"(?:points|feedback|grade|right answer)(?: ?[-/]| \d|$)"
    r"|.*(?:\[(?:score|feedback)\]| /[\d.,]+)$"
    r"|question [\d.]+ (?:score|weight|graded\?|submitted at)$"
    r"|(?:total |n )?(?:score|points|\w*correct)$"
    r"|\d+[.,]0+$"
    r"|(?:section|state|status|start|time taken|duration|last modified|unnamed)\b.{0,12}$",
    re.IGNORECASE,
)
_TIME_HEADERS = (
    *("timestamp", "submitted", "submittedat", "submittedon", "submissiontime", "completiontime"),
    *("completed", "zeitstempel", "beendet", "horodateur", "marcatemporal", "date", "time"),
)
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = re.compile(
    rf"\d\d?[- .]+{_MONTH}(?:[- ]\d+)?|{_MONTH}[- ]\d+|\d\d?([/.])\d\d?\1(?:19|20)\d\d"
    r"|\d{4}-\d\d-\d\d(?: [\d:]+)?|\d\d?:\d\d:\d\d|#[A-Z/0]+[!?]|#N/A",
    re.IGNORECASE,
)


def read_form(
    path: Path, questions: Sequence[Question], id_column: str | None, chosen: Mapping[str, str]
) -> tuple[list[Submission], list[str]]:
    def is_header(cells: Sequence[str]) -> bool:
        return id_column in cells or (has_id_column(cells) and sum(map(bool, cells)) > 1)

    table = read_table(path, is_header)
    identities = Identities(table, id_column)
    headers = list(map(squeezed, table.names))
    attempt = headers.index("attempt") if "attempt" in headers else None
    clock = next((headers.index(name) for name in _TIME_HEADERS if name in headers), None)
    notes: list[str] = []
    taken = identities.columns | {attempt, clock}
    columns = _answer_columns(table, questions, chosen, taken, notes)
    times = _times(table, clock, notes)
    submissions = []
    for row, time in zip(table.rows, times, strict=True):
        person = identities.of(row)
        responses = {id: _response(row, at, table) for id, at in columns.items()}
        is_header_again = row.cells == table.header.cells
        if not is_header_again and (person or any(each.text for each in responses.values())):
            number = int(row.cell(attempt)) if re.fullmatch("[0-9]{1,6}", row.cell(attempt)) else 0
            source, people = f"{path.name}:{row.line}", (person,) if person else ()
            submissions.append(Submission(people, source, responses, (number, time, row.line)))
    return submissions, notes


def _response(row: Row, column: int, table: Table) -> Response:
    text = row.cell(column)
    if any(map(str.strip, row.cells[len(table.header.cells) :])):
        problem = "its row has more cells than the header; a cell may lack its quotation marks"
        return Response(table.delimiter.join(row.cells)[:500], problem=problem)
    if _DATE.fullmatch(text):
        return Response(text, problem="a spreadsheet has turned what was typed into something else")
    if looks_like_html(text):
        text, has_pictures = page_text(text)
        if has_pictures:
            return Response(text[:500], problem="it holds a picture, or broken markup")
    # Moodle writes a dash for no answer, and an apostrophe keeps `-x` or `=x` from being a formula.
    return response("" if text == "-" else re.sub(r"\A['=]+", "", text))


def _answer_columns(
    table: Table,
    questions: Sequence[Question],
    chosen: Mapping[str, str],
    taken: set[int | None],
    notes: list[str],
) -> dict[str, int]:
    columns = {id: table.column(name, "--column") for id, name in chosen.items()}
    if strangers := columns.keys() - {question.id for question in questions}:
        raise InputError(f"--column: the assignment has no question {min(strangers)}")
    free = {
        at: name
        for at, name in enumerate(table.names)
        if name
        and at not in taken
        and at not in columns.values()
        and not _NOT_AN_ANSWER.match(name)
    }
    by_position = {at: name for at, name in free.items() if _MOODLE_RESPONSE.fullmatch(name)}
    of_canvas = {at: n.split(": ", 1)[1] for at, n in free.items() if _CANVAS_QUESTION.match(n)}
    free = by_position or of_canvas or free
    left = [question for question in questions if question.id not in columns]
    if by_position and len(by_position) == len(left):
        return columns | {question.id: at for question, at in zip(left, free, strict=True)}
    named = {q.id: _columns_for(q, free) for q in left}
    if not any(named.values()) and len(free) == len(left):
        notes.append(f"{table.path.name}: no column names a question, so they are taken in order")
        named = {question.id: [at] for question, at in zip(left, free, strict=True)}
    for id, found in named.items():
        if len(found) != 1 or found[0] in columns.values():
            raise InputError(
                f"{table.path}:{table.header.line}: {'no single' if found else 'no'} column for "
                f'question {id} among {table.listed()}; name it with --column "{id}=HEADER"'
            )
        columns[id] = found[0]
    return columns


def _columns_for(question: Question, headers: Mapping[int, str]) -> list[int]:
    labels = {at: leading_label(name) for at, name in headers.items()}
    numbered = {at: it.id for at, it in labels.items() if it and (it.worded or it.stopped)}
    title, opening = squeezed(question.title), squeezed(question.text)[:40]
    others = {at: squeezed(name) for at, name in headers.items() if at not in numbered}
    return (
        [at for at, id in numbered.items() if id == question.id]
        or [at for at, name in others.items() if title and name == title]
        or [at for at, name in others.items() if title and name.startswith(title)]
        or [at for at, name in others.items() if opening and name.startswith(opening)]
    )


def _times(table: Table, column: int | None, notes: list[str]) -> list[float]:
    """Day and month are read in the order that puts the whole class closest together in time."""
    from dateutil.parser import parse

    cells = [row.cell(column) for row in table.rows]
    stamps = {cell for cell in cells if any(map(str.isdigit, cell))}
    if all(re.fullmatch(r"[0-9]{5,}(?:[.,][0-9]+)?", stamp) for stamp in stamps):  # Serial dates.
        return [float(cell.replace(",", ".")) if cell in stamps else 0.0 for cell in cells]
    start = datetime(2000, 1, 1)
    try:
        readings = [
            {
                stamp: (
                    parse(stamp, dayfirst=day, ignoretz=True, default=start) - start
                ).total_seconds()
                for stamp in stamps
            }
            for day in (False, True)
        ]
    except (ValueError, OverflowError):
        notes.append(
            f"{table.path.name}: its times cannot be read, so a later row is a later attempt"
        )
        return [0.0] * len(cells)
    seconds = min(readings, key=lambda r: max(r.values(), default=0) - min(r.values(), default=0))
    return [seconds.get(cell, 0.0) for cell in cells]
