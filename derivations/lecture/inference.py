"""The rules by which a step may draw on earlier ones. The engine proves all that they need."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import assert_never

from derivations.lecture.conversion import READ, DerivationError, Reader, shown
from derivations.lecture.derivation import At, ByParts, Ground, Integrated, Summed
from derivations.lecture.operators import read_range
from derivations.proofs.prove import prove
from derivations.terms import build
from derivations.terms import nodes as n
from derivations.terms.claim import Claim
from derivations.terms.latex import latex
from derivations.terms.nodes import Function, Sign, Statement, Term
from derivations.terms.walk import children, free_names, substitute


@dataclass(frozen=True)
class Theorem:
    """`conclusion` holds wherever all of `needs` do."""

    conclusion: Statement
    needs: tuple[Statement, ...] = ()
    throughout: tuple[Statement, ...] = ()
    """The range of `bound`, all through which `needs` must hold."""
    bound: str | None = None


def draw(ground: Ground, earlier: Mapping[str, Theorem], read: Reader = READ) -> Theorem:
    """What `ground` yields, given the theorem of each earlier label."""
    match ground:
        case str():
            return earlier[ground]
        case At():
            return _instance(earlier[ground.label], ground, read)
        case Integrated():
            return _integrated(draw(ground.source, earlier, read), ground, read)
        case Summed():
            return _summed(draw(ground.source, earlier, read), ground, read)
        case ByParts():
            return _by_parts(ground, read)
    assert_never(ground)


def from_start(variable: n.Symbol, start: Term) -> tuple[Statement, ...]:
    """That `variable` is one of the integers from `start` on."""
    return n.Has(variable, n.Trait.INTEGER), n.Relation(Sign.AT_LEAST, variable, start)


def _instance(theorem: Theorem, at: At, read: Reader) -> Theorem:
    random = {need.variable.name for need in theorem.needs if isinstance(need, n.Random)}
    values = {}
    for symbol, value in at.values.items():
        variable, term = READ.variable(symbol), read.term(value)
        if variable.shape != term.shape:
            raise DerivationError(f"{shown(symbol)} is {variable.shape}; {shown(value)} is not")
        if random & {variable.name, *free_names(term)}:
            raise DerivationError(f"{at.label!r} cannot be taken at or for a random variable")
        values[variable.name] = term
    needs = tuple(substitute(need, values) for need in theorem.needs)
    return Theorem(substitute(theorem.conclusion, values), needs)


def _relation(theorem: Theorem, *signs: Sign) -> n.Relation:
    if not isinstance(theorem.conclusion, n.Relation) or theorem.conclusion.sign not in signs:
        raise DerivationError(
            f"{latex(theorem.conclusion)} is not a relation by {' or '.join(signs)}"
        )
    return theorem.conclusion


def _integrated(theorem: Theorem, ground: Integrated, read: Reader) -> Theorem:
    """The equation has to hold for every real x, so the limits may stand in either order."""
    equation = _relation(theorem, Sign.EQUAL)
    x, low, high = read_range(read, *ground.over)
    left, right = (
        n.Integral(build.multiply(side, read.term(ground.times)), x, low, high)
        for side in (equation.left, equation.right)
    )
    if not left.body.shape.is_scalar:
        raise DerivationError(f"only scalars are integrated, and this is {left.body.shape}")
    return Theorem(build.equal(left, right), theorem.needs, bound=x.name)


def _summed(theorem: Theorem, ground: Summed, read: Reader) -> Theorem:
    relation = _relation(theorem, Sign.EQUAL, Sign.AT_MOST, Sign.AT_LEAST)
    index, low, high = read_range(read, *ground.over)
    left, right = (n.Sum(side, index, low, high) for side in (relation.left, relation.right))
    within = (*from_start(index, low), n.Relation(Sign.AT_MOST, index, high))
    return Theorem(n.Relation(relation.sign, left, right), theorem.needs, within, index.name)


def _by_parts(ground: ByParts, read: Reader) -> Theorem:
    x, low, high = read_range(read, *ground.over)
    u, v = read.terms((ground.u, ground.v))
    for factor in READ.terms((ground.u, ground.v)):
        if not (factor.shape.is_scalar and _is_smooth(factor, x)):
            raise DerivationError(f"by parts, {latex(factor)} must be a scalar smooth everywhere")
    if n.INFINITY in (low, high, *children(low), *children(high)):
        raise DerivationError("integration by parts takes finite limits")

    def against_derivative(first: Term, second: Term) -> Term:
        return n.Integral(build.multiply(first, build.derivative(second, x)), x, low, high)

    def boundary(first: Term, second: Term) -> Term:
        product = build.multiply(first, second)
        return build.subtract(*(substitute(product, {x.name: end}) for end in (high, low)))

    rest = against_derivative(v, u)
    vanishing = build.equal(boundary(*READ.terms((ground.u, ground.v))), build.number(0))
    if proof := prove(Claim(vanishing)):
        return Theorem(build.equal(against_derivative(u, v), n.Negate(rest)), proof.conditions)
    right = build.subtract(boundary(u, v), rest)
    return Theorem(build.equal(against_derivative(u, v), right))


_SMOOTH = (Function.EXP, Function.SIN, Function.COS, Function.TANH, Function.LEGENDRE)


def _is_smooth(term: Term | Statement, x: n.Symbol) -> bool:
    """Whether its form alone shows it to be infinitely differentiable in x, on the whole line."""
    if x.name not in free_names(term):
        return True
    match term:
        case n.Symbol() | n.Add() | n.Negate() | n.Multiply() | n.Apply() | n.Derivative():
            allowed = True
        case n.Divide():
            allowed = x.name not in free_names(term.denominator)
        case n.Power(exponent=n.Number(value)):
            allowed = value >= 0 and value.denominator == 1
        case n.Call(function, (*degree, _)):
            allowed = function in _SMOOTH and not any(x.name in free_names(q) for q in degree)
        case _:
            allowed = False
    return allowed and all(_is_smooth(part, x) for part in children(term))
