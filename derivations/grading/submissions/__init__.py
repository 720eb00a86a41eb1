"""Reading what a class handed in. None of it is trusted: nothing is run, unpacked or followed."""

from collections.abc import Mapping
from pathlib import Path

from derivations.documents.model import InputError
from derivations.grading.assignment import Assignment
from derivations.grading.people import Register
from derivations.grading.submissions.archives import files_in
from derivations.grading.submissions.bundles import read_bundle
from derivations.grading.submissions.forms import read_form
from derivations.grading.submissions.model import Format, Response, Submission
from derivations.grading.submissions.platforms import bundles

__all__ = ["Format", "Response", "Submission", "read_submissions"]

_TABLES = (".csv", ".tsv", ".xlsx", ".xlsm")


def read_submissions(
    path: Path,
    assignment: Assignment,
    register: Register,
    id_column: str | None = None,
    columns: Mapping[str, str] | None = None,
) -> tuple[list[Submission], list[str]]:
    """Every attempt in a table, a folder, a zip or a single document, and notes on the reading."""
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise InputError(f"{path}: save it as CSV or xlsx")
    if path.is_file() and path.suffix.lower() in _TABLES:
        found, notes = read_form(path, assignment.questions, id_column, columns or {})
    else:
        with files_in(path) as files:
            found, notes = [read_bundle(b, assignment) for b in bundles(files, register)], []
    if not found:
        raise InputError(f"{path}: there are no submissions in it")
    return found, notes
