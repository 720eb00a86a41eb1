"""Read a learner's line in a lesson's own symbols, keeping defined names as they were written.

The likeliest reading is the one that the learner sees typeset, and the one that is judged.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise
from typing import TypeVar, cast

from derivations.meaning import numerals, symbols
from derivations.meaning.elaborate import Elaborator
from derivations.meaning.entries import Array, Binding, Declaration, Described
from derivations.meaning.names import Name, name_of
from derivations.meaning.scope import Scope
from derivations.meaning.session import Misfit, Setting, Unsupported
from derivations.meaning.statements import SIGNS, compare, content
from derivations.meaning.survey import survey
from derivations.notation.parser import parse
from derivations.notation.syntax import Kind, Syntax, Unreadable
from derivations.notation.typed import Names, Typed
from derivations.terms import nodes as n
from derivations.terms.nodes import Relation, Term
from derivations.terms.shapes import Shape, ShapeClash
from derivations.terms.walk import free_names, substitute, subtrees
from derivations.tutor.lesson import NABLA, Lesson, Line, Link, relations, tidied

T = TypeVar("T")

MOST_LINKS = 6
_MOST_READINGS = 8
_ARROW = re.compile(r"\s*(?:<?=+>|[⟹⇒⟺⇔∴]|\\(?:implies|iff|therefore|(?:Leftr|R)ightarrow))")
_REMARK = re.compile(rf"(?P<subject>.+?)(?:\s|\\text\{{)+is (?P<trait>{'|'.join(n.Trait)})[\s.}}]*")
_SIGNS_OF_TRAITS = (r"\succ", r"\succeq")


class NotRead(Exception):
    """The text is no line of this lesson. The message has LaTeX between dollar signs."""


class ShapesClash(NotRead):
    """It is well formed, and wrong: these are the operands that do not fit together."""

    def __init__(self, message: str, operands: tuple[Term, ...] = ()) -> None:
        super().__init__(message)
        self.operands = operands


def read_lines(lesson: Lesson, texts: Sequence[str]) -> list[Line]:
    """A line that begins with a sign continues the one before. A bare value answers an exercise."""
    lines: list[Line] = []
    for text in texts:
        lines.append(_read(lesson, text, _subject(lesson, lines)))
    return lines


def other_readings(lesson: Lesson, text: str, earlier: Sequence[Line]) -> list[Line]:
    """What else a line that was read may have meant: `1/2 x` as 1/(2x), or ∇ reaching further."""
    return list(_fitting(lesson, text, _subject(lesson, earlier)))[1:]


def _subject(lesson: Lesson, earlier: Sequence[Line]) -> Term:
    firsts = relations(line[0] for line in earlier)
    return firsts[-1].left if firsts else lesson.goal.left


@lru_cache(maxsize=1 << 12)
def _read(lesson: Lesson, text: str, subject: Term) -> Line:
    try:
        return next(_fitting(lesson, text, subject))
    except (Unreadable, Unsupported) as fault:
        raise NotRead(f"This could not be read: {fault}.") from None
    except ShapeClash as clash:
        raise ShapesClash(f"The shapes do not fit: {clash}.") from None
    except RecursionError:
        raise NotRead("This is nested too deeply.") from None


def _fitting(lesson: Lesson, text: str, subject: Term) -> Iterator[Line]:
    """The usual reading, then those that differ from it in one place. Raises if none has shapes."""
    text = text[arrow.end() :] if (arrow := _ARROW.match(text)) else text
    if remark := _REMARK.fullmatch(text):
        reader = _Reader(lesson, Typed(remark["subject"], _names(lesson)).tree, {})
        yield reader.finished([content(reader, Described(reader.tree, n.Trait(remark["trait"])))])
        return
    typed = Typed(text, _names(lesson))
    usual, clash = _Reader(lesson, typed.tree, {}), None
    try:
        yield usual.line(subject)
    except ShapesClash as error:
        clash = error
    choices = [{question: k} for question, count in usual.offered.items() for k in range(1, count)]
    others = [(typed.tree, choice) for choice in choices[:_MOST_READINGS]]
    for tree, choice in (*((rival.tree, {}) for rival in typed.rivals()), *others):
        with suppress(NotRead, Unsupported, ShapeClash):
            yield _Reader(lesson, tree, choice).line(subject)
            clash = None
    if clash is not None:
        raise clash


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
    def __init__(self, lesson: Lesson, tree: Syntax, choices: Mapping[str, int]) -> None:
        self.lesson, self.tree = lesson, tree
        scope = _scope(lesson)
        super().__init__(scope, Setting(), survey(scope, Setting(), self.tree), choices)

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

    def line(self, subject: Term) -> Line:
        if self.tree.kind is Kind.LIST and any(p.kind is Kind.RELATION for p in self.tree.parts):
            raise Unsupported("write one equation or inequality at a time")
        if len(self.tree.parts) == 3 and self.tree.parts[1].is_mark(*_SIGNS_OF_TRAITS):
            definite = self.statement(self.tree)
            if isinstance(definite, n.Has) and not self.shape(definite.term).is_square:
                raise ShapesClash("Only a square matrix can be definite.", (definite.term,))
            return self.finished([definite])
        if self.tree.kind is not Kind.RELATION and not self.lesson.values:
            raise Unsupported("write an equation or an inequality, or begin with = to carry on")
        if self.tree.kind is not Kind.RELATION:
            sides, marks = [self.lesson.goal.left, self._side(self.tree)], ["="]
        else:
            first, *rest = self.tree.parts[::2]
            sides = [subject if first.kind is Kind.EMPTY else self._side(first)]
            sides += map(self._side, rest)
            marks = [mark.text for mark in self.tree.parts[1::2]]
        if len(marks) > MOST_LINKS:
            raise Unsupported(f"a line has at most {MOST_LINKS} signs")
        links = [self._link(*pair, mark) for pair, mark in zip(pairwise(sides), marks, strict=True)]
        return self.finished(links)

    def finished(self, links: Sequence[n.Statement]) -> Line:
        settled = (substitute(self.settled(link), _variants(self.lesson)) for link in links)
        line = tuple(cast(Link, tidied(link)) for link in settled)
        _require_known(self.lesson, line)
        return line

    def _side(self, tree: Syntax) -> Term:
        """In an exercise, a decimal that stands alone may be a rounding."""
        entries = numerals.printed_entries(tree) if self.lesson.values else ()
        self.roundable = {e: x for e in entries if (x := numerals.printed(e, approximate=False))}
        return self.term(tree)

    def _link(self, left: Term, right: Term, mark: str) -> Relation:
        rounds = any(isinstance(part, n.Number) and part.step for part in subtrees(right))
        if mark not in SIGNS or (mark == r"\approx" and not rounds):
            raise Unsupported(f"write =, ≠, <, ≤, > or ≥, and not ${mark}$")
        link = compare(self, left, SIGNS[mark], right)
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
        raise NotRead("Nothing says what size something here has. For an identity, write $I_d$.")


def _no_such(lesson: Lesson, name: str) -> NotRead:
    names = ", ".join((*(symbol.name for symbol in lesson.in_use), *lesson.definitions))
    return NotRead(f"This lesson has no ${name}$. Its names are ${names}$.")
