"""Read a learner's line in a lesson's own symbols, keeping defined names as they were written.

There is one reading, the likeliest, and it is the one that the learner sees typeset.
"""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise
from typing import TypeVar, cast

from derivations.meaning import numerals, symbols
from derivations.meaning.elaborate import SIGNS, Elaborator
from derivations.meaning.names import Name, name_of
from derivations.meaning.scope import Array, Binding, Declaration, Scope
from derivations.meaning.session import Misfit, Setting, Unsupported
from derivations.meaning.survey import survey
from derivations.notation.parser import parse
from derivations.notation.syntax import Kind, Syntax, Unreadable
from derivations.notation.typed import Names, Typed
from derivations.terms import nodes as n
from derivations.terms.nodes import Relation, Term
from derivations.terms.shapes import Shape, ShapeClash
from derivations.terms.walk import free_names, substitute, subtrees
from derivations.tutor.lesson import NABLA, Lesson, tidied

T = TypeVar("T")

MOST_LINKS = 6
_OPENING_SIGN = re.compile(r"[\s&]*(?:[=<>≤≥≈≠]|!=|\\(?:[lgn]eq?|approx)(?![a-z]))")
Line = tuple[Relation, ...]
"""The links of one chain: a = b ≤ c has two."""


class NotRead(Exception):
    """The text is no line of this lesson. The message has LaTeX between dollar signs."""


class ShapesClash(NotRead):
    """It is well formed, and wrong: these are the operands that do not fit together."""

    def __init__(self, message: str, operands: tuple[Term, ...] = ()) -> None:
        super().__init__(message)
        self.operands = operands


def read_lines(lesson: Lesson, texts: Sequence[str]) -> list[Line]:
    """A line that begins with a sign continues the one before. A bare value answers the goal."""
    lines: list[Line] = []
    for text in texts:
        lines.append(_read(lesson, text, lines[-1][0].left if lines else lesson.goal.left))
    return lines


@lru_cache(maxsize=1 << 12)
def _read(lesson: Lesson, text: str, subject: Term) -> Line:
    continues = bool(_OPENING_SIGN.match(text))
    try:
        # A 0 holds the place of the left side that is carried on.
        typed = Typed("0 " * continues + text, _names(lesson))
        line = _first_that_fits(lesson, typed, subject if continues else None)
    except (Unreadable, Unsupported) as fault:
        raise NotRead(f"This could not be read: {fault}.") from None
    except ShapeClash as clash:
        raise ShapesClash(f"The shapes do not fit: {clash}.") from None
    except RecursionError:
        raise NotRead("This is nested too deeply.") from None
    _require_known(lesson, line)
    return line


def _first_that_fits(lesson: Lesson, typed: Typed, subject: Term | None) -> Line:
    try:
        return _Reader(lesson, typed.tree).line(subject)
    except ShapesClash:
        for rival in typed.rivals():
            with suppress(NotRead, Unsupported):
                return _Reader(lesson, rival.tree).line(subject)
        raise


@lru_cache(maxsize=256)
def _names(lesson: Lesson) -> Names:
    spelt = (*(symbol.name for symbol in _symbols(lesson)), *lesson.definitions, *lesson.functions)
    arrays = {
        _name(symbol.name).letter: _sizes(symbol.shape)
        for symbol in _symbols(lesson)
        if not symbol.shape.is_scalar
    }
    return Names.of(map(parse, (*spelt, "I", *["L_q"] * lesson.has_legendre)), arrays)


def _symbols(lesson: Lesson) -> list[n.Symbol]:
    """With the defined names that take no argument."""
    heads = (definition.head for definition in lesson.definitions.values())
    return [*lesson.symbols, *(head for head in heads if isinstance(head, n.Symbol))]


def _sizes(shape: Shape) -> tuple[str, ...]:
    return () if shape.is_scalar else tuple(map(str, shape[: 1 if shape.is_vector else 2]))


def _name(spelt: str) -> Name:
    name = name_of(parse(spelt))
    assert name is not None
    return name


@lru_cache(maxsize=256)
def _scope(lesson: Lesson) -> Scope:
    """A defined function is bound to a mark that holds its name, which `_Reader` never unfolds."""
    scope = Scope()
    for symbol in _symbols(lesson):
        name, sizes = _name(symbol.name), tuple(map(parse, _sizes(symbol.shape)))
        array = (Array.SCALAR, Array.VECTOR, Array.MATRIX)[len(sizes)]
        scope.add(Declaration(name, array, sizes, free=True), [name])
    for definition in lesson.definitions.values():
        if parameters := tuple(_name(parameter.name) for parameter in definition.parameters):
            name = _name(definition.name)
            scope.add(Binding(name, Syntax(Kind.MARK, definition.name), parameters), [name])
    for function in map(_name, lesson.functions):
        scope.add(Declaration(function, function=True, free=True), [function])
    if lesson.has_legendre:
        family = _name("L_q")
        scope.add(Declaration(family, special=n.Function.LEGENDRE), [family])
    return scope


