"""What the hypotheses say of each name alone: its bounds, its few possible values, its traits."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from derivations.evidence.numbers.matrices import Value
from derivations.evidence.numbers.reals import Real
from derivations.terms import build
from derivations.terms import nodes as n
from derivations.terms.nodes import Sign, Statement, Term, Trait
from derivations.terms.shapes import ONE, Shape
from derivations.terms.walk import free_names

_MIRRORED = {
    Sign.EQUAL: Sign.EQUAL,
    Sign.UNEQUAL: Sign.UNEQUAL,
    Sign.LESS: Sign.GREATER,
    Sign.GREATER: Sign.LESS,
    Sign.AT_MOST: Sign.AT_LEAST,
    Sign.AT_LEAST: Sign.AT_MOST,
}
SYMMETRIC_TRAITS = frozenset(
    [Trait.SYMMETRIC, Trait.POSITIVE_DEFINITE, Trait.POSITIVE_SEMIDEFINITE]
)


class Hint(NamedTuple):
    """The name has a trait, or stands in a relation to one of some closed terms."""

    name: str
    says: Trait | Sign
    terms: tuple[Term, ...]
    ranges: tuple[tuple[Term, Term], ...]
    """For a family: the range of each index over which it holds."""


@dataclass(frozen=True)
class Domain:
    low: Real | None = None
    high: Real | None = None
    excluded: tuple[Value, ...] = ()
    choices: tuple[Value, ...] = ()
    traits: frozenset[Trait] = frozenset()

    def narrowed(self, says: Trait | Sign, values: Sequence[Value]) -> "Domain":
        if isinstance(says, Trait):
            return replace(self, traits=self.traits | {says})
        if says is Sign.EQUAL:
            return (
                self if 0 < len(self.choices) < len(values) else replace(self, choices=(*values,))
            )
        [value], result = values, self
        if says in (Sign.UNEQUAL, Sign.LESS, Sign.GREATER):
            result = replace(self, excluded=(*self.excluded, value))
        if says in (Sign.GREATER, Sign.AT_LEAST) and (self.low is None or value > self.low):
            return replace(result, low=value)
        if says in (Sign.LESS, Sign.AT_MOST) and (self.high is None or value < self.high):
            return replace(result, high=value)
        return result


ANYTHING = Domain()


def hints(statement: Statement, within: tuple[n.Every, ...] = ()) -> Iterator[Hint]:
    match statement:
        case n.And(parts):
            for part in parts:
                yield from hints(part, within)
        case n.Every(body):
            yield from hints(body, (*within, statement))
        case n.Has(term, trait):
            yield from _about(term, trait, (), within)
        case n.Relation(sign, left, right):
            for subject, says, other in ((left, sign, right), (right, _MIRRORED[sign], left)):
                if _is_closed(other):
                    yield from _about(subject, says, (other,), within)
        case n.Or(parts):
            options = [
                next(hints(part, within), None) for part in parts if isinstance(part, n.Relation)
            ]
            found = [hint for hint in options if hint is not None and hint.says is Sign.EQUAL]
            if len(found) == len(parts) and len({hint.name for hint in found}) == 1:
                yield found[0]._replace(terms=tuple(hint.terms[0] for hint in found))


def _is_closed(term: Term) -> bool:
    """The zero vector counts, though its size has a name."""
    inside = term.value if isinstance(term, n.Filled) else term
    return not free_names(inside) and inside not in (n.INFINITY, n.Negate(n.INFINITY))


def _about(
    subject: Term, says: Trait | Sign, terms: tuple[Term, ...], within: tuple[n.Every, ...]
) -> Iterator[Hint]:
    spans: dict[Term, n.Every] = {span.variable: span for span in within}
    ends = [free_names(span.low) | free_names(span.high) for span in within]
    if any(span.variable.name in names for span in within for names in ends):
        return
    match subject:
        case n.Symbol(name) if subject not in spans:
            yield Hint(name, says, terms, ())
        case n.Member(name, indices) if len(set(indices) & spans.keys()) == len(indices):
            yield Hint(name, says, terms, tuple((spans[i].low, spans[i].high) for i in indices))
        case n.Entry(n.Symbol(name, shape), row, column) if _spans_all(shape, row, column, spans):
            if says in (Sign.LESS, Sign.AT_MOST, Sign.GREATER, Sign.AT_LEAST):
                yield Hint(name, says, terms, ())


def _spans_all(shape: Shape, row: Term, column: Term, spans: dict[Term, n.Every]) -> bool:
    one = build.number(1)
    return row != column and all(
        dim == ONE
        or (index in spans and (spans[index].low, spans[index].high) == (one, build.size(dim)))
        for dim, index in zip(shape, (row, column), strict=True)
    )
