"""What may be assumed besides the hypotheses: that all that is written is defined."""

from collections.abc import Iterator
from functools import lru_cache

from derivations.proofs.domains import entrywise
from derivations.proofs.forms import nonnegative, positive
from derivations.terms import build
from derivations.terms import nodes as n
from derivations.terms.nodes import Function, Sign, Statement, Term, Trait
from derivations.terms.shapes import ONE, Dim
from derivations.terms.walk import (
    Tree,
    children,
    dimensions,
    free_names,
    substitute,
    subtrees,
)

NOUGHT = build.number(0)
FIRST = build.number(1)
_PARTIAL = {
    Function.LOG,
    Function.SQRT,
    Function.TAN,
    Function.ARCSIN,
    Function.ARCCOS,
    Function.GAMMA,
    Function.DIGAMMA,
    Function.TRIGAMMA,
    Function.GCD,
    Function.FACTORIAL,
    Function.BINOMIAL,
}
_KINKED = {
    Function.ABS,
    Function.SIGN,
    Function.FLOOR,
    Function.CEILING,
    Function.MAX,
    Function.MIN,
    Function.RANK,
    Function.NORM_1,
    Function.NORM_2,
    Function.NORM_MAX,
}


@lru_cache(maxsize=1 << 14)
def is_total(node: Tree, variable: str | None = None) -> bool:
    """Whether no value of its symbols, or of this one, divides by zero or leaves a domain."""
    if variable is not None and variable not in free_names(node):
        return True
    match node:
        case n.Divide(_, below):
            own = _is_fixed(below, variable) or (isinstance(below, n.Number) and below.value != 0)
        case n.Power(base, exponent):
            natural = isinstance(exponent, n.Number) and exponent.value == abs(int(exponent.value))
            own = natural or isinstance(base, n.Constant)
            own = own or (isinstance(base, n.Number) and base.value > 0)
        case n.Call(Function.LEGENDRE | Function.CHEBYSHEV, (degree, _)):
            own = _is_fixed(degree, variable)
        case n.Call(function):
            own = function not in _PARTIAL
        case n.Cases(branches):
            own = branches[-1][1] == n.TRUE
        case n.Sum() | n.Product() | n.Integral():
            own = not (is_infinite(node.low) or is_infinite(node.high))
        case n.Derivative(body, bound):
            return is_smooth(body, variable and bound.name) and _parts_are_total(node, variable)
        case _:
            own = node != n.INFINITY and not isinstance(node, n.Limit | n.Optimum)
    return own and _parts_are_total(node, variable)


def _is_fixed(term: Term, variable: str | None) -> bool:
    return variable is not None and variable not in free_names(term)


def _parts_are_total(node: Tree, variable: str | None) -> bool:
    return all(is_total(part, variable) for part in children(node))


def is_smooth(term: Term, variable: str | None) -> bool:
    return is_total(term, variable) and not any(
        isinstance(part, n.Cases) or (isinstance(part, n.Call) and part.function in _KINKED)
        for part in subtrees(term)
    )


@lru_cache(maxsize=1 << 12)
def is_infinite(bound: Term) -> bool:
    return n.INFINITY in subtrees(bound)


@lru_cache(maxsize=1 << 12)
def size_names(node: Tree) -> frozenset[str]:
    return frozenset(name for dim in _named_dimensions(node) for name, _ in dim.names)


@lru_cache(maxsize=1 << 14)
def _named_dimensions(node: Tree) -> tuple[Dim, ...]:
    inner = [dim for part in children(node) for dim in _named_dimensions(part)]
    return tuple(dict.fromkeys([dim for dim in dimensions(node) if dim.names] + inner))


@lru_cache(maxsize=1 << 12)
def definedness(node: Tree) -> tuple[Statement, ...]:
    """What follows where `node` is defined. Nothing is taken from a part that may be skipped.

    That a range is not empty must be stated, for its end may be the index of an opened sum.
    """
    stated = map(build.size, _named_dimensions(node))
    sizes = [size for size in stated if free_names(size) <= free_names(node)]
    facts = [
        fact for size in sizes for fact in (*_whole(size), n.Relation(Sign.AT_LEAST, size, FIRST))
    ]
    return (*facts, *_consequences(node, frozenset()))


