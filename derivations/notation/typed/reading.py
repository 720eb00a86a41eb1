"""From a typed line to its syntax tree, and to the other trees that it might have meant."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from derivations.notation.lexer import tokenize
from derivations.notation.parser import parse_tokens
from derivations.notation.syntax import Kind, Syntax, Unreadable, joined
from derivations.notation.tokens import Is
from derivations.notation.typed.names import Names
from derivations.notation.typed.numerals import without_thousands
from derivations.notation.typed.pieces import pieces_of
from derivations.notation.typed.slashes import Slashes
from derivations.notation.typed.speller import Speller
from derivations.notation.typed.tidy import NUMBER, tidy
from derivations.notation.typed.units import SPACE

OR, AND = "∨", "∧"
_JOINING = {"or": OR, "and": AND}
MAX_RUN = 100
_MOST_FORKS = 8


@dataclass(frozen=True)
class Rival:
    tree: Syntax
    by_shape: bool
    """It is what the text means if the usual reading is ill-shaped."""


class Typed:
    """One line of LaTeX, plain typing, NumPy, MATLAB or pasted Unicode. Raises `Unreadable`.

    In `tree`, statements joined by "and" are a list with commas, and by "or" a list with `OR`.
    """

    def __init__(self, text: str, names: Names) -> None:
        self._names = names
        self._text = without_thousands(tidy(text), names)
        self._pieces = pieces_of(self._text)
        if not self._pieces:
            raise Unreadable("it is empty", 0)
        speller = Speller(self._text, names)
        self._spaced = speller.spell(self._pieces)
        self._forks = speller.forks
        self._flat = _parsed(self._spaced)
        _refuse_what_is_odd(self._flat)
        self.tree = self._finished(self._flat, self._spaced)

    @property
    def latex(self) -> str:
        return self._spaced.replace(SPACE, "")

    @property
    def may_broadcast(self) -> bool:
        """In a program, a number that is added to an array is added to each entry."""
        return bool(re.search(r"\./|\.\^|\.array\(|\[[^\]]*;", self._text))

    def rivals(self) -> Iterator[Rival]:
        """The readings that differ from the usual one in one place."""
        if (wide := self._finished(self._flat, self._spaced, wide=True)) != self.tree:
            yield Rival(wide, by_shape=False)
        if self._flat.kind is Kind.LIST and set(self._flat.text) == {","}:
            yield Rival(replace(self.tree, text=OR * len(self.tree.text)), by_shape=False)
        cells = self._text.split()
        if len(cells) > 1 and all(map(NUMBER.fullmatch, cells)):
            yield Rival(_parsed(f"({', '.join(cells)})"), by_shape=False)
        for turned, by_shape in enumerate(self._forks[:_MOST_FORKS]):
            with suppress(Unreadable):
                latex = Speller(self._text, self._names, turned).spell(self._pieces)
                yield Rival(self._finished(_parsed(latex), latex), by_shape)

    def _finished(self, tree: Syntax, latex: str, wide: bool = False) -> Syntax:
        tree = Slashes(latex, self._names, wide).settled(tree) if "/" in latex else tree
        return _regrouped(tree) if r"\text{ " in latex or ";" in latex else tree


def _parsed(latex: str) -> Syntax:
    tokens = [
        token._replace(kind=Is.SEPARATOR, text=_JOINING[token.text])
        if token.kind is Is.PROSE and token.text in _JOINING
        else token
        for token in tokenize(latex)
    ]
    # A comma before "or" or "and" adds nothing.
    followers = (token.text for token in tokens[1:])
    kept = [t for t in tokens if next(followers, "") not in (OR, AND) or t.text != ","]
    return parse_tokens(kept, len(latex))


def _refuse_what_is_odd(tree: Syntax) -> None:
    for node in tree.walk():
        if node.kind in (Kind.FACTORS, Kind.RELATION) and len(node.parts) > MAX_RUN:
            raise Unreadable(f"more than {MAX_RUN} factors or signs stand in a row", node.start)
        for row in node.parts if node.kind is Kind.GRID and node.text == "cases" else ():
            if sum(cell.kind is not Kind.EMPTY for cell in row.parts) > 2:
                raise Unreadable("a case has more than a value and a condition", row.start)


def _regrouped(tree: Syntax) -> Syntax:
    """ "And" binds more tightly than "or", and brackets round statements only group them."""
    if not tree.parts:
        return tree
    parts = [_regrouped(part) for part in tree.parts]
    if tree.kind is not Kind.LIST or not set(tree.text) & {OR, AND, ";"}:
        return replace(tree, parts=tuple(parts))
    if tree.text[0] in ":|":
        condition = _regrouped(joined(Kind.LIST, parts[1:], tree.text[1:]))
        return joined(Kind.LIST, [parts[0], condition], tree.text[0])
    if set(tree.text) & {":", "|"}:
        raise Unreadable("a colon or a bar is out of place", tree.start)
    options: list[list[Syntax]] = [[]]
    for separator, part in zip("," + tree.text, parts, strict=True):
        options += [[]] * (separator == OR)
        options[-1].append(_bare(part))
    alternatives = [joined(Kind.LIST, option, "," * (len(option) - 1)) for option in options]
    return joined(Kind.LIST, alternatives, OR * (len(options) - 1))


def _bare(tree: Syntax) -> Syntax:
    is_bracketed = tree.kind is Kind.FENCE and tree.text == "()"
    is_statement = is_bracketed and tree.parts[0].items[0].kind is Kind.RELATION
    return tree.parts[0] if is_statement else tree
