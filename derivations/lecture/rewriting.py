"""A derivation with its nodes changed: other names, or a number in place of a symbol."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import cache
from math import prod
from typing import assert_never

import sympy
from sympy.core.function import AppliedUndef
from sympy.core.symbol import Str

from derivations.lecture.conversion import expression, shown
from derivations.lecture.derivation import (
    At,
    ByParts,
    Derivation,
    Ground,
    Induction,
    Integrated,
    Remark,
    Step,
    Summed,
)
from derivations.lecture.symbols import Comparison, Minus, Over, Plus, Scalar, Times

Change = Callable[[sympy.Basic], sympy.Basic]


def renamed(derivation: Derivation, rename: Callable[[str], str]) -> Derivation:
    @cache
    def change(node: sympy.Basic) -> sympy.Basic:
        if isinstance(node, Str):
            return Str(rename(node.name))
        if isinstance(node, sympy.Symbol):
            return type(node)(rename(node.name), **node.assumptions0)
        if isinstance(node, AppliedUndef):
            return sympy.Function(rename(node.name))(*map(change, node.args))
        return _rebuilt(node, change)

    return _rewritten(derivation, change)


def with_factor(derivation: Derivation, symbol: Scalar, value: int) -> Derivation:
    """`value` wherever `symbol` is a factor or a divisor, with the numbers then cancelled.

    A step that has come to repeat the one before it is dropped.
    """

    @cache
    def change(node: sympy.Basic) -> sympy.Basic:
        if isinstance(node, Times | Over) and symbol in _factors(node):
            return _cancelled(node, symbol, value, change)
        if isinstance(node, Comparison) and symbol in node.args:
            return node.func(*(value if side == symbol else change(side) for side in node.args))
        if isinstance(node, Plus):
            terms = [change(term) for term in node.args]
            opened = isinstance(terms[0], Plus) and not isinstance(node.args[0], Plus)
            return Plus(*(terms[0].args if opened else terms[:1]), *terms[1:])
        return _rebuilt(node, change)

    return _without_repeats(_rewritten(derivation, change))


def _factors(node: sympy.Basic) -> list[sympy.Basic]:
    if isinstance(node, Times | Over | Minus):
        return [factor for part in node.args for factor in _factors(part)]
    return [node]


def _cancelled(node: sympy.Basic, symbol: Scalar, value: int, change: Change) -> sympy.Basic:
    """One number and one fraction, standing where the last division stood."""
    numbers: list[Fraction] = []
    above: list[sympy.Basic] = []
    below: list[sympy.Basic] = []
    after: list[sympy.Basic] = []

    def gather(part: sympy.Basic, divides: bool) -> None:
        if isinstance(part, Minus):
            numbers.append(Fraction(-1))
        if isinstance(part, Times | Minus):
            for factor in part.args:
                gather(factor, divides)
        elif isinstance(part, Over):
            gather(part.args[0], divides)
            above.extend(after)
            after.clear()
            gather(part.args[1], not divides)
        elif part == symbol or isinstance(part, sympy.Rational):
            number = Fraction(value) if part == symbol else Fraction(part.p, part.q)
            numbers.append(1 / number if divides else number)
        else:
            (below if divides else after).append(change(part))

    gather(node, divides=False)
    number = Fraction(prod(numbers))
    above[:0] = [abs(number.numerator)] * (abs(number.numerator) != 1)
    below[:0] = [number.denominator] * (number.denominator != 1)
    whole = _times([Over(_times(above), _times(below)), *after] if below else [*above, *after])
    return Minus(whole) if number < 0 else whole


def _times(factors: list[sympy.Basic]) -> sympy.Basic:
    return Times(*factors) if len(factors) > 1 else expression(factors[0] if factors else 1)


def _rebuilt(node: sympy.Basic, change: Change) -> sympy.Basic:
    if isinstance(node, sympy.MatrixBase):
        return node.applyfunc(change)
    parts = tuple(map(change, node.args))
    if parts == node.args:
        return node
    return sympy.Tuple(*parts, sympify=False) if type(node) is sympy.Tuple else node.func(*parts)


def _rewritten(derivation: Derivation, change: Change) -> Derivation:
    def value(item: object) -> sympy.Basic:
        return change(expression(item))

    def source(earlier: str | At) -> str | At:
        if isinstance(earlier, str):
            return earlier
        return At(earlier.label, {value(old): value(new) for old, new in earlier.values.items()})

    def ground(old: Ground) -> Ground:
        if isinstance(old, str | At):
            return source(old)
        over = value(old.over[0]), value(old.over[1]), value(old.over[2])
        match old:
            case Integrated():
                return Integrated(source(old.source), over, value(old.times))
            case Summed():
                return Summed(source(old.source), over)
            case ByParts():
                return ByParts(value(old.u), value(old.v), over)
        assert_never(old)

    def step(old: Step) -> Step:
        new = replace(
            old,
            statement=change(old.statement),
            assuming=tuple(map(change, old.assuming)),
            using=tuple(map(ground, old.using)),
        )
        return replace(new, on=change(new.on)) if isinstance(new, Induction) else new

    steps = tuple(old if isinstance(old, Remark) else step(old) for old in derivation.steps)
    return Derivation(derivation.title, steps, tuple(map(change, derivation.hypotheses)))


def _without_repeats(derivation: Derivation) -> Derivation:
    steps: list[Step | Remark] = []
    same: dict[str, str] = {}
    for step in derivation.steps:
        last = steps[-1] if steps else None
        if isinstance(step, Remark):
            steps.append(step)
        elif isinstance(last, Step) and last.label and _line(last) == _line(step):
            same[step.label] = last.label
        else:
            using = tuple(same.get(g, g) if isinstance(g, str) else g for g in step.using)
            steps.append(replace(step, using=using))
    return replace(derivation, steps=tuple(steps))


def _line(step: Step) -> list[str]:
    return [shown(line) for line in (step.statement, *step.assuming)]
