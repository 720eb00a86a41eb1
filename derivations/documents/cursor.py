"""Reading the arguments of a TeX command."""

import re
from collections import defaultdict
from typing import NamedTuple

from derivations.documents.located import cut, standing_for
from derivations.documents.model import Located
from derivations.lazy import lazy

_BRACKET = re.compile(r"\\.|[][(){}]", re.DOTALL)
_OPENER = {"]": "[", ")": "("}
_SPACE = re.compile(r"[ \t]*(?:\n[ \t]*)?")
_TOKEN = re.compile(r"\\[a-zA-Z@]+|\\.|[^{}\s]")


class Tape:
    """Text whose brackets are paired once, so that finding an argument takes constant time."""

    def __init__(self, located: Located) -> None:
        self.located = located
        self.text = located.text

    @lazy
    def partners(self) -> dict[int, int]:
        """Where each bracket closes. Round and square ones pair only within the same braces."""
        partners: dict[int, int] = {}
        braces = [-1]
        waiting: defaultdict[tuple[int, str], list[int]] = defaultdict(list)
        for found in _BRACKET.finditer(self.text):
            match found[0]:
                case "{":
                    braces.append(found.start())
                case "}" if len(braces) > 1:
                    partners[braces.pop()] = found.start()
                case "[" | "(":
                    waiting[braces[-1], found[0]].append(found.start())
                case "]" | ")" if openers := waiting[braces[-1], _OPENER[found[0]]]:
                    partners[openers.pop()] = found.start()
        return partners


class Cursor(NamedTuple):
    """A place on a tape, and where to go on when the tape, a macro's body, runs out.

    A method that reads something returns it with the cursor after it, or None if it is not there.
    """

    tape: Tape
    at: int = 0
    then: "Cursor | None" = None

    def moved(self, at: int) -> "Cursor":
        return Cursor(self.tape, at, self.then)

    def past_space(self) -> "Cursor":
        """Skip blanks, but no empty line."""
        cursor = self
        while True:
            space = _SPACE.match(cursor.tape.text, cursor.at)
            assert space is not None
            if space.end() < len(cursor.tape.text) or cursor.then is None:
                return cursor.moved(space.end())
            cursor = cursor.then

    def matching(self, pattern: re.Pattern[str]) -> "Read | None":
        cursor = self.past_space()
        found = pattern.match(cursor.tape.text, cursor.at)
        return cursor._read(*found.span(), found.end()) if found else None

    def literal(self, expected: str) -> "Read | None":
        cursor = self.past_space()
        end = cursor.at + len(expected)
        there = cursor.tape.text.startswith(expected, cursor.at)
        return cursor._read(cursor.at, end, end) if there else None

    def group(self, opener: str = "{") -> "Read | None":
        """What stands between `opener` and its partner."""
        cursor = self.past_space()
        if not cursor.tape.text.startswith(opener, cursor.at):
            return None
        close = cursor.tape.partners.get(cursor.at)
        return None if close is None else cursor._read(cursor.at + 1, close, close + 1)

    def argument(self) -> "Read | None":
        """A group in braces, or a single token."""
        return self.group() or self.matching(_TOKEN)

    def until(self, delimiter: str, limit: int = 2000) -> "Read | None":
        """Everything up to a delimiter that stands outside braces."""
        text, at = self.tape.text, self.at
        while at < min(len(text), self.at + limit):
            if text.startswith(delimiter, at):
                return self._read(self.at, at, at + len(delimiter))
            at = self.tape.partners.get(at, at) + 1 if text[at] == "{" else at + 1
        return None

    def optional(self, opener: str = "[") -> "tuple[Located | None, Cursor]":
        return self.group(opener) or (None, self)

    def supplying(self, default: str) -> Located:
        """The value of an argument that was left out, placed at what was read last."""
        last = self.tape.located.span(self.at - 1, self.at)
        return standing_for(default, last.source, last.start, last.end)

    def _read(self, start: int, end: int, after: int) -> "Read":
        return cut(self.tape.located, start, end), self.moved(after)


Read = tuple[Located, Cursor]
