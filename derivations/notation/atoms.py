"""The tokens of a formula, with each bracket and all that it holds taken as one."""

import re

from derivations.notation.syntax import Unreadable
from derivations.notation.tokens import Is, Token

_OPENS_A_CLAUSE = re.compile(
    r"[(\[,;.]|[^\x00-\x7f]|(?:and|or|if|for|where|with|when|whenever|while|then|so|since|by|as|is"
    r"|are|at|on|in|from|using|hence|thus|therefore|because|given|provided|otherwise|subject|such"
    r"|which|that|gives|implies|iff|s\.\s?t|i\.e|e\.g)\b",
    re.IGNORECASE,
)
_LABEL = re.compile(r"-*(?:\((?:(?:[A-Z]\.?)?\d[\d.]*[a-z]?|[ivx]+|[a-z]|\*+)'*\)|\[\d+\])")
NEEDS_A_TERM = (Is.RELATION, Is.SIGN, Is.OPERATOR)

Atom = list[Token]
"""One token outside all brackets, or a bracket with all that it holds."""


def atoms_of(tokens: list[Token]) -> list[Atom]:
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
    if len(body) == 1 and body[0][0].kind is Is.BEGIN and has(atoms_of(body[0][1:-1]), Is.RELATION):
        return atoms_of(body[0][1:-1])
    return atoms


def has(atoms: list[Atom], kind: Is) -> bool:
    return any(atom[0].kind is kind for atom in atoms)


def split(atoms: list[Atom], *kinds: Is) -> list[list[Atom]]:
    parts: list[list[Atom]] = [[]]
    for atom in atoms:
        if atom[0].kind in kinds:
            parts.append([])
        else:
            parts[-1].append(atom)
    return parts


def seen(row: list[Atom]) -> list[Atom]:
    return [atom for atom in row if atom[0].kind not in (Is.CELL, Is.GAP)]


def is_prose(atoms: list[Atom], at: int) -> bool:
    """Text is part of a term where it names a quantity or a unit: `5 \\text{ cm} = …`."""
    token = atoms[at][0]
    before = next((atom[0] for atom in reversed(atoms[:at]) if atom[0].kind is not Is.CELL), None)
    after = next((atom[0] for atom in atoms[at + 1 :] if atom[0].kind is not Is.CELL), None)
    if before and before.kind in NEEDS_A_TERM:
        return False
    if after and after.kind in (Is.RELATION, Is.SCRIPT):
        return False
    if opens_a_clause(token):
        return True
    set_apart = at == 0 or atoms[at - 1][0].kind in (Is.GAP, Is.CELL, Is.ROW, Is.SEPARATOR)
    return set_apart and not (after and after.kind is Is.OPERATOR)


def is_a_remark(atom: Atom) -> bool:
    """`(by parts)`, `(a = b)`, or the number of an equation."""
    is_worded = any(token.kind in (Is.PROSE, Is.WORD, Is.RELATION) for token in atom)
    return (atom[0].text == "(" and (is_worded or len(atom) <= 3)) or is_a_label([atom])


def is_a_label(atoms: list[Atom]) -> bool:
    """`(2a)`, `(A.2)`, `(ii)`, `[3]`, `(**)`, and the same after a run of dashes."""
    return bool(_LABEL.fullmatch("".join(token.text for atom in atoms for token in atom)))


def opens_a_clause(token: Token) -> bool:
    return token.kind is Is.PROSE and bool(_OPENS_A_CLAUSE.match(token.text))
