"""Finding the documents of a request, and checking them side by side."""

import contextlib
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import TypeVar

import derivations
from derivations.checking.report import CheckedClaim, Remark, Report
from derivations.cli.check import STDIN, Request
from derivations.cli.parallel import in_parallel
from derivations.cli.progress import with_progress
from derivations.documents import InputError, read_file
from derivations.documents.files import SUFFIXES
from derivations.documents.reading import MAX_BYTES, decode
from derivations.documents.settings import settings_for
from derivations.output.results import Results, path_of

Finding = TypeVar("Finding", CheckedClaim, Remark)

_GENERATED_FOLDERS = ("node_modules", "site-packages", "_build", "_site", "_book", "_freeze")


def check_all(request: Request) -> Results:
    files, errors = find_documents(request)
    if len(files) > 1:
        included = {path.resolve() for path in includes_of(files)}
        files = [file for file in files if file == STDIN or file.resolve() not in included]
    outcomes = list(with_progress(_outcomes(files, request), len(files)))
    errors += (outcome for outcome in outcomes if isinstance(outcome, str))
    reports = _without_repeats(outcome for outcome in outcomes if isinstance(outcome, Report))
    return Results(tuple(reports), tuple(dict.fromkeys(errors)), request.strict, request.verbose)


def find_documents(request: Request) -> tuple[list[Path], list[str]]:
    """Each document once, in the order given, and a line for each path that is at fault."""
    files: dict[str, Path] = {}
    errors: list[str] = []
    for path in request.paths:
        try:
            if path != STDIN and os.path.isdir(path):  # noqa: PTH112 - never raises
                found = list(_documents_in(path, errors))
                if not found:
                    errors.append(f"{path}: no Markdown, LaTeX or notebook to check")
            else:
                found = [] if request.force_exclude and _is_excluded(path) else [path]
        except InputError as error:
            errors.append(str(error))
            continue
        for file in found:
            files.setdefault(os.path.realpath(file), file)
    return list(files.values()), errors


def includes_of(files: Iterable[Path]) -> Iterator[Path]:
    for file in filter(os.path.isfile, files):  # A pipe can be read only once.
        with contextlib.suppress(InputError):  # It is reported when the file is checked.
            yield from read_file(file).includes


def _documents_in(root: Path, errors: list[str]) -> Iterator[Path]:
    def unreadable(error: OSError) -> None:
        errors.append(f"{error.filename}: {error.strerror}")

    for folder, folders, names in os.walk(root, onerror=unreadable):
        folders[:] = sorted(name for name in folders if _is_authors(name))
        paths = (Path(folder, name) for name in sorted(names) if _is_authors(name))
        documents = [path for path in paths if path.suffix.lower() in SUFFIXES]
        if documents:
            settings = settings_for(documents[0])
            yield from (path for path in documents if not settings.excludes(path))


def _is_authors(name: str) -> bool:
    return not name.startswith(".") and name not in _GENERATED_FOLDERS


def _is_excluded(path: Path) -> bool:
    return path != STDIN and settings_for(path).excludes(path)


def _outcomes(files: Sequence[Path], request: Request) -> Iterator[Report | str]:
    jobs = request.jobs if all(map(os.path.isfile, files)) else 1
    return in_parallel(partial(_outcome, request=request), files, jobs)


def _outcome(path: Path, request: Request) -> Report | str:
    """The report on a file, or one line that says why there is none."""
    try:
        if path != STDIN:
            return derivations.check_file(path, request.context)
        text = decode(sys.stdin.buffer.read(MAX_BYTES + 1), "<stdin>")
        report = derivations.check(text, request.context, request.stdin_format)
        return replace(report, path="<stdin>")
    except InputError as error:
        return str(error)
    except MemoryError:
        return f"{path}: not checked, for want of memory"
    except Exception as error:  # A bug that one file meets must not cost the others their results.
        return f"{path}: not checked, because of a bug in derivations: {error!r}"


def _without_repeats(reports: Iterable[Report]) -> Iterator[Report]:
    """A file that several documents include is reported again only where its verdicts differ."""
    seen: set[tuple[object, ...]] = set()
    real = cache(os.path.realpath)

    def fresh(findings: tuple[Finding, ...], report: Report) -> tuple[Finding, ...]:
        keys = [
            (real(path_of(each, report)), each.cell, each.line, each.column, each.message)
            for each in findings
        ]
        kept = tuple(each for each, key in zip(findings, keys, strict=True) if key not in seen)
        seen.update(keys)
        return kept

    for report in reports:
        claims, remarks = fresh(report.claims, report), fresh(report.remarks, report)
        yield replace(report, claims=claims, remarks=remarks)
