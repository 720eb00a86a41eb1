"""Approximations in a small quantity: `f(x + h) \\approx f(x) + h f'(x)`, `e^x = 1 + x + O(x^2)`.

Such a relation says that both sides have one Taylor polynomial, up to the highest power that the
right side keeps. That is an exact claim.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from derivations.meaning import numerals
from derivations.meaning.entries import Binding, Standing
from derivations.meaning.names import is_bracket, mentions
from derivations.meaning.powers import Small, degrees, taylor_polynomial
from derivations.meaning.session import Session, Unsupported
from derivations.notation.syntax import Kind, Syntax, joined
from derivations.terms import build
from derivations.terms import nodes as n
from derivations.terms.latex import latex
from derivations.terms.nodes import Symbol, Term
from derivations.terms.walk import children, free_names, subtrees, written

_INCREMENTS = (r"\epsilon", r"\delta", "h")
_COUNTS = ("n", "N", "m", "M", "k", "K", "d", "T")
_HIGHEST_ORDER = 7
_MOST_CANDIDATES = 4
_ZERO = build.number(0)


@dataclass(frozen=True)
class Scale:
    """What a sentence says of sizes."""

    small: bool = False
    large: bool = False
    named: frozenset[str] = frozenset()
    """If it says which quantity is small, the formulas that stand alone in it."""


@dataclass(frozen=True)
class Expansion:
    left: Term
    right: Term
    words: str
    """Such as "to order 2 in h"."""
    latex: str
    lacks_a_slope: bool
    """It has a second derivative and no first, as at a minimum."""


def _remainder(side: Syntax) -> Syntax | None:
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
    if _remainder(written_left) and not _remainder(written_right):
        written_left, written_right = written_right, written_left
    remainder = _remainder(written_right)
    if remainder is None and not (sign.text == r"\approx" and mentions(written_right)):
        return None
    if remainder is not None:
        written_right = joined(Kind.SUM, written_right.parts[:-1])
    left, right = map(s.settled, s.alike(s.term(written_left), s.term(written_right)))
    bound = s.term(remainder.parts[1]) if remainder and remainder.parts else None
    if not (candidates := _admissible(s, left, right, bound, scale, remainder is not None)):
        if remainder is not None:
            raise Unsupported("it is not clear in what this is an expansion")
        return None
    small = s.choose("the small quantity", *candidates[:_MOST_CANDIDATES])
    s.make(build.equal, left, right)
    text = rf"{latex(left)} \approx {latex(right)}"
    left, right, pole = _without_pole(left, right, small)
    order = _degree(right, small)
    if remainder is not None and bound is not None:
        stated = pole + _degree(bound, small) - (remainder.parts[0].text == "O")
        if stated < order:
            raise Unsupported("the remainder is not smaller than the terms before it")
        order = stated
    if order > _HIGHEST_ORDER:
        raise Unsupported(f"an expansion past order {_HIGHEST_ORDER} is not checked")
    gaps = ", ".join(f"${latex(gap)}$" for gap in small.values())
    powers = {degrees(part, small)[0] for part in children(right) if isinstance(part, Term)}
    has_derivatives = any(isinstance(part, n.Derivative) for part in subtrees(right))
    return Expansion(
        taylor_polynomial(left, small, order),
        taylor_polynomial(right, small, order),
        f"to order {order - pole} in {gaps}",
        text,
        lacks_a_slope=has_derivatives and powers == {0, 2},
    )


def _degree(term: Term, small: Small) -> int:
    return degrees(term, small)[1]


def _without_pole(left: Term, right: Term, small: Small) -> tuple[Term, Term, int]:
    """A difference quotient, multiplied out and on the left; and the power of h that that took."""
    for quotient, other in ((left, right), (right, left)):
        if isinstance(quotient, n.Divide) and (pole := degrees(quotient.denominator, small)[0]):
            return quotient.numerator, build.multiply(quotient.denominator, other), pole
    return left, right, 0


def _admissible(
    s: Session, left: Term, right: Term, bound: Term | None, scale: Scale, has_remainder: bool
) -> list[Small]:
    if scale.large and not scale.small:
        return []
    possible = _candidates(s, left, right, bound, scale.small or has_remainder)
    shown = (
        small for small in possible if bound or _degree(_without_pole(left, right, small)[1], small)
    )
    near = (small for small in shown if all(_may_be_small(s, *pair) for pair in small.items()))
    return [x for x in near if not scale.named or any(symbol.name in scale.named for symbol in x)]


def _may_be_small(s: Session, symbol: Symbol, gap: Term) -> bool:
    """Not so after `x > 1`."""
    name = s.symbols[symbol.name]
    facts = (f.content for f in s.scope.facts(name) if f.assumed and f.standing is Standing.FIRM)
    bounds = (
        x for x in facts if isinstance(x, Syntax) and x.kind is Kind.RELATION and len(x.parts) == 3
    )
    ends = [{name.single.key: build.number(side * numerals.TINY)} for side in (1, -1)]
    return gap != symbol or all(any(numerals.meets(x, end) for end in ends) for x in bounds)


def _candidates(
    s: Session, left: Term, right: Term, bound: Term | None, any_symbol: bool
) -> Iterator[Small]:
    """A centre that is named, increments, distances from a centre, and each symbol by itself."""
    varying = written(right if bound is None else bound) - s.counters
    parts = dict.fromkeys((*subtrees(right), *subtrees(left)))
    symbols = [part for part in parts if isinstance(part, Symbol) and part.name in s.symbols]
    if centred := {x: gap for x in symbols if (gap := _named_distance(s, x))}:
        yield centred
        return
    increments = [x for x in symbols if s.symbols[x.name].letter in _INCREMENTS]
    if increments and (bound is None or increments[0].name in varying):
        yield {symbol: symbol for symbol in increments}
    moving = [symbol for symbol in symbols if symbol.name in varying & free_names(left)]
    gaps = {x: gap for x in moving if (gap := _distance(x, left, right))}
    if gaps and (any_symbol or any(isinstance(p, n.Derivative) for p in subtrees(right))):
        if len(gaps) < len(moving) and any_symbol:
            yield {symbol: gaps.get(symbol, symbol) for symbol in moving}
        yield gaps
    for symbol in moving if any_symbol else ():
        if symbol.name not in _COUNTS and symbol not in gaps and [symbol] != increments:
            yield {symbol: symbol}


def _named_distance(s: Session, symbol: Symbol) -> Term | None:
    """The `x - 1` of "near x = 1"."""
    name = s.symbols[symbol.name]
    bindings = (b for b in s.scope.latest(Binding, name) if b.is_a_centre and b.name == name)
    if (binding := next(bindings, None)) is None or binding.standing is not Standing.FIRM:
        return None
    centre = s.term(binding.body)
    return symbol if centre == _ZERO else s.make(build.subtract, symbol, centre)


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
