"""The formulas of one derivation as a careful author writes them. No value is changed."""

import re
from collections.abc import Iterable
from fractions import Fraction
from itertools import groupby
from typing import Any

import sympy

from derivations.lecture import Derivation, Eq, Ge, Gt, Le, Lt, Remark, Step
from derivations.lecture.conversion import READ, Reader
from derivations.lecture.derivation import At, ByParts, source_of
from derivations.lecture.inference import Theorem, draw
from derivations.lecture.symbols import Defined
from derivations.lecture.verification import stands_alone
from derivations.output.writing.measuring import width
from derivations.output.writing.numbers import in_decimals
from derivations.terms import build
from derivations.terms import nodes as n
from derivations.terms.latex import latex
from derivations.terms.nodes import Function, Statement, Term
from derivations.terms.shapes import ONE, Shape
from derivations.terms.walk import Tree, free_names, rebuild, subtrees

_WRITTEN = Reader(as_written=True, every_argument=True)
_ONE = build.number(1)
_WORD_BELOW = re.compile(r"_\{([A-Za-z][A-Za-z0-9]+)\}")
_MATRIX = re.compile(r"\\begin\{(?:bmatrix|cases)\}.*?\\end\{")
_LISTED_FRACTION = re.compile(
    r"((?:[\w}]\(|\((?=[^()]*, )|, |& |\\\\ |matrix\} )-?)"
    r"\\frac\{(\d+)\}\{(\d+)\}(?=[,)]| \\\\| \\end| &)"
)
"""As an entry or an argument, a fraction of two numerals is written with a slash."""
_WIDEST_FRACTION = 24.0
_TALL, _TOO_TALL = 6, 11


def upright(text: str) -> str:
    """A subscript that is a word is set upright."""
    return _WORD_BELOW.sub(r"_{\\mathrm{\1}}", text)


def _spaced(matrix: re.Match[str]) -> str:
    return matrix[0].replace(r" \\ ", r" \\[1ex] ") if r"\frac" in matrix[0] else matrix[0]


def typeset(tree: Tree) -> str:
    """Where every derivative is in a number, it is written with d and not with ∂."""
    text = _MATRIX.sub(_spaced, _LISTED_FRACTION.sub(r"\1\2/\3", upright(latex(tree))))
    variables = (part.variable for part in subtrees(tree) if isinstance(part, n.Derivative))
    if all(isinstance(v, n.Symbol) and v.shape.is_scalar and v.name != "d" for v in variables):
        return text.replace(r"\frac{\partial}{\partial ", r"\frac{d}{d")
    return text


