"""Terms built entry by entry."""

from collections.abc import Callable

from derivations.proofs.algebra.givens import FIRST
from derivations.terms import build
from derivations.terms import nodes as n
from derivations.terms.nodes import Symbol, Term
from derivations.terms.shapes import ONE, Dim, Shape
from derivations.terms.walk import (
    free_names,
    fresh_name,
    substitute,
)

Body = Callable[[Term], Term]


def over(size: Dim, body: Body) -> Term:
    """`Σ body(k)` over the positions of a dimension."""
    if size == ONE:
        return body(FIRST)
    taken = free_names(body(FIRST)) | {name for name, _ in size.names}
    index = Symbol(fresh_name("k", taken))
    return n.Sum(body(index), index, FIRST, build.size(size))


def unit(size: Dim, index: Term) -> Term:
    return FIRST if size == ONE else n.Unit(size, index)


def single_entry(shape: Shape, row: Term, column: Term) -> Term:
    """The matrix with a 1 in one place."""
    return n.Multiply((unit(shape.rows, row), n.Transpose(unit(shape.columns, column))))


def tabulated(shape: Shape, entry: Callable[[Term, Term], Term]) -> Term:
    """The matrix with these entries, as a sum."""

    def placed(row: Term, column: Term) -> Term:
        return n.Multiply((entry(row, column), single_entry(shape, row, column)))

    return over(shape.rows, lambda row: over(shape.columns, lambda column: placed(row, column)))


def diagonal_matrix(size: Dim, entry: Body) -> Term:
    return over(size, lambda k: n.Multiply((entry(k), single_entry(Shape(size, size), k, k))))


def _entry(term: Term, row: Term, column: Term) -> Term:
    return term if term.shape.is_scalar else n.Entry(term, row, column)


def by_entries(call: n.Call) -> Term:
    """A function that acts on each entry of a matrix, a `diag` or a 1-norm, as a sum."""
    first = call.arguments[0]
    rows, columns = first.shape
    length = columns if rows == ONE else rows
    match call.function:
        case n.Function.DIAG if first.shape.is_vector:
            return diagonal_matrix(length, lambda k: build.entry(first, k))
        case n.Function.DIAG:
            return tabulated(call.shape, lambda k, _: _entry(first, k, k))
        case n.Function.NORM_1:
            return over(length, lambda k: n.Call(n.Function.ABS, (build.entry(first, k),)))
    return tabulated(
        call.shape,
        lambda i, j: n.Call(call.function, tuple(_entry(part, i, j) for part in call.arguments)),
    )


def body_of(node: n.Sum | n.Product | n.Integral | n.Limit) -> Body:
    return lambda index: substitute(node.body, {node.variable.name: index})
