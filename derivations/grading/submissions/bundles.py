"""One student's files, read into a response for each question."""

import io
import re
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from derivations.documents.files import LATEX_SUFFIXES, NOTEBOOK_SUFFIX, SUFFIXES
from derivations.documents.model import InputError, Source
from derivations.documents.notebook import markdown_cells
from derivations.documents.reading import decode
from derivations.grading.assignment import Assignment
from derivations.grading.labels import leading_label
from derivations.grading.submissions.archives import File, members
from derivations.grading.submissions.model import Format, Response, Submission
from derivations.grading.submissions.platforms import Bundle
from derivations.grading.submissions.sections import split_answers
from derivations.grading.submissions.webpages import page_text

MAX_OWN_FILES = 200
MAX_OWN_BYTES = 50_000_000
MAX_DOCUMENT = 1_000_000

_INPUT = re.compile(r"\\(?:input|include|subfile)\b")
_PAGES = (".html", ".htm")
_READABLE = (*SUFFIXES, *_PAGES, ".txt")


def read_bundle(bundle: Bundle, assignment: Assignment) -> Submission:
    """A question with no answer goes to review if anything in the bundle was not read."""
    reading = _Reading(assignment, bundle.source)
    reading.read(bundle.files, may_unpack=True)
    if not bundle.files:
        reading.unread.append(("the submission has no files", ""))
    is_long = any(r.text.count("\n") > 5 for found in reading.found.values() for r in found)
    if is_long and 2 * len(reading.found) < len(assignment.questions):
        reading.unread.append(("most questions have no heading, and may be under another's", ""))
    problem = "; ".join(cause for cause, _ in reading.unread[:3])
    checksum = " ".join(checksum for _, checksum in reading.unread)
    responses = {}
    for question in assignment.questions:
        found = [r for r in reading.found.get(question.id, ()) if r.text or r.problem]
        found = [each for each in found if each.text] or found[:1]
        if len(dict.fromkeys(found)) > 1:
            text = "\n\n".join(each.text[:1000] for each in found[:5])
            responses[question.id] = Response(text, problem="several files answer it")
        else:
            responses[question.id] = (
                found[0] if found else Response("", Format.TYPED, "", problem, checksum)
            )
    notes = (*bundle.notes, *[f"not read: {problem}"] * bool(problem))
    return Submission(bundle.people, bundle.source, responses, bundle.order, notes)


class _Reading:
    def __init__(self, assignment: Assignment, source: str) -> None:
        self.assignment, self.source = assignment, source
        self.found: dict[str, list[Response]] = {}
        self.unread: list[tuple[str, str]] = []
        """Each cause, with a checksum of the file."""
        self._files = self._bytes = 0

    def read(self, files: Sequence[File], *, may_unpack: bool) -> None:
        for file in files:
            self._files += 1
            if self._files > MAX_OWN_FILES:
                self.unread.append((f"there are more than {MAX_OWN_FILES} files", ""))
                return
            try:
                if file.suffix == ".zip" and may_unpack:
                    self.read(members(io.BytesIO(self._content(file)), file.name), may_unpack=False)
                elif file.suffix in _READABLE:
                    self._document(file)
                else:
                    raise InputError(f"{file.name} is not Markdown, LaTeX, text or a notebook")
            except InputError as error:
                self.unread.append((str(error), file.checksum()))

    def _content(self, file: File) -> bytes:
        if self._bytes + file.size > MAX_OWN_BYTES:
            raise InputError(f"{file.name} takes the submission past {MAX_OWN_BYTES // 10**6} MB")
        self._bytes += file.size
        return file.read()

    def _document(self, file: File) -> None:
        text = decode(self._content(file), file.name).removeprefix("\ufeff")
        passed_over = ""
        if file.suffix == NOTEBOOK_SUFFIX:
            passed_over = "code, which is not run" if '"code"' in text else ""
            text = "\n\n".join(cell.text for cell in markdown_cells(Source(text, Path(file.name))))
        if len(text) > MAX_DOCUMENT:
            raise InputError(f"{file.name} is longer than {MAX_DOCUMENT:,} characters")
        if file.suffix in _PAGES:
            text, has_pictures = page_text(text)
            passed_over = "a picture, or broken markup" if has_pictures else ""
        format = Format.LATEX if file.suffix in LATEX_SUFFIXES else Format.MARKDOWN
        if format is Format.LATEX and _INPUT.search(text):
            passed_over = r"an \input, which is not followed"
        # A file that is named after its student is not named after a question.
        label = None if file.name == self.source else leading_label(PurePosixPath(file.name).stem)
        answers = split_answers(text, format, self.assignment, label.id if label else None)
        for id, answer in answers.items():
            self.found.setdefault(id, []).append(answer)
        if not answers:
            raise InputError(f"{file.name} has no heading or number of a question")
        strangers = {id for id, answer in answers.items() if answer.text}
        if strangers := strangers - {question.id for question in self.assignment.questions}:
            passed_over = f"a question {min(strangers)}, which the assignment has not"
        if passed_over:
            raise InputError(f"{file.name} has {passed_over}")
