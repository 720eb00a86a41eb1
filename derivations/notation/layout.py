"""Cut a formula into chains of relations, and the words and breaks between them.

Each side of a chain is parsed by itself, so a fault in one row leaves the others readable.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from itertools import pairwise

from derivations.notation.lexer import Is, Token, tokenize
from derivations.notation.parser import parse_tokens
from derivations.notation.syntax import Kind, Syntax, Unreadable
from derivations.notation.vocabulary import FUNCTIONS


@dataclass(frozen=True)
class Side:
    """`tree` is `EMPTY` before a leading sign and after a trailing one."""

    tree: Syntax | Unreadable
    start: int
    end: int


@dataclass(frozen=True)
class Chain:
    """`a = b ≤ c`: one sign fewer than sides. A lone term is a chain without a sign."""

    sides: tuple[Side, ...]
    signs: tuple[Token, ...]


class Break(Enum):
    COMMA = auto()
    ROW = auto()
    STOP = auto()


Item = Chain | Token | Break
"""A `Token` here is prose or a connective."""

_ANY_RELATION = re.compile(r"[=<>≤≥≈≠]|\\(?:leq?|geq?|neq?|approx|in|equiv|sim)(?![a-zA-Z])")
_OPENS_A_CLAUSE = re.compile(
    r"[(\[,;.]|[^\x00-\x7f]|(?:and|or|if|for|where|with|when|whenever|while|then|so|since|by|as|is"
    r"|are|at|on|in|from|using|hence|thus|therefore|because|given|provided|otherwise|subject|such"
    r"|which|that|gives|implies|iff|s\.\s?t|i\.e|e\.g)\b",
    re.IGNORECASE,
)
_NEEDS_A_TERM = (Is.RELATION, Is.SIGN, Is.OPERATOR)


@lru_cache(maxsize=4096)
def lay_out(text: str) -> tuple[Item, ...]:
    try:
        atoms = _without_remarks(_atoms(tokenize(text)))
    except Unreadable as fault:
        if not (sign := _ANY_RELATION.search(text)):
            return (Chain((Side(fault, 0, len(text)),), ()),)
        sides = Side(fault, 0, sign.start()), Side(fault, sign.end(), len(text))
        return (Chain(sides, (Token(Is.RELATION, "=", *sign.span()),)),)
    items: list[Item] = []
    for run, after in _runs(_joined_rows(atoms)):
        for piece in _at_commas(run):
            items += [_chain(piece), Break.COMMA]
        if items and items[-1] is Break.COMMA and (run[-1:] == [] or run[-1][0].text != ","):
            items.pop()
        items += [after] if after else []
    return tuple(items)


Atom = list[Token]
"""One token outside all brackets, or a bracket with all that it holds."""


def _atoms(tokens: list[Token]) -> list[Atom]:
    atoms: list[Atom] = []
    opened: list[Token] = []
    for token in tokens:
        if opened:
            atoms[-1].append(token)
        else:
            atoms.append([token])
        if token.kind in (Is.OPEN, Is.BEGIN):
            opened.append(token)
        elif token.kind in (Is.CLOSE, Is.END):
            if not opened:
                raise Unreadable(f"this {token.text} was never opened", token.start)
            opened.pop()
    if opened:
        raise Unreadable(f"this {opened[-1].text} is never closed", opened[-1].start)
    # A grid that is the whole formula, and holds relations, only sets rows of equations.
    body = [atom for atom in atoms if atom[0].kind not in (Is.SEPARATOR, Is.GAP)]
    if len(body) == 1 and body[0][0].kind is Is.BEGIN and _has(_atoms(body[0][1:-1]), Is.RELATION):
        return _atoms(body[0][1:-1])
    return atoms


def _without_remarks(atoms: list[Atom]) -> list[Atom]:
    """A row may end in its reason: `&& \\text{expand}`, or `\\quad | \\cdot 2`."""
    kept: list[Atom] = []
    row: list[Atom] = []
    for atom in [*atoms, [Token(Is.ROW, "", 0, 0)]]:
        if atom[0].kind is not Is.ROW:
            row.append(atom)
            continue
        starts = (at for at in range(2, len(row)) if _opens_a_remark(row, at))
        kept += [*row[: next(starts, len(row))], atom]
        row = []
    return kept[:-1]


def _opens_a_remark(row: list[Atom], at: int) -> bool:
    token, before = row[at][0], row[at - 1][0]
    if before.kind not in (Is.GAP, Is.CELL) or token.kind not in (Is.BAR, Is.WORD, Is.PROSE):
        return False
    said = _seen(row[:at])
    if not _has(said, Is.RELATION) or said[-1][0].kind in _NEEDS_A_TERM:
        return False
    if token.kind is Is.BAR:
        return sum(atom[0].text == token.text for atom in row[at:]) % 2 == 1
    worded = not _has(row[at:], Is.RELATION) and token.text not in FUNCTIONS
    return before.kind is row[at - 2][0].kind is Is.CELL and (
        worded and (token.kind is Is.WORD or not _OPENS_A_CLAUSE.match(token.text))
    )


def _has(atoms: list[Atom], kind: Is) -> bool:
    return any(atom[0].kind is kind for atom in atoms)


def _split(atoms: list[Atom], *kinds: Is) -> list[list[Atom]]:
    parts: list[list[Atom]] = [[]]
    for atom in atoms:
        if atom[0].kind in kinds:
            parts.append([])
        else:
            parts[-1].append(atom)
    return parts


def _seen(row: list[Atom]) -> list[Atom]:
    return [atom for atom in row if atom[0].kind not in (Is.CELL, Is.GAP)]


def _continues(before: list[Atom], row: list[Atom]) -> bool:
    """Whether a row carries on the term that the row before it left."""
    last, first = _seen(before)[-1][0], _seen(row)[0][0]
    if last.kind in _NEEDS_A_TERM or first.kind is Is.OPERATOR or first.text == "+":
        return True
    if first.kind is Is.SIGN:
        return row[0][0].kind is not Is.SIGN or not _has(row, Is.RELATION)
    worded = first.kind in (Is.PROSE, Is.CONNECTIVE) or last.kind in (Is.PROSE, Is.SEPARATOR)
    return not worded and _has(before, Is.RELATION) and not _has(row, Is.RELATION)


def _joined_rows(atoms: list[Atom]) -> list[Atom]:
    result: list[Atom] = []
    before: list[Atom] = []
    for row in _split(atoms, Is.ROW):
        if not _seen(row):
            continue
        if before and _continues(before, row):
            if (
                _seen(before)[-1][0].text
                == _seen(row)[0][0].text
                in ("=", "+", r"\times", r"\cdot")
            ):
                row = _seen(row)[1:]
            result += _seen(row[:2]) + row[2:]
            before = before + row
        else:
            result += [[Token(Is.ROW, "", 0, 0)], *row] if before else row
            before = row
    return result


def _is_prose(atoms: list[Atom], at: int) -> bool:
    """Text is part of a term where it names a quantity or a unit: `5 \\text{ cm} = …`."""
    token = atoms[at][0]
    before = next((atom[0] for atom in reversed(atoms[:at]) if atom[0].kind is not Is.CELL), None)
    after = next((atom[0] for atom in atoms[at + 1 :] if atom[0].kind is not Is.CELL), None)
    if before and before.kind in _NEEDS_A_TERM:
        return False
    if after and after.kind in (Is.RELATION, Is.SCRIPT):
        return False
    if _OPENS_A_CLAUSE.match(token.text):
        return True
    set_apart = at == 0 or atoms[at - 1][0].kind in (Is.GAP, Is.CELL, Is.ROW, Is.SEPARATOR)
    return set_apart and not (after and after.kind is Is.OPERATOR)


def _parts_at_gap(run: list[Atom], rest: list[Atom]) -> bool:
    """Whether a `\\quad`, `&` or colon stands between two things, and not inside one."""
    following = _seen(_split(rest, Is.ROW, Is.PROSE, Is.CONNECTIVE)[0])
    if not run or not following or run[-1][0].kind in _NEEDS_A_TERM:
        return False
    if following[0][0].kind in (Is.RELATION, Is.OPERATOR) or following[0][0].text == "+":
        return False
    remark = following[0][0].text == "(" and len(following) == 1
    worded = remark and any(t.kind in (Is.PROSE, Is.WORD, Is.RELATION) for t in following[0])
    numbered = remark and len(following[0]) <= 3
    return _has(run, Is.RELATION) and (_has(following, Is.RELATION) or worded or numbered)


def _runs(atoms: list[Atom]) -> Iterator[tuple[list[Atom], Token | Break | None]]:
    run: list[Atom] = []
    for at, atom in enumerate(atoms):
        token = atom[0]
        after: Token | Break
        if token.kind is Is.CONNECTIVE or (token.kind is Is.PROSE and _is_prose(atoms, at)):
            after = token
        elif token.kind is Is.ROW:
            after = Break.ROW
        elif token.kind is Is.SEPARATOR and token.text in ".;":
            after = Break.STOP if token.text == "." else Break.COMMA
        elif token.kind in (Is.GAP, Is.CELL) or token.text == ":":
            rest = atoms[at + 1 : at + 200]
            label = token.text == ":" and (not run or not rest or rest[0][0].kind is Is.GAP)
            ratio = token.text == ":" and bool(rest) and rest[0][0].kind is Is.NUMERAL
            if ratio or not (label or _parts_at_gap(run, rest)):
                run += [atom] if token.text == ":" else []
                continue
            after = Break.COMMA
        else:
            run.append(atom)
            continue
        yield run, after
        run = []
    yield run, None


def _at_commas(run: list[Atom]) -> Iterator[list[Atom]]:
    """In `i = 1, 2, a, b > 0` the 2 goes with what is before it, and `a` with what follows."""
    commas = [at for at, atom in enumerate(run) if atom[0].text == ","]
    bounds = [(a + 1, b) for a, b in pairwise([-1, *commas, len(run)]) if a + 1 < b]
    start = None
    for at, (low, high) in enumerate(bounds):
        start = low if start is None else start
        later = [run[a:b] for a, b in bounds[at + 1 : at + 12]]
        until = next((n for n, part in enumerate(later) if _has(part, Is.RELATION)), None)
        names = until is not None and (until == 0 or _names_only(later[:until]))
        if not later or (names and _has(run[start:high], Is.RELATION)):
            yield run[start:high]
            start = None


def _names_only(parts: list[list[Atom]]) -> bool:
    firsts = [part[0][0] for part in parts]
    return firsts[0].kind in (Is.LETTER, Is.COMMAND) and not any(
        token.kind is Is.NUMERAL or token.text == r"\frac" for token in firsts
    )


def _chain(run: list[Atom]) -> Chain:
    signs = tuple(atom[0] for atom in run if atom[0].kind is Is.RELATION)
    edges = [run[0][0].start, *(sign.end for sign in signs)]
    sides = []
    for atoms, edge in zip(_split(run, Is.RELATION), edges, strict=True):
        tokens = [token for atom in atoms for token in atom]
        if not tokens:
            sides.append(Side(Syntax(Kind.EMPTY), edge, edge))
            continue
        start, end = min(token.start for token in tokens), max(token.end for token in tokens)
        try:
            sides.append(Side(parse_tokens(tokens, end), start, end))
        except Unreadable as fault:
            sides.append(Side(fault, start, end))
    return Chain(tuple(sides), signs)
