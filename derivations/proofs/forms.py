"""Short ways to write statements, and scalar terms as linear forms in their other parts."""

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import cache, lru_cache
from typing import TypeVar, cast

from derivations.terms import nodes as n
from derivations.terms.build import number, size, subtract, zero
from derivations.terms.nodes import Function, Relation, Sign, Statement, Term
from derivations.terms.shapes import ONE, Shape
from derivations.terms.walk import (
    Tree,
    bound_symbols,
    children,
    free_names,
    fresh_name,
    rebuild,
    subtrees,
)

ZERO, UNITY, TWO = number(0), number(1), number(2)
PI = n.Constant(n.Named.PI)
MINUS_INFINITY = n.Negate(n.INFINITY)

Form = Mapping[Term, Fraction]
"""`Σ coefficient · part`, with no zero coefficient. The constant's part is `UNITY`."""

T = TypeVar("T", bound=Tree)

_MOST_ENTRIES = 9
_DENIED = {
    Sign.EQUAL: Sign.UNEQUAL,
    Sign.UNEQUAL: Sign.EQUAL,
    Sign.LESS: Sign.AT_LEAST,
    Sign.AT_MOST: Sign.GREATER,
    Sign.GREATER: Sign.AT_MOST,
    Sign.AT_LEAST: Sign.LESS,
}
_REVERSED = {Sign.LESS: Sign.GREATER, Sign.AT_MOST: Sign.AT_LEAST}
PIECEWISE = frozenset(
    Function(name) for name in ("abs", "sign", "max", "min", "floor", "ceiling", "sqrt")
)
ORDERS = (Sign.GREATER, Sign.AT_LEAST, Sign.LESS, Sign.AT_MOST)


def positive(term: Term) -> Relation:
    return Relation(Sign.GREATER, term, ZERO)


def nonnegative(term: Term) -> Relation:
    return Relation(Sign.AT_LEAST, term, ZERO)


def nonzero(term: Term) -> Relation:
    return Relation(Sign.UNEQUAL, term, zero(term.shape))


def vanishes(term: Term) -> Relation:
    return Relation(Sign.EQUAL, term, zero(term.shape))


def equals(left: Term, right: Term) -> Relation:
    return Relation(Sign.EQUAL, left, right)


def at_most(left: Term, right: Term) -> Relation:
    return Relation(Sign.AT_MOST, left, right)


def less(left: Term, right: Term) -> Relation:
    return Relation(Sign.LESS, left, right)


def integer(term: Term) -> Statement:
    return n.Has(term, n.Trait.INTEGER)


def apply(function: Function, *arguments: Term) -> Term:
    return n.Call(function, arguments)


def times(*factors: Term) -> Term:
    return n.Multiply(factors) if len(factors) > 1 else factors[0] if factors else UNITY


def plus(*terms: Term) -> Term:
    return n.Add(terms) if len(terms) > 1 else terms[0] if terms else ZERO


def inner_product(left: Term, right: Term) -> Term:
    """The sum of the products of corresponding entries."""
    if left.shape.is_scalar:
        return times(left, right)
    product = times(n.Transpose(left), right)
    return product if product.shape.is_scalar else apply(Function.TRACE, product)


def squared_norm(term: Term) -> Term:
    return inner_product(term, term)


def shifted(term: Term, offset: int | Fraction) -> Term:
    return from_form(combination((1, linear(term)), (offset, linear(UNITY))))


@lru_cache(maxsize=1 << 12)
def against_zero(relation: Relation) -> tuple[Sign, Term]:
    """The same relation as `term sign 0`, where the sign is neither < nor ≤."""
    sign, left, right = relation.sign, relation.left, relation.right
    if sign in _REVERSED:
        sign, left, right = _REVERSED[sign], right, left
    return sign, left if right == zero(right.shape) else subtract(left, right)


def denial(statement: Statement) -> Statement | None:
    """The statement that holds where this one is defined and false, if it can be written."""
    match statement:
        case Relation(sign, left, right):
            return Relation(_DENIED[sign], left, right)
        case n.And(parts) | n.Or(parts):
            denied = tuple(filter(None, map(denial, parts)))
            dual = n.Or if isinstance(statement, n.And) else n.And
            return dual(denied) if len(denied) == len(parts) else None
    return None


def guarded_branches(cases: n.Cases) -> list[tuple[Term, tuple[Statement, ...]]]:
    """Each value, with what is known where it is the one taken."""
    passed: list[Statement] = []
    result = []
    for value, condition in cases.branches:
        result.append((value, (*passed, condition)))
        passed.extend(filter(None, [denial(condition)]))
    return result


def is_infinite(term: Term) -> bool:
    return n.INFINITY in linear(term)


def computes_with_infinity(tree: Tree) -> bool:
    """Whether ∞ stands in it as a value, and not merely as the end of a range."""
    if isinstance(tree, n.Sum | n.Product | n.Integral | n.Limit | n.Every):
        return False
    return tree == n.INFINITY or (
        n.INFINITY in subtrees(tree) and any(map(computes_with_infinity, children(tree)))
    )


def index_range(index: Term, low: Term, high: Term) -> tuple[Statement, ...]:
    """That `index` is an integer from `low` to `high`."""
    lower = () if is_infinite(low) else (at_most(low, index),)
    upper = () if is_infinite(high) else (at_most(index, high),)
    return (integer(index), *lower, *upper)


def indices_of(tree: Tree) -> tuple[Term, ...]:
    match tree:
        case n.Member(_, indices):
            return indices
        case n.Entry(_, row, column):
            return (row, column)
        case n.Unit(_, index) | n.Call(Function.LEGENDRE | Function.CHEBYSHEV, (index, _)):
            return (index,)
    return ()