class Formulas:
    """A defined name shows the same arguments throughout: as many as any of its uses needs."""

    def __init__(self, derivation: Derivation, decimals: bool = False) -> None:
        self.derivation, self.decimals = derivation, decimals
        uses = [part for part in derivation.parts if isinstance(part, Defined)]
        self.defined = {use.name: use for use in uses}
        self.shown_arguments = {
            name: max(len(use.args[3]) for use in uses if use.name == name) for name in self.defined
        }
        self._grounds = {id(step): self._grounds_of(step) for step in derivation.claims}
        for ground in (ground for grounds in self._grounds.values() for ground in grounds):
            self._show_arguments(ground, varying=frozenset())
        for name, use in reversed(self.defined.items()):
            parameters = use.args[2][: self.shown_arguments[name]]
            self._show_arguments(_WRITTEN.term(use.args[1]), frozenset(p.name for p in parameters))

    def of(self, node: sympy.Basic) -> Any:
        """Tidying stops short of hiding the very thing that a step shows, as in `x x = x²`."""
        tree = self.polished(_WRITTEN.tree(node))
        if isinstance(tree, n.Relation) and tree.left == tree.right:
            tree = self.polished(_WRITTEN.tree(node), tidy=False)
        return in_decimals(tree) if self.decimals else tree

    def grounds(self, step: Step) -> list[Statement]:
        """The earlier results that a reader has to be reminded of, in the form that is used."""
        return [_folded(self.polished(ground)) for ground in self._grounds[id(step)]]

    def by_way_of(self, step: Step) -> sympy.Basic | None:
        """The b of `a = b < c`, where a step rests on an equation for its own left side.

        An equation is carried on like this only when the rest of it is an integration by parts.
        """
        claim = step.statement
        match step.using:
            case (str() as label,) if isinstance(claim, Lt | Le | Gt | Ge):
                earlier = self.derivation[label].statement
            case (str() as label, ByParts()) if isinstance(claim, Eq):
                earlier = self.derivation[label].statement
            case _:
                return None
        if not isinstance(earlier, Eq) or earlier.args[0] != claim.args[0]:
            return None
        rest = READ.statement(claim.func(earlier.args[1], claim.args[1]))
        return earlier.args[1] if stands_alone(self.derivation, step, rest) else None

    def in_step(self, step: Step | Remark) -> list[Tree]:
        if isinstance(step, Remark):
            return []
        lines = (*step.assuming, step.statement, self.by_way_of(step))
        return [*(self.of(line) for line in lines if line is not None), *self.grounds(step)]

    def polished(self, node: Any, tidy: bool = True) -> Any:
        node = rebuild(node, lambda part: self.polished(part, tidy))
        if isinstance(node, n.Apply) and node.name in self.defined:
            arguments = node.arguments[: self.shown_arguments[node.name]]
            if not arguments:
                return n.Symbol(node.name, node.shape)
            if self._is_a_row(node.name):
                return n.Member(node.name, arguments, node.shape)
            return n.Apply(node.name, arguments, node.shape)
        return tidied(node) if tidy else node

    def _is_a_row(self, name: str) -> bool:
        _, body, parameters, _ = self.defined[name].args
        units = [part for part in subtrees(READ.term(body)) if isinstance(part, n.Unit)]
        return [unit.index for unit in units] == READ.terms(tuple(parameters))

    def _grounds_of(self, step: Step) -> list[Statement]:
        only_cites = all(isinstance(ground, str) for ground in step.using)
        if not step.using or self.by_way_of(step) is not None:
            return []
        if only_cites and stands_alone(self.derivation, step, READ.statement(step.statement)):
            return []
        found = []
        for ground in step.using:
            read = READ if self._is_hidden(source_of(ground)) else _WRITTEN
            earlier = {
                label: Theorem(read.statement(self.derivation[label].statement))
                for label in step.sources
            }
            found.append(draw(ground, earlier, read).conclusion)
        return [] if _WRITTEN.statement(step.statement) in found else found

    def _is_hidden(self, source: At | None) -> bool:
        """Whether a symbol that is given a value lies unseen inside a definition."""
        if source is None:
            return False
        given = {symbol.name for symbol in source.values}
        uses = self.derivation[source.label].statement.atoms(Defined)
        return any(
            given & (free_names(READ.term(use.args[1])) - {p.name for p in use.args[2]})
            for use in uses
        )

    def _show_arguments(self, tree: Tree, varying: frozenset[str]) -> None:
        for use in subtrees(tree):
            if isinstance(use, n.Apply) and use.name in self.defined:
                parameters = READ.terms(tuple(self.defined[use.name].args[2]))
                for at, (given, own) in enumerate(zip(use.arguments, parameters, strict=True), 1):
                    if given != own or free_names(given) & varying:
                        self.shown_arguments[use.name] = max(self.shown_arguments[use.name], at)


