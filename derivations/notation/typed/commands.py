"""LaTeX commands with their arguments, which may themselves be typed: `\\frac{lambda}2`."""

from typing import TYPE_CHECKING

from derivations.notation import vocabulary as known
from derivations.notation.typed import scripts
from derivations.notation.typed.pieces import Piece, Sort
from derivations.notation.typed.units import Unit

if TYPE_CHECKING:
    from derivations.notation.typed.row import Row

VERBATIM = {*known.FACES, *known.TEXTS, *known.UNSEEN_WITH_ARGUMENT} - known.FACE_SWITCHES
"""Their argument is a name or a label, and is left as it stands."""

_ARGUMENTS = {
    **dict.fromkeys((*known.ACCENTS, *known.WRAPPERS), 1),
    **dict.fromkeys(known.FRACTIONS, 2),
}


def command(row: "Row", piece: Piece) -> Unit | None:
    """None for one that takes no argument."""
    name = piece.text
    if name in (r"\sqrt", "√", "∛"):
        return root(row, piece)
    if name in VERBATIM:
        latex = name + _verbatim(row, piece)
        return Unit(row.speller.fork(latex, "I") if latex == r"\mathbb{1}" else latex)
    if name in _ARGUMENTS:
        return Unit(name + "".join(f"{{{_argument(row, piece)}}}" for _ in range(_ARGUMENTS[name])))
    if name in (r"\abs", r"\norm") and row.sees("{"):
        return Unit(row.speller.call(name[1:], row.rest.popleft()), is_call=True)
    return None


def _verbatim(row: "Row", command: Piece) -> str:
    piece = row.take(command)
    is_run = piece.sort in (Sort.WORD, Sort.NUMERAL)
    return piece.source or f"{{{row.take_first(piece) if is_run else piece.text}}}"


def _argument(row: "Row", command: Piece) -> str:
    """A group, or else one character."""
    piece = row.take(command)
    if piece.text in ("{", "("):
        return row.speller.spell(piece.inside)
    if piece.sort in (Sort.WORD, Sort.NUMERAL):
        return row.take_first(piece)
    return row.alone(piece)


def root(row: "Row", sign: Piece) -> Unit:
    degree = "[3]" if sign.text == "∛" else ""
    if sign.text == r"\sqrt" and row.sees("["):
        degree = f"[{row.speller.spell(row.rest.popleft().inside)}]"
    piece = row.take(sign)
    if piece.text in ("(", "[", "{"):
        return Unit(rf"\sqrt{degree}{{{row.speller.spell(piece.inside)}}}")
    if piece.text == "-":
        return Unit(rf"\sqrt{degree}{{-{row.alone(row.take(piece))}}}")
    radicand = row.unit(piece)
    while row.sees("_"):
        scripts.attach(row, radicand, row.rest.popleft())
    opening = rf"\sqrt{degree}{{{radicand.latex}"
    if sign.text != r"\sqrt" and row.is_before_a_letter():
        factor = row.unit(row.rest.popleft()).latex
        return Unit(row.speller.fork(f"{opening}}} {factor}", f"{opening} {factor}}}"))
    return Unit(opening + "}")
