"""The rows of a display: which carry on the row before, and the reasons set beside them."""

from itertools import zip_longest

from derivations.notation.atoms import (
    NEEDS_A_TERM,
    Atom,
    has,
    is_a_label,
    is_a_remark,
    is_prose,
    opens_a_clause,
    seen,
    split,
)
from derivations.notation.tokens import Is, Token
from derivations.notation.vocabulary import FUNCTIONS

_LONGEST_REASON = 40
_SPACES = (Is.GAP, Is.CELL)
_WORDS = (Is.WORD, Is.PROSE)
_DOWNWARDS = (r"\dots", r"\vdots", r"\Downarrow", r"\downarrow", r"\Updownarrow")
_OPERATIONS = frozenset(
    (*map(str.lower, FUNCTIONS), "minimize", "minimise", "maximize", "maximise")
)
_POINTERS = (r"\leftarrow", r"\dots", r"\triangleright")


def joined_rows(atoms: list[Atom]) -> list[Atom]:
    """Each line is one row. The reason beside a row that is carried on goes after the line."""
    lines: list[tuple[list[Atom], list[Atom]]] = []
    is_one_equation = any(atom[0].text == "multline" for atom in atoms)
    rows = [_with_plain_remark(_without_heading(row)) for row in split(atoms, Is.ROW) if seen(row)]
    for row, below in zip_longest(rows, rows[1:]):
        line, reasons = lines[-1] if lines else ([], [])
        if line and (at := _reason_before(line, row)):
            reasons += line[at:] if has(line[at:], Is.PROSE) else ()
            del line[at:]
        subtracts = is_one_equation and seen(row)[0][0].kind is Is.SIGN
        if (
            not line
            or not (subtracts or _continues(line, row))
            or _is_a_left_side(line, row, below)
        ):
            lines.append((row, []))
            continue
        if seen(line)[-1][0].text == seen(row)[0][0].text in ("=", "+", "-", r"\times", r"\cdot"):
            row = seen(row)[1:]
        line += seen(row[:2]) + row[2:]
    new_row = [Token(Is.ROW, "", 0, 0)]
    return [atom for line, reasons in lines for atom in (new_row, *line, *reasons)][1:]


def _without_heading(row: list[Atom]) -> list[Atom]:
    """`(b) \\quad` or `\\text{Example} \\quad` before a relation."""
    if len(row) < 4 or row[1][0].kind is not Is.GAP or not has(row, Is.RELATION):
        return row
    if seen(row[1:])[0][0].kind in (Is.RELATION, Is.OPERATOR) or row[2][0].text == "+":
        return row
    first = row[0][0]
    if first.kind is Is.WORD and first.text.istitle() and first.text.lower() not in _OPERATIONS:
        return [[first._replace(kind=Is.PROSE)], *row[1:]]
    return row[2:] if is_a_label(row[:1]) else row


def _with_plain_remark(row: list[Atom]) -> list[Atom]:
    """A remark that could be taken for a factor becomes prose, or goes: `\\quad | \\cdot 2`."""
    for at in range(2, len(row)):
        if row[at - 1][0].kind not in _SPACES or not _says_something(said := seen(row[:at])):
            continue
        rest, first = seen(row[at:]), row[at][0]
        is_whole = said[-1][0].kind not in NEEDS_A_TERM
        if first.kind is Is.BAR and is_whole:
            if sum(atom[0].text == first.text for atom in rest) % 2:
                return row[:at]
        elif is_whole and is_a_label(rest) and row[at - 1][0].kind is Is.GAP:
            return row[:at]
        elif first.text in _POINTERS and is_whole:
            remark = [atom for atom in rest if atom[0].text not in _POINTERS]
            if remark and (remark[0][0].kind in _WORDS or is_a_remark(remark[0])):
                return _with_plain_remark(row[:at] + remark)
        elif is_whole and _is_in_its_own_column(row, at):
            return row[:at]
        elif len(rest) == 1 and (words := _in_words(rest[0], is_after_a_number=_is_a_result(said))):
            return [*row[:at], [words]]
    return row


