"""What the use of a name says: that it is an integer, or that a range is not empty."""

from collections.abc import Iterable, Iterator
from enum import IntEnum
from functools import lru_cache
from math import inf

from derivations.terms import build
from derivations.terms import nodes as n
from derivations.terms.choices import range_of
from derivations.terms.nodes import Function, Law, Sign, Statement, Term
from derivations.terms.walk import Tree, bound_symbols, children, dimensions, free_names, subtrees


class Use(IntEnum):
    """Of an integer. Of several uses, the latest in this list decides how it is drawn."""

    COUNT = 1
    """It may be large: a degree, a factorial, or the bound of a sum that runs over no array."""
    INDEX = 2
    LENGTH = 3
    """It bounds a sum that runs over an array."""
    SIZE = 4


def _spelling(term: Term) -> Iterator[str]:
    """The names that must be integers for the term to be one."""
    if isinstance(term, n.Symbol | n.Member):
        yield term.name
    elif isinstance(term, n.Add | n.Negate | n.Multiply | n.Divide | n.Power):
        for part in children(term):
            assert not isinstance(part, Statement)
            yield from _spelling(part)


def _integer_places(node: Tree) -> Iterator[tuple[Term, Use]]:
    match node:
        case n.Member(indices=indices):
            yield from ((index, Use.INDEX) for index in indices)
        case n.Entry(_, row, column):
            yield from ((row, Use.INDEX), (column, Use.INDEX))
        case n.Unit(_, index):
            yield index, Use.INDEX
        case n.Sum() | n.Product() | n.Every():
            over_array = any(
                isinstance(x, n.Member | n.Entry | n.Unit) for x in subtrees(node.body)
            )
            yield from (
                (end, Use.LENGTH if over_array else Use.COUNT) for end in (node.low, node.high)
            )
        case n.Call(Function.FACTORIAL | Function.BINOMIAL | Function.GCD, arguments):
            yield from ((argument, Use.COUNT) for argument in arguments)
        case n.Call(Function.LEGENDRE | Function.CHEBYSHEV, (degree, _)):
            yield degree, Use.COUNT
        case n.Power(base, exponent) if not base.shape.is_scalar:
            yield exponent, Use.COUNT
        case n.Optimum() if (ends := range_of(node)) is not None:
            yield from ((end, Use.LENGTH) for end in ends)
        case n.Random(_, Law.BINOMIAL, (trials, _)):
            yield trials, Use.COUNT


@lru_cache(maxsize=1 << 14)
def integer_uses(node: Tree) -> frozenset[tuple[str, Use]]:
    uses = {(name, Use.SIZE) for dim in dimensions(node) for name, _ in dim.names}
    uses.update((name, use) for term, use in _integer_places(node) for name in _spelling(term))
    uses.update(*map(integer_uses, children(node)))
    free = free_names(node)
    return frozenset(item for item in uses if item[0] in free)


@lru_cache(maxsize=1 << 14)
def _ranges(node: Tree) -> tuple[n.Sum | n.Product | n.Every, ...]:
    """The finite ranges in it that no enclosing index decides."""
    bound = {symbol.name for symbol in bound_symbols(node)}
    inner = (found for part in children(node) for found in _ranges(part))
    kept = [x for x in inner if bound.isdisjoint(free_names(x.low) | free_names(x.high))]
    if isinstance(node, n.Sum | n.Product | n.Every) and node.high != n.INFINITY:
        kept.append(node)
    return tuple(dict.fromkeys(kept))


def _positions(node: Tree, index: str) -> set[tuple[str, int]]:
    """Where this name is an index of a family."""
    members = (part for part in subtrees(node) if isinstance(part, n.Member))
    return {(x.name, k) for x in members for k, at in enumerate(x.indices) if at == n.Symbol(index)}


