"""A context made ready for sampling, and the first draw of a point in it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from random import Random

from flint import fmpq

from derivations.evidence.evaluation.chance import Chance
from derivations.evidence.evaluation.point import Point, Slot
from derivations.evidence.evaluation.scope import Run, Scope
from derivations.evidence.numbers import matrices, reals
from derivations.evidence.numbers.matrices import Value
from derivations.evidence.sampling import styles
from derivations.evidence.sampling.domains import Domain, Hint, hints
from derivations.evidence.sampling.styles import Style
from derivations.evidence.sampling.usage import Use, integer_uses, unspoken
from derivations.terms import nodes as n
from derivations.terms.nodes import Sign, Statement, Trait
from derivations.terms.walk import free_names, subtrees

_MULTIPLES = tuple(map(fmpq, (1, 1, 1, -1, 2)))
_NATURAL = Domain(low=reals.ZERO, traits=frozenset([Trait.INTEGER]))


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


class Setting:
    def __init__(self, statement: Statement, context: Sequence[Statement]) -> None:
        self.statement = statement
        self.laws = {s.variable.name: s for s in context if isinstance(s, n.Random)}
        self.independent = [s.names for s in context if isinstance(s, n.Independent)]
        stated = [s for s in context if not isinstance(s, n.Random | n.Independent)]
        self.hypotheses = tuple(dict.fromkeys([*unspoken([statement, *context]), *stated]))
        uses = frozenset[tuple[str, Use]]().union(*map(integer_uses, [statement, *context]))
        self.uses = {name: use for name, use in sorted(uses) if name not in self.laws}
        """The integers by use. They decide which values there are, so they are never moved."""
        self.hints: dict[str, list[Hint]] = defaultdict(list)
        for hypothesis in self.hypotheses:
            for hint in hints(hypothesis):
                self.hints[hint.name].append(hint)
        self.about_sizes = [h for h in self.hypotheses if free_names(h) <= self.uses.keys()]
        self._domains: dict[tuple[object, ...], Domain] = {}

    def is_pinned(self, name: str) -> bool:
        return any(
            hint.says is Sign.EQUAL and len(hint.terms) == 1 and not hint.ranges
            for hint in self.hints[name]
        )

    def domain(self, slot: Slot, sizes: Scope) -> Domain:
        applicable = tuple(
            hint
            for hint in self.hints[slot.name]
            if all(
                sizes.value(low) <= index <= sizes.value(high)
                for (low, high), index in zip(hint.ranges, slot.indices, strict=False)
            )
        )
        key = (slot.name, applicable)
        if (domain := self._domains.get(key)) is None:
            domain = _NATURAL if slot.name in self.uses else Domain()
            for hint in applicable:
                domain = domain.narrowed(hint.says, [sizes.value(term) for term in hint.terms])
            if not any(free_names(term) for hint in applicable for term in hint.terms):
                self._domains[key] = domain
        return domain

    def point(self, sizes: Mapping[str, int], palette: Sequence[Style], seeded: Random) -> Point:
        """Each name takes one style of the palette, and each size what is nearest to its wish."""
        return _Draws(self, sizes, palette, seeded, self._chance(seeded)).point

    def _chance(self, seeded: Random) -> Chance:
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


class _Draws:
    def __init__(
        self,
        setting: Setting,
        sizes: Mapping[str, int],
        palette: Sequence[Style],
        seeded: Random,
        chance: Chance,
    ) -> None:
        self.setting, self.sizes, self.palette, self.seeded = setting, sizes, palette, seeded
        self.drawn: dict[Slot, Value] = {}
        self.style_of: dict[str, Style] = {}
        self.point = Point(self._value, chance=chance)
        self.scope = Scope(Run(self.point))

    def _value(self, slot: Slot, height: int, width: int) -> Value:
        if slot not in self.drawn:
            self.drawn[slot] = self._draw(slot, height, width)
        return self.drawn[slot]

    def _draw(self, slot: Slot, height: int, width: int) -> Value:
        domain, seeded = self.setting.domain(slot, self.scope), self.seeded
        if slot.name in self.sizes:
            least = 0 if self.setting.uses[slot.name] is Use.COUNT else 1
            wish = seeded.randint(least, 3) if slot.indices else self.sizes[slot.name]
            return _size(wish, domain, seeded)
        if len(self.palette) > 1 and domain == Domain() and seeded.random() < 0.2:
            # Inequalities are tight at equal or parallel values.
            earlier = [x for x in self.drawn.values() if matrices.size_of(x) == (height, width)]
            if earlier:
                return matrices.multiply(seeded.choice(_MULTIPLES), seeded.choice(earlier))
        style = self.style_of.setdefault(slot.name, seeded.choice(self.palette))
        return styles.draw(domain, height, width, style, seeded)


def _size(wish: int, domain: Domain, seeded: Random) -> Value:
    if domain.choices:
        return seeded.choice(domain.choices)
    options = (styles.placed(fmpq(wish + k), domain) for k in (0, 1, -1, 2))
    return next((size for size in options if size not in domain.excluded), fmpq(wish))
