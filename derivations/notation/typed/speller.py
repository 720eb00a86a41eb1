"""Respell typed pieces as LaTeX. What already is LaTeX passes through."""

import re
from collections import deque
from collections.abc import Sequence

from derivations.notation import vocabulary as known
from derivations.notation.syntax import Unreadable
from derivations.notation.typed import calls, lists, numerals, words
from derivations.notation.typed.names import Names
from derivations.notation.typed.pieces import Piece, Pieces, Sort, has, is_list, split
from derivations.notation.typed.row import Row, Unit

MAX_LATEX = 40_000


class Speller:
    """One reading of a text. At a fork it takes the usual way, but for the one that is `turned`."""

    def __init__(self, text: str, names: Names, turned: int | None = None) -> None:
        self.names, self.turned = names, turned
        self.forks: list[bool] = []
        """For each, whether the other way is the meaning when the usual one is ill-shaped."""
        commands = set(re.findall(r"\\[A-Za-z]{2,}", text))
        self.is_latex = any(not set(command[1:]) <= names.letters for command in commands)
        self.is_numpy = bool(re.search(r"@|\.(?:dot|matmul)\(|%\*%", text))
        """There, `*` multiplies entry by entry."""

    def fork(self, usual: str, other: str, by_shape: bool = False) -> str:
        self.forks.append(by_shape)
        return other if self.turned == len(self.forks) - 1 else usual

    def spell(self, pieces: Pieces) -> str:
        if not lists.has_branches(pieces):
            return self.row(pieces)
        sides = split(pieces, "=")
        if len(sides) > 1 and not lists.has_branches(sides[0]):
            return f"{self.row(sides[0])} = {self.spell(pieces[len(sides[0]) + 1 :])}"
        first, *others = split(pieces, "else")
        if others and others[0] and has(first, "if") and not has(first[:-1], ",", ";"):
            value, *conditions = split(first[:-1] if first[-1].text in ",;" else first, "if")
            if len(conditions) == 1:
                otherwise = self.spell(pieces[len(first) + 1 :])
                return calls.cases([(self.row(value), self.row(conditions[0])), (otherwise, None)])
        return calls.cases(
            [
                (self.row(value), None if when is None else self.row(when))
                for value, when in lists.branches_of(pieces)
            ]
        )

    def row(self, pieces: Pieces, in_grid: bool = False) -> str:
        row = Row(self, deque(pieces), in_grid)
        while row.rest:
            row.read()
        if len(latex := row.latex()) > MAX_LATEX:
            raise Unreadable("it is too long when written out", pieces[0].start)
        return latex

    def matrix(self, rows: Sequence[Sequence[Pieces]]) -> str:
        body = r" \\ ".join(" & ".join(map(self.spell, row)) for row in rows)
        return rf"\begin{{bmatrix}} {body} \end{{bmatrix}}"

    def group(self, group: Piece, stands_alone: bool) -> str:
        inside = group.inside
        if group.text.startswith("\\"):
            columns = inside[0].source if "array" in group.text and inside else ""
            body = self.row(inside[bool(columns) :], in_grid=True)
            return f"{group.text}{columns} {body} {group.text.replace('begin', 'end')}"
        if lists.has_branches(inside):
            return f"({self.spell(inside)})"
        if rows := lists.rows_of(group, stands_alone):
            if len(rows) == 1 and not is_list(inside[0]):
                return f"({', '.join(map(self.spell, rows[0]))})"
            return self.matrix(rows)
        numerals.refuse_decimal_commas(inside)
        items = split(inside, ",", ";")
        items = items[:-1] if len(items) > 1 and not items[-1] else items
        if group.text == "{" and len(items) > 1:
            return rf"\{{{self.spell(inside)}\}}"
        return group.text + ", ".join(map(self.row, items)) + group.source[-1]

    def call(self, word: str, group: Piece) -> str:
        return calls.call(word, group, self.spell, self.names)

    def is_left_division(self, piece: Piece, before: Unit | None) -> bool:
        """MATLAB's `A\\b`, in which `\\b` is no command."""
        if before is None or not before.is_operand or piece.text[0] != "\\" or self.is_latex:
            return False
        return set(piece.text[1:]) <= self.names.letters and piece.text not in known.LETTERS

    def letter(self, word: str) -> str | None:
        letters = self.names.letters
        if word == "j" and "j" not in letters and "i" in letters:
            return "i"
        return words.letter_of(word, self.names)

    def is_index(self, letter: str, group: Piece) -> bool:
        """`w[q]` and MATLAB's `w(1)`, as against a product."""
        texts = [piece.text for piece in group.inside]
        if group.text == "(":
            return letter in self.names.arrays and len(texts) == 1 and texts[0].isdigit()
        simple = all(p.sort is Sort.NUMERAL or len(p.text) == 1 for p in group.inside)
        simple = simple and not any(p.sort is Sort.GROUP for p in group.inside)
        plain = simple and bool(texts) and self.names.arrays.keys().isdisjoint(texts)
        return group.text == "[" and plain and self.names.is_indexed(letter)

    def index(self, letter: str, group: Piece) -> str:
        """Python counts the entries of an array from 0."""
        names = self.names
        shifts = group.text == "[" and letter in names.arrays
        shifts = shifts and (letter, "0") not in names.subscripts
        indices = [self.spell(index) for index in split(group.inside, ",")]
        shifted = [str(int(i) + 1) if i.isdigit() else f"{i} + 1" for i in indices]
        return self.fork(",".join(shifted), ",".join(indices)) if shifts else ",".join(indices)
