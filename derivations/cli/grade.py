"""`derivations grade`: marks, feedback and a class report from a class's submissions."""

from pathlib import Path
from typing import Annotated

import typer

from derivations.cli.progress import with_progress
from derivations.documents.model import InputError
from derivations.output.printable import counted, printable

AssignmentFile = Annotated[Path, typer.Argument(help="The assignment, in Markdown.")]
IdColumn = Annotated[
    str | None, typer.Option(help="The column of student IDs, if it is not found by itself.")
]
Jobs = Annotated[int | None, typer.Option(min=1, max=64, help="Processes; else one for each core.")]

_CHANGES_SHOWN = 10


def say(line: str) -> None:
    typer.echo(printable(line))


def grade(
    assignment: AssignmentFile,
    submissions: Annotated[
        list[Path],
        typer.Argument(help="A CSV, xlsx, folder or zip. In a later one, attempts are later."),
    ],
    out: Annotated[
        Path | None, typer.Option("--out", "-o", help="The folder of results; else NAME-graded.")
    ] = None,
    gradebook: Annotated[
        Path | None, typer.Option(help="A sheet exported from Canvas or Moodle, to fill in.")
    ] = None,
    gradebook_column: Annotated[
        str | None, typer.Option(help="Its column to fill, if not the one with this title.")
    ] = None,
    id_column: IdColumn = None,
    column: Annotated[
        list[str] | None,
        typer.Option(help="The column that answers a question.", metavar="QUESTION=HEADER"),
    ] = None,
    show_keys: Annotated[
        bool, typer.Option("--show-keys", help="Give keys and solutions in the feedback.")
    ] = False,
    jobs: Jobs = None,
) -> None:
    """Grade a class. What cannot be read or decided goes to review, and never scores zero."""
    from derivations import grading

    if any("=" not in each for each in column or ()):
        raise InputError('--column: write the question and the header, as in "2=Your weights"')
    pairs = (each.partition("=") for each in column or ())
    out = out or Path(f"{assignment.stem}-graded")
    results = grading.grade(
        assignment,
        submissions,
        out,
        gradebook=gradebook,
        gradebook_column=gradebook_column,
        id_column=id_column,
        columns={number.strip().lower().removeprefix("q"): name for number, _, name in pairs},
        show_keys=show_keys,
        jobs=jobs,
        progress=with_progress,
    )
    scripts = results.handed_in
    absent = len(results.scripts) - len(scripts)
    say(
        f"{results.assignment.title}: graded {counted(len(scripts), 'student')}"
        + f"; {absent:,} handed nothing in" * bool(absent)
        + "."
    )
    for note in results.notes:
        say(f"Note: {note}")
    for alert in results.alerts:
        say(f"Check the key of question {alert.question}: {alert.message}.")
    if changed := list(dict.fromkeys(change.student for change in results.changes)):
        listed = ", ".join(changed[:_CHANGES_SHOWN]) + ", …" * (len(changed) > _CHANGES_SHOWN)
        say(f"Marks changed for {counted(len(changed), 'student')}: {listed}. See changes.csv.")
    if results.open_cases:
        waiting = [script for script in scripts if script.waiting]
        say(
            f"To review: {counted(len(results.open_cases), 'row')}, holding back the total of "
            f"{counted(len(waiting), 'student')}. Rule in {out / 'review.csv'}, and grade again."
        )
    say(f"Wrote {out}: marks.csv, {'gradebook.csv, ' * bool(gradebook)}report.html, feedback.")
