"""What attaches to the unit before it: powers, subscripts, transposes and methods."""

import re
from typing import TYPE_CHECKING

from derivations.notation import vocabulary as known
from derivations.notation.syntax import Unreadable
from derivations.notation.typed import calls, words
from derivations.notation.typed.pieces import Piece, Sort, is_operator
from derivations.notation.typed.units import Unit, matrix_product

if TYPE_CHECKING:
    from derivations.notation.typed.row import Row

_POWERS = ("^", "**", ".^")
_TRANSPOSES = (".T", ".'", "⊤", "⊺")
_METHODS = {".transpose": r"^\top", ".inv": "^{-1}", ".inverse": "^{-1}"}


def attach(row: "Row", base: Unit, piece: Piece) -> bool:
    """Make the piece, and what it takes from the row, a part of `base`, if it is one."""
    script = _script(row, base, piece)
    if script is None:
        return False
    base.latex = f"({base.latex}){script}" if base.is_call else base.latex + script
    base.is_call, base.letter = False, ""
    base.is_operand = base.is_operand or base.latex[0] in "|‖"
    return True


def _is_entrywise(row: "Row", base: Unit) -> bool:
    """NumPy's power of a matrix, unlike SymPy's."""
    is_typed_out = base.latex.lstrip("(").startswith(r"\begin{b") and "cdot" not in base.latex
    is_a_matrix = is_typed_out or len(row.names.arrays.get(base.letter, ())) == 2
    return row.speller.is_numpy and is_a_matrix and row.speller.fork("each", "") == "each"


def _script(row: "Row", base: Unit, piece: Piece) -> str | None:
    text = piece.text
    if row.sees("2") and (text == ".^" or (text == "**" and _is_entrywise(row, base))):
        row.rest.popleft()
        base.latex = rf"({base.latex} \odot {base.latex})"
        return ""
    if text in _POWERS:
        return _power(row, base, piece)
    if text == "_":
        return _subscript(row, base, piece)
    if not base.is_operand:
        return None
    if text in _TRANSPOSES or (text == "'" and base.letter in row.names.arrays):
        return r"^\top"
    if text in ("'", "!"):
        return text
    if text == "*" and not piece.gap and _is_star(row, base):
        return "^*"
    if piece.sort is Sort.METHOD:
        return _method(row, base, piece)
    if piece.sort is Sort.GROUP and not piece.gap and row.speller.is_index(base.letter, piece):
        return f"_{{{row.speller.index(base.letter, piece)}}}"
    if text == "-" and not piece.gap and _may_have_been_raised(row, base):
        row.rest.popleft()
        return row.speller.fork(" - 1", "^{-1}")
    return None


def _may_have_been_raised(row: "Row", base: Unit) -> bool:
    """`(A + B)-1`, copied from a PDF."""
    is_bracket = base.latex.endswith(")") and not base.is_call
    return is_bracket and row.sees("1") and row.touches(Sort.NUMERAL) and not row.speller.is_latex


def _is_star(row: "Row", base: Unit) -> bool:
    """`w*` is w-star where no factor follows it."""
    if not base.letter:
        return False
    if not row.rest or row.sees(",", "*", "'", ".T") or is_operator(row.rest[0]):
        return not row.sees("-", "+", "√") or bool(row.rest[0].gap)
    return False


def _power(row: "Row", base: Unit, sign: Piece) -> str:
    if row.sees("*", "+") and (row.sees("*") or len(row.rest) == 1 or row.rest[1].gap):
        return f"^{row.rest.popleft().text}"
    is_typed = not row.sees("{") and not row.speller.is_latex
    exponent = _exponent(row, base, sign)
    grows = base.letter == "e" or base.latex.isdigit()
    if is_typed and grows and row.is_before_a_letter():
        factor = row.unit(row.rest.popleft()).latex
        return row.speller.fork(f"^{{{exponent}}} {factor}", f"^{{{exponent} {factor}}}")
    following = row.ahead(2)
    is_fraction = following[:1] == ["/"] and "".join(following[1:]).isdigit()
    if is_typed and is_fraction and exponent.lstrip("-").isdigit():
        row.rest.popleft()
        below = row.rest.popleft().text
        return row.speller.fork(f"^{{{exponent}}} / {below}", f"^{{{exponent}/{below}}}")
    return f"^{{{exponent}}}"