def unspoken(statements: Iterable[Statement]) -> list[Statement]:
    """A range is not empty, a free index of a family lies in the range that runs over it, and the
    parameters of a law are in range."""
    whole = n.And(tuple(statements))
    ranges = _ranges(whole)
    ends = frozenset[str]().union(*(free_names(x.low) | free_names(x.high) for x in ranges))
    indices = sorted({name for name, use in integer_uses(whole) if use is Use.INDEX} - ends)
    found: list[Statement] = []
    for span in ranges:
        if free_names(span.low) | free_names(span.high):
            found.append(n.Relation(Sign.AT_MOST, span.low, span.high))
        for name in indices:
            if _positions(whole, name) & _positions(span.body, span.variable.name):
                found.append(n.Relation(Sign.AT_MOST, span.low, n.Symbol(name)))
                found.append(n.Relation(Sign.AT_MOST, n.Symbol(name), span.high))
    for law in whole.parts:
        if isinstance(law, n.Random):
            for fact in _parameter_ranges(law):
                for index in bound_symbols(law):
                    if index.name in free_names(fact):
                        fact = n.Every(fact, index, n.Negate(n.INFINITY), n.INFINITY)
                found.append(fact)
    return list(dict.fromkeys(found))


def _parameter_ranges(law: n.Random) -> list[Statement]:
    zero, one = build.number(0), build.number(1)
    match law.law, law.parameters:
        case (Law.MOMENTS | Law.NORMAL, (_, variance)) if variance.shape.is_square:
            if variance.shape.is_scalar:
                return [n.Relation(Sign.AT_LEAST, variance, zero)]
            return [n.Has(variance, n.Trait.POSITIVE_SEMIDEFINITE)]
        case (Law.BERNOULLI | Law.BINOMIAL, (*_, p)) if p.shape.is_scalar:
            return [n.Relation(Sign.AT_LEAST, p, zero), n.Relation(Sign.AT_MOST, p, one)]
        case (Law.POISSON | Law.EXPONENTIAL | Law.LAPLACE, (*_, scale)) if scale.shape.is_scalar:
            return [n.Relation(Sign.GREATER, scale, zero)]
        case (Law.GAMMA | Law.BETA, parameters) if all(x.shape.is_scalar for x in parameters):
            return [n.Relation(Sign.GREATER, x, zero) for x in parameters]
        case (Law.UNIFORM, (low, high)) if low.shape.is_scalar:
            return [n.Relation(Sign.LESS, low, high)]
    return []


_PIECEWISE_LINEAR = {Function.ABS, Function.MAX, Function.MIN, Function.NORM_1, Function.NORM_MAX}


@lru_cache(maxsize=1 << 14)
def degree(node: Tree, names: frozenset[str]) -> float:
    """A bound on its degree in these names, on each piece. It only guides the search."""
    if names.isdisjoint(free_names(node)):
        return 0
    match node:
        case n.Symbol() | n.Member():
            return 1
        case n.Apply(_, arguments):
            return inf if any(degree(argument, names) for argument in arguments) else 1
        case n.Multiply(parts) | n.Call(Function.HADAMARD, parts):
            return sum(degree(part, names) for part in parts)
        case n.Divide(numerator, denominator):
            return inf if degree(denominator, names) else degree(numerator, names)
        case n.Power(n.Call(Function.NORM_2, (inside,)), n.Number(value)) if value == 2:
            return 2 * degree(inside, names)
        case n.Power(base, n.Number(value)) if value.denominator == 1 and value > 0:
            return int(value) * degree(base, names)
        case n.Derivative(body, variable, at):
            in_variable = max(0, degree(body, frozenset([variable.name])) - 1)
            moved = in_variable * degree(at, names) if degree(at, names) and in_variable else 0
            return moved + degree(body, names - {variable.name})
        case n.Call(Function.SIGN):
            return 0
        case n.Call(function) if function not in {
            *_PIECEWISE_LINEAR,
            Function.TRACE,
            Function.DIAG,
        }:
            return inf
        case n.Power() | n.Product() | n.Optimum() | n.Limit():
            return inf
    return max(degree(part, names) for part in children(node))
