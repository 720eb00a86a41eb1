"""Cut a formula into chains of relations, and the words and breaks between them.

Each side of a chain is parsed by itself, so a fault in one row leaves the others readable.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from itertools import pairwise

from derivations.notation.atoms import (
    NEEDS_A_TERM,
    Atom,
    atoms_of,
    has,
    is_a_remark,
    is_prose,
    seen,
    split,
)
from derivations.notation.habits import tokens_as_meant
from derivations.notation.parser import parse_tokens
from derivations.notation.rows import joined_rows
from derivations.notation.syntax import Kind, Syntax, Unreadable
from derivations.notation.tokens import Is, Token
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


@lru_cache(maxsize=4096)
def lay_out(text: str) -> tuple[Item, ...]:
    try:
        atoms = atoms_of(tokens_as_meant(text))
    except Unreadable as fault:
        if not (sign := _ANY_RELATION.search(text)):
            return (Chain((Side(fault, 0, len(text)),), ()),)
        sides = Side(fault, 0, sign.start()), Side(fault, sign.end(), len(text))
        return (Chain(sides, (Token(Is.RELATION, "=", *sign.span()),)),)
    items: list[Item] = []
    for run, after in _runs(joined_rows(atoms)):
        for piece in _at_commas(run):
            items += [_chain(piece), Break.COMMA]
        if items and items[-1] is Break.COMMA and (run[-1:] == [] or run[-1][0].text != ","):
            items.pop()
        items += [after] if after else []
    return tuple(items)


def _parts_at_gap(run: list[Atom], rest: list[Atom]) -> bool:
    """Whether a `\\quad`, `&` or colon stands between two things, and not inside one."""
    following = seen(split(rest, Is.ROW, Is.PROSE, Is.CONNECTIVE)[0])
    if not run or not following or run[-1][0].kind in NEEDS_A_TERM:
        return False
    if following[0][0].kind in (Is.RELATION, Is.OPERATOR) or following[0][0].text == "+":
        return False
    after_it = rest[rest.index(following[0]) + 1 :]
    if following[0][0].kind is Is.SIGN and has(after_it[:1], Is.GAP):
        return False
    is_a_differential = following[0][0].text == "d" and any(x[0].text == r"\int" for x in run)
    if is_a_differential or _awaits_an_operand(run):
        return False
    remarks = len(following) == 1 and is_a_remark(following[0])
    return has(run, Is.RELATION) and (has(following, Is.RELATION) or remarks)


def _is_a_heading(run: list[Atom], rest: list[Atom]) -> bool:
    """The x of `x: 2x + 1 = 5`; but not in `a : b = 2`, nor in `f: X \\to Y`."""
    sides = split(rest, Is.RELATION)
    signs = {atom[0].text for atom in rest} & {"=", ":", r"\to"}
    return len(run) == 1 and run[0][0].kind is Is.LETTER and signs == {"="} and len(sides[0]) > 1


def _names_a_hypothesis(run: list[Atom]) -> bool:
    """What follows `H_0:` is to be tested, and is neither claimed nor assumed."""
    return len(run) == 3 and (run[0][0].text, run[1][0].text) == ("H", "_")


def _awaits_an_operand(run: list[Atom]) -> bool:
    """It ends in `\\sum_i` or `\\max_x`."""
    at = len(run) - 1
    while at >= 2 and run[at - 1][0].kind is Is.SCRIPT:
        at -= 2
    return run[at][0].text in (r"\sum", r"\prod", r"\int") or run[at][0].text in FUNCTIONS


def _runs(atoms: list[Atom]) -> Iterator[tuple[list[Atom], Token | Break | None]]:
    run: list[Atom] = []
    for at, atom in enumerate(atoms):
        token = atom[0]
        after: Token | Break
        if token.kind is Is.CONNECTIVE or (token.kind is Is.PROSE and is_prose(atoms, at)):
            after = token
        elif token.kind is Is.ROW:
            after = Break.ROW
        elif token.kind is Is.SEPARATOR and token.text in ".;":
            after = Break.STOP if token.text == "." else Break.COMMA
        elif token.text == ":" and _names_a_hypothesis(run):
            run, after = [], token._replace(kind=Is.PROSE, text="whether")
        elif token.kind in (Is.GAP, Is.CELL) or token.text == ":":
            rest = atoms[at + 1 : at + 200]
            label = token.text == ":" and (not run or not rest or rest[0][0].kind is Is.GAP)
            label = label or (token.text == ":" and _is_a_heading(run, rest))
            ratio = token.text == ":" and bool(rest) and rest[0][0].kind is Is.NUMERAL
            if (ratio and not _is_a_heading(run, rest)) or not (label or _parts_at_gap(run, rest)):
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
        until = next((n for n, part in enumerate(later) if has(part, Is.RELATION)), None)
        names = until is not None and (until == 0 or _names_only(later[:until]))
        if not later or (names and has(run[start:high], Is.RELATION)):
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
    for atoms, edge in zip(split(run, Is.RELATION), edges, strict=True):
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
