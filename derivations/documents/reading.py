"""What the readers of one document share: its macros, its notes and the files it has open."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from derivations.documents.located import cut, normalised, rewrite, strip
from derivations.documents.macros import Expander
from derivations.documents.model import (
    Directive,
    Formula,
    InputError,
    Instruction,
    Located,
    Note,
    Piece,
    Source,
    Span,
)
from derivations.documents.standard_macros import STANDARD_MACROS

MAX_BYTES = 20_000_000
MAX_INCLUDES = 1000
MAX_INCLUDE_DEPTH = 30

_DIRECTIVE = re.compile(r"\s*derivations:\s*(\w*):?")
_LAYOUT = re.compile(
    r"(\\[a-zA-Z]+)<[-+.,0-9]+>|\\(?:m?kern|[mh]skip)\s*-?[0-9.]+\s*(?:mu|pt|em|ex|[cm]m)"
)
"""The angles of beamer's `\\textcolor<2->` are no relations, and `\\mkern3mu` has no factors."""
_NOTHING_TYPESET = re.compile(r"\\ifdefined\s*\\[a-zA-Z]+|\\(?:else|fi)\b|\\require\{\w+\}|\\\\|\s")


def decode(data: bytes, name: object) -> str:
    """UTF-8 text, with its line ends and any BOM as they are."""
    if len(data) > MAX_BYTES:
        raise InputError(f"{name}: larger than {MAX_BYTES // 1_000_000} MB")
    try:
        text = data.decode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{name}:{line}: not UTF-8 text; save it as UTF-8") from None
    if "\0" in text:
        raise InputError(f"{name}: a binary file, not UTF-8 text")
    return text


def load(path: Path) -> Source:
    try:
        with path.open("rb") as file:
            return Source(decode(file.read(MAX_BYTES + 1), path), path)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def load_if_readable(path: Path) -> Source | None:
    """For a file that we only look into: that it cannot be read is no fault of the document."""
    try:
        return load(path) if first_file([path]) else None
    except InputError:
        return None


def where(span: Span) -> str:
    line, column = span.source.position(span.start)
    return f"{span.source.path}:{line}:{column}"


class Reading:
    def __init__(self, path: Path | None = None) -> None:
        self.notes: list[Note] = []
        self.authors_macros = Expander({}, self.notes)
        self.item_numbers = count(1)
        self.includes: list[Path] = []
        self._standard_macros = Expander(dict(STANDARD_MACROS), self.notes)
        self._open = [path.resolve()] if path else []

    def note(self, place: Located, message: str) -> None:
        self.notes.append(Note(place.span(), message))

    def unclosed(self, text: Located, opener: re.Match[str]) -> None:
        place = strip(cut(text, *opener.span()))
        self.note(place, f"{place.text} is never closed, so what it opens is not checked")

    def formula(self, text: Located, display: bool, labels: Sequence[str] = ()) -> list[Formula]:
        """The formula, if `text` typesets anything. The author's macros are already expanded."""
        text = strip(self._standard_macros.expand(text))
        text = rewrite(text, _LAYOUT, lambda found: f"{found[1] or ''} ")
        if not _NOTHING_TYPESET.sub("", text.text):
            return []
        return [Formula(text.text, text.source, text.starts, text.ends, display, tuple(labels))]

    def directive(
        self, comment: Located, read: Callable[[Located], tuple[Piece, ...]]
    ) -> list[Directive]:
        """The instruction in a comment, if it is addressed to us."""
        found = _DIRECTIVE.match(comment.text)
        if not found:
            return []
        if found[1].lower() not in list(Instruction):
            self.note(strip(comment), f"after 'derivations:' write one of {', '.join(Instruction)}")
            return []
        return [Directive(Instruction(found[1].lower()), read(cut(comment, found.end())))]

    @contextmanager
    def included(self, name: Located, candidates: Sequence[Path]) -> Iterator[Located | None]:
        """The text of the first candidate that exists, or None and a note if it cannot be read."""
        path = first_file(candidates)
        if path is None:
            cause = "no such file" if name.source.path else "only a file can include files"
            self.note(name, f"{name.text} is not read: {cause}")
            yield None
            return
        if path.resolve() in self._open:
            raise InputError(f"{where(name.span())}: {name.text} includes itself")
        if len(self.includes) > MAX_INCLUDES or len(self._open) > MAX_INCLUDE_DEPTH:
            raise InputError(
                f"{where(name.span())}: more than {MAX_INCLUDES} includes,"
                f" or more than {MAX_INCLUDE_DEPTH} within one another"
            )
        try:
            source = load(path)
        except InputError as error:
            self.note(name, f"{name.text} is not read: {error}")
            yield None
            return
        self.includes.append(path)
        self._open.append(path.resolve())
        try:
            yield normalised(source)
        finally:
            self._open.pop()


def first_file(candidates: Sequence[Path]) -> Path | None:
    # Unlike Path.is_file, os.path.isfile answers False for a name too long or not permitted.
    path = next(filter(os.path.isfile, candidates), None)
    if path is None:
        return None
    short = Path(os.path.normpath(path))  # After a link, `..` may lead elsewhere.
    return short if short.resolve() == path.resolve() else path


def folders_above(path: Path) -> list[Path]:
    """The file's folder and its parents, up to the root of its repository."""
    folders = []
    for folder in Path(os.path.abspath(path)).parents:  # noqa: PTH100
        folders.append(folder if path.is_absolute() else Path(os.path.relpath(folder)))
        if os.path.exists(folder / ".git"):  # noqa: PTH110
            break
    return folders
