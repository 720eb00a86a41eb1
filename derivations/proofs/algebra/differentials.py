"""Derivatives, by the rules of the differential. The results are right, but not simplified.

A derivative is taken to be undefined wherever any part of its body has a kink or a jump.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import assert_never

from derivations.proofs.algebra.givens import FIRST, is_smooth, size_names, squared_norm
from derivations.proofs.algebra.indexing import by_entries, over, single_entry, tabulated, unit
from derivations.terms import build
from derivations.terms import nodes as n
from derivations.terms.nodes import ENTRYWISE, Function, Member, Symbol, Term
from derivations.terms.walk import Tree, free_names, fresh_name, substitute, subtrees

Opaque = n.Apply | n.Call
"""A function whose derivative has no formula: an unknown one, or a polynomial of open degree."""
_SLOT = r"\circ_"
_TWO, _HALF = build.number(2), build.number(Fraction(1, 2))


class NoRule(Exception):
    """No rule of differentiation is known to hold for some part of the body."""


def _call(function: Function, *arguments: Term) -> Term:
    return n.Call(function, arguments)


def _times(*factors: Term) -> Term:
    return n.Multiply(factors)


def _arcsin_slope(x: Term) -> Term:
    return n.Divide(FIRST, _call(Function.SQRT, build.subtract(FIRST, n.Power(x, _TWO))))


_SLOPES: dict[Function, Callable[[Term], Term]] = {
    Function.EXP: lambda x: _call(Function.EXP, x),
    Function.LOG: lambda x: n.Divide(FIRST, x),
    Function.SQRT: lambda x: n.Divide(_HALF, _call(Function.SQRT, x)),
    Function.SIN: lambda x: _call(Function.COS, x),
    Function.COS: lambda x: n.Negate(_call(Function.SIN, x)),
    Function.TAN: lambda x: n.Power(_call(Function.COS, x), build.number(-2)),
    Function.ARCSIN: _arcsin_slope,
    Function.ARCCOS: lambda x: n.Negate(_arcsin_slope(x)),
    Function.ARCTAN: lambda x: n.Divide(FIRST, build.add(FIRST, n.Power(x, _TWO))),
    Function.SINH: lambda x: _call(Function.COSH, x),
    Function.COSH: lambda x: _call(Function.SINH, x),
    Function.TANH: lambda x: n.Power(_call(Function.COSH, x), build.number(-2)),
    Function.ERF: lambda x: n.Divide(
        _times(_TWO, _call(Function.EXP, n.Negate(n.Power(x, _TWO)))),
        _call(Function.SQRT, n.Constant(n.Named.PI)),
    ),
    Function.GAMMA: lambda x: _times(_call(Function.GAMMA, x), _call(Function.DIGAMMA, x)),
    Function.DIGAMMA: lambda x: _call(Function.TRIGAMMA, x),
    Function.ABS: lambda x: _call(Function.SIGN, x),
    Function.SIGN: lambda _: build.number(0),
    Function.FLOOR: lambda _: build.number(0),
    Function.CEILING: lambda _: build.number(0),
}


def partial_derivative(function: Opaque, slots: Sequence[int]) -> Term:
    """The derivative of an opaque function in these of its arguments, in one standard form."""
    arguments = function.arguments
    if all(argument.shape.is_scalar for argument in arguments):
        slots = sorted(slots)
    names = {slot: Symbol(f"{_SLOT}{slot}", arguments[slot].shape) for slot in slots}
    inside = tuple(names.get(slot, argument) for slot, argument in enumerate(arguments))
    result: Term = replace(function, arguments=inside)
    for at, slot in enumerate(slots):
        shapes = result.shape, names[slot].shape
        if not any(s.is_scalar for s in shapes) and any(s.columns.fixed != 1 for s in shapes):
            raise NoRule
        point = names[slot] if slot in slots[at + 1 :] else arguments[slot]
        result = n.Derivative(result, names[slot], point)
    return result


def as_partial_derivative(term: Term) -> tuple[Opaque, list[int]] | None:
    """The function and the slots that `partial_derivative` made this term from."""
    slots: list[int] = []
    points: dict[int, Term] = {}
    while isinstance(term, n.Derivative) and term.variable.name.startswith(_SLOT):
        slots.insert(0, int(term.variable.name.removeprefix(_SLOT)))
        points.setdefault(slots[0], term.at)
        term = term.body
    if not isinstance(term, Opaque):
        return None
    arguments = tuple(points.get(slot, each) for slot, each in enumerate(term.arguments))
    return replace(term, arguments=arguments), slots


def carried_out(node: n.Derivative, is_invertible: Callable[[Term], bool]) -> Term:
    """The derivative, entry by entry, as the differential along each unit direction."""
    body, variable = node.body, node.variable
    if variable.name in size_names(body):
        raise NoRule

    def there(term: Term) -> Term:
        return term if node.at == variable else substitute(term, {variable.name: node.at})

    def invertible_there(matrix: Term) -> bool:
        return is_invertible(there(matrix))

    def along(direction: Term) -> Term:
        change = _Differential(variable, direction, invertible_there).of(body)
        return change or build.zero(body.shape)

    if body.shape.is_scalar:
        result = tabulated(variable.shape, lambda i, j: along(single_entry(variable.shape, i, j)))
    else:
        size = variable.shape.rows
        result = over(size, lambda k: _times(along(unit(size, k)), n.Transpose(unit(size, k))))
    return there(result)


def _total(*parts: Term | None) -> Term | None:
    present = [part for part in parts if part is not None]
    return build.add(*present) if present else None


class _Differential:
    """The change of a term as the variable moves in one direction. `None` is no change."""

    def __init__(
        self, variable: Symbol | Member, direction: Term, is_invertible: Callable[[Term], bool]
    ) -> None:
        self.variable, self.direction, self.is_invertible = variable, direction, is_invertible
        self.done: dict[Term, Term | None] = {}

    def moves(self, *nodes: Tree) -> bool:
        return any(self.variable.name in free_names(node) for node in nodes)

    def of(self, term: Term) -> Term | None:
        if term not in self.done:
            self.done[term] = self._rule(term) if self.moves(term) else None
        return self.done[term]

    def _or_zero(self, term: Term) -> Term:
        return self.of(term) or build.zero(term.shape)

    def _linear(self, operand: Term, operation: Callable[[Term], Term]) -> Term | None:
        change = self.of(operand)
        return None if change is None else operation(change)

    def _rule(self, term: Term) -> Term | None:
        match term:
            case n.Symbol() | n.Member():
                return self._leaf(term)
            case n.Add(terms):
                return _total(*map(self.of, terms))
            case n.Negate(operand) | n.Transpose(operand) | n.Expectation(operand):
                return self._linear(operand, type(term))
            case n.Multiply(factors):
                return self._product_rule(factors, n.Multiply)
            case n.Divide(above, below):
                return _total(
                    self._linear(above, lambda d: n.Divide(d, below)),
                    self._linear(below, lambda d: _times(n.Negate(n.Divide(d, below)), term)),
                )
            case n.Power():
                return self._power(term)
            case n.Filled(value, shape):
                return self._linear(value, lambda d: n.Filled(d, shape))
            case n.Matrix(rows):
                return n.Matrix(tuple(tuple(map(self._or_zero, row)) for row in rows))
            case n.Entry(matrix, row, column) if not self.moves(row, column):
                return self._linear(matrix, lambda d: n.Entry(d, row, column))
            case n.Call():
                return self._call(term)
            case n.Apply() | n.Derivative():
                if (parts := as_partial_derivative(term)) is not None:
                    return self._chain_rule(*parts)
                assert isinstance(term, n.Derivative)
                return self.of(carried_out(term, self.is_invertible))
            case n.Sum() | n.Product() | n.Integral():
                return self._under_binder(term)
            case n.Cases(branches):
                if any(self._singles_out_points(condition) for _, condition in branches):
                    raise NoRule
                return n.Cases(tuple((self._or_zero(value), when) for value, when in branches))
            case n.Number() | n.Constant():
                return None
            case n.Entry() | n.Identity() | n.Unit() | n.Limit() | n.Optimum():
                raise NoRule
            case _:
                assert_never(term)

    def _singles_out_points(self, condition: n.Statement) -> bool:
        return any(
            isinstance(part, n.Relation | n.Has)
            and self.moves(part)
            and (isinstance(part, n.Has) or part.sign in (n.Sign.EQUAL, n.Sign.UNEQUAL))
            for part in subtrees(condition)
        )

    def _leaf(self, leaf: Symbol | Member) -> Term:
        if leaf == self.variable:
            return self.direction
        match leaf, self.variable:
            case Member(name, indices), Member(other, own) if name == other:
                if len(indices) == len(own) and not self.moves(*indices):
                    same = build.both(*map(build.equal, indices, own))
                    return _times(build.indicator(same), self.direction)
        raise NoRule

    def _product_rule(
        self, factors: tuple[Term, ...], product: Callable[[tuple[Term, ...]], Term]
    ) -> Term | None:
        changes = enumerate(map(self.of, factors))
        return _total(*(product((*factors[:i], d, *factors[i + 1 :])) for i, d in changes if d))

    def _power(self, term: n.Power) -> Term | None:
        base, exponent = term.base, term.exponent
        count = build.as_dim(exponent)
        if count is not None and count.fixed == 0:
            return None
        if base.shape.is_scalar:
            lower = n.Power(base, build.subtract(exponent, FIRST))
            return _total(
                self._linear(base, lambda d: _times(exponent, lower, d)),
                self._linear(exponent, lambda d: _times(term, _call(Function.LOG, base), d)),
            )
        if count is None or count.fixed is None or abs(count.fixed) > 16:
            raise NoRule
        if count.fixed == -1:
            return self._linear(base, lambda d: n.Negate(_times(term, d, term)))
        factor = base if count.fixed > 0 else build.inverse(base)
        return self._product_rule((factor,) * abs(count.fixed), n.Multiply)

    def _call(self, term: n.Call) -> Term | None:
        function, (x, *others) = term.function, term.arguments
        if function is Function.NORM_1 or (function in ENTRYWISE and not term.shape.is_scalar):
            return self.of(by_entries(term))
        match function, x:
            case Function.LOG, n.Call(Function.DET, (matrix,)):
                inverse = build.inverse(matrix)
                return self._linear(matrix, lambda d: _call(Function.TRACE, _times(inverse, d)))
        if function in _SLOPES:
            return self._linear(x, lambda d: _times(_SLOPES[function](x), d))
        match function:
            case Function.HADAMARD:
                return self._product_rule(term.arguments, n.Multiply)
            case Function.MAX | Function.MIN:
                if not others:
                    return self.of(x)
                y = _call(function, *others)
                gap = _call(Function.ABS, build.subtract(x, y))
                signed = gap if function is Function.MAX else n.Negate(gap)
                return self.of(_times(_HALF, build.add(x, y, signed)))
            case Function.TRACE | Function.DIAG:
                return self._linear(x, lambda d: _call(function, d))
            case Function.LEGENDRE | Function.CHEBYSHEV if not self.moves(x):
                return self._chain_rule(term, [])
            case Function.DET:
                return self._determinant(x)
            case Function.NORM_2:
                return self._linear(squared_norm(x), lambda d: n.Divide(d, _times(_TWO, term)))
        raise NoRule

    def _determinant(self, matrix: Term) -> Term | None:
        """By Jacobi's formula, which needs an inverse; at a fixed size, by cofactors."""
        if self.is_invertible(matrix):
            inverse, determinant = build.inverse(matrix), _call(Function.DET, matrix)
            return self._linear(
                matrix, lambda d: _times(determinant, _call(Function.TRACE, _times(inverse, d)))
            )
        if (size := matrix.shape.rows.fixed) is None or size > 4:
            raise NoRule
        places = [build.number(at + 1) for at in range(size)]
        rows = [tuple(n.Entry(matrix, i, j) for j in places) for i in places]
        return _total(
            *(
                _call(
                    Function.DET,
                    n.Matrix((*rows[:i], tuple(map(self._or_zero, row)), *rows[i + 1 :])),
                )
                for i, row in enumerate(rows)
            )
        )

    def _chain_rule(self, function: Opaque, slots: list[int]) -> Term | None:
        is_scalar = partial_derivative(function, slots).shape.is_scalar
        parts: list[Term] = []
        for slot, argument in enumerate(function.arguments):
            if (change := self.of(argument)) is not None:
                slope = partial_derivative(function, [*slots, slot])
                if is_scalar:
                    parts.append(_call(Function.TRACE, _times(n.Transpose(slope), change)))
                else:
                    parts.append(_times(slope, change))
        return _total(*parts)

    def _under_binder(self, term: n.Sum | n.Product | n.Integral) -> Term | None:
        low, high = term.low, term.high
        taken = free_names(term) | free_names(self.direction) | free_names(self.variable)
        index = Symbol(fresh_name(term.variable.name, taken))

        def at(point: Term) -> Term:
            return substitute(term.body, {term.variable.name: point})

        body = at(index)
        if n.INFINITY in (*subtrees(low), *subtrees(high)) and self.moves(body):
            raise NoRule
        if isinstance(term, n.Integral):
            if self.moves(body) and not is_smooth(body, None):
                raise NoRule
            return _total(
                self._linear(high, lambda d: _times(at(high), d)),
                self._linear(low, lambda d: n.Negate(_times(at(low), d))),
                self._linear(body, lambda d: n.Integral(d, index, low, high)),
            )
        if self.moves(low, high):
            raise NoRule
        if isinstance(term, n.Sum):
            return self._linear(body, lambda d: n.Sum(d, index, low, high))
        if self.is_invertible(term):
            return self._linear(
                body, lambda d: _times(term, n.Sum(n.Divide(d, body), index, low, high))
            )
        other = Symbol(fresh_name(index.name, taken | {index.name}))
        but_one = n.Cases(((FIRST, build.equal(other, index)), (at(other), n.TRUE)))
        rest = n.Product(but_one, other, low, high)
        return self._linear(body, lambda d: n.Sum(_times(d, rest), index, low, high))
