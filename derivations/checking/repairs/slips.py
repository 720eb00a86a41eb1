"""The slips that people make, each as the edits that would undo it at one place."""

import re
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import pairwise, product
from typing import NamedTuple

from derivations.checking.repairs.writing import Change, Writing, is_times, unsigned
from derivations.meaning.names import is_bracket, is_transpose_mark, name_of
from derivations.notation.syntax import Kind, Syntax

_TRANSPOSE = re.compile(r"\^(?:\\top|\\intercal|T|\{(?:\\top|\\intercal|T|\\math\w+\{T\})\})")
_CONFUSED = [("sin", "cos"), ("sinh", "cosh"), ("min", "max"), ("sum", "prod")]
_OTHER_FUNCTION = {"\\" + a: "\\" + b for pair in _CONFUSED for a, b in (pair, pair[::-1])}
_MOST_NAMES = 8
_MOST_SCALARS = 5

Changes = Iterator[Change]
Slip = Callable[[Syntax], Changes]


class Shapes(NamedTuple):
    """What is known of a claim that is well shaped."""

    scalars: Sequence[str]
    has_matrices: bool
    functions: frozenset[str] = frozenset()
    """The letters of those that have no formula."""


class Slips:
    """`other` is the other side, whose names may have been meant."""

    def __init__(self, side: Writing, other: Writing, shapes: Shapes | None) -> None:
        scalars, self.has_matrices, self.functions = shapes or Shapes((), True)
        self.side, self.is_ill_shaped = side, shapes is None
        self.scalars = scalars[:_MOST_SCALARS]
        sides = (other, side)
        named = (
            each.source(node)
            for each in sides
            for node in each.nodes
            if _is_name(each, node) and (node.text in scalars or not _is_fixed(each, node))
        )
        self.names = list(dict.fromkeys(named))[:_MOST_NAMES]
        callees = (x.source(y) for x in sides for y in x.nodes if y.text in self.functions)
        self.callees = list(dict.fromkeys(callees))
        self.copied = set(other.nodes)
        self.indices = {id(node) for part in side.nodes for node in _indices(part)}
        self.families = {x.source(y.core) for x in sides for y in x.nodes if y.kind is Kind.SUB}
        """The names that take indices, and so are none."""
        marks = (found[0] for each in sides if (found := _TRANSPOSE.search(each.text)))
        self.transpose = next(marks, r"^\top")

    def changes(self, extra_terms: bool = True) -> Changes:
        """The likeliest first. No sign or constant factor makes shapes fit."""
        extras = (self._extra_factors, self._extra_terms) if extra_terms else (self._extra_factors,)
        if self.is_ill_shaped:
            kinds = (self._transposes, self._order, self._names, *extras)
            return self._everywhere(*kinds, self._exponents, self._brackets, self._lost_marks)
        return self._everywhere(
            *(self._signs, self._transposes, self._exponents, self._digits, self._order),
            *(self._constant_factors, self._names, *extras, self._doubled),
            *(self._brackets, self._offsets, self._lost_factors, self._crossings),
            *(self._lost_marks, self._operations, self._lost_terms),
        )

    def of_signs(self) -> Changes:
        return self._everywhere(self._signs)

    def _everywhere(self, *kinds: Slip) -> Changes:
        """What was copied from the other side is seldom at fault, and an index only in few ways."""
        of_indices = (self._signs, self._digits, self._order, self._names, self._offsets)
        fresh, copied = list[Syntax](), list[Syntax]()
        for node in self.side.nodes:
            is_copy = self._parent(node) in self.copied
            (copied if is_copy else fresh).append(node)
        for nodes in (fresh, copied):
            for kind, node in product(kinds, nodes):
                if id(node) in self.indices and kind not in (*of_indices, self._extra_terms):
                    continue
                for change in kind(node):
                    yield change
                    yield from self._repeated(change, node)

    def _repeated(self, change: Change, node: Syntax) -> Changes:
        """The same edit in each copy of the name, or of the smallest part, that holds it."""
        is_renamed = _is_name(self.side, node) and change.start < change.end
        part = node if is_renamed else self._parent(node)
        if part is not None and part.start <= change.start and change.end <= part.end:
            source = self.side.source(part)
            copies = [x for x in self.side.nodes if x == part and self.side.source(x) == source]
            if len(copies) > 1 and copies[0] is part:
                shifts = (copy.start - part.start for copy in copies)
                yield self.side.merged([self._moved(change, shift) for shift in shifts])

    def _moved(self, change: Change, shift: int) -> Change:
        return self.side.change(change.start + shift, change.end + shift, change.text)

    def _parent(self, node: Syntax) -> Syntax | None:
        return self.side.parents.get(id(node))

    def _is_within(self, node: Syntax, is_place: Callable[[Syntax, Syntax], bool]) -> bool:
        """Whether it, or something round it, stands in such a place of its parent."""
        parent = self._parent(node)
        return parent is not None and (is_place(node, parent) or self._is_within(parent, is_place))

    def _is_summand(self, node: Syntax) -> bool:
        """Whether it is a term, without its sign, of a sum, of a bracket or of the whole side."""
        if node.kind in (Kind.SUM, Kind.SIGNED, Kind.LIST, Kind.GRID, Kind.RELATION, Kind.MARK):
            return False
        parent = self._parent(node)
        if parent is None or parent.kind in (Kind.SUM, Kind.SIGNED, Kind.FENCE, Kind.ROOT):
            return True
        return parent.kind is Kind.LIST or (_is_power(parent) and parent.parts[1] is node)

    def _is_operand(self, node: Syntax) -> bool:
        """Whether it could take a superscript, and has none."""
        parent = self._parent(node)
        is_scripted = parent is not None and parent.kind in (Kind.SUP, Kind.SUB, Kind.ACCENT)
        base = node.parts[0] if node.kind is Kind.SUB else node
        return not is_scripted and (base.kind is Kind.FENCE or _is_unraised_name(node))

    def _signs(self, node: Syntax) -> Changes:
        side, parent = self.side, self._parent(node)
        follows = parent is not None and parent.kind is Kind.SUM and parent.parts[0] is not node
        if node.kind is Kind.SIGNED and node.text in ("+", "-"):
            sign = "-" if node.text == "+" else "+" * follows
            yield side.change(node.start, node.start + 1, sign)
        elif self._is_summand(node) and not (parent and parent.kind is Kind.SIGNED):
            yield side.put(node, "-" + side.source(node))

    def _transposes(self, node: Syntax) -> Changes:
        if node.kind is Kind.SUP and is_transpose_mark(node.parts[1]):
            yield self.side.change(node.parts[0].end, node.end, "")
        elif self.has_matrices and self._is_operand(node):
            yield self.side.change(node.end, node.end, self.transpose)

    def _exponents(self, node: Syntax) -> Changes:
        side = self.side
        if _is_power(node) and node.parts[0].end < node.end:
            yield side.change(node.parts[0].end, node.end, "")
        elif self._is_operand(node):
            yield side.change(node.end, node.end, "^2")
            is_scalar = not self.has_matrices or node.text in self.scalars
            if not (is_scalar and (node is side.tree or self._is_within(node, _is_in_a_fraction))):
                yield side.change(node.end, node.end, "^{-1}")
            elif node is side.tree:
                yield side.put(node, side.fraction([], [node]))
        elif node.kind is Kind.FRACTION and node.parts[1].kind is Kind.SUM:
            yield side.put(node.parts[1], side.as_factor(node.parts[1]) + "^2")
        elif node.kind is Kind.ROOT and len(node.parts) == 1:
            yield side.put(node, side.as_factor(node.parts[0]))

    def _digits(self, node: Syntax) -> Changes:
        if node.kind is Kind.NUMERAL and node.text.isdigit() and len(node.text) < 4:
            value, parent = int(node.text), self._parent(node)
            may_vanish = parent is not None and parent.kind in (Kind.RELATION, Kind.SUB, Kind.LIST)
            for other in dict.fromkeys((value + 1, value - 1, 2 * value, value // 2)):
                if other > 0 or (other == 0 and may_vanish):
                    yield self.side.put_number(node, str(other))

    def _order(self, node: Syntax) -> Changes:
        """Neighbouring factors or indices are swapped, or a fraction is upside down."""
        side = self.side
        if node.kind in (Kind.FRACTION, Kind.BINOMIAL):
            above, below = node.parts
            if above.end <= below.start:
                yield side.merged(
                    [side.put(above, side.source(below)), side.put(below, side.source(above))]
                )
        is_index = (parent := self._parent(node)) is not None and parent.kind is Kind.SUB
        if (node.kind is Kind.FACTORS and self.has_matrices) or (is_index and len(node.parts) == 2):
            for first, second in pairwise(node.parts):
                if {Kind.MARK, Kind.WORD}.isdisjoint((first.core.kind, second.core.kind)):
                    between = side.text[first.end : second.start] or " " * (not is_index)
                    swapped = side.source(second) + between + side.source(first)
                    yield side.change(first.start, second.end, swapped)
            if len(node.parts) > 2 and all(part.core.kind is Kind.LETTER for part in node.parts):
                yield side.put(node, " ".join(map(side.source, reversed(node.parts))))

    def _crossings(self, node: Syntax) -> Changes:
        """A factor is on the wrong side of a fraction's bar, or should not be there."""
        if node.kind is not Kind.FRACTION:
            return
        above, below = ([x for x in part.factors if x.text != "1"] for part in node.parts)
        if any(x.core.kind in (Kind.MARK, Kind.WORD) for x in (*above, *below)):
            return
        for factor in (x for x in above if x.kind is not Kind.NUMERAL):
            rest = [x for x in above if x is not factor]
            yield self.side.put(node, self.side.fraction(rest, [*below, factor]))
            if not rest:
                yield self.side.put(factor, "1")
        for factor in (x for x in below if x.kind is not Kind.NUMERAL):
            rest = [x for x in below if x is not factor]
            yield self.side.put(node, self.side.fraction([*above, factor], rest))

    def _operations(self, node: Syntax) -> Changes:
        """A sum for a product or the reverse, as the laws of logarithms and powers invite."""
        side, parent = self.side, self._parent(node)
        if node.kind is Kind.SUM and len(node.parts) == 2 and node.parts[1].text == "+":
            first, second = node.parts[0], unsigned(node.parts[1])
            is_exponent = parent is not None and _is_power(parent) and parent.parts[1] is node
            if is_exponent or (_is_power(first) and _is_power(second)):
                yield side.change(first.end, second.start, " " * (not is_exponent))
        elif node.kind is Kind.FACTORS and node.parts[0].text in ("ln", "log"):
            for before, part in pairwise(node.parts):
                if part.text == node.parts[0].text:
                    start = before.start if is_times(before) else before.end
                    yield side.change(start, part.start, "+ " if is_times(before) else " + ")

    def _brackets(self, node: Syntax) -> Changes:
        """A factor reaches over a whole sum, and belongs to its first term only."""
        if node.kind is Kind.FACTORS and is_bracket(last := node.parts[-1]):
            inside = last.parts[0]
            if inside.kind is Kind.SUM and inside.parts[0].kind is not Kind.SIGNED:
                yield self.side.change(last.start, last.end, " " + self.side.source(inside))

    def _lost_marks(self, node: Syntax) -> Changes:
        """Brackets round the last two terms of a sum, or the bars of an absolute value."""
        side = self.side
        if node.kind is Kind.SUM and len(factors := unsigned(node.parts[-2]).factors) > 1:
            start = factors[-1].start
            yield side.change(start, node.end, f"({side.text[start : node.end]})")
        elif self._is_operand(node) and not (self.has_matrices or self._is_within(node, _has_bars)):
            inside = node.parts[0] if is_bracket(node) else node
            yield side.put(node, f"|{side.source(inside)}|")

    def _doubled(self, node: Syntax) -> Changes:
        """`2A` stands for `A + Aᵀ`, or `2AB` for `AB + BA`, as if the matrices were numbers."""
        side = self.side
        if self.has_matrices and node.kind is Kind.FACTORS and node.parts[0].text == "2":
            rest = node.parts[1:]
            for part in filter(self._is_operand, rest):
                yield side.merged([side.without_factor(node, 0), self._symmetrised(part)])
            if len(rest) == 2:
                first, second = map(side.source, rest)
                yield side.put(node, f"({first} {second} + {second} {first})")
        elif self.has_matrices and node is side.tree and self._is_operand(node.factors[0]):
            yield self._symmetrised(node.factors[0])

    def _symmetrised(self, matrix: Syntax) -> Change:
        source = self.side.source(matrix)
        return self.side.put(matrix, f"({source} + {source}{self.transpose})")

    def _constant_factors(self, node: Syntax) -> Changes:
        if self._is_summand(node) and node.kind is not Kind.NUMERAL:
            yield from (self.side.scaled(node, ratio) for ratio in (Fraction(2), Fraction(1, 2)))

    def _names(self, node: Syntax) -> Changes:
        side = self.side
        if (other := _OTHER_FUNCTION.get(side.source(node))) is not None:
            yield side.put(node, other)
        if node.kind is Kind.ACCENT:
            yield side.put(node, side.source(node.parts[0]))
        if _is_name(side, node) and node.core.text in self.functions:
            yield from (side.put(node, name) for name in self.callees if name != side.source(node))
        elif _is_name(side, node):
            unfit = {side.source(node), *(self.families if id(node) in self.indices else ())}
            yield from (side.put(node, name) for name in self.names if name not in unfit)

    def _extra_factors(self, node: Syntax) -> Changes:
        if node.kind is Kind.FACTORS:
            plain = (at for at, part in enumerate(node.parts) if part.core.kind is not Kind.MARK)
            yield from (self.side.without_factor(node, at) for at in plain)

    def _extra_terms(self, node: Syntax) -> Changes:
        if node.kind is Kind.SUM:
            yield from (Change(kept.end, part.end, "") for kept, part in pairwise(node.parts))

    def _lost_factors(self, node: Syntax) -> Changes:
        if self._is_summand(node) and node.text != "0":
            # A factor that is there already wants another exponent, and not a twin.
            present = set(map(self.side.source, _bases(node)))
            names = [name for name in self.scalars if name not in present]
            yield from (self.side.times(node, name) for name in names)
            yield from (self.side.over(node, name) for name in names)
        parent = self._parent(node)
        is_coefficient = node.kind is Kind.NUMERAL and parent and parent.kind is Kind.FACTORS
        if is_coefficient or (node.text in self.scalars and self._is_operand(node)):
            yield from (self.side.change(node.end, node.end, f"^{{{x}}}") for x in self.scalars)

    def _lost_terms(self, node: Syntax) -> Changes:
        """A square is left out, as in `E[X²] = σ²`."""
        if node is self.side.tree and not self.side.is_printed:
            for name, sign in product(self.scalars, "+-"):
                yield Change(node.end, node.end, f" {sign} {name}^2")

    def _offsets(self, node: Syntax) -> Changes:
        """An index, a bound, an exponent or an argument is off by one."""
        side, parent = self.side, self._parent(node)
        if node.kind is Kind.LETTER and parent is not None:
            is_script = parent.kind in (Kind.SUB, Kind.SUP) and parent.parts[1] is node
            if is_script or parent.kind in (Kind.FENCE, Kind.FRACTION, Kind.BINOMIAL):
                yield from (side.put(node, side.source(node) + step) for step in ("-1", "+1"))


def _is_power(node: Syntax) -> bool:
    is_raised = node.kind is Kind.SUP and node.core.kind is not Kind.MARK
    return is_raised and not is_transpose_mark(node.parts[1]) and name_of(node) is None


def _is_in_a_fraction(_: Syntax, parent: Syntax) -> bool:
    return parent.kind is Kind.FRACTION


def _has_bars(node: Syntax, parent: Syntax) -> bool:
    return "||" in (node.text, parent.text)


def _indices(node: Syntax) -> Iterator[Syntax]:
    """All that is in its subscript, or in the bounds of a sum or product."""
    is_bound = node.kind is Kind.SUP and node.core.is_mark(r"\sum", r"\prod")
    if is_bound or (node.kind is Kind.SUB and node.core.text not in (r"\int", "|", "[]")):
        yield from node.parts[1].walk()


def _bases(term: Syntax) -> Iterator[Syntax]:
    """Its factors and divisors, without any exponent that is a numeral or a letter."""
    for factor in term.factors:
        if factor.core.kind in (Kind.MARK, Kind.WORD) and not is_times(factor):
            return
        if factor.kind is Kind.FRACTION:
            yield from (base for part in factor.parts for base in _bases(part))
        else:
            is_raised = _is_power(factor) and not factor.parts[1].parts
            yield factor.parts[0] if is_raised else factor


def _is_unraised_name(node: Syntax) -> bool:
    return node.kind is not Kind.SUP and name_of(node) is not None


def _is_fixed(side: Writing, name: Syntax) -> bool:
    """Whether it names a function or the identity, which no one takes for a variable."""
    return name.text == "I" or side.text[name.end :].startswith(("(", "[", r"\left("))


def _is_name(side: Writing, node: Syntax) -> bool:
    """A letter with its accents and labels. Its indices are names of their own."""
    parent = side.parents.get(id(node))
    if (name := name_of(node)) is None or name.indices:
        return False
    if parent is None:
        return True
    if parent.kind is Kind.SUP and parent.parts[1] is node:
        return not is_transpose_mark(node)
    whole = name_of(parent)
    return whole is None or bool(whole.indices)
