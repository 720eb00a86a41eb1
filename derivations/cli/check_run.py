"""One run of `derivations check`: check, perhaps repair, and print."""

import os
import sys
from dataclasses import replace
from pathlib import Path
from typing import assert_never

from derivations.cli import complain
from derivations.cli.batch import check_all, find_documents, includes_of
from derivations.cli.check import Format, Request
from derivations.cli.version import installed_version
from derivations.documents import InputError
from derivations.output import fixes, records
from derivations.output.messages import as_text
from derivations.output.printable import counted, printable
from derivations.output.results import Results


def run(request: Request) -> int:
    results = check_all(request)
    if request.fix or request.diff:
        results = _repair(results, request)
    for error in results.errors:
        complain(error)
    if request.diff:
        print(results.summary, file=sys.stderr)
    elif request.format is Format.HTML:  # The page says that it is UTF-8, whatever the locale.
        _write_bytes(_formatted(results, request.format))
    else:
        print(_formatted(results, request.format), flush=True)
    return results.exit_code


def run_at_every_save(request: Request) -> int:
    """Run until interrupted. A change while a run is under way starts another."""
    from derivations.cli.watching import saves

    files, _ = find_documents(request)
    for _ in saves(request.paths, [*files, *includes_of(files)]):
        if sys.stdout.isatty():
            print("\x1b[H\x1b[2J", end="", flush=True)
        run(request)
        print("Watching for changes. Press Ctrl-C to stop.", file=sys.stderr, flush=True)
    return 0


def _repair(results: Results, request: Request) -> Results:
    """Show or make the repairs. Repaired files are checked again, to report what is left."""
    errors = []
    changed: list[Path] = []
    for path, claims in fixes.repairable(results).items():
        try:
            revision = fixes.revise(path, claims)
            if request.diff:
                _print_diff(fixes.as_diff(revision))
            elif revision.edits:
                fixes.write(revision)
                changed.append(path)
                done = f"{path}: fixed {counted(revision.edits, 'claim')}"
                print(printable(done), file=sys.stderr)
        except InputError as error:
            errors.append(str(error))
    if changed:
        results = check_all(request)
    return replace(results, errors=(*results.errors, *errors))


def _print_diff(diff: str) -> None:
    """Exact bytes for `patch`, but no control characters for a terminal."""
    if sys.stdout.isatty():
        diff = "\n".join(printable(line.rstrip("\r")) for line in diff.split("\n"))
    _write_bytes(diff)


def _write_bytes(text: str) -> None:
    sys.stdout.buffer.write(text.encode(errors="surrogateescape"))
    sys.stdout.buffer.flush()


def _formatted(results: Results, format: Format) -> str:
    match format:
        case Format.TEXT:
            return as_text(results, colour=sys.stdout.isatty() and not os.environ.get("NO_COLOR"))
        case Format.JSON:
            return records.as_json(results)
        case Format.SARIF:
            return records.as_sarif(results, installed_version())
        case Format.GITHUB:
            return records.as_github(results)
        case Format.HTML:
            from derivations.output.page import as_page  # Jinja2 is slow to import.

            return as_page(results)
        case _:
            assert_never(format)
