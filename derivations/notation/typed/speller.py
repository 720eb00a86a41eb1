"""Respell typed pieces as LaTeX. What already is LaTeX passes through."""

import re
from collections import deque
from collections.abc import Sequence

from derivations.notation import vocabulary as known
from derivations.notation.syntax import Unreadable
from derivations.notation.typed import calls, lists, numerals, words
from derivations.notation.typed.broadcasts import Broadcast
from derivations.notation.typed.names import Names
from derivations.notation.typed.pieces import Piece, Pieces, Sort, has, is_list, split
from derivations.notation.typed.row import Row
from derivations.notation.typed.units import Unit, multiplied

_SHORT_COMMANDS = {
    *(*known.LETTERS, *known.RELATIONS, *known.SIGNS, *known.MARKS, *known.ACCENTS, *known.FACES),
    *(f"\\{word}" for word in known.FUNCTIONS),
}


class Speller:
    """One reading of a text. At a fork it takes the usual way, but for the one that is `turned`."""

    def __init__(self, text: str, names: Names, turned: int | None = None) -> None:
        self.names, self.turned = names, turned
        self.forks: list[bool] = []
        """For each, whether the other way is the meaning when the usual one is ill-shaped."""
        commands = set(re.findall(r"\\[A-Za-z]{2,}", text))
        self.is_latex = any(not self._may_be_a_divisor(command) for command in commands)
        self.is_numpy = bool(re.search(r"@|\.(?:dot|matmul|array)\(|%\*%", text))
        """There, `*` multiplies entry by entry."""
        self._lists_are_columns = "outer" in text or text.count("array(") > 1
        """Elsewhere a list is a row or a column, whichever fits."""
        self._loops_from_one = bool(
            re.search(r"range\( ?[1-9] ?,|[=,] ?1 ?(?:,|\.\.|to|:|\})", text)
        )
        self._is_numeric = not names.arrays and not re.search(r"[_\[]|sum|prod", text)
        self._first_index: str | None = None

    def fork(self, usual: str, other: str, by_shape: bool = False) -> str:
        self.forks.append(by_shape)
        return other if self.turned == len(self.forks) - 1 else usual

    def spell(self, pieces: Pieces) -> str:
        if not lists.has_branches(pieces):
            return self.row(pieces)
        sides = split(pieces, "=")
        if len(sides) > 1 and not lists.has_branches(sides[0]):
            value = lists.without_name(pieces[len(sides[0]) + 1 :], sides[0])
            return f"{self.row(sides[0])} = {self.spell(value)}"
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
        return multiplied(row.units, self)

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
            if len(rows) == 1 and not is_list(inside[0]) and self._lists_are_columns:
                return self.matrix([[entry] for entry in rows[0]])
            if len(rows) == 1 and not is_list(inside[0]):
                return f"({', '.join(map(self.spell, rows[0]))})"
            return self.matrix(rows)
        numerals.refuse_decimal_commas(inside)
        items = split(inside, ",", ";")
        items = items[:-1] if len(items) > 2 and not items[-1] else items
        if len(items) > 1 and not all(items):
            raise Unreadable("an entry is missing", group.start)
        if group.text in "([" and len(items) > 1 and self._lists_are_columns:
            return self.matrix([[item] for item in items])
        if group.text == "{" and len(items) > 1:
            return rf"\{{{self.spell(inside)}\}}"
        return group.text + ", ".join(map(self.row, items)) + group.source[-1]

    def _mean(self, each: Broadcast, group: Piece) -> str:
        if not each.applies:
            raise Unreadable("a mean is read only of the question's vectors", group.start)
        count = calls.size(each.vectors[0], 0, self.names, group)
        return rf"(\frac{{\sum_{each.index} ({self.spell(each.body)})}}{{{count}}})"

    def call(self, word: str, group: Piece) -> str:
        if word in ("sum", "mean"):
            each = Broadcast(group.inside, self.letter, self.names)
            if each.applies and word == "sum":
                return rf"(\sum_{each.index} ({self.spell(each.body)}))"
            if word == "mean":
                return self._mean(each, group)
        if word in ("ones", "zeros") and len(group.inside) == 1 and not group.inside[0].inside:
            # With one size, NumPy makes a vector and MATLAB a square.
            square = (*group.inside, Piece(Sort.SIGN, ",", group.start), *group.inside)
            if self.fork("vector", "square", by_shape=True) == "square":
                group = group._replace(inside=square)
        return calls.call(word, group, self.spell, self.names)

    def is_left_division(self, piece: Piece, before: Unit | None) -> bool:
        """MATLAB's `A\\b`, in which `\\b` is no command."""
        if before is None or not before.is_operand or piece.text[0] != "\\" or self.is_latex:
            return False
        return self._may_be_a_divisor(piece.text) and before.latex != words.REALS

    def _may_be_a_divisor(self, command: str) -> bool:
        is_product = set(command[1:]) <= self.names.letters and command not in _SHORT_COMMANDS
        return is_product or command[1:] in ("inv", "eye")

    def letter(self, word: str) -> str | None:
        letters = self.names.letters
        # Python writes the imaginary unit as j, and SymPy as I.
        if word in ("I", "j") and "i" in letters and word not in letters and self._is_numeric:
            return "i"
        if word == "i" and "j" in letters and "i" not in letters and self._is_numeric:
            return self.fork("i", "j")
        is_free = words.GREEK.get(word, word) not in letters and not self.names.is_open
        if word in ("R", "Pi") and is_free:
            return words.REALS if word == "R" else r"\pi"
        if word == "Id":
            return self.fork("I", "I d")
        return words.letter_of(word, self.names)

    def is_index(self, letter: str, group: Piece) -> bool:
        """`w[q]` and MATLAB's `w(1)`, as against a product."""
        texts = [piece.text for piece in group.inside]
        if group.text == "(":
            is_alone = letter in self.names.arrays and len(texts) == 1
            return is_alone and (texts[0].isdigit() or texts[0] in ("i", "j", "k", "q"))
        simple = all(p.sort is Sort.NUMERAL or len(p.text) == 1 for p in group.inside)
        simple = simple and not any(p.sort is Sort.GROUP for p in group.inside)
        plain = simple and bool(texts) and self.names.arrays.keys().isdisjoint(texts)
        return group.text == "[" and plain and self.names.is_indexed(letter)

    def index(self, letter: str, group: Piece) -> str:
        """Python counts from 0 where the question counts from 1, unless a loop shows otherwise."""
        indices = [self.spell(index) for index in split(group.inside, ",")]
        if group.text == "(" or (letter, "0") in self.names.subscripts:
            return ",".join(indices)
        if self._first_index is None:
            self._first_index = self.fork(*("10" if self._loops_from_one else "01"))
        if self._first_index == "1":
            return ",".join(indices)
        return ",".join(str(int(i) + 1) if i.isdigit() else f"{i} + 1" for i in indices)
