"""`derivations grade`: marks, feedback and a class report from a class's submissions."""

from pathlib import Path

import click

from derivations.cli.options import PATH, option
from derivations.cli.progress import with_progress
from derivations.documents.model import InputError
from derivations.output.printable import counted, printable

ASSIGNMENT = click.argument("assignment", type=PATH, help="The assignment, in Markdown.")
ID_COLUMN = option("--id-column", help="The column of student IDs, if it is not found by itself.")
JOBS = option("--jobs", type=click.IntRange(1, 64), help="Processes; else one for each core.")

_CHANGES_SHOWN = 10


def say(line: str) -> None:
    click.echo(printable(line))


@click.command()
@ASSIGNMENT
@click.argument(
    "submissions",
    type=PATH,
    nargs=-1,
    required=True,
    help="A CSV, xlsx, folder or zip. In a later one, attempts are later.",
)
@option("--out", "-o", type=PATH, help="The folder of results; else NAME-graded.")
@option("--gradebook", type=PATH, help="A sheet exported from Canvas or Moodle, to fill in.")
@option("--gradebook-column", help="Its column to fill, if not the one with this title.")
@ID_COLUMN
@option(
    "--column", multiple=True, metavar="QUESTION=HEADER", help="The column that answers a question."
)
@option("--show-keys", is_flag=True, help="Give keys and solutions in the feedback.")
@JOBS
def grade(
    assignment: Path,
    submissions: tuple[Path, ...],
    out: Path | None,
    gradebook: Path | None,
    gradebook_column: str | None,
    id_column: str | None,
    column: tuple[str, ...],
    show_keys: bool,
    jobs: int | None,
) -> None:
    """Grade a class. What cannot be read or decided goes to review, and never scores zero."""
    from derivations import grading

    if any("=" not in each for each in column):
        raise InputError('--column: write the question and the header, as in "2=Your weights"')
    pairs = (each.partition("=") for each in column)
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
