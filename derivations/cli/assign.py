"""`derivations assign`: variants, sheets and solutions for a class."""

from pathlib import Path

import click

from derivations.cli.grade import ASSIGNMENT, ID_COLUMN, JOBS, say
from derivations.cli.options import PATH, option
from derivations.cli.progress import with_progress
from derivations.output.printable import counted


@click.command()
@ASSIGNMENT
@click.argument(
    "roster",
    type=PATH,
    required=False,
    help="A list of IDs, a table with a column of them, or a gradebook.",
)
@option("--out", "-o", type=PATH, help="The folder to write; else NAME-assigned.")
@option("--gradescope", is_flag=True, help="Also build a Gradescope autograder zip.")
@option("--show-keys", is_flag=True, help="Let the autograder's feedback give the keys.")
@ID_COLUMN
@JOBS
def assign(
    assignment: Path,
    roster: Path | None,
    out: Path | None,
    gradescope: bool,
    show_keys: bool,
    id_column: str | None,
    jobs: int | None,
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
