"""Operators that bind a variable in what follows, and among them limits and optima."""

from itertools import product

from derivations.meaning.integrals import integral
from derivations.meaning.names import mentions, name_of
from derivations.meaning.reach import OPTIMA
from derivations.meaning.series import scalar, series
from derivations.meaning.session import Session, Unsupported
from derivations.meaning.sets import real_space
from derivations.meaning.shaping import dimension, shape_of
from derivations.notation.syntax import Kind, Syntax, joined
from derivations.terms import build
from derivations.terms.nodes import (
    Apply,
    Extreme,
    Function,
    Limit,
    Negate,
    Optimum,
    Term,
)
from derivations.terms.shapes import SCALAR, Shape
from derivations.terms.walk import free_names, subtrees


def bind(s: Session, operator: Syntax, rest: tuple[Syntax, ...]) -> tuple[Term, int]:
    """The operator applied to the factors after it, and how many of them that took."""
    base, below, above = operator.scripts
    above = above and _as_an_end(above)
    if base.text == r"\int":
        return integral(s, below and _as_an_end(below), above, rest)
    if not rest:
        raise Unsupported(f"nothing follows {base.text}")
    if base.text in (r"\sum", r"\prod"):
        return series(s, base.text == r"\sum", below, above, rest)
    if below is None or above is not None:
        raise Unsupported(f"{base.text} does not say over what")
    body = joined(Kind.FACTORS, rest)
    if base.text == "lim":
        return _limit(s, below, body), len(rest)
    return optimum(s, OPTIMA[base.text], below, body), len(rest)


def _as_an_end(script: Syntax) -> Syntax:
    """The n of `i = n`."""
    is_named = script.kind is Kind.RELATION and [x.text for x in script.parts[1::2]] == ["="]
    return script.parts[2] if is_named and name_of(script.parts[0]) else script


def _limit(s: Session, below: Syntax, body: Syntax) -> Term:
    arrow = below.kind is Kind.RELATION and len(below.parts) == 3 and below.parts[1].text == r"\to"
    if not arrow or (name := name_of(below.parts[0])) is None:
        raise Unsupported("the limit does not say what tends where")
    target, side = below.parts[2], 0
    if target.kind is Kind.SUP and target.parts[1].is_mark("+", "-"):
        target, side = target.parts[0], 1 if target.parts[1].text == "+" else -1
    elif target.kind is Kind.SUM and target.parts[-1].is_mark("+", "-"):
        target, side = (
            joined(Kind.SUM, target.parts[:-1]),
            1 if target.parts[-1].text == "+" else -1,
        )
    variable = s.variable(name, SCALAR)
    with s.binding({name.single.key: variable}):
        inside = s.term(body)
    if variable.name not in free_names(inside):
        raise Unsupported(f"it is not said how this depends on {name.stem}")
    return Limit(inside, variable, s.make(scalar, s.term(target)), side)


def objectives(s: Session, left: Term, right: Term) -> tuple[Term, Term]:
    """The argmax of an unknown function has no value to compare. But two are the same if their
    objectives, or the logarithms of those, have one gradient."""
    if not (isinstance(left, Optimum) and isinstance(right, Optimum)):
        return left, right
    is_a_point = {left.kind, right.kind} <= {Extreme.ARGMIN, Extreme.ARGMAX}
    is_alike = (left.variable, left.constraints) == (right.variable, right.constraints)
    parts = (*subtrees(left), *subtrees(right))
    if not (is_a_point and is_alike and any(isinstance(part, Apply) for part in parts)):
        return left, right
    logarithms = s.choose("the logarithm of an objective", *product((False, True), repeat=2))
    slopes = []
    for side, by_logarithm in zip((left, right), logarithms, strict=True):
        body = s.call(Function.LOG, side.body) if by_logarithm else side.body
        slopes.append(
            build.derivative(Negate(body) if side.kind is Extreme.ARGMAX else body, side.variable)
        )
    return slopes[0], slopes[1]


def optimum(s: Session, kind: Extreme, below: Syntax, body: Syntax) -> Term:
    first, *conditions = below.items
    names = mentions(first)
    if not names or any(condition.kind is not Kind.RELATION for condition in conditions):
        raise Unsupported("an optimum over several variables is not read")
    name, shape = names[0], None
    if name in s.survey.indices and first.kind is not Kind.RELATION:
        raise Unsupported(f"it is not said over which {name.stem} the optimum runs")
    if first.kind is Kind.RELATION:
        if (sizes := real_space(first.parts[-1])) is None:
            conditions.insert(0, first)
        else:
            shape = Shape(*(dimension(s, size) for size in sizes)) if sizes else SCALAR
    shape = shape or shape_of(s, name, s.spelt(name.single))
    variable = s.variable(name, shape)
    with s.binding({name.single.key: variable}):
        objective = s.make(scalar, s.term(body))
        constraints = tuple(map(s.statement, conditions))
    if variable.name not in free_names(objective):
        raise Unsupported(f"it is not said how the objective depends on {name.stem}")
    return Optimum(kind, objective, variable, constraints)
