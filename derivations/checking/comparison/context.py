"""What the symbols of a question are, and formulas read in its light.

Only this file and `prose` speak to `meaning`.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache

from derivations.checking.comparison import wording
from derivations.checking.comparison.numbers import is_kinked
from derivations.meaning.entries import Array
from derivations.meaning.interpret import Fault, Goal, readings
from derivations.meaning.names import Name, head_of, mentions, name_of, spelling
from derivations.meaning.numerals import printed
from derivations.meaning.scope import Scope
from derivations.meaning.session import Doubt, Setting
from derivations.meaning.sets import any_of, related
from derivations.notation.syntax import Face, Kind, Syntax, Unreadable, joined
from derivations.notation.typed import Names, Typed
from derivations.terms import nodes as n
from derivations.terms.latex import latex
from derivations.terms.nodes import Statement, Term
from derivations.terms.walk import Tree, free_names, rebuild, substitute, subtrees

__all__ = ["Name", "any_of", "head_of", "mentions", "name_of", "related"]

ZERO = Syntax(Kind.NUMERAL, "0")
_STAND_IN = Syntax(Kind.LETTER, r"\imath", face=Face.SCRIPT)
"""In this typeface it is never taken for a vector."""
_NO_MEANING = re.compile("cannot divide|×1 matrix has no")
"""Dividing by a matrix and squaring a vector are loose notation, and may mean something right."""
_TYPEFACE = re.compile(r"\\(?:boldsymbol|mathit)\{(.*)\}|\{\}")


class IllShaped(Unreadable):
    """Well-formed notation whose shapes do not fit."""


@dataclass(frozen=True)
class Line:
    """A term or a statement, with all that the context says of its symbols."""

    tree: Term | Statement
    latex: str
    hypotheses: tuple[Statement, ...]
    declared: frozenset[str]


@dataclass(frozen=True)
class Meaning:
    """One way to read two things together, so that they share their symbols and sizes."""

    statement: Statement
    hypotheses: tuple[Statement, ...]
    declared: frozenset[str]
    uses_definitions: bool
    unread: str
    """Something that the question says of these symbols, and that could not be read."""


class Context:
    def __init__(self, prose: str = "") -> None:
        self.prose = prose
        self.is_empty = not prose.strip()
        self._scope = Scope()
        self.quantities: list[Syntax] = []
        """The formulas that stand alone in the question, such as the one that it asks for."""
        self.values: dict[Syntax, Syntax] = {}
        """Every `name = formula` in it, whether or not that was taken as a definition."""
        trees: list[Syntax] = []
        if not self.is_empty:
            from derivations.checking.comparison.prose import read_prose  # Slow to import.

            self._scope, chains = read_prose(prose)
            for chain in chains:
                sides = [side.tree for side in chain.sides if isinstance(side.tree, Syntax)]
                trees += sides
                self.quantities += sides if not chain.signs else []
                if len(sides) == 2 and chain.signs[0].text == "=" and name_of(sides[0]):
                    self.values[sides[0]] = sides[1]
        named = {name for tree in trees for name in mentions(tree)}
        self.symbols = symbols_of(*trees)
        self.names = Names.of(trees, dict(self._arrays(named)))

    def _arrays(self, named: set[Name]) -> Iterator[tuple[str, tuple[str, ...]]]:
        for name in sorted((name for name in named if not name.indices), key=lambda x: x.key):
            declared = self._scope.declaration(name)
            if declared and declared.array not in (None, Array.SCALAR) and name.is_simple:
                yield name.letter, tuple(map(spelling, declared.sizes))

    def declares(self, letter: str) -> bool:
        name = Name(letter)
        return bool(self._scope.declaration(name) or next(self._scope.bindings(name), None))

    def defines_any(self, tree: Syntax) -> bool:
        """Whether the question gives a value or a formula to a name in the tree."""
        return any(next(self._scope.bindings(name), None) for name in mentions(tree))

    def latex(self, text: str) -> str:
        """A typed line respelt as LaTeX. Raises `Unreadable`."""
        return Typed(text, self.names).latex

    def read(self, text: str) -> Line:
        """A typed line as a term or a statement. Raises `Unreadable`."""
        return self.line(Typed(text, self.names).tree)

    def line(self, tree: Syntax) -> Line:
        is_term = tree.kind not in (Kind.RELATION, Kind.LIST)
        meaning = next(self.meanings(related(tree, "=", ZERO) if is_term else tree))
        stated = meaning.statement
        found = stated.left if is_term and isinstance(stated, n.Relation) else stated
        return Line(found, latex(with_decimals(found, tree)), meaning.hypotheses, meaning.declared)

    def meanings(
        self, tree: Syntax, unbound: Name | None = None, may_round: bool = False
    ) -> Iterator[Meaning]:
        """The usual reading first. Raises `Unreadable` if there is none."""
        is_complex = "i" in tree.texts and not self.declares("i") and _has_lone_i(tree)
        tree = _with_stand_in(tree) if is_complex else tree
        is_chain = tree.kind is Kind.RELATION and len(tree.parts) > 3
        goal = Goal(joined(Kind.FENCE, [tree], "()") if is_chain else tree, exact=not may_round)
        for reading in readings(self._scope, Setting(unbound=unbound), goal):
            if isinstance(reading, Fault):
                is_clash = reading.code == "shape" and not _NO_MEANING.search(reading.message)
                raise (IllShaped if is_clash else Unreadable)(reading.message, tree.start)
            claim, hypotheses = reading.claim, reading.claim.context
            if is_complex:
                restored = substitute(
                    claim.statement, {Name(_STAND_IN.text, _STAND_IN.face).stem: n.Symbol("i")}
                )
                claim = replace(claim, statement=restored)
            if any(isinstance(fact, n.Random | n.Independent) for fact in hypotheses):
                hypotheses = _about(claim.statement, hypotheses)
            unread = next((d.reason for d in reading.doubts if _is_grave(d, claim.statement)), "")
            defined = bool(reading.definitions)
            yield Meaning(claim.statement, hypotheses, claim.declared, defined, unread)


def _has_lone_i(tree: Syntax) -> bool:
    """Whether `i` stands in it, and never in a subscript."""
    parts = list(tree.walk())
    scripts = (part.parts[1] for part in parts if part.kind is Kind.SUB)
    return any(map(_is_i, parts)) and not any(any(map(_is_i, s.walk())) for s in scripts)


def _is_i(tree: Syntax) -> bool:
    return tree.kind is Kind.LETTER and tree.text == "i" and tree.face is not Face.BOLD


def _with_stand_in(tree: Syntax) -> Syntax:
    """`meaning` refuses functions of the imaginary unit, which `imaginary` can take apart."""
    if _is_i(tree):
        return joined(Kind.FENCE, [_STAND_IN], "()")
    return replace(tree, parts=tuple(map(_with_stand_in, tree.parts))) if tree.parts else tree


def _is_grave(doubt: Doubt, statement: Statement) -> bool:
    """Whether no answer may be called different under it."""
    has_signs = bool(wording.SIGNS.search(doubt.words)) and any(map(is_kinked, subtrees(statement)))
    return doubt.is_a_gap or has_signs or bool(wording.PROPERTIES.search(doubt.words))


def _about(statement: Statement, hypotheses: tuple[Statement, ...]) -> tuple[Statement, ...]:
    """Chance matters only under an expectation."""
    if any(isinstance(part, n.Expectation) for part in subtrees(statement)):
        return hypotheses
    return tuple(fact for fact in hypotheses if not isinstance(fact, n.Random | n.Independent))


def symbols_of(*trees: Syntax) -> frozenset[str]:
    """The names that these trees bring in, as terms spell them."""
    named = [name for tree in trees for name in mentions(tree)]
    families = (name.stem for name in named if not name.is_numbered)
    return frozenset((*families, *(name.single.stem for name in named)))


@lru_cache(maxsize=64)
def written_names(tree: Tree) -> frozenset[str]:
    """The free names, without their typefaces and without the sizes that nobody wrote."""
    return frozenset(_TYPEFACE.sub(r"\1", name) for name in free_names(tree) if name[0] != "?")


def with_decimals(tree: Tree, source: Syntax) -> Tree:
    """Each number that `source` writes with a decimal point knows its last digit again."""
    numerals = [node for node in source.walk() if node.kind is Kind.NUMERAL]
    if not any("." in numeral.text for numeral in numerals):
        return tree
    steps: dict[Fraction, Fraction] = {}
    exact = set()
    for numeral in numerals:
        if number := printed(numeral, approximate=False):
            if number.step:
                steps[number.value] = min(number.step, steps.get(number.value, number.step))
            else:
                exact.add(number.value)

    def marked(part: Tree) -> Tree:
        if isinstance(part, n.Number) and not part.step and part.value not in exact:
            return n.Number(part.value, steps.get(part.value))
        return rebuild(part, marked)

    return marked(tree)