def _exponent(row: "Row", base: Unit, sign: Piece) -> str:
    minus = row.rest.popleft().text if row.sees("-", "+") else ""
    piece = row.take(sign)
    if piece.text == "{" or (piece.text == "(" and piece.source[-1] == ")"):
        exponent = row.speller.spell(piece.inside)
        exponent = f"({exponent})" if minus else exponent
    elif piece.sort is Sort.NUMERAL:
        exponent = row.take_first(piece) if base.latex.startswith(r"\int") else piece.text
    elif piece.sort is Sort.WORD and not _begins_with_a_word(row, piece.text):
        exponent = row.take_first(piece)
    elif is_operator(piece) and piece.text not in (*known.OPERATORS, "√"):
        raise Unreadable(f"{piece.text} is no exponent", piece.start)
    else:
        exponent = row.alone(piece)
    if exponent in ("'", "⊤") or (exponent == "t" and _has_no_t(row, base)):
        exponent = r"\top"
    # 2^3^2 is a tower, but A^-1^T is not.
    if row.sees(*_POWERS) and base.is_operand and minus + exponent not in ("T", r"\top", "-1"):
        inner = Unit(exponent)
        attach(row, inner, row.rest.popleft())
        exponent = inner.latex
    return minus + exponent


def _has_no_t(row: "Row", base: Unit) -> bool:
    return bool(row.names.arrays_in(base.latex)) and (
        "t" not in row.names.letters or "t" in row.names.arrays
    )


def _begins_with_a_word(row: "Row", text: str) -> bool:
    first = (words.taken_apart(text, row.names) or [text])[0]
    return len(first) > 1 and (first in words.GREEK or first.rpartition(".")[2] in words.CALLS)


def _subscript(row: "Row", base: Unit, sign: Piece) -> str:
    if base.letter == r"\lambda" and (not row.rest or row.rest[0].gap or row.sees("*", "/", "+")):
        return ""  # Python keeps the word lambda for itself.
    piece = row.take(sign)
    if piece.text == "{":
        label = re.fullmatch(r"\{(?:\\(?:text|mathrm)\{)?([A-Za-z]{2,})\}+", piece.source)
        meant = row.names.subscript(base.letter, label[1]) if label else None
        return f"_{{{meant}}}" if label and meant and meant != label[1] else f"_{piece.source}"
    if piece.text == "(":
        return f"_{{{row.speller.spell(piece.inside)}}}"
    if piece.text == "-" and base.latex.startswith(r"\int"):
        return f"_{{-{row.unit(row.take(piece)).latex}}}"
    if piece.sort is Sort.NUMERAL:
        is_whole = piece.text.isdigit() and not base.latex.startswith(r"\log")
        length = len(piece.text) if is_whole or row.sees("(") else 1
        return f"_{{{row.take_first(piece, length)}}}"
    if piece.sort is not Sort.WORD:
        return f"_{{{row.alone(piece)}}}"
    word = piece.text
    if meant := row.names.subscript(base.letter, word):
        return f"_{{{meant}}}"
    if word in words.ORNAMENTS:
        base.latex = words.ORNAMENTS[word].replace("#", base.latex)
        return ""
    if word in words.GREEK or word in ("inf", "infty"):
        return f"_{{{words.GREEK.get(word) or words.WITHOUT_BRACKETS[word]}}}"
    others = set(word[1:])
    is_product = others <= row.names.letters and not set(word) <= set("ijkl")
    if is_product or row.sees("_") or (row.speller.is_latex and row.names.is_open):
        return f"_{{{row.take_first(piece)}}}"
    return f"_{{{word}}}"


def _method(row: "Row", base: Unit, piece: Piece) -> str:
    name = piece.text
    if name == ".I":
        return "^{-1}"
    group = row.take(piece)
    if name == ".shape" and group.source in ("[0]", "[1]"):
        base.latex = calls.size(base.letter, int(group.source[1]), row.names, piece)
    elif name in (".dot", ".matmul") and group.text == "(":
        factor = f"({row.speller.spell(group.inside)})"
        base.latex = f"({matrix_product(base.latex, factor, row.speller)})"
    elif name in _METHODS and group.source == "()":
        return _METHODS[name]
    else:
        raise Unreadable(f"{name} is not known", piece.start)
    return ""