@lru_cache(maxsize=1 << 14)
def _consequences(node: Tree, indices: frozenset[str]) -> tuple[Statement, ...]:
    found = list(_own(node))
    for index, size in _places(node):
        found += _within(index, size) if free_names(index).isdisjoint(indices) else ()
    match node:
        case n.Sum() | n.Product() | n.Every():
            found += _over_range(node, indices)
        case n.Derivative(body, n.Symbol(name), at) if not any(
            isinstance(part, n.Expectation) for part in subtrees(body)
        ):
            found += (substitute(fact, {name: at}) for fact in _consequences(body, indices))
            found += _consequences(at, indices)
        case n.Derivative(body, n.Member()):
            found += _consequences(body, indices)
        case n.Integral(_, _, low, high):
            found += _consequences(low, indices) + _consequences(high, indices)
        case n.Cases() | n.Or() | n.Implies() | n.Limit() | n.Optimum() | n.Derivative():
            pass
        case n.Random(n.Member()):
            pass
        case _:
            found += (fact for child in children(node) for fact in _consequences(child, indices))
    return tuple(dict.fromkeys(found))


def _over_range(node: n.Sum | n.Product | n.Every, indices: frozenset[str]) -> Iterator[Statement]:
    low, high, name = node.low, node.high, node.variable.name
    bounds = [bound for bound in (low, high) if not is_infinite(bound)]
    for bound in bounds:
        yield from _consequences(bound, indices)
        yield from _whole(bound)
    for fact in _consequences(node.body, indices | {name}):
        if fact != n.Has(node.variable, Trait.INTEGER):
            yield n.Every(fact, node.variable, low, high)


def _whole(index: Term) -> Iterator[Statement]:
    if isinstance(index, n.Member):
        yield n.Has(index, Trait.INTEGER)
    elif (linear := build.as_dim(index)) is not None:
        yield from (n.Has(n.Symbol(name), Trait.INTEGER) for name, _ in linear.names)


def _within(index: Term, size: Dim | None) -> Iterator[Statement]:
    yield from _whole(index)
    if size is not None:
        yield n.Relation(Sign.AT_LEAST, index, FIRST)
        yield n.Relation(Sign.AT_MOST, index, build.size(size))


def squared_norm(matrix: Term) -> Term:
    if matrix.shape.rows == ONE:
        return n.Multiply((matrix, n.Transpose(matrix)))
    gram = n.Multiply((n.Transpose(matrix), matrix))
    return gram if gram.shape.is_scalar else n.Call(Function.TRACE, (gram,))


def _own(node: Tree) -> Iterator[Statement]:
    match node:
        case n.Divide(_, denominator) if not isinstance(denominator, n.Number):
            yield n.Relation(Sign.UNEQUAL, denominator, NOUGHT)
        case n.Power(base, exponent) if (value := _numeral(exponent)) is not None:
            if value.value < 0 and base.shape.is_scalar:
                yield n.Relation(Sign.UNEQUAL, base, NOUGHT)
            elif value.value < 0:
                yield n.Has(base, Trait.INVERTIBLE)
            if value.value.denominator % 2 == 0 and base.shape.is_scalar:
                yield n.Relation(Sign.AT_LEAST, base, NOUGHT)
        case n.Call(Function.LOG, (argument,)):
            yield entrywise(positive, argument)
        case n.Call(Function.SQRT, (argument,)):
            yield entrywise(nonnegative, argument)
        case n.Call(Function.NORM_2, (argument,)):
            yield n.Relation(Sign.AT_LEAST, squared_norm(argument), NOUGHT)
        case n.Call(Function.FACTORIAL, (argument,)):
            yield n.Relation(Sign.UNEQUAL, n.Add((argument, FIRST)), NOUGHT)


def _places(node: Tree) -> list[tuple[Term, Dim | None]]:
    """The subscripts of a node, each with the dimension that it lies in, if any."""
    match node:
        case n.Entry(matrix, row, column):
            places = zip((row, column), matrix.shape, strict=True)
            return [(index, size) for index, size in places if size != ONE]
        case n.Unit(size, index):
            return [(index, size)]
        case n.Member(_, indices):
            return [(index, None) for index in indices]
    return []


def subscripts(node: Tree) -> list[Term]:
    return [index for index, _ in _places(node)]


@lru_cache(maxsize=1 << 12)
def free_subscripts(node: Tree) -> tuple[Term, ...]:
    """The indices at which a hypothesis about every index may be needed."""
    indexed = (part for part in subtrees(node) if type(part) in (n.Entry, n.Unit, n.Member))
    found = (index for part in indexed for index in subscripts(part))
    return tuple(index for index in found if free_names(index) <= free_names(node))


def _numeral(term: Term) -> n.Number | None:
    match term:
        case n.Number():
            return term
        case n.Negate(operand) if inside := _numeral(operand):
            return build.number(-inside.value)
        case n.Divide(above, n.Number(below)) if below and (inside := _numeral(above)):
            return build.number(inside.value / below)
    return None
