"""What z3 is told about exp, ln, powers, trigonometry and unknown functions.

Each lemma is an instance, at the terms of the claim, of a fact that holds for all reals.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations, combinations_with_replacement, permutations
from typing import NamedTuple

from derivations.proofs.forms import (
    TWO,
    UNITY,
    ZERO,
    apply,
    at_most,
    equals,
    integer,
    less,
    nonnegative,
    nonzero,
    plus,
    positive,
    times,
    vanishes,
)
from derivations.terms import nodes as n
from derivations.terms.build import equivalent, number, subtract
from derivations.terms.nodes import And, Function, Implies, Or, Statement, Term

_MOST_POINTS = 7
_MOST_POINTS_FOR_PRODUCTS = 5
_INCREASING_THROUGH_ZERO = (Function.ARCTAN, Function.ERF)


class _Point(NamedTuple):
    """`y = exp x`, provided that `guard` holds."""

    x: Term
    y: Term
    guard: Statement = n.TRUE


def elementary_lemmas(atoms: Sequence[Term]) -> Iterator[Statement]:
    yield from _exponential(atoms)
    for atom in atoms:
        yield from _of_one(atom)
    for first, second in permutations(atoms, 2):
        yield from _of_two(first, second)
    for first, second in combinations(atoms, 2):
        if (pairs := _matching_arguments(first, second)) is not None:
            yield Implies(And(tuple(equals(a, b) for a, b in pairs)), equals(first, second))


def _points(atom: Term) -> Iterator[_Point]:
    match atom:
        case n.Call(Function.EXP, (x,)):
            yield _Point(x, atom)
        case n.Call(Function.LOG, (y,)):
            yield _Point(atom, y, positive(y))
        case n.Power(base, exponent):
            logarithm = apply(Function.LOG, base)
            yield _Point(logarithm, base, positive(base))
            yield _Point(times(exponent, logarithm), atom, positive(base))


def _graph(atoms: Sequence[Term]) -> list[_Point]:
    found = dict.fromkeys(point for atom in atoms for point in _points(atom))
    return [_Point(ZERO, UNITY), *found][:_MOST_POINTS]


def _exponential(atoms: Sequence[Term]) -> Iterator[Statement]:
    """exp is positive, rises, and lies strictly above its tangents."""
    points = _graph(atoms)
    for point in points[1:]:
        yield Implies(point.guard, positive(point.y))
    for p, q in permutations(points, 2):
        tangent = times(p.y, plus(UNITY, subtract(q.x, p.x)))
        above = Or((less(tangent, q.y), And((equals(p.x, q.x), equals(p.y, q.y)))))
        yield Implies(And((p.guard, q.guard)), And((above, _same_order(p.x, q.x, p.y, q.y))))


def product_lemmas(atoms: Sequence[Term]) -> Iterator[Statement]:
    """exp turns sums into products. These are many, so they are kept for a second try."""
    points = _graph(atoms)
    if len(points) <= _MOST_POINTS_FOR_PRODUCTS:
        for p, q in combinations_with_replacement(points[1:], 2):
            for r in points:
                if r not in (p, q):
                    order = _same_order(plus(p.x, q.x), r.x, times(p.y, q.y), r.y)
                    yield Implies(And((p.guard, q.guard, r.guard)), order)


def _same_order(a: Term, b: Term, c: Term, d: Term) -> Statement:
    return And((equivalent(less(a, b), less(c, d)), equivalent(less(b, a), less(d, c))))


def _of_one(atom: Term) -> Iterator[Statement]:
    match atom:
        case n.Call(Function.SIN | Function.COS, (x,)):
            sine, cosine = apply(Function.SIN, x), apply(Function.COS, x)
            pi = n.Constant(n.Named.PI)
            yield equals(plus(times(sine, sine), times(cosine, cosine)), UNITY)
            yield Or((less(times(sine, sine), times(x, x)), And((vanishes(x), vanishes(sine)))))
            yield at_most(subtract(TWO, times(x, x)), times(TWO, cosine))
            yield Implies(less(apply(Function.ABS, x), pi), _same_order(x, ZERO, sine, ZERO))
            yield Implies(less(apply(Function.ABS, times(TWO, x)), pi), positive(cosine))
        case n.Call(function, (x,)) if function in _INCREASING_THROUGH_ZERO:
            yield _same_order(x, ZERO, atom, ZERO)
        case n.Power(base, exponent):
            yield Implies(vanishes(exponent), equals(atom, UNITY))
            yield Implies(And((vanishes(base), positive(exponent))), vanishes(atom))
            if base == number(-1) or base == n.Negate(UNITY):
                yield Implies(integer(exponent), equals(times(atom, atom), UNITY))


def _of_two(first: Term, second: Term) -> Iterator[Statement]:
    match first, second:
        case n.Call(f, (x,)), n.Call(g, (y,)) if f is g and f in _INCREASING_THROUGH_ZERO:
            yield _same_order(x, y, first, second)
        case n.Call(Function.SIN | Function.COS as f, (x,)), n.Call(g, (y,)) if f is g:
            gap = apply(Function.ABS, subtract(x, y))
            yield at_most(subtract(first, second), gap)
        case n.Call(Function.FACTORIAL, (x,)), n.Call(Function.FACTORIAL, (y,)):
            follows = And((equals(x, plus(y, UNITY)), nonnegative(y)))
            yield Implies(follows, equals(first, times(x, second)))
        case n.Power(base, x), n.Power(other, y) if base == other:
            follows = And((equals(x, plus(y, UNITY)), Or((nonzero(base), nonnegative(y)))))
            yield Implies(follows, equals(first, times(base, second)))


def _matching_arguments(first: Term, second: Term) -> list[tuple[Term, Term]] | None:
    """The arguments of two values of one function, which has equal values at equal arguments."""
    match first, second:
        case (n.Apply(f, xs), n.Apply(g, ys)) | (n.Member(f, xs), n.Member(g, ys)) if f == g:
            pass
        case n.Call(function, xs), n.Call(other, ys) if function is other:
            pass
        case n.Entry(matrix, i, j), n.Entry(same, k, m) if matrix == same:
            xs, ys = (i, j), (k, m)
        case _:
            return None
    if len(xs) != len(ys):
        return None
    pairs = [(x, y) for x, y in zip(xs, ys, strict=True) if x != y]
    return pairs if all(x.shape.is_scalar and y.shape.is_scalar for x, y in pairs) else None
