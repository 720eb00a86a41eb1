"""The evaluator. A scope is a point together with the values of the variables bound so far."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache, reduce
from math import isqrt
from typing import Any, assert_never

from flint import arb, ctx, fmpq

from derivations.evidence.evaluation import calculus, chance, functions, optima, reach
from derivations.evidence.evaluation.point import Point, Slot
from derivations.evidence.evaluation.problems import Problem
from derivations.evidence.evaluation.truth import Truth, compare, every, has, some
from derivations.evidence.numbers import matrices, reals, roots
from derivations.evidence.numbers.duals import linearise
from derivations.evidence.numbers.failures import NoValue, Undecided, Undefined
from derivations.evidence.numbers.floats import Float, mpmath_at, to_mpmath
from derivations.evidence.numbers.matrices import Value, entries
from derivations.evidence.numbers.reals import ONE, ZERO, Real
from derivations.limits.budget import DIMENSION, TERMS, Budget, LimitExceeded
from derivations.terms import nodes as n
from derivations.terms.choices import is_choice, range_of
from derivations.terms.nodes import Function, Statement, Term
from derivations.terms.shapes import SCALAR, Dim, Shape
from derivations.terms.walk import free_names, subtrees

_STEPS_AT_A_NODE = 4
"""What a numerical method spends round each value that it asks for."""

_slot_of = lru_cache(maxsize=1 << 12)(Slot)


@lru_cache(maxsize=1 << 12)
def _rational(numeral: n.Number) -> fmpq:
    return reals.rational(numeral.value)


@dataclass(slots=True)
class Run:
    """What all the scopes at one point share."""

    point: Point
    budget: Budget = field(default_factory=Budget)
    mpmath_digits: int | None = None
    """Set for a replay, in which every number is one of mpmath's floats."""
    read: dict[Slot, Value] = field(default_factory=dict)
    estimated: bool = False
    """Whether a value came from a numerical method, whose error is not bounded rigorously."""
    aim: Term | None = None
    """The one term, with no free name, that this run is for."""

    def lift(self, x: Real) -> Real:
        if self.mpmath_digits is None or isinstance(x, reals.Extension):
            return x
        return Float(to_mpmath(x, mpmath_at(self.mpmath_digits)))


