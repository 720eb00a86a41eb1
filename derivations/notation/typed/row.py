"""The pieces between one pair of brackets, read from left to right into units of LaTeX."""

from collections import deque
from dataclasses import dataclass
from typing import TYPE_CHECKING

from derivations.notation import vocabulary as known
from derivations.notation.syntax import Unreadable
from derivations.notation.typed import lists, numerals, scripts, words
from derivations.notation.typed.pieces import Piece, Sort, has, is_operator

if TYPE_CHECKING:
    from derivations.notation.typed.speller import Speller

MAX_LATEX = 20_000
SPACE = "~"
"""Marks a typed space in the LaTeX, since `1/2 x` is clearer than `1/2x`."""

_SIGNS = {
    **dict.fromkeys(("!=", "<>"), r"\ne"),
    **dict.fromkeys(("&&", r"\land", r"\wedge"), words.SPOKEN_SIGNS["and"]),
    **dict.fromkeys((r"\lor", r"\vee"), words.SPOKEN_SIGNS["or"]),
    **dict.fromkeys(("~", "~="), r"\approx"),
    "==": "=", ":=": "=", "./": "/", ".*": r"\odot", "%*%": "@", "%": r"\%",
}
_MISTYPED = {"=>": ">=", "=<": "<="}
_ARGUMENTS = {
    **dict.fromkeys((*known.ACCENTS, *known.WRAPPERS), 1),
    **dict.fromkeys(known.FRACTIONS, 2),
}
_VERBATIM = {*known.FACES, *known.TEXTS, *known.UNSEEN_WITH_ARGUMENT} - known.FACE_SWITCHES
_ABOUT_SETS = (r"\cup", r"\setminus", r"\in", "∪", "∈", "∉", r"\mathbb{R}")
_PRODUCTS = (r"\cdot", r"\times", r"\odot", "/", "·", "×")


@dataclass
class Unit:
    latex: str
    is_operand: bool = True
    is_spaced: bool = False
    letter: str = ""
    """The symbol that it is, while it has no script."""
    is_call: bool = False


