"""Grading a class from end to end."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path

from derivations.documents.model import InputError
from derivations.grading.assignment import Assignment, load_assignment
from derivations.grading.attempts import Attempts
from derivations.grading.groups import Alert, alerts, open_cases, revisit_rulings
from derivations.grading.keys import checked_keys
from derivations.grading.marker import mark_question
from derivations.grading.pool import Pool, Progress
from derivations.grading.reports.gradebook import Gradebook
from derivations.grading.results import Results
from derivations.grading.review import Rulings, read_review
from derivations.grading.scripts import Script
from derivations.grading.submissions import read_submissions
from derivations.grading.variants import Variants, load_variants, variants_path

Pathlike = str | PathLike[str]

REVIEW = "review.csv"


def grade(
    assignment: Pathlike,
    submissions: Pathlike | Sequence[Pathlike],
    out: Pathlike | None = None,
    *,
    gradebook: Pathlike | None = None,
    gradebook_column: str | None = None,
    id_column: str | None = None,
    columns: Mapping[str, str] | None = None,
    show_keys: bool = False,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Results:
    """Mark every submission. With `out`, read the rulings in that folder and write the reports.

    Raises `InputError`, before anything is written, if a file or a key is at fault.
    """
    from derivations.grading.reports.folder import write_results  # Workers need no templates.

    homework = load_assignment(assignment)
    variants = load_variants(homework)
    if homework.draws and not variants.drawn:
        raise InputError(
            f"{variants_path(homework)}: not found. This assignment draws data for each student, "
            "and `derivations assign` stores them there"
        )
    sheet = Gradebook(Path(gradebook), homework, gradebook_column) if gradebook else None
    if sheet:
        variants.register.enrol(sheet.people)
    review = Path(out, REVIEW) if out else None
    as_found = _content(review)
    rulings = Rulings(read_review(review, homework) if review else ())
    attempts, notes = Attempts(variants.register, rulings), []
    paths = [submissions] if isinstance(submissions, str | PathLike) else submissions
    for batch, path in enumerate(map(Path, paths)):
        if out and path.is_dir() and Path(out).resolve().is_relative_to(path.resolve()):
            raise InputError(f"{out}: the results cannot go among the submissions; use --out")
        found, remarks = read_submissions(path, homework, variants.register, id_column, columns)
        notes += remarks
        for submission in found:
            attempts.add(submission, batch)
    with Pool(jobs, progress=progress) as pool:
        results = mark_class(homework, variants, attempts, rulings, pool)
    results.notes[:0] = notes
    if out:

        def unless_edited() -> None:
            if _content(review) != as_found:
                raise InputError(f"{review}: it was edited during this run; grade again")

        write_results(results, Path(out), sheet, show_keys, progress, unless_edited)
    return results


def _content(path: Path | None) -> bytes | None:
    return path.read_bytes() if path and path.exists() else None


def mark_class(
    assignment: Assignment, variants: Variants, attempts: Attempts, rulings: Rulings, pool: Pool
) -> Results:
    candidates = list(attempts.scripts(assignment, variants))
    handed_in = [script for script in candidates if script.answers]
    keys, notes = checked_keys(assignment, [(s.student.id, s.data) for s in handed_in], pool)
    for question in assignment.questions:
        mark_question(question, handed_in, rulings, pool)
    scripts = _best(candidates)
    handed_in = [script for script in scripts.values() if script.answers]
    cases = list(attempts.cases.values())
    warnings: list[Alert] = []
    for question in assignment.questions:
        cases += open_cases(question, handed_in, rulings, keys)
        warnings += alerts(question, handed_in)
    notes += revisit_rulings(handed_in, rulings, keys)
    return Results(assignment, scripts, keys, [*cases, *rulings.cases], warnings, notes)


def _best(candidates: Iterable[Script]) -> dict[str, Script]:
    """Of a group's variants, the one that its work fits best."""
    best: dict[str, Script] = {}
    for script in candidates:
        rival = best.setdefault(script.student.id, script)
        if rival is not script and script.earned > rival.earned:
            best[script.student.id] = script
    return best
