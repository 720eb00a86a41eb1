"""Setting an assignment: variants, sheets, worked solutions and the Gradescope autograder."""

from collections.abc import Iterable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from derivations.documents.model import InputError
from derivations.grading.assignment import Assignment, load_assignment
from derivations.grading.keys import checked_keys
from derivations.grading.marking.drawing import draw
from derivations.grading.people import Person, read_roster
from derivations.grading.pool import Failure, Pool, Progress, shown
from derivations.grading.staging import file_stem, staged
from derivations.grading.variants import Variants, load_variants, variants_path

EVERYONE = "everyone"

_SECONDS_TO_DRAW = 60.0


@dataclass(frozen=True)
class Assigned:
    assignment: Assignment
    variants: Variants
    new: tuple[str, ...]
    """The students for whom anything was drawn in this run."""
    notes: tuple[str, ...]


def assign(
    assignment: str | PathLike[str],
    roster: str | PathLike[str] | Iterable[str] | None,
    out: str | PathLike[str],
    *,
    gradescope: bool = False,
    show_keys: bool = False,
    id_column: str | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Assigned:
    """`roster` is a file or a list of IDs. Students of earlier runs stay, with the data they have.

    Raises `InputError`, before anything is written, if a file or a key is at fault.
    """
    from derivations.grading.gradescope.archive import autograder_zip  # Workers need neither.
    from derivations.grading.reports.sheets import sheet_files

    homework = load_assignment(assignment)
    variants = load_variants(homework)
    if isinstance(roster, str | PathLike):
        variants.register.enrol(read_roster(Path(roster), id_column))
    elif roster is not None:
        variants.register.enrol([Person(id) for id in roster])
    if homework.draws and not variants.register.people:
        raise InputError(f"{homework.path}: it draws data for each student, so give a roster")
    with Pool(jobs, _SECONDS_TO_DRAW, progress) as pool:
        new = _draw_missing(homework, variants, pool)
        students = sorted(variants.register.people) if homework.draws else [EVERYONE]
        data = {student: variants.data(homework, student) for student in students}
        keys, notes = checked_keys(homework, data.items(), pool)
    with staged(Path(out)) as stage:
        for student in shown(progress, students, len(students), "Writing sheets"):
            owner = student if homework.draws else ""
            for folder, suffix, text in sheet_files(homework, owner, data[student], keys):
                stage.write(f"{folder}/{file_stem(student)}{suffix}", text)
        if gradescope:
            stage.write("autograder.zip", autograder_zip(homework, variants, show_keys))
        # The variants are stored first, so that no sheet exists whose data could be lost.
        if variants.register.people:
            with staged((path := variants_path(homework)).parent) as beside:
                beside.write(path.name, variants.as_json())
    return Assigned(homework, variants, new, tuple(notes))


def _draw_missing(assignment: Assignment, variants: Variants, pool: Pool) -> tuple[str, ...]:
    stored = {student: variants.drawn.get(student, {}) for student in variants.register.people}
    new = sorted(student for student in stored if assignment.draws.keys() - stored[student].keys())
    # One student goes first, so that data which can never be good are refused quickly.
    for students in (new[:1], new[1:]):
        jobs = [(assignment, student, stored[student]) for student in students]
        for student, drawn in zip(students, pool.map(draw, jobs, "Drawing"), strict=True):
            if isinstance(drawn, Failure):
                raise InputError(f"{assignment.path}: no data for {student}: {drawn.cause}")
            if isinstance(drawn, str):
                raise InputError(drawn)
            variants.drawn[student] = drawn
    return tuple(new)
