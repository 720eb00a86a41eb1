"""What stands between brackets: matrices, tuples, norms and inner products."""

from dataclasses import replace

from derivations.meaning import (
    dots,
    numerals,
    opaque,
    statements,
)
from derivations.meaning.definitions import binding_of
from derivations.meaning.names import (
    Name,
    is_bracket,
    mentions,
    name_of,
    spelling,
)
from derivations.meaning.series import vector_of
from derivations.meaning.session import Session, Unsupported
from derivations.notation.syntax import Kind, Syntax, joined
from derivations.terms import build
from derivations.terms import nodes as n
from derivations.terms.nodes import Function, Term
from derivations.terms.shapes import Dim, Shape
from derivations.terms.walk import free_names

_NORMS = {"1": Function.NORM_1, "2": Function.NORM_2, r"\infty": Function.NORM_MAX}
INNER_PRODUCT = Name("⟨⟩")


def matrix(s: Session, cells: list[list[Term]]) -> Term:
    width = len(cells[0])
    if any(len(row) != width for row in cells):
        raise Unsupported("the rows of a matrix differ in length")
    if any(not cell.shape.is_scalar for row in cells for cell in row):
        cells = _blocks(s, cells)
    flat = [cell for row in cells for cell in row]
    rows = range(0, len(flat), width)
    return s.make(lambda *all: build.matrix([all[at : at + width] for at in rows]), *flat)


def _blocks(s: Session, cells: list[list[Term]]) -> list[list[Term]]:
    """Give each zero the size of its place, and make the blocks line up."""
    zero = build.number(0)

    def is_sizeless(cell: Term) -> bool:
        loose = any(name[0] == "?" for name in free_names(cell))
        return isinstance(cell, n.Filled) and cell.value == zero and loose

    cells = [[zero if is_sizeless(cell) else cell for cell in row] for row in cells]
    heights = [[cell.shape.rows for cell in row if cell != zero] for row in cells]
    widths = [
        [cell.shape.columns for cell in column if cell != zero]
        for column in zip(*cells, strict=True)
    ]
    if len(widths) == 1 and sum(not sizes for sizes in heights) == 1:
        heights = [sizes or [s.loose_size()] for sizes in heights]
    for sizes in (*heights, *widths):
        if not sizes:
            raise Unsupported("a block of zeros has no size")
        for size in sizes[1:]:
            s.unify(sizes[0], size)
    return [
        [
            build.zero(Shape(height[0], width[0])) if cell == zero else cell
            for cell, width in zip(row, widths, strict=True)
        ]
        for row, height in zip(cells, heights, strict=True)
    ]


def fenced(s: Session, tree: Syntax, order: Syntax | None) -> Term:
    inside = tree.parts[0]
    if tree.text in ("⟦⟧", "[]") and inside.kind is Kind.RELATION:
        return build.indicator(statements.statement(s, inside))
    if tree.text == "⟨⟩":
        return inner_product(s, inside)
    if inside.kind is Kind.LIST:
        if tree.text not in ("()", "[]") or set(inside.text) != {","}:
            raise Unsupported("it is about sets")
        return _tuple(s, inside.parts)
    if tree.text == "||" and inside.kind is Kind.FENCE and inside.text == "{}":
        raise Unsupported("it is about sets")
    term = s.term(inside)
    shape = s.shape(term)
    if tree.text in s.scope.usage.operators and order is None:
        return opaque.named(s, tree.text, (term,))
    match tree.text:
        case "()" | "[]" | "{}":
            return term
        case "⌊⌋" | "⌈⌉":
            return s.call(Function.FLOOR if tree.text == "⌊⌋" else Function.CEILING, term)
        case "||" | "‖‖" if shape.is_scalar:
            if tree.text == "||" and any(name.is_capital for name in mentions(inside)):
                s.doubt("the bars may mean a determinant or a size")
            return s.call(Function.ABS, term)
        case "||" if not shape.is_vector and order is None:
            return s.call(Function.DET, s.square(term))
        case "||" if order is None and s.choose("bars round a vector", False, True):
            return s.call(Function.ABS, term)
        case "||" | "‖‖":
            return _norm(s, term, spelling(order) if order else "")
    raise Unsupported("it is about intervals")


