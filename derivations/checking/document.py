"""Check a whole text or file."""

from os import PathLike
from pathlib import Path

from derivations.checking.examiner import examine
from derivations.checking.report import CheckedClaim, Remark, Report
from derivations.documents import Document, read_file, read_text
from derivations.meaning.reader import read
from derivations.meaning.roles import Answer, Question


def check(text: str, context: str = "", format: str = "markdown", trusted: bool = True) -> Report:
    """Check every relation of a Markdown or LaTeX text.

    `context` is prose with LaTeX, read as if it stood above the text. A text that is not
    `trusted`, such as a student's, cannot assume anything of the symbols of its context, and its
    `derivations:` comments are ignored.
    """
    return _report(read_text(text, context, format), None, trusted)


def check_file(path: str | PathLike[str], context: str = "") -> Report:
    """Check a file, with what it includes. Raises `InputError` if it cannot be read."""
    return _report(read_file(Path(path), context), str(path))


def _report(document: Document, path: str | None, trusted: bool = True) -> Report:
    claims: dict[int, CheckedClaim] = {}

    def record(question: Question) -> Answer:
        claim, answer = examine(question)
        if question.reported:
            claims[question.link.serial] = claim
        return answer

    read(document, record, trusted)
    remarks = tuple(
        Remark(
            *note.span.source.position(note.span.start),
            note.message,
            str(note.span.source.path) if note.span.source.path else None,
            note.span.source.cell,
        )
        for note in document.notes
    )
    return Report(tuple(claims[serial] for serial in sorted(claims)), remarks, path)
