"""What every reader produces: sentences of words and formulas that know where they stand."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto
from pathlib import Path

from derivations.lazy import lazy


@dataclass(frozen=True, eq=False)
class Source:
    """The user's text, untouched: a file, a notebook cell (from 1), or a string."""

    text: str
    path: Path | None = None
    cell: int | None = None

    @lazy
    def _line_starts(self) -> list[int]:
        first = int(self.text.startswith("\ufeff"))
        return [first, *(end.end() for end in re.finditer(r"\r\n?|\n", self.text))]

    def position(self, offset: int) -> tuple[int, int]:
        """The line and column of an offset, both from 1."""
        line = max(1, bisect_right(self._line_starts, offset))
        return line, offset - self._line_starts[line - 1] + 1

    def line(self, number: int) -> str:
        starts = self._line_starts
        end = starts[number] if number < len(starts) else len(self.text)
        return self.text[starts[number - 1] : end].rstrip("\r\n")


@dataclass(frozen=True)
class Span:
    source: Source
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]


@dataclass(frozen=True, eq=False)
class Located:
    """Cleaned text whose character `i` came from `source.text[starts[i]:ends[i]]`.

    Every character of a macro's body comes from the whole call of that macro; the characters of
    its arguments keep their own places.
    """

    text: str
    source: Source = field(repr=False)
    starts: Sequence[int] = field(repr=False)
    ends: Sequence[int] = field(repr=False)

    def span(self, start: int = 0, end: int | None = None) -> Span:
        """Where the non-empty `text[start:end]` stands in the source."""
        return Span(self.source, min(self.starts[start:end]), max(self.ends[start:end]))


@dataclass(frozen=True, eq=False)
class Words(Located):
    """Prose without its markup. A reference to an equation is spelt `\\eqref{label}`."""


@dataclass(frozen=True, eq=False)
class Formula(Located):
    """LaTeX without its `$` or `\\[`, comments removed and the author's macros expanded.

    An amsmath environment keeps its `\\begin` and `\\end`, and `\\label` and `\\tag` stay.
    """

    display: bool = False
    labels: tuple[str, ...] = ()
    """Names given to the formula from outside it, as in Quarto's `{#eq-ridge}`."""


Piece = Words | Formula


class Opening(Enum):
    """What stands between a sentence and the one before it."""

    SPACE = auto()
    LINE = auto()
    ITEM = auto()
    PARAGRAPH = auto()


@dataclass(frozen=True)
class Sentence:
    """Words and formulas up to a full stop. Displays belong to the sentence that leads to them."""

    pieces: tuple[Piece, ...]
    opening: Opening = Opening.SPACE
    item: int | None = None
    """Tells apart the list items of a document; None outside a list."""
    numbered: bool = False
    """Whether that list is numbered or lettered."""
    environment: str = ""
    """The innermost theorem-like block, in lower case: `theorem`, `definition`, `proof`…"""


@dataclass(frozen=True)
class Heading:
    """A heading, a slide title, or a short unpunctuated line that stands alone."""

    pieces: tuple[Piece, ...]
    level: int = 0
    """From 1 for a marked heading, and 0 for a line that only looks like one."""


Cell = tuple[Piece, ...]


@dataclass(frozen=True)
class Table:
    """Every row has as many cells as the header; a cell may be empty."""

    header: tuple[Cell, ...]
    rows: tuple[tuple[Cell, ...], ...]


class Instruction(StrEnum):
    LET = "let"
    ASSUME = "assume"
    CLAIM = "claim"
    SKIP = "skip"
    RESET = "reset"


@dataclass(frozen=True)
class Directive:
    """A `derivations:` comment; `pieces` is what follows its instruction."""

    instruction: Instruction
    pieces: tuple[Piece, ...] = ()


Block = Sentence | Heading | Table | Directive


@dataclass(frozen=True)
class Note:
    """Something the author should know that is no claim, such as a missing include."""

    span: Span
    message: str


@dataclass(frozen=True)
class Document:
    blocks: tuple[Block, ...]
    notes: tuple[Note, ...] = ()
    context: tuple[Block, ...] = ()
    """Read before `blocks` and not reported: the caller's context, course-wide declarations."""
    includes: tuple[Path, ...] = ()
    """The files that it includes, directly or not."""


class InputError(Exception):
    """A file or a setting cannot be read at all. The message is one line: the place and cause."""
