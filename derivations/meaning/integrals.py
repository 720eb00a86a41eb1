"""Integrals: with limits, over an unknown set, or as an antiderivative."""

from dataclasses import replace

from derivations.meaning.names import mentions, name_of
from derivations.meaning.reach import differential_at
from derivations.meaning.series import over_a_set, scalar
from derivations.meaning.session import Session, Unsupported
from derivations.meaning.sets import ONE, real_space
from derivations.notation.syntax import Kind, Syntax, joined
from derivations.terms import build
from derivations.terms.nodes import (
    INFINITY,
    Apply,
    Integral,
    Negate,
    Term,
)
from derivations.terms.shapes import SCALAR


def _without_differential(factor: Syntax) -> tuple[Syntax, ...]:
    """`\\frac{x\\,dx}{g}` as `\\frac{x}{g}`, `d` and `x`."""
    if factor.kind is not Kind.FRACTION or factor.parts[1].factors[0].core.text == "d":
        return ()
    above = factor.parts[0].factors
    if differential_at(above[-2:]) != 0:
        return ()
    numerator = joined(Kind.FACTORS, above[:-2] or [ONE])
    return (replace(factor, parts=(numerator, factor.parts[1])), *above[-2:])


def integral(
    s: Session, below: Syntax | None, above: Syntax | None, rest: tuple[Syntax, ...]
) -> tuple[Term, int]:
    for place, factor in enumerate(rest):
        if halves := _without_differential(factor):
            term, taken = integral(s, below, above, (*rest[:place], *halves, *rest[place + 1 :]))
            return term, taken - 2 * (taken > place)
    depth, at = 0, None
    for place, factor in enumerate(rest):
        depth += factor.core.is_mark(r"\int")
        if differential_at(rest[place : place + 2]) == 0:
            depth -= 1
            if depth < 0:
                at = place
                break
    if at is None or (name := name_of(rest[at + 1])) is None:
        raise Unsupported("the integral has no dx")
    variable = s.variable(name, SCALAR)
    factors = rest[: at - 1] if at and rest[at - 1].is_mark(r"\cdot") else rest[:at]
    taken = at + 2
    if at == 0 and any(name in mentions(factor) for factor in rest[2:]):
        factors, taken = rest[2:], len(rest)  # Physicists write the dx first.
    declared = s.scope.declaration(name)
    is_vector = name.key != name.stem or bool(declared and declared.sizes)
    over_the_line = below is not None and real_space(below) == () and not is_vector
    if above is None and not over_the_line:
        indefinite = below is None and not is_vector and s.choose("∫ without limits", True, False)
        if not indefinite:
            integrand = joined(Kind.FACTORS, factors or [ONE])
            return over_a_set(s, name, below, integrand), taken
    if is_vector:
        raise Unsupported("an integral over a vector is not read")
    with s.binding({name.single.key: variable}):
        body = s.term(joined(Kind.FACTORS, factors)) if factors else build.number(1)
    body = s.make(scalar, body)
    if below is None and above is None:
        marker = Apply(f"?antiderivative {len(s.antiderivatives)}", (variable,))
        s.antiderivatives[marker] = body, variable
        return marker, taken
    if below is not None and above is None and real_space(below) == ():
        return Integral(body, variable, Negate(INFINITY), INFINITY), taken
    if below is None or above is None:
        raise Unsupported("an integral over a set is not read")
    low, high = (s.make(scalar, s.term(end)) for end in (below, above))
    return Integral(body, variable, low, high), taken
