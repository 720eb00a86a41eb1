"""Which powers of a small quantity a term shows, and its Taylor polynomial in that quantity."""

from collections.abc import Mapping
from math import factorial

from derivations.terms import build
from derivations.terms import nodes as n
from derivations.terms.nodes import Symbol, Term
from derivations.terms.walk import children, free_names, fresh_name, substitute

Small = Mapping[Symbol, Term]
"""Each symbol that varies, with its distance from the centre: `h`, or `x - x_0`."""


def degrees(term: Term, small: Small) -> tuple[int, int]:
    """The lowest and highest power that is written out.

    `(1 + ah)(1 + bh)` counts as first order: neither factor has kept its own term in h².
    """
    if term in small.values():
        return 1, 1
    if free_names(term).isdisjoint(symbol.name for symbol in small):
        return 0, 0
    parts = [degrees(part, small) for part in children(term) if isinstance(part, Term)]
    match term:
        case Symbol():
            return 0, 1
        case n.Add():
            return min(low for low, _ in parts), max(high for _, high in parts)
        case n.Multiply():
            lowest = sum(low for low, _ in parts)
            return lowest, lowest + max(high - low for low, high in parts)
        case n.Power(_, n.Number(value)) if value.denominator == 1 and value > 0:
            low, high = parts[0]
            return low * int(value), low * int(value) + high - low
        case n.Negate() | n.Transpose() | n.Call(n.Function.NORM_2):
            return parts[0]
        case n.Divide() if parts[1] == (0, 0):
            return parts[0]
    return 0, max((high for _, high in parts), default=0)


def taylor_polynomial(term: Term, small: Small, order: int) -> Term:
    """Along the ray from the centre, so that one derivative serves several small quantities."""
    scale, zero = Symbol(fresh_name(r"\tau", free_names(term))), build.number(0)
    moved = {
        symbol.name: build.add(n.Negate(gap.terms[1]), build.multiply(scale, gap))
        if isinstance(gap, n.Add)
        else build.multiply(scale, gap)
        for symbol, gap in small.items()
    }
    body = substitute(term, moved)
    summands = [substitute(body, {scale.name: zero})]
    for power in range(1, order + 1):
        derivative = n.Derivative(body, scale, zero)
        summands.append(build.divide(derivative, build.number(factorial(power))))
        body = n.Derivative(body, scale, scale)
    return build.add(*summands)