class Row:
    def __init__(self, speller: "Speller", rest: deque[Piece], in_grid: bool) -> None:
        self.speller, self.names = speller, speller.names
        self.rest, self.in_grid = rest, in_grid
        self.units: list[Unit] = []

    @property
    def last(self) -> Unit | None:
        return self.units[-1] if self.units else None

    def sees(self, *texts: str) -> bool:
        return bool(self.rest) and self.rest[0].text in texts

    def touches(self, *sorts: Sort) -> bool:
        """Whether a piece of such a sort follows without a space."""
        return bool(self.rest) and self.rest[0].sort in sorts and not self.rest[0].gap

    def take(self, wanted_by: Piece) -> Piece:
        if not self.rest:
            raise Unreadable(f"nothing follows {wanted_by.text}", wanted_by.start)
        return self.rest.popleft()

    def take_first(self, piece: Piece, length: int = 1) -> str:
        """The beginning of a word or a numeral. The remainder is read next."""
        if len(piece.text) > length:
            self.rest.appendleft(piece.after(length))
        return piece.text[:length]

    def read(self) -> None:
        piece = self.rest.popleft()
        if self.last and len(self.last.latex) > MAX_LATEX:
            raise Unreadable("it is too long when written out", piece.start)
        if self.last and scripts.attach(self, self.last, piece):
            return
        after_command = self.last is not None and self.last.latex in known.LETTERS
        unit = self.unit(piece)
        unit.is_spaced = bool(piece.gap) and not (after_command and self.speller.is_latex)
        if piece.gap == "\n" and unit.is_operand and self.last and self.last.is_operand:
            if not self.in_grid and not self.speller.is_latex:
                self.units.append(Unit(",", is_operand=False))
        self.units.append(unit)

    def unit(self, piece: Piece) -> Unit:
        if self.speller.is_left_division(piece, self.last) and not self.sees("{", r"\{"):
            if piece.text[1:]:
                self.rest.appendleft(piece.after(1)._replace(sort=Sort.WORD))
            return Unit("\\", is_operand=False)
        if piece.text in known.LETTERS and piece.sort is not Sort.WORD:
            return self.symbol(known.LETTERS[piece.text], piece)
        match piece.sort:
            case Sort.NUMERAL:
                return Unit(numerals.numeral(piece, self.rest, self.names, self.speller.fork))
            case Sort.WORD:
                return self.word(piece)
            case Sort.GROUP:
                return self.group(piece)
            case Sort.METHOD:
                raise Unreadable(f"{piece.text} is not known", piece.start)
            case Sort.COMMAND | Sort.SIGN:
                return self.command(piece) or self.sign(piece)

    def symbol(self, letter: str, piece: Piece) -> Unit:
        if letter in (r"\Sigma", r"\Pi") and letter not in self.names.letters and self.sees("_"):
            if not self.speller.is_latex:
                return Unit(r"\sum" if letter == r"\Sigma" else r"\prod", is_operand=False)
        if self.touches(Sort.NUMERAL) and piece.sort is not Sort.COMMAND:
            digits = self.rest.popleft().text
            is_entry = letter in self.names.arrays and len(self.names.arrays[letter]) == 1
            is_meant = self.names.subscript(letter, digits) or is_entry or self.names.is_open
            if not digits.isdigit() or not (is_meant or self.is_being_named()):
                ways = f"{piece.text}^{digits}, {piece.text}_{digits} or {digits}{piece.text}"
                raise Unreadable(f"{piece.text}{digits} may mean {ways}", piece.start)
            return Unit(f"{letter}_{{{digits}}}")
        return Unit(letter, letter=letter)

    def is_being_named(self) -> bool:
        """Whether what was just taken begins a clause, and `=` or `(x) =` follows."""
        following = [piece.text for piece in list(self.rest)[:2]]
        begins = self.last is None or self.last.latex in (",", ";", *words.SPOKEN_SIGNS.values())
        return begins and (following[:1] in (["="], ["≈"]) or following == ["(", "="])

    def word(self, piece: Piece) -> Unit:
        module, _, word = piece.text.rpartition(".")
        is_called = self.sees("(", "[", "{") and not (word == "where" and self.rest[0].gap)
        if word.lower() in words.CALLS and is_called and word not in words.GREEK:
            name = "ln" if module and word == "log" and not has(self.rest[0].inside, ",") else word
            group = self.rest.popleft()
            if (
                group.text == "["
                and name.lower() not in ("max", "min")
                and has(group.inside, ",", ";")
            ):
                group = group._replace(inside=(group,))
            return Unit(self.speller.call(name.lower(), group), is_call=True)
        if word in words.KEYWORDS and self.in_grid and word not in words.SPOKEN_SIGNS:
            return Unit(r"& \text{otherwise}" if word in words.OTHERWISE else "&", False)
        if word.lower() in words.SPOKEN_SIGNS and not (word == "in" and self.speller.is_latex):
            return Unit(words.SPOKEN_SIGNS[word.lower()], is_operand=False)
        if word in ("U", "u") and word not in self.names.letters and self.sees("(", "[", "{"):
            if self.last and self.last.latex[-1] in ")]}":
                return Unit(r"\cup", is_operand=False)
        if letter := self.speller.letter(word):
            return self.symbol(letter, piece)
        for ornament, form in words.ORNAMENTS.items():
            base = word.removesuffix(ornament)
            if base and base != word and (letter := self.speller.letter(base)):
                return Unit(form.replace("#", letter))
        if len(word) > 3 and (label := self.names.subscript(word[0], word[1:])):
            return Unit(f"{word[0]}_{{{label}}}")
        is_operator_name = word in words.WITHOUT_BRACKETS and self.sees("(")
        if self.is_being_named() and not (is_operator_name or self.is_known_product(word)):
            return Unit(r"\mathrm{answer}" if word in known.FUNCTIONS else rf"\mathrm{{{word}}}")
        if word == "sqrt":
            return self.root(piece)
        if word in words.WITHOUT_BRACKETS:
            return Unit(words.WITHOUT_BRACKETS[word], is_operand=word.lower().startswith("inf"))
        if not module and (parts := words.taken_apart(word, self.names)):
            self.rest.extendleft(Piece(Sort.WORD, part, piece.start) for part in parts[:0:-1])
            return self.word(piece._replace(text=parts[0]))
        if module or not (self.names.is_open or self.sees("_")):
            raise Unreadable(f"“{piece.text}” is no symbol or function that is known", piece.start)
        return Unit(rf"\mathrm{{{word}}}")

    def is_known_product(self, word: str) -> bool:
        parts = words.taken_apart(word, self.names) or [word]
        known_letters = all(words.GREEK.get(part, part) in self.names.letters for part in parts)
        return known_letters or (self.names.is_open and len(parts) > 1)

    def group(self, piece: Piece) -> Unit:
        after_sign = self.last is None or self.last.latex in ("=", "≈", r"\approx")
        ends = all(other.text in ("'", ".'", ".T", "^", "T") for other in self.rest)
        latex = self.speller.group(piece, stands_alone=after_sign and ends)
        is_factor = self.sees("*", ".*") or (self.last is not None and self.last.latex == "*")
        if is_factor and piece.text == "(" and has(piece.inside, "<", ">", "<=", ">=", "≤", "≥"):
            return Unit(latex if lists.has_branches(piece.inside) else f"[{latex[1:-1]}]")
        if not latex.startswith("{") or has(piece.inside, r"\over", r"\choose"):
            return Unit(latex)
        if has(piece.inside, ":", "|", r"\mid") and has(piece.inside[1:2], ":", "|", "in", "∈"):
            return Unit(rf"\{latex[:-1]}\}}")
        # Braces do not show on the page, but whoever types them means them to group.
        is_operand = self.sees("^", "**") or (self.last is not None and self.last.latex == "/")
        is_whole = after_sign and not self.rest
        if is_whole or any(unit.latex in _ABOUT_SETS for unit in self.units) or self.sees("∪"):
            return Unit(rf"\{latex[:-1]}\}}" if not is_whole else latex)
        if has(piece.inside[1:], "+", "-") or (is_operand and len(piece.inside) > 1):
            if not has(piece.inside, *known.FACE_SWITCHES, *_VERBATIM, "_"):
                return Unit(self.speller.fork(f"({latex[1:-1]})", latex))
        return Unit(latex)

    def command(self, piece: Piece) -> Unit | None:
        name = piece.text
        if name in (r"\sqrt", "√", "∛"):
            return self.root(piece)
        if name in _VERBATIM:
            return Unit(name + self.verbatim(piece))
        if name in _ARGUMENTS:
            arguments = (f"{{{self.argument(piece)}}}" for _ in range(_ARGUMENTS[name]))
            return Unit(name + "".join(arguments))
        if name[1:] in ("abs", "norm") and self.sees("{"):
            group = self.rest.popleft()
            return Unit(self.speller.call(name[1:], group), is_call=True)
        return None

    def verbatim(self, command: Piece) -> str:
        piece = self.take(command)
        is_run = piece.sort in (Sort.WORD, Sort.NUMERAL)
        return piece.source or f"{{{self.take_first(piece) if is_run else piece.text}}}"

    def argument(self, command: Piece) -> str:
        """Of a LaTeX command: a group, or else one character."""
        piece = self.take(command)
        if piece.text in ("{", "("):
            return self.speller.spell(piece.inside)
        if piece.sort in (Sort.WORD, Sort.NUMERAL):
            return self.take_first(piece)
        return known.LETTERS.get(piece.text) or self.unit(piece).latex

    def root(self, sign: Piece) -> Unit:
        degree = "[3]" if sign.text == "∛" else ""
        if sign.text == r"\sqrt" and self.sees("["):
            degree = f"[{self.speller.spell(self.rest.popleft().inside)}]"
        piece = self.take(sign)
        if piece.sort is Sort.GROUP and piece.text in "([{":
            return Unit(rf"\sqrt{degree}{{{self.speller.spell(piece.inside)}}}")
        if piece.text == "-":
            return Unit(rf"\sqrt{degree}{{-{self.unit(self.take(piece)).latex}}}")
        radicand = self.unit(piece)
        while self.sees("_"):
            scripts.attach(self, radicand, self.rest.popleft())
        opening = rf"\sqrt{degree}{{{radicand.latex}"
        if sign.text != r"\sqrt" and self.is_before_a_letter():
            factor = self.unit(self.rest.popleft()).latex
            return Unit(self.speller.fork(f"{opening}}} {factor}", f"{opening} {factor}}}"))
        return Unit(opening + "}")

    def is_before_a_letter(self) -> bool:
        is_letter = self.touches(Sort.WORD) or (
            self.touches(Sort.SIGN) and self.sees(*known.LETTERS)
        )
        return is_letter and self.rest[0].text not in words.CALLS

    def sign(self, piece: Piece) -> Unit:
        text = _SIGNS.get(piece.text, piece.text)
        if text in _MISTYPED:
            raise Unreadable(f"{text} is no relation: write {_MISTYPED[text]}", piece.start)
        if text == "+-":
            text = self.speller.fork(r"\pm", "-")
        elif piece.text == "~=" and not (self.rest and "." in self.rest[0].text):
            text = self.speller.fork(r"\ne", text)
        elif text in ("⟨", "⟩", r"\langle", r"\rangle") and self.lists_a_vector():
            text = "(" if text in known.OPENING else ")"
        elif text == "<" and piece.gap and self.is_before_an_arrow_tail():
            self.rest.popleft()
            text = self.speller.fork(r"\leftarrow", "< -")
        elif text == "&" and not self.in_grid:
            text = "" if self.speller.is_latex else words.SPOKEN_SIGNS["and"]
        elif text == "\\":
            is_after_a_set = self.last is not None and self.last.latex == r"\mathbb{R}"
            text = r"\setminus" if is_after_a_set or (self.last and self.sees("{", r"\{")) else ""
        elif piece.text == "~" and self.speller.is_latex:
            text = ""
        elif text == "\\\\" and not self.in_grid:
            text = "" if not self.rest or is_operator(self.rest[0]) or self.sees("&") else ","
        return Unit(text, is_operand=text in (*known.CLOSING, "∞", r"\infty"))

    def is_before_an_arrow_tail(self) -> bool:
        """R's `w <- …`."""
        is_tail = self.sees("-") and self.touches(Sort.SIGN) and len(self.units) == 1
        return is_tail and len(self.rest) > 1 and bool(self.rest[1].gap)

    def lists_a_vector(self) -> bool:
        """`⟨1, 2⟩` is a vector where it cannot be an inner product."""
        return not self.names.arrays and not self.names.is_open

    def latex(self) -> str:
        done: list[Unit] = []
        units = deque(self.units)
        while units:
            unit = units.popleft()
            if len(unit.latex) > MAX_LATEX or (done and len(done[-1].latex) > MAX_LATEX):
                raise Unreadable("it is too long when written out", 0)
            if unit.latex == "\\":
                done.append(Unit(self.left_inverse(_take_product(done))))
            elif unit.latex == "@" and units and units[0].is_operand and done:
                done.append(Unit(self.matrix_product(_take_product(done), units.popleft().latex)))
            elif unit.latex == "*" and self.speller.is_numpy and units and units[0].is_operand:
                left = _take_product(done)
                is_entrywise = all(map(self.names.shows_array, (left, units[0].latex)))
                done += [Unit(left), Unit(r"\odot" if is_entrywise else r"\cdot", False)]
            else:
                is_product = unit.latex in ("@", "*") and bool(done)
                done.append(Unit(r"\cdot", False) if is_product else unit)
        return _joined(done)

    def left_inverse(self, matrix: str) -> str:
        """For a tall matrix, MATLAB solves by least squares."""
        tall = rf"(({matrix})^\top ({matrix}))^{{-1}} ({matrix})^\top \cdot"
        return self.speller.fork(rf"({matrix})^{{-1}} \cdot", tall, by_shape=True)

    def matrix_product(self, left: str, right: str) -> str:
        """NumPy's vectors are rows when they stand on the left."""
        as_row = rf"(({left})^\top \cdot {right})^\top"
        return self.speller.fork(rf"{left} \cdot {right}", as_row, by_shape=True)


def _take_product(done: list[Unit]) -> str:
    taken: list[Unit] = []
    while done and (done[-1].is_operand or done[-1].latex in _PRODUCTS):
        taken.insert(0, done.pop())
    return _joined(taken)


def _joined(units: list[Unit]) -> str:
    parts = [
        f"{SPACE}{unit.latex}" if unit.is_spaced and before.is_operand else unit.latex
        for before, unit in zip([Unit("", False), *units], units, strict=False)
    ]
    return " ".join(filter(None, parts))