def dotted(s: Session, cells: list[Syntax], height: int) -> Term | None:
    """A row or a column such as `(x_1, \\dots, x_n)`."""
    if height not in (1, len(cells)) or len(cells) < 3 or not cells[-2].is_mark(r"\dots"):
        return None
    if len({*cells[:-2], cells[-1]}) == 1 and (entry := s.term(cells[0])).shape.is_scalar:
        column = n.Filled(entry, Shape(s.loose_size()))
        return column if height > 1 else n.Transpose(column)
    if (found := dots.run_from_one(cells[:-2], cells[-1])) is None:
        return None
    vector = vector_of(s, *found)
    return vector if height > 1 else n.Transpose(vector)


def _tuple(s: Session, items: tuple[Syntax, ...]) -> Term:
    if items[0] != items[-1] and (run := dotted(s, list(items), len(items))):
        s.tuples.add(run)
        return run
    entries: list[Term] = []
    for before, item, after in zip((None, *items), items, (*items[1:], None), strict=False):
        if not item.is_mark(r"\dots") or before is None or before != after:
            entries.append(s.term(item))
            if not entries[-1].shape.is_scalar:
                raise Unsupported("a list of vectors is not read")
            continue
        entries.append(n.Filled(entries[-1], Shape(s.loose_size())))
        if not numerals.is_zero(before):
            s.doubt("it is not said for how many entries the dots stand")
    s.tuples.add(vector := s.make(build.column, *entries))
    return vector


def _norm(s: Session, term: Term, order: str) -> Term:
    if order in ("F", "Fro", "fro") or (s.shape(term).is_vector and not order):
        return s.call(Function.NORM_2, term)
    is_spectral = order == "2" or (not order and s.scope.usage.operator_norm)
    if not s.shape(term).is_vector and is_spectral and not s.survey.variables:
        if Dim(2) in s.shape(term) and all(size.fixed for size in s.shape(term)):
            if not s.scope.usage.operator_norm:
                s.doubt("some write this for the Frobenius norm")
            return _largest_of_two_singular_values(s, term)
        return opaque.named(s, "the spectral norm", (term,))
    if not s.shape(term).is_vector and order in ("", "2"):
        s.doubt("the norm of a matrix may not be Frobenius'")
    elif order not in _NORMS or not s.shape(term).is_vector:
        raise Unsupported("this norm is not read")
    return s.call(_NORMS[order or "2"], term)


def _largest_of_two_singular_values(s: Session, matrix: Term) -> Term:
    """The root of the greater root of t² - t tr G + det G, for the 2 × 2 Gram matrix G."""
    factors = n.Transpose(matrix), matrix
    gram = s.make(build.multiply, *factors[:: 1 if s.shape(matrix).columns == Dim(2) else -1])
    mean = build.divide(s.call(Function.TRACE, gram), build.number(2))
    square = build.subtract(build.multiply(mean, mean), s.call(Function.DET, gram))
    return s.call(Function.SQRT, build.add(mean, s.call(Function.SQRT, square)))


def inner_product(s: Session, inside: Syntax) -> Term:
    if len(inside.items) == 1 and not s.survey.has_several_laws:
        s.doubt("the angle brackets are taken for an average")
        return n.Expectation(s.term(inside))
    if len(inside.items) != 2 or inside.text not in ",|":
        raise Unsupported("these angle brackets are not read")
    if (binding := binding_of(s, INNER_PRODUCT)) is not None:
        return s.term(_with_functions(binding.body, binding.parameters, inside.items))
    left, right = s.alike(*map(s.term, inside.items))
    if s.shape(left).is_vector:
        return s.make(build.inner, left, right)
    if left.shape.is_scalar:
        raise Unsupported("it is not said which inner product is meant")
    return s.call(Function.TRACE, s.make(build.multiply, n.Transpose(left), right))


def _with_functions(body: Syntax, names: tuple[Name, ...], formulas: tuple[Syntax, ...]) -> Syntax:
    """Put formulas in for the `f(x)` and `g(x)` of an inner product's definition."""
    parts: list[Syntax] = []
    skip = False
    for part in body.parts:
        if skip and is_bracket(part):
            skip = False
            continue
        name = name_of(part)
        skip = name in names
        if name and skip:
            parts.append(joined(Kind.FENCE, [formulas[names.index(name)]], "()"))
        else:
            parts.append(_with_functions(part, names, formulas))
    return replace(body, parts=tuple(parts))
