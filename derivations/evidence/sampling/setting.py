"""A context made ready for sampling."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from random import Random

from derivations.evidence.evaluation.chance import Chance
from derivations.evidence.evaluation.point import Point, Slot
from derivations.evidence.evaluation.scope import Run, Scope
from derivations.evidence.numbers import reals
from derivations.evidence.sampling.domains import ANYTHING, Domain, Hint, hints
from derivations.evidence.sampling.usage import Use, integer_uses, unspoken
from derivations.terms import nodes as n
from derivations.terms.nodes import Sign, Statement, Trait
from derivations.terms.walk import free_names, subtrees

_NATURAL = Domain(low=reals.ZERO, traits=frozenset([Trait.INTEGER]))


@lru_cache(maxsize=1 << 12)
def is_endless(hypothesis: Statement) -> bool:
    return isinstance(hypothesis, n.Every) and n.INFINITY in subtrees(hypothesis)


def flattened(statements: Iterable[Statement]) -> Iterator[Statement]:
    for statement in statements:
        if isinstance(statement, n.And):
            yield from flattened(statement.parts)
        else:
            yield statement


def linked(names: frozenset[str], statements: Sequence[Statement]) -> tuple[Statement, ...]:
    """The statements that share a name with these, or with one that does, and so on."""
    while True:
        found = tuple(s for s in statements if not names.isdisjoint(free_names(s)))
        if names == (names := names.union(*map(free_names, found))):
            return found


@lru_cache(maxsize=1 << 12)
def is_costly(hypothesis: Statement) -> bool:
    """Whether meeting it means solving through an optimum, a derivative or a numerical value."""
    costly = n.Optimum | n.Derivative | n.Integral | n.Limit
    is_law = isinstance(hypothesis, n.Random)
    return not is_law and any(isinstance(part, costly) for part in subtrees(hypothesis))


def setting_of(statement: Statement, context: Sequence[Statement]) -> "Setting":
    """Statements that ask the same of their points share one setting, and so share the points."""
    uses = frozenset[tuple[str, Use]]().union(*map(integer_uses, [statement, *context]))
    return _setting((*unspoken([statement, *context]), *context), uses)


class Setting:
    def __init__(self, context: Sequence[Statement], uses: Iterable[tuple[str, Use]]) -> None:
        self.laws = {s.variable.name: s for s in context if isinstance(s, n.Random)}
        self.independent = [s.names for s in context if isinstance(s, n.Independent)]
        stated = (s for s in context if not isinstance(s, n.Random | n.Independent))
        self.hypotheses = tuple(dict.fromkeys(stated))
        self.uses = {name: use for name, use in sorted(uses) if name not in self.laws}
        """The integers by use. They decide which values there are, so they are never moved."""
        self.hints: dict[str, list[Hint]] = {}
        for hypothesis in self.hypotheses:
            for hint in hints(hypothesis):
                self.hints.setdefault(hint.name, []).append(hint)
        self.about_sizes = [h for h in self.hypotheses if free_names(h) <= self.uses.keys()]
        self.has_endless = any(map(is_endless, self.hypotheses))
        self._domains: dict[str, Domain] = {}
        """Those that are the same at every point."""

    def is_pinned(self, name: str) -> bool:
        return any(
            hint.says is Sign.EQUAL and len(hint.terms) == 1 and not hint.ranges
            for hint in self.hints.get(name, ())
        )

    def domain(self, slot: Slot, point: Point) -> Domain:
        if (domain := self._domains.get(slot.name)) is not None:
            return domain
        domain = _NATURAL if slot.name in self.uses else ANYTHING
        said, sizes = self.hints.get(slot.name, ()), Scope(Run(point))
        for hint in said:
            spans = zip(hint.ranges, slot.indices, strict=False)
            if all(sizes.value(low) <= index <= sizes.value(high) for (low, high), index in spans):
                domain = domain.narrowed(hint.says, [sizes.value(term) for term in hint.terms])
        if not any(hint.ranges or any(map(free_names, hint.terms)) for hint in said):
            self._domains[slot.name] = domain
        return domain

    def chance(self, seeded: Random) -> Chance:
        """Each variable joins a group that holds none of which it is independent."""
        if not self.laws:
            return Chance()
        groups: dict[str, int] = {}
        for name in seeded.sample(list(self.laws), len(self.laws)):
            apart = {
                groups.get(other) for names in self.independent if name in names for other in names
            }
            groups[name] = next(group for group in range(len(self.laws)) if group not in apart)
        return Chance(self.laws, groups, seeded.randrange(16))


_setting = lru_cache(maxsize=256)(Setting)