def tidied(node: Any) -> Any:
    """One node whose parts are tidy already: no factor 1, no `+ -`, no needless bracket."""
    match node:
        case n.Multiply((n.Transpose(n.Symbol() as vector), n.Unit(_, n.Symbol() as index))) if (
            vector.shape.columns == ONE
        ):
            return build.entry(vector, index)
        case n.Multiply((n.Number(value), n.Call(Function.SQRT, (n.Number(),)) as root)) if (
            value.denominator > 1
        ):
            above = _product((build.number(value.numerator), root))
            return tidied(n.Divide(above, build.number(value.denominator)))
        case n.Multiply(factors):
            return _product(factors)
        case n.Add(terms):
            return n.Add(tuple(_summands(terms)))
        case n.Negate(n.Negate(operand)):
            return operand
        case n.Divide(n.Negate(above), below):
            return n.Negate(tidied(n.Divide(above, below)))
        case n.Divide(above, below):
            return _fraction(above, below)
        case n.Power(base, n.Number(exponent)) if base.shape.is_scalar:
            roots = {Fraction(1): base, Fraction(1, 2): n.Call(Function.SQRT, (base,))}
            return n.Divide(_ONE, base) if exponent == -1 else roots.get(exponent, node)
        case n.Matrix(rows) if node.shape == Shape.of(len(rows)) and _lies_down(node):
            return n.Transpose(n.Matrix((tuple(row[0] for row in rows),)))
        case n.Relation(sign, left, n.Filled(n.Number(0))):
            return n.Relation(sign, left, build.number(0))
    return node


def _lies_down(column: n.Matrix) -> bool:
    """A tall column is written as a transposed row, unless its roundings are to stand beside it."""
    is_whole = all(isinstance(e, n.Number) and e.value.denominator == 1 for (e,) in column.rows)
    return len(column.rows) >= (_TALL if is_whole else _TOO_TALL)


def _summands(terms: Iterable[Term]) -> Iterable[Term]:
    for term in terms:
        yield from term.terms if isinstance(term, n.Add) else [term]


def _folded(node: Any) -> Any:
    """Putting q + 1 for q leaves `q + 1 + 1`."""
    match node := rebuild(node, _folded):
        case n.Add((*rest, n.Number(first), n.Number(second))):
            return build.add(*rest, build.number(first + second))
    return node


def _has_arrays(term: Term) -> bool:
    return isinstance(term, n.Multiply) and any(not f.shape.is_scalar for f in term.factors)


def _product(factors: tuple[Term, ...]) -> Term:
    if isinstance(first := factors[0], n.Negate):
        return n.Negate(_product((first.operand, *factors[1:])))
    if isinstance(first, n.Number) and first.value < 0:
        return n.Negate(_product((build.number(-first.value), *factors[1:])))
    arrays = sum(not factor.shape.is_scalar or _has_arrays(factor) for factor in factors)
    flat: list[Term] = []
    for factor in factors:
        opens = isinstance(factor, n.Multiply) and (arrays < 2 or not _has_arrays(factor))
        flat += factor.factors if isinstance(factor, n.Multiply) and opens else [factor]
    flat = [_power(*run) for run in groupby(flat) if run[0] != _ONE] or [_ONE]
    return flat[0] if len(flat) == 1 else n.Multiply(tuple(flat))


def _power(factor: Term, repeats: Iterable[Term]) -> Term:
    count = len(list(repeats))
    return factor if count == 1 else n.Power(factor, build.number(count))


def _fraction(above: Term, below: Term) -> Term:
    """A norm, a sum or a long line stands beside 1/N and not over it."""
    if below == _ONE:
        return above
    parts = [part for part in subtrees(above) if not isinstance(part, Statement)]
    is_bulky = any(isinstance(p, n.Sum | n.Transpose) or not p.shape.is_scalar for p in parts)
    is_inner_product = isinstance(above, n.Multiply) and above.shape.is_scalar
    if is_bulky and isinstance(below, n.Number if is_inner_product else n.Symbol | n.Number):
        return _product((n.Divide(_ONE, below), above))
    if width(latex(above)) > _WIDEST_FRACTION >= width(latex(below)):
        return _product((n.Divide(_ONE, below), above))
    if width(latex(below)) > _WIDEST_FRACTION:
        return _product((above, n.Power(below, build.number(-1))))
    return n.Divide(above, below)
