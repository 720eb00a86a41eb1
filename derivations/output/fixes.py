"""Carrying the repairs of refuted claims back into the author's files."""

import contextlib
import difflib
import json
import os
import re
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from derivations.checking.report import CheckedClaim, Edit, Verdict
from derivations.documents.model import InputError, Source
from derivations.documents.notebook import character_places, markdown_cells
from derivations.documents.reading import load
from derivations.output.results import Results


@dataclass(frozen=True)
class Revision:
    path: Path
    old: str
    new: str
    edits: int


def repairable(results: Results) -> dict[Path, list[CheckedClaim]]:
    """The refuted claims that have an edit, by file."""
    claims: dict[Path, list[CheckedClaim]] = {}
    for path, claim in results.claims():
        if claim.verdict is Verdict.REFUTED and claim.edit:
            claims.setdefault(Path(path), []).append(claim)
    return claims


def revise(path: Path, claims: Sequence[CheckedClaim]) -> Revision:
    """The file as it is now, with each edit that still fits and overlaps no earlier one."""
    source = load(path)
    in_cells = any(claim.cell for claim in claims)
    edits = _in_notebook(source, claims) if in_cells else _fitting(source, claims)
    parts: list[str] = []
    done = made = 0
    for edit in sorted(dict.fromkeys(edits), key=lambda edit: edit.start):
        if edit.start >= done:
            parts += source.text[done : edit.start], edit.new
            done, made = edit.end, made + 1
    return Revision(path, source.text, "".join([*parts, source.text[done:]]), made)


def _fitting(source: Source, claims: Sequence[CheckedClaim]) -> Iterator[Edit]:
    for claim in claims:
        edit = claim.edit
        if edit and claim.cell == source.cell and source.text[edit.start : edit.end] == edit.old:
            yield edit


def _in_notebook(notebook: Source, claims: Sequence[CheckedClaim]) -> Iterator[Edit]:
    """Edits of cells as edits of the JSON, which keeps its layout and its escapes."""
    cells = {cell.cell: cell for cell in markdown_cells(notebook)}
    for number, places in character_places(notebook.text).items():
        for edit in _fitting(cells[number], claims) if number in cells and places else ():
            start = places[edit.start][0] if edit.start < len(places) else places[-1][1]
            end = places[edit.end - 1][1] if edit.old else start
            spelt = json.dumps(edit.new, ensure_ascii=notebook.text.isascii())[1:-1]
            yield Edit(start, end, notebook.text[start:end], spelt)


def as_diff(revision: Revision) -> str:
    """A unified diff, for `patch -p0`."""
    old, new = (re.findall(r".*\n|.+", text) for text in (revision.old, revision.new))
    name = f"{revision.path}\t"  # The tab ends a name that has spaces.
    return "".join(
        line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"
        for line in difflib.unified_diff(old, new, name, name)
    )


def write(revision: Revision) -> None:
    """Replace the file in one step. A link stays a link, and the mode and owner stay."""
    target = revision.path.resolve()
    if not os.access(target, os.W_OK):
        raise InputError(f"{revision.path}: not fixed: the file is read-only")
    try:
        with tempfile.TemporaryDirectory(prefix=".derivations-", dir=target.parent) as folder:
            draft = Path(folder, target.name)
            with draft.open("wb") as file:
                file.write(revision.new.encode())
                file.flush()
                os.fsync(file.fileno())
            status = target.stat()
            if hasattr(os, "chown"):
                with contextlib.suppress(PermissionError):
                    os.chown(draft, status.st_uid, status.st_gid)
            shutil.copymode(target, draft)
            if target.read_bytes() != revision.old.encode():
                raise InputError(f"{revision.path}: not fixed: the file has just changed")
            draft.replace(target)
    except OSError as error:
        raise InputError(f"{revision.path}: not fixed: {error.strerror}") from None
