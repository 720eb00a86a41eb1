"""Approximations in a small quantity: `f(x + h) \\approx f(x) + h f'(x)`, `e^x = 1 + x + O(x^2)`.

Such a relation says that both sides have one Taylor polynomial, up to the highest power that the
right side keeps. That is an exact claim.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from math import factorial

from derivations.meaning.hypotheses import written
from derivations.meaning.names import is_bracket, mentions
from derivations.meaning.session import Session, Unsupported
from derivations.notation.syntax import Kind, Syntax, joined
from derivations.terms import build
from derivations.terms import nodes as n
from derivations.terms.latex import latex
from derivations.terms.nodes import Symbol, Term
from derivations.terms.walk import children, free_names, fresh_name, substitute, subtrees

_INCREMENTS = (r"\epsilon", r"\delta", "h")
_COUNTS = "nNmMkKdT"
_HIGHEST_ORDER = 7
_MOST_CANDIDATES = 4
_ZERO = build.number(0)

Small = Mapping[Symbol, Term]
"""Each symbol that varies, with its distance from the centre: `h`, or `x - x_0`."""


@dataclass(frozen=True)
class Scale:
    """What a sentence says of sizes."""

    small: bool = False
    large: bool = False
    named: frozenset[str] = frozenset()
    """The symbols that stand alone in it, as in "for small x"."""


@dataclass(frozen=True)
class Expansion:
    left: Term
    right: Term
    words: str
    """Such as "to order 2 in h"."""
    latex: str


def remainder_of(side: Syntax) -> Syntax | None:
    """The closing `+ \\dots`, `+ O(h^2)` or `+ o(h)`, without its sign."""
    last = side.summands[-1]
    if side.kind is not Kind.SUM or last.kind is not Kind.SIGNED:
        return None
    head, *rest = last.parts[0].factors
    is_landau = head.kind is Kind.LETTER and head.text in "Oo" and len(rest) == 1
    closes = (is_landau and is_bracket(rest[0])) or (head.is_mark(r"\dots") and not rest)
    return last.parts[0] if closes else None


def expansion(s: Session, relation: Syntax, scale: Scale) -> Expansion | None:
    """None if it has no remainder, and nothing shows in what it is an expansion."""
    written_left, sign, written_right = relation.parts
    remainder = remainder_of(written_right)
    is_loose = remainder is not None or (sign.text == r"\approx" and mentions(written_right))
    if not is_loose or (scale.large and not scale.small):
        return None
    if remainder is not None:
        written_right = joined(Kind.SUM, written_right.parts[:-1])
    left, right = map(s.settled, s.alike(s.term(written_left), s.term(written_right)))
    bound = s.term(remainder.parts[1]) if remainder and remainder.parts else None
    possible = _candidates(s, left, right, bound, scale.small or bool(remainder))
    candidates = [small for small in possible if _degree(right, small) or bound]
    named = [small for small in candidates if any(x.name in scale.named for x in small)]
    candidates = named if named and scale.small else candidates
    if not candidates:
        if remainder is not None:
            raise Unsupported("it is not clear in what this is an expansion")
        return None
    small = s.choose("the small quantity", *candidates[:_MOST_CANDIDATES])
    order = _degree(right, small)
    if remainder is not None and bound is not None:
        if (stated := _degree(bound, small) - (remainder.parts[0].text == "O")) < order:
            raise Unsupported("the remainder is not smaller than the terms before it")
        order = stated
    if order > _HIGHEST_ORDER:
        raise Unsupported(f"an expansion past order {_HIGHEST_ORDER} is not checked")
    s.make(build.equal, left, right)
    words = f"to order {order} in {', '.join(f'${latex(gap)}$' for gap in small.values())}"
    polynomials = (_polynomial(side, small, order) for side in (left, right))
    return Expansion(
        next(polynomials), next(polynomials), words, rf"{latex(left)} \approx {latex(right)}"
    )


def _candidates(
    s: Session, left: Term, right: Term, bound: Term | None, any_symbol: bool
) -> Iterator[Small]:
    """The customary increments, the distances from a centre, and else each symbol by itself."""
    varying = written(right if bound is None else bound) - s.counters
    symbols = [p for p in subtrees(right) if isinstance(p, Symbol) and p.name in varying]
    symbols = symbols or [p for p in subtrees(bound or right) if isinstance(p, Symbol)]
    symbols = [symbol for symbol in symbols if symbol.name in s.symbols]
    increments = [x for x in symbols if s.symbols[x.name].letter in _INCREMENTS]
    if increments:
        yield {symbol: symbol for symbol in increments}
    moving = [symbol for symbol in symbols if symbol.name in free_names(left)]
    gaps = {x: gap for x in moving if (gap := _distance(x, left, right))}
    if gaps and (any_symbol or any(isinstance(p, n.Derivative) for p in subtrees(right))):
        if len(gaps) < len(moving) and any_symbol:
            yield {symbol: gaps.get(symbol, symbol) for symbol in moving}
        yield gaps
    for symbol in moving if any_symbol else ():
        if symbol.name not in _COUNTS and symbol not in gaps and [symbol] != increments:
            yield {symbol: symbol}


def _distance(symbol: Symbol, left: Term, right: Term) -> Term | None:
    """The `x - c` in which alone the right side has x, where c is not on the left."""
    for part in subtrees(right):
        if isinstance(part, n.Add) and len(part.terms) == 2 and part.terms[0] == symbol:
            is_a_centre = not written(part.terms[1]) & written(left)
            if is_a_centre and part not in subtrees(left) and not _has(right, symbol, part):
                return part
    return None


def _has(term: Term, symbol: Symbol, outside: Term) -> bool:
    if term == outside or symbol.name not in free_names(term):
        return False
    inside = [term.at] if isinstance(term, n.Derivative) else children(term)
    return term == symbol or any(_has(p, symbol, outside) for p in inside if isinstance(p, Term))


def _degree(term: Term, small: Small) -> int:
    return _degrees(term, small)[1]


def _degrees(term: Term, small: Small) -> tuple[int, int]:
    """The lowest and highest power that is written out.

    `(1 + ah)(1 + bh)` counts as first order: neither factor has kept its own term in h².
    """
    if term in small.values():
        return 1, 1
    if free_names(term).isdisjoint(symbol.name for symbol in small):
        return 0, 0
    parts = [_degrees(part, small) for part in children(term) if isinstance(part, Term)]
    match term:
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


def _polynomial(term: Term, small: Small, order: int) -> Term:
    """Taylor's, along the ray from the centre."""
    scale = Symbol(fresh_name(r"\tau", free_names(term)))
    moved = {
        symbol.name: build.add(n.Negate(gap.terms[1]), build.multiply(scale, gap))
        if isinstance(gap, n.Add)
        else build.multiply(scale, gap)
        for symbol, gap in small.items()
    }
    body = substitute(term, moved)
    summands = [substitute(body, {scale.name: _ZERO})]
    for power in range(1, order + 1):
        derivative = n.Derivative(body, scale, _ZERO)
        summands.append(build.divide(derivative, build.number(factorial(power))))
        body = n.Derivative(body, scale, scale)
    return build.add(*summands)
