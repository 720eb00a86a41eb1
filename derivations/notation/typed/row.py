"""The pieces between one pair of brackets, read from left to right into units of LaTeX."""

from collections import deque
from itertools import islice
from typing import TYPE_CHECKING

from derivations.notation import vocabulary as known
from derivations.notation.syntax import Unreadable
from derivations.notation.typed import commands, lists, numerals, scripts, signs, words
from derivations.notation.typed.pieces import Piece, Sort, has
from derivations.notation.typed.units import Unit, operator

if TYPE_CHECKING:
    from derivations.notation.typed.speller import Speller

_ABOUT_SETS = (r"\cup", r"\setminus", r"\in", "∪", "∈", "∉", words.REALS)
_BIG_LETTERS = {r"\Sigma": r"\sum", r"\Pi": r"\prod"}
_OPENING = ("(", "[", "{")


class Row:
    def __init__(self, speller: "Speller", rest: deque[Piece], in_grid: bool) -> None:
        self.speller, self.names = speller, speller.names
        self.rest, self.in_grid = rest, in_grid
        self.units: list[Unit] = []

    @property
    def last(self) -> Unit | None:
        return self.units[-1] if self.units else None

    def follows(self, *spellings: str) -> bool:
        return bool(self.units) and self.units[-1].latex in spellings

    def sees(self, *texts: str) -> bool:
        return bool(self.rest) and self.rest[0].text in texts

    def ahead(self, count: int) -> list[str]:
        return [piece.text for piece in islice(self.rest, count)]

    def touches(self, *sorts: Sort) -> bool:
        """Whether a piece of such a sort follows without a space."""
        return bool(self.rest) and self.rest[0].sort in sorts and not self.rest[0].gap

    def is_before_a_letter(self) -> bool:
        if self.touches(Sort.WORD):
            return self.rest[0].text not in words.CALLS
        return self.touches(Sort.SIGN) and self.rest[0].text in known.LETTERS

    def take(self, wanted_by: Piece) -> Piece:
        if not self.rest:
            raise Unreadable(f"nothing follows {wanted_by.text}", wanted_by.start)
        return self.rest.popleft()

    def take_first(self, piece: Piece, length: int = 1) -> str:
        """The beginning of a word or a numeral. The remainder is read next."""
        if len(piece.text) > length:
            self.rest.appendleft(piece.after(length))
        return piece.text[:length]

    def alone(self, piece: Piece) -> str:
        """A piece as a script or an argument, where no digit after it is a subscript."""
        return known.LETTERS.get(piece.text) or self.unit(piece).latex

    def read(self) -> None:
        piece, last, is_latex = self.rest.popleft(), self.last, self.speller.is_latex
        if last is None or not scripts.attach(self, last, piece):
            unit = self.unit(piece)
            # LaTeX needs the space in `\lambda N`, so it says nothing there.
            is_needed = is_latex and last is not None and last.latex in known.LETTERS
            unit.is_spaced = bool(piece.gap) and not is_needed
            is_new_line = piece.gap == "\n" and not (self.in_grid or is_latex)
            if is_new_line and unit.is_operand and last is not None and last.is_operand:
                self.units.append(operator(","))
            self.units.append(unit)
        self.units[-1].check_length()

    def unit(self, piece: Piece) -> Unit:
        if self.speller.is_left_division(piece, self.last) and not self.sees("{", r"\{"):
            if piece.text[1:]:
                self.rest.appendleft(piece.after(1)._replace(sort=Sort.WORD))
            return operator("\\")
        if piece.text in known.LETTERS and piece.sort is not Sort.WORD:
            return self._symbol(known.LETTERS[piece.text], piece)
        match piece.sort:
            case Sort.NUMERAL:
                return Unit(numerals.numeral(piece, self.rest, self.names, self.speller.fork))
            case Sort.WORD:
                return self._word(piece)
            case Sort.GROUP:
                return Unit(self._group(piece))
            case Sort.METHOD:
                raise Unreadable(f"{piece.text} is not known", piece.start)
            case Sort.COMMAND | Sort.SIGN:
                return commands.command(self, piece) or signs.sign(self, piece)

    def _symbol(self, letter: str, piece: Piece) -> Unit:
        names, is_typed = self.names, piece.sort is not Sort.COMMAND
        if is_typed and letter in _BIG_LETTERS and letter not in names.letters and self.sees("_"):
            return operator(_BIG_LETTERS[letter])
        if not (is_typed and self.touches(Sort.NUMERAL)):
            return Unit(letter, letter=letter)
        digits = self.rest.popleft().text
        is_meant = names.subscript(letter, digits) or names.is_vector(letter) or names.is_open
        if not digits.isdigit() or not (is_meant or self._is_being_named()):
            ways = f"{piece.text}^{digits}, {piece.text}_{digits} or {digits}{piece.text}"
            raise Unreadable(f"{piece.text}{digits} may mean {ways}", piece.start)
        return Unit(f"{letter}_{{{digits}}}")

    def _is_being_named(self) -> bool:
        """Whether what was just taken begins a clause, and `=` or `(x) =` follows."""
        begins = self.last is None or self.follows(",", ";", *words.SPOKEN_SIGNS.values())
        return begins and (self.sees("=", "≈") or self.ahead(2) == ["(", "="])

    def _word(self, piece: Piece) -> Unit:
        module, _, word = piece.text.rpartition(".")
        if unit := self._call(word, module) or self._keyword(word) or self._name(word, piece):
            return unit
        if word == "sqrt":
            return commands.root(self, piece)
        if word in words.WITHOUT_BRACKETS:
            latex = words.WITHOUT_BRACKETS[word]
            return Unit(latex, is_operand=latex == r"\infty")
        if not module and (parts := words.taken_apart(word, self.names)):
            self.rest.extendleft(Piece(Sort.WORD, part, piece.start) for part in parts[:0:-1])
            return self._word(piece._replace(text=parts[0]))
        if module or not (self.names.is_open or self.sees("_")):
            raise Unreadable(f"“{piece.text}” is no symbol or function that is known", piece.start)
        return Unit(rf"\mathrm{{{word}}}")

    def _call(self, word: str, module: str) -> Unit | None:
        name = word.lower()
        if name not in words.CALLS or not self.sees(*_OPENING):
            return None
        if name == "where" and self.rest[0].gap:
            return None
        if len(word) == 1 and not self._is_from_r(word):
            return None
        group = self.rest.popleft()
        is_listed = has(group.inside, ",", ";")
        if group.text == "[" and is_listed and name not in ("max", "min"):
            group = group._replace(inside=(group,))  # The brackets of `det[1, 2; 3, 4]`.
        name = "ln" if module and name == "log" and not is_listed else name
        return Unit(self.speller.call(name, group), is_call=True)

    def _is_from_r(self, word: str) -> bool:
        """`t(X)` and `c(1, 2)`, where the question has no such symbol."""
        group = self.rest[0]
        is_taken = word in self.names.letters or self.names.is_open or self.speller.is_latex
        if is_taken or group.gap or group.text != "(":
            return False
        return has(group.inside, ",") if word == "c" else word == "t" and self.speller.is_numpy

    def _keyword(self, word: str) -> Unit | None:
        if self.in_grid and word in (*words.CONDITIONS, *words.OTHERWISE):
            return operator(r"& \text{otherwise}" if word in words.OTHERWISE else "&")
        if word.lower() in words.SPOKEN_SIGNS and not (word == "in" and self.speller.is_latex):
            return operator(words.SPOKEN_SIGNS[word.lower()])
        is_between = self.sees(*_OPENING) and bool(self.last and self.last.latex[-1:] in ")]}")
        if word in ("U", "u") and word not in self.names.letters and is_between:
            return operator(r"\cup")
        return None

    def _name(self, word: str, piece: Piece) -> Unit | None:
        """A word that is one symbol: `lambda`, `xbar`, `wlin`, or any that is given a value."""
        if letter := self.speller.letter(word):
            return self._symbol(letter, piece)
        for ornament, form in words.ORNAMENTS.items():
            base = word.removesuffix(ornament)
            letter = self.speller.letter(base) if base != word else None
            if letter and (letter in self.names.letters or self._is_being_named()):
                return Unit(form.replace("#", letter))
        if len(word) > 3 and (label := self.names.subscript(word[0], word[1:])):
            return Unit(f"{word[0]}_{{{label}}}")
        if not self._is_being_named() or (word in words.WITHOUT_BRACKETS and self.sees("(")):
            return None
        if words.is_known_product(word, self.names):
            return None
        return Unit(r"\mathrm{answer}" if word in known.FUNCTIONS else rf"\mathrm{{{word}}}")

    def _group(self, piece: Piece) -> str:
        begins = self.last is None or self.follows("=", "≈", r"\approx")
        ends = all(other.text in ("'", ".'", ".T", "^", "T") for other in self.rest)
        latex = self.speller.group(piece, stands_alone=begins and ends)
        if latex.startswith("{") and not has(piece.inside, r"\over", r"\choose"):
            return self._braces(piece, latex, is_whole=begins and not self.rest)
        is_factor = piece.text == "(" and (self.sees("*", ".*") or self.follows("*", r"\odot"))
        is_test = has(piece.inside, "<", ">", "<=", ">=", "≤", "≥")
        if is_factor and is_test and not lists.has_branches(piece.inside):
            return f"[{latex[1:-1]}]"  # In a program, `(x > 0)` is 1 or 0.
        return latex

    def _braces(self, piece: Piece, latex: str, is_whole: bool) -> str:
        """They do not show on the page, but whoever types them means a set or a group."""
        inside = piece.inside
        is_built = has(inside, ":", "|", r"\mid") and has(inside[1:2], ":", "|", "in", "∈")
        if is_built or self.sees("∪") or any(unit.latex in _ABOUT_SETS for unit in self.units):
            return rf"\{latex[:-1]}\}}"
        is_operand = len(inside) > 1 and (self.sees("^", "**") or self.follows("/"))
        is_symbol = has(inside, *known.FACE_SWITCHES, *commands.VERBATIM, "_")
        if is_whole or not (has(inside[1:], "+", "-") or (is_operand and not is_symbol)):
            return latex
        return self.speller.fork(f"({latex[1:-1]})", latex)
