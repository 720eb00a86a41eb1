"""`derivations assign`: variants, sheets and solutions for a class."""

from pathlib import Path
from typing import Annotated

import typer

from derivations.cli.grade import AssignmentFile, IdColumn, Jobs, say
from derivations.cli.progress import with_progress
from derivations.output.printable import counted


def assign(
    assignment: AssignmentFile,
    roster: Annotated[
        Path | None,
        typer.Argument(help="A list of IDs, a table with a column of them, or a gradebook."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option("--out", "-o", help="The folder to write; else NAME-assigned.")
    ] = None,
    gradescope: Annotated[
        bool, typer.Option("--gradescope", help="Also build a Gradescope autograder zip.")
    ] = False,
    show_keys: Annotated[
        bool, typer.Option("--show-keys", help="Let the autograder's feedback give the keys.")
    ] = False,
    id_column: IdColumn = None,
    jobs: Jobs = None,
) -> None:
    """Check an assignment's keys, and write each student's sheet and worked solutions."""
    from derivations import grading
    from derivations.grading.variants import variants_path

    out = out or Path(f"{assignment.stem}-assigned")
    done = grading.assign(
        assignment,
        roster,
        out,
        gradescope=gradescope,
        show_keys=show_keys,
        id_column=id_column,
        jobs=jobs,
        progress=with_progress,
    )
    homework = done.assignment
    say(f"{homework.title}: checked the keys of {counted(len(homework.questions), 'question')}.")
    if homework.draws:
        students = counted(len(done.variants.register.people), "student")
        say(f"{students}, {len(done.new)} of them new. Keep {variants_path(homework)} for grading.")
    for note in done.notes:
        say(f"Note: {note}")
    say(f"Wrote {out}: sheets to hand out, solutions{', autograder.zip' * gradescope}.")
