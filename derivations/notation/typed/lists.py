"""Where the entries of a typed vector or matrix, and the branches of typed cases, begin."""

from derivations.notation.syntax import Unreadable
from derivations.notation.typed.numerals import refuse_decimal_commas
from derivations.notation.typed.pieces import (
    Piece,
    Pieces,
    Sort,
    has,
    is_list,
    is_operator,
    split,
    split_before,
)
from derivations.notation.typed.words import CONDITIONS, OTHERWISE

Rows = list[list[list[Piece]]]
_COMMA = Piece(Sort.SIGN, ",", 0)


def rows_of(group: Piece, stands_alone: bool) -> Rows | None:
    """The cells of `[[1, 2], [3, 4]]`, `[1 2; 3 4]` or `[1 2]`; None for any other bracket.

    A bracket that stands alone groups nothing, so its spaces part entries.
    """
    inside = group.inside
    lines = [piece for piece in inside if piece.text not in (",", ";")]
    nested = all(is_list(piece) and piece.inside for piece in lines)
    are_apart = len(lines) < len(inside) or (group.text == "[" and has(lines[:1], "["))
    if lines and nested and are_apart and is_list(group):
        rows = [_cells(line.inside, by_spaces=line.text == "[") for line in lines]
        if group.text + lines[0].text in ("[[", "{{") or (
            group.text != "{" and any(len(row) > 1 for row in rows)
        ):
            return _rectangular(rows, group)
    has_rows = has(inside, ";") and (has(inside, ",") or _is_numeric(inside))
    if group.text + group.source[-1] not in ("[]", "()" if has_rows else "[]"):
        return None
    if group.text == "(":
        refuse_decimal_commas(inside)
        widths = {len(_cells(row, by_spaces=True)) for row in split(inside, ";") if row}
        if 1 in widths:
            return None
    rows_text = [line for row in split(inside, ";") for line in _lines(row)]
    if len(rows_text) > 1:
        rows = [_cells(row, by_spaces=True) for row in rows_text]
        if len(set(map(len, rows))) > 1 and not all(map(_is_numeric, rows_text)):
            rows = [_cells(row, by_spaces=False) for row in rows_text]
        return _rectangular(rows, group)
    if has(inside, ","):
        return None
    cells = _cells(inside, by_spaces=True)
    numbered = all(cell[0].sort is Sort.NUMERAL for cell in cells[1:])
    is_vector = len(cells) > 1 and (stands_alone or numbered or _is_numeric(inside))
    return [cells] if is_vector else None


def _is_numeric(pieces: Pieces) -> bool:
    return all(piece.sort in (Sort.NUMERAL, Sort.SIGN) and piece.text.isascii() for piece in pieces)


def _lines(pieces: Pieces) -> list[list[Piece]]:
    """A line that ends in a comma or an operator goes on."""

    def begins(at: int) -> bool:
        before = pieces[at - 1]
        return pieces[at].gap == "\n" and before.text != "," and not is_operator(before)

    return split_before(pieces, begins)


def _cells(row: Pieces, by_spaces: bool) -> list[list[Piece]]:
    if has(row, ",") or not by_spaces:
        return split(row[:-1] if row[-1].text == "," else row, ",")

    def begins(at: int) -> bool:
        """As in MATLAB, `1 -2` is two entries and `1 - 2` is one."""
        before, piece = row[at - 1], row[at]
        if not piece.gap or is_operator(before) or before.sort is Sort.COMMAND:
            return False
        if piece.text in ("+", "-"):
            return at + 1 < len(row) and not row[at + 1].gap
        return not is_operator(piece) or piece.text == "√"

    return split_before(row, begins)


def _rectangular(rows: Rows, group: Piece) -> Rows:
    if len(set(map(len, rows))) > 1:
        raise Unreadable("the rows of the matrix differ in length", group.start)
    return rows


def has_branches(pieces: Pieces) -> bool:
    return any(
        piece.text in (*CONDITIONS, *OTHERWISE) and not _is_called(pieces, at)
        for at, piece in enumerate(pieces)
    )


def _is_called(pieces: Pieces, at: int) -> bool:
    return pieces[at].text == "where" and any(not p.gap for p in pieces[at + 1 : at + 2])


def without_name(pieces: Pieces, name: Pieces) -> list[Piece]:
    """`w = a if c, w = b otherwise` repeats the name in each case."""
    prefix = [*(piece.text for piece in name), "="]
    texts = [piece.text for piece in pieces]
    starts = [
        at
        for at in range(1, len(pieces))
        if texts[at : at + len(prefix)] == prefix
        if texts[at - 1] in (",", ";", "else") or pieces[at].gap == "\n"
    ]
    kept = list(pieces)
    for at in reversed(starts):
        kept[at : at + len(prefix)] = [] if texts[at - 1] == "else" else [_COMMA]
    return kept


def branches_of(pieces: Pieces) -> list[tuple[list[Piece], list[Piece] | None]]:
    """Each value with its condition, which is None for "otherwise".

    `a if c, b if d, e otherwise`, with commas, semicolons or line breaks; and `…, else e`.
    """
    branches: list[tuple[list[Piece], list[Piece] | None]] = []
    clauses = [line for part in split(pieces, ",", ";") for line in _lines(part)]
    value: list[Piece] = []
    for clause in clauses:
        clause = clause[1:] if clause[0].text in ("and", "or") else clause
        first, *conditions = split(clause, *CONDITIONS, *OTHERWISE)
        if len(conditions) > 1 or (value and first) or (branches and branches[-1][1] is None):
            raise Unreadable("it is not clear which value goes with which case", pieces[0].start)
        value = value or first
        if not conditions:
            continue
        if has(clause, *OTHERWISE):
            branches.append((value + conditions[0], None))
        else:
            branches.append((value, conditions[0]))
        value = []
    if value:
        raise Unreadable("a case has no condition", value[0].start)
    return branches
