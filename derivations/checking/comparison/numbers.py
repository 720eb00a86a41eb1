"""What a term comes to at fixed values of its symbols. No outcome rests on this."""

from collections.abc import Iterator
from fractions import Fraction
from random import Random

from flint import fmpq

from derivations.evidence.display import number_text
from derivations.evidence.evaluation.point import Point, Slot
from derivations.evidence.evaluation.scope import Run, Scope
from derivations.evidence.numbers import matrices, reals
from derivations.evidence.numbers.failures import NoValue
from derivations.evidence.numbers.matrices import Value
from derivations.limits.budget import LimitExceeded
from derivations.terms import nodes as n
from derivations.terms.latex import latex
from derivations.terms.nodes import Function, Statement, Term
from derivations.terms.walk import Tree, children, dimensions, free_names, subtrees

_DIGITS = 30
_KINKED = {
    *(Function.ABS, Function.SIGN, Function.FLOOR, Function.CEILING, Function.MAX, Function.MIN),
    *(Function.NORM_1, Function.NORM_MAX, Function.RANK, Function.SQRT, Function.LOG),
    *(Function.ARCSIN, Function.ARCCOS, Function.ARCTAN),
}


def is_kinked(part: Tree) -> bool:
    """Whether it follows different formulas in different places."""
    match part:
        case n.Call(function):
            return function in _KINKED and bool(free_names(part))
        case n.Power(base, exponent) if free_names(base):
            power = rational_value(exponent)
            return not isinstance(power, Fraction) or power.denominator > 1
    return isinstance(part, n.Cases | n.Optimum | n.Limit)


def _value(term: Term, counts: dict[str, int]) -> Value | None:
    def draw(slot: Slot, height: int, width: int) -> Value:
        if slot.name in counts:
            return fmpq(counts[slot.name])
        seeded = Random(repr(slot))
        return matrices.tabulate(height, width, lambda i, j: fmpq(seeded.randint(1, 10**6), 999983))

    try:
        with reals.precision(reals.BITS):
            return Scope(Run(Point(draw))).value(term)
    except (NoValue, LimitExceeded):
        return None


def rational_value(tree: Tree) -> Fraction | tuple[tuple[Fraction, ...], ...] | None:
    if isinstance(tree, Statement) or free_names(tree) or (value := _value(tree, {})) is None:
        return None
    if not all(isinstance(entry, fmpq) for entry in matrices.entries(value)):
        return None
    rows = tuple(tuple(map(reals.fraction, row)) for row in matrices.rows_of(value))
    return rows[0][0] if tree.shape.is_scalar else rows


def approximation(term: Term) -> Fraction | None:
    """Of a scalar without symbols, to some 70 digits."""
    value = None if free_names(term) or not term.shape.is_scalar else _value(term, {})
    if value is None or not reals.is_moderate(number := matrices.entries(value)[0]):
        return None
    return reals.fraction(number)


def fingerprint(tree: Tree) -> str:
    """Equal for terms that agree at two fixed generic points and have their kinks in one place."""
    import hashlib  # It loads OpenSSL, which one comparison has no use for.

    return hashlib.blake2b(_print(tree).encode(), digest_size=10).hexdigest()


def _print(tree: Tree) -> str:
    if isinstance(tree, n.And | n.Or):
        return f"{type(tree).__name__}{sorted(set(map(_print, tree.parts)))}"
    if isinstance(tree, n.Relation):
        sides = (tree.left, tree.right), (tree.right, tree.left)
        left, right = (n.Add((a, n.Negate(b))) for a, b in sides)
        turned = {n.Sign.GREATER: n.Sign.LESS, n.Sign.AT_LEAST: n.Sign.AT_MOST}
        if tree.sign in (n.Sign.EQUAL, n.Sign.UNEQUAL):
            return f"{tree.sign}{min(_print(left), _print(right))}"
        return f"{turned.get(tree.sign, tree.sign)}{_print(right if tree.sign in turned else left)}"
    if isinstance(tree, Statement) or any(isinstance(x, n.Expectation) for x in subtrees(tree)):
        return latex(tree)
    counted = sorted(set(_counted(tree)) & free_names(tree))
    points = [dict(zip(counted, range(2, 99), strict=False))]
    points += [dict(zip(reversed(counted), range(5, 99), strict=False))] * bool(counted)
    values = [_value(tree, counts) for counts in points]
    if any(value is None or not _is_moderate(value) for value in values):
        return latex(tree)
    with reals.precision(reals.BITS):
        shown = [_exactly(value) for value in values if value is not None]
    kinks = sorted(latex(part) for part in subtrees(tree) if is_kinked(part))
    return f"{[name for name in counted if name[0] != '?']}{shown}{kinks}"


def _is_moderate(value: Value) -> bool:
    return all(map(reals.is_moderate, matrices.entries(value)))


def _exactly(value: Value) -> list[str]:
    """A row and a column with the same entries are told apart."""
    cells = matrices.entries(value)
    texts = [str(x) if isinstance(x, fmpq) else number_text(x, _DIGITS) for x in cells]
    return [str(matrices.size_of(value)), *texts]


def _counted(term: Term) -> Iterator[str]:
    """The names that must be whole numbers."""
    for part in subtrees(term):
        yield from (name for dim in dimensions(part) for name, _ in dim.names)
        match part:
            case n.Sum(_, _, low, high) | n.Product(_, _, low, high) | n.Entry(_, low, high):
                yield from free_names(low) | free_names(high)
            case n.Member() | n.Unit() | n.Call(Function.FACTORIAL | Function.BINOMIAL):
                yield from (name for index in children(part) for name in free_names(index))
