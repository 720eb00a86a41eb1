"""One edit, or one further hypothesis, that makes a false claim true.

Edits are made to the author's own text and read again, so a fix is in the author's notation.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import combinations, islice, pairwise

from derivations.checking.judge import disproves, failing_sides, judge
from derivations.meaning import numerals, sets
from derivations.meaning.interpret import Reading, readings
from derivations.meaning.names import mentions, name_of
from derivations.meaning.roles import Question
from derivations.meaning.usage import is_transposed
from derivations.notation.parser import parse
from derivations.notation.syntax import Kind, Syntax, Unreadable
from derivations.terms import build
from derivations.terms.claim import Claim
from derivations.terms.latex import latex
from derivations.terms.nodes import Has, Member, Sign, Statement, Symbol, Trait
from derivations.terms.walk import free_names, subtrees
from exact.rounding import decimal

_MAX_EDITS = 400
_OPPOSITE = {"<": (r"\le", ">"), ">": (r"\ge", "<"), r"\le": (r"\ge",), r"\ge": (r"\le",)}


@dataclass(frozen=True)
class Change:
    """Replace `start:end` of the formula by `text`."""

    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Repair:
    fix: str
    change: Change | None
    """Set if the fix is an edit of the right side, and no other was found."""


def repair(question: Question, reading: Reading) -> Repair | None:
    link = question.link
    if link.options or link.right.tree is None:
        return None
    mender = _Mender(question, reading)
    working = (change for change in mender.candidates() if mender.holds(mender.edited(change)))
    if found := list(islice(working, 2)):
        fixes = [mender.edited(change) for change in found]
        unique = len(found) == 1 or mender.is_rounding
        return Repair(" ".join(fixes[0].split()), found[0] if unique else None)
    for sign in _OPPOSITE.get(link.sign, ()):
        if mender.holds(mender.written, sign):
            return Repair(f"{sign} {link.right.latex}", None)
    return None


class _Mender:
    def __init__(self, question: Question, reading: Reading) -> None:
        self.question, self.reading = question, reading
        self.left, self.right = question.link.sides
        self.text, self.side = question.link.right.text.text, question.link.right.side
        self.written = self.text[self.side.start : self.side.end]
        self.is_rounding = numerals.is_printed(self.right)
        self.seen = {reading.claim}

    def edited(self, change: Change) -> str:
        return (
            self.text[self.side.start : change.start]
            + change.text
            + self.text[change.end : self.side.end]
        )

    def claim(self, right: str, sign: str | None = None) -> Claim | None:
        try:
            tree = parse(right)
        except Unreadable:
            return None
        if tree == self.left:
            return None
        question = self.question
        goal = replace(
            question.goal, tree=sets.related(self.left, sign or question.link.sign, tree)
        )
        first = next(readings(question.scope, question.home, goal))
        return first.claim if isinstance(first, Reading) else None

    def holds(self, right: str, sign: str | None = None) -> bool:
        claim = self.claim(right, sign)
        if claim is None or claim in self.seen:
            return False
        self.seen.add(claim)
        return not disproves(claim) and judge(claim).verdict.holds

    def source(self, node: Syntax) -> str:
        return self.text[node.start : node.end]

    def candidates(self) -> Iterator[Change]:
        if self.is_rounding and (values := self.right_values()):
            yield values
            return
        nodes = [node for node in self.right.walk() if self.side.start <= node.start < node.end]
        families = (
            self.signs,
            self.transposes,
            self.exponents,
            self.digits,
            self.order,
            self.factors,
            self.names,
        )
        changes = (change for family in families for node in nodes for change in family(node))
        yield from islice(dict.fromkeys(changes), _MAX_EDITS)
        yield from self.solved(nodes)

    def right_values(self) -> Change | None:
        """The printed numbers as they should be, to as many digits."""
        entries = numerals.printed_entries(self.right)
        sides = failing_sides(self.reading.claim)
        if sides is None or len(sides[0]) != len(entries) or self.reading.sides[0]:
            return None
        text = self.written
        for entry, right, printed in reversed(list(zip(entries, *sides, strict=True))):
            if right != printed:
                at = entry.start - self.side.start
                new = _printed_like(self.source(entry), right, self.question.link.sign != "=")
                text = text[:at] + new + text[at + entry.end - entry.start :]
        return Change(self.side.start, self.side.end, text)

    def signs(self, node: Syntax) -> Iterator[Change]:
        if node.kind is Kind.SIGNED and node.text in "+-":
            leads = not self.text[self.side.start : node.start].rstrip(" {([&\\").strip()
            sign = (
                "-"
                if node.text == "+"
                else ""
                if leads or self.text[node.start - 1] in "{(["
                else "+"
            )
            yield Change(node.start, node.start + 1, sign)
        first = node.summands[0]
        if (node is self.right or node.kind is Kind.SUM) and first.kind is not Kind.SIGNED:
            yield Change(first.start, first.start, "-")
        if (
            node.kind is Kind.SUP
            and node.parts[1].kind is not Kind.SIGNED
            and not is_transposed(node)
        ):
            yield self.script(node.parts[1], "-" + self.source(node.parts[1]))

    def script(self, script: Syntax, text: str) -> Change:
        braced = self.text[script.start - 1] == "{" or len(text) == 1
        return Change(script.start, script.end, text if braced else f"{{{text}}}")

    def transposes(self, node: Syntax) -> Iterator[Change]:
        if is_transposed(node):
            yield Change(node.parts[0].end, node.end, "")
        mark = re.search(r"\^\s*(?:\{?\\(?:top|intercal)\}?|\{?T\}?)", self.text)
        for factor in (
            self.operands(node)
            if mark or any(not p.shape.is_scalar for p in self.symbols())
            else ()
        ):
            spelt = (
                mark.group()
                if mark and mark.group().count("{") == mark.group().count("}")
                else r"^\top"
            )
            yield Change(factor.end, factor.end, spelt + " " * spelt[-1].isalpha())

    def symbols(self) -> list[Symbol | Member]:
        return _symbols(self.reading.claim)

    def operands(self, node: Syntax) -> list[Syntax]:
        """The parts that could take a superscript."""
        parts = (
            node.parts
            if node.kind in (Kind.FACTORS, Kind.SUM, Kind.SIGNED, Kind.FRACTION, Kind.FENCE)
            else ()
        )
        parts += (node,) * (node is self.right)
        fenced = (Kind.FENCE, Kind.SUB)
        return [
            part
            for part in parts
            if part.kind is not Kind.SUP and (name_of(part) or part.kind in fenced)
        ]

    def exponents(self, node: Syntax) -> Iterator[Change]:
        if node.kind is Kind.SUP and not is_transposed(node) and not name_of(node):
            base, script = node.parts
            if base.end < node.end:
                yield Change(base.end, node.end, "")
            if script.kind is Kind.LETTER:
                yield from (
                    self.script(script, self.source(script) + step) for step in ("-1", "+1")
                )
        for factor in self.operands(node):
            yield from (Change(factor.end, factor.end, power) for power in ("^2", "^{-1}"))

    def digits(self, node: Syntax) -> Iterator[Change]:
        if node.kind is Kind.NUMERAL and node.text.isdigit() and len(node.text) < 4:
            value = int(node.text)
            for other in dict.fromkeys((value + 1, value - 1, 2 * value, value // 2)):
                if other >= 0:
                    yield self.numeral(node, str(other))

    def numeral(self, node: Syntax, text: str) -> Change:
        """In `\\frac12` and `x^2` a numeral is one character."""
        packed = (
            re.search(r"(?:[\^_]|frac\d?|\d|\})$", self.text[: node.start])
            or self.text[node.end : node.end + 1].isdigit()
        )
        return Change(node.start, node.end, f"{{{text}}}" if packed and len(text) > 1 else text)

    def order(self, node: Syntax) -> Iterator[Change]:
        pairs = pairwise(node.parts) if node.kind in (Kind.FACTORS, Kind.FRACTION) else ()
        for first, second in pairs:
            if Kind.MARK not in (first.core.kind, second.core.kind) and first.end <= second.start:
                between = self.text[first.end : second.start] or " "
                yield Change(
                    first.start, second.end, self.source(second) + between + self.source(first)
                )
        if node.kind is Kind.SUB and len(indices := node.parts[1].factors) == 2:
            yield Change(
                indices[0].start, indices[1].end, self.source(indices[1]) + self.source(indices[0])
            )

    def factors(self, node: Syntax) -> Iterator[Change]:
        if node.kind is Kind.FACTORS:
            yield from (
                Change(p.start, p.end, "") for p in node.parts if p.core.kind is not Kind.MARK
            )
        if node.kind is not Kind.SUM and node is not self.right:
            return
        scalars = [
            latex(symbol)
            for symbol in self.symbols()
            if isinstance(symbol, Symbol) and symbol.shape.is_scalar
        ]
        for summand in node.summands:
            term = summand.parts[0] if summand.kind is Kind.SIGNED else summand
            if term.factors[0].kind is not Kind.NUMERAL:
                factors = [
                    "2",
                    r"\frac{1}{2}",
                    *scalars[:5],
                    *(rf"\frac{{1}}{{{s}}}" for s in scalars[:3]),
                ]
                yield from (Change(term.start, term.start, f"{factor} ") for factor in factors)
            if summand is not node.summands[0]:
                yield Change(summand.start, summand.end, "")

    def names(self, node: Syntax) -> Iterator[Change]:
        """One symbol for another that the claim has."""
        if node.kind is Kind.LETTER and self.source(node) == node.text:
            others = dict.fromkeys(
                name.letter for name in mentions(self.left) if name.is_simple or name.indices
            )
            yield from (
                Change(node.start, node.end, f"{o} " if o[0] == "\\" else o)
                for o in list(others)[:6]
                if o != node.text
            )

    def solved(self, nodes: list[Syntax]) -> Iterator[Change]:
        """A constant factor; or the value of a numeral in which the claim is linear."""
        sides = failing_sides(self.reading.claim)
        if (
            sides is None
            or (
                at := next(
                    (i for i, (a, b) in enumerate(zip(*sides, strict=False)) if a != b), None
                )
            )
            is None
        ):
            return
        wanted, found = sides[0][at], sides[1][at]
        for node in [n for n in nodes if n.kind is Kind.NUMERAL and (numerals.printed(n, False))][
            :12
        ]:
            old = Fraction(numerals.printed(node, False).value)
            moved = self.claim(
                self.edited(self.numeral(node, _printed_like(node.text, old + 1, False)))
            )
            other = failing_sides(moved) if moved else None
            if other and len(other[1]) > at and other[0][at] == wanted and other[1][at] != found:
                value = old + (wanted - found) / (other[1][at] - found)
                if value >= 0 and _is_short(value, node.text):
                    yield self.numeral(node, _printed_like(node.text, value, False))
        if found and _is_short(ratio := wanted / found, "", most=64) and ratio:
            body = (
                f"({self.written})" if self.right.kind in (Kind.SUM, Kind.SIGNED) else self.written
            )
            times = r" \cdot " if body[0].isdigit() or body.startswith(r"\frac") else " "
            yield Change(
                self.side.start, self.side.end, _printed_like("", ratio, False) + times + body
            )


def _is_short(value: Fraction, like: str, most: int = 10**6) -> bool:
    whole = (value * 10 ** len(like.partition(".")[2])).denominator == 1
    return abs(value.numerator) <= most and (whole or (not like and value.denominator <= most))


def _printed_like(old: str, value: Fraction, approximate: bool) -> str:
    found = re.fullmatch(r"([-+−]?\s*\d*\.?(\d*))(.*)", old, re.DOTALL)
    number = found and numerals.printed(parse(old), approximate) if old else None
    if found and number and (number.step or found.group(3)):
        digits = numerals.printed(parse(found.group(1)), approximate)
        scale = number.value / digits.value if digits and digits.value else 1
        places = len(found.group(2)) if "." in found.group(1) else 0
        return decimal(value / scale, places) + found.group(3)
    if value.denominator == 1:
        return str(value)
    return "-" * (value < 0) + rf"\frac{{{abs(value.numerator)}}}{{{value.denominator}}}"


def _symbols(claim: Claim) -> list[Symbol | Member]:
    free = free_names(claim.statement)
    parts = [part for part in subtrees(claim.statement) if isinstance(part, Symbol | Member)]
    parts += [Symbol(name) for name in sorted(free - {part.name for part in parts})]
    return [part for part in parts if part.name in free and part.name[0] != "?"]


def _further_hypotheses(claim: Claim) -> Iterator[Statement]:
    symbols = [symbol for symbol in _symbols(claim) if isinstance(symbol, Symbol)]
    squares = [s for s in symbols if s.shape.is_square and not s.shape.is_scalar]
    positive = [
        build.relation(Sign.GREATER, s, build.number(0)) for s in symbols if s.shape.is_scalar
    ]
    yield from (Has(matrix, Trait.SYMMETRIC) for matrix in squares)
    yield from positive
    if len(positive) > 1:
        yield build.both(*positive)
    if len(squares) > 1:
        yield build.both(*(Has(matrix, Trait.SYMMETRIC) for matrix in squares))
    for first, second in combinations(squares, 2):
        if first.shape == second.shape:
            yield build.equal(build.multiply(first, second), build.multiply(second, first))
    yield from (Has(matrix, Trait.POSITIVE_DEFINITE) for matrix in squares)


def missing_hypothesis(claim: Claim) -> Statement | None:
    for hypothesis in _further_hypotheses(claim):
        narrower = replace(claim, context=(*claim.context, hypothesis))
        if not disproves(narrower) and judge(narrower).verdict.holds:
            return hypothesis
    return None
