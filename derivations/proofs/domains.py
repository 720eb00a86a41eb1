"""What each operation needs in order to be defined."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import combinations

from derivations.proofs.forms import (
    UNITY,
    ZERO,
    apply,
    at_most,
    constant_value,
    counts_of,
    fresh_symbol,
    guarded_branches,
    integer,
    is_infinite,
    less,
    nonnegative,
    nonzero,
    open_parts,
    positive,
)
from derivations.terms import nodes as n
from derivations.terms.build import both, size, subtract
from derivations.terms.nodes import Function, Statement, Term
from derivations.terms.shapes import ONE, SCALAR
from derivations.terms.walk import Tree, children, free_names, substitute, subtrees


@lru_cache(maxsize=1 << 14)
def requirements(tree: Tree) -> tuple[Statement, ...]:
    """Divisors are nonzero, inverses exist, arguments are in range, no derivative is at a kink.

    Inner parts come first. That an integral, limit, series or optimum exists is not among them:
    the method that evaluates one shows that.
    """
    return tuple(dict.fromkeys(_requirements(tree)))


def _requirements(tree: Tree) -> Iterator[Statement]:
    match tree:
        case n.Implies(premise, conclusion):
            yield from requirements(premise)
            yield from _under((premise,), requirements(conclusion))
        case n.Cases():
            for value, guards in guarded_branches(tree):
                yield from _under(guards[:-1], requirements(guards[-1]))
                yield from _under(guards, requirements(value))
            conditions = tuple(condition for _, condition in tree.branches)
            if n.TRUE not in conditions:
                yield n.Or(conditions)
        case (
            n.Sum(body, index, low, high)
            | n.Product(body, index, low, high)
            | n.Every(body, index, low, high)
        ):
            for need in requirements(body):
                yield n.Every(need, index, low, high) if index.name in free_names(need) else need
            yield from requirements(low) + requirements(high)
        case n.Integral() | n.Limit() | n.Optimum():
            for part in children(tree):
                needs = requirements(part)
                yield from (need for need in needs if tree.variable.name not in free_names(need))
        case n.Derivative(body, variable, at):
            yield from requirements(at)
            for need in (*requirements(body), *smoothness(body, variable.name)):
                bound = isinstance(variable, n.Symbol)
                yield substitute(need, {variable.name: at}) if bound else need
        case n.Random():
            return
        case _:
            for part in children(tree):
                yield from requirements(part)
            yield from _of_operation(tree)


def _under(guards: tuple[Statement, ...], needs: tuple[Statement, ...]) -> Iterator[Statement]:
    guards = tuple(guard for guard in guards if guard != n.TRUE)
    return (n.Implies(both(*guards), need) if guards else need for need in needs)


def _of_operation(tree: Tree) -> Iterator[Statement]:
    match tree:
        case n.Divide(_, denominator) if not constant_value(denominator):
            yield nonzero(denominator)
        case n.Power(base, exponent) if base.shape.is_scalar:
            yield from _of_scalar_power(base, exponent)
        case n.Power(base, exponent):
            invertible, value = n.Has(base, n.Trait.INVERTIBLE), constant_value(exponent)
            if value is None:
                yield n.Or((nonnegative(exponent), invertible))
            elif value.denominator > 1:
                strict, weak = n.Trait.POSITIVE_DEFINITE, n.Trait.POSITIVE_SEMIDEFINITE
                yield n.Has(base, strict if value < 0 else weak)
            elif value < 0:
                yield invertible
        case n.Call(Function.LOG, (argument,)):
            yield entrywise(positive, argument)
        case n.Call(Function.SQRT, (argument,)):
            yield entrywise(nonnegative, argument)
        case n.Call(Function.TAN, (argument,)):
            yield entrywise(nonzero, apply(Function.COS, argument))
        case n.Call(Function.ARCSIN | Function.ARCCOS, (argument,)):
            yield entrywise(lambda x: at_most(x, UNITY), apply(Function.ABS, argument))
        case n.Call(Function.FACTORIAL | Function.LEGENDRE | Function.CHEBYSHEV, (count, *_)):
            yield nonnegative(count)


def _of_scalar_power(base: Term, exponent: Term) -> Iterator[Statement]:
    value = constant_value(exponent)
    if base == n.Constant(n.Named.E) or (constant_value(base) or 0) > 0:
        return
    if value is None:
        yield n.Or((nonnegative(base), integer(exponent)))
        yield n.Or((nonzero(base), nonnegative(exponent)))
    elif value.denominator % 2 == 0:
        yield positive(base) if value < 0 else nonnegative(base)
    elif value < 0:
        yield nonzero(base)


def entrywise(need: Callable[[Term], Statement], term: Term) -> Statement:
    if term.shape.is_scalar:
        return need(term)
    indices = [
        UNITY if dim == ONE else fresh_symbol(name, SCALAR, term)
        for name, dim in zip("ij", term.shape, strict=True)
    ]
    result = need(n.Entry(term, *indices))
    for index, dim in zip(indices, term.shape, strict=True):
        if isinstance(index, n.Symbol):
            result = n.Every(result, index, UNITY, size(dim))
    return result


@lru_cache(maxsize=1 << 12)
def smoothness(term: Term, name: str) -> tuple[Statement, ...]:
    """What keeps `name` away from the kinks, jumps and vertical tangents of a defined term."""
    return tuple(dict.fromkeys(_smoothness(term, name))) if name in free_names(term) else ()


def _smoothness(term: Term, name: str) -> Iterator[Statement]:
    inner = [part for part in children(term) if not isinstance(part, Statement)]
    match term:
        case n.Power(n.Call(Function.ABS | Function.NORM_2, (argument,)), exponent) if (
            constant_value(exponent) or 0
        ) > 1:
            inner = [argument]
        case n.Power(base, exponent) if base.shape.is_scalar:
            value = constant_value(exponent)
            if name in free_names(exponent):
                yield positive(base)
            elif value is None:
                yield n.Or((positive(base), integer(exponent)))
            elif value.denominator != 1:
                yield nonzero(base)
        case n.Call(function, arguments):
            yield from _off_the_kinks(function, arguments)
        case n.Sum(body, index, low, high) | n.Product(body, index, low, high):
            yield from (n.Every(need, index, low, high) for need in smoothness(body, name))
            return
        case n.Integral(body, variable, low, high):
            inner = [low, high]
            yield from (s for s in smoothness(body, name) if variable.name not in free_names(s))
        case n.Cases():
            for branch, guards in guarded_branches(term):
                for edge in subtrees(guards[-1]):
                    if isinstance(edge, n.Relation) and name in free_names(edge):
                        yield n.Relation(n.Sign.UNEQUAL, edge.left, edge.right)
                yield from _under(guards, smoothness(branch, name))
            return
        case n.Limit() | n.Optimum():
            return
    for part in inner:
        yield from smoothness(part, name)


def _off_the_kinks(function: Function, arguments: tuple[Term, ...]) -> Iterator[Statement]:
    argument = arguments[0]
    match function:
        case Function.ABS | Function.SIGN | Function.NORM_1:
            yield entrywise(nonzero, argument)
        case Function.NORM_2:
            yield nonzero(argument)
        case Function.SQRT:
            yield entrywise(positive, argument)
        case Function.ARCSIN | Function.ARCCOS:
            yield entrywise(lambda x: less(x, UNITY), apply(Function.ABS, argument))
        case Function.FLOOR | Function.CEILING:
            yield entrywise(nonzero, subtract(argument, apply(Function.FLOOR, argument)))
        case Function.MAX | Function.MIN:
            shape = n.Call(function, arguments).shape
            filled = [a if a.shape == shape else n.Filled(a, shape) for a in arguments]
            for left, right in combinations(filled, 2):
                if right == ZERO or left == ZERO:
                    yield nonzero(left if right == ZERO else right)
                else:
                    yield entrywise(nonzero, subtract(left, right))


_JUMPING = frozenset(
    Function(name) for name in ("sign", "floor", "ceiling", "rank", "factorial", "binom", "gcd")
)


def continuity(term: Term, name: str) -> tuple[Statement, ...] | None:
    """What makes the term defined and continuous in `name`, or `None` if no rule says."""
    needs = list(requirements(term))
    for part in subtrees(term):
        if name not in free_names(part):
            continue
        if any(name in free_names(count) for count in counts_of(part)):
            return None
        match part:
            case n.Call(function) if function in _JUMPING:
                return None
            case n.Cases() | n.Limit() | n.Optimum() | n.Integral() | n.Expectation():
                return None
            case n.Sum(high=high) | n.Product(high=high) if is_infinite(high):
                return None
            case n.Power(base, exponent) if name in free_names(exponent):
                if not base.shape.is_scalar or part not in open_parts(term):
                    return None
                needs.append(positive(base))
    return tuple(needs)
