"""Typed signs, some of which mean different things in different places."""

from typing import TYPE_CHECKING

from derivations.notation import vocabulary as known
from derivations.notation.syntax import Unreadable
from derivations.notation.typed.pieces import Piece, Sort, is_operator
from derivations.notation.typed.units import Unit
from derivations.notation.typed.words import REALS, SPOKEN_SIGNS

if TYPE_CHECKING:
    from derivations.notation.typed.row import Row

_SIGNS = {
    **dict.fromkeys(("!=", "<>"), r"\ne"),
    **dict.fromkeys(("&&", r"\land", r"\wedge"), SPOKEN_SIGNS["and"]),
    **dict.fromkeys((r"\lor", r"\vee"), SPOKEN_SIGNS["or"]),
    **dict.fromkeys(("~", "~="), r"\approx"),
    **dict.fromkeys(("==", ":="), "="),
    "./": "/",
    ".*": r"\odot",
    "%*%": "@",
    "%": r"\%",
}
_MISTYPED = {"=>": ">=", "=<": "<="}


def sign(row: "Row", piece: Piece) -> Unit:
    if piece.text in _MISTYPED:
        raise Unreadable(f"{piece.text} is no relation: write {_MISTYPED[piece.text]}", piece.start)
    latex = _spelling(row, piece)
    return Unit(latex, is_operand=latex in known.CLOSING or latex in ("∞", r"\infty"))


def _spelling(row: "Row", piece: Piece) -> str:
    speller = row.speller
    match piece.text:
        case "+-":
            return speller.fork(r"\pm", "-")
        case "~=" if not (row.rest and "." in row.rest[0].text):
            return speller.fork(r"\ne", r"\approx")
        case "<" if piece.gap and _is_before_an_arrow_tail(row):
            row.rest.popleft()
            return speller.fork(r"\leftarrow", "< -")
        case "&" if not row.in_grid:
            return "" if speller.is_latex else SPOKEN_SIGNS["and"]
        case "\\":
            is_about_sets = row.follows(REALS) or (row.last is not None and row.sees("{", r"\{"))
            return r"\setminus" if is_about_sets else ""
        case "~" if speller.is_latex:
            return ""
        case "\\\\" if not row.in_grid:
            return "" if not row.rest or is_operator(row.rest[0]) or row.sees("&") else ","
    return _SIGNS.get(piece.text, piece.text)


def _is_before_an_arrow_tail(row: "Row") -> bool:
    """R's `w <- …`."""
    is_tail = row.sees("-") and row.touches(Sort.SIGN) and len(row.units) == 1
    return is_tail and len(row.rest) > 1 and bool(row.rest[1].gap)
