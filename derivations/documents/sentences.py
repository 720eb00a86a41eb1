"""From the stream of words, formulas and gaps that a reader emits, to sentences."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum, auto
from itertools import groupby

from derivations.documents.located import cut, join, rewrite, standing_for, strip
from derivations.documents.model import (
    Block,
    Directive,
    Formula,
    Heading,
    Located,
    Opening,
    Piece,
    Sentence,
    Table,
    Words,
)


class Gap(IntEnum):
    """What separates two pieces, from the weakest to the strongest."""

    NONE = auto()
    WRAP = auto()
    """A new line in the source."""
    BREAK = auto()
    """A new line that the author asked for."""
    PARAGRAPH = auto()
    BORDER = auto()
    """The edge of a block, which no sentence crosses."""
    ITEM = auto()


@dataclass(frozen=True)
class Place:
    """Where the sentences that begin from here on stand; the fields are those of `Sentence`."""

    item: int | None = None
    numbered: bool = False
    environment: str = ""


Event = Piece | Gap | Place | Heading | Table | Directive

_OPENINGS = {
    Gap.NONE: Opening.SPACE,
    Gap.WRAP: Opening.LINE,
    Gap.BREAK: Opening.LINE,
    Gap.PARAGRAPH: Opening.PARAGRAPH,
    Gap.BORDER: Opening.PARAGRAPH,
    Gap.ITEM: Opening.ITEM,
}

_STOP = re.compile(r"""[.?!](?<![.?!]{2})[.?!]*+["'”’)\]]*+(?= |\Z)|[。？！]+[”’）」]*""")
_ABBREVIATION = re.compile(
    r"(?<![\w.])(?:(?:[a-z]\. ?)+[a-z]|eqs?|eqns?|figs?|secs?|ch|chap|thm|def|prop|lem|cor|cf|vs"
    r"|viz|resp|approx|wrt|iid|pp?|dr|prof|mrs?|ms|et al)\.\Z",
    re.IGNORECASE,
)
_MAY_GO_ON = re.compile(r"(?:\b(?:etc|const|no|ex)\.|\.\.|[0-9]!|[?!.][\"”)])\Z", re.IGNORECASE)
_FORMULA_TAIL = re.compile(
    r"\\(?:end|label|tag\*?)\{[^{}]*\}|\\(?:q?quad|nonumber|notag|qedhere|cr)\b|\\[\\,;:! ]|[\s}~&]"
)
_NO_FULL_STOP = re.compile(r"(?:\\(?:right|[bB]igg?r?)|\.|\b[a-z]\.[a-z])\.\Z")
_CONTINUATION = re.compile(r"[(\[“\"]?[a-z]|[,;:.?!)，；：。、）]|其中|这里|式中|且|和|或|以及")
_WHITESPACE = re.compile(r"\s{2,}|[^\S ]")
_LOOK_BACK = 80


def words(text: Located) -> Words:
    return Words(text.text, text.source, text.starts, text.ends)


def tidy(events: Iterable[Event]) -> tuple[Piece, ...]:
    """The pieces among some events, with neighbouring words joined and spaces made single."""
    pieces: list[Piece] = []
    found = (event for event in events if isinstance(event, Words | Formula))
    for (is_words, source), group in groupby(found, lambda p: (isinstance(p, Words), p.source)):
        run = list(group)
        if not is_words:
            pieces += run
        elif (text := run[0] if len(run) == 1 else join(source, run)).text.strip():
            pieces.append(words(rewrite(text, _WHITESPACE, " ")))
    if pieces and isinstance(pieces[0], Words):
        pieces[0] = words(strip(pieces[0], right=False))
    if pieces and isinstance(pieces[-1], Words):
        pieces[-1] = words(strip(pieces[-1], left=False))
    return tuple(pieces)


def table(rows: Sequence[Sequence[tuple[Piece, ...]]]) -> Table:
    """The first row is the header. Short rows are filled with empty cells."""
    width = max(map(len, rows))
    header, *body = ((*row, *[()] * (width - len(row))) for row in rows)
    return Table(header, tuple(body))


def closing_mark(formula: Formula) -> str:
    """The full stop or comma that ends a formula, if any."""
    tail = _FORMULA_TAIL.sub("", formula.text[-4 * _LOOK_BACK :])
    if tail.endswith((".", "。")) and not _NO_FULL_STOP.search(tail[-_LOOK_BACK:]):
        return "."
    return "," if tail.endswith((",", "，")) else ""


