"""One side of a relation as it is written, and changes to it that leave it well set."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from derivations.meaning import numerals
from derivations.meaning.links import Place
from derivations.notation.lexer import BRACE
from derivations.notation.syntax import Kind, Syntax

_COMMAND_AT_END = re.compile(r"\\[A-Za-z]+$")
_WRAPPED = re.compile(r"(?:\\textcolor\{\w+\}|\\(?!.?frac)[a-z]+)?\s*\{\s*(.*?)\s*\}")
_ONE_TOKEN = re.compile(r".|\\[A-Za-z]+")
_TAKES_ONE_TOKEN = re.compile(r"(?:[\^_]|\\sqrt|frac\s*(?:\w|\{[^{}]*\})?)\s*$")


@dataclass(frozen=True)
class Change:
    """Replace `start:end` of the formula by `text`."""

    start: int
    end: int
    text: str


def fraction_text(value: Fraction) -> str:
    if value.denominator == 1:
        return str(value)
    return "-" * (value < 0) + rf"\frac{{{abs(value.numerator)}}}{{{value.denominator}}}"


def rational(node: Syntax) -> Fraction | None:
    """The value of a numeral, or of a fraction of two, with any sign before it."""
    if node.kind is Kind.SIGNED and node.text == "-":
        return (inside := rational(node.parts[0])) and -inside
    if node.kind is Kind.FRACTION:
        above, below = map(rational, node.parts)
        return above / below if above is not None and below else None
    return Fraction(int(node.text)) if node.kind is Kind.NUMERAL and node.text.isdigit() else None


def unsigned(summand: Syntax) -> Syntax:
    return summand.parts[0] if summand.kind is Kind.SIGNED else summand


class Writing:
    def __init__(self, place: Place, tree: Syntax) -> None:
        self.text, self.start, self.end = place.text.text, place.side.start, place.side.end
        self.tree = _inside_wrappers(tree, self.text)
        self.nodes = [x for x in _parts(self.tree) if self.start <= x.start < x.end <= self.end]
        """Those that stand in the text, parents first."""
        self.parents = {id(part): node for node in self.nodes for part in node.parts}

    @property
    def is_printed(self) -> bool:
        return numerals.is_printed(self.tree)

    def source(self, node: Syntax) -> str:
        return self.text[node.start : node.end]

    def after(self, *changes: Change) -> str:
        """The side with these changes, which are in order and apart."""
        text, at = "", self.start
        for change in changes:
            text += self.text[at : change.start] + change.text
            at = change.end
        return text + self.text[at : self.end]

    def merged(self, changes: list[Change]) -> Change:
        first, last = changes[0], changes[-1]
        text = self.after(*changes)
        kept = slice(first.start - self.start, len(text) - (self.end - last.end))
        return Change(first.start, last.end, text[kept])

    def change(self, start: int, end: int, text: str) -> Change:
        """With a space wherever a command would run into a letter."""
        before, following = self.text[max(0, start - 24) : start], self.text[end : end + 1]
        if _COMMAND_AT_END.search(before) and (text or following)[:1].isalpha():
            text = " " + text
        if _COMMAND_AT_END.search(text) and following.isalpha():
            text += " "
        return Change(start, end, text)

    def put(self, node: Syntax, text: str) -> Change:
        """In `x^2` and `\\frac12` only one token may stand without braces."""
        is_bare = _TAKES_ONE_TOKEN.search(self.text[max(0, node.start - 40) : node.start])
        needs_braces = is_bare and not _ONE_TOKEN.fullmatch(text)
        return self.change(node.start, node.end, f"{{{text}}}" if needs_braces else text)

    def put_number(self, node: Syntax, text: str) -> Change:
        """A coefficient, a divisor or an exponent of 1 is left out."""
        parent = self.parents.get(id(node))
        if text == "1" and parent is not None:
            if parent.kind is Kind.FACTORS and parent.parts[0] is node:
                return self.without_factor(parent, 0)
            if parent.kind is Kind.SUP and parent.parts[1] is node and not _is_operator(parent):
                return self.change(parent.parts[0].end, parent.end, "")
            if parent.kind is Kind.FRACTION and parent.parts[1] is node:
                return self.put(parent, self.as_factor(parent.parts[0]))
        return self.put(node, text)

    def without_factor(self, product: Syntax, at: int) -> Change:
        """A sign of multiplication beside it goes too."""
        factor, rest = product.parts[at], product.parts[at + 1 :]
        if not rest:
            kept = product.parts[at - 2 if at > 1 and is_times(product.parts[at - 1]) else at - 1]
            return self.change(kept.end, factor.end, "")
        following = rest[1] if len(rest) > 1 and is_times(rest[0]) else rest[0]
        return self.change(factor.start, following.start, "")

    def as_factor(self, node: Syntax) -> str:
        text = self.source(node)
        return f"({text})" if node.kind in (Kind.SUM, Kind.SIGNED) else text

    def fraction(self, above: list[Syntax], below: list[Syntax]) -> str:
        """These factors over those."""
        top, bottom = (
            self.source(x[0]) if len(x) == 1 and below else " ".join(map(self.as_factor, x))
            for x in (above, below)
        )
        return rf"\frac{{{top or 1}}}{{{bottom}}}" if below else top

    def scaled(self, term: Syntax, ratio: Fraction) -> Change:
        """The term times a positive number, which joins any coefficient that it has."""
        first = term.factors[0]
        if (coefficient := rational(first)) is not None:
            return self.put_number(first, fraction_text(coefficient * ratio))
        if first.kind is Kind.FRACTION and ratio.numerator == 1:
            return self.scaled(first.parts[1], 1 / ratio)
        if first.kind is Kind.FRACTION and ratio.denominator == 1:
            divisor = rational(first.parts[1].factors[0]) or 1
            if divisor % ratio == 0:
                return self.scaled(first.parts[1], 1 / ratio)
            return self.scaled(first.parts[0], ratio)
        text = self.as_factor(term)
        times = r" \cdot " if text[0].isdigit() else " " * (first.kind is Kind.FRACTION)
        return self.put(term, fraction_text(ratio) + times + text)

    def times(self, term: Syntax, name: str) -> Change:
        """The name goes after any coefficient, and in place of a numerator 1."""
        first = term.factors[0]
        if first.kind is Kind.FRACTION and first.parts[0].kind is Kind.NUMERAL:
            return self.times(first.parts[0], name)
        if first.kind is Kind.NUMERAL:
            return self.put(first, name if first.text == "1" else self.source(first) + name)
        return self.put(term, f"{name} {self.as_factor(term)}")

    def over(self, term: Syntax, name: str) -> Change:
        first = term.factors[0]
        if first.kind is Kind.FRACTION:
            return self.times(first.parts[1], name)
        if first is term or first.kind is Kind.NUMERAL:
            return self.put(first, rf"\frac{{{self.source(first)}}}{{{name}}}")
        return self.put(term, rf"\frac{{1}}{{{name}}} {self.source(term)}")


def _inside_wrappers(node: Syntax, text: str) -> Syntax:
    """In `\\boxed{2x + 3}` the first and the last part each span half of the box. Not so here."""
    is_a_number = numerals.printed(node, approximate=False) or rational(node) is not None
    while is_a_number and (wrapped := _WRAPPED.fullmatch(text, node.start, node.end)):
        node = replace(node, start=wrapped.start(1), end=wrapped.end(1))
    opened: list[int] = []
    end = node.end
    for brace in BRACE.finditer(text, node.start, node.end):
        if brace[0] == "{":
            opened.append(brace.end())
        elif brace[0] == "}" and opened:
            opened.pop()
        elif brace[0] == "}":
            end = brace.start()
            break
    parts = tuple(_inside_wrappers(part, text) for part in node.parts)
    return replace(node, parts=parts, start=opened[-1] if opened else node.start, end=end)


def _parts(node: Syntax) -> Iterator[Syntax]:
    """The letters of `d/dx` are not open to editing."""
    heads = {part.factors[0].core.text for part in node.parts}
    if not (node.kind is Kind.FRACTION and heads in ({"d"}, {r"\partial"})):
        yield node
        for part in node.parts:
            yield from _parts(part)


def is_times(node: Syntax) -> bool:
    return node.is_mark(r"\cdot", r"\times", "*")


def _is_operator(node: Syntax) -> bool:
    return node.core.kind is Kind.MARK