class Scope:
    __slots__ = ("bound", "known", "look", "names", "parent", "run")

    def __init__(
        self,
        run: Run,
        parent: Scope | None = None,
        bound: Mapping[Slot, Value] | None = None,
        names: frozenset[str] = frozenset(),
    ) -> None:
        self.run, self.parent, self.names = run, parent, names
        self.bound: Mapping[Slot, Value] = bound or {}
        self.look: chance.Look | None = parent.look if parent else None
        self.known: dict[Term, Value] = {}

    def bind(self, slot: Slot, value: Value) -> Scope:
        """The random variables whose laws mention the name change with it."""
        names = frozenset((slot.name,))
        if laws := self.run.point.chance.laws:
            names |= {name for name, law in laws.items() if slot.name in free_names(law)}
        return Scope(self.run, self, {**self.bound, slot: value}, names)

    def nearby(self, point: Point, moved: frozenset[str]) -> Scope:
        """At a point where only these names differ. What is free of them is not computed again."""
        laws = point.chance.laws
        is_coupling = any(name.endswith(chance.COUPLING) for name in moved) if laws else False
        if is_coupling or any(not moved.isdisjoint(free_names(law)) for law in laws.values()):
            moved = moved.union(laws)
        return Scope(Run(point, self.run.budget), self, None, moved)

    def at_outcome(self, look: chance.Look) -> Scope:
        scope = Scope(self.run, self, self.bound, frozenset(self.run.point.chance.laws))
        scope.look = look
        return scope

    def value(self, term: Term) -> Value:
        """Each term is computed once, in the outermost scope on which it depends."""
        found = self.known.get(term)
        if found is None:
            if self.parent is not None and self.names.isdisjoint(free_names(term)):
                found = self.parent.value(term)
            else:
                found = _RULES[type(term)](self, term)
                if type(found) is fmpq and found.height_bits() < reals.CHEAP_BITS:
                    self.run.budget.spend(1)
                else:
                    self.run.budget.spend(matrices.weight(reals.meaningful(found)))
            self.known[term] = found
        return found

    def size(self, dim: Dim) -> int:
        size = dim.constant
        for name, times in dim.names:
            size += times * reals.whole(self._look_up(_slot_of(name), 1, 1))
        if not 1 <= size <= DIMENSION.most:
            DIMENSION.check(size)
            raise Undefined("a size is less than 1")
        return size

    def _extent(self, shape: Shape) -> tuple[int, int]:
        return (1, 1) if shape == SCALAR else (self.size(shape.rows), self.size(shape.columns))

    def _look_up(self, slot: Slot, height: int, width: int) -> Value:
        found = self.bound.get(slot)
        if found is None:
            found = self.run.read[slot] = self.run.point.value(slot, height, width)
        elif matrices.size_of(found) != (height, width):
            raise Undecided(f"{slot.name} has more than one shape")
        return found if self.run.mpmath_digits is None else matrices.entrywise(self.run.lift, found)

    def _slot(self, variable: n.Symbol | n.Member) -> Slot:
        if isinstance(variable, n.Symbol):
            return _slot_of(variable.name)
        return _slot_of(variable.name, tuple(map(reals.whole, map(self.value, variable.indices))))

    def _variable(self, term: n.Symbol | n.Member) -> Value:
        slot = self._slot(term)
        height, width = self._extent(term.shape)
        if term.name in self.run.point.chance.laws and slot not in self.bound:
            return self._random(slot, height, width)
        return self._look_up(slot, height, width)

    def _number(self, term: n.Number) -> Real:
        return self.run.lift(_rational(term))

    def _add(self, term: n.Add) -> Value:
        return reduce(matrices.add, map(self.value, term.terms))

    def _negate(self, term: n.Negate) -> Value:
        return matrices.negate(self.value(term.operand))

    def _multiply(self, term: n.Multiply) -> Value:
        return reals.bounded(reduce(matrices.multiply, map(self.value, term.factors)))

    def _divide(self, term: n.Divide) -> Value:
        scale = reals.reciprocal(self.value(term.denominator))
        return reals.bounded(matrices.multiply(scale, self.value(term.numerator)))

    def _transpose(self, term: n.Transpose) -> Value:
        return matrices.transpose(self.value(term.operand))

    def _call(self, term: n.Call) -> Value:
        values = list(map(self.value, term.arguments))
        self.run.budget.spend(functions.cost(term.function, values))
        return functions.call(term.function, values)

    def _identity(self, term: n.Identity) -> Value:
        return matrices.identity(self.size(term.size))

    def _filled(self, term: n.Filled) -> Value:
        height, width = self._extent(term.shape)
        return matrices.shaped(height, width, [self.value(term.value)] * (height * width))

    def _unit(self, term: n.Unit) -> Value:
        at = self._index(term.index, length := self.size(term.size))
        return matrices.tabulate(length, 1, lambda i, j: ONE if i == at else ZERO)

    def _entry(self, term: n.Entry) -> Real:
        height, width = matrices.size_of(grid := self.value(term.matrix))
        return entries(grid)[
            self._index(term.row, height) * width + self._index(term.column, width)
        ]

    def _matrix(self, term: n.Matrix) -> Value:
        return matrices.from_blocks([list(map(self.value, row)) for row in term.rows])

    def _optimum(self, term: n.Optimum) -> Value:
        if is_choice(term):
            return self._choice(term)
        solution = optima.solve(self.problem(term))
        self.run.estimated |= not solution.certain
        return solution.answer(term.kind)

    def _expectation(self, term: n.Expectation) -> Value:
        if self.parent is not None and self.look is not self.parent.look:
            return self.parent.value(term)  # It is the same at every outcome.
        averager = chance.Averager(
            lambda look: self.at_outcome(look).value(term.operand),
            self.run.point.chance,
            self.run.budget,
        )
        result = averager.given({})
        self.run.estimated |= averager.estimated
        return result

    def _constant(self, term: n.Constant) -> Real:
        match term.name:
            case n.Named.PI:
                return 4 * reals.smooth(Function.ARCTAN, self.run.lift(ONE))
            case n.Named.E:
                return reals.smooth(Function.EXP, self.run.lift(ONE))
            case n.Named.INFINITY:
                return arb.pos_inf()
        assert_never(term.name)

    def _index(self, index: Term, length: int) -> int:
        if not 1 <= (place := reals.whole(self.value(index))) <= length:
            raise Undefined("an index is outside its vector or matrix")
        return place - 1

    def _power(self, term: n.Power) -> Value:
        exponent = self.value(term.exponent)
        count = reals.integer(exponent)
        match term.base:
            case n.Constant(n.Named.E):
                return reals.smooth(Function.EXP, exponent)
            case n.Call(Function.NORM_2 | Function.ABS, (inside,)) if (
                term.shape.is_scalar and count is not None and count % 2 == 0
            ):
                # No root is taken, so the value stays rational and has a derivative at zero.
                return reals.integer_power(functions.squared_norm(self.value(inside)), count // 2)
        base = self.value(term.base)
        if term.shape.is_scalar:
            if isinstance(exponent, arb) and count is not None:
                base = base * arb(1)  # A far term of a series has too many digits to be exact.
            return reals.power(base, exponent, odd_roots=not free_names(term.exponent))
        if count is None and (count := reals.integer(2 * exponent)) is not None:
            base = roots.square_root_of(base)
        if count is None:
            raise Undecided("of fractional powers of a matrix, only halves are computed")
        self.run.budget.spend(matrices.size_of(base)[0] ** 3 // 8 * count.bit_length())
        return matrices.matrix_power(base, count)

    def _cases(self, term: n.Cases) -> Value:
        for value, condition in term.branches:
            if (truth := self.truth(condition)) is Truth.TRUE:
                return self.value(value)
            if truth is not Truth.FALSE:
                raise Undecided("a value is too close to a threshold to tell its case")
        raise Undefined("none of its cases applies")

    def _curve(self, body: Term, variable: n.Symbol) -> Callable[[Value], Value]:
        def at(x: Value) -> Value:
            self.run.budget.spend(_STEPS_AT_A_NODE)
            return self.bind(_slot_of(variable.name), x).value(body)

        return at

    def _each(self, variable: n.Symbol, low: int, high: int) -> Iterator[Scope]:
        TERMS.check(high - low + 1)
        self.run.budget.spend(max(0, high - low))
        slot = _slot_of(variable.name)
        return (self.bind(slot, fmpq(index)) for index in range(low, high + 1))

    def _fold(self, term: n.Sum | n.Product) -> Value:
        low, high = self.value(term.low), self.value(term.high)
        if reals.is_infinite(low) or reals.is_infinite(high):
            return self._series(term, low, high)
        scopes = self._each(term.variable, reals.whole(low), reals.whole(high))
        if isinstance(term, n.Product):
            combine, result = matrices.multiply, ONE
        else:
            combine = matrices.add
            result = matrices.tabulate(*self._extent(term.shape), lambda i, j: ZERO)
        for scope in scopes:
            result = reals.bounded(combine(result, scope.value(term.body)))
            self.run.budget.spend(isqrt(matrices.weight(result)) - 1)
        return result

    def _series(self, term: n.Sum | n.Product, low: Real, high: Real) -> Value:
        if isinstance(term, n.Product) or not term.shape.is_scalar or not reals.is_infinite(high):
            raise Undecided("of infinite sums and products, only sums of numbers are computed")
        reach.refuse_sequences(term)
        self.run.estimated = True
        curve = self._curve(term.body, term.variable)
        if reals.is_infinite(low):
            return calculus.series(curve, 0) + calculus.series(lambda k: curve(-k), 1)
        return calculus.series(curve, reals.whole(low))

    def _integral(self, term: n.Integral) -> Real:
        curve = self._curve(term.body, term.variable)
        low, high = self.value(term.low), self.value(term.high)
        if (reals.is_infinite(low) or reals.is_infinite(high)) and reach.has_unknown_function(term):
            raise Undecided("an unknown function cannot be sampled over an infinite range")
        exact = calculus.exact_integral(curve, low, high, self.run.budget)
        self.run.estimated |= exact is None
        return calculus.integral(curve, low, high) if exact is None else exact

    def _limit(self, term: n.Limit) -> Value:
        """Close to a limit many digits cancel, so all is computed afresh at a high precision."""
        reach.refuse_sequences(term)
        match term.body:
            case n.Sum(body, _, low, high) | n.Integral(body, _, low, high) if (
                term.at == n.INFINITY
            ):
                is_fixed = term.variable.name not in free_names(body) | free_names(low)
                if high == term.variable and is_fixed:
                    return self.value(replace(term.body, high=n.INFINITY))
        self.run.estimated = True
        digits = self.run.mpmath_digits and reals.MOST_BITS // 3
        bound = {slot: matrices.entrywise(_unlifted, x) for slot, x in self.bound.items()}
        afresh = Scope(replace(self.run, mpmath_digits=digits), bound=bound)
        afresh.look = self.look
        with reals.precision(reals.MOST_BITS):
            curve, at = afresh._curve(term.body, term.variable), afresh.value(term.at)
            height, width = self._extent(term.shape)

            def entry(i: int, j: int) -> Real:
                if term.at == n.INFINITY and reach.counts_smooth_terms(term):
                    return calculus.limit_of_sequence(lambda x: entries(curve(x))[i * width + j])
                return calculus.limit(lambda x: entries(curve(x))[i * width + j], at, term.side)

            return matrices.tabulate(height, width, entry)

    def _derivative(self, term: n.Derivative) -> Value:
        slot, at = self._slot(term.variable), self.value(term.at)
        _, rows = linearise(
            lambda x: entries(self.bind(slot, matrices.like(at, x)).value(term.body)), entries(at)
        )
        return matrices.shaped(*self._extent(term.shape), [slope for row in rows for slope in row])

    def _apply(self, term: n.Apply) -> Value:
        inputs = [x for argument in term.arguments for x in entries(self.value(argument))]
        height, width = self._extent(term.shape)
        count = len(functions.monomials(len(inputs)))
        coefficients = self._look_up(Slot(term.name, (len(inputs),)), height * width, count)
        self.run.budget.spend(count * height * width * max(map(reals.weight, inputs)))
        return matrices.shaped(height, width, functions.unknown_function(coefficients, inputs))

    def _random(self, slot: Slot, height: int, width: int) -> Value:
        here = self.run.point.chance
        law = here.laws[slot.name]
        look = self.look or (lambda source: chance.typical(source, here))
        scope = self
        if isinstance(law.variable, n.Member):
            for index, place in zip(law.variable.indices, slot.indices, strict=False):
                if isinstance(index, n.Symbol):
                    scope = scope.bind(Slot(index.name), fmpq(place))
        parameters = [scope.value(parameter) for parameter in law.parameters]
        variable = chance.Variable(
            here, *slot, look, lambda name, at, *extent: self._look_up(Slot(name, at), *extent)
        )
        return variable.value(parameters, height, width)

    def _choice(self, term: n.Optimum) -> Value:
        if (ends := range_of(term)) is None:
            raise Undecided("an optimum over integers needs a first and a last one")
        first, last = (reals.whole(self.value(end)) for end in ends)
        values = [scope.value(term.body) for scope in self._each(term.variable, first, last)]
        return optima.chosen(term.kind, values, first)

    def problem(self, term: n.Optimum) -> Problem:
        """The optimum as a minimum over a list of numbers."""
        height, width = self._extent(term.variable.shape)
        parts = subtrees(n.And(term.constraints))
        if any(isinstance(x, n.Has) or (isinstance(x, n.Or) and height * width > 1) for x in parts):
            raise Undecided("an optimum under such a constraint is not computed")
        if reach.has_unknown_function(term):
            raise Undecided("the optimum of an unknown function cannot be sampled")
        flip = -1 if term.kind in (n.Extreme.MAX, n.Extreme.ARGMAX) else 1

        def at(x: list[Real]) -> Scope:
            return self.bind(Slot(term.variable.name), matrices.shaped(height, width, x))

        return Problem(
            height,
            width,
            lambda x: at(x).value(term.body) * flip,
            lambda x: at(x).truth(n.And(term.constraints)).accepted,
            lambda x: list(at(x).gaps(n.And(term.constraints))),
            self.run.budget,
        )

    def gaps(self, statement: Statement) -> Iterator[tuple[n.Sign, Real]]:
        """`left - right` for each entry of each relation in the statement, with its sign."""
        match statement:
            case n.Relation(sign, left, right):
                difference = matrices.subtract(self.value(left), self.value(right))
                yield from ((sign, x) for x in entries(difference))
            case n.And(parts) | n.Or(parts):
                for part in parts:
                    yield from self.gaps(part)
            case n.Implies(premise, conclusion):
                yield from self.gaps(n.And((premise, conclusion)))
            case n.Every(body):
                for scope in self.instances(statement):
                    yield from scope.gaps(body)

    def instances(self, statement: n.Every) -> Iterator[Scope]:
        """A range with no end is followed only as far as the point's reach."""
        low, high = self.value(statement.low), self.value(statement.high)
        self.run.estimated |= reals.is_infinite(low) or reals.is_infinite(high)
        extent = self.run.point.reach
        first = -extent if reals.is_infinite(low) else reals.whole(low)
        last = max(extent, first + 3) if reals.is_infinite(high) else reals.whole(high)
        return self._each(statement.variable, first, last)

    def truth(self, statement: Statement) -> Truth:
        match statement:
            case n.Relation(sign, left, right):
                return compare(sign, self.value(left), self.value(right))
            case n.Has(term, trait):
                self.run.budget.spend(max(self._extent(term.shape)) ** 4 // 32)
                return has(self.value(term), trait)
            case n.And(parts):
                return every(map(self.truth, parts))
            case n.Or(parts):
                return some(map(self.truth, parts))
            case n.Implies(premise, conclusion):
                unmet = self.truth(premise).negated
                return unmet if unmet is Truth.TRUE else max(unmet, self.truth(conclusion))
            case n.Every(body):
                return every(scope.truth(body) for scope in self.instances(statement))
            case n.Random() | n.Independent():
                raise Undecided("a law or an independence can be assumed, but not checked")
        assert_never(statement)


def _once_if_constant(rule: Callable[[Scope, Any], Value]) -> Callable[[Scope, Any], Value]:
    def value(scope: Scope, term: Term) -> Value:
        if free_names(term) or term is scope.run.aim:
            return rule(scope, term)
        found, estimated = _computed_once(term, scope.run.mpmath_digits, ctx.prec)
        if isinstance(found, Exception):
            raise found.with_traceback(None)
        scope.run.estimated |= estimated
        return found

    return value


_RULES: dict[type, Callable[[Scope, Any], Value]] = {
    n.Number: Scope._number,
    n.Constant: Scope._constant,
    n.Symbol: Scope._variable,
    n.Member: Scope._variable,
    n.Apply: Scope._apply,
    n.Add: Scope._add,
    n.Negate: Scope._negate,
    n.Multiply: Scope._multiply,
    n.Divide: Scope._divide,
    n.Power: Scope._power,
    n.Transpose: Scope._transpose,
    n.Identity: Scope._identity,
    n.Filled: Scope._filled,
    n.Unit: Scope._unit,
    n.Matrix: _once_if_constant(Scope._matrix),
    n.Entry: Scope._entry,
    n.Call: Scope._call,
    n.Sum: _once_if_constant(Scope._fold),
    n.Product: Scope._fold,
    n.Integral: _once_if_constant(Scope._integral),
    n.Derivative: Scope._derivative,
    n.Limit: _once_if_constant(Scope._limit),
    n.Optimum: Scope._optimum,
    n.Cases: Scope._cases,
    n.Expectation: Scope._expectation,
}
"""One for each kind of term. A `match` would try the kinds in turn, at every node."""


@lru_cache(maxsize=1 << 10)
def _computed_once(term: Term, digits: int | None, bits: int) -> tuple[Value | Exception, bool]:
    """A costly constant is the same at every point. `bits` is the precision in force."""
    run = Run(Point(lambda *_: ZERO), mpmath_digits=digits, aim=term)
    try:
        return Scope(run).value(term), run.estimated
    except (NoValue, LimitExceeded) as failure:
        return failure, run.estimated


def _unlifted(x: Real) -> Real:
    return x.centre() if isinstance(x, Float) else x