def _says_something(said: list[Atom]) -> bool:
    """It holds a relation, or carries one on."""
    return bool(said) and (said[0][0].kind in NEEDS_A_TERM or has(said, Is.RELATION))


def _is_in_its_own_column(row: list[Atom], at: int) -> bool:
    """`&& \\text{expand } (a + b)^2`; but what opens a clause may be a condition."""
    first = row[at][0]
    is_apart = row[at - 1][0].kind is row[at - 2][0].kind is Is.CELL
    is_worded = first.kind in _WORDS and first.text not in FUNCTIONS and not opens_a_clause(first)
    return is_apart and is_worded and not has(row[at:], Is.RELATION)


def _is_a_result(said: list[Atom]) -> bool:
    return said[-1][0].kind is Is.NUMERAL and said[-2][0].kind is Is.RELATION


def _in_words(atom: Atom, is_after_a_number: bool) -> Token | None:
    """One word, unless it may be a unit; or words in brackets."""
    inside = atom[1:-1] if atom[0].text in ("(", "[") else () if is_after_a_number else atom
    if not inside or any(x.kind not in _WORDS or x.text in FUNCTIONS for x in inside):
        return None
    words = " ".join(token.text for token in inside)
    return Token(Is.PROSE, f"({words})" if atom[1:] else words, atom[0].start, atom[-1].end)


def _reason_before(line: list[Atom], row: list[Atom]) -> int | None:
    """Where a reason begins that stands between two parts of one term."""
    is_signed = seen(row)[0][0].kind in (Is.SIGN, Is.OPERATOR)
    places = range(max(2, len(line) - _LONGEST_REASON), len(line))
    at = next((at for at in places if _opens_a_reason(line, at)), None)
    if at is None or not has(line[:at], Is.RELATION) or not _continues(line[:at], row):
        return None
    is_left_open = seen(line[:at])[-1][0].kind in NEEDS_A_TERM
    if is_left_open:
        return None if is_signed or has(row, Is.RELATION) else at
    return at if is_signed else None


def _opens_a_reason(line: list[Atom], at: int) -> bool:
    """Not so "where a = b", which may itself be what goes on."""
    spaced = line[at][0].kind in _SPACES or line[at][0].text == ","
    rest = [atom for atom in seen(line[at:]) if atom[0].text != ","] if spaced else line[at:]
    if not rest:
        return False
    first = rest[0][0]
    if first.kind is not Is.PROSE:
        return spaced and not rest[1:] and is_a_remark(rest[0])
    is_aside = first.text.startswith(("(", "[", "since", "because", "by "))
    return (spaced or is_prose(line, at)) and (is_aside or not has(rest, Is.RELATION))


def _continues(before: list[Atom], row: list[Atom]) -> bool:
    """Whether a row carries on the term that the row before it left."""
    last, first = seen(before)[-1][0], seen(row)[0][0]
    if last.kind in NEEDS_A_TERM or first.kind is Is.OPERATOR or first.text == "+":
        return True
    if first.kind is Is.SIGN:
        is_flush = row[0][0].kind is Is.SIGN or (
            row[0][0].kind is before[0][0].kind is Is.CELL and not _is_indented(row)
        )
        return not (is_flush and has(row, Is.RELATION) and has(before, Is.RELATION))
    worded = first.kind in (Is.PROSE, Is.CONNECTIVE) or last.kind in (Is.PROSE, Is.SEPARATOR)
    is_alone = not seen(row)[1:]
    worded |= is_alone and (first.text in _DOWNWARDS or bool(_in_words(seen(row)[0], False)))
    return not worded and has(before, Is.RELATION) and not has(row, Is.RELATION)


def _is_indented(row: list[Atom]) -> bool:
    return has(row[:2], Is.GAP)


def _is_a_left_side(line: list[Atom], row: list[Atom], below: list[Atom] | None) -> bool:
    """A term alone on its row, which the row below goes on from, is no further factor."""
    is_joined = seen(line)[-1][0].kind in NEEDS_A_TERM or seen(row)[0][0].kind in NEEDS_A_TERM
    is_stated = below is not None and seen(below)[0][0].kind is Is.RELATION
    return is_stated and not is_joined and not _is_indented(row)
