"""Typed text as words, numerals and signs, nested by its brackets."""

import re
from collections.abc import Callable, Sequence
from enum import Enum, auto
from typing import NamedTuple

from derivations.notation import vocabulary as known
from derivations.notation.syntax import Unreadable

MAX_NESTING = 30


class Sort(Enum):
    NUMERAL = auto()
    WORD = auto()
    METHOD = auto()
    COMMAND = auto()
    SIGN = auto()
    GROUP = auto()
    """Its `text` is the opening bracket or `\\begin{…}`."""


class Piece(NamedTuple):
    sort: Sort
    text: str
    start: int
    gap: str = ""
    """What stands before it: nothing, a space or a line break."""
    inside: tuple["Piece", ...] = ()
    source: str = ""
    """Of a group: all its text, with both brackets."""

    def after(self, length: int) -> "Piece":
        """What is left of a word or a numeral when its beginning has been taken."""
        return Piece(self.sort, self.text[length:], self.start + length)


Pieces = Sequence[Piece]

_MODULE = r"(?:np|numpy|jnp|torch|math|Math|sp|sympy|scipy|linalg|la|LA|special)\."
_PIECE = re.compile(
    rf"""(?P<gap>(?:\s|\\[,;:!]|\\q?quad(?![a-zA-Z]))*)(?:
      (?P<NUMERAL>(?:\d+(?:(?:\\,|\{{,\}})\d{{3}}(?!\d))*(?:\{{,\}}\d+)?|(?<!\.)(?=\.\d))
        (?:\.\d*\\(?:overline|bar)\s*(?:\{{\d+\}}|\d)|\.\d+|\.(?![.*/^A-Za-z]))?
        (?:[eE][-+]?\d+(?![\d.^]))?)
    | (?P<WORD>(?:{_MODULE})*(?:(?:log(?:10|2|1p)|expm1)(?=\()|[A-Za-z]+))
    | (?P<METHOD>\.[A-Za-z]+)
    | (?P<COMMAND>\\(?:begin|end)\s*\{{[A-Za-z*]*\}}
        |\\(?:left|right)(?![a-zA-Z])\s*(?:\\[a-zA-Z]+|\\.|.)
        |\\[A-Za-z]+|\\[\\{{}}|%$\#])
    | (?P<SIGN>\*\*|\.\.\.?|\.[*/^']|%\*%|[<>=!~:]=|=[<>]|<>|&&|\|\||\+-|\S)
    )""",
    re.VERBOSE | re.ASCII,
)
_CLOSES = {"(": ")]", "[": ")]", "{": "}"}


def pieces_of(text: str) -> list[Piece]:
    levels: list[list[Piece]] = [[]]
    for found in _PIECE.finditer(text):
        name = found.lastgroup or ""
        gap = "\n" if "\n" in found["gap"] else " " * bool(found["gap"])
        piece = Piece(Sort[name], found[name], found.start(name), gap)
        if piece.text in _CLOSES or piece.text.startswith(r"\begin{"):
            if len(levels) > MAX_NESTING:
                raise Unreadable(f"brackets are nested more than {MAX_NESTING} deep", piece.start)
            levels.append([piece])
        elif piece.text in (")", "]", "}") or piece.text.startswith(r"\end{"):
            if len(levels) == 1:
                raise Unreadable(f"this {piece.text} was never opened", piece.start)
            opening, *inside = levels.pop()
            if piece.text not in _CLOSES.get(opening.text, [opening.text.replace("begin", "end")]):
                raise Unreadable(f"{opening.text} is closed by {piece.text}", piece.start)
            source = text[opening.start : found.end()]
            levels[-1].append(
                Piece(Sort.GROUP, opening.text, opening.start, opening.gap, tuple(inside), source)
            )
        else:
            levels[-1].append(piece)
    if len(levels) > 1:
        raise Unreadable(f"this {levels[-1][0].text} is never closed", levels[-1][0].start)
    return levels[0]


def split(pieces: Pieces, *separators: str) -> list[list[Piece]]:
    parts: list[list[Piece]] = [[]]
    for piece in pieces:
        if piece.text in separators:
            parts.append([])
        else:
            parts[-1].append(piece)
    return parts


def split_before(pieces: Pieces, begins: Callable[[int], bool]) -> list[list[Piece]]:
    parts: list[list[Piece]] = []
    for at, piece in enumerate(pieces):
        if at == 0 or begins(at):
            parts.append([])
        parts[-1].append(piece)
    return parts


def has(pieces: Pieces, *texts: str) -> bool:
    return any(piece.text in texts for piece in pieces)


def is_list(piece: Piece) -> bool:
    """A bracket of a pair that matches."""
    return piece.sort is Sort.GROUP and piece.text + piece.source[-1] in ("()", "[]", "{}")


def is_operator(piece: Piece) -> bool:
    """Whether something must follow it."""
    tables = known.SIGNS, known.OPERATORS, known.RELATIONS
    others = ("^", "_", "**", "@", ".*", "./", ".^", "\\", "√", "+-")
    return piece.text in others or any(piece.text in table for table in tables)
