"""The table of marks, and what has changed since the last one."""

from collections.abc import Iterator
from pathlib import Path

from derivations.grading.mark import printed
from derivations.grading.results import Change, Results
from derivations.grading.scripts import Script
from derivations.grading.tables import as_csv, read_table, unescaped

IN_REVIEW = "review"

Marks = dict[str, dict[str, str]]
"""The cells of a table of marks, by student and then by column."""


def _cells(script: Script, results: Results) -> list[str]:
    if not script.answers:
        return [""] * len(results.assignment.questions)
    return [printed(answer.mark.points) or IN_REVIEW for answer in script.answers.values()]


def marks_csv(results: Results) -> bytes:
    assignment = results.assignment
    names = [question.name for question in assignment.questions]
    out_of = printed(assignment.points)
    rows = [
        [
            *(script.student.id, script.student.name, *_cells(script, results)),
            *(printed(script.total), out_of, printed(script.earned) if script.answers else ""),
            "; ".join(script.notes),
        ]
        for script in results.scripts.values()
    ]
    return as_csv([["id", "name", *names, "total", "out of", "so far", "notes"], *rows])


def read_marks(path: Path) -> Marks:
    if not path.exists():
        return {}
    table = read_table(path, lambda cells: "id" in cells)
    return {
        unescaped(row.cell(0)): dict(zip(table.names, row.cells, strict=False))
        for row in table.rows
    }


def changes_since(earlier: Marks, results: Results) -> Iterator[Change]:
    """A student who is new to the table is no change, and one who has gone from it is."""
    names = [*(question.name for question in results.assignment.questions), "total"]
    for student, before in earlier.items():
        script = results.scripts.get(student)
        cells = [*_cells(script, results), printed(script.total)] if script else [""] * len(names)
        for name, after in zip(names, cells, strict=True):
            if before.get(name, "").replace(",", ".") != after:
                yield Change(student, name, before.get(name, ""), after)


def changes_csv(results: Results) -> bytes:
    return as_csv([("id", "question", "before", "after"), *results.changes])