def assemble(events: Iterable[Event]) -> tuple[Block, ...]:
    builder = _Builder()
    stream = list(_with_words_joined(events))
    for index, event in enumerate(stream):
        match event:
            case Words():
                builder.add_words(event)
            case Formula():
                builder.add(event, alone=_ends_line(stream[index + 1 : index + 3]))
            case Gap():
                builder.gap = max(builder.gap, event)
            case Place():
                builder.place = event
            case Directive():
                builder.add_directive(event)
            case Heading() | Table():
                builder.close()
                builder.blocks.append(event)
                builder.gap = Gap.BORDER
    builder.close()
    return tuple(builder.blocks)


def _with_words_joined(events: Iterable[Event]) -> Iterator[Event]:
    for source, run in groupby(events, lambda e: e.source if isinstance(e, Words) else None):
        if source is None:
            yield from run
        else:
            parts = [part for part in run if isinstance(part, Words)]
            text = parts[0] if len(parts) == 1 else join(source, parts)
            yield words(rewrite(text, _WHITESPACE, " "))


def _ends_line(following: list[Event]) -> bool:
    if following and isinstance(following[0], Words) and not following[0].text.strip(" .,;"):
        following = following[1:]
    return not following or not isinstance(following[0], Words | Formula)


class _Builder:
    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self.gap = Gap.BORDER
        self.place = Place()
        self._pieces: list[Piece] = []
        self._start = self.gap, self.place
        self._stopped = False

    def add_words(self, text: Words) -> None:
        done = 0
        for stop in _STOP.finditer(text.text):
            before = text.text[max(0, stop.end() - 12) : stop.end()]
            if _ABBREVIATION.search(before):
                continue
            if _MAY_GO_ON.search(before) and not text.text[stop.end() :][:2].strip().isupper():
                continue
            self.add(words(cut(text, done, stop.end())))
            self._stopped = True
            done = stop.end()
        rest = words(cut(text, done)) if done else text
        if rest.text.strip():
            self.add(rest)

    def add(self, piece: Piece, *, alone: bool = False) -> None:
        if self._pieces and self._begins_sentence(piece, alone):
            self.close()
        if not self._pieces:
            self._start = self.gap, self.place
        elif self.gap > Gap.NONE:
            self._pieces.append(_space_after(self._pieces[-1]))
        self._pieces.append(piece)
        self.gap = Gap.NONE

    def add_directive(self, directive: Directive) -> None:
        """A comment amid a sentence's words goes before that sentence, and leaves it whole."""
        ended = self._stopped or self.gap >= Gap.PARAGRAPH
        if ended or (self._pieces and isinstance(self._pieces[-1], Formula)):
            self.close()
        self.blocks.append(directive)

    def close(self) -> None:
        if pieces := tidy(self._pieces):
            gap, place = self._start
            self.blocks.append(
                Sentence(pieces, _OPENINGS[gap], place.item, place.numbered, place.environment)
            )
        self._pieces, self._stopped = [], False

    def _begins_sentence(self, piece: Piece, alone: bool) -> bool:
        if self._stopped or self.gap >= Gap.BORDER:
            return True
        last = self._pieces[-1]
        if isinstance(last, Formula):
            return self._begins_after_formula(last, piece)
        if isinstance(piece, Formula):
            return self.gap is Gap.PARAGRAPH and not (piece.display or alone)
        return self.gap is Gap.PARAGRAPH or (self.gap is Gap.BREAK and _is_capitalised(piece))

    def _begins_after_formula(self, last: Formula, piece: Piece) -> bool:
        mark = closing_mark(last)
        if isinstance(piece, Formula):
            if mark or piece.display:
                return mark == "." or (
                    self.gap is Gap.PARAGRAPH and not last.display and not piece.display
                )
            return last.display or self.gap > Gap.NONE
        if _CONTINUATION.match(piece.text.lstrip()):
            return self.gap is Gap.PARAGRAPH and not last.display and mark == "."
        if last.display:
            return mark != "," or _is_capitalised(piece)
        new_line = self.gap > Gap.NONE and _is_capitalised(piece)
        return mark == "." or self.gap is Gap.PARAGRAPH or new_line


def _is_capitalised(text: Words) -> bool:
    return text.text.lstrip(' (["“')[:1].isupper()


def _space_after(piece: Piece) -> Words:
    return words(standing_for(" ", piece.source, piece.ends[-1], piece.ends[-1]))