class _Reader(Elaborator):
    def __init__(self, lesson: Lesson, tree: Syntax) -> None:
        self.lesson, self.tree = lesson, tree
        scope = _scope(lesson)
        super().__init__(scope, Setting(), survey(scope, Setting(), self.tree), {})

    def term(self, tree: Syntax) -> Term:
        if tree.kind is Kind.MARK and (definition := self.lesson.definitions.get(tree.text)):
            arguments = tuple(symbols.value(self, _name(p.name)) for p in definition.parameters)
            for given, parameter in zip(arguments, definition.parameters, strict=True):
                if self.shape(given) != (wanted := parameter.shape):
                    name = definition.name
                    raise ShapesClash(f"${name}$ takes {wanted}, and is given {given.shape}.")
            return n.Apply(definition.name, arguments, definition.body.shape)
        return super().term(tree)

    def make(self, constructor: Callable[..., T], *parts: Term) -> T:
        try:
            return super().make(constructor, *parts)
        except Misfit as misfit:
            # A symbol that the lesson lacks has a guessed shape, and is the likelier fault.
            if unknown := _unknown(self.lesson, misfit.names):
                raise _no_such(self.lesson, unknown[0]) from None
            operands = tuple(tidied(self.settled(part)) for part in parts)
            raise ShapesClash(f"The shapes do not fit: {misfit}.", operands) from None

    def line(self, subject: Term | None) -> Line:
        if self.tree.kind is Kind.LIST and any(p.kind is Kind.RELATION for p in self.tree.parts):
            raise Unsupported("write one equation or inequality at a time")
        if self.tree.kind is not Kind.RELATION:
            sides, marks = [self.lesson.goal.left, self._side(self.tree)], ["="]
        else:
            sides = [self._side(side) for side in self.tree.parts[::2]]
            marks = [mark.text for mark in self.tree.parts[1::2]]
            sides[0] = sides[0] if subject is None else subject
        if len(marks) > MOST_LINKS:
            raise Unsupported(f"a line has at most {MOST_LINKS} signs")
        links = [self._link(*pair, mark) for pair, mark in zip(pairwise(sides), marks, strict=True)]
        settled = (substitute(self.settled(link), _variants(self.lesson)) for link in links)
        return tuple(cast(Relation, tidied(link)) for link in settled)

    def _side(self, tree: Syntax) -> Term:
        """In an exercise, a decimal that stands alone may be a rounding."""
        entries = numerals.printed_entries(tree) if self.lesson.values else ()
        self.roundable = {e: x for e in entries if (x := numerals.printed(e, approximate=False))}
        return self.term(tree)

    def _link(self, left: Term, right: Term, mark: str) -> Relation:
        rounds = any(isinstance(part, n.Number) and part.step for part in subtrees(right))
        if mark not in SIGNS or (mark == r"\approx" and not rounds):
            raise Unsupported(f"write =, ≠, <, ≤, > or ≥, and not ${mark}$")
        link = self.compare(left, SIGNS[mark], right)
        assert isinstance(link, Relation)
        return link


def _unknown(lesson: Lesson, names: frozenset[str]) -> list[str]:
    functions = {*lesson.definitions, *lesson.functions}
    known = {*(symbol.name for symbol in lesson.symbols), *functions}
    known |= {NABLA + name for name in functions} | _variants(lesson).keys()
    return sorted(name for name in names - known if name[0] != "?")


@lru_cache(maxsize=256)
def _variants(lesson: Lesson) -> dict[str, n.Symbol]:
    """The symbols that the grammar spells otherwise than the lesson does: ϵ for ε."""
    ours = {_name(symbol.name).single.stem: symbol for symbol in lesson.symbols}
    return {name: symbol for name, symbol in ours.items() if name != symbol.name}


def _require_known(lesson: Lesson, line: Line) -> None:
    names = free_names(n.And(line))
    if unknown := _unknown(lesson, names):
        raise _no_such(lesson, unknown[0])
    if any(name[0] == "?" for name in names):
        raise NotRead("The size of an $I$ or a $0$ is left open here.")


def _no_such(lesson: Lesson, name: str) -> NotRead:
    names = ", ".join((*(symbol.name for symbol in lesson.in_use), *lesson.definitions))
    return NotRead(f"This lesson has no ${name}$. Its names are ${names}$.")