def counts_of(tree: Tree) -> tuple[Term, ...]:
    """The direct parts that must be integers: indices, and the ends of a range."""
    if isinstance(tree, n.Sum | n.Product | n.Every):
        return (tree.low, tree.high)
    return indices_of(tree)


def is_piecewise(tree: Tree) -> bool:
    return isinstance(tree, n.Cases) or (isinstance(tree, n.Call) and tree.function in PIECEWISE)


def length(vector: Term) -> Term:
    rows, columns = vector.shape
    return size(columns if rows == ONE else rows)


def written_places(matrix: Term) -> list[tuple[Term, Term]]:
    """The row and column of each entry, if the matrix has a small fixed size."""
    rows, columns = (dim.fixed or 0 for dim in matrix.shape)
    if rows * columns > _MOST_ENTRIES:
        return []
    return [(number(i + 1), number(j + 1)) for i in range(rows) for j in range(columns)]


def solved_for(x: n.Symbol, term: Term) -> Term | None:
    """The x at which `term` is 0, if x stands in it only as a rational multiple."""
    form = linear(term)
    rest = {part: -scale / form.get(x, 1) for part, scale in form.items() if part != x}
    return from_form(rest) if x in form and x.name not in names_in(rest) else None


def names_in(trees: Iterable[Tree]) -> frozenset[str]:
    return frozenset().union(*map(free_names, trees))


def fresh_symbol(name: str, shape: Shape, *trees: Tree) -> n.Symbol:
    """A symbol whose name is neither free nor bound in any of the trees."""
    return n.Symbol(fresh_name(name, names_in(trees).union(*map(bound_names, trees))), shape)


@lru_cache(maxsize=1 << 12)
def bound_names(tree: Tree) -> frozenset[str]:
    return frozenset(symbol.name for part in subtrees(tree) for symbol in bound_symbols(part))


@lru_cache(maxsize=1 << 12)
def open_parts(tree: Tree) -> tuple[Tree, ...]:
    """The parts that occur outside the reach of any variable bound in `tree`, innermost first."""
    bound = {symbol.name for symbol in bound_symbols(tree)}
    inner = (part for child in children(tree) for part in open_parts(child))
    return (*dict.fromkeys(part for part in inner if bound.isdisjoint(free_names(part))), tree)


def rewrite(tree: T, change: Callable[[Term], Term]) -> T:
    """Apply `change` to every term, innermost first, and under binders too."""

    @cache
    def visit(part: Tree) -> Tree:
        rebuilt = rebuild(part, visit)
        return rebuilt if isinstance(rebuilt, Statement) else change(rebuilt)

    return cast(T, visit(tree))


def replaced(tree: T, old: Tree, new: Tree) -> T:
    """Replace `old` wherever its names mean what they do outside `tree`."""
    names = names_in((old, new))

    @cache
    def visit(part: Tree) -> Tree:
        if part == old:
            return new
        captured = any(symbol.name in names for symbol in bound_symbols(part))
        return part if captured else rebuild(part, visit)

    return cast(T, visit(tree))


def combination(*scaled: tuple[int | Fraction, Form]) -> Form:
    total: dict[Term, Fraction] = {}
    for factor, form in scaled:
        for part, coefficient in form.items():
            total[part] = total.get(part, 0) + factor * coefficient
    return {part: coefficient for part, coefficient in total.items() if coefficient}


@lru_cache(maxsize=1 << 12)
def constant_value(term: Term) -> Fraction | None:
    form = linear(term)
    return form.get(UNITY, Fraction(0)) if form.keys() <= {UNITY} else None


@lru_cache(maxsize=1 << 14)
def linear(term: Term) -> Form:
    """A scalar term with its sums opened and its rational factors taken out."""
    match term:
        case n.Number(value):
            return {UNITY: value} if value else {}
        case n.Add(terms):
            return combination(*((1, linear(part)) for part in terms))
        case n.Negate(operand):
            return combination((-1, linear(operand)))
        case n.Transpose(operand):
            return linear(operand)
        case n.Divide(numerator, denominator) if divisor := constant_value(denominator):
            return combination((1 / divisor, linear(numerator)))
        case n.Multiply(factors):
            scale, rest = Fraction(1), []
            for factor in factors:
                if factor.shape.is_scalar and (known := constant_value(factor)) is not None:
                    scale *= known
                else:
                    rest.append(factor)
            if len(rest) < len(factors) or len(rest) == 1:
                return combination((scale, linear(times(*rest))))
    return {term: Fraction(1)}


def exponent_of(term: Term) -> Term | None:
    match term:
        case n.Call(Function.EXP, (exponent,)) | n.Power(n.Constant(n.Named.E), exponent):
            return exponent
    return None


def quotient_factors(term: Term, power: int = 1) -> list[tuple[Term, int]]:
    """The factors above the line, with the power 1, and those below it, with -1."""
    match term:
        case n.Multiply(factors) if all(factor.shape.is_scalar for factor in factors):
            return [item for factor in factors for item in quotient_factors(factor, power)]
        case n.Negate(operand):
            return [(number(-1), 1), *quotient_factors(operand, power)]
        case n.Divide(numerator, denominator):
            return quotient_factors(numerator, power) + quotient_factors(denominator, -power)
        case n.Power(base, exponent) if (value := constant_value(exponent) or 0) < 0:
            return quotient_factors(base if value == -1 else n.Power(base, number(-value)), -power)
    return [(term, power)]


def from_form(form: Form) -> Term:
    return plus(
        *(
            number(scale) if part == UNITY else part if scale == 1 else times(number(scale), part)
            for part, scale in sorted(form.items(), key=lambda item: item[0] == UNITY)
        )
    )
